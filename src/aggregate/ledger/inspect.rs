//! What `tuplekit ledger` shows of a state, and does to it.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::ops::RangeInclusive;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use jiff::tz::TimeZone;

use super::encoding::{Chunk, decode};
use super::entries::{self, FileEntry, FileStatus};
use super::folder::{Manifest, StateFolder};
use super::results::{sheet_rows, write_changes};
use super::state::State;
use super::store::WHOLE;
use crate::aggregate::heading::Heading;
use crate::aggregate::spec::{AggregateSpec, Timing};
use crate::aggregate::subtotal::RowWriter;
use crate::aggregate::tables::{Figure, GroupSpec, Part, Ranking, Sort, Statistic};
use crate::aggregate::time::{Clock, Windows};
use crate::base::{Error, Fault, Result, Shown};
use crate::tuple::{Batch, COUNT, FILE, Field, Fields, Kind, Rows, RowsBuilder};
use crate::value::number::Decimal;

/// Stands in the list for the totals from before the ledger.
const OPENING_BALANCE: &str = "(opening balance)";

/// Takes the rows that are to be shown.
pub type ShowRows<'a> = dyn FnMut(Rows) -> Result<()> + 'a;

/// The panes of one result: a window, or the whole.
type PaneSpan = RangeInclusive<i64>;

/// A state that has been opened without its job.
pub struct SavedLedger {
    state: State,
    manifest: Manifest,
    spec: AggregateSpec,
}

impl SavedLedger {
    /// Opens it as the last save left it, even while a run is using it.
    pub fn read(path: &Path) -> Result<Self> {
        let (mut folder, manifest) = StateFolder::existing(path)?;
        let spec = spec_of(&manifest, &folder)?;
        Ok(Self {
            state: State::new(folder.open_to_read()?, &spec.groups, &manifest)?,
            manifest,
            spec,
        })
    }

    /// Lets the next run record its stages afresh.
    pub fn forget_job(path: &Path) -> Result<()> {
        let (mut folder, manifest) = StateFolder::existing(path)?;
        folder.lock()?;
        folder.record(&Manifest { job: None, ..manifest })
    }

    /// Takes out the counted file with this name or checksum, and shows its keys as they are now.
    pub fn remove(path: &Path, file: &OsStr, show: &mut ShowRows) -> Result<()> {
        let (mut folder, manifest) = StateFolder::existing(path)?;
        if manifest.is_mirror {
            return Err(folder.refusal("follows files where they are; remove the file itself"));
        }
        folder.lock()?;
        let (spec, database) = (spec_of(&manifest, &folder)?, folder.open()?);
        if database.old.is_some() {
            drop(database.old);
            return Err(folder.has_no_ledger());
        }
        let mut state = State::new(database.rows, &spec.groups, &manifest)?;
        (state.folder, state.notes_keys) = (Some(folder), manifest.window.is_none());
        let mut ledger = Self { state, manifest, spec };
        let entry = ledger.find(file.as_bytes())?;
        let chunks = ledger.state.store.file(entry.number, &entry.panes)?;
        let heading = ledger.state.heading();
        ledger.state.take_back(&[entry.number], FileStatus::Removed, &mut |_| ())?;
        ledger.state.commit()?;
        let (store, left) = (&ledger.state.store, ledger.panes()?);
        ledger.show(heading, None, show, |writer| {
            for span in ledger.spans(&entry.panes) {
                writer.lead = ledger.label(&span);
                let gone = ledger.sum_of_chunks(&chunks, &span)?;
                if ledger.manifest.is_sheet() {
                    gone.write(writer.key_width, writer)?;
                } else {
                    let mut now = ledger.sum(&left, &span, |pane| store.load(pane))?;
                    write_changes(&ledger.spec.groups, &mut now, gone, writer)?;
                }
            }
            Ok(())
        })
    }

    fn find(&self, wanted: &[u8]) -> Result<FileEntry> {
        let (mut named, mut summed) = (Vec::new(), Vec::new());
        for entry in entries::all(&self.state.store.rows) {
            match entry? {
                entry if entry.status != FileStatus::Counted => {}
                entry if entry.name == wanted => named.push(entry),
                entry if entry.checksum_text().as_bytes().starts_with(wanted) => summed.push(entry),
                _ => {}
            }
        }
        if named.is_empty() && !summed.is_empty() && wanted.len() < 4 {
            return Err(Error::usage(format!(
                "'{}' is too short for the start of a checksum; give at least 4 characters",
                Shown(wanted)
            )));
        }
        let mut found = if named.is_empty() { summed } else { named };
        let wanted = Shown(wanted);
        let Some(newest) = found.pop() else {
            return Err(Error::usage(format!(
                "no counted file has the name {wanted}, or a checksum that starts so; without \
                 --remove, all are listed"
            )));
        };
        // Of files that nothing tells apart, any will do.
        if found.iter().all(|other| other.name == newest.name && other.checksum == newest.checksum)
        {
            return Ok(newest);
        }
        let describe = |entry: &FileEntry| {
            format!("{:.8} ({} of {})", entry.checksum_text(), Shown(&entry.name), entry.time())
        };
        let latest = std::iter::once(&newest).chain(found.iter().rev()).take(5);
        Err(Error::usage(format!(
            "{} counted files match {wanted}; give a name that only one has, or the start of its \
             checksum. The latest are {}",
            found.len() + 1,
            Vec::from_iter(latest.map(describe)).join(", ")
        )))
    }

