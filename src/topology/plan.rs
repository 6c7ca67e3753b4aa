//! How a stage adds itself to a graph.
//!
//! A [`Plan`] is a cursor: it starts at the stage's inputs, and moves on with each node added.
//! A stage adds any steps that prepare its input, then its main node, then any that finish its
//! work.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::graph::Node;
use super::sink::Drain;
use super::{Graph, Grouping, Port, Run, Sink, Source, Stream, Subscription, Work};
use crate::tuple::{Content, Error, Result, Shape};

/// `-j` and `--tasks`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Parallelism {
    pub threads: Option<usize>,
    pub tasks: Option<usize>,
}

impl Parallelism {
    fn resolve(self, default: usize) -> (usize, usize) {
        let threads = self.threads.unwrap_or(default);
        let tasks = self.tasks.unwrap_or(threads);
        (threads.min(tasks), tasks)
    }
}

/// What a stage may need to know about the rest of its process.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    /// Whether it is the last stage of its process.
    pub last: bool,
    /// Whether results go where each replaces the one before: to a report, or to a terminal.
    pub redrawn: bool,
    /// Whether a source is only being looked at, and must consume nothing.
    pub preview: bool,
    /// Whether the graph is only being explained, so that planning must leave no trace.
    pub dry: bool,
    /// The files and folders that the process writes, with the option that names each.
    pub outputs: Vec<(&'static str, PathBuf)>,
    /// For the first total of a chain that runs on a cluster.
    pub share: Option<Share>,
}

/// What one process does towards a total that many work out together.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Share {
    /// Adds up its input, and writes a file in the folder `to` for each bucket of keys.
    Scatter { to: PathBuf, buckets: usize },
    /// Merges the files of one bucket, and writes its rows in order.
    Reduce { from: PathBuf, to: PathBuf },
    /// Emits the rows of all buckets as the total.
    Merge { from: PathBuf },
}

pub struct Plan<'a> {
    graph: &'a mut Graph,
    pub run: &'a Arc<Run>,
    pub setting: Setting,
    name: String,
    parallelism: Parallelism,
    implied: bool,
    reported_as: Option<String>,
    cursor: Vec<Port>,
    /// Steps that wait to learn their stage, which exists only once its main node does.
    helpers: Vec<usize>,
}

impl<'a> Plan<'a> {
    pub fn new(
        graph: &'a mut Graph,
        run: &'a Arc<Run>,
        setting: Setting,
        name: &str,
        parallelism: Parallelism,
        inputs: Vec<Port>,
    ) -> Self {
        let (name, helpers) = (name.to_owned(), Vec::new());
        Self {
            graph,
            run,
            setting,
            name,
            parallelism,
            implied: false,
            reported_as: None,
            cursor: inputs,
            helpers,
        }
    }

    /// Makes its messages those of the stage that it serves.
    pub fn speaking_for(self, stage: &str) -> Self {
        Self { reported_as: Some(stage.to_owned()), ..self }
    }

    /// The stage that its messages are to come from.
    pub fn stage_name(&self) -> &str {
        self.reported_as.as_ref().unwrap_or(&self.name)
    }

    /// The stream at the cursor, whatever the fields of its branches.
    pub fn outline(&self) -> Result<Shape> {
        let mut shapes = self.cursor.iter().map(|port| &port.shape);
        let first = shapes.next().ok_or_else(|| Error::usage("it has no input"))?.clone();
        Ok(shapes.fold(first, |all, shape| Shape {
            units: if all.units == shape.units { all.units } else { crate::tuple::Units::Messages },
            flow: all.flow.max(shape.flow),
            consumes: all.consumes || shape.consumes,
            identified: all.identified && shape.identified,
            acked: all.acked || shape.acked,
            branched: all.branched || shape.branched,
            running: if shape.running == Default::default() { all.running } else { shape.running },
            ..all
        }))
    }

    /// The stream at the cursor, for a stage that needs all its inputs to be alike.
    pub fn input(&self) -> Result<Shape> {
        let mut shape = self.outline()?;
        if self.cursor.iter().any(|port| port.shape.content != shape.content) {
            return Err(Error::usage("some of its inputs are plain text and some are not"));
        }
        if self.cursor.iter().any(|port| port.shape.fields != shape.fields) {
            shape.fields = None;
        }
        Ok(shape)
    }

