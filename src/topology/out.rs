//! The two ends of an edge.
//!
//! Messages cross between threads in parcels, which grow under load and are flushed whenever the
//! sender is about to wait. So a thousand small files cost a few wake-ups, and one costs no delay.

use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};

use super::Msg;
use super::grouping::Router;
use crate::base::{Error, Result};
use crate::tuple::{Batch, Rows, Unit};

/// Whatever takes a stream of messages.
pub(super) trait Inlet: Send {
    fn send(&mut self, msg: Msg) -> Result<()>;

    /// Passes on all that it has been keeping for a fuller parcel.
    fn flush(&mut self) -> Result<()>;
}

/// Measures a parcel as it fills.
#[derive(Default)]
pub(super) struct Weight(usize);

impl Weight {
    const FULL: usize = 96 << 10;
    const MESSAGE: usize = 256;

    /// Adds a message, and says whether the parcel is now worth sending.
    pub fn add(&mut self, msg: &Msg) -> bool {
        self.0 += match msg {
            Msg::Data(_, batch) => Self::MESSAGE + batch.bytes(),
            Msg::End => Self::FULL,
            _ => Self::MESSAGE,
        };
        self.0 >= Self::FULL
    }
}

/// The sending end of a bounded queue.
pub(super) struct Queue {
    sender: Sender<Vec<Msg>>,
    parcel: Vec<Msg>,
    weight: Weight,
    /// The time spent waiting for room.
    pub blocked: Duration,
}

pub(super) fn queue(parcels: usize) -> (Queue, Input) {
    let (sender, receiver) = bounded(parcels);
    let queue = Queue { sender, parcel: Vec::new(), weight: Weight(0), blocked: Duration::ZERO };
    (queue, Input { receiver, parcel: Vec::new().into_iter() })
}

impl Inlet for Queue {
    fn send(&mut self, msg: Msg) -> Result<()> {
        let full = self.weight.add(&msg);
        self.parcel.push(msg);
        if full { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        if self.parcel.is_empty() {
            return Ok(());
        }
        self.weight = Weight(0);
        let since = Instant::now();
        let sent = self.sender.send(std::mem::take(&mut self.parcel));
        self.blocked += since.elapsed();
        sent.map_err(|_| Error::Closed)
    }
}

/// The receiving end of a queue. It is an error for the sender to go before `End`.
pub struct Input {
    receiver: Receiver<Vec<Msg>>,
    parcel: std::vec::IntoIter<Msg>,
}

impl Input {
    /// The next message, if one comes within `timeout`.
    pub fn next(&mut self, timeout: Duration) -> Result<Option<Msg>> {
        if self.parcel.len() == 0 {
            match self.receiver.recv_timeout(timeout) {
                Ok(parcel) => self.parcel = parcel.into_iter(),
                Err(RecvTimeoutError::Timeout) => return Ok(None),
                Err(RecvTimeoutError::Disconnected) => return Err(Error::Closed),
            }
        }
        Ok(self.parcel.next())
    }

    /// The next message, if one is waiting.
    pub fn ready(&mut self) -> Option<Msg> {
        if self.parcel.len() == 0 {
            self.parcel = self.receiver.try_recv().ok()?.into_iter();
        }
        self.parcel.next()
    }

    /// The next message, or `None` once the sender has gone.
    pub(super) fn wait(&mut self) -> Option<Msg> {
        self.parcel = self.receiver.recv().ok()?.into_iter();
        self.parcel.next()
    }

