//! Where results go. A sink acks a unit once its result is safe.

mod appended;
mod collector;
mod delivery;
mod document;
mod negotiated;
mod plain;
mod reported;
mod reports;
mod screen;

pub use appended::Appended;
pub use collector::{CollectedRows, ResultCollector};
pub use document::WholeDocument;
pub use negotiated::Handshake;
pub use plain::Plain;
pub use reported::SkipReported;
pub use reports::Reports;
