//! Which names in a drop folder are input, and the scan that lists them.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use walkdir::{FileType, WalkDir};

use super::Options;
use crate::tuple::{Error, OrStop, Result};

pub const OWN_FOLDER: &str = ".tuplekit";

/// Names that programs give to files that are not ready, or not data. Letter case does not matter.
const PASSED_OVER: [&str; 8] =
    [".*", "*.tmp", "*.part", "*.partial", "*.filepart", "*.crdownload", "~$*", "*~"];

#[derive(Clone)]
pub struct Rules {
    include: Vec<Pattern>,
    exclude: Vec<Pattern>,
    marker: Option<OsString>,
    recursive: bool,
}

/// A glob for a name, or for the path below the folder if it has a slash.
#[derive(Clone)]
struct Pattern(GlobMatcher);

impl Pattern {
    fn new(glob: &str) -> Result<Self> {
        let glob = GlobBuilder::new(glob).literal_separator(true).build().map_err(Error::usage)?;
        Ok(Self(glob.compile_matcher()))
    }

    fn text(&self) -> &str {
        self.0.glob().glob()
    }

    fn matches(&self, path: &Path) -> bool {
        self.0.is_match(if self.text().contains('/') {
            path.as_os_str()
        } else {
            path.file_name().unwrap_or_default()
        })
    }
}

/// Whether the last part of `path` fits one of [`PASSED_OVER`].
fn fits(rule: &str, path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_bytes();
    let (start, end) = rule.split_once('*').unwrap_or_default();
    let ending = name.len().checked_sub(end.len()).map(|at| &name[at..]);
    name.starts_with(start.as_bytes())
        && ending.is_some_and(|ending| ending.eq_ignore_ascii_case(end.as_bytes()))
}

impl Rules {
    pub fn new(options: &Options) -> Result<Self> {
        let patterns =
            |globs: &[String]| globs.iter().map(|glob| Pattern::new(glob)).collect::<Result<_>>();
        let (marker, recursive) = (options.done_marker.clone(), options.recursive);
        Ok(Self {
            include: patterns(&options.include)?,
            exclude: patterns(&options.exclude)?,
            marker,
            recursive,
        })
    }

    /// Whether the scan looks inside this folder.
    pub fn enters(&self, folder: &Path) -> bool {
        self.recursive
            && !fits(".*", folder)
            && !self.exclude.iter().any(|pattern| pattern.matches(folder))
    }

    /// The rule by which a file of this name is not input.
    pub fn passes_over(&self, path: &Path) -> Option<String> {
        if let Some(pattern) = self.exclude.iter().find(|pattern| pattern.matches(path)) {
            return Some(format!("it matches --exclude {}", pattern.text()));
        }
        if self
            .marker
            .as_ref()
            .is_some_and(|suffix| path.as_os_str().as_bytes().ends_with(suffix.as_bytes()))
        {
            return Some("it is a done marker".to_owned());
        }
        let included: Vec<_> =
            self.include.iter().filter(|pattern| pattern.matches(path)).collect();
        // `--include '*.tmp'` asks for temporary files. `--include '*'` does not.
        let is_asked_for =
            |rule| included.iter().any(|pattern| fits(rule, Path::new(pattern.text())));
        match PASSED_OVER.into_iter().find(|rule| fits(rule, path) && !is_asked_for(rule)) {
            Some(".*") => Some("it is hidden".to_owned()),
            Some(rule) => Some(format!("it has a temporary name, {rule}")),
            None => (included.is_empty() && !self.include.is_empty())
                .then(|| "it matches no --include".to_owned()),
        }
    }

    fn why_ignored(&self, path: &Path, kind: FileType) -> Option<String> {
        match () {
            () if kind.is_file() => self.passes_over(path),
            () if kind.is_dir() && self.recursive => {
                Some("it is a hidden or excluded folder".to_owned())
            }
            () if kind.is_dir() => Some("it is a folder, and -r is not given".to_owned()),
            () if kind.is_symlink() => Some("it is a symbolic link".to_owned()),
            () => Some("it is not a regular file".to_owned()),
        }
    }

    /// All that is in `dir`, in name order: each path below it, and why it is passed over if it is.
    pub fn scan(&self, dir: &Path) -> Result<Vec<(PathBuf, Option<String>)>> {
        let below = |path: &Path| path.strip_prefix(dir).unwrap_or(path).to_owned();
        let (mut walk, mut found) = (WalkDir::new(dir).min_depth(1).into_iter(), Vec::new());
        while let Some(entry) = walk.next() {
            match entry {
                Ok(entry) => {
                    let (path, kind) = (below(entry.path()), entry.file_type());
                    if kind.is_dir() && self.enters(&path) {
                        continue;
                    } else if kind.is_dir() {
                        walk.skip_current_dir();
                    }
                    if path != Path::new(OWN_FOLDER) {
                        let reason = self.why_ignored(&path, kind);
                        found.push((path, reason));
                    }
                }
                Err(error) if error.depth() == 0 => {
                    return Err(std::io::Error::from(error)).or_stop("list", dir);
                }
                Err(error) => found.push((
                    below(error.path().unwrap_or(dir)),
                    Some(format!("it cannot be listed: {}", std::io::Error::from(error).kind())),
                )),
            }
        }
        if self.recursive {
            found.sort_unstable();
        } else {
            found.sort_unstable_by(|(a, _), (b, _)| a.as_os_str().cmp(b.as_os_str()));
        }
        Ok(found)
    }
}
