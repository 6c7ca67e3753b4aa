//! A result for each window: when it closes or the input ends, and again whenever it has changed.
//!
//! ```text
//! open ─time passes its end─▶ closed ─written, then no row for --forget─▶ forgotten
//! ```
//!
//! A first result and an amendment are one thing: a closed window that is unsent. No window is
//! forgotten while it is unsent, and a state lists it as unwritten until its result is acked.

use std::fs::DirEntry;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::barrier::Policy;
use super::results::Results;
use super::rounds::Rounds;
use super::sliding::SlidingWindow;
use crate::aggregate::heading::Heading;
use crate::aggregate::panes::PaneStore;
use crate::aggregate::spec::AggregateSpec;
use crate::aggregate::subtotal::{RowWriter, Subtotal};
use crate::aggregate::tables::Part;
use crate::aggregate::time::{
    Clock, FOREVER, Frontier, Lag, Watermark, WindowBook, WindowSet, Windows,
};
use crate::base::{Fault, Remedy, Result};
use crate::sys::files::Readers;
use crate::topology::{Context, Emit};
use crate::tuple::{Flow, Label, Receipt, Shape, Unit, Units};

/// How often windows close, and the longest that saving is put off while input keeps coming.
const TICK: Duration = Duration::from_millis(200);
/// Up to this many panes, merging them afresh for each window is the faster way.
const MOST_MERGED_PANES: i64 = 16;
/// Past this many separate stretches of changed windows, some between them are written again too.
const MOST_UNSENT_RANGES: usize = 1 << 14;
/// After a long stop, a backlog gets this much time to reach windows that are due to be forgotten.
const GRACE: Duration = Duration::from_secs(60);

/// The folder of `--out`, where a window's report stays until it is replaced.
#[derive(Clone, Debug)]
pub struct ReportFolder {
    pub path: PathBuf,
    /// Any text that changes when the reports' format does.
    pub style: String,
}

pub struct Windowed {
    spec: Arc<AggregateSpec>,
    windows: Windows,
    store: Box<dyn PaneStore>,
    book: WindowBook,
    frontier: Arc<Frontier>,
    watermark: Watermark,
    input: Shape,
    reports: Option<ReportFolder>,
    /// That of the units so far, unless the store keeps it.
    heading: Option<Heading>,
    default_heading: Option<Heading>,
    readers: Readers,
    /// The windows that have changed since they were last sent, and perhaps more.
    unsent: WindowSet,
    /// The first window that was open when windows were last sent. Earlier ones are amendments.
    sent_until: i64,
    rounds: Rounds,
    /// The units that a state has yet to save, and whether it has anything else to.
    unsaved: Vec<Receipt>,
    has_news: bool,
    /// Whether a unit has ended. If standard input fails half way, what it added is no result.
    has_input: bool,
    started: Instant,
    next_tick: Instant,
    /// For windows of many panes: those of the last one that was sent.
    sliding: Option<SlidingWindow>,
}

impl Windowed {
    pub fn new(
        (spec, windows): (Arc<AggregateSpec>, Windows),
        store: Box<dyn PaneStore>,
        frontier: Arc<Frontier>,
        input: &Shape,
        reports: Option<ReportFolder>,
    ) -> Result<Self> {
        Ok(Self {
            default_heading: spec.default_heading(input)?,
            spec,
            windows,
            store,
            book: WindowBook::default(),
            frontier,
            watermark: Watermark::default(),
            input: input.clone(),
            reports,
            heading: None,
            readers: Readers::Everyone,
            unsent: WindowSet::default(),
            sent_until: -FOREVER,
            rounds: Rounds::default(),
            unsaved: Vec::new(),
            has_news: false,
            has_input: false,
            started: Instant::now(),
            next_tick: Instant::now() + TICK,
            sliding: None,
        })
    }

    /// What stays the same for as long as the reports that were written are still the right ones.
    fn destination(&self) -> Option<String> {
        let ReportFolder { path, style } = self.reports.as_ref()?;
        let folder = path.metadata().ok()?;
        let ranking = self.spec.groups.ranking.or(self.spec.groups.leaders);
        // Files that stay give what a recount would, and so bring back a report that was deleted.
        let is_report = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        let listed = (!self.input.source.consumes).then(|| path.read_dir().ok()).flatten();
        let count = listed.map(|entries| entries.flatten().filter(is_report).count());
        let facts = (folder.ino(), folder.created().ok(), style, ranking, count);
        Some(format!("{:08x}", crc32fast::hash(format!("{facts:?}").as_bytes())))
    }

