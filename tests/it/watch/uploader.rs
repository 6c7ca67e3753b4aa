//! Someone who may write in the drop folder gets at nothing else, and stalls nothing in silence.

use super::{ONCE, WATCH, await_a_scan, inbox};
use crate::common::{Sandbox, other_file_system, report_csv};

const FORGED: &str = "source/.tuplekit/watcher-1-00000000";

fn with_private_files() -> Sandbox {
    let dir = inbox(&[("a.txt", "w")]);
    dir.write("private/key.txt", "secret");
    dir.write("private/empty", "");
    dir
}

#[track_caller]
fn assert_untouched(dir: &Sandbox) {
    assert_eq!(dir.tree("private"), ["empty", "key.txt"]);
    assert_eq!(dir.ok("cat private/*"), "secret");
}

#[test]
fn no_link_in_a_forged_folder_is_followed() {
    for forgery in [
        format!("ln -s $PWD/private {FORGED}/files"),
        format!("ln -s $PWD/private {FORGED}/markers"),
        format!("mkdir {FORGED}/files; ln -s $PWD/private $PWD/private/key.txt {FORGED}/files"),
        format!("ln -s $PWD/private/new {FORGED}/lock"),
        format!("mkfifo {FORGED}/lock {FORGED}/journal source/.tuplekit/{{naming,version}}"),
        format!("printf '1 1 0 x ../private/key.txt\\0' > {FORGED}/journal"),
        "ln -s $PWD/private/key.txt source/.tuplekit/version".to_owned(),
        "ln -s $PWD/private/empty source/.tuplekit/version".to_owned(),
        "ln -s $PWD/private/new source/.tuplekit/naming".to_owned(),
        "mv source/.tuplekit source/.old; ln -s ../private source/.tuplekit".to_owned(),
    ] {
        let dir = with_private_files();
        dir.ok(&format!("mkdir -p {FORGED}; {forgery}"));
        assert!(!dir.ok("tuplekit status source").contains("key.txt"), "{forgery}");
        let job = dir.run(&format!("{ONCE} then count"));
        job.expect_code(0).expect_stdout(&report_csv(&[("a.txt", "w")]));
        assert_eq!(dir.tree("finished"), ["a.txt"], "{forgery}");
        assert_untouched(&dir);
    }
}

#[test]
fn a_forged_file_is_a_dropped_file_whatever_its_owner_and_mode() {
    let dir = with_private_files();
    dir.write(format!("{FORGED}/files/b.txt"), "v");
    dir.ok(&format!("mkdir {FORGED}/origins; ln -s ../private/b {FORGED}/origins/b.txt"));
    dir.ok("chmod -R a+rwX source/.tuplekit");
    // The run fails, and has to put back a file that its rules pass over.
    dir.run(&format!("{ONCE} --include a.txt then count > /dev/full")).expect_code(3);
    assert_untouched(&dir);
    dir.ok(&format!("{ONCE} then count"));
    assert_eq!(dir.list("finished"), ["a.txt", "b.txt"]);
}

#[test]
fn a_folder_that_becomes_a_link_while_its_file_settles_is_not_entered() {
    let dir = with_private_files();
    let _writer = dir.open_for_writing("source/a.txt", "w");
    dir.mkdir("source/d");
    let _upload = dir.open_for_writing("source/d/key.txt", "decoy");
    dir.write("source/e.txt", "w");
    // Under `--once` the names of the one scan are looked at again, for three settle times.
    let watcher = dir.pipeline(&["tuplekit watch source --once -r -v --settle 1s then count"]);
    watcher.wait_for_stderr("d/key.txt: waiting");
    dir.ok("mv source/d source/.d; ln -s ../private source/d");
    watcher.finish().expect_code(0).expect_stdout(&report_csv(&[("e.txt", "w")]));
    assert_untouched(&dir);
}

#[test]
fn a_cause_is_not_written_through_a_link() {
    let dir = with_private_files();
    dir.write("source/bad.txt", "\0");
    dir.write("source/sub/key.txt", "\0");
    dir.ok(
        "mkdir failed; ln -s ../private/key.txt failed/bad.txt.error; ln -s ../private failed/sub",
    );
    dir.run(&format!("{ONCE} -r then count")).expect_code(1);
    assert!(dir.read("failed/bad.txt.error").contains("NUL"));
    dir.ok("cp failed/bad.txt failed/other; ln -s ../private/key.txt failed/other.error");
    dir.ok("ln -s ../private source/sub.2");
    assert!(!dir.run("tuplekit status source -r --retry").expect_code(1).stdout.contains("secret"));
    assert_untouched(&dir);
}

#[test]
fn places_inside_the_drop_folder_cannot_be_made_links() {
    for (option, link) in
        [("--finished source/.x", "../private"), ("--log source/.x", "../private/empty")]
    {
        let dir = with_private_files();
        dir.ok(&format!("ln -s {link} source/.x"));
        dir.run(&format!("{ONCE} {option} then count"))
            .expect_code(3)
            .expect_stderr(&["source/.x"]);
        assert_untouched(&dir);
    }
}

#[test]
fn a_copy_to_another_file_system_follows_no_marker_and_is_not_set_user_id() {
    let (dir, other) = (with_private_files(), other_file_system());
    let place = other.path().display();
    dir.ok("ln -s $PWD/private/key.txt source/a.txt.ok; chmod 4755 source/a.txt");
    dir.ok(&format!("{ONCE} --done-marker .ok --finished {place} then count"));
    assert_eq!(dir.ok(&format!("cat {place}/*; stat -c %a {place}/a.txt")), "w755\n");
}

#[test]
fn a_wait_for_the_lock_is_reported_and_ended_by_a_signal_or_by_its_release() {
    let dir = inbox(&[]);
    let watchers = [(); 2].map(|()| dir.pipeline(&[&format!("{WATCH} then count")]));
    await_a_scan(&dir, &watchers[0]);
    let lock = std::fs::File::open(dir.path("source/.tuplekit/naming")).unwrap();
    lock.lock().unwrap();
    dir.deliver("source/a.txt", "w");
    watchers.iter().for_each(|watcher| watcher.wait_for_stderr("lock on source/.tuplekit/naming"));
    let [stopped, patient] = watchers;
    stopped.stop().expect_code(0);
    assert_eq!(dir.list("source"), ["a.txt"]);
    lock.unlock().unwrap();
    patient.wait_until("the move", || dir.exists("finished/a.txt"));
    assert_eq!(dir.ok("stat -c %A source/.tuplekit/naming | tr -cd r"), "r");
}
