//! The payload of a `rows` frame: every value's bytes, then every length, then any places.

use std::sync::Arc;

use super::wire::{Frame, damaged};
use crate::base::Result;
use crate::sys::vector::with_best_instructions;
use crate::tuple::{Batch, Fields, Hop, Rows, Span, Unit};
use crate::write::Encode;

/// The size at which a batch is divided, so that only a single huge row can make a huge frame.
pub const USUAL_LIMIT: usize = 1 << 20;
/// In a four-byte length, marks a value that a child process emitted as JSON other than a string.
const JSON: u32 = 1 << 31;

/// Rows as frames.
pub struct Framed {
    pub fields: Fields,
    pub frames: Vec<(Vec<u8>, Vec<u8>)>,
}

pub struct Framing;

impl Encode for Framing {
    fn encode(&self, unit: &Unit, rows: Rows) -> Batch {
        let framed = frame(unit, &rows);
        let size = framed.frames.iter().map(|(_, payload)| payload.len()).sum();
        Batch::private(framed, size)
    }
}

/// Each frame's control line and payload.
pub fn frame(unit: &Unit, rows: &Rows) -> Framed {
    let mut frames = Vec::new();
    frame_part(unit, rows, 0..rows.len(), &mut frames);
    Framed { fields: rows.fields.clone(), frames }
}

fn frame_part(
    unit: &Unit,
    rows: &Rows,
    part: std::ops::Range<usize>,
    frames: &mut Vec<(Vec<u8>, Vec<u8>)>,
) {
    let cells = &rows.cells[part.start * rows.width()..part.end * rows.width()];
    let places = rows.places.get(part.clone()).unwrap_or_default();
    let length = |cell: &Span| cell.len() as u32 | if cell.is_json() { JSON } else { 0 };
    let (values, widest) = with_best_instructions(
        #[inline(always)]
        || cells.iter().fold((0, 0), |(sum, bits), cell| (sum + cell.len(), bits | length(cell))),
    );
    let length_size = if widest < 256 { 1 } else { 4 };
    let bytes = values + length_size * cells.len() + size_of_val(places);
    if bytes > USUAL_LIMIT && part.len() > 1 {
        let middle = part.start + part.len() / 2;
        frame_part(unit, rows, part.start..middle, frames);
        return frame_part(unit, rows, middle..part.end, frames);
    }

    let mut payload = vec![0; bytes + Span::SPARE];
    pack(cells, &rows.data, &mut payload);
    payload.truncate(values);
    if length_size == 1 {
        with_best_instructions(
            #[inline(always)]
            || payload.extend(cells.iter().map(|cell| cell.len() as u8)),
        );
    } else {
        payload.extend(cells.iter().flat_map(|cell| length(cell).to_le_bytes()));
    }
    payload.extend(places.iter().flat_map(|place| place.to_le_bytes()));
    let (mut line, crc) = (Vec::new(), crc32fast::hash(&payload));
    Frame::Rows {
        id: unit.id(),
        rows: part.len(),
        length_size,
        places: !places.is_empty(),
        bytes,
        crc,
        facts: unit.facts(),
    }
    .write(&mut line);
    frames.push((line, payload));
}

/// Copies the values end to end.
#[inline(never)]
fn pack(cells: &[Span], data: &[u8], mut room: &mut [u8]) {
    for cell in cells {
        cell.copy(data, room);
        room = &mut room[cell.len()..];
    }
}

/// The spans of values that lie end to end, if their lengths add up to `total`.
#[inline(never)]
fn unpack(lengths: impl ExactSizeIterator<Item = u32>, total: usize) -> Option<Vec<Span>> {
    let mut end = 0;
    let spans = Vec::from_iter(lengths.map(|length| {
        let start = end;
        end += (length & !JSON) as usize;
        Span::new(start, end).json(length & JSON != 0)
    }));
    (end == total).then_some(spans)
}

pub fn read(
    payload: Vec<u8>,
    fields: &Fields,
    rows: usize,
    length_size: usize,
    has_places: bool,
) -> Result<Rows> {
    let split = || {
        let (rest, places) = payload.split_at_checked(
            payload.len().checked_sub(rows.checked_mul(8 * usize::from(has_places))?)?,
        )?;
        let lengths = rows.checked_mul(fields.len())?.checked_mul(length_size)?;
        Some((rest.len().checked_sub(lengths)?, &rest[rest.len() - lengths..], places))
    };
    let (values, lengths, places) =
        split().ok_or_else(|| damaged("a batch is too short for its rows"))?;
    let cells = match length_size {
        1 => unpack(lengths.iter().map(|&length| length.into()), values),
        4 => unpack(lengths.as_chunks().0.iter().map(|&length| u32::from_le_bytes(length)), values),
        other => return Err(damaged(format_args!("lengths have 1 or 4 bytes, not {other}"))),
    };
    let cells = cells
        .filter(|_| !fields.is_empty() || rows == 0)
        .ok_or_else(|| damaged("the lengths in a batch do not add up to its values"))?;
    let places = places
        .as_chunks()
        .0
        .iter()
        .map(|&place| u64::from_le_bytes(place).min(u64::MAX / 2))
        .collect();
    Ok(Rows { fields: fields.clone(), data: Arc::new(payload), cells, places, hop: Hop::default() })
}
