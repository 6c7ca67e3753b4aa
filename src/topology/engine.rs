//! Turns a graph into threads and queues, and runs it.

use std::collections::HashMap;
use std::sync::Arc;

use super::fusion::{Call, FusedTask};
use super::graph::Node;
use super::grouping::Router;
use super::merge::Merge;
use super::out::{Edge, Inlet, queue};
use super::pool::Pool;
use super::{
    Actor, Context, Feed, Graph, Input, Msg, Out, Port, Run, Source, Stats, Task, Topology, Work,
};
use crate::base::Result;

/// The parcels that may wait for an actor.
const BACKLOG: usize = 8;

/// A graph whose sources have yet to start.
pub struct Engine {
    run: Arc<Run>,
    topology: Arc<Topology>,
    sources: Vec<(Context, Box<dyn Source>, Out)>,
    actors: Vec<(Context, Box<dyn Actor>, Input, Out)>,
}

impl Graph {
    /// Wires the nodes from the last to the first, since each needs the inlets of its subscribers.
    pub fn wire(self, run: &Arc<Run>) -> Result<Engine> {
        let fused: Vec<bool> = (0..self.nodes.len()).map(|index| self.fuses(index)).collect();
        let Self { mut nodes, topology } = self;
        let mut engine = Engine {
            run: run.clone(),
            topology: Arc::new(topology),
            sources: Vec::new(),
            actors: Vec::new(),
        };
        let mut edges: Vec<Vec<Edge>> = nodes.iter().map(|_| Vec::new()).collect();
        // For a node that others are fused behind: those others, task by task.
        let mut followers: HashMap<usize, Vec<Vec<FusedTask>>> = HashMap::new();
        while let Some(Node { work, component, main, inputs, .. }) = nodes.pop() {
            let index = nodes.len();
            let cx = Context {
                run: run.clone(),
                topology: engine.topology.clone(),
                component,
                origin: index,
            };
            let mut out = Out::new(std::mem::take(&mut edges[index]));
            let inlet: Box<dyn Inlet> = match work {
                Work::Source(source) => {
                    engine.sources.push((cx, source, out));
                    continue;
                }
                Work::Actor(actor) => {
                    let (queue, input) = queue(BACKLOG);
                    engine.actors.push((cx.clone(), actor, input, out.ending_as_a_source(index)));
                    Box::new(queue)
                }
                Work::Ordered(task) => Box::new(Call { step: step(&cx, main, 0, task), out }),
                Work::Parallel(make) => {
                    let stage = cx.component();
                    let mut tasks = followers.remove(&index).unwrap_or_default();
                    tasks.resize_with(stage.tasks.len(), Vec::new);
                    for (task, steps) in tasks.iter_mut().enumerate() {
                        steps.insert(0, step(&cx, main, task, make()));
                    }
                    if fused[index] {
                        followers.insert(inputs[0].node, tasks);
                        edges[inputs[0].node] = std::mem::take(&mut out.edges);
                        continue;
                    }
                    let addressed = inputs.iter().any(|port| port.grouping.is_some());
                    let addressed_from = addressed.then_some(stage.tasks.start);
                    let pool = Pool {
                        name: stage.reported_as.clone(),
                        tasks,
                        threads: stage.threads,
                        addressed_from,
                    };
                    Box::new(pool.start(run, out)?)
                }
            };
            let inlets = fan_in(inlet, &inputs, &nodes);
            for (input, (port, inlet)) in inputs.into_iter().zip(inlets).enumerate() {
                let stage = cx.component();
                let router =
                    port.grouping.map(|grouping| Router::new(grouping, stage.tasks.clone()));
                let target =
                    (stage.reported_as.clone(), stage.is_listed().then_some(stage.tasks.start));
                edges[port.node]
                    .insert(0, Edge { stream: port.stream, input, router, target, inlet });
            }
        }
        Ok(engine)
    }

    /// Whether a node can run on the threads of the node before it.
    pub(super) fn fuses(&self, index: usize) -> bool {
        let node = &self.nodes[index];
        let [port] = &node.inputs[..] else { return false };
        let before = &self.nodes[port.node];
        let subscribers =
            self.nodes.iter().flat_map(|node| &node.inputs).filter(|other| other.node == port.node);
        let size = |node: &Node| {
            let stage = &self.topology.components[node.component];
            matches!(node.work, Work::Parallel(_)).then_some((stage.threads, stage.tasks.len()))
        };
        port.grouping.is_none()
            && subscribers.count() == 1
            && size(node).is_some()
            && size(node) == size(before)
    }
}

fn step(cx: &Context, main: bool, task_index: usize, task: Box<dyn Task>) -> FusedTask {
    let stage = cx.component();
    let meter = if main { stage.meters[task_index].clone() } else { Arc::default() };
    FusedTask {
        task,
        stage: stage.reported_as.clone(),
        meter,
        deliveries: stage.streams[0].deliveries,
    }
}

/// One way into `inlet` for each of its inputs.
fn fan_in(inlet: Box<dyn Inlet>, inputs: &[Port], nodes: &[Node]) -> Vec<Box<dyn Inlet>> {
    if inputs.len() == 1 {
        return vec![inlet];
    }
    let mut paths = HashMap::new();
    for &origin in inputs.iter().flat_map(|port| &nodes[port.node].origins) {
        *paths.entry(origin).or_default() += 1;
    }
    let merge = Merge::new(inlet, inputs.len(), paths);
    inputs.iter().map(|_| Box::new(merge.clone()) as Box<dyn Inlet>).collect()
}

impl Engine {
    /// A live view of the tasks' counters, whose clock starts now.
    pub fn stats(&self) -> Stats {
        Stats::new(self.topology.clone())
    }

    /// Runs until every node has ended, or to the first error.
    pub fn run(mut self) -> Result<()> {
        self.start()?;
        for (cx, mut actor, mut input, mut out) in self.actors {
            let name = cx.stage_name().to_owned();
            self.run.spawn(&name, move || {
                let mut run = || {
                    actor.run(&cx, &mut input, &mut out)?;
                    out.send(Msg::End)?;
                    actor.finish()
                };
                run().map_err(|error| error.within(cx.stage_name()))
            })?;
        }
        for (cx, mut source, out) in self.sources {
            let mut feed = Feed::new(cx.clone(), out);
            let name = cx.stage_name().to_owned();
            self.run.spawn(&name, move || {
                source.run(&cx, &mut feed).map_err(|error| error.within(cx.stage_name()))
            })?;
        }
        self.run.wait()
    }

    fn start(&mut self) -> Result<()> {
        for (cx, source, _) in &mut self.sources {
            source.start(cx).map_err(|error| error.within(cx.stage_name()))?;
        }
        for (cx, actor, ..) in &mut self.actors {
            actor.start(cx).map_err(|error| error.within(cx.stage_name()))?;
        }
        Ok(())
    }
}
