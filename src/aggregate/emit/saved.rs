//! A total without windows that a state keeps: at the end, or running under `--every`.
//!
//! A unit is acked when it is saved. Only running totals are held in memory; any other is read from
//! the state when it is due.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::barrier::Policy;
use super::results::Results;
use super::running::Schedule;
use crate::aggregate::heading::Heading;
use crate::aggregate::ledger::{State, StatePlan, TAKEN_BACK, WHOLE, write_changes};
use crate::aggregate::spec::AggregateSpec;
use crate::aggregate::subtotal::{RowWriter, Subtotal};
use crate::aggregate::tables::Part;
use crate::base::{Error, Fault, Remedy, Result};
use crate::sys::files::Readers;
use crate::topology::Context;
use crate::tuple::{Receipt, ResultMode, Unit};

/// How often a mirror is reviewed, and the shortest time between saves while input keeps coming.
const TICK: Duration = Duration::from_millis(200);
/// A save is followed by a pause this many times as long, so that saving takes a small share.
const PAUSE_AFTER_SAVE: u32 = 8;
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

pub struct SavedTotal {
    spec: Arc<AggregateSpec>,
    default_heading: Option<Heading>,
    mode: ResultMode,
    plan: Option<StatePlan>,
    state: Option<State>,
    unsaved: Vec<Receipt>,
    has_input: bool,
    /// When the last save ended, and how long the next must wait.
    last_save: (Instant, Duration),
    running: Option<RunningFigures>,
    /// The result that has shown what was taken back, until it is acked.
    showing: Option<Unit>,
}

struct RunningFigures {
    schedule: Schedule,
    figures: Part,
    has_news: bool,
    /// Where only changes are printed, it stands for the keys that have changed.
    unprinted: Part,
}

impl SavedTotal {
    pub fn new(
        spec: Arc<AggregateSpec>,
        default_heading: Option<Heading>,
        plan: StatePlan,
        (period, mode): (Option<Duration>, ResultMode),
    ) -> Self {
        let empty = || Part::new(spec.groups.clone());
        let running = period.map(|period| RunningFigures {
            schedule: Schedule::new(period),
            figures: empty(),
            has_news: false,
            unprinted: empty(),
        });
        let (state, unsaved, has_input, showing) = Default::default();
        let (plan, last_save) = (Some(plan), (Instant::now(), Duration::ZERO));
        Self {
            spec,
            default_heading,
            mode,
            plan,
            state,
            unsaved,
            has_input,
            last_save,
            running,
            showing,
        }
    }

    fn save(&mut self) -> Result<()> {
        let state = self.state.as_mut().ok_or(Error::Closed)?;
        let has_taken_back = state.has_taken_back();
        if self.showing.take_if(|result| has_taken_back || result.is_acked()).is_some()
            && !has_taken_back
        {
            state.store.forget(TAKEN_BACK..WHOLE)?;
        }
        if self.unsaved.is_empty() && !state.has_changes() && !has_taken_back {
            return Ok(());
        }
        let started = Instant::now();
        if let Some(running) = &mut self.running {
            for (_, added) in state.unsaved().flat_map(|sum| sum.parts.values()) {
                running.has_news = true;
                running.figures.merge(added.copy())?;
                if self.mode == ResultMode::Changes {
                    running.unprinted.merge(added.copy())?;
                }
            }
        }
        state.commit()?;
        self.unsaved.drain(..).for_each(Receipt::ack);
        if let Some(running) = self.running.as_mut().filter(|_| has_taken_back) {
            running.figures = Part::new(self.spec.groups.clone());
            (running.figures, running.has_news) = (state.store.load(WHOLE)?, true);
        }
        self.last_save =
            (Instant::now(), (started.elapsed() * PAUSE_AFTER_SAVE).min(LONGEST_PAUSE));
        self.spec.groups.check_memory()
    }

    /// Drops the lost keys that have been shown, before any more can join them.
    fn forget_shown(&mut self) -> Result<()> {
        if self.showing.as_ref().is_some_and(Unit::is_acked) { self.save() } else { Ok(()) }
    }

