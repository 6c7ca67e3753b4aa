//! `count`: keys, scopes, order and limits, and merging counts with `summarize`.

use crate::common::{Sandbox, counts_csv, random_text, report_csv};

fn books() -> Sandbox {
    let dir = Sandbox::new();
    dir.write("books/a.txt", "the cat\nthe\n");
    dir.write("books/b.txt", "dog cat dog dog");
    dir
}

#[test]
fn standard_input_has_no_file_column() {
    let dir = Sandbox::new();
    for command in ["count", "count -", "count --by word", "count --total"] {
        assert_eq!(dir.ok(&format!("echo b a b | tuplekit {command}")), "word,count\nb,2\na,1\n");
    }
}

#[test]
fn each_file_is_a_scope_even_when_there_is_one() {
    let dir = books();
    assert_eq!(
        dir.ok("tuplekit count books/a.txt"),
        "file,word,count\nbooks/a.txt,the,2\nbooks/a.txt,cat,1\n"
    );
}

#[test]
fn files_come_in_input_order_and_folders_in_name_order() {
    let dir = Sandbox::new();
    for name in ["z", "d/b", "d/a", "d/c/deep", "d/.hidden", "d/.git/config"] {
        dir.write(name, "w");
    }
    let before = dir.tree(".");
    let expected = report_csv(&[("z", "w"), ("d/a", "w"), ("d/b", "w"), ("d/c/deep", "w")]);
    assert_eq!(dir.ok("tuplekit count z d"), expected);
    assert_eq!(dir.ok("tuplekit count z d/"), expected);
    assert_eq!(dir.ok("tuplekit count z d//"), expected);
    assert_eq!(dir.ok("tuplekit count z d/."), expected.replace("\nd/", "\nd/./"));
    assert_eq!(dir.tree("."), before);
}

#[test]
fn a_large_file_does_not_let_small_ones_overtake_it() {
    let dir = Sandbox::new();
    let mut rng = fastrand::Rng::with_seed(2);
    let files: Vec<_> = (0..100)
        .map(|n| (format!("d/{n:03}"), random_text(&mut rng, if n % 50 == 0 { 30_000 } else { 5 })))
        .collect();
    files.iter().for_each(|(name, text)| dir.write(name, text));
    dir.run("tuplekit count -j 4 d").expect_code(0).expect_stdout(&report_csv(&files));
}

#[test]
fn total_gives_one_result() {
    assert_eq!(books().ok("tuplekit count --total books"), "word,count\ndog,3\ncat,2\nthe,2\n");
}

#[test]
fn ties_are_ordered_by_key_bytes() {
    let dir = Sandbox::new();
    assert_eq!(
        dir.ok("echo é b 9 B ab a 10 z z | tuplekit count"),
        "word,count\nz,2\n10,1\n9,1\nB,1\na,1\nab,1\nb,1\né,1\n"
    );
}

#[test]
fn top_min_count_and_sort_shape_each_result() {
    let cases = [
        ("--top 1", "file,word,count\nbooks/a.txt,the,2\nbooks/b.txt,dog,3\n"),
        ("--total --top 2", "word,count\ndog,3\ncat,2\n"),
        ("--min-count 3", "file,word,count\nbooks/b.txt,dog,3\n"),
        ("--total --min-count 3", "word,count\ndog,3\n"),
        ("--total --sort key", "word,count\ncat,2\ndog,3\nthe,2\n"),
        ("--total --sort key --top 1", "word,count\ndog,3\n"),
    ];
    let dir = books();
    for (options, expected) in cases {
        dir.run(&format!("tuplekit count books {options}")).expect_code(0).expect_stdout(expected);
    }
}

#[test]
fn by_line_counts_whole_lines_whatever_ends_them() {
    let dir = Sandbox::new();
    dir.write("in", "a b\n\na b\r\n c\ra b");
    assert_eq!(dir.ok("tuplekit count --by line < in"), "line,count\na b,3\n,1\n\" c\",1\n");
}

#[test]
fn by_file_gives_each_files_number_of_words() {
    let expected = "file,count\nbooks/a.txt,3\nbooks/b.txt,4\n";
    assert_eq!(books().ok("tuplekit split books then count --by file"), expected);
    assert_eq!(books().ok("tuplekit split books | tuplekit count --by file"), expected);
}

