//! Both group protocols, rebalances, and a restart of the broker.

use super::broker::{BROKER, Listener, Topic, own_broker, share_broker};
use crate::common::streams::last_rows;
use crate::common::{Pipeline, count_words, counts_csv};

const PROTOCOLS: [&str; 3] = [
    "-X heartbeat.interval.ms=200",
    "-X heartbeat.interval.ms=200 -X partition.assignment.strategy=cooperative-sticky",
    "-X group.protocol=consumer",
];

#[test]
#[ignore = "needs Apache Kafka, and python3 with confluent-kafka"]
fn once_reads_everything_once_under_each_protocol() {
    let _broker = share_broker();
    for protocol in PROTOCOLS {
        let topic = Topic::new("3");
        for words in ["a b c d", "e"] {
            topic.send(words);
            let script = topic.kafka(&format!("{protocol} --once then count"));
            assert_eq!(topic.dir.ok(&script), counts_csv(words), "{protocol}");
        }
    }
}

#[test]
#[ignore = "needs Apache Kafka, and python3 with confluent-kafka"]
fn partitions_move_between_members_and_no_message_is_lost() {
    let _broker = share_broker();
    for protocol in PROTOCOLS {
        let topic = Topic::new("2");
        let start = || topic.dir.pipeline(&[&topic.kafka(&format!("{protocol} -v --to lines"))]);
        let lines = |run: &Pipeline| run.stdout().lines().count();
        let first = start();
        topic.send("a0 a1");
        first
            .wait_until("the commits", || first.stderr().matches("committed up to 1").count() >= 2);

        let (second, mut sent) = (start(), "a0 a1".to_owned());
        second.wait_until("a partition to move", || {
            let words = format!("{0}x0 {0}x1", sent.len());
            topic.send(&words);
            sent += &format!(" {words}");
            lines(&second) > 0
        });
        let mut read = second.stop().expect_code(0).stdout;
        topic.send("z0 z1");
        first.wait_until("it to come back", || {
            ["z0", "z1"].iter().all(|z| first.stdout().contains(z))
        });
        read += &first.stop().expect_code(0).stdout;

        // What was in flight as a partition moved may come twice. What was committed may not.
        let counts = count_words(&read);
        assert!(counts.keys().eq(count_words(&(sent + " z0 z1")).keys()), "{protocol}: {read}");
        assert_eq!([counts["a0"], counts["a1"], counts["z0"], counts["z1"]], [1; 4], "{protocol}");
        assert_eq!(topic.dir.ok(&topic.kafka(&format!("{protocol} --once --to lines"))), "");
    }
}

#[test]
#[ignore = "needs Apache Kafka, and python3 with confluent-kafka"]
fn a_refused_join_gives_the_brokers_cause() {
    let (_broker, topic) = (share_broker(), Topic::new("1"));
    let hasty = "-X session.timeout.ms=100 -X heartbeat.interval.ms=10 --to lines";
    topic.dir.run(&topic.kafka(hasty)).expect_code(3).expect_stderr(&["invalid session timeout"]);
}

#[test]
#[ignore = "needs Apache Kafka, and python3 with confluent-kafka"]
fn a_restart_of_the_broker_is_waited_out() {
    let (_broker, topic, copy) = (own_broker(), Topic::new("3"), Topic::new("1"));
    topic.send("a b c");
    let eager = "-v -X reconnect.backoff.max.ms=500";
    let totals = topic.kafka(&format!("{eager} then count --every 50ms --state totals"));
    let reader = topic.dir.pipeline(&[&totals]);
    let mut writer =
        copy.dir.pipeline(&[&format!("tuplekit {}", copy.produce_at(Listener::Plaintext, eager))]);
    writer.feed("before\n");
    reader.wait_until("the first totals", || last_rows(&reader.stdout()) == count_words("a b c"));
    writer.wait_until("the first message", || copy.ask("consume", "") == "before\n");

    BROKER.kill();
    reader.wait_for_stderr("waiting");
    writer.feed("during\n");
    BROKER.start();

    topic.send("a b d");
    reader.wait_until("the next totals", || {
        last_rows(&reader.stdout()) == count_words("a b c a b d")
    });
    reader.stop().expect_code(0);
    writer.finish().expect_code(0);
    assert_eq!(copy.ask("consume", ""), "before\nduring\n");
    let again = topic.kafka("--once then count --state totals");
    assert_eq!(topic.dir.ok(&again), counts_csv("a b c a b d"));
}
