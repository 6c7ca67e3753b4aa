//! `--out` for messages, which have no report of their own: their rows are appended to one file.
//!
//! A unit's rows are written once it is whole, and synced before it is acked. The file is opened
//! anew for each write, so it may be rotated, and is locked, so several runs may share it.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::base::{Cause, Error, Fault, OrStop, Result, Shown};
use crate::sys::{files, pipe};
use crate::topology::{Context, Msg, Sink};
use crate::tuple::{Batch, Fields, Receipt, Shape};
use crate::write::{Printer, Style};

pub struct Appended {
    folder: PathBuf,
    path: PathBuf,
    style: Style,
    fields: Option<Fields>,
    /// Writes rows alone. Whether they need a header is known only once the file is locked.
    printer: Printer,
    ready: Vec<Receipt>,
}

impl Appended {
    const MOST_BYTES: usize = 4 << 20;
    const MOST_READY: usize = 4096;

    /// The file is in `folder`, and is called after `stage`.
    pub fn new(folder: &Path, stage: &str, style: Style, shape: &Shape) -> Self {
        let name = format!(
            "{}.{}",
            stage.replace('%', "%25").replace('/', "%2F"),
            style.format.extension()
        );
        Self {
            folder: folder.to_owned(),
            path: folder.join(name),
            style,
            fields: shape.fields.clone(),
            printer: Printer::new(Style { header: false, bom: false, ..style }),
            ready: Vec::new(),
        }
    }

    fn commit(&mut self) -> Result<()> {
        self.printer.finish_rows();
        if !self.printer.bytes.is_empty() {
            self.append()?;
            self.printer.bytes.clear();
        }
        self.ready.drain(..).for_each(Receipt::ack);
        Ok(())
    }

    fn append(&self) -> Result<()> {
        let mut header = Vec::new();
        if let Some(fields) = self.printer.fields().or(self.fields.as_ref()) {
            self.style.write_header(fields, &mut header);
        }
        if self.append_below(&header).or_stop("append to", &self.path)? {
            return Ok(());
        }
        Err(Error::stopped(format!(
            "{} does not begin with the columns `{}`; move it away, or choose another --out",
            Shown::path(&self.path),
            Shown(header.trim_ascii_end())
        )))
    }

    /// Writes nothing, and says so, if the file has another header.
    fn append_below(&self, header: &[u8]) -> io::Result<bool> {
        const BOM: &[u8] = "\u{FEFF}".as_bytes();
        let mut file = File::options().read(true).append(true).create(true).open(&self.path)?;
        fs4::FileExt::lock(&file)?;
        let mut start = Vec::new();
        (&file).take((BOM.len() + header.len()) as u64).read_to_end(&mut start)?;
        let whole_start = [if self.style.bom { BOM } else { b"" }, header].concat();
        let lead: &[u8] = if let Some(missing) =
            whole_start.strip_prefix(&start[..]).filter(|rest| !rest.is_empty())
        {
            missing
        } else if !start.strip_prefix(BOM).unwrap_or(&start).starts_with(header) {
            return Ok(false);
        } else if pipe::ends_within_a_line(&file)? && start != BOM {
            b"\n"
        } else {
            b""
        };
        file.write_all(lead)?;
        file.write_all(&self.printer.bytes)?;
        file.sync_data()?;
        if start.is_empty() {
            files::sync(&self.folder)?;
        }
        Ok(true)
    }
}

impl Sink for Appended {
    fn check(&mut self, batch: &Batch) -> Result<(), Cause> {
        self.printer.check(batch)
    }

    fn start(&mut self, _: &Context) -> Result<()> {
        super::reports::make_folder(&self.folder)?;
        self.append()
    }

    fn write(&mut self, cx: &Context, msg: Msg) -> Result<()> {
        match msg {
            Msg::Open(_) => {}
            Msg::Data(unit, batch) => match self.printer.push(&unit.label().name, batch) {
                Ok(()) => {}
                Err(Fault::Unit(cause)) => return Err(Error::stopped(unit.describe(&cause))),
                Err(Fault::Run(error)) => return Err(error),
            },
            Msg::Seal(receipt) => self.ready.push(receipt),
            Msg::Abort(receipt) => receipt.abort(),
            Msg::End => return self.commit(),
        }
        if self.printer.bytes.len() >= Self::MOST_BYTES || self.ready.len() >= Self::MOST_READY {
            self.commit()?;
        }
        Ok(())
    }

    fn idle(&mut self, _: &Context) -> Result<Duration> {
        self.commit().map(|()| Duration::MAX)
    }
}
