//! Kafka as a sink. Each tuple is a message, and a unit is acked once all replicas have its messages.

mod encode;
mod producer;
mod sink;

pub use encode::{MessageEncoder, MessageFormat};
pub use producer::TopicTarget;
pub use sink::KafkaSink;
