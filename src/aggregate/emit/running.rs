//! Running totals that no state keeps: `--every`.

use std::time::{Duration, Instant};

use super::barrier::Policy;
use super::results::Results;
use super::total::Total;
use crate::aggregate::subtotal::Subtotal;
use crate::base::{Fault, Result};
use crate::topology::Context;
use crate::tuple::{Receipt, ResultMode, Unit};

/// How often to print, and when next.
pub(super) struct Schedule {
    period: Duration,
    next: Instant,
}

impl Schedule {
    pub fn new(period: Duration) -> Self {
        Self { period, next: Instant::now() + period }
    }

    pub fn left(&self) -> Duration {
        self.next.saturating_duration_since(Instant::now())
    }

    pub fn restart(&mut self) {
        *self = Self::new(self.period);
    }
}

pub struct Running {
    total: Total,
    schedule: Schedule,
    has_news: bool,
    /// Where only changes are printed, it stands for the keys that have changed.
    unprinted: Option<Subtotal>,
}

impl Running {
    pub fn new(total: Total, period: Duration, mode: ResultMode) -> Self {
        let unprinted = (mode == ResultMode::Changes).then(Subtotal::default);
        Self { total, schedule: Schedule::new(period), has_news: false, unprinted }
    }

    fn print(&mut self, results: &mut Results, is_last: bool) -> Result<()> {
        if !std::mem::take(&mut self.has_news) {
            self.total.take_receipts().into_iter().for_each(Receipt::ack);
            return Ok(());
        }
        let figures = match &mut self.unprinted {
            Some(changed) => self.total.figures.copy_of(std::mem::take(changed))?,
            None if is_last => std::mem::take(&mut self.total.figures),
            None => self.total.figures.copy(),
        };
        self.total.send_total(results, figures)
    }
}

impl Policy for Running {
    type Input = Subtotal;

    fn check(&self, _: &Context, _: &Unit, input: &Subtotal) -> Result<(), Fault> {
        self.total.check(input)
    }

    fn add(&mut self, _: &Unit, input: Subtotal, receipts: Vec<Receipt>) -> Result<(), Fault> {
        self.has_news |= !input.parts.is_empty();
        if let Some(unprinted) = &mut self.unprinted {
            unprinted.merge(input.copy())?;
        }
        self.total.add(input, receipts)
    }

    fn work(&mut self, results: &mut Results, _: bool) -> Result<Duration> {
        if self.schedule.left().is_zero() {
            self.print(results, false)?;
            self.schedule.restart();
        }
        Ok(self.schedule.left())
    }

    fn end(&mut self, results: &mut Results) -> Result<()> {
        // If standard input has failed half way, what it had added is no result.
        if self.total.has_input { self.print(results, true) } else { Ok(()) }
    }
}
