//! What the tests of running totals, windows, state and Kafka share.

use std::time::Duration;

use crate::common::{Counts, Pipeline, Sandbox, Signal};

/// The last row of each key in a `key,count` table. A row still being written is left out.
pub fn last_rows(csv: &str) -> Counts {
    let rows = csv.split_inclusive('\n').filter_map(|row| row.strip_suffix('\n')?.rsplit_once(','));
    rows.filter_map(|(key, count)| Some((key.to_owned(), count.parse().ok()?))).collect()
}

/// Seeded by `CRASH_SEED`, or else by 1.
pub fn crash_rng() -> fastrand::Rng {
    fastrand::Rng::with_seed(std::env::var("CRASH_SEED").map_or(1, |seed| seed.parse().unwrap()))
}

/// Starts `source` and then `stages`, in one process or in several.
pub fn start_joined_at_random(
    dir: &Sandbox,
    rng: &mut fastrand::Rng,
    source: &str,
    stages: &[&str],
) -> (Pipeline, usize) {
    let mut commands = vec![source.to_owned()];
    for stage in stages {
        match rng.bool() {
            true => commands.push(format!("tuplekit {stage}")),
            false => *commands.last_mut().unwrap() += &format!(" then {stage}"),
        }
    }
    (dir.pipeline(&commands.iter().map(String::as_str).collect::<Vec<_>>()), commands.len())
}

/// Kills one of the processes within `most` from now, and gives what the pipeline had printed.
pub fn kill_one(
    (mut pipeline, processes): (Pipeline, usize),
    rng: &mut fastrand::Rng,
    most: Duration,
) -> String {
    // This pause picks the moment of the kill. Nothing is being waited for.
    std::thread::sleep(most.mul_f64(rng.f64().powi(2)));
    let victim = rng.usize(..processes);
    assert!(pipeline.is_running(victim), "it ended by itself\n{pipeline}");
    pipeline.signal(victim, Signal::KILL);
    let outcome = pipeline.wait();
    let is_sound = !["panicked", "damaged"].iter().any(|word| outcome.stderr.contains(word));
    assert!(is_sound, "{outcome}");
    outcome.stdout
}

/// Lines for `examples/sensor.toml`, from five devices, ten a second and in order of time.
pub fn sensor_lines(count: usize) -> Vec<String> {
    let mut rng = fastrand::Rng::with_seed(6);
    let line = |number: usize| {
        let (device, x, pulse) = (rng.u8(1..=5), rng.f64() * 100.0, rng.u8(60..200));
        let time = 1_496_821_304 + number / 10;
        format!(
            "16 91 {device} 0 17 6 7 15 41 46 535 {x:.6} 1.8 0.0 -1068 8496 13572 28 276 0 \
            {pulse} 100 0 {time} 0"
        )
    };
    (0..count).map(line).collect()
}
