//! Kafka as a source. A unit is a range of one partition, and only the acked prefix is committed.
//!
//! ```text
//!  cluster ◀─▶ consumer ── ranges ──▶ sender ── units ──▶ the next stage
//!                 ▲                                            │
//!                 └─────────────────── acks ───────────────────┘
//! ```
//!
//! A slow stage blocks the sender. The consumer has a thread of its own, so it stays in its group
//! and commits meanwhile.

mod assignment;
mod commits;
mod consumer;
mod lag;
mod member;
mod progress;
mod range;
mod sender;
mod spec;
mod topics;

pub use range::MessageField;
pub use sender::KafkaSource;
pub use spec::{ConsumerSpec, FirstOffset};
