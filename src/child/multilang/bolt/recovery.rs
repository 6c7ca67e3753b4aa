//! What becomes of the tuples that a bolt's child will never answer.

use std::collections::BTreeSet;
use std::time::Instant;

use super::BoltLoop;
use super::sent::{SentBatch, TupleState};
use crate::base::{Cause, Remedy, Result};
use crate::child::multilang::death::Death;
use crate::tuple::{AckId, Flow, Units};

impl BoltLoop<'_> {
    pub(super) fn on_death(&mut self, task: usize, why: &str) -> Result<()> {
        let batches = self.take_unanswered(task, |_| true);
        let state = &mut self.tasks[task];
        (state.awaits_sync, state.last_error) = (false, None);
        let last_failed = state.last_failed.take();
        let has_emitted = |batch: &SentBatch| batch.states.contains(&TupleState::HasEmitted);
        if self.has_ended && self.bolt.tick.is_some() {
            self.report_lost_tick(why);
        } else if self.bolt.skipped.is_some()
            && last_failed.is_some()
            && !batches.iter().any(has_emitted)
        {
            // pystorm exits after it has failed a tuple. A replay would meet that tuple again.
            self.cx.run.trace(format_args!("{}: {why}; restarting it", self.cx.stage_name()));
            return self.send_again(batches);
        } else if batches.is_empty() && last_failed.is_none() {
            self.cx.run.note(format_args!("{}: {why}; restarting it", self.cx.stage_name()));
        }
        // Only the unit that it was working on is charged with an attempt, so that one bad file
        // does not take its neighbours to `failed/`.
        let charged = last_failed.or(batches.first().map(SentBatch::unit));
        let charged = charged.filter(|_| self.supervisor.has_had_handshake());
        let remedy = |unit| if charged == Some(unit) { Remedy::Retry } else { Remedy::Resend };
        self.fail_batches(task, &batches, why, remedy)
    }

    /// A child that is alive and has read everything, yet leaves tuples unanswered, would hang the
    /// run.
    pub(super) fn check_for_stall(&mut self) -> Result<()> {
        let limit = self.bolt.program.timeout + self.bolt.tick.unwrap_or_default();
        if self.last_progress.elapsed() < limit
            || !self.supervisor.outputs.is_empty()
            || !self.supervisor.has_had_handshake()
        {
            return Ok(());
        }
        self.last_progress = Instant::now();
        let stalled_units = |task| {
            let units = self.sent.of_task(task).map(SentBatch::unit);
            BTreeSet::from_iter(units.filter(|&unit| self.units.is_closed(unit)))
        };
        let stalled = Vec::from_iter((0..self.tasks.len()).map(stalled_units));
        let fills_source = self.may_fill_source(stalled.iter().map(BTreeSet::len).sum());
        for (task, units) in stalled.iter().enumerate().filter(|(_, units)| !units.is_empty()) {
            let death = Death::Stalled(limit);
            if self.bolt.input.flow != Flow::Endless || self.cx.run.is_stopping() {
                // It is alive, so this is the unit's trouble, and no sign that it keeps dying.
                self.supervisor.note_progress(task);
                self.tasks[task].last_failed = None;
                let why = self.supervisor.restart(task, &death)?;
                self.on_death(task, &why)?;
            } else if fills_source {
                // The child goes on, and keeps its state.
                let batches = self.take_unanswered(task, |unit| units.contains(&unit));
                self.sent.timed_out.extend(batches.iter().flat_map(SentBatch::unanswered_ids));
                self.fail_batches(task, &batches, &format!("the child {death}"), |_| {
                    Remedy::Retry
                })?;
            } else {
                self.cx.run.note(format_args!(
                    "{}: the child {death}; still waiting, since more input may come",
                    self.cx.stage_name()
                ));
            }
        }
        Ok(())
    }

    /// Whether the source may send nothing more until some of these units are answered.
    fn may_fill_source(&self, units: usize) -> bool {
        match self.bolt.input.units {
            // A spout's --max-pending may be as low as 1, and may be set in another process.
            Units::Messages if !self.bolt.input.identified => true,
            Units::Messages => units >= Units::MOST_RANGES_IN_FLIGHT,
            Units::Files => units >= Units::MOST_FILES_IN_FLIGHT,
            Units::Stream | Units::Totals => false,
        }
    }

    /// Stops waiting for a task's answers to the tuples of the `wanted` units.
    fn take_unanswered(&mut self, task: usize, wanted: impl Fn(AckId) -> bool) -> Vec<SentBatch> {
        self.update_busy_time(task);
        let batches = self.sent.take(task, wanted);
        for id in batches.iter().flat_map(SentBatch::unanswered_ids) {
            self.held_emits.remove(&id);
            self.tasks[task].unanswered -= 1;
            if let Some(pending) = self.units.get(id.unit) {
                pending.unanswered -= 1;
            }
        }
        batches
    }

    fn send_again(&mut self, batches: Vec<SentBatch>) -> Result<()> {
        for batch in &batches {
            if let Some(unit) = self.units.get(batch.unit()).map(|pending| pending.unit.clone()) {
                self.deliver(&unit, batch.rows.pick(&batch.unanswered_rows()));
            }
        }
        // Nothing was sent of a unit that has failed meanwhile.
        batches.iter().try_for_each(|batch| self.release(batch.unit()))
    }

    fn fail_batches(
        &mut self,
        task: usize,
        batches: &[SentBatch],
        why: &str,
        remedy: impl Fn(AckId) -> Remedy,
    ) -> Result<()> {
        for batch in batches {
            self.cx.component().meters[task].fail(batch.unanswered_rows().len() as u64);
            if let Some(pending) = self.units.get(batch.unit()) {
                pending.is_lost = true;
                pending.unit.fail(Cause::new(remedy(batch.unit()), why).by(self.cx.stage_name()));
            }
            self.release(batch.unit())?;
        }
        Ok(())
    }
}
