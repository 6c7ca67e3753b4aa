//! `submit`: the same chain on Apache Spark.
//!
//! The executors run the chain as far as its first total, or all of it if it has none. Their
//! results are spooled to this machine's disk, and the rest of the chain and the output run here.

mod shard;
mod spark;
mod spool;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use shard::{SHARD, run_shard};

use crate::aggregate::ClusterRole;
use crate::cli::{self, InputStage, Job, Outcome, OutputStage, ParsedStage, ProcessOptions};
use crate::frame;
use crate::source::Paths;

use crate::base::{Error, Result, Shown};
use crate::stage::Role;
use shard::remote_part;
use spool::JobFolder;

#[derive(clap::Args)]
#[command(
    about = "Run a chain on Apache Spark",
    long_about = "Run a chain over PATHs on Apache Spark, with the same output and exit codes as \
        here. Files are dealt whole to the executors, so the paths must be visible on every node. \
        It needs `spark-submit`, which `pip install pyspark` brings.",
    after_help = "Examples:
  tuplekit submit --master spark://host:7077 -- count --total /shared/books
  tuplekit submit --conf spark.executor.cores=4 -- count --out /shared/reports /shared/books"
)]
pub struct Submit {
    /// Spark's master [default: as Spark is configured]
    #[arg(long, value_name = "URL")]
    master: Option<String>,

    /// Pass a setting on to Spark; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    conf: Vec<String>,

    /// The chain, as it would be written after `tuplekit`
    #[arg(last = true, required = true, value_name = "STAGE")]
    chain: Vec<OsString>,
}

impl Submit {
    pub fn execute(self) -> Result<Outcome, clap::Error> {
        let parse = || cli::parse_chain(&mut cli::stages(), &self.chain);
        let (steps, rehearsed) = (parse()?, parse()?);
        let job = refuse_what_cannot_run(&steps)
            .and_then(|()| Job::new(steps.iter(), ProcessOptions::default()));
        Ok(match job {
            Ok(_) if steps.iter().any(|step| step.process.explain.is_some()) => {
                Job::run_chain(steps)
            }
            Ok(job) => job.execute(|job| rehearse(rehearsed).and_then(|()| self.build(job, steps))),
            Err(error) => error.within("submit").into(),
        })
    }

    fn build(&self, job: &mut Job, steps: Vec<ParsedStage>) -> Result<()> {
        let (Some(first), Some(last)) = (steps.first(), steps.last()) else { return Ok(()) };
        let (last_name, output) = (last.name, OutputStage::after(last));
        let paths = first.input.walk(&job.surroundings().outputs)?;
        let (_, is_total) = remote_part(&steps);
        let spool = JobFolder::create(&self.chain, &paths, is_total, &job.run)
            .and_then(|spool| {
                spark::run(self.master.as_deref(), &self.conf, &spool, &job.run).map(|()| spool)
            })
            .map_err(|error| error.within("submit"))?;
        for line in spool.messages()? {
            // There is nowhere left to report a failure of standard error.
            let _ = job.run.around_bar(|| writeln!(io::stderr(), "{line}"));
        }
        let link = if is_total {
            // The chain reads nothing here. Its total merges what the executors have sorted.
            job.run.add_failures(spool.failed_tasks()? as u64);
            spool.accounts()?.into_iter().for_each(|account| job.run.add_account(account));
            job.cluster_role = Some(ClusterRole::Merge { from: spool.rows() });
            let nothing = Paths::of(Vec::new(), first.input.reader()?);
            let input = job.add_input(first.name, InputStage::files(nothing, &first.input))?;
            let step = job.add_stages(steps, None, vec![input], true)?;
            job.plan.link(step)
        } else {
            spool.put_frames_on_stdin()?;
            let frames = frame::Reader::new(Vec::new())?;
            let shape = frames.shape();
            job.add_input(last_name, InputStage::new(frames, shape))?
        };
        job.add_output(last_name, output, link)
    }
}

/// Plans the chain as it would be here, so that it shows its mistakes before the cluster is asked.
fn rehearse(steps: Vec<ParsedStage>) -> Result<()> {
    let mut rehearsal = Job::new(steps.iter(), ProcessOptions::default())?;
    rehearsal.cluster_role = Some(ClusterRole::Merge { from: PathBuf::new() });
    rehearsal.add_chain(steps, None, Vec::new(), true)?;
    rehearsal.plan.build(&rehearsal.run).map(drop)
}

/// Whether another process would find something else at `path`.
fn is_private(path: &Path) -> bool {
    ["/dev/stdin", "/dev/fd", "/proc"].iter().any(|own| path.starts_with(own))
        || path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir())
}

fn refuse_what_cannot_run(steps: &[ParsedStage]) -> Result<()> {
    let (remote, _) = remote_part(steps);
    for (index, step) in steps.iter().enumerate() {
        if step.role.is_source() {
            let problem = format!("`{}` is a source, and a cluster reads only PATHs", step.name);
            return Err(Error::Usage(problem));
        }
        if step.role == Role::Sink {
            return Err(Error::Usage(format!(
                "`{0}` cannot take back what a task that is run again has sent; pipe the result \
                 to it, as in `tuplekit submit ... | tuplekit {0}`",
                step.name
            )));
        }
        if index < remote && step.stage.needs_every_file() {
            return Err(Error::usage(
                "`files` and `tfidf` for each file need every file in one process, and a cluster \
                 spreads them over many; run it without `submit`",
            ));
        }
        let remote_file = step.stage.outputs().into_iter().next().filter(|_| index < remote);
        let option = remote_file
            .map(|output| output.option)
            .or(step.process.stats.then_some("--stats"))
            .or(step.process.stats_file.as_ref().map(|_| "--stats-file"))
            .or(step.process.metrics.as_ref().map(|_| "--metrics"));
        if let Some(option) = option {
            let problem = format!("{option} belongs to one process, and cannot run on a cluster");
            return Err(Error::Usage(problem));
        }
        let names_stdin = step.input.paths.iter().any(|path| path.as_os_str() == "-");
        if index == 0 && (step.input.is_stdin() || names_stdin) {
            return Err(Error::usage(
                "a cluster cannot read standard input; name PATHs that every node can see",
            ));
        }
        if let Some(path) = step.input.paths.iter().find(|path| is_private(path)) {
            return Err(Error::usage(format!(
                "{} is a pipe, a device or a descriptor of this process, which a cluster cannot \
                 read; name PATHs that every node can see",
                Shown::path(path)
            )));
        }
    }
    Ok(())
}
