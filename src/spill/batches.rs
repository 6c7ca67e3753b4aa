//! Batches that wait in a spool.

use std::collections::VecDeque;

use super::{Budget, Records, Spool, record};
use crate::base::{Error, Result};
use crate::tuple::{Batch, Fields, Rows, RowsBuilder, Span, Text, TextForm};

/// Takes batches of text or rows, and then gives them back in the same order.
pub struct BatchSpool {
    written: Spool,
    read: Option<Records>,
    kinds: VecDeque<BatchKind>,
}

/// What stays in memory of each batch.
enum BatchKind {
    Text(TextForm),
    Rows(Fields),
}

impl Default for BatchSpool {
    fn default() -> Self {
        Self { written: new_spool(), read: None, kinds: VecDeque::new() }
    }
}

/// They are read only once, so little is gained by having more of them in memory.
fn new_spool() -> Spool {
    Spool::new(Budget::process()).with_room(16 << 20)
}

impl BatchSpool {
    /// Puts a batch behind those that wait. It may go to disk, which can fail.
    pub fn push(&mut self, batch: Batch) -> Result<()> {
        let mut numbers = Vec::new();
        if let Batch::Text(text) = &batch {
            record::put_number(&mut numbers, text.line);
            record::put_number(&mut numbers, text.labels);
            self.written.push(&numbers, &text.bytes)?;
            self.kinds.push_back(BatchKind::Text(text.form));
        } else {
            let (rows, mut values) = (batch.into_rows()?, Vec::new());
            record::put_number(&mut numbers, rows.places.len() as u64);
            rows.places.iter().for_each(|&place| record::put_number(&mut numbers, place));
            for cell in &rows.cells {
                let length = cell.len() as u64;
                record::put_number(&mut numbers, length << 1 | u64::from(cell.is_json()));
                values.extend_from_slice(cell.of(&rows.data));
            }
            self.written.push(&numbers, &values)?;
            self.kinds.push_back(BatchKind::Rows(rows.fields));
        }
        self.written.close_chunk()
    }

    /// The oldest batch. None may be pushed after this.
    pub fn pop(&mut self) -> Result<Batch> {
        let unread = || std::mem::replace(&mut self.written, new_spool()).into_records();
        let records = self.read.get_or_insert_with(unread);
        let (true, Some(kind)) = (records.advance()?, self.kinds.pop_front()) else {
            return Err(Error::stopped("a batch that was set aside is missing"));
        };
        let (mut key, bytes) = (records.key(), records.payload().to_vec());
        let mut numbers = std::iter::from_fn(|| record::take_number(&mut key));
        let first = numbers.next().unwrap_or(0);
        Ok(match kind {
            BatchKind::Text(form) => Batch::Text(Text {
                form,
                labels: numbers.next().unwrap_or(0),
                ..Text::new(bytes, first)
            }),
            BatchKind::Rows(fields) => Batch::Rows(rows(&fields, bytes, first as usize, numbers)),
        })
    }
}

fn rows(
    fields: &Fields,
    values: Vec<u8>,
    places: usize,
    mut numbers: impl Iterator<Item = u64>,
) -> Rows {
    let (mut rows, mut end) = (RowsBuilder::over(values), 0);
    rows.places.extend(numbers.by_ref().take(places));
    for number in numbers {
        let start = end;
        end += (number >> 1) as usize;
        rows.cells.push(Span::new(start, end).json(number & 1 == 1));
    }
    rows.finish(fields)
}
