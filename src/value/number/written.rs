//! Numbers as people write them: with a decimal comma, grouped digits, a currency or a percent sign.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::decimal::Decimal;
use super::money::{Currency, Money};
use super::syntax::{in_ascii, unsigned};
use crate::value::Unreadable;

/// What marks the decimals of a column, as far as is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DecimalMark {
    /// Nothing has shown it. `1.200` is 1.2, and `1,200` is in doubt.
    #[default]
    Unshown,
    /// The same, and a `1.200` has been met, so that `19,90` would contradict it.
    Assumed,
    /// Nothing has shown it, in a file that may well have decimal commas. Both are in doubt.
    Suspect,
    /// The same, and such a cell has been met.
    InDoubt,
    Point,
    Comma,
}

impl DecimalMark {
    /// Whether it is a point or a comma.
    pub fn is_known(self) -> bool {
        matches!(self, Self::Point | Self::Comma)
    }

    /// Whether every plain number is what it seems.
    #[inline(always)]
    pub fn is_like_plain(self) -> bool {
        matches!(self, Self::Unshown | Self::Assumed | Self::Point)
    }

    /// That of a column which holds the cells of both.
    pub fn mixed(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unshown, mark) | (mark, Self::Unshown) => mark,
            (Self::Suspect, mark) | (mark, Self::Suspect) => mark,
            (Self::Assumed, Self::Point) | (Self::Point, Self::Assumed) => Self::Assumed,
            _ if self == other => self,
            _ => Self::InDoubt,
        }
    }
}

/// A cell that has been read as a number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Amount {
    /// That of `12%` is 0.12.
    pub value: Decimal,
    pub currency: Option<Currency>,
    pub is_percent: bool,
}

impl Amount {
    /// Adds it with a decimal point and no grouping, and with its currency or its percent sign.
    pub fn write(&self, out: &mut Vec<u8>) {
        let (digits, places) = self.value.parts().unwrap_or_default();
        let (value, places) = match places.checked_sub(2).filter(|_| self.is_percent) {
            Some(places) => (Decimal::new(digits, places), places),
            None if self.is_percent => (self.value.times(&100.into()), 0),
            None => (self.value.clone(), places),
        };
        let start = out.len();
        value.write(out);
        // The places that were typed are kept.
        let point = out[start..].iter().position(|&byte| byte == b'.');
        let written = point.map_or(0, |point| out.len() - start - point - 1);
        out.extend((point.is_none() && places > 0).then_some(b'.'));
        out.extend((written..places as usize).map(|_| b'0').chain(self.is_percent.then_some(b'%')));
        out.extend(self.currency.iter().flat_map(|currency| format!(" {currency}").into_bytes()));
    }
}

/// What may be a number, taken apart but for its digits and the marks among them.
pub struct WrittenNumber<'a> {
    is_negative: bool,
    /// In ASCII, with a space for any unusual mark that groups them.
    digits: Cow<'a, [u8]>,
    pub currency: Option<Currency>,
    is_percent: bool,
}

impl<'a> WrittenNumber<'a> {
    /// `thousands` may group its digits, beside the usual marks.
    #[inline]
    pub fn split(cell: &'a [u8], thousands: Option<char>) -> Option<Self> {
        let is_bare = matches!(
            unsigned(cell),
            [b'0'..=b'9'] | [b'0'..=b'9' | b'.' | b',', .., b'0'..=b'9' | b'.']
        );
        if is_bare && thousands.is_none() && cell.is_ascii() {
            let (is_negative, digits) = (cell[0] == b'-', unsigned(cell).into());
            return Some(Self { is_negative, digits, currency: None, is_percent: false });
        }
        Self::split_any(cell, thousands)
    }

    fn split_any(cell: &'a [u8], thousands: Option<char>) -> Option<Self> {
        // Most text shows at once that it is no amount. The letters begin `kr`, `lei` and `zł`.
        let may_begin = |first: &u8| {
            !first.is_ascii()
                || first.is_ascii_uppercase()
                || b"$(+-.,klz 0123456789".contains(first)
        };
        let text = str::from_utf8(cell).ok().filter(|_| cell.first().is_some_and(may_begin))?;
        let percent = text.strip_suffix(['%', '％']);
        let Money { is_negative, digits, currency } = Money::split(percent.unwrap_or(text))?;
        let is_mark =
            |c| matches!(c, '\u{A0}' | '\u{202F}' | '\u{2009}' | '’') || Some(c) == thousands;
        let digits = if digits.contains(is_mark) {
            in_ascii(digits.replace(is_mark, " ").as_bytes()).into_owned().into()
        } else {
            in_ascii(digits.as_bytes())
        };
        let is_percent = percent.is_some();
        (!is_percent || currency.is_none()).then_some(Self {
            is_negative,
            digits,
            currency,
            is_percent,
        })
    }

    /// Its value in a column with this mark.
    #[inline]
    pub fn read(&self, mark: DecimalMark) -> Result<Amount, Unreadable> {
        let in_one_way = |own, other| match self.with_mark(own) {
            Some(value) => Ok(value),
            None if self.with_mark(other).is_some() && !self.is_address() => {
                Err(Unreadable::Contradicts)
            }
            None => Err(Unreadable::Other),
        };
        let value = match mark {
            DecimalMark::Point => in_one_way(b'.', b','),
            DecimalMark::Comma => in_one_way(b',', b'.'),
            _ => match (self.shows().ok_or(Unreadable::Other)?, mark) {
                (DecimalMark::InDoubt, _) if self.is_whole() => {
                    let point = if self.digits.contains(&b',') { b'.' } else { b',' };
                    self.with_mark(point).ok_or(Unreadable::Other)
                }
                (DecimalMark::InDoubt, _)
                | (DecimalMark::Assumed, DecimalMark::Suspect | DecimalMark::InDoubt) => {
                    Err(Unreadable::InDoubt)
                }
                (DecimalMark::Comma, DecimalMark::Assumed) => Err(Unreadable::Contradicts),
                (DecimalMark::Comma, _) => in_one_way(b',', b'.'),
                _ => in_one_way(b'.', b','),
            },
        }?;
        let value = if self.is_negative { value.negated() } else { value };
        let value = if self.is_percent { value.shifted(2) } else { value };
        Ok(Amount { value, currency: self.currency, is_percent: self.is_percent })
    }

