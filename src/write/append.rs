//! Appends rows to a file that runs share, rotate and are killed over.
//!
//! A kill or a full disk can leave half a row at the end. Whatever it came from was not acked, so
//! the next append removes it.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

const BOM: &[u8] = "\u{FEFF}".as_bytes();

/// Appends to one file, which its owner opens anew each time.
pub struct Appender {
    /// What a new file begins with.
    header: Vec<u8>,
    /// Whether a row may have line ends, within quotes.
    is_csv: bool,
    /// The file's length after the last append. While it is that, no row is cut.
    end: AtomicU64,
}

/// The right to append to a file. Dropping the file gives it up.
pub struct AppendTurn<'a> {
    file: &'a File,
    is_locked: bool,
}

impl<'a> AppendTurn<'a> {
    /// Takes the file's lock, however long another process keeps it.
    pub fn wait(file: &'a File) -> io::Result<Self> {
        fs4::FileExt::lock(file).map(|()| Self { file, is_locked: true })
    }

    /// For a file that a stranger could keep locked. That can cost it a second header, or leave
    /// half a row in it, but cannot hold up the work.
    pub fn wait_briefly(file: &'a File) -> Self {
        let is_busy = || matches!(fs4::FileExt::try_lock(file), Err(fs4::TryLockError::WouldBlock));
        let pause = |_: &_| {
            is_busy() && {
                std::thread::sleep(Duration::from_millis(2));
                true
            }
        };
        Self { file, is_locked: (0..100).take_while(pause).count() < 100 }
    }
}

impl Appender {
    /// `header` begins each new file. With `is_csv`, a line end within quotes ends no row.
    pub fn new(header: Vec<u8>, is_csv: bool) -> Self {
        Self { header, is_csv, end: AtomicU64::new(0) }
    }

    /// Whether the file begins with the header, or ends within it.
    pub fn fits(&self, file: &File) -> io::Result<bool> {
        let length = file.metadata()?.len().min((BOM.len() + self.header.len()) as u64);
        let mut start = vec![0; length as usize];
        file.read_exact_at(&mut start, 0)?;
        let [start, header] =
            [&start, &self.header].map(|text| text.strip_prefix(BOM).unwrap_or(text));
        Ok(start.starts_with(header) || header.starts_with(start) || BOM.starts_with(start))
    }

    /// Appends whole rows, after the header if the file is empty. With `sync`, they are durable.
    pub fn append(
        &self,
        AppendTurn { mut file, is_locked }: AppendTurn,
        rows: &[u8],
        sync: bool,
    ) -> io::Result<()> {
        let (about, known_end) = (file.metadata()?, self.end.load(Ordering::Relaxed));
        // A pipe or a device has no length, and gets the header once.
        let mut length = if about.is_file() { about.len() } else { known_end };
        let mut lead: &[u8] = b"";
        if length != known_end && length > 0 && !self.ends_whole(file, length) {
            // Another program's file loses nothing.
            if is_locked && self.fits(file)? {
                length = self.whole_rows(file)?;
                file.set_len(length)?;
            } else {
                lead = b"\n";
            }
        }
        let bytes = [if length == 0 { &self.header } else { lead }, rows].concat();
        if let Err(error) = file.write_all(&bytes) {
            let _ = is_locked.then(|| file.set_len(length));
            return Err(error);
        }
        self.end.store(length + bytes.len() as u64, Ordering::Relaxed);
        // The sync needs no turn.
        let _ = fs4::FileExt::unlock(file);
        if sync && about.is_file() { file.sync_data() } else { Ok(()) }
    }

    /// A quick look at the end. A file that is open to appending alone is taken to be whole.
    fn ends_whole(&self, file: &File, length: u64) -> bool {
        let mut tail = vec![0; length.min(4096) as usize];
        let start = length - tail.len() as u64;
        if file.read_exact_at(&mut tail, start).is_err() || tail == BOM {
            return true;
        }
        let Some(lines) = tail.strip_suffix(b"\n") else { return false };
        let last = lines.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        let commas = |line: &[u8]| memchr::memchr_iter(b',', line).count();
        let is_a_row = has_paired_quotes(last) && commas(last) >= commas(&self.header);
        !self.is_csv || is_a_row || !self.fits(file).unwrap_or(false)
    }

    /// The length of the file without a last row that is cut.
    fn whole_rows(&self, mut file: &File) -> io::Result<u64> {
        file.rewind()?;
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .quoting(self.is_csv)
            .terminator(csv::Terminator::Any(b'\n'))
            .from_reader(file);
        let (mut row, mut start) = (csv::ByteRecord::new(), 0);
        while reader.read_byte_record(&mut row)? {
            start = row.position().map_or(start, csv::Position::byte);
        }
        let length = file.metadata()?.len();
        let mut last = vec![0; (length - start) as usize];
        file.read_exact_at(&mut last, start)?;
        let is_whole = last.ends_with(b"\n") && (!self.is_csv || has_paired_quotes(&last));
        Ok(if is_whole { length } else { start })
    }
}

fn has_paired_quotes(text: &[u8]) -> bool {
    memchr::memchr_iter(b'"', text).count().is_multiple_of(2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_cut_anywhere_keeps_its_whole_rows_alone() {
        let rows = ["a,b\n", "1,\"x\ny\"\"\n\n\"\n", "2,plain\n", "\"3,\",\"\"\n"];
        let whole = rows.concat();
        for cut in 0..=whole.len() {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("log");
            std::fs::write(&path, &whole[..cut]).unwrap();
            let file = File::options().read(true).append(true).open(&path).unwrap();
            let appender = Appender::new(rows[0].into(), true);
            appender.append(AppendTurn::wait(&file).unwrap(), b"4,new\n", false).unwrap();
            let kept = (1..=rows.len()).rfind(|&count| rows[..count].concat().len() <= cut);
            let expected = rows[..kept.unwrap_or(1)].concat() + "4,new\n";
            assert_eq!(std::fs::read_to_string(&path).unwrap(), expected, "cut at {cut}");
        }
    }
}
