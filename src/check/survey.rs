//! The one pass that a source makes over every byte, and the second that CRLF needs.

use crate::sys::vector;
use crate::sys::vector::{Kernel, Vector};
use crate::sys::vector::{WIDTH, ones};

/// What a block of bytes holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Survey {
    pub line_feeds: u64,
    pub has_carriage_return: bool,
    pub has_nul: bool,
    pub is_ascii: bool,
}

impl Survey {
    pub fn of(bytes: &[u8]) -> Self {
        vector::run(Surveying(bytes))
    }
}

#[derive(Clone)]
struct Surveying<'a>(&'a [u8]);

impl Kernel for Surveying<'_> {
    type Output = Survey;

    #[inline(always)]
    fn run<V: Vector>(self, vector: V) -> Survey {
        let (mut line_feeds, mut returns, mut nuls, mut high) = (0, 0, 0, 0);
        for at in (0..self.0.len()).step_by(WIDTH) {
            let bytes = vector.load_at(self.0, at);
            line_feeds += u64::from(vector.equal(bytes, b'\n').count_ones());
            returns |= vector.equal(bytes, b'\r');
            nuls |= vector.equal(bytes, 0);
            high |= vector.between(bytes, 0x80, 0xFF);
        }
        Survey {
            line_feeds,
            has_carriage_return: returns != 0,
            has_nul: nuls != 0,
            is_ascii: high == 0,
        }
    }
}

/// The bytes with LF in place of each CRLF and each lone CR.
pub fn with_line_feeds(bytes: &[u8]) -> Vec<u8> {
    vector::run(Unifying(bytes))
}

#[derive(Clone)]
struct Unifying<'a>(&'a [u8]);

impl Kernel for Unifying<'_> {
    type Output = Vec<u8>;

    #[inline(always)]
    fn run<V: Vector>(self, vector: V) -> Vec<u8> {
        let Self(bytes) = self;
        let (mut out, mut length) = (vec![0; bytes.len() + WIDTH], 0);
        for at in (0..bytes.len()).step_by(WIDTH) {
            let mut from = at;
            for bit in ones(vector.equal(vector.load_at(bytes, at), b'\r')) {
                copy_ahead(&bytes[from..], &mut out[length..]);
                length += at + bit - from;
                from = at + bit + 1;
                out[length] = b'\n';
                length += usize::from(bytes.get(from) != Some(&b'\n'));
            }
            copy_ahead(&bytes[from..], &mut out[length..]);
            length += bytes.len().min(at + WIDTH) - from;
        }
        out.truncate(length);
        out
    }
}

/// Copies 64 bytes, however few are needed, since a copy of a fixed size is no call.
#[inline(always)]
fn copy_ahead(from: &[u8], to: &mut [u8]) {
    match from.first_chunk::<WIDTH>() {
        Some(whole) => to[..WIDTH].copy_from_slice(whole),
        None => to[..from.len()].copy_from_slice(from),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
            #![proptest_config(crate::seeded(1000))]

            #[test]
            fn the_passes_agree_with_the_standard_library(text in "([a\r\n]{0,9}x{0,70}){0,4}[\0éa]?") {
                let expected = Survey {
                    line_feeds: text.matches('\n').count() as u64,
                    has_carriage_return: text.contains('\r'),
                    has_nul: text.contains('\0'),
    is_ascii: text.is_ascii(),
                };
                for survey in vector::run_each(Surveying(text.as_bytes())) {
                    prop_assert_eq!(survey, expected);
                }
                for unified in vector::run_each(Unifying(text.as_bytes())) {
                    prop_assert_eq!(unified, text.replace("\r\n", "\n").replace('\r', "\n").into_bytes());
                }
            }
        }
}
