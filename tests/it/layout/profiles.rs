//! `--profiles`: each sender's own way of saving files.

use crate::common::Sandbox;

const PROFILES: &str = r#"
[[files]]
match = "acme-*"
encoding = "windows-1252"
decimal-comma = true
rename = { Ort = "city", Betrag = "amount" }

[[files]]
match = "bare*"
delimiter = "|"
fields = ["amount", "city"]
null = ["none", "-"]
bad-rows = "skip"

[[files]]
match = "*.json"
rename = { town = "city", "sum.net" = "amount" }

[[files]]
match = "acme-late*"
encoding = "gbk"
"#;
const SUM: &str = "summarize --total --by city --sum amount";

fn senders() -> Sandbox {
    let dir = Sandbox::new();
    dir.write("profiles.toml", PROFILES);
    dir.write(
        "in/ACME-late.csv",
        b"Umsatz\n\nORT;Betrag\nK\xF6ln;1.200\nOrt;Betrag\nSumme;1.200\n",
    );
    dir.write("in/bare.txt", "30|Köln\nnone|Oslo\nbad\n");
    dir.write(
        "in/api.json",
        r#"{"data": [{"town": "Oslo"}, {"town": "Oslo", "sum": {"net": 4}}]}"#,
    );
    dir.write("in/zenith.csv", "city,amount\nKöln,0.500\n");
    dir
}

#[test]
fn each_file_is_read_by_the_first_profile_that_matches() {
    let dir = senders();
    let watch = "tuplekit watch in --once --keep --settle 0s --profiles profiles.toml";
    for script in [
        format!("tuplekit {SUM} in --profiles profiles.toml"),
        format!("TUPLEKIT_BLOCK_SIZE=3 {watch} then {SUM} -j 3"),
        format!("{watch} | tuplekit {SUM}"),
        format!("{watch} | tuplekit {SUM} --decimal-point"),
        format!("{watch} | tuplekit filter --where 'line != x' | tuplekit {SUM}"),
    ] {
        let outcome = dir.run(&script).expect_code(0).expect_stderr(&["skipped 1 bad row"]);
        outcome.expect_stdout("city,amount_sum\nKöln,1230.5\nOslo,4\n");
    }
}

#[test]
fn a_profile_holds_for_members_and_over_the_command_line() {
    let dir = senders();
    dir.ok("tar czf acme-all.tgz -C in ACME-late.csv");
    let options = "--profiles profiles.toml --encoding gbk --decimal-point";
    assert_eq!(
        dir.ok(&format!("tuplekit scheme acme-all.tgz {options} | tuplekit {SUM}")),
        "city,amount_sum\nKöln,1200\n"
    );
}

#[test]
fn what_a_profile_does_not_say_is_left_as_it_was_given() {
    let dir = Sandbox::new();
    dir.write("p.toml", "[[files]]\nmatch = '*'\ncomment = '#'\nmarkup = 'keep'\n");
    dir.write("a.csv", b"city,amount\n#\nOslo\n\xFF,2\n");
    let sums = dir.ok(&format!("tuplekit {SUM} a.csv --profiles p.toml --pad --lossy"));
    assert_eq!(sums, "city,amount_sum\nOslo,\n\u{FFFD},2\n");
}

#[test]
fn a_mistake_in_the_profiles_takes_no_file() {
    let dir = senders();
    for (entry, words) in [
        ("encoding = 'latin1'", "match"),
        ("match = '*'\nencoding = 'klingon'", "klingon"),
        ("match = '*'\ndelimeter = ';'", "--delimiter"),
        ("match = '*'\nregex = 'x'", "named group"),
        ("match = '*'\nrejects = 'x'", "--rejects"),
        ("match = '*'\nrename = 'x'", "rename"),
    ] {
        dir.write("p.toml", format!("# Senders\n[[files]]\n{entry}\n"));
        let outcome = dir.run("tuplekit watch in --once --settle 0s --profiles p.toml --to lines");
        outcome.expect_code(2).expect_stderr(&["p.toml: line 2", words]);
    }
    assert_eq!(dir.list("in").len(), 4);
    dir.run(&format!("tuplekit scheme in | tuplekit {SUM} --profiles profiles.toml"))
        .expect_stderr(&["--profiles belongs to the stage that reads the bytes"]);
}
