//! Lowers the case of a whole text where it lies, so that its words keep their places.

use std::sync::LazyLock;

use crate::sys::vector::{self, Kernel, Vector, WIDTH, ones};

/// Lowers every character that keeps its length and does not depend on its neighbours, and says
/// whether that was all of them.
pub fn lower_in_place(text: &mut [u8]) -> bool {
    vector::run(Lowering(text))
}

struct Lowering<'a>(&'a mut [u8]);

impl Kernel for Lowering<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<V: Vector>(self, vector: V) -> bool {
        let (text, mut is_complete) = (self.0, true);
        text.make_ascii_lowercase();
        for at in (0..text.len()).step_by(WIDTH) {
            let bytes = vector.load_at(text, at);
            let leads = vector.between(bytes, 0xC3, 0xFF);
            if leads == 0 {
                continue;
            }
            // Small Cyrillic letters, and the scripts of East Asia.
            let passed = vector.equal(bytes, 0xD0) & vector.between(bytes, 0xB0, 0xBF) >> 1
                | vector.equal(bytes, 0xD1) & vector.between(bytes, 0x80, 0x9F) >> 1
                | vector.between(bytes, 0xE3, 0xE9);
            for bit in ones(leads & !passed) {
                is_complete &= lower_first(&mut text[at + bit..]);
            }
        }
        is_complete
    }
}

#[inline]
fn lower_first(text: &mut [u8]) -> bool {
    static TWO_BYTES: LazyLock<Vec<Option<[u8; 2]>>> = LazyLock::new(|| {
        // A sigma at the end of a word has a form of its own.
        let lower = |c: char| {
            String::from_iter(c.to_lowercase()).as_bytes().try_into().ok().filter(|_| c != 'Σ')
        };
        ('\0'..'\u{800}').map(lower).collect()
    });
    match text {
        [lead @ ..0xE0, last, ..] => {
            let lower = TWO_BYTES[usize::from(*lead & 0x1F) << 6 | usize::from(*last & 0x3F)];
            lower.map(|lower| [*lead, *last] = lower).is_some()
        }
        // Punctuation.
        [0xE2, 0x80, ..] => true,
        _ => bstr::decode_utf8(text).0.is_some_and(|c| c.to_lowercase().eq([c])),
    }
}
