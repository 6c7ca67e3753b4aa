//! The stages: their options, and their place among the others.

use crate::common::Sandbox;

const ORDERS: &str = "id,price,quantity\n007,19.90,2\n008,,1\n009,0.10,3\n";

fn with_orders() -> Sandbox {
    let dir = Sandbox::new();
    dir.write("orders.csv", ORDERS);
    dir
}

#[test]
fn a_set_adds_or_replaces_a_field_and_sees_those_before_it() {
    let sets =
        "--set 'net = price * quantity' --set 'price = net / 2' --set '\"a = b\" = price + 1'";
    with_orders()
        .run(&format!("tuplekit map {sets} < orders.csv"))
        .expect_code(0)
        .expect_stdout(
            "id,price,quantity,net,a = b\n007,19.9,2,39.8,20.9\n008,,1,,\n009,0.15,3,0.3,1.15\n",
        )
        .expect_stderr(&["1 row", "line 3", "coalesce"]);
}

#[test]
fn computed_numbers_are_numbers_in_json() {
    let sets = "--set 'n = price * 2' --set 'b = n > 1' --set 't = id || n' --select id,n,b,t";
    for script in [
        format!("tuplekit map {sets} --to jsonl"),
        format!("tuplekit map {sets} | tuplekit filter --if 1 --to jsonl"),
    ] {
        let written = with_orders().ok(&format!("head -2 orders.csv | {script}"));
        assert_eq!(written, "{\"id\":\"007\",\"n\":39.8,\"b\":1,\"t\":\"00739.8\"}\n");
    }
}

#[test]
fn it_works_on_lines_file_names_and_the_results_of_other_stages() {
    let dir = with_orders();
    dir.write("a.txt", "b a b\n");
    assert_eq!(dir.ok("tuplekit map --set 'n = length(line)' < a.txt"), "line,n\nb a b,5\n");
    assert_eq!(
        dir.ok("tuplekit count < a.txt then map --select count,word"),
        "count,word\n2,b\n1,a\n"
    );
    assert_eq!(
        dir.ok("tuplekit map orders.csv --set \"kind = split_part(file, '.', 1)\" then count --total --by kind"),
        "kind,count\norders,3\n"
    );
}

#[test]
fn the_result_is_the_same_chained_piped_in_a_file_and_however_it_is_cut() {
    let dir = Sandbox::new();
    let rows = (0..3000).map(|n| format!("k{},{}.{:02},{},x\n", n % 7, n % 50, n % 100, n % 4));
    dir.write("in.csv", String::from("sku,price,quantity,unused\n") + &String::from_iter(rows));
    dir.write(
        "kinds.csv",
        String::from("sku,kind\n")
            + &String::from_iter((0..7).map(|n| format!("k{n},{}\n", n % 2))),
    );
    let cents = |kind| -> i64 {
        let rows = (0..3000).filter(|n| n % 7 % 2 == kind && n % 4 > 1);
        rows.map(|n| (n % 50 * 100 + n % 100) * (n % 4)).sum()
    };
    let expected = format!("kind,cents_sum\n0,{}\n1,{}\n", cents(0), cents(1));
    let stages = [
        "map in.csv --lookup kinds.csv --on sku --set 'cents = price * quantity * 100'",
        "filter --if 'quantity > 1'",
        "summarize --total --by kind --sum cents",
    ];
    let chained = stages.join(" then ");
    dir.write("job.toml", format!("[stages.all]\nrun = \"{chained}\"\n"));
    for script in [
        format!("tuplekit {chained}"),
        format!("tuplekit {}", stages.join(" | tuplekit ")),
        format!("TUPLEKIT_BLOCK_SIZE=7 tuplekit {}", stages.join(" -j 3 then ")),
        format!(
            "tuplekit {} --grouping fields:sku -j 3 then {}",
            stages[0],
            stages[1..].join(" then ")
        ),
        "tuplekit run job.toml".to_owned(),
    ] {
        assert_eq!(dir.ok(&script), expected, "{script}");
    }
}

