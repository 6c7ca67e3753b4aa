//! The nodes that do the stages' work, before they are given threads.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Component, Grouping, StageOrigin, Stream, Topology, Work};
use crate::tuple::Wanted;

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
        origin: StageOrigin,
        (threads, tasks): (usize, usize),
        streams: Vec<Stream>,
    ) -> usize {
        let components = &mut self.topology.components;
        let first = components.last().map_or(1, |last| last.tasks.end);
        components.push(Component {
            name,
            reported_as,
            origin,
            threads,
            tasks: first..first + tasks,
            meters: (0..tasks).map(|_| Arc::default()).collect(),
            inputs: Vec::new(),
            streams,
            emitted: Wanted::All,
            table_columns: None,
            has_files: false,
        });
        components.len() - 1
    }

    /// A stage that has been added, for the planner to say more of it.
    pub fn component(&mut self, component: usize) -> &mut Component {
        &mut self.topology.components[component]
    }
}
