//! Reading text: encodings, archives, bad bytes and the limits on size.

use std::io::Write;

use crate::common::{Sandbox, counts_csv, random_text, report_csv};

const TEXT: &str = "café 世界\r\ncafé 𝒳";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn marks_and_archives_are_read_as_they_are() {
    let marked = format!("\u{feff}{TEXT}");
    // The members meet in the middle of a character.
    let (front, back) = TEXT.as_bytes().split_at(4);
    let forms = [
        ("utf8-mark", marked.clone().into_bytes()),
        ("utf16le", utf16(&marked, u16::to_le_bytes)),
        ("utf16be", utf16(&marked, u16::to_be_bytes)),
        ("gzip-members", [gzip(front), gzip(back)].concat()),
        ("zstd-members", [zstd(front), zstd(back)].concat()),
        ("gzip-utf16", gzip(&utf16(&marked, u16::to_le_bytes))),
    ];
    let dir = Sandbox::new();
    for (name, bytes) in forms {
        dir.write(name, bytes);
        for command in [
            format!("tuplekit count --words whitespace --total {name}"),
            format!("cat {name} | TUPLEKIT_BLOCK_SIZE=1 tuplekit count --words whitespace"),
        ] {
            dir.run(&command).expect_code(0).expect_stdout(&counts_csv(TEXT));
        }
    }
}

#[test]
fn zeros_after_a_gzip_member_are_padding_and_other_bytes_are_damage() {
    let dir = Sandbox::new();
    dir.write("padded", [gzip(b"one "), vec![0; 3], gzip(b"two"), vec![0; 100_000]].concat());
    assert_eq!(dir.ok("tuplekit split padded"), "one\ntwo\n");
    dir.write("damaged", [gzip(b"one "), vec![0; 3], b"and then some text".to_vec()].concat());
    dir.run("tuplekit count damaged").expect_code(1).expect_stderr(&["truncated or damaged"]);
}

#[test]
fn the_longest_zstd_window_is_read() {
    // A frame with a window of 2^31 bytes, as `zstd --long=31` writes from a pipe, and a raw block.
    let dir = Sandbox::new();
    dir.write("long", b"\x28\xb5\x2f\xfd\x00\xa8\x39\x00\x00one two");
    assert_eq!(dir.ok("tuplekit split long"), "one\ntwo\n");
}

#[test]
fn a_replacement_character_in_the_input_is_valid_text() {
    let dir = Sandbox::new();
    let lines = "caf\u{fffd}\n".repeat(9_000);
    let valid = utf16(&format!("\u{feff}{lines}"), u16::to_le_bytes);
    dir.write("utf16", &valid);
    dir.write("gb18030", b"\x84\x31\xa4\x37");
    let split = "tuplekit split --words whitespace";
    assert_eq!(dir.ok(&format!("{split} utf16")), lines);
    assert_eq!(dir.ok(&format!("{split} --encoding gb18030 gb18030")), "\u{fffd}\n");
    dir.write("cut", [&valid[..], b"a"].concat());
    dir.run("tuplekit count cut").expect_code(1).expect_stderr(&["line 9001", "--lossy"]);
    assert_eq!(dir.ok(&format!("{split} --lossy cut")), lines + "\u{fffd}\n");
}

#[test]
fn encoding_names_any_other() {
    let dir = Sandbox::new();
    dir.write("latin", b"caf\xe9 \x9cuf");
    dir.write("gbk", b"\xb1\xb1\xbe\xa9");
    assert_eq!(dir.ok("tuplekit split --encoding windows-1252 latin"), "café\nœuf\n");
    assert_eq!(dir.ok("tuplekit split --encoding gbk gbk"), "北京\n");
    dir.run("tuplekit split --encoding klingon gbk").expect_code(2).expect_stderr(&["klingon"]);
}

#[test]
fn invalid_bytes_fail_one_file_with_the_place_and_the_remedies() {
    let dir = Sandbox::new();
    dir.write("d/a", "one");
    dir.write("d/bad", [&"filler\n".repeat(776).into_bytes()[..], b"caf\xe9 more\n"].concat());
    dir.write("d/c", "one two");
    for size in [64, 1 << 20] {
        let outcome = dir
            .run(&format!("TUPLEKIT_BLOCK_SIZE={size} tuplekit count d"))
            .expect_code(1)
            .expect_stdout(&report_csv(&[("d/a", "one"), ("d/c", "one two")]))
            .expect_stderr(&["d/bad", "--encoding", "--lossy"]);
        let place = ["line 777", "byte 5435", "byte 5436"];
        assert!(place.iter().any(|place| outcome.stderr.contains(place)), "{outcome}");
    }
    dir.run("tuplekit count --total d").expect_code(1).expect_stdout(&counts_csv("one one two"));
}

