//! Seeded mutations of real files. `TUPLEKIT_FUZZ=N` runs N rounds instead of one.

use std::collections::HashMap;
use std::time::Duration;

use fastrand::Rng;

use super::make::{compressed, tar, unzip, zip_with};
use super::markup::{ASS, MAIL, PO, RTF, XLIFF};
use crate::common::Sandbox;

const PACKAGES: [&str; 7] = [
    "letter.docx",
    "letter.odt",
    "letter.epub",
    "slides.pptx",
    "slides.odp",
    "orders.xlsx",
    "orders.ods",
];

/// What is likely to lead a reader somewhere new.
#[rustfmt::skip]
const TOKENS: [&str; 32] = [
    "<", ">", "/>", "</", "\"", "&", "&#0;", "&#xD800;", "é", "%", "_x", "../", "-1", "1e999",
    "99999999999999999999", "18446744073709551615", "NaN", "<![CDATA[", "<!--", " --> ", "\n\n",
    "<w:p>", "<rt>", "\u{feff}", "{", "}", "\\", "\\'", "\\u-1", "\\bin9", "{\\footnote ", "<title>",
];

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/testdata/documents/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn mutate_bytes(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let at = rng.usize(..bytes.len().max(1)).min(bytes.len());
    let span = at..bytes.len().min(at + rng.usize(1..40));
    match rng.u8(..8) {
        0 => bytes.truncate(at),
        1 => drop(bytes.drain(span)),
        2 => drop(bytes.splice(at..at, bytes[span].to_vec())),
        3 | 4 => drop(bytes.splice(at..at, TOKENS[rng.usize(..TOKENS.len())].bytes())),
        _ => bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte ^= 1 << rng.u8(..8)),
    }
}

/// Changes that mostly leave XML well formed, and so get past the parser to the reader.
fn mutate_xml(xml: &mut Vec<u8>, rng: &mut Rng) {
    let patterns = [r#"="([^"]*)""#, r">([^<]+)<", r"(<[^<>]*/>)", r"(<[^/][^<>]*>[^<]*</[^<>]*>)"];
    let pattern = regex::bytes::Regex::new(patterns[rng.usize(..patterns.len())]).unwrap();
    let spans =
        Vec::from_iter(pattern.captures_iter(xml).map(|found| found.get(1).unwrap().range()));
    let mut edits = Vec::from_iter((0..rng.usize(1..12)).filter_map(|_| rng.choice(&spans)));
    edits.sort_by_key(|span| std::cmp::Reverse(span.start));
    edits.dedup();
    let original = xml.clone();
    for span in edits {
        let other = match rng.u8(..4) {
            0 => b"".as_slice(),
            1 => TOKENS[rng.usize(8..17)].as_bytes(),
            _ => &original[rng.choice(&spans).unwrap().clone()],
        };
        xml.splice(span.clone(), other.iter().copied());
    }
}

fn with_mutated_part(package: &[(String, Vec<u8>)], rng: &mut Rng) -> Vec<u8> {
    let mut parts = Vec::from_iter(package.iter().map(|(name, bytes)| (&**name, bytes.clone())));
    // Most parts are themes and styles, which nothing reads.
    let read =
        ["content", "document", "sheet", "workbook", "slide", "trings", "rels", "ch0", "opf"];
    let chosen = parts.iter_mut().filter(|(name, _)| read.iter().any(|word| name.contains(word)));
    for (_, xml) in chosen {
        match rng.u8(..12) {
            0 => mutate_bytes(xml, rng),
            1..5 => mutate_xml(xml, rng),
            _ => {}
        }
    }
    let stored = zip::CompressionMethod::Stored;
    zip_with(zip::write::SimpleFileOptions::default().compression_method(stored), &parts)
}

/// Each file's figures, or `None` if it failed. Every file must be one or the other.
fn measure(files: &[(String, Vec<u8>)], seed: u64) -> HashMap<String, Option<Vec<String>>> {
    let dir = Sandbox::new().with_deadline(Duration::from_secs(300));
    files.iter().for_each(|(name, bytes)| dir.write(format!("in/{name}"), bytes));
    let outcome = dir.run("ulimit -d 1000000; tuplekit measure -j 2 in; [ $? -le 1 ]");
    let outcome = outcome.expect_code(0);
    let bugs = Vec::from_iter(outcome.stderr.lines().filter(|line| line.contains("bug in")));
    // The readers of xls and of compound files are libraries, whose panics fail that file alone.
    assert!(bugs.iter().all(|line| line.contains(".xls:")), "seed {seed}: {bugs:?}");
    let results = files.iter().map(|(name, _)| {
        let rows = outcome.stdout.lines().filter(|row| row.contains(&format!("in/{name}")));
        let figures = Vec::from_iter(rows.map(|row| row.rsplitn(7, ',').take(6).collect()));
        let has_failed = outcome.stderr.contains(&format!("in/{name}"));
        assert_eq!(figures.is_empty(), has_failed, "seed {seed}: {name}");
        (name.clone(), (!has_failed).then_some(figures))
    });
    results.collect()
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("TUPLEKIT_FUZZ").map_or(1, |rounds| rounds.parse().unwrap())
}

#[test]
fn strange_content_is_read_or_refused() {
    let packages = PACKAGES.map(|name| (name, unzip(&sample(name))));
    for seed in seeds() {
        let (mut rng, mut files) = (Rng::with_seed(seed), Vec::new());
        for number in 10..30 {
            for (name, parts) in &packages {
                files.push((format!("{number}-{name}"), with_mutated_part(parts, &mut rng)));
            }
            for name in ["letter.html", "letter.md", "letter.srt", "letter.vtt", "orders.xls"] {
                let mut bytes = sample(name);
                (0..rng.usize(1..4)).for_each(|_| mutate_bytes(&mut bytes, &mut rng));
                files.push((format!("{number}+{name}"), bytes));
            }
            for (end, source) in
                [("ass", ASS), ("eml", MAIL), ("po", PO), ("rtf", RTF), ("xlf", XLIFF)]
            {
                let mut bytes = Vec::from(source);
                (0..rng.usize(1..4)).for_each(|_| mutate_bytes(&mut bytes, &mut rng));
                files.push((format!("{number}+letter.{end}"), bytes));
            }
        }
        let read = measure(&files, seed).into_values().flatten().count();
        assert!((files.len() / 4..files.len()).contains(&read), "seed {seed}: {read} were read");
    }
}

#[test]
fn damage_to_a_file_with_checksums_never_changes_its_counts() {
    let mut originals = Vec::from(PACKAGES.map(|name| (name.to_owned(), sample(name))));
    let archive = tar(&[("a", sample("letter.txt")), ("b", sample("letter.odt"))]);
    // zstd's library writes no checksum unless it is asked to.
    originals.extend(
        compressed(&archive).into_iter().take(3).map(|(end, bytes)| (end.to_owned(), bytes)),
    );
    let right = measure(&originals, 0);
    for seed in seeds() {
        let (mut rng, mut files) = (Rng::with_seed(seed), Vec::new());
        for (number, (name, bytes)) in (100..300).zip(originals.iter().cycle()) {
            let (mut head, mut rest) = (bytes[..12].to_vec(), bytes[12..].to_vec());
            mutate_bytes(&mut rest, &mut rng);
            head.append(&mut rest);
            files.push((format!("{number}-{name}"), head));
        }
        for (name, figures) in measure(&files, seed) {
            assert!(figures.is_none() || figures == right[&name[4..]], "seed {seed}: {name}");
        }
    }
}
