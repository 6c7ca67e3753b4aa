//! Kafka: the source, the sink, and the connection that they share.

mod connection;
mod inquiry;
pub mod native;
mod options;
mod settings;
pub mod sink;
pub mod source;

pub use connection::{Connection, is_refusal};
pub use inquiry::{Inquiry, PATIENCE};
pub use options::ConnectionOptions;
pub use settings::ClientSettings;
