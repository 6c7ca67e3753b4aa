//! Frames as bytes: a checksummed line of JSON, and for a batch the payload that it announces.

use std::io::Write;
use std::num::NonZeroU64;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::{Cause, Error, Result, excerpt};
use crate::topology::Account;
use crate::tuple::{AckId, Facts, Fields, FileRecord, Identity, Markup, Provenance, Shape};

/// 0xF5 is never part of UTF-8. The NUL makes sure that a stream whose first byte is damaged
/// cannot pass for text either.
pub const MAGIC: &[u8] = b"\xF5\0tuplekit frames ";
pub const VERSION: &str = "1";

/// The longest control line. Only very many columns, or a total of very many files, come near it.
const LONGEST_LINE: usize = 32 << 20;
/// The most files that a seal lists, which fit in that.
pub const MOST_LISTED: usize = 1 << 20;

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "frame", rename_all = "lowercase")]
pub enum Frame {
    Header {
        #[serde(flatten)]
        shape: Shape,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        acks: Option<Address>,
        /// In frames that 0.2 saved: the text is a program's, whatever `Sheet` frames say.
        #[serde(default, skip_serializing)]
        printed: bool,
    },
    Fields {
        fields: Fields,
    },
    Open {
        id: AckId,
        name: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        report: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        identity: Option<Identity>,
        #[serde(default, skip_serializing_if = "Option::is_none", with = "shared")]
        file: Option<Arc<FileRecord>>,
    },
    /// Opens a member of the unit `of`. It is closed as any unit is, and only `of` is answered for.
    Member {
        id: AckId,
        of: AckId,
        name: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        identity: Option<Identity>,
    },
    /// Comes before the first batch of a unit whose text is a workbook's cells.
    Sheet {
        id: AckId,
    },
    Text {
        id: AckId,
        bytes: usize,
        crc: u32,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        markup: Option<Markup>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        labels: Option<NonZeroU64>,
        #[serde(default, skip_serializing_if = "Facts::are_none")]
        facts: Facts,
    },
    Rows {
        id: AckId,
        rows: usize,
        /// The bytes in each value's length: 1 or 4.
        length_size: usize,
        #[serde(default)]
        places: bool,
        bytes: usize,
        crc: u32,
        #[serde(default, skip_serializing_if = "Facts::are_none")]
        facts: Facts,
    },
    Seal {
        id: AckId,
        batches: u64,
        bytes: u64,
        #[serde(flatten)]
        provenance: Provenance,
        #[serde(default, skip_serializing_if = "Facts::are_none")]
        facts: Facts,
        /// The unit's own, or for a total what the run has added since the last.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        account: Option<Account>,
    },
    Abort {
        id: AckId,
        cause: Cause,
    },
    End {
        units: u64,
        failed: u64,
        /// What no seal has told.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        account: Option<Account>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Address {
    pub socket: String,
    pub token: String,
    /// Whether the writer will take markup off, if all its readers say that they take words.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub prose: bool,
    /// Whether the writer serves a ledger: it gives files checksums until it is told not to, and
    /// hears how they were counted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub checksums: bool,
}

/// A record is shared by all who handle its unit, and is written as if it were not.
mod shared {
    use std::sync::Arc;

    use serde::{Deserialize, Serialize};

    use crate::tuple::FileRecord;

    type Shared = Option<Arc<FileRecord>>;

    pub fn serialize<S: serde::Serializer>(record: &Shared, to: S) -> Result<S::Ok, S::Error> {
        record.as_deref().serialize(to)
    }

    pub fn deserialize<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Shared, D::Error> {
        Ok(Option::deserialize(from)?.map(Arc::new))
    }
}

impl Frame {
    pub fn write(&self, out: &mut Vec<u8>) {
        // Neither can fail: the keys are strings, and the target is a vector.
        let json = serde_json::to_string(self).unwrap_or_default();
        let _ = writeln!(out, "{:08x} {json}", crc32fast::hash(json.as_bytes()));
    }

