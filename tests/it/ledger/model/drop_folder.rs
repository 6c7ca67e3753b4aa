//! Histories of a drop folder: drops, repeats, copies, corrections, bad files, retries and removals.

use std::fs;
use std::os::unix::fs::MetadataExt;

use super::recount::Content;
use super::trial::Trial;
use crate::ledger::body;

const NAMES: [&str; 2] = ["a.csv", "b.csv"];

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Waiting,
    Bad,
    Counted,
    Repeat,
    Refused,
    Replaced,
    Removed,
}

use Status::{Bad, Counted, Refused, Removed, Repeat, Replaced, Waiting};

struct Arrival {
    name: &'static str,
    content: Content,
    inode: u64,
    status: Status,
    /// The step at which it was last decided on.
    step: usize,
    was_refused: bool,
}

/// The files in the order in which they first came.
#[derive(Default)]
struct History(Vec<Arrival>);

pub fn play(trial: &mut Trial) {
    let (mut history, has_reports) = (History::default(), trial.rng.bool());
    trial.dir.mkdir("in");
    for step in 0..7 {
        history.change(trial);
        let same_name = ["", "replace", "replace", "add"][trial.rng.usize(..4)];
        let same_bytes = ["", "", "skip", "add"][trial.rng.usize(..4)];
        let out = if has_reports { "out" } else { "" };
        let options = [("same-name", same_name), ("same-bytes", same_bytes), ("out", out)];
        let given = options.iter().filter(|(_, value)| !value.is_empty());
        let options = String::from_iter(given.map(|(name, value)| format!(" --{name} {value}")));
        let (_, printed) = trial.run_job("watch in --once --settle 0s", &options);
        if let Some(new) = history.0.iter().position(|file| file.status == Waiting) {
            let has_figures = trial.job.has_figures_for(&history.0[new].content);
            history.0[new].status = history.decide(new, (same_name, same_bytes), has_figures);
            history.0[new].step = step;
            history.0[new].was_refused |= history.0[new].status == Refused;
        }
        let report = |name| trial.dir.read(format!("out/{name}"));
        let tables = Vec::from_iter(trial.dir.list("out").into_iter().map(report).chain([printed]));
        trial.expect_recount(&tables, &history.counted());
        history.check_folders(trial);
    }
    history.check_ledger(trial);
}

impl History {
    /// The places of the files that are `wanted`, the one that was decided on last at the end.
    fn find(&self, wanted: impl Fn(&Arrival) -> bool) -> Vec<usize> {
        let mut found = Vec::from_iter((0..self.0.len()).filter(|&at| wanted(&self.0[at])));
        found.sort_by_key(|&at| self.0[at].step);
        found
    }

    fn counted(&self) -> Vec<(&str, &Content)> {
        let counted = self.0.iter().filter(|file| file.status == Counted);
        counted.map(|file| (file.name, &file.content)).collect()
    }

    /// The manual's table of what becomes of a file.
    fn decide(
        &mut self,
        at: usize,
        (same_name, same_bytes): (&str, &str),
        has_figures: bool,
    ) -> Status {
        let Arrival { name, content, was_refused, .. } = &self.0[at];
        if content.is_bad {
            return Bad;
        }
        let namesake = self.find(|file| file.status == Counted && file.name == *name).pop();
        let has_twin = |files: &[Arrival], status| {
            files
                .iter()
                .any(|file| (file.status, file.name, &file.content) == (status, name, content))
        };
        if let Some(namesake) = namesake {
            let was_passed = at < namesake || has_twin(&self.0[..namesake], Refused);
            if has_twin(&self.0, Counted) {
                return if same_bytes == "add" && same_name != "replace" {
                    Counted
                } else {
                    Repeat
                };
            }
            if same_name.is_empty()
                || has_twin(&self.0, Replaced)
                || was_passed && same_name != "add"
            {
                return Refused;
            }
        }
        let is_copy = has_figures && self.counted().iter().any(|(_, other)| *other == content);
        let is_original = |file: &Arrival| {
            file.status == Replaced && file.content == *content && file.name != *name
        };
        let was_copy = has_figures && *was_refused && self.0.iter().any(is_original);
        match same_bytes {
            "" if is_copy => return Refused,
            "skip" if is_copy || was_copy => return Repeat,
            _ => {}
        }
        if let Some(namesake) = namesake.filter(|_| same_name == "replace") {
            self.0[namesake].status = Replaced;
        }
        Counted
    }

