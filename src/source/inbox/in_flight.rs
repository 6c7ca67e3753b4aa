//! The files in a watcher's care, which have to be seen to however the run ends.

use std::collections::HashMap;
use std::path::PathBuf;

use super::claims::Claims;
use super::failed::PARTLY_COUNTED;
use super::history::HistoryLog;
use super::journal::FileNotes;
use super::readiness::FileStamp;
use super::taken::{DecidedFile, FileOutcome, SentFile, TakenFile};
use crate::base::{OrStop, Result, Shown};
use crate::sys::files::Readers;
use crate::topology::Context;
use crate::tuple::AckId;

pub struct InFlightFiles {
    cx: Context,
    /// Whether each file gets a line on the terminal.
    shows_files: bool,
    pub claims: Option<Claims>,
    pub log: Option<HistoryLog>,
    pub sent: HashMap<AckId, SentFile>,
    pub endings: Vec<DecidedFile>,
    /// Whether the files that are left are in totals, and so are finished together or not at all.
    pub awaits_totals: bool,
    /// The file that is being read alone, with its notes as they are if the watcher survives it.
    alone: Option<(PathBuf, FileNotes)>,
}

impl InFlightFiles {
    pub fn new(cx: &Context, shows_files: bool) -> Self {
        let (claims, log, sent, endings, awaits_totals, alone) = Default::default();
        Self { cx: cx.clone(), shows_files, claims, log, sent, endings, awaits_totals, alone }
    }

    pub fn is_reading_alone(&self) -> bool {
        self.alone.is_some()
    }

    /// Counts a death against a file in advance, since a watcher that dies can count nothing.
    pub fn begin_alone(&mut self, file: &TakenFile) {
        let Some(Claims { journal, .. }) = &mut self.claims else { return };
        let notes = journal.get(&file.name);
        journal.set(&file.name, FileNotes { deaths: notes.deaths + 1, ..notes.clone() });
        self.alone = Some((file.name.clone(), notes));
    }

    /// Takes that death back.
    pub fn end_alone(&mut self) {
        if let Some((claims, (name, notes))) = self.claims.as_mut().zip(self.alone.take()) {
            claims.journal.set(&name, notes);
        }
    }

    pub fn show(&self, file: &TakenFile, news: &str) {
        if self.shows_files {
            let (stage, name) = (self.cx.stage_name(), Shown::path(&file.name));
            self.cx.run.note(format_args!("{stage}: {name}: {news}"));
        }
    }

    /// Ends a file that has been acked: as finished, if it is still as it was read.
    pub fn acked(&mut self, SentFile { unit, attempt, stamp }: SentFile) {
        let file = attempt.input;
        let now =
            self.claims.as_ref().map_or(stamp, |claims| FileStamp::at(&claims.files, &file.name));
        let bytes = now.map_or(0, |stamp| stamp.size);
        if now == stamp {
            let counting = unit.label().record.as_ref().and_then(|it| it.counting.get().copied());
            self.endings.push(DecidedFile {
                file,
                bytes,
                outcome: FileOutcome::Finished(counting),
            });
        } else {
            self.fail_unsent(file, bytes, PARTLY_COUNTED.to_owned());
        }
    }

    /// Ends a file as failed, for a cause that no stage has reported.
    pub fn fail_unsent(&mut self, file: TakenFile, bytes: u64, cause: String) {
        let (stage, name) = (self.cx.stage_name(), Shown::path(&file.name));
        let message = format!("{stage}: {name}: {cause}");
        self.cx.run.warn(&message);
        // The cause quotes nothing of the file.
        self.cx.run.add_failure(message, Readers::Everyone);
        self.endings.push(DecidedFile { file, bytes, outcome: FileOutcome::Failed(cause) });
    }

    /// Logs the files that have ended, with one sync, and moves them. One that cannot be moved
    /// goes back with the unfinished.
    pub fn move_ended(&mut self) -> Result<()> {
        if self.awaits_totals {
            if !self.sent.is_empty() {
                return Ok(());
            }
            self.commit_totals()?;
        }
        let endings = std::mem::take(&mut self.endings);
        if let Some(log) = self.log.as_ref().filter(|_| !endings.is_empty()) {
            log.append(&endings)?;
        }
        endings.into_iter().map(|ending| self.move_one(ending)).fold(Ok(()), Result::and)?;
        self.claims.iter_mut().for_each(|claims| claims.acked.clear(claims.own.dir()));
        Ok(())
    }

    fn commit_totals(&mut self) -> Result<()> {
        let Some(Claims { acked, files, own, .. }) =
            self.claims.as_mut().filter(|_| self.endings.len() > 1)
        else {
            return Ok(());
        };
        let finished =
            self.endings.iter().filter(|ending| matches!(ending.outcome, FileOutcome::Finished(_)));
        let stamps = finished.filter_map(|ending| FileStamp::at(files, &ending.file.name));
        acked.add(stamps.map(|stamp| stamp.to_string()), own.dir()).or_stop("write in", own.path())
    }

    fn move_one(&mut self, DecidedFile { mut file, outcome, .. }: DecidedFile) -> Result<()> {
        let claimed = self.claims.as_mut().zip(file.claim.take());
        if let FileOutcome::Failed(cause) = outcome {
            let has_ledger = self.cx.run.ledger.wants_checksums();
            return claimed
                .map_or(Ok(()), |(claims, claim)| claims.fail(claim, &cause, has_ledger));
        }
        if let Some(place) = claimed.map_or(Ok(None), |(claims, claim)| claims.finish(claim))? {
            self.cx.run.warn(format_args!(
                "{}: {} is now {}, because its name was taken meanwhile; give each drop folder its \
                 own --finished",
                self.cx.stage_name(),
                Shown::path(&file.name),
                Shown::path(&place)
            ));
        }
        self.show(&file, "finished");
        Ok(())
    }

    /// Finishes what has been acked, and puts back the rest.
    pub fn close(&mut self) {
        self.end_alone();
        let is_acked = |_: &AckId, sent: &mut SentFile| sent.unit.is_acked();
        for (_, sent) in Vec::from_iter(self.sent.extract_if(is_acked)) {
            self.acked(sent);
        }
        let _ = self.move_ended();
        self.claims.iter_mut().for_each(Claims::close);
    }
}
