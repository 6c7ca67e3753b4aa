//! `kafka` and `produce`, against librdkafka's mock cluster.

#![cfg(feature = "kafka")]

#[path = "../common/mod.rs"]
mod common;
#[path = "../streams/mod.rs"]
mod streams;

mod groups;
mod mock;
mod positions;
mod produce;
mod reading;
mod settings;
