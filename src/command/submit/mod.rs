//! `submit`: the same chain on Apache Spark.
//!
//! The executors run the chain as far as its first total, or all of it if it has none. Their
//! results are spooled to this machine's disk, and the rest of the chain and the output run here.

mod shard;
mod spark;

use std::ffi::OsString;
use std::fs::File;
use std::io;

pub use shard::{SHARD, run_shard};

use crate::cli::{self, Job, Outcome, ProcessOptions, Step};
use crate::input::Paths;
use crate::topology::Share;
use crate::tuple::{Error, OrStop, Result};
use spark::Spool;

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

/// How many of the steps run on the executors, and whether they end in a total.
fn remote_part(steps: &[Step]) -> (usize, bool) {
    steps
        .iter()
        .position(|step| step.stage.is_total())
        .map_or((steps.len(), false), |total| (total + 1, true))
}

impl Submit {
    pub fn execute(self) -> Result<Outcome, clap::Error> {
        let steps = cli::parse_chain(&mut super::stages(), &self.chain)?;
        let job = refuse_what_cannot_run(&steps)
            .and_then(|()| Job::new(steps.iter(), ProcessOptions::default()));
        Ok(match job {
            Ok(_) if steps.iter().any(|step| step.process.explain.is_some()) => {
                Job::run_chain(&steps)
            }
            Ok(job) => job.execute(|job| self.build(job, &steps)),
            Err(error) => error.within("submit").into(),
        })
    }

    fn build(&self, job: &mut Job, steps: &[Step]) -> Result<()> {
        let (Some(first), Some(last), (_, is_total)) =
            (steps.first(), steps.last(), remote_part(steps))
        else {
            return Ok(());
        };
        // Planned as it would be here, the chain shows its mistakes before the cluster is asked.
        let mut rehearsal = Job::new(steps.iter(), ProcessOptions::default())?;
        rehearsal.share = Some(Share::Merge { from: Default::default() });
        rehearsal.add_chain(steps, None, Vec::new(), true)?;
        let paths = Paths::walk(&first.input.paths, first.input.decoding, &job.setting())?;
        let spool = Spool::fill(self, &paths, is_total, &job.run)
            .map_err(|error| error.within("submit"))?;
        if is_total {
            job.run.add_failures(spool.files("failed").len() as u64);
            job.share = Some(Share::Merge { from: spool.folder.join("rows") });
            let nothing = job.add_source(
                first.name,
                Paths::of(Vec::new(), first.input.decoding),
                Paths::shape(),
            )?;
            let port = job.add_stages(steps, None, vec![nothing], true)?;
            return job.add_output(last, port);
        }
        let join = || {
            let mut all = tempfile::tempfile_in(&spool.folder)?;
            spool.files("frames").iter().try_for_each(|path| {
                io::copy(&mut File::open(path)?, &mut all).and(std::fs::remove_file(path))
            })?;
            io::Seek::rewind(&mut all)?;
            Ok(rustix::stdio::dup2_stdin(all)?)
        };
        join().or_stop("read", &spool.folder)?;
        let frames = crate::frame::Reader::new(Vec::new())?;
        let shape = frames.shape();
        let port = job.add_source(last.name, frames, shape)?;
        job.add_output(last, port)
    }
}

fn refuse_what_cannot_run(steps: &[Step]) -> Result<()> {
    let (remote, _) = remote_part(steps);
    for (index, step) in steps.iter().enumerate() {
        let written =
            step.stage.outputs().first().map(|(option, _)| *option).filter(|_| index < remote);
        let has_stats = step.process.stats || step.process.stats_file.is_some();
        let problem = match written.or(has_stats.then_some("--stats")) {
            _ if step.is_source => {
                format!("`{}` is a source, and a cluster reads only PATHs", step.name)
            }
            Some(option) => format!("{option} belongs to one process, and cannot run on a cluster"),
            None if index == 0
                && (step.input.is_stdin()
                    || step.input.paths.iter().any(|path| path.as_os_str() == "-")) =>
            {
                "a cluster cannot read standard input; name PATHs that every node can see"
                    .to_owned()
            }
            None => continue,
        };
        return Err(Error::usage(problem));
    }
    Ok(())
}