    /// The windows that must be sent again if the run dies now.
    fn unwritten(&self) -> WindowSet {
        let mut unwritten = self.unsent.clone();
        if self.store.is_durable() {
            self.rounds.unacked().for_each(|windows| unwritten.insert_all(windows));
        }
        unwritten
    }

    fn admit(&self, input: &Subtotal) -> Result<(), Fault> {
        let headings = self.heading.as_ref().zip(input.heading.as_ref());
        Ok(headings.map_or(Ok(()), |(own, other)| own.admit(other))?)
    }

    fn review(&mut self, has_ended: bool) -> Result<()> {
        let Self { windows, unsent, sliding, .. } = self;
        self.has_news |= self.store.review(has_ended, &mut |pane| {
            mark(unsent, windows, pane);
            sliding.take_if(|sliding| sliding.covers(pane));
        })?;
        Ok(())
    }

    fn save(&mut self) -> Result<()> {
        self.has_news |= self.rounds.settle();
        if self.store.is_durable() && std::mem::take(&mut self.has_news) {
            self.book.unwritten = self.unwritten();
            self.store.save(&self.book)?;
            self.unsaved.drain(..).for_each(Receipt::ack);
        }
        Ok(())
    }

    /// The position up to which input is taken to be complete.
    fn complete_until(&self, has_ended: bool) -> Option<i64> {
        let Clock::Event { lag, .. } = self.windows.clock else { return Some(self.windows.now()) };
        let lag = match lag {
            _ if !self.windows.may_close(&self.input) => return None,
            Some(Lag::For(lag)) => lag,
            _ => Duration::ZERO,
        };
        let is_drained = has_ended && self.input.flow == Flow::Finite;
        let time = if is_drained { self.watermark.fastest() } else { self.watermark.get() };
        Some(self.windows.timeline.position(time? - lag.as_millis() as i64))
    }

    /// Closes the windows that time has passed, and gives the first open one.
    fn close(&mut self, has_ended: bool) -> i64 {
        let complete = self.complete_until(has_ended);
        let until = complete.map_or(-FOREVER, |position| self.windows.at(position).start);
        *self.book.open_from.insert(self.frontier.close(until, self.windows.are_final()))
    }

    fn forget(&mut self) -> Result<()> {
        let Some(keep) = self.keep() else { return Ok(()) };
        let mut due = self.book.expire(keep);
        if due.is_empty() {
            return Ok(());
        }
        due.remove_all(&self.unwritten());
        let gone = self.frontier.refuse(due);
        self.book.forgotten.insert_all(&gone);
        self.has_news |= !gone.is_empty();
        let grown = self.book.forgotten.ranges().filter(|all| gone.first_in(all.clone()).is_some());
        let mut panes = grown.map(|all| self.windows.only_in(all)).filter(|only| !only.is_empty());
        panes.try_for_each(|panes| self.store.discard(panes))
    }

    /// How long a closed window is kept, unless that is for good.
    fn keep(&self) -> Option<Duration> {
        (!self.windows.are_kept_by_a_ledger).then(|| self.windows.time_to_forget())
    }

    /// Sends the windows of `due` that have panes. `open_from` is [`FOREVER`] once the input has ended.
    fn send(&mut self, results: &mut Results, due: WindowSet, open_from: i64) -> Result<()> {
        let round = Unit::open(Label::default(), results.cx.origin, |_, _| ());
        let is_last_time = open_from == FOREVER || self.windows.are_final();
        let mut written = WindowSet::default();
        for range in due.ranges() {
            let mut number = range.start;
            while let Some(pane) = self.store.first_pane(self.windows.start(number))? {
                number = number.max(self.windows.at(pane).start);
                if number >= range.end {
                    break;
                }
                self.send_window(results, number, &round, is_last_time)?;
                let is_amended = number < self.sent_until;
                results.cx.run.metrics.amended_windows.fetch_add(is_amended.into(), Relaxed);
                written.insert(number..number + 1);
                written.coarsen(WindowBook::MOST_RANGES);
                number += 1;
            }
        }
        self.unsent.remove_all(&due);
        self.sent_until = open_from;
        if let Some(keep) = self.keep().filter(|_| !written.is_empty()) {
            self.book.note_written(&written, keep);
        }
        let sent = if written.is_empty() { written } else { due };
        self.rounds.record(round.unit().clone(), sent, open_from, self.unsent.before(open_from));
        round.ack();
        Ok(())
    }

