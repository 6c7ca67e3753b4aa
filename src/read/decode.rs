//! Reads bytes as text: decoded, checked and cut into blocks.

use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use super::compression::Compression;
use super::failures::read_failure;
use super::stream::ByteStream;
use super::transcode::Transcoder;
use crate::base::{Cause, Error, Fault, Result, Shown};
use crate::check::Checker;
use crate::topology::Run;
use crate::tuple::Text;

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
    /// One message as UTF-8. One that cannot be decoded comes out invalid, to be a bad row.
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
            let mut stream = ByteStream::new(file, None)?;
            if let Some(compression) = Compression::of(stream.head()) {
                stream = ByteStream::new(compression.decoder(stream)?, None)?;
            }
            Self::default().each_block(stream, run, |text| {
                whole.extend(text.bytes);
                Ok(())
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

    /// Gives each block of a stream's text to `take`.
    pub(super) fn each_block(
        self,
        stream: ByteStream,
        run: &Run,
        mut take: impl FnMut(Text) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let (size, block) = (stream.size, run.limits.block);
        let (mut reader, transcodes) = self.utf8(stream);
        let mut checker = Checker::new(transcodes);
        let mut room = size.map_or(block, |size| size.saturating_add(1).min(block as u64) as usize);
        loop {
            let mut bytes = checker.buffer(room);
            let ended = fill(&mut reader, &mut bytes, room, size.is_some())
                .map_err(|error| read_failure(&error))?;
            let text =
                if ended { checker.last(bytes)? } else { checker.block(bytes, size.is_some())? };
            if !text.bytes.is_empty() {
                take(text)?;
            }
            if ended {
                return Ok(());
            }
            room = block;
        }
    }

    /// A reader of UTF-8 with no byte order mark, and whether a decoder makes that.
    pub(super) fn utf8<'a>(self, mut stream: ByteStream<'a>) -> (Box<dyn Read + 'a>, bool) {
        let (encoding, mark) =
            Encoding::for_bom(stream.head()).unwrap_or((self.encoding.unwrap_or(UTF_8), 0));
        if encoding != UTF_8 || self.lossy {
            return (Box::new(Transcoder::new(stream, encoding, self.lossy)), true);
        }
        stream.skip(mark);
        (Box::new(stream), false)
    }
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
        let count = reader.read(&mut bytes[filled..])?;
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
