//! `kafka`, against librdkafka's mock cluster.

#![cfg(feature = "kafka")]

mod common;
mod streams;

use std::time::Duration;

use rdkafka::consumer::{BaseConsumer, CommitMode, Consumer};
use rdkafka::mocking::MockCluster;
use rdkafka::producer::{BaseProducer, BaseRecord, DefaultProducerContext, Producer};
use rdkafka::{ClientConfig, Offset, TopicPartitionList, bindings};
use redb::{ReadableDatabase, ReadableTableMetadata};

use common::{DEADLINE, Sandbox, Signal, count_words, counts_csv, csv_rows, wait_for};
use streams::{last_rows, sensor_lines};

/// A cluster of one broker, with the topic `t`.
struct Broker {
    /// The cluster lives inside this client.
    host: BaseProducer,
    partitions: i32,
}

impl Broker {
    #[expect(unsafe_code, reason = "the crate does not wrap this setting of the mock")]
    fn new(partitions: i32) -> Self {
        let host: BaseProducer =
            ClientConfig::new().set("test.mock.num.brokers", "1").create().unwrap();
        // SAFETY: the client is alive, and the property above gave it a cluster.
        unsafe {
            let cluster = bindings::rd_kafka_handle_mock_cluster(host.client().native_ptr());
            bindings::rd_kafka_mock_group_initial_rebalance_delay_ms(cluster, 10);
        }
        let broker = Self { host, partitions };
        broker.cluster().create_topic("t", partitions, 1).unwrap();
        broker
    }

    fn cluster(&self) -> MockCluster<'_, DefaultProducerContext> {
        self.host.client().mock_cluster().unwrap()
    }

    fn config(&self) -> ClientConfig {
        let mut config = ClientConfig::new();
        config.set("bootstrap.servers", self.cluster().bootstrap_servers());
        config
    }

    /// The command that reads `t`. A rebalance of the mock takes about one session timeout.
    fn kafka(&self, options: &str) -> String {
        format!(
            "tuplekit kafka t -b {} -X session.timeout.ms=4000 -X heartbeat.interval.ms=200 -X \
             fetch.wait.max.ms=50 {options}",
            self.cluster().bootstrap_servers()
        )
    }

    /// A new one each time: children inherit the mock's sockets, so an old one misses an outage.
    fn producer(&self) -> BaseProducer {
        self.config().create().unwrap()
    }

    fn send(&self, record: BaseRecord<str, [u8]>) {
        let producer = self.producer();
        producer.send(record).unwrap();
        producer.flush(DEADLINE).unwrap();
    }

    /// Deals the values to the partitions in turn.
    fn produce(&self, values: impl IntoIterator<Item = impl AsRef<[u8]>>) {
        let producer = self.producer();
        for (value, partition) in values.into_iter().zip((0..self.partitions).cycle()) {
            let record = BaseRecord::<str, _>::to("t").payload(value.as_ref()).partition(partition);
            producer.send(record).unwrap();
        }
        producer.flush(DEADLINE).unwrap();
    }

    /// Writes one message to partition 0, and after it the marker that ends its transaction.
    fn transact(&self, topic: &str, value: &str) {
        let producer: BaseProducer = self.config().set("transactional.id", value).create().unwrap();
        producer.init_transactions(DEADLINE).unwrap();
        producer.begin_transaction().unwrap();
        producer.send(BaseRecord::<str, _>::to(topic).payload(value).partition(0)).unwrap();
        producer.flush(DEADLINE).unwrap();
        producer.commit_transaction(DEADLINE).unwrap();
    }

    fn group(&self, name: &str) -> BaseConsumer {
        self.config().set("group.id", name).create().unwrap()
    }

    /// The default group's offset in each partition, or 0 where it has none.
    fn committed(&self) -> Vec<i64> {
        let mut list = TopicPartitionList::new();
        list.add_partition_range("t", 0, self.partitions - 1);
        let list = self.group("tuplekit").committed_offsets(list, DEADLINE).unwrap();
        list.elements().iter().map(|entry| entry.offset().to_raw().unwrap().max(0)).collect()
    }
}

