//! `failed/`: each file there has its cause beside it, and can be moved back.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use super::Folder;
use super::moves::{free_name, move_new};
use super::origins::FileOrigin;
use super::own_folder::{OWN_FOLDER, files_in};
use super::readiness::FileStamp;
use crate::base::{OrStop, Result, Shown};
use crate::sys::dir::{Dir, FileType};
use crate::sys::files::{Readers, changed, resolve, same_bytes, with_suffix};
use crate::topology::Run;

/// Beside a failed file, the file that holds the cause.
const ERROR: &str = ".error";
/// In that file, what the line that names the drop folder begins with.
const DROPPED_IN: &str = "dropped in: ";
/// What the line after it begins with, if the file has a done marker with that suffix.
const MARKER: &str = "done marker: ";
const LONGEST_CAUSE: u64 = 1 << 20;
pub const PARTLY_COUNTED: &str =
    "it changed after it had been read, so it is partly counted: the results have it as it was";

pub struct FailedFile {
    pub name: PathBuf,
    pub cause: String,
    marker: Option<PathBuf>,
}

/// Chooses a file's name in `failed`, and writes its cause there, which may quote its cells.
pub fn write_cause(
    folder: &Folder,
    failed: &Dir,
    (name, readers): (&Path, Readers),
    cause: &str,
) -> Result<PathBuf> {
    // A cause with no file is left from a kill, unless it is itself a file that has failed.
    let is_free = |name: &Path| {
        !failed.has(name)
            && !failed.has(with_suffix(name, ERROR.repeat(2)))
            && failed.kind(with_suffix(name, ERROR)) != Some(FileType::Directory)
    };
    let name = free_name(name, std::slice::from_ref(failed), is_free);
    let note = with_suffix(&name, ERROR);
    // It may quote a child's standard error, and will be read with `cat`.
    let cause = Vec::from_iter(cause.lines().map(|line| Shown(line.as_bytes()).to_string()));
    let cause = cause.join("\n");
    let mut text = format!("{cause}\n{DROPPED_IN}{}\n", Shown::path(&resolve(folder.dir())));
    if let Some(suffix) = &folder.options.done_marker {
        text += &format!("{MARKER}{}\n", Shown(suffix.as_encoded_bytes()));
    }
    // What has the name may be a link, so it is replaced and never written through.
    let _ = failed.remove_file(&note);
    let written = failed.create_file(&note).and_then(|mut file| {
        readers.restrict(&file)?;
        file.write_all(text.as_bytes())
    });
    written.or_stop("write", &folder.failed.path.join(note)).map(|()| name)
}

/// Whether the file `dropped` is `name` from `failed`, copied or rewritten by hand. Its cause must
/// still be there, and beside that a copy or nothing.
///
/// A failed file that was deleted leaves nothing too. But one that was mended there was complete
/// before it was moved, and before `failed` last changed.
pub fn has_come_back((failed, name): (&Dir, &Path), (dir, dropped): (&Dir, &Path)) -> bool {
    let is_copy = || same_bytes(failed.open_file(name)?, dir.open_file(dropped)?);
    let was_moved = || {
        let (about, left) = (dir.metadata(dropped)?, failed.folder(name.with_file_name(""))?);
        let written = about.modified()?.max(about.created().unwrap_or(UNIX_EPOCH));
        Ok(written < changed(&about).min(left.path().metadata()?.modified()?))
    };
    failed.has(with_suffix(name, ERROR))
        && if failed.has(name) { is_copy() } else { was_moved() }.unwrap_or(false)
}

/// Whether `failed` has the file `name`, or its cause.
pub fn has_trace_of(failed: &Dir, name: &Path) -> bool {
    failed.has(name) || failed.has(with_suffix(name, ERROR))
}

/// This folder's failed files. Sibling folders share one `failed/`.
pub fn failures(folder: &Folder) -> Result<Vec<FailedFile>> {
    let path = &folder.failed.path;
    let failed = match folder.failed.open() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Vec::new()),
        opened => opened.or_stop("open", path)?,
    };
    let own = Shown::path(&resolve(folder.dir())).to_string();
    let with_cause = |name: PathBuf| {
        let note = failed.read(with_suffix(&name, ERROR), LONGEST_CAUSE).ok()?;
        let note = String::from_utf8_lossy(&note);
        let (cause, from) = note
            .trim_end()
            .rsplit_once(&format!("\n{DROPPED_IN}"))
            .unwrap_or((note.trim_end(), &own));
        let marked = from.split_once(&format!("\n{MARKER}"));
        let from = marked.map_or(from, |(from, _)| from);
        let marker = folder.marker(&name).or_else(|| Some(with_suffix(&name, marked?.1)));
        let is_own = from == own || !Path::new(from).is_dir();
        is_own.then(|| FailedFile { name, cause: cause.to_owned(), marker })
    };
    let names = files_in(&failed, "".as_ref()).or_stop("list", path)?;
    Ok(names.into_iter().filter_map(with_cause).collect())
}

/// Moves the failed files that `--include` and `--exclude` select back into the folder.
pub fn retry_failed(folder: &Folder, run: &Run) -> Result<()> {
    for FailedFile { name, cause, marker } in failures(folder)? {
        if !folder.rules.selects(&name) {
            continue;
        }
        let (dir, shown) = (folder.open()?, Shown::path(&name));
        let is_blocked = |above: &Path| dir.kind(above).is_some_and(|kind| !kind.is_dir());
        if dir.has(&name) || name.ancestors().any(is_blocked) {
            run.warn(format_args!(
                "status: {shown} stays in failed, since a file of that name is waiting"
            ));
            run.add_failures(1);
            continue;
        }
        if cause == PARTLY_COUNTED {
            run.warn(format_args!(
                "status: {shown} was partly counted before, and will be counted again in full"
            ));
        }
        move_back(folder, &dir, &name, marker)?;
    }
    Ok(())
}

fn move_back(folder: &Folder, dir: &Dir, name: &Path, marker: Option<PathBuf>) -> Result<()> {
    let failed = folder.failed.open().or_stop("open", &folder.failed.path)?;
    // It may have been mended since it failed, and is still that arrival.
    if let (Ok(root), Some(stamp)) = (dir.folder(OWN_FOLDER), FileStamp::at(&failed, name))
        && let Some(FileOrigin { order, sent_as, .. }) = FileOrigin::read(&root, name)
    {
        FileOrigin::new(order, sent_as, stamp).write(&root, name);
    }
    move_new(&failed, name, dir, name).or_stop("move a file to", &folder.dir().join(name))?;
    if let Some(marker) = marker.filter(|marker| failed.has(marker)) {
        let moved = if dir.has(&marker) {
            failed.remove_file(&marker)
        } else {
            move_new(&failed, &marker, dir, &marker)
        };
        moved.or_stop("move a marker to", &folder.dir().join(marker))?;
    }
    let note = with_suffix(name, ERROR);
    failed.remove_file(&note).or_stop("remove", &folder.failed.path.join(note))
}
