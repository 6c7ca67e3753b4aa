//! A topology as the user sees it: stages, their tasks and their streams.

use std::ops::Range;
use std::sync::Arc;

use super::{Grouping, Meter};
use crate::tuple::{Fields, Wanted};

/// A stage as `--explain`, `--stats` and child processes see it.
pub struct Component {
    pub name: String,
    /// Whom its messages come from: for a part that the user did not name, the stage that they did.
    pub reported_as: String,
    pub origin: StageOrigin,
    pub threads: usize,
    /// Its tasks, numbered from 1 across the topology as in Storm.
    pub tasks: Range<usize>,
    pub meters: Vec<Arc<Meter>>,
    pub inputs: Vec<Subscription>,
    /// The default stream comes first.
    pub streams: Vec<Stream>,
    /// The fields of the default stream that it does emit.
    pub emitted: Wanted,
    /// If only table readers take its text: the columns that they use. It may then send a table's
    /// header as text, and the cells under it as rows.
    pub table_columns: Option<Wanted>,
    /// Whether each unit of its output is a file.
    pub has_files: bool,
}

/// How a stage came to be in the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StageOrigin {
    Named,
    /// Another stage asked for it.
    Implied,
    /// It reads PATHs or standard input for a first stage.
    Input,
    /// It writes a last stage's output, and is no stage to the user.
    Output,
}

impl Component {
    /// Whether the user is shown it as a stage, as by `--explain`.
    pub fn is_listed(&self) -> bool {
        self.origin != StageOrigin::Output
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

    /// A stream that nothing reads yet. `fields` is `None` if only the data will show them.
    pub fn new(name: &str, fields: Option<Fields>) -> Self {
        Self { name: name.to_owned(), fields, deliveries: 0 }
    }
}

/// One input of a stage: a stream of an earlier one, both by their indexes.
pub struct Subscription {
    pub component: usize,
    pub stream: usize,
    pub grouping: Option<Grouping>,
}

/// The stages of one process, each after those that it reads.
#[derive(Default)]
pub struct Topology {
    pub components: Vec<Component>,
}
