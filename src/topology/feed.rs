//! A source's hold on the engine: units go out, and answers come back.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

use super::{Account, Context, Msg, Out};
use crate::base::{Cause, Error, Remedy, Result};
use crate::sys::lock;
use crate::tuple::{AckId, Answer, Batch, Label, Receipt, Unit, Verdict};

/// What a source hears from [`Feed::next`].
pub enum Event {
    Answer(Unit, Answer),
    /// Something else deserves a look: a stop was requested, or the source's own waker was used.
    Wake,
}

/// What a [`Source`](super::Source) works through: it opens a unit, sends its batches, closes it,
/// and reads the answers with [`Feed::next`].
pub struct Feed {
    cx: Context,
    pub out: Out,
    sender: Sender<Event>,
    events: Receiver<Event>,
    in_flight: usize,
    held: HashSet<AckId>,
    /// Since when the source has been working, rather than waiting for events or for room.
    working_since: Instant,
}

impl Feed {
    pub(super) fn new(cx: Context, out: Out) -> Self {
        let (sender, events) = crossbeam_channel::unbounded();
        let working_since = Instant::now();
        let files = cx.component().has_files.then_some(0);
        cx.run.add_account(Account { files, ..Account::default() });
        let feed =
            Self { cx, out, sender, events, in_flight: 0, held: HashSet::new(), working_since };
        feed.cx.run.on_stop(feed.waker());
        feed
    }

    /// The run and the stage that the source belongs to.
    pub fn context(&self) -> &Context {
        &self.cx
    }

    /// A function by which another thread can end a wait in [`Feed::next`].
    pub fn waker(&self) -> impl Fn() + Send + Sync + Clone + use<> {
        let sender = self.sender.clone();
        move || drop(sender.send(Event::Wake))
    }

    /// Announces a new unit to the next nodes. Its answers come back through [`Feed::next`].
    pub fn open(&mut self, label: Label) -> Result<Receipt> {
        self.open_with(label, |_| ())
    }

    /// Opens a unit whose answers also reach `tap`, at once and on whichever thread gives them.
    pub fn open_with(
        &mut self,
        label: Label,
        tap: impl Fn(&Answer) + Send + Sync + 'static,
    ) -> Result<Receipt> {
        let (sender, run) = (self.sender.clone(), self.cx.run.clone());
        let is_file = self.cx.component().has_files;
        // To a ledger a file that comes again is the same file, whatever number it has been given.
        let label = if self.cx.run.ledger.is_here() { label.under_senders_name() } else { label };
        let receipt = Unit::open(label, self.cx.origin, move |unit, answer| {
            if !matches!(answer, Answer::Fail(_)) {
                lock(&run.account).accept(unit, is_file);
            }
            tap(&answer);
            let _ = sender.send(Event::Answer(unit.clone(), answer));
        });
        self.in_flight += 1;
        self.out.send(Msg::Open(receipt.unit().clone()))?;
        Ok(receipt)
    }

    /// Counts a batch of an open unit and passes it on, waiting if the next node has no room.
    pub fn send(&mut self, unit: &Unit, batch: Batch) -> Result<()> {
        let component = self.cx.component();
        component.meters[0].emit(batch.tuples(), component.streams[0].deliveries);
        component.meters[0].work(self.working_since.elapsed());
        Account::count_lines(unit, batch.tuples());
        let sent = self.out.send(Msg::Data(unit.clone(), batch));
        self.working_since = Instant::now();
        sent
    }

    /// Seals the unit, or aborts it if it has failed.
    pub fn close(&mut self, receipt: Receipt) -> Result<()> {
        self.out.send(Msg::close(receipt))
    }

    /// Runs `wait`, which may block, after sending on all that has been gathered.
    pub fn idle<T>(&mut self, wait: impl FnOnce() -> T) -> Result<T> {
        self.out.flush()?;
        let outcome = wait();
        self.working_since = Instant::now();
        Ok(outcome)
    }

    /// Ends the stream. Totals are written only now, so the held units are acked after it.
    pub fn end(&mut self) -> Result<()> {
        self.out.send(Msg::End)
    }

    /// The units that are open, or closed and not yet acked, held or failed.
    pub fn in_flight(&self) -> usize {
        self.in_flight
    }

    /// Whether any unit has yet to be acked or failed.
    pub fn is_owed(&self) -> bool {
        self.in_flight + self.held.len() > 0
    }

    /// The next event, if one comes within `timeout`.
    pub fn next(&mut self, timeout: Duration) -> Result<Option<Event>> {
        let mut event = self.events.try_recv().ok();
        if event.is_none() && !timeout.is_zero() {
            let events = self.events.clone();
            event = self.idle(|| events.recv_timeout(timeout).ok())?;
        }
        if let Some(Event::Answer(unit, answer)) = &event {
            let was_held = self.held.contains(&unit.id());
            self.account(unit, answer)?;
            if was_held && unit.verdict() == Some(Verdict::Rejected) {
                // It failed in another process, whose source sees to it.
                return Ok(Some(Event::Wake));
            }
        }
        Ok(event)
    }

    fn account(&mut self, unit: &Unit, answer: &Answer) -> Result<()> {
        let was_held = self.held.remove(&unit.id());
        self.in_flight -= usize::from(!was_held);
        let meter = &self.cx.component().meters[0];
        match answer {
            Answer::Held => self.held.extend([unit.id()]),
            Answer::Ack => {
                meter.ack(1);
                self.cx.run.trace(format_args!(
                    "{}: {}: done",
                    self.cx.stage_name(),
                    Located(unit)
                ));
            }
            // A replay could be counted twice in whatever total holds it.
            Answer::Fail(cause) if was_held && unit.verdict() != Some(Verdict::Rejected) => {
                return Err(Error::stopped(format!("a total failed: {}", unit.describe(cause))));
            }
            Answer::Fail(_) => meter.fail(1),
        }
        Ok(())
    }

    /// Reports a failure after which the unit will be sent again.
    pub fn note_replay(&self, unit: &Unit, cause: &Cause) {
        let message = format!("{}; it will be sent again", unit.describe(cause));
        match cause.remedy {
            Remedy::Retry if !cause.remote => self.cx.run.note(message),
            _ => self.cx.run.trace(message),
        }
    }

    /// Reports and counts a unit that has failed for good.
    pub fn give_up(&self, unit: &Unit, cause: &Cause) {
        if !cause.remote || cause.remedy != Remedy::None {
            self.cx.run.warn(unit.describe(cause));
        }
        self.cx.run.add_failure(unit.describe(cause), unit.readers());
    }

    /// Waits until `done`, giving up on each unit that fails meanwhile.
    pub fn settle(&mut self, done: impl Fn(&Self) -> bool) -> Result<()> {
        while !done(self) {
            if let Some(Event::Answer(unit, Answer::Fail(cause))) = self.next(Duration::MAX)? {
                self.give_up(&unit, &cause);
            }
        }
        Ok(())
    }

    /// The whole of the ending, for a source with nothing to replay or let go of.
    pub fn finish(&mut self) -> Result<()> {
        self.settle(|feed| feed.in_flight == 0)?;
        self.end()?;
        self.settle(|feed| !feed.is_owed())
    }

    /// The pause before the `attempt`th retry, counted from 1.
    pub fn retry_pause(attempt: u32) -> Duration {
        Duration::from_millis(100 << attempt.min(8))
    }
}

/// A unit's name, worked out only if it is printed.
struct Located<'a>(&'a Unit);

impl std::fmt::Display for Located<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0.locate(None))
    }
}