    /// The mark of a column that had only this cell, unless it is no number.
    pub fn shows(&self) -> Option<DecimalMark> {
        Some(match (self.with_mark(b'.'), self.with_mark(b',')) {
            (None, None) => return None,
            (None, Some(_)) if self.is_address() => return None,
            (None, Some(_)) => DecimalMark::Comma,
            (Some(_), None) => DecimalMark::Point,
            _ if self.digits.contains(&b',') => DecimalMark::InDoubt,
            _ if self.digits.contains(&b'.') && self.is_whole() => DecimalMark::InDoubt,
            _ if self.digits.contains(&b'.') => DecimalMark::Assumed,
            _ => DecimalMark::Unshown,
        })
    }

    fn is_whole(&self) -> bool {
        self.currency.is_some_and(Currency::is_whole)
    }

    /// Whether it is like `192.168.100.200`, which is a number only among decimal commas.
    fn is_address(&self) -> bool {
        let mut parts = self.digits.split(|&byte| byte == b'.');
        let is_byte = |part: &[u8]| part.len() < 3 || (&b"100"[..]..=b"255").contains(&part);
        self.currency.is_none() && parts.clone().count() == 4 && parts.all(is_byte)
    }

    /// Its value without its sign, if `mark` can be what marks its decimals.
    #[inline]
    fn with_mark(&self, mark: u8) -> Option<Decimal> {
        let digits = &self.digits[..];
        let point = digits.iter().position(|&byte| byte == mark).unwrap_or(digits.len());
        let (whole, fraction) = digits.split_at(point);
        let lead = whole.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let separator = whole.get(lead).filter(|byte| b".,' ".contains(byte));
        match separator {
            None if mark == b'.' || fraction.is_empty() => return Decimal::parse(digits),
            Some(&separator) if !is_grouped(whole, lead, separator) => return None,
            Some(_) if !fraction.iter().skip(1).all(u8::is_ascii_digit) => return None,
            _ if fraction.len() == 1 => return None,
            _ => {}
        }
        let (mut short, mut long) = ([0; 32], Vec::new());
        let room = short.get_mut(..digits.len()).unwrap_or_else(|| {
            long.resize(digits.len(), 0);
            &mut long
        });
        let mut length = 0;
        for byte in digits {
            room[length] = if *byte == mark { b'.' } else { *byte };
            length += usize::from(Some(byte) != separator);
        }
        Decimal::parse(&room[..length])
    }
}

/// Whether the groups after the first `lead` digits have three digits each, or as in India two
/// before the last.
#[inline]
fn is_grouped(whole: &[u8], lead: usize, separator: u8) -> bool {
    let are_groups = |groups: &[u8], width: usize| {
        groups.len().is_multiple_of(width + 1)
            && groups
                .chunks(width + 1)
                .all(|group| group[0] == separator && group[1..].iter().all(u8::is_ascii_digit))
    };
    let Some((middle, last)) = whole[lead..].split_last_chunk::<4>() else { return false };
    let is_indian = || separator == b',' && lead <= 2 && are_groups(middle, 2);
    (1..=3).contains(&lead)
        && whole[0] != b'0'
        && are_groups(last, 3)
        && (are_groups(middle, 3) || is_indian())
}

/// Whether a cell is empty, or what programs write for a missing value.
pub fn is_missing(cell: &[u8]) -> bool {
    const WORDS: [&[u8]; 6] = [b"", b"NA", b"N/A", b"NaN", b"NULL", b"None"];
    cell.len() <= 4 && (cell == b"\\N" || WORDS.iter().any(|word| word.eq_ignore_ascii_case(cell)))
}

/// Whether a cell is what a spreadsheet shows for a formula that has failed.
#[inline]
pub fn is_error(cell: &[u8]) -> bool {
    const ERRORS: &str = "DIV/0! N/A NAME? NULL! NUM! REF! VALUE! SPILL! CALC! ERROR!";
    cell.strip_prefix(b"#").is_some_and(|name| ERRORS.split(' ').any(|it| it.as_bytes() == name))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::value::Notation;

    fn read(decimals: DecimalMark, cell: &str) -> Result<String, Unreadable> {
        let amount = Notation { decimals, ..Notation::default() }.number(cell.as_bytes())?;
        Ok(amount.map_or(String::new(), |amount| amount.value.to_string()))
    }

    #[test]
    fn what_only_resembles_a_number_is_none() {
        let cells = "1,2,3|12,34,56|0,123,456|1 23|1.2.3|10,-|5,|1,234.5,6|1 234,567.8|$5%|5 kg|#N/A|192.168.100.200";
        for cell in cells.split('|') {
            assert_eq!(read(DecimalMark::Unshown, cell), Err(Unreadable::Other), "{cell}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn a_plain_number_is_what_the_plain_parser_reads(cell in "[-+−]?[0-9５.]{1,8}(e-?[0-9])?") {
            let plain = Decimal::parse(cell.as_bytes()).map(|number| number.to_string());
            prop_assert_eq!(read(DecimalMark::Point, &cell).ok(), plain);
        }
    }
}
