//! How one column writes its numbers and dates, and the reading of a cell by that.

use serde::{Deserialize, Serialize};

use super::Unreadable;
use super::number::{Amount, Currency, DecimalMark, WrittenNumber, complaint, is_missing};
use super::time::{DateOrder, WrittenTime};
use crate::base::excerpt;

/// What the options and the first rows of a file say of one column. The default knows nothing, and
/// reads each cell as what it can only be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Notation {
    #[serde(skip_serializing_if = "is_default")]
    pub decimals: DecimalMark,
    /// A character that groups digits, beside the usual ones.
    #[serde(skip_serializing_if = "is_default")]
    pub thousands: Option<char>,
    #[serde(skip_serializing_if = "is_default")]
    pub dates: DateOrder,
    /// Whether it begins with a number that can be no date, so that a later 46082 is seconds.
    #[serde(skip_serializing_if = "is_default")]
    pub counts_seconds: bool,
    /// Whether its first value is a number.
    #[serde(skip_serializing_if = "is_default")]
    pub has_numbers: bool,
    /// Whether its numbers were given decimal points, and those within its texts still have commas.
    #[serde(skip_serializing_if = "is_default")]
    pub has_commas_in_text: bool,
    /// Whether it is in doubt for having the cells of columns that are written in different ways.
    #[serde(skip_serializing_if = "is_default")]
    pub is_mixed: bool,
    /// That of its first amount.
    #[serde(skip_serializing_if = "is_default")]
    pub currency: Option<Currency>,
    /// Whether its bare numbers are in that currency too, being made from such amounts or shown so.
    #[serde(skip_serializing_if = "is_default")]
    pub implies_currency: bool,
    /// Whether its workbook shows its bare numbers as percentages.
    #[serde(skip_serializing_if = "is_default")]
    pub implies_percent: bool,
    /// Whether amounts in several currencies may go into one result.
    #[serde(skip_serializing_if = "is_default")]
    pub any_currency: bool,
    /// The type that its file gives it. Only the formats that write types heed it.
    #[serde(skip_serializing_if = "is_default")]
    pub stored: Option<StoredType>,
}

