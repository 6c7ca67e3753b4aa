//! What a cell's formula shows of its row: that it is no data, but a figure of other rows.

/// Each is part of the name of a function that makes one figure of many. `MAX` is not among them,
/// since it often numbers the rows.
const STATISTICS: [&str; 6] = ["SUM", "SUBTOTAL(", "AVERAGE", "COUNT", "MEDIAN(", "AGGREGATE("];

/// What a formula makes a figure of, from the weakest sign of a total to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FigureOf {
    OtherSheet,
    /// The cells above it, in any way.
    CellsAbove,
    /// The same, of which it is just the sum.
    GroupAbove,
}

impl FigureOf {
    /// For a formula as Excel or OpenDocument spells it, in the cell at `row` and `column` from 0.
    pub fn formula(formula: &str, row: u64, column: u64) -> Option<Self> {
        if !STATISTICS.iter().any(|name| formula.contains(name)) {
            return None;
        }
        let own = formula.strip_prefix("of:=");
        let places = || formula.split(['(', ')', ',', ';', '*', '+', '-', '/', '&', ' ']);
        let names_sheet = |place: &str| {
            place.contains('!')
                || (own.is_some() && place.starts_with('[') && !place.starts_with("[."))
        };
        let Some(is_growing) = places().find_map(|place| range_above(place, row, column)) else {
            return places().any(names_sheet).then_some(Self::OtherSheet);
        };
        let (function, arguments) = own.unwrap_or(formula).split_once('(')?;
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
    let name = column_name(column);
    let row_of = |end: &str| {
        let number = end.trim_matches(['[', ']', '.', '$']).strip_prefix(&name)?;
        Some((number.trim_start_matches('$').parse::<u64>().ok()?, number.starts_with('$')))
    };
    let ((_, is_first_fixed), (last, is_last_fixed)) = (row_of(first)?, row_of(last)?);
    (last <= row).then_some(is_first_fixed && !is_last_fixed)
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
