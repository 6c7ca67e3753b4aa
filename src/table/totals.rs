//! Whether a table's last row is the total of those above it.

use super::csv::quotes::Dialect;
use super::head::rows::{CellContent, cells, records};
use crate::base::{Shown, excerpt};
use crate::check::TotalsLabel;
use crate::value::number::{Decimal, DecimalMark, WrittenNumber};

/// How much of a table is kept to be added up.
const MOST_KEPT_MIB: usize = 16;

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
    const CHOICE: &str =
        "give --totals-row drop to leave it out, or --totals-row keep if it is data";
    if label == TotalsLabel::Stated {
        return Ok(true);
    }
    let (columns, keyed_rows) = add_up(row, above, names.len());
    let mut evidence =
        columns.iter().filter(|column| column.shown != Decimal::default()).peekable();
    if !above.is_all() {
        // What was kept may be too much already.
        let is_exceeded = |column: &ColumnSum| size(&column.all.sum) > size(&column.shown);
        let is_data = match label {
            TotalsLabel::None => evidence.peek().is_none() || evidence.any(is_exceeded),
            TotalsLabel::Longer => evidence.all(is_exceeded),
            _ => false,
        };
        let problem = format!(
            "the last row may be a total, and a table of more than {MOST_KEPT_MIB} MiB is not added \
             up to see; {CHOICE}"
        );
        return if is_data { Ok(false) } else { Err(problem) };
    }
    if label == TotalsLabel::None {
        let adds_up = |column: &ColumnSum| column.all.comes_to(&column.shown, 0.001);
        return Ok(keyed_rows > 1 && evidence.peek().is_some() && evidence.all(adds_up));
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
    misfit.map_or(Ok(false), |ColumnSum { column, cell, all, .. }| {
        Err(format!(
            "the last row is labelled as a total and has {} for `{}`, but the rows above it add up \
             to {}, so some may be missing or be subtotals; if they are right, {CHOICE}",
            excerpt(cell),
            Shown(names[*column].as_bytes()),
            all.sum
        ))
    })
}

/// The readings that are tried, since the row is judged before its file's notation is known.
const MARKS: [DecimalMark; 2] = [DecimalMark::Point, DecimalMark::Comma];

fn read(cell: &[u8], mark: DecimalMark) -> Option<Decimal> {
    Some(WrittenNumber::split(cell, None)?.read(mark).ok()?.value)
}

/// One number of the last row and the sums above it, under one reading of points and commas.
struct ColumnSum<'a> {
    column: usize,
    cell: &'a [u8],
    shown: Decimal,
    all: RoundedSum,
    /// Of the rows since the last that was labelled, if one was: what a subtotal would show.
    group: RoundedSum,
    unread: u64,
}

/// A sum for each number of `row`, and how many of the rows above have a key.
fn add_up<'a>(row: &'a [u8], above: &RowsAbove, width: usize) -> (Vec<ColumnSum<'a>>, usize) {
    let dialect = above.dialect;
    let readings = cells(row, dialect).take(width).enumerate().map(|(column, cell)| {
        MARKS.map(|mark| {
            let (shown, (all, group)) = (read(cell, mark)?, Default::default());
            Some(ColumnSum { column, cell, shown, all, group, unread: 0 })
        })
    });
    let (mut readings, mut keyed_rows, mut has_groups) = (Vec::from_iter(readings), 0, false);
    for record in above.records() {
        keyed_rows += usize::from(keyed_rows < 2 && has_key(record, dialect));
        let is_labelled = cells(record, dialect).any(|cell| {
            !cell.first().is_some_and(u8::is_ascii_digit) && TotalsLabel::of(cell).is_some()
        });
        has_groups |= is_labelled;
        for (cell, sums) in cells(record, dialect).zip(&mut readings) {
            for (sum, mark) in sums.iter_mut().zip(MARKS) {
                let Some(sum) = sum else { continue };
                let number = read(cell, mark);
                sum.unread += u64::from(number.is_none());
                number.iter().for_each(|number| sum.all.add(number));
                if is_labelled {
                    sum.group = RoundedSum::default();
                } else if let Some(number) = number.filter(|_| has_groups) {
                    sum.group.add(&number);
                }
            }
        }
    }
    // Of two readings, the one that reads more cells, or else one that fits.
    let best = readings.into_iter().filter_map(|sums| {
        let misfit = |sum: &ColumnSum| (sum.unread, !sum.all.comes_to(&sum.shown, 0.02));
        sums.into_iter().flatten().min_by_key(misfit)
    });
    (best.collect(), keyed_rows)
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
