//! `split`: what a word is, and the options that change it.

use crate::common::Sandbox;

fn words(options: &str, text: &str) -> Vec<String> {
    let dir = Sandbox::new();
    dir.write("in.txt", text);
    dir.write("stop.txt", "THE\r\ndon’t\ncafe\u{301}\n\n");
    dir.ok(&format!("tuplekit split {options} < in.txt")).lines().map(str::to_owned).collect()
}

#[test]
fn the_default_cuts_at_unicode_word_boundaries() {
    let cases = [
        (
            "“Don’t,” she said — it's well-known: 3.14, 1,000",
            "Don't she said it's well known 3.14 1,000",
        ),
        ("U.S.A. foo_bar user@example.org :) C++", "U.S.A foo_bar user example.org C"),
        ("我们在北京学习中文，我们喜欢北京。", "我们 在 北京 学习 中文 我们 喜欢 北京"),
        ("hello世界 Привет, мир!", "hello 世界 Привет мир"),
        ("ภาษาไทย", "ภาษา ไทย"),
    ];
    for (text, expected) in cases {
        assert_eq!(words("", text), expected.split(' ').collect::<Vec<_>>());
    }
}

#[test]
fn the_default_normalises_to_nfc_and_keeps_case() {
    assert_eq!(words("", "Cafe\u{301} café 007"), ["Café", "café", "007"]);
}

#[test]
fn whitespace_keeps_words_as_typed() {
    assert_eq!(
        words("--words whitespace", "“Don’t,”\u{a0}cafe\u{301}\u{3000}:)\x0b=1+1\x0ca,b\u{2028}—"),
        ["“Don’t,”", "cafe\u{301}", ":)", "=1+1", "a,b", "—"]
    );
}

#[test]
fn delimiters_cut_as_well_as_white_space() {
    assert_eq!(
        words("--delimiters ',，|'", "a.b,c，，d|it’s ！e\n,"),
        ["a.b", "c", "d", "it’s", "！e"]
    );
}

#[test]
fn ignore_case_follows_unicode() {
    for options in ["-i", "--ignore-case --words whitespace", "-i --delimiters ,"] {
        assert_eq!(words(options, "Straße ΛΌΓΟΣ The"), ["straße", "λόγος", "the"], "{options}");
    }
}

#[test]
fn stop_words_are_normalised_like_the_text() {
    let text = "The cat Don't café the THE";
    assert_eq!(words("-i --stop-words stop.txt", text), ["cat"]);
    assert_eq!(words("--stop-words stop.txt", text), ["The", "cat", "Don't", "the"]);
}

#[test]
fn ngrams_stay_within_a_line() {
    assert_eq!(words("--ngram 2", "a b, c\nd\re f\r\ng h"), ["a b", "b c", "e f", "g h"]);
    assert_eq!(words("--ngram 3", "a b c d\ne f"), ["a b c", "b c d"]);
}

#[test]
fn ngrams_do_not_bridge_a_stop_word() {
    assert_eq!(words("--ngram 2 -i --stop-words stop.txt", "a b the c d"), ["a b", "c d"]);
}

#[test]
fn field_splits_one_column_and_keeps_the_others() {
    let dir = Sandbox::new();
    dir.write("notes.csv", "id,note\n007,\"red, fox\"\n8,\n9,hen\n");
    assert_eq!(
        dir.ok("tuplekit split --field note < notes.csv"),
        "id,word\n007,red\n007,fox\n9,hen\n"
    );
}

#[test]
fn words_keep_their_order_at_any_parallelism() {
    let dir = Sandbox::new();
    let text = crate::common::random_text(&mut fastrand::Rng::with_seed(1), 5_000);
    dir.write("in.txt", &text);
    let expected: String = text.split_whitespace().map(|word| format!("{word}\n")).collect();
    for jobs in [1, 4] {
        dir.run(&format!("TUPLEKIT_BLOCK_SIZE=100 tuplekit split -j {jobs} in.txt"))
            .expect_code(0)
            .expect_stdout(&expected);
    }
}

#[test]
fn words_from_paths_have_a_file_column_in_a_table() {
    let dir = Sandbox::new();
    dir.write("a.txt", "x y");
    assert_eq!(dir.ok("tuplekit split a.txt --to csv"), "file,word\na.txt,x\na.txt,y\n");
}

#[test]
fn bad_options_are_usage_errors() {
    let cases = [
        ("--ngram 0", "--ngram"),
        ("--words letters", "whitespace"),
        ("--stop-words missing.txt", "missing.txt"),
        ("--words unicode --delimiters ,", "--delimiters"),
        ("-j 0", "0"),
    ];
    for (options, key_word) in cases {
        Sandbox::new()
            .run(&format!("echo a | tuplekit split {options}"))
            .expect_code(2)
            .expect_stdout("")
            .expect_stderr(&[key_word]);
    }
}
