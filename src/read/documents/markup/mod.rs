//! Text with markup, as a reader sees it.

mod html;
mod markdown;
mod strip;
mod subtitles;

pub use html::strip_html;
pub use strip::{LARGEST_PAGE, strip};
