//! Messages as rows: a range of one partition.

use rdkafka::Message;

use super::client::Partition;
use crate::read::Decoding;
use crate::tuple::{Field, Kind, Rows, RowsBuilder};

/// What a message has beside its value.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Extra {
    Key,
    Topic,
    Partition,
    Offset,
    /// In epoch seconds
    Timestamp,
}

impl Extra {
    pub fn field(self) -> Field {
        let kind = match self {
            Self::Key | Self::Topic => Kind::Text,
            Self::Partition | Self::Offset => Kind::Int,
            Self::Timestamp => Kind::Float,
        };
        Field::new(format!("{self:?}").to_lowercase(), kind)
    }
}

/// Adds a message's row. A tombstone has none.
pub fn push(rows: &mut RowsBuilder, message: &impl Message, extras: &[Extra], decoding: Decoding) {
    let Some(value) = message.payload() else { return };
    let value = decoding.message(value);
    let line =
        value.strip_suffix(b"\n").map_or(&*value, |line| line.strip_suffix(b"\r").unwrap_or(line));
    rows.push(line);
    for extra in extras {
        match extra {
            Extra::Key => rows.push(&decoding.message(message.key().unwrap_or_default())),
            Extra::Topic => rows.push(message.topic().as_bytes()),
            Extra::Partition => {
                rows.push(itoa::Buffer::new().format(message.partition()).as_bytes())
            }
            Extra::Offset => rows.push(itoa::Buffer::new().format(message.offset()).as_bytes()),
            Extra::Timestamp => {
                let seconds = message
                    .timestamp()
                    .to_millis()
                    .map(|time| format!("{}.{:03}", time / 1000, time % 1000));
                rows.push(seconds.unwrap_or_default().as_bytes());
            }
        }
    }
    rows.places.push(message.offset() as u64);
}

/// The offsets `start..end`, with their rows for as long as they may have to be sent again.
pub struct Range {
    pub partition: Partition,
    pub start: i64,
    pub end: i64,
    pub rows: Option<Rows>,
    pub tries: u32,
}

impl Range {
    /// The two ranges on either side of `offset`.
    pub fn cut(self, offset: i64) -> [Self; 2] {
        [(self.start, offset), (offset, self.end)].map(|(start, end)| {
            let rows = self.rows.as_ref().map(|rows| {
                rows.pick(&Vec::from_iter(
                    (0..rows.len())
                        .filter(|&row| (start..end).contains(&(rows.places[row] as i64))),
                ))
            });
            Self { start, end, rows, ..self }
        })
    }
}
