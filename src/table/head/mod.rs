//! What the first rows of a unit show: its syntax, its title, its header, and what they leave in
//! doubt.

pub mod advice;
mod doubts;
pub mod header;
pub mod rows;
pub mod start;
mod title;