    fn print(&mut self, results: &mut Results) -> Result<()> {
        self.save()?;
        let state = self.state.as_ref().ok_or(Error::Closed)?;
        let (store, groups) = (&state.store, &self.spec.groups);
        let has_lost_keys = store.has(TAKEN_BACK)?;
        let is_due = match (&mut self.running, state.mirrored_files()) {
            (Some(running), _) => std::mem::take(&mut running.has_news),
            (None, Some(files)) => self.has_input || files > 0,
            (None, None) => self.has_input || has_lost_keys || has_result(state)?,
        };
        if !is_due {
            return Ok(());
        }
        let write = |writer: &mut RowWriter| match &mut self.running {
            None => store.load_to_write(WHOLE)?.write(writer.key_width, writer),
            Some(running) if self.mode == ResultMode::Changes => {
                let mut changed =
                    std::mem::replace(&mut running.unprinted, Part::new(groups.clone()));
                changed.merge(store.load(TAKEN_BACK)?)?;
                write_changes(groups, &mut running.figures, changed, writer)
            }
            Some(running) => running.figures.copy().write(writer.key_width, writer),
        };
        let heading = state.heading().or_else(|| self.default_heading.clone());
        let result = results.send(self.spec.result_name, Vec::new(), |emit| {
            RowWriter::emit(&self.spec, heading, emit, write)
        })?;
        // Only a later run could show them again, if this result were lost.
        match self.state.as_mut().filter(|_| has_lost_keys) {
            Some(state) if !state.is_durable() => state.store.forget(TAKEN_BACK..WHOLE)?,
            state => self.showing = state.map(|_| result),
        }
        Ok(())
    }
}

/// Totals that a correction has emptied are a result too, since a report may still have the old ones.
fn has_result(state: &State) -> Result<bool> {
    Ok(state.store.has(WHOLE)? || (state.mirrored_files().is_none() && state.heading().is_some()))
}

impl Policy for SavedTotal {
    type Input = Subtotal;

    fn start(&mut self) -> Result<()> {
        let plan = self.plan.take().ok_or(Error::Closed)?;
        let shows_changes = self.mode == ResultMode::Changes;
        let state = self.state.insert(plan.open(&self.spec.groups, shows_changes)?);
        let Some(running) = &mut self.running else { return Ok(()) };
        // The run before may have died between saving a key and printing it.
        running.has_news = has_result(state)? || state.store.has(TAKEN_BACK)?;
        running.figures = state.store.load(WHOLE)?;
        if shows_changes {
            running.unprinted = running.figures.copy();
        }
        self.spec.groups.check_memory()
    }

    fn readers(&self) -> Readers {
        self.state.as_ref().map_or(Readers::Everyone, State::readers)
    }

    fn decide(&mut self, cx: &Context, unit: &Unit, input: &Subtotal) -> Result<(), Fault> {
        let checked = self.state.as_mut().ok_or(Error::Closed)?.check(cx, unit, input);
        // A refusal is in the ledger before its file is in failed/.
        if matches!(&checked, Err(Fault::Unit(cause)) if cause.remedy == Remedy::None) {
            self.save()?;
        }
        checked
    }

    fn add(&mut self, unit: &Unit, input: Subtotal, receipts: Vec<Receipt>) -> Result<(), Fault> {
        self.forget_shown()?;
        self.has_input = true;
        self.unsaved.extend(receipts);
        self.state.as_mut().ok_or(Error::Closed)?.add(unit, input, &mut |_| ())
    }

    fn work(&mut self, results: &mut Results, is_idle: bool) -> Result<Duration> {
        self.forget_shown()?;
        let (saved, pause) = self.last_save;
        let mut wait =
            if is_idle { pause } else { pause.max(TICK) }.saturating_sub(saved.elapsed());
        if wait.is_zero() {
            self.state.as_mut().ok_or(Error::Closed)?.review(false, &mut |_| ())?;
            self.save()?;
            wait = TICK;
        }
        let Some(running) = &mut self.running else { return Ok(wait) };
        if running.schedule.left().is_zero() {
            self.print(results)?;
            self.running.iter_mut().for_each(|running| running.schedule.restart());
        }
        Ok(self.running.as_ref().map_or(wait, |running| wait.min(running.schedule.left())))
    }

    fn end(&mut self, results: &mut Results) -> Result<()> {
        self.forget_shown()?;
        self.state.as_mut().ok_or(Error::Closed)?.review(true, &mut |_| ())?;
        self.print(results)
    }

    fn finish(&mut self) -> Result<()> {
        while self.showing.is_some() {
            std::thread::sleep(Duration::from_millis(1));
            self.save()?;
        }
        // It must be closed before the run ends, or the next would have to recover it.
        self.state = None;
        Ok(())
    }
}
