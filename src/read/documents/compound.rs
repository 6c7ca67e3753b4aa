//! Microsoft's compound files: the office formats from before 2007, and any later one that is
//! locked. Of these only xls is read.

use std::io::BufReader;

use super::failures::{damaged, locked, unsupported};
use super::format::FileFormat;
use super::workbook;
use crate::base::{Cause, Fault};
use crate::read::extraction::Extraction;
use crate::read::stream::ByteStream;

pub struct Compound;

/// The stream by which each format is known.
const OUTLOOK: &str = "__properties_version1.0";
const CONVERTIBLE: [(&str, &str, &str); 2] = [
    ("WordDocument", "Word document", "doc"),
    ("PowerPoint Document", "PowerPoint presentation", "ppt"),
];

/// LibreOffice gets settings of its own beside each file, since two that share theirs cannot run
/// at once.
fn needs_libreoffice(format: &str, extension: &str) -> Fault {
    Cause::bad(format!(
        "it is an old {format} ({extension}), which tuplekit does not read; to let LibreOffice open \
         it, give --convert '*.{extension}=sh -c \"soffice -env:UserInstallation=file://$0.d \
         --convert-to {extension}x --outdir $0.d $0 > /dev/null && cat $0.d/*.{extension}x\" {{}}'"
    ))
    .into()
}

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
            return Err(match CONVERTIBLE.iter().find(|(stream, ..)| compound.exists(stream)) {
                Some((_, format, extension)) => needs_libreoffice(format, extension),
                None if compound.exists(OUTLOOK) => unsupported("an Outlook message (msg)"),
                None => unsupported("an old Microsoft Office file"),
            });
        };
        let records = compound.open_stream(book).map_err(damaged)?;
        let formats = workbook::XlsFormats::read(out.allowance.meter(records))?;
        workbook::read_xls(&file, &formats, out)
    }
}
