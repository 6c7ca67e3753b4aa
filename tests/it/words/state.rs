//! A state and the word rules of its input.

use crate::common::{Outcome, Sandbox};

/// Counts one more file, with `split` in the same process or in another.
fn count(dir: &Sandbox, options: &str, joint: &str) -> Outcome {
    dir.write("source/a.txt", "cats\n");
    let watch = "tuplekit watch source --once --settle 0s";
    dir.run(&format!("{watch} then split {options} {joint} count --state totals --same-bytes add"))
}

#[test]
fn other_rules_on_an_earlier_split_are_refused() {
    for joint in ["then", "| tuplekit", "then filter --if 'word != 1' | tuplekit"] {
        let dir = Sandbox::new();
        count(&dir, "--language en --stem", joint)
            .expect_silence()
            .expect_stdout("word,count\ncat,1\n");
        let other = format!(
            "tuplekit watch source --once then split --language en {joint} count --state totals"
        );
        dir.run(&other)
            .expect_code(2)
            .expect_stdout("")
            .expect_stderr(&["`split --language en --stem then"]);
        count(&dir, "--stem --language EN", joint)
            .expect_silence()
            .expect_stdout("word,count\ncat,2\n");
        count(&dir, "--ngram 2 --language en --stem", joint)
            .expect_code(2)
            .expect_stderr(&["--ngram 2", "--new-job"]);
    }
}

#[test]
fn stored_rules_open_and_still_bind() {
    let dir = Sandbox::new();
    dir.copy_in("testdata/formats/state-1/stems", "totals");
    count(&dir, "--language en", "then").expect_code(2).expect_stderr(&["--stem"]);
    dir.run("rm source/a.txt");
    count(&dir, "--language en --stem", "then")
        .expect_silence()
        .expect_stdout("word,count\ncat,2\n");
}

#[test]
fn a_list_counts_by_its_words_and_not_by_its_name_or_order() {
    let dir = Sandbox::new();
    dir.write("a", "cats\ndogs\n");
    dir.write("b", "# pets\r\ndogs\r\ncats\r\n");
    dir.write("c", "cats\n");
    count(&dir, "--only-words a", "then").expect_code(0);
    count(&dir, "--only-words b", "then").expect_code(0).expect_silence();
    count(&dir, "--only-words c", "then").expect_code(2).expect_stderr(&["--only-words"]);
}

#[test]
fn a_state_with_no_rules_takes_those_of_its_next_run() {
    let dir = Sandbox::new();
    count(&dir, "", "then").expect_code(0);
    dir.ok("tuplekit ledger totals --new-job");
    count(&dir, "--no-numbers", "then").expect_code(0).expect_silence();
    count(&dir, "", "then").expect_code(2).expect_stderr(&["--no-numbers"]);
}

#[test]
fn the_rules_of_count_itself_are_part_of_the_state() {
    let dir = Sandbox::new();
    dir.mkdir("source");
    dir.write("stop.txt", "the | article\na\n");
    let count = "tuplekit watch source --once then count --state totals -i --stop-words stop.txt";
    dir.ok(count);
    // States hold this text, so it must never change.
    let stored = dir.read("totals/state.toml");
    assert!(stored.contains("split --ignore-case --stop-words (list cec9fd70)"), "{stored}");
    dir.run(&format!("{count} --min-length 2")).expect_code(2).expect_stderr(&["--min-length 2"]);
}

#[test]
fn the_rules_of_measure_are_part_of_a_state_after_it() {
    let dir = Sandbox::new();
    dir.write("source/a.txt", "the cats\n");
    let run = |options| {
        let watch = "tuplekit watch source --once --settle 0s";
        dir.run(&format!(
            "{watch} then measure {options} then summarize --sum words --state totals"
        ))
    };
    run("--language en --skip-common").expect_stdout("words_sum\n1\n");
    run("").expect_code(2).expect_stderr(&["--skip-common"]);
}
