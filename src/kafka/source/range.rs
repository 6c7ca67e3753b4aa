//! Messages as rows: a range of one partition.

use crate::kafka::native::Message;
use crate::read::Decoding;
use crate::tuple::{Field, Kind, Lineage, Rows, RowsBuilder};

/// A topic's position among those asked for, and a partition of it.
pub type Partition = (usize, i32);

/// What a message has beside its value.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum MessageField {
    Key,
    Topic,
    Partition,
    Offset,
    /// In epoch seconds
    Timestamp,
}

impl MessageField {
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
pub fn push(
    rows: &mut RowsBuilder,
    message: &Message,
    extras: &[MessageField],
    decoding: Decoding,
) {
    let Some(value) = message.value() else { return };
    let value = decoding.message(value);
    let line =
        value.strip_suffix(b"\n").map_or(&*value, |line| line.strip_suffix(b"\r").unwrap_or(line));
    rows.push(line);
    for extra in extras {
        match extra {
            MessageField::Key => rows.push(&decoding.message(message.key().unwrap_or_default())),
            MessageField::Topic => rows.push(message.topic().as_bytes()),
            MessageField::Partition => {
                rows.push(itoa::Buffer::new().format(message.partition()).as_bytes())
            }
            MessageField::Offset => {
                rows.push(itoa::Buffer::new().format(message.offset()).as_bytes())
            }
            MessageField::Timestamp => {
                let seconds = message
                    .epoch_millis()
                    .map(|time| format!("{}.{:03}", time / 1000, time % 1000));
                rows.push(seconds.unwrap_or_default().as_bytes());
            }
        }
    }
    rows.places.push(message.offset() as u64);
}

/// Some offsets of one partition.
#[derive(Clone)]
pub struct OffsetRange {
    pub partition: Partition,
    /// The partition's [generation](super::progress::PartitionProgress::generation) when they were read.
    pub generation: u32,
    pub offsets: std::ops::Range<i64>,
}

/// What becomes one unit.
pub struct Range {
    pub extent: OffsetRange,
    pub log: Lineage,
    pub rows: Rows,
}

impl Range {
    /// The two ranges on either side of `offset`.
    pub fn cut(self, offset: i64) -> [Self; 2] {
        let Self { extent, log, rows } = self;
        [extent.offsets.start..offset, offset..extent.offsets.end].map(|offsets| {
            let within =
                (0..rows.len()).filter(|&row| offsets.contains(&(rows.places[row] as i64)));
            let rows = rows.pick(&Vec::from_iter(within));
            Self { extent: OffsetRange { offsets, ..extent }, log: log.clone(), rows }
        })
    }
}
