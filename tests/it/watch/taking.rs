//! Which files are taken, and when.

use std::io::Write;
use std::time::{Duration, Instant};

use super::{ONCE, WATCH, await_a_scan, inbox};
use crate::common::{Sandbox, Signal, counts_csv, report_csv};

fn append(dir: &Sandbox, name: &str, text: &str) {
    dir.ok(&format!("printf '{text}' >> {name}"));
}

#[test]
fn a_new_files_rows_appear_while_the_source_runs() {
    for stages in
        [&["tuplekit watch source", "tuplekit count"][..], &[&format!("{WATCH} then count")]]
    {
        let dir = inbox(&[("b.txt", "first")]);
        let pipeline = dir.pipeline(stages);
        pipeline.wait_for_stdout("b.txt,first,1\n");
        dir.deliver("source/a.txt", "second");
        pipeline.wait_for_stdout("a.txt,second,1\n");
        pipeline.wait_until("the moves", || dir.list("finished") == ["a.txt", "b.txt"]);
        pipeline.stop().expect_code(0).expect_silence();
    }
}

#[test]
fn once_waits_for_files_that_are_settling() {
    let dir = inbox(&[("a.txt", "fresh")]);
    let output = dir.ok("tuplekit watch source --once then count");
    assert_eq!(output, report_csv(&[("a.txt", "fresh")]));
}

#[test]
fn a_writer_that_appends_in_bursts_is_counted_once_and_whole() {
    let dir = inbox(&[]);
    let pipeline = dir.pipeline(&["tuplekit watch source --settle 2s then count"]);
    // The bursts outlast the settle time, and each pause is far shorter.
    dir.ok("for burst in {1..25}; do echo burst >> source/a.txt; sleep 0.1; done");
    pipeline.wait_until("the move", || dir.exists("finished/a.txt"));
    pipeline.stop().expect_code(0).expect_stdout("file,word,count\na.txt,burst,25\n");
    assert_eq!(dir.list("finished"), ["a.txt"]);
}

#[test]
fn once_leaves_a_file_that_keeps_changing() {
    let dir = inbox(&[("busy", ""), ("calm", "w")]);
    let mut pipeline = dir.pipeline(&["tuplekit watch source --once --settle 1500ms then count"]);
    crate::common::wait_for("the run to end", || {
        append(&dir, "source/busy", "more ");
        pipeline.has_ended()
    });
    pipeline.finish().expect_code(0).expect_stdout(&report_csv(&[("calm", "w")]));
    assert_eq!(dir.list("source"), ["busy"]);
}

#[test]
fn a_file_that_is_open_for_writing_is_left_until_it_is_closed() {
    let dir = inbox(&[]);
    let mut writer = dir.open_for_writing("source/a.txt", "half");
    let pipeline = dir.pipeline(&[&format!("{WATCH} then count")]);
    await_a_scan(&dir, &pipeline);
    assert!(dir.exists("source/a.txt"));
    writer.write_all(b"way").unwrap();
    drop(writer);
    pipeline.wait_until("the move", || dir.exists("finished/a.txt"));
    pipeline.stop().expect_code(0).expect_stdout(&report_csv(&[("a.txt", "halfway")]));
}

#[test]
fn a_locked_file_is_left_and_then_taken_with_no_further_event() {
    for call in ["flock", "lockf"] {
        let dir = inbox(&[("a.txt", "w")]);
        // Opened only for reading, and kept open: nothing but the lock changes.
        let mut holder = dir.pipeline(&[&format!(
            r#"python3 -uc 'from fcntl import *; f = open("source/a.txt")
{call}(f, LOCK_SH); print("locked"); input(); {call}(f, LOCK_UN); input()'"#
        )]);
        holder.wait_for_stdout("locked");
        let pipeline = dir.pipeline(&[&format!("{WATCH} then count")]);
        await_a_scan(&dir, &pipeline);
        assert!(dir.exists("source/a.txt"), "{call}");
        holder.feed("\n");
        pipeline.wait_until("the move", || dir.exists("finished/a.txt"));
        pipeline.stop().expect_code(0).expect_stdout(&report_csv(&[("a.txt", "w")]));
    }
}

