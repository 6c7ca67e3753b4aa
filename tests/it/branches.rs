//! Totals in the middle of a graph, and units that fail in one branch while another holds them.

use crate::common::{Sandbox, Signal};

const WATCH: &str = "tuplekit watch source --once --settle 0s";

fn sandbox() -> Sandbox {
    let dir = Sandbox::new();
    dir.copy_in("tests/scripts", ".");
    dir.write("source/a.txt", "the cat the\n");
    dir
}

#[test]
fn a_child_gets_all_of_a_large_total() {
    let dir = sandbox();
    let rows = dir.ok("seq -f 'somelongerword%g' 8000 > k; tuplekit count --total k \
        then exec --fields word,count:int -- python3 bolt.py echo");
    assert_eq!(rows.lines().count(), 8001);
}

#[test]
fn a_total_feeds_a_second_total_and_a_report() {
    let dir = sandbox();
    dir.write(
        "g.toml",
        r#"stages.words = { run = "count --total source" }
           stages.sum = { run = "summarize --total --sum count", from = "words" }
           stages.kept = { run = "filter --where 'count > 0' --out kept", from = "words" }"#,
    );
    assert_eq!(dir.ok("tuplekit run g.toml"), "count_sum\n3\n");
    assert_eq!(dir.read("kept/total.csv"), "word,count\nthe,2\ncat,1\n");
}

#[test]
fn a_saved_window_that_closes_feeds_a_total() {
    let dir = sandbox();
    let job = format!("{WATCH} then count --window 1s --forget 0s --state st");
    dir.ok(&job);
    // The clock must pass the end of the saved window.
    let second = || jiff::Timestamp::now().as_second();
    let saved = second();
    crate::common::wait_for("the next second", || second() > saved);
    dir.write("source/b.txt", "dog\n");
    let total = dir.ok(&format!("{job} | tuplekit summarize --total --by word"));
    assert!(total.starts_with("word,count\n") && total.ends_with("dog,1\n"), "{total}");
}

const FAILS_ONCE: &str = "exec --fields line -- python3 bolt.py once fail";

#[test]
fn a_unit_that_another_reader_fails_is_counted_once() {
    for total in ["count --total < copy", "split < copy | tuplekit count --total"] {
        let dir = sandbox();
        dir.write("source/b.txt", "boom\n");
        dir.run(&format!(
            "mkfifo copy; tuplekit {total} > total.csv & \n\
             {WATCH} --acks 2 | tee copy | tuplekit {FAILS_ONCE}; wait $!"
        ))
        .expect_code(0);
        assert_eq!(dir.read("total.csv"), "word,count\nthe,2\nboom,1\ncat,1\n", "{total}");
    }
}

#[test]
fn a_unit_that_a_local_branch_fails_is_counted_once_in_the_next_process() {
    for source in ["watch source --once --settle 0s", "split source"] {
        let dir = sandbox();
        dir.write("source/b.txt", "boom\n");
        dir.write(
            "g.toml",
            format!(
                r#"stages.files = {{ run = "{source}" }}
                   stages.check = {{ run = "exec --fields line --out checked -- python3 bolt.py once fail", from = "files" }}
                   stages.on = {{ run = "filter --where 'word != x'", from = "files" }}"#
            )
            ,
);
        dir.run("tuplekit run g.toml | tuplekit count --total")
            .expect_code(0)
            .expect_stdout("word,count\nthe,2\nboom,1\ncat,1\n");
    }
}

#[test]
fn a_file_that_another_reader_refuses_is_in_no_state() {
    let dir = sandbox();
    dir.write("source/a.txt", "n\n1\n");
    dir.write("source/b.txt", "n\nseven\n");
    dir.run(&format!(
        "mkfifo copy; tuplekit count --state st < copy > total.csv & \n\
         {WATCH} --acks 2 | tee copy | tuplekit summarize --sum n; wait $!"
    ))
    .expect_code(1);
    assert_eq!(dir.read("total.csv"), "word,count\n1,1\nn,1\n");
    assert_eq!(dir.list("failed"), ["b.txt", "b.txt.error"]);
}

