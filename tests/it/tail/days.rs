//! The cron job of the manual: daily figures in a local zone, from a log that is rotated.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use crate::common::{Sandbox, csv_rows};

const ZONE: &str = "Europe/Berlin";

#[test]
fn a_lag_that_was_given_closes_windows_at_the_end_of_a_run() {
    for (lag, again) in [("--lag 30s", "00:01:00Z,2"), ("", "00:00:00Z,1\n1970-01-01T00:01:00Z,2")]
    {
        let dir = Sandbox::new();
        let job = format!(
            "tuplekit tail app.log --once --offsets offsets | tuplekit summarize --fields t --count \
             --window 1m --time t {lag} --state windows"
        );
        dir.ok(&format!("printf '5\\n100\\n' > app.log; {job}"));
        let second = dir.ok(&format!("echo 101 >> app.log; {job}"));
        assert_eq!(second, format!("window,count\n1970-01-01T{again}\n"));
    }
}

#[test]
#[ignore = "needs duckdb for Python"]
fn daily_requests_and_visitors_equal_duckdbs_over_a_change_of_the_clocks() {
    let job = format!(
        "tuplekit tail 'access.log*' --once --offsets offsets then scheme --from access-log \
         --bad-rows skip then summarize --count --distinct address --window 1d --tz {ZONE} \
         --time time --lag 1h --state days"
    );
    for start in ["2025-03-27T10:00:00Z", "2025-10-23T10:00:00Z"] {
        let (dir, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(1));
        let (mut now, mut days) = (start.parse::<Timestamp>().unwrap(), BTreeMap::new());
        for step in 0..24 {
            let mut lines = String::new();
            for _ in 0..300 {
                now += SignedDuration::from_secs(rng.i64(0..150));
                // A request is logged when it ends, with the time at which it began.
                let began = (now - SignedDuration::from_secs(rng.i64(0..600))).in_tz(ZONE).unwrap();
                let (time, visitor) = (began.strftime("%d/%b/%Y:%H:%M:%S %z"), rng.u32(..2000));
                let address = format!("10.0.{}.{}", visitor / 250, visitor % 250);
                lines +=
                    &format!("{address} - - [{time}] \"GET / HTTP/1.1\" 200 5 \"-\" \"curl\"\n");
            }
            dir.write("new", lines);
            dir.ok("tee -a all < new >> access.log");
            if rng.u8(..3) == 0 {
                dir.ok(&format!("mv access.log access.log-{step:08}; gzip access.log-{step:08}"));
            }
            if step == 23 || rng.bool() {
                for row in csv_rows(&dir.ok(&job)).split_off(1) {
                    days.insert(
                        row[0].parse::<Timestamp>().unwrap().as_second(),
                        row[1..].join(","),
                    );
                }
            }
        }
        let ours: String = days.iter().map(|(day, figures)| format!("{day},{figures}\n")).collect();
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts/daily_visitors.py");
        assert_eq!(ours, dir.ok(&format!("python3 {script} {ZONE} all")));
        let starts = Vec::from_iter(days.into_keys());
        assert!(starts.windows(2).any(|pair| pair[1] - pair[0] != 86_400), "no clocks changed");
    }
}

#[test]
fn a_stop_among_several_logs_closes_no_window() {
    let dir = Sandbox::new();
    dir.ok("seq -f 'a %g' 1000 9999 > a.log; touch -d '1 minute ago' a.log; echo 'b 1' > b.log");
    let job = "TUPLEKIT_BLOCK_SIZE=16 tuplekit tail '*.log' --once --offsets off \
               then pipe -- sh -c 'mkdir once 2> /dev/null && kill $PPID && sleep 1; cat' \
               then count --fields k,t --by k --window 1m --time t --lag 1m --state st";
    dir.run(job).expect_code(3).expect_stderr(&["before the ends"]);
    assert!(dir.ok(job).contains("1970-01-01T00:00:00Z,b,1\n"));
}
