//! The names in a header, and how to tell a row from a repeat of it.

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};

use crate::table::csv::cells::{Misquoted, Rewritten};
use crate::table::csv::index::Separator;
use crate::table::csv::quotes::{Dialect, Quoting};
use crate::table::options::Quotes;
use crate::write::guard;

/// Each column takes memory in every batch, however short its cells are.
pub const MOST_COLUMNS: usize = 100_000;

/// Why a table is refused, whose first record has more.
pub fn too_many_columns() -> String {
    format!("it has more than {MOST_COLUMNS} columns, which is the limit")
}

/// The delimiters that a header may show, in the order that settles a tie.
pub const DELIMITERS: &[u8] = b"\t;,|";

/// The delimiter that is most frequent outside quotes. A bar counts only where there is no other.
pub fn shown_delimiter(record: &[u8], quotes: Quotes) -> Option<u8> {
    let mut counts = [0usize; 256];
    let mut quoting = Quoting::new(Dialect { delimiter: b',', quotes });
    quoting.stops(record, DELIMITERS).for_each(|at| counts[usize::from(record[at])] += 1);
    let present =
        DELIMITERS.iter().rev().copied().filter(|&delimiter| counts[usize::from(delimiter)] > 0);
    present.max_by_key(|&delimiter| (delimiter != b'|', counts[usize::from(delimiter)]))
}

/// Each cell of one record, as a name. It may be empty.
pub fn names_in(record: &[u8], separator: Separator) -> Result<Vec<String>, Misquoted> {
    let Separator::Delimiter(dialect) = separator else {
        let cells = record.split(|byte| matches!(byte, b' ' | b'\t'));
        return Ok(cells.filter(|cell| !cell.is_empty()).map(clean_name).collect());
    };
    // The csv crate takes any quoting, and a quote after a blank for text. So each cell is first
    // held to the rules of the rows.
    let (mut values, mut start, mut cells) = (Rewritten::new(record), 0, Vec::new());
    for stop in Quoting::new(dialect).stops(record, &[]).chain([record.len()]) {
        values.cell(start..stop, dialect.quotes)?;
        cells.push(record[start..stop].trim_ascii());
        start = stop + 1;
    }
    let trimmed = cells.join(&dialect.delimiter);
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(dialect.delimiter)
        .quoting(dialect.quotes != Quotes::None)
        .escape((dialect.quotes == Quotes::Backslash).then_some(b'\\'))
        .buffer_capacity(256)
        .from_reader(&trimmed[..]);
    Ok(reader.byte_headers().into_iter().flatten().map(clean_name).collect())
}

/// A header cell as a name. Files that were joined bring a byte order mark with each header.
pub fn clean_name(cell: &[u8]) -> String {
    let cell = String::from_utf8_lossy(&cell[usize::from(guard::is_present(cell))..]);
    let bare = match cell.strip_prefix('\u{FEFF}') {
        Some(rest) => rest.trim_matches('"'),
        None => &cell,
    };
    ComposingNormalizerBorrowed::new_nfc().normalize(bare.trim()).into_owned()
}

/// What a column with no name is called.
pub fn unnamed(column: usize) -> String {
    format!("column{}", column + 1)
}

/// Whether these values repeat the header. In a table of one column, a value that equals the
/// column's name may well be data, and is kept.
pub fn is_repeated<'a>(values: impl Iterator<Item = &'a [u8]>, names: &[String]) -> bool {
    let is_name = |(value, name): (&[u8], &String)| match (value.first(), name.as_bytes().first()) {
        (None, _) => name.starts_with("column"),
        (Some(a), Some(b)) if a.is_ascii_digit() && b.is_ascii_alphabetic() => false,
        _ => clean_name(value).to_lowercase() == name.to_lowercase(),
    };
    names.len() > 1 && values.zip(names).all(is_name)
}

/// Shows from the first bytes of a cell that its row is neither blank nor the header again.
#[derive(Clone)]
pub struct Probe {
    /// The first bytes that leave that open whatever follows.
    is_doubtful: [bool; 256],
    /// The letters and digits that the column's name begins with, up to seven, in lower case.
    prefix: u64,
    mask: u64,
}

impl Probe {
    /// A row that these many columns leave open is read in full.
    pub const MOST: usize = 8;
    const LOWER_CASE: u64 = u64::from_le_bytes([0x20; 8]);

    pub fn new(name: &str, separator: Separator) -> Self {
        let mut is_doubtful = [false; 256];
        // Quotes, a guard, and the first bytes of Unicode's spaces and of a byte order mark.
        let mut doubtful = Vec::from_iter((0..=b' ').chain(*b"\"'\\\xC2\xE1\xE2\xE3\xEF"));
        if let Separator::Delimiter(dialect) = separator {
            doubtful.push(dialect.delimiter);
        }
        let letters = name.bytes().take(7).take_while(u8::is_ascii_alphanumeric);
        let (mut prefix, mut mask) = (0, 0);
        for (index, byte) in letters.enumerate() {
            prefix |= u64::from(byte | 0x20) << (8 * index);
            mask |= 0xFF << (8 * index);
        }
        if mask == 0 {
            // No word matches this, and the first byte alone decides.
            prefix = 1;
            for cased in [name.to_lowercase(), name.to_uppercase()] {
                let decomposed = DecomposingNormalizerBorrowed::new_nfd().normalize(&cased);
                doubtful.extend(cased.bytes().take(1).chain(decomposed.bytes().take(1)));
            }
        }
        doubtful.into_iter().for_each(|byte| is_doubtful[usize::from(byte)] = true);
        Self { is_doubtful, prefix, mask }
    }

    /// Whether the cell that begins at `start` is sure to be a value.
    #[inline(always)]
    pub fn is_value(&self, text: &[u8], start: usize) -> bool {
        let Some(bytes) = text.get(start..start + 8).and_then(<[u8]>::first_chunk) else {
            return false;
        };
        let word = u64::from_le_bytes(*bytes);
        let word = std::hint::select_unpredictable(bytes[0] == b'"', word >> 8, word);
        let is_name = (word | Self::LOWER_CASE) & self.mask == self.prefix;
        !(self.is_doubtful[usize::from(word as u8)] | is_name)
    }
}
