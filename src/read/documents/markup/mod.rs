//! Text with markup, as a reader sees it.

mod gettext;
mod html;
mod mail;
mod markdown;
mod rtf;
mod segment;
mod source;
mod strip;
mod style_sheet;
mod substation;
mod subtitles;
mod text_nodes;
mod xliff;

pub use html::strip_xhtml;
pub use source::LARGEST_PAGE;
pub use strip::strip;