    /// Checks that each input has these fields, where its fields are known.
    pub fn require(&self, names: &[String]) -> Result<()> {
        self.cursor.iter().try_for_each(|port| require(port, names))
    }

    /// Whether the user has chosen a grouping, so that input must come as single tuples.
    pub fn is_grouped(&self) -> bool {
        self.cursor.iter().any(|port| port.grouping.is_some())
    }

    /// Whether a parallel step added now could run on the threads of the node before it.
    pub fn follows_parallel_work(&self) -> bool {
        self.cursor.iter().all(|port| matches!(self.graph.nodes[port.node].work, Work::Parallel(_)))
    }

    /// The fields that the stage's groupings go by.
    pub fn grouping_fields(&self) -> Vec<String> {
        let groupings = self.cursor.iter().filter_map(|port| port.grouping.as_ref());
        groupings.flat_map(Grouping::fields).cloned().collect()
    }

    /// Plans steps for each input on its own.
    pub fn each_input(&mut self, mut plan: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let mut planned = Vec::new();
        for port in std::mem::take(&mut self.cursor) {
            self.cursor = vec![port];
            plan(self)?;
            planned.append(&mut self.cursor);
        }
        self.cursor = planned;
        Ok(())
    }

    /// Plans a stage that this one implies. It has this one's threads, and not its grouping.
    pub fn imply(&mut self, name: &str, plan: impl FnOnce(&mut Plan) -> Result<()>) -> Result<()> {
        let grouping = self.take_grouping();
        let inputs = std::mem::take(&mut self.cursor);
        let parallelism = Parallelism { tasks: None, ..self.parallelism };
        let setting = Setting { last: false, ..self.setting.clone() };
        let reported_as = self.stage_name().to_owned();
        let mut implied = Plan::new(self.graph, self.run, setting, name, parallelism, inputs)
            .speaking_for(&reported_as);
        implied.implied = true;
        plan(&mut implied)?;
        self.cursor = vec![Port { grouping, ..implied.finish()? }];
        Ok(())
    }

    /// Adds a step that prepares the stage's input.
    pub fn prepare(&mut self, work: Work, shape: Shape) -> Result<()> {
        let grouping = self.take_grouping();
        let port = self.add(work, usize::MAX, false, shape)?;
        self.helpers.push(port.node);
        self.cursor = vec![Port { grouping, ..port }];
        Ok(())
    }

    /// Adds the node of a built-in stage.
    pub fn main(&mut self, work: Work, shape: Shape) -> Result<()> {
        if self.cursor.iter().any(|port| port.grouping == Some(Grouping::All)) {
            return Err(Error::usage(
                "the `all` grouping is for `exec` only: here each tuple would count once for each \
                 task",
            ));
        }
        let stream = Stream::new(Stream::DEFAULT, shape.visible_fields());
        self.add_main(work, shape, crate::sys::cores(), vec![stream])
    }

    /// Adds a source that is one task.
    pub fn source(&mut self, source: impl Source + 'static, shape: Shape) -> Result<()> {
        self.parallelism = Parallelism::default();
        let stream = Stream::new(Stream::DEFAULT, shape.visible_fields());
        self.add_main(Work::Source(Box::new(source)), shape, 1, vec![stream])
    }

    /// Adds the node of a stage whose tasks are child processes, and which opens units of its own.
    pub fn external(&mut self, work: Work, shape: Shape, streams: Vec<Stream>) -> Result<()> {
        for port in &mut self.cursor {
            port.grouping.get_or_insert(Grouping::Shuffle);
        }
        self.add_main(work, shape, 1, streams)?;
        let node = self.cursor[0].node;
        self.graph.nodes[node].origins.insert(node);
        Ok(())
    }

