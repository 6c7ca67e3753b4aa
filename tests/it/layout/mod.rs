//! Where the table is in a file: among titles, notes and totals, in a workbook, or within JSON.

mod generated;
mod json;
mod profiles;
mod sheets;
mod titles;
mod totals;

use crate::common::Sandbox;

/// The text gives `expected` in one stage and through a pipe, with `options`, at any block size.
#[track_caller]
fn expect(text: &str, options: &str, stage: &str, expected: &str) {
    let dir = Sandbox::new();
    dir.write("in", text);
    for script in [
        format!("TUPLEKIT_BLOCK_SIZE=1 tuplekit {stage} {options} -j 3 < in"),
        format!("TUPLEKIT_BLOCK_SIZE=23 tuplekit scheme {options} < in | tuplekit {stage}"),
        format!("cat in | tuplekit scheme {options} then {stage}"),
    ] {
        assert_eq!(dir.ok(&script), expected, "{script}\n{text}");
    }
}

/// The text is refused with a message that has these words, at any block size.
#[track_caller]
fn refuse(text: &str, stage: &str, words: &[&str]) {
    let dir = Sandbox::new();
    dir.write("in", text);
    for size in [1, 65536] {
        let outcome = dir.run(&format!("TUPLEKIT_BLOCK_SIZE={size} tuplekit {stage} -j 3 < in"));
        outcome.expect_code(1).expect_stderr(words);
    }
}
