//! The properties of one librdkafka client. No message made here shows a value that the user gave.

use std::collections::BTreeMap;

use rdkafka::ClientConfig;
use rdkafka::config::{FromClientConfigAndContext, RDKafkaLogLevel};
use rdkafka::error::KafkaError;
use rdkafka::types::RDKafkaConfRes;

use crate::base::{Error, Result};

/// Second names of the properties that tuplekit itself sets or reads, each with its first.
const ALIASES: [(&str, &str); 5] = [
    ("auto.commit.enable", "enable.auto.commit"),
    ("delivery.timeout.ms", "message.timeout.ms"),
    ("metadata.broker.list", "bootstrap.servers"),
    ("request.required.acks", "acks"),
    ("sasl.mechanisms", "sasl.mechanism"),
];

/// A property whose key holds one of these is kept out of librdkafka's log too.
const SECRETS: [&str; 6] = ["password", "passphrase", "secret", "pem", "username", "config"];

/// The brokers, and the properties that the user and the stage have set.
#[derive(Clone, Default)]
pub struct ClientSettings {
    pub brokers: String,
    given: BTreeMap<String, String>,
    config: ClientConfig,
}

impl ClientSettings {
    pub(super) fn new(brokers: &str) -> Self {
        let mut config = ClientConfig::new();
        config.set("client.id", "tuplekit").set_log_level(RDKafkaLogLevel::Debug);
        Self { brokers: brokers.to_owned(), given: BTreeMap::new(), config }
    }

    /// Takes a property from the user.
    pub(super) fn add(&mut self, key: &str, value: &str) -> Result<()> {
        // librdkafka takes each property of a topic with `topic.` in front, too.
        let is_a_prefix = |rest: &&str| !rest.starts_with("metadata.") && *rest != "blacklist";
        let key = key.strip_prefix("topic.").filter(is_a_prefix).unwrap_or(key);
        let key = ALIASES.iter().find(|(alias, _)| *alias == key).map_or(key, |(_, name)| name);
        if needs_openssl(key, &value.to_lowercase()) && !cfg!(feature = "kafka-tls") {
            return Err(Error::usage(
                "this tuplekit was built without TLS and SCRAM; install it again with \
                 `--features kafka-tls`",
            ));
        }
        check(key, value)?;
        self.config.set(key, value);
        self.given.insert(key.to_owned(), value.to_owned());
        Ok(())
    }

    /// The value that the user gave.
    pub fn given(&self, key: &str) -> Option<&str> {
        self.given.get(key).map(String::as_str)
    }

    /// Sets a property, unless the user has.
    pub fn prefer(&mut self, key: &str, value: &str) {
        if self.given(key).is_none() {
            self.set(key, value);
        }
    }

    pub fn set(&mut self, key: &str, value: &str) {
        self.config.set(key, value);
    }

    /// The value of a numeric property, or librdkafka's default.
    pub fn number(&self, key: &str) -> Option<usize> {
        self.config.create_native_config().ok()?.get(key).ok()?.parse().ok()
    }

    pub fn create<C: rdkafka::ClientContext, T: FromClientConfigAndContext<C>>(
        &self,
        context: C,
    ) -> Result<T> {
        let mut config = self.config.clone();
        config.set("bootstrap.servers", &self.brokers).create_with_context(context).map_err(
            |error| Error::Usage(self.hide(&error.to_string(), |key| key != "group.protocol")),
        )
    }

    /// A text of librdkafka's, fit to be shown.
    pub fn without_secrets(&self, text: &str) -> String {
        self.hide(text, |key| SECRETS.iter().any(|word| key.contains(word)))
    }

    fn hide(&self, text: &str, is_hidden: impl Fn(&str) -> bool) -> String {
        let values = self.given.iter().filter(|(key, value)| is_hidden(key) && !value.is_empty());
        values.fold(text.to_owned(), |text, (_, value)| {
            // Whole words only: the password `a` must not blank every `a` of the message.
            let whole = format!(r"\b{{start-half}}{}\b{{end-half}}", regex::escape(value));
            match regex::Regex::new(&whole) {
                Ok(whole) => whole.replace_all(&text, "(hidden)").into_owned(),
                Err(_) => text.replace(value, "(hidden)"),
            }
        })
    }
}

fn needs_openssl(key: &str, value: &str) -> bool {
    match key {
        "security.protocol" => value.ends_with("ssl"),
        "sasl.mechanism" => value.starts_with("scram") || value == "oauthbearer",
        _ => key.starts_with("ssl."),
    }
}

/// Asks librdkafka whether it takes one property.
fn check(key: &str, value: &str) -> Result<()> {
    let refusal = |value: &str| match ClientConfig::new().set(key, value).create_native_config() {
        Ok(_) => None,
        Err(KafkaError::ClientConfig(kind, reason, ..)) => Some((Some(kind), reason)),
        Err(_) => Some((None, "it holds a NUL".to_owned())),
    };
    let is_shaped_like_a_key = key.contains('.')
        && key.bytes().all(|byte| byte.is_ascii_lowercase() || b"._".contains(&byte));
    Err(Error::Usage(match refusal(value) {
        None => return Ok(()),
        Some((Some(RDKafkaConfRes::RD_KAFKA_CONF_UNKNOWN) | None, _)) if !is_shaped_like_a_key => {
            "librdkafka has no property of that name".to_owned()
        }
        // A reason that another value gets too cannot be quoting this one.
        Some(found) if refusal("?").as_ref() == Some(&found) => {
            format!("librdkafka refuses `{key}`: {}", found.1)
        }
        Some(_) => format!("librdkafka refuses that value of `{key}`"),
    }))
}
