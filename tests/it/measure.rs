//! `measure`.

use crate::common::{Sandbox, csv_rows, random_text};

const HEADER: &str = "file,words,characters,nonspace,lines,office_words,asian\n";
const ROWS: &str = "in/a,3,12,10,3,3,0\nin/empty,0,0,0,0,0,0\nin/z,2,6,5,1,2,0\n";

fn folder() -> Sandbox {
    let dir = Sandbox::new();
    dir.write("in/a", "one\ttwo \r\n\r\nlast");
    dir.write("in/empty", "");
    // A letter and its accent are one character, and so is a character beyond 16 bits.
    dir.write("in/z", "e\u{301}te\u{301}\u{a0}x😀\n");
    dir
}

#[test]
fn each_file_has_a_row_and_the_total_has_one() {
    let dir = folder();
    assert_eq!(dir.ok("tuplekit measure in"), format!("{HEADER}{ROWS}"));
    let total = "words,characters,nonspace,lines,office_words,asian\n5,18,15,4,5,0\n";
    assert_eq!(dir.ok("tuplekit measure --total in"), total);
    assert_eq!(dir.ok("{ cat in/z in/a; } | tuplekit measure"), total);
    assert_eq!(dir.ok("tuplekit filter --where 'line != x' in | tuplekit measure --total"), total);
}

#[test]
fn words_are_the_sum_of_the_counts_whatever_the_options() {
    let dir = Sandbox::new();
    dir.write("a", random_text(&mut fastrand::Rng::with_seed(1), 3000) + " the end, the-end");
    dir.write("stop", "the\n");
    for options in ["", "--words whitespace", "--delimiters -", "--ngram 2", "--stop-words stop"] {
        let counts =
            dir.ok(&format!("tuplekit count a {options} then summarize --total --sum count"));
        let sheet = dir.ok(&format!("tuplekit measure a {options}"));
        assert_eq!(
            csv_rows(&sheet).last().unwrap()[1],
            counts.lines().last().unwrap(),
            "{options}"
        );
        assert_eq!(
            dir.ok(&format!("TUPLEKIT_BLOCK_SIZE=7 tuplekit measure -j 3 a {options}")),
            sheet
        );
    }
}

#[test]
fn office_words_are_those_of_a_word_processor_whatever_the_options() {
    // LibreOffice 7.4 gives each of these but the last two. Korean is as Word has it.
    for (text, words, asian) in [
        ("a , b ... c - d", 7, 0),
        ("a — b – c—d", 4, 0),
        ("a/b c-d e\u{2011}f\u{a0}g", 4, 0),
        ("中\u{3000}文\u{3000}\u{3000}a", 3, 2),
        ("中文，“你好”。abc中 ｱｲ １２", 14, 11),
        ("葛\u{e0100}城 か\u{3099}き", 4, 4),
        ("한국어 문장 ㅋㅋ", 3, 0),
    ] {
        let dir = Sandbox::new();
        dir.write("a", text);
        for options in ["", "--delimiters /-", "--min-length 9", "--language zh", "--ngram 2"] {
            let sheet = dir.ok(&format!("TUPLEKIT_BLOCK_SIZE=4 tuplekit measure a {options}"));
            assert!(sheet.ends_with(&format!(",{words},{asian}\n")), "{text} {options}: {sheet}");
        }
    }
}

#[test]
fn out_places_one_sheet_for_the_run() {
    for command in [
        "tuplekit measure in --out out",
        "tuplekit measure in | tuplekit filter --where 'words >= 0' --out out",
    ] {
        let dir = folder();
        dir.ok(command);
        assert_eq!(dir.list("out"), ["measure.csv"]);
        assert_eq!(dir.read("out/measure.csv"), format!("{HEADER}{ROWS}"));
    }
    let dir = folder();
    dir.write("other/a", "same name");
    dir.ok("tuplekit measure in/a other/a --out out");
    dir.run("tuplekit measure out/measure.csv --out out")
        .expect_code(2)
        .expect_stderr(&["overwrite"]);
}

#[test]
fn a_watchers_sheet_is_kept_beside_that_of_the_next_run() {
    let dir = folder();
    dir.write("in/bad", "\0");
    let command = "tuplekit watch in --once --settle 0s | tuplekit measure --out out";
    dir.run(command).expect_code(1);
    let first = format!("{HEADER}{}", ROWS.replace("in/", ""));
    assert_eq!(dir.list("finished"), ["a", "empty", "z"]);
    dir.ok(command);
    // An empty night leaves no sheet that could be invoiced again.
    assert_eq!((dir.list("out").len(), dir.exists("out/measure.csv")), (1, false));
    dir.write("in/=next", "word");
    dir.ok(command);
    assert_eq!(dir.read("out/measure.csv"), format!("{HEADER}'=next,1,4,4,1,1,0\n"));
    assert_eq!(dir.read(format!("out/{}", dir.list("out")[0])), first);
}

#[test]
fn counting_by_file_names_measure_on_a_terminal() {
    let dir = folder();
    let shown = dir.on_terminal("tuplekit count --by file in");
    assert!(shown.stdout.contains("`measure`"), "{}", shown.stdout);
    dir.ok("tuplekit count --by file in");
}
