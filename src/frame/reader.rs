//! The source that reads frames from standard input, and passes each answer back.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStringExt;

use std::sync::Arc;
use std::time::Duration;

use super::link::AckLink;
use super::payload::{self, USUAL_LIMIT};
use super::wire::{Address, Fill, Frame, Incoming, MAGIC, VERSION, cut_short, damaged, unescape};
use crate::base::{Cause, Error, Remedy, Result, excerpt, plural};
use crate::check::Checker;
use crate::sys::pipe;
use crate::topology::{Account, Context, Event, Feed, Msg, Source};
use crate::tuple::{
    AckId, Answer, Batch, Content, Facts, Fields, Flow, Identity, Label, Receipt, Shape, Text,
    TextForm, Unit, Units,
};

/// How often a reader with nothing to read looks at its units and at its writer.
const LOOK_AROUND: Duration = Duration::from_millis(100);

pub struct Reader {
    incoming: Incoming,
    shape: Shape,
    address: Option<Address>,
    link: Option<Arc<AckLink>>,
    fields: Option<Fields>,
    /// By the writer's ids. A unit that has failed here is kept, without a receipt, until it ends.
    open: HashMap<AckId, IncomingUnit>,
    units: u64,
    /// The first failure of an earlier stage.
    first_abort: Option<String>,
    /// As the header of the stream at hand has it.
    is_printed: bool,
}

struct IncomingUnit {
    receipt: Option<Receipt>,
    checker: Checker,
    form: TextForm,
    /// The batches and payload bytes so far.
    received: (u64, u64),
}

impl Reader {
    /// Reads the header. `head` is what has been read already.
    pub fn new(head: Vec<u8>) -> Result<Self> {
        let mut incoming = Incoming::new(head);
        let (mut shape, address, is_printed) =
            header(&mut incoming, &mut read_stdin)?.ok_or_else(cut_short)?;
        // In a file, the address is that of a process long gone, and all that will come is there.
        let is_saved = pipe::is_file(io::stdin());
        let address = address.filter(|_| !is_saved);
        shape.source.acked = address.is_some();
        shape.source.earlier_stages.clone_from(&shape.job);
        shape.branched &= shape.source.acked;
        shape.source.watches = shape.source.watches.filter(|_| shape.source.acked);
        shape.flow = if is_saved { Flow::Finite } else { shape.flow };
        let (fields, open) = (shape.fields.clone(), HashMap::new());
        Ok(Self {
            incoming,
            shape,
            address,
            link: None,
            fields,
            open,
            units: 0,
            first_abort: None,
            is_printed,
        })
    }

    /// The stream as the sender's header describes it.
    pub fn shape(&self) -> Shape {
        self.shape.clone()
    }

