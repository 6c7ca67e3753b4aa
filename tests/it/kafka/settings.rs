//! Reaching a cluster: properties, secrets, and what is said when it cannot be done.

use std::time::Duration;

use super::mock::Broker;
use crate::common::Sandbox;

#[test]
fn an_unreachable_broker_is_a_message() {
    let (dir, broker) = (Sandbox::new().with_deadline(Duration::from_secs(30)), Broker::new(1));
    broker.go_down();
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
fn secrets_appear_nowhere() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    broker.produce(["a"]);
    let spellings =
        ["sasl.password = hunter2", "sasl.password: hunter2=", "sasl.password hunter2="];
    dir.write("good", format!("# a comment\n! another\n{}\n", spellings.join("\n")));
    dir.write("bad", "sasl.password\nhunter2=\n");
    dir.write("wrapped", "sasl.password=\nhunter2=\n");
    for (options, code) in [
        ("--config good --once -v --acks 0 --to frames", 0),
        ("--config good -X sasl.username=hunter2 then count --explain", 0),
        ("--config good --once --group all -v -X debug=all --to csv", 0),
        ("--config bad --to csv", 2),
        ("--config wrapped --to csv", 2),
        ("-X debug=fetch,hunter2 --to csv", 2),
        ("-X security.protocol=sasl_plaintext -X sasl.mechanism=hunter2 --to csv", 2),
        ("-X hunter2 --to csv", 2),
        ("-X sasl.pasword=hunter2 --to csv", 2),
        ("-X security.protocol=hunter2 --to csv", 2),
        ("-X fetch.min.bytes=hunter2 --to csv", 2),
    ] {
        let outcome = dir.run(&broker.kafka(options)).expect_code(code);
        assert!(
            !options.contains("debug=all") || outcome.stderr.contains("sasl.password"),
            "{outcome}"
        );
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
        for property in ["security.protocol=SASL_SSL", "sasl.mechanisms=SCRAM-SHA-256"] {
            dir.run(&broker.kafka(&format!("-X {property} --to csv")))
                .expect_code(2)
                .expect_stderr(&["--features kafka-tls"]);
        }
    }
}

#[test]
fn a_config_file_has_javas_three_spellings() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    broker.produce(["a"]);
    for line in ["group.id=x=1", "group.id : x=1", "group.id\tx=1"] {
        dir.write("config", line);
        dir.ok(&broker.kafka("--once --config config --to lines >> read"));
    }
    assert_eq!(dir.read("read"), "a\n");
    assert_eq!(dir.ok(&broker.kafka("--once --group x=1 --to lines")), "");
}

#[test]
fn a_job_must_name_its_group_and_a_preview_need_not() {
    let (dir, broker) = (Sandbox::new(), Broker::new(1));
    broker.produce(["needle"]);
    let source = broker.kafka("--once").replace("--group tuplekit", "");
    dir.run(&format!("{source} then count")).expect_code(2).expect_stderr(&["--group tuplekit"]);
    let preview = dir.on_terminal(&source).expect_code(0);
    assert!(preview.stdout.contains("needle"), "{preview}");
    assert_eq!(broker.committed(), [0]);
}

#[test]
fn metrics_have_each_partitions_lag() {
    let (dir, broker) = (Sandbox::new(), Broker::new(2));
    broker.produce(["a", "b", "c"]);
    let lag = |partition| {
        let labels = format!(r#"pipeline="job",source="kafka",topic="t",partition="{partition}""#);
        crate::metrics::metric(&dir, &format!("partition_lag_messages{{{labels}"))
    };
    dir.run(&broker.kafka("--once --metrics job.prom then pipe --on-error stop -- false"))
        .expect_code(3);
    assert_eq!([lag(0), lag(1)], [Some(2), Some(1)]);
    dir.ok(&broker.kafka("--once --metrics job.prom then count"));
    assert_eq!([lag(0), lag(1)], [Some(0), Some(0)]);
}
