//! What a stage tells the planner, and what the planner tells it.
//!
//! A stage is asked in this order, and nothing is built until every stage has been checked:
//!
//! 1. [`Stage::load`] reads the files that its options name.
//! 2. [`Stage::describe`] says what it takes, and the planner adds what makes its input so.
//! 3. [`Stage::output`] checks its options against that input, and says what it makes.
//! 4. [`Stage::reads`] says which fields it uses, from the last stage back to the first.
//! 5. [`Stage::build`] adds its nodes to the graph.

use super::shared::Words;
use std::path::PathBuf;

use crate::aggregate::{ClusterRole, Recipe, ReportFolder};
use crate::base::Result;
use crate::source::OwnOutput;
use crate::table::TableOptions;
use crate::topology::{Run, StageBuilder, Stream};
use crate::tuple::{Shape, TOTAL, Wanted};

/// A subcommand's parsed options, and all that follows from them.
pub trait Stage {
    /// Reads the files that its options name, such as `--def`, once.
    fn load(&mut self, _run: &Run) -> Result<()> {
        Ok(())
    }

    fn describe(&self) -> Description {
        Description::default()
    }

    /// Makes its usage checks, and gives the shape of its output. It touches nothing.
    ///
    /// A source is given [`Shape::nothing`], and a sink gives [`Shape::without_output`].
    fn output(&self, input: &Shape, around: &Surroundings) -> Result<Shape>;

    /// Its output streams beside the default one.
    fn streams(&self) -> Result<Vec<Stream>> {
        Ok(Vec::new())
    }

    /// The fields of its input that it needs in order to give those that are `wanted` of it. The
    /// planner adds those that its description and its grouping name.
    fn reads(&self, _wanted: &Wanted) -> Wanted {
        Wanted::All
    }

    /// The columns that it uses of each table, if it reads its text as tables and can take their
    /// cells ready cut.
    fn table_columns(&self, _wanted: &Wanted) -> Option<Wanted> {
        None
    }

    /// Adds its nodes. It may look at files and take locks, but leaves no trace before they run.
    fn build(self: Box<Self>, builder: &mut StageBuilder, around: &Surroundings) -> Result<()>;

    /// Whether it makes one result of all its units. This is asked before `load`.
    fn is_total(&self) -> bool {
        false
    }

    /// The name of the one report that `--out` makes after it, unless each file gets its own.
    fn one_report(&self) -> Option<&'static str> {
        self.is_total().then_some(TOTAL)
    }

    /// Whether each file's result depends on all the other files. This is asked before `load`.
    fn needs_every_file(&self) -> bool {
        false
    }

    /// The files and folders that it writes. This is asked before `load`.
    fn outputs(&self) -> Vec<OwnOutput> {
        Vec::new()
    }
}

/// What a stage needs of its input.
#[derive(Clone, Default)]
pub struct Description {
    pub takes: InputForm,
    /// The fields that its options name. The planner checks that the input has them.
    pub fields: Vec<String>,
    /// Those of them that only go into statistics of numbers, and are in its output in no other form.
    pub only_summarized: Vec<String>,
    /// How an implied `scheme` reads text, and what becomes of messages that are not text.
    pub reading: TableOptions,
    /// How an implied `split` cuts text. Without it, `word` is a column like any other.
    pub words: Option<Words>,
    /// Whether it emits the rows of several files as one unit, so that each needs its `file`.
    pub mixes_files: bool,
    pub workers: Workers,
}

/// The form in which a stage takes its input. Rows stay rows under each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InputForm {
    /// Whatever comes. Under all the others, messages are first checked for being text.
    Anything,
    /// Blocks of text, which it cuts into records itself, even for a grouping.
    Records,
    /// Blocks of text, which may end in the middle of a line; or lines, under a grouping.
    Text,
    /// As `Text`, for a stage that looks for words, and so gets the prose of markup.
    Prose,
    /// Rows: text comes as one row for each line.
    #[default]
    Lines,
    /// Rows with the described fields. Text has `line`, gets `word` by a `split`, and gets any
    /// other field by a `scheme`. Where units are files, `file` is their name.
    Fields,
    /// As `Fields`, but text is a table even where no field is named, unless `line` is.
    Table,
}

/// What does a stage's work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Workers {
    /// Threads of this process: as many as there are cores, unless `-j` says.
    #[default]
    Threads,
    /// Child processes: one, unless `-j` says.
    Commands,
    /// As `Commands`, but Storm components. They are dealt single tuples, under any grouping, and
    /// their inputs need not be alike.
    Multilang,
}

/// What a stage may need to know about the rest of its process.
#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    /// Whether it is the last stage of its branch in this process.
    pub last: bool,
    /// Whether results go where each replaces the one before: to a report, or to a terminal.
    pub redrawn: bool,
    /// Where its own `--out` puts a total.
    pub total_report: Option<PathBuf>,
    /// Where its results go as reports, if it is last and has `--out`.
    pub reports: Option<ReportFolder>,
    /// Whether its results go into one document, which is written when the input ends.
    pub is_one_document: bool,
    /// Whether a source is only being looked at, and must consume nothing.
    pub preview: bool,
    /// Whether the graph is only being explained, so that building it must take no lock.
    pub dry: bool,
    /// Whether its rows have been through stages in an earlier process.
    pub follows_piped_stages: bool,
    /// All that the process writes, so that no source reads it.
    pub outputs: Vec<OwnOutput>,
    /// For the first total of a chain that runs on a cluster.
    pub cluster_role: Option<ClusterRole>,
    /// All that decides each file's figures up to this stage, if the source serves nothing else and
    /// so can pass over files that a state has.
    pub recipe: Option<Recipe>,
    /// The fields of its output that later stages use. It is `All` until the stage is built.
    pub wanted: Wanted,
    /// Those of them that the one stage after it [only summarizes](Description::only_summarized).
    pub only_summarized: Vec<String>,
}
