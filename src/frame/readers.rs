//! The writer's end of the ack socket: who is reading, and what each of them still owes.

use std::collections::HashMap;
use std::fs::{self, Permissions};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;

use super::answers::{LONGEST, Line};
use super::wire::Address;
use crate::base::{Error, OrStop, Result, excerpt, plural};
use crate::sys::locked_dir::LockedDir;
use crate::sys::{lock, pipe, random};
use crate::topology::Context;
use crate::tuple::{AckId, Answer, ChecksumRequest, Receipt, Unit, Verdict};

const CONNECT_WITHIN: Duration = Duration::from_secs(5);

pub struct AckSocket {
    pub address: Address,
    readers: usize,
    cx: Context,
    state: Mutex<Debts>,
    changed: Condvar,
}

#[derive(Default)]
struct Debts {
    connected: usize,
    /// How many of those have asked for prose.
    want_prose: usize,
    /// Each unit that has been opened, and once it is sealed, a receipt for each reader.
    units: HashMap<AckId, (Unit, Vec<Option<Receipt>>)>,
    newest: Option<AckId>,
    ended: bool,
    /// One for each reader that may have a ledger.
    checksums: HashMap<usize, ChecksumRequest>,
}

impl AckSocket {
    /// If it `offers_prose`, the source gives that once all the readers have asked for it.
    /// If the units `are_files`, they get checksums until every reader has declined those.
    pub fn listen(
        cx: &Context,
        readers: usize,
        offers_prose: bool,
        are_files: bool,
    ) -> Result<Arc<Self>> {
        // A socket's path is limited to about a hundred bytes.
        let temporary = std::path::absolute(std::env::temp_dir()).ok();
        let parent = temporary
            .filter(|path| path.to_str().is_some_and(|path| path.len() < 64))
            .unwrap_or(PathBuf::from("/tmp"));
        let folder =
            LockedDir::scratch(&parent, "tuplekit-").or_stop("make a socket in", &parent)?;
        let path = folder.path().join("acks");
        cx.run.on_exit(move |_| folder.remove());
        let listener = UnixListener::bind(&path).or_stop("listen on", &path)?;
        open_to_other_users(&path).or_stop("listen on", &path)?;
        let address = Address {
            socket: path.to_string_lossy().into_owned(),
            token: format!("{:016x}{:016x}", random(), random()),
            prose: offers_prose,
            checksums: are_files,
        };
        let requests = (0..readers).filter(|_| are_files);
        let checksums =
            requests.map(|reader| (reader, cx.run.ledger.request_checksums())).collect();
        let socket = Arc::new(Self {
            address,
            readers,
            cx: cx.clone(),
            state: Mutex::new(Debts { checksums, ..Debts::default() }),
            changed: Condvar::new(),
        });
        let shared = socket.clone();
        cx.run.background("accept", move || {
            for stream in listener.incoming().map_while(Result::ok) {
                let socket = shared.clone();
                let started = shared.cx.run.background("acks", move || {
                    socket.serve(stream).unwrap_or_else(|error| socket.halt(error))
                });
                started.unwrap_or_else(|error| shared.halt(error));
            }
        })?;
        Ok(socket)
    }

    fn halt(&self, error: Error) {
        self.cx.run.halt(error.within(self.cx.stage_name()));
    }

    /// Waits until every reader has connected.
    pub fn await_readers(&self) -> Result<()> {
        let (started, mut state) = (Instant::now(), lock(&self.state));
        while state.connected < self.readers {
            if started.elapsed() > CONNECT_WITHIN || pipe::hangs_up(io::stdout(), Duration::ZERO) {
                return Err(self.unconnected(state.connected));
            }
            state = self
                .changed
                .wait_timeout(state, Duration::from_millis(20))
                .unwrap_or_else(PoisonError::into_inner)
                .0;
        }
        Ok(())
    }

    pub fn unconnected(&self, connected: usize) -> Error {
        let who = if connected == 0 {
            "no reader".to_owned()
        } else {
            format!("only {connected} of {} readers", self.readers)
        };
        Error::stopped(format!(
            "{who} connected to ack the frames, so nothing was taken. Pipe into another tuplekit, \
             or give --to lines for another program, or --acks 0 for another machine"
        ))
    }

    pub fn open(&self, unit: &Unit) {
        let mut state = lock(&self.state);
        state.newest = state.newest.max(Some(unit.id()));
        state.units.insert(unit.id(), (unit.clone(), Vec::new()));
    }

    /// Keeps a receipt until the readers have answered, and says so. It answers for a unit that has
    /// failed instead.
    pub fn close(&self, receipt: Receipt) -> bool {
        let (mut state, unit) = (lock(&self.state), receipt.unit().clone());
        if unit.is_failed() {
            state.units.remove(&unit.id());
            receipt.abort();
            return false;
        }
        let mut receipts: Vec<_> = (1..self.readers).map(|_| Some(receipt.split())).collect();
        receipts.push(Some(receipt));
        state.units.insert(unit.id(), (unit, receipts));
        true
    }

    /// From now on a reader that owes nothing may leave.
    pub fn end(&self) {
        lock(&self.state).ended = true;
    }

    pub fn await_answers(&self) {
        drop(self.changed.wait_while(lock(&self.state), |state| !state.units.is_empty()));
    }

