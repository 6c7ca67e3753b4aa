//! What the cells of a column show of its notation.

use super::Notation;
use super::number::{DecimalMark, WrittenNumber, is_error, is_missing, is_number};
use super::time::{DateOrder, WrittenTime, is_date_or_seconds};

/// Takes a column's cells in order. The first that can be read in only one way decides, so what has
/// been decided never changes, and rows can be passed on while none is in doubt.
#[derive(Clone, Copy)]
pub struct Evidence {
    shown: Notation,
    has_cells: bool,
    /// Whether one of them is neither missing nor an error.
    has_values: bool,
    /// Whether a comma has marked decimals, as against a dot having grouped digits.
    has_decimal_comma: bool,
}

impl Evidence {
    /// Starts from what the options say, which no cell changes.
    pub fn new(given: Notation) -> Self {
        Self { shown: given, has_cells: false, has_values: false, has_decimal_comma: false }
    }

    /// Takes the next cell. One that `is_plain` has a decimal point whatever its column has, as the
    /// numbers of JSON and of workbooks do, and so shows nothing of that.
    pub fn see(&mut self, cell: &[u8], is_plain: bool) {
        let shown = &mut self.shown;
        if cell.is_empty() {
            return;
        }
        if !std::mem::replace(&mut self.has_cells, true) {
            shown.counts_seconds = is_number(cell) && !is_date_or_seconds(cell);
        }
        if !self.has_values && !is_missing(cell) && !is_error(cell) {
            self.has_values = true;
            let number = Notation::default().number_or_text(cell);
            shown.has_numbers = !matches!(number, Ok(None));
        }
        let is_settled = shown.decimals == DecimalMark::Point || self.has_decimal_comma;
        let is_dull =
            |byte: &u8| byte.is_ascii_digit() || (is_settled && matches!(byte, b'.' | b','));
        if is_plain || cell.iter().all(is_dull) {
            return;
        }
        if let Some(number) = WrittenNumber::split(cell, shown.thousands)
            && let Some(mark) = number.shows()
        {
            let is_name = cell.iter().all(u8::is_ascii_alphanumeric);
            shown.currency = shown.currency.or(number.currency.filter(|_| !is_name));
            if !shown.decimals.is_known() && mark != DecimalMark::Unshown {
                shown.decimals = if mark.is_known() { mark } else { shown.decimals.mixed(mark) };
            }
            self.has_decimal_comma |= mark == DecimalMark::Comma && cell.contains(&b',');
        } else if matches!(shown.dates, DateOrder::Unshown | DateOrder::InDoubt)
            && WrittenTime::split_iso(cell).is_none()
            && let Some(order) = WrittenTime::parse(cell).map(|time| time.shows())
            && order != DateOrder::Unshown
        {
            shown.dates = order;
        }
    }

    /// Whether a cell so far has two readings, between which a later one may decide.
    pub fn is_in_doubt(&self) -> bool {
        matches!(self.shown.decimals, DecimalMark::Assumed | DecimalMark::InDoubt)
            || self.shown.dates == DateOrder::InDoubt
    }

    /// Whether it gives reason to doubt a `1.200` in the file's other columns.
    pub fn has_decimal_commas(&self) -> bool {
        self.has_decimal_comma && self.shown.decimals == DecimalMark::Comma
    }

    /// The column's notation. A file `is_suspect` if it has semicolons, or decimal commas anywhere.
    pub fn notation(&self, is_suspect: bool) -> Notation {
        let decimals = match self.shown.decimals {
            DecimalMark::Unshown if is_suspect => DecimalMark::Suspect,
            DecimalMark::Assumed if is_suspect => DecimalMark::InDoubt,
            shown => shown,
        };
        Notation { decimals, ..self.shown }
    }
}
