//! A stream of bytes whose start can be looked at, to tell its format.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, Write};

use encoding_rs::Encoding;

use super::failures::read_failure;
use crate::base::{Cause, Fault};
use crate::spill::{disk_error, temporary_file};

/// Enough for a tar header, and for a PDF's, which may begin anywhere in the first 1,024 bytes.
const HEAD: usize = 1056;
/// The marks of binary formats that are themselves text.
const TEXT_MARKS: [&[u8]; 2] = [b"%PDF-", b"BZh"];

pub struct ByteStream<'a> {
    head: Cursor<Vec<u8>>,
    rest: Box<dyn Read + 'a>,
    /// About how many bytes are to come. A pipe has no size, and what it gives is used at once.
    pub size: Option<u64>,
    /// The regular file that holds just these bytes, if one does.
    file: Option<&'a File>,
}

impl<'a> ByteStream<'a> {
    /// Reads the first bytes at once. `size` is about how many there are, or `None` for a pipe.
    pub fn new(mut reader: impl Read + 'a, size: Option<u64>) -> Result<Self, Cause> {
        let head = read_head(&mut reader, size.is_none())?;
        Ok(Self::resume(head, reader, size))
    }

    /// A stream of `head`, which has been read already, and then `rest`.
    pub fn resume(head: Vec<u8>, rest: impl Read + 'a, size: Option<u64>) -> Self {
        Self { head: Cursor::new(head), rest: Box::new(rest), size, file: None }
    }

    pub fn of_file(file: &'a File) -> Result<Self, Cause> {
        let size = file.metadata().map_err(|error| read_failure(&error))?.len();
        Ok(Self::new(file, Some(size))?.held_by(file))
    }

    pub fn held_by(self, file: &'a File) -> Self {
        Self { file: Some(file), ..self }
    }

    /// The regular file that holds just these bytes, if one does. It shares the stream's position.
    pub fn file(&self) -> Option<&'a File> {
        self.file
    }

    /// The first bytes, enough to tell the format. Looking does not consume them.
    pub fn head(&self) -> &[u8] {
        let head = self.head.get_ref();
        &head[..head.len().min(HEAD)]
    }

    pub fn into_head(self) -> Vec<u8> {
        self.head.into_inner()
    }

    /// Whether it begins as no text does, in any encoding that has no byte order mark.
    pub fn looks_binary(&self) -> bool {
        let head = self.head();
        let is_control = |byte: &u8| matches!(byte, 1..=8 | 0x0E..=0x19);
        let is_garbled = || !is_utf8(head) && head.iter().any(is_control);
        Encoding::for_bom(head).is_none() && (head.contains(&0) || is_garbled())
    }

    /// Passes over bytes of the head.
    pub fn skip(&mut self, bytes: usize) {
        self.head.set_position(bytes as u64);
    }

    /// All of it in a file, for a format that is not read in order.
    pub fn into_file(mut self) -> Result<File, Fault> {
        let mut file = match self.file {
            Some(file) => file.try_clone().map_err(|error| read_failure(&error))?,
            None => self.spool()?,
        };
        file.rewind().map_err(|error| read_failure(&error))?;
        Ok(file)
    }

    fn spool(&mut self) -> Result<File, Fault> {
        let (mut file, mut buffer) = (temporary_file()?, vec![0; 64 << 10]);
        loop {
            match self.read(&mut buffer).map_err(|error| read_failure(&error))? {
                0 => return Ok(file),
                count => file.write_all(&buffer[..count]).map_err(disk_error)?,
            }
        }
    }
}

impl Read for ByteStream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.head.read(buffer)? {
            0 => loop {
                match self.rest.read(buffer) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    read => return read,
                }
            },
            count => Ok(count),
        }
    }
}

/// A character that is cut off at the end does not count against it.
pub fn is_utf8(head: &[u8]) -> bool {
    !simdutf8::compat::from_utf8(head).is_err_and(|error| error.error_len().is_some())
}

fn read_head(reader: &mut impl Read, is_live: bool) -> Result<Vec<u8>, Cause> {
    // A pipe's first block is to be all that it has ready, in which a table may show its title.
    let (mut head, mut filled) = (vec![0; if is_live { 16 * HEAD } else { HEAD }], 0);
    while filled < HEAD && !(is_live && needs_no_more(&head[..filled])) {
        match reader.read(&mut head[filled..]) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(read_failure(&error)),
        }
    }
    head.truncate(filled);
    Ok(head)
}

/// Whether a pipe's first bytes settle its format, so that a short line is not kept waiting.
fn needs_no_more(head: &[u8]) -> bool {
    let may_be_marked = |mark: &&[u8]| head.starts_with(mark) || mark.starts_with(head);
    // A tar archive begins with a name and a run of NULs, which not even UTF-16 has.
    let may_be_tar = head.windows(8).any(|run| run == [0; 8]);
    let is_enough = head.len() >= 4 || head.contains(&b'\n');
    is_enough && !may_be_tar && !TEXT_MARKS.iter().any(may_be_marked)
}
