//! `--out`: one report for each unit.
//!
//! A report is written in a hidden folder, synced, renamed into place and synced again, and only
//! then is its unit acked. The syncs are shared among all the reports that are ready together.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::reported::{ReportedFiles, is_report_of, mark_as_report_of};
use crate::base::{Cause, Error, Fault, OrStop, Result, Shown};
use crate::sys::files::{self, rename_new, with_parents, with_suffix};
use crate::sys::lock;
use crate::sys::locked_dir::LockedDir;
use crate::topology::{Account, Context, Keep, Msg, Sink};
use crate::tuple::{
    Fields, FileKey, Flow, Identity, Label, PerUnit, Receipt, ResultMode, Shape, TOTAL, Unit, Units,
};
use crate::write::{Format, PageContext, Printer, Style};

const DRAFTS: &str = ".tuplekit-drafts-";

/// The sink that writes each unit to a file of its own in a folder.
pub struct Reports {
    folder: PathBuf,
    style: Style,
    context: PageContext,
    fields: Option<Fields>,
    shape: Shape,
    drafts: PathBuf,
    /// The owner of `drafts`, until the process is leaving. The sink may still be running then, so
    /// it keeps this locked for as long as it handles a draft.
    drafts_owner: Arc<Mutex<Option<LockedDir>>>,
    open: PerUnit<Printer>,
    ready: Vec<Receipt>,
    /// The running totals that this run has placed, and so may replace.
    own: HashSet<PathBuf>,
    /// The unit behind each report that this run has placed and that nothing would set aside.
    authors: HashMap<PathBuf, Author>,
    /// The name of the report that has all of a run's files, if there is one and no state has them.
    summary: Option<String>,
    /// The files in that, once this run has placed it.
    reported: Option<ReportedFiles>,
    has_placed: bool,
}

/// What two attempts at one unit have in common.
#[derive(PartialEq)]
struct Author {
    name: Vec<u8>,
    identity: Option<Identity>,
    origin: usize,
}

impl Author {
    fn of(unit: &Unit) -> Self {
        let Label { name, identity, .. } = unit.label().clone();
        Self { name, identity, origin: unit.origin() }
    }
}

impl Reports {
    const MOST_BYTES: usize = 1 << 20;
    const MOST_READY: usize = 512;
    /// Up to this many files are synced one by one. `syncfs` is one call for any number, but it
    /// also waits for whatever else is being written to the disk.
    const FEW: usize = 4;

    /// Reports go in `folder`. `context` is what a page tells beside its rows.
    pub fn new(folder: PathBuf, style: Style, shape: &Shape, context: PageContext) -> Self {
        let has_summary = shape.units == Units::Totals
            && shape.running != ResultMode::Amended
            && shape.saved_since.is_none();
        let summary = has_summary.then(|| shape.one_report.clone().unwrap_or(TOTAL.into()));
        let (fields, shape) = (shape.fields.clone(), shape.clone());
        let (drafts, drafts_owner, open, ready, own, authors, reported, has_placed) =
            Default::default();
        Self {
            folder,
            style,
            context,
            fields,
            shape,
            drafts,
            drafts_owner,
            open,
            ready,
            own,
            authors,
            summary,
            reported,
            has_placed,
        }
    }

    /// Does `work`, during which the drafts stay where they are.
    fn with_drafts(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let owner = self.drafts_owner.clone();
        match &*lock(&owner) {
            Some(_) => work(self),
            None => Err(Error::stopped("the run has ended")),
        }
    }

