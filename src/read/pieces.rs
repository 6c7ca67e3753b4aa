//! What is found in a file, and how that becomes the messages of its unit and its members.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::rules::ReadingRules;
use crate::base::{Fault, Result};
use crate::topology::{Account, Feed, Msg};
use crate::tuple::{Batch, Facts, Identity, Label, Receipt, Rows, Text, TextForm, Unit, Wanted};

/// Each is about the member that was last entered and not left, or else about the file.
pub enum Piece {
    /// A member begins. `index` is its place in its container, whatever is excluded.
    Enter {
        index: usize,
        name: Vec<u8>,
    },
    Leave,
    Text(Text),
    /// Rows of the table whose header was the text, for a sink that has [`PieceSink::columns`].
    #[cfg_attr(not(feature = "parquet"), expect(dead_code))]
    Cells(Rows),
    /// What the text to come is written in, unless it is plain.
    Form(TextForm),
    /// The member is no input after all, and is to have no result.
    PassedOver,
    Note(String),
    /// Adds to the facts of its unit.
    Learn(Box<dyn FnOnce(&mut Facts) + Send>),
}

pub trait PieceSink {
    /// An error means that no more are wanted.
    fn put(&mut self, piece: Piece) -> Result<(), Fault>;

    /// Where the file lies, as its source names it.
    #[cfg_attr(not(feature = "parquet"), expect(dead_code))]
    fn path(&self) -> &Path;

    /// The columns that are used, if a table may come as [`Piece::Cells`].
    #[cfg_attr(not(feature = "parquet"), expect(dead_code))]
    fn columns(&self) -> Option<&Wanted>;
}

/// Sends one file's pieces on, on its source's thread.
///
/// Members are flat: those of an inner archive, and the sheets of an inner workbook, are members of
/// the file itself. So a member becomes a unit only once it turns out to hold no others.
pub struct UnitWriter<'a> {
    unit: &'a Unit,
    feed: &'a mut Feed,
    /// Whether the file is a pipe, so that its text may not wait for more.
    is_live: bool,
    entered: Vec<EnteredMember>,
    form: TextForm,
}

struct EnteredMember {
    label: Label,
    receipt: Option<Receipt>,
    /// Whether it is a unit even if it has no text. One that holds others is not.
    is_input: bool,
}

impl<'a> UnitWriter<'a> {
    pub fn new(unit: &'a Unit, feed: &'a mut Feed, rules: &ReadingRules, is_live: bool) -> Self {
        unit.learn(|facts| facts.profile.clone_from(&rules.profile));
        Self { unit, feed, is_live, entered: Vec::new(), form: TextForm::Plain }
    }

    /// Runs `wait`, which may block.
    pub fn idle<T>(&mut self, wait: impl FnOnce() -> T) -> Result<T> {
        self.feed.idle(wait)
    }

    /// Dooms the file if reading it ended badly, in the name of the member that was in hand.
    pub fn finish(mut self, outcome: Result<(), Fault>) -> Result<()> {
        match outcome {
            Ok(()) => return Ok(()),
            Err(Fault::Run(error)) => return Err(error),
            Err(Fault::Unit(cause)) => {
                self.in_hand()?.fail(cause.by(self.feed.context().stage_name()))
            }
        }
        let mut receipts = self.entered.into_iter().filter_map(|member| member.receipt);
        receipts.try_for_each(|receipt| self.feed.close(receipt))
    }

    fn enter(&mut self, index: usize, name: &[u8]) {
        let outer = match self.entered.last_mut() {
            Some(outer) => {
                outer.is_input = false;
                &outer.label
            }
            None => self.unit.label(),
        };
        let identity = match &outer.identity {
            Some(Identity::File(id)) => Some(Identity::File(format!("{id}:{index}"))),
            _ => None,
        };
        let name = [&outer.name[..], b"/", name].concat();
        let label = Label { name, report: outer.report.clone(), identity, record: None };
        self.entered.push(EnteredMember { label, receipt: None, is_input: true });
    }

    fn leave(&mut self) -> Result<()> {
        self.form = TextForm::Plain;
        if self.entered.last().is_some_and(|member| member.is_input) {
            // An empty member is a unit too.
            self.in_hand()?;
        }
        let receipt = self.entered.pop().and_then(|member| member.receipt);
        receipt.map_or(Ok(()), |receipt| self.feed.close(receipt))
    }

    fn in_hand(&mut self) -> Result<Unit> {
        let Some(member) = self.entered.last_mut() else { return Ok(self.unit.clone()) };
        if let Some(receipt) = &member.receipt {
            return Ok(receipt.unit().clone());
        }
        let unit = member.receipt.insert(self.unit.open_member(member.label.clone())).unit();
        let profile = self.unit.facts().profile;
        unit.learn(|facts| facts.profile = profile);
        self.feed.out.send(Msg::Open(unit.clone()))?;
        Ok(unit.clone())
    }
}

impl PieceSink for UnitWriter<'_> {
    fn path(&self) -> &Path {
        OsStr::from_bytes(&self.unit.label().name).as_ref()
    }

    fn columns(&self) -> Option<&Wanted> {
        self.feed.context().component().table_columns.as_ref()
    }

    fn put(&mut self, piece: Piece) -> Result<(), Fault> {
        match piece {
            Piece::Enter { index, name } => self.enter(index, &name),
            Piece::Leave => self.leave()?,
            Piece::Form(form) => self.form = form,
            Piece::PassedOver => self.entered.iter_mut().for_each(|member| member.is_input = false),
            Piece::Text(text) => {
                let unit = self.in_hand()?;
                self.feed.send(&unit, Batch::Text(Text { form: self.form, ..text }))?;
                if self.is_live {
                    self.feed.out.flush()?;
                }
            }
            Piece::Cells(rows) => {
                let unit = self.in_hand()?;
                self.feed.send(&unit, Batch::Rows(rows))?;
            }
            Piece::Learn(change) => self.in_hand()?.learn(change),
            Piece::Note(note) => {
                let (name, cx) = (self.in_hand()?.locate(None), self.feed.context());
                cx.run.note(format_args!("{}: {name}: {note}", cx.stage_name()));
                Account::add_note(self.unit, format!("{name}: {note}"));
            }
        }
        self.unit
            .cause()
            .filter(|_| self.unit.is_hopeless())
            .map_or(Ok(()), |cause| Err(cause.into()))
    }
}
