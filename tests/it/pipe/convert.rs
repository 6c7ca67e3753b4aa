//! `--convert`.

use super::{HANG, JOINTS, WATCH, with_files};
use crate::common::Signal;
use crate::common::components::expect_no_children;

#[test]
fn the_first_matching_converter_makes_the_text() {
    for joint in JOINTS {
        let dir = with_files(&[("a.up", "x\n"), ("b.txt", "x\n"), ("own-c.up", "x\n")]);
        let rules = "--convert 'own-*=tr x y' --convert '*.up=tr a-z A-Z'";
        let counts = dir.ok(&format!("{WATCH} {rules} {joint} count"));
        assert_eq!(counts, "file,word,count\na.up,X,1\nb.txt,x,1\nown-c.up,y,1\n");
        assert_eq!(dir.read("finished/a.up"), "x\n");
    }
}

#[test]
fn a_converter_gets_a_private_copy_whose_name_is_harmless() {
    let dir = with_files(&[("-n $(touch x) 'a'.doc", "text\n")]);
    dir.write("convert", "echo \"$1\" > path; cat \"$1\"; mv \"$1\" \"$1.done\"");
    assert_eq!(dir.ok("tuplekit split in --convert '*.doc=sh convert {}'"), "text\n");
    let path = dir.read("path");
    assert!(path.starts_with('/') && path.ends_with("/input.doc\n"), "{path}");
    assert_eq!((dir.list("in").len(), dir.tree(dir.scratch()).len()), (1, 0));
}

#[test]
fn a_converter_that_fails_hangs_or_floods_fails_its_file_alone() {
    for (script, limit, words) in [
        ("echo half; echo no good >&2; exit 4", "10m", "no good"),
        (HANG, "2s", "--convert-time-limit"),
        ("exec yes", "10m", "more than 256 MiB"),
    ] {
        let dir = with_files(&[("a.doc", "x\n"), ("b.txt", "y\n")]);
        dir.write("convert", script);
        let convert = format!("--convert '*.doc=sh convert' --convert-time-limit {limit}");
        dir.run(&format!("{WATCH} --retries 0 {convert} then count --total"))
            .expect_code(1)
            .expect_stdout("word,count\ny,1\n");
        assert!(dir.read("failed/a.doc.error").contains(words));
        assert_eq!(dir.list("finished"), ["b.txt"]);
        if script == HANG {
            expect_no_children(&dir);
        }
    }
}

#[test]
fn a_converter_does_not_outlive_a_kill() {
    let dir = with_files(&[("a.doc", "x\n")]);
    dir.write("convert", HANG);
    let mut pipeline =
        dir.pipeline(&[&format!("{WATCH} --convert '*=sh convert {{}}' then count")]);
    pipeline.wait_until("the converter to hang", || dir.exists("hanging"));
    pipeline.signal(0, Signal::KILL);
    expect_no_children(&dir);
    let rerun = dir.run(&format!("{WATCH} --convert '*=cat {{}}' then count")).expect_code(0);
    rerun.expect_stdout("file,word,count\na.doc,x,1\n");
    assert_eq!(dir.tree(dir.scratch()), [""; 0]);
}

#[test]
fn a_mistaken_rule_takes_no_input() {
    let dir = with_files(&[("a.doc", "x\n")]);
    for (rule, words) in [
        ("*.doc=no-such-program {}", "no-such-program"),
        ("cat", "`=`"),
        ("*.doc=", "`=`"),
        ("*.doc=cat {} | wc", "no shell"),
        ("*.doc=cat \"a", "quote"),
    ] {
        let outcome = dir.run(&format!("{WATCH} --convert '{rule}' then count"));
        outcome.expect_code(2).expect_stderr(&[words]);
        assert_eq!(dir.tree("."), ["in/a.doc"]);
    }
}
