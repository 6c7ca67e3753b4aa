//! Several values as one key, whose bytes sort as the values do one after the other.
//!
//! One value is its own key. Several are joined by a zero byte, with bytes 0 and 1 escaped.

use std::borrow::Cow;

use crate::tuple::{Rows, Span};

/// The key of each row, and the buffer that they are in.
pub fn of<'a>(rows: &'a Rows, columns: &[usize]) -> (Cow<'a, [Span]>, Cow<'a, [u8]>) {
    let keys = match *columns {
        [] => vec![Span::default(); rows.len()].into(),
        [_] if rows.width() == 1 => Cow::Borrowed(&rows.cells[..]),
        [column] => rows.iter().map(|row| row[column]).collect(),
        _ => {
            let mut buffer = Vec::with_capacity(rows.data.len());
            let keys = rows.iter().map(|row| {
                let start = buffer.len();
                for &column in columns {
                    push(row[column].of(&rows.data), &mut buffer);
                }
                Span::new(start, buffer.len() - 1)
            });
            return (keys.collect(), buffer.into());
        }
    };
    (keys, Cow::Borrowed(&rows.data))
}

/// Adds a value and the zero that ends it.
pub fn push(value: &[u8], key: &mut Vec<u8>) {
    if value.iter().all(|&byte| byte > 1) {
        key.extend_from_slice(value);
    } else {
        value
            .iter()
            .for_each(|&byte| if byte > 1 { key.push(byte) } else { key.extend([1, byte + 1]) });
    }
    key.push(0);
}

/// The values in a key that was made of `width` of them.
pub fn values(key: &[u8], width: usize) -> impl Iterator<Item = Cow<'_, [u8]>> {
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
                values.iter().for_each(|value| super::push(value, &mut key));
                key.pop();
                key
            });
            prop_assert_eq!(keys[0].cmp(&keys[1]), pair[0].cmp(&pair[1]));
            prop_assert_eq!(Vec::from_iter(super::values(&keys[0], 2).map(Vec::from)), &pair[0]);
        }
    }
}
