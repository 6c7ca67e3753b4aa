//! What has gone into a run's results and what has failed, for a page to tell its reader.
//!
//! A unit is counted once its source hears that it is held or acked, so one that fails or is sent
//! again adds nothing. Frames take the account along, so a page at the end of a pipe has it too.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::sys::files::Readers;
use crate::tuple::{PerUnit, Unit};

/// An endless run must not keep every cause.
const MOST_CAUSES: usize = 1000;
const MOST_NOTES: usize = 200;
const LONGEST_CAUSE: usize = 600;

/// Members add to their archive's.
static SIZES: LazyLock<PerUnit<UnitSize>> = LazyLock::new(PerUnit::default);

/// What was read, and what failed: in a run, in a part of one, or in one unit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    /// Unless the input does not come as files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<u64>,
    /// The lines or messages that were read, and the rows if they were read as a table.
    #[serde(skip_serializing_if = "is_zero")]
    pub lines: u64,
    #[serde(skip_serializing_if = "is_zero")]
    pub rows: u64,
    #[serde(skip_serializing_if = "is_zero")]
    pub failed: u64,
    /// For the first of those: where and why.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<String>,
    /// Where something was passed over in the first so many files, and what.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Who may read all that failed, since a cause may quote it.
    #[serde(skip_serializing_if = "Readers::is_everyone")]
    pub readers: Readers,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

#[derive(Clone, Default)]
struct UnitSize {
    lines: u64,
    rows: u64,
    /// The table reader that counts its rows: the first, where there are several.
    counter: Option<String>,
    is_counted: bool,
    notes: Vec<String>,
}

impl Account {
    /// The lines and rows of one unit.
    pub fn of_unit(unit: &Unit) -> Self {
        let UnitSize { lines, rows, notes, .. } = SIZES.get(unit.whole()).unwrap_or_default();
        Self { lines, rows, notes, ..Self::default() }
    }

    /// What it has beyond an `earlier` account of the same run. The causes are sorted, so that the
    /// same input gives the same bytes.
    pub fn since(&self, earlier: &Self) -> Self {
        let mut causes = Vec::from_iter(self.causes.iter().skip(earlier.causes.len()).cloned());
        let mut notes = Vec::from_iter(self.notes.iter().skip(earlier.notes.len()).cloned());
        causes.sort();
        notes.sort();
        Self {
            files: self.files.map(|files| files.saturating_sub(earlier.files.unwrap_or(0))),
            lines: self.lines.saturating_sub(earlier.lines),
            rows: self.rows.saturating_sub(earlier.rows),
            failed: self.failed.saturating_sub(earlier.failed),
            causes,
            notes,
            readers: self.readers,
        }
    }

    /// Only what failed.
    pub fn failures(self) -> Self {
        Self { files: None, lines: 0, rows: 0, notes: Vec::new(), ..self }
    }

    /// Takes it for the size of a `unit` that another process has read. If that read no table, the
    /// rows are those that are found here.
    pub fn assign_to(&self, unit: &Unit) {
        SIZES.with(unit, UnitSize::default, |size| {
            size.lines = self.lines;
            size.notes.clone_from(&self.notes);
            if self.rows > 0 {
                (size.rows, size.counter) = (self.rows, Some(String::new()));
            }
        });
    }

    /// Keeps a unit out of the account, since it is a result and no input.
    pub fn leave_out(unit: &Unit) {
        SIZES.with(unit, UnitSize::default, |size| size.is_counted = true);
    }

    /// Counts rows that the table reader of this `stage` has found.
    pub fn count_rows(unit: &Unit, stage: &str, rows: usize) {
        SIZES.with(unit.whole(), UnitSize::default, |size| {
            if size.counter.get_or_insert_with(|| stage.to_owned()) == stage {
                size.rows += rows as u64;
            }
        });
    }

    /// Keeps a note on what was passed over in a unit.
    pub fn add_note(unit: &Unit, mut note: String) {
        note.truncate(note.floor_char_boundary(LONGEST_CAUSE));
        SIZES.with(unit.whole(), UnitSize::default, |size| {
            size.notes.extend((size.notes.len() < MOST_NOTES).then_some(note));
        });
    }

    pub(super) fn count_lines(unit: &Unit, lines: u64) {
        SIZES.with(unit.whole(), UnitSize::default, |size| size.lines += lines);
    }

    /// Adds a unit that has been accepted, unless it is in the account already.
    pub(super) fn accept(&mut self, unit: &Unit, is_file: bool) {
        SIZES.with(unit, UnitSize::default, |size| {
            if !std::mem::replace(&mut size.is_counted, true) {
                let (files, lines, rows) = (is_file.then_some(1), size.lines, size.rows);
                let notes = size.notes.clone();
                self.add(Self { files, lines, rows, notes, ..Self::default() });
            }
        });
    }

    /// That of one unit which has failed for good.
    pub(super) fn of_failure(mut cause: String, readers: Readers) -> Self {
        cause.truncate(cause.floor_char_boundary(LONGEST_CAUSE));
        Self { failed: 1, causes: vec![cause], readers, ..Self::default() }
    }

    pub(super) fn add(&mut self, other: Self) {
        self.files = self.files.into_iter().chain(other.files).reduce(u64::saturating_add);
        self.lines = self.lines.saturating_add(other.lines);
        self.rows = self.rows.saturating_add(other.rows);
        self.failed = self.failed.saturating_add(other.failed);
        self.causes.extend(other.causes.into_iter().take(MOST_CAUSES - self.causes.len()));
        self.notes.extend(other.notes.into_iter().take(MOST_NOTES - self.notes.len()));
        self.readers = self.readers.and(other.readers);
    }
}
