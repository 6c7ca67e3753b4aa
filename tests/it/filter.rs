//! `filter`.

use crate::common::Sandbox;

const TABLE: &str =
    "id,rate,state\na,99,ok\nb,100,ok\nc,1e2,low power\nd,100.5,OK\ne,-7,a=b\nf,,\n";

/// The ids of the rows that pass.
#[track_caller]
fn kept(options: &str) -> String {
    let dir = Sandbox::new();
    dir.write("in.csv", TABLE);
    let output = dir.ok(&format!("tuplekit filter {options} < in.csv"));
    output.lines().skip(1).map(|line| &line[..1]).collect()
}

#[test]
fn numbers_compare_by_value_and_a_missing_one_is_neither_above_nor_below() {
    for (operator, ids) in
        [("=", "bc"), ("!=", "adef"), ("<", "ae"), ("<=", "abce"), (">", "d"), (">=", "bcd")]
    {
        assert_eq!(kept(&format!("--where 'rate {operator} 100.0'")), ids, "{operator}");
        assert_eq!(kept(&format!("--where 'rate{operator}100'")), ids, "{operator}");
    }
    assert_eq!(kept("--where 'rate < -6.5'"), "e");
}

#[test]
fn text_compares_as_typed() {
    assert_eq!(kept("--where 'state = ok'"), "ab");
    assert_eq!(kept("--where 'state != ok'"), "cdef");
    assert_eq!(kept("--where 'state = low power'"), "c");
    assert_eq!(kept("--where 'state = a=b'"), "e");
    assert_eq!(kept("--where 'state ='"), "f");
    assert_eq!(kept("--where 'id >= e'"), "ef");
}

#[test]
fn regular_expressions_match_anywhere_in_the_value() {
    assert_eq!(kept("--where 'state ~ pow'"), "c");
    assert_eq!(kept("--where 'state ~ (?i)^ok$'"), "abd");
    assert_eq!(kept("--where 'state !~ o'"), "def");
}

#[test]
fn every_condition_must_hold_unless_any_will_do() {
    let conditions = "--where 'rate >= 100' --where 'state = ok'";
    assert_eq!(kept(conditions), "b");
    assert_eq!(kept(&format!("{conditions} --any")), "abcd");
}

#[test]
fn the_header_is_written_when_no_row_passes() {
    let dir = Sandbox::new();
    dir.write("in.csv", TABLE);
    assert_eq!(dir.ok("tuplekit filter --where 'rate > 1000' in.csv"), "file,id,rate,state\n");
}

#[test]
fn plain_lines_and_words_can_be_filtered() {
    let dir = Sandbox::new();
    dir.write("in.txt", "an error, here\nall well\nerrors again\n");
    assert_eq!(
        dir.ok("tuplekit filter --where 'line ~ error' < in.txt"),
        "an error, here\nerrors again\n"
    );
    assert_eq!(
        dir.ok("tuplekit split then filter --where 'word ~ ^a' < in.txt"),
        "an\nall\nagain\n"
    );
}

#[test]
fn counts_can_be_filtered() {
    let dir = Sandbox::new();
    dir.write("in.txt", "a b a c a b");
    assert_eq!(
        dir.ok("tuplekit count < in.txt | tuplekit filter --where 'count >= 2'"),
        "word,count\na,3\nb,2\n"
    );
}

#[test]
fn a_value_that_is_no_number_is_not_compared_with_one_in_silence() {
    let dir = Sandbox::new();
    let filter = "tuplekit filter --where 'rate > 100' < in.csv";
    dir.write("in.csv", "id;rate\na;99,5\nb;100,5\n");
    assert_eq!(dir.ok(&format!("{filter} | cut -d, -f1")), "id\nb\n");
    dir.write("in.csv", "id;rate\na;99 kg\n");
    dir.run(filter).expect_code(1).expect_stderr(&["line 2", "99 kg"]);
}

#[test]
fn a_faulty_condition_is_a_usage_error() {
    let dir = Sandbox::new();
    for (options, word) in [
        ("", "--where"),
        ("--where rate", "rate"),
        ("--where 'rate > 2,5'", "2.5"),
        ("--where 'rate > 1 and rate < 3'", "repeat"),
        ("--where '> 3'", "field"),
        ("--where 'id ~ ('", "("),
    ] {
        dir.run(&format!("tuplekit filter {options}")).expect_code(2).expect_stderr(&[word]);
    }
    dir.run("tuplekit scheme --fields id,rate then filter --where 'rat > 1'")
        .expect_code(2)
        .expect_stderr(&["rate"]);
}

#[test]
fn order_is_kept_at_any_parallelism_piped_or_chained() {
    let mut rng = fastrand::Rng::with_seed(1);
    let rows: Vec<(usize, i32)> = (0..3000).map(|id| (id, rng.i32(-500..500))).collect();
    let table = |least: i32| {
        let lines =
            rows.iter().filter(|row| row.1 >= least).map(|(id, value)| format!("{id},{value}\n"));
        format!("id,value\n{}", lines.collect::<String>())
    };
    let dir = Sandbox::new();
    dir.write("in.csv", table(i32::MIN));
    for (threads, joint) in [(1, "then"), (3, "then"), (8, "then"), (4, "| tuplekit")] {
        let script = format!(
            "TUPLEKIT_BLOCK_SIZE=200 tuplekit scheme -j 3 < in.csv {joint} filter -j \
                {threads} --where 'value >= -20'"
        );
        dir.run(&script).expect_code(0).expect_stdout(&table(-20));
    }
}
