//! Hands messages to librdkafka, and acks each receipt once all that was sent before it has arrived.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rdkafka::error::{KafkaError, RDKafkaErrorCode as Code};
use rdkafka::producer::{BaseProducer, BaseRecord, DeliveryResult, ProducerContext};

use crate::base::{Error, Result};
use crate::kafka::native::{EventQueue, Notice};
use crate::kafka::{ClientSettings, Connection};
use crate::topology::Context;
use crate::tuple::{Receipt, Rows};

/// What a message takes on the wire beyond its key and value, at most.
const FRAMING: usize = 100;
/// A wait for the cluster is reported after this long, and then once a minute.
const FIRST_REPORT: Duration = Duration::from_secs(10);
const NEXT_REPORT: Duration = Duration::from_secs(60);
pub(super) const GLANCE: Duration = Duration::from_millis(2);

/// A topic, and the properties of the client that writes to it.
#[derive(Clone)]
pub struct TopicTarget {
    topic: String,
    settings: ClientSettings,
}

impl TopicTarget {
    /// Refuses properties that it cannot honour, without a connection.
    pub fn new(topic: &str, mut settings: ClientSettings) -> Result<Self> {
        let forbidden = [
            ("acks", settings.given("acks").is_some_and(|acks| !["all", "-1"].contains(&acks))),
            ("transactional.id", settings.given("transactional.id").is_some()),
            ("delivery.report.only.error", settings.given("delivery.report.only.error").is_some()),
        ];
        if let Some((key, _)) = forbidden.iter().find(|(_, is_set)| *is_set) {
            return Err(Error::usage(format!(
                "`{key}` cannot be set: tuplekit acks a unit once all replicas have its messages"
            )));
        }
        // Without it, a retry could repeat or reorder messages.
        settings.prefer("enable.idempotence", "true");
        // Java's, so that both send a key to the same partition.
        settings.prefer("partitioner", "murmur2_random");
        settings.prefer("message.timeout.ms", "0");
        let longest = settings.number("message.max.bytes").unwrap_or(0);
        settings.prefer("queue.buffering.max.kbytes", &(16384 + longest / 1024).to_string());
        settings.prefer("allow.auto.create.topics", "false");
        Ok(Self { topic: topic.to_owned(), settings })
    }

    /// The most bytes that a key and a value may have together.
    pub fn limit(&self) -> usize {
        self.settings.number("message.max.bytes").map_or(usize::MAX, |most| most - FRAMING)
    }
}

/// Lets a message carry a number. Deliveries are read from the [`EventQueue`].
struct Numbered;

impl rdkafka::ClientContext for Numbered {}

impl ProducerContext for Numbered {
    type DeliveryOpaque = usize;

    fn delivery(&self, _: &DeliveryResult, _: usize) {}
}

/// The messages that were sent between two receipts.
#[derive(Default)]
struct Shipment {
    undelivered: usize,
    receipt: Option<Receipt>,
}

pub(super) struct Producer {
    destination: TopicTarget,
    cx: Context,
    connection: Connection,
    client: Arc<BaseProducer<Numbered>>,
    /// Oldest first. Only the last has no receipt yet.
    shipments: VecDeque<Shipment>,
    /// The number that the messages of the first shipment carry.
    first_number: usize,
    undelivered: usize,
    report_at: Instant,
}

impl Producer {
    pub fn connect(destination: TopicTarget, cx: &Context) -> Result<Self> {
        let TopicTarget { topic, settings, .. } = &destination;
        let client = Arc::new(settings.create(Numbered)?);
        let connection = Connection::new(EventQueue::of_producer(&client), settings, cx)?;
        let found = connection.find(std::slice::from_ref(topic))?;
        if !matches!(settings.given("allow.auto.create.topics"), Some("true")) {
            found.iter().try_for_each(|found| Connection::require(topic, found))?;
        }
        Ok(Self {
            destination,
            cx: cx.clone(),
            connection,
            client,
            shipments: [Shipment::default()].into(),
            first_number: 0,
            undelivered: 0,
            report_at: Instant::now(),
        })
    }

    /// Sends [encoded](super::encode::Messages) messages. It blocks while librdkafka has no room.
    pub fn send(&mut self, messages: &Rows) -> Result<()> {
        if self.undelivered == 0 {
            self.report_at = Instant::now() + FIRST_REPORT;
        }
        let number = self.first_number + self.shipments.len() - 1;
        for row in 0..messages.len() {
            let (key, value) = (messages.value(row, 0), messages.value(row, 1));
            while !self.try_send(key, value, number)? {
                self.poll(GLANCE)?;
            }
            self.shipments[number - self.first_number].undelivered += 1;
            self.undelivered += 1;
        }
        self.poll(Duration::ZERO)
    }

    fn try_send(&self, key: &[u8], value: &[u8], number: usize) -> Result<bool> {
        let mut message =
            BaseRecord::with_opaque_to(&self.destination.topic, number).payload(value);
        // Messages with an empty key would all go to one partition.
        message.key = Some(key).filter(|key| !key.is_empty());
        match self.client.send(message) {
            Ok(()) => Ok(true),
            // With nothing on its way, the message alone is more than the queue holds.
            Err((KafkaError::MessageProduction(Code::QueueFull), _)) if self.undelivered > 0 => {
                Ok(false)
            }
            Err((error, _)) => Err(self.refused(error)),
        }
    }

    pub fn ack_once_delivered(&mut self, receipt: Receipt) {
        let last = self.shipments.len() - 1;
        self.shipments[last].receipt = Some(receipt);
        self.shipments.push_back(Shipment::default());
    }

    /// Whether a message or a receipt is still waiting.
    pub fn is_busy(&self) -> bool {
        self.undelivered > 0 || self.shipments.len() > 1
    }

    /// Hears of deliveries, waiting up to `timeout` for the first.
    pub fn poll(&mut self, mut timeout: Duration) -> Result<()> {
        while let Some(mut event) = self.connection.queue.poll(std::mem::take(&mut timeout)) {
            let messages = match event.notice() {
                Notice::Delivered(messages) => messages,
                notice => {
                    self.connection.hear(notice)?;
                    continue;
                }
            };
            for message in messages {
                let (number, code) = message.delivery();
                if code != Code::NoError {
                    return Err(self.refused(code));
                }
                self.shipments[number - self.first_number].undelivered -= 1;
                self.undelivered -= 1;
            }
            self.report_at = Instant::now() + FIRST_REPORT;
        }
        let is_done = |first: &mut Shipment| first.undelivered == 0 && first.receipt.is_some();
        while let Some(done) = self.shipments.pop_front_if(is_done) {
            self.first_number += 1;
            done.receipt.into_iter().for_each(Receipt::ack);
        }
        if self.undelivered > 0 && self.report_at < Instant::now() {
            self.report_at = Instant::now() + NEXT_REPORT;
            let cause = self.connection.last_trouble().map(|cause| format!(": {cause}"));
            self.cx.run.warn(format_args!(
                "{}: waiting for the cluster to take {} messages{}",
                self.cx.stage_name(),
                self.undelivered,
                cause.unwrap_or_default()
            ));
        }
        Ok(())
    }

    /// Others of the unit's messages may have arrived, so this is no failure of the unit alone.
    fn refused(&self, cause: impl std::fmt::Display) -> Error {
        Error::stopped(format!("cannot write to `{}`: {cause}", self.destination.topic))
    }
}
