//! What has gone into a run's results and what has failed, for a page to tell its reader.
//!
//! A unit is counted once its source hears that it is held or acked, so one that fails or is sent
//! again adds nothing.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::Context;
use crate::sys::files::Readers;
use crate::sys::lock;
use crate::tuple::{PerUnit, Unit};

/// An endless run must not keep every cause.
const MOST_CAUSES: usize = 1000;
const LONGEST_CAUSE: usize = 600;

/// Members add to their archive's.
static SIZES: LazyLock<PerUnit<UnitSize>> = LazyLock::new(PerUnit::default);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    /// Unless the input does not come as files.
    pub files: Option<u64>,
    /// The lines or messages that were read, and the rows if they were read as a table.
    pub lines: u64,
    pub rows: u64,
    pub failed: u64,
    /// For the first of those: where and why.
    pub causes: Vec<String>,
    /// Who may read all that failed, since a cause may quote it.
    pub readers: Readers,
}

#[derive(Clone, Default)]
struct UnitSize {
    lines: u64,
    rows: u64,
    /// The table reader that counts its rows: the first, where there are several.
    counter: Option<String>,
    is_counted: bool,
}

impl Account {
    /// That of the run so far.
    pub fn of_run(cx: &Context) -> Self {
        let account = lock(&cx.topology.account).clone();
        Self { failed: account.failed.max(cx.run.failures()), ..account }
    }

    /// That of one file.
    pub fn of_file(unit: &Unit) -> Self {
        let UnitSize { lines, rows, .. } = SIZES.get(unit.whole()).unwrap_or_default();
        Self { files: Some(1), lines, rows, ..Self::default() }
    }

    /// Counts rows that the table reader of this `stage` has found.
    pub fn count_rows(unit: &Unit, stage: &str, rows: usize) {
        SIZES.with(unit.whole(), UnitSize::default, |size| {
            if size.counter.get_or_insert_with(|| stage.to_owned()) == stage {
                size.rows += rows as u64;
            }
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
                self.add(Self { files, lines, rows, ..Self::default() });
            }
        });
    }

    /// Counts what has failed for good, so that the run's exit code and its pages show it.
    pub fn fail(cx: &Context, mut cause: String, readers: Readers) {
        cause.truncate(cause.floor_char_boundary(LONGEST_CAUSE));
        lock(&cx.topology.account).add(Self {
            failed: 1,
            causes: vec![cause],
            readers,
            ..Self::default()
        });
        cx.run.add_failures(1);
    }

    pub fn add(&mut self, other: Self) {
        self.files = self.files.into_iter().chain(other.files).reduce(u64::saturating_add);
        self.lines = self.lines.saturating_add(other.lines);
        self.rows = self.rows.saturating_add(other.rows);
        self.failed = self.failed.saturating_add(other.failed);
        self.causes.extend(other.causes.into_iter().take(MOST_CAUSES - self.causes.len()));
        self.readers = self.readers.and(other.readers);
    }
}
