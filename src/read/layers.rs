//! Takes one file apart, layer by layer, until only text is left.
//!
//! ```text
//! bytes ─▶ --convert ─▶ decompress ─┬─▶ archive ──▶ each member, from the start
//!                                   ├─▶ document ─▶ paragraphs, or sheets
//!                                   └─▶ text ─────▶ its source, or the prose of its markup
//! ```

use std::path::{Path, PathBuf};

use super::Decoding;
use super::allowance::Allowance;
use super::compression::Compression;
use super::documents::format_of;
use super::documents::markup::strip;
use super::documents::workbook::{is_html_sheet, read_html_sheet};
use super::extraction::Extraction;
use super::markup::markup_of;
use super::pieces::PieceSink;
use super::rules::ReadingRules;
use super::stream::ByteStream;
use crate::base::{Cause, Fault, catch_panic};
use crate::child::process::Converter;
use crate::topology::Run;
use crate::tuple::{Markup, TextForm};

/// The extensions of formats in which even a file that holds nothing has some bytes.
#[rustfmt::skip]
const NEVER_EMPTY: [&str; 28] = [
    "7z", "bz2", "doc", "docm", "docx", "epub", "gz", "odp", "ods", "odt", "parquet", "pdf", "ppt",
    "pptm", "pptx", "pq", "rar", "rtf", "tar", "tgz", "txz", "xls", "xlsb", "xlsm", "xlsx", "xz",
    "zip", "zst",
];

fn is_lost_upload(name: &Path, stream: &ByteStream) -> bool {
    let extension = name.extension().unwrap_or_default();
    stream.head().is_empty() && NEVER_EMPTY.iter().any(|it| extension.eq_ignore_ascii_case(it))
}

/// Whether there is nothing to do for this file but to decode it.
pub fn is_plain(name: &Path, stream: &ByteStream, rules: &ReadingRules, run: &Run) -> bool {
    let is_stripped = rules.strips_markup(run) && markup_of(name, stream.head()).is_some();
    !is_stripped
        && !is_lost_upload(name, stream)
        && rules.converters.find(name).is_none()
        && Compression::of(stream.head()).is_none()
        && format_of(stream).is_none()
        && !is_html_sheet(name, stream.head())
}

/// Reads a file into `sink`. A library's panic over strange bytes fails that file alone.
pub fn extract(
    name: PathBuf,
    stream: ByteStream,
    rules: &ReadingRules,
    allowance: Allowance,
    run: &Run,
    sink: &mut dyn PieceSink,
) -> Result<(), Fault> {
    let converter = rules.converters.find(&name);
    let mut out = Extraction::new(name, rules, run, allowance, sink, read);
    catch_panic(|| read(stream, converter, &mut out))
        .unwrap_or_else(|bug| Err(Cause::bad(bug).into()))?;
    out.finish()
}

/// Reads into `sink` the prose of `source`, which is text that has been decoded already.
pub fn extract_prose(
    markup: Markup,
    source: ByteStream,
    rules: &ReadingRules,
    run: &Run,
    sink: &mut dyn PieceSink,
) -> Result<(), Fault> {
    let allowance = Allowance::new();
    allowance.grant(source.size.unwrap_or_default());
    let mut out = Extraction::new(PathBuf::new(), rules, run, allowance, sink, read);
    let decoding = Decoding { encoding: Some(encoding_rs::UTF_8), lossy: false };
    catch_panic(|| strip(markup, source, decoding, &mut out))
        .unwrap_or_else(|bug| Err(Cause::bad(bug).into()))
}

fn read(
    stream: ByteStream,
    converter: Option<&Converter>,
    out: &mut Extraction,
) -> Result<(), Fault> {
    if is_lost_upload(out.name(), &stream) {
        let problem = "it has no bytes, so the upload is empty or was cut off; ask for a new copy";
        return Err(Cause::bad(problem).into());
    }
    let Some(converter) = converter else { return unpack(stream, Conversion::None, out) };
    let output = converter.run(out.run, out.name(), stream.into_file()?)?;
    let stream = ByteStream::of_file(&output)?;
    if out.is_in_an_archive() {
        out.allowance.spend(stream.size.unwrap_or_default())?;
    }
    unpack(stream, Conversion::Done, out)
}

enum Conversion {
    None,
    /// The file's extension and `--encoding` no longer describe the bytes.
    Done,
}

fn unpack(
    mut stream: ByteStream,
    conversion: Conversion,
    out: &mut Extraction,
) -> Result<(), Fault> {
    if let Some(compression) = Compression::of(stream.head()) {
        let size = stream.size.map(|size| size.saturating_mul(4));
        stream = ByteStream::new(compression.decoder(stream)?, size)?;
        // A file that is only compressed text is streamed, and may be as long as it likes.
        if out.is_in_an_archive() || format_of(&stream).is_some() {
            stream = ByteStream::new(out.allowance.meter(stream), size)?;
        }
    }
    if let Some(format) = format_of(&stream) {
        return format.read(stream, out);
    }
    if matches!(conversion, Conversion::None) && is_html_sheet(out.name(), stream.head()) {
        return read_html_sheet(stream, out.rules.decoding, out);
    }
    let (markup, decoding) = match conversion {
        Conversion::None => (markup_of(out.name(), stream.head()), out.rules.decoding),
        Conversion::Done => (None, Decoding { encoding: None, ..out.rules.decoding }),
    };
    match markup {
        Some(markup) if out.rules.strips_markup(out.run) => {
            return strip(markup, stream, decoding, out);
        }
        Some(markup) if out.rules.markup.is_none() => out.mark_as(TextForm::Markup(markup))?,
        _ => {}
    }
    out.plain_text(stream, decoding)
}
