//! The `--rejects` file: bad rows, appended as CSV.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::base::{BadRow, OrStop, Result};
use crate::sys::files::PRIVATE;
use crate::write::{AppendTurn, Appender, guard};

/// Stages and runs may share one file.
pub struct Rejects {
    path: PathBuf,
    appender: Appender,
    is_mended: AtomicBool,
}

impl Rejects {
    pub fn new(path: PathBuf) -> Self {
        let appender = Appender::new(b"file,line,cause,row\n".into(), true);
        Self { path, appender, is_mended: AtomicBool::new(false) }
    }

    /// Removes half a row that an earlier run has left, even if this one has none to add.
    pub fn mend(&self) -> Result<()> {
        let is_due = !self.is_mended.swap(true, Ordering::Relaxed)
            && self.path.metadata().is_ok_and(|about| about.is_file() && about.len() > 0);
        if is_due { self.append(b"", &[], false) } else { Ok(()) }
    }

    /// Appends the bad rows of the unit called `name`. With `sync`, all so far are then durable.
    pub fn append(&self, name: &[u8], rows: &[BadRow], sync: bool) -> Result<()> {
        let write = || {
            let mut bytes = Vec::new();
            for row in rows {
                let line = row.place.map(|place| place.to_string()).unwrap_or_default();
                write_row([name, line.as_bytes(), row.cause.as_bytes(), &row.text], &mut bytes)?;
            }
            self.appender.append(AppendTurn::wait(&self.open()?)?, &bytes, sync)
        };
        write().or_stop("append to", &self.path)
    }

    fn open(&self) -> io::Result<File> {
        let open = |read| {
            File::options().read(read).append(true).create(true).mode(PRIVATE).open(&self.path)
        };
        match open(self.path.is_file()) {
            // A log may be open to appending alone.
            Err(error) if error.kind() == ErrorKind::PermissionDenied => open(false),
            opened => opened,
        }
    }
}

fn write_row(cells: [&[u8]; 4], out: &mut Vec<u8>) -> io::Result<()> {
    for (cell, end) in cells.into_iter().zip(*b",,,\n") {
        if !cell.is_empty() {
            write_cell(cell, out)?;
        }
        out.push(end);
    }
    Ok(())
}

/// Readers trim unquoted cells, so one with blanks at either end needs quotes. A csv writer has one
/// quoting style for all that it writes, and so each cell is written as a record of its own.
fn write_cell(value: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
    let is_padded = matches!(value, [b' ' | b'\t', ..] | [.., b' ' | b'\t']);
    let style = if is_padded { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
    let guard: &[u8] = if guard::is_needed(value) { b"'" } else { b"" };
    let mut writer =
        csv::WriterBuilder::new().quote_style(style).buffer_capacity(256).from_writer(out);
    writer.write_record([[guard, value].concat()])?;
    let out = writer.into_inner().map_err(csv::IntoInnerError::into_error)?;
    out.pop();
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tuple::{Field, RowsBuilder};
    use crate::write::{Format, Style};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn a_reject_is_written_as_any_other_csv_row(
            cells in prop::array::uniform4("[-a1='\", \t\r\n]{0,4}|[a\"]{300}"),
        ) {
            let cells = cells.each_ref().map(|cell| cell.as_bytes());
            let (mut written, mut expected) = (Vec::new(), Vec::new());
            write_row(cells, &mut written).unwrap();
            let mut rows = RowsBuilder::default();
            cells.iter().for_each(|cell| rows.push(cell));
            let rows = rows.finish(&vec![Field::text("a"); 4].into());
            Style::new(Format::Csv).write_rows(b"", &rows, &mut expected);
            prop_assert_eq!(written, expected);
        }
    }
}
