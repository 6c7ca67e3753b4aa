//! Many logs at once, and logs that are rotated out of the glob's sight.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use crate::common::{Pipeline, Sandbox};

const LOGS: usize = 600;

fn sorted(text: &str) -> Vec<&str> {
    let mut lines = Vec::from_iter(text.lines());
    lines.sort();
    lines
}

fn each_log(prefixes: &[&str]) -> String {
    let lines =
        prefixes.iter().flat_map(|prefix| (0..LOGS).map(move |log| format!("{prefix}{log}\n")));
    lines.collect()
}

/// Starts `tail` on logs of one line each, and waits for those.
fn follow(dir: &Sandbox, limit: &str) -> Pipeline {
    (0..LOGS).for_each(|log| dir.write(format!("{log}.log"), format!("first-{log}\n")));
    let job =
        format!("bash -c 'ulimit {limit}; exec tuplekit tail \"*.log\" --offsets at --to lines'");
    let tail = dir.pipeline(&[&job]);
    tail.wait_until("the first lines", || tail.stdout().lines().count() == LOGS);
    tail
}

/// Moves each log, and only then writes its last line.
fn rotate_all(dir: &Sandbox, to: impl Fn(usize) -> String) {
    for log in 0..LOGS {
        let name = dir.path(format!("{log}.log"));
        let mut writer = std::fs::File::options().append(true).open(&name).unwrap();
        std::fs::rename(name, dir.path(to(log))).unwrap();
        writer.write_all(format!("last-{log}\n").as_bytes()).unwrap();
    }
}

#[test]
fn the_soft_limit_is_raised_so_that_every_log_is_read_to_its_end() {
    let dir = Sandbox::new().with_deadline(Duration::from_secs(120));
    let tail = follow(&dir, "-Sn 256");
    dir.mkdir("old");
    rotate_all(&dir, |log| format!("old/{log}"));
    tail.wait_until("the last lines", || tail.stdout().lines().count() == 2 * LOGS);
    let output = tail.stop().expect_code(0).expect_silence().stdout;
    assert!(sorted(&output) == sorted(&each_log(&["first-", "last-"])));
}

#[test]
fn past_the_hard_limit_a_log_is_found_again_in_its_folder_and_a_wider_glob_repeats_nothing() {
    let dir = Sandbox::new().with_deadline(Duration::from_secs(120));
    let tail = follow(&dir, "-n 256");
    rotate_all(&dir, |log| format!("{log}.log.1"));
    tail.wait_until("the last lines", || tail.stdout().lines().count() == 2 * LOGS);
    let output = tail.stop().expect_code(0).expect_silence().stdout;
    assert!(sorted(&output) == sorted(&each_log(&["first-", "last-"])));
    for glob in ["*.log", "*.log*"] {
        assert_eq!(
            dir.ok(&format!("tuplekit tail '{glob}' -q --once --offsets at --to lines")),
            ""
        );
    }
}

#[test]
fn a_log_that_goes_while_it_cannot_be_kept_open_is_reported() {
    let dir = Sandbox::new().with_deadline(Duration::from_secs(120));
    let tail = follow(&dir, "-n 256");
    dir.mkdir("old");
    rotate_all(&dir, |log| format!("old/{log}"));
    let accounted = || tail.stdout().matches("last-").count() + tail.stderr().lines().count();
    tail.wait_until("each log to be read or reported", || accounted() == LOGS);
    tail.stop().expect_code(1).expect_stderr(&["lost", "limit on open files"]);
}

#[test]
fn between_runs_a_renamed_log_is_read_on_and_a_replaced_one_is_reported() {
    let dir = Sandbox::new();
    let job = "tuplekit tail app.log --once --offsets at --to lines";
    assert_eq!(dir.ok(&format!("echo a > app.log; {job}")), "a\n");
    let renamed = "echo b >> app.log; mv app.log app.log.1; echo c > app.log";
    assert_eq!(dir.ok(&format!("{renamed}; {job}")), "b\nc\n");
    // This one begins as the first did, and is another log.
    let packed = "echo lost >> app.log; gzip app.log; echo a > app.log";
    dir.run(&format!("{packed}; {job}"))
        .expect_code(1)
        .expect_stdout("a\n")
        .expect_stderr(&["lost", "glob"]);
    assert_eq!(dir.ok(job), "");
}

#[test]
fn an_empty_log_is_read_though_its_first_line_comes_after_its_rotation() {
    let dir = Sandbox::new();
    let mut writer = dir.open_for_writing("a.log", "");
    dir.write("b.log", "ready\n");
    let tail = dir.pipeline(&["tuplekit tail '*.log' --to lines"]);
    tail.wait_for_stdout("ready\n");
    dir.ok("mv a.log a.old; echo moved >> b.log");
    tail.wait_for_stdout("moved\n");
    writer.write_all(b"late\n").unwrap();
    tail.wait_for_stdout("late\n");
}

#[test]
fn many_logs_that_begin_alike_are_each_known_in_their_compressed_copies() {
    let dir = Sandbox::new().with_deadline(Duration::from_secs(120));
    let job = "tuplekit tail '*.log*' --once --offsets at --to lines | grep -v ^0 | sort";
    dir.ok("for n in $(seq 100); do printf '%0300d\\nfirst%d\\n' 0 $n > $n.log; done; touch -d -1min *");
    assert_eq!(dir.ok(job).lines().count(), 100);
    let last = dir.ok(&format!("for log in *.log; do echo last >> $log; done; gzip *.log; {job}"));
    assert_eq!(last, "last\n".repeat(100));
}

#[test]
fn a_backlog_in_several_logs_closes_windows_at_the_pace_of_the_slowest() {
    let dir = Sandbox::new().with_deadline(Duration::from_secs(120));
    dir.ok("for log in a b c; do seq -f \"$log %.0f\" 0 1199 > $log.log; done");
    let job = "env TUPLEKIT_BLOCK_SIZE=64 tuplekit tail '*.log' then summarize --fields k,t --count \
               --window 1m --time t";
    let tail = dir.pipeline(&[job]);
    tail.wait_for_stdout("00:18:00Z,180\n");
    let output = tail.stop().expect_code(0).expect_silence().stdout;
    let last = std::collections::BTreeMap::from_iter(
        output.lines().skip(1).filter_map(|row| row.split_once(',')),
    );
    assert_eq!(Vec::from_iter(last.into_values()), ["180"; 20]);
    let order = dir.pipeline(&["env TUPLEKIT_BLOCK_SIZE=64 tuplekit tail '*.log' --to lines"]);
    order.wait_for_stdout("c 1199\n");
    assert!(order.stdout().find("c 0\n") < order.stdout().find("a 1199\n"));
}

#[test]
fn new_offsets_are_closed_to_others_and_a_private_log_makes_a_private_report() {
    let dir = Sandbox::new();
    let job = "umask 022; tuplekit tail app.log --once --offsets at then count --out out";
    dir.ok(&format!("echo secret > app.log; chmod 600 app.log; {job}"));
    let mode = |name| dir.path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(["at", "at/offsets.json", "out/total.csv"].map(mode), [0o700, 0o600, 0o600]);
    dir.ok(&format!("chmod 750 at; chmod 640 at/*; echo more >> app.log; {job}"));
    assert_eq!(["at", "at/offsets.json"].map(mode), [0o750, 0o640]);
}
