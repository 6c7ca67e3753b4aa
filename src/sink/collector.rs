//! Makes one result for the run out of a few rows for each unit.
//!
//! As in a total, only accepted units are in it, and they are acked with the result.

use std::time::Duration;

use crate::base::{Error, Result};
use crate::topology::{Actor, Context, Input, Keep, Msg, Out, StageBuilder, Work};
use crate::tuple::{Answer, Batch, FILE, Field, Fields, Label, Receipt, Rows, RowsBuilder, Unit};

/// Each batch of the units that were accepted, in the order of their seals.
pub type CollectedRows = Vec<(Unit, Rows)>;

pub struct ResultCollector {
    /// The name of the result, and of its report.
    pub name: String,
    pub combine: fn(CollectedRows) -> Vec<Rows>,
}

impl ResultCollector {
    /// One that lists every row, after the name of its file.
    pub fn listing(name: &str) -> Self {
        let combine = |batches: CollectedRows| batches.into_iter().map(name_file).collect();
        Self { name: name.to_owned(), combine }
    }

    /// The fields of a listing of rows with these.
    pub fn listed_fields(fields: &Fields) -> Fields {
        let file = (!fields.has(FILE)).then(|| Field::text(FILE));
        file.into_iter().chain(fields.iter().cloned()).collect()
    }

    /// Adds it after the nodes that the stage has so far.
    pub fn build(self, builder: &mut StageBuilder) {
        builder.gate(Keep::Units);
        builder.conclude(Work::actor(self));
    }

    fn send(
        &self,
        cx: &Context,
        included: Vec<Receipt>,
        batches: CollectedRows,
        out: &mut Out,
    ) -> Result<()> {
        // A night with no files has no result.
        if included.is_empty() {
            return Ok(());
        }
        let run = cx.run.clone();
        let mut receipt = Unit::open(Label::named(&self.name), cx.origin, move |unit, answer| {
            if let Answer::Fail(cause) = answer {
                run.halt(Error::Failed(unit.describe(&cause)));
            }
        });
        included.into_iter().for_each(|other| receipt.join(other));
        out.send(Msg::Open(receipt.unit().clone()))?;
        for rows in (self.combine)(batches) {
            out.send(Msg::Data(receipt.unit().clone(), Batch::Rows(rows)))?;
        }
        out.send(Msg::close(receipt))
    }
}

fn name_file((unit, rows): (Unit, Rows)) -> Rows {
    if rows.fields.has(FILE) {
        return rows;
    }
    let mut named = RowsBuilder::over(rows.data.to_vec());
    for row in rows.iter() {
        named.push(&unit.label().name);
        named.cells.extend_from_slice(row);
    }
    named.finish(&ResultCollector::listed_fields(&rows.fields))
}

impl Actor for ResultCollector {
    fn run(&mut self, cx: &Context, input: &mut Input, out: &mut Out) -> Result<()> {
        let (mut included, mut batches) = (Vec::new(), CollectedRows::new());
        loop {
            match input.next(Duration::MAX)? {
                Some(Msg::Data(unit, batch)) => batches.push((unit, batch.into_rows()?)),
                Some(Msg::Seal(receipt)) => included.push(receipt),
                Some(Msg::Abort(receipt)) => receipt.abort(),
                Some(Msg::End) => return self.send(cx, included, batches, out),
                Some(Msg::Open(_)) | None => {}
            }
        }
    }
}
