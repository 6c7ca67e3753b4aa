//! A result for each window, as it closes or when the input ends.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::ack_order::AckOrder;
use super::barrier::Policy;
use super::results::Results;
use super::sliding::SlidingWindow;
use super::total::{NO_PANE, TICK, Total};
use crate::aggregate::store::ClosedWindows;
use crate::aggregate::subtotal::{RowWriter, Scope, Subtotal};
use crate::aggregate::tables::Part;
use crate::aggregate::time::{Clock, Frontier, Lag, Watermark, Windows};
use crate::base::{Fault, Result};
use crate::topology::Context;
use crate::tuple::{Flow, Receipt, Shape, Unit};

/// Up to this many panes, merging them afresh for each window is the faster way.
const MOST_MERGED_PANES: i64 = 16;

pub struct Windowed {
    total: Total,
    windows: Windows,
    frontier: Arc<Frontier>,
    watermark: Watermark,
    flow: Flow,
    /// Whether input comes oldest first, and a later run goes on from where this one ends.
    is_ordered: bool,
    next_tick: Instant,
    /// Windows that end at or before this have been emitted.
    emitted: i64,
    /// Closed windows that are emitted and still saved, with the end of each.
    awaiting_ack: VecDeque<(Unit, i64)>,
    ack_order: AckOrder,
    /// For windows of many panes: those that have been in a window, and have left the total.
    sliding: Option<SlidingWindow>,
}

impl Windowed {
    pub fn new(total: Total, windows: Windows, frontier: Arc<Frontier>, input: &Shape) -> Self {
        let has_many_panes = windows.size / windows.pane_length() > MOST_MERGED_PANES;
        Self {
            sliding: has_many_panes.then(|| SlidingWindow::new(total.spec.groups.clone())),
            total,
            windows,
            frontier,
            watermark: Watermark::default(),
            flow: input.flow,
            is_ordered: input.ordered,
            next_tick: Instant::now() + TICK,
            emitted: -Frontier::FOREVER,
            awaiting_ack: VecDeque::new(),
            ack_order: AckOrder::default(),
        }
    }

    fn save(&mut self) -> Result<()> {
        let mut forget = None;
        while let Some((_, end)) = self.awaiting_ack.pop_front_if(|(window, _)| window.is_acked()) {
            forget = Some(ClosedWindows {
                closed: end,
                first_kept: self.windows.first_ending_after(end),
            });
        }
        self.total.save(forget)
    }

    /// The position up to which windows may close.
    fn complete_until(&self, has_ended: bool) -> Option<i64> {
        let Clock::Event { lag, .. } = self.windows.clock else { return Some(self.windows.now()) };
        let lag = match lag {
            Some(Lag::UntilInputEnds) => return None,
            Some(Lag::For(lag)) if has_ended && self.is_ordered => lag,
            // Finite input may come in any order, and so may the next run's.
            _ if self.flow == Flow::Finite => return None,
            Some(Lag::For(lag)) => lag,
            None => Duration::ZERO,
        };
        Some(self.windows.timeline.position(self.watermark.get()? - lag.as_millis() as i64))
    }

    fn close_windows(&mut self, results: &mut Results, has_ended: bool) -> Result<()> {
        self.save()?;
        let limit = self.frontier.advance(self.complete_until(has_ended).unwrap_or(i64::MIN));
        self.emit_until(results, limit, true)
    }

    /// Emits the windows that end at or before `limit`. If they `are_closed`, a state forgets them.
    fn emit_until(&mut self, results: &mut Results, limit: i64, are_closed: bool) -> Result<()> {
        while let Some(earliest) = self.earliest_pane() {
            let start = self.windows.first_ending_after(earliest.max(self.emitted));
            let end = start + self.windows.size;
            if end > limit {
                break;
            }
            let window = self.emit_window(results, start)?;
            if are_closed && self.total.has_state() {
                self.awaiting_ack.extend(window.map(|window| (window, end)));
            }
            self.emitted = end;
        }
        self.total.take_receipts_before(NO_PANE + 1).into_iter().for_each(Receipt::ack);
        Ok(())
    }

