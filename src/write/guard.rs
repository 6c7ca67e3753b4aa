//! Keeps a spreadsheet from running a cell as a formula.
//!
//! A guarded cell has one more leading `'` than its value. Values that already look guarded are
//! guarded again, so that reading always gives back what was written.

use crate::value::number::is_number;

/// Whether, after any `'`, it begins as a formula does. A number such as `-5` needs no guard.
#[inline]
pub fn is_needed(value: &[u8]) -> bool {
    let bare = &value[value.iter().take_while(|&&byte| byte == b'\'').count()..];
    bare.first().is_some_and(|&first| may_begin(first)) && !is_number(bare)
}

/// Whether a value that begins with this byte could need a guard.
#[inline]
pub fn may_begin(byte: u8) -> bool {
    matches!(byte, b'\'' | b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r')
}

/// Whether the cell's first byte is a guard.
#[inline]
pub fn is_present(cell: &[u8]) -> bool {
    cell.first() == Some(&b'\'') && is_needed(cell)
}
