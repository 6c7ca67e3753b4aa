//! Four pipelines share one folder, and write a report for each file.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use rustix::fs::{CWD, RenameFlags, renameat_with};

use super::{deadline, kill_one, kills, seeded};
use crate::common::{Pipeline, Sandbox, csv_rows, other_file_system, random_text, report_csv};

/// `WATCH` stands for the source.
const SHAPES: [&[&str]; 4] = [
    &["WATCH then count --out reports"],
    &["WATCH", "tuplekit count --out reports"],
    &["WATCH then split -j 2", "tuplekit count -j 2 --grouping fields:word --out reports"],
    &["WATCH", "tuplekit split", "tuplekit count", "tuplekit summarize --out reports"],
];

struct Trial {
    dir: Sandbox,
    rng: fastrand::Rng,
    watch: String,
    finished: PathBuf,
    /// Each text is unlike any other, so it tells which file it is under any name.
    dropped: Vec<String>,
}

impl Trial {
    fn new(finished: impl Into<PathBuf>, options: &str) -> Self {
        let (dir, finished) = (Sandbox::new().with_deadline(deadline()), finished.into());
        dir.mkdir("source");
        let watch = format!(
            "tuplekit watch source --settle 0s --log log.csv --finished {} {options}",
            finished.display()
        );
        Self { dir, rng: seeded(), watch, finished, dropped: Vec::new() }
    }

    fn start(&self, shape: usize) -> Pipeline {
        let stages: Vec<_> =
            SHAPES[shape].iter().map(|stage| stage.replace("WATCH", &self.watch)).collect();
        self.dir.pipeline(&stages.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// Drops a file, often under a name that has been used before.
    fn drop_file(&mut self) {
        let number = self.dropped.len();
        let words = if self.rng.u8(..10) == 0 { 5_000 } else { self.rng.usize(..200) };
        let text = format!("file{number} {}", random_text(&mut self.rng, words));
        self.dir.write("next", &text);
        // A plain rename could replace a file that a watcher has just put back.
        let (from, flags) = (self.dir.path("next"), RenameFlags::NOREPLACE);
        let place = |name: String| renameat_with(CWD, &from, CWD, self.dir.path(name), flags);
        let reused = format!("source/again{}.txt", self.rng.u8(..3));
        if self.rng.bool() || place(reused).is_err() {
            place(format!("source/{number}.txt")).unwrap();
        }
        self.dropped.push(text);
    }

    fn kill(&mut self, shapes: [usize; 4], kills: usize) {
        let mut pipelines = Vec::from(shapes.map(|shape| (shape, self.start(shape))));
        for _ in 0..kills {
            (0..self.rng.usize(1..10)).for_each(|_| self.drop_file());
            // This pause picks the moment of the kill. Nothing is being waited for.
            std::thread::sleep(Duration::from_micros(self.rng.u64(..60_000)));
            let (shape, pipeline) = pipelines.swap_remove(self.rng.usize(..4));
            kill_one(pipeline, self.rng.usize(..SHAPES[shape].len()));
            pipelines.push((shape, self.start(shape)));
        }
    }

    /// Runs once more, undisturbed, and lists each broken promise.
    fn faults(&self) -> Vec<String> {
        let dir = &self.dir;
        let last_run = format!("{} --once | tuplekit count --out reports", self.watch);
        // Chance alone may kill five watchers over one file. It is then in failed/, to be retried.
        let outcome = dir.run(&last_run);
        assert!(outcome.stderr.lines().all(|line| line.contains("died 5 times")), "{outcome}");
        assert_eq!(dir.run("grep -sL 'died 5 times' failed/*.error").stdout, "");
        dir.ok(&format!("tuplekit status source --retry && {last_run}"));
        let logged: HashSet<_> =
            csv_rows(&dir.read("log.csv")).into_iter().map(|row| row[1].clone()).collect();
        let mut faults = Vec::new();
        let mut missing: HashSet<_> = self.dropped.iter().collect();
        let finished = dir.tree(&self.finished);
        for name in &finished {
            let text = dir.read(self.finished.join(name));
            if !missing.remove(&text) {
                faults.push(format!("{name} is damaged, or is in finished/ twice"));
            }
            if !logged.contains(name) {
                faults.push(format!("{name} is not in the log"));
            }
            let report = std::fs::read_to_string(dir.path(format!("reports/{name}.csv")));
            match report {
                Err(_) => faults.push(format!("{name} has no report")),
                Ok(report) if report == report_csv(&[(name, text)]) => {}
                Ok(_) => faults.push(format!("{name} has a wrong report")),
            }
        }
        faults.extend(missing.iter().map(|text| format!("{text:.10} is not in finished/")));
        for report in dir.list("reports") {
            let name = report.strip_suffix(".csv").unwrap_or_default().to_owned();
            if finished.binary_search(&name).is_err() {
                faults.push(format!("{report} belongs to no finished file"));
            }
        }
        faults
    }
}

fn survives(finished: impl Into<PathBuf>, kills: usize) {
    let mut trial = Trial::new(finished, "");
    trial.kill([0, 1, 2, 3], kills);
    let before_the_last_run = trial.dir.list(&trial.finished).len();
    eprintln!(
        "{kills} kills, {} files, {before_the_last_run} finished under fire",
        trial.dropped.len()
    );
    assert_eq!(trial.faults(), [""; 0]);
}

#[test]
fn every_file_is_finished_once_with_a_right_report() {
    survives("finished", kills());
}

#[test]
fn so_it_is_with_finished_on_another_file_system() {
    survives(other_file_system().path(), kills());
}

/// `--acks 0` lets go of a file once it is in the pipe, which is too early.
#[test]
#[ignore = "slow: it kills until a report is lost"]
fn the_trial_catches_an_early_ack() {
    let mut trial = Trial::new("finished", "--acks 0");
    for round in 1..=20 {
        trial.kill([1, 3, 3, 3], 30);
        let faults = trial.faults();
        if faults.iter().any(|fault| fault.contains("no report")) {
            return eprintln!("{} faults after {} kills", faults.len(), round * 30);
        }
    }
    panic!("600 kills lost no report");
}
