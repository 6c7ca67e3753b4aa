//! What a format writes to: the file or member in hand, and the limits on what it may hold.
//!
//! It knows nothing of units, so it can run on any thread. What it finds goes out as [`Piece`]s.

use std::ffi::OsStr;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::allowance::Allowance;
use super::pieces::{Piece, PieceSink};
use super::rules::ReadingRules;
use super::stream::ByteStream;
use super::{Decoding, is_passed_over};
use crate::base::{Cause, Fault, Shown};
use crate::check::Checker;
use crate::child::process::Converter;
use crate::topology::Run;
use crate::tuple::{Facts, Text, TextForm};

const DEEPEST_NESTING: usize = 2;
/// The most members that one file may have, at all depths.
pub const MOST_MEMBERS: usize = 100_000;
const LONGEST_NAME: usize = 4096;

/// Reads a member as a file is read, through its converter if it has one.
type ReadMember = fn(ByteStream, Option<&Converter>, &mut Extraction) -> Result<(), Fault>;

pub struct Extraction<'a> {
    pub run: &'a Run,
    pub allowance: Allowance,
    pub rules: &'a ReadingRules,
    sink: &'a mut dyn PieceSink,
    read_member: ReadMember,
    /// The file or member in hand, as globs are to see it.
    name: PathBuf,
    /// The archives that it is inside.
    depth: usize,
    members: usize,
    /// The first member that was passed over as a picture or a font, and how many others were.
    passed_over: Option<(PathBuf, u64)>,
}

impl<'a> Extraction<'a> {
    pub fn new(
        name: PathBuf,
        rules: &'a ReadingRules,
        run: &'a Run,
        allowance: Allowance,
        sink: &'a mut dyn PieceSink,
        read_member: ReadMember,
    ) -> Self {
        Self {
            run,
            allowance,
            rules,
            sink,
            read_member,
            name,
            depth: 0,
            members: 0,
            passed_over: None,
        }
    }

    pub fn name(&self) -> &Path {
        &self.name
    }

    pub fn is_in_an_archive(&self) -> bool {
        self.depth > 0
    }

    /// Says what the text of the file or member in hand is written in.
    pub fn mark_as(&mut self, form: TextForm) -> Result<(), Fault> {
        self.sink.put(Piece::Form(form))
    }

    /// Adds to the facts of the file or member in hand.
    pub fn learn(&mut self, change: impl FnOnce(&mut Facts) + Send + 'static) -> Result<(), Fault> {
        self.sink.put(Piece::Learn(Box::new(change)))
    }

    /// Tells the user something of the file or member in hand.
    pub fn note(&mut self, note: String) -> Result<(), Fault> {
        self.sink.put(Piece::Note(note))
    }

    /// Leaves out the member in hand, which is a picture or a font.
    pub fn pass_over(&mut self) -> Result<(), Fault> {
        match &mut self.passed_over {
            Some((_, others)) => *others += 1,
            None => self.passed_over = Some((self.name.clone(), 0)),
        }
        self.sink.put(Piece::PassedOver)
    }

    /// Gives one note on all that was passed over.
    pub fn finish(mut self) -> Result<(), Fault> {
        let Some((first, others)) = self.passed_over.take() else { return Ok(()) };
        let first = Shown::path(first.strip_prefix(&self.name).unwrap_or(&first));
        self.note(match others {
            0 => format!("passed over {first}, which is a picture or a font"),
            _ => format!("passed over {} pictures or fonts, such as {first}", others + 1),
        })
    }

    pub fn plain_text(&mut self, stream: ByteStream, decoding: Decoding) -> Result<(), Fault> {
        decoding.each_block(stream, self.run, |text| self.sink.put(Piece::Text(text)))
    }

