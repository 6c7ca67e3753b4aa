//! Keeps each unit's messages until its verdict, since a message cannot be taken back.

use std::collections::HashMap;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};

use super::TopicTarget;
use super::encode::Messages;
use super::producer::{GLANCE, Producer};
use crate::base::{Error, Result};
use crate::spill::{Budget, Spool};
use crate::topology::{Context, Msg, Sink};
use crate::tuple::{AckId, Flow, Receipt, Shape, Units, Verdict};

/// How often an idle sink reads librdkafka's log.
const REST: Duration = Duration::from_millis(500);

type Decision = (AckId, Verdict);

/// The sink behind `produce`. It takes what a [`MessageEncoder`](super::MessageEncoder) makes.
pub struct KafkaSink {
    destination: TopicTarget,
    /// A pipe is one unit that may never end, so its messages go as they come.
    sends_at_once: bool,
    producer: Option<Producer>,
    unsent: HashMap<AckId, Spool>,
    sealed: HashMap<AckId, Receipt>,
    verdicts: (Sender<Decision>, Receiver<Decision>),
}

impl KafkaSink {
    pub fn new(destination: TopicTarget, input: &Shape) -> Self {
        Self {
            destination,
            sends_at_once: input.units == Units::Stream && input.flow != Flow::Finite,
            producer: None,
            unsent: HashMap::new(),
            sealed: HashMap::new(),
            verdicts: crossbeam_channel::unbounded(),
        }
    }

    fn producer(&mut self) -> Result<&mut Producer> {
        self.producer.as_mut().ok_or_else(|| Error::stopped("was not started"))
    }

    fn send_accepted(&mut self) -> Result<()> {
        while let Ok((id, verdict)) = self.verdicts.1.try_recv() {
            let (messages, Some(receipt)) = (self.unsent.remove(&id), self.sealed.remove(&id))
            else {
                continue;
            };
            if verdict == Verdict::Rejected {
                receipt.abort();
                continue;
            }
            if let Some(mut batches) = messages.map(Spool::into_records) {
                while batches.advance()? {
                    self.producer()?.send(batches.payload())?;
                }
            }
            self.producer()?.ack_once_delivered(receipt);
        }
        Ok(())
    }

    fn is_busy(&self) -> bool {
        !self.sealed.is_empty() || self.producer.as_ref().is_some_and(Producer::is_busy)
    }
}

impl Sink for KafkaSink {
    fn start(&mut self, cx: &Context) -> Result<()> {
        self.producer = Some(Producer::connect(self.destination.clone(), cx)?);
        Ok(())
    }

    fn write(&mut self, _: &Context, msg: Msg) -> Result<()> {
        match msg {
            Msg::Open(_) => {}
            Msg::Data(unit, _) if unit.is_failed() => {}
            Msg::Data(unit, batch) => {
                let Messages(messages) = batch.into_private()?;
                if self.sends_at_once {
                    return self.producer()?.send(&messages);
                }
                let spool = self.unsent.entry(unit.id());
                let spool = spool.or_insert_with(|| Spool::new(Budget::process()));
                spool.push(&[], &messages)?;
                spool.close_chunk()?;
            }
            Msg::Seal(mut receipt) => {
                let (id, verdicts) = (receipt.unit().id(), self.verdicts.0.clone());
                receipt.hold();
                receipt
                    .unit()
                    .on_verdict(move |verdict| verdicts.send((id, verdict)).unwrap_or(()));
                self.sealed.insert(id, receipt);
            }
            Msg::Abort(receipt) => {
                self.unsent.remove(&receipt.unit().id());
                receipt.abort();
            }
            Msg::End => {
                while self.is_busy() {
                    self.send_accepted()?;
                    self.producer()?.poll(GLANCE)?;
                }
            }
        }
        self.send_accepted()
    }

    fn idle(&mut self, _: &Context) -> Result<Duration> {
        self.send_accepted()?;
        self.producer()?.poll(Duration::ZERO)?;
        Ok(if self.is_busy() { GLANCE } else { REST })
    }
}
