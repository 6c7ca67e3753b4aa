//! One client in the consumer group: the questions that it asks, and its answers to the group.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rdkafka::consumer::{BaseConsumer, Consumer, DefaultConsumerContext, RebalanceProtocol};
use rdkafka::error::{KafkaError, KafkaResult, RDKafkaErrorCode as Code};
use rdkafka::{Offset, TopicPartitionList};

use super::progress::PartitionFacts;
use super::range::Partition;
use super::spec::ConsumerSpec;
use crate::base::{Error, Result};
use crate::kafka::native::{EventQueue, Notice, Offsets, TopicDescription};
use crate::kafka::{Connection, Inquiry, PATIENCE, is_refusal};
use crate::topology::Context;

/// A commit's metadata is this, then the topic's id.
const TOPIC_ID: &str = "topic-id:";
/// How long a member may take to leave. If it cannot, the group drops it at its session's end.
const FAREWELL: Duration = Duration::from_secs(2);

/// A group's offset, and the id of the topic that it was committed for.
pub type Commit = (i64, Option<String>);

pub struct Member<'a> {
    pub connection: Connection,
    client: Arc<BaseConsumer>,
    pub spec: &'a ConsumerSpec,
    pub cx: &'a Context,
}

impl<'a> Member<'a> {
    pub fn connect(spec: &'a ConsumerSpec, cx: &'a Context) -> Result<Self> {
        let client = Arc::new(spec.settings.create(DefaultConsumerContext)?);
        let connection = Connection::new(EventQueue::of_consumer(&client), &spec.settings, cx)?;
        Ok(Self { connection, client, spec, cx })
    }

    pub fn join(&self) -> Result<()> {
        let topics = Vec::from_iter(self.spec.topics.iter().map(String::as_str));
        self.client.subscribe(&topics).map_err(Error::stopped)
    }

    /// Whether partitions come and go a few at a time, so that one assignment may not be the whole.
    pub fn is_incremental(&self) -> bool {
        matches!(self.client.rebalance_protocol(), RebalanceProtocol::Cooperative)
    }

    /// Answers the group's offer. A partition with no offset is read from its beginning.
    pub fn assign(&self, starts: &[(Partition, Option<i64>)]) -> KafkaResult<()> {
        let offset = |start: Option<i64>| start.map_or(Offset::Beginning, Offset::Offset);
        let list =
            self.list(starts.iter().map(|&(partition, start)| (partition, offset(start))))?;
        if self.is_incremental() {
            self.client.incremental_assign(&list)
        } else {
            self.client.assign(&list)
        }
    }

    pub fn revoke(&self, partitions: &[Partition]) -> KafkaResult<()> {
        if self.is_incremental() {
            self.client.incremental_unassign(&self.list_at(partitions, Offset::Invalid)?)
        } else {
            self.client.unassign()
        }
    }

    /// A pause throws away what has been fetched and not polled, to be fetched again later.
    pub fn set_paused(&self, is_paused: bool) -> KafkaResult<()> {
        let assigned = self.client.assignment()?;
        if is_paused { self.client.pause(&assigned) } else { self.client.resume(&assigned) }
    }

    /// Starts a commit. Its outcome comes as a notice.
    pub fn commit(&self, commits: &[(Partition, Commit)]) -> KafkaResult<()> {
        let mut list = TopicPartitionList::new();
        for ((topic, number), (offset, topic_id)) in commits {
            let mut entry = list.add_partition(&self.spec.topics[*topic], *number);
            entry.set_offset(Offset::Offset(*offset))?;
            if let Some(id) = topic_id {
                entry.set_metadata(format!("{TOPIC_ID}{id}"));
            }
        }
        match self.connection.queue.commit(&list) {
            Code::NoError => Ok(()),
            code => Err(KafkaError::ConsumerCommit(code)),
        }
    }

    pub fn committed(&self, partitions: &[Partition]) -> KafkaResult<HashMap<Partition, Commit>> {
        let mut commits = HashMap::new();
        if partitions.is_empty() {
            return Ok(commits);
        }
        let asked = self.list_at(partitions, Offset::Invalid)?;
        for entry in self.client.committed_offsets(asked, PATIENCE)?.elements() {
            entry.error()?;
            if let Offset::Offset(offset) = entry.offset() {
                let topic_id = entry.metadata().strip_prefix(TOPIC_ID).map(str::to_owned);
                let partition = self.spec.partition(entry.topic(), entry.partition());
                commits.insert(partition, (offset, topic_id));
            }
        }
        Ok(commits)
    }

