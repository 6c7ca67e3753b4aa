//! PATH arguments as a source: each file is a unit, and is left as it is.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use bstr::ByteSlice;
use walkdir::WalkDir;

use super::checksum;
use super::retries::{Attempt, Retries};
use super::temporary_names::rule_against;
use super::{OutputKind, OwnOutput, StandardInput};
use crate::base::{Cause, Error, NameGlob, Result, Shown, plural};
use crate::read::{FileReader, ReadAhead, WaitingFile, is_passed_over, read_failure};
use crate::sys::files::{self, resolve};
use crate::topology::{Context, Event, Feed, Run, Source};
use crate::tuple::{AckId, Answer, FileRecord, Flow, Label, Shape, Units};

pub struct Paths {
    entries: Vec<InputFile>,
    /// The files in folders that are passed over for their temporary names.
    unfinished: Vec<PathBuf>,
    reader: FileReader,
}

// Which of the files at PATHs are read.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct PathChoice {
    /// Read only the files that match; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub include: Vec<NameGlob>,

    /// Pass over the files, folders and members of archives that match; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<NameGlob>,
}

impl PathChoice {
    fn excludes(&self, name: &Path) -> bool {
        self.exclude.iter().any(|glob| glob.matches(name))
    }

    fn includes(&self, name: &Path) -> bool {
        self.include.is_empty() || self.include.iter().any(|glob| glob.matches(name))
    }
}

pub struct InputFile {
    /// As `grep -r` would print it.
    pub path: PathBuf,
    /// The path below a folder argument, or a file argument's base name.
    pub report: PathBuf,
    /// Why the walk could not get at it.
    pub trouble: Option<String>,
}

impl Paths {
    /// Lists the files. Any that this process writes are not among them.
    pub fn walk(
        arguments: &[PathBuf],
        choice: &PathChoice,
        reader: FileReader,
        outputs: &[OwnOutput],
    ) -> Result<Self> {
        let resolved = |output: &OwnOutput| OwnOutput { path: resolve(&output.path), ..*output };
        let outputs: Vec<_> = outputs.iter().map(resolved).collect();
        let mut paths = Self::of(Vec::new(), reader);
        for argument in arguments {
            if argument.is_dir() {
                walk_folder(argument, choice, &outputs, &mut paths)?;
            } else if is_stdin(argument)
                || (choice.includes(argument) && !choice.excludes(argument))
            {
                OwnOutput::check_unwritten(&outputs, argument)?;
                let report = if is_stdin(argument) {
                    "stdin".as_ref()
                } else {
                    argument.file_name().unwrap_or_default()
                };
                paths.entries.push(InputFile {
                    path: argument.clone(),
                    report: report.into(),
                    trouble: None,
                });
            }
        }
        Ok(paths)
    }

    /// A source of files that are already listed, which it sends in this order.
    pub fn of(entries: Vec<InputFile>, reader: FileReader) -> Self {
        Self { entries, unfinished: Vec::new(), reader }
    }

    /// The files that it will send, in order, with folders already walked.
    pub fn entries(&self) -> &[InputFile] {
        &self.entries
    }

    /// Text that ends, with one unit for each file.
    pub fn shape() -> Shape {
        Shape::text(Units::Files, Flow::Finite)
    }

    /// The name of each file's report, which must be its own.
    pub fn report_names(&self) -> Result<Vec<&Path>> {
        let mut seen = HashMap::new();
        for InputFile { path, report, .. } in &self.entries {
            if let Some(other) = seen.insert(report, path) {
                return Err(Error::usage(format!(
                    "{} and {} would have the same report; name a folder that holds both instead",
                    Shown::path(other),
                    Shown::path(path)
                )));
            }
        }
        Ok(seen.into_keys().map(PathBuf::as_path).collect())
    }

