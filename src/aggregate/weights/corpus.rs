//! Holds every file's counts until the input ends, to learn how many files have each key.
//!
//! A file that fails, here or in another branch, counts nowhere.

use std::sync::Arc;
use std::time::Duration;

use super::gather::{Counted, Gather, figures};
use super::vocabulary::Vocabulary;
use crate::base::Result;
use crate::topology::{Actor, Context, Input, Msg, Out};
use crate::tuple::{Answer, Label, Receipt, Unit};

pub struct Corpus {
    gather: Gather,
    vocabulary: Vocabulary,
    held: Vec<(Receipt, Option<Counted>)>,
}

impl Corpus {
    pub fn new(gather: Gather) -> Self {
        Self { gather, vocabulary: Vocabulary::new(), held: Vec::new() }
    }

    fn remove(&mut self, counted: Option<Counted>) -> Result<()> {
        for tally in counted.into_iter().flat_map(|counted| counted.tallies) {
            let mut rows = tally.rows.into_records();
            while rows.advance()? {
                self.vocabulary.remove(figures(rows.payload()).1);
            }
        }
        Ok(())
    }

    fn hold_all(&mut self, input: &mut Input) -> Result<()> {
        loop {
            match input.next(Duration::from_secs(3600))? {
                Some(Msg::Data(unit, batch)) => {
                    self.gather.add(&unit, batch, Some(&mut self.vocabulary))?;
                    self.vocabulary.check_memory()?;
                }
                Some(Msg::Seal(receipt) | Msg::Abort(receipt)) if receipt.unit().is_failed() => {
                    let counted = self.gather.take(receipt.unit())?;
                    self.remove(counted)?;
                    receipt.abort();
                }
                Some(Msg::Seal(mut receipt) | Msg::Abort(mut receipt)) => {
                    let counted = self.gather.take(receipt.unit())?;
                    receipt.hold();
                    self.held.push((receipt, counted));
                }
                Some(Msg::End) => return Ok(()),
                Some(Msg::Open(_)) | None => {}
            }
        }
    }
}

impl Actor for Corpus {
    fn run(&mut self, cx: &Context, input: &mut Input, out: &mut Out) -> Result<()> {
        self.hold_all(input)?;
        let mut files = Vec::new();
        for (receipt, counted) in std::mem::take(&mut self.held) {
            let unit = receipt.unit();
            unit.await_verdict();
            if unit.is_failed() {
                self.remove(counted)?;
                receipt.abort();
                continue;
            }
            if !unit.has_members() {
                files.push((Label { identity: None, ..unit.label().clone() }, counted));
            }
            // The source consumes nothing, so an ack need not wait for the result.
            receipt.ack();
        }
        // A file with no keys is a file too.
        let tallies = |counted: &Option<Counted>| counted.as_ref().map_or(0, |it| it.tallies.len());
        let size = files.iter().map(|(_, counted)| tallies(counted).max(1)).sum();
        let frequencies = Arc::new(self.vocabulary.frequencies(size));

        // Each result is a new unit, so that a later stage can fail it alone.
        for (label, counted) in files {
            let run = cx.run.clone();
            let receipt = Unit::open(label, cx.origin, move |unit, answer| {
                if let Answer::Fail(cause) = answer {
                    if !cause.remote {
                        run.warn(unit.describe(&cause));
                    }
                    run.add_failures(1);
                }
            });
            out.send(Msg::Open(receipt.unit().clone()))?;
            if let Some(counted) = counted {
                let counted = Counted { frequencies: Some(frequencies.clone()), ..counted };
                out.send(Msg::Data(receipt.unit().clone(), counted.into_batch()))?;
            }
            out.send(Msg::close(receipt))?;
        }
        Ok(())
    }
}
