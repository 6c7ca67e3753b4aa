//! Amounts as accounts write them: with a currency, and a sign in any of several places.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

/// ISO 4217. Any three capitals would also make an amount of `SKU 12`.
const CODES: &str = "AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB \
    BRL BSD BTN BWP BYN BZD CAD CDF CHF CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB \
    EUR FJD FKP GBP GEL GHS GIP GMD GNF GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD \
    JOD JPY KES KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT \
    MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR \
    RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SYP SZL THB TJS TMT TND TOP \
    TRY TTD TWD TZS UAH UGX USD UYU UZS VES VND VUV WST XAF XCD XCG XOF XPF YER ZAR ZMW ZWG";

/// Currencies that are usually written with letters of their own.
const WORDS: &[&str] = &[
    "kr", "kr.", "zł", "Kč", "Ft", "lei", "Fr.", "Rs", "Rs.", "Rp", "RM", "RMB", "TL", "руб.",
    "грн", "лв.", "円", "元", "원",
];

/// A currency, in one spelling for `€` and `EUR`, and for the like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Currency([u8; 8]);

impl Currency {
    /// Stands for the currencies of a column whose bare numbers were in several.
    pub const SEVERAL: Self = Self(*b"several\0");

    /// That of a column which holds the amounts of two.
    pub fn of_both(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        match (one, other) {
            (Some(one), Some(other)) if one != other => Some(Self::SEVERAL),
            _ => one.or(other),
        }
    }

    /// Says that `field` has amounts in `other`, which cannot go with those in this one.
    pub fn clash(self, other: Self, field: &str) -> String {
        let problem = if [self, other].contains(&Self::SEVERAL) {
            format!("`{field}` stands for amounts in several currencies")
        } else {
            format!("`{field}` has an amount in {other}, and others are in {self}")
        };
        problem + "; one result has one currency, unless you give --any-currency"
    }

    /// Whether it is written without a minor unit, so that `12.500` and `12,500` are thousands.
    pub(super) fn is_whole(self) -> bool {
        const WHOLE: &str = "BIF CLP COP DJF GNF HUF Ft IDR Rp IRR ISK JPY ¥ 円 KMF KRW ₩ 원 PYG ₲ \
            RWF UGX VND ₫ VUV XAF XOF XPF";
        WHOLE.split(' ').any(|name| Self::called(name) == self)
    }

    fn called(name: &str) -> Self {
        let mut bytes = [0; 8];
        bytes.iter_mut().zip(name.bytes()).for_each(|(to, from)| *to = from);
        Self(bytes)
    }
}

impl Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(String::from_utf8_lossy(&self.0).trim_end_matches('\0'))
    }
}

impl From<String> for Currency {
    fn from(name: String) -> Self {
        Self::called(&name)
    }
}

impl From<Currency> for String {
    fn from(currency: Currency) -> Self {
        currency.to_string()
    }
}

/// An amount, taken apart.
#[derive(Debug, PartialEq, Eq)]
pub struct Money<'a> {
    pub is_negative: bool,
    /// With any marks between them.
    pub digits: &'a str,
    pub currency: Option<Currency>,
}

impl<'a> Money<'a> {
    /// Takes one sign and one currency off a value, in any order. Brackets are a sign.
    pub fn split(text: &'a str) -> Option<Self> {
        let (mut rest, mut sign, mut currency) = (text.trim(), None, None);
        loop {
            if let Some((is_negative, unsigned)) = without_sign(rest).filter(|_| sign.is_none()) {
                (sign, rest) = (Some(is_negative), unsigned.trim());
            } else if let Some((name, bare)) = without_currency(rest).filter(|_| currency.is_none())
            {
                (currency, rest) = (Some(Currency::called(name)), bare.trim());
            } else {
                break;
            }
        }
        // A spreadsheet's accounting format shows zero as `$ -`.
        if rest.is_empty() && sign == Some(true) && currency.is_some() {
            return Some(Self { is_negative: false, digits: "0", currency });
        }
        let is_bare = rest.starts_with(|c: char| c.is_numeric() || ".,．".contains(c))
            && rest.ends_with(|c: char| c.is_numeric() || c == '.');
        is_bare.then_some(Self { is_negative: sign == Some(true), digits: rest, currency })
    }
}

/// Whether the sign is a minus, and the text without it.
fn without_sign(text: &str) -> Option<(bool, &str)> {
    const MINUS: [char; 3] = ['-', '−', '－'];
    let bracketed = text.strip_prefix('(').and_then(|inside| inside.strip_suffix(')'));
    let negative = bracketed.or(text.strip_prefix(MINUS)).or(text.strip_suffix(MINUS));
    negative.map(|rest| (true, rest)).or(text.strip_prefix(['+', '＋']).map(|rest| (false, rest)))
}

/// The currency, and the text without it.
fn without_currency(text: &str) -> Option<(&str, &str)> {
    let ends_name = |c: char| c.is_numeric() || c.is_whitespace() || "-−+()".contains(c);
    let (lead, after) = text.split_at(text.find(ends_name).unwrap_or(text.len()));
    let before = text.trim_end_matches(|c| !ends_name(c));
    let leading = currency(lead).map(|name| (name, after));
    // As in `$.50`.
    let before_point = || {
        let sign = lead.strip_suffix('.')?;
        Some((currency(sign)?, &text[sign.len()..]))
    };
    leading.or_else(before_point).or_else(|| Some((currency(&text[before.len()..])?, before)))
}

fn currency(name: &str) -> Option<&str> {
    let is_sign = |c: char| "$¢£¤¥฿￥￡＄".contains(c) || ('\u{20A0}'..='\u{20C0}').contains(&c);
    // As in `R$` and `HK$`.
    let has_sign = name.strip_suffix(is_sign).is_some_and(|country| {
        country.len() <= 3 && country.bytes().all(|byte| byte.is_ascii_uppercase())
    });
    match name {
        "USD" | "US$" | "＄" => Some("$"),
        "EUR" => Some("€"),
        "GBP" | "￡" => Some("£"),
        "￥" => Some("¥"),
        "INR" => Some("₹"),
        "BRL" => Some("R$"),
        "PLN" => Some("zł"),
        "CZK" => Some("Kč"),
        "kr." => Some("kr"),
        _ if has_sign || WORDS.contains(&name) => Some(name),
        _ => (name.len() == 3 && CODES.split(' ').any(|code| code == name)).then_some(name),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn what_only_resembles_an_amount_is_none() {
        for text in ["SKU 12", "$5€", "--5", "(-5)", "(5", "$", "-", "5 kg", "$ $5", "()"] {
            assert_eq!(Money::split(text), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(3000))]

        #[test]
        fn the_digits_are_never_cut(text in "([-−+()$€., 15５]|kr|EUR){0,8}") {
            let digits = |text: &str| text.matches(char::is_numeric).collect::<String>();
            if let Some(money) = Money::split(&text).filter(|money| money.digits != "0") {
                prop_assert_eq!(digits(money.digits), digits(&text));
            }
        }
    }
}
