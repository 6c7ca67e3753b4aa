//! Late rows: each window's last result is that of the same rows read from a file.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, Instant};

use super::{BY_MINUTE, sums_by_window, table};
use crate::common::{Sandbox, csv_rows, memory_kib};

const SUMS: &str = "summarize --by k --count --sum v --time t";

/// The last row for each window and key, in their order.
fn last_results(output: &str) -> String {
    let rows = output.lines().filter(|line| !line.starts_with("window,"));
    let last: BTreeMap<_, _> =
        rows.map(|row| (Vec::from_iter(row.split(',').take(2)), format!("{row}\n"))).collect();
    String::from("window,k,count,v_sum\n") + &last.into_values().collect::<String>()
}

/// Rows whose times drift forwards, with one in four from any earlier moment.
fn disorderly(rng: &mut fastrand::Rng, steps: std::ops::Range<i64>) -> Vec<(i64, u8, i64)> {
    let mut event = |step| {
        let time = if rng.u8(..4) == 0 { rng.i64(0..=step) } else { step };
        (100_000 + time * 500, rng.u8(..3), rng.i64(-99..99))
    };
    steps.map(&mut event).collect()
}

#[test]
fn a_late_row_amends_its_window_and_no_other() {
    let dir = Sandbox::new();
    let mut count = dir.pipeline(&[&format!("tuplekit {BY_MINUTE} --lag 10s")]);
    count.feed("t,k\n5,a\n65,b\n129.9999,c\n");
    count.wait_for_stdout("00:00:00Z,a,1\n");
    count.feed("119,b\n130,c\n");
    count.wait_for_stdout("00:01:00Z,b,2\n");
    count.feed("59,late\n");
    count.wait_for_stdout("00:00:00Z,late,1\n");
    count.finish().expect_code(0).expect_silence().expect_stdout(
        "window,k,count\n1970-01-01T00:00:00Z,a,1\n1970-01-01T00:01:00Z,b,2\n\
         1970-01-01T00:00:00Z,a,1\n1970-01-01T00:00:00Z,late,1\n1970-01-01T00:02:00Z,c,2\n",
    );
}

#[test]
fn rows_in_any_order_with_pauses_give_what_a_file_gives() {
    for (seed, (size, slide)) in (1..).zip([(10, 10), (30, 20), (40, 2)]) {
        let (dir, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(seed));
        let stage = format!("tuplekit {SUMS} --window {size}s/{slide}s");
        let (mut job, mut all) = (dir.pipeline(&[&stage]), Vec::new());
        job.feed("t,k,v\n");
        for burst in 0..5 {
            let (events, before) =
                (disorderly(&mut rng, burst * 200..burst * 200 + 200), job.stdout());
            job.feed(table(&events).trim_start_matches("t,k,v\n"));
            job.wait_until("more windows", || job.stdout().len() > before.len());
            all.extend(events);
        }
        let output = job.finish().expect_code(0).expect_silence().stdout;
        let expected = sums_by_window(&all, size * 1000, slide * 1000);
        assert!(output.len() > expected.len(), "no window was amended");
        assert_eq!(last_results(&output), expected, "{stage}");
    }
}

#[test]
fn every_statistic_is_amended() {
    let (dir, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(4));
    let stage =
        "tuplekit summarize --by k --median v --distinct v --min v --stddev v --window 1m --time t";
    let [early, late] = [0..400, 400..800].map(|steps| table(&disorderly(&mut rng, steps)));
    let late = late.trim_start_matches("t,k,v\n");
    let mut job = dir.pipeline(&[stage]);
    job.feed(&early);
    job.wait_for_stdout("00:03:00Z");
    job.feed(late);
    dir.write("all.csv", early + late);
    let from_a_file = dir.ok(&format!("{stage} all.csv"));
    assert_eq!(last_results(&job.finish().expect_code(0).stdout), last_results(&from_a_file));
}

#[test]
fn a_window_is_written_at_most_once_a_second() {
    let dir = Sandbox::new();
    let mut count = dir.pipeline(&[&format!("tuplekit {BY_MINUTE}")]);
    let (started, mut rows) = (Instant::now(), 1);
    count.feed("t,k\n5,a\n70,b\n");
    while count.stdout().matches("00:00:00Z").count() < 3 {
        count.feed("6,a\n");
        rows += 1;
        std::thread::sleep(Duration::from_millis(20));
        assert!(rows < 5000, "it is not amended");
    }
    assert!(started.elapsed() >= Duration::from_secs(2));
    assert!(count.finish().expect_code(0).stdout.contains(&format!("00:00:00Z,a,{rows}\n")));
}

