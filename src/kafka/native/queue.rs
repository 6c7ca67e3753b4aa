//! A client's queue of events. Whatever is read from an event borrows from it, an event from its
//! queue, and a queue keeps its client alive.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::ptr::{null, null_mut};
use std::sync::Arc;
use std::time::Duration;

use rdkafka::TopicPartitionList;
use rdkafka::bindings as c;
use rdkafka::consumer::{BaseConsumer, Consumer};
use rdkafka::error::RDKafkaErrorCode as Code;
use rdkafka::producer::{BaseProducer, Producer, ProducerContext};

use super::pointers::{Owned, items, text};

/// Takes the place of the crate's `poll`, which must not be called on the same client.
pub struct EventQueue {
    pub(super) queue: Owned<c::rd_kafka_queue_t>,
    pub(super) client: *mut c::rd_kafka_t,
    owner: Arc<dyn Send + Sync>,
}

// SAFETY: librdkafka's clients and queues may be used from any thread.
unsafe impl Send for EventQueue {}

impl EventQueue {
    /// The consumer must have a `group.id`.
    pub fn of_consumer(consumer: &Arc<BaseConsumer>) -> Option<Self> {
        Self::new(consumer.clone(), consumer.client().native_ptr(), c::rd_kafka_queue_get_consumer)
    }

    pub fn of_producer<C: ProducerContext + 'static>(
        producer: &Arc<BaseProducer<C>>,
    ) -> Option<Self> {
        Self::new(producer.clone(), producer.client().native_ptr(), c::rd_kafka_queue_get_main)
    }

    /// An empty queue of the same client.
    pub(super) fn sibling(&self) -> Option<Self> {
        Self::new(self.owner.clone(), self.client, c::rd_kafka_queue_new)
    }

    fn new(
        owner: Arc<dyn Send + Sync>,
        client: *mut c::rd_kafka_t,
        get: unsafe extern "C" fn(*mut c::rd_kafka_t) -> *mut c::rd_kafka_queue_t,
    ) -> Option<Self> {
        // SAFETY: `owner` keeps the client alive, and is dropped after the queue.
        let queue = Owned(unsafe { get(client) }, c::rd_kafka_queue_destroy);
        (!queue.0.is_null()).then_some(Self { queue, client, owner })
    }

    #[inline]
    pub fn poll(&self, timeout: Duration) -> Option<ClientEvent<'_>> {
        let millis = timeout.as_millis().try_into().unwrap_or(i32::MAX);
        // SAFETY: the queue is alive.
        let event = unsafe { c::rd_kafka_queue_poll(self.queue.0, millis) };
        (!event.is_null())
            .then(|| ClientEvent(Owned(event, c::rd_kafka_event_destroy), PhantomData))
    }

    /// Starts a commit. If it starts, its outcome comes as [`Notice::Committed`].
    pub fn commit(&self, offsets: &TopicPartitionList) -> Code {
        // SAFETY: the client and the queue are alive, and the list is copied.
        unsafe {
            c::rd_kafka_commit_queue(self.client, offsets.ptr(), self.queue.0, None, null_mut())
        }
        .into()
    }
}

/// One event, which [`ClientEvent::notice`] reads.
pub struct ClientEvent<'queue>(
    pub(super) Owned<c::rd_kafka_event_t>,
    PhantomData<&'queue EventQueue>,
);

/// A topic, a partition and an offset for each entry of a list that has no error of its own.
pub type Offsets = Vec<(String, i32, i64)>;

