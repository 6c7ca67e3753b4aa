//! Finds a byte that is usually near, where a call to `memchr` would cost more than the search.

use std::ops::Range;

use crate::sys::vector::Lanes;

/// The first position in `part` whose byte is of the class, or else the end of `part`. It is
/// fastest if `text` goes on after that.
#[inline(always)]
pub fn first_of(text: &[u8], part: Range<usize>, class: impl Fn(Lanes) -> Lanes) -> usize {
    let mut at = part.start;
    while at < part.end {
        let lanes = match text.get(at..at + 16).and_then(<[u8]>::first_chunk) {
            Some(bytes) => Lanes::load(bytes),
            None => Lanes::load(&padded(&text[at..])),
        };
        let found = class(lanes).bits();
        if found != 0 {
            return part.end.min(at + found.trailing_zeros() as usize);
        }
        at += 16;
    }
    part.end
}

#[inline(always)]
pub fn first_byte(text: &[u8], part: Range<usize>, byte: u8) -> usize {
    first_of(text, part, |lanes| lanes.is(byte))
}

#[cold]
fn padded(rest: &[u8]) -> [u8; 16] {
    let mut bytes = [0; 16];
    bytes[..rest.len()].copy_from_slice(rest);
    bytes
}