    /// Checks that no input is one of the `reports` that are to be written in `folder`.
    pub fn check_reports(&self, reports: &[&Path], folder: &Path, extension: &str) -> Result<()> {
        let folder = resolve(folder);
        let stems: HashSet<_> = reports.iter().map(|report| folder.join(report)).collect();
        let like_reports = self
            .entries
            .iter()
            .filter(|entry| entry.path.extension().is_some_and(|end| end == extension));
        match like_reports
            .into_iter()
            .find(|entry| stems.contains(&resolve(&entry.path).with_extension("")))
        {
            Some(entry) => Err(Error::usage(format!(
                "a report would overwrite the input {}; choose another --out",
                Shown::path(&entry.path)
            ))),
            None => Ok(()),
        }
    }

    fn send(
        &self,
        (entry, record): (&InputFile, Option<Arc<FileRecord>>),
        content: PathContent,
        feed: &mut Feed,
    ) -> Result<AckId> {
        let name = entry.path.as_os_str().as_bytes().to_vec();
        let receipt =
            feed.open(Label { name, report: entry.report.clone(), identity: None, record })?;
        let unit = receipt.unit().clone();
        match content {
            PathContent::File(file) => file.send(&unit, feed)?,
            PathContent::Pipe(pipe) => self.reader.send_stream(pipe, true, &unit, feed)?,
            PathContent::StandardInput => {
                self.reader.send_stream(StandardInput::reader(&unit), true, &unit, feed)?
            }
        }
        feed.close(receipt).map(|()| unit.id())
    }
}

impl InputFile {
    /// Whether a ledger has it as it is now, so that it need not be read.
    fn is_counted(&self, run: &Run) -> bool {
        let about = run.ledger.is_here().then(|| self.path.metadata().ok()).flatten();
        about.is_some_and(|about| run.ledger.has(&self.path, &files::version(&about)))
    }

    /// Describes it to a ledger, if there is one and it is a regular file.
    fn record(&self, run: &Run) -> Option<Arc<FileRecord>> {
        let about =
            (run.ledger.is_here() && !is_stdin(&self.path)).then(|| self.path.metadata().ok())?;
        let about = about.filter(|about| about.is_file())?;
        Some(Arc::new(checksum::describe(File::open(&self.path).ok().as_ref(), &about, run)))
    }
}

enum PathContent {
    File(WaitingFile),
    Pipe(File),
    StandardInput,
}

/// The files that are open and not yet sent, each with a `T`.
struct OpenPaths<T> {
    files: ReadAhead<T>,
    /// A pipe cannot be read ahead, so it waits for the files before it, and none is opened after.
    pipe: Option<(T, PathContent)>,
}

impl<T> OpenPaths<T> {
    /// The next to send. It opens as many of those that `unopened` gives as are worth reading ahead.
    fn next<'a>(
        &mut self,
        mut unopened: impl FnMut() -> Option<(&'a InputFile, T)>,
    ) -> Result<Option<(T, PathContent)>> {
        let file = loop {
            if let Some(due) = self.files.next_due() {
                break Some(due);
            }
            match self.pipe.is_none().then(&mut unopened).flatten() {
                Some((entry, tag)) => self.open(entry, tag)?,
                None => break self.files.next_waiting(),
            }
        };
        Ok(file.map(|(tag, file)| (tag, PathContent::File(file))).or_else(|| self.pipe.take()))
    }

