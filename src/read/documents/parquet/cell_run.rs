//! Some cells of one column: how values become their text, and how that goes into a batch.
//!
//! The text is always UTF-8 with no NUL, also between the cells.

use super::values::{Meaning, write_float};
use crate::base::{Cause, Fault};
use crate::read::documents::failures::damaged;
use crate::tuple::Span;

/// Spans reach no further.
const MOST_TEXT: usize = 1 << 30;
/// A cell of up to this many bytes is copied in one move.
const SHORT: usize = 16;

#[derive(Default)]
pub struct CellRun {
    pub text: Vec<u8>,
    pub cells: Vec<Span>,
    /// How many of them have been used.
    pub used: usize,
    /// None of the cells that were last added is longer.
    pub longest: usize,
}

impl CellRun {
    pub fn rest(&self) -> &[Span] {
        &self.cells[self.used..]
    }

    /// Adds a cell for each value.
    #[inline(always)]
    pub fn add<T>(
        &mut self,
        values: &[T],
        write: impl Fn(&T, &mut Vec<u8>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.longest = 0;
        for value in values {
            let start = self.text.len();
            write(value, &mut self.text)?;
            self.check_room(0)?;
            self.longest = self.longest.max(self.text.len() - start);
            self.cells.push(Span::new(start, self.text.len()));
            // So that the halves of a character in two values do not pass for text.
            self.text.push(b'\t');
        }
        Ok(())
    }

    fn check_room(&self, more: usize) -> Result<(), Cause> {
        if self.text.len() + more > MOST_TEXT {
            return Err(Cause::bad("a page has more than 1 GiB of text, which is the limit"));
        }
        Ok(())
    }

    pub fn add_floats<T: serde::Serialize + Into<f64> + Copy>(
        &mut self,
        values: &[T],
    ) -> Result<(), Fault> {
        self.add(values, |&value, out| {
            write_float(value, out);
            Ok(())
        })
    }

    #[inline(always)]
    pub fn add_integers<T: Into<i64> + Copy>(
        &mut self,
        values: &[T],
        meaning: Meaning,
        write: impl Fn(Meaning, T, &mut Vec<u8>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let is_short = |value: T| (-99_999_999..=99_999_999).contains(&value.into());
        let are_short = values.iter().fold(true, |all, &value| all & is_short(value));
        match meaning {
            Meaning::AsStored if are_short => self.add_short_numbers(values, 0),
            Meaning::Decimal { places: places @ ..8 } if are_short => {
                self.add_short_numbers(values, places)
            }
            _ => self.add(values, |&value, out| write(meaning, value, out)),
        }
    }

    /// Gives each number a slot for a sign, eight digits and a point, and leaves the leading zeros
    /// out of its span. So nothing branches on a number's length.
    fn add_short_numbers<T: Into<i64> + Copy>(
        &mut self,
        values: &[T],
        places: usize,
    ) -> Result<(), Fault> {
        const SLOT: usize = 10;
        self.check_room(SLOT * values.len())?;
        let (first, whole) = (self.text.len(), 8 - places);
        let (before_point, end) = (u64::MAX >> (8 * places), 9 + usize::from(places > 0));
        self.text.resize(first + SLOT * values.len(), b'0');
        let slots = self.text[first..].as_chunks_mut::<SLOT>().0;
        self.cells.extend(slots.iter_mut().zip(values).enumerate().map(
            |(index, (slot, &value))| {
                let value: i64 = value.into();
                let digits = eight_digits(value.unsigned_abs());
                let ascii = digits | u64::from_le_bytes(*b"00000000");
                slot[1..9].copy_from_slice(
                    &(ascii & before_point | (ascii & !before_point) << 8).to_le_bytes(),
                );
                slot[9] = (ascii >> 56) as u8;
                slot[1 + whole] = b'.';
                let zeros = (digits.trailing_zeros() as usize / 8).min(whole - 1);
                slot[zeros] = b'-';
                let at = first + SLOT * index;
                Span::new(at + zeros + usize::from(value >= 0), at + end)
            },
        ));
        self.longest = SLOT;
        Ok(())
    }

    /// One check of all the values costs far less than one of each.
    pub fn add_bytes<T>(
        &mut self,
        values: &[T],
        bytes: impl Fn(&T) -> &[u8],
        meaning: Meaning,
    ) -> Result<(), Fault> {
        let before = (self.text.len(), self.cells.len());
        self.add(values, |value, out| meaning.write_bytes(bytes(value), out))?;
        self.clean(before, meaning)
    }

    /// Adds the first `count` of strings that each follow their length, and gives their bytes.
    pub fn add_stored_strings(
        &mut self,
        stored: &[u8],
        count: usize,
        meaning: Meaning,
    ) -> Result<usize, Fault> {
        let cut_short = || damaged("a page has fewer strings than it claims");
        let (before @ (first, cells), mut end) = ((self.text.len(), self.cells.len()), 0);
        self.longest = 0;
        for _ in 0..count {
            let length = stored.get(end..).and_then(<[u8]>::first_chunk).ok_or_else(cut_short)?;
            let length = u32::from_le_bytes(*length) as usize;
            end += 4 + length;
            self.cells.push(Span::new(first + end - length, first + end));
            self.longest = self.longest.max(length);
        }
        let strings = stored.get(..end).ok_or_else(cut_short)?;
        self.check_room(end)?;
        self.text.extend_from_slice(strings);
        for cell in &self.cells[cells..] {
            self.text[cell.range().start - 4..][..4].copy_from_slice(b"\t\t\t\t");
        }
        self.clean(before, meaning).map(|()| end)
    }

    /// Writes anew what follows this much text and so many cells, unless it can stand as it is.
    fn clean(&mut self, (text, cells): (usize, usize), meaning: Meaning) -> Result<(), Fault> {
        let added = &self.text[text..];
        if memchr::memchr2(b'\r', 0, added).is_none() && simdutf8::basic::from_utf8(added).is_ok() {
            return Ok(());
        }
        let (added, cells) = (self.text.split_off(text), self.cells.split_off(cells));
        self.add(&cells, |cell, out| {
            meaning.write_unclean(&added[cell.range().start - text..][..cell.len()], out)
        })
    }

    /// Moves the next `count` cells to the end of `data`, and puts their places in the `slots`.
    pub fn move_to<'a>(
        &mut self,
        count: usize,
        slots: impl Iterator<Item = &'a mut Span>,
        data: &mut Vec<u8>,
    ) {
        let (cells, mut end) = (&self.cells[self.used..][..count], data.len());
        self.used += count;
        // The text is of just these cells, or is a small dictionary.
        if self.text.len() <= count * (self.longest + 4).min(4 * SHORT) {
            data.extend_from_slice(&self.text);
            for (slot, cell) in slots.zip(cells) {
                *slot = Span::new(end + cell.range().start, end + cell.range().end);
            }
            return;
        }
        data.resize(end + cells.iter().map(|cell| cell.len()).sum::<usize>() + SHORT, 0);
        for (slot, cell) in slots.zip(cells) {
            let (start, length) = (cell.range().start, cell.len());
            match self.text.get(start..start + SHORT) {
                Some(short) if length <= SHORT => data[end..end + SHORT].copy_from_slice(short),
                _ => data[end..end + length].copy_from_slice(cell.of(&self.text)),
            }
            *slot = Span::new(end, end + length);
            end += length;
        }
        data.truncate(end);
    }
}

/// The digits of a number below 10⁸, one in each byte, with the first in the lowest. Each step
/// halves all the parts at once, by a multiplication that stands for a division.
#[inline(always)]
fn eight_digits(number: u64) -> u64 {
    let fours = (number / 10_000) | ((number % 10_000) << 32);
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007F_0000_007F;
    let twos = hundreds | ((fours - 100 * hundreds) << 16);
    let tens = ((twos * 103) >> 10) & 0x000F_000F_000F_000F;
    tens | ((twos - 10 * tens) << 8)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn short_numbers_are_written_as_long_ones_are(
            number in -99_999_999..=99_999_999_i64,
            dropped in 0..9_u32,
            places in 0..8_usize,
        ) {
            let (number, meaning) = (number / 10_i64.pow(dropped), Meaning::Decimal { places });
            let (mut run, mut expected) = (CellRun::default(), Vec::new());
            run.add_short_numbers(&[7, number], places).unwrap();
            meaning.write_int64(number, &mut expected).unwrap();
            prop_assert_eq!(run.cells[1].of(&run.text), expected);
        }
    }
}
