//! Reads text of any encoding as UTF-8.
//!
//! Malformed input stays malformed, so that the checker can name its line. U+FFFD cannot stand for
//! it, because valid text may hold that character.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding};

/// A reader of UTF-8 over a reader of another encoding, without its byte order mark.
pub struct Transcoder<R> {
    reader: BufReader<R>,
    /// None once the input has ended.
    decoder: Option<Decoder>,
    /// What stands for each malformed sequence.
    replacement: &'static [u8],
    decoded: io::Cursor<Vec<u8>>,
}

impl<R: Read> Transcoder<R> {
    const CHUNK: usize = 32 << 10;

    pub fn new(reader: R, encoding: &'static Encoding, lossy: bool) -> Self {
        Self {
            reader: BufReader::with_capacity(Self::CHUNK, reader),
            decoder: Some(encoding.new_decoder_with_bom_removal()),
            replacement: if lossy { "\u{FFFD}".as_bytes() } else { b"\xFF" },
            decoded: io::Cursor::default(),
        }
    }
}

impl<R: Read> Read for Transcoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoded.fill_buf()?.is_empty()
            && let Some(decoder) = &mut self.decoder
        {
            let input = self.reader.fill_buf()?;
            let is_last = input.is_empty();
            let output = self.decoded.get_mut();
            output.resize(Self::CHUNK / 4, 0);
            let (result, read, written) =
                decoder.decode_to_utf8_without_replacement(input, output, is_last);
            output.truncate(written);
            match result {
                DecoderResult::Malformed(..) => output.extend(self.replacement),
                DecoderResult::InputEmpty if is_last => self.decoder = None,
                DecoderResult::InputEmpty | DecoderResult::OutputFull => {}
            }
            self.reader.consume(read);
            self.decoded.set_position(0);
        }
        self.decoded.read(buffer)
    }
}
