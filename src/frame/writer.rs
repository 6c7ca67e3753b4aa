//! The sink that writes frames to standard output.

use std::io;
use std::os::unix::ffi::OsStrExt;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::payload::{self, Framed, Framing};
use super::readers::{AckSocket, reader_gone};
use super::wire::{Frame, MAGIC, MOST_LISTED, VERSION, escape};
use crate::base::{Error, Result};
use crate::sys::pipe;
use crate::topology::{Account, Context, Keep, Msg, Sink};
use crate::tuple::{
    Batch, ChecksumRequest, Content, Fields, PerUnit, Receipt, Shape, TextForm, Unit, Units,
};
use crate::write::{Encoder, Stdout};

pub struct Writer {
    shape: Shape,
    /// How many readers are to ack. With none, a unit is done once it is written.
    readers: usize,
    encoder: Encoder,
    socket: Option<Arc<AckSocket>>,
    buffer: Vec<u8>,
    fields: Option<Fields>,
    /// For each open unit, the batches and payload bytes sent.
    sent: PerUnit<(u64, u64)>,
    units: u64,
    written: Vec<Receipt>,
    /// Frames that nobody acks may yet reach a ledger, which cannot ask.
    checksums: Option<ChecksumRequest>,
    /// As much of the run's account as the readers have.
    told: Account,
}

impl Writer {
    /// A payload of this size is worth a write of its own.
    const LARGE: usize = 32 << 10;

    /// It awaits `acks` readers, by default one, or none for a file or a source that takes no acks.
    pub fn new(shape: &Shape, acks: Option<usize>, encoder: Encoder) -> Self {
        let readers =
            if shape.source.acked && !pipe::is_file(io::stdout()) { acks.unwrap_or(1) } else { 0 };
        let (socket, buffer, sent, units, written) = Default::default();
        Self {
            shape: Shape { branched: shape.branched || readers > 1, ..shape.clone() },
            readers,
            encoder,
            socket,
            buffer,
            fields: shape.fields.clone(),
            sent,
            units,
            written,
            checksums: None,
            told: Account::default(),
        }
    }

    /// Whether its units are files that a reader could keep in a ledger.
    pub fn may_reach_a_ledger(&self) -> bool {
        self.shape.units == Units::Files && (self.shape.identified || self.readers > 0)
    }

