//! Running totals: `--every`, and `--state` without windows.

use std::time::{Duration, Instant};

use super::barrier::Policy;
use super::results::Results;
use super::total::{TICK, Total};
use crate::aggregate::subtotal::Subtotal;
use crate::base::{Fault, Result};
use crate::topology::Context;
use crate::tuple::{Receipt, ResultMode, Unit};

pub struct Running {
    total: Total,
    /// How often to print, and when next.
    schedule: Option<(Duration, Instant)>,
    next_save: Instant,
    has_news: bool,
    /// Where only changes are printed, it stands for the keys that have changed.
    unprinted: Option<Subtotal>,
}

impl Running {
    pub fn new(total: Total, period: Option<Duration>, mode: ResultMode) -> Self {
        Self {
            total,
            schedule: period.map(|period| (period, Instant::now() + period)),
            next_save: Instant::now() + TICK,
            has_news: false,
            unprinted: (mode == ResultMode::Changes).then(Subtotal::default),
        }
    }

    fn print(&mut self, results: &mut Results, is_last: bool) -> Result<()> {
        self.total.save()?;
        let is_the_only_one = self.total.has_input && self.schedule.is_none();
        if !(std::mem::take(&mut self.has_news) || is_the_only_one) {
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

    fn start(&mut self) -> Result<()> {
        self.total.load()?;
        // The run before may have died between saving a key and printing it.
        self.has_news = !self.total.figures.parts.is_empty();
        if let Some(unprinted) = &mut self.unprinted {
            *unprinted = self.total.figures.copy();
        }
        Ok(())
    }

    fn check(&self, cx: &Context, unit: &Unit, input: &Subtotal) -> Result<(), Fault> {
        self.total.check(cx, unit, input)
    }

    fn add(&mut self, _: &Unit, input: Subtotal, receipts: Vec<Receipt>) -> Result<(), Fault> {
        if !self.total.admit(&input, receipts)? {
            return Ok(());
        }
        self.has_news |= !input.parts.is_empty();
        if let Some(unprinted) = &mut self.unprinted {
            unprinted.merge(input.copy())?;
        }
        self.total.add(input)
    }

    fn work(&mut self, results: &mut Results, is_idle: bool) -> Result<Duration> {
        if is_idle || Instant::now() >= self.next_save {
            self.total.save()?;
            self.next_save = Instant::now() + TICK;
        }
        let Some((period, mut next)) = self.schedule else { return Ok(TICK) };
        if Instant::now() >= next {
            self.print(results, false)?;
            next = Instant::now() + period;
            self.schedule = Some((period, next));
        }
        Ok(next.saturating_duration_since(Instant::now()))
    }

    fn end(&mut self, results: &mut Results) -> Result<()> {
        if self.total.is_cut_short() {
            return Ok(());
        }
        self.print(results, true)
    }

    fn finish(&mut self) -> Result<()> {
        self.total.close();
        Ok(())
    }
}
