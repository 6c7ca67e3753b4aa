//! The reader's end of the ack socket: answers go out, and verdicts may come back.

use std::collections::{HashMap, HashSet};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::answers::Line;
use super::wire::{Address, cut_short};
use crate::base::{Error, Result};
use crate::sys::{lock, pipe};
use crate::topology::Context;
use crate::tuple::{AckId, Answer, FileRecord, Unit};

/// The connection to the writer. If that has gone, the pipe will say so.
pub struct AckLink {
    stream: UnixStream,
    /// Keeps the lines of several threads whole.
    writing: Mutex<()>,
    /// `None` if the writer gives no verdicts.
    undecided: Option<Mutex<Undecided>>,
    cx: Context,
    /// Whether the writer is making checksums for this reader.
    has_checksums: AtomicBool,
}

/// The units that await the writer's verdict, by its ids.
#[derive(Default)]
struct Undecided {
    units: HashMap<AckId, Unit>,
    /// Those that cannot do without it. The others may yet be aborted, and the writer then owes
    /// them nothing and may leave before its frames have been read.
    held: HashSet<AckId>,
    has_writer_left: bool,
}

impl Undecided {
    fn remove(&mut self, id: AckId) -> Option<Unit> {
        self.held.remove(&id);
        self.units.remove(&id)
    }
}

impl AckLink {
    /// Connects, unless the socket is not there: it then belongs to saved frames or to another
    /// machine, and a writer that is waiting for acks says so itself.
    pub fn connect(
        cx: &Context,
        address: &Address,
        wants_verdicts: bool,
    ) -> Result<Option<Arc<Self>>> {
        let Ok(stream) = UnixStream::connect(&address.socket) else { return Ok(None) };
        let undecided = wants_verdicts.then(Mutex::default);
        let link = Arc::new(Self {
            stream,
            writing: Mutex::default(),
            undecided,
            cx: cx.clone(),
            has_checksums: address.checksums.into(),
        });
        let wants_prose = address.prose && cx.run.only_words_are_taken.load(Ordering::SeqCst);
        link.say(&Line::Hello(address.token.clone(), wants_prose));
        if wants_verdicts {
            link.say(&Line::WantsVerdicts);
            let link = link.clone();
            cx.run.background("verdicts", move || link.read_verdicts())?;
        }
        let (on_stop, on_exit) = (link.clone(), link.clone());
        cx.run.on_stop(move || on_stop.say(&Line::Stop));
        cx.run.on_exit(move |error| {
            if error == Some(&Error::Closed) {
                on_exit.say(&Line::Closed);
            }
        });
        Ok(Some(link))
    }

    /// Notes that the writer's unit `id` has been opened here as `unit`.
    pub fn open(&self, id: AckId, unit: &Unit) {
        if let Some(undecided) = &self.undecided {
            unit.defer_verdict();
            lock(undecided).units.insert(id, unit.clone());
        }
    }

    /// Spares the writer its checksums, once it is known that no ledger will get them.
    pub fn decline_checksums(&self) {
        if !self.cx.run.ledger.wants_checksums() && self.has_checksums.swap(false, Ordering::SeqCst)
        {
            self.say(&Line::NoChecksums);
        }
    }

    pub fn answer(&self, id: AckId, answer: &Answer, record: Option<&FileRecord>) {
        if let (Answer::Ack, Some(&counting)) = (answer, record.and_then(|it| it.counting.get()))
            && self.has_checksums.load(Ordering::SeqCst)
        {
            self.say(&Line::Counted(id, counting));
        }
        self.update_undecided(|undecided| match answer {
            Answer::Held => undecided.held.extend([id]),
            Answer::Ack | Answer::Fail(_) => drop(undecided.remove(id)),
        });
        self.say(&Line::Answer(id, answer.clone()));
    }

    pub fn is_closed(&self) -> bool {
        pipe::hangs_up(&self.stream, Duration::ZERO)
    }

    fn say(&self, line: &Line) {
        let _turn = lock(&self.writing);
        let _ = (&self.stream).write_all(line.to_string().as_bytes());
    }

    /// Stops the run if the change leaves a unit waiting for a verdict that cannot come.
    fn update_undecided(&self, change: impl FnOnce(&mut Undecided)) {
        let Some(mut undecided) = self.undecided.as_ref().map(lock) else { return };
        change(&mut undecided);
        if undecided.has_writer_left && !undecided.held.is_empty() {
            self.cx.run.halt(cut_short().within(self.cx.stage_name()));
        }
    }

    fn read_verdicts(&self) {
        let Some(undecided) = &self.undecided else { return };
        let (mut lines, mut line) = (BufReader::new(&self.stream), Vec::new());
        while lines.read_until(b'\n', &mut line).is_ok_and(|count| count > 0) {
            if let Some(Line::Verdict(id, verdict)) = Line::parse(&line) {
                let unit = lock(undecided).remove(id);
                unit.inspect(|unit| unit.set_upstream_verdict(verdict));
            }
            line.clear();
        }
        self.update_undecided(|undecided| undecided.has_writer_left = true);
    }
}
