//! What the engine makes of nodes that misbehave, as no shipped stage can be made to.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::*;
use crate::base::{Error, Fault, Result};
use crate::sys::lock;
use crate::tuple::{Answer, Batch, Flow, Label, Shape, Text, Unit, Units};

type Answers = Arc<Mutex<Vec<String>>>;

/// Sends the units `a`, `b` and `c`, and notes their answers.
struct ThreeUnits(Answers);

impl Source for ThreeUnits {
    fn run(&mut self, _: &Context, feed: &mut Feed) -> Result<()> {
        for name in ["a", "b", "c"] {
            let receipt = feed.open(Label::named(name))?;
            feed.send(receipt.unit(), Batch::Text(Text::new(name.into(), 1)))?;
            feed.close(receipt)?;
        }
        while feed.is_owed() {
            match feed.next(Duration::MAX)? {
                Some(Event::Answer(unit, Answer::Fail(cause))) => {
                    lock(&self.0).push(unit.describe(&cause))
                }
                Some(Event::Answer(unit, _)) => lock(&self.0).push(unit.locate(None)),
                _ => {}
            }
        }
        feed.end()
    }
}

fn run_through(work: Work) -> (Result<()>, Vec<String>) {
    let run = Run::new(Limits { record: 100, block: 100 }, Verbosity::Quiet);
    let (mut graph, answers) = (Graph::default(), Answers::default());
    let shape = Shape::text(Units::Files, Flow::Finite);
    let mut add = |name: &str, inputs, work| {
        let (names, streams) = ((name.into(), name.into()), vec![Stream::new("default", None)]);
        let component = graph.add_component(names, StageOrigin::Named, (2, 2), streams);
        let mut builder = StageBuilder::new(&mut graph, &run, component, &shape, &shape);
        builder.subscribe(inputs, |_| ());
        builder.main(work).unwrap();
        builder.finish().unwrap()
    };
    let source = add("source", Vec::new(), Work::Source(Box::new(ThreeUnits(answers.clone()))));
    add("stage", vec![source], work);
    let outcome = graph.wire(&run).unwrap().run();
    let mut answers = lock(&answers).clone();
    answers.sort();
    (outcome, answers)
}

#[derive(Clone)]
struct PanicsOnB;

impl Task for PanicsOnB {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        assert!(unit.label().name != b"b", "not b");
        Ok(emit(batch)?)
    }
}

struct DropsReceipts;

impl Actor for DropsReceipts {
    fn run(&mut self, _: &Context, input: &mut Input, _: &mut Out) -> Result<()> {
        while !matches!(input.next(Duration::MAX)?, Some(Msg::End)) {}
        Ok(())
    }
}

/// One test, since a dropped receipt stops every run of its process.
#[test]
fn a_panic_fails_one_unit_and_a_dropped_receipt_stops_the_run() {
    for work in [Work::parallel(PanicsOnB), Work::ordered(PanicsOnB)] {
        let (outcome, answers) = run_through(work);
        assert_eq!(outcome, Ok(()));
        let [a, c, b] = &answers[..] else { panic!("{answers:?}") };
        assert_eq!([a, c], ["a", "c"]);
        assert!(
            b.starts_with("stage: b: this is a bug in tuplekit") && b.ends_with("not b"),
            "{b}"
        );
    }

    let (outcome, answers) = run_through(Work::actor(DropsReceipts));
    let Err(Error::Stopped(message)) = outcome else { panic!("{outcome:?}") };
    assert!(message.starts_with("a was dropped without an answer; this is a bug"), "{message}");
    assert_eq!(answers, [""; 0]);
}
