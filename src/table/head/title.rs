//! Finds the header below a title, or below the lines in which a bank describes an account.
//!
//! Taking a row of data for the header would lose rows in silence. So each way in which a table
//! can look like a title is ruled out here, and what is left in doubt is read from its first row,
//! where the rows that do not fit give a message.

use std::collections::HashSet;

use super::doubts::has_two_rows;
use super::header::{DELIMITERS, MOST_COLUMNS, names_in, shown_delimiter};
use super::rows::{Ahead, Outline, SeenRow, WINDOW, cells, has_figure};
use crate::table::csv::index::Separator;
use crate::table::csv::quotes::{Dialect, Quoting};
use crate::table::options::Quotes;
use crate::table::spec::TableSpec;

const MOST_ROWS: usize = 50;
/// The rows below a header that must bear it out.
const WITNESSES: usize = WINDOW - MOST_ROWS - 1;

/// The bytes above the header, once enough has come to tell. The delimiter may be `stated`.
pub fn length(ahead: Ahead, stated: Option<u8>, quotes: Quotes, spec: &TableSpec) -> Option<usize> {
    let any = Dialect { delimiter: stated.unwrap_or(b','), quotes };
    let others = if stated.is_some() { &[] } else { DELIMITERS };
    let mut rows = ahead.rows(Separator::Delimiter(any), others, spec);
    let Some(first) = rows.next() else { return ahead.is_all.then_some(0) };
    let mut top = Top { rows: vec![first], stated, quotes, spec };
    if !ahead.is_live && top.is_plain(ahead) {
        return Some(0);
    }
    top.rows.extend(rows.take(WINDOW - 1));
    let mut candidates = (1..top.rows.len().min(MOST_ROWS + 1)).rev();
    let header = candidates.find(|&row| top.is_header(row)).unwrap_or(0);
    let is_enough = ahead.is_all || top.rows.len() == WINDOW;
    (is_enough || (ahead.is_live && !top.is_in_doubt(header)))
        .then(|| ahead.text.len() - top.rows[header].place.text.len())
}

/// The rows at the top of a document.
struct Top<'a> {
    rows: Vec<SeenRow<'a>>,
    stated: Option<u8>,
    quotes: Quotes,
    spec: &'a TableSpec,
}

