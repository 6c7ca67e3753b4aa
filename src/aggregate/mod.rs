//! Aggregates: what `count`, `summarize` and `sort` have in common.
//!
//! ```text
//! rows ─▶ N × PartialAggregate ─┬─▶ the result of each file
//!                               └─▶ Barrier ─▶ a Policy ─▶ a total, running totals or windows
//! ```
//!
//! Parallel tasks add a unit's rows to subtotals, and merge those at its seal. The result of a
//! file is emitted there. For a total the subtotal goes on to the one barrier, which admits a unit
//! whole or not at all.
//!
//! | Folder | Job |
//! |---|---|
//! | `tables/` | Figures by key, in memory or spilled, and their order |
//! | `time/` | Which window a row is in, and when a window closes |
//! | `emit/` | The barrier, and when results are emitted |
//! | `ledger/` | `--state`: saved totals, and the files that are in them |
//! | `weights/` | Shares and tf-idf, from counts |

mod build;
mod emit;
mod heading;
mod ledger;
mod overflow;
mod panes;
mod partial;
mod shuffle;
mod sort;
mod spec;
mod subtotal;
mod tables;
mod time;
pub mod weights;

pub use emit::ReportFolder;
pub use ledger::{
    ArrivalRules, Manifest, Recipe, SameBytes, SameName, SavedLedger, StateFolder, StatePlan,
    sheet_rows,
};
pub use shuffle::ClusterRole;
pub use sort::SortSpec;
pub use spec::{AggregateSpec, Timing};
pub use tables::{Figure, GroupSpec, Ranking, Sort, Statistic};
pub use time::{Clock, Lag, WindowLength, Windows};
