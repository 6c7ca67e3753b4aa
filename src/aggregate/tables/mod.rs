//! Figures by key: the tables under `count` and `summarize`.
//!
//! ```text
//! Part ─▶ ShardedTable ─▶ GroupTable ─┬─▶ KeyTable   key ─▶ its count, or its group's number
//!         (threads, spilling)         └─▶ Columns    for each field, figures by group number
//! ```

mod cells;
mod columns;
pub mod composite;
mod group;
mod groups;
mod numbers;
mod order;
mod part;
mod quantity;
mod ranking;
mod shard;
mod sharded;
mod spec;
mod summary;
#[cfg(test)]
mod tests;
mod values;
mod wide;

pub use group::{Group, GroupRecord, Values, VisitRecord};
pub use order::{ResultSorter, RowOutput, write_sorted};
pub use part::Part;
pub use quantity::{Dimension, Quantity};
pub use spec::{Figure, GroupSpec, Ranking, Sort, Statistic};
pub use summary::Summary;
