//! Zip files: a document if its parts say so, and otherwise an archive.

use std::io::BufReader;

use ::zip::ZipArchive;
use ::zip::result::ZipError;

use super::failures::zip_failure;
use super::format::FileFormat;
use super::package::{Package, ZipFile};
use super::{docx, epub, foreign, open_document, pptx, workbook};
use crate::read::extraction::Extraction;

use crate::base::{Cause, Fault};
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
        // Some programs on Windows write its own separator.
        let name = entry.name().map_err(zip_failure)?.replace('\\', "/");
        if entry.is_dir() || entry.is_symlink() || !out.wants_member(name.as_bytes()) {
            continue;
        }
        match zip.by_index(index) {
            Ok(entry) => {
                let size = entry.size();
                out.member(index, name.as_bytes(), out.allowance.meter(entry), size)?;
            }
            Err(error) => out.within(index, name.as_bytes(), |_| Err(zip_failure(error)))?,
        }
    }
    Ok(())
}
