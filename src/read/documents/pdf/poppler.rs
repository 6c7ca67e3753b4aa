//! Runs poppler's programs on one PDF, and tells its harmless complaints from the others.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek};
use std::path::Path;

use bstr::ByteSlice;

use crate::base::{Cause, Fault, Shown};
use crate::child::process::{CommandFailure, Converters, FailureKind};
use crate::read::documents::failures::{damaged, locked};
use crate::read::read_failure;
use crate::topology::Run;

/// Parts of the complaints after which text is missing. Sound files draw many others: of links,
/// of fonts' details, and of tables that poppler can rebuild.
const LOSSES: [&str; 15] = [
    "in flate stream",
    "Bad LZW stream",
    "Unknown filter",
    "No font in",
    "Unterminated string",
    "Unterminated hex string",
    "End of file inside array",
    "to 'Tj' operator",
    "to 'TJ' operator",
    "Weird page contents",
    "Page contents object",
    "' is wrong type",
    "Kid object",
    "Failed to create page",
    "Loop in Pages tree",
];
/// Those that say why a font of Chinese, Japanese or Korean could not be used.
const MISSING_MAPS: [&str; 2] = ["Missing language pack", "CMap file for"];
const LONGEST_COMPLAINT: usize = 200;

/// One PDF, and what is needed to run programs on it.
pub struct Poppler<'a> {
    pub file: File,
    pub is_encrypted: bool,
    pub converters: &'a Converters,
    pub run: &'a Run,
}

impl Poppler<'_> {
    /// The whole text in reading order, for [`each_page`].
    pub fn text(&self) -> Result<File, Fault> {
        let (mut line, mut loss, mut lacks_maps) = (Vec::new(), None, false);
        let text = self.listen("pdftotext", &["-enc", "UTF-8", "{}", "-"], &mut |bytes| {
            for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
                line.extend(piece.iter().take(LONGEST_COMPLAINT.saturating_sub(line.len())));
                if piece.ends_with(b"\n") {
                    let has = |parts: &[&str]| parts.iter().any(|part| line.contains_str(part));
                    lacks_maps |= has(&MISSING_MAPS);
                    if loss.is_none() && has(&LOSSES) {
                        loss = Some(Shown(line.trim_ascii()).to_string());
                    }
                    line.clear();
                }
            }
        })?;
        match loss {
            None => Ok(text),
            Some(_) if lacks_maps => Err(Cause::bad(
                "some of its text needs a character map that pdftotext lacks; install the package \
                 poppler-data",
            )
            .into()),
            Some(loss) => Err(damaged(format_args!("pdftotext lost text: {loss}"))),
        }
    }

    /// What `program` prints of the pages `first` to `last`. The file is `{}` among `arguments`.
    pub fn print(
        &self,
        program: &str,
        [first, last]: [usize; 2],
        arguments: &[&str],
    ) -> Result<File, Fault> {
        let (first, last) = (first.to_string(), last.to_string());
        self.listen(program, &[&["-f", &first, "-l", &last], arguments].concat(), &mut |_| {})
    }

    fn listen(
        &self,
        program: &str,
        arguments: &[&str],
        on_stderr: &mut dyn FnMut(&[u8]),
    ) -> Result<File, Fault> {
        let file = self.file.try_clone().map_err(|error| read_failure(&error))?;
        let converter = self.converters.built_in(program, arguments);
        let output = converter.run_and_listen(self.run, Path::new("input.pdf"), file, on_stderr);
        output.map_err(|failure| self.explain(program, failure))
    }

    fn explain(&self, program: &str, failure: CommandFailure) -> Fault {
        match failure.kind {
            FailureKind::NotFound => Cause::bad(format!(
                "it is a PDF, and reading one needs the program {program}; install the package \
                 poppler-utils"
            ))
            .into(),
            FailureKind::Status(status) if status.code().is_some() && self.is_encrypted => locked(),
            FailureKind::Status(status) if status.code() == Some(1) => damaged(failure),
            _ => failure.into(),
        }
    }
}

/// Shows `visit` each page of what `pdftotext` printed, with its number from 1.
pub fn each_page(
    mut text: &File,
    mut visit: impl FnMut(usize, &str) -> Result<(), Fault>,
) -> Result<(), Fault> {
    const FORM_FEED: u8 = 0x0C;
    text.rewind().map_err(|error| read_failure(&error))?;
    let (mut text, mut page, mut number) = (BufReader::new(text), Vec::new(), 0);
    loop {
        let read = text.read_until(FORM_FEED, &mut page).map_err(|error| read_failure(&error))?;
        // Within a line, a form feed is a glyph of a font that has no Unicode.
        if matches!(page[..], [FORM_FEED] | [.., b'\n', FORM_FEED]) {
            page.pop();
        } else if read > 0 {
            continue;
        } else if page.is_empty() {
            return Ok(());
        }
        number += 1;
        visit(number, &String::from_utf8_lossy(&page))?;
        page.clear();
    }
}
