//! Holds every file's counts until the input ends, to learn how many files have each key.

use std::sync::Arc;
use std::time::Duration;

use super::gather::{Counted, Gather};
use super::vocabulary::Vocabulary;
use crate::base::Result;
use crate::topology::{Actor, Context, Input, Msg, Out};
use crate::tuple::{Answer, Label, Unit};

pub struct Corpus {
    gather: Gather,
    vocabulary: Vocabulary,
}

impl Corpus {
    pub fn new(gather: Gather) -> Self {
        Self { gather, vocabulary: Vocabulary::new() }
    }

    /// Every file with its counts. A gate lets only the accepted ones through.
    fn gather_all(&mut self, input: &mut Input) -> Result<Vec<(Unit, Option<Counted>)>> {
        let mut files = Vec::new();
        loop {
            match input.next(Duration::MAX)? {
                Some(Msg::Data(unit, batch)) => {
                    self.gather.add(&unit, batch, Some(&mut self.vocabulary))?;
                    self.vocabulary.check_memory()?;
                }
                Some(Msg::Seal(receipt)) => {
                    let unit = receipt.unit();
                    if !unit.has_members() {
                        files.push((unit.clone(), self.gather.take(unit)?));
                    }
                    // The source consumes nothing, so an ack need not wait for the result.
                    receipt.ack();
                }
                Some(Msg::Abort(receipt)) => receipt.abort(),
                Some(Msg::End) => return Ok(files),
                Some(Msg::Open(_)) | None => {}
            }
        }
    }
}

impl Actor for Corpus {
    fn run(&mut self, cx: &Context, input: &mut Input, out: &mut Out) -> Result<()> {
        let files = self.gather_all(input)?;
        // A file with no keys is a file too.
        let tallies = |counted: &Option<Counted>| counted.as_ref().map_or(0, |it| it.tallies.len());
        let size = files.iter().map(|(_, counted)| tallies(counted).max(1)).sum();
        let frequencies = Arc::new(self.vocabulary.frequencies(size));

        // Each result is a new unit, so that a later stage can fail it alone.
        for (file, counted) in files {
            let (run, label) = (cx.run.clone(), Label { identity: None, ..file.label().clone() });
            let readers = file.readers();
            let receipt = Unit::open(label, cx.origin, move |unit, answer| {
                if let Answer::Fail(cause) = answer {
                    if !cause.remote {
                        run.warn(unit.describe(&cause));
                    }
                    run.add_failure(unit.describe(&cause), readers);
                }
            });
            receipt.unit().restrict(readers);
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
