//! The consumer's loop: it gathers messages into ranges, and commits as they are acked.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use rdkafka::consumer::{CommitMode, Consumer};
use rdkafka::error::{KafkaError, RDKafkaErrorCode};
use rdkafka::{Message, Offset, TopicPartitionList};

use super::client::{Client, PATIENCE, Partition, Settings};
use super::offsets::Offsets;
use super::range::{self, Extra, Range};
use crate::read::Decoding;
use crate::sys::lock;
use crate::topology::{Context, Event, Feed, Source};
use crate::tuple::{
    AckId, Answer, Batch, Error, Fields, Identity, Label, Remedy, Result, RowsBuilder,
};

/// The bytes at which a range is sent, and the longest that its first message waits for others.
const RANGE_BYTES: usize = 512 << 10;
const LINGER: Duration = Duration::from_millis(20);
const MOST_IN_FLIGHT: usize = 32;
const COMMIT_PERIOD: Duration = Duration::from_millis(250);
const RETRIES: u32 = 3;
/// A rebalance that takes longer than this is reported.
const LONG_REBALANCE: Duration = Duration::from_secs(60);

pub struct KafkaSource {
    pub settings: Settings,
    pub fields: Fields,
    pub extras: Vec<Extra>,
    pub decoding: Decoding,
    pub once: bool,
    pub commits: bool,
}

struct ConsumerLoop<'a> {
    kafka: &'a KafkaSource,
    cx: &'a Context,
    client: &'a Client,
    feed: &'a mut Feed,
    /// Each partition's end when the run began.
    ends: HashMap<Partition, i64>,
    offsets: foldhash::HashMap<Partition, Offsets>,
    /// Whether the group has settled which partitions are ours.
    has_assignment: bool,
    gathering: foldhash::HashMap<Partition, RowsBuilder>,
    sent: HashMap<AckId, Range>,
    retries: Vec<(Instant, Range)>,
    last_commit: Instant,
}

impl Source for KafkaSource {
    fn run(&mut self, cx: &Context, feed: &mut Feed) -> Result<()> {
        let (client, ends) = self.settings.connect()?;
        let (offsets, gathering, sent, retries) = Default::default();
        let last_commit = Instant::now();
        let mut running = ConsumerLoop {
            kafka: self,
            cx,
            client: &client,
            feed,
            ends,
            offsets,
            has_assignment: false,
            gathering,
            sent,
            retries,
            last_commit,
        };
        let outcome = running.run();
        // What was acked before a failure need not be read again.
        let committed = running.commit(CommitMode::Sync);
        outcome.and(committed)
    }
}

