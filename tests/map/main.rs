//! `map` and `filter --if`.

#[path = "../common/mod.rs"]
mod common;
mod duckdb;
mod expressions;
mod lookup;
mod stage;
