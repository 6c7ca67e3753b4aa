//! Where results go. A sink acks a unit once its result is safe.

mod delivery;
mod negotiated;
mod plain;
mod reports;

pub use negotiated::Handshake;
pub use plain::Plain;
pub use reports::Reports;
