//! PDF, through poppler's `pdftotext`.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::os::unix::fs::FileExt;
use std::path::Path;

use bstr::ByteSlice;

use super::failures::{damaged, locked};
use super::format::FileFormat;
use crate::base::{Cause, Fault};
use crate::child::process::{CommandFailure, FailureKind};
use crate::read::extraction::Extraction;
use crate::read::stream::ByteStream;
use crate::read::{Decoding, read_failure};

pub struct Pdf;

/// How much of each end of the file is searched for its trailer.
const END: u64 = 4096;

impl FileFormat<ByteStream<'_>> for Pdf {
    fn recognises(&self, stream: &ByteStream) -> bool {
        stream.head().trim_ascii_start().starts_with(b"%PDF-")
    }

    fn read(&self, stream: ByteStream, out: &mut Extraction) -> Result<(), Fault> {
        let file = stream.into_file()?;
        let (start, end) = ends(&file).map_err(|error| read_failure(&error))?;
        // pdftotext would give the pages that are left, and succeed.
        if !end.contains_str("%%EOF") {
            return Err(damaged("the PDF is cut short"));
        }
        let arguments = ["-enc", "UTF-8", "-nopgbrk", "{}", "-"];
        let pdftotext = out.rules.converters.built_in("pdftotext", &arguments);
        let mut text = pdftotext.run(out.run, Path::new("input.pdf"), file).map_err(|failure| {
            explain(failure, start.contains_str("/Encrypt") || end.contains_str("/Encrypt"))
        })?;
        if is_blank(&mut text).map_err(|error| read_failure(&error))? {
            return Err(Cause::bad(
                "the PDF has no text, so it may be a scan; name a program that recognises text \
                 with --convert",
            )
            .into());
        }
        out.plain_text(ByteStream::of_file(&text)?, Decoding { encoding: None, lossy: true })
    }
}

fn explain(failure: CommandFailure, is_encrypted: bool) -> Fault {
    match failure.kind {
        FailureKind::NotFound => Cause::bad(
            "it is a PDF, and reading one needs the program pdftotext; install the package \
             poppler-utils",
        )
        .into(),
        FailureKind::Status(status) if status.code().is_some() && is_encrypted => locked(),
        FailureKind::Status(status) if status.code() == Some(1) => damaged(failure),
        _ => failure.into(),
    }
}

fn ends(file: &File) -> io::Result<(Vec<u8>, Vec<u8>)> {
    let size = file.metadata()?.len();
    let read = |offset| {
        let mut bytes = vec![0; size.min(END) as usize];
        file.read_exact_at(&mut bytes, offset).map(|()| bytes)
    };
    Ok((read(0)?, read(size.saturating_sub(END))?))
}

fn is_blank(text: &mut File) -> io::Result<bool> {
    let is_space = |byte: &io::Result<u8>| byte.as_ref().is_ok_and(u8::is_ascii_whitespace);
    let first = BufReader::new(&*text).bytes().find(|byte| !is_space(byte)).transpose()?;
    text.rewind().map(|()| first.is_none())
}
