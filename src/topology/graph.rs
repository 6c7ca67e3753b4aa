//! A topology as data: the stages that a user sees, and the nodes that do their work.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::{Grouping, Meter, Work};
use crate::tuple::{Fields, Wanted};

/// A stage as `--explain`, `--stats` and child processes see it.
pub struct Component {
    pub name: String,
    /// Whom its messages come from: for a part that the user did not name, the stage that they did.
    pub reported_as: String,
    pub standing: Standing,
    pub threads: usize,
    /// Its tasks, numbered from 1 across the topology as in Storm.
    pub tasks: Range<usize>,
    pub meters: Vec<Arc<Meter>>,
    pub inputs: Vec<Subscription>,
    /// The default stream comes first.
    pub streams: Vec<Stream>,
    /// The fields of the default stream that it does emit.
    pub emitted: Wanted,
}

/// How a stage came to be in the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Named,
    /// Another stage asked for it.
    Implied,
    /// It reads PATHs or standard input for a first stage.
    Input,
    /// It writes a last stage's output, and is no stage to the user.
    Output,
}

impl Component {
    pub fn is_listed(&self) -> bool {
        self.standing != Standing::Output
    }
}

/// One of a stage's outputs, as Storm has them.
#[derive(Clone)]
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
    /// The grouping that the next stage has asked for.
    pub grouping: Option<Grouping>,
    pub(super) node: usize,
    pub(super) stream: usize,
    /// The stage and stream that a user would say it comes from.
    pub(super) source: (usize, usize),
}

impl Port {
    /// A subscription to one of the same stage's streams.
    pub fn subscription(&self, stream: usize, grouping: Option<Grouping>) -> Self {
        Self { grouping, node: self.node, stream, source: (self.source.0, stream) }
    }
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
    /// Adds a stage that has no nodes yet, and gives its index. `names` are its own, and that of
    /// the stage that its messages come from.
    pub fn add_component(
        &mut self,
        (name, reported_as): (String, String),
        standing: Standing,
        (threads, tasks): (usize, usize),
        streams: Vec<Stream>,
    ) -> usize {
        let components = &mut self.topology.components;
        let first = components.last().map_or(1, |last| last.tasks.end);
        components.push(Component {
            name,
            reported_as,
            standing,
            threads,
            tasks: first..first + tasks,
            meters: (0..tasks).map(|_| Arc::default()).collect(),
            inputs: Vec::new(),
            streams,
            emitted: Wanted::All,
        });
        components.len() - 1
    }
}
