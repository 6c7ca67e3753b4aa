//! The manual's idempotent load into a real PostgreSQL, while tuplekit is killed at random.
//!
//! `TUPLEKIT_KILLS` sets the number of kills.

use std::time::Duration;

use crate::common::postgres::Postgres;
use crate::common::{DEADLINE, Sandbox, Signal, count_words, random_text, wait_for};

const TABLE: &str = "CREATE TABLE counts (unit text, file text, word text, count bigint)";

#[test]
#[ignore = "needs PostgreSQL"]
fn every_row_is_loaded_once_across_kills_and_a_restart_of_the_database() {
    let kills = std::env::var("TUPLEKIT_KILLS").map_or(16, |kills| kills.parse().unwrap());
    // The last run loads all that the killed ones have left.
    let dir = Sandbox::new().with_deadline(DEADLINE + Duration::from_secs(2) * kills as u32);
    let (mut postgres, mut rng) = (Postgres::new(), fastrand::Rng::with_seed(4));
    dir.copy_in("examples/load/postgres.sql", "counts.sql");
    dir.mkdir("in");
    postgres.query(TABLE);
    let psql = format!("env {} psql -qXf counts.sql", postgres.environment());
    let load = format!("pipe -j 2 --on-error stop -- {psql}");
    let job = |options| format!("tuplekit watch in --settle 0s {options} then count then {load}");
    let mut expected = Vec::new();
    for round in 0..kills {
        let finished = dir.list("finished").len();
        for name in (0..4).map(|file| format!("{round}-{file}.txt")) {
            let text = random_text(&mut rng, 300);
            expected
                .extend(count_words(&text).iter().map(|(word, n)| format!("{name}|{word}|{n}")));
            dir.deliver(format!("in/{name}"), text);
        }
        if round == kills / 2 {
            postgres.stop();
            dir.run(&job("--once")).expect_code(3).expect_stderr(&["psql", "connection"]);
            postgres.start();
        }
        let mut pipeline = dir.pipeline(&[&job("")]);
        // Half of the kills come while loads are known to be under way, however slow the machine.
        if rng.bool() {
            wait_for("a file to be finished", || dir.list("finished").len() > finished);
        }
        std::thread::sleep(Duration::from_micros(rng.u64(..80_000)));
        pipeline.signal(0, Signal::KILL);
        pipeline.finish().expect_code(137);
    }
    dir.run(&job("--once")).expect_code(0);
    assert_eq!((dir.list("finished").len(), dir.list("failed").len()), (4 * kills, 0));
    let loaded = postgres.query("SELECT file, word, count FROM counts");
    let mut loaded: Vec<_> = loaded.lines().collect();
    loaded.sort_unstable();
    expected.sort_unstable();
    assert!(loaded == expected, "{} rows for {}", loaded.len(), expected.len());
}
