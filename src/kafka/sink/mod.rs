//! Kafka as a sink. Each tuple is a message, and a unit is acked once all replicas have its messages.

mod encode;
mod messages;
mod producer;

pub use encode::{MessageEncoder, MessageFormat};
pub use messages::KafkaSink;
pub use producer::TopicTarget;
