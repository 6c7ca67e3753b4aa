//! A topology as data: the stages that a user sees, and the nodes that do their work.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::{Grouping, Meter, Work};
use crate::tuple::{Fields, Shape};

/// A stage as `--explain`, `--stats` and child processes see it.
pub struct Component {
    pub name: String,
    /// Whom its messages come from: for a part that the user did not name, the stage that they did.
    pub reported_as: String,
    /// Whether it is a stage to the user, which output is not.
    pub listed: bool,
    /// Whether another stage asked for it, rather than the user.
    pub implied: bool,
    pub threads: usize,
    /// Its tasks, numbered from 1 across the topology as in Storm.
    pub tasks: Range<usize>,
    pub meters: Vec<Arc<Meter>>,
    pub inputs: Vec<Subscription>,
    /// The default stream comes first.
    pub streams: Vec<Stream>,
}

pub struct Stream {
    pub name: String,
    pub fields: Option<Fields>,
    /// How many tasks get each tuple, unless it is emitted directly.
    pub deliveries: u64,
}

impl Stream {
    pub const DEFAULT: &str = "default";

    pub fn new(name: &str, fields: Option<Fields>) -> Self {
        Self { name: name.to_owned(), fields, deliveries: 0 }
    }
}

pub struct Subscription {
    pub component: usize,
    pub stream: usize,
    pub grouping: Option<Grouping>,
}

#[derive(Default)]
pub struct Topology {
    pub components: Vec<Component>,
}

/// One stream of one node, to which later nodes can be joined.
#[derive(Clone)]
pub struct Port {
    pub shape: Shape,
    /// The grouping that the next stage has asked for.
    pub grouping: Option<Grouping>,
    pub(super) node: usize,
    pub(super) stream: usize,
    /// The stage and stream that a user would say it comes from.
    pub(super) source: (usize, usize),
}

pub(super) struct Node {
    pub work: Work,
    pub component: usize,
    /// Whether it is the node whose tasks are the component's, rather than a helper of that one.
    pub main: bool,
    pub inputs: Vec<Port>,
    /// The nodes whose units leave this one.
    pub origins: BTreeSet<usize>,
}

/// Nodes in an order in which each comes after its inputs.
#[derive(Default)]
pub struct Graph {
    pub(super) nodes: Vec<Node>,
    pub(super) topology: Topology,
}

impl Graph {
    /// The stream called `name` of the stage that `port` comes from.
    pub fn stream(&self, port: &Port, name: &str) -> Result<Port, String> {
        let component = &self.topology.components[port.source.0];
        match component.streams.iter().position(|stream| stream.name == name) {
            Some(0) => Ok(port.clone()),
            Some(stream) => Ok(Port {
                shape: port.shape.with_rows(component.streams[stream].fields.clone()),
                stream,
                source: (port.source.0, stream),
                ..port.clone()
            }),
            None => {
                let names: Vec<_> = component.streams.iter().map(|stream| &*stream.name).collect();
                Err(format!(
                    "`{}` has no stream `{name}`, only {}",
                    component.name,
                    names.join(", ")
                ))
            }
        }
    }

    /// Adds a stage, with a number after its name if another has that name.
    pub(super) fn add_component(&mut self, name: &str, threads: usize, tasks: usize) -> usize {
        let components = &mut self.topology.components;
        let mut names =
            std::iter::once(name.to_owned()).chain((2..).map(|n| format!("{name}-{n}")));
        let name = names
            .find(|name| components.iter().all(|other| other.name != *name))
            .unwrap_or_default();
        let first = components.last().map_or(1, |last| last.tasks.end);
        components.push(Component {
            reported_as: name.clone(),
            name,
            listed: true,
            implied: false,
            threads,
            tasks: first..first + tasks,
            meters: (0..tasks).map(|_| Arc::default()).collect(),
            inputs: Vec::new(),
            streams: Vec::new(),
        });
        components.len() - 1
    }
}
