//! The table in a workbook.

use crate::common::Sandbox;
use crate::documents::make::{open_document, rows, xlsx};

const SUM: &str = "summarize --total --sum value";
const DATA: &str = "item,value\nrope,1\nrope,2\nwire,4";

fn book(sheets: &[(&str, &str)]) -> Sandbox {
    let sheets = Vec::from_iter(
        sheets.iter().map(|(name, table)| (format!("name=\"{name}\""), rows(table))),
    );
    let dir = Sandbox::new();
    dir.write(
        "b.xlsx",
        xlsx(&Vec::from_iter(sheets.iter().map(|(name, rows)| (&**name, &**rows))), ""),
    );
    dir
}

#[test]
fn a_sheet_without_the_fields_is_passed_over_if_another_has_them() {
    let dir = book(&[
        ("Read me", "Lengths are in metres."),
        ("Data", DATA),
        ("Units", "item,unit\nrope,m"),
    ]);
    assert_eq!(dir.ok(&format!("tuplekit {SUM} b.xlsx")), "value_sum\n7\n");
    dir.run(&format!("tuplekit {SUM} b.xlsx -v")).expect_stderr(&["Read me: left out a sheet"]);
    let none = dir.run("tuplekit summarize --sum price b.xlsx").expect_code(1);
    let none = none.expect_stderr(&["b.xlsx/Data", "no field `price`"]);
    assert!(!none.stderr.contains("--skip-lines"), "{none}");

    let dir = book(&[("Jan", "day,item,value\n1,a,1"), ("Feb", "day,item,valeu\n1,a,2")]);
    dir.run(&format!("tuplekit {SUM} b.xlsx")).expect_code(1).expect_stderr(&["Feb", "valeu"]);
}

#[test]
fn a_last_row_whose_formula_adds_up_its_column_is_a_total() {
    let dir = Sandbox::new();
    for (formula, sum) in
        [("SUM(B2:B3)", 3), ("SUBTOTAL(9,$B$2:$B$3)", 3), ("SUM(C2:C3)", 6), ("SUM(X!B2:B3)", 6)]
    {
        let mut book = rust_xlsxwriter::Workbook::new();
        let sheet = book.add_worksheet();
        sheet.write_column(0, 0, ["item", "rope", "wire", "March"]).unwrap();
        sheet.write(0, 1, "value").unwrap().write_column(1, 1, [1, 2]).unwrap();
        sheet.write(3, 1, rust_xlsxwriter::Formula::new(formula).set_result("3")).unwrap();
        dir.write("b.xlsx", book.save_to_buffer().unwrap());
        assert_eq!(dir.ok(&format!("tuplekit {SUM} b.xlsx")), format!("value_sum\n{sum}\n"));
    }
}

#[test]
fn a_sheet_of_the_table_is_not_passed_over_for_an_odd_title_or_a_lost_header() {
    for (february, cause) in [
        ("Month:,February\nitem,value\nrope,5", "--skip-lines 1"),
        ("rope,5\nwire,6", "no field `value`"),
    ] {
        let dir = book(&[("Jan", DATA), ("Feb", february)]);
        for size in [1, 1 << 20] {
            dir.run(&format!("TUPLEKIT_BLOCK_SIZE={size} tuplekit {SUM} b.xlsx"))
                .expect_code(1)
                .expect_stderr(&["b.xlsx/Feb", cause]);
        }
    }
    let dir = book(&[("Jan", DATA), ("Fields", "name,meaning\nvalue,in metres")]);
    assert_eq!(dir.ok(&format!("tuplekit {SUM} b.xlsx")), "value_sum\n7\n");
}

