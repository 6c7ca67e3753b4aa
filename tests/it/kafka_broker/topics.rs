//! What a real log holds: codecs, transactions, compaction, deletion, and a topic made again.

use super::broker::{Listener, Topic, share_broker};
use crate::common::streams::sensor_lines;
use crate::common::{Signal, counts_csv, csv_rows, wait_for};

const CODECS: [&str; 5] = ["none", "gzip", "snappy", "lz4", "zstd"];

#[test]
#[ignore = "needs Apache Kafka, and python3 with confluent-kafka"]
fn a_topic_gives_the_statistics_of_a_file_and_is_read_once() {
    let (_broker, topic, lines) =
        (share_broker(), Topic::new("3"), sensor_lines(3000).join("\n") + "\n");
    let dir = &topic.dir;
    dir.copy_in("examples/sensor.toml", "sensor.toml");
    dir.write("sensor.log", &lines);
    topic.send_lines("", &lines);
    let rest = "tuplekit scheme --def sensor.toml | tuplekit summarize --by uwb_id --count --mean \
         heart_rate --stddev x --window 1m --time server_accept_time_s";
    let script = format!("{} | {rest}", topic.kafka("--once"));
    assert_eq!(dir.ok(&script), dir.ok(&format!("< sensor.log {rest}")));
    assert_eq!(csv_rows(&dir.ok(&script)).len(), 1);
    // The broker would make a topic for any client that let it.
    let produce = format!("tuplekit {}", topic.produce_at(Listener::Plaintext, "sensor.log"));
    for script in [topic.kafka("--to lines"), produce] {
        let script = script.replacen(&format!(" {} ", topic.name), " misspelt ", 1);
        dir.run(&script).expect_code(3).expect_stderr(&["unknown topic", "misspelt"]);
    }
}

#[test]
#[ignore = "needs Apache Kafka, and python3 with confluent-kafka"]
fn every_codec_is_read_and_written() {
    let (_broker, topic, mut all) = (share_broker(), Topic::new("1"), String::new());
    for codec in CODECS {
        let (lines, setting) =
            (format!("{codec}\n").repeat(300), format!("compression.type={codec}"));
        topic.send_lines(&setting, &lines);
        topic.dir.write("lines", &lines);
        let stage = topic.produce_at(Listener::Plaintext, &format!("-X {setting} lines"));
        topic.dir.ok(&format!("tuplekit {stage}"));
        all += &lines.repeat(2);
    }
    assert_eq!(topic.dir.ok(&topic.kafka("--once --to lines")), all);
    assert_eq!(topic.ask("consume", ""), all);
}

#[test]
#[ignore = "needs Apache Kafka, and python3 with confluent-kafka"]
fn aborted_and_open_transactions_are_not_read() {
    let (_broker, topic) = (share_broker(), Topic::new("1"));
    let id =
        |letter| format!("transactional.id={}{letter} transaction.timeout.ms=600000", topic.name);
    let script = topic.kafka("--once then count --state totals");
    // A transaction's marker is written a moment after it ends.
    let wait_for_totals = |words| {
        wait_for("the totals", || topic.dir.ok(&script) == counts_csv(words));
    };
    topic.send_lines(&id('a'), "a\ncommit\nx\nabort\nb\ncommit\ny\nabort\n");
    wait_for_totals("a b");

    // The last stable offset now follows an aborted message, and that message's marker lies beyond.
    let [mut aborted, mut open] = ['b', 'c'].map(|letter| topic.client("produce", &id(letter)));
    for (producer, lines) in [(&mut aborted, "z\n\n"), (&mut open, "c\n\n")] {
        producer.feed(lines);
        producer.wait_for_stdout("flushed");
    }
    aborted.feed("abort\n");
    aborted.finish().expect_code(0);
    assert_eq!(topic.dir.ok(&script), counts_csv("a b"));
    open.feed("commit\n");
    open.finish().expect_code(0);
    wait_for_totals("a b c");
}

#[test]
#[ignore = "needs Apache Kafka, and python3 with confluent-kafka"]
fn a_compacted_topic_has_gaps_and_no_loss() {
    let compacted = "1 cleanup.policy=compact segment.ms=50 min.cleanable.dirty.ratio=0.001";
    let (_broker, topic) = (share_broker(), Topic::new(compacted));
    topic.send("a=a1");
    assert_eq!(topic.dir.ok(&topic.kafka("--once --to lines")), "a1\n");
    topic.send("a=a2 b=b1 a=a3 b=b2");
    // Only a segment that a later message has closed is compacted.
    wait_for("compaction", || {
        topic.send("filler=filler");
        topic.ask("consume", "").starts_with("a=a3\nb=b2\n")
    });
    let read = topic.dir.ok(&topic.kafka("--once --with offset --to csv"));
    assert!(read.starts_with("line,offset\na3,3\nb2,4\nfiller,"), "{read}");
    assert_eq!(topic.dir.ok(&topic.kafka("--once --to lines")), "");
}

