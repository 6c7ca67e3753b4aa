//! The globs by which options choose files.

use std::path::Path;
use std::str::FromStr;

use globset::{GlobBuilder, GlobMatcher};

/// A glob for a file's name, or for its path if the glob has a slash.
#[derive(Clone, Debug)]
pub struct NameGlob(GlobMatcher);

impl FromStr for NameGlob {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let glob = GlobBuilder::new(text).literal_separator(true).build();
        Ok(Self(glob.map_err(|error| error.to_string())?.compile_matcher()))
    }
}

impl NameGlob {
    pub fn text(&self) -> &str {
        self.0.glob().glob()
    }

    pub fn matches(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default();
        self.0.is_match(if self.text().contains('/') { path.as_os_str() } else { name })
    }
}
