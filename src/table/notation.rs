//! Numbers as the input writes them: with a decimal comma, grouped digits or a currency.

use super::options::TableOptions;
use crate::base::{Error, Result};
use crate::tuple::{Field, Kind};
use crate::value::number::{Money, in_ascii, is_number};

pub struct Notation {
    point: char,
    /// The marks that may group digits.
    thousands: Vec<char>,
    has_money: bool,
    /// Which fields hold numbers beside those declared so. Where nothing says, any field may.
    numbers: Option<Vec<String>>,
}

/// A number that was read.
pub struct Amount {
    pub plain: String,
    pub currency: Option<String>,
}

impl Notation {
    pub fn new(reading: &TableOptions) -> Result<Self> {
        let TableOptions { decimal_comma, thousands, money, .. } = *reading;
        let point = if decimal_comma { ',' } else { '.' };
        let thousands = match thousands.or(decimal_comma.then_some('.')) {
            Some(mark) if mark == point || mark.is_ascii_digit() => {
                return Err(Error::usage(format!(
                    "--thousands cannot be `{mark}`; for 1.234,5 give --decimal-comma"
                )));
            }
            // Spreadsheets group with spaces that do not break, which look the same.
            Some(' ') => vec![' ', '\u{A0}', '\u{202F}'],
            Some('\'') => vec!['\'', '’'],
            mark => mark.into_iter().collect(),
        };
        let numbers = reading.numbers.clone().or((!reading.fields.is_empty()).then(Vec::new));
        Ok(Self { point, thousands, has_money: money, numbers })
    }

    fn is_plain(&self) -> bool {
        self.thousands.is_empty() && !self.has_money
    }

    pub fn applies_to(&self, field: &Field) -> bool {
        let is_named = |names: &Vec<String>| names.iter().any(|name| field.is_called(name));
        !self.is_plain() && (field.kind != Kind::Text || self.numbers.as_ref().is_none_or(is_named))
    }

    /// Whether a value such as `CAD100` is a name, as nothing says that its field holds numbers.
    pub fn is_code(&self, field: &Field, value: &[u8]) -> bool {
        self.numbers.is_none()
            && field.kind == Kind::Text
            && value.iter().all(u8::is_ascii_alphanumeric)
    }

    /// Whether it is not plain, and yet no field is a number. `declared` are those of `--fields`.
    pub fn is_idle(&self, declared: &[Field]) -> bool {
        !self.is_plain()
            && self.numbers.as_ref().is_some_and(Vec::is_empty)
            && !declared.iter().any(|field| self.applies_to(field))
    }

    pub fn has_comma(&self) -> bool {
        self.point == ',' || self.thousands.contains(&',')
    }

    /// Whether plain numbers mean the same in this notation.
    pub fn has_point(&self) -> bool {
        self.point == '.'
    }

    /// The value in plain notation, if it is a number in this one.
    pub fn read(&self, value: &[u8]) -> Option<Amount> {
        let value = str::from_utf8(value).ok().filter(|_| !self.is_plain())?;
        if let Some(plain) = self.plain(value, &self.thousands) {
            return Some(Amount { plain, currency: None });
        }
        let Money { is_negative, digits, currency } =
            Money::split(value).filter(|_| self.has_money)?;
        // Before a decimal point, a comma can only be grouping digits.
        let has_both = self.thousands.is_empty() && digits.contains('.');
        let plain = self.plain(digits, if has_both { &[','] } else { &self.thousands })?;
        Some(Amount {
            plain: if is_negative { format!("-{plain}") } else { plain },
            currency: currency.map(String::from),
        })
    }

    /// Groups must have three digits, or two before the last as in India.
    fn plain(&self, value: &str, thousands: &[char]) -> Option<String> {
        let value = in_ascii(value.as_bytes());
        let value = str::from_utf8(&value).ok()?;
        let (whole, fraction) = value.split_at(value.find(self.point).unwrap_or(value.len()));
        let mut plain = String::with_capacity(value.len());
        plain.extend(whole.split(thousands));
        if plain.len() < whole.len() {
            let groups = Vec::from_iter(whole.trim_start_matches(['-', '+']).split(thousands));
            let [lead, middle @ .., last] = &groups[..] else { return None };
            let are_all = |length| middle.iter().all(|group| group.len() == length);
            let is_indian = thousands == [','] && lead.len() <= 2 && are_all(2);
            let is_lead = (1..=3).contains(&lead.len()) && !lead.starts_with('0');
            if !(is_lead && last.len() == 3 && (are_all(3) || is_indian)) {
                return None;
            }
        }
        if let Some(digits) = fraction.get(1..) {
            plain.extend([".", digits]);
        }
        is_number(plain.as_bytes()).then_some(plain)
    }
}
