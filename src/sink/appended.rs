//! `--out` for messages, which have no report of their own: their rows are appended to one file.
//!
//! A unit's rows are written once it is whole, and synced before it is acked. The file is opened
//! anew for each write, so it may be rotated, and is locked, so several runs may share it.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::base::{Cause, Error, Fault, OrStop, Result, Shown};
use crate::sys::files::{self, Readers};
use crate::topology::{Context, Msg, Sink};
use crate::tuple::{Batch, Fields, Receipt, Shape};
use crate::write::{AppendTurn, Appender, Format, Printer, Style};

pub struct Appended {
    folder: PathBuf,
    path: PathBuf,
    style: Style,
    fields: Option<Fields>,
    /// Writes rows alone. Whether they need a header is known only once the file is locked.
    printer: Printer,
    ready: Vec<Receipt>,
    /// Who may read all the units so far.
    readers: Readers,
    appender: Option<Appender>,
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
            readers: Readers::Everyone,
            appender: None,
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

    fn append(&mut self) -> Result<()> {
        let mut header = Vec::from(if self.style.bom { "\u{FEFF}" } else { "" });
        let fields = self.printer.fields().or(self.fields.as_ref());
        fields.inspect(|fields| self.style.write_header(fields, &mut header));
        let is_known = fields.is_some();
        let new = || Appender::new(header.clone(), self.style.format == Format::Csv);
        let appender = self.appender.take().unwrap_or_else(new);
        if !self.append_by(&appender).or_stop("append to", &self.path)? {
            return Err(Error::stopped(format!(
                "{} does not begin with the columns `{}`; move it away, or choose another --out",
                Shown::path(&self.path),
                Shown(header.trim_ascii_end())
            )));
        }
        self.appender = is_known.then_some(appender);
        Ok(())
    }

    /// Writes nothing, and says so, if the file has another header.
    fn append_by(&self, appender: &Appender) -> io::Result<bool> {
        let file = File::options().read(true).append(true).create(true).open(&self.path)?;
        let (turn, is_new) = (AppendTurn::wait(&file)?, file.metadata()?.len() == 0);
        if !appender.fits(&file)? {
            return Ok(false);
        }
        self.readers.restrict(&file)?;
        appender.append(turn, &self.printer.bytes, true)?;
        if is_new {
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

    fn write(&mut self, _: &Context, msg: Msg) -> Result<()> {
        if let Msg::Data(unit, _) = &msg {
            self.readers = self.readers.and(unit.readers());
        }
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