    /// Adds a step after the main node, which takes in its units and sends out others.
    pub fn conclude(&mut self, work: Work, shape: Shape) -> Result<()> {
        let component = self.cursor[0].source.0;
        self.graph.topology.components[component].streams[0].fields = shape.visible_fields();
        let port = self.add(work, component, false, shape)?;
        self.graph.nodes[port.node].origins = BTreeSet::from([port.node]);
        self.cursor = vec![port];
        Ok(())
    }

    /// Ends a branch with a sink, for which steps may have been prepared.
    pub fn sink(mut self, sink: Box<dyn Sink>) -> Result<()> {
        let work = Work::actor(Drain(sink));
        let shape = self.outline()?;
        // Its steps take the threads of the stage before, and so fuse with it.
        let before = &self.graph.topology.components[self.cursor[0].source.0];
        self.parallelism =
            Parallelism { threads: Some(before.threads), tasks: Some(before.tasks.len()) };
        self.reported_as = Some(before.reported_as.clone());
        self.add_main(work, shape, 1, vec![Stream::new(Stream::DEFAULT, None)])?;
        self.graph.topology.components[self.cursor[0].source.0].listed = false;
        Ok(())
    }

    /// The stage's default stream.
    pub fn finish(mut self) -> Result<Port> {
        let port = self.cursor.pop().ok_or_else(|| Error::usage("it has no output"))?;
        // Steps that were added after the main node belong to it too.
        self.helpers.iter().for_each(|&helper| self.graph.nodes[helper].component = port.source.0);
        Ok(port)
    }

    fn take_grouping(&mut self) -> Option<Grouping> {
        self.cursor.iter_mut().filter_map(|port| port.grouping.take()).last()
    }

    fn add_main(
        &mut self,
        work: Work,
        shape: Shape,
        threads: usize,
        streams: Vec<Stream>,
    ) -> Result<()> {
        let (threads, tasks) = self.parallelism.resolve(threads);
        let index = self.graph.add_component(&self.name, threads, tasks);
        let mut inputs = Vec::new();
        for port in &self.cursor {
            let (component, stream) = port.source;
            let grouping = port.grouping.clone();
            require(port, grouping.as_ref().map_or(&[], Grouping::fields))?;
            let emits_directly =
                !matches!(self.graph.nodes[port.node].work, Work::Parallel(_) | Work::Ordered(_));
            if grouping == Some(Grouping::Direct) && !emits_directly {
                return Err(Error::usage(
                    "the `direct` grouping needs an `exec` or a `spout` before it",
                ));
            }
            self.graph.topology.components[component].streams[stream].deliveries +=
                if grouping == Some(Grouping::All) { tasks as u64 } else { 1 };
            inputs.push(Subscription { component, stream, grouping });
        }
        let component = &mut self.graph.topology.components[index];
        (component.implied, component.inputs, component.streams) = (self.implied, inputs, streams);
        self.reported_as
            .iter()
            .for_each(|reported_as| component.reported_as.clone_from(reported_as));
        for helper in self.helpers.drain(..) {
            self.graph.nodes[helper].component = index;
        }
        self.cursor = vec![Port { source: (index, 0), ..self.add(work, index, true, shape)? }];
        Ok(())
    }

    fn add(&mut self, work: Work, component: usize, main: bool, shape: Shape) -> Result<Port> {
        let node = self.graph.nodes.len();
        let inputs = std::mem::take(&mut self.cursor);
        let mut origins = BTreeSet::from_iter(inputs.is_empty().then_some(node));
        for port in &inputs {
            for &origin in &self.graph.nodes[port.node].origins {
                if !origins.insert(origin) && port.shape.content == Content::Text {
                    return Err(Error::usage("it subscribes to the same text twice"));
                }
            }
        }
        let source = inputs.first().map_or((component, 0), |port| port.source);
        self.graph.nodes.push(Node { work, component, main, inputs, origins });
        Ok(Port { shape, grouping: None, node, stream: 0, source })
    }
}

fn require(port: &Port, names: &[String]) -> Result<()> {
    match port.shape.visible_fields() {
        Some(fields) => {
            names.iter().try_for_each(|name| fields.find(name).map(drop).map_err(Error::Usage))
        }
        None => Ok(()),
    }
}
