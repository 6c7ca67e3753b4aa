//! What the first rows of a unit show: its syntax, its title, its header, and what they leave in
//! doubt.

pub mod advice;
mod doubts;
mod formulas;
pub mod header;
pub mod rows;
mod skim;
pub mod start;
pub mod survey;
mod title;
