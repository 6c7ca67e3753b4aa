//! Formats that are known and not read. They fail by name, whatever `--lossy` or `--encoding` say.

use infer::MatcherType;

use super::failures::unsupported;
use super::format::FileFormat;
use super::package::Package;
use crate::base::Fault;
use crate::read::extraction::Extraction;
use crate::read::stream::ByteStream;

pub struct Foreign;

/// Files of data that `infer` does not know.
const MARKS: [(&[u8], &str); 4] = [
    (b"PAR1", "a Parquet file"),
    (b"ARROW1", "an Arrow file"),
    (b"Obj\x01", "an Avro file"),
    (b"ORC", "an ORC file"),
];

fn describe(head: &[u8]) -> Option<String> {
    if let Some((_, name)) = MARKS.iter().find(|(mark, _)| head.starts_with(mark)) {
        return Some((*name).to_owned());
    }
    let found = infer::get(head)?;
    let kind = match found.matcher_type() {
        MatcherType::Text => return None,
        MatcherType::Image => "an image",
        MatcherType::Audio => "a sound",
        MatcherType::Video => "a video",
        MatcherType::Font => "a font",
        _ => "a binary file",
    };
    Some(format!("{kind} ({})", found.extension().to_uppercase()))
}

impl FileFormat<ByteStream<'_>> for Foreign {
    /// Some marks are two letters, so a mark alone proves nothing: `BMI,age` is no bitmap.
    fn recognises(&self, stream: &ByteStream) -> bool {
        stream.looks_binary() && describe(stream.head()).is_some()
    }

    fn read(&self, stream: ByteStream, _: &mut Extraction) -> Result<(), Fault> {
        Err(unsupported(describe(stream.head()).unwrap_or_default()))
    }
}

/// Any other office file. Read as an archive, it would give the words of its XML.
impl FileFormat<Package> for Foreign {
    fn recognises(&self, package: &Package) -> bool {
        package.media_type().starts_with("application/vnd.")
    }

    fn read(&self, package: Package, _: &mut Extraction) -> Result<(), Fault> {
        Err(unsupported(format_args!("an office file of the type {}", package.media_type())))
    }
}