#[test]
#[ignore = "needs Apache Kafka, and python3 with confluent-kafka"]
fn deleted_records_are_reported_and_the_rest_are_read() {
    let (_broker, topic) = (share_broker(), Topic::new("1"));
    let script = topic.kafka("--once --start latest --to lines");
    topic.send("old");
    assert_eq!(topic.dir.ok(&script), "");
    topic.send("a b c d");
    topic.ask("delete_before", "3");
    let outcome = topic.dir.run(&script).expect_code(1).expect_stdout("c\nd\n");
    outcome.expect_stderr(&["partition 0", "lost 2 messages", "offsets 1 to 2"]);
    assert_eq!(topic.dir.ok(&script), "");
}

#[test]
#[ignore = "needs Apache Kafka, and python3 with confluent-kafka"]
fn records_deleted_under_a_slow_reader_are_reported() {
    let (_broker, topic) = (share_broker(), Topic::new("1"));
    let filler = "x".repeat(9990);
    topic
        .send_lines("", &String::from_iter((0..6000).map(|number| format!("{number} {filler}\n"))));
    let gate = "{ read -r; touch begun; until [ -e go ]; do sleep 0.02; done; cut -d ' ' -f 1; }";
    let options = format!("--once -X queued.max.messages.kbytes=1000 --to lines | {gate}");
    let run = topic.dir.spawn(&topic.kafka(&options));
    run.wait_until("the first line", || topic.dir.exists("begun"));
    topic.ask("delete_before", "5998");
    topic.dir.write("go", "");
    let outcome = run.finish().expect_code(1);
    let read = outcome.stdout.lines().count() - 1;
    let expected =
        String::from_iter((1..read).chain(5998..6000).map(|number| format!("{number}\n")));
    outcome.expect_stdout(&expected).expect_stderr(&[&format!("lost {} messages", 5998 - read)]);
}

#[test]
#[ignore = "needs Apache Kafka, and python3 with confluent-kafka"]
fn a_state_refuses_a_topic_that_was_made_again() {
    let (_broker, topic) = (share_broker(), Topic::new("1"));
    let script = |state| topic.kafka(&format!("--once then count --state {state}"));
    topic.send("a b");
    assert_eq!(topic.dir.ok(&script("totals")), counts_csv("a b"));
    topic.ask("delete", "");
    topic.ask("create", "1");
    topic.send("c d e");
    for _ in 0..2 {
        topic
            .dir
            .run(&script("totals"))
            .expect_code(3)
            .expect_stderr(&["made again", "new folder"]);
    }
    topic.dir.run(&script("fresh")).expect_code(0).expect_stdout(&counts_csv("c d e"));
}

#[test]
#[ignore = "needs Apache Kafka, and python3 with confluent-kafka"]
fn a_topic_made_again_under_a_running_job_is_read_from_its_beginning() {
    let (_broker, topic) = (share_broker(), Topic::new("1"));
    topic.send("a b");
    let mut run = topic.dir.pipeline(&[&topic.kafka("-v -X session.timeout.ms=120000 --to lines")]);
    run.wait_for_stderr("committed up to 2");
    // It sleeps through all of it, and wakes to a topic that has the offset it wants next.
    run.signal(0, Signal::STOP);
    topic.ask("delete", "");
    topic.ask("create", "1");
    topic.send("c d e");
    run.signal(0, Signal::CONT);
    run.wait_for_stdout("c\nd\ne\n");
    run.stop().expect_code(0).expect_stderr(&["deleted and made again"]);
    assert_eq!(topic.dir.ok(&topic.kafka("--once --to lines")), "");
}

#[test]
#[ignore = "needs Apache Kafka, and python3 with confluent-kafka"]
fn a_message_that_the_topic_refuses_stops_produce() {
    let (_broker, topic) = (share_broker(), Topic::new("1 max.message.bytes=1000"));
    topic.dir.write("long", "x".repeat(2000));
    let script = format!("tuplekit {}", topic.produce_at(Listener::Plaintext, "long"));
    topic.dir.run(&script).expect_code(3).expect_stderr(&["too large"]);
}