fn numbered(numbers: std::ops::Range<u32>) -> Vec<String> {
    numbers.map(|number| format!("m{number}")).collect()
}

#[test]
fn a_topic_gives_the_statistics_of_a_file_and_is_read_once() {
    let (dir, broker, lines) = (Sandbox::new(), Broker::new(3), sensor_lines(6000));
    dir.copy_in("examples/sensor.toml", "sensor.toml");
    dir.write("sensor.log", lines.join("\n"));
    broker.produce(&lines);
    let rest = "scheme --def sensor.toml | tuplekit summarize --by uwb_id --count --mean heart_rate \
         --stddev x --window 1m --time server_accept_time_s";
    let expected = dir.ok(&format!("< sensor.log tuplekit {rest}"));
    assert_eq!(expected.lines().count(), 1 + 11 * 5);
    let script = format!("{} | tuplekit {rest}", broker.kafka("--once"));
    assert_eq!(dir.ok(&script), expected);
    assert_eq!(broker.committed(), [2000; 3]);
    assert_eq!(csv_rows(&dir.ok(&script)).len(), 1);
    assert_eq!(dir.ok(&format!("{} then {rest}", broker.kafka("--once --group other"))), expected);
}

#[test]
fn with_adds_fields_and_several_topics_are_read_together() {
    let (dir, broker) = (Sandbox::new(), Broker::new(2));
    broker.cluster().create_topic("u", 2, 1).unwrap();
    broker.send(
        BaseRecord::to("t")
            .partition(1)
            .key("k")
            .payload(&b"one, two\n"[..])
            .timestamp(1_500_000_000_050),
    );
    broker.send(BaseRecord::to("u").partition(0).payload(&b""[..]).timestamp(2000));
    let script =
        broker.kafka("u --once --with key,topic,partition,offset,timestamp --to csv | sort");
    assert_eq!(
        dir.ok(&script),
        "\"one, \
         two\",k,t,1,0,1500000000.050\n,,u,0,0,2.000\nline,key,topic,partition,offset,timestamp\n"
    );
}

#[test]
fn json_messages_are_records() {
    let (dir, broker) = (Sandbox::new(), Broker::new(2));
    broker.produce([r#"{"city":"Oslo"}"#, "{\n \"city\": \"Oslo\"\n}", r#"{"city":"Lima"}"#]);
    assert_eq!(
        dir.ok(&broker.kafka("--once then count --by city --from jsonl")),
        "city,count\nOslo,2\nLima,1\n"
    );
}

#[test]
fn start_latest_passes_over_the_backlog_and_remembers_where() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    broker.produce(["old"]);
    let script = broker.kafka("--once --start latest --to lines");
    assert_eq!(dir.ok(&script), "");
    broker.produce(["new"]);
    assert_eq!(dir.ok(&script), "new\n");
}

#[test]
fn once_stops_at_the_ends_that_it_saw_at_the_start() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    // More than the queues and the pipe hold, so that the run is still reading when more arrives.
    broker.produce(std::iter::repeat_n("x".repeat(999), 4000));
    let gate =
        "{ head -c 1 > /dev/null; touch begun; until [ -e go ]; do sleep 0.02; done; wc -l; }";
    let run = dir.spawn(&broker.kafka(&format!("--once --to lines | {gate}")));
    run.wait_until("the first byte", || dir.exists("begun"));
    broker.produce(["later"]);
    dir.write("go", "");
    run.finish().expect_code(0).expect_stdout("4000\n");
    assert_eq!(broker.committed(), [4000]);
}

#[test]
fn tombstones_and_empty_partitions_stall_nothing() {
    let (dir, broker) = (Sandbox::new(), Broker::new(3));
    let tombstone = |partition| broker.send(BaseRecord::to("t").key("k").partition(partition));
    tombstone(0);
    broker.produce(["a"]);
    tombstone(0);
    tombstone(1);
    assert_eq!(dir.ok(&broker.kafka("--once then count --by line")), "line,count\na,1\n");
    assert_eq!(broker.committed(), [3, 1, 0]);
}