    fn open(&mut self, entry: &InputFile, tag: T) -> Result<()> {
        if is_stdin(&entry.path) {
            self.pipe = Some((tag, PathContent::StandardInput));
            return Ok(());
        }
        let opened = match &entry.trouble {
            Some(trouble) => Err(Cause::bad(format!("cannot read it: {trouble}"))),
            None => File::open(&entry.path)
                .and_then(|file| Ok((file.metadata()?, file)))
                .map_err(|error| read_failure(&error)),
        };
        let names = (&*entry.path, &*entry.report);
        match opened {
            Ok((about, file)) if about.is_file() => {
                self.files.push(tag, names, Ok(Arc::new(file)), about.len())?
            }
            Ok((_, pipe)) => self.pipe = Some((tag, PathContent::Pipe(pipe))),
            Err(cause) => self.files.push(tag, names, Err(cause), 0)?,
        }
        Ok(())
    }
}

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn walk_folder(
    folder: &Path,
    choice: &PathChoice,
    outputs: &[OwnOutput],
    paths: &mut Paths,
) -> Result<()> {
    let is_hidden = |name: &OsStr| name.as_bytes().starts_with(b".");
    let root = resolve(folder);
    let mut own = Vec::new();
    for output in outputs {
        match output.path.strip_prefix(&root) {
            Ok(below) if below.iter().any(is_hidden) => {}
            Ok(_) if output.kind == OutputKind::Reports => {
                return Err(Error::usage(format!(
                    "--out is inside the input folder {}, so reports would be read as input; \
                     choose another place",
                    Shown::path(folder)
                )));
            }
            Ok(below) => own.push(folder.join(below)),
            Err(_) => {}
        }
    }
    // The walk tidies the folder's spelling as it goes, and `file` is to keep it as it was typed.
    let typed =
        Path::new(OsStr::from_bytes(folder.as_os_str().as_bytes().trim_end_with(|c| c == '/')));
    let typed = if typed.as_os_str().is_empty() { folder } else { typed };
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    let is_wanted = |entry: &walkdir::DirEntry| {
        let below = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        let is_included = entry.file_type().is_dir() || choice.includes(below);
        let is_own = own.iter().any(|own| own == entry.path());
        is_included && !is_own && !is_passed_over(entry.file_name()) && !choice.excludes(below)
    };
    for found in walk.filter_entry(|entry| entry.depth() == 0 || is_wanted(entry)) {
        let (path, trouble) = match found {
            Ok(entry) if entry.file_type().is_file() => (entry.into_path(), None),
            Ok(_) => continue,
            Err(error) => (
                error.path().unwrap_or(folder).to_owned(),
                Some(io::Error::from(error).kind().to_string()),
            ),
        };
        let report = path.strip_prefix(folder).unwrap_or(&path).to_owned();
        let path = if report.as_os_str().is_empty() { path } else { typed.join(&report) };
        if trouble.is_none() && rule_against(&report, &choice.include).is_some() {
            paths.unfinished.push(path);
        } else {
            paths.entries.push(InputFile { path, report, trouble });
        }
    }
    Ok(())
}

impl Source for Paths {
    fn run(&mut self, cx: &Context, feed: &mut Feed) -> Result<()> {
        if let Some(first) = self.unfinished.first() {
            cx.run.note(format_args!(
                "{}: passed over {} with a temporary name, such as {}; name a file to read it",
                cx.stage_name(),
                plural(self.unfinished.len() as u64, "file"),
                Shown::path(first)
            ));
        }
        if cx.run.progress.get().is_some() {
            let sizes = self.entries.iter().filter_map(|entry| entry.path.metadata().ok());
            cx.run.bytes_expected.store(sizes.map(|about| about.len()).sum(), Ordering::Relaxed);
        }
        let mut unsent = self.entries.iter().filter(|entry| !entry.is_counted(&cx.run));
        let mut sent: HashMap<AckId, Attempt<&InputFile>> = HashMap::new();
        let mut retries = Retries::default();
        let files = ReadAhead::new(self.reader.clone(), cx);
        let mut open = OpenPaths { files, pipe: None };
        loop {
            let next = open.next(|| {
                let attempt = retries.next_due().or_else(|| unsent.next().map(Attempt::first))?;
                Some((attempt.input, (attempt.input.record(&cx.run), attempt)))
            })?;
            let mut wait = Duration::ZERO;
            match next {
                Some(((record, attempt), content)) => {
                    sent.insert(self.send((attempt.input, record), content, feed)?, attempt);
                }
                None if feed.in_flight() == 0 && retries.is_empty() => return feed.finish(),
                None => wait = retries.pause().unwrap_or(Duration::MAX),
            }
            while let Some(Event::Answer(unit, answer)) = feed.next(std::mem::take(&mut wait))? {
                let (Some(attempt), Answer::Fail(cause)) = (sent.remove(&unit.id()), answer) else {
                    continue;
                };
                // A pipe cannot be read twice.
                if !attempt.input.path.is_file()
                    || retries.schedule(attempt, &unit, &cause, feed).is_err()
                {
                    feed.give_up(&unit, &cause);
                }
            }
        }
    }
}
