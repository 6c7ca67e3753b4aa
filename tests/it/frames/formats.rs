//! What version 1 wrote still opens. The samples in testdata/formats are never made again.

use crate::common::{Sandbox, report_csv};

#[test]
fn saved_frames_of_version_1_are_read() {
    let dir = Sandbox::new();
    dir.copy_in("testdata/formats/frames-1", "frames");
    // It holds the words of three files. The second had an invalid byte, and was aborted.
    let long = "w".repeat(300);
    dir.run("tuplekit count < frames")
        .expect_code(1)
        .expect_stdout(&report_csv(&[("100%.txt", "the cat the café"), ("long.txt", &long)]))
        .expect_stderr(&["bad.txt"]);
}

#[test]
fn files_left_by_a_killed_watcher_of_version_1_are_adopted() {
    let dir = Sandbox::new();
    dir.copy_in("testdata/formats/inbox-1", "source");
    // The watcher had taken a.txt twice, each time with its marker.
    assert_eq!(
        dir.ok("tuplekit watch source --once --done-marker .done then count"),
        report_csv(&[("a.2.txt", "second"), ("a.txt", "first")])
    );
    assert_eq!(dir.list("finished"), ["a.2.txt", "a.2.txt.done", "a.txt", "a.txt.done"]);
}

#[test]
fn a_folder_of_a_newer_version_is_refused_and_left_alone() {
    let dir = Sandbox::new();
    dir.copy_in("testdata/formats/inbox-1", "source");
    dir.write("source/.tuplekit/version", "27\n");
    let before = dir.tree(".");
    dir.run("tuplekit watch source --once then count")
        .expect_code(3)
        .expect_stderr(&["version", "27"]);
    assert_eq!(dir.tree("."), before);
}
