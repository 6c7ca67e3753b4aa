//! Which files are in a report, so that those which a kill has replayed are not in two.
//!
//! A file's own report carries its key in an extended attribute. A total or a sheet has a hidden
//! record beside it, `.NAME.files`, which is replaced just before the report is. So the record has
//! the files of both the old report and the new, each under that report's inode and time.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::fs::{XattrFlags, lgetxattr, lsetxattr};
use serde::{Deserialize, Serialize};

use crate::base::{Error, Fault, OrStop, Result, Shown};
use crate::sys::files;
use crate::topology::{Emit, Run, StageBuilder, Task, Work};
use crate::tuple::{Batch, FileKey, Unit, Units};

const VERSION: u32 = 1;
const ATTRIBUTE: &str = "user.tuplekit.file";

/// Where there are no extended attributes, a replay is known only by giving the same bytes.
pub fn mark_as_report_of(draft: &Path, file: FileKey) {
    let _ = lsetxattr(draft, ATTRIBUTE, &file.to_bytes(), XattrFlags::empty());
}

pub fn is_report_of(report: &Path, file: FileKey) -> bool {
    let mut mark = [0; 8];
    lgetxattr(report, ATTRIBUTE, &mut mark[..]).is_ok() && mark == file.to_bytes()
}

#[derive(Serialize, Deserialize)]
struct RecordFile {
    version: u32,
    #[serde(default)]
    reports: Vec<ReportedFiles>,
}

/// The files in one report that may not have been moved yet.
#[derive(Clone, Serialize, Deserialize)]
pub struct ReportedFiles {
    report: ReportStamp,
    /// Whether the report has no others. A running total has.
    is_all: bool,
    /// Those that each of the latest results added.
    files: Vec<Vec<FileKey>>,
}

/// The inode and the modification time, which a rename leaves as they are.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct ReportStamp(u64, i64, i64);

impl ReportStamp {
    fn of(about: Metadata) -> Self {
        Self(about.ino(), about.mtime(), about.mtime_nsec())
    }
}

fn record_path(report: &Path) -> PathBuf {
    let mut name = std::ffi::OsString::from(".");
    name.extend([report.file_name().unwrap_or_default(), ".files".as_ref()]);
    report.with_file_name(name)
}

impl ReportedFiles {
    /// Those of the latest report called `report` that is still in its folder, under any name.
    pub fn load(report: &Path) -> Result<Option<Self>> {
        let path = record_path(report);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.or_stop("read", &path)?,
        };
        let record: RecordFile =
            serde_json::from_slice(&bytes).map_err(io::Error::from).or_stop("read", &path)?;
        if record.version != VERSION {
            return Err(Error::stopped(format!("{} is from a later tuplekit", Shown::path(&path))));
        }
        let is_there = |known: &Self| {
            let others = fs::read_dir(report.with_file_name(".")).into_iter().flatten().flatten();
            known.is_of(report) || others.into_iter().any(|other| known.is_of(&other.path()))
        };
        Ok(record.reports.into_iter().rfind(is_there))
    }

    fn is_of(&self, report: &Path) -> bool {
        report.symlink_metadata().is_ok_and(|about| ReportStamp::of(about) == self.report)
    }

    /// Whether `report` has nothing but some of `files`. A watcher finishes the files of a total
    /// together, so that is what a kill before then leaves.
    pub fn is_within(&self, report: &Path, files: &[FileKey]) -> bool {
        let (new, mut old) =
            (HashSet::<&FileKey>::from_iter(files), self.files.iter().flatten().peekable());
        self.is_all
            && self.is_of(report)
            && old.peek().is_some()
            && old.all(|file| new.contains(file))
    }

    /// Notes that `draft`, which adds `files`, is about to become `report`.
    pub fn record(
        earlier: Option<Self>,
        (draft, report): (&Path, &Path),
        files: Vec<FileKey>,
        is_running: bool,
    ) -> io::Result<Self> {
        let carried = earlier.iter().filter(|_| is_running).flat_map(|earlier| &earlier.files);
        // A watcher moves what has been acked before it takes so many more.
        let mut later = 0;
        let may_be_unmoved = |group: &Vec<FileKey>| {
            let is_recent = later <= 4 * Units::MOST_FILES_IN_FLIGHT;
            later += group.len();
            is_recent
        };
        let groups =
            std::iter::once(files).chain(carried.cloned()).filter(|group| !group.is_empty());
        let files = groups.take_while(may_be_unmoved).collect();
        let next = Self { report: ReportStamp::of(draft.metadata()?), is_all: !is_running, files };
        let reports = earlier.into_iter().chain([next.clone()]).collect();
        let bytes = serde_json::to_vec(&RecordFile { version: VERSION, reports })?;
        files::replace(&record_path(report), &bytes, 0o666).map(|()| next)
    }
}

/// Keeps the files of an earlier run's running total out of this run's.
#[derive(Clone)]
pub struct SkipReported {
    files: Arc<HashSet<FileKey>>,
    run: Arc<Run>,
    stage: String,
}

impl SkipReported {
    /// Adds the task, before a total whose results replace `report`.
    pub fn prepare(report: &Path, builder: &mut StageBuilder) -> Result<()> {
        if let Some(reported) = ReportedFiles::load(report)? {
            let files = Arc::new(reported.files.into_iter().flatten().collect());
            let (run, stage) = (builder.run.clone(), builder.stage_name().to_owned());
            builder.prepare(Work::parallel(Self { files, run, stage }));
        }
        Ok(())
    }

    fn is_reported(&self, unit: &Unit) -> bool {
        FileKey::of(unit.whole().label()).is_some_and(|file| self.files.contains(&file))
    }
}

impl Task for SkipReported {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        if self.is_reported(unit) { Ok(()) } else { Ok(emit(batch)?) }
    }

    fn seal(&mut self, unit: &Unit, _: &mut Emit) -> Result<(), Fault> {
        if self.is_reported(unit) {
            let (stage, name) = (&self.stage, unit.locate(None));
            self.run.note(format_args!(
                "{stage}: {name}: it is in an earlier report, and is not added again"
            ));
        }
        Ok(())
    }
}
