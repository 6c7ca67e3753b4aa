//! Fitting a table's columns, and the values in them, to a terminal's width.
//!
//! A number or a window's time is never cut. Text gives way first, and then whole columns.

use unicode_width::UnicodeWidthStr;

/// The space between two columns.
pub const GAP: usize = 2;
/// What stands for text or columns that are left out.
pub const ELLIPSIS: &str = "…";
/// Text is not squeezed below this.
const NARROWEST: usize = 8;

/// The width that a column would like.
#[derive(Clone, Copy)]
pub struct ColumnNeed {
    pub width: usize,
    pub is_numeric: bool,
    pub may_be_cut: bool,
}

/// The width of each column within `room`, or `None` for one that is left out. Those are the ones
/// before the last, and one column that holds [`ELLIPSIS`] is to stand for them.
pub fn fit_columns(needs: &[ColumnNeed], room: usize) -> Vec<Option<usize>> {
    let last = needs.len().saturating_sub(1);
    let widths = |leading: usize, cap: usize| {
        needs.iter().enumerate().map(move |(column, need)| {
            let width = if need.may_be_cut { need.width.min(cap) } else { need.width };
            (column < leading || column == last).then_some(width)
        })
    };
    let fits = |leading: usize, cap: usize| {
        let ellipsis = (leading < last).then(|| ELLIPSIS.width());
        let taken: usize = widths(leading, cap).flatten().chain(ellipsis).map(|w| w + GAP).sum();
        taken <= room + GAP
    };
    let leading = (0..=last.min(room)).rev().find(|&leading| fits(leading, NARROWEST)).unwrap_or(0);
    let cap = (NARROWEST..=room).rev().find(|&cap| fits(leading, cap)).unwrap_or(NARROWEST);
    widths(leading, cap).collect()
}

/// The text within `width`. It loses its middle, since paths and addresses differ at either end.
pub fn elide(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let room = width.saturating_sub(ELLIPSIS.width());
    let start = prefix(text, room / 2);
    let ends = text.char_indices().rev().take(MOST_CHARS * room).map(|(at, _)| &text[at..]);
    let end = ends.take_while(|end| end.width() <= room - start.width()).last().unwrap_or_default();
    format!("{start}{ELLIPSIS}{end}")
}

/// The text in lines of at most `width`, which must hold any one character.
pub fn wrap(mut text: &str, width: usize) -> Vec<&str> {
    let mut lines = Vec::new();
    loop {
        let line = prefix(text, width.max(2));
        let first = text.chars().next().map_or(0, char::len_utf8);
        let (line, rest) = text.split_at(line.len().max(first));
        lines.push(line);
        if rest.is_empty() {
            return lines;
        }
        text = rest;
    }
}

/// The characters that are looked at for each cell of the screen. Any number could have no width.
const MOST_CHARS: usize = 8;

fn prefix(text: &str, width: usize) -> &str {
    if let Some(plain) = text.get(..(width + 1).min(text.len())).filter(|start| start.is_ascii()) {
        return &plain[..width.min(plain.len())];
    }
    let starts = text.char_indices().map(|(at, c)| &text[..at + c.len_utf8()]);
    starts
        .take(MOST_CHARS * width)
        .take_while(|start| start.width() <= width)
        .last()
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const TEXT: &str = "[ab 北é\u{301}\u{200D}\u{FE0F}👩❤]{0,40}";

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn text_fits_and_wrapping_loses_none(text in TEXT, width in 2..30_usize) {
            prop_assert!(elide(&text, width).width() <= width);
            let lines = wrap(&text, width);
            prop_assert!(lines.iter().all(|line| line.width() <= width));
            prop_assert_eq!(lines.concat(), text);
        }
    }
}
