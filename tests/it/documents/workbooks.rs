//! Workbooks as tables.

use super::make::{open_document, rows, xlsx};
use super::text::{fails_with, text_of};
use crate::common::Sandbox;

#[test]
fn cells_are_their_stored_values() {
    let sheet = r#"
        <row r="1"><c r="A1" t="s"><v>0</v></c><c r="C1" t="s"><v>1</v></c></row>
        <row r="3"><c s="1"><v>45352</v></c><c s="2"><v>1.5</v></c><c t="b"><v>1</v></c></row>
        <row><c><f>0.1+0.2</f><v>0.30000000000000004</v></c><c t="e"><v>#N/A</v></c>
            <c t="str"><f>""</f><v/></c><c r="Z4" s="1"/></row>"#;
    let strings = r#"<si><r><t>0</t></r><r><t>07</t></r><rPh><t>reading</t></rPh></si>
        <si><t>say "a"_x000A_twice</t></si>"#;
    assert_eq!(
        text_of(xlsx(&[(r#"name="S""#, sheet)], strings)),
        "007\t\t\"say \"\"a\"\"\ntwice\"\n\n2024-03-01\t36:00:00\tTRUE\n0.3\t#N/A\t\n"
    );
}

#[test]
fn words_and_characters_are_those_that_were_typed() {
    let dir = Sandbox::new();
    let sheet = rows("say \"hi\",,\"\n,,,a\tb_x000A_c\n\n7");
    dir.write("book", xlsx(&[(r#"name="S""#, &sheet)], ""));
    dir.write("typed", "say \"hi\"\n\"\na\tb\nc\n7\n");
    for stages in ["measure --total {}", "split --words whitespace {} | tuplekit count --total"] {
        let run = |file| format!("tuplekit {}", stages.replace("{}", file));
        for block in [1, 7, 4096] {
            let of_book = dir.ok(&format!("TUPLEKIT_BLOCK_SIZE={block} {}", run("book")));
            assert_eq!(of_book, dir.ok(&run("typed")));
        }
    }
    let printed = dir.ok("tuplekit pipe book -- echo '\"a\"' then measure --total --no-header");
    assert_eq!(printed, "1,3,3,1,1,0\n");
}

#[test]
fn open_document_cells_repeat_and_leave_out_their_comments() {
    let table = r#"<table><table-row number-rows-repeated="2">
        <table-cell value-type="float" value="1"><p>TRUE</p></table-cell><covered-table-cell/>
        <table-cell value-type="time" time-value="PT36H05M00S" number-columns-repeated="2"/>
        <table-cell><annotation><p>comment</p></annotation><p>a<s c="2"/>b</p></table-cell>
        <table-cell number-columns-repeated="16000"/></table-row></table>"#;
    let row = "TRUE\t\t36:05:00\t36:05:00\ta  b\n";
    assert_eq!(text_of(open_document("spreadsheet", table)), row.repeat(2));
}

#[test]
fn every_format_gives_the_same_cells() {
    let dir = Sandbox::new();
    dir.copy_in("testdata/documents", "in");
    for format in ["xlsx", "xls", "ods"] {
        let command = "tuplekit watch in --once --keep --settle 0s --to lines --sheet orders";
        assert_eq!(
            dir.ok(&format!("{command} --include orders.{format}")),
            "code\tcity\tday\tprice\tdouble\n007\tSt Ives, Cornwall\t2024-03-01\t1234.5\t2469\n\
             012\tKöln\t2024-03-02T09:30:00\t0.25\t0.5\n013\tKöln\t\t3\t6\n",
            "{format}"
        );
    }
}

#[test]
fn several_sheets_are_members_unless_one_is_chosen() {
    let dir = Sandbox::new();
    let (north, south, secret) = (rows("a,b"), rows("c"), rows("d"));
    let sheets = [
        (r#"name="North""#, &*north),
        (r#"name="Empty""#, ""),
        (r#"name="South""#, &south),
        (r#"name="Lists" state="hidden""#, &secret),
    ];
    dir.write("b.xlsx", xlsx(&sheets, ""));
    let count = |options: &str| dir.ok(&format!("tuplekit count b.xlsx {options}"));
    assert_eq!(
        count(""),
        "file,word,count\nb.xlsx/North,a,1\nb.xlsx/North,b,1\nb.xlsx/South,c,1\n"
    );
    assert_eq!(count("--sheet south"), "file,word,count\nb.xlsx,c,1\n");
    assert_eq!(count("--exclude North"), "file,word,count\nb.xlsx,c,1\n");
    assert_eq!(count("--sheet Lists"), "file,word,count\nb.xlsx,d,1\n");
    dir.run("tuplekit count b.xlsx --sheet West")
        .expect_code(1)
        .expect_stderr(&["no sheet `West`", "North, Empty, South"]);
}

#[test]
fn a_formula_with_no_result_is_named() {
    let sheet = r#"<row r="7"><c r="AB7"><f>1+1</f><v></v></c></row>"#;
    fails_with(xlsx(&[(r#"name="Sums""#, sheet)], ""), &["AB7", "Sums", "no stored result"]);
    let table = r#"<table:table table:name="Sums"><table:table-row><table:table-cell/>
        <table:table-cell table:formula="of:=1+1"/></table:table-row></table:table>"#;
    fails_with(open_document("spreadsheet", table), &["B1", "Sums", "no stored result"]);
}

#[test]
fn a_sheet_is_a_table_whatever_its_cells_look_like() {
    let dir = Sandbox::new();
    let north = rows("a;b|c,price\nx;y|z,1234.5\nx;y|z,0.125");
    dir.write(
        "in/b.xlsx",
        xlsx(&[(r#"name="N""#, &north), (r#"name="S""#, &rows("price\n1.5"))], ""),
    );
    let sum = "summarize --decimal-comma --sum price";
    let watch = "tuplekit watch in --once --keep --settle 0s";
    for joint in ["then", "| tuplekit", "then filter --where 'line != x' | tuplekit"] {
        assert_eq!(
            dir.ok(&format!("{watch} {joint} {sum}")),
            "file,price_sum\nb.xlsx/N,1234.625\nb.xlsx/S,1.5\n",
            "{joint}"
        );
    }
}
