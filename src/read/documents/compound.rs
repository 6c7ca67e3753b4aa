//! Microsoft's compound files: the office formats from before 2007, and any later one that is
//! locked. Of these only xls is read.

use std::io::BufReader;

use super::failures::{damaged, locked, unsupported};
use super::format::FileFormat;
use super::workbook;
use crate::base::Fault;
use crate::read::extraction::Extraction;
use crate::read::stream::ByteStream;

pub struct Compound;

/// The stream by which each format is known.
const OTHERS: [(&str, &str); 3] = [
    ("WordDocument", "an old Word document (doc)"),
    ("PowerPoint Document", "an old PowerPoint presentation (ppt)"),
    ("__properties_version1.0", "an Outlook message (msg)"),
];

impl FileFormat<ByteStream<'_>> for Compound {
    fn recognises(&self, stream: &ByteStream) -> bool {
        stream.head().starts_with(b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1")
    }

    fn read(&self, stream: ByteStream, out: &mut Extraction) -> Result<(), Fault> {
        let file = stream.into_file()?;
        let mut compound = cfb::CompoundFile::open(BufReader::new(&file)).map_err(damaged)?;
        if compound.exists("EncryptedPackage") {
            return Err(locked());
        }
        let Some(book) = ["Workbook", "Book"].into_iter().find(|name| compound.exists(name)) else {
            let known = OTHERS.iter().find(|(stream, _)| compound.exists(stream));
            return Err(unsupported(known.map_or("an old Microsoft Office file", |known| known.1)));
        };
        let records = compound.open_stream(book).map_err(damaged)?;
        let formats = workbook::XlsFormats::read(out.allowance.meter(records))?;
        workbook::read_xls(&file, &formats, out)
    }
}
