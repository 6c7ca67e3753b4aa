//! Messages as tuples, and what is committed of them.

use rdkafka::producer::{BaseRecord, Producer};
use redb::{ReadableDatabase, ReadableTable};

use super::mock::Broker;
use crate::common::streams::sensor_lines;
use crate::common::{DEADLINE, Sandbox, Signal, counts_csv, csv_rows, wait_for};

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
    let rows = redb::TableDefinition::<(u8, u64, u64), &[u8]>::new("ledger");
    let rows = state.begin_read().unwrap().open_table(rows).unwrap();
    let text = String::from_iter(
        rows.iter()
            .unwrap()
            .map(|row| String::from_utf8_lossy(row.unwrap().1.value()).into_owned()),
    );
    let one_range = regex::Regex::new(r#""t partition 0":\[\[0,\d+\]\]"#).unwrap();
    assert!(one_range.is_match(&text), "{text}");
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
fn on_a_terminal_it_previews_and_commits_nothing() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    broker.produce(["hello"]);
    assert!(dir.on_terminal(&broker.kafka("--once")).expect_code(0).stdout.contains("hello"));
    assert_eq!(broker.committed(), [0]);
}

#[test]
fn every_codec_is_read() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    let codecs = ["none", "gzip", "snappy", "lz4", "zstd"].map(|codec| {
        let producer: rdkafka::producer::BaseProducer =
            broker.config().set("compression.type", codec).create().unwrap();
        let text = format!("{codec} ").repeat(500);
        producer.send(BaseRecord::<str, _>::to("t").payload(&text)).unwrap();
        producer.flush(DEADLINE).unwrap();
        text
    });
    assert_eq!(dir.ok(&broker.kafka("--once then count")), counts_csv(&codecs.concat()));
}
