//! Which window a row is in, and when a window closes.
//!
//! A *time* is in milliseconds since the epoch. A *position* is a time on a [`timeline`], where all
//! windows are equally long. A window's *number* is its start in slides.

mod book;
mod clock;
mod frontier;
mod timeline;
mod watermark;
mod window_set;
mod windows;

pub use book::WindowBook;
pub use clock::{Clock, Lag};
pub use frontier::{Frontier, WindowHold};
pub use watermark::Watermark;
pub use window_set::{FOREVER, WindowSet};
pub use windows::{WindowLength, Windows};