    /// Reads to the end of one stream, and gives the number of units that failed before this stage.
    fn stream(&mut self, cx: &Context, feed: &mut Feed) -> Result<u64> {
        loop {
            let frame = Frame::parse(
                self.incoming
                    .line(&mut waiting(feed, &self.link, &self.shape, &self.open))?
                    .ok_or_else(cut_short)?,
            )?;
            match frame {
                Frame::Header { .. } => return Err(damaged("a second header")),
                Frame::Fields { fields } => self.fields = Some(fields),
                Frame::Open { id, name, report, identity, file: record } => {
                    let report =
                        OsString::from_vec(unescape(report.as_ref().unwrap_or(&name))).into();
                    self.open(id, Label { name: unescape(&name), report, identity, record }, feed)?;
                }
                Frame::Member { id, of, name, identity } => {
                    self.open_member(id, of, unescape(&name), identity, feed)?;
                }
                Frame::Sheet { id } if !self.is_printed => self.unit(id)?.form = TextForm::Sheet,
                Frame::Sheet { .. } => {}
                Frame::Text { id, bytes, crc, markup, labels, facts }
                    if self.shape.content == Content::Text =>
                {
                    self.unit(id)?.learn(facts);
                    let mut text = self.unit(id)?.checker.buffer(0);
                    self.payload(cx, feed, id, (bytes, crc), &mut text)?;
                    let unit = self.unit(id)?;
                    unit.form = markup.map_or(unit.form, TextForm::Markup);
                    let checked = unit
                        .checker
                        .block(text, false)
                        .map(|text| Text { labels: labels.map_or(0, u64::from), ..text });
                    unit.send_text(checked, feed)?;
                }
                Frame::Rows { id, rows, length_size, places, bytes, crc, facts }
                    if self.shape.content != Content::Text =>
                {
                    self.unit(id)?.learn(facts);
                    let mut payload = Vec::new();
                    self.payload(cx, feed, id, (bytes, crc), &mut payload)?;
                    let fields = self
                        .fields
                        .as_ref()
                        .ok_or_else(|| damaged("rows come before their fields"))?;
                    let rows = payload::read(payload, fields, rows, length_size, places)?;
                    self.unit(id)?.send(Batch::Rows(rows), feed)?;
                }
                Frame::Text { .. } | Frame::Rows { .. } => {
                    return Err(damaged("a batch is not of the kind that the header announced"));
                }
                Frame::Seal { id, batches, bytes, provenance, facts, account } => {
                    self.unit(id)?.learn(facts);
                    if self.unit(id)?.received != (batches, bytes) {
                        return Err(damaged(format_args!(
                            "some batches of unit {id} are missing or repeated"
                        )));
                    }
                    let receipt = &self.unit(id)?.receipt;
                    receipt.iter().for_each(|receipt| receipt.unit().add_provenance(&provenance));
                    self.note_account(cx, id, account)?;
                    self.close(id, None, feed)?;
                }
                Frame::Abort { id, cause } => {
                    self.close(id, Some(Cause { remote: true, ..cause }), feed)?
                }
                Frame::End { units, failed, account }
                    if units == self.units && self.open.is_empty() =>
                {
                    cx.run.add_account(account.unwrap_or_default());
                    return Ok(failed.min(u32::MAX.into()));
                }
                Frame::End { .. } => {
                    return Err(damaged("some units are missing or unfinished at the end"));
                }
            }
            poll_answers(feed, self.link.is_some(), Duration::ZERO)?;
        }
    }

    fn unit(&mut self, id: AckId) -> Result<&mut IncomingUnit> {
        self.open.get_mut(&id).ok_or_else(|| damaged(format_args!("unit {id} is not open")))
    }

    fn open(&mut self, id: AckId, label: Label, feed: &mut Feed) -> Result<()> {
        self.check_unopened(id)?;
        let (link, record) = (self.link.clone(), label.record.clone());
        link.iter().for_each(|link| link.decline_checksums());
        let receipt = feed.open_with(label, move |answer| {
            link.iter().for_each(|link| link.answer(id, answer, record.as_deref()))
        })?;
        self.link.iter().for_each(|link| link.open(id, receipt.unit()));
        self.open.insert(id, IncomingUnit::new(Some(receipt)));
        self.units += 1;
        Ok(())
    }

    fn open_member(
        &mut self,
        id: AckId,
        of: AckId,
        name: Vec<u8>,
        identity: Option<Identity>,
        feed: &mut Feed,
    ) -> Result<()> {
        self.check_unopened(id)?;
        let receipt = self
            .unit(of)?
            .receipt
            .as_ref()
            .map(Receipt::unit)
            .map(|archive| archive.open_member(archive.label().member(name, identity)));
        if let Some(receipt) = &receipt {
            feed.out.send(Msg::Open(receipt.unit().clone()))?;
        }
        self.open.insert(id, IncomingUnit::new(receipt));
        Ok(())
    }

    /// What comes here is an earlier stage's output, so only its seal knows what went in.
    fn note_account(&mut self, cx: &Context, id: AckId, account: Option<Account>) -> Result<()> {
        let is_total = self.shape.units == Units::Totals;
        let unit = self.unit(id)?.receipt.as_ref().map(Receipt::unit);
        if is_total {
            unit.into_iter().for_each(Account::leave_out);
            cx.run.add_account(account.unwrap_or_default());
        } else if let (Some(unit), Some(account)) = (unit, account) {
            account.assign_to(unit);
        }
        Ok(())
    }

    fn check_unopened(&self, id: AckId) -> Result<()> {
        if self.open.contains_key(&id) {
            return Err(damaged(format_args!("unit {id} is opened twice")));
        }
        Ok(())
    }

    fn payload(
        &mut self,
        cx: &Context,
        feed: &mut Feed,
        id: AckId,
        (bytes, crc): (usize, u32),
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let limit = cx.run.limits.record;
        if bytes > limit + USUAL_LIMIT {
            return Err(Error::stopped(format!(
                "a frame of {bytes} bytes is over the limit of {limit}; give this stage a larger \
                 --max-record too"
            )));
        }
        let received = &mut self.unit(id)?.received;
        *received = (received.0 + 1, received.1 + bytes as u64);
        out.reserve_exact(bytes + 1);
        self.incoming.payload(
            bytes,
            crc,
            out,
            &mut waiting(feed, &self.link, &self.shape, &self.open),
        )
    }

