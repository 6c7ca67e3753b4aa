//! What a command is given, and what becomes of what it prints.

use super::{JOINTS, WATCH, with_files};
use crate::common::{Sandbox, counts_csv, random_text};

#[test]
fn output_is_its_files_text() {
    for joint in JOINTS {
        let dir = with_files(&[("a.txt", "x y\r\nx"), ("b.txt", ""), ("c.txt", "z\n")]);
        let counts = dir.ok(&format!("{WATCH} {joint} pipe -- tr a-z A-Z {joint} count"));
        assert_eq!(counts, "file,word,count\na.txt,X,2\na.txt,Y,1\nc.txt,Z,1\n");
        assert_eq!(dir.list("finished"), ["a.txt", "b.txt", "c.txt"]);
    }
    let dir = with_files(&[("a.txt", "x\ny\n"), ("b.txt", "")]);
    assert_eq!(dir.ok("gzip in/a.txt; tuplekit pipe in -- wc -l"), "2\n0\n");
    assert_eq!(dir.ok(r"tuplekit pipe in/b.txt -- printf '\357\273\277a\r\nb'"), "a\nb\n");
}

#[test]
fn rows_come_as_csv_with_their_file_and_no_guard() {
    let dir = with_files(&[("a.csv", "k,v\n=1+1,\"a,b\"\n"), ("b.csv", "k,v\n")]);
    let given = |options: &str| dir.ok(&format!("tuplekit scheme in then pipe {options} -- cat"));
    assert_eq!(given(""), "file,k,v\nin/a.csv,=1+1,\"a,b\"\nfile,k,v\n");
    assert_eq!(given("--as tsv"), "file\tk\tv\nin/a.csv\t=1+1\ta,b\nfile\tk\tv\n");
    assert_eq!(given("--as jsonl"), "{\"file\":\"in/a.csv\",\"k\":\"=1+1\",\"v\":\"a,b\"}\n");
    assert_eq!(given("--as lines"), "=1+1\ta,b\n");
    assert_eq!(dir.ok("tuplekit split in/b.csv then pipe -- cat"), "k\nv\n");
    assert_eq!(dir.ok("tuplekit pipe --as csv in/b.csv -- cat"), "file,line\nin/b.csv,\"k,v\"\n");
    assert_eq!(
        dir.ok("tuplekit count --total in/b.csv then pipe -- cat"),
        "word,count\nk,1\nv,1\n"
    );
}

#[test]
fn a_file_larger_than_any_buffer_passes_whole() {
    let dir = Sandbox::new();
    let text = random_text(&mut fastrand::Rng::with_seed(3), 2000).repeat(150);
    assert!(text.len() > 1 << 20);
    dir.write("a.txt", &text);
    let expected = counts_csv(&text);
    for input in ["tuplekit pipe a.txt", "cat a.txt | tuplekit pipe", "< a.txt tuplekit pipe"] {
        assert_eq!(dir.ok(&format!("{input} -- cat then count --total")), expected);
    }
    assert_eq!(dir.ok("tuplekit pipe a.txt -- true"), "", "it need not read everything");
    assert_eq!(dir.tree(dir.scratch()), [""; 0]);
}

#[test]
fn children_run_at_once_and_results_keep_their_order() {
    let dir = with_files(&[("a", "1\n"), ("b", "2\n"), ("c", "3\n")]);
    let first_ends_last =
        "read n; touch $n; while [ $n = 1 ] && [ ! -e 3 ]; do sleep 0.01; done; echo $n";
    assert_eq!(dir.ok(&format!("tuplekit pipe -j 2 in -- sh -c '{first_ends_last}'")), "1\n2\n3\n");
    let alone = "mkdir busy && sleep 0.05 && rmdir busy";
    assert_eq!(dir.ok(&format!("tuplekit pipe in -- sh -c '{alone}'")), "");
}

#[test]
fn standard_error_is_passed_on_in_whole_lines() {
    let dir = with_files(&[("a", "a\n"), ("b", "b\n")]);
    let script = r#"read x; printf $x >&2; touch $x; until [ -e a -a -e b ]; do sleep 0.01; done
        printf "$x\t\033[2J\nend" >&2"#;
    let outcome = dir.run(&format!("tuplekit pipe -j 2 in -- sh -c '{script}'")).expect_code(0);
    let mut lines: Vec<_> = outcome.stderr.lines().collect();
    lines.sort_unstable();
    assert_eq!(lines, ["aa\t\\u{1b}[2J", "bb\t\\u{1b}[2J", "end", "end"]);
}

#[test]
fn a_command_is_told_its_file_and_an_id_that_a_replay_keeps() {
    let name = "-n $(touch x) 'a'.txt";
    for joint in JOINTS {
        let dir = with_files(&[(name, "x\n")]);
        let script = r#"echo "$TUPLEKIT_UNIT" >> ids; [ $(wc -l < ids) != 1 ] && printf %s "$TUPLEKIT_FILE""#;
        let run = || dir.run(&format!("{WATCH} {joint} pipe -- sh -c '{script}'")).expect_code(0);
        run().expect_stdout(&format!("{name}\n"));
        dir.write(format!("in/{name}"), "x\n");
        run();
        let ids = dir.read("ids");
        let ids: Vec<_> = ids.lines().collect();
        assert!(!ids[0].is_empty() && ids[0] == ids[1] && ids[1] != ids[2], "{ids:?}");
    }
    let dir = with_files(&[("a", "x\n")]);
    let names = r#"pipe -- sh -c 'echo "${TUPLEKIT_FILE-none} ${TUPLEKIT_UNIT-none}"'"#;
    let told =
        |chain| dir.ok(&format!("TUPLEKIT_FILE=f TUPLEKIT_UNIT=u tuplekit {chain} then {names}"));
    assert_eq!([told("count in"), told("count --total in")], ["in/a none\n", "none none\n"]);
}

#[test]
fn it_works_in_a_run_file_beside_another_branch() {
    let dir = with_files(&[("a.txt", "x y\n"), ("b.txt", "x\n")]);
    dir.write(
        "job.toml",
        r#"
        stages.files.run = "watch in --once --settle 0s"
        stages.upper = { run = "pipe -- tr a-z A-Z then split", from = "files" }
        stages.lower = { run = "split", from = "files" }
        stages.total = { run = "count --total", from = ["upper", "lower"] }
        "#,
    );
    assert_eq!(dir.ok("tuplekit run job.toml"), "word,count\nX,2\nx,2\nY,1\ny,1\n");
}

#[test]
fn a_table_that_a_program_prints_is_a_table_in_the_next_process_too() {
    let dir = with_files(&[("a.csv", "word,count\nx,5\nx,2\n")]);
    for joint in JOINTS {
        let after = |stage| dir.ok(&format!("tuplekit pipe in -- cat {joint} {stage}"));
        assert_eq!(after("summarize --total"), "word,count\nx,7\n");
        assert_eq!(after("summarize --total --count"), "count\n2\n");
    }
    assert_eq!(dir.ok("tuplekit pipe in -- cat | cat"), dir.read("in/a.csv"));
}
