//! Strips a file of its markup: each language is turned into HTML, whose text is taken.

use super::html::strip_html;
use super::{markdown, subtitles};
use crate::base::Fault;
use crate::read::Decoding;
use crate::read::documents::failures::too_large;
use crate::read::documents::paragraphs::Paragraphs;
use crate::read::extraction::Extraction;
use crate::read::markup::Markup;
use crate::read::stream::ByteStream;

/// A page is stripped in memory, so its size is limited.
pub const LARGEST_PAGE: usize = 32 << 20;
/// Markdown's parser keeps a tree that may be fifty times the size of the text.
const LARGEST_MARKDOWN: usize = 8 << 20;

pub fn strip(
    markup: Markup,
    stream: ByteStream,
    decoding: Decoding,
    out: &mut Extraction,
) -> Result<(), Fault> {
    let limit = if markup == Markup::Markdown { LARGEST_MARKDOWN } else { LARGEST_PAGE };
    let mut source = Vec::new();
    decoding.each_block(stream, out.run, |block| {
        source.extend(block.bytes);
        if source.len() > limit { Err(too_large(limit)) } else { Ok(()) }
    })?;
    let source = String::from_utf8_lossy(&source);
    let html = match markup {
        Markup::Markdown => markdown::to_html(&source).into(),
        Markup::SubRip => subtitles::subrip_to_html(&source).into(),
        Markup::WebVtt => subtitles::webvtt_to_html(&source).into(),
        _ => source,
    };
    Paragraphs::send(out, |text| strip_html(&html, text))
}