#[test]
fn an_upload_under_a_temporary_name_is_taken_under_its_final_one() {
    let dir = inbox(&[("a.txt.part", "half")]);
    let pipeline = dir.pipeline(&[&format!("{WATCH} then count")]);
    await_a_scan(&dir, &pipeline);
    dir.ok("printf way >> source/a.txt.part; mv source/a.txt.part source/a.txt");
    pipeline.wait_until("the move", || dir.exists("finished/a.txt"));
    pipeline.stop().expect_code(0).expect_stdout(&report_csv(&[("a.txt", "halfway")]));
}

#[test]
fn the_change_time_decides_and_not_the_modification_time() {
    let dir = inbox(&[]);
    let start = Instant::now();
    dir.ok("echo w | tee old future; touch -d 2001-01-01 old; touch -d 2101-01-01 future");
    let output =
        dir.ok("mv old future source; tuplekit watch source --once --settle 300ms then count");
    assert_eq!(output, report_csv(&[("future", "w"), ("old", "w")]));
    assert!(start.elapsed() > Duration::from_millis(250), "the old file did not settle");
}

#[test]
fn temporary_names_are_passed_over_unless_included() {
    let temporary =
        [".a", "a.crdownload", "a.filepart", "a.part", "a.partial", "a.tmp", "a~", "~$a.docx"];
    let dir = inbox(&temporary.map(|name| (name, "w")));
    assert_eq!(dir.ok(&format!("{ONCE} then count")), "file,word,count\n");
    assert!(temporary.iter().all(|name| dir.exists(format!("source/{name}"))));
    assert_eq!(
        dir.ok(&format!("{ONCE} --include '*.tmp' then count")),
        report_csv(&[("a.tmp", "w")])
    );
}

#[test]
fn litter_is_passed_over() {
    let litter = ["Thumbs.db", "sub/Desktop.ini", "__MACOSX/a.txt", "sub/@eaDir/a.txt"];
    let dir = inbox(&litter.map(|name| (name, "w")));
    dir.write("source/sub/a.txt", "w");
    assert_eq!(dir.ok(&format!("{ONCE} -r then count")), report_csv(&[("sub/a.txt", "w")]));
    assert!(litter.iter().all(|name| dir.exists(format!("source/{name}"))));
}

#[test]
fn a_wide_include_does_not_ask_for_temporary_names() {
    let dir = inbox(&[("log-1", "w"), ("log-2.part", "half"), (".log-3", "half")]);
    assert_eq!(
        dir.ok(&format!("{ONCE} --include '*log-*' then count")),
        report_csv(&[("log-1", "w")])
    );
}

#[test]
fn include_and_exclude_choose_the_files() {
    let dir = inbox(&[("a.txt", "w"), ("b.log", "w"), ("c.csv", "w"), ("draft.txt", "w")]);
    dir.ok(&format!("{ONCE} --include '*.txt' --include '*.log' --exclude 'draft*' then count"));
    assert_eq!(dir.list("finished"), ["a.txt", "b.log"]);
    assert_eq!(dir.list("source"), ["c.csv", "draft.txt"]);
}

#[test]
fn only_regular_files_are_taken() {
    let dir = inbox(&[("empty", ""), ("sub/deep", "w"), ("z.txt", "w")]);
    dir.ok(
        "echo outside > target; cd source; mkfifo fifo; ln -s nowhere dangling; ln -s ../target \
        link",
    );
    dir.ok(&format!("{ONCE} then count --out reports"));
    assert_eq!(dir.list("finished"), ["empty", "z.txt"]);
    assert_eq!(dir.list("source"), ["dangling", "fifo", "link", "sub"]);
    assert_eq!(dir.read("reports/empty.csv"), "file,word,count\n");
}

#[test]
fn recursion_keeps_the_path_below_the_folder() {
    let dir = inbox(&[("x/y/a.txt", "w"), ("a.txt", "v"), (".git/config", "hidden")]);
    dir.ok("mkdir outside; echo no > outside/f; ln -s ../outside source/link");
    let pipeline = dir.pipeline(&[&format!("{WATCH} -r"), "tuplekit count --out reports"]);
    pipeline.wait_until("the first files", || dir.tree("finished").len() == 2);
    dir.mkdir("source/new");
    dir.deliver("source/new/b.txt", "u");
    pipeline.wait_until("the new folder", || dir.exists("finished/new/b.txt"));
    pipeline.stop().expect_code(0);
    assert_eq!(dir.tree("finished"), ["a.txt", "new/b.txt", "x/y/a.txt"]);
    assert_eq!(dir.read("reports/x/y/a.txt.csv"), report_csv(&[("x/y/a.txt", "w")]));
}

