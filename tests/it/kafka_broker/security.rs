//! SASL, access rules and, in a build that has it, TLS.

use super::broker::{Listener, Topic, share_broker};

fn sasl(protocol: &str, mechanism: &str, password: &str) -> String {
    format!(
        "security.protocol={protocol}\nsasl.mechanism {mechanism}\nsasl.username=reader\n\
         sasl.password: {password}\n"
    )
}

/// Writes a message and reads it back. `environment` goes before each command.
fn round_trip(topic: &Topic, listener: Listener, config: &str, environment: &str) {
    topic.dir.write("config", config);
    let stage = topic.produce_at(listener, "--config config");
    topic.dir.ok(&format!("echo hello | {environment} tuplekit {stage}"));
    let read = topic.kafka_at(listener, "--config config --once --to lines");
    assert_eq!(topic.dir.ok(&format!("{environment} {read}")), "hello\n", "{config}");
}

/// Both stages stop with these words, and show no password.
fn expect_refusal(topic: &Topic, listener: Listener, config: &str, words: &[&str]) {
    topic.dir.write("config", config);
    let produce = format!("tuplekit {}", topic.produce_at(listener, "--config config"));
    for script in [topic.kafka_at(listener, "--config config --to lines"), produce] {
        let outcome = topic.dir.run(&script).expect_code(3).expect_stderr(words);
        assert!(
            !["hunter", "cannot reach"].iter().any(|it| outcome.stderr.contains(it)),
            "{outcome}"
        );
    }
}

#[test]
#[ignore = "needs Apache Kafka, and python3 with confluent-kafka"]
fn sasl_plain_lets_in_only_the_right_password() {
    let (_broker, topic, listener) = (share_broker(), Topic::new("1"), Listener::SaslPlaintext);
    round_trip(&topic, listener, &sasl("SASL_PLAINTEXT", "PLAIN", "hunter2"), "");
    let wrong = sasl("SASL_PLAINTEXT", "PLAIN", "hunter3");
    expect_refusal(&topic, listener, &wrong, &["invalid username or password"]);
}

#[test]
#[ignore = "needs Apache Kafka, and python3 with confluent-kafka"]
fn a_forbidden_group_gives_the_brokers_cause() {
    let (_broker, topic) = (share_broker(), Topic::new("1"));
    topic.ask("forbid_group", "");
    topic.dir.write("config", sasl("SASL_PLAINTEXT", "PLAIN", "hunter2"));
    let script = topic.kafka_at(Listener::SaslPlaintext, "--config config --to lines");
    topic.dir.run(&script).expect_code(3).expect_stderr(&["group authorization failed"]);
}

#[cfg(feature = "kafka-tls")]
fn certificate() -> String {
    super::broker::BROKER.folder.join("ca.pem").display().to_string()
}

#[cfg(feature = "kafka-tls")]
#[test]
#[ignore = "needs Apache Kafka, and python3 with confluent-kafka"]
fn tls_trusts_the_named_authority_or_the_systems_and_no_other() {
    let (_broker, topic, ssl) = (share_broker(), Topic::new("1"), "security.protocol=SSL\n");
    round_trip(&topic, Listener::Ssl, &format!("{ssl}ssl.ca.location={}", certificate()), "");
    // OpenSSL reads this in place of the system's file, and only if asked for the system's.
    round_trip(&topic, Listener::Ssl, ssl, &format!("SSL_CERT_FILE='{}'", certificate()));
    expect_refusal(&topic, Listener::Ssl, ssl, &["certificate verify failed"]);
}

#[cfg(feature = "kafka-tls")]
#[test]
#[ignore = "needs Apache Kafka, and python3 with confluent-kafka"]
fn tls_carries_plain_and_both_scrams() {
    let (_broker, topic) = (share_broker(), Topic::new("1"));
    for mechanism in ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] {
        let config =
            |password| sasl("SASL_SSL", mechanism, password) + "ssl.ca.location=" + &certificate();
        round_trip(&topic, Listener::SaslSsl, &config("hunter2"), "");
        expect_refusal(&topic, Listener::SaslSsl, &config("hunter3"), &["authentication failed"]);
    }
}
