//! Calls `spark-submit` with the embedded driver.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use super::spool::{DRIVER, JobFolder, lines};
use crate::base::{Error, OrStop, Result};
use crate::topology::Run;

/// The driver only passes chunks on. Left to itself, its JVM would grow the heap rather than
/// collect them. The user's own options come after these, and so override them.
const THRIFTY_JVM: &str = "-Xms64m -XX:GCTimeRatio=1 ";
const JVM_OPTIONS: &str = "SPARK_SUBMIT_OPTS";

/// A job waits for an executor for as long as it takes, and says so once this has passed.
const SLOW_START: Duration = Duration::from_secs(60);

/// Runs the job that is in `spool`, and leaves its results there.
pub fn run(master: Option<&str>, conf: &[String], spool: &JobFolder, run: &Run) -> Result<()> {
    let log = spool.path("spark.log");
    let output = File::create(&log).or_stop("write", &log)?;
    let mut jvm_options = OsString::from(THRIFTY_JVM);
    jvm_options.push(std::env::var_os(JVM_OPTIONS).unwrap_or_default());
    let mut spark = Command::new("spark-submit")
        .env(JVM_OPTIONS, jvm_options)
        .args(["--name", "tuplekit", "--deploy-mode", "client"])
        .args(master.into_iter().flat_map(|master| ["--master", master]))
        .args(conf.iter().flat_map(|setting| ["--conf", setting]))
        .arg(spool.path(DRIVER))
        .arg(spool.folder())
        .stdin(Stdio::null())
        .stdout(output.try_clone().or_stop("write", &log)?)
        .stderr(output)
        .spawn()
        .map_err(not_started)?;
    let status = wait(&mut spark, spool, run).map_err(not_started)?;
    let log = lines(&log)?;
    log.iter().for_each(|line| run.trace(line));
    if status.success() && spool.is_complete() { Ok(()) } else { Err(failed(status, log)) }
}

fn wait(spark: &mut Child, spool: &JobFolder, run: &Run) -> io::Result<ExitStatus> {
    let started = Instant::now();
    while !spool.has_executor() && spark.try_wait()?.is_none() {
        if started.elapsed() > SLOW_START {
            run.note(
                "submit: Spark has given the job no executor yet; still waiting. Check that the \
                 cluster has workers, with free cores and spark.executor.memory to spare",
            );
            break;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    spark.wait()
}

fn not_started(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => Error::usage(
            "`spark-submit` is not on PATH; `pip install pyspark` brings it, and it needs Java 17",
        ),
        _ => Error::stopped(format!("cannot start `spark-submit`: {error}")),
    }
}

/// Quotes the last errors in Spark's log, without their stack traces.
fn failed(status: ExitStatus, mut log: Vec<String>) -> Error {
    const QUOTED: usize = 3;
    log.retain(|line| {
        !line.starts_with([' ', '\t']) && (line.contains("Error") || line.contains("Exception"))
    });
    let causes = log[log.len().saturating_sub(QUOTED)..].join("\n");
    Error::stopped(format!(
        "the Spark job failed ({status}); -v on a stage shows its log\n{causes}"
    ))
}
