//! What is remembered of a file that has left a watcher unfinished, and may come back.
//!
//! In `failed/`, or put back in the folder, a file may have a numbered name, and by the time it
//! returns a later version may have been counted. A ledger must know both. Each record is
//! `.tuplekit/returns/BASE/NAME`, and holds `ORDER STAMP SENT_AS`. `BASE` is the last part of `NAME`,
//! by which a file is found that comes back without its folder.

use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use super::own_folder::files_in;
use super::readiness::FileStamp;
use crate::sys::dir::Dir;

const RETURNS: &str = "returns";
/// A record with no file to go with it is kept this long, since that may be on its way.
const GRACE: Duration = Duration::from_secs(24 * 3600);

pub struct FileOrigin {
    /// As in its notes in the journal.
    pub order: u64,
    /// The name that its sender gave it.
    pub sent_as: PathBuf,
    stamp: String,
}

/// The folder of the records for names that end as this one does.
fn namesakes(name: &Path) -> PathBuf {
    Path::new(RETURNS).join(name.file_name().unwrap_or_default())
}

impl FileOrigin {
    pub fn new(order: u64, sent_as: PathBuf, stamp: FileStamp) -> Self {
        Self { order, sent_as, stamp: stamp.to_string() }
    }

    /// The record for `name`, in `.tuplekit/`.
    pub fn read(root: &Dir, name: &Path) -> Option<Self> {
        let bytes = root.read(namesakes(name).join(name), 8192).ok()?;
        let mut parts = bytes.splitn(3, |&byte| byte == b' ');
        let mut text = || str::from_utf8(parts.next()?).ok();
        let (order, stamp) = (text()?.parse().ok()?, text()?.to_owned());
        let sent_as = PathBuf::from(OsStr::from_bytes(parts.next()?));
        let is_below = sent_as.components().all(|part| matches!(part, Component::Normal(_)));
        (is_below && sent_as.file_name().is_some()).then_some(Self { order, sent_as, stamp })
    }

    /// The names that a file may have left under: its own, and then those in folders below it.
    pub fn names_for(root: &Dir, dropped: &Path) -> Vec<PathBuf> {
        let mut names = files_in(root, &namesakes(dropped)).unwrap_or_default();
        names.retain(|name| dropped.parent().is_some_and(|folder| name.starts_with(folder)));
        names.sort_by_key(|name| name != dropped);
        names
    }

    /// No file's safety depends on a record, so a failed write is no error.
    pub fn write(&self, root: &Dir, name: &Path) {
        let (path, head) = (namesakes(name).join(name), format!("{} {} ", self.order, self.stamp));
        let bytes = [head.as_bytes(), self.sent_as.as_os_str().as_bytes()].concat();
        let _ = root.remove_file(&path);
        let _ = root.create_file(&path).and_then(|mut file| file.write_all(&bytes));
    }

    pub fn remove(root: &Dir, name: &Path) {
        let path = namesakes(name).join(name);
        let _ = root.remove_file(&path);
        path.ancestors().skip(1).for_each(|folder| drop(root.remove_folder(folder)));
    }

    /// Whether it is of this file: by its inode and birth, which an edit keeps, or by its size and
    /// time, which a move to another disk does.
    pub fn is_of(&self, stamp: FileStamp) -> bool {
        let stamp = stamp.to_string();
        let [own, other] = [&self.stamp, &stamp].map(|stamp| Vec::from_iter(stamp.split(':')));
        let has_birth = own.get(1).is_some_and(|born| *born != "0");
        has_birth && own.get(..2) == other.get(..2) || own.get(2..) == other.get(2..)
    }

    /// Removes the old records whose files `are_gone`.
    pub fn prune(root: &Dir, are_gone: impl Fn(&Path) -> bool) {
        for record in files_in(root, RETURNS.as_ref()).unwrap_or_default() {
            let name = PathBuf::from_iter(record.iter().skip(1));
            let written =
                root.metadata(&Path::new(RETURNS).join(record)).and_then(|it| it.modified());
            if written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > GRACE))
                && are_gone(&name)
            {
                Self::remove(root, &name);
            }
        }
    }
}
