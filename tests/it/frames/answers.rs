//! The ack socket, with a script or the test itself as the last stage.

use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{fuzz_cases, mutate};
use crate::common::{Pipeline, Sandbox};

const WATCH: &str = "tuplekit watch source --once --settle 0s";
const NAMES: [&str; 3] = ["a", "b", "c"];

fn with_the_script(files: &[(&str, &str)]) -> Sandbox {
    let dir = Sandbox::new();
    dir.copy_in("tests/scripts/ack_stage.py", "stage.py");
    files.iter().for_each(|(name, text)| dir.write(format!("source/{name}"), text));
    dir
}

#[test]
fn a_short_script_can_be_the_last_stage() {
    for middle in ["", "| tuplekit split", "then split"] {
        let dir = with_the_script(&[("a.txt", "the cat\nthe"), ("b.txt", "poison"), ("c.txt", "")]);
        dir.run(&format!("{WATCH} {middle} | python3 stage.py"))
            .expect_code(1)
            .expect_stdout("a.txt 3\nb.txt 1\nc.txt 0\n");
        assert_eq!(dir.list("finished"), ["a.txt", "c.txt"]);
        assert!(dir.read("failed/b.txt.error").contains("it is poison"));
    }
}

#[test]
fn a_fail_that_could_pass_is_tried_again_as_often_as_retries_says() {
    for (retries, middle) in [(0, ""), (2, ""), (1, "| tuplekit split --to frames")] {
        let dir = with_the_script(&[("a", "flaky")]);
        dir.run(&format!("{WATCH} --retries {retries} {middle} | python3 stage.py"))
            .expect_code(1)
            .expect_stdout(&"a 1\n".repeat(retries + 1));
        assert_eq!(dir.list("failed"), ["a", "a.error"]);
    }
}

/// A source with three files, whose frames the test reads.
struct Source {
    pipeline: Pipeline,
    socket: PathBuf,
    token: String,
    dir: Sandbox,
}

impl Source {
    fn start() -> Self {
        let dir = Sandbox::new();
        NAMES.iter().for_each(|name| dir.write(format!("source/{name}"), format!("{name}\n")));
        let pipeline = dir.pipeline(&[WATCH]);
        let acks = &frames(&pipeline, "header", 1)[0]["acks"];
        let [socket, token] = ["socket", "token"].map(|key| acks[key].as_str().unwrap().to_owned());
        Self { pipeline, socket: socket.into(), token, dir }
    }

    /// Says hello, and gives the ack ids once every file is sealed.
    fn connect(&self) -> (UnixStream, Vec<u64>) {
        let mut link = UnixStream::connect(&self.socket).unwrap();
        writeln!(link, "hello {}", self.token).unwrap();
        let seals = frames(&self.pipeline, "seal", NAMES.len());
        (link, seals.iter().map(|seal| seal["id"].as_u64().unwrap()).collect())
    }
}

/// Waits for this many control lines of one kind.
fn frames(pipeline: &Pipeline, kind: &str, count: usize) -> Vec<Value> {
    let found = || -> Vec<Value> {
        let stdout = pipeline.stdout();
        let controls = stdout.lines().filter_map(|line| serde_json::from_str(line.get(9..)?).ok());
        controls.filter(|control: &Value| control["frame"] == kind).collect()
    };
    pipeline.wait_until(kind, || found().len() >= count);
    found()
}

#[test]
fn anyone_may_connect_but_not_replace_the_socket_and_it_is_gone_after_the_run() {
    let source = Source::start();
    let mode = |path: &Path| path.metadata().unwrap().mode() & 0o777;
    assert_eq!((mode(&source.socket), mode(source.socket.parent().unwrap())), (0o666, 0o711));
    let (mut link, ids) = source.connect();
    ids.iter().for_each(|id| writeln!(link, "ack {id}").unwrap());
    source.pipeline.finish().expect_code(0);
    assert!(source.dir.list(source.dir.scratch()).is_empty());
}

