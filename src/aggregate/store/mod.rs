//! Subtotals outside the process: saved by `--state`, or shuffled across a cluster.

mod folder;
mod included;
mod known_topics;
mod saved_figures;
mod saved_panes;
mod saved_words;
pub mod shuffle;
mod state;

pub use folder::StateFolder;
pub use saved_panes::SavedPanes;
pub use shuffle::ClusterRole;
pub use state::State;
