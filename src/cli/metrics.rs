//! `--metrics`: a file in Prometheus's text format, for node_exporter's textfile collector.
//!
//! A run takes up the counters and times that it finds in the file, so that a job from cron looks
//! like one that never stops.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::base::{OrStop, Result, SourceBacklog};
use crate::sys::{files, lock};
use crate::topology::{Run, Stats};

const PERIOD: Duration = Duration::from_secs(10);
/// What a run that was killed is taken to have exited with, as a shell reports SIGKILL.
const KILLED: f64 = 137.0;

/// A metric's name after `tuplekit_`, and its help. One that ends in `_total` is a counter.
type Metric = (&'static str, &'static str);

const FINISHED: Metric = ("units_finished_total", "Files and ranges of messages that were acked.");
const FAILED: Metric = ("units_failed_total", "Units that were given up, and losses of input.");
const ROWS: Metric = ("rows_total", "Lines, messages or rows that were read.");
const BAD_ROWS: Metric = ("bad_rows_total", "Bad rows that were left out.");
const AMENDED: Metric = ("windows_amended_total", "Results for windows that had closed before.");
const WAITING: Metric = ("files_waiting", "Files that have arrived and are not finished.");
const OLDEST: Metric =
    ("oldest_file_age_seconds", "How long the oldest of those files has waited.");
const BEHIND: Metric = ("log_behind_bytes", "Bytes of logs that are not acked.");
const LAG: Metric = ("partition_lag_messages", "Offsets of a partition that are not acked.");
const LAST_UNIT: Metric =
    ("last_unit_timestamp_seconds", "When a unit was last finished, or else the first run began.");
const RUNNING: Metric = ("running", "Whether a run was under way when this was written.");
const LAST_RUN: Metric = ("last_run_timestamp_seconds", "When the last run ended.");
const EXIT_CODE: Metric = ("last_run_exit_code", "How the last run ended; 137 if it was killed.");

/// The file of one run. Clones share it.
#[derive(Clone)]
pub struct MetricsFile(Arc<Mutex<MetricsWriter>>);

struct MetricsWriter {
    path: PathBuf,
    run: Arc<Run>,
    stats: Option<Stats>,
    /// The counters as the run found them, and the latest of the other values.
    values: HashMap<String, f64>,
    finished: u64,
    has_ended: bool,
    /// Whether the file is known to be one of metrics. A run that is refused leaves any other alone.
    is_own: bool,
}

fn seconds(time: SystemTime) -> f64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() as f64
}

impl MetricsFile {
    /// Reads what earlier runs have left at `path`.
    pub fn new(path: PathBuf, run: Arc<Run>) -> Self {
        run.metrics.are_wanted.store(true, Relaxed);
        let about = path.metadata().ok().filter(|about| about.is_file());
        let earlier = about.as_ref().and_then(|_| std::fs::read_to_string(&path).ok());
        let sample = |line: &str| {
            let name = line.strip_prefix("tuplekit_")?.split_once('{')?.0;
            Some((name.to_owned(), line.rsplit_once(' ')?.1.parse().ok()?))
        };
        let mut values: HashMap<_, f64> =
            earlier.unwrap_or_default().lines().filter_map(sample).collect();
        if values.get(RUNNING.0) == Some(&1.0) {
            let last_sign = about.and_then(|about| about.modified().ok()).map_or(0.0, seconds);
            values.extend([(LAST_RUN.0.to_owned(), last_sign), (EXIT_CODE.0.to_owned(), KILLED)]);
        }
        let is_own = values.contains_key(RUNNING.0);
        values.entry(LAST_UNIT.0.to_owned()).or_insert(seconds(SystemTime::now()));
        let writer =
            MetricsWriter { path, run, stats: None, values, finished: 0, has_ended: false, is_own };
        Self(Arc::new(Mutex::new(writer)))
    }

