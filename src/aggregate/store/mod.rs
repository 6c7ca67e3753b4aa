//! Subtotals outside the process: saved by `--state`, or shuffled across a cluster.

mod folder;
mod included;
mod known_topics;
mod saved_figures;
mod saved_words;
pub mod shuffle;
mod state;

pub use folder::StateFolder;
pub use included::Inclusion;
pub use shuffle::ClusterRole;
pub use state::{ClosedWindows, State};
