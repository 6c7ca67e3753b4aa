//! The word rules that a state's totals were counted by, in `words.json` in its folder.
//!
//! A state that has none takes those of its next run, and input that has none is accepted. The
//! caller holds the folder's lock.

use std::path::Path;
use std::{fs, io};

use crate::base::{Error, OrStop, Result, Shown};
use crate::sys::files;
use crate::tuple::WordRules;

const RULES: &str = "words.json";
const NEW_RULES: &str = "words.json.new";

/// Compares this run's rules with those in `folder`. A difference that is allowed gives a note.
pub fn check(folder: &Path, rules: &WordRules) -> Result<Option<String>> {
    let path = folder.join(RULES);
    let saved: WordRules = match fs::read(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        read => read.and_then(|json| Ok(serde_json::from_slice(&json)?)).or_stop("read", &path)?,
    };
    let difference = format!(
        "the state in {} has words from `split{saved}`, and these are from `split{rules}`",
        Shown::path(folder)
    );
    if saved.binding != rules.binding {
        return Err(Error::usage(difference + "; ask for the same, or name another folder"));
    }
    Ok((saved.advisory != rules.advisory).then(|| difference + "; its totals will have both"))
}

/// Records the rules, unless some are recorded.
pub fn record(folder: &Path, rules: &WordRules) -> Result<()> {
    let (path, new) = (folder.join(RULES), folder.join(NEW_RULES));
    let write = || -> io::Result<()> {
        fs::write(&new, serde_json::to_vec(rules)?)?;
        files::sync(&new)?;
        fs::rename(&new, &path)?;
        files::sync(folder)
    };
    if files::exists(&path) { Ok(()) } else { write().or_stop("create", &path) }
}
