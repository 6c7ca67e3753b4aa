//! Reads a table that an option names, to its end, before the run begins.
//!
//! It is a small topology of its own, `PATH → scheme → sink`, so it takes whatever `scheme` does.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::base::{Error, Result};
use crate::read::FileOptions;
use crate::source::{PathChoice, Paths};
use crate::stage::{Scheme, Stage, Surroundings};
use crate::sys::lock;
use crate::table::TableOptions;
use crate::topology::{Context, Graph, Msg, Port, Run, Sink, StageBuilder, StageOrigin, Stream};
use crate::tuple::{Rows, Shape, Unit};

/// What takes the table's rows, in their order.
pub trait RowStore: Send + 'static {
    fn add(&mut self, unit: &Unit, rows: &Rows) -> Result<()>;
}

/// Of the options in `reading`, only those for the notation of numbers and nulls apply. The table
/// must have the `named` fields.
pub fn read<S: RowStore>(
    path: &Path,
    reading: &TableOptions,
    named: Vec<String>,
    run: &Run,
    store: S,
) -> Result<S> {
    if path == Path::new("-") {
        return Err(Error::usage("it must be a file; for a command's output, write <(COMMAND)"));
    }
    path.metadata().map_err(|error| Error::usage(format!("cannot read it: {error}")))?;
    let scheme = Box::new(Scheme::new(reading.of_values(), named));
    let (text, around) = (Paths::shape(), Surroundings::default());
    let rows = scheme.output(&text, &around)?;
    let paths = Paths::walk(
        &[path.to_owned()],
        &PathChoice::default(),
        FileOptions::default().reader(&[])?,
        &[],
    )?;
    let outcome = Arc::new(Mutex::new(None));
    let sink = Box::new(Storing { store: Some(Ok(store)), outcome: outcome.clone() });

    let mut chain =
        Chain { graph: Graph::default(), run: Run::new(run.limits, run.verbosity), last: None };
    chain.add(&text, &text, |builder| builder.source(paths))?;
    chain.add(&text, &rows, |builder| scheme.build(builder, &around))?;
    chain.add(&rows, &rows, |builder| builder.sink(sink))?;
    let ended = chain.graph.wire(&chain.run)?.run();
    chain.run.exit(ended.as_ref().err());
    ended?;
    let stored = lock(&outcome).take().filter(|_| chain.run.failures() == 0);
    stored.unwrap_or_else(|| {
        Err(Error::usage(
            "it cannot be read as it is; options for it go to a `scheme` of its own, as in \
             --lookup <(tuplekit scheme OPTIONS --to csv < FILE)",
        ))
    })
}

/// A graph in which each stage reads the one before.
struct Chain {
    graph: Graph,
    run: Arc<Run>,
    last: Option<Port>,
}

impl Chain {
    fn add(
        &mut self,
        input: &Shape,
        output: &Shape,
        build: impl FnOnce(&mut StageBuilder) -> Result<()>,
    ) -> Result<()> {
        let names = ("map".to_owned(), "map".to_owned());
        let streams = vec![Stream::new(Stream::DEFAULT, None)];
        let component = self.graph.add_component(names, StageOrigin::Implied, (1, 1), streams);
        let mut builder = StageBuilder::new(&mut self.graph, &self.run, component, input, output);
        builder.subscribe(Vec::from_iter(self.last.take()), |_| ());
        build(&mut builder)?;
        self.last = Some(builder.finish()?);
        Ok(())
    }
}

/// The sink. It reads on after an error, so that no thread of this topology is left running.
struct Storing<S> {
    store: Option<Result<S>>,
    outcome: Arc<Mutex<Option<Result<S>>>>,
}

impl<S: RowStore> Sink for Storing<S> {
    fn write(&mut self, _: &Context, msg: Msg) -> Result<()> {
        match msg {
            Msg::Open(_) => {}
            Msg::Data(unit, batch) => {
                if let Some(Ok(store)) = &mut self.store
                    && let Err(error) = store.add(&unit, &batch.into_rows()?)
                {
                    self.store = Some(Err(error));
                }
            }
            Msg::Seal(receipt) => receipt.ack(),
            Msg::Abort(receipt) => receipt.abort(),
            Msg::End => *lock(&self.outcome) = self.store.take(),
        }
        Ok(())
    }

    fn idle(&mut self, _: &Context) -> Result<Duration> {
        Ok(Duration::MAX)
    }
}
