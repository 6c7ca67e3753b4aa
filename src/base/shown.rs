//! Users' text as it is put before a person: nothing in it can act on a terminal.

use std::fmt::{self, Display, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// Displays bytes with control characters and invalid UTF-8 escaped.
pub struct Shown<'a>(pub &'a [u8]);

impl<'a> Shown<'a> {
    /// Shows the path's own bytes, which need not be UTF-8.
    pub fn path(path: &'a Path) -> Self {
        Self(path.as_os_str().as_bytes())
    }
}

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for chunk in self.0.utf8_chunks() {
            for c in chunk.valid().chars() {
                let reorders = matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
                if c.is_control() || reorders {
                    write!(f, "{}", c.escape_default())?;
                } else {
                    f.write_char(c)?;
                }
            }
            write!(f, "{}", chunk.invalid().escape_ascii())?;
        }
        Ok(())
    }
}

/// The start of a value, quoted for a message.
pub fn excerpt(value: &[u8]) -> String {
    const LONGEST: usize = 60;
    match bstr::ByteSlice::char_indices(value).nth(LONGEST) {
        Some((cut, ..)) => format!("`{}…`", Shown(&value[..cut])),
        None => format!("`{}`", Shown(value)),
    }
}

/// `1 file`, `2 files`.
pub fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
