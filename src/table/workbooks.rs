//! How the sheets of one workbook stand to each other.
//!
//! One that lacks the fields is no part of the table, as a sheet of notes is not. Those that have
//! them may add to each other, as months do, or one may say again what the others do, as a summary
//! does. Only a total is harmed by that, so the last sheet tells it in a fact.

use std::collections::{HashMap, HashSet};

use super::csv::quotes::Dialect;
use super::head::rows::{cells, records};
use super::layout::Layout;
use super::options::Quotes;
use crate::base::{Cause, excerpt};
use crate::check::TotalsLabel;
use crate::tuple::{Text, Unit};
use crate::value::number::Decimal;

const SHEET: Dialect = Dialect { delimiter: b'\t', quotes: Quotes::Csv };

/// What the sheets so far have shown.
#[derive(Default)]
pub struct Workbook {
    tables: Vec<SheetTable>,
    others: Vec<(SheetTable, Cause)>,
}

struct SheetTable {
    name: Vec<u8>,
    /// The names in its header, in lower case.
    columns: Vec<String>,
    rows: u64,
    sums: Vec<f64>,
    /// A row in which a formula takes a figure from another sheet.
    borrowing_row: Option<u64>,
}

impl SheetTable {
    fn new(sheet: &Unit, names: &[String]) -> Self {
        let name = sheet.label().name.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
        let columns = names.iter().map(|name| name.to_lowercase()).collect();
        Self {
            name: name.to_vec(),
            columns,
            rows: 0,
            sums: vec![0.0; names.len()],
            borrowing_row: None,
        }
    }

    /// How many of its columns have one of these names.
    fn shares(&self, names: &HashSet<&String>) -> usize {
        self.columns.iter().filter(|name| names.contains(name)).count()
    }

    /// Whether what it has for a header would be a row of the `table`, having numbers where that has.
    fn continues(&self, table: &Self) -> bool {
        let numbers = self.columns.iter().map(|name| Decimal::parse(name.as_bytes()).is_some());
        numbers.clone().any(|is_number| is_number)
            && numbers.eq(table.sums.iter().map(|sum| *sum != 0.0))
    }

    fn is_called_a_summary(&self) -> bool {
        const WORDS: [&str; 8] = [
            "summary",
            "overview",
            "pivot",
            "zusammenfassung",
            "übersicht",
            "résumé",
            "resumen",
            "集計",
        ];
        let name = String::from_utf8_lossy(&self.name).to_lowercase();
        WORDS.iter().any(|word| name.contains(word)) || TotalsLabel::is_in(&self.name)
    }
}

impl Workbook {
    /// Begins a sheet that has the fields.
    pub fn begin(&mut self, sheet: &Unit, layout: &Layout) {
        let borrowing_row = layout.sums.borrowing_row;
        self.tables.push(SheetTable { borrowing_row, ..SheetTable::new(sheet, &layout.names) });
    }

    /// Takes rows of the sheet that was begun last.
    pub fn see(&mut self, rows: &Text) {
        let Some(table) = self.tables.last_mut() else { return };
        for record in records(&rows.bytes, SHEET).filter(|record| !record.is_empty()) {
            table.rows += 1;
            for (cell, sum) in cells(record, SHEET).zip(&mut table.sums) {
                *sum += Decimal::parse(cell).map_or(0.0, |number| number.to_double());
            }
        }
    }

    /// Passes over a sheet that lacks the fields, for this `cause`.
    pub fn pass_over(&mut self, sheet: &Unit, names: &[String], cause: Cause) {
        let cause = Cause { member: Some(sheet.locate(None).into()), ..cause };
        self.others.push((SheetTable::new(sheet, names), cause));
    }

    /// Fails if a sheet was wrongly passed over. Otherwise it says why its sheets may not be added
    /// up, if they may not.
    pub fn finish(mut self) -> Result<Option<String>, Cause> {
        let Some(first) = self.tables.first() else {
            let widest = self.others.into_iter().rev().max_by_key(|(sheet, _)| sheet.columns.len());
            return widest.map_or(Ok(None), |(_, cause)| Err(cause));
        };
        // A sheet with most of the table's columns is one of its sheets, with a name mistyped
        // or a title that was taken for the header. So is one that goes on with no header.
        let names = HashSet::from_iter(&first.columns);
        let is_alike =
            |other: &SheetTable| other.shares(&names) * 2 > names.len() || other.continues(first);
        if let Some(at) = self.others.iter().position(|(other, _)| is_alike(other)) {
            let mut cause = self.others.swap_remove(at).1;
            cause.message += "; --sheet NAME or --exclude NAME chooses among the sheets";
            return Err(cause);
        }
        let differs = |table: &&SheetTable| {
            table.columns.len() != first.columns.len() || table.shares(&names) < table.columns.len()
        };
        let borrower = self.tables.iter().find_map(|it| Some((&it.name, it.borrowing_row?)));
        let borrower = borrower.filter(|_| self.tables.len() > 1);
        let problem = match (self.tables.iter().find(differs), self.summary(), borrower) {
            (Some(other), ..) => format!(
                "the sheets {} and {} have different headers, so one may sum up the other",
                excerpt(&first.name),
                excerpt(&other.name)
            ),
            (_, Some(summary), _) => {
                format!("the sheet {} may sum up the others", excerpt(&summary.name))
            }
            (.., Some((name, row))) => format!(
                "row {row} of the sheet {} takes its figure from another sheet, and may count twice",
                excerpt(name)
            ),
            _ => return Ok(None),
        };
        Ok(Some(format!(
            "{problem}; where the workbook is read, give --sheet NAME, or --sheet '*' to add up all"
        )))
    }

    /// A sheet that is called a summary, or that has the sums of all the others in fewer rows.
    fn summary(&self) -> Option<&SheetTable> {
        let [_, _, ..] = &self.tables[..] else { return None };
        let rows: u64 = self.tables.iter().map(|table| table.rows).sum();
        let mut sums = HashMap::<&String, f64>::new();
        for (name, sum) in self.tables.iter().flat_map(|it| it.columns.iter().zip(&it.sums)) {
            *sums.entry(name).or_default() += sum;
        }
        let is_half = |(name, own): (&String, &f64)| {
            (2.0 * own - sums[name]).abs() <= 1e-9 * sums[name].abs()
        };
        let has_sums = |table: &SheetTable| {
            let mut columns =
                table.columns.iter().zip(&table.sums).filter(|(_, own)| **own != 0.0).peekable();
            table.rows * 2 < rows && columns.peek().is_some() && columns.all(is_half)
        };
        // Sheets that are all called `Total Jan`, `Total Feb` and so on are alike.
        let are_all_so_called = self.tables.iter().all(SheetTable::is_called_a_summary);
        self.tables
            .iter()
            .find(|table| has_sums(table) || (table.is_called_a_summary() && !are_all_so_called))
    }
}
