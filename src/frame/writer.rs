//! The sink that writes frames to standard output.

use std::collections::{HashMap, VecDeque};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::sync::Arc;
use std::time::Duration;

use super::payload::{self, Framed, Framing};
use super::readers::{Ledger, reader_gone};
use super::wire::{Frame, MAGIC, VERSION, escape};
use crate::base::{Error, Result};
use crate::sys::pipe;
use crate::topology::{Context, Msg, Sink};
use crate::tuple::{AckId, Batch, Fields, Receipt, Shape, Unit};
use crate::write::{Encoder, Stdout};

pub struct Writer {
    shape: Shape,
    /// How many readers are to ack. With none, a unit is done once it is written.
    readers: usize,
    encoder: Encoder,
    ledger: Option<Arc<Ledger>>,
    buffer: Vec<u8>,
    fields: Option<Fields>,
    /// For each open unit, the batches and payload bytes sent.
    sent: HashMap<AckId, (u64, u64)>,
    units: u64,
    /// Where nobody acks, the units whose seals wait for the verdict of the other branches.
    undecided: VecDeque<Receipt>,
    written: Vec<Receipt>,
}

impl Writer {
    /// A payload of this size is worth a write of its own.
    const LARGE: usize = 32 << 10;

    pub fn new(shape: &Shape, acks: Option<usize>, encoder: Encoder) -> Self {
        let readers =
            if shape.acked && !pipe::is_file(io::stdout()) { acks.unwrap_or(1) } else { 0 };
        let (ledger, buffer, sent, units, written) = Default::default();
        Self {
            shape: Shape { branched: shape.branched || readers > 1, ..shape.clone() },
            undecided: VecDeque::new(),
            readers,
            encoder,
            ledger,
            buffer,
            fields: shape.fields.clone(),
            sent,
            units,
            written,
        }
    }

    fn open(&mut self, unit: &Unit) {
        if unit.is_member() {
            let (name, identity) = (escape(&unit.label().name), unit.label().identity.clone());
            let frame = Frame::Member { id: unit.id(), of: unit.whole().id(), name, identity };
            return frame.write(&mut self.buffer);
        }
        self.ledger.iter().for_each(|ledger| ledger.open(unit));
        self.units += 1;
        let label = unit.label();
        let report = Some(label.report.as_os_str().as_bytes())
            .filter(|report| *report != label.name)
            .map(escape);
        Frame::Open {
            id: unit.id(),
            name: escape(&label.name),
            report,
            identity: label.identity.clone(),
        }
        .write(&mut self.buffer);
    }

    fn data(&mut self, unit: &Unit, batch: Batch) -> Result<()> {
        if unit.is_sheet() && !self.sent.contains_key(&unit.id()) {
            self.sent.insert(unit.id(), (0, 0));
            Frame::Sheet { id: unit.id() }.write(&mut self.buffer);
        }
        let Framed { fields, frames } = match batch {
            Batch::Text(text) => {
                Frame::Text {
                    id: unit.id(),
                    bytes: text.bytes.len(),
                    crc: crc32fast::hash(&text.bytes),
                }
                .write(&mut self.buffer);
                return self.payload(unit, &text.bytes);
            }
            Batch::Rows(rows) => payload::frame(unit, &rows),
            framed => framed.into_private()?,
        };
        if self.fields.as_ref() != Some(&fields) {
            self.fields = Some(fields.clone());
            Frame::Fields { fields }.write(&mut self.buffer);
        }
        frames.iter().try_for_each(|(line, payload)| {
            self.buffer.extend_from_slice(line);
            self.payload(unit, payload)
        })
    }

    fn payload(&mut self, unit: &Unit, payload: &[u8]) -> Result<()> {
        let (batches, bytes) = self.sent.entry(unit.id()).or_default();
        (*batches, *bytes) = (*batches + 1, *bytes + payload.len() as u64);
        if payload.len() < Self::LARGE {
            self.buffer.extend_from_slice(payload);
            return Ok(());
        }
        self.flush()?;
        self.put(payload)
    }

