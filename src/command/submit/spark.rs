//! Calls `spark-submit` with the embedded driver, and holds what comes back.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::json;

use super::Submit;
use super::shard::{Dealt, escaped};
use crate::input::Paths;
use crate::sys::locked_dir::LockedDir;
use crate::topology::Run;
use crate::tuple::{Error, OrStop, Result};

const DRIVER: &str = include_str!("driver.py");

/// A temporary folder with one subfolder for each kind of result, and a file in it for each task.
pub struct Spool {
    pub folder: PathBuf,
}

impl Spool {
    /// Runs the job, and repeats what tuplekit said on the executors.
    pub fn fill(submit: &Submit, paths: &Paths, is_total: bool, run: &Run) -> Result<Self> {
        let temporary = crate::sys::files::resolve(&std::env::temp_dir());
        let scratch =
            LockedDir::scratch(&temporary, "tuplekit-").or_stop("write in", &temporary)?;
        let spool = Self { folder: scratch.path().to_owned() };
        run.on_exit(move |_| scratch.remove());
        let path = |name| spool.folder.join(name);
        let prepare = || {
            let (chain, files) = (
                Vec::from_iter(submit.chain.iter().map(escaped)),
                Vec::from_iter(paths.entries().iter().map(Dealt::new)),
            );
            let job = json!({"chain": chain, "directory": escaped(std::env::current_dir()?), "files": files, "is_total": is_total});
            fs::write(path("job.json"), job.to_string())?;
            fs::write(path("driver.py"), DRIVER)?;
            fs::copy(std::env::current_exe()?, path("tuplekit"))?;
            let log = File::create(path("spark.log"))?;
            Ok((log.try_clone()?, log))
        };
        let (output, errors) = prepare().or_stop("write in", &spool.folder)?;

        let mut command = Command::new("spark-submit");
        command
            .args(["--name", "tuplekit", "--deploy-mode", "client", "--files"])
            .arg(path("tuplekit"));
        command.args(submit.master.iter().flat_map(|master| ["--master", master]));
        command.args(submit.conf.iter().flat_map(|setting| ["--conf", setting]));
        let status = command
            .arg(path("driver.py"))
            .arg(&spool.folder)
            .stdin(Stdio::null())
            .stdout(output)
            .stderr(errors)
            .status();
        let status = status.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Error::usage("`spark-submit` is not on PATH; `pip install pyspark` brings it, and it needs Java 17"),
            _ => Error::stopped(format!("cannot start `spark-submit`: {error}")),
        })?;
        lines(&path("spark.log")).for_each(|line| run.trace(line));
        if !status.success() || !path("done").exists() {
            let causes = lines(&path("spark.log")).filter(|line| {
                !line.starts_with([' ', '\t'])
                    && (line.contains("Error") || line.contains("Exception"))
            });
            let causes = Vec::from_iter(causes);
            return Err(Error::stopped(format!(
                "the Spark job failed ({status}); -v shows its whole log\n{}",
                causes[causes.len().saturating_sub(3)..].join("\n")
            )));
        }
        for line in spool.files("log").iter().flat_map(|path| lines(path)) {
            run.warn(line.strip_prefix("tuplekit: ").unwrap_or(&line));
        }
        Ok(spool)
    }

    /// The files of one kind, in the order of their tasks.
    pub fn files(&self, kind: &str) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(
            fs::read_dir(self.folder.join(kind))
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path()),
        );
        files.sort();
        files
    }
}

fn lines(path: &Path) -> impl Iterator<Item = String> + use<> {
    let lines = File::open(path)
        .into_iter()
        .flat_map(|file| BufReader::new(file).split(b'\n').map_while(io::Result::ok));
    lines.map(|line| String::from_utf8_lossy(&line).into_owned())
}
