//! What stands above the header, and what is none.

use super::{expect, refuse};
use crate::common::Sandbox;

const TABLE: &str = "city,units,amount\nOslo,1,10\nLima,2,20\n";
const SUM: &str = "summarize --count --sum amount";
const SUMS: &str = "count,amount_sum\n2,30\n";

#[test]
fn a_title_is_passed_over() {
    for title in [
        "Sales\n",
        "Sales, March 2026\n\n",
        "Sales,,\n,,\n",
        "Amount\n\n",
        "Account,0012345,\nOwner,Ann,\n,,\n",
        "Bank,Nordbank\nOwner,Ann\n\n",
        "\"Sales,\nMarch\"\n# by Ann\n",
        &"Remark\n".repeat(50),
    ] {
        expect(&format!("{title}{TABLE}"), "", SUM, SUMS);
    }
    expect(&format!("Sales, March\n\n{}", TABLE.replace(',', ";")), "", SUM, SUMS);
    expect("Sales\n\ncity,2025\nOslo,4\n", "", "summarize --sum 2025", "2025_sum\n4\n");
    expect("Sales\n\ncity,amount\n", "", "count --by city", "city,count\n");
}

#[test]
fn an_option_says_where_the_header_is_instead() {
    let long = "Remark\n".repeat(51) + TABLE;
    refuse(&long, SUM, &["--skip-lines 51"]);
    expect(&long, "--skip-lines 51", SUM, SUMS);
    refuse(&format!("Sales\n{TABLE}"), "scheme --skip-lines 0", &["line 2"]);
}

#[test]
fn a_header_that_resembles_a_title_is_a_header() {
    let rows = "summarize --count";
    for text in [
        ",abv\n0,0.05\n1,0.066\n",
        ",name\nfirst,Ann\nsecond,Bob\n",
        ",name\n\n0,Ann\n\n1,Bob\n",
        "name,tags\nAnn,a;b;c\nBob,d;e;f\n",
        "name,city\nAnn,Oslo,\nBob,Lima,\n",
        ",,,name,city\n,,,Ann,Oslo\n,,,Bob,Lima\n",
    ] {
        expect(text, "", rows, "count\n2\n");
    }
}

#[test]
fn rows_with_too_many_cells_are_not_taken_for_a_table_below_a_title() {
    for text in [
        "name,city\nAnn,Oslo,x\nBob,Lima,y\n",
        "name,city\nAnn,Oslo\nBob,Lima,x\n",
        "name\nAnn\nSmith, John\nBob\nCy\n",
        "a,b\n1,2\na,b,c\n5,6,7\n",
        "city,n\nBern,1\n\nOslo,1,200\nLima,2,300\n",
    ] {
        refuse(text, "summarize --count", &["fields and the header has"]);
    }
}

#[test]
fn a_first_row_of_numbers_is_a_header_only_if_something_says_so() {
    refuse("1,10.5\n2,20\n", "summarize --count", &["line 1", "--fields"]);
    refuse("2026-03-01;5\n2026-03-02;6\n", "scheme", &["--delimiter ';' --fields"]);
    expect("1,10.5\n2,20\n", "--delimiter , --fields n,amount", SUM, "count,amount_sum\n2,30.5\n");
    expect("0,1\n5,6\n", "", "summarize --count", "count\n1\n");
    let years = "2024,2025\n1,2\n3,4\n";
    expect(years, "--delimiter , --fields 2024,2025", "summarize --sum 2025", "2025_sum\n6\n");
    let dir = Sandbox::new();
    dir.write("in", years);
    assert_eq!(dir.ok("tuplekit summarize --sum 2025 < in"), "2025_sum\n6\n");
}

#[test]
fn a_header_of_two_rows_is_refused() {
    for header in ["region,sales,\n,2025,2030\n", "region,sales,\n,plan,actual\n"] {
        let text = format!("{header}North,10,20\nSouth,20,30\n");
        refuse(&text, "summarize --sum sales", &["two rows", "--skip-lines 2"]);
        let options = "--skip-lines 2 --delimiter , --fields region,amount,later";
        expect(&text, options, SUM, SUMS);
    }
    refuse("region,sales,,,\n,a,b,c,d\nNorth,1,2,3,4\n", "scheme", &["two rows"]);
}

