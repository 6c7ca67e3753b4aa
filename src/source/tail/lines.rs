//! Lines as rows, and the ranges in which they are sent.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::base::Result;
use crate::read::Decoding;
use crate::tuple::{FILE, Field, Fields, Kind, LINE, Rows, RowsBuilder, Span};

/// What a line has beside its text.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum LineField {
    /// The path of the file that it was read from
    File,
    /// Where it begins in that file, in bytes after decompression
    Offset,
}

/// Whole lines, after `lead` bytes that have been sent before.
pub struct LineBlock {
    pub bytes: Vec<u8>,
    /// The offset of `bytes` in its log.
    pub start: u64,
    pub lead: usize,
}

impl LineBlock {
    /// How many of these bytes can be sent.
    pub fn whole_lines(bytes: &[u8]) -> usize {
        memchr::memrchr(b'\n', bytes).map_or_else(|| hole(bytes), |end| end + 1)
    }
}

/// The NULs before a line. They are what a truncation leaves if the writer does not append.
fn hole(line: &[u8]) -> usize {
    line.iter().take_while(|&&byte| byte == 0).count()
}

/// How lines become rows.
pub struct LineFormat {
    pub fields: Fields,
    with: Vec<LineField>,
    decoding: Decoding,
}

impl LineFormat {
    pub fn new(with: &[LineField], decoding: Decoding) -> Result<Self, String> {
        let more = with.iter().map(|field| match field {
            LineField::File => Field::text(FILE),
            LineField::Offset => Field::new("offset", Kind::Int),
        });
        let fields = Fields::declared(std::iter::once(Field::text(LINE)).chain(more).collect())?;
        Ok(Self { fields, with: with.to_vec(), decoding })
    }

    pub(super) fn rows(&self, LineBlock { bytes, start, lead }: LineBlock, file: &Path) -> Rows {
        const BOM: &[u8] = "\u{FEFF}".as_bytes();
        let mut from =
            if start == 0 && lead == 0 && bytes.starts_with(BOM) { BOM.len() } else { lead };
        let count = memchr::memchr_iter(b'\n', &bytes[from..]).count() + 1;
        let (mut lines, mut places) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let (first, has_open_end) = (from, !bytes.ends_with(b"\n"));
        let ends = memchr::memchr_iter(b'\n', &bytes[first..]).map(|end| first + end);
        for end in ends.chain(has_open_end.then_some(bytes.len())) {
            from += hole(&bytes[from..end]);
            if from < bytes.len() {
                lines.push(Span::new(from, end - usize::from(bytes[from..end].ends_with(b"\r"))));
                places.push(start + from as u64);
            }
            from = end + 1;
        }
        let mut rows = RowsBuilder::over(bytes);
        if self.decoding != Decoding::default() {
            let raw = std::mem::take(&mut rows.data);
            for line in &mut lines {
                *line = Span::append(&mut rows.data, &self.decoding.message(line.of(&raw)));
            }
        }
        if self.with.is_empty() {
            rows.cells = lines;
        } else {
            let file = String::from_utf8_lossy(file.as_os_str().as_bytes());
            let file = Span::append(&mut rows.data, file.as_bytes());
            for (line, &place) in lines.into_iter().zip(&places) {
                rows.cells.push(line);
                for field in &self.with {
                    match field {
                        LineField::File => rows.cells.push(file),
                        LineField::Offset => {
                            rows.push(itoa::Buffer::new().format(place).as_bytes())
                        }
                    }
                }
            }
        }
        rows.places = places;
        rows.finish(&self.fields)
    }
}

/// The offsets `start..end` of a log, with their rows for as long as they may be sent again.
pub struct LineRange {
    pub log: String,
    pub file: PathBuf,
    pub start: u64,
    pub end: u64,
    pub batches: Vec<Rows>,
}

impl LineRange {
    /// The two ranges on either side of `offset`.
    pub fn cut(self, offset: u64) -> [Self; 2] {
        [(self.start, offset), (offset, self.end)].map(|(start, end)| {
            let within = |rows: &Rows| {
                let [from, to] =
                    [start, end].map(|edge| rows.places.partition_point(|&at| at < edge));
                (from < to).then(|| rows.pick(&Vec::from_iter(from..to)))
            };
            let batches = self.batches.iter().filter_map(within).collect();
            Self { log: self.log.clone(), file: self.file.clone(), start, end, batches }
        })
    }
}
