//! What becomes of a file behind a drop folder, given those that have come before it.
//!
//! Only a file with the name and the bytes of a counted one is settled without the user. Whatever may
//! be either a correction or new data fails, and its message gives both ways on.

use super::database::{Section, hashed};
use super::difference::Difference;
use super::encoding::{Chunk, FilePart};
use super::entries::{self, FileEntry, FileStatus};
use super::store::Store;
use crate::base::{Result, Shown};

/// What to do with a file that has the name of a counted one, and other bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum SameName {
    /// It is a correction: count it in place of the other
    Replace,
    /// It is new data: count both
    Add,
}

/// What to do with a file that has the bytes of a counted one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum SameBytes {
    /// It is a copy: finish it, and do not count it
    Skip,
    /// It is new data: count both
    Add,
}

/// The user's choices, and what the job does to the comparison of two files' figures.
#[derive(Clone, Default)]
pub struct ArrivalRules {
    pub same_name: Option<SameName>,
    pub same_bytes: Option<SameBytes>,
    /// Whether a file's name is among its figures, so that a copy's are never the same.
    pub figures_name_files: bool,
    /// Whether an earlier process may have put a numbered name there, so that a repeat's differ too.
    pub figures_number_files: bool,
    /// Whether a closed window takes no more rows, so that a repeat lacks some of its panes.
    pub windows_are_final: bool,
    /// Whether a row's pane depends on when it is read.
    pub panes_follow_the_clock: bool,
    /// The state's folder, as messages give it.
    pub folder: String,
}

pub enum Decision {
    /// This very arrival has been saved before.
    Replay,
    /// It is finished and not counted, since this entry has its bytes.
    Repeat(FileEntry),
    Count,
    Replace(FileEntry),
    /// It fails with this message.
    Refuse(String),
    /// The same, for a file that is in the list already.
    RefuseAgain(String),
}

/// A file that has been read, and is not yet in the list.
pub struct Arrived<'a> {
    pub entry: FileEntry,
    pub part: &'a FilePart,
    /// The entry that it got when it was refused.
    pub refused: Option<FileEntry>,
}

impl ArrivalRules {
    /// Decides on a file. It may find that the file has come before, and mend its name and its time.
    pub(super) fn decide(&self, store: &mut Store, file: &mut Arrived) -> Result<Decision> {
        if store.rows.get(Section::OpeningFile, file.entry.identity)?.is_some() {
            return Ok(Decision::Replay);
        }
        let is_renumbered = |other: &FileEntry| other.name != file.entry.name;
        let latest = entries::same_name_and_bytes(&store.rows, &file.entry, |_| true)?;
        if let Some(FileEntry { name, .. }) = latest.filter(is_renumbered) {
            file.entry.name = name;
        }
        match entries::same_file(&store.rows, &file.entry)? {
            Some(known) if known.status == FileStatus::Refused => {
                file.entry.taken = known.taken;
                file.refused = Some(known);
            }
            Some(known) if known.taken == file.entry.taken => return Ok(Decision::Replay),
            Some(known) if known.status == FileStatus::Counted => {
                return self.read_again(store, file, known);
            }
            _ => {}
        }
        let decision = match self.by_name(store, file)? {
            counted @ (Decision::Count | Decision::Replace(_)) => {
                self.by_bytes(store, file)?.unwrap_or(counted)
            }
            other => other,
        };
        Ok(match decision {
            Decision::Refuse(why) if file.refused.is_some() => Decision::RefuseAgain(why),
            other => other,
        })
    }

    /// A counted file has been moved back. Under no option may it count twice.
    fn read_again(&self, store: &mut Store, file: &Arrived, known: FileEntry) -> Result<Decision> {
        if known.name != file.entry.name || self.has_figures_of(store, file, &known)? {
            return Ok(Decision::Replay);
        }
        if self.same_name == Some(SameName::Replace) {
            return Ok(Decision::Replace(known));
        }
        Ok(Decision::RefuseAgain(format!(
            "it was counted at {}, and now gives other figures; --same-name replace counts these in \
             place of those",
            known.time()
        )))
    }

