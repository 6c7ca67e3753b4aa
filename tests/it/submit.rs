//! `submit` gives what the same chain gives locally.
//!
//! Spark is slow to start, so the many small cases run the real driver on a stand-in, and the
//! ignored tests run one of each kind on real executors.

use std::fs;
use std::io::Write;
use std::sync::Mutex;
use std::time::Duration;

use crate::common::{BINARY, Outcome, Pipeline, Sandbox, Signal, counts_csv, random_text};
use rustix::process::{Pid, kill_process};

const STAND_IN: &str = "PATH=$PWD/stand-in:$PATH tuplekit submit --";
const SPARK: &str = "env SPARK_LOCAL_IP=127.0.0.1 SPARK_HOME=$PWD/spark SPARK_LOCAL_DIRS=$TMPDIR \
    tuplekit submit --master 'local-cluster[2,1,1024]' \
    --conf spark.ui.enabled=false --conf spark.master.rest.enabled=false --";
const STATISTICS: &str = "scheme --fields id:int,x:float,beats:int logs \
    then filter --where 'beats > 80' then summarize --total --by id --count --sum x --mean x,beats \
    --min x --max x --stddev x --median beats --percentile 90:x --distinct beats";

/// Holds `books/`, `logs/` and `bad.txt`, which turns out not to be UTF-8 only at its end.
fn sandbox() -> Sandbox {
    let (dir, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    for name in ["a", "b, c", "d", "deep/e", "f", "ж"] {
        dir.write(format!("books/{name}.txt"), random_text(&mut rng, 2000));
        let line = |_| {
            let (id, beats) = (rng.u8(..30), rng.u8(60..200));
            format!("{id} {}.{} {beats}\n", rng.i8(..), rng.u16(..))
        };
        dir.write(format!("logs/{name}.log"), String::from_iter((0..500).map(line)));
    }
    dir.write("books/empty.txt", "");
    dir.write("bad.txt", ["spoilt ".repeat(50_000).as_bytes(), b"\xff"].concat());
    dir.copy_in("tests/scripts/spark_stand_in.py", "stand-in/spark-submit");
    dir
}

#[track_caller]
fn expect_as_local(dir: &Sandbox, submit: &str, chain: &str, code: i32) -> Outcome {
    let local = dir.run(&format!("tuplekit {chain}")).expect_code(code);
    let remote = dir.run(&format!("{submit} {chain}")).expect_code(code);
    assert!(remote.stdout_bytes == local.stdout_bytes, "{remote}\n{local}");
    // A closing line may sum up the failures.
    assert!(remote.stderr.starts_with(&local.stderr), "{remote}\n{local}");
    assert!(code != 0 || remote.stderr == local.stderr, "{remote}\n{local}");
    remote
}

#[track_caller]
fn expect_reports_as_local(dir: &Sandbox, submit: &str, chain: &str, code: i32) {
    dir.run(&format!("tuplekit {chain} --out here")).expect_code(code);
    dir.run(&format!("{submit} {chain} --out there")).expect_code(code).expect_stdout("");
    assert!(!dir.list("there").is_empty());
    dir.ok("diff -r here there && rm -r here there");
}

#[test]
fn what_cannot_run_on_a_cluster_is_refused_before_spark_starts() {
    let dir = sandbox();
    dir.write("stand-in/spark-submit", "#!/bin/sh\ntouch started\n");
    let before = dir.tree(".");
    for (chain, word) in [
        ("watch books --once then count", "source"),
        ("spout --fields a -- true then count", "source"),
        ("count --total --state totals books", "--state"),
        ("count --total books then summarize --state totals", "--state"),
        ("count --every 1s books", "--every"),
        ("count --window 1m books", "--window"),
        ("scheme --fields a --rejects rejects.csv logs", "--rejects"),
        ("sort --total --by line books", "one machine"),
        ("pipe books -- no-such-program", "no-such-program"),
        ("measure --total books", "then summarize"),
        ("count --stats books", "--stats"),
        ("count --stats-file stats.csv books", "--stats-file"),
        ("count /dev/stdin < bad.txt", "/dev/stdin"),
        ("count <(echo word)", "a pipe"),
        ("count", "standard input"),
        ("count books -", "standard input"),
        ("split books then count --by wrod", "wrod"),
        ("count books --out books/reports", "inside"),
        ("count books/a.txt books/a.txt --out reports", "same report"),
        ("count --no-such-option books", "--no-such-option"),
    ] {
        let outcome = dir.run(&format!("{STAND_IN} {chain}"));
        outcome.expect_code(2).expect_stdout("").expect_stderr(&[word]);
    }
    assert_eq!(dir.tree("."), before);
}

#[test]
fn a_missing_spark_submit_says_how_to_install_it() {
    let outcome = sandbox().run(&format!("PATH=/nowhere '{BINARY}' submit -- count books"));
    outcome.expect_code(2).expect_stdout("").expect_stderr(&["spark-submit", "install pyspark"]);
}

#[test]
fn settings_reach_spark_and_its_failure_stops_the_run() {
    let dir = sandbox();
    let script = "#!/bin/sh\necho \"$@\" > arguments\necho 'SparkException: no master'\nexit 1\n";
    dir.write("stand-in/spark-submit", script);
    dir.run("PATH=stand-in:$PATH tuplekit submit --master m --conf a=1 --conf b=2 -- count books")
        .expect_code(3)
        .expect_stdout("")
        .expect_stderr(&["no master"]);
    assert!(dir.read("arguments").contains("--master m --conf a=1 --conf b=2"));
    assert!(!dir.read("arguments").contains("--files"), "it would replace spark.files");
    assert_eq!(dir.tree(dir.scratch()), [""; 0]);
}

#[test]
fn results_for_each_file_are_the_local_ones() {
    let dir = sandbox();
    dir.mkdir("nothing");
    for chain in [
        "count books",
        "count --top 3 books --to jsonl",
        "split books",
        "count nothing",
        "scheme --fields id:int,x:float,beats:int logs then filter --where 'beats > 190'",
        "count books --explain",
    ] {
        expect_as_local(&dir, STAND_IN, chain, 0);
    }
    expect_reports_as_local(&dir, STAND_IN, "count books", 0);
}

#[test]
fn totals_are_the_local_ones() {
    let dir = sandbox();
    dir.mkdir("nothing");
    for chain in [
        "count --total books",
        "count --total --top 7 --sort key books",
        "count --total --min-count 3 --sort key books --to table",
        "count --total books/empty.txt",
        "count --total nothing",
        "count books then summarize --total",
        "count --total books then filter --where 'count > 9' then summarize --sum count",
        "summarize --total --fields id,x,beats --mean x logs",
        "summarize --total --fields id,x,beats --by id,beats --mean x logs",
        STATISTICS,
    ] {
        expect_as_local(&dir, STAND_IN, chain, 0);
    }
    expect_reports_as_local(&dir, STAND_IN, "count --total books", 0);
}

#[test]
fn documents_and_the_stages_around_them_give_the_local_bytes() {
    let dir = sandbox();
    for name in ["letter.docx", "letter.epub", "letter.html", "letter.odt", "orders.xlsx"] {
        dir.copy_in(&format!("testdata/documents/{name}"), format!("papers/{name}"));
    }
    dir.ok("python3 -m zipfile -c batch.zip papers/*; mv batch.zip papers");
    let table = "--fields id:int,x:float,beats:int logs";
    for chain in [
        "count --markup strip papers",
        "count --total --markup strip papers",
        "measure --markup strip papers",
        "measure --markup strip papers then summarize --total --sum words,lines",
        "count --total books --convert '*.txt=tr a-z A-Z'",
        "pipe books -- head -2",
        "pipe books -- sh -c 'echo \"$TUPLEKIT_FILE\" >&2; tr a-z A-Z' then count --total",
        "count --total books then pipe -- tac",
        &format!("map {table} --set 'y = x * beats' then sort -r --by y --top 3"),
        &format!("map {table} --set 'y = x * 2' then summarize --total --by id --sum y"),
        &format!("summarize --total {table} --by id --max x then sort --by x_max"),
    ] {
        expect_as_local(&dir, STAND_IN, chain, 0);
    }
    for chain in ["count --markup strip papers", "measure books", "pipe books -- head -2"] {
        let chain = chain.replacen(' ', " --out OUT ", 1);
        dir.ok(&format!("tuplekit {}", chain.replace("OUT", "here")));
        dir.ok(&format!("{STAND_IN} {}", chain.replace("OUT", "there")));
        dir.ok("diff -r here there && rm -r here there");
    }
    expect_as_local(&dir, STAND_IN, "pipe books/a.txt books/empty.txt -- grep -m1 .", 1);
}

#[test]
fn a_result_larger_than_one_fetch_arrives_whole() {
    let dir = sandbox();
    dir.write("long.txt", String::from_iter((0..12_000).map(|n| format!("{n:01000}\n"))));
    expect_as_local(&dir, STAND_IN, "count --by line long.txt books", 0);
}

#[test]
fn a_bad_file_fails_alone() {
    let dir = sandbox();
    for chain in ["count bad.txt books", "count --total books bad.txt", "count books missing.txt"] {
        expect_as_local(&dir, STAND_IN, chain, 1);
    }
}

#[test]
fn a_limit_given_after_the_total_holds_on_the_executors() {
    let dir = sandbox();
    dir.write("long.txt", "a".repeat(300_000));
    let chain = "count --total books long.txt then summarize --max-record 1K";
    expect_as_local(&dir, STAND_IN, chain, 1);
}

#[test]
fn a_binary_that_cannot_start_on_a_node_fails_the_job() {
    let dir = sandbox();
    dir.ok("printf '#!/bin/sh\necho GLIBC not found >&2; exit 1\n' > loader; chmod +x loader");
    for chain in ["count books", "count --total books"] {
        dir.run(&format!("STAND_IN_BINARY=$PWD/loader {STAND_IN} {chain}"))
            .expect_code(3)
            .expect_stdout("")
            .expect_stderr(&["GLIBC not found"]);
    }
}

#[test]
fn tasks_are_counted_once_the_executors_have_come() {
    let dir = sandbox();
    dir.ok("printf '#!/bin/sh\necho >> tasks; exec tuplekit \"$@\"\n' > counter; chmod +x counter");
    dir.ok(&format!("STAND_IN_BINARY=$PWD/counter {STAND_IN} count books"));
    assert_eq!(dir.read("tasks").lines().count(), 3);
}

#[test]
fn records_of_several_lines_are_joined_on_the_executors() {
    let dir = sandbox();
    dir.write("app.log", "1 boom\n  at main\n2 fine\n");
    let chain = "count --total --record-start '^[0-9]' --by line app.log";
    assert!(expect_as_local(&dir, STAND_IN, chain, 0).stdout.contains("1 boom\n  at main"));
}

#[test]
fn a_task_that_is_run_again_must_give_the_same_result() {
    let dir = sandbox();
    let losses = format!("STAND_IN_LOSSES=1 {STAND_IN}");
    dir.write("long.txt", String::from_iter((0..9000).map(|n| format!("{n:01000}\n"))));
    expect_as_local(&dir, &losses, "count --by line long.txt", 0);
    expect_as_local(&dir, &losses, "count --total books/a.txt bad.txt", 1);

    // Every third run finds another file.
    let script = "#!/bin/sh\necho >> runs\ncp usual long.txt\n\
        [ $(($(wc -l < runs) % 3)) = 0 ] && cp odd long.txt\nexec tuplekit \"$@\"\n";
    dir.write("changer", script);
    dir.ok("chmod +x changer; cp long.txt usual; sed 's/^0/1/' usual > odd");
    let changing = format!("STAND_IN_BINARY=$PWD/changer {losses}");
    let outcome = dir.run(&format!("{changing} count --by line long.txt"));
    outcome.expect_code(3).expect_stdout("").expect_stderr(&["another result"]);

    dir.ok("cp bad.txt odd; echo good > usual");
    let outcome = dir.run(&format!("{changing} count --total long.txt"));
    outcome.expect_code(3).expect_stdout("").expect_stderr(&["another result"]);
}

/// Runs `test` while no other has a cluster. Spark's workers leave their files in its home, so
/// it gets one in the sandbox.
fn with_spark(test: impl FnOnce(&Sandbox)) {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let dir = sandbox().with_deadline(Duration::from_secs(600));
    dir.ok("home=${SPARK_HOME:-$(find_spark_home.py)} && mkdir spark \
        && ln -s \"$home\"/{bin,jars,python} spark && touch spark/RELEASE");
    test(&dir);
}

/// Each process below `pid`, as the line of ids that leads down to it.
fn descendants(pid: u32) -> Vec<Vec<u32>> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let lists = threads.flat_map(|thread| fs::read_to_string(thread.path().join("children")));
    let mut found = Vec::new();
    for child in lists.collect::<String>().split_whitespace().map(|id| id.parse().unwrap()) {
        found.push(vec![child]);
        found.extend(descendants(child).into_iter().map(|line| [vec![child], line].concat()));
    }
    found
}

