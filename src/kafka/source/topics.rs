//! Looks at the topics when the run begins, and notices when one goes or is made again.

use std::time::{Duration, Instant};

use rdkafka::Offset;
use rdkafka::error::KafkaError;

use super::member::Member;
use super::progress::{PartitionProgress, Partitions};
use super::range::Partition;
use super::spec::{ConsumerSpec, FirstOffset};
use crate::base::Result;
use crate::kafka::native::TopicDescription;
use crate::kafka::{Connection, Inquiry};

const CHECK_PERIOD: Duration = Duration::from_secs(2);
const LEADER_PAUSE: Duration = Duration::from_millis(500);

/// Every partition with its topic's id, and with its present end where that matters. If the run is
/// stopped while one has no leader, there are none.
pub fn first_look(member: &Member) -> Result<Partitions> {
    let ConsumerSpec { topics: names, once, start, .. } = member.spec;
    let mut topics = member.connection.find(names)?;
    let mut has_reported = false;
    while !member.cx.run.is_stopping() {
        require_all(names, &topics)?;
        let all = Vec::from_iter(topics.iter().enumerate().flat_map(|(index, topic)| {
            topic.partitions.iter().map(move |&(number, _)| (index, number))
        }));
        let ends = match topics.iter().find(|topic| topic.partitions.is_empty()) {
            Some(topic) => Err(KafkaError::MetadataFetch(topic.error)),
            None if *once || *start == FirstOffset::Latest => member.offsets(&all, Offset::End),
            None => Ok(Default::default()),
        };
        match ends {
            Ok(ends) => {
                let progress = |it: &Partition| {
                    PartitionProgress::new(topics[it.0].id.clone(), ends.get(it).copied())
                };
                return Ok(all.iter().map(|it| (*it, progress(it))).collect());
            }
            Err(error) => member.wait_out(&error)?,
        }
        if !std::mem::replace(&mut has_reported, true) {
            member.warn("waiting for every partition to have a leader");
        }
        std::thread::sleep(LEADER_PAUSE);
        topics = member.describe().unwrap_or(topics);
    }
    Ok(Partitions::default())
}

fn require_all(names: &[String], topics: &[TopicDescription]) -> Result<()> {
    names.iter().zip(topics).try_for_each(|(name, topic)| Connection::require(name, topic))
}

/// librdkafka would carry an offset over to a new topic of the same name, and say nothing.
pub struct TopicWatch {
    inquiry: Option<Inquiry>,
    last_answer: Instant,
    lacks_a_topic: bool,
}

impl TopicWatch {
    pub fn new() -> Self {
        Self { inquiry: None, last_answer: Instant::now(), lacks_a_topic: false }
    }

    /// Whether a topic is now another than the one that is being read. It does not block.
    pub fn sees_a_change(&mut self, member: &Member, partitions: &Partitions) -> Result<bool> {
        let names = &member.spec.topics;
        if self.inquiry.is_none() && self.last_answer.elapsed() > CHECK_PERIOD {
            self.inquiry = Some(Inquiry::new(&member.connection.queue, names)?);
        }
        let Some(topics) = self.inquiry.as_mut().and_then(|it| it.answer(Duration::ZERO)) else {
            return Ok(false);
        };
        (self.inquiry, self.last_answer) = (None, Instant::now());
        let found = require_all(names, &topics);
        let lacked_one = std::mem::replace(&mut self.lacks_a_topic, found.is_err());
        match found {
            Err(error) if member.spec.once => return Err(error),
            Err(error) if !lacked_one => member.warn(format_args!("{error}; waiting for it")),
            Ok(()) if lacked_one => return Ok(true),
            _ => {}
        }
        Ok(partitions.iter().any(|(&(topic, _), progress)| {
            progress.is_assigned
                && topics[topic].id.is_some()
                && topics[topic].id != progress.log.id
        }))
    }
}