#[test]
fn a_done_marker_releases_its_file_and_moves_with_it() {
    let dir =
        inbox(&[("a.txt", "w"), ("a.txt.done", "marker"), ("b.txt", "x"), ("c.txt.done", "")]);
    let output = dir.ok(&format!("{ONCE} --done-marker .done then count"));
    assert_eq!(output, report_csv(&[("a.txt", "w")]));
    assert_eq!(dir.list("finished"), ["a.txt", "a.txt.done"]);
    assert_eq!(dir.list("source"), ["b.txt", "c.txt.done"]);
}

#[test]
fn a_done_marker_is_put_back_with_its_file() {
    let dir = inbox(&[("a.txt", "w"), ("a.txt.done", "")]);
    dir.run(&format!("{ONCE} --done-marker .done then count > /dev/full")).expect_code(3);
    assert_eq!(dir.list("source"), ["a.txt", "a.txt.done"]);
}

#[test]
fn keep_writes_nothing_and_sends_a_file_again_when_it_changes() {
    let dir = inbox(&[("a.txt", "one")]);
    let pipeline = dir.pipeline(&[&format!("{WATCH} --keep"), "tuplekit count"]);
    pipeline.wait_for_stdout("a.txt,one,1\n");
    dir.deliver("source/b.txt", "other");
    pipeline.wait_for_stdout("b.txt,other,1\n");
    dir.deliver("source/a.txt", "two");
    pipeline.wait_for_stdout("a.txt,two,1\n");
    let expected = report_csv(&[("a.txt", "one"), ("b.txt", "other"), ("a.txt", "two")]);
    pipeline.stop().expect_code(0).expect_stdout(&expected);
    assert_eq!(
        dir.ok("echo * source/* source/.[!.]*"),
        "source source/a.txt source/b.txt source/.[!.]*\n"
    );
}

#[test]
fn a_dropped_file_is_always_data() {
    let dir = inbox(&[]);
    dir.ok("echo secret | tuplekit split --to frames > source/frames");
    dir.run(&format!("{ONCE} | tuplekit count")).expect_code(1).expect_stdout("file,word,count\n");
    assert!(dir.exists("failed/frames"));
}

/// Where a running watcher keeps the file that it took.
fn claimed(dir: &Sandbox, name: &str) -> Option<String> {
    let path = dir.tree("source/.tuplekit").into_iter().find(|path| path.ends_with(name))?;
    Some(format!("source/.tuplekit/{path}"))
}

#[test]
fn a_file_that_changes_while_it_is_read_is_taken_again() {
    let dir = inbox(&[("first", "")]);
    let mut pipeline = dir.pipeline(&[WATCH, "tuplekit count --words whitespace --out reports"]);
    pipeline.wait_until("the first file", || dir.exists("finished/first"));
    // With its reader stopped, the source cannot reach the end of a file this large.
    pipeline.signal(1, Signal::STOP);
    let text = format!("{}\n", "w".repeat(999)).repeat(40_000);
    dir.deliver("source/big.txt", &text);
    let io = format!("/proc/{}/io", pipeline.pid(0));
    pipeline.wait_until("the reading to begin", || {
        let io = std::fs::read_to_string(&io).unwrap();
        io.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() > 200_000
    });
    append(&dir, &claimed(&dir, "big.txt").unwrap(), "late");
    pipeline.signal(1, Signal::CONT);
    pipeline.wait_until("the move", || dir.exists("finished/big.txt"));
    pipeline.stop().expect_code(0);
    assert_eq!(dir.list("reports"), ["big.txt.csv", "first.csv"]);
    assert_eq!(dir.read("reports/big.txt.csv"), report_csv(&[("big.txt", text + "late")]));
}

#[test]
fn a_file_that_changes_after_its_seal_is_failed_as_partly_counted() {
    let dir = inbox(&[("a.txt", "early "), ("bad", "\0")]);
    let pipeline = dir.pipeline(&[WATCH, "tuplekit count --total"]);
    // Files are read in name order, so the second one's failure shows that the first is sealed.
    pipeline.wait_until("the seal", || dir.exists("failed/bad"));
    append(&dir, &claimed(&dir, "a.txt").unwrap(), "late");
    pipeline.stop().expect_stdout(&counts_csv("early")).expect_stderr(&["a.txt"]);
    assert_eq!(dir.read("failed/a.txt"), "early late");
    assert!(dir.read("failed/a.txt.error").contains("partly"));
}
