//! `shard`: what an executor runs. The driver and this binary come from one build, so it is no
//! part of the public interface.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::aggregate::ClusterRole;
use crate::cli::{
    self, InputStage, Job, Outcome, OutputOptions, OutputStage, ParsedStage, ProcessOptions,
};
use crate::frame::{escape, unescape};
use crate::source::{InputFile, Paths};

use crate::base::{Error, OrStop, Result};
use crate::topology::Account;
use crate::write::Format;

pub const SHARD: &str = "shard";

#[derive(Deserialize)]
struct ShardSpec {
    chain: Vec<String>,
    directory: String,
    files: Vec<Dealt>,
    share: Option<ClusterRole>,
}

/// A file as the driver deals it.
#[derive(Serialize, Deserialize)]
pub struct Dealt {
    path: String,
    report: String,
    trouble: Option<String>,
    size: u64,
}

/// How many of the steps run on the executors, and whether they end in a total.
pub fn remote_part(steps: &[ParsedStage]) -> (usize, bool) {
    steps
        .iter()
        .position(|step| step.stage.is_total())
        .map_or((steps.len(), false), |total| (total + 1, true))
}

pub fn escaped(text: impl AsRef<OsStr>) -> String {
    escape(text.as_ref().as_bytes())
}

fn unescaped(text: &str) -> OsString {
    OsString::from_vec(unescape(text))
}

impl Dealt {
    pub fn new(entry: &InputFile) -> Self {
        let size = entry.path.metadata().map_or(0, |about| about.len());
        Self {
            path: escaped(&entry.path),
            report: escaped(&entry.report),
            trouble: entry.trouble.clone(),
            size,
        }
    }

    fn entry(self) -> InputFile {
        InputFile {
            path: unescaped(&self.path).into(),
            report: unescaped(&self.report).into(),
            trouble: self.trouble,
        }
    }
}

/// Does what the file at `path` orders, and leaves its account beside it, in a file `ended`.
/// Without that, the driver takes no exit code for a result.
pub fn run_shard(path: &Path) -> Result<Outcome> {
    let (outcome, account) = execute(path)?;
    let ended = path.with_file_name("ended");
    let account = serde_json::to_vec(&account.since(&Account::default())).unwrap_or_default();
    std::fs::write(&ended, account).or_stop("write", &ended)?;
    Ok(outcome)
}

fn execute(path: &Path) -> Result<(Outcome, Account)> {
    let order = std::fs::read(path).and_then(|json| Ok(serde_json::from_slice(&json)?));
    let ShardSpec { chain, directory, files, share } = order.or_stop("read", path)?;
    // A node that lacks the folder can still read absolute paths, and fails others by name.
    let _ = std::env::set_current_dir(unescaped(&directory));
    let chain = Vec::from_iter(chain.iter().map(|word| unescaped(word)));
    let mut steps = cli::parse_chain(&mut cli::stages(), &chain).map_err(Error::usage)?;
    let (remote, is_total) = remote_part(&steps);
    steps.iter_mut().for_each(|step| step.output = OutputOptions::to(Some(Format::Frames)));
    let mut job = Job::new(steps.iter(), ProcessOptions::default())?;
    // Only now, since options of the process may be given on any stage.
    steps.truncate(remote);
    job.cluster_role = share;
    let run = job.run.clone();
    let outcome = job.execute(|job| {
        let paths =
            Paths::of(files.into_iter().map(Dealt::entry).collect(), steps[0].input.reader()?);
        let input = job.add_input(steps[0].name, InputStage::files(paths, &steps[0].input))?;
        let (last, output) = (steps[remote - 1].name, OutputStage::after(&steps[remote - 1]));
        let step = job.add_stages(steps, None, vec![input], false)?;
        if is_total { Ok(()) } else { job.add_output(last, output, job.plan.link(step)) }
    });
    Ok((outcome, run.account()))
}
