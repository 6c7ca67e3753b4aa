//! gzip, zstd, xz and bzip2, each known by its mark, and each of any number of streams.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;

use super::read_failure;
use super::stream::{ByteStream, is_utf8};
use crate::base::Cause;

#[derive(Clone, Copy)]
pub enum Compression {
    Gzip,
    Zstd,
    Xz,
    Bzip2,
}

impl Compression {
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1F, 0x8B, ..] => Some(Self::Gzip),
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Some(Self::Zstd),
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            // This mark is text, so the rest must not be.
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, ..]
            | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, 0x72, ..]
                if !is_utf8(head) =>
            {
                Some(Self::Bzip2)
            }
            _ => None,
        }
    }

    pub fn decoder<'a>(self, stream: ByteStream<'a>) -> Result<Box<dyn Read + 'a>, Cause> {
        Ok(match self {
            Self::Gzip => Box::new(GzipMembers::new(stream)),
            Self::Zstd => Box::new(zstd_decoder(stream).map_err(|error| read_failure(&error))?),
            Self::Xz => Box::new(liblzma::read::XzDecoder::new_multi_decoder(stream)),
            Self::Bzip2 => Box::new(bzip2::read::MultiBzDecoder::new(stream)),
        })
    }
}

fn zstd_decoder(reader: impl Read) -> io::Result<impl Read> {
    let mut decoder = zstd::Decoder::new(reader)?;
    // The largest window that `zstd --long` writes. The default stops at 2^27 bytes.
    decoder.window_log_max(31)?;
    Ok(decoder)
}

/// The bytes of every member in turn. Tapes and `dd conv=sync` pad a file with zeros, which are
/// passed over. Anything else after a member must be another member.
struct GzipMembers<R> {
    /// The member being read, until the input ends.
    member: Option<GzDecoder<BufReader<R>>>,
}

impl<R: Read> GzipMembers<R> {
    fn new(reader: R) -> Self {
        Self { member: Some(GzDecoder::new(BufReader::with_capacity(32 << 10, reader))) }
    }
}

impl<R: Read> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let has_more = skip_zeros(member.get_mut())?;
            let finished = self.member.take().filter(|_| has_more);
            self.member = finished.map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}

/// Passes over zeros, and says whether anything follows them.
fn skip_zeros(reader: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let bytes = reader.fill_buf()?;
        let zeros = bytes.iter().take_while(|&&byte| byte == 0).count();
        if zeros == 0 {
            return Ok(!bytes.is_empty());
        }
        reader.consume(zeros);
    }
}
