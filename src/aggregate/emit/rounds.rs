//! Windows that have been sent, and the units that wait for them.
//!
//! A round is the windows that are sent together. Later stages may finish them in any order, so a
//! unit is acked only when the last round with its rows, and every round before that, has been.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use crate::aggregate::time::WindowSet;
use crate::tuple::{Receipt, Unit};

/// The least time between two results for one window.
const PAUSE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Rounds {
    /// The units that have rows in an open window, by their last window.
    with_open: BTreeMap<i64, Vec<Receipt>>,
    /// Units whose windows have all closed, after the windows that must yet be sent for them.
    with_closed: Vec<(WindowSet, Vec<Receipt>)>,
    /// Oldest first, from the first that is not acked.
    unacked: VecDeque<(Round, Vec<Receipt>)>,
    /// Those whose windows must not be sent again yet.
    recent: Vec<Round>,
}

#[derive(Clone)]
struct Round {
    /// It is sent nowhere. Each of the round's windows carries a receipt for it.
    unit: Unit,
    windows: WindowSet,
    sent: Instant,
}

impl Rounds {
    /// Keeps the receipts of units whose rows are in no window after `last`.
    pub fn keep(&mut self, last: i64, receipts: Vec<Receipt>) {
        self.with_open.entry(last).or_default().extend(receipts);
    }

    /// Takes out of `due` the windows that were sent a moment ago, or that a later stage is still
    /// working on: with two results for one window in its hands, it might finish the older last.
    pub fn hold_back(&mut self, due: &mut WindowSet) {
        self.recent.retain(|round| round.sent.elapsed() < PAUSE || round.unit.verdict().is_none());
        self.recent.iter().for_each(|round| due.remove_all(&round.windows));
    }

    /// Waits until no later stage is working on any of these windows.
    pub fn await_verdicts(&self, due: &WindowSet) {
        let is_due =
            |round: &&Round| round.windows.ranges().any(|sent| due.first_in(sent).is_some());
        self.recent.iter().filter(is_due).for_each(|round| round.unit.await_verdict());
    }

    /// Notes that `windows` have been sent under `unit`. Of those before `open_from`, that leaves
    /// `unsent`.
    pub fn record(&mut self, unit: Unit, windows: WindowSet, open_from: i64, unsent: WindowSet) {
        self.with_closed.iter_mut().for_each(|(owed, _)| owed.remove_all(&windows));
        let closed = self.with_open.extract_if(..open_from, |_, _| true);
        let closed = Vec::from_iter(closed.flat_map(|(_, receipts)| receipts));
        if !closed.is_empty() {
            self.with_closed.push((unsent, closed));
        }
        let served = self.with_closed.extract_if(.., |(owed, _)| owed.is_empty());
        let receipts = Vec::from_iter(served.flat_map(|(_, receipts)| receipts));
        if !windows.is_empty() || !receipts.is_empty() {
            let round = Round { unit, windows, sent: Instant::now() };
            self.recent.push(round.clone());
            self.unacked.push_back((round, receipts));
        }
    }

    /// Acks the units whose windows are all safe, and says whether any round has ended.
    pub fn settle(&mut self) -> bool {
        let before = self.unacked.len();
        while let Some((_, receipts)) =
            self.unacked.pop_front_if(|(round, _)| round.unit.is_acked())
        {
            receipts.into_iter().for_each(Receipt::ack);
        }
        self.unacked.len() < before
    }

    /// The windows of each round that is not acked.
    pub fn unacked(&self) -> impl Iterator<Item = &WindowSet> {
        self.unacked.iter().map(|(round, _)| &round.windows)
    }

    /// Whether an ack is likely to come at any moment.
    pub fn expects_an_ack(&self) -> bool {
        self.unacked.front().is_some_and(|(round, _)| round.sent.elapsed() < PAUSE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tuple::Label;

    fn open() -> (Unit, Receipt) {
        let receipt = Unit::open(Label::default(), 0, |_, _| ());
        (receipt.unit().clone(), receipt)
    }

    #[test]
    fn a_unit_waits_for_an_amendment_and_for_every_round_before_it() {
        let (mut rounds, (file, receipt)) = (Rounds::default(), open());
        let [first, second] = [open(), open()];
        rounds.keep(5, vec![receipt]);
        rounds.record(first.0, (5..6).into(), 6, (2..3).into());
        rounds.record(second.0, (2..3).into(), 6, WindowSet::default());
        second.1.ack();
        assert!(!rounds.settle() && !file.is_acked());
        first.1.ack();
        assert!(rounds.settle() && file.is_acked());
    }
}
