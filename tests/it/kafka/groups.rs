//! Rebalances, slow stages, outages, and commits that fail.

use std::time::Duration;

use rdkafka::types::{RDKafkaApiKey as Request, RDKafkaRespErr as Refusal};

use super::mock::{Broker, numbered};
use crate::common::streams::last_rows;
use crate::common::{Sandbox, count_words, counts_csv, csv_rows, wait_for};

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
    broker.go_down();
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
    broker.go_down();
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
fn a_stage_slower_than_the_poll_interval_costs_neither_membership_nor_messages() {
    let (dir, broker) = (Sandbox::new(), Broker::new(4));
    // More than every queue on the way holds.
    broker.produce((0..12_000).map(|number| format!("{number:0999}")));
    let slow = "{ head -c 1000; sleep 6; cat; } | sort -n | uniq | wc -l";
    let options = "--once -v -X max.poll.interval.ms=4000 --to lines";
    let outcome = dir.run(&broker.kafka(&format!("{options} | {slow}")));
    let outcome = outcome.expect_code(0).expect_stdout("12000\n");
    assert!(!outcome.stderr.contains("poll interval"), "{outcome}");
    assert_eq!(broker.committed(), [3000; 4]);
}

#[test]
fn the_last_commit_is_tried_again() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    broker.commit("tuplekit", 0);
    broker.produce(["a", "b"]);
    let busy = [Refusal::RD_KAFKA_RESP_ERR_REBALANCE_IN_PROGRESS; 3];
    broker.cluster().request_errors(Request::OffsetCommit, &busy);
    assert_eq!(dir.ok(&broker.kafka("--once then count")), counts_csv("a b"));
    assert_eq!(broker.committed(), [2]);
}

#[test]
fn a_run_commits_what_it_printed_though_another_has_taken_the_partition() {
    let (dir, broker) = (Sandbox::new(), Broker::new(2));
    broker.produce(["m0", "m1"]);
    // Each total holds its units until it is stopped. `tee` shows how far it has read.
    let start = |name| dir.pipeline(&[&broker.kafka(""), &format!("tee {name}"), "tuplekit count"]);
    let has_read = |name, word| {
        std::fs::read(dir.path(name)).is_ok_and(|it| String::from_utf8_lossy(&it).contains(word))
    };
    let first = start("first");
    first.wait_until("both partitions", || has_read("first", "m0") && has_read("first", "m1"));
    let second = start("second");
    second
        .wait_until("a partition to move", || has_read("second", "m0") || has_read("second", "m1"));
    first.stop().expect_code(0).expect_stdout(&counts_csv("m0 m1"));
    assert_eq!(broker.committed(), [1, 1]);
}

#[test]
fn a_refused_join_or_commit_gives_the_brokers_cause() {
    for (request, refusal, cause) in [
        (Request::JoinGroup, Refusal::RD_KAFKA_RESP_ERR_GROUP_MAX_SIZE_REACHED, "maximum size"),
        (
            Request::OffsetCommit,
            Refusal::RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED,
            "authorization",
        ),
    ] {
        let (dir, broker) = (Sandbox::new(), Broker::new(1));
        broker.produce(["a"]);
        broker.cluster().request_errors(request, &[refusal; 5]);
        dir.run(&broker.kafka("then count --every 20ms")).expect_code(3).expect_stderr(&[cause]);
    }
}

#[test]
fn what_was_acked_before_a_failure_is_committed() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    broker.produce(["1"]);
    let run = dir.pipeline(&[&broker.kafka("then scheme --fields n:int --to lines")]);
    run.wait_for_stdout("1\n");
    broker.produce(["two"]);
    run.wait().expect_code(3).expect_stderr(&["offset 1"]);
    assert_eq!(broker.committed(), [1]);
}
