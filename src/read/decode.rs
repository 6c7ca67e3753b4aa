//! Reads a unit's bytes as text: decompressed, decoded, checked and sent in blocks.

use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Checker;
use crate::topology::{Feed, Run};
use crate::tuple::{Batch, Cause, Error, Fault, Remedy, Result, Shown, Text, Unit};

// How bytes become text. A doc comment here would become the help of each command that has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct Decoding {
    /// The input's encoding, such as gbk or windows-1252 [default: UTF-8, or UTF-16 with a byte
    /// order mark]
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    pub encoding: Option<&'static Encoding>,

    /// Replace invalid bytes with U+FFFD instead of failing
    #[arg(long)]
    pub lossy: bool,
}

fn encoding(label: &str) -> Result<&'static Encoding, String> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        "not a known encoding; labels are those of the web, such as gbk, shift_jis, windows-1252 \
         or utf-16le"
            .to_owned()
    })
}

impl Decoding {
    /// Sends all that `reader` holds as text of `unit`, and dooms the unit if it cannot be read.
    ///
    /// `size` is that of a file. Without one the reader is a pipe, and what it gives is sent on at
    /// once.
    pub fn send(
        self,
        reader: impl Read,
        size: Option<u64>,
        unit: &Unit,
        feed: &mut Feed,
    ) -> Result<()> {
        let cx = feed.context().clone();
        let reader = Counted { reader, count: &cx.run.bytes_read };
        let sent = self.each_block(reader, size, &cx.run, |text| {
            feed.send(unit, Batch::Text(text))?;
            if size.is_none() {
                feed.out.flush()?;
            }
            Ok(!unit.is_hopeless())
        });
        match sent {
            Ok(()) => {}
            Err(Fault::Unit(cause)) => unit.fail(cause.by(cx.stage_name())),
            Err(Fault::Run(error)) => return Err(error),
        }
        Ok(())
    }

    /// One message as UTF-8. One that cannot be decoded comes out invalid, to be a bad row.
    #[cfg(feature = "kafka")]
    pub fn message(self, bytes: &[u8]) -> std::borrow::Cow<'_, [u8]> {
        if self == Self::default() && Encoding::for_bom(bytes).is_none() {
            return bytes.into();
        }
        match self.encoding.unwrap_or(UTF_8).decode(bytes) {
            (_, _, true) if !self.lossy => [b"\xFF", bytes].concat().into(),
            (text, ..) => text.into_owned().into_bytes().into(),
        }
    }

    /// The text of a small file that an option names.
    pub fn read_option_file(path: &Path, run: &Run) -> Result<String> {
        let mut whole = Vec::new();
        let file = std::fs::File::open(path).map_err(|error| read_failure(&error).into());
        let read = file.and_then(|file| {
            Self::default().each_block(file, None, run, |text| {
                whole.extend(text.bytes);
                Ok(true)
            })
        });
        match read {
            Ok(()) => Ok(String::from_utf8_lossy(&whole).into_owned()),
            Err(Fault::Unit(Cause { place: Some(line), .. })) => Err(Error::usage(format!(
                "{}: line {line} is not valid UTF-8; save the file as UTF-8",
                Shown::path(path)
            ))),
            Err(Fault::Unit(cause)) => {
                Err(Error::usage(format!("{}: {}", Shown::path(path), cause.message)))
            }
            Err(Fault::Run(error)) => Err(error),
        }
    }

    /// Gives each block to `take`, for as long as that returns true.
    fn each_block(
        self,
        reader: impl Read,
        size: Option<u64>,
        run: &Run,
        mut take: impl FnMut(Text) -> Result<bool>,
    ) -> Result<(), Fault> {
        let (mut reader, transcodes) = self.open(reader).map_err(|error| read_failure(&error))?;
        let mut checker = Checker::new(transcodes && !self.lossy);
        let mut room =
            size.map_or(run.limits.block, |size| (size + 1).min(run.limits.block as u64) as usize);
        loop {
            let mut bytes = checker.buffer(room);
            let ended = fill(&mut reader, &mut bytes, room, size.is_some())
                .map_err(|error| read_failure(&error))?;
            let text =
                if ended { checker.last(bytes)? } else { checker.block(bytes, size.is_some())? };
            if (!text.bytes.is_empty() && !take(text)?) || ended {
                return Ok(());
            }
            room = run.limits.block;
        }
    }

    /// A reader of UTF-8, and whether a decoder makes that.
    fn open<'a>(self, reader: impl Read + 'a) -> io::Result<(Box<dyn Read + 'a>, bool)> {
        let (magic, reader) = peek(reader, 4)?;
        let plain: Box<dyn Read> = match magic[..] {
            [0x1F, 0x8B, ..] => Box::new(flate2::read::MultiGzDecoder::new(reader)),
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
                Box::new(zstd::Decoder::new(reader)?)
            }
            _ => Box::new(reader),
        };
        let (mark, plain) = peek(plain, 3)?;
        let encoding =
            Encoding::for_bom(&mark).map_or(self.encoding.unwrap_or(UTF_8), |(marked, _)| marked);
        let decoder = (encoding != UTF_8 || self.lossy).then_some(encoding);
        if decoder.is_none() && Encoding::for_bom(&mark).is_none() {
            // Even when it only passes bytes through, the decoder waits for the first three.
            return Ok((Box::new(plain), false));
        }
        let reader = DecodeReaderBytesBuilder::new()
            .encoding(decoder)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(plain);
        Ok((Box::new(reader), decoder.is_some()))
    }
}

/// At least the first bytes, and a reader that still begins with them. No magic number or mark
/// has a line end in it, so a short first line is not kept waiting for more.
fn peek<R: Read>(mut reader: R, length: usize) -> io::Result<(Vec<u8>, impl Read + use<R>)> {
    let (mut head, mut ended) = (Vec::new(), false);
    while !ended && head.len() < length && !head.contains(&b'\n') {
        // More than is needed, so that a short line which was written whole stays whole.
        ended = fill(&mut reader, &mut head, 256, false)?;
    }
    Ok((head.clone(), Cursor::new(head).chain(reader)))
}

/// Reads up to `room` more bytes, in one call unless `patiently`, and says whether the end came.
fn fill(
    reader: &mut impl Read,
    bytes: &mut Vec<u8>,
    room: usize,
    patiently: bool,
) -> io::Result<bool> {
    let mut filled = bytes.len();
    bytes.resize(filled + room, 0);
    loop {
        let count = match reader.read(&mut bytes[filled..]) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            read => read?,
        };
        filled += count;
        if count == 0 || filled == bytes.len() || !patiently {
            bytes.truncate(filled);
            if filled < room / 8 {
                bytes.shrink_to_fit();
            }
            return Ok(count == 0);
        }
    }
}

/// Why a unit could not be read, and whether that might pass.
pub fn read_failure(error: &io::Error) -> Cause {
    use io::ErrorKind::{IsADirectory, NotADirectory, NotFound, PermissionDenied};
    match error.kind() {
        NotFound | PermissionDenied | IsADirectory | NotADirectory => {
            Cause::bad(format!("cannot read it: {error}"))
        }
        _ if error.raw_os_error().is_some() => {
            Cause::new(Remedy::Retry, format!("cannot read it: {error}"))
        }
        _ => Cause::bad(format!("the archive is truncated or damaged: {error}")),
    }
}

struct Counted<'a, R> {
    reader: R,
    count: &'a AtomicU64,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.count.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}
