//! The two parts of librdkafka that the `rdkafka` crate leaves out: the topic and offset at which
//! a partition ended, and a topic's id.
#![allow(unsafe_code)]

mod pointers;
mod queue;
mod topics;

pub use queue::{EventQueue, Message, Notice, Offsets};
pub use topics::{TopicDescription, TopicsRequest};