#[test]
fn a_stray_separator_makes_a_bad_row_even_before_an_empty_cell() {
    refuse("city,amount,note\nOslo,10,\nLima,1,200,\nBern,5,late\n", SUM, &["line 3", "separator"]);
    refuse("city,amount,note\nLima,1,200,\nOslo,10,\n", SUM, &["line 2", "separator"]);
    refuse("city,amount,note\nOslo,10,,\nLima,1,200,,\n", SUM, &["line 3", "separator"]);
    expect("city,amount,note\nOslo,10,,\nLima,20,x,\n", "", SUM, SUMS);
}

#[test]
fn live_input_waits_only_while_its_header_is_in_doubt() {
    let dir = Sandbox::new();
    let mut plain = dir.pipeline(&["tuplekit filter --where 'amount > 0'"]);
    plain.feed("city,amount\nOslo,10\n");
    plain.wait_for_stdout("Oslo,10\n");
    let mut titled = dir.pipeline(&["tuplekit filter --where 'amount > 0'"]);
    titled.feed("Sales\n\ncity,amount\nOslo,10\nTotal,10\n");
    titled.wait_for_stdout("Oslo,10\n");
    titled.finish().expect_code(0).expect_stdout("city,amount\nOslo,10\n");
}

#[test]
fn a_table_has_at_most_100000_columns() {
    let dir = Sandbox::new();
    let names = |count: usize| Vec::from_iter((0..count).map(|column| format!("c{column}")));
    let json = |count| format!("{{\"{}\":1}}\n", names(count).join("\":1,\""));
    dir.write("most.csv", format!("{}\n{}\n", names(100_000).join(","), ["1"; 100_000].join(",")));
    assert_eq!(dir.ok("tuplekit count --by c7 < most.csv"), "c7,count\n1,1\n");
    for text in [names(100_001).join(",") + "\n", json(100_001)] {
        dir.write("in", text);
        dir.run("tuplekit count --by c7 < in").expect_code(1).expect_stderr(&["100000 columns"]);
    }
}

#[test]
fn many_columns_in_opposite_orders_are_one_table() {
    let dir = Sandbox::new();
    let mut names = Vec::from_iter((0..30_000).map(|column| format!("c{column}")));
    let table =
        |names: &[String]| format!("{0}\n{1}\n", names.join(","), names.join(",").replace('c', ""));
    let first = table(&names);
    dir.write("a.csv", &first);
    names.reverse();
    dir.write("b.csv", table(&names));
    let printed = dir.ok("tuplekit scheme a.csv b.csv");
    let (header, row) = first.split_once('\n').unwrap();
    assert!(printed == format!("file,{header}\na.csv,{row}b.csv,{row}"));
}

#[test]
fn a_note_with_another_delimiter_is_no_header() {
    for notes in ["Source: a, b\n", "Source: a, b\n\nPage 1\n"] {
        for (rows, expected) in [("a|1\n", "k,v\na,1\n"), ("a|x\n", "k,v\na,x\n")] {
            expect(&format!("Sales\n\nk|v\n{rows}\n{notes}"), "", "map --select k,v", expected);
        }
    }
}

#[test]
fn a_row_with_another_delimiter_in_a_cell_is_no_header() {
    let text = "Report\n\nnote|amount|city\n|1,097.20|Bern\nx|3.95|Oslo\n|1,000.00|Lima\n";
    expect(text, "", SUM, "count,amount_sum\n3,2101.15\n");
}

#[test]
fn a_first_row_that_looks_like_data_is_pointed_out_when_a_field_is_missing() {
    let text = "03/14/2026,-45.20,WINE\n03/10/2026,1500.00,PAY\n";
    refuse(text, "summarize --sum amount", &["--fields NAME,... if it has no header"]);
}