    fn accept(&mut self, cx: &Context, msg: Msg) -> Result<()> {
        let style = self.style;
        let take = |unit: &Unit| self.open.take(unit).unwrap_or_else(|| Printer::new(style));
        match msg {
            Msg::Open(_) => {}
            // A member's rows are in its archive's report, for which the archive's receipt waits.
            Msg::Seal(receipt) if receipt.unit().is_member() => {
                let unit = receipt.unit();
                if unit.facts().overlap.is_some() {
                    self.open.with(unit.whole(), || Printer::new(style), Printer::forgo_totals);
                }
                receipt.ack();
            }
            Msg::Abort(receipt) if receipt.unit().is_member() => receipt.abort(),
            Msg::Data(unit, batch) => {
                let mut printer = take(unit.whole());
                match printer.push(&unit.label().name, batch) {
                    Ok(()) if printer.bytes.len() >= Self::MOST_BYTES => {
                        drop(self.append(&unit, &mut printer)?)
                    }
                    Ok(()) => {}
                    Err(Fault::Unit(cause)) => unit.fail(cause.by(cx.stage_name())),
                    Err(Fault::Run(error)) => return Err(error),
                }
                self.open.set(unit.whole(), printer);
            }
            Msg::Seal(receipt) if !receipt.unit().is_failed() => {
                let mut printer = take(receipt.unit());
                printer.begin(self.fields.as_ref());
                printer.finish();
                let draft = self.append(receipt.unit(), &mut printer)?;
                printer.write_document(&self.context_of(cx, receipt.unit()), &draft)?;
                let readers = receipt.provenance().readers;
                readers.restrict(&draft).or_stop("write a report in", &self.folder)?;
                self.ready.push(receipt);
                if self.ready.len() >= Self::MOST_READY {
                    self.commit(cx)?;
                }
            }
            Msg::Seal(receipt) | Msg::Abort(receipt) => {
                let _ = fs::remove_file(self.draft(receipt.unit()));
                receipt.abort();
            }
            Msg::End => {
                self.commit(cx)?;
                self.retire_summary()?;
            }
        }
        Ok(())
    }

    /// What a page says beside a unit's rows. One that quotes a failed file is as private as that.
    fn context_of(&self, cx: &Context, unit: &Unit) -> PageContext {
        let account = match self.shape.units {
            _ if self.style.format != Format::Html => Account::default(),
            Units::Files => Account { files: Some(1), ..Account::of_unit(unit) },
            _ => cx.run.account(),
        };
        unit.restrict(account.readers);
        PageContext { account, ..self.context.clone() }
    }

    fn draft(&self, unit: &Unit) -> PathBuf {
        self.drafts.join(unit.whole().id().to_string())
    }

    fn append(&self, unit: &Unit, printer: &mut Printer) -> Result<File> {
        let file = File::options().append(true).create(true).open(self.draft(unit));
        let written = file.and_then(|mut file| file.write_all(&printer.bytes).map(|()| file));
        printer.bytes.clear();
        written.or_stop("write a report in", &self.folder)
    }

    fn commit(&mut self, cx: &Context) -> Result<()> {
        let ready = std::mem::take(&mut self.ready);
        self.sync(ready.iter().map(|receipt| self.draft(receipt.unit())).collect())?;
        let (mut folders, mut placed) = (BTreeSet::new(), Vec::new());
        for receipt in ready {
            match self.place(&receipt) {
                Ok(path) => {
                    let above = path
                        .ancestors()
                        .skip(1)
                        .take_while(|above| above.starts_with(&self.folder));
                    folders.extend(above.map(Path::to_owned));
                    placed.push(receipt);
                }
                Err(Fault::Unit(cause)) => {
                    let _ = fs::remove_file(self.draft(receipt.unit()));
                    receipt.fail(cause.by(cx.stage_name()));
                }
                Err(Fault::Run(error)) => return Err(error),
            }
        }
        self.sync(folders)?;
        placed.into_iter().for_each(Receipt::ack);
        Ok(())
    }

    fn sync(&self, paths: BTreeSet<PathBuf>) -> Result<()> {
        let synced = if paths.len() <= Self::FEW {
            paths.iter().try_for_each(|path| files::sync(path))
        } else {
            File::open(&self.folder).and_then(|folder| Ok(rustix::fs::syncfs(folder)?))
        };
        synced.or_stop("sync the reports in", &self.folder)
    }

