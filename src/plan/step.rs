//! A plan as data: steps, and the links between them.

use crate::base::Error;
use crate::stage::{Adapter, Description, Stage, Surroundings};
use crate::topology::{Grouping, StageOrigin, Stream};
use crate::tuple::Shape;

/// The steps of one process, each after those that it reads.
#[derive(Default)]
pub struct Plan {
    pub(super) steps: Vec<PlanStep>,
}

/// A step's place in its plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StepId(pub(super) usize);

/// A stage in its place: one that the user named, one that it implied, an input or an output.
pub(super) struct PlanStep {
    /// Its name in `--explain` and `--stats`, which no other step has.
    pub name: String,
    /// The stage that its messages come from as it runs.
    pub reported_as: String,
    pub origin: StageOrigin,
    pub written: Written,
    pub stage: Box<dyn Stage>,
    pub description: Description,
    pub around: Surroundings,
    pub threads: usize,
    pub tasks: usize,
    pub intakes: Vec<Intake>,
    /// What its intakes give together.
    pub input: Shape,
    pub output: Shape,
    /// The default stream comes first.
    pub streams: Vec<Stream>,
}

/// Links that arrive together, and what is done to them before the step sees them.
pub(super) struct Intake {
    pub links: Vec<Link>,
    pub adapters: Vec<Adapter>,
    /// The stream after the adapters.
    pub shape: Shape,
}

/// A subscription to one stream of an earlier step.
#[derive(Clone, Debug)]
pub struct Link {
    pub(super) from: StepId,
    pub(super) stream: usize,
    pub grouping: Option<Grouping>,
    pub shape: Shape,
}

/// Where the user would look for a mistake in a step.
#[derive(Clone)]
pub(super) struct Written {
    pub stage: String,
    /// The topology file and its line, if there is one.
    pub place: Option<String>,
}

impl Written {
    pub fn blame(&self, error: Error) -> Error {
        match (error.within(&self.stage), &self.place) {
            (usage @ Error::Usage(_), Some(place)) => usage.within(place),
            (other, _) => other,
        }
    }
}

/// `-j` and `--tasks`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Parallelism {
    pub threads: Option<usize>,
    pub tasks: Option<usize>,
}

impl PlanStep {
    pub fn links(&self) -> impl Iterator<Item = &Link> {
        self.intakes.iter().flat_map(|intake| &intake.links)
    }
}

impl Plan {
    pub(super) fn step(&self, id: StepId) -> &PlanStep {
        &self.steps[id.0]
    }

    /// A subscription to a step's default stream.
    pub fn link(&self, from: StepId) -> Link {
        Link { from, stream: 0, grouping: None, shape: self.step(from).output.clone() }
    }

    /// A subscription to a step's stream called `name`.
    pub fn link_to_stream(&self, from: StepId, name: &str) -> Result<Link, String> {
        let PlanStep { streams, output, name: stage, .. } = self.step(from);
        match streams.iter().position(|stream| stream.name == name) {
            Some(0) => Ok(self.link(from)),
            Some(stream) => {
                let shape = output.with_rows(streams[stream].fields.clone());
                Ok(Link { from, stream, grouping: None, shape })
            }
            None => {
                let names: Vec<_> = streams.iter().map(|stream| &*stream.name).collect();
                Err(format!("`{stage}` has no stream `{name}`, only {}", names.join(", ")))
            }
        }
    }

    /// What each source emits.
    pub fn sources(&self) -> impl Iterator<Item = &Shape> {
        self.steps.iter().filter(|step| step.intakes.is_empty()).map(|step| &step.output)
    }
}

/// The fields that the groupings of `links` go by.
pub(super) fn grouping_fields(links: &[Link]) -> Vec<String> {
    let groupings = links.iter().filter_map(|link| link.grouping.as_ref());
    groupings.flat_map(Grouping::fields).cloned().collect()
}
