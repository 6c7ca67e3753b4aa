//! The sink that writes one page, workbook or Parquet file to standard output, when the input has
//! ended.

use std::time::Duration;

use super::delivery::Delivery;
use crate::base::{Error, Fault, Result};
use crate::topology::{Context, Msg, Sink};
use crate::tuple::{Receipt, ResultMode, Shape, Units};
use crate::write::{PageContext, Printer, Stdout, Style};

/// Holds every unit until the document is written, as a total does. One that fails is not in it.
pub struct WholeDocument {
    style: Style,
    shape: Shape,
    context: PageContext,
    printer: Printer,
    /// Whether the next unit replaces all that the printer has.
    is_outdated: bool,
    held: Vec<Receipt>,
    delivery: Delivery,
}

impl WholeDocument {
    /// `context` is what a page tells beside its rows, such as its title.
    pub fn new(style: Style, shape: &Shape, context: PageContext) -> Self {
        Self {
            style,
            shape: shape.clone(),
            context,
            printer: Printer::new(style),
            is_outdated: false,
            held: Vec::new(),
            delivery: Delivery::new(shape),
        }
    }

    fn printer(&mut self) -> &mut Printer {
        if std::mem::take(&mut self.is_outdated) {
            self.printer = Printer::new(self.style);
        }
        &mut self.printer
    }
}

impl Sink for WholeDocument {
    fn write(&mut self, cx: &Context, msg: Msg) -> Result<()> {
        match msg {
            Msg::Open(_) => {}
            Msg::Data(unit, batch) => match self.printer().push(&unit.label().name, batch) {
                Ok(()) => {}
                // The document is full, which is no fault of the unit that came last.
                Err(Fault::Unit(cause)) => return Err(Error::Stopped(cause.message)),
                Err(Fault::Run(error)) => return Err(error),
            },
            Msg::Seal(receipt) => {
                let printer = self.printer();
                if receipt.unit().facts().overlap.is_some() {
                    printer.forgo_totals();
                }
                self.is_outdated = self.shape.running == ResultMode::Snapshots;
                self.held.push(receipt);
            }
            Msg::Abort(receipt) => receipt.abort(),
            // Standard input that has failed gets no result.
            Msg::End if self.shape.units == Units::Stream && cx.run.failures() > 0 => {}
            Msg::End => {
                self.printer.begin(self.shape.fields.as_ref());
                self.context.account = cx.run.account();
                cx.run.around_bar(|| {
                    Stdout::write_with(|out| self.printer.write_document(&self.context, out))
                })?;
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