#[test]
fn an_empty_topic_gives_a_header() {
    assert_eq!(Sandbox::new().ok(&Broker::new(2).kafka("--once then count")), "word,count\n");
}

#[test]
fn gaps_in_offsets_stall_neither_a_commit_nor_once() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    broker.cluster().create_topic("u", 1, 1).unwrap();
    for (topic, value) in [("t", "a"), ("t", "b"), ("u", "c")] {
        broker.transact(topic, value);
    }
    assert_eq!(dir.ok(&broker.kafka("--once --with offset --to csv")), "line,offset\na,0\nb,2\n");
    assert_eq!(broker.committed(), [4]);
    assert_eq!(dir.ok(&broker.kafka("u --once --group both then count")), counts_csv("a b c"));
}

#[test]
fn gaps_in_offsets_do_not_make_a_state_grow() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    let run = dir.pipeline(&[&broker.kafka("then count --every 20ms --state totals")]);
    for value in ["a", "b", "c"] {
        broker.transact("t", value);
        run.wait_for_stdout(&format!("{value},1\n"));
    }
    run.stop().expect_code(0);
    let state = redb::Database::open(dir.path("totals/totals.redb")).unwrap();
    let ranges = redb::TableDefinition::<(&str, u64), u64>::new("ranges");
    assert_eq!(state.begin_read().unwrap().open_table(ranges).unwrap().len().unwrap(), 1);
}

#[test]
fn an_undecodable_message_stops_the_run_uncommitted_or_is_skipped_alone() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    broker.produce([&b"a"[..], b"caf\xe9", b"b"]);
    dir.run(&broker.kafka("--once then count")).expect_code(3).expect_stderr(&[
        "partition 0",
        "offset 1",
        "--bad-rows",
    ]);
    assert_eq!(broker.committed(), [0]);
    for (group, rest) in [
        ("1", "--bad-rows skip --rejects 1.csv | tuplekit count"),
        ("2", "| tuplekit count --bad-rows skip --rejects 2.csv"),
    ] {
        dir.run(&broker.kafka(&format!("--once --group {group} {rest}")))
            .expect_code(0)
            .expect_stdout(&counts_csv("a b"))
            .expect_stderr(&["1 bad row", "partition 0", "offset 1"]);
        assert!(
            dir.read_bytes(format!("{group}.csv"))
                .starts_with(b"file,line,cause,row\nt partition 0,1,")
        );
    }
    assert_eq!(
        dir.ok(&broker.kafka("--once --group 3 --encoding latin1 then count")),
        counts_csv("a café b")
    );
}

#[test]
fn a_message_that_cannot_be_parsed_is_a_bad_row() {
    let (dir, broker) = (Sandbox::new(), Broker::new(2));
    broker.produce(["1", "two", "3"]);
    dir.run(
        &broker.kafka("--once then scheme --fields n:int --bad-rows skip then summarize --sum n"),
    )
    .expect_code(0)
    .expect_stdout("n_sum\n4\n")
    .expect_stderr(&["partition 1", "offset 0", "two"]);
    assert_eq!(broker.committed(), [2, 1]);
}

#[test]
fn only_what_has_been_printed_is_committed() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    broker.produce(["5 a", "65 b"]);
    let windows = "tuplekit count --fields t,k --by k --window 1m --time t";
    let mut run = dir.pipeline(&[&broker.kafka(""), windows]);
    run.wait_for_stdout("00:00:00Z,a,1\n");
    broker.produce(["125 c"]);
    run.wait_for_stdout("00:01:00Z,b,1\n");
    wait_for("the commit", || broker.committed() == [2]);
    run.signal(1, Signal::KILL);
    run.wait().expect_codes(&[3, 137]);
    assert_eq!(broker.committed(), [2]);
}

