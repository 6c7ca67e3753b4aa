//! A graph as data, and what is known of each stream before it runs.

use std::collections::BTreeSet;
use std::time::Duration;

use super::operation::Operation;
use super::outlet::{Format, Outlet};

#[derive(Default)]
pub struct Graph {
    /// Each comes after those that it reads.
    pub nodes: Vec<Node>,
    /// Each comes after the one that it reads.
    pub processes: Vec<Process>,
    /// The stage that writes to the trial's broker, if it has one.
    pub produce: String,
}

pub struct Node {
    pub operation: Operation,
    pub process: usize,
    /// One node of another process, or any number of its own.
    pub from: Vec<usize>,
    /// Options that must change no result, such as `-j`.
    pub plumbing: String,
    pub stream: Stream,
    /// For a node that has results.
    pub output: (Outlet, Format),
}

pub struct Process {
    /// The node whose output is its standard input.
    pub reads: Option<usize>,
    pub starts_after: Duration,
    pub block_size: usize,
    /// Options of the process that must change no result.
    pub options: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Units {
    Files,
    Messages,
    Totals,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// A CSV table, as it was in the input.
    SourceText,
    /// A CSV table that a command has printed.
    PrintedText,

    Rows,
    /// Nothing, as from a bolt that only acks.
    Nothing,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub name: String,
    pub is_number: bool,
}

#[derive(Clone, Debug)]
pub struct Stream {
    pub form: Form,
    pub columns: Vec<Column>,
    pub units: Units,
    /// The sources whose units are in it, as they are or within totals.
    pub sources: BTreeSet<usize>,
    /// Whether the rows of each unit have an order that is promised.
    pub is_ordered: bool,
    /// Whether a unit that fails here is sent again.
    pub is_replayed: bool,
    /// Whether a unit that fails here stops the run, as a total does.
    pub has_totals: bool,
    /// Whether a state can recognise its units.
    pub is_identified: bool,
    /// Whether it includes the input of earlier runs.
    pub is_saved: bool,
    /// Whether each result includes the one before.
    pub is_running: bool,
}

impl Column {
    pub fn text(name: &str) -> Self {
        Self { name: name.to_owned(), is_number: false }
    }

    pub fn number(name: &str) -> Self {
        Self { name: name.to_owned(), is_number: true }
    }
}

impl Stream {
    pub fn header(&self) -> String {
        Vec::from_iter(self.columns.iter().map(|column| &*column.name)).join(",")
    }

    pub fn merged(mut self, other: &Self) -> Self {
        self.sources.extend(&other.sources);
        Self {
            units: if self.units == other.units { self.units } else { Units::Messages },
            is_ordered: false,
            is_replayed: self.is_replayed && other.is_replayed,
            has_totals: self.has_totals || other.has_totals,
            is_identified: self.is_identified && other.is_identified,
            ..self
        }
    }
}

impl Graph {
    /// The stream in which the outputs of `nodes` arrive together.
    pub fn joined(&self, nodes: &[usize]) -> Option<Stream> {
        let streams = nodes.iter().map(|&node| self.nodes[node].stream.clone());
        streams.reduce(|all, stream| all.merged(&stream))
    }

    pub fn nodes_of(&self, process: usize) -> Vec<usize> {
        (0..self.nodes.len()).filter(|&node| self.nodes[node].process == process).collect()
    }

    /// Whether a child makes trouble in this node or on the way to it.
    pub fn follows_trouble(&self, node: usize) -> bool {
        let Node { operation, from, .. } = &self.nodes[node];
        operation.conduct().is_trouble_once() || from.iter().any(|&from| self.follows_trouble(from))
    }

    pub fn readers_of(&self, node: usize) -> Vec<usize> {
        (0..self.nodes.len()).filter(|&other| self.nodes[other].from.contains(&node)).collect()
    }

    /// Whether a node ends its branch by writing results.
    pub fn has_results(&self, node: usize) -> bool {
        self.readers_of(node).is_empty() && self.nodes[node].stream.form != Form::Nothing
    }
}
