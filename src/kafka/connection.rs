//! One client's dealings with its cluster. An outage is waited out, once the cluster has answered
//! at all. What waiting cannot cure stops the run, with the broker's own cause.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use rdkafka::error::RDKafkaErrorCode as Code;

use super::native::{EventQueue, Notice, TopicDescription};
use super::{ClientSettings, Inquiry, PATIENCE};
use crate::base::{Error, Result};
use crate::topology::Context;

/// How long the first answer may take, if no connection has failed meanwhile.
const FIRST_PATIENCE: Duration = Duration::from_secs(20);
const GLANCE: Duration = Duration::from_millis(2);

/// A client's events, and what is needed to report on them.
pub struct Connection {
    pub queue: EventQueue,
    cx: Context,
    settings: ClientSettings,
    last_trouble: RefCell<Option<String>>,
}

impl Connection {
    pub fn new(queue: Option<EventQueue>, settings: &ClientSettings, cx: &Context) -> Result<Self> {
        let queue = queue.ok_or_else(|| Error::usage("`group.id` cannot be empty"))?;
        Ok(Self { queue, cx: cx.clone(), settings: settings.clone(), last_trouble: None.into() })
    }

    /// The first question of a run. Each topic comes with its own error, if it has one.
    pub fn find(&self, topics: &[String]) -> Result<Vec<TopicDescription>> {
        let (mut inquiry, started) = (Inquiry::new(&self.queue, topics)?, Instant::now());
        let patience = || if self.last_trouble().is_some() { PATIENCE } else { FIRST_PATIENCE };
        while started.elapsed() < patience() {
            if let Some(topics) = inquiry.answer(GLANCE) {
                return Ok(topics);
            }
            while let Some(mut event) = self.queue.poll(Duration::ZERO) {
                match event.notice() {
                    // Later on, this may be no more than a broker that went down in a handshake.
                    Notice::Trouble { code: Code::SSL, reason, .. } => {
                        return Err(Error::Stopped(self.settings.without_secrets(&reason)));
                    }
                    notice => self.hear(notice)?,
                }
            }
        }
        let cause = self.last_trouble().unwrap_or_else(|| "it does not answer".to_owned());
        Err(Error::stopped(format!("cannot reach a broker at {}: {cause}", self.settings.brokers)))
    }

    /// Refuses a topic that is missing or forbidden.
    pub fn require(name: &str, topic: &TopicDescription) -> Result<()> {
        match topic.error {
            Code::UnknownTopicOrPartition | Code::UnknownTopic => Err(Error::stopped(format!(
                "unknown topic `{name}`: the cluster has none of that name"
            ))),
            code if is_refusal(code) => Err(Error::stopped(format!("topic `{name}`: {code}"))),
            _ => Ok(()),
        }
    }

    /// Deals with a notice that is neither about messages nor about the group.
    pub fn hear(&self, notice: Notice) -> Result<()> {
        let stage = self.cx.stage_name();
        match notice {
            Notice::Log(line) => {
                let line = self.settings.without_secrets(&line);
                self.cx.run.trace(format_args!("{stage}: librdkafka: {line}"));
            }
            Notice::Trouble { code, reason, is_fatal } => {
                let reason = self.settings.without_secrets(&reason);
                if is_fatal || is_refusal(code) {
                    return Err(Error::stopped(format!("{code}: {reason}")));
                }
                self.cx.run.trace(format_args!("{stage}: {reason}; waiting"));
                if code != Code::AllBrokersDown {
                    self.last_trouble.replace(Some(reason));
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub fn last_trouble(&self) -> Option<String> {
        self.last_trouble.borrow().clone()
    }
}

/// Whether asking again would get the same answer.
pub fn is_refusal(code: Code) -> bool {
    matches!(
        code,
        Code::Authentication
            | Code::AutoOffsetReset
            | Code::BadCompression
            | Code::BadMessage
            | Code::ClusterAuthorizationFailed
            | Code::Fatal
            | Code::FencedInstanceId
            | Code::GroupAuthorizationFailed
            | Code::GroupMaxSizeReached
            | Code::InconsistentGroupProtocol
            | Code::InvalidCommitOffsetSize
            | Code::InvalidGroupId
            | Code::InvalidSessionTimeout
            | Code::InvalidTopic
            | Code::NotImplemented
            | Code::OffsetMetadataTooLarge
            | Code::SaslAuthenticationFailed
            | Code::TopicAuthorizationFailed
            | Code::UnreleasedInstanceId
            | Code::UnsupportedAssignor
            | Code::UnsupportedCompressionType
            | Code::UnsupportedFeature
            | Code::UnsupportedVersion
    )
}
