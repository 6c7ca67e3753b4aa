//! `sort`: its order, its scopes, and its acks.

use crate::common::{Sandbox, csv_rows};

const MIXED: &str = "id,v\n1,b\n2,\n3,10\n4,9.0\n5,B\n6,-1e1\n7,9\n8,\n9,10x\n";

fn ids(csv: &str) -> String {
    csv_rows(csv)[1..].iter().map(|row| &*row[0]).collect()
}

#[test]
fn numbers_then_text_then_empty_cells_and_ties_keep_their_order() {
    let dir = Sandbox::new();
    dir.write("in.csv", MIXED);
    assert_eq!(ids(&dir.ok("tuplekit sort --by v < in.csv")), "647395128");
    assert_eq!(ids(&dir.ok("tuplekit sort -r --by v < in.csv")), "347615928");
    assert_eq!(ids(&dir.ok("tuplekit sort -r --by v --top 2 < in.csv")), "34");
    assert_eq!(ids(&dir.ok("tuplekit sort -r --by v,id < in.csv")), "374615982");
}

#[test]
fn each_file_is_sorted_alone_and_a_total_keeps_the_names() {
    let dir = Sandbox::new();
    dir.write("a.csv", "n\n3\n1\n");
    dir.write("b.csv", "n\n2\n1\n");
    assert_eq!(
        dir.ok("tuplekit sort --by n a.csv b.csv"),
        "file,n\na.csv,1\na.csv,3\nb.csv,1\nb.csv,2\n"
    );
    for script in
        ["sort --total --by n a.csv b.csv", "scheme a.csv b.csv | tuplekit sort --total --by n"]
    {
        assert_eq!(
            dir.ok(&format!("tuplekit {script}")),
            "file,n\na.csv,1\nb.csv,1\nb.csv,2\na.csv,3\n"
        );
    }
    assert_eq!(dir.ok("tuplekit sort --total --by line a.csv b.csv"), "1\n1\n2\n3\nn\nn\n");
}

#[test]
fn it_agrees_with_coreutils_at_any_limit_and_on_any_threads() {
    let dir = Sandbox::new();
    let mut rng = fastrand::Rng::with_seed(3);
    let row = |id| {
        format!("{id},{}.{},{}\n", rng.i32(-300..300), rng.u8(..), "x".repeat(rng.usize(1..30)))
    };
    dir.write("in.csv", (0..60_000).map(row).collect::<String>());
    let expected = dir.ok("sort -s -t, -k2,2nr in.csv");
    let sort = "tuplekit sort -r --by n --delimiter , --fields id,n,pad --no-header";
    for options in ["", "--memory 1M -j 3", "--memory 1M --total"] {
        assert!(dir.ok(&format!("{sort} {options} < in.csv")) == expected, "{options}");
    }
    let top: String = expected.split_inclusive('\n').take(50).collect();
    assert_eq!(dir.ok(&format!("{sort} --top 50 < in.csv")), top);
}

#[test]
fn a_file_that_fails_is_in_no_total_and_the_others_finish() {
    let dir = Sandbox::new();
    dir.write("source/1.csv", "n\n5\n");
    dir.write("source/2.csv", "n\n4\n1,2\n");
    dir.write("source/3.csv", "n,more\n3,x\n");
    dir.write("source/4.csv", "N\n2\n");
    dir.run("tuplekit watch source --once --settle 0s | tuplekit sort --total --by n")
        .expect_stdout("file,n\n4.csv,2\n1.csv,5\n")
        .expect_stderr(&["2.csv", "3.csv", "its columns (file, n, more) are not those before it"]);
    assert_eq!(dir.list("finished"), ["1.csv", "4.csv"]);
}

#[test]
fn windows_are_sorted_one_by_one() {
    let dir = Sandbox::new();
    dir.write("in.csv", "t,k,v\n1,a,1\n2,b,5\n61,a,7\n62,b,2\n");
    assert_eq!(
        dir.ok("tuplekit summarize --by k --sum v --window 1m --time t in.csv then sort -r --by v_sum --top 1"),
        "window,k,v_sum\n1970-01-01T00:00:00Z,b,5\n1970-01-01T00:01:00Z,a,7\n"
    );
}

#[test]
fn running_totals_are_refused_where_the_order_would_mislead() {
    let dir = Sandbox::new();
    for (options, word) in [("--total", "running totals"), ("--top 1", "have changed")] {
        let script = format!("tuplekit count --every 1s then sort --by count {options}");
        dir.run(&script).expect_code(2).expect_stderr(&[word]);
    }
    dir.run("tuplekit summarize --sum x --min-count 5")
        .expect_code(2)
        .expect_stderr(&["then sort"]);
}

#[test]
fn a_total_matches_columns_by_name() {
    let dir = Sandbox::new();
    dir.write("1.csv", "b,a,c\nx,2,p\n");
    dir.write("2.csv", "C,b,A\nq,y,1\n");
    assert_eq!(
        dir.ok("tuplekit sort --total --by a 1.csv 2.csv"),
        "file,b,a,c\n2.csv,y,1,q\n1.csv,x,2,p\n"
    );
}