    fn by_name(&self, store: &mut Store, file: &Arrived) -> Result<Decision> {
        let (entry, adds) = (&file.entry, self.same_name == Some(SameName::Add));
        let Some(counted) = entries::same_name(&store.rows, entry)? else {
            let is_old = store.rows.get(Section::OpeningName, hashed(&[&entry.name]))?.is_some();
            return Ok(if is_old && !adds {
                Self::in_the_opening_balance()
            } else {
                Decision::Count
            });
        };
        let is_counted = |other: &FileEntry| other.status == FileStatus::Counted;
        let twin = entries::same_name_and_bytes(&store.rows, entry, is_counted)?;
        if let Some(twin) = &twin
            && self.has_figures_of(store, file, twin)?
        {
            let counts = self.same_bytes == Some(SameBytes::Add)
                && self.same_name != Some(SameName::Replace);
            return Ok(if counts { Decision::Count } else { Decision::Repeat(twin.clone()) });
        }
        let is_outdated = |other: &FileEntry| match other.status {
            FileStatus::Replaced => true,
            FileStatus::Refused => !adds && other.taken < counted.taken,
            _ => false,
        };
        let (name, time, folder) = (Shown(&counted.name), counted.time(), &self.folder);
        if !adds && entry.taken < counted.taken
            || twin.is_none()
                && entries::same_name_and_bytes(&store.rows, entry, is_outdated)?.is_some()
        {
            return Ok(Decision::Refuse(format!(
                "it is an earlier version of the {name} that came at {time} and is counted; delete \
                 it, or to go back to it, run `tuplekit ledger {folder} --remove` on {name} and \
                 send it again"
            )));
        }
        // A file that came with no checksum came with no size either.
        if !adds && entry.bytes == 0 && !entry.checksum.is_empty() && counted.bytes > 0 {
            return Ok(Decision::Refuse(format!(
                "it is empty, as after a broken upload, and cannot replace the {name} that came at \
                 {time}; send it again, or to take that out, run `tuplekit ledger {folder} \
                 --remove` on {name}"
            )));
        }
        let other =
            if twin.is_some() { "gave other figures from these bytes" } else { "had other bytes" };
        Ok(match self.same_name {
            Some(SameName::Add) => Decision::Count,
            Some(SameName::Replace) => Decision::Replace(twin.unwrap_or(counted)),
            None => Decision::Refuse(format!(
                "the {name} that came at {time} is counted, and {other}; give --same-name replace if \
                 this corrects it, or --same-name add if it is new data"
            )),
        })
    }

    fn in_the_opening_balance() -> Decision {
        Decision::Refuse(
            "a file of this name was finished before the state had a ledger, and cannot be compared \
             or replaced; give --same-name add if this is new data. For a full ledger, move the \
             files in finished/ back, and name a new --state"
                .to_owned(),
        )
    }

    /// Decides on a copy of a counted file, if it is one.
    fn by_bytes(&self, store: &mut Store, file: &Arrived) -> Result<Option<Decision>> {
        if file.entry.adds_nothing() || self.same_bytes == Some(SameBytes::Add) {
            return Ok(None);
        }
        let original = |status| entries::same_bytes(&store.rows, &file.entry, status);
        let Some(counted) = original(FileStatus::Counted)? else {
            // The original of a refused copy may have been corrected since.
            let is_called_a_copy = file.refused.is_some() && self.same_bytes.is_some();
            let replaced = if is_called_a_copy { original(FileStatus::Replaced)? } else { None };
            return Ok(replaced.map(Decision::Repeat));
        };
        if !self.figures_name_files && !self.has_figures_of(store, file, &counted)? {
            return Ok(None);
        }
        Ok(Some(match self.same_bytes {
            Some(_) => Decision::Repeat(counted),
            None => Decision::Refuse(format!(
                "it has the same bytes as {}, which came at {} and is counted; give --same-bytes \
                 skip if it is a copy, or --same-bytes add if it is new data",
                Shown(&counted.name),
                counted.time()
            )),
        }))
    }

    fn has_figures_of(&self, store: &mut Store, file: &Arrived, other: &FileEntry) -> Result<bool> {
        let new = &file.entry;
        if self.figures_number_files {
            return Ok(true);
        }
        let is_partial = self.windows_are_final && !self.panes_follow_the_clock;
        if !is_partial && new.rows != other.rows {
            return Ok(false);
        }
        let mut panes = other.panes.clone();
        panes.retain(|pane| !is_partial || new.panes.binary_search(pane).is_ok());
        let (old, added) = (store.file(other.number, &panes)?, &file.part.chunks);
        if self.panes_follow_the_clock {
            return Difference::are_same(old.iter().map(bytes), added.iter().map(bytes));
        }
        let mut added = Vec::from_iter(added);
        added.sort_by_key(|chunk| chunk.pane);
        let (olds, news) =
            (old.chunk_by(|a, b| a.pane == b.pane), added.chunk_by(|a, b| a.pane == b.pane));
        for (old, new) in olds.zip(news) {
            if !Difference::are_same(old.iter().map(bytes), new.iter().copied().map(bytes))? {
                return Ok(false);
            }
        }
        Ok(new.panes == panes)
    }
}

fn bytes(chunk: &Chunk) -> &[u8] {
    &chunk.bytes
}