/// Empty once the process has ended.
fn command_line(pid: u32) -> String {
    fs::read_to_string(format!("/proc/{pid}/cmdline")).unwrap_or_default()
}

/// Starts a chain over `gate`, a named pipe that keeps its task in mid-file while the result lives.
/// `submit` refuses a pipe, so it is a plain file until Spark is starting.
fn start_with_gate(dir: &Sandbox, chain: &str) -> (Pipeline, fs::File) {
    dir.ok("touch gate && mkfifo pipe");
    let gate = fs::File::options().read(true).write(true).open(dir.path("pipe")).unwrap();
    let job = dir.pipeline(&[&format!("{SPARK} {chain}")]);
    let is_spark = |line: &Vec<u32>| command_line(line[0]).contains("driver.py");
    job.wait_until("Spark to start", || descendants(job.pid(0)).iter().any(is_spark));
    fs::rename(dir.path("pipe"), dir.path("gate")).unwrap();
    (job, gate)
}

/// Waits until a tuplekit under `job` has `gate` open, and gives its executor's id and its own.
fn wait_at_gate(dir: &Sandbox, job: &Pipeline, other_than: u32) -> (u32, u32) {
    let gate = dir.path("gate").canonicalize().unwrap();
    let is_at_gate = |pid: u32| {
        let mut open = fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten().flatten();
        open.any(|file| fs::read_link(file.path()).is_ok_and(|path| path == gate))
    };
    let mut found = None;
    job.wait_until("a task to open the gate", || {
        assert!(!command_line(job.pid(0)).is_empty() || job.stderr().is_empty(), "{job}");
        found = descendants(job.pid(0)).into_iter().find_map(|line| {
            let reader = *line.last().filter(|&&pid| pid != other_than && is_at_gate(pid))?;
            let executor = line.iter().find(|&&pid| command_line(pid).contains("ExecutorBackend"));
            Some((*executor?, reader))
        });
        found.is_some()
    });
    found.unwrap()
}

