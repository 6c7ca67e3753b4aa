//! Which members are read, and under what names.

use zip::write::SimpleFileOptions;

use super::make::{compressed, docx, paragraph, tar, zip, zip_with};
use super::text::{fails_with, text_of};
use crate::common::{Sandbox, report_csv};

#[test]
fn each_member_is_read_by_the_same_rules() {
    let [(_, gzipped), ..] = compressed(b"two");
    let members = [
        ("./letters/a.docx", docx(&paragraph("one one"))),
        ("b.gz", gzipped),
        ("inner.zip", zip(&[("c", "three"), ("empty", "")])),
        (".hidden", vec![0]),
        (".git/config", vec![0]),
        ("__MACOSX/x", vec![0]),
        ("letters/THUMBS.DB", vec![0]),
        ("letters/~$a.docx", vec![0]),
    ];
    let mut archives = vec![zip(&members), tar(&members)];
    archives.extend(compressed(&tar(&members)).map(|(_, bytes)| bytes));
    for archive in archives {
        let dir = Sandbox::new();
        dir.write("x", archive);
        assert_eq!(
            dir.ok("tuplekit measure x"),
            "file,words,characters,nonspace,lines,office_words,asian\n\
             x/letters/a.docx,2,7,6,1,2,0\nx/b.gz,1,3,3,1,1,0\n\
             x/inner.zip/c,1,5,5,1,1,0\nx/inner.zip/empty,0,0,0,0,0,0\n"
        );
        assert_eq!(dir.ok("cat x | tuplekit count"), "word,count\none,2\nthree,1\ntwo,1\n");
    }
}

#[test]
fn compressed_streams_may_follow_each_other_and_may_not_be_cut() {
    for (_, bytes) in compressed("some words\n".repeat(3).as_bytes()) {
        assert_eq!(text_of(bytes.repeat(2)), "some words\n".repeat(6));
        fails_with(&bytes[..bytes.len() - 3], &["truncated or damaged"]);
    }
}

#[test]
fn an_archive_that_is_cut_anywhere_fails() {
    let members = [("a", "one"), ("b", "two")];
    for length in [512, 514, 1024, 1100, 1536, 2048] {
        fails_with(&tar(&members)[..length], &["truncated or damaged"]);
    }
    // The list of the inner zip is intact, and must not be taken for that of the outer.
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let outer = zip_with(stored, &[("first", b"lost".to_vec()), ("inner.zip", zip(&members))]);
    for missing in [1, 30, 100, 140] {
        fails_with(&outer[..outer.len() - missing], &["truncated or damaged"]);
    }
}

#[test]
fn a_name_is_never_a_path_and_a_link_is_never_followed() {
    let dir = Sandbox::new();
    dir.write("secret", "secret");
    let members = [("../../up", "one"), ("/tmp/absolute", "two")];
    dir.write("in/a.tar", tar(&members));
    dir.write("in/a.zip", zip(&members));
    dir.ok("ln -s \"$PWD/secret\" link && tar cf in/link.tar link && rm link");
    dir.ok("tuplekit count in --out out");
    assert_eq!(dir.list("."), ["in", "out", "secret"]);
    assert_eq!(dir.list("out"), ["a.tar.csv", "a.zip.csv", "link.tar.csv"]);
    assert_eq!(dir.read("out/link.tar.csv"), "file,word,count\n");
    assert_eq!(
        dir.read("out/a.zip.csv"),
        report_csv(&[("in/a.zip/../../up", "one"), ("in/a.zip/tmp/absolute", "two")])
    );
}

#[test]
fn include_chooses_files_and_exclude_also_members() {
    let dir = Sandbox::new();
    dir.write("in/a.zip", zip(&[("a.txt", "one"), ("b.png", "\0"), ("old/c.txt", "\0")]));
    for name in ["in/b.png", "in/old/d.zip", "in/desktop.ini", "in/@eaDir/e.zip"] {
        dir.write(name, "\0");
    }
    let expected = report_csv(&[("in/a.zip/a.txt", "one")]);
    let exclude = "--exclude '*.png' --exclude old";
    assert_eq!(dir.ok(&format!("tuplekit count in {exclude}")), expected);
    assert_eq!(dir.ok(&format!("tuplekit count in/*.* --include '*.zip' {exclude}")), expected);
    assert_eq!(
        dir.ok(&format!(
            "tuplekit watch in --once --settle 0s --include '*.zip' {exclude} then count"
        )),
        expected.replace("in/", "")
    );
    dir.run("tuplekit split in then count --exclude x")
        .expect_code(2)
        .expect_stderr(&["first stage"]);
    dir.run("echo a | tuplekit count --include x").expect_code(2).expect_stderr(&["PATHs"]);
}

#[test]
fn a_watcher_leaves_litter_where_it_is() {
    let dir = Sandbox::new();
    let litter = ["@eaDir/a", "Desktop.ini", "__MACOSX/a", "sub/Thumbs.db"];
    litter.iter().for_each(|name| dir.write(format!("in/{name}"), "\0"));
    dir.write("in/a", "one");
    assert_eq!(dir.ok("tuplekit watch in -r --once --settle 0s then split"), "one\n");
    assert!(litter.iter().all(|name| dir.exists(format!("in/{name}"))));
}

#[test]
fn a_converter_sees_members() {
    let dir = Sandbox::new();
    dir.write("a.zip", zip(&[("a.rot", "bar"), ("b.txt", "two")]));
    assert_eq!(
        dir.ok("tuplekit count a.zip --convert '*.rot=tr a-z n-za-m'"),
        report_csv(&[("a.zip/a.rot", "one"), ("a.zip/b.txt", "two")])
    );
}
