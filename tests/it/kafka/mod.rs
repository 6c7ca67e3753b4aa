//! `kafka` and `produce`, against librdkafka's mock cluster.

mod groups;
pub mod mock;
mod positions;
mod produce;
mod reading;
mod settings;
