//! The names of files that are still being downloaded or edited, which no folder gives as input.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::base::NameGlob;

/// Names that programs give to files that are not ready, or not data. Letter case does not matter.
const PASSED_OVER: [&str; 8] =
    [".*", "*.tmp", "*.part", "*.partial", "*.filepart", "*.crdownload", "~$*", "*~"];

/// The rule by which a file is passed over, unless one of the globs of `--include` asks for it.
/// `*.tmp` asks for temporary files, and `*` does not.
pub fn rule_against(path: &Path, include: &[NameGlob]) -> Option<&'static str> {
    let is_asked_for =
        |rule| include.iter().any(|glob| glob.matches(path) && fits(rule, Path::new(glob.text())));
    PASSED_OVER.into_iter().find(|rule| fits(rule, path) && !is_asked_for(rule))
}

/// Whether the last part of `path` fits one of [`PASSED_OVER`].
pub fn fits(rule: &str, path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_bytes();
    let (start, end) = rule.split_once('*').unwrap_or_default();
    let ending = name.len().checked_sub(end.len()).map(|at| &name[at..]);
    name.starts_with(start.as_bytes())
        && ending.is_some_and(|ending| ending.eq_ignore_ascii_case(end.as_bytes()))
}