    /// Shows a row for each file, in order of arrival.
    pub fn list(&self, show: &mut ShowRows) -> Result<()> {
        let number = |name| Field::new(name, Kind::Int);
        let texts = [FILE, "status", "time"].map(Field::text).into_iter();
        let fields: Fields =
            texts.chain([number("bytes"), number("rows"), Field::text("checksum")]).collect();
        let mut rows = RowsBuilder::default();
        if let Some(taken) = self.state.notes.opened {
            let time = FileEntry { taken, ..FileEntry::default() }.time();
            let cells = [OPENING_BALANCE, FileStatus::Counted.word(), &time, "", "", ""];
            cells.iter().for_each(|cell| rows.push(cell.as_bytes()));
        }
        for entry in entries::all(&self.state.store.rows) {
            let entry = entry?;
            // A file that came with no checksum came with no size either.
            let bytes = (!entry.checksum.is_empty()).then(|| entry.bytes.to_string());
            let (time, count) = (entry.time(), entry.rows.to_string());
            rows.push(&entry.name);
            let bytes = bytes.unwrap_or_default();
            for cell in [entry.status.word(), &time, &bytes, &count, &entry.checksum_text()] {
                rows.push(cell.as_bytes());
            }
            if rows.is_full() {
                show(rows.finish(&fields))?;
            }
        }
        show(rows.finish(&fields))
    }

    /// Shows the saved totals: every key, and every window.
    pub fn totals(&self, show: &mut ShowRows) -> Result<()> {
        let (store, panes) = (&self.state.store, self.panes()?);
        self.show_results(&panes, None, show, |span| {
            self.sum(&panes, span, |pane| store.load_to_write(pane))
        })
    }

    /// Shows each counted file's own figures.
    pub fn figures(&mut self, show: &mut ShowRows) -> Result<()> {
        let has_opening = self.state.notes.opened.is_some();
        let panes = if has_opening { self.panes()? } else { Vec::new() };
        // With no rows, this gives the header.
        self.show_results(&panes, Some(OPENING_BALANCE.as_bytes()), show, |span| {
            self.sum(&panes, span, |pane| self.state.store.load_fixed(pane))
        })?;
        for number in 1..=self.state.notes.last_number {
            let entry = entries::get(&self.state.store.rows, number)?;
            let Some(entry) = entry.filter(|entry| entry.status == FileStatus::Counted) else {
                continue;
            };
            let chunks = self.state.store.file(number, &entry.panes)?;
            self.show_results(&entry.panes, Some(&entry.name), show, |span| {
                self.sum_of_chunks(&chunks, span)
            })?;
        }
        Ok(())
    }

    /// The panes that may have figures, in order.
    fn panes(&self) -> Result<Vec<i64>> {
        if self.spec.windows().is_none() {
            return Ok(vec![WHOLE]);
        }
        let (mut panes, mut from) = (Vec::new(), i64::MIN);
        while let Some(pane) = self.state.store.next_pane(from)? {
            panes.push(pane);
            from = pane + 1;
        }
        Ok(panes)
    }

    /// The results that these panes are in, in order.
    fn spans(&self, panes: &[i64]) -> Vec<PaneSpan> {
        let Some(windows) = self.spec.windows() else {
            return panes.iter().map(|&pane| pane..=pane).collect();
        };
        let first = self.state.notes.gone_until.map_or(i64::MIN, |end| windows.at(end).start);
        let numbers = BTreeSet::from_iter(panes.iter().flat_map(|&pane| windows.at(pane)));
        let starts = numbers.range(first..).map(|&number| windows.start(number));
        let time = |position| windows.timeline.time(position);
        // Where the clocks go forward, a window may start no earlier than the next.
        let starts = starts.filter(|&start| time(start) != time(start + windows.slide));
        starts.map(|start| start..=start + windows.size - 1).collect()
    }

    fn label(&self, span: &PaneSpan) -> Option<Vec<u8>> {
        self.spec.windows().map(|windows| windows.timeline.label(*span.start()).into())
    }

