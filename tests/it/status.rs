//! `status`: why is my file still there?

use crate::common::{Sandbox, Signal, csv_rows};

/// The row of `status` for one file, in lower case.
#[track_caller]
fn row(dir: &Sandbox, options: &str, name: &str) -> String {
    let outcome = dir.run(&format!("tuplekit status source --to csv {options}")).expect_code(0);
    let found =
        csv_rows(&outcome.stdout).into_iter().find(|row| row.iter().any(|cell| cell == name));
    found.unwrap_or_else(|| panic!("no row for {name}\n{outcome}")).join(" ").to_lowercase()
}

#[track_caller]
fn assert_says(row: String, key_words: &[&str]) {
    assert!(key_words.iter().all(|word| row.contains(word)), "expected {key_words:?} in {row:?}");
}

fn with_file(name: &str, text: &str) -> Sandbox {
    let dir = Sandbox::new();
    dir.write(format!("source/{name}"), text);
    dir
}

#[test]
fn a_file_is_waiting_or_settling_by_watchs_options() {
    let dir = with_file("a.txt", "w");
    assert_says(row(&dir, "--settle 0s", "a.txt"), &["waiting"]);
    assert_says(row(&dir, "--settle 1h", "a.txt"), &["settling"]);
    assert_says(row(&dir, "--settle 0s --done-marker .done", "a.txt"), &["a.txt.done"]);
}

#[test]
fn an_ignored_file_is_listed_with_its_rule() {
    let dir = with_file("a.part", "w");
    dir.ok("cd source; touch .secret b.log c.csv; mkfifo queue; ln -s nowhere pointer; mkdir sub");
    let cases = [
        ("", "a.part", "*.part"),
        ("", ".secret", "hidden"),
        ("", "queue", "regular"),
        ("", "pointer", "link"),
        ("", "sub", "-r"),
        ("--exclude '*.log'", "b.log", "--exclude"),
        ("--include '*.log'", "c.csv", "--include"),
    ];
    for (options, name, rule) in cases {
        assert_says(row(&dir, options, name), &["ignored", rule]);
    }
}

#[test]
fn a_file_that_is_locked_or_being_written_says_so() {
    let dir = with_file("a.txt", "w");
    let holder = std::fs::File::open(dir.path("source/a.txt")).unwrap();
    holder.lock().unwrap();
    let _writer = dir.open_for_writing("source/b.txt", "w");
    assert_says(row(&dir, "--settle 0s", "a.txt"), &["locked"]);
    assert_says(row(&dir, "--settle 0s", "b.txt"), &["locked", "writing"]);
}

#[test]
fn a_taken_file_is_in_progress_and_then_orphaned() {
    let dir = with_file("a.txt", "w");
    let mut watcher = dir.pipeline(&["tuplekit watch source --settle 0s then count --total"]);
    watcher.wait_until("the claim", || dir.list("source").is_empty());
    assert_says(row(&dir, "", "a.txt"), &["in progress", &watcher.pid(0).to_string()]);
    watcher.signal(0, Signal::KILL);
    watcher.wait();
    assert_says(row(&dir, "", "a.txt"), &["orphaned"]);
}

#[test]
fn it_says_whether_a_watcher_is_running() {
    let dir = with_file("a.txt", "w");
    let status = || dir.run("tuplekit status source 2>&1").expect_code(0).stdout.to_lowercase();
    assert_says(status(), &["no watcher"]);
    let watcher = dir.pipeline(&["tuplekit watch source --settle 0s then count"]);
    watcher.wait_until("the move", || dir.exists("finished/a.txt"));
    assert_says(status(), &["running", &watcher.pid(0).to_string()]);
}

#[test]
fn a_failed_file_shows_its_cause_and_retry_moves_it_back() {
    let dir = Sandbox::new();
    dir.write("source/sub/a.txt", b"caf\xe9");
    let watch = "tuplekit watch source -r --once --settle 0s";
    dir.run(&format!("{watch} then count")).expect_code(1);
    assert_says(row(&dir, "-r", "sub/a.txt"), &["failed", "utf-8"]);

    dir.run("tuplekit status source -r --retry").expect_code(0);
    assert!(dir.tree("failed").is_empty());
    let output = dir.ok(&format!("{watch} --encoding latin1 then count"));
    assert_eq!(output, "file,word,count\nsub/a.txt,café,1\n");
}

#[test]
fn retry_does_not_overwrite_a_newcomer() {
    let dir = with_file("a.txt", "old\0");
    dir.run("tuplekit watch source --once --settle 0s then count").expect_code(1);
    dir.write("source/a.txt", "new");
    dir.run("tuplekit status source --retry");
    assert_eq!(dir.read("source/a.txt"), "new");
    assert!(dir.tree(".").iter().any(|path| dir.read(path) == "old\0"));
}

#[test]
fn it_changes_nothing() {
    let dir = with_file("taken", "w");
    let listing = "ls -lARc --full-time";
    let unchanged = || {
        let before = dir.ok(listing);
        dir.run("tuplekit status source").expect_code(0);
        assert_eq!(dir.ok(listing), before);
    };
    unchanged();
    let watcher = dir.pipeline(&["tuplekit watch source --settle 0s then count --total"]);
    watcher.wait_until("the claim", || dir.list("source").is_empty());
    drop(watcher);
    unchanged();
}

#[test]
fn a_missing_folder_is_named() {
    Sandbox::new().run("tuplekit status nowhere").expect_code(2).expect_stderr(&["nowhere"]);
}

