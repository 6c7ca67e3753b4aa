//! The two tables that the cells of an xlsx workbook refer to: strings, and number formats.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::os::unix::fs::FileExt;

use super::sheets::Sheets;
use super::values::NumberKind;
use crate::base::Fault;
use crate::read::documents::failures::damaged;
use crate::read::documents::package::Package;
use crate::read::documents::xml::{Visit, XmlNode};
use crate::spill::{disk_error, temporary_file};

const STRINGS_IN_MEMORY: usize = 32 << 20;
const MOST_STRINGS: usize = 1 << 24;
const MOST_FORMATS: usize = 1 << 20;

/// The texts that cells give by number. They are looked up in any order, so no spool will do.
pub struct SharedStrings {
    /// The earlier strings, once there are too many for memory.
    file: Option<File>,
    /// The strings after those.
    latest: Vec<u8>,
    /// Where each string begins, and then where the last ends.
    bounds: Vec<u64>,
}

impl SharedStrings {
    pub fn read(package: &mut Package, part: Option<&str>, sheets: &Sheets) -> Result<Self, Fault> {
        let mut strings = Self { file: None, latest: Vec::new(), bounds: vec![0] };
        let Some(part) = part else { return Ok(strings) };
        let (mut string, mut in_text) = (String::new(), false);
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
                    strings.push(&unescape(&string))?;
                    string.clear();
                }
                _ => {}
            }
            Ok(Visit::Next)
        })?;
        Ok(strings)
    }

    fn length(&self) -> u64 {
        self.bounds[self.bounds.len() - 1]
    }

    fn push(&mut self, text: &str) -> Result<(), Fault> {
        self.bounds.push(self.length() + text.len() as u64);
        self.latest.extend(text.bytes());
        if self.latest.len() > STRINGS_IN_MEMORY {
            let file = self.file.take().map_or_else(temporary_file, Ok)?;
            self.file.insert(file).write_all(&self.latest).map_err(disk_error)?;
            self.latest.clear();
        }
        Ok(())
    }

    pub fn get(&self, index: &str) -> Result<String, Fault> {
        let bounds = index.trim().parse().ok().and_then(|index: usize| self.bounds.get(index..));
        let Some(&[start, end, ..]) = bounds else {
            return Err(damaged("a cell's text is missing"));
        };
        let mut bytes = vec![0; (end - start) as usize];
        let on_disk = self.length() - self.latest.len() as u64;
        match self.file.as_ref().filter(|_| start < on_disk) {
            Some(file) => file.read_exact_at(&mut bytes, start).map_err(disk_error)?,
            None => bytes.copy_from_slice(
                &self.latest[(start - on_disk) as usize..(end - on_disk) as usize],
            ),
        }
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

/// The kind for each of a workbook's cell styles.
pub fn number_kinds(package: &mut Package, part: Option<&str>) -> Result<Vec<NumberKind>, Fault> {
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
                custom.insert(id, NumberKind::of_code(&tag.get("formatCode").unwrap_or_default()));
            }
            "xf" => kinds.push(custom.get(&id).copied().unwrap_or(NumberKind::built_in(id))),
            _ => {}
        }
        Ok(Visit::Skip)
    })?;
    Ok(kinds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_undone_once() {
        assert_eq!(unescape("a_x000A_b_x005F_x000A_ max_x _xé"), "a\nb_x000A_ max_x _xé");
    }
}
