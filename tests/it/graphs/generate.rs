//! Makes a valid graph from a seed.
//!
//! Processes form a tree: each has at most one node that writes frames, for one or two readers.
//! Within a process, nodes branch and join freely, and there may be a second source.

use std::time::Duration;

use fastrand::Rng;

use super::graph::{Form, Graph, Node, Process, Stream, Units};
use super::model::Table;
use super::operation::{Conduct, Figure, Operation, SourceKind, Span};
use super::outlet::{Format, Outlet};

/// A file has two retries, and each child that makes trouble once can use up one of them.
const MOST_TROUBLE: usize = 2;

struct Generator<'a> {
    rng: &'a mut Rng,
    graph: Graph,
}

pub fn graph(rng: &mut Rng) -> Graph {
    let mut generator = Generator { rng, graph: Graph::default() };
    generator.process(None);
    generator.limit_memory();
    generator.graph
}

/// Chooses each branch's sink and format. `streams` are the most that its nodes can give.
pub fn outlets(rng: &mut Rng, graph: &mut Graph, streams: &[Vec<Table>]) {
    for node in Vec::from_iter((0..graph.nodes.len()).filter(|&node| graph.has_results(node))) {
        let (Node { stream, process, .. }, tables) = (&graph.nodes[node], &streams[node]);
        let is_printed = |other: &usize| {
            graph.nodes[*other].output.0 == Outlet::StandardOutput
                || graph.processes.iter().any(|reader| reader.reads == Some(*other))
        };
        // Only a report is replaced by a later result.
        let is_final = !stream.is_saved && !stream.is_running;
        let may_print = !graph.nodes_of(*process).iter().any(is_printed) && !stream.is_saved;
        let may_produce = cfg!(feature = "kafka")
            && graph.nodes.iter().all(|other| other.output.0 != Outlet::Topic);
        let outlet = match rng.u8(..8) {
            0..3 if may_print => Outlet::StandardOutput,
            3 if may_produce && is_final => Outlet::Topic,
            _ if stream.units == Units::Messages => Outlet::Appended,
            _ => Outlet::Reports,
        };
        let longest = tables.iter().map(|table| table.rows.len()).max().unwrap_or(0);
        let suits = |format: &&Format| match outlet {
            _ if **format == Format::Html
                && (tables.len() > 50 || tables.len() * longest > 500) =>
            {
                false
            }
            Outlet::Topic => **format == Format::Jsonl,
            Outlet::Appended => !format.is_whole() && **format != Format::Table,
            Outlet::StandardOutput => is_final || format.is_whole(),
            Outlet::Reports => true,
        };
        let format = *rng.choice(Vec::from_iter(Format::ALL.iter().filter(suits))).unwrap();
        graph.nodes[node].output = (outlet, format);
    }
}