#[test]
fn a_backlog_of_several_partitions_has_no_late_rows() {
    let (dir, broker) = (Sandbox::new(), Broker::new(2));
    broker.produce((0..2000).map(|second| format!("{second} a")));
    let run =
        dir.pipeline(&[&broker.kafka("then count --fields t,k --by k --window 1000s --time t")]);
    run.wait_for_stdout("00:00:00Z,a,");
    let expected = "window,k,count\n1970-01-01T00:00:00Z,a,1000\n1970-01-01T00:16:40Z,a,1000\n";
    run.stop().expect_code(0).expect_silence().expect_stdout(expected);
}

#[test]
fn a_range_that_a_state_holds_in_part_is_cut() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    let mut offsets = TopicPartitionList::new();
    offsets.add_partition_offset("t", 0, Offset::Offset(3)).unwrap();
    broker.group("1").commit(&offsets, CommitMode::Sync).unwrap();
    broker.produce(numbered(0..6));
    let counts = dir.ok(&broker.kafka("--once --group 1 then count --state totals"));
    assert_eq!(counts, counts_csv("m3 m4 m5"));
    // A new group reads everything again, as after a crash between the save and the commit.
    for (group, joint, end) in [(2, "| tuplekit", 9), (3, "then", 12)] {
        broker.produce(numbered(end - 3..end));
        let script = broker
            .kafka(&format!("--once --group {group} {joint} split {joint} count --state totals"));
        assert_eq!(dir.ok(&script), counts_csv(&numbered(0..end).join(" ")));
    }
}

#[test]
fn after_a_rebalance_units_in_flight_commit_only_where_they_still_belong() {
    let (dir, broker) = (Sandbox::new(), Broker::new(2));
    broker.produce(numbered(0..10));
    // The total holds every unit until it is stopped. `tee` shows how far it has read.
    let first = dir.pipeline(&[&broker.kafka(""), "tee frames", "tuplekit count"]);
    let has_read = |word: &str| {
        std::fs::read(dir.path("frames"))
            .is_ok_and(|frames| String::from_utf8_lossy(&frames).contains(word))
    };
    first.wait_until("both partitions", || has_read("m8") && has_read("m9"));

    let second = dir.pipeline(&[&broker.kafka("--with partition --to csv")]);
    second.wait_until("a partition to move", || second.stdout().lines().count() == 6);
    let moved: usize = csv_rows(&second.stdout())[1][1].parse().unwrap();
    broker.produce(["n0", "n1"]);
    first.wait_until("the partition that stayed", || has_read(&format!("n{}", 1 - moved)));
    wait_for("the new owner to commit", || broker.committed()[moved] == 6);
    assert_eq!(broker.committed()[1 - moved], 0);

    let counted = format!("{} n{}", numbered(0..10).join(" "), 1 - moved);
    first.stop().expect_code(0).expect_stdout(&counts_csv(&counted));
    assert_eq!(broker.committed(), [6, 6]);
}

#[test]
fn an_outage_is_waited_out() {
    let (dir, broker) = (Sandbox::new(), Broker::new(2));
    broker.produce(["a", "b"]);
    let run = dir.pipeline(&[&broker.kafka("-v then count --every 20ms")]);
    wait_for("the first commit", || broker.committed() == [1, 1]);
    broker.cluster().broker_down(1).unwrap();
    run.wait_for_stderr("waiting");
    broker.cluster().broker_up(1).unwrap();
    broker.produce(["a", "c"]);
    wait_for("the second commit", || broker.committed() == [2, 2]);
    assert_eq!(last_rows(&run.stop().expect_code(0).stdout), count_words("a b a c"));
}

#[test]
fn a_stop_during_an_outage_is_clean_if_all_is_committed() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    broker.produce(["a"]);
    let run = dir.pipeline(&[&broker.kafka("-v then count --every 20ms")]);
    run.wait_for_stderr("committed up to 1");
    broker.cluster().broker_down(1).unwrap();
    run.wait_for_stderr("waiting");
    run.stop().expect_code(0).expect_stdout("word,count\na,1\n");
}

