//! The engine: it runs a graph of nodes, and knows them only through the traits in `work.rs`.
//!
//! Every edge carries an ordered stream of [`Msg`]. A node works on it in one of four ways:
//!
//! ```text
//!  Source        Ordered            Parallel, fused                  Actor
//! ┌──────┐ call ┌───────┐ deal ┌─▶ [ split ─▶ count ] ─┐ collect   ┌───────┐
//! │ read ├─────▶│  cut  ├──────┼─▶ [ split ─▶ count ] ─┼──────────▶│ write │
//! └──▲───┘      └───────┘      └─▶ [ split ─▶ count ] ─┘ in order  └───┬───┘
//!    └────────────────────── ack, held, fail ──────────────────────────┘
//! ```
//!
//! Parallel nodes give their output back in the order of their input, so no result depends on
//! timing. Every queue is bounded, so a slow node slows the source.

mod account;
mod builder;
mod component;
mod context;
mod engine;
mod explain;
mod feed;
mod fusion;
mod gate;
mod graph;
mod grouping;
mod merge;
mod message;
mod meter;
mod out;
mod pool;
mod run;
mod sink;
mod stats;
#[cfg(test)]
mod tests;
mod work;

pub use account::Account;
pub use builder::StageBuilder;
pub use component::{Component, StageOrigin, Stream, Subscription, Topology};
pub use context::Context;
pub use feed::{Event, Feed};
pub use gate::{Gate, Keep, Kept};
pub use graph::{Graph, Port};
pub use grouping::Grouping;
pub use message::Msg;
pub use meter::Meter;
pub use out::{Input, Out};
pub use run::{Limits, ProgressDisplay, Run, Verbosity};
pub use sink::{Gated, Sink};
pub use stats::Stats;
pub use work::{Actor, Emit, Source, Task, Work};