    fn close(&mut self, id: AckId, cause: Option<Cause>, feed: &mut Feed) -> Result<()> {
        let unit = self.unit(id)?;
        if cause.is_none() {
            let rest = unit.checker.buffer(0);
            let checked = unit.checker.last(rest);
            unit.send_text(checked, feed)?;
        }
        let Some(receipt) = self.open.remove(&id).and_then(|unit| unit.receipt) else {
            return Ok(());
        };
        if let Some(cause) = cause {
            if cause.remedy == Remedy::None && self.first_abort.is_none() {
                self.first_abort = Some(receipt.unit().describe(&cause));
            }
            receipt.unit().fail(cause);
        }
        feed.close(receipt)
    }

    /// Reads one stream after another. Only streams with nothing to ack can follow each other.
    fn streams(&mut self, cx: &Context, feed: &mut Feed) -> Result<u64> {
        let mut failed = self.stream(cx, feed)?;
        while self.link.is_none() {
            let Some((next, address, is_printed)) = header(
                &mut self.incoming,
                &mut waiting(feed, &self.link, &self.shape, &self.open),
            )?
            else {
                break;
            };
            let kind =
                |shape: &Shape| (shape.content, shape.fields.clone(), shape.units, shape.running);
            if kind(&next) != kind(&self.shape) || (self.shape.identified && !next.identified) {
                let fields = |shape: &Shape| {
                    shape.visible_fields().map_or("its own".to_owned(), |fields| fields.to_string())
                };
                return Err(Error::stopped(format!(
                    "a stream of {:?} with the fields {} follows one of {:?} with {}; only streams \
                     that are alike read as one",
                    next.units,
                    fields(&next),
                    self.shape.units,
                    fields(&self.shape)
                )));
            }
            if address.is_some_and(|address| std::path::Path::new(&address.socket).exists())
                && self.address.is_none()
            {
                return Err(Error::stopped("a stream that awaits acks cannot follow another"));
            }
            (self.fields, self.units, self.is_printed) = (next.fields, 0, is_printed);
            failed += self.stream(cx, feed)?;
        }
        Ok(failed)
    }
}

impl IncomingUnit {
    fn new(receipt: Option<Receipt>) -> Self {
        Self { receipt, checker: Checker::new(false), form: TextForm::Plain, received: (0, 0) }
    }

    /// A frame has all the facts that its writer knew, if it knew any.
    fn learn(&self, facts: Facts) {
        if let Some(receipt) = self.receipt.as_ref().filter(|_| !facts.are_none()) {
            receipt.unit().learn(|known| *known = facts);
        }
    }

    fn send(&mut self, batch: Batch, feed: &mut Feed) -> Result<()> {
        // Closing it at once tells the writer, which then spares itself the rest.
        if let Some(receipt) = self.receipt.take_if(|receipt| receipt.unit().is_hopeless()) {
            return feed.close(receipt);
        }
        self.receipt.as_ref().map_or(Ok(()), |receipt| feed.send(receipt.unit(), batch))
    }

    fn send_text(&mut self, checked: Result<Text, Cause>, feed: &mut Feed) -> Result<()> {
        match (checked, &self.receipt) {
            (Ok(text), _) if !text.bytes.is_empty() => {
                return self.send(Batch::Text(Text { form: self.form, ..text }), feed);
            }
            (Err(cause), Some(receipt)) => {
                receipt.unit().fail(cause.by(feed.context().stage_name()))
            }
            _ => {}
        }
        Ok(())
    }
}

impl Source for Reader {
    fn start(&mut self, cx: &Context) -> Result<()> {
        if let Some(address) = &self.address {
            self.link = AckLink::connect(cx, address, self.shape.branched)?;
        }
        Ok(())
    }