    fn change(&mut self, trial: &mut Trial) {
        let failed = trial.rng.choice(self.find(|file| matches!(file.status, Bad | Refused)));
        let counted = trial.rng.choice(self.find(|file| file.status == Counted));
        match (trial.rng.u8(..10), failed, counted) {
            (0..3, Some(failed), _) => self.retry(trial, failed),
            (3, _, Some(counted)) => self.remove(trial, counted),
            (kind, ..) => {
                if kind == 4 {
                    trial.tell("finished/ is emptied");
                    let _ = fs::remove_dir_all(trial.dir.path("finished"));
                }
                let earlier = trial.rng.choice(&self.0).filter(|_| trial.rng.u8(..5) < 2);
                let content = earlier
                    .map_or_else(|| Content::random(&mut trial.rng), |it| it.content.clone());
                let name = NAMES[trial.rng.usize(..NAMES.len())];
                trial.write(&format!("in/{name}"), &content);
                let inode = trial.dir.path("in").join(name).metadata().unwrap().ino();
                self.0.push(Arrival {
                    name,
                    content,
                    inode,
                    status: Waiting,
                    step: 0,
                    was_refused: false,
                });
            }
        }
    }

    fn retry(&mut self, trial: &mut Trial, at: usize) {
        let (_, name) =
            failed(trial).into_iter().find(|(inode, _)| *inode == self.0[at].inode).unwrap();
        self.0[at].status = Waiting;
        if trial.rng.bool() {
            trial.run(&format!("status in --retry --include {name}"));
        } else {
            trial.tell(format_args!("failed/{name} is moved back"));
            fs::rename(trial.dir.path("failed").join(&name), trial.dir.path("in").join(&name))
                .unwrap();
        }
    }

    /// Takes a file out by its name or its checksum, if either tells it from the others.
    fn remove(&mut self, trial: &mut Trial, at: usize) {
        let Arrival { name, content, .. } = &self.0[at];
        let namesakes = self.find(|file| file.status == Counted && file.name == *name);
        let copies = self.find(|file| file.status == Counted && file.content == *content);
        let (word, mut matches) = if namesakes.iter().all(|at| copies.contains(at)) {
            ((*name).to_owned(), namesakes)
        } else if copies.iter().all(|at| namesakes.contains(at)) {
            (blake3::hash(&content.bytes()).to_hex()[..8].to_owned(), copies)
        } else {
            return;
        };
        trial.run(&format!("ledger st --remove {word}"));
        self.0[matches.pop().unwrap()].status = Removed;
    }

    fn check_folders(&self, trial: &Trial) {
        let has_failed = |file: &&Arrival| matches!(file.status, Bad | Refused);
        let mut expected = Vec::from_iter(self.0.iter().filter(has_failed).map(|file| file.inode));
        expected.sort_unstable();
        let found = failed(trial);
        trial.expect(
            found.iter().map(|(inode, _)| inode).eq(&expected),
            format_args!("failed/ has {found:?}"),
        );
        trial.expect(trial.dir.list("in").is_empty(), "a file is left");
    }

    fn check_ledger(&self, trial: &mut Trial) {
        let (_, totals) = trial.run("ledger st --totals");
        trial.expect_recount(&[totals], &self.counted());
        let entry = |file: &Arrival| {
            let status = match file.status {
                Waiting | Bad => return None,
                Counted => "counted",
                Repeat => "repeat",
                Refused => "refused",
                Replaced => "replaced",
                Removed => "removed",
            };
            Some(format!("{} {status} {}", file.name, blake3::hash(&file.content.bytes())))
        };
        let mut expected = Vec::from_iter(self.0.iter().filter_map(entry));
        let (_, list) = trial.run("ledger st");
        let listed = body(&list).into_iter().map(|row| format!("{} {} {}", row[0], row[1], row[5]));
        let mut listed = Vec::from_iter(listed);
        listed.sort();
        expected.sort();
        trial.expect(listed == expected, format_args!("{list}is not {expected:#?}"));
    }
}

/// The files in `failed/`, in the order of their inodes.
fn failed(trial: &Trial) -> Vec<(u64, String)> {
    let names = trial.dir.list("failed").into_iter().filter(|name| !name.ends_with(".error"));
    let inode = |name: &String| trial.dir.path("failed").join(name).metadata().unwrap().ino();
    let mut files = Vec::from_iter(names.map(|name| (inode(&name), name)));
    files.sort();
    files
}
