//! `kafka`, against a real broker (tansu) fed by an independent producer (confluent-kafka).

#![cfg(feature = "kafka")]

mod common;
mod streams;

use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use common::{Pipeline, Sandbox, count_words, counts_csv, csv_rows, random_text};
use streams::{crash_rng, kill_one, last_rows, sensor_lines, start_joined_at_random};

const PARTITIONS: usize = 3;
const PRODUCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts/produce.py");

/// A broker with the topic `t`.
struct Broker {
    process: Option<Pipeline>,
    home: Sandbox,
    address: String,
}

impl Broker {
    fn new() -> Self {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let mut broker = Self { process: None, home: Sandbox::new(), address };
        broker.home.ok("command -v tansu || { echo 'tansu is not on PATH' >&2; false; }");
        broker.start();
        let create = format!(
            "tansu topic create t --partitions {PARTITIONS} --broker tcp://{}",
            broker.address
        );
        broker.home.run(&create).expect_code(0);
        broker
    }

    fn start(&mut self) {
        let url = format!("tcp://{}", self.address);
        let serve = format!(
            "tansu broker --listener-url {url} --advertised-listener-url {url} \
                --storage-engine sqlite://tansu.db"
        );
        let process = self.home.pipeline(&[&serve]);
        process.wait_until("the broker to listen", || TcpStream::connect(&self.address).is_ok());
        self.process = Some(process);
    }

    fn kill(&mut self) {
        self.process = None;
    }

    fn producer(&self) -> Pipeline {
        let command = ["python3", PRODUCE, &self.address, &PARTITIONS.to_string()];
        self.home.pipeline(&[&shlex::try_join(command).unwrap()])
    }

    fn produce(&self, lines: &str) {
        let mut producer = self.producer();
        producer.feed(lines);
        producer.finish().expect_code(0);
    }

    fn kafka(&self, options: &str) -> String {
        format!("tuplekit kafka t -b {} -X heartbeat.interval.ms=500 {options}", self.address)
    }
}

#[test]
#[ignore = "needs tansu, and python3 with confluent-kafka"]
fn a_topic_gives_the_statistics_of_a_file_and_is_read_once() {
    let (dir, broker, lines) =
        (Sandbox::new(), Broker::new(), sensor_lines(3000).join("\n") + "\n");
    dir.copy_in("examples/sensor.toml", "sensor.toml");
    dir.write("sensor.log", &lines);
    broker.produce(&lines);
    let rest = "tuplekit scheme --def sensor.toml | tuplekit summarize --by uwb_id --count --mean \
         heart_rate --stddev x --window 1m --time server_accept_time_s";
    let script = format!("{} | {rest}", broker.kafka("--once"));
    assert_eq!(dir.ok(&script), dir.ok(&format!("< sensor.log {rest}")));
    assert_eq!(csv_rows(&dir.ok(&script)).len(), 1);
    dir.run(&broker.kafka("misspelt --to lines"))
        .expect_code(3)
        .expect_stderr(&["unknown topic", "misspelt"]);
}

#[test]
#[ignore = "needs tansu, and python3 with confluent-kafka"]
fn a_restart_of_the_broker_is_waited_out() {
    let (dir, mut broker) = (Sandbox::new(), Broker::new());
    broker.produce("a\nb\nc\n");
    let run = dir.pipeline(&[&broker.kafka("-v then count --every 50ms --state totals")]);
    run.wait_until("the first totals", || last_rows(&run.stdout()) == count_words("a b c"));
    broker.kill();
    run.wait_for_stderr("waiting");
    broker.start();
    broker.produce("a\nb\nd\n");
    run.wait_until("the next totals", || last_rows(&run.stdout()) == count_words("a b c a b d"));
    run.stop().expect_code(0);
    assert_eq!(
        dir.ok(&broker.kafka("--once then count --state totals")),
        counts_csv("a b c a b d")
    );
}

/// Produces messages and kills processes, then runs once undisturbed. Gives the text and the
/// outputs.
fn under_fire(stages: &[&str], kills: usize) -> (String, Vec<String>) {
    let (dir, broker, mut rng) = (Sandbox::new(), Broker::new(), crash_rng());
    let (mut producer, mut all, mut outputs) = (broker.producer(), String::new(), Vec::new());
    // A static member takes its partitions back at once, where another would wait for a timeout.
    let source = broker.kafka("-X group.instance.id=only");
    for kill in 0..kills {
        let pipeline = start_joined_at_random(&dir, &mut rng, &source, stages);
        for message in 0..rng.usize(1..10) {
            let line = format!(
                "m{kill}x{message} {}\n",
                random_text(&mut rng, 5).replace(['\r', '\n'], " ")
            );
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
    outputs.push(dir.ok(&format!("{source} --once then {}", stages.join(" then "))));
    (all, outputs)
}

#[test]
#[ignore = "slow: 100 kills; needs tansu, and python3 with confluent-kafka"]
fn totals_are_exact_after_a_hundred_kills() {
    let (text, outputs) = under_fire(&["split", "count --every 20ms --state totals"], 100);
    assert!(last_rows(outputs.last().unwrap()) == count_words(&text), "the totals are wrong");
}

#[test]
#[ignore = "slow: 100 kills; needs tansu, and python3 with confluent-kafka"]
fn without_a_state_kills_lose_no_message() {
    let (text, outputs) = under_fire(&["split", "count --every 20ms"], 100);
    let printed: common::Counts = outputs.iter().flat_map(|output| last_rows(output)).collect();
    let lost: Vec<_> =
        count_words(&text).into_keys().filter(|word| !printed.contains_key(word)).collect();
    assert_eq!(lost, [""; 0]);
}
