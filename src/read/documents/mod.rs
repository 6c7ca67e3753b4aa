//! The formats that are not plain text, each in a file of its own.
//!
//! A format is known by its content, never by its name. A reader keeps to bounded memory however
//! far its input expands, and checks every checksum, so damage is a failure and not a short count.

mod compound;
mod docx;
mod epub;
mod failures;
mod foreign;
mod format;
mod lists;
pub(super) mod markup;
mod open_document;
mod package;
mod paragraphs;
#[cfg(feature = "parquet")]
mod parquet;
mod pdf;
mod pptx;
mod scans;
mod styles;
mod symbols;
mod tar;
mod word_styles;
pub(super) mod workbook;
mod xml;
mod zip;

use super::stream::ByteStream;
use format::FileFormat;

/// The format of a stream that is not compressed, unless it is to be read as text.
pub(super) fn format_of<'a>(stream: &ByteStream<'a>) -> Option<&'a dyn FileFormat<ByteStream<'a>>> {
    // Tar is first, since it begins with a name, which may look like any other format's mark.
    let formats: [&dyn FileFormat<ByteStream>; _] = [
        &tar::Tar,
        &pdf::Pdf,
        &zip::Zip,
        &compound::Compound,
        #[cfg(feature = "parquet")]
        &parquet::Parquet,
        &foreign::Foreign,
    ];
    formats.into_iter().find(|format| format.recognises(stream))
}
