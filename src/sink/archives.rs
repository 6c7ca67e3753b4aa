//! Lets a sink take an archive whole or not at all.
//!
//! A child program may finish an archive's members after the archive itself, so its seal is kept
//! back until theirs have passed. For a sink that cannot take back what it writes, the members are
//! kept back too, until the archive is known to be good.

use std::collections::HashMap;
use std::time::Duration;

use crate::base::Result;
use crate::frame::RowSpool;
use crate::topology::{Context, Msg, Sink};
use crate::tuple::{AckId, Batch, Fields, LINE, Receipt, Text, Unit};

pub struct WholeArchives {
    sink: Box<dyn Sink>,
    keeps_members: bool,
    archives: HashMap<AckId, OpenArchive>,
}

#[derive(Default)]
struct OpenArchive {
    open_members: usize,
    receipt: Option<Receipt>,
    kept: Vec<KeptMessage>,
    rows: RowSpool,
}

enum KeptMessage {
    Open(Unit),
    /// The next batch in the spool.
    Rows(Unit),
    /// The same, for text that is kept as its lines.
    Text(Unit),
    Close(Receipt),
}

impl WholeArchives {
    /// For a sink that can drop an archive's members when it fails.
    pub fn passing_members(sink: impl Sink + 'static) -> Box<dyn Sink> {
        Box::new(Self { sink: Box::new(sink), keeps_members: false, archives: HashMap::new() })
    }

    /// For a sink that prints. Its members' batches must be rows, or text that ends with a line.
    pub fn keeping_members(sink: impl Sink + 'static) -> Box<dyn Sink> {
        Box::new(Self { sink: Box::new(sink), keeps_members: true, archives: HashMap::new() })
    }

    fn release(&mut self, cx: &Context, mut archive: OpenArchive) -> Result<()> {
        for kept in archive.kept {
            let msg = match kept {
                KeptMessage::Open(unit) => Msg::Open(unit),
                KeptMessage::Rows(unit) | KeptMessage::Text(unit) if unit.is_failed() => continue,
                KeptMessage::Text(unit) => {
                    let lines = archive.rows.pop()?;
                    let text = Text::new(lines.to_lines(), lines.place(0).unwrap_or(1));
                    Msg::Data(unit, Batch::Text(text))
                }
                KeptMessage::Rows(unit) => Msg::Data(unit, Batch::Rows(archive.rows.pop()?)),
                KeptMessage::Close(receipt) => Msg::close(receipt),
            };
            self.sink.write(cx, msg)?;
        }
        archive.receipt.map_or(Ok(()), |receipt| self.sink.write(cx, Msg::close(receipt)))
    }
}

impl Sink for WholeArchives {
    fn start(&mut self, cx: &Context) -> Result<()> {
        self.sink.start(cx)
    }

    fn write(&mut self, cx: &Context, msg: Msg) -> Result<()> {
        let unit = match &msg {
            Msg::Open(unit) | Msg::Data(unit, _) if unit.is_member() => unit,
            Msg::Seal(receipt) | Msg::Abort(receipt) if receipt.unit().whole().has_members() => {
                receipt.unit()
            }
            _ => return self.sink.write(cx, msg),
        };
        let (id, is_member) = (unit.whole().id(), unit.is_member());
        let archive = self.archives.entry(id).or_default();
        match &msg {
            Msg::Open(_) => archive.open_members += 1,
            Msg::Seal(_) | Msg::Abort(_) if is_member => archive.open_members -= 1,
            _ => {}
        }
        match msg {
            Msg::Seal(receipt) | Msg::Abort(receipt) if !is_member => {
                archive.receipt = Some(receipt)
            }
            msg if self.keeps_members => archive.keep(msg)?,
            msg => self.sink.write(cx, msg)?,
        }
        if archive.open_members > 0 || archive.receipt.is_none() {
            return Ok(());
        }
        self.archives.remove(&id).map_or(Ok(()), |archive| self.release(cx, archive))
    }

    fn idle(&mut self, cx: &Context) -> Result<Duration> {
        self.sink.idle(cx)
    }
}

impl OpenArchive {
    fn keep(&mut self, msg: Msg) -> Result<()> {
        match msg {
            Msg::Open(unit) => self.kept.push(KeptMessage::Open(unit)),
            Msg::Data(unit, Batch::Text(text)) => {
                let batches = self.rows.push(&unit, &text.into_lines(&Fields::single(LINE)))?;
                self.kept.extend((0..batches).map(|_| KeptMessage::Text(unit.clone())));
            }
            Msg::Data(unit, batch) => {
                let batches = self.rows.push(&unit, &batch.into_rows()?)?;
                self.kept.extend((0..batches).map(|_| KeptMessage::Rows(unit.clone())));
            }
            Msg::Seal(receipt) | Msg::Abort(receipt) => self.kept.push(KeptMessage::Close(receipt)),
            Msg::End => {}
        }
        Ok(())
    }
}