    pub fn parse(line: &[u8]) -> Result<Self> {
        let checked = line
            .split_at_checked(9)
            .filter(|(crc, json)| *crc == format!("{:08x} ", crc32fast::hash(json)).as_bytes());
        match checked {
            Some((_, json)) => serde_json::from_slice(json)
                .map_err(|error| damaged(format_args!("{error} in {}", excerpt(json)))),
            None if memchr::memmem::find(line, MAGIC).is_some() => {
                Err(damaged("another stream begins in the middle of this one"))
            }
            None => Err(damaged(format_args!("the line {} fails its checksum", excerpt(line)))),
        }
    }
}

pub fn damaged(problem: impl std::fmt::Display) -> Error {
    Error::stopped(format!("the frames are damaged, or two writers share the pipe: {problem}"))
}

pub fn cut_short() -> Error {
    Error::stopped(
        "the frames were cut short: the stage before stopped early. What was not acked will be \
         replayed",
    )
}

/// A name as a JSON string: `%`, and each byte that is not UTF-8, as `%` and two hex digits.
pub fn escape(name: &[u8]) -> String {
    let mut escaped = String::new();
    for chunk in name.utf8_chunks() {
        escaped += &chunk.valid().replace('%', "%25");
        escaped.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    escaped
}

/// Undoes [`escape`]. A `%` without two hex digits after it stays as it is.
pub fn unescape(name: &str) -> Vec<u8> {
    let mut pieces = name.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let (byte, rest) = piece
            .get(..2)
            .and_then(|hex| u8::from_str_radix(hex, 16).ok())
            .map_or((b'%', piece), |byte| (byte, &piece[2..]));
        bytes.push(byte);
        bytes.extend_from_slice(rest.as_bytes());
    }
    bytes
}

/// Reads into a buffer, and gives 0 at the end.
pub type Fill<'a> = dyn FnMut(&mut [u8]) -> Result<usize> + 'a;

/// The reading end's buffer. Its source is passed to each call, so that the caller can do other
/// work while it waits for bytes.
pub struct Incoming {
    buffer: Vec<u8>,
    start: usize,
    end: usize,
}

impl Incoming {
    const CHUNK: usize = 16 << 10;

    pub fn new(head: Vec<u8>) -> Self {
        Self { end: head.len(), buffer: head, start: 0 }
    }

    /// The next line without its end, or `None` if the input ends before it begins.
    pub fn line(&mut self, fill: &mut Fill) -> Result<Option<&[u8]>> {
        let mut searched = 0;
        let length = loop {
            if let Some(at) = memchr::memchr(b'\n', &self.buffer[self.start + searched..self.end]) {
                break searched + at;
            }
            searched = self.end - self.start;
            if searched > LONGEST_LINE {
                return Err(damaged("a control line has no end"));
            }
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, searched);
            self.buffer.resize(searched + Self::CHUNK, 0);
            match fill(&mut self.buffer[searched..])? {
                0 if searched == 0 => return Ok(None),
                0 => return Err(cut_short()),
                count => self.end += count,
            }
        };
        self.start += length + 1;
        Ok(Some(&self.buffer[self.start - length - 1..][..length]))
    }

    /// Adds a payload to `out`, and checks it.
    pub fn payload(
        &mut self,
        length: usize,
        crc: u32,
        out: &mut Vec<u8>,
        fill: &mut Fill,
    ) -> Result<()> {
        let (first, buffered) = (out.len(), length.min(self.end - self.start));
        out.extend_from_slice(&self.buffer[self.start..][..buffered]);
        self.start += buffered;
        let mut filled = out.len();
        out.resize(first + length, 0);
        while filled < out.len() {
            match fill(&mut out[filled..])? {
                0 => return Err(cut_short()),
                count => filled += count,
            }
        }
        if crc32fast::hash(&out[first..]) == crc {
            Ok(())
        } else {
            Err(damaged("a batch fails its checksum"))
        }
    }
}