#[test]
fn a_bad_row_fails_its_file_or_is_rejected_as_it_came() {
    let dir = Sandbox::new();
    dir.write("in.csv", "a,b\n1,2\n3,x\n");
    let map = "tuplekit map in.csv --set 'a = a + 1' --set 'c = a * b'";
    dir.run(map).expect_code(1).expect_stderr(&["in.csv", "line 3", "`b` is `x`"]);
    dir.run(&format!("{map} --rejects bad.csv then summarize --total --sum c"))
        .expect_code(0)
        .expect_stdout("c_sum\n4\n");
    assert!(dir.read("bad.csv").ends_with(",3\tx\n"), "{}", dir.read("bad.csv"));
}

#[test]
fn a_missing_field_is_named() {
    let dir = with_orders();
    let words = ["no field `prise`", "`price`"];
    dir.run("tuplekit map orders.csv --set 'n = prise'").expect_code(1).expect_stderr(&words);
    dir.run("tuplekit map orders.csv --select price then map --set 'n = prise'")
        .expect_code(2)
        .expect_stderr(&words);
    dir.run("tuplekit map orders.csv").expect_code(2).expect_stderr(&["--set"]);
    dir.run("tuplekit map orders.csv --set 'price >= 2'")
        .expect_code(2)
        .expect_stderr(&["NAME = EXPRESSION"]);
}

#[test]
fn filter_keeps_the_rows_for_which_an_expression_is_true() {
    let dir = with_orders();
    for (options, ids) in [
        ("--if 'price * quantity > 1'", "007"),
        ("--if 'NOT price > 1'", "009"),
        ("--if \"price = ''\"", "008"),
        ("--if 'quantity > 1' --if 'price < 1'", "009"),
        ("--where 'quantity > 1' --if 'price > 1'", "007"),
        ("--any --where 'quantity = 3' --if 'price > 1' --if 'id = 7'", "007 009"),
    ] {
        let script =
            format!("tuplekit filter {options} < orders.csv | cut -d, -f1 | tail -n +2 | xargs");
        assert_eq!(dir.ok(&script).trim(), ids, "{options}");
    }
}

#[test]
fn numbers_may_have_a_decimal_comma() {
    let dir = Sandbox::new();
    dir.write("in.csv", "sku;price;version\na;1,5;1.2\nb;0,5;1.2\n");
    assert_eq!(
        dir.ok(
            "tuplekit filter --decimal-comma --if \"price * 2 > 2 AND version = '1.2'\" < in.csv"
        ),
        "sku,price,version\na,1.5,1.2\n"
    );
    dir.write("in.csv", "sku;price\na;1,5\n");
    dir.write("units.csv", "sku;units\na;1.200\n");
    let map = "tuplekit map --decimal-comma --lookup units.csv --on sku --set 'n = price * units' --select sku,n";
    assert_eq!(dir.ok(&format!("{map} < in.csv")), "sku,n\na,1800\n");
}

#[test]
fn a_statistic_of_a_computed_field_is_the_same_chained_and_piped() {
    let (dir, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    let rows = (0..2000).map(|row| {
        let a = if row % 97 == 0 {
            String::new()
        } else {
            format!("{}.{}", rng.i32(-99..99), rng.u32(..99_999))
        };
        let (b, c) = (rng.u8(..16), if row == 700 { "bad" } else { "1" });
        format!("{},{a},{b},{c}\n", rng.alphabetic())
    });
    dir.write("in", format!("k,a,b,c\n{}", String::from_iter(rows)));
    let map = "TUPLEKIT_BLOCK_SIZE=999 tuplekit map --set 'p = a * b' --set 'q = a / b' --set 'r = b * 2' \
               --set 's = b * 3' --set 't = s || k' < in";
    let summarize =
        "summarize --by r --sum p,q,r,s,c --median q --stddev q --min p --distinct t --rejects";
    let chained = dir.run(&format!("{map} then {summarize} chained")).expect_code(0);
    dir.run(&format!("{map} | tuplekit {summarize} piped")).expect_stdout(&chained.stdout);
    assert_eq!(chained.stdout.lines().count(), 17);
    assert_eq!(dir.read("chained"), dir.read("piped"));
}
