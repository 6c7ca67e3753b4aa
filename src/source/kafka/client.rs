//! The librdkafka client: its settings, what it finds at the start, and what it reports later.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use rdkafka::consumer::{BaseConsumer, Consumer, ConsumerContext, Rebalance};
use rdkafka::error::KafkaError;
use rdkafka::{ClientConfig, ClientContext, TopicPartitionList};

use crate::sys::lock;
use crate::tuple::{Error, Result};

/// How long the broker has to answer one question.
pub const PATIENCE: Duration = Duration::from_secs(5);

/// A topic's position among those asked for, and a partition of it.
pub type Partition = (usize, i32);

/// Partitions by the names of their topics.
type Named = Vec<(String, i32)>;

pub struct Settings {
    pub topics: Vec<String>,
    pub brokers: String,
    /// For librdkafka, in rising order of precedence. Any value may be a secret.
    pub properties: Vec<(String, String)>,
}

/// What the client's callbacks leave for the consumer's loop.
#[derive(Default)]
pub struct Notices {
    /// Partitions that were assigned (true) or revoked.
    pub rebalances: Mutex<Vec<(bool, Named)>>,
    pub last_error: Mutex<String>,
}

impl ClientContext for Notices {
    fn error(&self, _: KafkaError, reason: &str) {
        if !reason.contains("brokers are down") {
            *lock(&self.last_error) = reason.to_owned();
        }
    }
}

impl ConsumerContext for Notices {
    fn post_rebalance(&self, _: &BaseConsumer<Self>, rebalance: &Rebalance) {
        let names = |list: &TopicPartitionList| {
            list.elements()
                .iter()
                .map(|entry| (entry.topic().to_owned(), entry.partition()))
                .collect()
        };
        match rebalance {
            Rebalance::Assign(list) => lock(&self.rebalances).push((true, names(list))),
            Rebalance::Revoke(list) => lock(&self.rebalances).push((false, names(list))),
            Rebalance::Error(_) => {}
        }
    }
}

pub type Client = BaseConsumer<Notices>;

impl Settings {
    /// A topic's position among those asked for.
    pub fn position(&self, name: &str) -> usize {
        self.topics.iter().position(|topic| topic == name).unwrap_or(0)
    }

    pub fn starts_at_latest(&self) -> bool {
        self.properties
            .iter()
            .rfind(|(key, _)| key == "auto.offset.reset")
            .is_some_and(|(_, value)| value == "latest")
    }

    /// Checks the properties, without a connection.
    pub fn config(&self) -> Result<ClientConfig> {
        let mut config = ClientConfig::new();
        // A killed consumer keeps its partitions for one session timeout, and the next run waits.
        let defaults = [
            ("client.id", "tuplekit"),
            ("session.timeout.ms", "10000"),
            ("fetch.queue.backoff.ms", "5"),
            ("queued.max.messages.kbytes", "16384"),
        ];
        for (key, value) in defaults
            .into_iter()
            .chain(self.properties.iter().map(|(key, value)| (&**key, &**value)))
        {
            if ["enable.auto.commit", "auto.commit.enable", "enable.partition.eof"].contains(&key) {
                return Err(Error::usage(format!(
                    "`{key}` cannot be set: tuplekit commits only what has been acked"
                )));
            }
            let asks_for_tls = key.starts_with("ssl.")
                || (key == "security.protocol" && value.to_lowercase().ends_with("ssl"));
            if asks_for_tls && !cfg!(feature = "kafka-tls") {
                return Err(Error::usage(
                    "this tuplekit was built without TLS; install it again with \
                     `--features kafka-tls`",
                ));
            }
            config.set(key, value);
        }
        config
            .set("bootstrap.servers", &self.brokers)
            .set("enable.auto.commit", "false")
            .set("enable.partition.eof", "true");
        match config.create_native_config() {
            Err(KafkaError::ClientConfig(_, problem, key, value)) => {
                let problem = if value.is_empty() {
                    problem
                } else {
                    problem.replace(&format!("\"{value}\""), "(hidden)")
                };
                Err(Error::usage(format!("librdkafka refuses `{key}`: {problem}")))
            }
            _ => Ok(config),
        }
    }

    /// Connects, and gives each partition's present end.
    pub fn connect(&self) -> Result<(Client, HashMap<Partition, i64>)> {
        let client: Client =
            self.config()?.create_with_context(Notices::default()).map_err(Error::usage)?;
        let unreachable = |error: KafkaError| {
            (0..5).for_each(|_| drop(client.poll(Duration::ZERO)));
            Error::stopped(format!(
                "cannot reach a broker at {}: {error} {}",
                self.brokers,
                lock(&client.context().last_error)
            ))
        };
        let mut ends = HashMap::new();
        for (index, topic) in self.topics.iter().enumerate() {
            let metadata = client.fetch_metadata(Some(topic), PATIENCE).map_err(unreachable)?;
            let found = metadata
                .topics()
                .iter()
                .find(|found| found.name() == topic && !found.partitions().is_empty());
            let found = found.ok_or_else(|| {
                Error::stopped(format!(
                    "unknown topic `{topic}`: the broker has none of that name that this client \
                     may read"
                ))
            })?;
            for partition in found.partitions() {
                ends.insert(
                    (index, partition.id()),
                    client
                        .fetch_watermarks(topic, partition.id(), PATIENCE)
                        .map_err(unreachable)?
                        .1,
                );
            }
        }
        client
            .subscribe(&Vec::from_iter(self.topics.iter().map(String::as_str)))
            .map_err(unreachable)?;
        Ok((client, ends))
    }
}