#[test]
fn a_row_from_the_future_closes_no_window() {
    let dir = Sandbox::new();
    let mut count = dir.pipeline(&[&format!("tuplekit {BY_MINUTE} --forget 0s")]);
    count.feed("t,k\n5,a\n2962-03-01T10:00:06Z,b\n65,a\n");
    count.wait_for_stdout("00:00:00Z,a,1\n");
    count.feed("66,a\n");
    count.finish().expect_code(0).expect_stdout(
        "window,k,count\n1970-01-01T00:00:00Z,a,1\n1970-01-01T00:01:00Z,a,2\n2962-03-01T10:00:00Z,b,1\n",
    );
}

#[test]
fn a_row_for_a_forgotten_window_is_a_bad_row() {
    for (options, code) in [("", 1), ("--rejects late.csv", 0)] {
        let dir = Sandbox::new();
        let stage =
            format!("tuplekit count --by k --window 20s/10s --time t --forget 0s {options}");
        let mut count = dir.pipeline(&[&stage]);
        count.feed("t,k\n5,a\n12,a\n");
        count.wait_for_stdout("23:59:50Z,a,1\n");
        count.feed("7,late\n");
        let outcome = count.finish().expect_code(code).expect_stderr(&["line 4", "--forget"]);
        assert!(!outcome.stdout.contains("late"), "{outcome}");
        if code == 0 {
            assert!(outcome.stdout.contains("00:00:00Z,a,2\n"), "{outcome}");
            assert_eq!(csv_rows(&dir.read("late.csv"))[1][1], "4");
        }
    }
}

#[test]
fn a_state_keeps_a_closed_window_for_as_long_as_forget_says() {
    let dir = Sandbox::new();
    let job = |lines: &str, forget: &str| {
        dir.run(&format!(
            "printf '{lines}' >> app.log; tuplekit tail app.log --once --offsets at \
             then summarize --fields t --count --window 1m --time t --state st --forget {forget}"
        ))
    };
    job("5\\n65\\n200\\n", "1h").expect_code(0);
    job("6\\n", "1h")
        .expect_code(0)
        .expect_stdout("window,count\n1970-01-01T00:00:00Z,2\n1970-01-01T00:03:00Z,1\n");
    job("", "1ms").expect_code(0);
    job("66\\n", "1h").expect_code(3).expect_stderr(&["00:01:00Z", "--forget"]);
    job("201\\n", "1h --bad-rows skip")
        .expect_code(0)
        .expect_stdout("window,count\n1970-01-01T00:03:00Z,2\n");
}

#[test]
fn lines_that_a_state_has_are_replayed_past_their_forgotten_windows() {
    let dir = Sandbox::new();
    let job = "tuplekit tail app.log --once --offsets at \
               then summarize --fields t --count --window 1m --time t --state st --forget 0s";
    dir.ok(&format!(
        "echo 5 > app.log; {job}; cp -r at earlier; printf '6\\n200\\n' >> app.log; {job}"
    ));
    let replay = dir.ok(&format!("rm -r at; mv earlier at; {job}"));
    assert_eq!(replay, "window,count\n1970-01-01T00:03:00Z,1\n");
}

#[test]
fn a_run_writes_only_the_reports_that_have_changed() {
    let dir = Sandbox::new();
    let job = |options: &str| {
        dir.ok(&format!("tuplekit watch source --once --settle 0s then {BY_MINUTE} --state st --out out {options}"));
        let inode = |name: &String| dir.path(format!("out/{name}")).metadata().unwrap().ino();
        Vec::from_iter(dir.list("out").iter().map(inode))
    };
    dir.write("source/1.csv", "t,k\n5,a\n65,a\n125,a\n126,b\n");
    let first = job("");
    dir.write("source/2.csv", "t,k\n66,a\n");
    let second = job("");
    assert_eq!(Vec::from_iter(first.iter().zip(&second).map(|(a, b)| a == b)), [true, false, true]);
    assert_eq!(dir.read("out/19700101T000100Z.csv"), "window,k,count\n1970-01-01T00:01:00Z,a,2\n");
    assert_eq!(job("--top 1").len(), 3);
    assert_eq!(dir.read("out/19700101T000200Z.csv"), "window,k,count\n1970-01-01T00:02:00Z,a,1\n");
    dir.ok("mv out sent");
    assert_eq!(job("--top 1").len(), 3);
}

