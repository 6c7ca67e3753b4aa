//! What is known about a stream before any of it has been read.

use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::{Fields, LINE};
use crate::base::{Error, Result};

/// What the planner knows of one stream. Each stage makes its output's from its input's, and the
/// header of frames takes it to the next process.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    pub content: Content,
    /// The fields of rows, unless only the data will tell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fields: Option<Fields>,
    pub units: Units,
    pub flow: Flow,
    #[serde(flatten)]
    pub source: SourceFacts,
    /// The time from which a state has kept all that was reported, so that it includes the reports
    /// written since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub saved_since: Option<SystemTime>,
    /// Whether every unit has an identity that survives a replay.
    #[serde(default)]
    pub identified: bool,
    #[serde(default)]
    pub running: ResultMode,
    /// Whether a unit may fail after its seal has passed here: in another branch, or with the
    /// message that has its results.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub branched: bool,
    /// The stages that have chosen or changed its rows, as a state records them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub job: Vec<String>,
    /// The name of the one report that `--out` makes of all files' rows, if it makes just one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub one_report: Option<String>,
    /// Whether its units are windows that a later run may give again, with only that run's rows.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial_windows: bool,
    /// Whether each `line` is a whole record of `--record-start`, which may have line ends in it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub whole_records: bool,
    #[serde(flatten)]
    pub results: ResultFacts,
}

/// What decides how results are shown to a person.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ResultFacts {
    /// Whether its rows are counts of which the user has not chosen a number.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub all_counts: bool,
    /// The field that a stage has ordered the rows by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ordered_by: Option<String>,
    /// Whether a row of input may be in several rows of the result, which then have no total.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub overlaps: bool,
    /// Whether it lacks the saved windows that earlier runs have closed, and so has no total.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lacks_closed: bool,
    /// Whether only the leading rows were kept, so that their sum is not that of the input.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub only_leaders: bool,
}

/// What holds of a stream's source, whatever the stages between make of its units.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SourceFacts {
    /// Whether it lets go of its input, so that a result cannot be made again.
    pub consumes: bool,
    /// Whether it is waiting for acks. In frames, the ack address says so.
    #[serde(skip)]
    pub acked: bool,
    /// The [`job`](Shape::job) as it was when the stream came into this process.
    #[serde(skip)]
    pub earlier_stages: Vec<String>,
    /// Whether its input comes oldest first, and a later run goes on from where this one ends.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ordered: bool,
    /// Whether its messages are lines of logs, whose first lines may be headers.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub logs: bool,
    /// Where it finds its input, so that a later process can keep its output away.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub watches: Option<Watched>,
    /// The folders to which it moves its files: absolute, with no links.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub moves_to: Vec<String>,
}

/// A folder in which any new file becomes input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Watched {
    /// Absolute, with no links.
    pub folder: String,
    /// Whether that holds for the folders below it too, but for hidden ones.
    pub below: bool,
}

impl Watched {
    /// Whether files written in `folder`, which is absolute and has no links, would be found.
    pub fn covers(&self, folder: &Path) -> bool {
        folder.strip_prefix(&self.folder).is_ok_and(|rest| {
            rest.iter().all(|part| self.below && !part.as_encoded_bytes().starts_with(b"."))
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    /// Blocks of text that nobody has cut yet.
    Text,
    Rows,
    /// Messages, whose values nobody has yet checked for being text.
    Raw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Units {
    /// Each unit is a file, and the scope of a result.
    Files,
    /// Each unit is a message or a range of them.
    Messages,
    /// The one unit is standard input.
    Stream,
    /// Each unit is a total or a window.
    Totals,
}

impl Units {
    /// How many units `watch` and `kafka` send before they wait for an answer.
    pub const MOST_FILES_IN_FLIGHT: usize = 1024;
    pub const MOST_RANGES_IN_FLIGHT: usize = 32;
}

/// Ordered by how long one may have to wait for the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Flow {
    Finite,
    /// A pipe or a terminal, which may or may not end.
    Live,
    /// A source that runs until it is asked to stop.
    Endless,
}

/// Whether a result includes earlier ones, and so must not be added to them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ResultMode {
    #[default]
    #[serde(rename = "no")]
    Final,
    /// Each unit holds the totals that have changed since the unit before.
    Changes,
    /// Each unit replaces the unit before.
    Snapshots,
    /// Each unit is a window, and replaces any earlier unit of its name.
    Amended,
}

impl Shape {
    /// Text from a source that consumes nothing and awaits no ack.
    pub fn text(units: Units, flow: Flow) -> Self {
        Self {
            content: Content::Text,
            fields: None,
            units,
            flow,
            source: SourceFacts::default(),
            saved_since: None,
            identified: false,
            running: ResultMode::Final,
            branched: false,
            job: Vec::new(),
            one_report: None,
            partial_windows: false,
            whole_records: false,
            results: ResultFacts::default(),
        }
    }

    /// The input of a source.
    pub fn nothing() -> Self {
        Self::text(Units::Messages, Flow::Finite).without_output()
    }

    /// What follows a stage that emits no tuple.
    pub fn without_output(&self) -> Self {
        self.with_rows(Fields::default())
    }

    /// Whether any tuple can come. Fields that are not known yet count as output.
    pub fn has_output(&self) -> bool {
        self.fields.as_ref().is_none_or(|fields| !fields.is_empty())
    }

    /// The same stream after one more stage of its job.
    pub fn after(mut self, stage: String) -> Self {
        self.job.push(stage);
        self
    }

    /// The stream in which this one and `other` arrive together.
    pub fn merged(self, other: &Self) -> Self {
        let others = other.job.iter().filter(|stage| !self.job.contains(stage));
        Self {
            fields: self.fields.filter(|fields| Some(fields) == other.fields.as_ref()),
            units: if self.units == other.units { self.units } else { Units::Messages },
            flow: self.flow.max(other.flow),
            source: SourceFacts {
                consumes: self.source.consumes || other.source.consumes,
                acked: self.source.acked || other.source.acked,
                ordered: false,
                logs: self.source.logs && other.source.logs,
                ..self.source
            },
            identified: self.identified && other.identified,
            branched: self.branched || other.branched,
            partial_windows: self.partial_windows || other.partial_windows,
            whole_records: self.whole_records || other.whole_records,
            job: self.job.iter().chain(others).cloned().collect(),
            running: if other.running == ResultMode::Final { self.running } else { other.running },
            ..self
        }
    }

    /// The same stream, as rows with these fields.
    pub fn with_rows(&self, fields: impl Into<Option<Fields>>) -> Self {
        Self { content: Content::Rows, fields: fields.into(), ..self.clone() }
    }

    /// The same rows, as totals of all its units.
    pub fn totalled(self) -> Self {
        Self { units: Units::Totals, identified: false, partial_windows: false, ..self }
    }

    /// Refuses to let a window go where it would take the place of an earlier run's.
    pub fn check_whole_windows(&self) -> Result<()> {
        if !self.partial_windows {
            return Ok(());
        }
        Err(Error::usage(
            "a later run could replace a window's result with only its own rows; give --state DIR \
             to the stage that has --window",
        ))
    }

    /// The fields as a user sees them: text has the one field `line`.
    pub fn visible_fields(&self) -> Option<Fields> {
        match self.content {
            Content::Text => Some(Fields::single(LINE)),
            Content::Rows | Content::Raw => self.fields.clone(),
        }
    }
}