impl ConsumerLoop<'_> {
    fn run(&mut self) -> Result<()> {
        let mut last_settled = Instant::now();
        while !self.cx.run.is_stopping() && !self.is_read() {
            self.gather()?;
            if self.has_assignment {
                last_settled = Instant::now();
            } else if last_settled.elapsed() > LONG_REBALANCE {
                self.cx.run.warn(format_args!(
                    "{}: still waiting for the group to assign partitions; a member that died \
                     holds them until its session times out",
                    self.cx.stage_name()
                ));
                last_settled = Instant::now();
            }
            self.poll_answers(if self.feed.in_flight() < MOST_IN_FLIGHT {
                Duration::ZERO
            } else {
                LINGER
            })?;
        }
        while self.feed.in_flight() > 0 || !self.retries.is_empty() {
            self.poll_answers(LINGER)?;
        }
        self.feed.end()?;
        while self.feed.is_owed() {
            self.poll_answers(LINGER)?;
        }
        Ok(())
    }

    /// Whether `--once` has read all that it is to.
    fn is_read(&self) -> bool {
        let has_more = |(partition, offsets): (&Partition, &Offsets)| {
            offsets.is_assigned
                && self.ends.get(partition).is_some_and(|&end| offsets.read.unwrap_or(0) < end)
        };
        self.kafka.once && self.has_assignment && !self.offsets.iter().any(has_more)
    }

    /// Reads for a moment, and sends what came.
    fn gather(&mut self) -> Result<()> {
        let (started, mut wait) = (Instant::now(), LINGER);
        while self.feed.in_flight() < MOST_IN_FLIGHT {
            let polled = self.client.poll(std::mem::take(&mut wait));
            match polled {
                Some(Ok(message)) => {
                    if self.add(&message)? && started.elapsed() > 5 * LINGER {
                        break;
                    }
                }
                Some(Err(KafkaError::PartitionEOF(number))) => self.reach_end(number),
                Some(Err(error)) => self.classify_error(error)?,
                None => break,
            }
        }
        self.rebalance();
        for partition in Vec::from_iter(self.gathering.keys().copied()) {
            self.send_gathered(partition)?;
        }
        self.feed.out.flush()
    }

    /// Takes a message, and says whether that completed a range.
    fn add(&mut self, message: &impl Message) -> Result<bool> {
        let settings = &self.kafka.settings;
        let topic = if settings.topics.len() == 1 { 0 } else { settings.position(message.topic()) };
        let (partition, offset) = ((topic, message.partition()), message.offset());
        let end = if self.kafka.once {
            self.ends.get(&partition).copied().unwrap_or(0)
        } else {
            i64::MAX
        };
        let offsets = self.offsets.entry(partition).or_default();
        if offset >= end || offsets.read > Some(offset) {
            offsets.read = offsets.read.max(Some(offset.min(end)));
            return Ok(offset >= end);
        }
        offsets.read = Some(offset + 1);
        let rows = self.gathering.entry(partition).or_default();
        range::push(rows, message, &self.kafka.extras, self.kafka.decoding);
        let is_full = rows.data.len() + rows.cells.len() >= RANGE_BYTES;
        if is_full {
            self.send_gathered(partition)?;
        }
        Ok(is_full)
    }

    /// The last offsets of a partition may hold no message. The event does not name its topic, so
    /// with several the client's positions decide.
    fn reach_end(&mut self, number: i32) {
        self.rebalance();
        let positions = self.client.position().unwrap_or_default();
        for (topic, name) in self.kafka.settings.topics.iter().enumerate() {
            let (Some(offsets), Some(&end)) =
                (self.offsets.get_mut(&(topic, number)), self.ends.get(&(topic, number)))
            else {
                continue;
            };
            let position =
                positions.find_partition(name, number).and_then(|entry| entry.offset().to_raw());
            let is_empty = || {
                self.client
                    .fetch_watermarks(name, number, PATIENCE)
                    .is_ok_and(|(low, _)| low >= end)
            };
            let skips_backlog = || {
                position.is_none_or(|at| at < 0)
                    && offsets.committed.is_none()
                    && self.kafka.settings.starts_at_latest()
            };
            if offsets.read < Some(end)
                && (self.kafka.settings.topics.len() == 1
                    || position >= Some(end)
                    || skips_backlog()
                    || is_empty())
            {
                offsets.read = Some(end);
            }
        }
    }

    /// An outage is waited out. Only what cannot pass stops the run.
    fn classify_error(&self, error: KafkaError) -> Result<()> {
        use RDKafkaErrorCode::{
            Authentication, AutoOffsetReset, BadCompression, BadMessage, GroupAuthorizationFailed,
            NotImplemented, TopicAuthorizationFailed,
        };
        let is_final = matches!(
            error.rdkafka_error_code(),
            Some(
                Authentication
                    | AutoOffsetReset
                    | BadCompression
                    | BadMessage
                    | GroupAuthorizationFailed
                    | NotImplemented
                    | TopicAuthorizationFailed
            )
        );
        if is_final || matches!(error, KafkaError::MessageConsumptionFatal(_)) {
            return Err(Error::stopped(format!(
                "{error} {}",
                lock(&self.client.context().last_error)
            )));
        }
        self.cx.run.trace(format_args!("{}: {error}; waiting", self.cx.stage_name()));
        Ok(())
    }

    fn rebalance(&mut self) {
        for (is_assigned, partitions) in
            std::mem::take(&mut *lock(&self.client.context().rebalances))
        {
            self.has_assignment = is_assigned;
            for (topic, number) in partitions {
                let partition = (self.kafka.settings.position(&topic), number);
                let offsets = self.offsets.entry(partition).or_default();
                (offsets.is_assigned, offsets.sent) = (is_assigned, None);
            }
            // Another consumer may have got further meanwhile, and a commit must not go back.
            let known = if is_assigned { self.committed(PATIENCE) } else { Vec::new() };
            for (partition, committed) in known {
                let Some(offsets) = self.offsets.get_mut(&partition) else { continue };
                offsets.committed = Some(committed);
                let is_within = self.ends.get(&partition).is_some_and(|&end| committed <= end);
                offsets.read = offsets.read.max(Some(committed).filter(|_| is_within));
            }
        }
    }

    fn send_gathered(&mut self, partition: Partition) -> Result<()> {
        let rows = self.gathering.remove(&partition).unwrap_or_default().finish(&self.kafka.fields);
        let (Some(&first), Some(&last)) = (rows.places.first(), rows.places.last()) else {
            return Ok(());
        };
        self.cx
            .run
            .bytes_read
            .fetch_add(rows.data.len() as u64, std::sync::atomic::Ordering::Relaxed);
        let end = last as i64 + 1;
        let before = self.offsets.entry(partition).or_default().sent.replace(end);
        let start = before.unwrap_or(first as i64);
        self.send(Range { partition, start, end, rows: Some(rows), tries: 0 })
    }

    fn send(&mut self, range: Range) -> Result<()> {
        let partition = self.name(range.partition);
        let label = Label::named(&partition);
        let identity =
            Some(Identity::Range { partition, start: range.start as u64, end: range.end as u64 });
        let receipt = self.feed.open(Label { identity, ..label })?;
        self.offsets.entry(range.partition).or_default().unacked.insert(range.start);
        range
            .rows
            .clone()
            .map_or(Ok(()), |rows| self.feed.send(receipt.unit(), Batch::Rows(rows)))?;
        self.sent.insert(receipt.unit().id(), range);
        self.feed.close(receipt)
    }

    fn poll_answers(&mut self, mut timeout: Duration) -> Result<()> {
        while let Some(event) = self.feed.next(std::mem::take(&mut timeout))? {
            let Event::Answer(unit, answer) = event else { continue };
            let Some(range) = self.sent.remove(&unit.id()) else { continue };
            match answer {
                Answer::Held => drop(self.sent.insert(unit.id(), Range { rows: None, ..range })),
                Answer::Ack => drop(
                    self.offsets.entry(range.partition).or_default().unacked.remove(&range.start),
                ),
                Answer::Fail(cause) => {
                    match (cause.remedy, range.tries + u32::from(cause.remedy == Remedy::Retry)) {
                        (Remedy::Cut(at), _)
                            if (range.start + 1..range.end).contains(&(at as i64)) =>
                        {
                            range
                                .cut(at as i64)
                                .into_iter()
                                .try_for_each(|half| self.send(half))?;
                        }
                        (Remedy::Retry | Remedy::Resend, tries @ ..=RETRIES) => {
                            self.feed.note_replay(&unit, &cause);
                            self.retries.push((
                                Instant::now() + Feed::retry_pause(tries),
                                Range { tries, ..range },
                            ));
                        }
                        _ => {
                            return Err(Error::stopped(format!(
                                "offsets from {} on stay uncommitted: {}",
                                range.start,
                                unit.describe(&cause)
                            )));
                        }
                    }
                }
            }
        }
        for (_, range) in
            Vec::from_iter(self.retries.extract_if(.., |(time, _)| *time <= Instant::now()))
        {
            self.send(range)?;
        }
        if self.last_commit.elapsed() >= COMMIT_PERIOD {
            self.commit(CommitMode::Async)?;
        }
        Ok(())
    }

    /// Asks which commits have arrived, so that a stop during a later outage has none to wait for.
    fn confirm(&mut self) {
        for (partition, committed) in self.committed(COMMIT_PERIOD) {
            let offsets = self.offsets.entry(partition).or_default();
            if offsets.committed < Some(committed) {
                offsets.committed = Some(committed);
                let (stage, name) = (self.cx.stage_name(), self.name(partition));
                self.cx.run.trace(format_args!("{stage}: {name}: committed up to {committed}"));
            }
        }
    }

    /// The group's offsets in our partitions, or none if the broker does not answer in time.
    fn committed(&self, timeout: Duration) -> Vec<(Partition, i64)> {
        let list = self.client.committed(timeout).unwrap_or_default();
        let entries = list.elements().into_iter().filter_map(|entry| {
            let Offset::Offset(offset) = entry.offset() else { return None };
            Some(((self.kafka.settings.position(entry.topic()), entry.partition()), offset))
        });
        entries.collect()
    }

    fn name(&self, (topic, number): Partition) -> String {
        format!("{} partition {number}", self.kafka.settings.topics[topic])
    }

    /// A commit in the background may be lost. The next one covers it, and the last one waits.
    fn commit(&mut self, mode: CommitMode) -> Result<()> {
        self.last_commit = Instant::now();
        let is_last = matches!(mode, CommitMode::Sync);
        let mut list = TopicPartitionList::new();
        for (&(topic, number), offsets) in
            self.offsets.iter_mut().filter(|(partition, _)| !self.gathering.contains_key(partition))
        {
            if let Some(offset) = offsets
                .to_commit()
                .filter(|&offset| self.kafka.commits && (is_last || offsets.is_due(offset)))
            {
                list.add_partition_offset(
                    &self.kafka.settings.topics[topic],
                    number,
                    Offset::Offset(offset),
                )
                .map_err(Error::stopped)?;
                offsets.offered = Some((offset, Instant::now()));
            }
        }
        if list.count() == 0 && !is_last && self.offsets.values().any(Offsets::is_unconfirmed) {
            self.confirm();
        }
        match (list.count() > 0).then(|| self.client.commit(&list, mode)) {
            Some(Err(error)) if is_last => Err(Error::stopped(format!(
                "cannot commit, so the last messages will be read again: {error}"
            ))),
            _ => Ok(()),
        }
    }
}
