//! Files that would take too much time or memory fail alone, or get the right answer.

use std::io::Write;
use std::time::Duration;

use super::make::{docx, open_document, paragraph, tar, unzip, xlsx, zip};
use crate::common::Sandbox;

/// Measures `file` beside a good one, with little memory, and gives its row or its failure.
fn under_a_cap(file: Vec<u8>) -> String {
    let dir = Sandbox::new().with_deadline(Duration::from_secs(300));
    dir.write("in/a", file);
    dir.write("in/b", "good");
    let outcome = dir.run("ulimit -d 400000; tuplekit measure -j 2 in");
    let rows = outcome.stdout.strip_suffix("in/b,1,4,4,1,1,0\n").expect(&outcome.stderr);
    rows.lines().skip(1).chain(outcome.stderr.lines()).collect()
}

#[track_caller]
fn is_refused(file: Vec<u8>, words: &str) {
    let result = under_a_cap(file);
    assert!(result.starts_with("tuplekit: measure: in/a") && result.contains(words), "{result}");
}

#[test]
fn an_archive_may_not_expand_without_end() {
    // A terabyte in a hidden member, which is passed over as fast as it can be unpacked.
    let mut header = ::tar::Header::new_gnu();
    header.set_path(".hidden").unwrap();
    header.set_size(1 << 40);
    header.set_cksum();
    let mut bomb = zstd::encode_all(&header.as_bytes()[..], 1).unwrap();
    bomb.extend(zstd::encode_all(&vec![0; 4 << 20][..], 1).unwrap().repeat(1000));
    is_refused(bomb, "200 times its size");
}

#[test]
fn archives_nest_two_deep() {
    let two = zip(&[("two", tar(&[("text", docx(&paragraph("word")))]))]);
    assert_eq!(under_a_cap(two.clone()), "in/a/two/text,1,4,4,1,1,0");
    is_refused(zip(&[("one", two)]), "in/a/one/two: archives nest more than 2 deep");
}

#[test]
fn an_archive_has_at_most_a_hundred_thousand_members() {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    for number in 0..=100_000 {
        encoder.write_all(&tar(&[(&number.to_string(), "")])[..512]).unwrap();
    }
    is_refused(encoder.finish().unwrap(), "more than 100000 members");
}

#[test]
fn the_size_that_a_sheet_claims_costs_nothing() {
    let corners =
        r#"<row><c><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>2</v></c></row>"#;
    assert_eq!(under_a_cap(xlsx(&[(r#"name="S""#, corners)], "")), "in/a,2,2,2,2,2,0");
    let repeated = |cell: &str| {
        let table = format!(
            r#"<table><table-row number-rows-repeated="1000000">
            <table-cell number-columns-repeated="1000">{cell}</table-cell></table-row></table>"#
        );
        open_document("spreadsheet", &table)
    };
    assert_eq!(under_a_cap(repeated("")), "in/a,0,0,0,0,0,0");
    is_refused(repeated("<p>x</p>"), "200 times its size");

    // The first number of a real workbook, moved to the farthest corner.
    let mut xls = include_bytes!("../../../testdata/documents/orders.xls").to_vec();
    let record = xls.windows(4).position(|header| header == b"\xFD\0\x0A\0").unwrap();
    xls[record + 4..][..4].copy_from_slice(b"\xFF\xFF\xFF\0");
    is_refused(xls, "more than 4000000 cells");
}

#[test]
fn xml_entities_are_neither_expanded_nor_fetched() {
    for declaration in [r#""ha""#, r#"SYSTEM "in/b""#] {
        let mut parts = unzip(&docx(&paragraph("&laugh;")));
        let main = &mut parts.last_mut().unwrap().1;
        main.splice(..0, format!("<!DOCTYPE d [<!ENTITY laugh {declaration}>]>").bytes());
        let parts = Vec::from_iter(parts.iter().map(|(name, xml)| (&**name, xml)));
        is_refused(zip(&parts), "entities are not expanded");
    }
}

#[test]
fn xml_may_be_neither_too_deep_nor_too_long_in_one_piece() {
    is_refused(docx(&"<a>".repeat(5000)), "nests more than 1000 deep");
    let dir = Sandbox::new();
    dir.write("tag", docx(&format!("<w:p a='{}'/>", "x".repeat(200_000))));
    dir.write("runs", docx(&paragraph(&"a &amp; ".repeat(1000))));
    for name in ["tag", "runs"] {
        dir.run(&format!("tuplekit count {name} --max-record 1000"))
            .expect_code(1)
            .expect_stderr(&["longer than 1000 bytes", "--max-record"]);
    }
}
