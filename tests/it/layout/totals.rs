//! What stands below the data: totals and notes.

use super::{expect, refuse};
use crate::common::Sandbox;

const TABLE: &str = "city,units,amount\nOslo,1,10\nLima,2,20\n";
const SUM: &str = "summarize --count --sum amount";
const SUMS: &str = "count,amount_sum\n2,30\n";

#[test]
fn a_last_row_that_adds_up_is_left_out() {
    for row in [
        "Total,3,30\n",
        "\n\"GRAND TOTAL:\",,30.00\n,,\n,,\n",
        "合计,,30\n",
        "Итого,99,30\n",
        "Total for March,,30\n",
        ",3,30\n",
        "Summe,EUR,30\nPrinted by Ann,,\n\nPage 1 of 1\n",
        "All,3,30\n",
        "Amount due:,,30\n",
        "Balance,,30\n",
        "Overall Result,,30\n",
        "Tổng cộng,3,30\n",
        "المجموع,3,30\n",
    ] {
        expect(&format!("{TABLE}{row}"), "", SUM, SUMS);
    }
    expect("k,amount\na,0\nb,0\nTotal,0\n", "", SUM, "count,amount_sum\n2,0\n");
    expect("k,amount\n\"a\nTotal,1\",10\nb,20\n\"Total\n\",30\n", "", SUM, SUMS);
}

#[test]
fn a_total_adds_up_in_any_notation_and_within_rounding() {
    for text in [
        "k;v\na;1.200,50\nb;0,50\nGesamt;1.201,00\n",
        "k,v\na,$5.00\nb,($2.00)\nTotal,$3.00\n",
        "k,v\na,3.33\nb,3.33\nTotal,6.67\n",
        "k,v\na,10.2\nb,20.2\nTotal,30\n",
        "day,v\n2026-03-01,1\n2026-03-02,2\n,3\n",
        "k,a,b\nx,1.5,2\ny,4,\nAll,5.5,2\n",
        "year,v\n2024,5\n2025,7\n,12\n",
    ] {
        expect(text, "", "summarize --count", "count\n2\n");
    }
}

#[test]
fn a_last_row_that_only_resembles_a_total_is_data() {
    for text in [
        "k,v\na,1\nb,2\nTotal Energies,4\n",
        "k,v\na,1\nb,2\n,4\n",
        "k,v\na,0\nb,0\n,0\n",
        "k,v\n,1\nb,2\n,3\n",
        "k,v\n1,1\n2,2\n3,3\n",
        "k,v\na,1\nb,2\nc,3\n",
        "k,v\na,1\nb,2\nAll Saints,3\n",
        "k,v\nAldi,10\nNetto,10\nNetto,5\n",
        "k,v\nShell,50\nTotal Energies,50\nBP,7\n",
        "k,v\nTotal,50\nShell,20\nBP,7\n",
        "id,k,v\n1,Aldi,15\n2,Lidl,20\n3,Netto,12\n",
        "k,v,left\nOpening balance,,90\na,5,95\nClosing balance,,95\n",
        "x,y\n1,5\n2,7\n3,\n",
        "x,y\n1,5\n,7\n,12\n",
        "k,u,v\na,1,1\nb,2,2\n,3,4\n",
        "k,land,v\nShell,NL,1\nBP,UK,2\nTotal,FR,3\n",
        "day,v\n2026-03-01,1\n2026-03-02,2\n2026-03-03,3\n",
        "word,count\nthe,2\nand,1\ntotal,3\n",
    ] {
        expect(text, "", "summarize --count", "count\n3\n");
    }
}

#[test]
fn a_total_that_does_not_add_up_fails_until_an_option_decides() {
    let wrong = format!("{TABLE}Total,,45\n");
    refuse(&wrong, SUM, &["line 4", "45", "30", "--totals-row"]);
    refuse(&wrong, "count --by city --bad-rows skip", &["--totals-row"]);
    expect(&wrong, "--totals-row drop", SUM, SUMS);
    expect(&wrong, "--totals-row keep", SUM, "count,amount_sum\n3,75\n");
    expect(&format!("{TABLE}All,3,30\n\nEnd\n"), "--totals-row drop", SUM, SUMS);
    let subtotals = "city,amount\nOslo,10\nOslo,5\nOslo Total,15\nLima,20\nLima Total,20\n";
    refuse(subtotals, SUM, &["20", "50", "subtotals"]);
    refuse(&format!("{subtotals}Grand Total,35\n"), SUM, &["35", "70"]);
}