#[test]
fn a_figure_that_a_formula_makes_of_the_data_is_never_added_to_it() {
    let dir = Sandbox::new();
    for (formula, result, place, outcome) in [
        ("ROUND(SUM(B2:B3),0)", "3", "last", Ok(3)),
        ("SUM(B2:B3)*1.2", "3.6", "last", Err("add up to 3")),
        ("AVERAGE(B2:B3)", "1.5", "last", Err("add up to 3")),
        ("10-SUM(B2:B3)", "7", "last", Ok(10)),
        ("B2+B3", "3", "last", Ok(3)),
        ("Sheet1!B3", "2", "sheet", Err("Sheet2")),
        ("SUM(B2:B3)", "3", "inner", Err("a formula in row 4")),
        ("SUMIF(Sheet1!A:A,A2,Sheet1!B:B)", "1", "sheet", Err("Sheet2")),
    ] {
        let mut book = rust_xlsxwriter::Workbook::new();
        let formula = rust_xlsxwriter::Formula::new(formula).set_result(result);
        let mut sheet = book.add_worksheet();
        sheet.write_column(0, 0, ["item", "rope", "wire"]).unwrap();
        sheet.write(0, 1, "value").unwrap().write_column(1, 1, [1, 2]).unwrap();
        if place == "sheet" {
            sheet = book.add_worksheet().write_row(0, 0, ["item", "value"]).unwrap();
        }
        sheet.write(3, 0, "March").unwrap().write(3, 1, formula).unwrap();
        if place == "inner" {
            sheet.write(4, 0, "nail").unwrap().write(4, 1, 8).unwrap();
        }
        dir.write("b.xlsx", book.save_to_buffer().unwrap());
        let script = format!("tuplekit {SUM} b.xlsx");
        match outcome {
            Ok(sum) => assert_eq!(dir.ok(&script), format!("value_sum\n{sum}\n")),
            Err(cause) => drop(dir.run(&script).expect_code(1).expect_stderr(&[cause])),
        }
    }
}

#[test]
fn formulas_beside_a_table_say_nothing_of_its_rows() {
    let dir = Sandbox::new();
    for (formula, row) in [("SUM(E2:E2)", 2), ("SUM(E2:E3)", 3), ("COUNTIF(Sheet1!A:A,A2)", 2)] {
        let mut book = rust_xlsxwriter::Workbook::new();
        for _ in 0..2 {
            let sheet = book.add_worksheet();
            sheet.write_column(0, 0, ["item", "rope", "wire", "nail"]).unwrap();
            sheet.write(0, 1, "value").unwrap().write_column(1, 1, [1, 2, 4]).unwrap();
            sheet.write_column(0, 3, ["kind", "soft"]).unwrap().write(row, 3, "Total").unwrap();
            sheet.write(0, 4, "fee").unwrap().write(1, 4, 9).unwrap();
            sheet.write(row, 4, rust_xlsxwriter::Formula::new(formula).set_result("9")).unwrap();
        }
        dir.write("b.xlsx", book.save_to_buffer().unwrap());
        assert_eq!(dir.ok(&format!("tuplekit {SUM} b.xlsx")), "value_sum\n14\n", "{formula}");
    }
}

#[test]
fn a_page_does_not_add_a_summary_to_its_data() {
    for (name, has_total) in [("Summary", false), ("More", true)] {
        let dir = book(&[("Data", DATA), (name, "item,value\nrope,3")]);
        let page = "tuplekit summarize --sum value b.xlsx --to html";
        for script in [page, &format!("{page} --out r && cat r/*.html")] {
            assert_eq!(dir.ok(script).contains("Total value_sum"), has_total, "{script}");
        }
    }
}

/// A workbook whose `value`s are 5 and 7, in these formats.
fn formatted(formats: [&str; 2]) -> Vec<u8> {
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_column(1, 1, ["item", "rope", "wire"]).unwrap().write(1, 2, "value").unwrap();
    for ((row, value), format) in (2..).zip([5, 7]).zip(formats) {
        let format = rust_xlsxwriter::Format::new().set_num_format(format);
        sheet.write_with_format(row, 2, value, &format).unwrap();
    }
    book.save_to_buffer().unwrap()
}

