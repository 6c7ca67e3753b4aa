//! What any part may need: errors, globs, and users' text made fit to show.

mod error;
mod glob;
mod metrics;
mod panic;
mod shown;

pub use error::{BadRow, Cause, Error, Fault, OrStop, Remedy, Result};
pub use glob::NameGlob;
pub use metrics::{Metrics, SourceBacklog};
pub use panic::catch_panic;
pub use shown::{Shown, excerpt, plural};