#[test]
fn a_total_that_is_not_the_only_last_row_fails_with_advice_that_works() {
    let items = "tea,10\ncake,20\n";
    for (above, below, named) in [
        (
            "",
            "Total excl. VAT,30\nVAT,6\nTotal incl. VAT,36\n",
            "add up to 66 with what may be subtotals",
        ),
        ("", "Total,30\nVAT,6\nAmount due,36\n\nThank you\n", "Total,30"),
        ("", "Netto,30\nMwSt,6\nBrutto,36\n", "Netto,30"),
        ("", "\nTotal,30\nAverage,15\n", "Total,30"),
        ("", "Total: Campaigns,30\nTotal: Account,30\n", "Total: Campaigns,30"),
        ("", "Total for Ann,30\nTOTAL,30\n", "subtotals"),
        ("Total,30\n", "", "Total,30"),
        ("Opening balance,100\n", "Closing balance,130\n", "Closing balance,130"),
        ("Anfangssaldo,100\n", "Saldo,130\n", "Saldo,130"),
    ] {
        let text = format!("item,amount\n{above}{items}{below}");
        refuse(&text, SUM, &[named, "give --totals-row keep, and", "`filter`"]);
        let dir = Sandbox::new();
        dir.write("in", text);
        let advised = "tuplekit filter --totals-row keep --where 'item ~ tea|cake'";
        assert_eq!(dir.ok(&format!("{advised} then {SUM} < in")), SUMS);
    }
    refuse("item,amount\ntea,10\nNetto,10\nMwSt,2\nBrutto,12\n", SUM, &["Netto,10"]);
    refuse("item,amount\nOpening balance,9\nClosing balance,9\n", SUM, &["Closing"]);
}

#[test]
fn notes_lie_beyond_an_empty_row() {
    for notes in [
        "\nEnd of statement\n",
        "\n\"Wednesday, April 1, 2026 09:12 AM\",,\n",
        ",,\nSource: \"ours\",,\n,\"Two\nlines\",\n\n",
    ] {
        expect(&format!("{TABLE}{notes}"), "", SUM, SUMS);
    }
    refuse(&format!("{TABLE}Ber"), SUM, &["line 4"]);
    refuse(&format!("{TABLE}Total,3,30\nBer"), SUM, &["line 5"]);
    refuse(&format!("{TABLE}\nBern,4"), SUM, &["line 5"]);
    refuse("city,amount\nOslo,10\n\nLima,20\n\nBer", SUM, &["line 6"]);
    expect("city,amount\nOslo,10\n\nLima,20\n\nBern,\n", "", SUM, "count,amount_sum\n3,30\n");
    expect(&format!("{TABLE}Bern,,\n\nEnd\n"), "", SUM, "count,amount_sum\n3,30\n");
}

#[test]
fn a_table_too_large_to_add_up_asks() {
    let dir = Sandbox::new();
    let rows = format!("k,amount\n{}", format!("{},1\n", "x".repeat(1 << 16)).repeat(300));
    dir.write("total", format!("{rows}Total,300\n"));
    dir.write("unnamed", format!("{rows},7\n"));
    let refused = dir.run(&format!("tuplekit {SUM} < total"));
    refused.expect_code(1).expect_stderr(&["16 MiB", "--totals-row drop"]);
    let sums = |options: &str| dir.ok(&format!("tuplekit {SUM} --no-header {options}"));
    assert_eq!(sums("--totals-row drop < total"), "300,300\n");
    assert_eq!(sums("< unnamed"), "301,307\n");
}

#[test]
fn what_is_left_out_is_told_under_v_and_on_a_terminal() {
    let dir = Sandbox::new();
    dir.write("in", format!("Sales\n\n{TABLE}Total,3,30\n\nEnd\n"));
    dir.run(&format!("tuplekit {SUM} -v < in")).expect_stdout(SUMS).expect_stderr(&[
        "line 1: left out a title",
        "line 6: left out a totals row",
        "line 8: left out a note",
    ]);
    let shown = dir.on_terminal(&format!("tuplekit {SUM} in")).stdout;
    assert!(shown.contains("left out") && shown.contains("totals row"), "{shown}");
}

#[test]
fn a_total_with_tax_or_set_apart_is_no_data_even_if_it_does_not_add_up() {
    let dir = Sandbox::new();
    let script = "tuplekit summarize --sum amount < a.csv";
    for last in ["Total incl. VAT", "Invoice total", "Summe (brutto)", "\nTotal for March"] {
        dir.write("a.csv", format!("item,amount\ntea,100\ncake,50\n{last},180\n"));
        dir.run(script).expect_code(1).expect_stderr(&["180", "add up to 150"]);
    }
    dir.write("a.csv", "item,amount\ntea,100\ncake,50\nTotal Energies,180\n");
    assert_eq!(dir.ok(script), "amount_sum\n330\n");
}

