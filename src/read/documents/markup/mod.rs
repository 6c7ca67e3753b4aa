//! Text with markup, as a reader sees it. Each language is turned into HTML, which is stripped.
//!
//! Markup is valid text, so it is known by its extension, and stripped only on request.

mod html;
mod markdown;
mod subtitles;

use std::path::Path;

pub(super) use html::strip_html;

use super::paragraphs::Paragraphs;
use crate::read::Decoding;
use crate::read::extraction::Extraction;
use crate::read::stream::ByteStream;
use crate::tuple::{Cause, Fault};

/// A page is stripped in memory, so its size is limited.
pub(super) const LARGEST_PAGE: usize = 32 << 20;
/// Markdown's parser keeps a tree that may be fifty times the size of the text.
const LARGEST_MARKDOWN: usize = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum MarkupChoice {
    /// Read the prose: no tags, scripts, styles, link targets or time codes
    Strip,
    /// Read the source as it is
    Keep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    Html,
    Markdown,
    SubRip,
    WebVtt,
    Rtf,
    Mail,
}

impl Markup {
    pub fn of(name: &Path, head: &[u8]) -> Option<Self> {
        if head.starts_with(br"{\rtf") {
            return Some(Self::Rtf);
        }
        match name.extension()?.to_ascii_lowercase().to_str()? {
            "html" | "htm" | "xhtml" => Some(Self::Html),
            "md" | "markdown" => Some(Self::Markdown),
            "srt" => Some(Self::SubRip),
            "vtt" => Some(Self::WebVtt),
            "eml" | "mbox" => Some(Self::Mail),
            "gz" | "zst" | "xz" | "bz2" => Self::of(name.file_stem()?.as_ref(), b""),
            _ => None,
        }
    }

    pub fn can_be_stripped(self) -> bool {
        !matches!(self, Self::Rtf | Self::Mail)
    }

    /// What to tell a user who has not said what is to become of it.
    pub fn advice(self) -> String {
        let name = match self {
            Self::Html => "HTML",
            Self::Markdown => "Markdown",
            Self::SubRip | Self::WebVtt => "subtitles",
            Self::Rtf => "RTF",
            Self::Mail => "mail",
        };
        let remedy = if self.can_be_stripped() {
            "--markup strip reads only the prose"
        } else {
            "--convert names a program that gives only the prose"
        };
        format!(
            "it is {name}, and its markup is read as text; {remedy}, and --markup keep reads it \
             all with no note"
        )
    }

    pub(in crate::read) fn strip(
        self,
        stream: ByteStream,
        decoding: Decoding,
        out: &mut Extraction,
    ) -> Result<(), Fault> {
        let limit = if self == Self::Markdown { LARGEST_MARKDOWN } else { LARGEST_PAGE };
        let mut source = Vec::new();
        decoding.each_block(stream, out.run, |block| {
            source.extend(block.bytes);
            if source.len() > limit { Err(too_large(limit)) } else { Ok(()) }
        })?;
        let source = String::from_utf8_lossy(&source);
        let html = match self {
            Self::Markdown => markdown::to_html(&source).into(),
            Self::SubRip => subtitles::subrip_to_html(&source).into(),
            Self::WebVtt => subtitles::webvtt_to_html(&source).into(),
            _ => source,
        };
        Paragraphs::send(out, |text| strip_html(&html, text))
    }
}

pub(super) fn too_large(limit: usize) -> Fault {
    Cause::bad(format!(
        "a page of more than {} MiB is too large to strip of its markup; split it, or use --convert",
        limit >> 20
    ))
    .into()
}
