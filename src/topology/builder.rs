//! How a stage adds its nodes to a graph.
//!
//! Each node is joined to the one added before it. A stage adds any nodes that prepare its input,
//! then its main node, then any that finish its work.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::gate::MessageGate;
use super::graph::Node;
use super::sink::Drain;
use super::{Component, Gated, Graph, Grouping, Keep, Port, Run, Sink, Source, Subscription, Work};
use crate::base::{Error, Result};
use crate::tuple::{Shape, Wanted};

/// One stage's hold on the graph that is being built.
pub struct StageBuilder<'a> {
    graph: &'a mut Graph,
    pub run: &'a Arc<Run>,
    /// The stream as it reaches the stage's own nodes. For a source, it is the output.
    pub input: &'a Shape,
    /// What the stage has promised to emit.
    pub output: &'a Shape,
    component: usize,
    /// What the next node will read.
    ports: Vec<Port>,
}

impl<'a> StageBuilder<'a> {
    /// For the stage at index `component` of the graph, whose shapes the planner has settled.
    pub fn new(
        graph: &'a mut Graph,
        run: &'a Arc<Run>,
        component: usize,
        input: &'a Shape,
        output: &'a Shape,
    ) -> Self {
        Self { graph, run, input, output, component, ports: Vec::new() }
    }

    /// Adds inputs, which first pass together through the nodes that `adapt` prepares.
    pub fn subscribe(&mut self, inputs: Vec<Port>, adapt: impl FnOnce(&mut Self)) {
        let earlier = std::mem::replace(&mut self.ports, inputs);
        adapt(self);
        self.ports.splice(..0, earlier);
    }

    /// The stage that its messages are to come from.
    pub fn stage_name(&self) -> &str {
        &self.graph.topology.components[self.component].reported_as
    }

    /// Whether the user has chosen a grouping, so that input must come as single tuples.
    pub fn is_grouped(&self) -> bool {
        self.ports.iter().any(|port| port.grouping.is_some())
    }

    /// Whether a parallel node added now could run on the threads of the node before it.
    pub fn follows_parallel_work(&self) -> bool {
        self.ports.iter().all(|port| matches!(self.graph.nodes[port.node].work, Work::Parallel(_)))
    }

    /// Adds a node before or after the main one. Any grouping applies after it.
    pub fn prepare(&mut self, work: Work) {
        let grouping = self.ports.iter_mut().filter_map(|port| port.grouping.take()).last();
        let port = self.add(work, false);
        self.ports = vec![Port { grouping, ..port }];
    }

    /// Adds the node whose tasks are the stage's, for groupings and for `--stats`.
    pub fn main(&mut self, work: Work) -> Result<()> {
        let tasks = self.component().tasks.len() as u64;
        let mut inputs = Vec::new();
        for port in &self.ports {
            let (component, stream) = port.source;
            let grouping = port.grouping.clone();
            // A task forgets the address of the rows that pass through it.
            let keeps_address =
                matches!(self.graph.nodes[port.node].work, Work::Source(_) | Work::Actor(_));
            if grouping == Some(Grouping::Direct) && !keeps_address {
                return Err(Error::usage(
                    "the `direct` grouping needs an `exec` or a `spout` before it",
                ));
            }
            self.graph.topology.components[component].streams[stream].deliveries +=
                if grouping == Some(Grouping::All) { tasks } else { 1 };
            inputs.push(Subscription { component, stream, grouping });
        }
        self.component().inputs = inputs;
        self.ports = vec![Port { source: (self.component, 0), ..self.add(work, true) }];
        Ok(())
    }

    /// Whether the stage has added its main node.
    pub fn has_main(&self) -> bool {
        self.graph.nodes.iter().any(|node| node.component == self.component && node.main)
    }

    /// Adds a source as the main node.
    pub fn source(&mut self, source: impl Source + 'static) -> Result<()> {
        self.main(Work::Source(Box::new(source)))
    }

    /// Adds a sink as the main node, behind the gate that it needs.
    pub fn sink(&mut self, sink: Box<dyn Sink>) -> Result<()> {
        self.main(Work::actor(Drain(Gated::new(sink, self.input))))
    }

    /// Adds a gate, for the actor that is added next.
    pub fn gate(&mut self, keep: Keep) {
        self.prepare(Work::actor(MessageGate::new(keep, self.input)));
    }

    /// Says that the newest node opens units of its own, beside those that it passes on.
    pub fn opens_units(&mut self) {
        for port in &self.ports {
            self.graph.nodes[port.node].origins.insert(port.node);
        }
    }

    /// Adds a node after the main one, which takes in its units and sends out others.
    pub fn conclude(&mut self, work: Work) {
        let port = self.add(work, false);
        self.graph.nodes[port.node].origins = BTreeSet::from([port.node]);
        self.ports = vec![port];
    }

    /// Says, for `--explain`, that the stage emits only these of its fields.
    pub fn emits_only(&mut self, wanted: &Wanted) {
        self.component().emitted = wanted.clone();
    }

    /// The stage's default stream.
    pub fn finish(mut self) -> Result<Port> {
        self.ports.pop().ok_or_else(|| Error::usage("it has no output"))
    }

    fn component(&mut self) -> &mut Component {
        &mut self.graph.topology.components[self.component]
    }

    fn add(&mut self, work: Work, main: bool) -> Port {
        let (node, component) = (self.graph.nodes.len(), self.component);
        let inputs = std::mem::take(&mut self.ports);
        let mut origins = BTreeSet::from_iter(inputs.is_empty().then_some(node));
        origins.extend(inputs.iter().flat_map(|port| &self.graph.nodes[port.node].origins));
        let source = inputs.first().map_or((component, 0), |port| port.source);
        self.graph.nodes.push(Node { work, component, main, inputs, origins });
        Port { grouping: None, node, stream: 0, source }
    }
}
