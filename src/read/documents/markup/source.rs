//! The source of a file that is stripped in memory, and the encoding that it declares.

use std::io::Read;
use std::sync::LazyLock;

use encoding_rs::Encoding;
use regex::bytes::Regex;

use crate::base::Fault;
use crate::read::documents::failures::too_large;
use crate::read::stream::ByteStream;
use crate::read::{Decoding, read_failure};
use crate::topology::Run;

/// A page is stripped in memory, so its size is limited.
pub const LARGEST_PAGE: usize = 32 << 20;
/// How far into a file its declaration is looked for.
const DECLARED_WITHIN: usize = 64 << 10;

/// How a language names its encoding: a pattern whose first group is the label.
pub type Declaration = LazyLock<Regex>;

const XML: &str = r#"\A<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)"#;
pub static IN_XML: Declaration = LazyLock::new(|| pattern(XML));
pub static IN_HTML: Declaration =
    LazyLock::new(|| pattern(r#"<!--.*?-->|<meta\s[^>]*charset\s*=[\s"']*([\w.:-]+)"#));
pub static IN_GETTEXT: Declaration =
    LazyLock::new(|| pattern(r#""Content-Type:[^"]*charset=([\w.:-]+)"#));

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?is-u){source}")).expect("the pattern is a valid constant")
}

/// `decoding`, with the encoding that `start` declares unless the user has named one.
pub fn as_declared(decoding: Decoding, start: &[u8], declarations: &[&Declaration]) -> Decoding {
    let start = &start[..start.len().min(DECLARED_WITHIN)];
    let mut found = declarations.iter().flat_map(|declaration| declaration.captures_iter(start));
    let declared = found.find_map(|found| Encoding::for_label(found.get(1)?.as_bytes()));
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    Decoding { encoding: decoding.encoding.or(declared.map(Encoding::output_encoding)), ..decoding }
}

/// All of a stream, which may have `limit` bytes.
pub fn whole(stream: impl Read, limit: usize) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    let read = stream.take(limit as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|error| read_failure(&error))? > limit {
        Err(too_large(limit))
    } else {
        Ok(bytes)
    }
}

/// `bytes` as checked text, in which every line ends with LF.
pub fn decode(bytes: &[u8], decoding: Decoding, run: &Run) -> Result<String, Fault> {
    let mut text = String::with_capacity(bytes.len());
    decoding.each_block(ByteStream::new(bytes, Some(bytes.len() as u64))?, run, |block| {
        text += &String::from_utf8_lossy(&block.bytes);
        Ok(())
    })?;
    Ok(text)
}
