//! Expected values, worked out the slow and obvious way.

use std::collections::BTreeMap;

pub type Counts = BTreeMap<String, u64>;

/// Counts the pieces between white space. For [`random_text`], and for any text of plain
/// letters, every way of cutting words gives this.
pub fn count_words(text: &str) -> Counts {
    let mut counts = Counts::new();
    for word in text.split_whitespace() {
        *counts.entry(word.to_owned()).or_default() += 1;
    }
    counts
}

/// Highest count first, then by key bytes.
pub fn ranked(counts: &Counts) -> Vec<(&str, u64)> {
    let mut rows: Vec<_> = counts.iter().map(|(word, &count)| (word.as_str(), count)).collect();
    rows.sort_by_key(|&(word, count)| (std::cmp::Reverse(count), word));
    rows
}

/// The `word,count` table of one text, whose words must need no quoting.
pub fn counts_csv(text: &str) -> String {
    let mut csv = String::from("word,count\n");
    for (word, count) in ranked(&count_words(text)) {
        csv += &format!("{word},{count}\n");
    }
    csv
}

/// The `file,word,count` table of `(name, text)` pairs, in the order given.
pub fn report_csv(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> String {
    let mut csv = String::from("file,word,count\n");
    for (name, text) in files {
        for (word, count) in ranked(&count_words(text.as_ref())) {
            csv += &format!("{},{word},{count}\n", name.as_ref());
        }
    }
    csv
}

/// Every row of a CSV text, the header too.
pub fn csv_rows(csv: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(csv.as_bytes());
    reader.records().map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect()
}

/// Lines of words made of letters of one and two bytes: mostly short and repeated, a few long.
pub fn random_text(rng: &mut fastrand::Rng, words: usize) -> String {
    const LETTERS: [char; 8] = ['a', 'e', 't', 'n', 's', 'T', 'é', 'ж'];
    let mut text = String::new();
    for _ in 0..words {
        let length = if rng.u8(..20) == 0 { rng.usize(4..40) } else { rng.usize(1..4) };
        text.extend((0..length).map(|_| LETTERS[rng.usize(..LETTERS.len())]));
        text += [" ", " ", " ", " ", "  ", "\t", "\n", "\r\n"][rng.usize(..8)];
    }
    text
}
