//! `produce`: what a message holds, where it goes, and when its unit is acked.

use rdkafka::types::{RDKafkaApiKey as Request, RDKafkaRespErr as Refusal};

use super::mock::Broker;
use crate::common::{Sandbox, wait_for};

/// The messages that a script sends, in which `PRODUCE` stands for the stage.
fn sent(script: &str) -> Vec<String> {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    dir.write("a.txt", "one \"two\"\n\n=one\n");
    dir.write("b.csv", "city,note\nOslo,\"a,\nb\"\nLima,=1+1\n");
    assert_eq!(dir.ok(&script.replace("PRODUCE", &broker.produce_stage(""))), "");
    broker.values()
}

#[test]
fn a_line_goes_as_it_is() {
    for script in
        ["tuplekit PRODUCE a.txt", "tuplekit PRODUCE < a.txt", "cat a.txt | tuplekit PRODUCE"]
    {
        assert_eq!(sent(script), ["one \"two\"", "", "=one"], "{script}");
    }
    assert_eq!(sent("tuplekit split a.txt then PRODUCE"), ["one", "two", "one"]);
}

#[test]
fn a_row_goes_as_json_or_as_asked() {
    for joint in ["then", "| tuplekit"] {
        let rows = |options| sent(&format!("< b.csv tuplekit scheme {joint} PRODUCE {options}"));
        let json = [r#"{"city":"Oslo","note":"a,\nb"}"#, r#"{"city":"Lima","note":"=1+1"}"#];
        assert_eq!(rows(""), json);
        assert_eq!(rows("--as csv"), ["Oslo,\"a,\nb\"", "Lima,=1+1"]);
        assert_eq!(rows("--as tsv"), ["Oslo\t\"a,\nb\"", "Lima\t=1+1"]);
        assert_eq!(rows("--as lines"), ["Oslo\ta,\nb", "Lima\t=1+1"]);
    }
    let top = sent("tuplekit count --top 1 a.txt then PRODUCE");
    assert_eq!(top, [r#"{"file":"a.txt","word":"one","count":2}"#]);
}

#[test]
fn a_key_goes_to_the_partition_that_java_would_choose() {
    // From Java's `Utils.toPositive(Utils.murmur2(key)) % 7`.
    let expected = [
        ("a", 5),
        ("21", 3),
        ("abc", 4),
        ("foobar", 0),
        ("16777216", 0),
        ("Zürich", 2),
        ("a-rather-longer-key", 5),
    ];
    let (dir, broker) = (Sandbox::new(), Broker::new(7));
    dir.write("a.csv", format!("k,n\n{}", expected.map(|(key, _)| format!("{key},1\n")).concat()));
    dir.ok(&format!("tuplekit {}", broker.produce_stage("--key k a.csv")));
    let found = broker.messages();
    assert_eq!(found.len(), expected.len());
    for (key, partition) in expected {
        assert!(found.iter().any(|it| it.0 == partition && it.1.as_deref() == Some(key)), "{key}");
    }
}

#[test]
fn a_topic_is_copied_with_its_keys() {
    let (dir, from, to) = (Sandbox::new(), Broker::new(1), Broker::new(1));
    dir.write("a.txt", "x y\n");
    dir.ok(&format!("tuplekit {}", from.produce_stage("--key file a.txt")));
    dir.ok(&from.kafka(&format!("--once --with key | tuplekit {}", to.produce_stage("--key key"))));
    assert_eq!(to.messages(), [(0, Some("a.txt".to_owned()), "x y".to_owned())]);
    assert_eq!(from.committed(), [1]);
}

#[test]
fn a_message_with_no_key_is_copied_with_none() {
    let (dir, from, to) = (Sandbox::new(), Broker::new(1), Broker::new(1));
    from.produce(["x"]);
    dir.ok(&from.kafka(&format!("--once --with key then {}", to.produce_stage("--key key"))));
    assert_eq!(to.messages(), [(0, None, "x".to_owned())]);
}

#[test]
fn a_unit_that_fails_sends_nothing() {
    for joint in ["then", "| tuplekit"] {
        let (dir, broker) = (Sandbox::new(), Broker::new(1));
        dir.write("source/bad.txt", "1\n".repeat(200_000) + "x\n");
        dir.write("source/good.txt", "2\n");
        let stages =
            format!("scheme --fields n:int {joint} {}", broker.produce_stage("--as lines"));
        dir.run(&format!("tuplekit watch source --once --settle 0s then {stages}")).expect_code(1);
        assert_eq!(broker.values(), ["2"]);
        assert_eq!(
            (dir.list("finished"), dir.list("failed").contains(&"bad.txt".into())),
            (vec!["good.txt".into()], true)
        );
    }
}

#[test]
fn a_unit_that_another_branch_fails_sends_nothing() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    dir.write("source/bad.txt", "x\n");
    dir.write("source/good.txt", "2\n");
    let stages = [
        ("files", "watch source --once --settle 0s", ""),
        ("topic", &broker.produce_stage(""), "from = \"files\""),
        ("check", "scheme --fields n:int --out reports", "from = \"files\""),
    ];
    let stage = |(name, run, from)| format!("[stages.{name}]\nrun = \"{run}\"\n{from}\n");
    dir.write("job.toml", stages.map(stage).concat());
    dir.run("tuplekit run job.toml").expect_code(1);
    assert_eq!(broker.values(), ["2"]);
}

#[test]
fn a_message_that_is_too_long_is_a_bad_row() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    dir.write("a.txt", format!("a\n{}\n{}\n", "b".repeat(1000), "c".repeat(900)));
    let script = format!("tuplekit {}", broker.produce_stage("-X message.max.bytes=1000 a.txt"));
    dir.run(&script).expect_code(1).expect_stderr(&["line 2", "message.max.bytes"]);
    assert_eq!(broker.values(), [""; 0]);
    dir.run(&format!("{script} --bad-rows skip")).expect_code(0).expect_stderr(&["1 bad row"]);
    assert_eq!(broker.values(), ["a".to_owned(), "c".repeat(900)]);
}

#[test]
fn lines_from_a_pipe_go_as_they_come() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    let mut run = dir.pipeline(&[&format!("tuplekit {}", broker.produce_stage(""))]);
    run.feed("first\n");
    wait_for("the message", || broker.values() == ["first"]);
    run.finish().expect_code(0).expect_silence();
}

