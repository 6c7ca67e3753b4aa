//! Moves that never overwrite and survive a kill, and the numbering of names that are used again.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use crate::sys::files::{self, rename_new, with_parents};

/// `a.txt`, then `a.2.txt`, `a.3.txt` and so on.
pub fn numbered(name: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let name = files::shorten(name);
    let whole = name.file_name().unwrap_or_default().as_bytes().to_vec();
    let dot =
        whole.iter().rposition(|&byte| byte == b'.').filter(|&at| at > 0).unwrap_or(whole.len());
    (1u64..).map(move |number| match number {
        1 => name.clone(),
        _ => {
            let numbered = [&whole[..dot], format!(".{number}").as_bytes(), &whole[dot..]].concat();
            files::shorten(&name.with_file_name(OsString::from_vec(numbered)))
        }
    })
}

/// The first name like `name` that `is_free`, in folders that no file in `places` is in the way of.
pub fn free_name(name: &Path, places: &[PathBuf], is_free: impl Fn(&Path) -> bool) -> PathBuf {
    let mut chosen = PathBuf::new();
    for part in name.parent().into_iter().flatten() {
        let is_a_file = |path: PathBuf| path.symlink_metadata().is_ok_and(|about| !about.is_dir());
        let folder = chosen.join(part);
        let mut candidates = std::iter::once(folder.clone()).chain(numbered(&folder).skip(1));
        chosen = candidates
            .find(|folder| !places.iter().any(|place| is_a_file(place.join(folder))))
            .unwrap_or(folder);
    }
    chosen.push(name.file_name().unwrap_or_default());
    numbered(&chosen).find(|name| is_free(name)).unwrap_or(chosen)
}

/// Moves a file, unless `to` exists. To another file system that is copy, sync, rename, remove.
pub fn move_new(from: &Path, to: &Path) -> io::Result<()> {
    match with_parents(to, || rename_new(from, to)) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {}
        moved => return moved,
    }
    // The same name for the same file, so that a replay clears away what a kill left.
    let inode = std::os::unix::fs::MetadataExt::ino(&from.symlink_metadata()?);
    let partial = to.with_file_name(format!(".tuplekit-{inode}.tmp"));
    let _ = fs::remove_file(&partial);
    if !is_copied(from, to) {
        let copied = copy(from, &partial).and_then(|()| rename_new(&partial, to));
        copied.inspect_err(|_| drop(fs::remove_file(&partial)))?;
    }
    files::sync(to.parent().unwrap_or(to))?;
    fs::remove_file(from)
}

/// Whether a move to another file system got as far as its rename.
pub fn is_copied(from: &Path, to: &Path) -> bool {
    let modified = |path: &Path| path.symlink_metadata().and_then(|about| about.modified()).ok();
    // Some file systems keep times to two seconds.
    let is_as_old = modified(from)
        .zip(modified(to))
        .is_some_and(|(a, b)| a.max(b).duration_since(a.min(b)).is_ok_and(|gap| gap.as_secs() < 2));
    is_as_old && files::same_content(from, to).unwrap_or(false)
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let (mut source, mut copy) = (File::open(from)?, File::create_new(to)?);
    let about = source.metadata()?;
    // Not every file system keeps permissions.
    let _ = copy.set_permissions(about.permissions());
    io::copy(&mut source, &mut copy)?;
    copy.set_modified(about.modified()?)?;
    copy.sync_all()
}
