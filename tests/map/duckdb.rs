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
