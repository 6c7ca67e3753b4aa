//! The last pass: each step makes its tasks.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::step::{Link, Plan, PlanStep};
use super::wanted::{only_summarized, table_columns, takes_only_words, wanted_fields};
use crate::base::Result;
use crate::stage::Surroundings;
use crate::topology::{Graph, Port, Run, StageBuilder};
use crate::tuple::{Units, Wanted};

impl Plan {
    /// Has each step add its nodes, knowing which fields later steps use. No node runs yet.
    pub fn build(self, run: &Arc<Run>) -> Result<Graph> {
        let (mut graph, mut ports) = (Graph::default(), Vec::new());
        run.only_words_are_taken.store(takes_only_words(&self), Ordering::SeqCst);
        let wanted = wanted_fields(&self);
        let columns = table_columns(&self, &wanted);
        let summarized = only_summarized(&self);
        let uses = wanted.into_iter().zip(columns).zip(summarized);
        for (mut step, (wanted, summarized)) in self.steps.into_iter().zip(uses) {
            step.around.only_summarized = summarized;
            let written = step.written.clone();
            let port = build_step(step, wanted, &ports, &mut graph, run);
            ports.push(port.map_err(|error| written.blame(error))?);
        }
        Ok(graph)
    }
}

/// `ports` are the default streams of the steps before it.
fn build_step(
    step: PlanStep,
    (wanted, columns): (Wanted, Option<Wanted>),
    ports: &[Port],
    graph: &mut Graph,
    run: &Arc<Run>,
) -> Result<Port> {
    let (names, size) = ((step.name, step.reported_as), (step.threads, step.tasks));
    let component = graph.add_component(names, step.origin, size, step.streams);
    graph.component(component).table_columns = columns;
    graph.component(component).has_files = step.output.units == Units::Files;
    let input = if step.intakes.is_empty() { &step.output } else { &step.input };
    let mut builder = StageBuilder::new(graph, run, component, input, &step.output);
    for intake in step.intakes {
        let port = |link: Link| ports[link.from.0].subscription(link.stream, link.grouping);
        builder.subscribe(intake.links.into_iter().map(port).collect(), |builder| {
            for adapter in intake.adapters {
                adapter.build(builder, &step.description.reading);
            }
        });
    }
    step.stage.build(&mut builder, &Surroundings { wanted, ..step.around })?;
    builder.finish()
}
