//! Gives each kind of markup to its reader.

use super::source::{self, Declaration, IN_GETTEXT, IN_HTML, IN_XML, LARGEST_PAGE};
use super::text_nodes::TextNodes;
use super::xliff::SourceSegments;
use super::{gettext, html, mail, markdown, rtf, substation, subtitles};
use crate::base::{Cause, Fault};
use crate::read::Decoding;
use crate::read::documents::paragraphs::Paragraphs;
use crate::read::documents::xml::{self, Tag, XmlNode};
use crate::read::extraction::Extraction;
use crate::read::stream::ByteStream;
use crate::tuple::Markup;

/// Markdown's parser keeps a tree that may be fifty times the size of the text.
const LARGEST_MARKDOWN: usize = 8 << 20;

type PageReader = fn(&str, &mut Paragraphs) -> Result<(), Fault>;

/// Gives the prose of `stream` to `out`.
pub fn strip(
    markup: Markup,
    stream: ByteStream,
    decoding: Decoding,
    out: &mut Extraction,
) -> Result<(), Fault> {
    let (read, declarations): (PageReader, &[&Declaration]) = match markup {
        Markup::Rtf => return rtf::read(stream, out),
        Markup::Mail => return mail::read(stream, decoding, out),
        Markup::Mailbox => return mail::read_mailbox(stream, decoding, out),
        Markup::SavedPage => return mail::read_saved_page(stream, decoding, out),
        Markup::Xml => return read_xml(stream, decoding, out),
        Markup::Html => (html::strip_html, &[&IN_HTML, &IN_XML]),
        Markup::Xhtml => (html::strip_xhtml, &[&IN_XML, &IN_HTML]),
        Markup::Gettext => (gettext::read, &[&IN_GETTEXT]),
        Markup::SubStation => (substation::read, &[]),
        Markup::Markdown => (|page, text| html::strip_html(&markdown::to_html(page), text), &[]),
        Markup::SubRip => {
            (|cues, text| html::strip_html(&subtitles::subrip_to_html(cues), text), &[])
        }
        Markup::WebVtt => {
            (|cues, text| html::strip_html(&subtitles::webvtt_to_html(cues), text), &[])
        }
    };
    let limit = if markup == Markup::Markdown { LARGEST_MARKDOWN } else { LARGEST_PAGE };
    let bytes = source::whole(stream, limit)?;
    let page =
        source::decode(&bytes, source::as_declared(decoding, &bytes, declarations), out.run)?;
    drop(bytes);
    Paragraphs::send(out, |text| read(&page, text))
}

/// XLIFF is known by its root, since tools give it many extensions, and `.xml` among them.
fn read_xml(stream: ByteStream, decoding: Decoding, out: &mut Extraction) -> Result<(), Fault> {
    let decoding = source::as_declared(decoding, stream.head(), &[&IN_XML]);
    let (source, limit) = (decoding.utf8(stream).0, out.run.limits.record);
    let (mut is_xliff, mut segments, mut nodes) =
        (None, SourceSegments::default(), TextNodes::default());
    Paragraphs::send(out, |text| {
        xml::walk(source, limit, |node| {
            if let XmlNode::Start(name, tag) = &node
                && is_xliff.is_none()
            {
                check_root(tag)?;
                is_xliff = Some(*name == "xliff");
            }
            if is_xliff == Some(true) {
                segments.visit(node, text)
            } else {
                nodes.visit(node, text)
            }
        })
    })
}

/// An office file that is all one XML has its settings and its pictures among its text nodes.
fn check_root(root: &Tag) -> Result<(), Cause> {
    if matches!(root.full_name(), "office:document" | "w:wordDocument" | "pkg:package") {
        return Err(Cause::bad("it is an office file saved as flat XML; save it as docx or odt"));
    }
    Ok(())
}
