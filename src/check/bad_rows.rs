//! What becomes of rows that a stage cannot use: they fail their unit, or are counted and kept.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::one_notation::OneNotation;
use super::rejects::Rejects;
use crate::base::{BadRow, Cause, Fault, Result, plural};
use crate::topology::{Run, StageBuilder};
use crate::tuple::{Flow, PerUnit, Rows, Unit, Units};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OnBadRow {
    /// Fail the file, or the messages, that it came in
    Fail,
    /// Leave the row out, and report it
    Skip,
}

/// One stage's policy and its tallies, shared by its tasks.
pub struct BadRows {
    run: Arc<Run>,
    stage: String,
    policy: OnBadRow,
    rejects: Option<Rejects>,
    /// Whether a unit with no good row has been misread, rather than being a short range of
    /// messages.
    needs_a_good_row: bool,
    /// Whether a unit may never end, so that reports cannot wait for its seal.
    live: bool,
    tallies: PerUnit<BadRowCount>,
    /// Messages have none, since each stands alone.
    one_notation: Option<OneNotation>,
}

#[derive(Default)]
struct BadRowCount {
    good: u64,
    bad: u64,
    /// The lines that the bad rows have, since a stray quote can make one row of many.
    bad_lines: u64,
    first: Option<BadRow>,
    /// When the bad rows were last reported, and how many there were then.
    reported: Option<(Instant, u64)>,
    unwritten: Vec<BadRow>,
    unwritten_bytes: usize,
}

impl BadRows {
    /// Rejects wait for the seal, which puts them in order and keeps a replay from repeating them,
    /// but only up to this size.
    const MOST_UNWRITTEN: usize = 4 << 20;
    const LIVE_REPORTS: Duration = Duration::from_secs(60);

    /// Applies `policy` in the stage that is being built. Skipped rows also go to `rejects`.
    pub fn new(builder: &StageBuilder, policy: OnBadRow, rejects: Option<PathBuf>) -> Self {
        let shape = builder.input;
        Self {
            run: builder.run.clone(),
            stage: builder.stage_name().to_owned(),
            policy,
            rejects: rejects.map(Rejects::new),
            needs_a_good_row: shape.units != Units::Messages,
            live: shape.units == Units::Stream && shape.flow == Flow::Live,
            tallies: PerUnit::default(),
            one_notation: (shape.units != Units::Messages).then(OneNotation::default),
        }
    }

    /// The stage's own, unless the unit's profile has another.
    fn policy_for(&self, unit: &Unit) -> OnBadRow {
        let options = unit.facts().profile.unwrap_or_default().options;
        let stated = options.iter().find_map(|option| option.strip_prefix("--bad-rows="));
        stated.and_then(|what| clap::ValueEnum::from_str(what, true).ok()).unwrap_or(self.policy)
    }

    /// Fails a unit that writes one of `columns`, which are used as numbers or dates, in two ways.
    pub fn judge_notation(
        &self,
        unit: &Unit,
        rows: &Rows,
        columns: impl IntoIterator<Item = usize>,
    ) -> Result<(), Cause> {
        let Some(notation) = &self.one_notation else { return Ok(()) };
        columns.into_iter().try_for_each(|column| notation.check(unit, rows, column))
    }

    /// Takes the outcome of one batch.
    pub fn judge(&self, unit: &Unit, good: usize, mut bad: Vec<BadRow>) -> Result<(), Fault> {
        bad.sort_by_key(|row| row.place);
        if self.policy_for(unit) == OnBadRow::Fail {
            let Some(BadRow { place, cause, .. }) = bad.into_iter().next() else { return Ok(()) };
            let remedy =
                "--bad-rows skip on this stage leaves such rows out, and --rejects FILE keeps them";
            return Err(Cause::bad(format!("{cause}; {remedy}")).at(place).into());
        }
        self.tallies.with(unit, BadRowCount::default, |tally| self.skip(unit, tally, good, bad))
    }

    fn skip(
        &self,
        unit: &Unit,
        tally: &mut BadRowCount,
        good: usize,
        mut bad: Vec<BadRow>,
    ) -> Result<(), Fault> {
        tally.good += good as u64;
        let Some(first) = bad.first() else { return Ok(()) };
        tally.bad += bad.len() as u64;
        self.run.metrics.bad_rows.fetch_add(bad.len() as u64, Ordering::Relaxed);
        let lines = |row: &BadRow| row.text.trim_ascii_end().split(|&byte| byte == b'\n').count();
        tally.bad_lines += bad.iter().map(lines).sum::<usize>() as u64;
        if tally.first.as_ref().is_none_or(|known| first.place < known.place) {
            tally.first = Some(first.clone());
        }
        if self.rejects.is_some() {
            tally.unwritten_bytes +=
                bad.iter().map(|row| row.text.len() + row.cause.len()).sum::<usize>();
            tally.unwritten.append(&mut bad);
        }
        if self.live || tally.unwritten_bytes > Self::MOST_UNWRITTEN {
            self.write(unit, tally, false)?;
        }
        if self.live && tally.reported.is_none_or(|(time, _)| time.elapsed() > Self::LIVE_REPORTS) {
            self.report(unit, tally);
        }
        Ok(())
    }

    /// Writes and reports the unit's bad rows. It fails if all were bad, unless it is of messages.
    pub fn seal(&self, unit: &Unit) -> Result<(), Fault> {
        self.rejects.iter().try_for_each(Rejects::mend)?;
        let Some(mut tally) = self.tallies.take(unit) else { return Ok(()) };
        let Some(first) = tally.first.clone() else { return Ok(()) };
        self.write(unit, &mut tally, true)?;
        if tally.good == 0 && self.needs_a_good_row {
            let all = format!(
                "every row is bad ({} in all), the first because {}",
                tally.bad, first.cause
            );
            return Err(Cause::bad(all).at(first.place).into());
        }
        self.report(unit, &mut tally);
        Ok(())
    }

    fn report(&self, unit: &Unit, tally: &mut BadRowCount) {
        let reported =
            tally.reported.replace((Instant::now(), tally.bad)).map_or(0, |(_, bad)| bad);
        if let Some(first) = tally.first.as_ref().filter(|_| tally.bad > reported) {
            let (stage, skipped, place) =
                (&self.stage, plural(tally.bad, "bad row"), unit.locate(first.place));
            let lines = if tally.bad_lines > tally.bad {
                format!(" ({} lines)", tally.bad_lines)
            } else {
                String::new()
            };
            self.run.warn(format_args!(
                "{stage}: skipped {skipped}{lines}; the first is {place}: {}",
                first.cause
            ));
        }
    }

    fn write(&self, unit: &Unit, tally: &mut BadRowCount, sync: bool) -> Result<()> {
        let Some(rejects) = &self.rejects else { return Ok(()) };
        let mut rows = std::mem::take(&mut tally.unwritten);
        rows.sort_by_key(|row| row.place);
        tally.unwritten_bytes = 0;
        rejects.append(&unit.label().name, &rows, sync)
    }
}
