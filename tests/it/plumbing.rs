//! The answer does not depend on the plumbing: processes, threads, groupings or buffer sizes.

use crate::common::{Sandbox, counts_csv, random_text, report_csv};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

/// How one stage is attached to the one before it.
#[derive(Clone, Debug)]
struct Link {
    own_process: bool,
    jobs: u8,
    grouping: &'static str,
}

impl Link {
    fn to(&self, stage: &str) -> String {
        let joint = if self.own_process { "| tuplekit" } else { "then" };
        let grouping = if self.grouping.is_empty() { "" } else { "--grouping" };
        format!(" {joint} {stage} -j {} {grouping} {}", self.jobs, self.grouping)
    }
}

fn link(groupings: &'static [&'static str]) -> impl Strategy<Value = Link> {
    (any::<bool>(), 1..=8_u8, select(groupings)).prop_map(|(own_process, jobs, grouping)| Link {
        own_process,
        jobs,
        grouping,
    })
}

const FOR_TEXT: &[&str] = &["", "shuffle", "global"];
const FOR_WORDS: &[&str] =
    &["", "shuffle", "fields:word", "global", "partial-key:word", "local-or-shuffle", "none"];

fn block_size() -> impl Strategy<Value = usize> {
    prop_oneof![1..8_usize, 8..300_usize, 300..100_000_usize]
}

/// Text in which a careless cut changes the words.
fn tricky_text() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &[
        "a",
        "Don’t",
        "3.14",
        "1,000",
        "e\u{301}",
        "\u{301}",
        "我们在北京",
        "ภาษาไทย",
        "ΛΌΓΟΣ",
        "𝒳",
        "👩‍🔬",
        "_",
        "'",
        ".",
        ",",
        "\"",
        "=",
        " ",
        " ",
        "\u{a0}",
        "\u{3000}",
        "\u{feff}",
        "\n",
        "\r",
        "\r\n",
    ];
    prop::collection::vec(select(PIECES), 0..120).prop_map(|pieces| pieces.concat())
}

/// `PROPTEST_CASES` makes a longer run.
fn seeded() -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(48, |cases| cases.parse().unwrap());
    let rng_seed = RngSeed::Fixed(2);
    Config { cases, rng_seed, failure_persistence: None, max_shrink_iters: 64, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_plumbing_gives_the_independent_count(
        seed: u64,
        sizes in prop::collection::vec(0..400_usize, 1..5),
        block in block_size(),
        total: bool,
        split in prop::option::of(link(FOR_TEXT)),
        count in link(FOR_WORDS),
        summarize in prop::option::of(link(FOR_WORDS)),
    ) {
        let dir = Sandbox::new();
        let mut rng = fastrand::Rng::with_seed(seed);
        let files: Vec<_> =
            (0..).zip(&sizes)
            .map(|(n, &size)| (format!("{n}.txt"), random_text(&mut rng, size)))
            .collect();
        files.iter().for_each(|(name, text)| dir.write(format!("source/{name}"), text));

        let mut script = format!("export TUPLEKIT_BLOCK_SIZE={block}; ");
        script += "tuplekit watch source --once --settle 0s";
        script += &split.map_or(String::new(), |link| link.to("split"));
        script += &count.to("count");
        script += &summarize.map_or(String::new(), |link| link.to("summarize"));
        script += if total { " --total" } else { "" };

        let whole: String = files.iter().map(|(_, text)| text.as_str()).collect();
        let expected = if total { counts_csv(&whole) } else { report_csv(&files) };
        prop_assert_eq!(dir.ok(&script), expected, "{}", script);
        prop_assert_eq!(dir.list("finished").len(), files.len());
    }

    #[test]
    fn any_cut_gives_the_words_of_the_whole_text(
        text in tricky_text(),
        block in block_size(),
        jobs in 1..=8_u8,
        options in select(&["", "-i", "--words whitespace", "--delimiters ,在", "--ngram 2"][..]),
        count in link(FOR_WORDS),
    ) {
        let dir = Sandbox::new();
        dir.write("in", &text);
        let cut = format!("export TUPLEKIT_BLOCK_SIZE={block}; tuplekit split -j {jobs} {options} \
            in");
        prop_assert_eq!(
            dir.ok(&format!("{cut} --to csv")),
            dir.ok(&format!("tuplekit split -j 1 {options} in --to csv"))
        );
        prop_assert_eq!(
            dir.ok(&format!("{cut} {}", count.to("count"))),
            dir.ok(&format!("tuplekit count -j 1 {options} in"))
        );
    }

    #[test]
    fn any_cut_gives_the_same_lines(
        text in "[ab \r\n]{0,60}",
        block in 1..9_usize,
        count in link(FOR_TEXT),
    ) {
        let dir = Sandbox::new();
        dir.write("source/in", &text);
        let mut counts = crate::common::Counts::new();
        for line in text.replace("\r\n", "\n").replace('\r', "\n").lines() {
            *counts.entry(line.to_owned()).or_default() += 1;
        }
        let expected: String =
            crate::common::ranked(&counts).iter().map(|(line, count)| format!("{line}\t{count}\n")).collect();
        let script = format!(
            "export TUPLEKIT_BLOCK_SIZE={block}; tuplekit watch source --once --settle 0s {}",
            count.to("count --by line --to lines")
        );
        prop_assert_eq!(dir.ok(&script), expected, "{}", script);
    }
}

#[test]
fn many_files_give_the_same_rows_piped_or_chained() {
    let mut rng = fastrand::Rng::with_seed(4);
    let files: Vec<_> =
        (0..3_200).map(|n| (format!("{n:04}.txt"), random_text(&mut rng, 20))).collect();
    let names: Vec<_> = files.iter().map(|(name, _)| name.clone()).collect();
    for rest in [
        "| tuplekit count --by word",
        "then split -j 4 then count -j 4 --grouping fields:word then summarize",
    ] {
        let dir = Sandbox::new();
        files.iter().for_each(|(name, text)| dir.write(format!("source/{name}"), text));
        dir.run(&format!("tuplekit watch ./source --once --settle 0s {rest}"))
            .expect_code(0)
            .expect_stdout(&report_csv(&files));
        assert_eq!(dir.list("finished"), names);
        assert!(dir.list("source").is_empty());
    }
}
