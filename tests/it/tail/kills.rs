//! A writer logs numbered lines and logrotate rotates them, while the reader is killed at random.
//!
//! `CRASH_SEED` chooses the victims and the pauses, and `CRASH_KILLS` is the number of kills.

use std::collections::HashSet;
use std::io::Write;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use crate::common::{Sandbox, Signal, csv_rows, wait_for};

const TAIL: &str = "tuplekit tail 'logs/app.log*' --offsets offsets";
const COUNT: &str = "count --by line --state totals";
/// On a machine that is very busy, a source may give up on its reader's start. That loses nothing.
const STARVED: &str = "no reader connected";

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// These pauses pick moments. Nothing is being waited for.
fn pause(rng: &mut fastrand::Rng, most_ms: u64) {
    std::thread::sleep(Duration::from_micros(rng.u64(..1000 * most_ms)));
}

/// Tells the other threads to end, even if the test panics.
struct Running<'a>(&'a AtomicBool);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.store(false, SeqCst);
    }
}

fn write_lines(dir: &Sandbox, is_running: &AtomicBool, mut rng: fastrand::Rng) {
    for number in (0..).take_while(|_| is_running.load(SeqCst)) {
        let log = std::fs::File::options().append(true).create(true).open(dir.path("logs/app.log"));
        log.unwrap().write_all(format!("line {number}.\n").as_bytes()).unwrap();
        pause(&mut rng, 3);
    }
}

fn kill_readers(dir: &Sandbox, rotations: &AtomicUsize, mut rng: fastrand::Rng) {
    let (chained, piped) = (format!("{TAIL} then {COUNT}"), format!("tuplekit {COUNT}"));
    let shapes: [&[&str]; 2] = [&[&chained], &[TAIL, &piped]];
    let saved = || std::fs::read(dir.path("offsets/offsets.json")).ok();
    for _ in 0..setting("CRASH_KILLS", 20) {
        let (shape, before) = (shapes[rng.usize(..2)], saved());
        let mut pipeline = dir.pipeline(shape);
        if rng.bool() {
            pipeline.wait_until("progress", || {
                saved() != before || pipeline.stderr().contains(STARVED)
            });
        }
        pause(&mut rng, 300);
        let victim = rng.usize(..shape.len());
        let was_running = pipeline.is_running(victim);
        pipeline.signal(victim, Signal::KILL);
        let outcome = pipeline.wait();
        assert!(was_running || outcome.stderr.contains(STARVED), "it ended by itself\n{outcome}");
        assert!(!outcome.stderr.contains("app.log"), "{outcome}");
        let until = rotations.load(SeqCst) + if rng.u8(..5) == 0 { 3 } else { 0 };
        wait_for("more rotations", || rotations.load(SeqCst) >= until);
    }
}

fn trial(compression: &str) {
    let (dir, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(setting("CRASH_SEED", 1)));
    let log = dir.path("logs/app.log");
    dir.write(&log, "");
    for method in ["nocreate", "copytruncate"] {
        let rules = format!("{method}\n{compression}\nrotate 2000\nmissingok\n");
        dir.write(method, format!("{} {{\n{rules}}}\n", log.display()));
    }
    let (is_running, rotations) = (AtomicBool::new(true), AtomicUsize::new(0));
    let (writer, killer) = (rng.fork(), rng.fork());
    std::thread::scope(|scope| {
        let _running = Running(&is_running);
        scope.spawn(|| write_lines(&dir, &is_running, writer));
        scope.spawn(|| {
            while is_running.load(SeqCst) {
                let method = if rng.bool() { "nocreate" } else { "copytruncate" };
                dir.run(&format!("PATH=$PATH:/usr/sbin logrotate -f -s status {method}"))
                    .expect_code(0);
                rotations.fetch_add(1, SeqCst);
                pause(&mut rng, 300);
            }
        });
        kill_readers(&dir, &rotations, killer);
    });

    let rows = csv_rows(&dir.ok(&format!("{TAIL} --once then {COUNT}"))).split_off(1);
    assert_eq!(rows.iter().find(|row| row[1] != "1"), None, "a line was counted twice");
    // Lines that came between a copy and its truncation are in no file, and may be counted or not.
    let counted: HashSet<_> = rows.iter().map(|row| &*row[0]).collect();
    let in_files =
        dir.ok("for log in logs/*; do gzip -cdf $log; echo; done | grep -x 'line .*\\.'");
    assert_eq!(in_files.lines().find(|line| !counted.contains(line)), None, "a line was lost");
    let (in_files, rotations) = (in_files.lines().count(), rotations.load(SeqCst));
    eprintln!("{rotations} rotations, {in_files} lines in the files, {} counted", counted.len());
}

#[test]
#[ignore = "needs logrotate"]
fn every_line_is_counted_once_when_files_are_compressed_at_once() {
    trial("compress");
}

#[test]
#[ignore = "needs logrotate"]
fn every_line_is_counted_once_when_files_are_compressed_a_rotation_later() {
    trial("compress\ndelaycompress");
}
