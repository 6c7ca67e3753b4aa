//! Kafka as a source. A unit is a range of one partition, and only the acked prefix is committed.

mod client;
mod consumer;
mod offsets;
mod range;

pub use client::Settings;
pub use consumer::KafkaSource;
pub use range::Extra;