    fn earliest_pane(&self) -> Option<i64> {
        let in_total = match self.total.figures.parts.keys().next() {
            Some(Scope::Pane(pane)) => Some(*pane),
            _ => None,
        };
        self.sliding.as_ref().and_then(SlidingWindow::earliest_pane).or(in_total)
    }

    fn take_pane_before(&mut self, position: i64) -> Option<(i64, Part)> {
        let first = self.total.figures.parts.first_entry()?;
        match *first.key() {
            Scope::Pane(pane) if pane < position => Some((pane, first.remove().1)),
            _ => None,
        }
    }

    fn emit_window(&mut self, results: &mut Results, start: i64) -> Result<Option<Unit>> {
        let (end, next) = (start + self.windows.size, start + self.windows.slide);
        let timeline = &self.windows.timeline;
        // Where the clocks go forward, a window may start no earlier than the next.
        if timeline.time(start) == timeline.time(next) {
            return Ok(None);
        }
        let label = timeline.label(start);
        let mut merged = Part::new(self.total.spec.groups.clone());
        if self.sliding.is_some() {
            while let Some(((pane, part), sliding)) =
                self.take_pane_before(end).zip(self.sliding.as_mut())
            {
                sliding.enter(pane, part)?;
            }
        } else {
            while let Some((_, part)) = self.take_pane_before(next) {
                merged.merge(part)?;
            }
            for (_, (_, part)) in self.total.figures.parts.range(..Scope::Pane(end)) {
                merged.merge(part.copy())?;
            }
        }
        let write = |writer: &mut RowWriter| {
            writer.lead = Some(label.clone().into());
            match &self.sliding {
                Some(sliding) => sliding.write(writer),
                None => merged.write(writer.key_width, writer),
            }
        };
        let heading = self.total.figures.heading.clone();
        let receipts = self.total.take_receipts_before(next);
        let receipts = self.ack_order.next_window(results.cx.origin, receipts);
        let window = self.total.send(results, (&label, heading), receipts, write)?;
        if let Some(sliding) = &mut self.sliding {
            sliding.leave_before(next);
        }
        Ok(Some(window))
    }
}

impl Policy for Windowed {
    type Input = Subtotal;

    fn start(&mut self) -> Result<()> {
        self.emitted = self.frontier.advance(self.total.load()?.unwrap_or(i64::MIN));
        Ok(())
    }

    fn check(&self, cx: &Context, unit: &Unit, input: &Subtotal) -> Result<(), Fault> {
        self.total.check(cx, unit, input)
    }

    fn add(
        &mut self,
        unit: &Unit,
        mut input: Subtotal,
        receipts: Vec<Receipt>,
    ) -> Result<(), Fault> {
        if !self.total.admit(&input, receipts)? {
            return Ok(());
        }
        if let Some(time) = input.latest {
            self.watermark.observe((!self.is_ordered).then_some(unit), time);
        }
        input.parts.remove(&Scope::Whole);
        self.total.add(input)
    }

    fn work(&mut self, results: &mut Results, is_idle: bool) -> Result<Duration> {
        if Instant::now() >= self.next_tick {
            self.watermark.tick();
            self.close_windows(results, false)?;
            self.next_tick = Instant::now() + TICK;
        } else if is_idle {
            self.save()?;
        }
        Ok(self.next_tick.saturating_duration_since(Instant::now()))
    }

    fn end(&mut self, results: &mut Results) -> Result<()> {
        if self.total.is_cut_short() {
            return Ok(());
        }
        self.close_windows(results, true)?;
        self.emit_until(results, Frontier::FOREVER, false)
    }

    fn finish(&mut self) -> Result<()> {
        while !self.awaiting_ack.is_empty() {
            std::thread::sleep(Duration::from_millis(2));
            self.save()?;
        }
        self.total.close();
        Ok(())
    }
}