    fn send_window(
        &mut self,
        results: &mut Results,
        number: i64,
        round: &Receipt,
        is_last_time: bool,
    ) -> Result<()> {
        let Self { spec, windows, store, sliding, .. } = self;
        let (start, next) = (windows.start(number), windows.start(number + 1));
        let (end, timeline) = (start + windows.size, &windows.timeline);
        // Where the clocks go forward, a window may start no earlier than the next.
        if timeline.time(start) == timeline.time(next) {
            return Ok(());
        }
        let (mut from, mut merged) = (start, None::<Part>);
        if windows.size / windows.pane_length() > MOST_MERGED_PANES {
            sliding.take_if(|sliding| !sliding.can_move_to(start));
            let sliding = sliding.get_or_insert_with(|| SlidingWindow::new(spec.groups.clone()));
            from = sliding.move_to(start..end);
        }
        while from < end
            && let Some(pane) = store.first_pane(from)?.filter(|pane| *pane < end)
        {
            let is_spent = is_last_time && pane < next && sliding.is_none();
            let part = if is_spent { store.take(pane)? } else { store.read(pane)? };
            match (&mut *sliding, &mut merged) {
                (Some(sliding), _) => sliding.enter(pane, part)?,
                (None, Some(merged)) => merged.merge(part).and_then(|()| merged.relieve(1))?,
                (None, None) => merged = Some(part),
            }
            from = pane + windows.pane_length();
        }
        let label = timeline.label(start);
        let write = |writer: &mut RowWriter| {
            writer.lead = Some(label.clone().into());
            match (sliding, merged) {
                (Some(sliding), _) => sliding.write(writer),
                (None, Some(merged)) => merged.write(writer.key_width, writer),
                (None, None) => Ok(()),
            }
        };
        let heading = store.heading().or_else(|| self.heading.clone());
        let heading = heading.or_else(|| self.default_heading.clone());
        let emit = |emit: &mut Emit| RowWriter::emit(spec, heading, emit, write);
        results.send(&label, vec![round.split()], emit).map(drop)
    }

    fn tick(&mut self, results: &mut Results) -> Result<()> {
        self.watermark.tick();
        self.review(false)?;
        self.save()?;
        if self.windows.wait_for_the_end(self.input.flow) {
            return Ok(());
        }
        let open_from = self.close(false);
        let mut due = self.unsent.before(open_from);
        self.rounds.hold_back(&mut due);
        self.send(results, due, open_from)?;
        if self.keep().is_some_and(|keep| self.started.elapsed() >= keep.min(GRACE)) {
            self.forget()?;
        }
        if self.windows.are_final() {
            return Ok(());
        }
        self.store.set_aside(self.windows.start(open_from))
    }
}

impl Policy for Windowed {
    type Input = Subtotal;

    fn start(&mut self) -> Result<()> {
        let (windows, unsent) = (&self.windows, &mut self.unsent);
        let earlier = self.store.open(&mut |pane| mark(unsent, windows, pane))?;
        (self.book, self.readers) = (earlier.book, earlier.readers);
        if let Some(end) = earlier.gone_until {
            let first_kept = self.windows.at(end).start;
            self.book.forgotten.insert(-FOREVER..first_kept);
            self.book.open_from = self.book.open_from.max(Some(first_kept));
        }
        let open_from = self.book.open_from.unwrap_or(-FOREVER);
        self.sent_until = open_from;
        self.frontier.close(open_from, self.windows.are_final());
        self.frontier.refuse(self.book.forgotten.clone());
        self.unsent.insert_all(&self.book.unwritten);
        // Each run gives the windows that are still open, unless their reports are in place.
        let destination = self.destination();
        let were_stale = self.book.has_stale_reports;
        self.book.has_stale_reports =
            self.reports.is_none() && (were_stale || self.book.reported_to.is_some());
        let are_mended = were_stale && self.reports.is_some();
        if self.store.is_durable()
            && (destination.is_none() || destination != self.book.reported_to)
        {
            let gives_all = are_mended || self.windows.lag_until_the_end();
            self.unsent.insert(if gives_all { -FOREVER } else { open_from }..FOREVER);
        }
        self.book.reported_to = destination;
        self.unsent.remove_all(&self.book.forgotten);
        Ok(())
    }

