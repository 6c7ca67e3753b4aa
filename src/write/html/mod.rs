//! A report as one HTML page, with no script and nothing to fetch, for a browser or a mail.
//!
//! A page holds only its leading rows, and counts the rest. It has no date in it, so that a replay
//! gives the same bytes. Every piece of users' text goes through `markup::escaped`.

mod chart;
mod markup;
mod page;
mod section;

pub use page::Page;
