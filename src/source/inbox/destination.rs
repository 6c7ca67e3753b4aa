//! A folder that the watcher writes in, such as `finished/`.

use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use crate::sys::dir::Dir;
use crate::sys::files::resolve;

/// It is opened anew for each use, since it may be removed or renamed at any time.
#[derive(Clone)]
pub struct Destination {
    pub path: PathBuf,
    /// If it is inside the drop folder, where an uploader could make it a link: that folder, and
    /// the rest of the path.
    inside: Option<(PathBuf, PathBuf)>,
}

impl Destination {
    pub fn new(path: PathBuf, drop_folder: &Path) -> Self {
        let (absolute, root) =
            (std::path::absolute(&path).unwrap_or_default(), resolve(drop_folder));
        let tops =
            absolute.ancestors().filter(|top| top.canonicalize().is_ok_and(|top| top == root));
        let rest = tops
            .filter_map(|top| absolute.strip_prefix(top).ok())
            .filter(|rest| rest.components().all(|part| matches!(part, Component::Normal(_))))
            .last();
        Self { path, inside: rest.map(|rest| (drop_folder.to_owned(), rest.to_owned())) }
    }

    /// Whether it is inside the drop folder.
    pub fn is_inside(&self) -> bool {
        self.inside.is_some()
    }

    pub fn open(&self) -> io::Result<Dir> {
        match &self.inside {
            Some((drop_folder, rest)) => Dir::open(drop_folder)?.folder(rest),
            None => Dir::open(&self.path),
        }
    }

    /// Opens it, and makes it first if it is missing.
    pub fn make(&self) -> io::Result<Dir> {
        let Some((drop_folder, rest)) = &self.inside else {
            return self
                .open()
                .or_else(|_| std::fs::create_dir_all(&self.path).and_then(|()| self.open()));
        };
        Dir::open(drop_folder)?.make_folder(rest).map_err(|error| match error.kind() {
            ErrorKind::NotADirectory => {
                io::Error::other("it is not a folder, and no link in the drop folder is followed")
            }
            _ => error,
        })
    }
}
