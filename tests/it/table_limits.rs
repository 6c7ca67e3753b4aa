//! Tables at the edge of what is valid: odd blank lines, stated limits, and a cut `--rejects` file.

use crate::common::Sandbox;

#[test]
fn a_line_that_names_no_column_is_blank() {
    let dir = Sandbox::new();
    for blank in ["\u{a0}", "\u{3000},\u{2003}", "\x0b", "\"\n\"", "\n\u{feff}", ":\u{a0}:"] {
        dir.write("in", format!("{blank}\ncity:n\nParis:1\n\u{a0}\nParis:2\n"));
        let counted = dir.ok("tuplekit count --by city --delimiter : < in");
        assert_eq!(counted, "city,count\nParis,2\n", "{blank:?}");
    }
    dir.write("src/a", "\u{a0}\ncity\nParis\n");
    dir.write("src/b", "\u{a0}\n");
    let counted = dir.ok("tuplekit watch src --once --settle 0s then count --by city");
    assert_eq!(counted, "file,city,count\na,Paris,1\n");
    assert_eq!(dir.list("finished"), ["a", "b"]);
}

#[test]
fn a_header_is_cut_as_its_rows_are() {
    let dir = Sandbox::new();
    dir.write("in", "a, \"b,\"\"c\"\"\" ,5\" d,,\"e\nf\"\n1,2,3,4,5\n");
    assert_eq!(
        dir.ok("tuplekit scheme < in"),
        "a,\"b,\"\"c\"\"\",\"5\"\" d\",column4,\"e\nf\"\n1,2,3,4,5\n"
    );
    dir.write("in", "\"a\"b,c\n1,2\n");
    dir.run("tuplekit scheme in").expect_code(1).expect_stderr(&["line 1", "closing quote"]);
}

#[test]
fn json_past_a_limit_is_refused_with_that_limit() {
    let dir = Sandbox::new();
    let leaves = Vec::from_iter((0..10_000).map(|leaf| format!("\"{leaf}\":1"))).join(",");
    dir.write("wide", format!("{{\"k\":1,\"{}\":{{{leaves}}}}}", "x".repeat(100_000)));
    dir.run("tuplekit count --by k wide").expect_code(1).expect_stderr(&["line 1", "16 MiB"]);

    let nested =
        |depth| format!("{{\"k\":1{}{}", ",\"a\":{\"b\":1".repeat(depth), "}".repeat(depth + 1));
    dir.write("deep", nested(64));
    assert_eq!(dir.ok("tuplekit count --by k < deep"), "k,count\n1,1\n");
    dir.write("deep", nested(65));
    dir.run("tuplekit count --by k deep").expect_code(1).expect_stderr(&["64 deep", "limit"]);
}

#[test]
fn half_a_surrogate_pair_stays_an_escape() {
    let dir = Sandbox::new();
    dir.write("in", r#"{"k":"a","cut":"\ud83d\ude00 \ud83d\n\uDE00\u00e9\ud83d","\udc00":"한"}"#);
    assert_eq!(dir.ok("tuplekit count --by k < in"), "k,count\na,1\n");
    assert_eq!(
        dir.ok("tuplekit scheme < in"),
        "k,cut,\\udc00\na,\"😀 \\ud83d\n\\ude00é\\ud83d\",한\n"
    );
}

#[test]
fn a_number_past_the_limit_is_refused_with_that_limit() {
    let dir = Sandbox::new();
    for number in ["1e4000", "-1e-1001", "1e99999999999", &"7".repeat(1001)] {
        dir.write("in", format!("x\n{number}\n"));
        for stage in ["summarize --sum x", "scheme --fields x:float", "filter --where 'x > 0'"] {
            let outcome = dir.run(&format!("tuplekit {stage} in"));
            outcome.expect_code(1).expect_stderr(&["limit", "1000 digits", "exponent"]);
        }
    }
}

#[test]
fn a_reject_that_was_cut_short_is_removed() {
    let dir = Sandbox::new();
    dir.write("in", "a,b\n1,2\n=3\n");
    let scheme = "tuplekit scheme --rejects rejects.csv in";
    dir.run(scheme).expect_code(0);
    let whole = dir.read("rejects.csv");
    let (header, row) = whole.split_at(whole.find('\n').unwrap() + 1);
    assert!(row.starts_with("in,3,") && row.ends_with(",'=3\n"), "{row}");
    for cut in ["in,7,it h", "in,7,\"a, b"] {
        dir.write("rejects.csv", format!("{header}{cut}"));
        dir.run(scheme).expect_code(0);
        assert_eq!(dir.read("rejects.csv"), whole);
    }
    dir.write("rejects.csv", &header[..7]);
    dir.run(scheme).expect_code(0);
    assert_eq!(dir.read("rejects.csv"), whole);
}
