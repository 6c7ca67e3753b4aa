//! Hyphens at line ends that belong to the text.
//!
//! `pdftotext` drops every hyphen that ends a line, and joins the halves. No word is broken beside
//! a digit, so there it makes `1020` of `10-20`. Only its raw order keeps the hyphens, and that is
//! no order to read in. So the raw text is asked only where they were.

use std::collections::HashMap;

use super::poppler::{Poppler, each_page};
use crate::base::Fault;

/// The words on either side of a hyphen that ends a line.
pub type LineBreak = (String, String);

fn is_beside_a_digit(before: char, after: char) -> bool {
    before.is_alphanumeric()
        && after.is_alphanumeric()
        && (before.is_numeric() || after.is_numeric())
}

/// Whether a second look at the page could find anything. A line of one word, as a page's number
/// is, was not made of two.
pub fn may_have_lost_one(page: &str) -> bool {
    page.lines().filter(|line| line.contains(' ')).any(|line| {
        line.bytes().any(|byte| byte.is_ascii_digit())
            && line.chars().zip(line.chars().skip(1)).any(|(a, b)| is_beside_a_digit(a, b))
    })
}

/// The breaks beside a digit on each of the pages `first` to `last`.
pub fn find(
    poppler: &Poppler,
    first: usize,
    last: usize,
) -> Result<HashMap<usize, Vec<LineBreak>>, Fault> {
    let raw = poppler.print("pdftotext", [first, last], &["-raw", "-enc", "UTF-8", "{}", "-"])?;
    let mut breaks = HashMap::new();
    each_page(&raw, |number, page| {
        let on_page = page.lines().zip(page.lines().skip(1)).filter_map(|(line, next)| {
            let (before, after) =
                (line.strip_suffix('-')?.rsplit(' ').next()?, next.split(' ').next()?);
            is_beside_a_digit(before.chars().next_back()?, after.chars().next()?)
                .then(|| (before.to_owned(), after.to_owned()))
        });
        breaks.insert(first - 1 + number, on_page.collect());
        Ok(())
    })?;
    Ok(breaks)
}

/// `page`, with a word parted again for each of `breaks`.
pub fn restore(page: &str, breaks: &[LineBreak]) -> String {
    let mut joined = HashMap::<String, Vec<usize>>::new();
    for (before, after) in breaks {
        joined.entry(format!("{before}{after}")).or_default().push(before.len());
    }
    let mut restored = String::with_capacity(page.len());
    for word in page.split_inclusive([' ', '\n']) {
        match joined.get_mut(word.trim_end()).and_then(Vec::pop) {
            Some(at) => restored.extend([&word[..at], "-\n", &word[at..]]),
            None => restored += word,
        }
    }
    restored
}
