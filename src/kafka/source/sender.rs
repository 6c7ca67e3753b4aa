//! The source's own thread: it sends the consumer's ranges as units, and again if they fail.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, TryRecvError};

use super::ConsumerSpec;
use super::consumer::{Consumer, SenderNews};
use super::range::Range;
use crate::base::{Error, Remedy, Result};
use crate::source::retries::{Attempt, Retries};
use crate::topology::{Context, Event, Feed, Source};
use crate::tuple::{AckId, Answer, Batch, Identity, Label, Units};

/// The ranges that may wait between the two threads.
const MOST_WAITING: usize = 4;
/// How long the last commit is tried for, after a good run and after an error.
const LAST_COMMIT: Duration = Duration::from_secs(30);
const HASTY_COMMIT: Duration = Duration::from_secs(2);

/// The source behind `kafka`.
pub struct KafkaSource(ConsumerSpec);

impl KafkaSource {
    /// Refuses properties that it cannot honour, without a connection.
    pub fn new(mut spec: ConsumerSpec) -> Result<Self> {
        spec.configure()?;
        Ok(Self(spec))
    }
}

impl Source for KafkaSource {
    fn run(&mut self, cx: &Context, feed: &mut Feed) -> Result<()> {
        let (to_sender, ranges) = crossbeam_channel::bounded(MOST_WAITING);
        let (reports, from_sender) = crossbeam_channel::unbounded();
        let (ending, outcome) = crossbeam_channel::bounded(1);
        let (spec, context, wake) = (self.0.clone(), cx.clone(), feed.waker());
        cx.run.background("kafka consumer", move || {
            let mut consumer = Consumer::new(&spec, &context, (to_sender, from_sender), &wake);
            // An error goes first, or the end of the ranges would pass for the end of the input.
            let _ = ending.send(consumer.run());
            wake();
        })?;

        // Whichever stage fails, what was acked before need not be read again.
        let (last_report, last_outcome) = (reports.clone(), outcome.clone());
        cx.run.on_exit(move |_| {
            let _ = last_report.send(SenderNews::Leave(Instant::now() + HASTY_COMMIT));
            let _ = last_outcome.recv_timeout(2 * HASTY_COMMIT);
        });

        let (sent, retries) = Default::default();
        RangeSender { spec: &self.0, feed, reports, outcome, sent, retries }.run(&ranges)
    }
}

struct RangeSender<'a> {
    spec: &'a ConsumerSpec,
    feed: &'a mut Feed,
    reports: Sender<SenderNews>,
    /// How the consumer ended. Before it is told to leave, that can only be an error.
    outcome: Receiver<Result<()>>,
    /// The ranges that may have to be sent again.
    sent: HashMap<AckId, Attempt<Range>>,
    retries: Retries<Range>,
}

impl RangeSender<'_> {
    fn run(&mut self, ranges: &Receiver<Range>) -> Result<()> {
        while !self.feed.context().run.is_stopping() {
            let has_room = self.feed.in_flight() < Units::MOST_RANGES_IN_FLIGHT;
            match if has_room { ranges.try_recv() } else { Err(TryRecvError::Empty) } {
                Ok(range) => {
                    self.send(Attempt::first(range))?;
                    self.poll_answers(Duration::ZERO)?;
                }
                Err(TryRecvError::Empty) => self.poll_answers(Duration::MAX)?,
                Err(TryRecvError::Disconnected) => break,
            }
        }
        self.poll_answers(Duration::ZERO)?;
        while self.feed.in_flight() > 0 || !self.retries.is_empty() {
            self.poll_answers(Duration::MAX)?;
        }
        self.feed.end()?;
        while self.feed.is_owed() {
            self.poll_answers(Duration::MAX)?;
        }
        let _ = self.reports.send(SenderNews::Leave(Instant::now() + LAST_COMMIT));
        self.outcome.recv().unwrap_or_else(|_| Err(Self::vanished()))
    }

    fn vanished() -> Error {
        Error::stopped("the consumer has ended early")
    }

    fn send(&mut self, attempt: Attempt<Range>) -> Result<()> {
        let Range { extent, log, rows } = &attempt.input;
        let partition = self.spec.name(extent.partition);
        let label = Label::named(&partition);
        let (start, end) = (extent.offsets.start as u64, extent.offsets.end as u64);
        let identity = Some(Identity::Range { partition, start, end, log: log.clone() });
        // Acks go straight to the consumer, since this thread may be blocked.
        let (reports, extent) = (self.reports.clone(), extent.clone());
        let receipt = self.feed.open_with(Label { identity, ..label }, move |answer| {
            if matches!(answer, Answer::Ack) {
                let _ = reports.send(SenderNews::Acked(extent.clone()));
            }
        })?;
        self.feed.send(receipt.unit(), Batch::Rows(rows.clone()))?;
        self.sent.insert(receipt.unit().id(), attempt);
        self.feed.close(receipt)
    }

    fn poll_answers(&mut self, timeout: Duration) -> Result<()> {
        let mut timeout = timeout.min(self.retries.pause().unwrap_or(Duration::MAX));
        while let Some(event) = self.feed.next(std::mem::take(&mut timeout))? {
            let Event::Answer(unit, answer) = event else { continue };
            let (Some(attempt), Answer::Fail(cause)) = (self.sent.remove(&unit.id()), answer)
            else {
                continue;
            };
            let offsets = attempt.input.extent.offsets.clone();
            if let Remedy::Cut(at) = cause.remedy
                && (offsets.start + 1..offsets.end).contains(&(at as i64))
            {
                for input in attempt.input.cut(at as i64) {
                    self.send(Attempt { input, failures: attempt.failures })?;
                }
            } else if self.retries.schedule(attempt, &unit, &cause, self.feed).is_err() {
                return Err(Error::stopped(format!(
                    "offsets from {} on stay uncommitted: {}",
                    offsets.start,
                    unit.describe(&cause)
                )));
            }
        }
        while let Some(attempt) = self.retries.next_due() {
            self.send(attempt)?;
        }
        match self.outcome.try_recv() {
            Ok(outcome) => outcome.and(Err(Self::vanished())),
            Err(TryRecvError::Disconnected) => Err(Self::vanished()),
            Err(TryRecvError::Empty) => Ok(()),
        }
    }
}