    /// Waits, at most for `timeout`, until there is an event in `other`, or a message here that is
    /// `wanted`.
    pub fn wait_with<T>(&self, other: &Receiver<T>, timeout: Duration, wanted: bool) {
        if self.parcel.len() == 0 || !wanted {
            let mut select = crossbeam_channel::Select::new();
            if wanted {
                select.recv(&self.receiver);
            }
            select.recv(other);
            let _ = select.ready_timeout(timeout);
        }
    }
}

pub(super) struct Edge {
    pub stream: usize,
    /// Which of the receiver's inputs this is.
    pub input: usize,
    pub router: Option<Router>,
    /// The receiving stage's name, and its first task if it has any to speak of.
    pub target: (String, Option<usize>),
    pub inlet: Box<dyn Inlet>,
}

impl Edge {
    fn deliver(&mut self, unit: &Unit, mut rows: Rows, reached: &mut Vec<usize>) -> Result<()> {
        rows.hop.input = self.input;
        let routed = match &mut self.router {
            Some(router) => router.route(rows).unwrap_or_else(|cause| {
                unit.fail(cause.by(&self.target.0));
                Vec::new()
            }),
            None if rows.hop.to.is_some() => Vec::new(),
            None => vec![rows],
        };
        for batch in routed {
            reached.extend(batch.hop.to.or(self.target.1));
            self.inlet.send(Msg::Data(unit.clone(), Batch::Rows(batch)))?;
        }
        Ok(())
    }
}

/// A node's edges to all its subscribers. The node sends its messages here, and flushes before it
/// waits for anything.
pub struct Out {
    pub(super) edges: Vec<Edge>,
    /// The node, if it is one that must see its own units through before it ends.
    origin: Option<usize>,
    /// Each of those units keeps a clone of the sender until its verdict. Nothing is ever sent.
    undecided: Option<(Sender<()>, Receiver<()>)>,
}

impl Out {
    pub(super) fn new(edges: Vec<Edge>) -> Self {
        Self { edges, origin: None, undecided: None }
    }

    /// Makes `End` wait until every unit that the node `origin` opens has its verdict, as a source
    /// does. Later nodes rely on that: at the end, none of their units can still fail.
    pub(super) fn ending_as_a_source(self, origin: usize) -> Self {
        Self { origin: Some(origin), ..self }
    }

    /// Sends data on the default stream, and anything else on every stream. Each subscriber gets
    /// a receipt of its own.
    pub fn send(&mut self, msg: Msg) -> Result<()> {
        let sealed = matches!(msg, Msg::Seal(_));
        match msg {
            Msg::Open(unit) => {
                if self.origin == Some(unit.origin()) {
                    let sender = self.undecided.get_or_insert_with(|| bounded(0)).0.clone();
                    unit.on_verdict(move |_| drop(sender));
                }
                self.broadcast(|| Msg::Open(unit.clone()))
            }
            Msg::End => {
                if let Some((sender, all_decided)) = self.undecided.take() {
                    drop(sender);
                    self.flush()?;
                    let _ = all_decided.recv();
                }
                self.broadcast(|| Msg::End)
            }
            Msg::Data(unit, Batch::Rows(rows)) => self.emit(0, &unit, rows).map(drop),
            Msg::Data(unit, batch) => self
                .on_stream(0, batch, |edge, batch| edge.inlet.send(Msg::Data(unit.clone(), batch))),
            Msg::Seal(receipt) | Msg::Abort(receipt) => {
                let Some((last, others)) = self.edges.split_last_mut() else {
                    if sealed {
                        receipt.ack()
                    } else {
                        receipt.abort()
                    }
                    return Ok(());
                };
                for edge in others {
                    edge.inlet.send(Msg::close(receipt.split()))?;
                }
                last.inlet.send(Msg::close(receipt))
            }
        }
    }

    /// Sends rows on a stream, and gives the tasks that they went to.
    pub fn emit(&mut self, stream: usize, unit: &Unit, rows: Rows) -> Result<Vec<usize>> {
        let mut reached = Vec::new();
        self.on_stream(stream, rows, |edge, rows| edge.deliver(unit, rows, &mut reached))?;
        Ok(reached)
    }

    /// Must be called before the sender waits for anything.
    pub fn flush(&mut self) -> Result<()> {
        self.edges.iter_mut().try_for_each(|edge| edge.inlet.flush())
    }

    fn broadcast(&mut self, msg: impl Fn() -> Msg) -> Result<()> {
        self.edges.iter_mut().try_for_each(|edge| edge.inlet.send(msg()))
    }

    /// Gives `value` to each edge of a stream. Only the last does without a copy.
    fn on_stream<T: Clone>(
        &mut self,
        stream: usize,
        value: T,
        mut deliver: impl FnMut(&mut Edge, T) -> Result<()>,
    ) -> Result<()> {
        let mut edges = self.edges.iter_mut().filter(|edge| edge.stream == stream);
        let Some(last) = edges.next_back() else { return Ok(()) };
        edges.try_for_each(|edge| deliver(edge, value.clone()))?;
        deliver(last, value)
    }
}