#[test]
fn a_currency_that_only_a_format_shows_is_kept_apart_from_others() {
    let (dir, dollars, euros) = (Sandbox::new(), "\"$\"0.00", "0.00\\ [$€-407]");
    dir.write("both.xlsx", formatted([dollars, euros]));
    dir.write("dollars.xlsx", formatted([dollars, "General"]));
    dir.write("euros.xlsx", formatted([euros, "[$EUR] 0"]));
    dir.write("euros.csv", "item,value\nnail,1 €\n");
    assert_eq!(dir.ok("tuplekit scheme --select value < both.xlsx"), "value\n5\n7\n");
    for reader in ["", "map --set 'value = value * 1'"] {
        for (files, outcome) in [
            ("euros.xlsx euros.csv", Ok(13)),
            ("dollars.xlsx", Ok(12)),
            ("both.xlsx", Err("several currencies")),
            ("dollars.xlsx euros.xlsx", Err("in €, and others are in $")),
            ("dollars.xlsx euros.csv", Err("in €, and others are in $")),
        ] {
            let script = match reader {
                "" => format!("tuplekit {SUM} {files}"),
                _ => format!("tuplekit {reader} {files} | tuplekit {SUM}"),
            };
            match outcome {
                Ok(sum) => assert_eq!(dir.ok(&script), format!("value_sum\n{sum}\n")),
                Err(cause) => drop(dir.run(&script).expect_code(1).expect_stderr(&[cause])),
            }
        }
    }
    assert_eq!(dir.ok(&format!("tuplekit {SUM} both.xlsx --any-currency")), "value_sum\n12\n");
}

/// Each has dollars in `fee`, dollars and euros in `price`, and a last row with a formula.
#[test]
fn formats_and_formulas_are_heeded_in_every_kind_of_workbook() {
    let dir = Sandbox::new();
    for kind in ["xlsx", "xls", "ods"] {
        dir.copy_in(&format!("testdata/records/formatted.{kind}"), kind);
        assert_eq!(dir.ok(&format!("tuplekit summarize --sum fee < {kind}")), "fee_sum\n1203\n");
        assert_eq!(
            dir.ok(&format!("tuplekit filter --where 'share > 50%' < {kind}")),
            "item,fee,price,share\nwire,3,7,0.6\n"
        );
        for (stage, cause) in [
            ("summarize --sum price", "several currencies"),
            ("sort --by price", "several currencies"),
            ("filter --where 'share > 50'", "write 50%"),
            ("filter --if 'share in (12, 60)'", "write 12%"),
        ] {
            dir.run(&format!("tuplekit {stage} < {kind}")).expect_code(1).expect_stderr(&[cause]);
        }
    }
}

#[test]
fn workbooks_in_an_archive_are_not_each_others_sheets() {
    let dir = book(&[("Data", DATA)]);
    dir.write("c.xlsx", xlsx(&[("name=\"S\"", &rows("other\n1"))], ""));
    dir.run(&format!("tar cf all.tar b.xlsx c.xlsx && tuplekit {SUM} all.tar"))
        .expect_code(1)
        .expect_stderr(&["c.xlsx", "no field `value`"]);
}

#[test]
fn a_total_does_not_add_a_summary_to_its_data() {
    for (name, summary) in [
        ("Summary", "item,value\nrope,3"),
        ("By item", "item,value\nrope,3\nwire,4"),
        ("Other", "kind,value\nall,3"),
    ] {
        let dir = book(&[(name, summary), ("Data", DATA)]);
        for script in
            [format!("tuplekit {SUM} b.xlsx"), format!("tuplekit scheme b.xlsx | tuplekit {SUM}")]
        {
            dir.run(&script).expect_code(1).expect_stderr(&[name, "--sheet"]);
        }
        assert_eq!(dir.ok(&format!("tuplekit {SUM} b.xlsx --sheet data")), "value_sum\n7\n");
        assert_ne!(dir.ok(&format!("tuplekit {SUM} b.xlsx --sheet '*'")), "value_sum\n7\n");
        assert!(dir.ok("tuplekit summarize --sum value b.xlsx").ends_with("b.xlsx/Data,7\n"));
    }
    let months = book(&[("Jan", DATA), ("Feb", DATA), ("Mar", "Value,item\n1,rope\n1,Total")]);
    assert_eq!(months.ok(&format!("tuplekit {SUM} b.xlsx")), "value_sum\n15\n");
}

