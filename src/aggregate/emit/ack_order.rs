//! Keeps a unit from being acked before every window that has its rows.
//!
//! A unit's receipt travels with its last window only. Later stages may finish windows in any
//! order, so a copy of the receipt stays here until all earlier windows are acked too.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use crate::sys::lock;
use crate::tuple::{Answer, Label, Receipt, Unit};

#[derive(Default)]
pub struct AckOrder {
    /// By their numbers, from the earliest that is not acked.
    windows: Arc<Mutex<BTreeMap<u64, SentWindow>>>,
    sent: u64,
}

struct SentWindow {
    is_acked: bool,
    copies: Vec<Receipt>,
}

impl AckOrder {
    /// Takes the receipts for the next window, and gives those that are to travel with it.
    pub fn next_window(&mut self, origin: usize, mut receipts: Vec<Receipt>) -> Vec<Receipt> {
        let (windows, number) = (self.windows.clone(), self.sent);
        let copies = receipts.iter().map(Receipt::split).collect();
        lock(&windows).insert(number, SentWindow { is_acked: false, copies });
        self.sent += 1;
        // This unit is sent nowhere. It only hears the window's answer.
        receipts.push(Unit::open(Label::default(), origin, move |_, answer| {
            if !matches!(answer, Answer::Ack) {
                return;
            }
            let mut windows = lock(&windows);
            windows.entry(number).and_modify(|window| window.is_acked = true);
            while let Some(first) = windows.first_entry().filter(|first| first.get().is_acked) {
                first.remove().copies.into_iter().for_each(Receipt::ack);
            }
        }));
        receipts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_unit_waits_for_the_windows_before_its_last() {
        let mut order = AckOrder::default();
        let file = Unit::open(Label::default(), 0, |_, _| ());
        let unit = file.unit().clone();
        let (first, last) = (order.next_window(0, Vec::new()), order.next_window(0, vec![file]));
        last.into_iter().for_each(Receipt::ack);
        assert!(!unit.is_acked());
        first.into_iter().for_each(Receipt::ack);
        assert!(unit.is_acked());
    }
}
