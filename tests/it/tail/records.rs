//! Records of several lines, and logs with a header.

use crate::common::{Sandbox, wait_for};

const START: &str = r"--record-start '^\d{4}-'";
const LOG: &str = "2026-03-01 ERROR boom\r\n\tat a.b\r\n\nCaused by: x\n2026-03-02 INFO fine\n2026-03-03 WARN odd\n  why\n";
const RECORDS: &str = "{\"line\":\"2026-03-01 ERROR boom\\n\\tat a.b\\n\\nCaused by: x\"}\n\
                       {\"line\":\"2026-03-02 INFO fine\"}\n{\"line\":\"2026-03-03 WARN odd\\n  why\"}\n";

#[test]
fn a_record_is_whole_wherever_the_blocks_end() {
    let dir = Sandbox::new();
    dir.write("app.log", LOG);
    dir.ok("gzip < app.log > old.gz");
    for block in [1, 7, 30, 4096] {
        for source in
            ["tail app.log --once", "tail old.gz --once", "filter --where 'line ~ .' < app.log"]
        {
            let job = format!("TUPLEKIT_BLOCK_SIZE={block} tuplekit {source} {START} --to jsonl");
            assert_eq!(dir.ok(&job), RECORDS, "{job}");
        }
    }
}

#[test]
fn records_are_read_as_a_table_behind_any_source() {
    let dir = Sandbox::new();
    let table = r"--regex '^\S+ (?<level>\S+)' --by level";
    for job in [
        format!("count {table} {START} --total in/app.log"),
        format!("count {table} {START} < in/app.log"),
        format!("filter --where 'line ~ .' {START} < in/app.log | tuplekit count {table}"),
        format!("tail in/app.log --once {START} | tuplekit count {table}"),
        format!("watch in --once --settle 0s {START} | tuplekit count {table} --total"),
    ] {
        dir.write("in/app.log", LOG);
        assert_eq!(
            dir.ok(&format!("tuplekit {job}")),
            "level,count\nERROR,1\nINFO,1\nWARN,1\n",
            "{job}"
        );
    }
}

#[test]
fn what_cannot_be_records_is_refused() {
    let dir = Sandbox::new();
    dir.write("app.log", LOG);
    for (job, code, word) in [
        ("count --record-start '(' app.log".to_owned(), 2, "--record-start"),
        (format!("split app.log then count {START}"), 2, "first stage"),
        (format!("count {START} --max-record 30 app.log"), 1, "line 1: a record is longer"),
        (
            format!("tail app.log --once {START} --max-record 30 -q --to lines"),
            3,
            "a record is longer",
        ),
    ] {
        dir.run(&format!("TUPLEKIT_BLOCK_SIZE=8 tuplekit {job}"))
            .expect_code(code)
            .expect_stderr(&[word]);
    }
}

#[test]
fn the_last_record_waits_for_the_next_a_rotation_or_quiet() {
    let dir = Sandbox::new();
    let job = format!("tuplekit tail 'app.log*' --once --offsets at {START} --to lines");
    // A slow machine may take the pause for quiet, which the `touch` makes unlikely.
    let after = |change: &str| dir.ok(&format!("{change}; touch app.log; {job}"));
    assert_eq!(after(r"printf '2026-1\n a\n2026-2\n' > app.log"), "2026-1\n a\n");
    assert_eq!(after(r"printf ' b\n2026-3\n' >> app.log"), "2026-2\n b\n");
    assert_eq!(
        after(r"echo ' c' >> app.log; mv app.log app.log.1; echo 2026-4 > app.log"),
        "2026-3\n c\n"
    );
    wait_for("the quiet", || dir.ok(&job) == "2026-4\n");
    dir.run(&format!(r"printf ' d\n2026-5\n2026-6\n' >> app.log; {job}"))
        .expect_code(0)
        .expect_stdout("2026-5\n")
        .expect_stderr(&["offset 7", "1 line"]);
}

#[test]
fn each_log_has_its_own_header_across_runs_and_rotations() {
    for joint in ["then", "| tuplekit", "then filter --where 'line !~ ^page' then"] {
        let dir = Sandbox::new();
        let after = |change: &str| {
            dir.ok(&format!(
                "{change}; TUPLEKIT_BLOCK_SIZE=4 tuplekit tail 'hits.csv*' --once --offsets at \
                 {joint} summarize --by page --sum ms --state st"
            ))
        };
        assert_eq!(
            after(r"printf '\xef\xbb\xbfpage,ms\r\nhome,5\r\n' > hits.csv"),
            "page,ms_sum\nhome,5\n"
        );
        assert_eq!(after(r#"printf '"a,b",7\n' >> hits.csv"#), "page,ms_sum\n\"a,b\",7\nhome,5\n");
        let rotate =
            r"echo home,1 >> hits.csv; gzip hits.csv; printf 'ms;page\n9;cart\n' > hits.csv";
        assert_eq!(after(rotate), "page,ms_sum\n\"a,b\",7\ncart,9\nhome,6\n", "{joint}");
    }
}

#[test]
fn a_header_is_known_after_a_start_at_the_end_and_a_missing_column_is_named() {
    let dir = Sandbox::new();
    let source = "tuplekit tail hits.csv --once --offsets at --start latest --with offset";
    dir.ok(&format!(
        r"printf 'page,ms\nhome,5\n' > hits.csv; {source} --to lines; echo cart,1 >> hits.csv"
    ));
    dir.run(&format!("{source} then count --by city"))
        .expect_code(3)
        .expect_stderr(&["city", "page"]);
    assert_eq!(
        dir.ok(&format!("{source} then count --from csv --by page,offset")),
        "page,offset,count\ncart,15,1\n"
    );
}

#[test]
fn a_header_that_a_restarted_writer_repeats_is_no_row() {
    let dir = Sandbox::new();
    dir.write("hits.csv", "page,ms\nhome,5\npage,ms\nhome,7\n");
    assert_eq!(
        dir.ok("tuplekit tail hits.csv --once then count --by page"),
        "page,count\nhome,2\n"
    );
}

#[test]
fn records_keep_their_markup() {
    let dir = Sandbox::new();
    dir.write("log.xml", "<?xml version=\"1.0\"?>\n<e level=\"a\">\n</e>\n<e level=\"a\">x</e>\n");
    let job = "tuplekit filter --record-start '^<e' --where 'line ~ level' log.xml then summarize --total --count";
    assert_eq!(dir.ok(job), "count\n2\n");
}

#[test]
fn lines_before_the_first_match_are_a_record_as_in_a_file() {
    let dir = Sandbox::new();
    dir.write("app.log", "banner\n  more\n1 a\n");
    dir.ok("touch -d '1 minute ago' app.log");
    let counted = dir.ok("tuplekit tail app.log --once --record-start '^1' then count --by line");
    assert_eq!(counted, "line,count\n1 a,1\n\"banner\n  more\",1\n");
}
