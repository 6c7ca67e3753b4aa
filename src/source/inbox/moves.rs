//! Moves that never overwrite and survive a kill, and the numbering of names that are used again.

use std::ffi::OsString;
use std::fs::Permissions;
use std::io::{self, ErrorKind};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::sys::dir::Dir;
use crate::sys::files;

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
pub fn free_name(name: &Path, places: &[Dir], is_free: impl Fn(&Path) -> bool) -> PathBuf {
    let mut chosen = PathBuf::new();
    for part in name.parent().into_iter().flatten() {
        let is_a_file =
            |place: &Dir, name: &Path| place.kind(name).is_some_and(|kind| !kind.is_dir());
        let folder = chosen.join(part);
        let mut candidates = std::iter::once(folder.clone()).chain(numbered(&folder).skip(1));
        chosen = candidates
            .find(|folder| !places.iter().any(|place| is_a_file(place, folder)))
            .unwrap_or(folder);
    }
    chosen.push(name.file_name().unwrap_or_default());
    numbered(&chosen).find(|name| is_free(name)).unwrap_or(chosen)
}

/// Moves a file, unless `new_name` is in use in `to`. To another file system that is copy, sync,
/// rename, remove.
pub fn move_new(from: &Dir, name: &Path, to: &Dir, new_name: &Path) -> io::Result<()> {
    match from.rename_new(name, to, new_name) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {}
        moved => return moved,
    }
    // The same name for the same file, so that a replay clears away what a kill left.
    let partial = new_name.with_file_name(format!(".tuplekit-{}.tmp", from.metadata(name)?.ino()));
    let _ = to.remove_file(&partial);
    if !is_copied(from, name, to, new_name) {
        copy(from, name, to, &partial)
            .and_then(|()| to.rename_new(&partial, to, new_name))
            .inspect_err(|_| drop(to.remove_file(&partial)))?;
    }
    to.folder(new_name.parent().unwrap_or(new_name))?.sync()?;
    from.remove_file(name)
}

/// Whether a move failed because something has the new name, or that of a folder above it.
pub fn is_in_the_way(moved: &io::Result<()>) -> bool {
    moved.as_ref().is_err_and(|error| {
        matches!(error.kind(), ErrorKind::AlreadyExists | ErrorKind::NotADirectory)
    })
}

/// Whether a move to another file system got as far as its rename.
pub fn is_copied(from: &Dir, name: &Path, to: &Dir, new_name: &Path) -> bool {
    let compare = || {
        let (copy, original) = (to.open_file(new_name)?, from.open_file(name)?);
        let (a, b) = (original.metadata()?.modified()?, copy.metadata()?.modified()?);
        // Some file systems keep times to two seconds.
        let is_as_old = a.max(b).duration_since(a.min(b)).is_ok_and(|gap| gap.as_secs() < 2);
        io::Result::Ok(is_as_old && files::same_bytes(original, copy)?)
    };
    compare().unwrap_or(false)
}

fn copy(from: &Dir, name: &Path, to: &Dir, new_name: &Path) -> io::Result<()> {
    let (mut source, mut copy) = (from.open_file(name)?, to.create_file(new_name)?);
    let about = source.metadata()?;
    // The copy is the watcher's own, so it must not be set-user-id. Not every file system keeps
    // permissions.
    let _ = copy.set_permissions(Permissions::from_mode(about.mode() & 0o777));
    io::copy(&mut source, &mut copy)?;
    copy.set_modified(about.modified()?)?;
    copy.sync_all()
}
