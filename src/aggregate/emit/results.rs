//! Sends a result as a unit of its own, whose ack is that of the units in it.

use crate::base::{Error, Fault, Result};
use crate::sys::files::Readers;
use crate::topology::{Context, Emit, Msg, Out};
use crate::tuple::{Answer, Label, Receipt, Unit};

/// Where a policy puts its results.
pub struct Results<'a> {
    pub cx: &'a Context,
    pub out: &'a mut Out,
    /// Who may read every unit that has gone into the total.
    pub readers: Readers,
}

impl Results<'_> {
    /// `name` is `total`, or the start of a window. If the result fails, so does the run.
    pub fn send(
        &mut self,
        name: &str,
        included: Vec<Receipt>,
        write: impl FnOnce(&mut Emit) -> Result<(), Fault>,
    ) -> Result<Unit> {
        let Self { cx, out, readers } = self;
        let run = cx.run.clone();
        let label = Label { report: report_name(name).into(), ..Label::named(name) };
        let mut receipt = Unit::open(label, cx.origin, move |unit, answer| {
            if let Answer::Fail(cause) = answer {
                run.halt(Error::Failed(unit.describe(&cause)));
            }
        });
        included.into_iter().for_each(|other| receipt.join(other));
        let unit = receipt.unit().clone();
        unit.restrict(*readers);
        out.send(Msg::Open(unit.clone()))?;
        let stage = cx.component();
        let written = write(&mut |batch| {
            stage.meters[0].emit(batch.tuples(), stage.streams[0].deliveries);
            out.send(Msg::Data(unit.clone(), batch))
        });
        match written {
            Ok(()) => {}
            Err(Fault::Unit(cause)) => unit.fail(cause.by(cx.stage_name())),
            Err(Fault::Run(error)) => return Err(error),
        }
        out.send(Msg::close(receipt)).map(|()| unit)
    }
}

/// A window's start without its separators. The sign of an offset stays.
fn report_name(name: &str) -> String {
    let (date, time) = name.split_at(name.find('T').unwrap_or(0));
    date.replace('-', "") + &time.replace(':', "")
}
