//! The sink behind `produce`.

use std::time::Duration;

use super::TopicTarget;
use super::producer::{GLANCE, Producer};
use crate::base::{Error, Result};
use crate::topology::{Context, Msg, Sink};

/// How often an idle sink reads librdkafka's log.
const REST: Duration = Duration::from_millis(500);

/// Sends what a [`MessageEncoder`](super::MessageEncoder) makes.
pub struct KafkaSink {
    destination: TopicTarget,
    producer: Option<Producer>,
}

impl KafkaSink {
    /// Makes no producer yet, so that planning needs no broker.
    pub fn new(destination: TopicTarget) -> Self {
        Self { destination, producer: None }
    }

    fn producer(&mut self) -> Result<&mut Producer> {
        self.producer.as_mut().ok_or_else(|| Error::stopped("was not started"))
    }
}

impl Sink for KafkaSink {
    fn start(&mut self, cx: &Context) -> Result<()> {
        self.producer = Some(Producer::connect(self.destination.clone(), cx)?);
        Ok(())
    }

    fn write(&mut self, _: &Context, msg: Msg) -> Result<()> {
        let producer = self.producer()?;
        match msg {
            Msg::Open(_) => {}
            Msg::Data(unit, _) if unit.is_failed() => {}
            Msg::Data(_, batch) => producer.send(&batch.into_rows()?)?,
            Msg::Seal(receipt) => producer.ack_once_delivered(receipt),
            Msg::Abort(receipt) => receipt.abort(),
            Msg::End => {
                while producer.is_busy() {
                    producer.poll(GLANCE)?;
                }
            }
        }
        Ok(())
    }

    fn idle(&mut self, _: &Context) -> Result<Duration> {
        let producer = self.producer()?;
        producer.poll(Duration::ZERO)?;
        Ok(if producer.is_busy() { GLANCE } else { REST })
    }
}