    fn serve(&self, stream: UnixStream) -> Result<()> {
        let stream = Arc::new(stream);
        let (mut lines, mut buffer) = (BufReader::new(&*stream), Vec::new());
        let mut next = || {
            buffer.clear();
            let count =
                lines.by_ref().take(LONGEST as u64).read_until(b'\n', &mut buffer).unwrap_or(0);
            (count == LONGEST || buffer.ends_with(b"\n"))
                .then(|| Line::parse(&buffer).ok_or_else(|| excerpt(&buffer)))
        };
        let wants_prose = match next() {
            Some(Ok(Line::Hello(token, wants_prose))) if token == self.address.token => wants_prose,
            _ => return Ok(()),
        };
        let (reader, mut verdicts) = (self.admit(wants_prose)?, None);
        while let Some(line) = next() {
            match line {
                Ok(Line::Answer(id, answer)) => {
                    if let Answer::Held = answer {
                        self.pass_on_verdict(id, verdicts.clone());
                    }
                    self.answer(reader, id, answer)?;
                }
                Ok(Line::WantsVerdicts) => verdicts = Some(self.start_verdicts(stream.clone())?),
                Ok(Line::Verdict(..)) => {
                    return Err(Error::stopped("the next stage sent a verdict, not an answer"));
                }
                Ok(Line::NoChecksums) => drop(lock(&self.state).checksums.remove(&reader)),
                Ok(Line::Counted(id, counting)) => {
                    let state = lock(&self.state);
                    let record =
                        state.units.get(&id).and_then(|(unit, _)| unit.label().record.as_ref());
                    record.iter().for_each(|record| record.set_counting(counting));
                }
                Ok(Line::Stop) => self.cx.run.request_stop(),
                Ok(Line::Closed) => return Err(Error::Closed),
                Ok(Line::Hello(..)) => {
                    return Err(Error::stopped("the next stage said hello twice"));
                }
                Err(line) => {
                    return Err(Error::stopped(format!(
                        "the next stage sent {line}, which is not an answer"
                    )));
                }
            }
        }
        let state = lock(&self.state);
        let owes = state
            .units
            .values()
            .any(|(_, receipts)| receipts.get(reader).is_none_or(Option::is_some));
        if state.ended && !owes { Ok(()) } else { Err(reader_gone()) }
    }

    /// Verdicts have a thread of their own, so that reading answers never waits for a write.
    fn start_verdicts(&self, stream: Arc<UnixStream>) -> Result<Sender<Line>> {
        let (sender, lines) = crossbeam_channel::unbounded::<Line>();
        self.cx.run.background("verdicts", move || {
            let _ =
                lines.iter().try_for_each(|line| (&*stream).write_all(line.to_string().as_bytes()));
        })?;
        Ok(sender)
    }

    /// A reader that holds a unit must leave it out of its total if another branch fails it. One
    /// that takes no verdicts has added it already, so then the run cannot go on.
    fn pass_on_verdict(&self, id: AckId, verdicts: Option<Sender<Line>>) {
        let state = lock(&self.state);
        let Some((unit, _)) = state.units.get(&id) else { return };
        let (cx, name) = (self.cx.clone(), unit.locate(None));
        unit.on_verdict(move |verdict| match verdicts {
            Some(verdicts) => drop(verdicts.send(Line::Verdict(id, verdict))),
            None if verdict == Verdict::Accepted => {}
            None => cx.run.halt(Error::stopped(format!(
                "{}: {name} failed in one branch, and a reader that takes no verdicts has it in a \
                 total. What was not acked will be replayed",
                cx.stage_name()
            ))),
        });
    }

    fn admit(&self, wants_prose: bool) -> Result<usize> {
        let mut state = lock(&self.state);
        if state.connected == self.readers {
            let expected = plural(self.readers as u64, "reader");
            return Err(Error::stopped(format!(
                "more than {expected} connected; say how many there are with --acks N"
            )));
        }
        state.connected += 1;
        state.want_prose += usize::from(wants_prose);
        if self.address.prose && state.want_prose == self.readers {
            self.cx.run.only_words_are_taken.store(true, Ordering::SeqCst);
        }
        self.changed.notify_all();
        Ok(state.connected - 1)
    }

    fn answer(&self, reader: usize, id: AckId, answer: Answer) -> Result<()> {
        let state = &mut *lock(&self.state);
        let out_of_turn =
            || Error::stopped(format!("the next stage answered for unit {id} before its seal"));
        let Some((unit, receipts)) = state.units.get_mut(&id) else {
            // An answer may cross an abort on the way.
            return if Some(id) <= state.newest { Ok(()) } else { Err(out_of_turn()) };
        };
        match (receipts.get_mut(reader), answer) {
            (None, Answer::Fail(cause)) => unit.fail(cause),
            (None, _) => return Err(out_of_turn()),
            (Some(receipt), Answer::Held) => receipt.iter_mut().for_each(Receipt::hold),
            (Some(receipt), Answer::Ack) => receipt.take().into_iter().for_each(Receipt::ack),
            (Some(receipt), Answer::Fail(cause)) => {
                receipt.take().into_iter().for_each(|receipt| receipt.fail(cause.clone()))
            }
        }
        if !receipts.is_empty() && receipts.iter().all(Option::is_none) {
            state.units.remove(&id);
            if state.ended && state.units.is_empty() {
                self.changed.notify_all();
            }
        }
        Ok(())
    }
}

/// The reader may be another user, as after `sudo`. It is known by the token, which only the pipe
/// carries, and the folder stays closed to listing and writing.
fn open_to_other_users(socket: &Path) -> io::Result<()> {
    fs::set_permissions(socket, Permissions::from_mode(0o666))?;
    socket
        .parent()
        .map_or(Ok(()), |folder| fs::set_permissions(folder, Permissions::from_mode(0o711)))
}

pub fn reader_gone() -> Error {
    Error::stopped("the next stage stopped early. What it had not acked will be replayed")
}