#[test]
#[ignore = "slow: waits a minute"]
fn a_long_wait_for_the_group_is_reported() {
    let (dir, broker) = (Sandbox::new().with_deadline(Duration::from_secs(120)), Broker::new(1));
    broker.produce(["a"]);
    let patient = broker.kafka("-X session.timeout.ms=200000 then count --every 20ms");
    let killed = dir.pipeline(&[&patient]);
    killed.wait_for_stdout("a,1");
    drop(killed);
    dir.pipeline(&[&patient]).wait_for_stderr("still waiting for the group");
}

#[test]
fn a_group_that_may_not_reset_its_offsets_stops_the_run() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    broker.produce(["a"]);
    dir.run(&broker.kafka("--once -X auto.offset.reset=error then count"))
        .expect_code(3)
        .expect_stderr(&["AutoOffsetReset"]);
}

#[test]
fn a_key_is_held_to_the_same_rules_as_a_value() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    let producer = broker.producer();
    producer.send(BaseRecord::to("t").key(b"\xff").payload(r#"{"key":1}"#)).unwrap();
    producer.flush(DEADLINE).unwrap();
    let script = |rest| broker.kafka(&format!("--once --with key {rest}"));
    dir.run(&script("--group a then count --by key"))
        .expect_code(3)
        .expect_stderr(&["in `key`", "0xFF"]);
    assert_eq!(dir.ok(&script("--group b --lossy then count --by key")), "key,count\n\u{FFFD},1\n");
    dir.run(&script("--group c --lossy then scheme"))
        .expect_code(3)
        .expect_stderr(&["two fields", "`key`"]);
    dir.run(&script("then scheme --skip-lines 1")).expect_code(2).expect_stderr(&["--skip-lines"]);
}

#[test]
fn an_unreachable_broker_is_a_message() {
    let (dir, broker) = (Sandbox::new().with_deadline(Duration::from_secs(30)), Broker::new(1));
    broker.cluster().broker_down(1).unwrap();
    let outcome = dir.run(&broker.kafka("-X sasl.password=hunter2 | tuplekit count"));
    let outcome = outcome
        .expect_code(3)
        .expect_stdout("")
        .expect_stderr(&["cannot reach", &broker.cluster().bootstrap_servers()]);
    assert!(!outcome.stderr.contains("hunter2"), "{outcome}");
}

#[test]
fn an_unknown_topic_is_a_message() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    dir.run(&broker.kafka("misspelt then count --every 1s"))
        .expect_code(3)
        .expect_stderr(&["unknown topic", "misspelt"]);
}

#[test]
fn on_a_terminal_it_previews_and_commits_nothing() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    broker.produce(["hello"]);
    assert!(dir.on_terminal(&broker.kafka("--once")).expect_code(0).stdout.contains("hello"));
    assert_eq!(broker.committed(), [0]);
}

#[test]
fn secrets_appear_nowhere() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    broker.produce(["a"]);
    dir.write("good", "# a comment\nsasl.password = hunter2\n");
    dir.write("bad", "sasl.password hunter2\n");
    for (options, code) in [
        ("--config good --once -v --acks 0 --to frames", 0),
        ("--config good -X sasl.username=hunter2 then count --explain", 0),
        ("--config bad --to csv", 2),
        ("-X hunter2 --to csv", 2),
        ("-X sasl.pasword=hunter2 --to csv", 2),
        ("-X security.protocol=hunter2 --to csv", 2),
        ("-X fetch.min.bytes=hunter2 --to csv", 2),
    ] {
        let outcome = dir.run(&broker.kafka(options)).expect_code(code);
        assert!(
            !outcome.stdout.contains("hunter2") && !outcome.stderr.contains("hunter2"),
            "{outcome}"
        );
    }
}

#[test]
fn properties_that_it_cannot_honour_are_usage_errors() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    dir.run(&broker.kafka("-X enable.auto.commit=true --to csv"))
        .expect_code(2)
        .expect_stderr(&["enable.auto.commit"]);
    if !cfg!(feature = "kafka-tls") {
        dir.run(&broker.kafka("-X security.protocol=SASL_SSL --to csv"))
            .expect_code(2)
            .expect_stderr(&["--features kafka-tls"]);
    }
}
