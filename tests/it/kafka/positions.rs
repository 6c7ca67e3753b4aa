//! Where reading begins and ends, and what is done when a partition is not as it was left.

use super::mock::{Broker, numbered};
use crate::common::{Sandbox, counts_csv, wait_for};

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
fn a_range_that_a_state_holds_in_part_is_cut() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    broker.commit("1", 3);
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
fn a_group_that_may_not_reset_its_offsets_stops_the_run() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    broker.produce(["a"]);
    dir.run(&broker.kafka("--once -X auto.offset.reset=error then count"))
        .expect_code(3)
        .expect_stderr(&["AutoOffsetReset"]);
}

#[test]
fn what_retention_deleted_is_reported_and_the_rest_is_read_wherever_start_says() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    broker.commit("tuplekit", 0);
    // The mock keeps 5 MiB of each partition.
    (0..8).for_each(|number| broker.produce([format!("{number}{}", " ".repeat(900_000))]));
    let kept = broker.values().len();
    assert!((1..8).contains(&kept));
    let script = broker.kafka("--once --start latest then count");
    let rest = Vec::from_iter((8 - kept..8).map(|number| number.to_string())).join(" ");
    let lost = format!("t partition 0: lost {} messages", 8 - kept);
    dir.run(&script).expect_code(1).expect_stdout(&counts_csv(&rest)).expect_stderr(&[&lost]);
    assert_eq!(dir.ok(&script), "word,count\n");
}

#[test]
fn a_commit_past_the_end_is_reported_once_and_nothing_is_dropped() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    broker.commit("tuplekit", 100);
    broker.produce(["a", "b"]);
    let script = broker.kafka("--once --start latest --to lines");
    dir.run(&script).expect_code(0).expect_stdout("a\nb\n").expect_stderr(&["100", "past the end"]);
    broker.produce(["c"]);
    assert_eq!(dir.ok(&script), "c\n");
}

#[test]
fn a_state_refuses_the_same_topic_name_on_another_cluster() {
    let (dir, old, new) = (Sandbox::new(), Broker::new(1), Broker::new(1));
    old.produce(["a", "b"]);
    new.produce(["c", "d", "e"]);
    assert_eq!(dir.ok(&old.kafka("--once then count --state totals")), counts_csv("a b"));
    for joint in ["then", "| tuplekit", "then split | tuplekit"] {
        dir.run(&new.kafka(&format!("--once {joint} count --state totals")))
            .expect_code(3)
            .expect_stderr(&["totals", "made again", "new folder"]);
    }
    assert_eq!(dir.ok(&new.kafka("--once then count --state fresh")), counts_csv("c d e"));
}

#[test]
fn a_state_refuses_a_partition_that_was_cut_short_though_topics_have_no_ids() {
    let (dir, old, new) = (Sandbox::new(), Broker::new(1), Broker::new(1));
    for broker in [&old, &new] {
        let metadata = rdkafka::types::RDKafkaApiKey::Metadata;
        broker.cluster().apiversion(metadata, Some(0), Some(9)).unwrap();
    }
    old.produce(["a", "b", "c"]);
    assert_eq!(dir.ok(&old.kafka("--once then count --state totals")), counts_csv("a b c"));
    new.commit("tuplekit", 3);
    new.produce(["d"]);
    for _ in 0..2 {
        let refused = dir.run(&new.kafka("--once then count --state totals"));
        refused.expect_code(3).expect_stderr(&["past the end", "new folder"]);
    }
    let fresh = dir.run(&new.kafka("--once then count --state fresh"));
    fresh.expect_code(0).expect_stdout(&counts_csv("d"));
    assert_eq!(new.committed(), [1]);
}

#[test]
fn the_end_of_a_follower_that_lags_is_not_the_end_of_the_partition() {
    let (dir, broker) = (Sandbox::new(), Broker::with_nodes(2, 1));
    broker.cluster().partition_leader("t", 0, Some(1)).unwrap();
    numbered(0..6).iter().for_each(|message| broker.produce([message]));
    broker.cluster().partition_follower("t", 0, 2).unwrap();
    broker.cluster().follower_watermarks("t", 0, None, Some(3)).unwrap();
    // The mock's follower lags only in its high watermark, which this level goes by.
    let options = "--once -v -X debug=fetch -X client.rack=r -X isolation.level=read_uncommitted";
    let run = dir.pipeline(&[&broker.kafka(&format!("{options} --to lines"))]);
    run.wait_for_stderr("_PARTITION_EOF");
    // The mock may serve the message at the watermark too.
    wait_for("the commit", || broker.committed()[0] >= 3);
    broker.cluster().follower_watermarks("t", 0, None, None).unwrap();
    run.wait().expect_code(0).expect_stdout(&(numbered(0..6).join("\n") + "\n"));
    assert_eq!(broker.committed(), [6]);
}

#[test]
fn once_ends_on_two_topics_that_start_at_the_latest() {
    let (dir, broker) = (Sandbox::new(), Broker::new(2));
    broker.cluster().create_topic("u", 2, 1).unwrap();
    broker.produce(["a", "b", "c"]);
    broker.transact("u", "d");
    let script = broker.kafka("u --once --start latest --to lines");
    assert_eq!(dir.ok(&script), "");
    broker.transact("u", "e");
    assert_eq!(dir.ok(&script), "e\n");
}

#[test]
fn a_partition_without_a_leader_is_waited_for() {
    let (dir, broker) = (Sandbox::new(), Broker::new(2));
    broker.produce(["a", "b"]);
    broker.cluster().partition_leader("t", 1, None).unwrap();
    let once = dir.pipeline(&[&broker.kafka("--once then count")]);
    let endless = dir.pipeline(&[&broker.kafka("--group endless --to lines")]);
    once.wait_for_stderr("leader");
    endless.wait_for_stdout("a\n");
    broker.cluster().partition_leader("t", 1, Some(1)).unwrap();
    once.wait().expect_code(0).expect_stdout(&counts_csv("a b"));
    endless.wait_for_stdout("a\nb\n");
}

#[test]
fn the_offsets_of_many_partitions_are_asked_for_together() {
    let (dir, broker) = (Sandbox::new(), Broker::new(200));
    broker.produce(numbered(0..200));
    let outcome = dir.run(&broker.kafka("--once -v -X debug=protocol then count")).expect_code(0);
    assert_eq!(outcome.stdout, counts_csv(&numbered(0..200).join(" ")));
    let questions = outcome.stderr.matches("Sent ListOffsetsRequest").count();
    assert!((1..10).contains(&questions), "{questions} questions");
}