/// The type of a column of a Parquet file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StoredType {
    Text,
    Integer,
    Decimal,
    Double,
    Boolean,
    Date,
    Timestamp,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Notation {
    /// That of numbers on a command line.
    pub fn plain() -> Self {
        Self { decimals: DecimalMark::Point, ..Self::default() }
    }

    /// That of plain numbers which were made from this column's, and so are in its currency.
    pub fn computed(self) -> Self {
        let Self { counts_seconds, currency, any_currency, .. } = self;
        let implies_currency = currency.is_some();
        Self { counts_seconds, currency, implies_currency, any_currency, ..Self::default() }
    }

    /// Whether nothing is known.
    pub fn is_unknown(&self) -> bool {
        is_default(self)
    }

    /// The cell as a number, or `None` if it is empty or stands for no value, as `NA` does.
    pub fn number(&self, cell: &[u8]) -> Result<Option<Amount>, Unreadable> {
        match WrittenNumber::split(cell, self.thousands).map(|number| number.read(self.decimals)) {
            Some(Ok(amount)) => Ok(Some(amount)),
            None if is_missing(cell) => Ok(None),
            None => Err(Unreadable::Other),
            Some(Err(why)) => Err(why),
        }
    }

    /// The cell as a number, where it may just as well be text, as in a sort. There `NA` and `CAD100`
    /// are names.
    pub fn number_or_text(&self, cell: &[u8]) -> Result<Option<Amount>, Unreadable> {
        let is_name = || cell.iter().all(u8::is_ascii_alphanumeric);
        // An amount ends with its digits or has them first, but for the `$ -` of accounts.
        let is_words = || matches!(cell, [.., b'a'..=b'z' | b'A'..=b'Z']);
        let is_date = matches!(cell, [b'0'..=b'9', _, _, b'0'..=b'9', b'-', _, _, b'-', ..]);
        if is_date
            || (cell.first().is_some_and(u8::is_ascii_alphabetic) && (is_words() || is_name()))
        {
            return Ok(None);
        }
        match self.number(cell) {
            Ok(Some(amount)) if amount.currency.is_some() && is_name() => Ok(None),
            Err(Unreadable::Other) => Ok(None),
            read => read,
        }
    }

    /// Adds the cell's ISO spelling to `out`, if it is a date, and says whether it is.
    pub fn iso_time(&self, cell: &[u8], out: &mut Vec<u8>) -> Result<bool, Unreadable> {
        self.write_iso(cell, WrittenTime::parse, out)
    }

    /// The same, where nothing but a date will do.
    pub fn expected_iso_time(&self, cell: &[u8], out: &mut Vec<u8>) -> Result<bool, Unreadable> {
        self.write_iso(cell, WrittenTime::expected, out)
    }

    fn write_iso<'a>(
        &self,
        cell: &'a [u8],
        parse: fn(&'a [u8]) -> Option<WrittenTime<'a>>,
        out: &mut Vec<u8>,
    ) -> Result<bool, Unreadable> {
        if let Some((date, rest)) = WrittenTime::split_iso(cell) {
            out.extend_from_slice(date);
            if let [_, time @ ..] = rest {
                out.push(b'T');
                out.extend_from_slice(time);
            }
            return Ok(true);
        }
        match parse(cell).map(|time| time.write_iso(self.dates, out)) {
            None | Some(Err(Unreadable::Other)) => Ok(false),
            Some(written) => written.map(|()| true),
        }
    }

    /// Says why a cell of `field` is not `what` it should be, and which option would read it.
    pub fn complaint(&self, field: &str, cell: &[u8], why: Unreadable, what: &str) -> String {
        let time = WrittenTime::expected(cell);
        let is_date = time.is_some();
        let problem = match why {
            Unreadable::Other => return complaint(field, cell, what),
            Unreadable::UnknownZone => &format!(
                "and {} may stand for several zones; name the one that is meant with \
                 summarize's --tz, or in `map` with strftime(FIELD, '%F %T', 'Europe/Berlin')",
                time.and_then(|time| time.abbreviation()).unwrap_or_default()
            ),
            Unreadable::InDoubt if self.is_mixed => &format!(
                "and it was put together from columns that are written in different ways; before \
                 that, give them one with map --set \"{field} = {}\"",
                if is_date { format!("strftime({field}, '%F')") } else { format!("{field} * 1") }
            ),
            Unreadable::InDoubt if is_date => {
                "which may begin with the day or with the month, and the first rows do not show \
                 which; give --day-first or --month-first where the table is read"
            }
            Unreadable::InDoubt if cell.contains(&b',') => {
                "and the first rows do not show what the comma is; where the table is read, give \
                 --decimal-comma if it marks decimals, or --decimal-point if it groups digits"
            }
            Unreadable::InDoubt => {
                "and the first rows do not show what the dot is; where the table is read, give \
                 --decimal-point if it marks decimals, or --decimal-comma if it groups digits"
            }
            Unreadable::Contradicts => match (is_date, self.dates, self.decimals) {
                (true, DateOrder::MonthFirst, _) => {
                    "and its column's dates begin with the month (--day-first says otherwise)"
                }
                (true, ..) => {
                    "and its column's dates begin with the day (--month-first says otherwise)"
                }
                (.., DecimalMark::Comma) => {
                    "which has a decimal point in a column with decimal commas (--decimal-point \
                     says otherwise)"
                }
                _ => {
                    "which does not fit a column with decimal points (--decimal-comma says \
                     otherwise)"
                }
            },
        };
        format!("`{field}` is {}, {problem}", excerpt(cell))
    }

    /// The notation of a column that holds the cells of both. What they read differently is in doubt.
    pub fn mixed(self, other: Self) -> Self {
        let (decimals, dates) =
            (self.decimals.mixed(other.decimals), self.dates.mixed(other.dates));
        let is_new_doubt = (decimals == DecimalMark::InDoubt
            && ![self.decimals, other.decimals].contains(&decimals))
            || (dates == DateOrder::InDoubt && ![self.dates, other.dates].contains(&dates));
        Self {
            decimals,
            thousands: self.thousands.or(other.thousands),
            dates,
            has_numbers: self.has_numbers || other.has_numbers,
            has_commas_in_text: self.has_commas_in_text || other.has_commas_in_text,
            is_mixed: self.is_mixed || other.is_mixed || is_new_doubt,
            counts_seconds: self.counts_seconds || other.counts_seconds,
            currency: Currency::of_both(self.currency, other.currency),
            implies_currency: self.implies_currency || other.implies_currency,
            implies_percent: self.implies_percent || other.implies_percent,
            any_currency: self.any_currency || other.any_currency,
            stored: self.stored.filter(|_| self.stored == other.stored),
        }
    }
}
