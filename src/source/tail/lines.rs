//! Lines as rows, and the ranges in which they are sent.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::base::Result;
use crate::read::Decoding;
use crate::source::records::RecordStart;
use crate::sys::files::Readers;
use crate::sys::vector;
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

const BOM: &[u8] = "\u{FEFF}".as_bytes();

/// The NULs before a line. They are what a truncation leaves if the writer does not append.
fn hole(line: &[u8]) -> usize {
    line.iter().take_while(|&&byte| byte == 0).count()
}

/// How lines become rows.
pub struct LineFormat {
    pub fields: Fields,
    with: Vec<LineField>,
    decoding: Decoding,
    pub record_start: Option<RecordStart>,
    /// Whether a last record waits for more lines. It cannot if nothing will come back for it.
    pub waits: bool,
}

impl LineFormat {
    /// Rows have `line`, and then the fields of `with`. The error is a message for the user.
    pub fn new(with: &[LineField], decoding: Decoding) -> Result<Self, String> {
        let more = with.iter().map(|field| match field {
            LineField::File => Field::text(FILE),
            LineField::Offset => Field::new("offset", Kind::Int),
        });
        let fields = Fields::declared(std::iter::once(Field::text(LINE)).chain(more).collect())?;
        Ok(Self { fields, with: with.to_vec(), decoding, record_start: None, waits: true })
    }

    /// The first line of a log that begins with these bytes, unless it cannot be a header.
    pub(super) fn header(&self, beginning: &[u8]) -> Option<String> {
        let line = &beginning[..memchr::memchr(b'\n', beginning)?];
        let line = line.strip_prefix(BOM).unwrap_or(line);
        let line = self.decoding.message(line.strip_suffix(b"\r").unwrap_or(line));
        let is_other = line.trim_ascii_start().starts_with(b"{") || line.contains(&0);
        String::from_utf8(line.into_owned())
            .ok()
            .filter(|_| !is_other && self.record_start.is_none())
    }

    fn begins_a_record(&self, line: &[u8]) -> bool {
        let line = &line[hole(line)..];
        let line = line.strip_prefix(BOM).unwrap_or(line);
        let line = self.decoding.message(line.strip_suffix(b"\r").unwrap_or(line));
        self.record_start.as_ref().is_none_or(|start| start.matches(&line))
    }

    /// How many bytes of these whole lines are sure to be whole records.
    pub(super) fn whole_records(&self, lines: &[u8]) -> usize {
        let Some(mut rest) = lines.strip_suffix(b"\n").filter(|_| self.record_start.is_some())
        else {
            return lines.len();
        };
        while let Some(end) = memchr::memrchr(b'\n', rest) {
            if self.begins_a_record(&rest[end + 1..]) {
                return end + 1;
            }
            rest = &rest[..end];
        }
        0
    }

    /// Joins each line that begins no record to the one before it. It gives the places of those
    /// that have none before them.
    fn join(&self, data: &mut Vec<u8>, lines: &mut Vec<Span>, places: &mut Vec<u64>) -> Vec<u64> {
        let (raw, mut orphans) = (std::mem::take(data), Vec::new());
        for (line, place) in std::mem::take(lines).into_iter().zip(std::mem::take(places)) {
            let line = line.of(&raw);
            // What a log begins with continues nothing.
            let is_first = lines.is_empty() && place <= BOM.len() as u64 && !line.is_empty();
            if is_first || self.begins_a_record(line) {
                lines.push(Span::append(data, line));
                places.push(place);
            } else if let Some(record) = lines.last_mut() {
                data.push(b'\n');
                *record = Span::new(record.range().start, Span::append(data, line).range().end);
            } else if !line.is_empty() {
                orphans.push(place);
            }
        }
        orphans
    }

    /// A block's rows, and the places of the lines that continue a record which has gone.
    pub(super) fn rows(
        &self,
        LineBlock { bytes, start, lead }: LineBlock,
        file: &Path,
    ) -> (Rows, Vec<u64>) {
        let mut from =
            if start == 0 && lead == 0 && bytes.starts_with(BOM) { BOM.len() } else { lead };
        let (first, has_open_end) = (from, !bytes.ends_with(b"\n"));
        let ends = vector::line_ends(&bytes[first..]);
        let count = ends.len() + 1;
        let (mut lines, mut places) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let ends = ends.into_iter().map(|end| first + end as usize);
        for end in ends.chain(has_open_end.then_some(bytes.len())) {
            from += hole(&bytes[from..end]);
            if from < bytes.len() {
                lines.push(Span::new(from, end - usize::from(bytes[from..end].ends_with(b"\r"))));
                places.push(start + from as u64);
            }
            from = end + 1;
        }
        let (mut rows, mut orphans) = (RowsBuilder::over(bytes), Vec::new());
        if self.record_start.is_some() {
            orphans = self.join(&mut rows.data, &mut lines, &mut places);
        }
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
        (rows.finish(&self.fields), orphans)
    }
}

/// The offsets `start..end` of a log, with their rows for as long as they may be sent again.
pub struct LineRange {
    pub log: String,
    pub file: PathBuf,
    pub readers: Readers,
    /// The log's first line, if that could be a header.
    pub header: Option<String>,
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
            Self {
                log: self.log.clone(),
                file: self.file.clone(),
                start,
                end,
                batches,
                header: self.header.clone(),
                ..self
            }
        })
    }
}
