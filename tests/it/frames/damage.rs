//! The frame reader, given real streams that have been cut, corrupted or rewritten.

use serde_json::{Value, json};

use super::wire::{Frame, MAGIC, decode, encode};
use super::{fuzz_cases, mutate};
use crate::common::{Outcome, Sandbox, counts_csv, report_csv};

const FILES: [(&str, &str); 2] = [("a", "the cat\nthe é"), ("b", "dog")];
const TEXT: &str = "TUPLEKIT_BLOCK_SIZE=8 tuplekit watch source --once --keep --settle 0s";
const WORDS: &str = "cd source; TUPLEKIT_BLOCK_SIZE=8 tuplekit split a b --to frames";
const COUNTS: &str = "cd source; tuplekit count a b --to frames";
const RECORDS: &str = r"printf 'word,n\nx,1.5\n%0300d,\n' 7 | tuplekit scheme --to frames";

fn record(writer: &str) -> Vec<u8> {
    let dir = Sandbox::new();
    FILES.iter().for_each(|(name, text)| dir.write(format!("source/{name}"), text));
    dir.ok(&format!("({writer}) > saved"));
    dir.read_bytes("saved")
}

/// Under the limit on memory, an allocation that trusts a length in the stream aborts.
fn read(dir: &Sandbox, stream: &[u8], stage: &str) -> Outcome {
    dir.write("stream", stream);
    dir.run(&format!("ulimit -d 1000000; exec tuplekit {stage} -j 2 < stream > result"))
}

/// It must be refused with a message, and give each file's rows whole or not at all.
#[track_caller]
fn assert_refused(dir: &Sandbox, stream: &[u8], total: bool, what: &str) {
    let outcome = read(dir, stream, if total { "count --total" } else { "count" });
    // Without its magic it is plain input, and fails as not being text.
    let codes = if stream.starts_with(MAGIC) { [3, 3] } else { [1, 3] };
    assert!(
        codes.contains(&outcome.code) && outcome.stderr.starts_with("tuplekit"),
        "{what}\n{outcome}"
    );
    let result = dir.read("result");
    let whole = [&FILES[..1], &FILES[1..], &FILES[..]].map(report_csv);
    assert!(result.lines().count() <= 1 || (!total && whole.contains(&result)), "{what}\n{result}");
}

fn cut_and_corrupt(writer: &str, stride: usize) {
    let (dir, stream) = (Sandbox::new(), record(writer));
    read(&dir, &stream, "count").expect_code(0);
    assert_eq!(dir.read("result"), report_csv(&FILES));
    let mut rng = fastrand::Rng::with_seed(7);
    let is_tried = |at: &usize| *at < 4 || at.is_multiple_of(stride) || at + 2 >= stream.len();
    for at in (0..stream.len()).filter(is_tried) {
        if at > 0 {
            assert_refused(&dir, &stream[..at], rng.bool(), &format!("cut at {at}"));
        }
        let mut corrupt = stream.clone();
        corrupt[at] ^= 1 << rng.u8(..8);
        assert_refused(&dir, &corrupt, rng.bool(), &format!("a bit flipped at {at}"));
    }
}

#[test]
fn a_stream_that_is_cut_or_corrupted_is_refused() {
    cut_and_corrupt(TEXT, 7);
    cut_and_corrupt(WORDS, 7);
}

#[test]
#[ignore = "slow: thousands of runs"]
fn so_it_is_at_every_byte() {
    cut_and_corrupt(TEXT, 1);
    cut_and_corrupt(WORDS, 1);
}

#[test]
fn a_frame_that_is_lost_or_repeated_is_noticed() {
    let dir = Sandbox::new();
    for writer in [TEXT, WORDS] {
        let frames = decode(&record(writer));
        for at in 0..frames.len() {
            let lost = [&frames[..at], &frames[at + 1..]].concat();
            assert_refused(&dir, &encode(&lost), at % 2 == 0, &format!("frame {at} lost"));
            let repeated = [&frames[..=at], &frames[at..]].concat();
            assert_refused(&dir, &encode(&repeated), at % 2 == 1, &format!("frame {at} repeated"));
        }
        let without_b: Vec<_> = {
            let b = &frames.iter().rfind(|frame| frame.is("open")).unwrap().control["id"];
            frames.iter().filter(|frame| frame.control["id"] != *b).cloned().collect()
        };
        assert_refused(&dir, &encode(&without_b), true, "a whole unit lost");
    }
}

#[test]
fn two_writers_on_one_pipe_are_noticed() {
    let stream = record(WORDS);
    let (front, back) = stream.split_at(stream.len() / 2);
    read(&Sandbox::new(), &[front, &stream, back].concat(), "count --total")
        .expect_code(3)
        .expect_stderr(&["two writers"]);
}

#[test]
fn an_unknown_version_is_refused_by_name() {
    let stream = [b"\xf5\0tuplekit frames 27\n", &record(WORDS)[MAGIC.len()..]].concat();
    read(&Sandbox::new(), &stream, "count").expect_code(3).expect_stderr(&["version", "27"]);
}