#[test]
#[ignore = "needs root, to make a file that belongs to another user"]
fn it_says_why_another_users_upload_settles_for_longer() {
    let dir = with_file("a.txt", "w");
    let script = "chown 54321 source/a.txt
        setpriv --bounding-set -lease tuplekit status source --to csv";
    assert_says(dir.run(script).expect_code(0).stdout, &["settling", "another user"]);
}

#[test]
fn retry_moves_only_the_files_that_are_selected_and_their_markers() {
    let dir = Sandbox::new();
    for name in ["a.csv", "b.csv", "c.txt"] {
        dir.write(format!("source/{name}"), "\0");
        dir.write(format!("source/{name}.ok"), "");
    }
    dir.run("tuplekit watch source --once --settle 0s --done-marker .ok then count").expect_code(1);
    dir.ok("tuplekit status source --retry --include '*.csv' --exclude 'b*'");
    assert_eq!(dir.list("source"), ["a.csv", "a.csv.ok"]);
    assert_eq!(dir.list("failed").len(), 6);
}

#[test]
fn it_accepts_every_option_of_watch() {
    let dir = with_file("a.txt", "w");
    let help = dir.ok("tuplekit watch --help");
    let options = regex::Regex::new(r"(?m)^ +(?:-\w, )?(--[a-z-]+)").unwrap();
    let options: Vec<_> = options.captures_iter(&help).map(|found| found[1].to_owned()).collect();
    assert!(options.len() > 20, "{help}");
    for option in options {
        let outcome = dir.run(&format!("tuplekit status source {option}"));
        assert!(!outcome.stderr.contains("unexpected argument"), "{outcome}");
    }
    dir.ok("tuplekit status source --once --log log.csv --stats -q --max-record 1M");
    assert_eq!(dir.list("."), ["source"]);
}

#[test]
fn check_exits_1_for_a_file_that_has_failed_or_is_overdue() {
    let dir = with_file("a.txt", "w");
    dir.write("source/ignored.tmp", "");
    let check = |options: &str, code: i32, key_words: &[&str]| {
        let line = dir.run(&format!("tuplekit status source --check {options}")).expect_code(code);
        assert_eq!(line.stdout.lines().count(), 1);
        assert_says(line.stdout, key_words);
    };
    check("", 0, &["OK", "1 file", "no watcher"]);
    check("--max-wait 0s --settle 0s", 1, &["PROBLEM", "a.txt", "waiting"]);
    let watcher = dir.pipeline(&["tuplekit watch source --settle 0s then count --total"]);
    watcher.wait_until("the claim", || !dir.exists("source/a.txt"));
    check("--max-wait 0s", 1, &["a.txt", "in progress"]);
    watcher.stop().expect_code(0);
    check("--max-wait 0s", 0, &["OK", "0 files"]);
    dir.write("source/bad\nname", "\0");
    dir.run("tuplekit watch source --once --settle 0s then count").expect_code(1);
    check("", 1, &["1 file failed", "bad\\nname"]);
}

#[test]
fn runs_that_take_a_file_and_put_it_back_do_not_hide_its_wait() {
    let dir = with_file("a.txt", "w");
    crate::common::wait_for("the file to be overdue", || {
        dir.run("tuplekit watch source --once --settle 0s then count > /dev/full").expect_code(3);
        dir.run("tuplekit status source --check --max-wait 2s").code == 1
    });
}

#[test]
fn check_reports_files_that_wait_in_a_subfolder_and_counts_those_that_are_ignored() {
    let dir = with_file("a.tmp", "w");
    for name in ["client/b.txt", "client/c.tmp", ".git/d", "done/e"] {
        dir.write(format!("source/{name}"), "w");
    }
    let check = |options: &str, code: i32, key_words: &[&str]| {
        let command = format!("tuplekit status source --check {options}");
        assert_says(dir.run(&command).expect_code(code).stdout, key_words);
    };
    let found = ["PROBLEM", "1 file in subfolders", "client/b.txt", "-r", "3 files ignored"];
    check("--finished source/done", 1, &found);
    check("--finished source/done --exclude client", 0, &["OK", "3 files ignored"]);
    check("--finished source/done --exclude 'b.*'", 0, &["OK", "3 files ignored"]);
    check("-r --exclude client", 0, &["OK", "1 file waiting", "3 files ignored"]);
    check("-r", 0, &["OK", "2 files waiting", "2 files ignored"]);
}

#[test]
fn globs_ignore_case() {
    let dir = with_file("SCAN.TXT", "one");
    dir.write("source/ÜBER.txt", "two");
    dir.write("source/other", "three");
    assert_eq!(dir.ok("tuplekit split source --include '*.txt' --exclude 'über*'"), "one\n");
    let watch = "tuplekit watch source --once --settle 0s --include '*.Txt' --exclude 'Üb*'";
    assert_eq!(dir.ok(&format!("{watch} --convert 'scan.*=tr o O' then split")), "One\n");
}

#[test]
fn a_cause_cannot_act_on_the_terminal_that_shows_it() {
    let dir = with_file("a.txt", "w");
    let fail = r"pipe -- sh -c 'printf \\033[2Jgone >&2; exit 1'";
    dir.run(&format!("tuplekit watch source --once --settle 0s --retries 0 then {fail}"))
        .expect_code(1);
    assert_says(dir.read("failed/a.txt.error"), &[r"\u{1b}[2Jgone"]);
}
