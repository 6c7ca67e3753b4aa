//! `map` and `filter --if`.

mod duckdb;
mod expressions;
mod lookup;
mod stage;
