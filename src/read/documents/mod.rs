//! The formats that are not plain text, each in a file of its own.
//!
//! A format is known by its content, never by its name. A reader keeps to bounded memory however
//! far its input expands, and checks every checksum, so damage is a failure and not a short count.

mod compound;
mod docx;
mod epub;
mod foreign;
pub(super) mod markup;
mod open_document;
mod package;
mod paragraphs;
mod pdf;
mod pptx;
mod tar;
mod workbook;
mod xml;
mod zip;

use std::fmt::Display;

use super::extraction::Extraction;
use super::stream::ByteStream;
use crate::tuple::{Cause, Fault};
use package::Package;

/// One kind of file. It is found in a `Container`: a stream of bytes, or the parts of a zip file.
pub(super) trait FileFormat<Container> {
    fn recognises(&self, container: &Container) -> bool;

    /// Gives its text, its sheets or its members to `out`.
    fn read(&self, container: Container, out: &mut Extraction) -> Result<(), Fault>;
}

/// The format of a stream that is not compressed, unless it is to be read as text.
pub(super) fn format_of<'a>(stream: &ByteStream<'a>) -> Option<&'a dyn FileFormat<ByteStream<'a>>> {
    // Tar is first, since it begins with a name, which may look like any other format's mark.
    let formats: [&dyn FileFormat<ByteStream>; _] =
        [&tar::Tar, &pdf::Pdf, &zip::Zip, &compound::Compound, &foreign::Foreign];
    formats.into_iter().find(|format| format.recognises(stream))
}

/// The formats that are zip files inside.
const PACKAGED: [&dyn FileFormat<Package>; 7] = [
    &docx::Docx,
    &pptx::Pptx,
    &workbook::Xlsx,
    &open_document::OpenDocument,
    &workbook::Ods,
    &epub::Epub,
    &foreign::Foreign,
];

fn damaged(problem: impl Display) -> Fault {
    Cause::bad(format!("the document is damaged ({problem}); ask for a new copy")).into()
}

fn locked() -> Fault {
    Cause::bad("it is locked with a password; ask for a copy that has none").into()
}

/// `format` reads as "a PNG image".
fn unsupported(format: impl Display) -> Fault {
    Cause::bad(format!(
        "it is {format}, which tuplekit does not read; name a program that makes text of it with \
         --convert, or leave it out with --exclude"
    ))
    .into()
}