#[test]
fn a_file_is_not_finished_until_the_broker_has_it() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    dir.write("source/a.txt", "a\n");
    let script = format!(
        "tuplekit watch source --settle 0s -v then {}",
        broker.produce_stage("-X reconnect.backoff.max.ms=200")
    );
    let run = dir.pipeline(&[&script]);
    run.wait_until("the first file", || dir.exists("finished/a.txt"));
    broker.go_down();
    dir.deliver("source/b.txt", "b\n");
    run.wait_for_stderr("waiting for the cluster to take 1 message");
    assert!(!dir.exists("finished/b.txt"));
    broker.cluster().broker_up(1).unwrap();
    run.wait_until("the second file", || dir.exists("finished/b.txt"));
    run.stop().expect_code(0);
    assert_eq!(broker.values(), ["a", "b"]);
}

#[test]
fn a_refusal_stops_the_run_and_loses_no_file() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    dir.write("source/a.txt", "a\n");
    let refusal = Refusal::RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED;
    broker.cluster().request_errors(Request::Produce, &[refusal]);
    let script =
        format!("tuplekit watch source --once --settle 0s then {}", broker.produce_stage(""));
    dir.run(&script).expect_code(3).expect_stderr(&["`t`", "authorization"]);
    assert!(!dir.exists("finished/a.txt"));
    dir.run(&script).expect_code(0);
    assert_eq!(broker.values(), ["a"]);
}

#[test]
fn what_it_cannot_do_is_refused_before_any_input_is_taken() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    dir.write("source/a.txt", "a\n");
    let stage = |options| broker.produce_stage(options);
    for (stages, code, word) in [
        (stage("").replace("produce t", "produce misspelt"), 3, "unknown topic"),
        (stage("-X acks=1"), 2, "acks"),
        (stage("-X request.required.acks=0"), 2, "acks"),
        (stage("-X topic.request.required.acks=1"), 2, "acks"),
        (stage("-X topic.acks=0"), 2, "acks"),
        (stage("then count"), 2, "produce"),
        (stage("--to csv"), 2, "--to"),
        (format!("split then {}", stage("--key city")), 2, "city"),
    ] {
        let script = format!("tuplekit watch source --once --settle 0s then {stages}");
        dir.run(&script).expect_code(code).expect_stderr(&[word]);
        assert_eq!(dir.list("source"), ["a.txt"]);
    }
}

#[test]
fn an_archive_with_a_bad_member_sends_nothing() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    dir.write("a.txt", "1\n");
    dir.write("b.txt", "2\n");
    dir.write("c.txt", b"\xff\n");
    dir.ok("python3 -m zipfile -c bad.zip a.txt c.txt; python3 -m zipfile -c good.zip a.txt b.txt");
    dir.run(&format!("tuplekit {}", broker.produce_stage("bad.zip good.zip"))).expect_code(1);
    assert_eq!(broker.values(), ["1", "2"]);
}

#[test]
fn a_cluster_leaves_it_to_the_next_process() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    dir.write("a.txt", "a\n");
    for stages in ["split a.txt", "count --total a.txt"] {
        let script = format!("tuplekit submit -- {stages} then {}", broker.produce_stage(""));
        dir.run(&script).expect_code(2).expect_stderr(&["produce", "pipe"]);
    }
}