    /// Adds up those of `panes`, which are in order, that are in one result.
    fn sum(
        &self,
        panes: &[i64],
        span: &PaneSpan,
        load: impl Fn(i64) -> Result<Part>,
    ) -> Result<Part> {
        let mut parts = within(panes, span, |&pane| pane).iter().map(|&pane| load(pane));
        let mut sum = parts.next().unwrap_or_else(|| Ok(Part::new(self.spec.groups.clone())))?;
        parts.try_for_each(|part| sum.merge(part?)).map(|()| sum)
    }

    /// The same, for a file's chunks.
    fn sum_of_chunks(&self, chunks: &[Chunk], span: &PaneSpan) -> Result<Part> {
        let mut sum = Part::new(self.spec.groups.clone());
        for chunk in within(chunks, span, |chunk| chunk.pane) {
            decode(&chunk.bytes, &mut |key, record| sum.import(key, record))?;
        }
        Ok(sum)
    }

    /// Shows the `figures` of each result that these panes are in.
    fn show_results(
        &self,
        panes: &[i64],
        file: Option<&[u8]>,
        show: &mut ShowRows,
        figures: impl Fn(&PaneSpan) -> Result<Part>,
    ) -> Result<()> {
        self.show(self.state.heading(), file, show, |writer| {
            self.spans(panes).iter().try_for_each(|span| {
                writer.lead = self.label(span);
                figures(span)?.write(writer.key_width, writer)
            })
        })
    }

    /// Shows what `write` writes, after the name of its `file` if it has one.
    fn show(
        &self,
        heading: Option<Heading>,
        file: Option<&[u8]>,
        show: &mut ShowRows,
        write: impl FnOnce(&mut RowWriter) -> Result<(), Fault>,
    ) -> Result<()> {
        let mut emit = |batch: Batch| {
            let rows = batch.into_rows()?;
            let rows = if self.manifest.is_sheet() { sheet_rows(rows) } else { rows };
            show(match file {
                Some(name) if !rows.fields.has(FILE) => with_file(&rows, name),
                _ => rows,
            })
        };
        RowWriter::emit(&self.spec, heading, &mut emit, write).map_err(|fault| match fault {
            Fault::Unit(cause) => Error::Failed(cause.message),
            Fault::Run(error) => error,
        })
    }
}

fn within<'a, T>(sorted: &'a [T], span: &PaneSpan, pane: impl Fn(&T) -> i64) -> &'a [T] {
    let later = &sorted[sorted.partition_point(|item| pane(item) < *span.start())..];
    &later[..later.partition_point(|item| pane(item) <= *span.end())]
}

fn with_file(rows: &Rows, name: &[u8]) -> Rows {
    let mut named = RowsBuilder::over(rows.data.to_vec());
    for row in rows.iter() {
        named.push(name);
        named.cells.extend_from_slice(row);
    }
    named.finish(&std::iter::once(Field::text(FILE)).chain(rows.fields.iter().cloned()).collect())
}

/// The aggregate that a manifest describes, as far as showing its figures needs.
fn spec_of(manifest: &Manifest, folder: &StateFolder) -> Result<AggregateSpec> {
    let describe = || {
        let figures = manifest.columns.iter().map(|name| figure(name)).collect::<Option<_>>()?;
        let sort = if manifest.is_sheet() { Sort::Key } else { Sort::Count };
        let ranking = manifest.is_ranked.then(|| Ranking { sort, ..Ranking::default() });
        let zone = manifest.zone.as_deref().map(TimeZone::get).transpose().ok()?;
        let timing = match &manifest.window {
            Some(length) => {
                Timing::Windowed(Windows::new(length.parse().ok()?, Clock::Arrival, zone))
            }
            None => Timing::AtEnd,
        };
        let groups = GroupSpec { ranking, may_spill: false, ..GroupSpec::statistics(figures) };
        Some(AggregateSpec {
            groups: Arc::new(groups.clone()),
            ..AggregateSpec::new(None, groups, timing)
        })
    };
    describe()
        .ok_or_else(|| folder.refusal("has columns, windows or a zone that are not known here"))
}

/// The figure whose column has this name.
fn figure(column: &str) -> Option<Figure> {
    use Statistic::{Distinct, Max, Mean, Median, Min, Percentile, Stddev, Sum};
    if column == COUNT {
        return Some(Figure::Count);
    }
    let (field, suffix) = column.rsplit_once('_')?;
    let percent = suffix.strip_prefix('p').and_then(|text| Decimal::from_written(text.as_bytes()));
    let statistics = [Sum, Mean, Min, Max, Stddev, Median, Distinct].into_iter();
    let mut figures =
        statistics.chain(percent.map(Percentile)).map(|it| Figure::Of(it, field.to_owned()));
    figures.find(|figure| figure.column().name == column)
}
