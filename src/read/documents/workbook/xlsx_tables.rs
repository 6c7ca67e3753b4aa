//! The two tables that the cells of an xlsx workbook refer to: strings, and number formats.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{Read, Seek, SeekFrom, Write};

use tempfile::SpooledTempFile;

use super::sheets::Sheets;
use crate::base::Fault;
use crate::read::documents::failures::damaged;
use crate::read::documents::package::Package;
use crate::read::documents::xml::{Visit, XmlNode};
use crate::read::failures::spool_failure;

const STRINGS_IN_MEMORY: usize = 32 << 20;
const MOST_STRINGS: usize = 1 << 24;
const MOST_FORMATS: usize = 1 << 20;

pub struct SharedStrings {
    text: SpooledTempFile,
    /// Where each string begins, and then where the last ends.
    bounds: Vec<u64>,
}

impl SharedStrings {
    pub fn read(package: &mut Package, part: Option<&str>, sheets: &Sheets) -> Result<Self, Fault> {
        let mut strings = Self { text: SpooledTempFile::new(STRINGS_IN_MEMORY), bounds: vec![0] };
        let Some(part) = part else { return Ok(strings) };
        let (mut string, mut in_text, mut end) = (String::new(), false, 0);
        package.walk(part, |node| {
            match node {
                // The reading of a Japanese word.
                XmlNode::Start("rPh", _) => return Ok(Visit::Skip),
                XmlNode::Start("t", _) => in_text = true,
                XmlNode::End("t") => in_text = false,
                XmlNode::Text(run) if in_text => {
                    string += run;
                    sheets.check_length(string.len())?;
                }
                XmlNode::End("si") if strings.bounds.len() > MOST_STRINGS => {
                    return Err(damaged(format_args!("it has more than {MOST_STRINGS} strings")));
                }
                XmlNode::End("si") => {
                    let text = unescape(&string);
                    strings.text.write_all(text.as_bytes()).map_err(spool_failure)?;
                    end += text.len() as u64;
                    strings.bounds.push(end);
                    string.clear();
                }
                _ => {}
            }
            Ok(Visit::Next)
        })?;
        Ok(strings)
    }

    pub fn get(&mut self, index: &str) -> Result<String, Fault> {
        let bounds = index.trim().parse().ok().and_then(|index: usize| self.bounds.get(index..));
        let Some(&[start, end, ..]) = bounds else {
            return Err(damaged("a cell's text is missing"));
        };
        let mut bytes = vec![0; (end - start) as usize];
        self.text.seek(SeekFrom::Start(start)).map_err(spool_failure)?;
        self.text.read_exact(&mut bytes).map_err(spool_failure)?;
        String::from_utf8(bytes).map_err(damaged)
    }
}

/// Excel writes a character that XML cannot hold as `_x000D_`.
pub fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains("_x") {
        return text.into();
    }
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("_x") {
        let digits = after.get(..5).and_then(|code| code.strip_suffix('_'));
        let code = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        plain += before;
        if let Some(character) = code.and_then(char::from_u32) {
            plain.push(character);
            rest = &after[5..];
        } else {
            plain += "_x";
            rest = after;
        }
    }
    (plain + rest).into()
}

/// What a number means. Only its format tells a date from an amount.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NumberKind {
    #[default]
    Amount,
    Date,
    Duration,
}

impl NumberKind {
    /// The kind for each of a workbook's cell styles.
    pub fn read_all(package: &mut Package, part: Option<&str>) -> Result<Vec<Self>, Fault> {
        let (mut custom, mut kinds) = (HashMap::new(), Vec::new());
        let Some(part) = part else { return Ok(kinds) };
        package.walk(part, |node| {
            let XmlNode::Start(name, tag) = node else { return Ok(Visit::Next) };
            let id: u32 = tag.get("numFmtId").and_then(|id| id.parse().ok()).unwrap_or(0);
            match name {
                _ if custom.len() + kinds.len() > MOST_FORMATS => {
                    return Err(damaged(format_args!("it has more than {MOST_FORMATS} styles")));
                }
                "styleSheet" | "numFmts" | "cellXfs" => return Ok(Visit::Next),
                "numFmt" => {
                    custom.insert(id, Self::of_code(&tag.get("formatCode").unwrap_or_default()));
                }
                "xf" => kinds.push(custom.get(&id).copied().unwrap_or(Self::built_in(id))),
                _ => {}
            }
            Ok(Visit::Skip)
        })?;
        Ok(kinds)
    }

    fn built_in(id: u32) -> Self {
        match id {
            14..=22 | 27..=36 | 45 | 47 | 50..=58 | 71..=78 | 80 | 81 => Self::Date,
            46 | 79 => Self::Duration,
            _ => Self::Amount,
        }
    }

    /// By the first letter that is neither quoted, escaped nor part of a colour or a locale.
    fn of_code(code: &str) -> Self {
        let mut letters = code.chars().map(|letter| letter.to_ascii_lowercase());
        while let Some(letter) = letters.next() {
            match letter {
                '\\' | '_' | '*' => drop(letters.next()),
                '"' => drop(letters.find(|&letter| letter == '"')),
                '[' => {
                    let inside: String = letters.by_ref().take_while(|&end| end != ']').collect();
                    if !inside.is_empty() && inside.chars().all(|unit| "hms".contains(unit)) {
                        return Self::Duration;
                    }
                }
                'd' | 'm' | 'y' | 'h' | 's' => return Self::Date,
                ';' | '0' | '#' | '?' | '@' => break,
                _ => {}
            }
        }
        Self::Amount
    }
}

#[cfg(test)]
mod tests {
    use super::NumberKind::{Amount, Date, Duration};
    use super::*;

    #[test]
    fn a_format_is_a_date_only_by_its_own_letters() {
        for (code, kind) in [
            ("General", Amount),
            ("[Red]0.00", Amount),
            (r#""days" 0"#, Amount),
            (r"\d0.00E+00", Amount),
            ("[$-409]d-mmm-yy;@", Date),
            ("H:MM AM/PM", Date),
            ("[h]:mm", Duration),
        ] {
            assert_eq!(NumberKind::of_code(code), kind, "{code}");
        }
    }

    #[test]
    fn escapes_are_undone_once() {
        assert_eq!(unescape("a_x000A_b_x005F_x000A_ max_x _xé"), "a\nb_x000A_ max_x _xé");
    }
}
