//! `--log`: a row for each file that is finished or failed.
//!
//! A row is synced before its file moves, so a crash may repeat a row and never loses one. The log
//! is opened anew for each write, so it may be rotated.

use std::fs::File;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use super::Folder;
use super::destination::Destination;
use super::taken::{DecidedFile, FileOutcome};
use crate::base::{OrStop, Result};
use crate::sys::files::PRIVATE;
use crate::tuple::{Field, Fields, RowsBuilder};
use crate::write::{AppendTurn, Appender, Format, Style};

const COLUMNS: [&str; 7] = ["time", "file", "outcome", "bytes", "seconds", "attempts", "cause"];

pub struct HistoryLog {
    path: PathBuf,
    /// Its folder, if that is inside the drop folder.
    exposed: Option<Destination>,
    fields: Fields,
    appender: Appender,
}

impl HistoryLog {
    /// Makes the log, so that one that cannot be written is found before any file is taken.
    pub fn open(path: &Path, folder: &Folder) -> Result<Self> {
        let above = std::path::absolute(path).or_stop("append to", path)?.with_file_name("");
        let exposed = Some(Destination::new(above, folder.dir())).filter(Destination::is_inside);
        let (fields, mut header) = (COLUMNS.map(Field::text).into_iter().collect(), Vec::new());
        Style::new(Format::Csv).write_header(&fields, &mut header);
        let log =
            Self { path: path.to_owned(), exposed, fields, appender: Appender::new(header, true) };
        log.append(&[]).map(|()| log)
    }

    pub fn append(&self, endings: &[DecidedFile]) -> Result<()> {
        self.write(endings).or_stop("append to", &self.path)
    }

    fn file(&self) -> io::Result<File> {
        match self.exposed.as_ref().zip(self.path.file_name()) {
            Some((above, name)) => above.open()?.append_to(name, PRIVATE),
            None => {
                File::options().read(true).append(true).create(true).mode(PRIVATE).open(&self.path)
            }
        }
    }

    fn write(&self, endings: &[DecidedFile]) -> io::Result<()> {
        let (mut rows, mut bytes) = (RowsBuilder::default(), Vec::new());
        endings.iter().for_each(|ending| push_row(&mut rows, ending));
        Style::new(Format::Csv).write_rows(b"", &rows.finish(&self.fields), &mut bytes);
        self.appender.append(AppendTurn::wait_briefly(&self.file()?), &bytes, !endings.is_empty())
    }
}

fn push_row(rows: &mut RowsBuilder, DecidedFile { file, bytes, outcome }: &DecidedFile) {
    let (outcome, cause) = match outcome {
        FileOutcome::Finished(counting) => (counting.map_or("finished", |it| it.word()), ""),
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
