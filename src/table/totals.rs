//! Whether a row at either end of a table is the total of the others.

use std::cmp::Reverse;

use super::csv::quotes::Dialect;
use super::head::rows::{CellContent, Outline, cells, is_blank, records};
use crate::base::{Shown, excerpt};
use crate::check::TotalsLabel;
use crate::tuple::{FILE, LINE, WORD};
use crate::value::number::{Decimal, DecimalMark, WrittenNumber};

/// How much of a table is kept to be added up.
const MOST_KEPT_MIB: usize = 16;

/// How many of the last lines may be a total and what follows it, such as tax.
const FOOTER_LINES: usize = 10;

const CHOICE: &str = "give --totals-row drop to leave it out, or --totals-row keep if it is data";
const CHOICE_FOR_SEVERAL: &str = "give --totals-row keep, and leave out the rows that are no data \
                                  with `filter`, as in --where 'FIELD !~ Total|VAT'";

fn texts(record: &[u8], dialect: Dialect) -> impl Iterator<Item = (usize, &[u8])> {
    cells(record, dialect)
        .enumerate()
        .filter(|(_, cell)| CellContent::of(cell) == CellContent::Text)
}

/// The weakest of a record's labels, unless it has other text.
pub fn label(record: &[u8], dialect: Dialect, names: &[String]) -> Option<TotalsLabel> {
    let mut weakest = None;
    for (column, text) in texts(record, dialect) {
        let Some(name) = names.get(column) else { break };
        // Our own reports count words, lines and files.
        let is_ours = [WORD, LINE, FILE].iter().any(|own| name.eq_ignore_ascii_case(own));
        let label = TotalsLabel::of(text).filter(|_| !is_ours)?;
        weakest = Some(label.min(weakest.unwrap_or(label)));
    }
    weakest.or(Some(TotalsLabel::None))
}

/// Whether a record has text or a date, which says what its numbers are of.
pub fn has_key(record: &[u8], dialect: Dialect) -> bool {
    cells(record, dialect)
        .any(|cell| matches!(CellContent::of(cell), CellContent::Text | CellContent::Date))
}

/// The start of a table's data.
pub struct RowsAbove {
    dialect: Dialect,
    /// Each has whole records, but for the one that reached the limit.
    blocks: Vec<Vec<u8>>,
    /// The bytes that were offered.
    length: usize,
    has_blank_between_blocks: bool,
}

impl RowsAbove {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, blocks: Vec::new(), length: 0, has_blank_between_blocks: false }
    }

    pub fn push(&mut self, records: &[u8], is_after_blank: bool) {
        let room = (MOST_KEPT_MIB << 20).saturating_sub(self.length);
        self.has_blank_between_blocks |= is_after_blank && self.length > 0 && room > 0;
        self.length = self.length.saturating_add(records.len());
        let kept = &records[..room.min(records.len())];
        match self.blocks.last_mut() {
            Some(last) if last.len() + kept.len() <= 4096 => last.extend(kept),
            _ if kept.is_empty() => {}
            _ => self.blocks.push(kept.to_vec()),
        }
    }

    fn is_all(&self) -> bool {
        self.length <= MOST_KEPT_MIB << 20
    }

    fn records(&self) -> impl Iterator<Item = &[u8]> {
        self.blocks.iter().flat_map(|block| records(block, self.dialect))
    }

    fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.records().filter(|row| !is_blank(row))
    }

    /// Whether two or more rows have a key: text, a date, or any value before this `column`.
    fn have_keys(&self, column: usize) -> bool {
        self.rows().filter(|row| has_key(row, self.dialect)).nth(1).is_some()
            || (self.rows().nth(1).is_some()
                && self.rows().all(|row| Outline::of(row, self.dialect).start < column))
    }

    /// Whether empty rows lie between the data.
    pub fn has_gaps(&self) -> bool {
        let blanks = self.records().map(|row| cells(row, self.dialect).all(<[u8]>::is_empty));
        self.has_blank_between_blocks || blanks.skip_while(|&is_blank| is_blank).any(|blank| blank)
    }
}

