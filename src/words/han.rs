//! Cuts a run of Chinese characters as the library does: at the longest word of its dictionary.
//!
//! The library walks its trie from the root for every word. Here the outcome of each short start
//! of a word is remembered, and a property test holds the two to the same words.

use std::ops::Range;
use std::sync::LazyLock;

use icu_provider::prelude::*;
use icu_segmenter::provider::{Baked, DictionaryBreakData, SegmenterDictionaryAutoV2};

use crate::tuple::Span;

/// The bytes of each character.
const LENGTH: usize = 3;
const IS_WORD: u64 = 1;
const HAS_NO_LONGER: u64 = 2;

#[derive(Clone)]
pub struct HanCutter {
    dictionary: &'static DictionaryBreakData<'static>,
    /// Up to four characters of fifteen bits each, and two bits for the outcome. Zero is none.
    known: Vec<u64>,
}

impl HanCutter {
    const BITS: u32 = 18;

    /// There is none if the library keeps its dictionary in another form.
    pub fn new() -> Option<Self> {
        static DICTIONARY: LazyLock<Option<&DictionaryBreakData>> = LazyLock::new(|| {
            let mut metadata = DataRequestMetadata::default();
            metadata.attributes_prefix_match = true;
            let name = DataMarkerAttributes::try_from_str("cjdict").ok()?;
            let request =
                DataRequest { id: DataIdentifierBorrowed::for_marker_attributes(name), metadata };
            DataProvider::<SegmenterDictionaryAutoV2>::load(&Baked, request)
                .ok()?
                .payload
                .get_static()
        });
        let dictionary =
            DICTIONARY.filter(|data| matches!(data, DictionaryBreakData::Char16Trie(_)))?;
        Some(Self { dictionary, known: Vec::new() })
    }

    /// Adds the words of `run`, whose characters are all from U+4E00 to U+9FFF.
    pub fn cut(&mut self, text: &[u8], run: Range<usize>, words: &mut Vec<Span>) {
        if self.known.is_empty() {
            self.known = vec![0; 1 << Self::BITS];
        }
        let mut start = run.start;
        while start < run.end {
            let length = LENGTH * self.first_word(text[start..run.end].as_chunks().0);
            words.push(Span::new(start, start + length));
            start += length;
        }
    }

    /// Where no word fits, it is all the characters that were tried.
    #[inline]
    fn first_word(&mut self, characters: &[[u8; LENGTH]]) -> usize {
        let (mut key, mut longest) = (0u64, None);
        for (count, character) in (1..).zip(characters) {
            key = key << 15 | u64::from(code(character) - 0x4DFF);
            let slot = (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - Self::BITS)) as usize;
            let outcome = match self.known[slot] {
                known if count <= 4 && known >> 2 == key => known,
                _ => self.look_up(&characters[..count], key, slot),
            };
            longest = if outcome & IS_WORD != 0 { Some(count) } else { longest };
            if outcome & HAS_NO_LONGER != 0 {
                return longest.unwrap_or(count);
            }
        }
        longest.unwrap_or(characters.len())
    }

    #[inline(never)]
    fn look_up(&mut self, characters: &[[u8; LENGTH]], key: u64, slot: usize) -> u64 {
        let DictionaryBreakData::Char16Trie(trie) = self.dictionary else { return HAS_NO_LONGER };
        let mut cursor = trie.cursor();
        characters.iter().for_each(|character| cursor.step16(code(character)));
        let outcome = IS_WORD * u64::from(cursor.value().is_some())
            + HAS_NO_LONGER * u64::from(cursor.is_empty());
        if characters.len() <= 4 {
            self.known[slot] = key << 2 | outcome;
        }
        outcome
    }
}

fn code(&[lead, middle, last]: &[u8; LENGTH]) -> u16 {
    u16::from(lead & 0xF) << 12 | u16::from(middle & 0x3F) << 6 | u16::from(last & 0x3F)
}
