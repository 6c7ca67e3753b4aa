//! PDF, through poppler's programs.
//!
//! `pdftotext` succeeds with whatever text it could get. So a file is read only if it has its end,
//! drew no complaint that means lost text, and has no scanned pages.

mod hyphens;
mod poppler;
mod scans;

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::fs::FileExt;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::failures::damaged;
use super::format::FileFormat;
use crate::base::Fault;
use crate::read::extraction::Extraction;
use crate::read::read_failure;
use crate::read::stream::{ByteStream, is_utf8};
use poppler::{Poppler, each_page};

pub struct Pdf;

/// How much of each end of the file is searched for its trailer.
const END: u64 = 4096;

impl FileFormat<ByteStream<'_>> for Pdf {
    /// Readers allow bytes before the header. Text may mention one, but is then valid throughout.
    fn recognises(&self, stream: &ByteStream) -> bool {
        static HEADER: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?-u)%PDF-\d\.\d\s*[\r\n]%.*[\x80-\xFF]").expect("it is a valid constant")
        });
        let head = stream.head();
        // A zip file may hold a PDF as it is, and so may a mail.
        let is_wrapped = || head.starts_with(b"PK") || head.contains_str("boundary=");
        head.trim_ascii_start().starts_with(b"%PDF-")
            || (!is_utf8(head) && HEADER.is_match(head) && !is_wrapped())
    }

    fn read(&self, stream: ByteStream, out: &mut Extraction) -> Result<(), Fault> {
        let failure = |error| read_failure(&error);
        let file = without_padding(stream.into_file()?)?;
        let size = file.metadata().map_err(failure)?.len();
        let (start, end) = (before(&file, size.min(END)), before(&file, size));
        let (start, end) = (start.map_err(failure)?, end.map_err(failure)?);
        if !end.contains_str("%%EOF") {
            return Err(damaged("the PDF is cut short"));
        }
        let is_encrypted = start.contains_str("/Encrypt") || end.contains_str("/Encrypt");
        let poppler =
            Poppler { file, is_encrypted, converters: &out.rules.converters, run: out.run };
        let text = poppler.text()?;
        let (mut survey, mut suspects) = (scans::PageSurvey::default(), None);
        each_page(&text, |number, page| {
            survey.add(number, page);
            if hyphens::may_have_lost_one(page) {
                suspects.get_or_insert((number, number)).1 = number;
            }
            Ok(())
        })?;
        if let Some(note) = survey.judge(&poppler, out.rules.skips_scans)? {
            out.note(note)?;
        }
        let breaks = suspects.map(|(first, last)| hyphens::find(&poppler, first, last));
        let (breaks, mut writer) = (breaks.transpose()?.unwrap_or_default(), out.writer());
        each_page(&text, |number, page| {
            let breaks = breaks.get(&number).map_or(&[][..], Vec::as_slice);
            writer.write(hyphens::restore(page, breaks).as_bytes())
        })?;
        writer.finish()
    }
}

/// Up to [`END`] bytes that end at `offset`.
fn before(file: &File, offset: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; offset.min(END) as usize];
    file.read_exact_at(&mut bytes, offset.saturating_sub(END)).map(|()| bytes)
}

/// Some programs pad a file with NULs, and poppler looks for the trailer only near the very end.
fn without_padding(mut file: File) -> Result<File, Fault> {
    const HARMLESS: u64 = 512;
    let failure = |error| read_failure(&error);
    let size = file.metadata().map_err(failure)?.len();
    let mut end = size;
    while end > 0 {
        let bytes = before(&file, end).map_err(failure)?;
        let padding = bytes.iter().rev().take_while(|byte| b"\0 \r\n".contains(byte)).count();
        end -= padding as u64;
        if padding < bytes.len() {
            break;
        }
    }
    if size - end <= HARMLESS {
        return Ok(file);
    }
    file.rewind().map_err(failure)?;
    ByteStream::new(file.take(end), Some(end))?.into_file()
}