/// Whether the last `row` is to be left out, or else why its file fails.
pub fn is_totals(
    row: &[u8],
    label: TotalsLabel,
    above: &RowsAbove,
    names: &[String],
) -> Result<bool, String> {
    if label == TotalsLabel::Stated {
        return Ok(true);
    }
    let sums = Sums::of(above.rows(), above.dialect, names.len());
    let columns = sums.beside(row);
    let mut evidence =
        columns.iter().filter(|column| column.shown != Decimal::default()).peekable();
    if !above.is_all() {
        // What was kept may be too much already.
        let is_exceeded = |column: &ColumnSum| size(&column.all.sum) > size(&column.shown);
        let is_data = match label {
            TotalsLabel::None => evidence.peek().is_none() || evidence.any(is_exceeded),
            TotalsLabel::Plain => false,
            _ => evidence.all(is_exceeded),
        };
        let problem = format!(
            "the last row may be a total, and a table of more than {MOST_KEPT_MIB} MiB is not added \
             up to see; {CHOICE}"
        );
        return if is_data { Ok(false) } else { Err(problem) };
    }
    if label == TotalsLabel::None {
        let adds_up = |column: &ColumnSum| column.all.comes_to(&column.shown, 0.001);
        let start = Outline::of(row, above.dialect).start;
        return Ok(evidence.peek().is_some() && evidence.all(adds_up) && above.have_keys(start));
    }
    if label < TotalsLabel::Longer {
        // To leave out a closing balance would leave the opening one in.
        let first = above.rows().next().and_then(|row| self::label(row, above.dialect, names));
        let is_balance = label == TotalsLabel::Balance || first > Some(TotalsLabel::None);
        return Ok(!is_balance && sums.are_in(row, 2));
    }
    if evidence.clone().any(|column| column.all.comes_to(&column.shown, 0.02)) {
        return Ok(true);
    }
    let misfit = match label {
        TotalsLabel::Longer => evidence.find(|column| column.group.comes_to(&column.shown, 0.0)),
        // With nothing above it, nothing is counted twice.
        _ if columns.iter().all(|column| column.all.cells == 0) => None,
        _ => match columns
            .iter()
            .rfind(|column| column.all.cells > 0 && column.all.sum != column.shown)
        {
            None => return Ok(true),
            misfit => misfit,
        },
    };
    let (doubt, choice) = if sums.has_groups {
        (" with what may be subtotals;", CHOICE_FOR_SEVERAL)
    } else {
        (", so some may be missing; if they are right and none is a subtotal,", CHOICE)
    };
    misfit.map_or(Ok(false), |ColumnSum { column, cell, all, .. }| {
        Err(format!(
            "the last row is labelled as a total and has {} for `{}`, but the rows above it add up \
             to {}{doubt} {choice}",
            excerpt(cell),
            Shown(names[*column].as_bytes()),
            all.sum
        ))
    })
}

/// Fails if the first row of a whole `table`, or one of its last, is labelled and adds up.
pub fn check_ends(table: &RowsAbove, names: &[String]) -> Result<(), String> {
    let dialect = table.dialect;
    let label = |row: &[u8]| label(row, dialect, names).filter(|&it| it > TotalsLabel::None);
    let Some(first) = table.rows().next().filter(|_| table.is_all()) else { return Ok(()) };
    let lines = table.blocks.iter().rev().flat_map(|block| block.rsplit(|&byte| byte == b'\n'));
    let last_lines = lines.filter(|line| !is_blank(line)).take(FOOTER_LINES);
    let labelled = last_lines.filter(|line| label(line).is_some());
    let wordings = Vec::from_iter(labelled.map(|line| texts(line, dialect).next()));
    // One row may equal another by chance, but hardly in an invoice with several kinds of total.
    let is_invoice = wordings.windows(2).any(|pair| pair[0] != pair[1])
        && label(first) <= Some(TotalsLabel::Balance);
    let check = |row: &[u8], sums: &Sums, others: &str| {
        let least = |label| if is_invoice || label == TotalsLabel::Plain { 1 } else { 2 };
        if label(row).is_some_and(|label| sums.are_in(row, least(label))) {
            return Err(format!(
                "the row {} adds up the rows {others} it, which would count twice; \
                 {CHOICE_FOR_SEVERAL}",
                excerpt(row.trim_ascii())
            ));
        }
        Ok(())
    };
    if !wordings.is_empty() {
        let (mut rows, body) = (table.rows(), table.rows().skip(FOOTER_LINES).count());
        let mut sums = Sums::of(rows.by_ref().take(body), dialect, names.len());
        for row in rows {
            check(row, &sums, "above")?;
            sums.add(row);
        }
    }
    if label(first).is_some() {
        check(first, &Sums::of(table.rows().skip(1), dialect, names.len()), "below")?;
    }
    Ok(())
}

/// The message for a sheet with a formula in this `row` that adds up some of its data.
pub fn subtotal_by_formula(row: u64) -> String {
    format!(
        "a formula in row {row} adds up rows above it, which would count twice; {CHOICE_FOR_SEVERAL}"
    )
}

