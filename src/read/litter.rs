//! The files that file managers and office programs leave among a user's own.

use std::ffi::OsStr;

const NAMES: [&str; 4] = ["__MACOSX", "@eaDir", "desktop.ini", "Thumbs.db"];

/// Whether one part of a path is litter. Letter case does not matter.
pub fn is_litter(name: &OsStr) -> bool {
    NAMES.iter().any(|litter| name.eq_ignore_ascii_case(litter))
}

/// Whether a member, or a file below a PATH, is no input. `~$` begins the name of the lock on an
/// open office file, and `..` is not hidden.
pub fn is_passed_over(name: &OsStr) -> bool {
    let bytes = name.as_encoded_bytes();
    (bytes.starts_with(b".") && name != "..") || bytes.starts_with(b"~$") || is_litter(name)
}
