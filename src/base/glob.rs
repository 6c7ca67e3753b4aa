//! The globs by which options choose files.

use std::path::Path;
use std::str::FromStr;

use globset::{GlobBuilder, GlobMatcher};

/// A glob for a file's name, or for its path if the glob has a slash. One that is parsed ignores
/// letter case, since scanners and old programs write names such as `SCAN.PDF`.
#[derive(Clone, Debug)]
pub struct NameGlob {
    text: String,
    matcher: GlobMatcher,
    ignores_case: bool,
}

impl FromStr for NameGlob {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::new(text, true)
    }
}

impl NameGlob {
    /// A glob that stands where a shell's might, and so tells letter case apart.
    pub fn as_in_a_shell(text: &str) -> Result<Self, String> {
        Self::new(text, false)
    }

    fn new(text: &str, ignores_case: bool) -> Result<Self, String> {
        let pattern = if ignores_case { lower(text) } else { text.to_owned() };
        let mut glob = GlobBuilder::new(&pattern);
        let glob = glob.literal_separator(true).case_insensitive(ignores_case).build();
        let matcher = glob.map_err(|error| error.to_string())?.compile_matcher();
        Ok(Self { text: text.to_owned(), matcher, ignores_case })
    }

    /// The glob as it was written.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it matches the last part of `path`, or all of it if the glob has a slash.
    pub fn matches(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default();
        let subject = if self.text.contains('/') { path.as_os_str() } else { name };
        match subject.to_str() {
            Some(text) if self.ignores_case && !text.is_ascii() => {
                self.matcher.is_match(lower(text))
            }
            _ => self.matcher.is_match(subject),
        }
    }
}

/// Lowers the letters whose case the library does not ignore, which are all but ASCII's.
fn lower(text: &str) -> String {
    let lower = |c: char| c.to_lowercase().next().filter(|_| !c.is_ascii()).unwrap_or(c);
    text.chars().map(lower).collect()
}
