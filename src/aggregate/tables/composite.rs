//! Several values as one key, whose bytes sort as the values do one after the other.
//!
//! One value is its own key. Several are joined by a zero byte, with bytes 0 and 1 escaped.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::tuple::{Rows, RowsBuilder, Span};
use crate::value::number::is_number;
use crate::value::rank::push_text;

/// The key of each row, and the buffer that they are in.
pub fn keys_of<'a>(rows: &'a Rows, columns: &[usize]) -> (Cow<'a, [Span]>, Cow<'a, [u8]>) {
    let keys = match *columns {
        [] => vec![Span::default(); rows.len()].into(),
        [_] if rows.width() == 1 => Cow::Borrowed(&rows.cells[..]),
        [column] => rows.iter().map(|row| row[column]).collect(),
        _ => {
            let (keys, buffer) =
                join_plain(rows, columns).unwrap_or_else(|| join_escaped(rows, columns));
            return (keys.into(), buffer.into());
        }
    };
    (keys, Cow::Borrowed(&rows.data))
}

/// Joins the values as they are, and gives up if one turns out to need escaping.
fn join_plain(rows: &Rows, columns: &[usize]) -> Option<(Vec<Span>, Vec<u8>)> {
    let length = |row: &[Span]| columns.iter().map(|&column| row[column].len() + 1).sum::<usize>();
    let mut buffer = vec![0; rows.iter().map(length).sum::<usize>() + Span::SPARE];
    let (data, mut end) = (&rows.data[..], 0);
    let join = |row: &[Span]| {
        let start = end;
        for &column in columns {
            let cell = row[column];
            cell.copy(data, &mut buffer[end..]);
            end += cell.len() + 1;
            buffer[end - 1] = 0;
        }
        Span::new(start, end - 1)
    };
    let keys: Vec<Span> = rows.iter().map(join).collect();
    let joined = &buffer[..end];
    let zeros = memchr::memchr_iter(0, joined).count();
    (zeros == keys.len() * columns.len() && memchr::memchr(1, joined).is_none())
        .then_some((keys, buffer))
}

fn join_escaped(rows: &Rows, columns: &[usize]) -> (Vec<Span>, Vec<u8>) {
    let mut buffer = Vec::new();
    let keys = rows.iter().map(|row| {
        let start = buffer.len();
        columns.iter().for_each(|&column| push_text(row[column].of(&rows.data), &mut buffer));
        Span::new(start, buffer.len() - 1)
    });
    (keys.collect(), buffer)
}

/// The values in a key, still escaped.
pub fn encoded_values(key: &[u8]) -> impl Iterator<Item = &[u8]> {
    key.split(|&byte| byte == 0)
}

/// For each column of some keys, whether it holds only numbers and missing values.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct KeyKinds(Vec<bool>);

impl KeyKinds {
    pub fn observe(&mut self, key: &[u8]) {
        for (column, value) in encoded_values(key).enumerate() {
            self.0.resize(self.0.len().max(column + 1), true);
            self.0[column] = self.0[column]
                && ((value.len() < 20 && value.iter().all(u8::is_ascii_digit)) || is_number(value));
        }
    }

    /// Whether no further key could change it.
    pub fn is_settled(&self) -> bool {
        !self.0.is_empty() && !self.0.contains(&true)
    }

    pub fn merge(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), true);
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own &= other);
    }

    /// The answer for keys of `width` values. Keys of one value look wider if they hold a zero.
    pub fn numeric_columns(&self, width: usize) -> Vec<bool> {
        if self.0.len() == width { self.0.clone() } else { vec![false; width] }
    }
}

/// Adds the values of a key that was made of `width` of them, as cells.
pub fn push_values(key: &[u8], width: usize, rows: &mut RowsBuilder) {
    if memchr::memchr(1, key).is_some() {
        return values(key, width).for_each(|value| rows.push(&value));
    }
    let mut start = Span::append(&mut rows.data, key).range().start;
    for value in encoded_values(key).take(width) {
        rows.cells.push(Span::new(start, start + value.len()));
        start += value.len() + 1;
    }
}

fn values(key: &[u8], width: usize) -> impl Iterator<Item = Cow<'_, [u8]>> {
    key.splitn(width, |&byte| byte == 0).map(move |value| {
        if width == 1 || !value.contains(&1) {
            return value.into();
        }
        let mut bytes = value.iter().copied();
        std::iter::from_fn(|| {
            bytes
                .next()
                .and_then(|byte| if byte == 1 { bytes.next()?.checked_sub(1) } else { Some(byte) })
        })
        .collect()
    })
}

#[cfg(test)]
mod tests {
    use proptest::array::uniform2;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn keys_sort_as_their_values_and_give_them_back(
            pair in uniform2(uniform2(prop::collection::vec(0..4u8, 0..4))),
        ) {
            let keys = pair.each_ref().map(|values| {
                let mut key = Vec::new();
                values.iter().for_each(|value| super::push_text(value, &mut key));
                key.pop();
                key
            });
            prop_assert_eq!(keys[0].cmp(&keys[1]), pair[0].cmp(&pair[1]));
            prop_assert_eq!(Vec::from_iter(super::values(&keys[0], 2).map(Vec::from)), &pair[0]);
        }
    }
}
