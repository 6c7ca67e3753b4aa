//! `--log`: a row for each file that is finished or failed.
//!
//! A row is synced before its file moves, so a crash may repeat a row and never loses one. The log
//! is opened anew for each write, so it may be rotated.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use super::Folder;
use super::destination::Destination;
use super::taken::{DecidedFile, FileOutcome};
use crate::base::{OrStop, Result};
use crate::tuple::{Field, Fields, RowsBuilder};
use crate::write::{Format, Style};

const COLUMNS: [&str; 7] = ["time", "file", "outcome", "bytes", "seconds", "attempts", "cause"];

pub struct HistoryLog {
    path: PathBuf,
    /// Its folder, if that is inside the drop folder.
    exposed: Option<Destination>,
}

impl HistoryLog {
    /// Makes the log, so that one that cannot be written is found before any file is taken.
    pub fn open(path: &Path, folder: &Folder) -> Result<Self> {
        let above = std::path::absolute(path).or_stop("append to", path)?.with_file_name("");
        let exposed = Some(Destination::new(above, folder.dir())).filter(Destination::is_inside);
        let log = Self { path: path.to_owned(), exposed };
        log.append(&[]).map(|()| log)
    }

    pub fn append(&self, endings: &[DecidedFile]) -> Result<()> {
        self.write(endings).or_stop("append to", &self.path)
    }

    fn file(&self) -> io::Result<File> {
        match self.exposed.as_ref().zip(self.path.file_name()) {
            Some((above, name)) => above.open()?.append_to(name, 0o666),
            None => File::options().read(true).append(true).create(true).open(&self.path),
        }
    }

    fn write(&self, endings: &[DecidedFile]) -> io::Result<()> {
        let mut file = self.file()?;
        // Watchers may share a log. Whoever holds its lock for long can cost it a second header,
        // but cannot hold up the work.
        for _ in 0..100 {
            if !matches!(fs4::FileExt::try_lock(&file), Err(fs4::TryLockError::WouldBlock)) {
                break;
            }
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        let fields: Fields = COLUMNS.map(Field::text).into_iter().collect();
        let (style, about, mut bytes) = (Style::new(Format::Csv), file.metadata()?, Vec::new());
        match about.len().checked_sub(1) {
            // A pipe or a device has no length, and gets the header at the start of the run.
            None if about.is_file() || endings.is_empty() => {
                style.write_header(&fields, &mut bytes)
            }
            None => {}
            Some(last) => {
                // A full disk may have cut the last row.
                let mut end = [0];
                file.read_exact_at(&mut end, last)?;
                bytes.extend((end != *b"\n").then_some(b'\n'));
            }
        }
        let mut rows = RowsBuilder::default();
        endings.iter().for_each(|ending| push_row(&mut rows, ending));
        style.write_rows(b"", &rows.finish(&fields), &mut bytes);
        file.write_all(&bytes)?;
        // The sync needs no turn.
        let _ = fs4::FileExt::unlock(&file);
        if about.is_file() && !endings.is_empty() { file.sync_data() } else { Ok(()) }
    }
}

fn push_row(rows: &mut RowsBuilder, DecidedFile { file, bytes, outcome }: &DecidedFile) {
    let (outcome, cause) = match outcome {
        FileOutcome::Finished => ("finished", ""),
        FileOutcome::Failed(cause) => ("failed", &**cause),
    };
    rows.push(format!("{:.3}", jiff::Timestamp::now()).as_bytes());
    rows.push(file.name.as_os_str().as_bytes());
    let seconds = format!("{:.3}", file.taken.elapsed().as_secs_f64());
    let attempts = file.sends.saturating_add(file.deaths.unwrap_or(0)).to_string();
    for cell in [outcome, &bytes.to_string(), &seconds, &attempts, cause] {
        rows.push(cell.as_bytes());
    }
}