#[test]
fn sums_of_files_are_not_added_to_their_own_total() {
    let dir = Sandbox::new();
    dir.write("in/a.csv", "client,amount\nA,10\n");
    dir.write("in/b.csv", "client,amount\nA,5\n");
    let merge = "tuplekit summarize --total --by client --sum amount_sum r";
    dir.ok("tuplekit summarize --by client --sum amount in --out r");
    assert_eq!(dir.ok(merge), "client,amount_sum_sum\nA,15\n");
    dir.ok("tuplekit summarize --total --by client --sum amount in --out r");
    dir.run(merge).expect_code(1).expect_stderr(&["total.csv", "would double"]);
    dir.ok("tuplekit measure in --out m; tuplekit measure --total in --out m");
    dir.run("tuplekit summarize --total --sum words m")
        .expect_code(1)
        .expect_stderr(&["would double"]);
}

#[test]
fn totals_with_no_label_fail_with_a_condition_that_leaves_them_out() {
    let (east, west) =
        ("East,a,100.25\nEast,b,10.50\n", "West,a,20.00\nWest,b,3.10\nWest,c,1.00\n");
    let rows = format!("{east}{west}");
    for text in [
        format!(",,134.85\n{rows}"),
        format!("{rows}5,,134.85\n"),
        format!("{rows}West,,134.85\nWest,,134.85\n"),
        format!("{east},,110.75\n{west},,24.10\n"),
        format!("East,,110.75\n{east}West,,24.10\n{west}"),
        format!("{east}East,NULL,110.75\n{west}West,NULL,24.10\nNULL,NULL,134.85\n"),
        format!("{east}Total East,--,110.75\n{west}Total West,--,24.10\nTOTAL,--,134.85\n"),
    ] {
        let dir = Sandbox::new();
        dir.write("in", format!("region,it's,amount\n{text}"));
        let messages = [1, 65536].map(|size| {
            dir.run(&format!("TUPLEKIT_BLOCK_SIZE={size} tuplekit {SUM} < in"))
                .expect_code(1)
                .stderr
        });
        assert_eq!(messages[0], messages[1]);
        let condition = messages[0].split_once("as in ").unwrap().1.trim_end();
        let advised = format!("tuplekit filter --totals-row keep {condition} then {SUM} < in");
        assert_eq!(dir.ok(&advised), "count,amount_sum\n5,134.85\n", "{text}");
    }
    let german =
        "Konto;Beleg;amount\n4000;1;1.200,00\n4000;2;200,00-\n4000;3;43,25\n4000;;1.043,25\n";
    refuse(german, SUM, &["4000;;1.043,25", "'Beleg !='"]);
}

#[test]
fn rows_that_merely_have_gaps_are_data() {
    let (dir, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(7));
    let mut rows = 0;
    for file in 0..300 {
        let mut text = "item,note,units,amount\n".to_owned();
        for _ in 0..rng.usize(2..30) {
            let (note, units) = (["", "gift", "late"][rng.usize(..3)], rng.u32(1..4));
            let cents = units * [999, 1998, 2450][rng.usize(..3)];
            text += &format!("tea,{note},{units},{}.{:02}\n", cents / 100, cents % 100);
            rows += 1;
        }
        dir.write(format!("in/{file}.csv"), text);
    }
    assert_eq!(dir.ok("tuplekit count --total --by item in"), format!("item,count\ntea,{rows}\n"));
}

#[test]
fn rows_with_a_key_of_their_own_are_data_although_they_add_up() {
    for text in [
        "account,centre,side,amount\nRent,a,D,100.25\nFuel,b,D,10.50\nInk,b,D,3.10\nBank,,C,113.85\n",
        "day,invoice,amount\n2026-03-01,a,100.25\n2026-03-02,b,10.50\n2026-03-03,c,3.10\n2026-03-09,,113.85\n",
        "day,who,amount,left\n2026-03-01,Opening balance,,200\n2026-03-02,Aldi,50,150\n\
         2026-03-02,TOTAL ENERGIES,50,100\n2026-03-03,Lidl,20,80\n",
    ] {
        expect(text, "", "summarize --count", "count\n4\n");
    }
    let unpaid = "invoice,item,amount\n101,Deposit,500\n102,Stage 1,500\n103,Balance,1000\n";
    refuse(unpaid, SUM, &["103,Balance", "unless it is data"]);
    expect(unpaid, "--totals-row keep", SUM, "count,amount_sum\n3,2000\n");
}

#[test]
fn a_total_that_the_rows_hold_twice_is_put_down_to_subtotals() {
    let pivot = "Row Labels,amount\nEast,30\nApples,10\nPears,20\nGrand Total,30\n";
    refuse(pivot, SUM, &["60 with what may be subtotals"]);
}

#[test]
fn a_short_last_row_is_a_bad_one_and_its_advice_fits_it() {
    refuse("city,amount\nOslo,10\nLima,20\nTotal,30\nBer", SUM, &["line 5"]);
    let statement = "day,what,amount,left\n2026-03-01,a,10,5\n2026-03-02,b,20,7\nBalance,,99\n";
    refuse(statement, SUM, &["line 4", "--totals-row drop"]);
    expect(statement, "--totals-row drop", SUM, SUMS);
}
