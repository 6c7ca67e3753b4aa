//! The `--rejects` file: bad rows, appended as CSV.
//!
//! Stages and runs may share one file, so each append holds a lock on it. A row always starts on a
//! line of its own, even where a full disk cut the row before.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;

use crate::base::BadRow;
use crate::write::guard;

const HEADER: &[u8] = b"file,line,cause,row\n";

/// Appends the bad rows of the unit called `name`. With `sync`, all rows so far are then durable.
pub fn append(path: &Path, name: &[u8], rows: &[BadRow], sync: bool) -> io::Result<()> {
    let mut file = File::options().append(true).create(true).open(path)?;
    fs4::FileExt::lock(&file)?;
    let about = file.metadata()?;
    let mut bytes = match about.len() {
        0 => HEADER.to_vec(),
        length => match File::open(path) {
            Ok(earlier) => end_of_cut_row(&earlier, length)?.to_vec(),
            // A log may be open to appending alone.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Vec::new(),
            Err(error) => return Err(error),
        },
    };
    for row in rows {
        let line = row.place.map(|place| place.to_string()).unwrap_or_default();
        write_row([name, line.as_bytes(), row.cause.as_bytes(), &row.text], &mut bytes)?;
    }
    file.write_all(&bytes)?;
    if sync && about.is_file() { file.sync_all() } else { Ok(()) }
}

/// What must follow the `length` bytes of `file` before another row can begin.
fn end_of_cut_row(file: &File, length: u64) -> io::Result<&'static [u8]> {
    let mut tail = vec![0; length.min(HEADER.len() as u64) as usize];
    let start = length - tail.len() as u64;
    file.read_exact_at(&mut tail, start)?;
    if tail.ends_with(b"\n") {
        return Ok(b"");
    }
    if let Some(rest_of_header) = HEADER.strip_prefix(&tail[..]) {
        return Ok(rest_of_header);
    }
    // A quote that was left open would take every later row into its cell.
    let (mut reader, mut quotes) = (BufReader::new(file), 0);
    while let bytes @ [_, ..] = reader.fill_buf()? {
        quotes += memchr::memchr_iter(b'"', bytes).count();
        let count = bytes.len();
        reader.consume(count);
    }
    Ok(if quotes % 2 == 1 { b"\"\n" } else { b"\n" })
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
