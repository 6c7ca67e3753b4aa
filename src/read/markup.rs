//! Which files are markup. Each kind is valid text, so all but RTF and XML are known only by their
//! names.

use std::path::Path;

use bstr::ByteSlice;

use crate::tuple::Markup;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum MarkupChoice {
    /// Read the prose: no tags, scripts, styles, link targets or time codes
    Strip,
    /// Read the source as it is
    Keep,
}

/// The markup of a file that has this name, and begins with `head`.
pub fn markup_of(name: &Path, head: &[u8]) -> Option<Markup> {
    let start = head.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(head).trim_ascii_start();
    if start.starts_with(br"{\rtf") {
        return Some(Markup::Rtf);
    }
    Some(match name.extension().unwrap_or_default().to_ascii_lowercase().to_str()? {
        "html" | "htm" => Markup::Html,
        "xhtml" | "svg" => Markup::Xhtml,
        "md" | "markdown" => Markup::Markdown,
        "srt" => Markup::SubRip,
        "vtt" | "sbv" => Markup::WebVtt,
        "ass" | "ssa" => Markup::SubStation,
        "eml" => Markup::Mail,
        "mbox" => Markup::Mailbox,
        "mht" | "mhtml" => Markup::SavedPage,
        "po" | "pot" => Markup::Gettext,
        "xml" | "ttml" | "dfxp" | "xlf" | "xliff" | "sdlxliff" | "mqxliff" | "mxliff" | "txlf" => {
            Markup::Xml
        }
        // Web sites export pages under this name, since Word opens them.
        "doc" if start.starts_with(b"<") => Markup::Html,
        "doc" if start.contains_str("MIME-Version:") => Markup::SavedPage,
        "gz" | "zst" | "xz" | "bz2" => return markup_of(name.file_stem()?.as_ref(), head),
        "txt" | "log" => return None,
        _ if start.starts_with(b"<?xml ") => Markup::Xml,
        _ => return None,
    })
}
