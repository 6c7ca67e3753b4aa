//! `count --with share,files,tfidf`.

use std::collections::BTreeMap;

use crate::common::{Sandbox, csv_rows};

fn three_files() -> Sandbox {
    let dir = Sandbox::new();
    dir.write("texts/a.txt", "the cat saw the\n");
    dir.write("texts/b.txt", "the dog\n");
    dir.write("texts/empty.txt", "");
    dir
}

/// Files of words whose frequencies fall off steeply. Some have none.
fn corpus(files: usize, most_words: usize) -> Sandbox {
    let (dir, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(4));
    for file in 0..files {
        let length = rng.usize(..most_words);
        let words = (0..length).map(|_| format!("w{} ", 20_000_f64.powf(rng.f64()) as u32));
        dir.write(format!("texts/{file:04}"), String::from_iter(words));
    }
    dir
}

#[test]
fn each_weight_is_what_arithmetic_gives() {
    let rows = csv_rows(&three_files().ok("tuplekit count texts --with tfidf,files,share"));
    assert_eq!(rows[0], ["file", "word", "count", "tfidf", "files", "share"]);
    // Of three files, two have `the` and one has each other word.
    let (common, rare) = ((4.0_f64 / 3.0).ln() + 1.0, 2.0_f64.ln() + 1.0);
    let (a, b) = ((4.0 * common * common + 2.0 * rare * rare).sqrt(), common.hypot(rare));
    let expected = [
        ("texts/a.txt,the,2,2,0.5", 2.0 * common / a),
        ("texts/a.txt,cat,1,1,0.25", rare / a),
        ("texts/a.txt,saw,1,1,0.25", rare / a),
        ("texts/b.txt,dog,1,1,0.5", rare / b),
        ("texts/b.txt,the,1,2,0.5", common / b),
    ];
    assert_eq!(rows.len(), 1 + expected.len());
    for (mut row, (cells, tfidf)) in rows.into_iter().skip(1).zip(expected) {
        assert!((row.remove(3).parse::<f64>().unwrap() - tfidf).abs() < 1e-15, "{cells}");
        assert_eq!(row.join(","), cells);
    }
}

#[test]
fn rows_are_chosen_and_ordered_as_without_weights_which_do_not_change() {
    let dir = corpus(6, 900);
    for (scope, weights) in [("", "share,files,tfidf"), ("", "share"), ("--total", "files,share")] {
        let all = dir.ok(&format!("tuplekit count texts {scope} --with {weights}"));
        for choice in
            ["", "--top 7", "--min-count 3", "--sort key", "--top 9 --sort key --min-count 2"]
        {
            let plain = dir.ok(&format!("tuplekit count texts {scope} {choice}"));
            let weighed =
                dir.ok(&format!("tuplekit count texts {scope} {choice} --with {weights}"));
            assert_eq!(weighed.lines().count(), plain.lines().count(), "{scope} {choice}");
            for (row, start) in weighed.lines().zip(plain.lines()) {
                assert!(row.starts_with(&format!("{start},")), "{scope} {choice}: {row}");
                assert!(choice.is_empty() || all.contains(&format!("{row}\n")), "{row}");
            }
        }
    }
}

#[test]
fn the_bytes_are_the_same_however_it_is_run() {
    let dir = corpus(8, 6000);
    for options in ["--with share,files,tfidf", "--total --with files,share"] {
        let expected = dir.ok(&format!("tuplekit count -j 1 texts {options}"));
        for script in [
            "tuplekit count -j 5 texts",
            "TUPLEKIT_BLOCK_SIZE=500 tuplekit count texts",
            "tuplekit count --memory 1M texts",
            "tuplekit split texts | tuplekit count",
            "tuplekit split texts then count --grouping fields:word -j 3",
        ] {
            assert!(dir.ok(&format!("{script} {options}")) == expected, "{script} {options}");
        }
    }
}

#[test]
fn a_file_that_fails_counts_nowhere() {
    let dir = three_files();
    let script = "TUPLEKIT_BLOCK_SIZE=8 tuplekit count texts --with files,tfidf";
    let expected = dir.ok(script);
    dir.write("texts/bad.txt", b"the cat and the dog and the \xff\n");
    dir.run(script).expect_code(1).expect_stdout(&expected).expect_stderr(&["bad.txt"]);
}

#[test]
fn a_file_that_another_branch_fails_counts_nowhere() {
    let dir = Sandbox::new();
    dir.write("texts/a.txt", "1\n2\n");
    let expected = dir.ok("tuplekit count texts --with files,tfidf");
    dir.write("texts/b.txt", "1\nx\n");
    let job = r#"
        stages.words = { run = "split texts" }
        stages.weights = { run = "count --with files,tfidf", from = "words" }
        stages.check = { run = "summarize --sum word --out sums", from = "words" }
    "#;
    dir.write("job.toml", job);
    dir.run("tuplekit run job.toml").expect_code(1).expect_stdout(&expected);
}

#[test]
fn a_later_stage_fails_one_result_alone() {
    let dir = Sandbox::new();
    dir.write("texts/a.txt", "x\n");
    dir.write("texts/b.txt", "1\n");
    for joint in ["then", "| tuplekit"] {
        dir.run(&format!("tuplekit count texts --with files {joint} filter --where 'word > 0'"))
            .expect_code(1)
            .expect_stdout("file,word,count,files\ntexts/b.txt,1,1,1\n")
            .expect_stderr(&["a.txt"]);
    }
}

