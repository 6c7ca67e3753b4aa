//! Languages, lists and dictionaries.

#[path = "../common/mod.rs"]
mod common;
mod options;
mod oracles;
mod state;
