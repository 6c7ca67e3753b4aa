//! DuckDB as the oracle.

use crate::common::Sandbox;

#[test]
#[ignore = "needs python3 with duckdb"]
fn random_expressions_agree_with_duckdb() {
    let count: usize = std::env::var("TUPLEKIT_FUZZ").map_or(1000, |count| count.parse().unwrap());
    let dir = Sandbox::new().with_deadline(std::time::Duration::from_secs(60 + count as u64 / 10));
    dir.copy_in("tests/scripts/random_expressions.py", "compare.py");
    assert_eq!(
        dir.ok(&format!("python3 compare.py {count}")),
        format!("{} values agree\n", count * 100)
    );
}

#[test]
#[ignore = "needs python3 with duckdb and openpyxl"]
fn ranked_revenue_from_csv_json_and_xlsx_is_duckdbs() {
    let dir = Sandbox::new();
    dir.copy_in("tests/scripts/revenue.py", "revenue.py");
    let expected = dir.ok("python3 revenue.py");
    assert_eq!(expected.lines().count(), 1 + 4 * 6);
    let stages = [
        "map orders/ --lookup products.csv --on sku --set 'revenue = price * quantity' \
         --set \"month = strftime(date, '%Y-%m')\"",
        "summarize --total --by month,category --sum revenue",
        "sort -r --by revenue_sum",
    ];
    for joint in [" then ", " | tuplekit "] {
        assert_eq!(dir.ok(&format!("tuplekit {}", stages.join(joint))), expected);
    }
}
