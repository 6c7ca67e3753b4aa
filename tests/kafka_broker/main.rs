//! `kafka` and `produce`, against Apache Kafka and an independent client (confluent-kafka).

#![cfg(feature = "kafka")]

#[path = "../common/mod.rs"]
mod common;
#[path = "../streams/mod.rs"]
mod streams;

mod broker;
mod crashes;
mod groups;
mod security;
mod topics;
