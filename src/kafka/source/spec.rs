//! What is to be read, and the properties that the consumer needs for it.

use super::range::{MessageField, Partition};
use crate::base::{Error, Result};
use crate::kafka::ClientSettings;
use crate::read::Decoding;
use crate::tuple::Fields;

/// Where a partition with nothing committed begins.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum FirstOffset {
    Earliest,
    Latest,
    /// Only `-X auto.offset.reset=error` asks for this.
    #[value(skip)]
    Nowhere,
}

/// The options of `kafka`, checked. Give it to [`KafkaSource::new`](super::KafkaSource::new).
#[derive(Clone)]
pub struct ConsumerSpec {
    pub settings: ClientSettings,
    /// With no name twice.
    pub topics: Vec<String>,
    pub group: Option<String>,
    pub start: FirstOffset,
    pub once: bool,
    pub commits: bool,
    pub fields: Fields,
    pub extras: Vec<MessageField>,
    pub decoding: Decoding,
}

impl ConsumerSpec {
    pub(super) fn configure(&mut self) -> Result<()> {
        let settings = &mut self.settings;
        for key in ["enable.auto.commit", "enable.partition.eof"] {
            if settings.given(key).is_some() {
                return Err(Error::usage(format!(
                    "`{key}` cannot be set: tuplekit commits only what has been acked"
                )));
            }
        }
        let given = |key| settings.given(key).map(str::to_lowercase);
        self.start = match given("auto.offset.reset").as_deref() {
            None => self.start,
            Some("latest" | "largest" | "end") => FirstOffset::Latest,
            Some("error") => FirstOffset::Nowhere,
            Some(_) => FirstOffset::Earliest,
        };
        // A killed consumer keeps its partitions for one session timeout, and the next run waits.
        // Under the newer protocol, the timeout is the broker's to set.
        if given("group.protocol").as_deref() != Some("consumer") {
            settings.prefer("session.timeout.ms", "10000");
        }
        match &self.group {
            Some(group) => settings.prefer("group.id", group),
            None if settings.given("group.id").is_some() => {}
            // A preview commits nothing, and must take no partition from a job.
            None if !self.commits => {
                settings.set("group.id", &format!("tuplekit-preview-{:x}", crate::sys::random()));
            }
            None => {
                return Err(Error::usage(
                    "name this job's consumer group with --group: two jobs in one group each miss \
                     what the other reads. A job that named none before 0.3.0 goes on with \
                     `--group tuplekit`",
                ));
            }
        }
        settings.prefer("fetch.queue.backoff.ms", "5");
        settings.prefer("queued.max.messages.kbytes", "16384");
        settings.set("enable.auto.commit", "false");
        settings.set("enable.auto.offset.store", "false");
        settings.set("enable.partition.eof", "true");
        // Any other value has librdkafka jump over a loss in silence.
        settings.set("auto.offset.reset", "error");
        Ok(())
    }

    pub(super) fn partition(&self, topic: &str, number: i32) -> Partition {
        (self.topics.iter().position(|name| name == topic).unwrap_or(0), number)
    }

    pub(super) fn name(&self, (topic, number): Partition) -> String {
        format!("{} partition {number}", self.topics[topic])
    }
}