#[test]
fn a_writer_may_leave_before_a_reader_is_through_with_its_abort() {
    let dir = sandbox();
    dir.write("source/a.txt", [&b"cat\n".repeat(40)[..], b"\xFF\n"].concat());
    let bolt = "tuplekit exec -- python3 bolt.py sink";
    let codes = dir.run(&format!(
        "mkfifo copy; {bolt} < copy & \n\
         TUPLEKIT_BLOCK_SIZE=64 {WATCH} --acks 2 | tee copy | {bolt}; echo $?; wait $!; echo $?"
    ));
    codes.expect_stdout("1\n1\n");
}

#[test]
fn a_state_whose_file_is_still_open_is_in_use_and_not_damaged() {
    let dir = sandbox();
    let job = format!("{WATCH} then count --state st");
    dir.ok(&job);
    let mut first =
        dir.pipeline(&["tuplekit watch source --settle 0s then count --every 10ms --state st"]);
    first.wait_for_stdout("the,2");
    // The same file in another folder is what an ending process shows: open, with the folder free.
    dir.ok("mkdir other; ln st/* other");
    dir.run(&job.replace("--state st", "--state other"))
        .expect_code(3)
        .expect_stderr(&["is in use"]);
    first.signal(0, Signal::TERM);
    first.finish().expect_code(0);
}

#[test]
fn memory_that_cannot_be_had_is_exit_3() {
    let dir = sandbox();
    dir.run("ulimit -d 200000; yes | tr -d '\\n' | tuplekit count --max-record 512M > /dev/null")
        .expect_code(3)
        .expect_stderr(&["out of memory"]);
}

#[test]
fn a_long_cell_beside_many_words_is_not_spelt_out_at_once() {
    let dir = sandbox();
    let other = "x".repeat(100_000);
    dir.write("t.csv", format!("other,text\n{other},{}\n", "a b ".repeat(2000)));
    let counts =
        dir.ok("ulimit -d 250000; tuplekit split --field text < t.csv then count --by other,word");
    assert_eq!(counts, format!("other,word,count\n{other},a,2000\n{other},b,2000\n"));
}

#[test]
#[ignore = "needs root, to change the user"]
fn the_reader_may_be_another_user() {
    let dir = sandbox();
    dir.ok(&format!("chmod 755 . \"$TMPDIR\"; cp '{}' copy", crate::common::BINARY));
    let counts = dir
        .ok(&format!("{WATCH} | setpriv --reuid 65534 --regid 65534 --clear-groups ./copy count"));
    assert_eq!(counts, "file,word,count\na.txt,the,2\na.txt,cat,1\n");
}

#[test]
fn graphs_that_would_lose_a_report_are_refused() {
    let dir = sandbox();
    let words = r#"stages.w = { run = "split source" }"#;
    let weighed_and_not = r#"stages.a = { run = "count --with files", from = "w" }
        stages.b = { run = "count", from = "w" }
        stages.c = { run = "summarize --by word --out o", from = ["a", "b"] }"#;
    let one_folder = r#"stages.a = { run = "count --out o", from = "w" }
        stages.b = { run = "count --top 1 --out ./o", from = "w" }"#;
    for (stages, cause) in [(weighed_and_not, "cannot be joined"), (one_folder, "its own --out")] {
        dir.write("g.toml", format!("{words}\n{stages}"));
        dir.run("tuplekit run g.toml").expect_code(2).expect_stderr(&[cause]);
    }
}

#[test]
fn a_namesake_from_another_source_is_no_replay() {
    let dir = sandbox();
    dir.write("other/a.txt", "dog\n");
    dir.write(
        "g.toml",
        r#"stages.a = { run = "watch source --once --keep --settle 0s" }
           stages.b = { run = "watch other --once --keep --settle 0s" }
           stages.c = { run = "count --out o", from = ["a", "b"] }
           stages.d = { run = "count --total", from = ["a", "b"] }"#,
    );
    dir.run("tuplekit run g.toml").expect_code(1).expect_stderr(&["would replace"]);
}
