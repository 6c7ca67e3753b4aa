//! `kafka` and `produce`, against Apache Kafka and an independent client (confluent-kafka).

mod broker;
mod crashes;
mod groups;
mod security;
mod topics;