    fn readers(&self) -> Readers {
        self.readers
    }

    fn check(&self, _: &Context, _: &Unit, input: &Subtotal) -> Result<(), Fault> {
        self.admit(input)
    }

    fn decide(&mut self, cx: &Context, unit: &Unit, input: &Subtotal) -> Result<(), Fault> {
        let checked = self.store.check(cx, unit, input);
        // A refusal is in the ledger before its file is in failed/.
        if matches!(&checked, Err(Fault::Unit(cause)) if cause.remedy == Remedy::None) {
            self.has_news = true;
            self.save()?;
        }
        checked?;
        match &input.refusal {
            Some(cause) if !self.store.includes(unit)? => Err(cause.clone().into()),
            _ => Ok(()),
        }
    }

    fn add(
        &mut self,
        unit: &Unit,
        mut input: Subtotal,
        receipts: Vec<Receipt>,
    ) -> Result<(), Fault> {
        self.admit(&input)?;
        if !self.store.is_durable() {
            Heading::join(&mut self.heading, input.heading.as_ref());
        }
        input.latest.into_iter().for_each(|time| self.watermark.observe(unit, time));
        // It must last until the windows are marked as unsent.
        let _hold = input.hold.take();
        let Self { windows, unsent, sliding, .. } = self;
        let mut last = None;
        self.store.add(unit, input, &mut |pane| {
            mark(unsent, windows, pane);
            sliding.take_if(|sliding| sliding.covers(pane));
            last = last.max(Some(windows.at(pane).end - 1));
        })?;
        self.unsent.remove_all(&self.book.forgotten);
        self.has_input |= !receipts.is_empty();
        self.has_news = true;
        match last {
            _ if self.store.is_durable() => self.unsaved.extend(receipts),
            // Its rows came before its receipt, and may be in any window.
            _ if self.input.units == Units::Stream => self.rounds.keep(FOREVER - 1, receipts),
            Some(last) => self.rounds.keep(last, receipts),
            None => receipts.into_iter().for_each(Receipt::ack),
        }
        Ok(())
    }

    fn work(&mut self, results: &mut Results, is_idle: bool) -> Result<Duration> {
        if Instant::now() >= self.next_tick {
            self.tick(results)?;
            self.next_tick = Instant::now() + TICK;
        } else if is_idle {
            self.save()?;
        }
        let most = if self.rounds.expects_an_ack() { TICK / 10 } else { TICK };
        Ok(self.next_tick.saturating_duration_since(Instant::now()).min(most))
    }

    fn end(&mut self, results: &mut Results) -> Result<()> {
        self.review(true)?;
        self.save()?;
        if !self.has_input && !self.store.is_durable() {
            self.unsent = WindowSet::default();
        }
        self.close(true);
        results.out.flush()?;
        self.rounds.await_verdicts(&self.unsent);
        self.send(results, self.unsent.clone(), FOREVER)
    }

    fn finish(&mut self) -> Result<()> {
        while self.rounds.unacked().next().is_some() {
            std::thread::sleep(Duration::from_millis(1));
            self.save()?;
        }
        if self.store.is_durable() {
            self.forget()?;
            (self.book.reported_to, self.has_news) = (self.destination(), true);
            self.save()?;
        }
        self.store.close();
        Ok(())
    }
}

fn mark(unsent: &mut WindowSet, windows: &Windows, pane: i64) {
    unsent.insert(windows.at(pane));
    unsent.coarsen(MOST_UNSENT_RANGES);
}