    fn place(&mut self, receipt: &Receipt) -> Result<PathBuf, Fault> {
        let unit = receipt.unit();
        let name = &unit.label().report;
        let is_below = name.components().all(|part| matches!(part, Component::Normal(_)));
        if !is_below || name.as_os_str().is_empty() {
            return Err(Cause::bad(format!(
                "its report `{}` would not be inside --out",
                Shown::path(name)
            ))
            .into());
        }
        let (stem, path) = self.paths(name);
        self.check_clash(unit, &path)?;
        let is_replay = self.record_files(receipt, &path)?;
        match self.move_into_place(&self.draft(unit), (&stem, &path), is_replay) {
            Err(error) if is_about_the_name(&error) => Err(Cause::bad(format!(
                "its report cannot be called {}: {error}",
                Shown::path(&path)
            ))
            .into()),
            moved => {
                moved.or_stop("write", &path)?;
                self.has_placed = true;
                if self.shape.running == ResultMode::Snapshots {
                    self.own.insert(path.clone());
                } else if !self.shape.source.consumes && self.shape.saved_since.is_none() {
                    self.authors.insert(path.clone(), Author::of(unit));
                }
                Ok(path)
            }
        }
    }

    /// A report's path, without its extension and with it.
    fn paths(&self, name: &Path) -> (PathBuf, PathBuf) {
        let stem = self.folder.join(files::shorten(name));
        let path = with_suffix(&stem, format!(".{}", self.style.format.extension()));
        (stem, path)
    }

    /// Notes which files are in a draft, and says whether the report at `path` has only those.
    fn record_files(&mut self, receipt: &Receipt, path: &Path) -> Result<bool> {
        let (label, draft) = (receipt.unit().label(), self.draft(receipt.unit()));
        if let Some(file) = FileKey::of(label) {
            mark_as_report_of(&draft, file);
            return Ok(is_report_of(path, file));
        }
        let is_summary = self.summary.as_ref().is_some_and(|name| label.report == Path::new(name));
        if !is_summary || !self.shape.source.consumes {
            return Ok(false);
        }
        let earlier = match self.reported.take() {
            None => ReportedFiles::load(path)?,
            own => own,
        };
        let (files, is_running) =
            (receipt.provenance().files, self.shape.running == ResultMode::Snapshots);
        let is_replay =
            !is_running && earlier.as_ref().is_some_and(|old| old.is_within(path, &files));
        let recorded = ReportedFiles::record(earlier, (&draft, path), files, is_running);
        self.reported = Some(recorded.or_stop("write in", &self.folder)?);
        Ok(is_replay)
    }

    /// After a run with no result, an earlier summary must not pass for this run's. But a pipe that
    /// brings nothing may only have lost its writer.
    fn retire_summary(&self) -> Result<()> {
        let is_sure = self.shape.source.consumes || self.shape.flow != Flow::Live;
        let Some(summary) = self.summary.as_ref().filter(|_| is_sure && !self.has_placed) else {
            return Ok(());
        };
        let (stem, path) = self.paths(summary.as_ref());
        match self.set_aside(&stem, &path) {
            Err(error) if error.kind() == ErrorKind::NotFound || is_about_the_name(&error) => {
                Ok(())
            }
            moved => moved.and_then(|()| files::sync(&self.folder)).or_stop("set aside", &path),
        }
    }

    /// Names that come in frames, or from inside an archive, cannot be checked before the run.
    fn check_clash(&self, unit: &Unit, path: &Path) -> Result<(), Cause> {
        let Some(author) = self.authors.get(path) else { return Ok(()) };
        let is_replay = self.shape.branched && *author == Author::of(unit);
        if is_replay || self.style.format.is_same_report(&self.draft(unit), path).unwrap_or(false) {
            return Ok(());
        }
        Err(Cause::bad(format!(
            "its report would replace {}, which is that of {}; name a folder that holds both \
             instead",
            Shown::path(path),
            Shown(&author.name)
        )))
    }

