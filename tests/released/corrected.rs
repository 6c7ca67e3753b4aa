//! Where today's program differs from the released one on purpose, and why.

use crate::release::Version::{New, Old};
use crate::release::{Release, check_all};

/// An example of the released docs whose output has changed, though not its exit code or its files.
pub struct ChangedExample {
    pub command: &'static str,
    pub reason: &'static str,
}

pub const CHANGED_EXAMPLES: &[ChangedExample] = &[ChangedExample {
    command: "tuplekit scheme --select line,cause < rejects.csv",
    reason: "the cause given for a short row now names --pad",
}];

/// A script, and its exit code and output under each version.
struct Correction {
    reason: &'static str,
    script: &'static str,
    released: (i32, &'static str),
    now: (i32, &'static str),
}

const CORRECTIONS: &[Correction] = &[
    Correction {
        reason: "two files of one name overwrote each other's report when they came through a pipe",
        script:
            "mkdir a b; echo one > a/x; echo two > b/x
            tuplekit split a/x b/x --to frames | tuplekit count --out r; s=$?; cat r/x.csv; exit $s",
        released: (0, "file,word,count\nb/x,two,1\n"),
        now: (1, "file,word,count\na/x,one,1\n"),
    },
    Correction {
        reason: "a row was glued to one that a full disk had cut short",
        script: "printf 'word,count\\ncu' > all; echo new | tuplekit count >> all; cat all",
        released: (0, "word,count\ncunew,1\n"),
        now: (0, "word,count\ncu\nnew,1\n"),
    },
    Correction {
        reason: "a reader that started late took pairs of words for text, and counted single words",
        script: "mkfifo gone; { echo a b | tuplekit split --ngram 2; : > gone; } |
            { cat gone; tuplekit count; }",
        released: (0, "word,count\na,1\nb,1\n"),
        now: (3, ""),
    },
];

#[test]
#[ignore = "needs the released program and git history"]
fn each_correction_is_as_listed() {
    let release = Release::new();
    check_all(Vec::from_iter(CORRECTIONS), |Correction { reason, script, released, now }| {
        let [old, new] =
            [Old, New].map(|version| release.effect(&release.with_inputs(), version, script));
        let is_as_listed =
            ((old.code, &*old.stdout), (new.code, &*new.stdout)) == (*released, *now);
        (!is_as_listed).then(|| format!("{reason}\n$ {script}\n{}", old.contrast(&new)))
    });
}