#[test]
fn merged_text_is_in_each_row_of_a_table_and_is_counted_once_as_words() {
    let dir = Sandbox::new();
    let table = rows("item,value,fee\nsoft \"rope\",1,5\n,2,\n,4,\n,8,1");
    let merges = r#"<mergeCells><mergeCell ref="C2:C4"/><mergeCell ref="A2:A4"/></mergeCells>"#;
    dir.write(
        "b.xlsx",
        xlsx(&[("name=\"S\"", &format!("{table}</sheetData>{merges}<sheetData>"))], ""),
    );
    let cell = |span: u8, text: &str| {
        format!("<table-cell number-rows-spanned=\"{span}\"><p>{text}</p></table-cell>")
    };
    let covered = "<covered-table-cell/>";
    let table = [
        cell(1, "item") + &cell(1, "value") + &cell(1, "fee"),
        cell(3, "soft \"rope\"") + &cell(1, "1") + &cell(3, "5"),
        format!("{covered}{}", cell(1, "2")),
        format!("{covered}{}", cell(1, "4")),
        cell(1, "") + &cell(1, "8") + &cell(1, "1"),
    ];
    let table =
        format!("<table><table-row>{}</table-row></table>", table.join("</table-row><table-row>"));
    dir.write("b.ods", open_document("spreadsheet", &table));
    dir.write(
        "b.xls",
        "<html><style>td {}</style><h1>&nbsp;</h1><table><tr><th>item<th>value<th>fee
         <tr><td rowspan=3>soft<br>&quot;rope&quot;</td><td>1</td><td rowspan=3>5</td></tr>
         <tr><td>2<tr><td><b>4</b><tr><td>&nbsp;<td>8<td>1</table></html>",
    );
    for name in ["b.xlsx", "b.ods", "b.xls"] {
        assert_eq!(
            dir.ok(&format!("tuplekit summarize --total --by item --sum value,fee {name}")),
            "item,value_sum,fee_sum\n,8,1\n\"soft \"\"rope\"\"\",7,5\n",
            "{name}"
        );
        let words = dir.ok(&format!("TUPLEKIT_BLOCK_SIZE=1 tuplekit count --total {name}"));
        assert!(words.contains("\nrope,1\n"), "{name}: {words}");
    }
}

#[test]
fn a_page_named_xls_has_typed_numbers_and_must_be_whole() {
    let dir = Sandbox::new();
    let page = "<p>Sales</p><table><tr><td>item<td>value<tr><td>a<td>1.200<tr><td>b<td>0,5";
    dir.write("whole.xls", format!("{page}</table>Printed today"));
    dir.write("cut.xls", page);
    assert_eq!(dir.ok(&format!("tuplekit {SUM} whole.xls")), "value_sum\n1200.5\n");
    dir.run(&format!("tuplekit {SUM} cut.xls")).expect_code(1).expect_stderr(&["cut short"]);
}

#[test]
fn a_formula_that_awaits_calculation_has_no_result() {
    let dir = Sandbox::new();
    for (result, code) in [(None, 1), (Some("6"), 0)] {
        let mut book = rust_xlsxwriter::Workbook::new();
        let sheet = book.add_worksheet();
        sheet.write(0, 0, "value").unwrap().write_formula(1, 0, "=2*3").unwrap();
        if let Some(result) = result {
            sheet.set_formula_result(1, 0, result);
        }
        dir.write("b.xlsx", book.save_to_buffer().unwrap());
        let outcome = dir.run(&format!("tuplekit {SUM} b.xlsx")).expect_code(code);
        match result {
            None => outcome.expect_stderr(&["A2", "no stored result"]),
            Some(_) => outcome.expect_stdout("value_sum\n6\n"),
        };
    }
}