#[test]
fn a_total_of_saved_windows_has_all_of_them_or_is_refused() {
    let dir = Sandbox::new();
    let job = |lines: &str, rest: &str| {
        dir.run(&format!(
            "printf '{lines}' >> app.log; tuplekit tail app.log --once --offsets at \
             then summarize --fields t --count --window 1m --time t --state st {rest}"
        ))
    };
    job("5\\n65\\n200\\n", "--lag 1s").expect_code(0);
    let total = "then summarize --total --sum count";
    job("", &format!("--lag 1s {total}")).expect_code(2).expect_stderr(&["--lag end"]);
    assert!(!job("300\\n", "--lag 1s --to html").expect_code(0).stdout.contains("Total"));
    job("", &format!("--lag end {total}")).expect_code(0).expect_stdout("count_sum\n4\n");
}

#[test]
fn reports_catch_up_with_a_run_that_wrote_elsewhere() {
    let dir = Sandbox::new();
    let of_log = "tuplekit tail app.log --once --offsets at \
                  then summarize --fields t --count --window 1m --time t --lag 1s --state lines";
    dir.ok(&format!("printf '5\\n200\\n' > app.log; {of_log} --out a"));
    dir.ok(&format!("echo 6 >> app.log; {of_log}; {of_log}; {of_log} --out a"));
    assert_eq!(dir.read("a/19700101T000000Z.csv"), "window,count\n1970-01-01T00:00:00Z,2\n");

    let of_files = format!(
        "tuplekit watch source --once --settle 0s then {BY_MINUTE} --state files --same-name replace"
    );
    dir.write("source/1.csv", "t,k\n5,a\n");
    dir.ok(&format!("{of_files} --out b"));
    dir.write("source/1.csv", "t,k\n65,a\n");
    dir.ok(&format!("{of_files}; {of_files} --out b"));
    assert_eq!(dir.read("b/19700101T000000Z.csv"), "window,k,count\n");
}

#[test]
fn a_file_is_finished_only_when_its_amendment_is_printed() {
    let dir = Sandbox::new();
    dir.write("source/1.csv", "t,k\n5,a\n65,a\n");
    let watch = dir.pipeline(&[&format!("tuplekit watch source --settle 0s then {BY_MINUTE}")]);
    watch.wait_for_stdout("00:00:00Z,a,1\n");
    dir.deliver("source/2.csv", "t,k\n6,a\n");
    watch.wait_until("the late file to be finished", || dir.exists("finished/2.csv"));
    watch.wait_for_stdout("00:00:00Z,a,2\n");
    assert_eq!(dir.list("finished"), ["2.csv"]);
    watch.stop().expect_code(0).expect_silence();
}

#[test]
fn many_windows_of_a_file_stay_within_the_memory_given() {
    let (dir, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(5));
    let events = Vec::from_iter((0..3000).map(|_| (rng.i64(0..2000) * 1000, rng.u8(..2), 1)));
    dir.write("in.csv", table(&events));
    for (size, slide) in [(1, 1), (3, 2)] {
        let job = dir
            .pipeline(&[&format!("tuplekit {SUMS} --window {size}s/{slide}s --memory 1M in.csv")]);
        let expected = sums_by_window(&events, size * 1000, slide * 1000);
        assert!(job.finish().expect_code(0).stdout == expected, "{size}s/{slide}s");
    }
}

#[test]
fn memory_does_not_follow_the_number_of_windows() {
    let dir = Sandbox::new().with_deadline(Duration::from_secs(120));
    let times =
        String::from_iter((0..10_000).chain([90_000, 200_000]).map(|time| format!("{time}\n")));
    let peak = |window: &str| {
        let stage = format!("tuplekit summarize --count --window {window} --time t --memory 1M");
        let mut job = dir.pipeline(&[&stage]);
        job.feed(format!("t\n{times}"));
        job.wait_for_stdout("1970-01-02T01:00:00Z");
        memory_kib(job.pid(0), "VmHWM")
    };
    // In memory, these would take 11 MB.
    let (few, many) = (peak("1h"), peak("1s"));
    assert!(many < few + 6000, "{few} KiB, and {many}");
}

#[test]
fn one_window_with_many_keys_goes_to_disk_too() {
    let dir = Sandbox::new();
    let job = "tuplekit count --by k --window 2m/1m --time t in.csv";
    dir.ok("(echo t,k; seq -f '61,key%.0f' 60000; seq -f '125,key%.0f' 30000) > in.csv");
    assert!(dir.ok(&format!("{job} --memory 1M")) == dir.ok(job));
}