fn kill(pid: u32) {
    kill_process(Pid::from_raw(pid.try_into().unwrap()).unwrap(), Signal::KILL).unwrap();
}

#[test]
#[ignore = "needs pyspark and Java"]
fn spark_counts_each_file_and_fails_a_bad_one_alone() {
    with_spark(|dir| {
        expect_as_local(dir, SPARK, "count bad.txt books", 1).expect_stderr(&["bad.txt", "UTF-8"]);
    });
}

#[test]
#[ignore = "needs pyspark and Java"]
fn spark_writes_the_same_reports() {
    with_spark(|dir| expect_reports_as_local(dir, SPARK, "count books", 0));
}

#[test]
#[ignore = "needs pyspark and Java"]
fn spark_finds_the_top_of_a_total_without_a_bad_file() {
    with_spark(|dir| drop(expect_as_local(dir, SPARK, "count --total --top 20 books bad.txt", 1)));
}

#[test]
#[ignore = "needs pyspark and Java"]
fn spark_gives_the_same_statistics() {
    with_spark(|dir| drop(expect_as_local(dir, SPARK, STATISTICS, 0)));
}

#[test]
#[ignore = "needs pyspark and Java"]
fn spark_changes_no_total_when_a_task_and_then_an_executor_are_killed() {
    with_spark(|dir| {
        let (job, mut gate) = start_with_gate(dir, "count --total books gate");
        gate.write_all(b"half of a file ").unwrap();
        let (_, first) = wait_at_gate(dir, &job, 0);
        kill(first);
        gate.write_all(b"half of a file ").unwrap();
        let (executor, _) = wait_at_gate(dir, &job, first);
        dir.deliver("gate", "the whole file\n");
        kill(executor);
        job.wait_until("the executor to end", || command_line(executor).is_empty());
        drop(gate);

        let outcome = job.finish().expect_code(0).expect_silence();
        let texts = dir.tree("books").into_iter().map(|name| dir.read(format!("books/{name}")));
        outcome
            .expect_stdout(&counts_csv(&(String::from_iter(texts) + "the whole file")))
            .expect_stdout(&dir.ok("tuplekit count --total books gate"));
    });
}

#[test]
#[ignore = "needs pyspark and Java"]
fn spark_stops_when_submit_is_killed() {
    with_spark(|dir| {
        let (mut job, _gate) = start_with_gate(dir, "count gate");
        let (executor, _) = wait_at_gate(dir, &job, 0);
        let driver = descendants(job.pid(0))[0][0];
        job.signal(0, Signal::KILL);
        job.wait_until("Spark to end", || {
            [driver, executor].into_iter().all(|pid| command_line(pid).is_empty())
        });
    });
}