#[test]
fn a_code_keeps_its_zeros_and_an_error_is_no_zero() {
    let dir = Sandbox::new();
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write(0, 0, "value").unwrap();
    for (row, number, code) in [(1, 501.0, "00000"), (2, 12.5, "General m")] {
        let format = rust_xlsxwriter::Format::new().set_num_format(code);
        sheet.write_with_format(row, 0, number, &format).unwrap();
    }
    dir.write("b.xlsx", book.save_to_buffer().unwrap());
    assert_eq!(dir.ok("tuplekit scheme < b.xlsx"), "value\n00501\n12.5\n");

    let row = |tag: &str, text: &str| {
        format!("<table-row><table-cell {tag}><p>{text}</p></table-cell></table-row>")
    };
    let table = row("", "value")
        + &row(r#"value-type="float" value="501""#, "00501")
        + &row(r#"formula="of:=1/0" value-type="float" value="0""#, "#DIV/0!")
        + &row(r#"formula="of:=7" value-type="float" value="7""#, "###");
    dir.write("b.ods", open_document("spreadsheet", &format!("<table>{table}</table>")));
    assert_eq!(dir.ok("tuplekit scheme < b.ods"), "value\n00501\n#DIV/0!\n7\n");
}

#[test]
fn a_workbook_has_at_most_10000_sheets() {
    let dir = Sandbox::new();
    dir.write("b.ods", open_document("spreadsheet", &"<table/>".repeat(10_001)));
    let outcome = dir.run("tuplekit count b.ods").expect_code(1).expect_stderr(&["10000 sheets"]);
    assert!(!outcome.stderr.contains("damaged"), "{outcome}");
}

#[test]
fn a_text_like_1_200_is_read_by_its_column_and_a_stored_number_is_not() {
    let dir = Sandbox::new();
    let save = |value: &str, other: &str| {
        let mut book = rust_xlsxwriter::Workbook::new();
        let sheet = book.add_worksheet();
        sheet.write_row(0, 0, ["value", "other"]).unwrap();
        sheet.write_row(1, 0, ["1.200", other]).unwrap();
        sheet.write_row(2, 0, [value, "x"]).unwrap();
        sheet.write_row(3, 0, [1.125, 1.125]).unwrap();
        dir.write("b.xlsx", book.save_to_buffer().unwrap());
    };
    for (value, other, options, sum) in [
        ("0,5", "x", "", "1201.625"),
        ("1", "x", "", "3.325"),
        ("1", "x", "--decimal-comma", "1202.125"),
        ("1", "0,5", "--decimal-point", "3.325"),
    ] {
        save(value, other);
        for script in [
            format!("tuplekit {SUM} {options} b.xlsx"),
            format!("tuplekit map --set 'w = 1' {options} b.xlsx | tuplekit {SUM}"),
            format!("tuplekit map --set 'value = value * 1' {options} b.xlsx then {SUM}"),
        ] {
            assert_eq!(dir.ok(&script), format!("value_sum\n{sum}\n"), "{script}");
        }
    }
    dir.run(&format!("tuplekit {SUM} b.xlsx"))
        .expect_code(1)
        .expect_stderr(&["1.200", "--decimal-comma"]);
}

#[test]
fn a_merged_amount_stands_once_even_as_text() {
    let dir = Sandbox::new();
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_column(0, 0, ["item", "a", "b", "c", "d"]).unwrap();
    sheet.write(0, 1, "value").unwrap();
    for (row, amount) in [(1, "1.200"), (3, "19,90")] {
        sheet.merge_range(row, 1, row + 1, 1, amount, &rust_xlsxwriter::Format::new()).unwrap();
    }
    dir.write("b.xlsx", book.save_to_buffer().unwrap());
    assert_eq!(dir.ok(&format!("tuplekit {SUM} b.xlsx")), "value_sum\n1219.9\n");
}