#[test]
fn any_one_byte_may_come_before_the_magic() {
    let (dir, stream) = (Sandbox::new(), record(WORDS));
    for byte in [b'w', b'\n', b'\r', 0x1f, 0xef, 0xff] {
        read(&dir, &[&[byte], &stream[..]].concat(), "count --total").expect_code(0);
        assert_eq!(dir.read("result"), counts_csv("the cat the é dog"));
    }
}

#[test]
fn a_report_name_cannot_lead_out_of_the_folder() {
    let dir = Sandbox::new();
    for name in ["../up".to_owned(), "%2E%2E/up".to_owned(), dir.path("up").display().to_string()] {
        let mut frames = decode(&record(WORDS));
        frames.iter_mut().find(|frame| frame.is("open")).unwrap().control["report"] = name.into();
        read(&dir, &encode(&frames), "count --out r").expect_code(1);
        assert_eq!(dir.tree("."), ["r/b.csv", "result", "stream"]);
    }
}

fn odd_value(rng: &mut fastrand::Rng, like: &Value) -> Value {
    let numbers = [0, 1, 2, 4, 255, 1 << 24, 1 << 31, 1 << 32, 1 << 62, u64::MAX];
    let words = "text rows raw files messages stream totals finite live endless changes snapshots \
                 open seal abort end header fields int float word count file line % %ff%00 ../x";
    match like {
        _ if rng.u8(..8) == 0 => {
            rng.choice([json!(null), json!(-1), json!(""), json!([]), json!({})]).unwrap()
        }
        Value::Number(_) => rng.choice(numbers).unwrap().into(),
        Value::Bool(flag) => (!flag).into(),
        Value::Array(items) if !items.is_empty() => {
            let (mut items, at) = (items.clone(), rng.usize(..items.len()));
            match rng.u8(..4) {
                0 => drop(items.remove(at)),
                1 => items.push(items[at].clone()),
                _ => items[at] = odd_value(rng, &items[at]),
            }
            items.into()
        }
        Value::Object(keys) if !keys.is_empty() => {
            let ((key, value), mut changed) = (rng.choice(keys).unwrap(), like.clone());
            changed[key] = odd_value(rng, value);
            changed
        }
        _ => rng.choice(words.split_whitespace().collect::<Vec<_>>()).unwrap().into(),
    }
}

/// A change that gets past the checksums, and often past the seal's totals too.
fn rewrite(rng: &mut fastrand::Rng, frames: &mut Vec<Frame>) {
    let (at, other) = (rng.usize(..frames.len()), rng.usize(..frames.len()));
    match rng.u8(..10) {
        0 => frames.swap(at, other),
        1 => frames.insert(at, frames[other].clone()),
        2 => {
            let fields = odd_value(rng, &frames[0].control["fields"]);
            let control = rng.choice([
                json!({"frame": "fields", "fields": fields}),
                json!({"frame": "abort", "id": frames[at].control["id"],
                       "cause": {"message": "no", "place": u64::MAX, "remedy": "none"}}),
            ]);
            frames.insert(at, Frame { control: control.unwrap(), payload: Vec::new() });
        }
        3 | 4 => frames[0].control = odd_value(rng, &frames[0].control),
        5..8 if frames.iter().any(|frame| !frame.payload.is_empty()) => {
            let batches: Vec<_> =
                frames.iter_mut().filter(|frame| !frame.payload.is_empty()).collect();
            let batch = rng.choice(batches).unwrap();
            let length = batch.payload.len();
            mutate(rng, &mut batch.payload);
            batch.payload.resize(length, 1);
            if batch.control.is_object() {
                batch.describe_payload();
            }
        }
        _ => frames[at].control = odd_value(rng, &frames[at].control),
    }
}

#[test]
fn fuzzed_streams_end_in_a_result_or_a_message() {
    let stages = [
        "count",
        "count --total --to table",
        "count --by word --to jsonl",
        "summarize --total",
        "summarize --out r",
        "summarize --by word --mean n",
        "split --field word --to frames",
        "filter --where word!=x --to tsv",
    ];
    let (dir, streams) = (Sandbox::new(), [TEXT, WORDS, COUNTS, RECORDS].map(record));
    let mut by_code = [0; 4];
    for (seed, mut rng) in fuzz_cases(400) {
        let mut stream = rng.choice(&streams).unwrap().clone();
        if rng.u8(..5) == 0 {
            (0..rng.u8(1..4)).for_each(|_| mutate(&mut rng, &mut stream));
        } else {
            let mut frames = decode(&stream);
            (0..rng.u8(1..4)).for_each(|_| rewrite(&mut rng, &mut frames));
            stream = encode(&frames);
        }
        let outcome = read(&dir, &stream, rng.choice(stages).unwrap());
        let is_explained = outcome.code == 0 || outcome.stderr.starts_with("tuplekit");
        assert!(
            outcome.code <= 3 && is_explained && !outcome.stderr.contains("panicked"),
            "seed {seed}\n{outcome}\n{}",
            String::from_utf8_lossy(&stream)
        );
        by_code[outcome.code as usize] += 1;
    }
    eprintln!("cases by exit code: {by_code:?}");
}
