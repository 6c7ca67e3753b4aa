//! The options that stages have in common, whatever their work.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::plan::Parallelism;
use crate::read::{FileOptions, FileReader};
use crate::source::{OwnOutput, PathChoice, Paths, RecordOptions};

use crate::base::{Error, Result};
use crate::spill::Budget;
use crate::sys::pipe;
use crate::table::check_profile;
use crate::topology::{Grouping, Limits, Run, Verbosity};
use crate::value::quantity;
use crate::write::{Format, Stdout, Style};

#[derive(Clone, Default, clap::Args)]
pub struct InputOptions {
    /// Files and folders to read, which are left as they are [default: standard input]
    #[arg(value_name = "PATH", help_heading = None)]
    pub paths: Vec<PathBuf>,

    #[command(flatten)]
    pub files: FileOptions,

    #[command(flatten)]
    pub choice: PathChoice,

    #[command(flatten)]
    pub records: RecordOptions,
}

impl InputOptions {
    /// One of the options for reading files, if any was given.
    pub fn first_given(&self) -> Option<&'static str> {
        let include = self.choice.include.first().map(|_| "--include");
        let exclude = self.choice.exclude.first().map(|_| "--exclude");
        let records = self.records.start.as_ref().map(|_| "--record-start");
        self.files.first_given().or(include).or(exclude).or(records)
    }

    pub fn reader(&self) -> Result<FileReader> {
        self.files.reader_with_profiles(&self.choice.exclude, check_profile)
    }

    pub fn walk(&self, outputs: &[OwnOutput]) -> Result<Paths> {
        Paths::walk(&self.paths, &self.choice, self.reader()?, outputs)
    }
}

