//! Where results go. A sink acks a unit once its result is safe.

mod appended;
mod collector;
mod delivery;
mod negotiated;
mod page;
mod plain;
mod reported;
mod reports;
mod screen;

pub use appended::Appended;
pub use collector::{CollectedRows, ResultCollector};
pub use negotiated::Handshake;
pub use page::WholePage;
pub use plain::Plain;
pub use reported::SkipReported;
pub use reports::Reports;