    /// A reader that cannot be sent a verdict must get no seal that another branch could undo.
    fn close_when_decided(&mut self, mut receipt: Receipt) {
        if self.ledger.is_some() || !self.shape.branched {
            return self.close(receipt);
        }
        if receipt.unit().is_failed() || receipt.unit().is_member() {
            return self.close(receipt);
        }
        receipt.hold();
        self.undecided.push_back(receipt);
        self.close_decided();
    }

    fn close_decided(&mut self) {
        let is_decided = |receipt: &mut Receipt| receipt.unit().verdict().is_some();
        while let Some(receipt) = self.undecided.pop_front_if(is_decided) {
            self.close(receipt);
        }
    }

    fn close(&mut self, receipt: Receipt) {
        let unit = receipt.unit().clone();
        let (batches, bytes) = self.sent.remove(&unit.id()).unwrap_or_default();
        let sealed = match &self.ledger {
            Some(ledger) if !unit.is_member() => ledger.close(receipt),
            _ if unit.is_failed() => {
                receipt.abort();
                false
            }
            // Its archive's receipt, which is yet to come, waits for the readers.
            _ if unit.is_member() => {
                receipt.ack();
                true
            }
            _ => {
                self.written.push(receipt);
                true
            }
        };
        let frame = match unit.cause().filter(|_| !sealed) {
            Some(cause) => Frame::Abort { id: unit.id(), cause },
            None => Frame::Seal { id: unit.id(), batches, bytes },
        };
        frame.write(&mut self.buffer);
    }

    fn put(&self, bytes: &[u8]) -> Result<()> {
        match Stdout::write(bytes) {
            Err(Error::Closed) if self.ledger.is_some() => {
                // The socket tells whether the reader died or was only done, and that ends the run.
                std::thread::sleep(Duration::from_secs(1));
                Err(reader_gone())
            }
            written => written,
        }
    }

    fn flush(&mut self) -> Result<()> {
        self.put(&self.buffer)?;
        self.buffer.clear();
        if self.shape.acked && !self.written.is_empty() {
            Stdout::sync()?;
        }
        self.written.drain(..).for_each(Receipt::ack);
        Ok(())
    }
}

impl Sink for Writer {
    fn start(&mut self, cx: &Context) -> Result<()> {
        self.encoder.choose(Framing);
        pipe::enlarge(io::stdout());
        self.ledger = (self.readers > 0).then(|| Ledger::listen(cx, self.readers)).transpose()?;
        let mut header = [MAGIC, VERSION.as_bytes(), b"\n"].concat();
        let acks = self.ledger.as_ref().map(|ledger| ledger.address.clone());
        Frame::Header { shape: self.shape.clone(), acks }.write(&mut header);
        match (Stdout::write(&header), &self.ledger) {
            (Ok(()), Some(ledger)) => ledger.await_readers(),
            (Err(Error::Closed), Some(ledger)) => Err(ledger.unconnected(0)),
            (written, _) => written,
        }
    }

    fn write(&mut self, cx: &Context, msg: Msg) -> Result<()> {
        match msg {
            Msg::Open(unit) => self.open(&unit),
            Msg::Data(unit, batch) => self.data(&unit, batch)?,
            Msg::Seal(receipt) | Msg::Abort(receipt) => self.close_when_decided(receipt),
            Msg::End => {
                for receipt in std::mem::take(&mut self.undecided) {
                    receipt.unit().await_verdict();
                    self.close(receipt);
                }
                self.ledger.iter().for_each(|ledger| ledger.end());
                Frame::End { units: self.units, failed: cx.run.failures() }.write(&mut self.buffer);
                self.flush()?;
                self.ledger.iter().for_each(|ledger| ledger.await_answers());
            }
        }
        if self.buffer.len() > 2 * Self::LARGE { self.flush() } else { Ok(()) }
    }

    fn idle(&mut self, _: &Context) -> Result<Duration> {
        self.close_decided();
        self.flush()?;
        if !self.undecided.is_empty() {
            Ok(Duration::from_millis(2))
        } else if self.ledger.is_some() {
            Ok(Duration::MAX)
        } else {
            Stdout::check_reader()
        }
    }
}