impl Generator<'_> {
    fn one_in(&mut self, count: usize) -> bool {
        self.rng.usize(..count) == 0
    }

    fn any<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn process(&mut self, reads: Option<usize>) {
        let process = self.graph.processes.len();
        let delay =
            if reads.is_some() { self.any(&[0, 0, 0, 0, 0, 0, 20, 20, 150, 1200]) } else { 0 };
        let block_size = self.any(&[64, 4096, 64 << 10]);
        let starts_after = Duration::from_millis(delay);
        self.graph.processes.push(Process { reads, starts_after, block_size, options: "" });
        match reads {
            Some(node) => self.transform(process, vec![node]),
            None => self.source(process),
        }
        if self.one_in(7) {
            self.source(process);
        }
        for _ in 0..self.rng.usize(..if reads.is_some() { 3 } else { 5 }) {
            self.grow(process);
        }
        let mut leaves = self.graph.nodes_of(process);
        leaves.retain(|&node| self.graph.has_results(node));
        self.rng.shuffle(&mut leaves);
        let goes_on = self.graph.processes.len() < 4 && self.rng.bool();
        let exit = leaves.pop_if(|leaf| goes_on && !self.is_running_total(*leaf));
        for leaf in leaves {
            self.make_reportable(process, leaf);
        }
        for _ in 0..self.any(&[1, 1, 2]) {
            exit.into_iter().for_each(|exit| self.process(Some(exit)));
        }
    }

    fn limit_memory(&mut self) {
        for process in 0..self.graph.processes.len() {
            let mut nodes = self.graph.nodes_of(process).into_iter();
            if !nodes.any(|node| self.graph.nodes[node].operation.stays_in_memory())
                && self.rng.bool()
            {
                self.graph.processes[process].options = "--memory 1M";
            }
        }
    }

    fn is_running_total(&self, node: usize) -> bool {
        matches!(self.graph.nodes[node].operation, Operation::Aggregate { span: Span::Running, .. })
    }

    fn source(&mut self, process: usize) {
        use SourceKind::{Paths, Spout, Tail, Watch};
        let kind = match self.rng.u8(..10) {
            0..5 => Watch,
            5..7 => Paths,
            7 => Spout,
            _ => Tail { remembers: self.rng.bool() },
        };
        let stream = kind.stream(self.graph.nodes.len());
        let (operation, (from, plumbing, output)) = (Operation::Source(kind), Default::default());
        self.graph.nodes.push(Node { operation, process, from, plumbing, stream, output });
    }

    /// Adds a node that reads the newest one or any other, and perhaps a second that is like it.
    fn grow(&mut self, process: usize) {
        let mut open = self.graph.nodes_of(process);
        open.retain(|&node| {
            let Node { stream, .. } = &self.graph.nodes[node];
            stream.form != Form::Nothing && !self.is_running_total(node)
        });
        let Some(&newest) = open.last() else { return };
        let first = if self.rng.bool() { newest } else { self.any(&open) };
        let stream = |node: usize| &self.graph.nodes[node].stream;
        open.retain(|&other| other != first && can_join(stream(first), stream(other)));
        let second = self.rng.choice(open).filter(|_| self.rng.bool());
        self.transform(process, [first].into_iter().chain(second).collect());
    }

    fn make_reportable(&mut self, process: usize, leaf: usize) {
        let stream = self.graph.nodes[leaf].stream.clone();
        if stream.units == Units::Messages && self.rng.bool() {
            let key = self.column(&stream, false).unwrap();
            self.add(process, vec![leaf], Operation::total_count(key), &stream);
        } else if stream.form != Form::Rows {
            self.add(process, vec![leaf], Operation::Scheme, &stream);
        }
    }

    fn transform(&mut self, process: usize, from: Vec<usize>) {
        let mut input = self.graph.joined(&from).unwrap();
        // PATHs hear no answer from another process.
        input.is_replayed &=
            input.sources.iter().map(|&node| &self.graph.nodes[node]).all(|node| {
                node.process == process
                    || !matches!(node.operation, Operation::Source(SourceKind::Paths))
            });
        // Two totals would have reports of the same name.
        let must_total = from.len() > 1 && input.units != Units::Files;
        let operation = loop {
            let operation =
                if must_total { self.aggregate(&input) } else { self.operation(&input) };
            if let Some(operation) = operation {
                break operation;
            }
        };
        self.add(process, from, operation, &input);
    }

    fn add(&mut self, process: usize, from: Vec<usize>, operation: Operation, input: &Stream) {
        let (mut input, mut plumbing) = (input.clone(), String::new());
        if self.one_in(3) {
            plumbing += &format!(" -j {} --tasks {}", self.rng.u8(1..4), self.rng.u8(1..4));
        }
        if input.form == Form::Rows
            && !matches!(operation, Operation::Pipe { .. })
            && self.one_in(5)
        {
            let key = &self.any(&input.columns).name;
            let (fields, partial) = (format!("fields:{key}"), format!("partial-key:{key}"));
            plumbing += " --grouping ";
            plumbing += self.any(&["shuffle", "global", &fields, &partial]);
            input.is_ordered = false;
        }
        let stream = operation.output(&input);
        let output = Default::default();
        self.graph.nodes.push(Node { operation, process, from, plumbing, stream, output });
    }

    fn column(&mut self, input: &Stream, is_number: bool) -> Option<usize> {
        let suits = |&column: &usize| {
            input.columns[column].is_number == is_number && input.columns[column].name != "window"
        };
        self.rng.choice(Vec::from_iter((0..input.columns.len()).filter(suits)))
    }

    /// An operation, unless the one that is drawn does not suit the input.
    fn operation(&mut self, input: &Stream) -> Option<Operation> {
        let is_text = input.form != Form::Rows;
        match self.rng.u8(..18) {
            0..2 => is_text.then_some(Operation::Scheme),
            2 => (input.form == Form::SourceText).then_some(Operation::Split),
            3..5 => Some(Operation::KeepAtLeast {
                column: self.column(input, true)?,
                least: self.any(&[0, 0, 2, 20]),
            }),
            5..8 => {
                let emits = !is_text && !self.one_in(4);
                Some(Operation::Bolt { conduct: self.conduct(input), emits })
            }
            8..12 => self.aggregate(input),
            12 => Some(Operation::Double { column: self.column(input, true)? }),
            13 => (input.form == Form::SourceText)
                .then(|| Operation::Measure { adds_up: self.rng.bool() }),
            14..16 => (!input.is_running).then(|| Operation::Sort {
                first: self.rng.usize(..input.columns.len()),
                reverse: self.rng.bool(),
                top: self.any(&[None, None, Some(3)]),
                is_total: input.units == Units::Messages || self.one_in(3),
            }),
            // In text, the name `word` would mean a split.
            _ => (input.columns.iter().all(|column| column.name != "word"))
                .then(|| Operation::Pipe { conduct: self.conduct(input) }),
        }
    }

    fn conduct(&mut self, input: &Stream) -> Conduct {
        use Conduct::{DiesOnce, FailsOnce, Good, RefusesPoison, Slow};
        let trouble =
            self.graph.nodes.iter().filter(|node| node.operation.conduct().is_trouble_once());
        let may_fail_once = trouble.count() < MOST_TROUBLE && !input.is_saved;
        match self.any(&[Good, Slow, FailsOnce, FailsOnce, DiesOnce, RefusesPoison]) {
            _ if !input.is_replayed => Slow,
            RefusesPoison if input.has_totals => Good,
            FailsOnce | DiesOnce if !may_fail_once => Good,
            conduct => conduct,
        }
    }

    fn aggregate(&mut self, input: &Stream) -> Option<Operation> {
        let key = self.column(input, false).filter(|_| !input.is_running)?;
        let span = match self.rng.u8(..12) {
            0..3 if input.units == Units::Files => Span::File,
            3..5 => {
                let (size, slide) = self.any(&[(10, 10), (20, 10), (60, 60)]);
                Span::Window { time: self.column(input, true)?, size, slide }
            }
            5 => Span::Running,
            6 => return Some(Operation::CountByClock { key }),
            _ => Span::Total,
        };
        let figure = match self.rng.u8(..6) {
            0 => Figure::Sum(self.column(input, true)?),
            1 => Figure::Max(self.column(input, true)?),
            2 => Figure::Distinct(self.column(input, false)?),
            3 => Figure::MergedCounts,
            _ => Figure::Count,
        };
        let can_save = span != Span::File;
        // Windows that could have a state need one, to go to reports or to a command.
        let wants_state = self.one_in(3) || matches!(span, Span::Window { .. });
        let is_saved = can_save && input.is_identified && wants_state;
        Some(Operation::Aggregate { key, figure, span, is_saved })
    }
}

fn can_join(one: &Stream, other: &Stream) -> bool {
    let is_same_text = one.form != Form::Rows && !one.sources.is_disjoint(&other.sources);
    let are_final = [one, other].iter().all(|stream| !stream.is_saved && !stream.is_running);
    one.form == other.form && one.columns == other.columns && !is_same_text && are_final
}