    /// The beginning or the end of each partition, with one question to each leader.
    pub fn offsets(&self, of: &[Partition], at: Offset) -> KafkaResult<HashMap<Partition, i64>> {
        if of.is_empty() {
            return Ok(HashMap::new());
        }
        let answers = self.client.offsets_for_times(self.list_at(of, at)?, PATIENCE)?;
        let found = answers.elements().into_iter().map(|entry| match entry.offset() {
            Offset::Offset(offset) if entry.error().is_ok() => {
                Ok((self.spec.partition(entry.topic(), entry.partition()), offset))
            }
            _ => entry.error().and(Err(KafkaError::OffsetFetch(Code::LeaderNotAvailable))),
        });
        found.collect()
    }

    pub fn describe(&self) -> KafkaResult<Vec<TopicDescription>> {
        let deadline = Instant::now() + PATIENCE;
        let inquiry = Inquiry::new(&self.connection.queue, &self.spec.topics).ok();
        let answer = inquiry.and_then(|mut inquiry| {
            let turns = std::iter::repeat_with(|| inquiry.answer(Duration::from_millis(20)));
            turns.take_while(|it| it.is_some() || Instant::now() < deadline).flatten().next()
        });
        answer.ok_or(KafkaError::MetadataFetch(Code::OperationTimedOut))
    }

    /// All that decides where these partitions begin.
    pub fn survey(&self, partitions: &[Partition]) -> KafkaResult<Vec<PartitionFacts>> {
        // Commits come before ends, or another member's could seem to be past the end.
        let mut commits = self.committed(partitions)?;
        let topics = self.describe()?;
        let mut led = partitions.to_vec();
        led.retain(|&(topic, number)| topics[topic].partitions.contains(&(number, true)));
        let (lows, ends) =
            (self.offsets(&led, Offset::Beginning)?, self.offsets(&led, Offset::End)?);
        let surveys = partitions.iter().map(|partition| PartitionFacts {
            topic_id: topics[partition.0].id.clone(),
            commit: commits.remove(partition),
            held: lows.get(partition).zip(ends.get(partition)).map(|(&low, &end)| low..end),
        });
        Ok(surveys.collect())
    }

    pub fn partitions(&self, offsets: &Offsets) -> Vec<Partition> {
        offsets.iter().map(|(topic, number, _)| self.spec.partition(topic, *number)).collect()
    }

    /// Fails only if asking again cannot help.
    pub fn wait_out(&self, error: &KafkaError) -> Result<()> {
        if error.rdkafka_error_code().is_some_and(is_refusal) {
            return Err(Error::stopped(error));
        }
        self.cx.run.trace(format_args!("{}: {error}; waiting", self.cx.stage_name()));
        Ok(())
    }

    pub fn warn(&self, message: impl Display) {
        self.cx.run.warn(format_args!("{}: {message}", self.cx.stage_name()));
    }

    /// A cron job must hear of it by the exit code.
    pub fn report_loss(&self, message: impl Display) {
        self.warn(message);
        self.cx.run.add_failures(self.spec.once.into());
    }

    fn list_at(&self, partitions: &[Partition], at: Offset) -> KafkaResult<TopicPartitionList> {
        self.list(partitions.iter().map(|&partition| (partition, at)))
    }

    fn list(
        &self,
        entries: impl Iterator<Item = (Partition, Offset)>,
    ) -> KafkaResult<TopicPartitionList> {
        let mut list = TopicPartitionList::new();
        for ((topic, number), offset) in entries {
            list.add_partition(&self.spec.topics[topic], number).set_offset(offset)?;
        }
        Ok(list)
    }
}

impl Drop for Member<'_> {
    /// Leaves the group, so that the next run need not wait for this one's session to time out.
    fn drop(&mut self) {
        let deadline = Instant::now() + FAREWELL;
        let is_closing = self.client.close_queue().is_ok();
        while is_closing && !self.client.closed() && Instant::now() < deadline {
            let Some(mut event) = self.connection.queue.poll(Duration::from_millis(2)) else {
                continue;
            };
            // A refusal leaves nothing to do but run into the deadline.
            let _ = match event.notice() {
                Notice::Assign(_) => self.assign(&[]),
                Notice::Revoke(offsets) => self.revoke(&self.partitions(&offsets)),
                _ => Ok(()),
            };
        }
        if is_closing && !self.client.closed() {
            // Dropping the client would wait for the cluster with no limit.
            std::mem::forget(self.client.clone());
        }
    }
}
