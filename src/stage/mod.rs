//! The subcommands that make up a topology, one file each: its options, its help and its work.
//!
//! The files in `shared/` hold what several of them need.

mod contract;
mod count;
mod exec;
mod filter;
#[cfg(feature = "kafka")]
mod kafka;
mod map;
mod measure;
mod pipe;
#[cfg(feature = "kafka")]
mod produce;
mod scheme;
mod shared;
mod sort;
mod split;
mod spout;
mod summarize;
mod tail;
mod watch;

use clap::{ArgMatches, Args, Command};

pub use contract::{Description, InputForm, Stage, Surroundings, Workers};
pub use scheme::Scheme;
pub use shared::{Adapter, Words};
pub use split::Split;

/// Decides which of the common options a stage has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Makes tuples, as one task.
    Source,
    /// Makes tuples, as any number of tasks.
    ParallelSource,
    /// Takes tuples from the stage before, from PATHs or from standard input.
    Transform,
    /// Takes tuples as a transform does, and puts them somewhere itself. Nothing follows it.
    Sink,
}

impl Role {
    /// Whether the stage makes its own input, and so can only come first.
    pub fn is_source(self) -> bool {
        matches!(self, Self::Source | Self::ParallelSource)
    }
}

pub struct Registration {
    pub name: &'static str,
    pub role: Role,
    pub options: fn(Command) -> Command,
    pub parse: fn(&ArgMatches) -> Result<Box<dyn Stage>, clap::Error>,
}

const fn register<S: Stage + Args + 'static>(name: &'static str, role: Role) -> Registration {
    Registration {
        name,
        role,
        options: S::augment_args,
        parse: |matches| Ok(Box::new(S::from_arg_matches(matches)?)),
    }
}

/// Every stage, in the order of `--help`.
pub const STAGES: &[Registration] = &[
    register::<watch::Watch>("watch", Role::Source),
    #[cfg(feature = "kafka")]
    register::<kafka::Kafka>("kafka", Role::Source),
    register::<tail::Tail>("tail", Role::Source),
    register::<spout::Spout>("spout", Role::ParallelSource),
    register::<split::Split>("split", Role::Transform),
    register::<scheme::Scheme>("scheme", Role::Transform),
    register::<filter::Filter>("filter", Role::Transform),
    register::<map::Map>("map", Role::Transform),
    register::<count::Count>("count", Role::Transform),
    register::<summarize::Summarize>("summarize", Role::Transform),
    register::<measure::Measure>("measure", Role::Transform),
    register::<sort::SortRows>("sort", Role::Transform),
    register::<pipe::Pipe>("pipe", Role::Transform),
    register::<exec::Exec>("exec", Role::Transform),
    #[cfg(feature = "kafka")]
    register::<produce::Produce>("produce", Role::Sink),
];