#[test]
fn what_would_count_a_window_twice_or_keep_a_part_of_it_is_refused() {
    let dir = Sandbox::new();
    dir.write("source/1.csv", "t,k\n5,a\n");
    let (live, once) =
        ("cat source/1.csv | tuplekit", "tuplekit watch source --once --settle 0s then");
    for (script, word) in [
        (format!("{live} {BY_MINUTE} then summarize --sum count"), "--forget 0s"),
        (format!("{live} {BY_MINUTE} | tuplekit sort --total --by count"), "--forget 0s"),
        (format!("{once} {BY_MINUTE} --out out"), "--state"),
        (format!("{once} {BY_MINUTE} | tuplekit filter --where 'count > 0' --out out"), "--state"),
        (format!("{once} {BY_MINUTE} then pipe -- cat"), "--state"),
        (format!("{once} {BY_MINUTE} --state st --forget 1d"), "every window"),
    ] {
        let outcome = dir.run(&script).expect_stderr(&[word]).expect_stdout("");
        assert_eq!((outcome.codes.last(), dir.list("finished").len()), (Some(&2), 0), "{outcome}");
    }
    for options in ["--forget 0s", "--lag end"] {
        let script = format!("{live} {BY_MINUTE} {options} then summarize --sum count");
        assert_eq!(dir.ok(&script), "count_sum\n1\n");
    }
}

#[test]
fn an_amendment_replaces_its_report_and_what_a_command_made_of_it() {
    let loader = r#"then pipe -j 4 -- sh -c 'cat > new && mv new "out/${TUPLEKIT_UNIT%%:00Z}"'"#;
    for (end, first) in [("--out out", "19700101T000000Z.csv"), (loader, "1970-01-01T00:00")] {
        let dir = Sandbox::new();
        dir.mkdir("out");
        let mut count = dir.pipeline(&[&format!("tuplekit {BY_MINUTE} {end}")]);
        count.feed("t,k\n5,a\n65,a\n");
        count.wait_until("the first result", || dir.list("out") == [first]);
        count.feed("6,a\n");
        count.wait_until("the second", || dir.read(format!("out/{first}")).ends_with("Z,a,2\n"));
        count.finish().expect_code(0).expect_silence();
        assert_eq!(dir.list("out").len(), 2);
    }
}

#[test]
fn a_document_has_each_window_once() {
    let dir = Sandbox::new();
    let mut page = dir.pipeline(&[&format!("tuplekit {BY_MINUTE} then sort --by k --to html")]);
    page.feed("t,k\n5,early\n65,a\n");
    // This pause gives the first window time to close, which it must not do.
    std::thread::sleep(Duration::from_millis(600));
    page.feed("6,late\n");
    let page = page.finish().expect_code(0).stdout;
    assert_eq!(page.matches(">early</td>").count(), 1, "{page}");
    dir.run(&format!("echo t,k | tuplekit {BY_MINUTE} | tuplekit sort --by k --to html"))
        .expect_code(2)
        .expect_stderr(&["--lag end"]);
}

#[test]
fn a_later_run_replaces_a_report_across_a_pipe() {
    let dir = Sandbox::new();
    for (name, time) in [("1.csv", 5), ("2.csv", 6)] {
        dir.write(format!("source/{name}"), format!("t,k\n{time},a\n"));
        dir.ok(&format!(
            "tuplekit watch source --once --settle 0s then {BY_MINUTE} --state st | tuplekit sort --by k --out out"
        ));
    }
    assert_eq!(dir.list("out"), ["19700101T000000Z.csv"]);
    assert_eq!(dir.read("out/19700101T000000Z.csv"), "window,k,count\n1970-01-01T00:00:00Z,a,2\n");
}

#[test]
fn a_corrected_file_takes_its_rows_out_of_closed_windows() {
    let dir = Sandbox::new();
    dir.write("source/1.csv", "t,k\n5,a\n65,a\n500,a\n");
    let watch = dir.pipeline(&[&format!(
        "tuplekit watch source --settle 0s then {BY_MINUTE} --state st --same-name replace --out out"
    )]);
    let has = |minute: u8, rows: &str| {
        let report = std::fs::read_to_string(dir.path(format!("out/19700101T000{minute}00Z.csv")));
        report.is_ok_and(|report| report == format!("window,k,count\n{rows}"))
    };
    watch.wait_until("the first results", || has(1, "1970-01-01T00:01:00Z,a,1\n"));
    dir.deliver("source/1.csv", "t,k\n5,b\n500,a\n");
    watch.wait_until("the corrections", || has(0, "1970-01-01T00:00:00Z,b,1\n") && has(1, ""));
    watch.stop().expect_code(0);
    assert_eq!(dir.list("out").len(), 3);
}
