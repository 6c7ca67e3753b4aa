//! The two versions work in one pipe, either way round.

use crate::release::Version::{New, Old};
use crate::release::{Release, check_all};

/// Pipelines, in which each `@` stands for either version. `bad` has a file that fails.
const PIPELINES: &[&str] = &[
    "@ split books | @ count",
    "@ split --ngram 2 books | @ count --total --out r",
    "@ count < books/a.txt | @ summarize --top 2",
    "@ count books | @ summarize --total | @ filter --where 'count > 1'",
    "@ split books --to frames | cat | @ count",
    "@ split bad | @ count",
    "@ split missing books | @ count --total",
    "@ scheme --fields name,city,age:int,pay:float --skip-lines 1 people.csv | @ filter --where 'age > 30' --to jsonl",
    "@ scheme people.csv | @ summarize --by city --count --mean pay",
    "@ scheme events.jsonl | @ count --by user.plan",
    "@ count --by page --window 1m --time t hits.csv | @ filter --where 'count > 0' --out r",
    "@ watch books --once --settle 0s | @ split | @ count --out r",
    "@ watch books --once --settle 0s | @ count --total --state totals",
    "@ watch bad --once --settle 0s | @ split | @ count --total",
    "@ watch tables --once --settle 0s | @ count --by city",
    "@ watch books --once --settle 0s | @ count --by wrod --tpo 3",
    "@ watch books --once --settle 0s | @ exec --fields line -- python3 scripts/bolt.py once fail then count --total",
    "mkfifo other; @ count --total --out r < other &
     @ watch books --once --settle 0s --acks 2 | tee other | @ count --by line; wait $!",
    "@ spout --fields name --limit 3 -- python3 scripts/spout.py x y x | @ count --by name",
];

/// The pipeline with every choice of versions that has both.
fn mixtures(pipeline: &str) -> impl Iterator<Item = String> {
    let places = pipeline.matches('@').count();
    (1..(1 << places) - 1).map(move |choice: u32| {
        let version = |place| if choice >> place & 1 == 0 { "old" } else { "new" };
        (0..places)
            .fold(pipeline.to_owned(), |script, place| script.replacen('@', version(place), 1))
    })
}

#[test]
#[ignore = "needs the released program and git history"]
fn any_mixture_gives_what_the_released_version_gives_alone() {
    let release = Release::new();
    check_all(PIPELINES.to_vec(), |pipeline| {
        let alone = release.effect(&release.with_inputs(), Old, &pipeline.replace('@', "old"));
        let complaints = mixtures(pipeline).filter_map(|script| {
            let mixed = release.effect(&release.with_inputs(), New, &script);
            (mixed != alone).then(|| format!("$ {script}\n{}", alone.contrast(&mixed)))
        });
        complaints.reduce(|all, next| all + &next)
    });
}
