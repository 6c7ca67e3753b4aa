//! Asks the cluster about topics, without blocking.

use std::ffi::CString;
use std::ptr::null_mut;
use std::time::Duration;

use rdkafka::bindings as c;
use rdkafka::error::RDKafkaErrorCode as Code;

use super::EventQueue;
use super::pointers::{Owned, items};

/// What the cluster knows of one topic.
pub struct TopicDescription {
    /// A topic that is made again gets another. Brokers older than Kafka 2.8 give none.
    pub id: Option<String>,
    /// Each partition's number, and whether it has a leader.
    pub partitions: Vec<(i32, bool)>,
    pub error: Code,
}

/// A question about some topics, which may be put to several brokers.
pub struct TopicsRequest {
    names: Vec<CString>,
    answers: EventQueue,
}

impl TopicsRequest {
    /// The names must differ, and hold no NUL.
    pub fn new(client: &EventQueue, topics: &[String]) -> Option<Self> {
        let names = topics.iter().map(|name| CString::new(&**name).ok()).collect::<Option<_>>()?;
        Some(Self { names, answers: client.sibling()? })
    }

    /// The ids of the brokers that the client has heard of.
    pub fn brokers(&self) -> Vec<i32> {
        // SAFETY: the client is alive, and the array is ours to free.
        unsafe {
            let mut count = 0;
            let array = c::rd_kafka_brokers_learned_ids(self.answers.client, &mut count);
            let ids = items(array, count).unwrap_or_default().to_vec();
            c::rd_kafka_mem_free(self.answers.client, array.cast());
            ids
        }
    }

    /// Asks a broker, or else the controller. An answer comes within `timeout`, if only an error.
    pub fn send(&self, broker: Option<i32>, timeout: Duration) {
        let mut names = Vec::from_iter(self.names.iter().map(|name| name.as_ptr()));
        let (client, millis) = (self.answers.client, timeout.as_millis().try_into().unwrap_or(0));
        // SAFETY: the client is alive, and copies the names and the options.
        unsafe {
            let topics =
                c::rd_kafka_TopicCollection_of_topic_names(names.as_mut_ptr(), names.len());
            let topics = Owned(topics, c::rd_kafka_TopicCollection_destroy);
            let any = c::rd_kafka_admin_op_t::RD_KAFKA_ADMIN_OP_ANY;
            let options =
                Owned(c::rd_kafka_AdminOptions_new(client, any), c::rd_kafka_AdminOptions_destroy);
            c::rd_kafka_AdminOptions_set_request_timeout(options.0, millis, null_mut(), 0);
            if let Some(broker) = broker {
                c::rd_kafka_AdminOptions_set_broker(options.0, broker, null_mut(), 0);
            }
            c::rd_kafka_DescribeTopics(client, topics.0, options.0, self.answers.queue.0);
        }
    }

    /// The topics in the order asked for, if the answer comes within `timeout`.
    pub fn answer(&self, timeout: Duration) -> Option<Result<Vec<TopicDescription>, Code>> {
        let event = self.answers.poll(timeout)?;
        // SAFETY: the result and all that it points to belong to the event, which outlives them.
        unsafe {
            let code = Code::from(c::rd_kafka_event_error(event.0.0));
            let result = c::rd_kafka_event_DescribeTopics_result(event.0.0);
            if code != Code::NoError || result.is_null() {
                return Some(Err(code));
            }
            let mut count = 0;
            let topics = c::rd_kafka_DescribeTopics_result_topics(result, &mut count);
            let topics = items(topics, count).unwrap_or_default();
            let described = self.names.iter().map(|name| {
                let found = topics.iter().find(|&&topic| {
                    std::ffi::CStr::from_ptr(c::rd_kafka_TopicDescription_name(topic)) == &**name
                });
                found.map(|&topic| read(topic)).ok_or(Code::UnknownTopic)
            });
            Some(described.collect())
        }
    }
}

/// # Safety
/// `topic` is valid.
unsafe fn read(topic: *const c::rd_kafka_TopicDescription_t) -> TopicDescription {
    unsafe {
        let id = c::rd_kafka_TopicDescription_topic_id(topic);
        let high = c::rd_kafka_Uuid_most_significant_bits(id);
        let low = c::rd_kafka_Uuid_least_significant_bits(id);
        let mut count = 0;
        let partitions = c::rd_kafka_TopicDescription_partitions(topic, &mut count);
        let partitions = items(partitions, count).unwrap_or_default().iter().map(|&partition| {
            let has_leader = !c::rd_kafka_TopicPartitionInfo_leader(partition).is_null();
            (c::rd_kafka_TopicPartitionInfo_partition(partition), has_leader)
        });
        TopicDescription {
            id: ((high, low) != (0, 0)).then(|| format!("{high:016x}{low:016x}")),
            partitions: partitions.collect(),
            error: c::rd_kafka_error_code(c::rd_kafka_TopicDescription_error(topic)).into(),
        }
    }
}