    fn move_into_place(
        &self,
        draft: &Path,
        (stem, path): (&Path, &Path),
        is_replay: bool,
    ) -> io::Result<()> {
        let written = || path.symlink_metadata().and_then(|about| about.modified());
        let is_included =
            self.shape.saved_since.is_some_and(|since| written().is_ok_and(|time| time >= since));
        if !self.shape.source.consumes || self.own.contains(path) || is_included || is_replay {
            files::inherit_mode(draft, path)?;
            return with_parents(path, || fs::rename(draft, path));
        }
        loop {
            match with_parents(path, || rename_new(draft, path)) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists && files::exists(path) => {}
                moved => return moved,
            }
            let is_the_same = self.shape.units == Units::Files
                && self.style.format.is_same_report(draft, path).unwrap_or(false);
            if is_the_same {
                return fs::remove_file(draft);
            }
            match self.set_aside(stem, path) {
                // Another pipeline has just done the same.
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                other => other?,
            }
        }
    }

    /// Keeps an earlier run's report under the time at which it was written.
    fn set_aside(&self, stem: &Path, path: &Path) -> io::Result<()> {
        let about = path.symlink_metadata()?;
        if about.is_dir() {
            return Err(ErrorKind::IsADirectory.into());
        }
        let written = jiff::Timestamp::try_from(about.modified()?).unwrap_or_default();
        let (time, extension) =
            (written.strftime("%Y%m%dT%H%M%SZ").to_string(), self.style.format.extension());
        let numbers =
            std::iter::once(String::new()).chain((2..).map(|number| format!("-{number}")));
        numbers
            .map(|number| {
                rename_new(path, &with_suffix(stem, format!(".{time}{number}.{extension}")))
            })
            .find(|moved| !matches!(moved, Err(error) if error.kind() == ErrorKind::AlreadyExists))
            .unwrap_or(Ok(()))
    }
}

/// Makes the folder of `--out`, durably, unless it is there.
pub(super) fn make_folder(folder: &Path) -> Result<()> {
    if !folder.is_dir() {
        fs::create_dir_all(folder).or_stop("create", folder)?;
        files::sync(&folder.join("..")).or_stop("sync the folder above", folder)?;
    }
    Ok(())
}

/// Whether only this one name is in the way, rather than the disk or the folder.
fn is_about_the_name(error: &io::Error) -> bool {
    use ErrorKind::{AlreadyExists, InvalidFilename, InvalidInput, IsADirectory, NotADirectory};
    matches!(
        error.kind(),
        AlreadyExists | InvalidFilename | InvalidInput | IsADirectory | NotADirectory
    )
}

impl Sink for Reports {
    /// A draft can be dropped.
    fn keeps(&self) -> Keep {
        Keep::Nothing
    }

    fn start(&mut self, cx: &Context) -> Result<()> {
        make_folder(&self.folder)?;
        let drafts = LockedDir::scratch(&self.folder, DRAFTS).or_stop("write in", &self.folder)?;
        self.drafts = drafts.path().to_owned();
        if self.shape.running == ResultMode::Amended && self.shape.saved_since.is_none() {
            // An amendment includes what this run has reported, by the file system's own clock.
            self.shape.saved_since = self.drafts.metadata().and_then(|it| it.modified()).ok();
        }
        self.drafts_owner = Arc::new(Mutex::new(Some(drafts)));
        let owner = self.drafts_owner.clone();
        cx.run.on_exit(move |_| lock(&owner).take().iter().for_each(LockedDir::remove));
        Ok(())
    }

    fn write(&mut self, cx: &Context, msg: Msg) -> Result<()> {
        self.with_drafts(|reports| reports.accept(cx, msg))
    }

    fn idle(&mut self, cx: &Context) -> Result<Duration> {
        self.with_drafts(|reports| reports.commit(cx)).map(|()| Duration::MAX)
    }
}