#[test]
fn each_file_gets_its_report_and_its_keywords() {
    let dir = three_files();
    dir.ok("tuplekit count texts --with files,tfidf then sort -r --by tfidf --top 1 --out reports");
    assert_eq!(dir.tree("reports").len(), 3);
    let report = dir.tree("reports").into_iter().find(|name| name.ends_with("b.txt.csv")).unwrap();
    assert_eq!(csv_rows(&dir.read(format!("reports/{report}")))[1][1..4], ["dog", "1", "1"]);
}

#[test]
fn a_file_column_tells_files_apart_as_their_names_do() {
    let dir = corpus(4, 50);
    let options = "--with share,files,tfidf";
    let table = format!(
        "tuplekit split texts --to csv > words.csv; tuplekit count --from csv {options} < words.csv"
    );
    assert_eq!(dir.ok(&table), dir.ok(&format!("tuplekit count texts {options}")));
}

#[test]
fn totals_windows_and_states_have_shares_and_files() {
    let dir = three_files();
    let expected = "word,count,files,share\nthe,3,2,0.5\ncat,1,1,0.16666666666666666\n";
    assert_eq!(dir.ok("tuplekit count texts --total --with files,share --top 2"), expected);
    for file in ["a", "b"] {
        dir.ok(&format!("mkdir -p source; cp texts/{file}.txt source"));
        let saved = "count --state totals --with files,share --top 2 > saved.csv";
        dir.ok(&format!("tuplekit watch source --once --settle 0s then {saved}"));
    }
    assert_eq!(dir.read("saved.csv"), expected);
    let without = dir.run("tuplekit watch source --once then count --state totals");
    without.expect_code(2).expect_stderr(&["--with files"]);

    dir.write("hits.csv", "t,page\n1,a\n2,a\n3,a\n4,b\n61,b\n");
    assert_eq!(
        dir.ok(
            "tuplekit count --by page --window 1m --time t --with share hits.csv | cut -d , -f 2-"
        ),
        "page,count,share\na,3,0.75\nb,1,0.25\nb,1,1\n"
    );
}

#[test]
fn running_shares_are_of_every_key_and_not_only_those_that_changed() {
    let dir = Sandbox::new();
    let mut run = dir.pipeline(&["tuplekit count --every 10ms --with share --to csv"]);
    run.feed("a a a\n");
    run.wait_for_stdout("a,3,1\n");
    run.feed("b\n");
    run.wait_for_stdout("a,3,0.75\nb,1,0.25\n");
    run.finish().expect_code(0);
}

#[test]
fn weights_that_cannot_be_had_are_usage_errors() {
    let dir = three_files();
    for (script, word) in [
        ("count texts --total --with tfidf", "no total"),
        ("count --total --with files < texts/a.txt", "files"),
        ("count texts --with share,share", "two fields"),
        ("watch texts --once then count --with tfidf", "replay"),
        ("submit -- count texts --with files", "cluster"),
    ] {
        dir.run(&format!("tuplekit {script}")).expect_code(2).expect_stderr(&[word]);
    }
    assert_eq!(dir.list("texts").len(), 3);
}

#[test]
fn summarize_warns_before_it_takes_weights_for_keys() {
    let dir = three_files();
    dir.ok("tuplekit count texts --with share > counts.csv");
    for script in
        ["summarize --total counts.csv", "count texts --with share then summarize --total"]
    {
        let outcome = dir.run(&format!("tuplekit {script}")).expect_code(0);
        assert_eq!(outcome.expect_stderr(&["`share`", "--by"]).stderr.lines().count(), 1);
    }
    let merged = dir.ok("tuplekit summarize --total --by word counts.csv");
    assert_eq!(merged, dir.ok("tuplekit count --total texts"));
}

#[test]
#[ignore = "needs python3 with scikit-learn"]
fn the_weights_and_keywords_of_three_thousand_files_are_scikit_learns() {
    let dir = corpus(3000, 80);
    dir.copy_in("tests/scripts/tfidf.py", "tfidf.py");
    let by_file = |rows: &[Vec<String>]| {
        let mut files = BTreeMap::<String, BTreeMap<String, f64>>::new();
        for row in rows {
            let weight = row.last().unwrap().parse().unwrap();
            files.entry(row[0].clone()).or_default().insert(row[1].clone(), weight);
        }
        files
    };
    let ours = |rest| {
        by_file(&csv_rows(&dir.ok(&format!("tuplekit count texts --with tfidf {rest}")))[1..])
    };
    let expected = by_file(&csv_rows(&dir.ok("python3 tfidf.py texts")));
    let (all, keywords) = (ours(""), ours("then sort -r --by tfidf --top 10"));
    assert!(all.keys().eq(expected.keys()) && keywords.keys().eq(expected.keys()));
    for (file, expected) in &expected {
        assert!(all[file].keys().eq(expected.keys()), "{file}");
        for (word, weight) in expected {
            assert!((all[file][word] - weight).abs() < 1e-12, "{file}: {word}");
        }
        assert_eq!(keywords[file].len(), expected.len().min(10), "{file}");
        let least = keywords[file].values().copied().fold(1.0, f64::min);
        let mut others = expected.iter().filter(|(word, _)| !keywords[file].contains_key(*word));
        assert!(others.all(|(_, weight)| *weight < least + 1e-12), "{file}");
    }
}

#[test]
fn the_members_of_an_archive_are_files_and_it_is_none() {
    let dir = three_files();
    dir.ok("python3 -m zipfile -c texts.zip texts/*");
    let weights =
        |path| dir.ok(&format!("tuplekit count {path} --with files,tfidf | cut -d , -f 2-"));
    assert_eq!(weights("texts.zip"), weights("texts"));
}