/// The readings that are tried, since the row is judged before its file's notation is known.
const MARKS: [DecimalMark; 2] = [DecimalMark::Point, DecimalMark::Comma];

fn read(cell: &[u8], mark: DecimalMark) -> Option<Decimal> {
    Some(WrittenNumber::split(cell, None)?.read(mark).ok()?.value)
}

/// One number of a row and its column's sums, under one reading of points and commas.
struct ColumnSum<'a> {
    column: usize,
    cell: &'a [u8],
    shown: Decimal,
    all: &'a RoundedSum,
    group: &'a RoundedSum,
}

/// The sums of some rows, for each column and each of the [`MARKS`].
struct Sums {
    dialect: Dialect,
    columns: Vec<[Reading; 2]>,
    /// Whether a row was labelled.
    has_groups: bool,
}

#[derive(Default)]
struct Reading {
    all: RoundedSum,
    /// Of the rows since the last that was labelled, if one was: what a subtotal would show.
    group: RoundedSum,
}

impl Sums {
    fn of<'a>(rows: impl Iterator<Item = &'a [u8]>, dialect: Dialect, width: usize) -> Self {
        let columns = (0..width).map(|_| Default::default()).collect();
        let mut sums = Self { dialect, columns, has_groups: false };
        rows.for_each(|row| sums.add(row));
        sums
    }

    fn add(&mut self, row: &[u8]) {
        let is_labelled = cells(row, self.dialect)
            .any(|cell| !cell.first().is_some_and(u8::is_ascii_digit) && TotalsLabel::is_in(cell));
        self.has_groups |= is_labelled;
        for (cell, readings) in cells(row, self.dialect).zip(&mut self.columns) {
            for (Reading { all, group }, mark) in readings.iter_mut().zip(MARKS) {
                let number = read(cell, mark);
                number.iter().for_each(|number| all.add(number));
                if is_labelled {
                    *group = RoundedSum::default();
                } else if let Some(number) = number.filter(|_| self.has_groups) {
                    group.add(&number);
                }
            }
        }
    }

    /// Each number of `row`, under the reading that reads more cells, or else one that fits.
    fn beside<'a>(&'a self, row: &'a [u8]) -> Vec<ColumnSum<'a>> {
        let columns = cells(row, self.dialect).zip(&self.columns).enumerate();
        let best = columns.filter_map(|(column, (cell, readings))| {
            let sums = readings.iter().zip(MARKS).filter_map(|(Reading { all, group }, mark)| {
                Some(ColumnSum { column, cell, shown: read(cell, mark)?, all, group })
            });
            sums.min_by_key(|sum| (Reverse(sum.all.cells), !sum.all.comes_to(&sum.shown, 0.02)))
        });
        best.collect()
    }

    /// Whether `row` has the sum of `least` or more numbers. A sum of one digit is too often chance,
    /// as in a column that counts 1, 2, 3, unless all of the row's numbers are sums.
    fn are_in(&self, row: &[u8], least: u64) -> bool {
        let mut numbers = self.beside(row);
        numbers.retain(|it| it.shown != Decimal::default());
        let adds_up = |it: &ColumnSum| it.all.cells >= least && it.all.comes_to(&it.shown, 0.02);
        let do_all = numbers.iter().all(adds_up);
        numbers.iter().any(|it| adds_up(it) && (do_all || size(&it.shown) >= 10.0))
    }
}

/// A sum of numbers that may have been rounded for show.
#[derive(Default)]
struct RoundedSum {
    sum: Decimal,
    cells: u64,
    /// The most digits that any has after its point.
    places: u32,
}

impl RoundedSum {
    fn add(&mut self, number: &Decimal) {
        self.sum.add(number);
        (self.cells, self.places) = (self.cells + 1, self.places.max(places(number)));
    }

    /// Whether rounding explains any difference from `total`, and that is at most this `share` of
    /// it. Whole numbers are taken to be exact.
    fn comes_to(&self, total: &Decimal, share: f64) -> bool {
        let half_digit = |places: u32| 0.500_001 * 0.1f64.powf(places.into());
        let rounded = if self.places == 0 { 0.0 } else { self.cells as f64 };
        let rounding = half_digit(places(total)) + rounded * half_digit(self.places);
        size(&self.sum.minus(total)) <= rounding.min(share * size(total))
    }
}

fn places(number: &Decimal) -> u32 {
    number.parts().map_or(0, |(_, places)| places)
}

/// How far a number is from zero, roughly.
fn size(number: &Decimal) -> f64 {
    number.to_double().abs()
}
