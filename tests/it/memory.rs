//! `--memory`: the same bytes at any limit, and nothing lost or left behind.

use std::fs;

use crate::common::{Sandbox, Signal};

const WATCH: &str = "tuplekit watch source --once --settle 0s";

/// Rows of `k,g,v`, with about as many keys as rows in `k`, and three in `g`.
fn table(rng: &mut fastrand::Rng, rows: usize) -> String {
    let row = |_| {
        let key = rng.usize(..rows);
        let padding = if key.is_multiple_of(3) { "-with-a-long-tail" } else { "" };
        format!("k{key}{padding},{},{}.{}\n", rng.u8(..3), rng.i32(-9999..9999), rng.u8(..))
    };
    "k,g,v\n".to_owned() + &(0..rows).map(row).collect::<String>()
}

/// Whether the process has a nameless file in the sandbox's temporary folder.
fn has_spilled(dir: &Sandbox, pid: u32) -> bool {
    let links = fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten().flatten();
    links
        .filter_map(|link| fs::read_link(link.path()).ok())
        .any(|file| file.starts_with(dir.scratch()))
}

#[test]
fn any_limit_gives_the_same_bytes_and_a_unit_that_fails_takes_its_spill_with_it() {
    let dir = Sandbox::new();
    let rng = &mut fastrand::Rng::with_seed(1);
    dir.write("good/1.csv", table(rng, 25_000));
    dir.write("good/3.csv", table(rng, 15_000));
    dir.write("bad.csv", table(rng, 25_000) + "one,cell,too,many\n");
    for job in [
        "count --by k",
        "count --by g,k --top 7000 --sort key",
        "summarize --by k --count --sum v --stddev v --min v",
        "summarize --by v,g --median g --distinct k",
        "summarize --by g --percentile 99:v --median v --distinct k,v",
        "sort -r --by g,v",
    ] {
        let job = format!("tuplekit {job} {}", rng.choice(["", "--total", "--total"]).unwrap());
        let expected = dir.ok(&format!("{job} good/1.csv good/3.csv"));
        let limit = format!("--memory {}K -j {}", rng.u32(1024..2048), rng.u8(1..5));
        let script = format!("{job} {limit} good/1.csv bad.csv good/3.csv");
        let spilled = dir.run(&format!("TUPLEKIT_BLOCK_SIZE=32K {script}")).expect_code(1);
        assert!(spilled.stdout == expected, "{script}");
        dir.run(&format!("TMPDIR=missing {script}"))
            .expect_code(3)
            .expect_stderr(&["missing", "TMPDIR"]);
    }
}

#[test]
fn a_kill_during_a_spill_leaves_nothing_behind_and_loses_nothing() {
    let dir = Sandbox::new();
    dir.write("source/1.csv", table(&mut fastrand::Rng::with_seed(2), 40_000));
    let expected = dir.ok("tuplekit count --total --by k source");
    let job = "then count --total --by k --memory 1M";
    let mut pipeline = dir.pipeline(&[&format!("tuplekit watch source --settle 0s -q {job}")]);
    pipeline.wait_until("a spill", || has_spilled(&dir, pipeline.pid(0)));
    pipeline.signal(0, Signal::KILL);
    assert_eq!(pipeline.wait().stdout, "");
    assert_eq!(dir.tree(dir.scratch()), [""; 0]);
    assert!(dir.run(&format!("{WATCH} {job}")).expect_code(0).stdout == expected);
    assert_eq!(dir.list("finished"), ["1.csv"]);
}

#[test]
fn no_room_for_a_spill_stops_the_run_and_fails_no_file() {
    let dir = Sandbox::new();
    dir.write("source/1.csv", table(&mut fastrand::Rng::with_seed(3), 40_000));
    let expected = dir.ok("tuplekit count --total --by k source");
    let job = format!("{WATCH} then count --total --by k --memory 1M");
    dir.run(&format!("trap '' XFSZ; ulimit -f 64; {job}"))
        .expect_code(3)
        .expect_stderr(&["temporary file"])
        .expect_stdout("");
    assert_eq!((dir.list("failed"), dir.tree(dir.scratch())), (vec![], vec![]));
    assert!(dir.run(&job).expect_code(0).stdout == expected);
}

#[test]
fn what_must_stay_in_memory_stops_at_a_given_limit() {
    let dir = Sandbox::new();
    let rows = table(&mut fastrand::Rng::with_seed(4), 80_000);
    for options in ["--every 1h", "--state totals"] {
        dir.write("source/1.csv", &rows);
        let job = format!("{WATCH} then count --by k {options} --top 1");
        dir.run(&format!("{job} --memory 1M"))
            .expect_code(3)
            .expect_stderr(&["--memory"])
            .expect_stdout("");
        assert_eq!(dir.list("failed"), [""; 0]);
        assert_eq!(dir.run(&job).expect_code(0).stdout.lines().count(), 2);
    }
    dir.run("tuplekit count --memory 256").expect_code(2).expect_stderr(&["256M"]);
}