impl Top<'_> {
    fn dialect(&self, row: usize) -> Dialect {
        let shown = || shown_delimiter(self.rows[row].record, self.quotes);
        Dialect { delimiter: self.stated.or_else(shown).unwrap_or(b','), quotes: self.quotes }
    }

    /// Whether the first row is full and all are as wide, which most files show at a glance.
    fn is_plain(&self, ahead: Ahead) -> bool {
        let dialect = self.dialect(0);
        let first = Outline::of(self.rows[0].record, dialect);
        if first.filled < first.cells.max(2) {
            return false;
        }
        let (mut rows, mut cells) = (0, 0);
        for stop in Quoting::new(dialect).stops(ahead.text, &[]) {
            cells += 1;
            if ahead.text[stop] == b'\n' {
                rows += 1;
                if std::mem::take(&mut cells) != first.cells {
                    return false;
                } else if rows == WINDOW {
                    return true;
                }
            }
        }
        ahead.is_all
    }

    /// Whether a row has all the fields that the user named, and they named any.
    fn is_named(&self, row: usize) -> bool {
        let (record, dialect) = (self.rows[row].record, self.dialect(row));
        self.spec.sought().next().is_some()
            && Outline::of(record, dialect).cells <= MOST_COLUMNS
            && names_in(record, Separator::Delimiter(dialect))
                .is_ok_and(|names| self.spec.is_named_in(&names))
    }

    /// Whether all that is above a row is a title, and the row is a header.
    fn is_header(&self, at: usize) -> bool {
        let (dialect, row) = (self.dialect(at), self.rows[at]);
        let outline = |row: &SeenRow| Outline::of(row.record, dialect);
        let (header, above, below) = (outline(&row), &self.rows[..at], &self.rows[at + 1..]);
        let is_sparse = |title: Outline| title.filled * 2 <= header.span();
        // A spreadsheet pads a title with separators, but so does a header whose last name is empty.
        let width = |title: Outline| if row.is_after_blank { title.end } else { title.cells };
        let is_title = |title: Outline| is_sparse(title) || width(title) < header.end;
        if header.filled < 2 || is_sparse(header) || !above.iter().map(outline).all(is_title) {
            return false;
        }

        // In a file with an empty line after each row, one more says nothing.
        let is_set_apart =
            row.is_after_blank && !below.first().is_some_and(|next| next.is_after_blank);
        let has_figures = has_figure(row.record, dialect);
        let is_note = |row: &&SeenRow| row.is_after_blank && outline(row).filled == 1;
        let below = Vec::from_iter(below.iter().take(WITNESSES).take_while(|row| !is_note(row)));
        let fits =
            |row: &Outline| (row.cells >= header.end || self.spec.pads) && row.end <= header.cells;
        let fitting = below.iter().map(|row| outline(row)).filter(fits).count();
        if (has_figures && !is_set_apart)
            || fitting * 2 < below.len()
            || self.has_header_above(at, dialect)
        {
            return false;
        }
        if self.is_named(at) {
            return true;
        }
        if self.spec.fields.is_some() || self.is_named(0) {
            return false;
        }

        // A row of names above may be the header of rows that have a separator too many.
        let has_names = |row: &SeenRow| {
            outline(row).filled > 1 && !is_sparse(outline(row)) && !has_figure(row.record, dialect)
        };
        let is_above_figures = below.iter().any(|row| has_figure(row.record, dialect));
        // A note such as `Source: a, b` may have a delimiter that the table above it lacks.
        let is_of_other_table = |row: usize| {
            let own = self.dialect(row);
            let cells = |row: usize| Outline::of(self.rows[row].record, own).cells;
            (own != dialect && cells(row) > 1 && cells(row) == cells(row - 1))
                && (below.is_empty() || has_figure(self.rows[row].record, own))
        };
        if !is_above_figures && (1..at).any(is_of_other_table) {
            false
        } else if above.iter().any(has_names) {
            let has_table = !below.is_empty() || has_figure(above[0].record, dialect);
            !has_figures && (is_above_figures || (row.is_after_blank && has_table))
        } else {
            row.is_after_blank || !below.is_empty()
        }
    }

    /// Whether a row above is a header itself, narrow or sparse as it is.
    fn has_header_above(&self, at: usize, dialect: Dialect) -> bool {
        let (row, last) = (self.rows[at], self.rows[at - 1]);
        let (header, upper) = (Outline::of(row.record, dialect), Outline::of(last.record, dialect));
        // pandas gives its index no name.
        let has_index = upper.start > 0 && upper.end == header.end;
        let is_upper_half = !row.is_after_blank
            && upper.filled > 1
            && self
                .rows
                .get(at + 1)
                .is_some_and(|next| has_two_rows([last.record, row.record, next.record], dialect));
        // `ann,a;b;c` below `name,tags`, or `a|1,200` below `k|v`.
        let is_row_of = |other: usize| {
            let own = self.dialect(other);
            let [theirs, ours] =
                [self.rows[other], row].map(|it| Outline::of(it.record, own).cells);
            own != dialect && theirs.min(ours) > 1 && (other == 0 || theirs == ours)
        };
        let is_anothers_row = !row.is_after_blank && (0..at).any(is_row_of);
        // Two exports were joined, and the second has a column more.
        let names: HashSet<_> =
            cells(row.record, dialect).filter(|name| !name.is_empty()).collect();
        let shares_names = |row: &SeenRow| {
            cells(row.record, dialect).filter(|cell| names.contains(cell)).nth(1).is_some()
        };
        has_index || is_upper_half || is_anothers_row || self.rows[..at].iter().any(shares_names)
    }

    /// Whether live input must wait for more, before the row `at` is taken for its header.
    fn is_in_doubt(&self, at: usize) -> bool {
        let look = |row: usize| {
            let (record, dialect) = (self.rows[row].record, self.dialect(row));
            (Outline::of(record, dialect).filled, has_figure(record, dialect))
        };
        let last = self.rows.len() - 1;
        let ((filled, has_figures), (last_filled, last_has_figures)) = (look(at), look(last));
        let may_be_title = has_figures
            || (filled == 1 && !last_has_figures)
            || (filled <= 2 && !self.spec.named.is_empty());
        self.spec.fields.is_none()
            && (last == at
                || (may_be_title && !self.is_named(at))
                || (last == at + 1 && last_filled > filled && !last_has_figures))
    }
}
