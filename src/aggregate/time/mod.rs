//! Which window a row is in, and when a window closes.
//!
//! A *time* is in milliseconds since the epoch. A *position* is a time on a [`timeline`], where all
//! windows are equally long.

mod clock;
mod frontier;
mod timeline;
mod watermark;
mod windows;

pub use clock::{Clock, Lag};
pub use frontier::{Frontier, WindowHold};
pub use watermark::Watermark;
pub use windows::{WindowLength, Windows};
