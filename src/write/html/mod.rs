//! A report as one HTML page, with no script and nothing to fetch, for a browser or a mail.
//!
//! A page holds only its leading rows, and counts the rest. Only the time at which it was made
//! differs in a replay. Every piece of users' text goes through `markup::escaped`.

mod chart;
mod context;
mod figure;
mod markup;
mod page;
mod section;
mod sum;

pub use context::{PageContext, is_same_page};
pub use page::Page;
