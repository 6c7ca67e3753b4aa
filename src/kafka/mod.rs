//! What reading and writing Kafka share: the options that reach a cluster, and its troubles.

mod connection;
mod inquiry;
mod options;
mod settings;

pub use connection::{Connection, is_refusal};
pub use inquiry::{Inquiry, PATIENCE};
pub use options::ConnectionOptions;
pub use settings::ClientSettings;
