//! Reads several files at once, and gives them back in order.
//!
//! Plain text is read by the source itself when its turn comes, which no thread could do faster.
//! Any other file goes to a worker, which runs ahead by a bounded queue of pieces. Workers take
//! files in order, so the one that the source is waiting for is always being read.

use std::cell::Cell;
use std::collections::VecDeque;
use std::fs::File;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use super::allowance::Allowance;
use super::files::{FileReader, Tapped};
use super::layers;
use super::pieces::{Piece, PieceSink, UnitWriter};
use super::rules::ReadingRules;

use super::stream::ByteStream;
use crate::base::{Cause, Error, Fault, Result};
use crate::sys::cores;
use crate::sys::files::Readers;
use crate::topology::{Context, Feed, Run};
use crate::tuple::{Unit, Wanted};

/// The blocks that a worker may have ready for one file.
const PIECES_AHEAD: usize = 32;
/// Each waiting file is open, so there may not be many.
const MOST_WAITING: usize = 128;

/// A queue of regular files, each with whatever its source wants back with it.
pub struct ReadAhead<T> {
    reader: FileReader,
    cx: Context,
    waiting: VecDeque<(T, WaitingFile)>,
    /// How many of those have gone to the workers.
    dealt: usize,
    jobs: (Sender<ExtractionJob>, Receiver<ExtractionJob>),
    workers: usize,
}

/// A file whose turn has come. Its source opens a unit, and calls [`WaitingFile::send`].
pub struct WaitingFile {
    rules: Arc<ReadingRules>,
    readers: Readers,
    content: WaitingContent,
}

enum WaitingContent {
    Unreadable(Cause),
    Plain(OpenFile),
    Dealt(Receiver<WorkerNews>),
}

struct OpenFile {
    name: PathBuf,
    file: Arc<File>,
    size: u64,
    head: Vec<u8>,
}

type ExtractionJob = (OpenFile, Arc<ReadingRules>, WorkerSink);

/// Where a worker puts one file's pieces.
struct WorkerSink {
    news: Sender<WorkerNews>,
    path: PathBuf,
    cx: Context,
}

enum WorkerNews {
    Found(Piece),
    Ended(Result<(), Fault>),
}

impl<T> ReadAhead<T> {
    /// Starts no thread until there is a file to read.
    pub fn new(reader: FileReader, cx: &Context) -> Self {
        Self {
            reader,
            cx: cx.clone(),
            waiting: VecDeque::new(),
            dealt: 0,
            jobs: unbounded(),
            workers: 0,
        }
    }

    /// Adds the file at `path`, which is at its start and has `size` bytes. Globs are matched
    /// against `name`.
    pub fn push(
        &mut self,
        tag: T,
        (path, name): (&Path, &Path),
        file: Result<Arc<File>, Cause>,
        size: u64,
    ) -> Result<()> {
        let about = file.as_ref().ok().and_then(|file| file.metadata().ok());
        let readers = about.as_ref().map_or(Readers::Owner, Readers::of);
        let rules = self.reader.rules(name).clone();
        let opened = file.and_then(|file| {
            let stream = ByteStream::new(&*file, Some(size))?;
            let is_plain = layers::is_plain(name, &stream, &rules, &self.cx.run);
            let head = stream.into_head();
            Ok((OpenFile { name: name.to_owned(), file, size, head }, is_plain))
        });
        let content = match opened {
            Err(cause) => WaitingContent::Unreadable(cause),
            Ok((file, true)) => WaitingContent::Plain(file),
            Ok((file, false)) => WaitingContent::Dealt(self.deal(file, rules.clone(), path)?),
        };
        self.waiting.push_back((tag, WaitingFile { rules, readers, content }));
        Ok(())
    }

    /// The first file, unless the source had better add another before it waits for that one.
    pub fn next_due(&mut self) -> Option<(T, WaitingFile)> {
        let has_room = self.dealt < 3 * cores() && self.waiting.len() < MOST_WAITING;
        let (_, first) = self.waiting.front()?;
        if has_room && first.is_dealt() { None } else { self.next_waiting() }
    }

    /// The first file, for a source that has no other to add.
    pub fn next_waiting(&mut self) -> Option<(T, WaitingFile)> {
        self.waiting.pop_front().inspect(|(_, file)| self.dealt -= usize::from(file.is_dealt()))
    }

    /// Whether every file that was added has been given back.
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    fn deal(
        &mut self,
        file: OpenFile,
        rules: Arc<ReadingRules>,
        path: &Path,
    ) -> Result<Receiver<WorkerNews>> {
        if self.workers < cores() {
            let (jobs, run) = (self.jobs.1.clone(), self.cx.run.clone());
            self.cx.run.background("read", move || {
                for (file, rules, mut sink) in jobs {
                    let outcome = file.extract(&rules, &run, &mut sink);
                    let _ = sink.news.send(WorkerNews::Ended(outcome));
                }
            })?;
            self.workers += 1;
        }
        let (news, receiver) = bounded(PIECES_AHEAD);
        let sink = WorkerSink { news, path: path.to_owned(), cx: self.cx.clone() };
        self.jobs.0.send((file, rules, sink)).map_err(|_| Error::Closed)?;
        self.dealt += 1;
        Ok(receiver)
    }
}

impl WaitingFile {
    fn is_dealt(&self) -> bool {
        matches!(self.content, WaitingContent::Dealt(_))
    }

    /// Sends all that the file holds as `unit`, and dooms the unit if it cannot be read.
    pub fn send(self, unit: &Unit, feed: &mut Feed) -> Result<()> {
        let (run, rules) = (feed.context().run.clone(), &self.rules);
        unit.restrict(self.readers);
        let mut writer = UnitWriter::new(unit, feed, rules, false);
        let outcome = match self.content {
            WaitingContent::Unreadable(cause) => Err(cause.into()),
            WaitingContent::Plain(file) => file.extract(rules, &run, &mut writer),
            WaitingContent::Dealt(news) => relay(&news, &mut writer),
        };
        writer.finish(outcome)
    }
}

fn relay(news: &Receiver<WorkerNews>, writer: &mut UnitWriter) -> Result<(), Fault> {
    loop {
        let next = match news.try_recv() {
            Ok(next) => next,
            Err(_) => writer.idle(|| news.recv())?.map_err(|_| Error::Closed)?,
        };
        match next {
            WorkerNews::Found(piece) => writer.put(piece)?,
            WorkerNews::Ended(outcome) => return outcome,
        }
    }
}

impl PieceSink for WorkerSink {
    fn put(&mut self, piece: Piece) -> Result<(), Fault> {
        Ok(self.news.send(WorkerNews::Found(piece)).map_err(|_| Error::Closed)?)
    }

    fn path(&self) -> &Path {
        &self.path
    }

    fn columns(&self) -> Option<&Wanted> {
        self.cx.component().table_columns.as_ref()
    }
}

impl OpenFile {
    fn extract(
        self,
        rules: &ReadingRules,
        run: &Run,
        sink: &mut dyn PieceSink,
    ) -> Result<(), Fault> {
        let Self { name, file, size, head } = self;
        let (allowance, counted) = (Allowance::new(), Cell::new(0));
        allowance.grant(size);
        let count = |bytes| {
            counted.update(|counted| counted + bytes);
            run.bytes_read.fetch_add(bytes, Ordering::Relaxed);
        };
        let stream = ByteStream::resume(head, Tapped(&*file, count), Some(size)).held_by(&file);
        let outcome = layers::extract(name, stream, rules, allowance, run, sink);
        // The head, and all of a file that was not read in order.
        count(size.saturating_sub(counted.get()));
        outcome
    }
}
