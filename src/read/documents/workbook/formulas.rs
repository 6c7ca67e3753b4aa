//! What a cell's formula shows of its row: that it is no data, but a figure of other rows.

use std::collections::BTreeMap;

use crate::tuple::SumFormulas;

/// Each is part of the name of a function that makes one figure of many. `MAX` is not among them,
/// since it often numbers the rows.
const STATISTICS: [&str; 6] = ["SUM", "SUBTOTAL(", "AVERAGE", "COUNT", "MEDIAN(", "AGGREGATE("];

/// What a formula makes a figure of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FigureOf {
    /// Cells of another sheet, or one that it repeats.
    OtherSheet,
    /// The cells above it, in any way.
    CellsAbove,
    /// The same, of which it is just the sum.
    GroupAbove,
}

impl FigureOf {
    /// For a formula as Excel or OpenDocument spells it, in the cell at `row` and `column` from 0.
    pub fn formula(formula: &str, row: u64, column: u64) -> Option<Self> {
        let own = formula.strip_prefix("of:=");
        let body = own.unwrap_or(formula);
        let names_sheet = |place: &str| {
            place.contains('!')
                || (own.is_some() && place.starts_with('[') && !place.starts_with("[."))
        };
        if !STATISTICS.iter().any(|name| body.contains(name)) {
            let is_above = |place| row_in(place, column).is_some_and(|(above, _)| above <= row);
            if body.contains('+') && body.split('+').all(is_above) {
                return Some(Self::GroupAbove);
            }
            let is_one_cell = !body.contains(['(', '*', '+', '/']);
            return (is_one_cell && names_sheet(body)).then_some(Self::OtherSheet);
        }
        let places = || body.split(['(', ')', ',', ';', '*', '+', '-', '/', '&', ' ']);
        let Some(is_growing) = places().find_map(|place| range_above(place, row, column)) else {
            return places().any(names_sheet).then_some(Self::OtherSheet);
        };
        let (function, arguments) = body.split_once('(')?;
        let is_sum = matches!(function, "SUM" | "SUBTOTAL")
            && arguments.strip_suffix(')').is_some_and(|inside| !inside.contains(')'));
        match (is_sum, is_growing) {
            (true, false) => Some(Self::GroupAbove),
            (true, true) => Some(Self::CellsAbove),
            // One that is filled down is in every row, and what remains of a whole is data.
            (false, _) => (!is_growing && !formula.contains("-SUM(")).then_some(Self::CellsAbove),
        }
    }
}

/// If `place` is a range above the cell: whether it grows when filled down, as `B$2:B4` does.
fn range_above(place: &str, row: u64, column: u64) -> Option<bool> {
    let (first, last) = place.split_once(':')?;
    let (_, is_first_fixed) = row_in(first, column)?;
    let (last, is_last_fixed) = row_in(last, column)?;
    (last <= row).then_some(is_first_fixed && !is_last_fixed)
}

/// If `place` is a cell of this `column`: its row from 1, and whether a `$` fixes that.
fn row_in(place: &str, column: u64) -> Option<(u64, bool)> {
    let number =
        place.trim_matches(['[', ']', '.', '$', ' ']).strip_prefix(&column_name(column))?;
    Some((number.trim_start_matches('$').parse().ok()?, number.starts_with('$')))
}

/// What the formulas of a sheet have shown of each column.
#[derive(Default)]
pub struct ColumnSums {
    earlier: BTreeMap<usize, SumFormulas>,
    /// The last row of numbers, and its figures.
    last: (u64, BTreeMap<usize, FigureOf>),
}

impl ColumnSums {
    /// Takes the next row that has a number. Rows count from 1.
    pub fn add_row(&mut self, row: u64, figures: BTreeMap<usize, FigureOf>) {
        for (&column, _) in figures.iter().filter(|(_, figure)| **figure == FigureOf::OtherSheet) {
            self.earlier.entry(column).or_default().borrowing_row = Some(row);
        }
        let (inner, figures) = std::mem::replace(&mut self.last, (row, figures));
        for (column, _) in figures.into_iter().filter(|(_, figure)| *figure == FigureOf::GroupAbove)
        {
            self.earlier.entry(column).or_default().inner_row = Some(inner);
        }
    }

    /// The columns that have any, once the sheet has ended.
    pub fn by_column(&self) -> Vec<(usize, SumFormulas)> {
        let mut all = self.earlier.clone();
        for (&column, _) in
            self.last.1.iter().filter(|(_, figure)| **figure != FigureOf::OtherSheet)
        {
            all.entry(column).or_default().end_it = true;
        }
        all.into_iter().collect()
    }
}

/// A for 0, and AA for 26.
pub fn column_name(column: u64) -> String {
    let before = (column / 26).checked_sub(1).map(column_name).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

#[cfg(test)]
mod tests {
    use super::FigureOf::{self, CellsAbove, GroupAbove, OtherSheet};

    #[test]
    fn a_formula_in_b5_is_known_by_its_function_and_its_range() {
        for (formula, figure) in [
            ("SUM(B2:B4)", Some(GroupAbove)),
            ("of:=SUBTOTAL(9;[.$B$2:.$B$4])", Some(GroupAbove)),
            ("SUM(B$2:B4)", Some(CellsAbove)),
            ("ROUND(SUM(B2:B4)*1.2, 0)", Some(CellsAbove)),
            ("SUMIF(A2:A4,A5,B2:B4)", Some(CellsAbove)),
            ("of:=AVERAGE([.B2:.B4])", Some(CellsAbove)),
            ("SUMIF('My data'!A:A,A5,'My data'!B2:B4)", Some(OtherSheet)),
            ("of:=SUM([$Data.B2:.B4])", Some(OtherSheet)),
            ("B2+B3 + $B$4", Some(GroupAbove)),
            ("of:=[$'Jan 26'.C8]", Some(OtherSheet)),
            ("Rates!B1*A5", None),
            ("B4+A5", None),
            ("B4", None),
            ("SUM(C2:C4)", None),
            ("SUM(B6:B9)", None),
            ("SUM(Sales[amount])", None),
            ("COUNTA(B$1:B4)", None),
            ("MAX(B2:B4)+1", None),
            ("1-SUM(B2:B4)", None),
            ("VLOOKUP(A5,Prices!A:B,2)", None),
        ] {
            assert_eq!(FigureOf::formula(formula, 4, 1), figure, "{formula}");
        }
    }
}