    fn open(&mut self, unit: &Unit) {
        if unit.is_member() {
            let (name, identity) = (escape(&unit.label().name), unit.label().identity.clone());
            let frame = Frame::Member { id: unit.id(), of: unit.whole().id(), name, identity };
            return frame.write(&mut self.buffer);
        }
        self.socket.iter().for_each(|socket| socket.open(unit));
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
            file: label.record.clone(),
        }
        .write(&mut self.buffer);
    }

    fn data(&mut self, unit: &Unit, batch: Batch) -> Result<()> {
        let Framed { fields, frames } = match batch {
            Batch::Text(text) => {
                if text.form == TextForm::Sheet && self.sent.get(unit).is_none() {
                    Frame::Sheet { id: unit.id() }.write(&mut self.buffer);
                }
                Frame::Text {
                    id: unit.id(),
                    bytes: text.bytes.len(),
                    crc: crc32fast::hash(&text.bytes),
                    markup: text.form.markup(),
                    labels: text.labels.try_into().ok(),
                    facts: unit.facts(),
                }
                .write(&mut self.buffer);
                return self.payload(unit, &text.bytes);
            }
            Batch::Rows(rows) => payload::frame(unit, &rows),
            framed => framed.into_private()?,
        };
        if !self.fields.as_ref().is_some_and(|sent| sent.are_written_as(&fields)) {
            self.fields = Some(fields.clone());
            Frame::Fields { fields }.write(&mut self.buffer);
        }
        frames.iter().try_for_each(|(line, payload)| {
            self.buffer.extend_from_slice(line);
            self.payload(unit, payload)
        })
    }

    fn payload(&mut self, unit: &Unit, payload: &[u8]) -> Result<()> {
        self.sent.with(unit, Default::default, |(batches, bytes)| {
            (*batches, *bytes) = (*batches + 1, *bytes + payload.len() as u64);
        });
        if payload.len() < Self::LARGE {
            self.buffer.extend_from_slice(payload);
            return Ok(());
        }
        self.flush()?;
        self.put(payload)
    }

    /// What the readers lack of the run's account. Units that are no totals bring their own sizes.
    fn untold(&mut self, cx: &Context) -> Account {
        let earlier = std::mem::replace(&mut self.told, cx.run.account());
        let news = self.told.since(&earlier);
        if self.shape.units == Units::Totals { news } else { news.failures() }
    }

    fn close(&mut self, cx: &Context, receipt: Receipt) {
        let unit = receipt.unit().clone();
        let (batches, bytes) = self.sent.take(&unit).unwrap_or_default();
        let mut provenance = receipt.provenance();
        if provenance.files.len() > MOST_LISTED {
            provenance.files.clear();
        }
        let sealed = match &self.socket {
            Some(socket) if !unit.is_member() => socket.close(receipt),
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
            None => {
                let account = (!unit.is_member()).then(|| match self.shape.units {
                    Units::Totals => self.untold(cx),
                    _ => Account::of_unit(&unit),
                });
                let (id, facts) = (unit.id(), unit.facts());
                Frame::Seal { id, batches, bytes, provenance, facts, account }
            }
        };
        frame.write(&mut self.buffer);
    }

    fn put(&self, bytes: &[u8]) -> Result<()> {
        match Stdout::write(bytes) {
            Err(Error::Closed) if self.socket.is_some() => {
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
        if self.shape.source.acked && !self.written.is_empty() {
            Stdout::sync()?;
        }
        self.written.drain(..).for_each(Receipt::ack);
        Ok(())
    }
}

impl Sink for Writer {
    /// A reader that cannot be sent a verdict must get no seal that another branch could undo.
    fn keeps(&self) -> Keep {
        if self.readers == 0 && self.shape.branched { Keep::Seals } else { Keep::Nothing }
    }

    fn start(&mut self, cx: &Context) -> Result<()> {
        self.encoder.choose(Framing);
        pipe::enlarge(io::stdout());
        // What becomes of text is for its readers to say.
        let offers_prose = self.shape.content == Content::Text
            && cx.run.only_words_are_taken.swap(false, Ordering::SeqCst);
        let are_files = self.shape.units == Units::Files;
        self.socket = (self.readers > 0)
            .then(|| AckSocket::listen(cx, self.readers, offers_prose, are_files))
            .transpose()?;
        self.checksums = (self.may_reach_a_ledger() && self.readers == 0)
            .then(|| cx.run.ledger.request_checksums());
        let mut header = [MAGIC, VERSION.as_bytes(), b"\n"].concat();
        let acks = self.socket.as_ref().map(|socket| socket.address.clone());
        Frame::Header { shape: self.shape.clone(), acks, printed: false }.write(&mut header);
        match (Stdout::write(&header), &self.socket) {
            (Ok(()), Some(socket)) => socket.await_readers(),
            (Err(Error::Closed), Some(socket)) => Err(socket.unconnected(0)),
            (written, _) => written,
        }
    }

    fn write(&mut self, cx: &Context, msg: Msg) -> Result<()> {
        match msg {
            Msg::Open(unit) => self.open(&unit),
            Msg::Data(unit, batch) => self.data(&unit, batch)?,
            Msg::Seal(receipt) | Msg::Abort(receipt) => self.close(cx, receipt),
            Msg::End => {
                self.socket.iter().for_each(|socket| socket.end());
                let account = Some(self.untold(cx)).filter(|news| *news != Account::default());
                Frame::End { units: self.units, failed: cx.run.failures(), account }
                    .write(&mut self.buffer);
                self.flush()?;
                self.socket.iter().for_each(|socket| socket.await_answers());
            }
        }
        if self.buffer.len() > 2 * Self::LARGE { self.flush() } else { Ok(()) }
    }

    fn idle(&mut self, _: &Context) -> Result<Duration> {
        self.flush()?;
        if self.socket.is_some() { Ok(Duration::MAX) } else { Stdout::check_reader() }
    }
}