#[test]
fn count_takes_splits_options_on_text() {
    let dir = Sandbox::new();
    assert_eq!(dir.ok("echo A b a B | tuplekit count -i --ngram 2"), "word,count\na b,2\nb a,1\n");
}

#[test]
fn splits_options_are_refused_once_the_text_is_split() {
    for joint in ["then", "| tuplekit"] {
        let outcome = books().run(&format!("tuplekit split books {joint} count -i"));
        outcome.expect_code(2).expect_stdout("").expect_stderr(&["split"]);
    }
}

#[test]
fn other_fields_are_columns_of_a_table() {
    let dir = Sandbox::new();
    dir.write("t.csv", "word,city\nice cream,Oslo\nice cream,Oslo\ntea,Rome\n");
    assert_eq!(dir.ok("tuplekit count --by city < t.csv"), "city,count\nOslo,2\nRome,1\n");
    assert_eq!(dir.ok("tuplekit scheme then count < t.csv"), "word,count\nice cream,2\ntea,1\n");
}

#[test]
fn an_unknown_field_is_answered_with_the_fields_there_are() {
    let outcome = books().run("tuplekit split books then count --by wrod");
    outcome.expect_code(2).expect_stdout("").expect_stderr(&["count", "wrod", "word"]);
}

#[test]
fn a_misspelt_word_on_plain_text_is_answered_with_the_right_one() {
    let outcome = books().run("tuplekit count --by wrod books");
    outcome.expect_code(1).expect_stderr(&["plain text has `word`"]);
}

#[test]
fn summarize_merges_old_reports() {
    let dir = books();
    dir.ok("tuplekit count books --out reports");
    assert_eq!(
        dir.ok("tuplekit summarize --total reports"),
        counts_csv("the cat the dog cat dog dog")
    );
}

#[test]
fn merged_counts_are_exact_in_64_bits() {
    let dir = Sandbox::new();
    dir.write("t.csv", "word,count\na,9007199254740993\na,4294967296\n");
    let sum = 9_007_199_254_740_993_u64 + (1 << 32);
    assert_eq!(dir.ok("tuplekit summarize < t.csv"), format!("word,count\na,{sum}\n"));
}

#[test]
fn keys_that_share_a_long_prefix_stay_apart() {
    let dir = Sandbox::new();
    let text: String = (1..70).map(|n| format!("{0} {0}b {0}\n", "a".repeat(n))).collect();
    dir.write("in", &text);
    assert_eq!(dir.ok("tuplekit count < in"), counts_csv(&text));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let dir = Sandbox::new();
    dir.ok("seq 60000 > big.txt");
    assert_eq!(dir.ok("tuplekit count big.txt | head -1"), "file,word,count\n");
    assert_eq!(dir.ok("tuplekit split big.txt | tuplekit count | head -1"), "file,word,count\n");
    assert_eq!(dir.ok("tuplekit split big.txt | head -1"), "1\n");
}

#[test]
fn a_file_named_then_is_reached_by_its_path() {
    let dir = Sandbox::new();
    dir.write("then", "w");
    assert_eq!(dir.ok("tuplekit count ./then"), "file,word,count\n./then,w,1\n");
}

#[test]
fn a_malformed_chain_is_a_usage_error() {
    let cases: [(&str, &[&str]); 11] = [
        ("cuont books", &["count"]),
        ("split books then", &["then"]),
        ("split books then cuont", &["count"]),
        ("split then count books", &["first"]),
        ("split books then count --lossy", &["--lossy", "split"]),
        ("split books --to csv then count", &["--to", "last"]),
        ("split books then count --grouping all", &["all"]),
        ("count books --grouping fields:wrod", &["wrod", "nearest is `word`"]),
        ("split books --stats-file a then count --stats-file b", &["one --stats-file"]),
        ("count books --to jsonl --bom", &["--bom"]),
        ("watch books --keep --finished done then count", &["--keep", "--finished"]),
    ];
    for (chain, key_words) in cases {
        let outcome = books().run(&format!("tuplekit {chain}"));
        outcome.expect_code(2).expect_stdout("").expect_stderr(key_words);
    }
}