    /// Writes the file now, and from then on every ten seconds.
    pub fn start(&self, stats: Stats) -> Result<()> {
        let mut writer = lock(&self.0);
        writer.stats = Some(stats);
        writer.write()?;
        writer.is_own = true;
        let shared = self.0.clone();
        writer.run.background("metrics", move || {
            let mut was_written = true;
            loop {
                std::thread::sleep(PERIOD);
                let mut writer = lock(&shared);
                let written = if writer.has_ended { return } else { writer.write() };
                if std::mem::replace(&mut was_written, written.is_ok()) {
                    written.unwrap_or_else(|error| writer.run.warn(error));
                }
            }
        })
    }

    /// Writes the file for the last time.
    pub fn finish(&self, exit_code: u8) {
        let mut writer = lock(&self.0);
        let ending = [(LAST_RUN.0, seconds(SystemTime::now())), (EXIT_CODE.0, exit_code.into())];
        writer.values.extend(ending.map(|(name, value)| (name.to_owned(), value)));
        writer.has_ended = true;
        if writer.is_own {
            writer.write().unwrap_or_else(|error| writer.run.warn(error));
        }
    }
}

impl MetricsWriter {
    fn write(&mut self) -> Result<()> {
        let (finished, rows) = self.stats.as_ref().map_or((0, 0), Stats::acked_and_emitted);
        if std::mem::replace(&mut self.finished, finished) < finished {
            self.values.insert(LAST_UNIT.0.to_owned(), seconds(SystemTime::now()));
        }
        let (metrics, saved) =
            (&self.run.metrics, |metric: Metric| self.values.get(metric.0).copied());
        let counters = [
            (FINISHED, finished),
            (FAILED, self.run.failures()),
            (ROWS, rows),
            (BAD_ROWS, metrics.bad_rows.load(Relaxed)),
            (AMENDED, metrics.amended_windows.load(Relaxed)),
        ];
        let counters =
            counters.map(|(metric, count)| (metric, saved(metric).unwrap_or(0.0) + count as f64));
        let times = [LAST_UNIT, LAST_RUN, EXIT_CODE].map(|metric| Some((metric, saved(metric)?)));
        let own = counters.into_iter().chain(times.into_iter().flatten());
        let own = own.chain([(RUNNING, f64::from(!self.has_ended))]);
        let mut samples = Vec::from_iter(own.map(|(metric, value)| (metric, String::new(), value)));
        for (source, backlog) in metrics.backlogs() {
            let source = format!(",source={}", quoted(&source));
            match backlog {
                SourceBacklog::Files { count, oldest } => samples.extend([
                    (WAITING, source.clone(), count as f64),
                    (OLDEST, source, oldest.as_secs() as f64),
                ]),
                SourceBacklog::LogBytes(bytes) => samples.push((BEHIND, source, bytes as f64)),
                SourceBacklog::Partition { topic, number, messages } => {
                    let labels =
                        format!("{source},topic={},partition=\"{number}\"", quoted(&topic));
                    samples.push((LAG, labels, messages as f64));
                }
            }
        }
        // The collector joins all the files of its folder, so each must have series of its own.
        let pipeline = quoted(&self.path.file_stem().unwrap_or_default().to_string_lossy());
        save(&self.path, render(&pipeline, samples).as_bytes())
    }
}

fn render(pipeline: &str, mut samples: Vec<(Metric, String, f64)>) -> String {
    samples.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
    let (mut text, mut last) = (String::new(), "");
    for ((name, help), labels, value) in samples {
        if std::mem::replace(&mut last, name) != name {
            let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
            let _ = writeln!(text, "# HELP tuplekit_{name} {help}\n# TYPE tuplekit_{name} {kind}");
        }
        let _ = writeln!(text, "tuplekit_{name}{{pipeline={pipeline}{labels}}} {value}");
    }
    text
}

fn quoted(label: &str) -> String {
    format!("\"{}\"", label.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n"))
}

/// Replaces a file of figures whole, so that a reader never sees half of it. A device or a link is
/// written through instead.
pub(super) fn save(path: &Path, figures: &[u8]) -> Result<()> {
    if path.symlink_metadata().is_ok_and(|about| !about.is_file()) {
        return std::fs::write(path, figures).or_stop("write", path);
    }
    files::replace(path, figures, 0o666).or_stop("write", path)
}
