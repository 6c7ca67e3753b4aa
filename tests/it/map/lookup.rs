//! `map --lookup`.

use crate::common::Sandbox;

fn with_products() -> Sandbox {
    let dir = Sandbox::new();
    dir.write("orders.csv", "sku,n\n07,1\n7,2\né,3\nx,4\n");
    dir.write("products.csv", "name,sku,kind\nlamp,07,light\n\"a, b\",e\u{301},\n");
    dir
}

const JOINED: &str = "sku,n,name,kind\n07,1,lamp,light\n7,2,,\né,3,\"a, b\",\nx,4,,\n";

#[test]
fn keys_match_as_text_and_a_note_counts_the_rows_that_do_not() {
    let dir = with_products();
    let map = "tuplekit map --lookup products.csv --on sku < orders.csv";
    for block in [3, 1000] {
        dir.run(&format!("TUPLEKIT_BLOCK_SIZE={block} {map}"))
            .expect_code(0)
            .expect_stdout(JOINED)
            .expect_stderr(&["2 rows had no match in products.csv", "`7`", "line 3"]);
    }
    assert_eq!(dir.ok(&format!("{map} -q")), JOINED);
    assert_eq!(
        dir.ok("printf 'e\\xCC\\x81\\n' | tuplekit map --lookup products.csv --on line=sku --select name,line"),
        "name,line\n\"a, b\",e\u{301}\n"
    );
}

#[test]
fn the_table_may_be_anything_that_scheme_reads() {
    let dir = with_products();
    dir.ok("tuplekit scheme --to jsonl < products.csv > p.jsonl; gzip -k products.csv");
    dir.write("p.tsv", "\u{FEFF}name\tSKU\tkind\r\nlamp\t07\tlight\r\na, b\té\t\r\n");
    for table in ["p.jsonl", "p.tsv", "products.csv.gz", "<(tuplekit scheme --to csv < p.tsv)"] {
        assert_eq!(
            dir.ok(&format!("tuplekit map -q --lookup {table} --on sku < orders.csv")),
            JOINED,
            "{table}"
        );
    }
}

#[test]
fn several_keys_may_have_other_names_and_take_chooses_and_renames() {
    let dir = Sandbox::new();
    dir.write("rates.csv", "from,b,rate,note\n1,23,x,n\n12,3,y,n\n");
    assert_eq!(
        dir.ok("printf 'a,b,rate\\n12,3,r\\n1,23,s\\n' | tuplekit map --lookup rates.csv --on a=from,b --take rate=theirs,from"),
        "a,b,rate,theirs,from\n12,3,r,y,12\n1,23,s,x,1\n"
    );
}

#[test]
fn a_table_that_cannot_be_used_is_a_usage_error() {
    let dir = with_products();
    for (table, words) in [
        ("sku,a\n1,x\n2,y\n1,z\n", &["`1` is there twice", "line 4"][..]),
        ("id,a\n1,x\n", &["no field `sku`"]),
        ("sku\n1\n", &["--take sku=found"]),
        ("sku,file\n1,x\n", &["`file`", "--take"]),
        ("sku,a\n1,x\n2,y,z\n", &["line 3", "scheme"]),
        ("", &["no header"]),
    ] {
        dir.write("t.csv", table);
        dir.run("tuplekit map orders.csv --lookup t.csv --on sku")
            .expect_code(2)
            .expect_stdout("")
            .expect_stderr(words);
    }
    dir.run("tuplekit map orders.csv --lookup gone.csv --on sku")
        .expect_code(2)
        .expect_stderr(&["gone.csv"]);
}

#[test]
fn a_column_never_hides_another_even_one_that_is_not_used() {
    let dir = with_products();
    dir.write("t.csv", "sku,N,kind\n07,5,a\n");
    let map = "tuplekit map -q orders.csv --lookup t.csv --on sku";
    dir.run(&format!("{map} then count --by kind"))
        .expect_code(1)
        .expect_stderr(&["`N`", "--take N=other_N"]);
    assert!(dir.ok(&format!("{map} --take N=other_N")).contains("07,1,5\n"));
}

#[test]
fn a_long_value_is_not_copied_for_each_row() {
    let dir = Sandbox::new();
    dir.write("t.csv", format!("k,long\na,{}\n", "x".repeat(1 << 20)));
    dir.write("in.csv", String::from("k\n") + &"a\n".repeat(5000));
    let script = "tuplekit map in.csv --lookup t.csv --on k --set 'has = long IS NOT NULL' then summarize --total --sum has";
    assert_eq!(dir.ok(script), "has_sum\n5000\n");
}

#[test]
fn a_table_that_outgrows_the_given_memory_stops_the_run() {
    let dir = with_products();
    let rows = (0..40_000).map(|number| format!("{number},{number:01000}\n"));
    dir.write("t.csv", String::from("sku,long\n") + &String::from_iter(rows));
    let map = "tuplekit map -q orders.csv --lookup t.csv --on sku --select sku --memory";
    dir.run(&format!("{map} 32M")).expect_code(3).expect_stderr(&["t.csv", "--memory"]);
    dir.ok(&format!("{map} 128M"));
}
