//! Text with markup, as a reader sees it.

mod gettext;
mod html;
mod mail;
mod markdown;
mod rtf;
mod source;
mod strip;
mod substation;
mod subtitles;
mod text_nodes;
mod xliff;

pub use html::strip_xhtml;
pub use source::LARGEST_PAGE;
pub use strip::strip;
