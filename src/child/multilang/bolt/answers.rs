//! What a bolt's children say: emits, acks, fails and the answers to heartbeats.
//!
//! Under `--bad-rows skip` a failed tuple must leave nothing behind, so an emit waits for the ack
//! of its anchor. One that cannot wait goes on at once, and a fail of its anchor then fails the
//! unit as it would without that option.

use serde_json::value::RawValue;

use super::BoltLoop;
use super::sent::{TupleId, TupleState};
use crate::base::{Cause, Error, Remedy, Result, excerpt};
use crate::child::multilang::protocol::{ChildMessage, HEARTBEAT, MessageKind, TICK};
use crate::tuple::Unit;

/// How much of the end of an error goes into a cause. The whole has been shown already.
const ERROR_BYTES: usize = 1000;

impl BoltLoop<'_> {
    pub(super) fn on_message(&mut self, task: usize, message: ChildMessage) -> Result<()> {
        match message.command {
            Some(MessageKind::Sync) => self.on_sync(task),
            Some(MessageKind::Emit) => self.on_emit(task, message)?,
            Some(kind @ (MessageKind::Ack | MessageKind::Fail)) => {
                self.on_answer(task, kind, message.id.as_deref().unwrap_or(RawValue::NULL))?
            }
            Some(MessageKind::Error) => {
                let text = message.text();
                let start = text.ceil_char_boundary(text.len().saturating_sub(ERROR_BYTES));
                self.tasks[task].last_error = Some(text[start..].to_owned());
                // pystorm follows an error with a `sync` of its own, which proves nothing.
                self.tasks[task].needs_last_sync |= self.has_ended;
            }
            Some(MessageKind::Log | MessageKind::Metrics) | None => {}
        }
        Ok(())
    }

    fn on_sync(&mut self, task: usize) {
        self.tasks[task].awaits_sync = false;
        self.supervisor.clear_deadline(task);
        if self.tasks[task].needs_last_sync {
            self.heartbeat(task);
        }
    }

    fn on_emit(&mut self, task: usize, emit: ChildMessage) -> Result<()> {
        if self.bolt.skipped.is_some() {
            let only_anchor = emit.anchors().iter().next().filter(|_| emit.anchors().len() == 1);
            let only_anchor = only_anchor.and_then(|id| TupleId::parse(id));
            if let Some(anchor) = only_anchor.filter(|&id| self.sent.find(task, id).is_some())
                && !emit.awaits_tasks()
            {
                self.last_progress = std::time::Instant::now();
                self.held_emits.entry(anchor).or_default().push(emit);
                return Ok(());
            }
            for anchor in anchors(&emit) {
                if let Some((batch, row)) = self.sent.find(task, anchor) {
                    batch.states[row] = TupleState::HasEmitted;
                }
            }
        }
        self.send_emit(task, &emit)
    }

    fn send_emit(&mut self, task: usize, emit: &ChildMessage) -> Result<()> {
        let unit = match self.units.join_anchors(anchors(emit).map(|anchor| anchor.unit)) {
            Some(unit) => {
                self.last_progress = std::time::Instant::now();
                unit
            }
            // Its unit has failed and is being replayed, so it would count twice.
            None if anchors(emit).any(|anchor| self.sent.timed_out.contains(&anchor)) => {
                self.supervisor.answer_emit(task, emit, &[]);
                return Ok(());
            }
            None => self.units.unanchored(self.cx, self.out)?,
        };
        self.emits.add(self.cx, &mut self.supervisor, task, &unit, emit, self.out)
    }

    fn on_answer(&mut self, task: usize, kind: MessageKind, raw_id: &RawValue) -> Result<()> {
        let is_ack = kind == MessageKind::Ack;
        let error = self.tasks[task].last_error.take();
        let Some(id) = TupleId::parse(raw_id) else {
            return match raw_id.get().trim_matches('"') {
                TICK if self.has_ended && !is_ack => {
                    self.report_lost_tick("the child failed it");
                    Ok(())
                }
                TICK | HEARTBEAT => Ok(()),
                _ => Err(unexpected_answer(is_ack, raw_id)),
            };
        };
        let Some(unit) = self.units.get(id.unit).map(|pending| pending.unit.clone()) else {
            return self.on_late_answer(id, is_ack, raw_id);
        };
        if !is_ack {
            self.on_fail(task, id, &unit, error)?;
        }
        if !self.sent.answer(task, id) {
            return self.on_late_answer(id, is_ack, raw_id);
        }
        self.update_busy_time(task);
        let state = &mut self.tasks[task];
        self.last_progress = state.busy_since;
        state.unanswered -= 1;
        state.last_failed = (!is_ack).then_some(id.unit);
        let held = self.bolt.skipped.as_ref().and_then(|_| self.held_emits.remove(&id));
        if is_ack {
            self.cx.component().meters[task].ack(1);
            self.supervisor.note_progress(task);
            held.iter().flatten().try_for_each(|emit| self.send_emit(task, emit))?;
        }
        if let Some(pending) = self.units.get(id.unit) {
            pending.unanswered -= 1;
            pending.acked += usize::from(is_ack);
        }
        self.release(id.unit)
    }

    /// An answer that is not owed is a mistake in the bolt, unless its tuple has timed out.
    fn on_late_answer(&mut self, id: TupleId, is_ack: bool, raw_id: &RawValue) -> Result<()> {
        if self.sent.timed_out.remove(&id) {
            Ok(())
        } else {
            Err(unexpected_answer(is_ack, raw_id))
        }
    }

    fn on_fail(
        &mut self,
        task: usize,
        id: TupleId,
        unit: &Unit,
        error: Option<String>,
    ) -> Result<()> {
        let Some((batch, row)) = self.sent.find(task, id) else { return Ok(()) };
        self.cx.component().meters[task].fail(1);
        let error = error.map_or(String::new(), |error| format!("; its last error: {error}"));
        let why = match &self.bolt.skipped {
            Some(skipped) if batch.states[row] == TupleState::Unanswered => {
                let bad = batch.rows.bad(row, format!("the child failed it{error}"));
                self.supervisor.note_progress(task);
                return self.fail_on_fault(unit, skipped.judge(unit, 0, vec![bad]));
            }
            Some(_) => {
                "the child failed a tuple that cannot be skipped, since an emit that is \
                anchored to it has gone on"
            }
            None => "the child failed a tuple",
        };
        let cause = Cause::new(Remedy::Retry, format!("{why}{error}")).at(batch.rows.place(row));
        unit.fail(cause.by(self.cx.stage_name()));
        Ok(())
    }

    /// What the bolt was keeping for its last tick belongs to no unit that could be replayed.
    pub(super) fn report_lost_tick(&self, why: &str) {
        let stage = self.cx.stage_name();
        self.cx.run.warn(format_args!("{stage}: the rows of the last tick may be missing: {why}"));
        self.cx.run.add_failures(1);
    }
}

fn anchors(emit: &ChildMessage) -> impl Iterator<Item = TupleId> {
    emit.anchors().iter().filter_map(|id| TupleId::parse(id))
}

fn unexpected_answer(is_ack: bool, id: &RawValue) -> Error {
    let (verb, id) = (if is_ack { "acked" } else { "failed" }, id.get().trim_matches('"'));
    Error::stopped(format!(
        "the child {verb} the tuple {}, which it has already answered or was never sent; a bolt \
         that answers by itself must turn off its library's automatic acks",
        excerpt(id.as_bytes())
    ))
}