/// What an event says.
pub enum Notice<'event> {
    Fetched(Message<'event>),
    /// The outcome of messages that were produced.
    Delivered(Vec<Message<'event>>),
    /// The replica that is being read has nothing from this offset on.
    End {
        topic: String,
        partition: i32,
        offset: i64,
    },
    Assign(Offsets),
    Revoke(Offsets),
    /// The offsets that the group now has, and the error of any that it refused.
    Committed(Offsets, Code),
    Trouble {
        code: Code,
        reason: Cow<'event, str>,
        is_fatal: bool,
    },
    Log(Cow<'event, str>),
    Other,
}

impl ClientEvent<'_> {
    #[inline]
    pub fn notice(&mut self) -> Notice<'_> {
        let event = self.0.0;
        // SAFETY: each accessor is called for the type of event that it is documented for, and
        // what it returns belongs to the event, but for the partition, which is freed here.
        unsafe {
            let next_message = || c::rd_kafka_event_message_next(event).as_ref().map(Message);
            let code = || Code::from(c::rd_kafka_event_error(event));
            let list = || entries(c::rd_kafka_event_topic_partition_list(event));
            match c::rd_kafka_event_type(event) {
                c::RD_KAFKA_EVENT_FETCH => next_message().map_or(Notice::Other, Notice::Fetched),
                c::RD_KAFKA_EVENT_DR => {
                    Notice::Delivered(std::iter::from_fn(next_message).collect())
                }
                c::RD_KAFKA_EVENT_REBALANCE if code() == Code::AssignPartitions => {
                    Notice::Assign(list().0)
                }
                c::RD_KAFKA_EVENT_REBALANCE => Notice::Revoke(list().0),
                c::RD_KAFKA_EVENT_OFFSET_COMMIT if code() == Code::NoError => {
                    let (offsets, refusal) = list();
                    Notice::Committed(offsets, refusal)
                }
                c::RD_KAFKA_EVENT_OFFSET_COMMIT => Notice::Committed(Vec::new(), code()),
                c::RD_KAFKA_EVENT_ERROR if code() == Code::PartitionEOF => {
                    let place = c::rd_kafka_event_topic_partition(event);
                    let place = Owned(place, c::rd_kafka_topic_partition_destroy);
                    place.0.as_ref().map_or(Notice::Other, |place| Notice::End {
                        topic: text(place.topic).into_owned(),
                        partition: place.partition,
                        offset: place.offset,
                    })
                }
                c::RD_KAFKA_EVENT_ERROR => Notice::Trouble {
                    code: code(),
                    reason: text(c::rd_kafka_event_error_string(event)),
                    is_fatal: c::rd_kafka_event_error_is_fatal(event) != 0,
                },
                c::RD_KAFKA_EVENT_LOG => {
                    let (mut facility, mut line, mut level) = (null(), null(), 0);
                    c::rd_kafka_event_log(event, &mut facility, &mut line, &mut level);
                    Notice::Log(text(line))
                }
                _ => Notice::Other,
            }
        }
    }
}

/// The sound entries of a list, and the error of the first other one.
///
/// # Safety
/// `list` is null or valid.
unsafe fn entries(list: *const c::rd_kafka_topic_partition_list_t) -> (Offsets, Code) {
    let all = unsafe { list.as_ref().and_then(|list| items(list.elems, list.cnt as usize)) };
    let (sound, refused): (Vec<&c::rd_kafka_topic_partition_t>, Vec<_>) =
        all.unwrap_or_default().iter().partition(|entry| Code::from(entry.err) == Code::NoError);
    let sound = sound
        .iter()
        .map(|entry| (unsafe { text(entry.topic) }.into_owned(), entry.partition, entry.offset));
    (sound.collect(), refused.first().map_or(Code::NoError, |entry| entry.err.into()))
}

/// A message that was fetched or produced.
pub struct Message<'event>(&'event c::rd_kafka_message_t);

// SAFETY, for each block: the pointers are the message's own, and last as long as its event.
impl Message<'_> {
    /// A tombstone has none.
    pub fn value(&self) -> Option<&[u8]> {
        unsafe { items(self.0.payload.cast(), self.0.len) }
    }

    pub fn key(&self) -> Option<&[u8]> {
        unsafe { items(self.0.key.cast(), self.0.key_len) }
    }

    pub fn topic(&self) -> Cow<'_, str> {
        unsafe { text(c::rd_kafka_topic_name(self.0.rkt)) }
    }

    pub fn partition(&self) -> i32 {
        self.0.partition
    }

    pub fn offset(&self) -> i64 {
        self.0.offset
    }

    pub fn epoch_millis(&self) -> Option<i64> {
        Some(unsafe { c::rd_kafka_message_timestamp(self.0, null_mut()) }).filter(|&time| time >= 0)
    }

    /// Of a message that was produced: the number that it was sent with, and its fate.
    pub fn delivery(&self) -> (usize, Code) {
        (self.0._private.addr(), self.0.err.into())
    }
}