    fn run(&mut self, cx: &Context, feed: &mut Feed) -> Result<()> {
        let linked = self.link.is_some();
        self.link.iter().for_each(|link| link.decline_checksums());
        let read = self.streams(cx, feed);
        if read.is_err() {
            // Nobody will replay what was sealed before the trouble, so that is seen through.
            for receipt in self.open.drain().filter_map(|(_, unit)| unit.receipt) {
                receipt.unit().fail(Cause {
                    remote: true,
                    ..Cause::new(Remedy::Resend, "its frames ended early")
                });
                feed.close(receipt)?;
            }
        }
        while feed.in_flight() > 0 && (read.is_ok() || !linked) {
            poll_answers(feed, linked, Duration::MAX)?;
        }
        let failed = read?;
        cx.run.add_failures(failed);
        if failed > 0 && !linked {
            let first = self
                .first_abort
                .as_ref()
                .map_or(String::new(), |first| format!(", the first in {first}"));
            cx.run.warn(format_args!("{} failed before this stage{first}", plural(failed, "unit")));
        }
        feed.finish()
    }
}

/// Reports the failures that arose here. With a link, the source decides which are final.
fn poll_answers(feed: &mut Feed, linked: bool, mut timeout: Duration) -> Result<()> {
    while let Some(event) = feed.next(std::mem::take(&mut timeout))? {
        match event {
            Event::Answer(unit, Answer::Fail(cause)) if !cause.remote => match cause.remedy {
                _ if !linked => feed.give_up(&unit, &cause),
                Remedy::None => feed.context().run.warn(unit.describe(&cause)),
                _ => feed.note_replay(&unit, &cause),
            },
            _ => {}
        }
    }
    Ok(())
}

/// Reads standard input, and while that is idle keeps the units moving and looks for trouble.
fn waiting<'a>(
    feed: &'a mut Feed,
    link: &'a Option<Arc<AckLink>>,
    shape: &'a Shape,
    open: &'a HashMap<AckId, IncomingUnit>,
) -> impl FnMut(&mut [u8]) -> Result<usize> + 'a {
    let failed_stream = move || {
        let units = open
            .values()
            .filter(|_| shape.units == Units::Stream)
            .filter_map(|unit| unit.receipt.as_ref());
        units.map(Receipt::unit).find_map(|unit: &Unit| Some(unit.describe(&unit.cause()?)))
    };
    move |buffer| {
        while !pipe::is_readable(io::stdin(), Duration::ZERO)
            && !feed.idle(|| pipe::is_readable(io::stdin(), LOOK_AROUND))?
        {
            poll_answers(feed, link.is_some(), Duration::ZERO)?;
            if let Some(failure) = failed_stream() {
                return Err(Error::Failed(failure));
            }
            // A parent of the writer may keep the pipe open, but not the socket.
            let is_dead = link.as_ref().is_some_and(|link| link.is_closed());
            if is_dead && !pipe::is_readable(io::stdin(), LOOK_AROUND) {
                return Ok(0);
            }
        }
        read_stdin(buffer)
    }
}

pub fn read_stdin(buffer: &mut [u8]) -> Result<usize> {
    loop {
        match rustix::io::read(io::stdin(), &mut *buffer) {
            Err(rustix::io::Errno::INTR | rustix::io::Errno::AGAIN) => {
                pipe::is_readable(io::stdin(), LOOK_AROUND);
            }
            read => {
                return read.map_err(|error| {
                    Error::stopped(format!("cannot read standard input: {error}"))
                });
            }
        }
    }
}

/// Reads the magic and the header, unless the input ends first.
fn header(
    incoming: &mut Incoming,
    fill: &mut Fill,
) -> Result<Option<(Shape, Option<Address>, bool)>> {
    let mut line = incoming.line(fill)?;
    // The handshake may have put one byte before the magic, and that byte may be a line end.
    if line.is_some_and(<[u8]>::is_empty) {
        line = Some(incoming.line(fill)?.ok_or_else(cut_short)?);
    }
    let Some(line) = line else { return Ok(None) };
    let version = line.strip_prefix(MAGIC).or_else(|| line.get(1..)?.strip_prefix(MAGIC));
    match version
        .ok_or_else(|| damaged(format_args!("{} follows the end of a stream", excerpt(line))))?
    {
        version if version == VERSION.as_bytes() => {}
        other => {
            return Err(Error::stopped(format!(
                "the frames have version {}, and this tuplekit reads version {VERSION}",
                excerpt(other)
            )));
        }
    }
    match Frame::parse(incoming.line(fill)?.ok_or_else(cut_short)?)? {
        Frame::Header { shape, acks, printed } => Ok(Some((shape, acks, printed))),
        _ => Err(damaged("the first frame is not a header")),
    }
}
