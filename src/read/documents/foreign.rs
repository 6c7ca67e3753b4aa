//! Formats that are known and not read. They fail by name, whatever `--lossy` or `--encoding` say.
//!
//! In an archive, fonts and small pictures are passed over, since they hold nobody's words.

use std::io;

use infer::MatcherType;

use super::failures::unsupported;
use super::format::FileFormat;
use super::package::Package;
use crate::base::{Cause, Fault};
use crate::read::extraction::Extraction;
use crate::read::read_failure;
use crate::read::stream::ByteStream;

pub struct Foreign;

/// A picture of fewer bytes is taken for a logo or an icon, unless it is a TIFF, as a fax is.
const SMALLEST_PAGE: u64 = 20_000;

/// Files of data that `infer` does not know.
const MARKS: [(&[u8], &str); 4] = [
    (b"PAR1", "a Parquet file"),
    (b"ARROW1", "an Arrow file"),
    (b"Obj\x01", "an Avro file"),
    (b"ORC", "an ORC file"),
];

fn describe(head: &[u8]) -> Option<String> {
    if let Some((_, name)) = MARKS.iter().find(|(mark, _)| head.starts_with(mark)) {
        return Some((*name).to_owned());
    }
    let found = infer::get(head)?;
    let kind = match found.matcher_type() {
        MatcherType::Text => return None,
        MatcherType::Image => "an image",
        MatcherType::Audio => "a sound",
        MatcherType::Video => "a video",
        MatcherType::Font => "a font",
        _ => "a binary file",
    };
    Some(format!("{kind} ({})", found.extension().to_uppercase()))
}

impl FileFormat<ByteStream<'_>> for Foreign {
    /// Some marks are two letters, so a mark alone proves nothing: `BMI,age` is no bitmap.
    fn recognises(&self, stream: &ByteStream) -> bool {
        stream.looks_binary() && describe(stream.head()).is_some()
    }

    fn read(&self, mut stream: ByteStream, out: &mut Extraction) -> Result<(), Fault> {
        let format = describe(stream.head()).unwrap_or_default();
        let kind = infer::get(stream.head()).map(|found| found.matcher_type());
        if !out.is_in_an_archive() || !matches!(kind, Some(MatcherType::Font | MatcherType::Image))
        {
            return Err(unsupported(format));
        }
        let is_tiff = infer::image::is_tiff(stream.head());
        let size = io::copy(&mut stream, &mut io::sink()).map_err(|error| read_failure(&error))?;
        if kind == Some(MatcherType::Font)
            || (size < SMALLEST_PAGE && !is_tiff)
            || out.rules.skips_scans
        {
            return out.pass_over();
        }
        Err(Cause::bad(format!(
            "it is {format} that may be a scanned page; name a program that \
             recognises text with --convert, or leave pictures out with --scans skip"
        ))
        .into())
    }
}

/// Any other office file. Read as an archive, it would give the words of its XML.
impl FileFormat<Package> for Foreign {
    fn recognises(&self, package: &Package) -> bool {
        package.media_type().starts_with("application/vnd.")
    }

    fn read(&self, package: Package, _: &mut Extraction) -> Result<(), Fault> {
        Err(unsupported(format_args!("an office file of the type {}", package.media_type())))
    }
}
