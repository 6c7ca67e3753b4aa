//! Zip files: a document if its parts say so, and otherwise an archive.

use std::io::{BufReader, Read};

use ::zip::read::ZipFileEntry;
use ::zip::result::ZipError;
use ::zip::{CompressionMethod, ZipArchive};
use encoding_rs::{Encoding, UTF_8};

use super::failures::{locked, zip_failure};
use super::format::FileFormat;
use super::package::{Package, ZipFile};
use super::{docx, epub, foreign, open_document, pptx, workbook};
use crate::base::{Cause, Fault};
use crate::read::Compression;
use crate::read::extraction::Extraction;
use crate::read::stream::ByteStream;

pub struct Zip;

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

impl FileFormat<ByteStream<'_>> for Zip {
    fn recognises(&self, stream: &ByteStream) -> bool {
        matches!(stream.head(), [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..])
    }

    fn read(&self, stream: ByteStream, out: &mut Extraction) -> Result<(), Fault> {
        let zip = match ZipArchive::new(BufReader::new(stream.into_file()?)) {
            Ok(zip) if zip.offset() == 0 => zip,
            // With an offset, the list that was found belongs to a zip file inside this one.
            Ok(_) | Err(ZipError::InvalidArchive(_)) => {
                return Err(Cause::bad(
                    "it is truncated or damaged: the list of its contents, which comes last, is \
                     missing; ask for a new copy",
                )
                .into());
            }
            Err(error) => return Err(zip_failure(error)),
        };
        if zip.has_duplicate_names() {
            let problem = "two of its members have the same name; pack it again with one of each";
            return Err(Cause::bad(problem).into());
        }
        let package = Package::open(zip, out)?;
        match PACKAGED.iter().find(|format| format.recognises(&package)) {
            Some(format) => format.read(package, out),
            None => out.archive(|out| members(package.into_zip(), out)),
        }
    }
}

fn members(mut zip: ZipFile, out: &mut Extraction) -> Result<(), Fault> {
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index).map_err(zip_failure)?;
        let name = name(&entry, out.rules.decoding.encoding)?;
        if name.ends_with('/') || entry.is_symlink() || !out.wants_member(name.as_bytes()) {
            continue;
        }
        let size = entry.size();
        match content(&mut zip, index) {
            Ok(content) => {
                out.member(index, name.as_bytes(), out.allowance.meter(content), size)?
            }
            Err(fault) => out.within(index, name.as_bytes(), |_| Err(fault))?,
        }
    }
    Ok(())
}

/// A member's name, with `/` for the backslash that some programs on Windows put between folders.
///
/// One that is not UTF-8 is in its writer's code page, which only `--encoding` can tell. Without
/// that, a backslash after a high byte stays, since in Shift-JIS it may be half of a character.
fn name(entry: &ZipFileEntry, encoding: Option<&'static Encoding>) -> Result<String, Fault> {
    let raw = entry.name_raw();
    if let Ok(name) = str::from_utf8(raw) {
        return Ok(name.replace('\\', "/"));
    }
    if let Some(encoding) = encoding.filter(|encoding| encoding.output_encoding() != UTF_8) {
        return Ok(encoding.decode_without_bom_handling(raw).0.replace('\\', "/"));
    }
    let mut follows_ascii = true;
    let mended = |c: char| {
        let is_separator = std::mem::replace(&mut follows_ascii, c.is_ascii()) && c == '\\';
        if is_separator { '/' } else { c }
    };
    Ok(entry.name().map_err(zip_failure)?.chars().map(mended).collect())
}

/// The library is built for deflate alone. bzip2 and xz have checksums of their own.
fn content(zip: &mut ZipFile, index: usize) -> Result<Box<dyn Read + '_>, Fault> {
    let entry = zip.by_index_data(index).map_err(zip_failure)?;
    let compression = match entry.compression() {
        _ if entry.encrypted() => return Err(locked()),
        CompressionMethod::BZIP2 => Compression::Bzip2,
        CompressionMethod::XZ => Compression::Xz,
        _ => return Ok(Box::new(zip.by_index(index).map_err(zip_failure)?)),
    };
    let stored = zip.by_index_raw(index).map_err(zip_failure)?;
    Ok(compression.decoder(ByteStream::resume(Vec::new(), stored, None))?)
}