impl InputOptions {
    pub fn is_stdin(&self) -> bool {
        self.paths.is_empty() || self.paths == [Path::new("-")]
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Parallelism")]
pub struct TaskOptions {
    /// The stage's threads [default: the cores; 1 for a child program]
    #[arg(short = 'j', long, value_name = "N", value_parser = up_to_1024)]
    parallelism: Option<usize>,

    /// The stage's instances [default: one for each thread]
    #[arg(long, value_name = "M", value_parser = up_to_1024)]
    tasks: Option<usize>,
}

fn up_to_1024(text: &str) -> Result<usize, &'static str> {
    quantity::positive(text)
        .ok()
        .filter(|&count| count <= 1024)
        .ok_or("it must be a whole number from 1 to 1024")
}

impl TaskOptions {
    pub fn parallelism(&self) -> Parallelism {
        Parallelism { threads: self.parallelism, tasks: self.tasks }
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Parallelism")]
pub struct GroupingOption {
    /// How tuples are dealt to the tasks: shuffle, fields:A,B, partial-key:A, global, all, direct,
    /// local-or-shuffle or none
    #[arg(long, value_name = "GROUPING")]
    pub grouping: Option<Grouping>,
}

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Output (on the last stage)")]
pub struct OutputOptions {
    /// The format [default: table on a terminal, frames into another tuplekit, else csv or lines]
    #[arg(long, value_name = "FORMAT")]
    pub to: Option<Format>,

    /// Write reports in this folder: one for each file or window, or one for the whole run
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,

    /// The heading of the page that --to html writes
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,

    /// Leave out the header
    #[arg(long)]
    no_header: bool,

    /// Do not put ' before a cell that a spreadsheet would run as a formula
    #[arg(long)]
    no_formula_guard: bool,

    /// Begin with the byte order mark that Excel needs to read UTF-8
    #[arg(long)]
    pub bom: bool,

    /// How many readers of the frames must ack each unit; with 0, written is done [default: 1]
    #[arg(long, value_name = "N")]
    pub acks: Option<usize>,
}

impl OutputOptions {
    pub fn to(to: Option<Format>) -> Self {
        Self { to, ..Self::default() }
    }

    /// The first of them that is given.
    pub fn first_given(&self) -> Option<&'static str> {
        let given = [
            ("--to", self.to.is_some()),
            ("--out", self.out.is_some()),
            ("--title", self.title.is_some()),
            ("--no-header", self.no_header),
            ("--no-formula-guard", self.no_formula_guard),
            ("--bom", self.bom),
            ("--acks", self.acks.is_some()),
        ];
        given.into_iter().find_map(|(name, is_given)| is_given.then_some(name))
    }

    /// Whether a stage with these options writes frames without asking who reads.
    pub fn forces_frames(&self, is_source: bool) -> bool {
        self.to == Some(Format::Frames)
            || (is_source && self.to.is_none() && self.out.is_none() && !io::stdout().is_terminal())
    }

    /// Whether the format can be written only once all its rows have come.
    pub fn is_whole_document(&self) -> bool {
        self.to.is_some_and(Format::is_whole_document)
    }

    /// Refuses options that do not suit the format, and a format that does not suit standard output.
    pub fn check_format(&self) -> Result<()> {
        let typed = self.to.filter(|format| format.is_typed()).map(Format::extension);
        let problem = match typed {
            _ if self.title.is_some() && self.to != Some(Format::Html) => {
                "--title is the heading of a page, so it needs --to html".to_owned()
            }
            _ if self.bom && (typed.is_some() || self.to == Some(Format::Jsonl)) => {
                "--bom is for spreadsheets that open text, and would spoil this format".to_owned()
            }
            Some("parquet") if self.no_header => {
                "--no-header does not apply to Parquet, whose columns must have names".to_owned()
            }
            Some(name) if self.out.is_none() && io::stdout().is_terminal() => {
                format!("--to {name} is not text for a terminal; add `> FILE.{name}`, or --out")
            }
            Some(name) if self.out.is_none() && pipe::follows_content(io::stdout()) => {
                format!("--to {name} cannot be added to a file that has content; use `>`, or --out")
            }
            _ => return Ok(()),
        };
        Err(Error::Usage(problem))
    }

    /// Whether each result replaces the one before.
    pub fn redraws(&self) -> bool {
        self.out.is_some()
            || self.is_whole_document()
            || (io::stdout().is_terminal() && matches!(self.to, None | Some(Format::Table)))
    }

    /// The style of plain output. `usual` is the format where neither `--to` nor a terminal
    /// decides.
    pub fn style(&self, usual: Format, per_file: bool) -> Style {
        let on_terminal = self.out.is_none() && io::stdout().is_terminal();
        let begins =
            self.out.is_some() || self.is_whole_document() || !pipe::follows_content(io::stdout());
        Style {
            format: self.to.unwrap_or(if on_terminal { Format::Table } else { usual }),
            per_file,
            header: begins && !self.no_header,
            bom: begins && self.bom,
            guard: !self.no_formula_guard,
            width: Stdout::size().filter(|_| on_terminal).map(|(_, columns)| columns),
            most_rows: None,
            colour: on_terminal
                && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Explain {
    /// One row for each stage
    Table,
    /// For Graphviz
    Dot,
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Process (on any stage)")]
pub struct ProcessOptions {
    /// Print the plan, and run nothing
    #[arg(long, value_name = "FORM", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "table")]
    pub explain: Option<Explain>,

    /// Print each task's figures on standard error at the end, and on SIGUSR1
    #[arg(long)]
    pub stats: bool,

    /// Keep each task's figures in this CSV file
    #[arg(long, value_name = "FILE")]
    pub stats_file: Option<PathBuf>,

    /// Keep figures for Prometheus in this file, for node_exporter's textfile collector
    #[arg(long, value_name = "FILE")]
    pub metrics: Option<PathBuf>,

    /// What tables and sorts may hold before they go to disk [default: half of what there is]
    #[arg(long, value_name = "SIZE", value_parser = quantity::memory)]
    memory: Option<usize>,

    /// The longest word, record, frame or message [default: 16M]
    #[arg(long, value_name = "SIZE", value_parser = quantity::size)]
    max_record: Option<usize>,

    /// Show no progress, summary or notes
    #[arg(short, long)]
    quiet: bool,

    /// Log a line for each unit
    #[arg(short, long, conflicts_with = "quiet")]
    verbose: bool,
}

impl ProcessOptions {
    pub fn merge(self, other: &Self) -> Result<Self> {
        let one = |option, own: Option<PathBuf>, other: &Option<PathBuf>| match (own, other) {
            (Some(own), Some(other)) if own != *other => {
                Err(Error::usage(format!("one {option} holds every stage, so give only one")))
            }
            (own, other) => Ok(own.or_else(|| other.clone())),
        };
        Ok(Self {
            explain: self.explain.or(other.explain),
            stats: self.stats || other.stats,
            stats_file: one("--stats-file", self.stats_file, &other.stats_file)?,
            metrics: one("--metrics", self.metrics, &other.metrics)?,
            memory: self.memory.into_iter().chain(other.memory).min(),
            max_record: self.max_record.max(other.max_record),
            quiet: self.quiet || other.quiet,
            verbose: self.verbose || other.verbose,
        })
    }

    pub fn new_run(&self) -> Result<Arc<Run>> {
        // Results must not depend on the block size, and tests set it to show that.
        let block = std::env::var("TUPLEKIT_BLOCK_SIZE")
            .map_or(Ok(256 << 10), |text| quantity::size(&text));
        let block =
            block.map_err(|problem| Error::usage(format!("TUPLEKIT_BLOCK_SIZE: {problem}")))?;
        self.memory.into_iter().for_each(Budget::set_limit);
        let verbosity = match (self.verbose, self.quiet) {
            (true, _) => Verbosity::Verbose,
            (_, true) => Verbosity::Quiet,
            _ => Verbosity::Normal,
        };
        Ok(Run::new(Limits { record: self.max_record.unwrap_or(16 << 20), block }, verbosity))
    }
}
