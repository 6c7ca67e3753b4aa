//! The sink that writes one HTML page to standard output, when the input has ended.

use std::time::Duration;

use super::delivery::Delivery;
use crate::base::Result;
use crate::topology::{Context, Msg, Sink};
use crate::tuple::{Receipt, ResultMode, Shape, Units};
use crate::write::{Page, Stdout, Style};

/// Holds every unit until the page is written, as a total does. One that fails is not on it.
pub struct WholePage {
    style: Style,
    shape: Shape,
    /// The rows of the unit in hand.
    open: Page,
    page: Page,
    held: Vec<Receipt>,
    delivery: Delivery,
}

impl WholePage {
    pub fn new(style: Style, shape: &Shape) -> Self {
        let (page, delivery) = (Page::new(style), Delivery::new(shape));
        Self {
            style,
            shape: shape.clone(),
            open: Page::new(style),
            page,
            held: Vec::new(),
            delivery,
        }
    }
}

impl Sink for WholePage {
    fn write(&mut self, cx: &Context, msg: Msg) -> Result<()> {
        match msg {
            Msg::Open(_) => {}
            Msg::Data(unit, batch) => self.open.push(&unit.label().name, &batch.into_rows()?),
            Msg::Seal(receipt) => {
                if self.shape.running == ResultMode::Snapshots {
                    self.page = Page::new(self.style);
                }
                self.page.append(std::mem::replace(&mut self.open, Page::new(self.style)));
                self.held.push(receipt);
            }
            Msg::Abort(receipt) => receipt.abort(),
            // Standard input that has failed gets no result.
            Msg::End if self.shape.units == Units::Stream && cx.run.failures() > 0 => {}
            Msg::End => {
                let html = self.page.render(self.shape.fields.as_ref());
                cx.run.around_bar(|| Stdout::write_lines(html.as_bytes()))?;
                self.delivery.add(cx, &mut self.held)?;
                self.delivery.finish(cx)?;
            }
        }
        Ok(())
    }

    fn idle(&mut self, _: &Context) -> Result<Duration> {
        Stdout::check_reader()
    }
}
