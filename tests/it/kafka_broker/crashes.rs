//! Kills at random moments. `CRASH_KILLS` is the number of them in each test.

use std::collections::BTreeSet;
use std::time::Duration;

use super::broker::{Listener, Topic, share_broker};
use crate::common::streams::{
    crash_rng, kill_one, last_rows, sensor_lines, start_joined_at_random,
};
use crate::common::{Counts, count_words, random_text};
use crate::graphs::live::{Inlet, check_live_windows};

/// A static member takes its partitions back at once, where another would wait for a timeout.
const STATIC_MEMBER: &str = "-X group.instance.id=only";

fn kills() -> usize {
    std::env::var("CRASH_KILLS").map_or(20, |kills| kills.parse().unwrap())
}

/// Produces messages and kills processes, then runs once undisturbed. Gives the text and the
/// outputs.
fn under_fire(stages: &[&str]) -> (String, Vec<String>) {
    let (_broker, topic, mut rng) = (share_broker(), Topic::new("3"), crash_rng());
    let (mut producer, mut all, mut outputs) =
        (topic.client("produce", ""), String::new(), Vec::new());
    let source = topic.kafka(STATIC_MEMBER);
    for kill in 0..kills() {
        let pipeline = start_joined_at_random(&topic.dir, &mut rng, &source, stages);
        for message in 0..rng.usize(1..10) {
            let text = random_text(&mut rng, 5).replace(['\r', '\n', '='], " ");
            let line = format!("m{kill}x{message} {text}\n");
            producer.feed(&line);
            all += &line;
        }
        producer.feed("\n");
        if rng.u8(..4) > 0 {
            pipeline.0.wait_until("work to begin", || pipeline.0.stdout().contains("\nm"));
        }
        outputs.push(kill_one(pipeline, &mut rng, Duration::from_millis(400)));
    }
    producer.finish().expect_code(0);
    outputs.push(topic.dir.ok(&format!("{source} --once then {}", stages.join(" then "))));
    (all, outputs)
}

#[test]
#[ignore = "needs Apache Kafka, and python3 with confluent-kafka"]
fn saved_totals_are_exact() {
    let (text, outputs) = under_fire(&["split", "count --every 20ms --state totals"]);
    assert!(last_rows(outputs.last().unwrap()) == count_words(&text), "the totals are wrong");
}

#[test]
#[ignore = "needs Apache Kafka, and python3 with confluent-kafka"]
fn without_a_state_no_message_is_lost() {
    let (text, outputs) = under_fire(&["split", "count --every 20ms"]);
    let printed: Counts = outputs.iter().flat_map(|output| last_rows(output)).collect();
    let lost: Vec<_> =
        count_words(&text).into_keys().filter(|word| !printed.contains_key(word)).collect();
    assert_eq!(lost, [""; 0]);
}

#[test]
#[ignore = "needs Apache Kafka, and python3 with confluent-kafka"]
fn windows_of_rows_in_any_order_end_with_the_right_results() {
    for seed in 0..kills() as u64 / 4 {
        let (_broker, topic) = (share_broker(), Topic::new("3"));
        let (command, send) =
            (topic.kafka(STATIC_MEMBER), &mut |rows: &str| topic.send_lines("", rows));
        check_live_windows(seed, &topic.dir, Inlet::Topic { command, send, can_be_killed: true });
    }
}

/// Readings go through a bolt, to saved totals and to a topic of alerts.
fn sensor_job(readings: &Topic, alerts: &Topic, options: &str) -> String {
    let source = readings.kafka(&format!("{STATIC_MEMBER} {options}"));
    format!(
        r#"
        [stages.messages]
        run = "{}"
        [stages.checked]
        run = "exec --fields line --bad-rows skip --rejects rejects.csv -- python3 bolt.py always fail"
        from = "messages"
        [stages.readings]
        run = "scheme --def sensor.toml"
        from = "checked"
        [stages.totals]
        run = "summarize --by uwb_id --count --sum heart_rate --every 20ms --state totals --out reports"
        from = "readings"
        [stages.racing]
        run = "filter --where 'heart_rate > 185'"
        from = "readings"
        [stages.alerts]
        run = "{}"
        from = "racing"
        "#,
        source.strip_prefix("tuplekit ").unwrap(),
        alerts.produce_at(Listener::Plaintext, "--key uwb_id --as csv")
    )
}

#[test]
#[ignore = "needs Apache Kafka, and python3 with confluent-kafka"]
fn the_sensor_job_has_exact_totals_every_alert_and_every_rejected_message() {
    let (_broker, readings, alerts) = (share_broker(), Topic::new("3"), Topic::new("2"));
    let (dir, mut rng) = (&readings.dir, crash_rng());
    dir.copy_in("examples/sensor.toml", "sensor.toml");
    dir.copy_in("tests/scripts", ".");
    dir.write("job.toml", sensor_job(&readings, &alerts, ""));
    let mut messages = sensor_lines(100 * kills());
    messages.iter_mut().step_by(70).for_each(|message| *message = "boom".into());

    let mut producer = readings.client("produce", "");
    for round in messages.chunks(100) {
        let job = dir.pipeline(&["tuplekit run -v job.toml"]);
        producer.feed(round.join("\n") + "\n\n");
        if rng.u8(..4) > 0 {
            job.wait_until("work to begin", || job.stderr().contains(": done"));
        }
        kill_one((job, 1), &mut rng, Duration::from_millis(600));
    }
    producer.finish().expect_code(0);
    dir.write("job.toml", sensor_job(&readings, &alerts, "--once"));
    dir.run("tuplekit run job.toml").expect_code(0);

    let rows = Vec::from_iter(messages.iter().map(|line| Vec::from_iter(line.split(' '))));
    let good = || rows.iter().filter(|row| row.len() > 1);
    let pulse = |row: &Vec<&str>| row[20].parse::<u32>().unwrap();
    let totals = ["1", "2", "3", "4", "5"].map(|device| {
        let pulses = Vec::from_iter(good().filter(|row| row[2] == device).map(pulse));
        format!("{device},{},{}\n", pulses.len(), pulses.iter().sum::<u32>())
    });
    assert_eq!(
        dir.read("reports/total.csv"),
        format!("uwb_id,count,heart_rate_sum\n{}", totals.concat())
    );

    let expected =
        good().filter(|row| pulse(row) > 185).map(|row| format!("{}={}", row[2], row.join(",")));
    let sent = BTreeSet::from_iter(alerts.ask("consume", "").lines().map(str::to_owned));
    assert!(sent == expected.collect(), "the alerts are wrong");

    // The client deals its messages to the partitions in turn, and each flush takes a turn too.
    let places = (0..messages.len()).step_by(70).map(|index| {
        let turn = |index: usize| (index + index / 100) % 3;
        let offset = (0..index).filter(|&earlier| turn(earlier) == turn(index)).count();
        format!("{} partition {},{offset}", readings.name, turn(index))
    });
    let rejects = crate::common::csv_rows(&dir.read("rejects.csv"));
    let rejected = BTreeSet::from_iter(rejects[1..].iter().map(|row| row[..2].join(",")));
    assert_eq!(rejected, places.collect());
}