#[test]
fn a_connection_with_the_wrong_token_is_not_a_reader() {
    let source = Source::start();
    let mut stranger = UnixStream::connect(&source.socket).unwrap();
    stranger.write_all(b"hello guess\nack 1\nack 2\nstop\n").unwrap();
    let _silent = UnixStream::connect(&source.socket).unwrap();
    drop(source.connect());
    source.pipeline.finish().expect_code(3);
    assert_eq!(source.dir.list("source"), NAMES);
}

#[test]
fn held_files_let_the_stream_end_and_are_kept_until_all_are_acked() {
    let source = Source::start();
    let (mut link, ids) = source.connect();
    ids.iter().for_each(|id| writeln!(link, "held {id}").unwrap());
    frames(&source.pipeline, "end", 1);
    assert!(source.dir.list("finished").is_empty());
    writeln!(link, "ack {}", ids[1]).unwrap();
    drop(link);
    source.pipeline.finish().expect_code(3);
    // The files of a total are finished together, so that a replay gives the same total.
    assert!(source.dir.list("finished").is_empty());
    assert_eq!(source.dir.list("source"), NAMES);
}

#[test]
fn an_answer_with_no_end_stops_the_run() {
    let source = Source::start();
    let (mut link, _) = source.connect();
    let written = (0..1_000).take_while(|_| link.write_all(&[b'a'; 1 << 16]).is_ok()).count();
    assert!(written < 1_000, "it read 64 MB of one line");
    source.pipeline.finish().expect_code(3).expect_stderr(&["answer"]);
}

#[test]
fn fuzzed_answers_finish_only_what_they_ack() {
    let mut by_code = [0; 4];
    for (seed, mut rng) in fuzz_cases(100) {
        let source = Source::start();
        let (mut link, ids) = source.connect();
        let Source { pipeline, dir, .. } = source;
        let mut answers = Vec::new();
        for _ in 0..rng.u8(1..9) {
            let id = if rng.u8(..12) == 0 { u64::MAX } else { rng.choice(&ids).copied().unwrap() };
            let remedy =
                rng.choice([r#""none""#, r#""retry""#, r#""resend""#, r#"{"cut":0}"#]).unwrap();
            let line = match rng.u8(..12) {
                0..6 => format!("ack {id}"),
                6..8 => format!("held {id}"),
                8..11 => format!(r#"fail {id} {{"place":{id},"message":"no","remedy":{remedy}}}"#),
                _ => rng.choice(["stop", "closed", "hello again"]).unwrap().to_owned(),
            };
            writeln!(answers, "{line}").unwrap();
        }
        (0..rng.u8(..3)).for_each(|_| mutate(&mut rng, &mut answers));
        link.write_all(&answers).unwrap();
        drop(link);

        let (outcome, answers) = (pipeline.finish(), String::from_utf8_lossy(&answers));
        let context = format!("seed {seed}: {answers:?}\n{outcome}");
        let is_explained = outcome.code == 0 || outcome.stderr.starts_with("tuplekit");
        assert!([0, 1, 3].contains(&outcome.code) && is_explained, "{context}");
        assert!(!outcome.stderr.contains("panicked"), "{context}");
        by_code[outcome.code as usize] += 1;
        for (name, id) in NAMES.into_iter().zip(ids) {
            let places =
                ["source", "finished", "failed"].map(|place| dir.exists(format!("{place}/{name}")));
            assert_eq!(places.iter().filter(|&&is_there| is_there).count(), 1, "{name}, {context}");
            let acks = answers.lines().filter_map(|line| line.strip_prefix("ack ")?.parse().ok());
            assert!(!places[1] || acks.collect::<Vec<u64>>().contains(&id), "{name}, {context}");
        }
    }
    eprintln!("cases by exit code: {by_code:?}");
}