#[test]
fn invalid_bytes_in_other_encodings_are_not_replaced_in_silence() {
    let dir = Sandbox::new();
    dir.write("lone-surrogate", b"\xff\xfea\0\x00\xd8b\0");
    dir.write("gbk", b"\xb1\xb1\x81 x");
    dir.write("cut-short", b"caf\xc3");
    for arguments in ["lone-surrogate", "--encoding gbk gbk", "cut-short"] {
        dir.run(&format!("tuplekit count {arguments}")).expect_code(1).expect_stderr(&["--lossy"]);
    }
}

#[test]
fn lossy_replaces_invalid_bytes() {
    let dir = Sandbox::new();
    dir.write("bad", b"caf\xe9 ok");
    assert_eq!(dir.ok("tuplekit split --lossy --words whitespace bad"), "caf\u{fffd}\nok\n");
}

#[test]
fn a_nul_byte_means_the_file_is_not_text() {
    let dir = Sandbox::new();
    dir.write("no-mark", utf16("plain words", u16::to_le_bytes));
    dir.run("tuplekit count no-mark").expect_code(1).expect_stderr(&["no-mark", "NUL", "text"]);
    assert_eq!(dir.ok("tuplekit split --encoding utf-16le no-mark"), "plain\nwords\n");
}

#[test]
fn bad_standard_input_stops_the_run_with_no_result() {
    let outcome = Sandbox::new().run(r"printf 'good \xff' | tuplekit count");
    assert!(!outcome.stdout.contains("good"), "{outcome}");
    outcome.expect_code(1).expect_stderr(&["--lossy"]);
}

#[test]
fn a_truncated_archive_fails_whole() {
    let dir = Sandbox::new();
    let text = random_text(&mut fastrand::Rng::with_seed(3), 5_000);
    for (name, whole) in [("a.gz", gzip(text.as_bytes())), ("a.zst", zstd(text.as_bytes()))] {
        for length in [whole.len() / 2, whole.len() - 1] {
            dir.write(name, &whole[..length]);
            dir.run(&format!("tuplekit count {name}"))
                .expect_code(1)
                .expect_stdout("file,word,count\n")
                .expect_stderr(&[name]);
        }
    }
}

#[test]
fn a_missing_path_is_named_and_the_others_are_counted() {
    let dir = Sandbox::new();
    dir.write("a", "w");
    dir.run("tuplekit count missing a")
        .expect_code(1)
        .expect_stdout(&report_csv(&[("a", "w")]))
        .expect_stderr(&["missing"]);
}

#[test]
fn a_word_past_the_limit_fails_at_once() {
    // The input never ends, so only a limit can end the run.
    let script = r"{ tr '\0' a < /dev/zero || true; } | tuplekit count --words whitespace";
    Sandbox::new().run(script).expect_code(1).expect_stderr(&["--max-record"]);
}

#[test]
fn max_record_raises_the_limit() {
    let dir = Sandbox::new();
    dir.write("long", "a".repeat(17 << 20));
    let count = "tuplekit count --words whitespace --total --to lines long";
    dir.run(count).expect_code(1).expect_stderr(&["long", "--max-record"]);
    let printed: usize =
        dir.ok(&format!("{count} --max-record 20000000 | wc -c")).trim().parse().unwrap();
    assert_eq!(printed, (17 << 20) + "\t1\n".len());
}

#[test]
#[ignore = "reads a gigabyte, which takes minutes in a debug build"]
fn a_gigabyte_on_one_line_is_counted_in_under_100_mib() {
    let dir = Sandbox::new().with_deadline(std::time::Duration::from_secs(1200));
    let word = "abcdefghij".repeat(10);
    let mut count = dir.pipeline(&["tuplekit count --words whitespace"]);
    let megabyte = format!("{word} ").repeat(10_000);
    (0..1_000).for_each(|_| count.feed(&megabyte));
    let peak = crate::common::memory_kib(count.pid(0), "VmHWM");
    count.finish().expect_code(0).expect_stdout(&format!("word,count\n{word},10000000\n"));
    assert!(peak < 100 << 10, "{peak} KiB");
}
