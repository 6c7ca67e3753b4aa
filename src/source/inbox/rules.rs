//! Which names in a drop folder are input, and the scan that lists them.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::Options;
use super::own_folder::OWN_FOLDER;
use crate::base::{Error, NameGlob, OrStop, Result};
use crate::read::is_litter;
use crate::source::temporary_names::{fits, rule_against};
use crate::sys::dir::{Dir, FileType};

#[derive(Clone)]
pub struct NameRules {
    include: Vec<NameGlob>,
    pub exclude: Vec<NameGlob>,
    marker: Option<OsString>,
    recursive: bool,
}

impl NameRules {
    pub fn new(options: &Options) -> Result<Self> {
        let patterns = |globs: &[String]| {
            globs.iter().map(|glob| glob.parse().map_err(Error::Usage)).collect::<Result<_>>()
        };
        let (marker, recursive) = (options.done_marker.clone(), options.recursive);
        Ok(Self {
            include: patterns(&options.include)?,
            exclude: patterns(&options.exclude)?,
            marker,
            recursive,
        })
    }

    /// The same rules, as they would be with `-r`.
    pub fn with_subfolders(&self) -> Self {
        Self { recursive: true, ..self.clone() }
    }

    /// Whether the scan looks inside this folder.
    fn enters(&self, folder: &Path) -> bool {
        self.recursive
            && !fits(".*", folder)
            && !folder.file_name().is_some_and(is_litter)
            && !self.exclude.iter().any(|pattern| pattern.matches(folder))
    }

    /// Whether the scan gets as far as the files in this folder.
    pub fn reaches(&self, folder: &Path) -> bool {
        folder.ancestors().all(|folder| folder.as_os_str().is_empty() || self.enters(folder))
    }

    /// Whether `--include` and `--exclude` leave this file in.
    pub fn selects(&self, path: &Path) -> bool {
        let is_excluded = |path| self.exclude.iter().any(|pattern| pattern.matches(path));
        let is_included = self.include.iter().any(|pattern| pattern.matches(path));
        (is_included || self.include.is_empty())
            && !path.ancestors().filter(|path| !path.as_os_str().is_empty()).any(is_excluded)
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
        if path.file_name().is_some_and(is_litter) {
            return Some("a file manager made it".to_owned());
        }
        match rule_against(path, &self.include) {
            Some(".*") => Some("it is hidden".to_owned()),
            Some(rule) => Some(format!("it has a temporary name, {rule}")),
            None => (!self.include.is_empty() && !self.include.iter().any(|it| it.matches(path)))
                .then(|| "it matches no --include".to_owned()),
        }
    }

    fn why_ignored(&self, path: &Path, kind: FileType) -> Option<String> {
        let reason = match kind {
            FileType::RegularFile => return self.passes_over(path),
            FileType::Directory if self.recursive => "it is a hidden or excluded folder",
            FileType::Directory => "it is a folder, and -r is not given",
            FileType::Symlink => "it is a symbolic link",
            _ => "it is not a regular file",
        };
        Some(reason.to_owned())
    }

    /// All that is in `dir`, in name order: each path below it, and why it is passed over if it is.
    pub fn scan(&self, dir: &Dir) -> Result<Vec<(PathBuf, Option<String>)>> {
        let mut found = Vec::new();
        for (path, kind) in dir.walk(|folder| self.enters(folder)).or_stop("list", dir.path())? {
            let reason = match kind {
                Ok(FileType::Directory) if self.enters(&path) || path == Path::new(OWN_FOLDER) => {
                    continue;
                }
                Ok(kind) => self.why_ignored(&path, kind),
                Err(error) => Some(format!("it cannot be listed: {}", error.kind())),
            };
            found.push((path, reason));
        }
        if self.recursive {
            found.sort_unstable();
        } else {
            found.sort_unstable_by(|(a, _), (b, _)| a.as_os_str().cmp(b.as_os_str()));
        }
        Ok(found)
    }
}
