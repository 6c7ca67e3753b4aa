//! From units to results: a [`Barrier`] admits units whole, and a [`Policy`] decides when what they
//! add up to is emitted.

mod at_end;
mod barrier;
mod results;
mod rounds;
mod running;
mod saved;
mod sliding;
mod sorted_list;
mod temporary_panes;
mod total;
mod windowed;

pub use at_end::AtEnd;
pub use barrier::{Barrier, Contribution, Policy};
pub use results::Results;
pub use running::Running;
pub use saved::SavedTotal;
pub use temporary_panes::TemporaryPanes;
pub use total::Total;
pub use windowed::{ReportFolder, Windowed};