    /// Runs `read_members` for the archive in hand.
    pub fn archive(
        &mut self,
        read_members: impl FnOnce(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        if self.depth == DEEPEST_NESTING {
            let problem =
                format!("archives nest more than {DEEPEST_NESTING} deep; unpack it first");
            return Err(Cause::bad(problem).into());
        }
        self.depth += 1;
        read_members(self)?;
        self.depth -= 1;
        Ok(())
    }

    pub fn wants_member(&self, name: &[u8]) -> bool {
        let name = tidied(name);
        !name.iter().any(is_passed_over)
            && !name.ancestors().any(|path| !path.as_os_str().is_empty() && self.excludes(path))
    }

    /// Whether `--exclude` matches a path within the file in hand, alone or after that file's own.
    pub fn excludes(&self, path: &Path) -> bool {
        let mut patterns = self.rules.exclude.iter();
        patterns.any(|pattern| pattern.matches(path) || pattern.matches(&self.name.join(path)))
    }

    /// Reads the entry numbered `index` of the archive in hand, unless it is passed over.
    pub fn member(
        &mut self,
        index: usize,
        name: &[u8],
        content: impl Read,
        size: u64,
    ) -> Result<(), Fault> {
        if !self.wants_member(name) {
            return Ok(());
        }
        let (path, converters) = (tidied(name), &self.rules.converters);
        self.within(index, path.as_os_str().as_bytes(), |member| {
            let converter = converters.find(&member.name).or_else(|| converters.find(&path));
            (member.read_member)(ByteStream::new(content, Some(size))?, converter, member)
        })
    }

    /// Runs `read` with a member in hand. After a failure it stays so, to be named.
    pub fn within(
        &mut self,
        index: usize,
        name: &[u8],
        read: impl FnOnce(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.members += 1;
        if self.members > MOST_MEMBERS || name.len() > LONGEST_NAME {
            return Err(Cause::bad(format!(
                "it has more than {MOST_MEMBERS} members, or a name of more than {LONGEST_NAME} \
                 bytes; unpack it first"
            ))
            .into());
        }
        let name = tidied(name);
        self.sink.put(Piece::Enter { index, name: name.as_os_str().as_bytes().to_vec() })?;
        let inner = self.name.join(name);
        let outer = std::mem::replace(&mut self.name, inner);
        read(self)?;
        self.name = outer;
        self.sink.put(Piece::Leave)
    }

    pub fn mark_as_sheet(&mut self) -> Result<(), Fault> {
        self.mark_as(TextForm::Sheet)
    }

    /// For the text that a format's reader makes for the file or member in hand.
    pub fn writer(&mut self) -> TextWriter<'_> {
        TextWriter {
            sink: self.sink,
            allowance: &self.allowance,
            block: self.run.limits.block,
            checker: Checker::new(false),
            bytes: Vec::new(),
            labels: 0,
        }
    }
}

/// For a format that stores a table by its columns.
#[cfg(feature = "parquet")]
impl Extraction<'_> {
    /// Where the file lies, or the archive that it is in.
    pub fn path(&self) -> &Path {
        self.sink.path()
    }

    /// The columns that are used, if the rows may come as [`Self::cells`] after a header.
    pub fn wanted_columns(&self) -> Option<&crate::tuple::Wanted> {
        // A profile may rename them, or need the text of a record.
        self.sink.columns().filter(|_| self.rules.profile.is_none())
    }

    pub fn cells(&mut self, rows: crate::tuple::Rows) -> Result<(), Fault> {
        self.allowance.spend((rows.data.len() + rows.cells.len()) as u64)?;
        self.sink.put(Piece::Cells(rows))
    }
}

/// A member's name without a leading `/`, or parts that are empty, `.` or `..`. A command may make
/// a path of it, and that must not lead out of its folder.
fn tidied(name: &[u8]) -> PathBuf {
    let parts =
        name.split(|&byte| byte == b'/').filter(|part| !matches!(*part, b"" | b"." | b".."));
    let path: PathBuf = parts.map(OsStr::from_bytes).collect();
    if path.as_os_str().is_empty() { "_".into() } else { path }
}

/// Sends UTF-8 in checked blocks.
pub struct TextWriter<'a> {
    sink: &'a mut dyn PieceSink,
    allowance: &'a Allowance,
    block: usize,
    checker: Checker,
    bytes: Vec<u8>,
    labels: u64,
}

impl TextWriter<'_> {
    /// Adds to the [`labels`](crate::tuple::Text::labels) of the line that is written next.
    pub fn add_labels(&mut self, words: u64) {
        self.labels += words;
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() < self.block {
            return Ok(());
        }
        let text = self.checker.block(std::mem::take(&mut self.bytes), true)?;
        self.bytes = self.checker.buffer(self.block);
        self.allowance.spend(text.bytes.len() as u64)?;
        self.send(text)
    }

    pub fn finish(mut self) -> Result<(), Fault> {
        let text = self.checker.last(std::mem::take(&mut self.bytes))?;
        self.send(text)
    }

    fn send(&mut self, text: Text) -> Result<(), Fault> {
        if text.bytes.is_empty() {
            return Ok(());
        }
        self.sink.put(Piece::Text(Text { labels: std::mem::take(&mut self.labels), ..text }))
    }
}
