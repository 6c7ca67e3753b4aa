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
        report_csv(&[("in/a.zip/up", "one"), ("in/a.zip/tmp/absolute", "two")])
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

#[test]
fn fonts_and_small_pictures_are_passed_over_and_a_large_picture_may_be_a_page() {
    let picture = |size: usize| [&b"\x89PNG\r\n\x1a\n"[..], &vec![0; size]].concat();
    let font = [&b"wOFF\0\x01\0\0"[..], &[0; 50_000]].concat();
    let dir = Sandbox::new();
    dir.write("a.zip", zip(&[("logo.png", picture(19_000)), ("a", b"one".to_vec()), ("f", font)]));
    dir.write("b.zip", zip(&[("a", b"one".to_vec()), ("page.png", picture(21_000))]));
    let read =
        dir.run("tuplekit measure a.zip").expect_code(0).expect_stderr(&["2 pictures", "logo.png"]);
    assert!(read.stdout.ends_with("asian\na.zip/a,1,3,3,1,1,0\n"), "{}", read.stdout);
    dir.run("tuplekit split b.zip").expect_code(1).expect_stderr(&["page.png", "--scans skip"]);
    dir.run("tuplekit split b.zip --scans skip").expect_code(0).expect_stdout("one\n");
    dir.write("c.zip", zip(&[("fax", b"II*\0\x08\0\0\0\0\0\0\0")]));
    dir.run("tuplekit split c.zip").expect_code(1).expect_stderr(&["TIF", "--scans skip"]);
}

#[test]
fn a_document_or_an_archive_of_no_bytes_is_a_lost_upload() {
    let dir = Sandbox::new();
    dir.write("holder.zip", zip(&[("a.docx", "")]));
    dir.run("tuplekit measure holder.zip").expect_code(1).expect_stderr(&["a.docx", "cut off"]);
    for name in ["a.docx", "a.PDF", "a.xlsx", "a.parquet", "a.zip", "a.csv.gz"] {
        dir.write(name, "");
        dir.run(&format!("tuplekit measure {name}")).expect_code(1).expect_stderr(&["cut off"]);
    }
    assert!(dir.ok(": > a.txt; tuplekit measure a.txt").ends_with("a.txt,0,0,0,0,0,0\n"));
}

#[test]
fn no_name_that_is_handed_on_leads_upwards() {
    let dir = Sandbox::new();
    dir.write("a.zip", zip(&[("../../a", "x"), (r"\b\..\c", "x"), ("..", "x")]));
    let names = dir.ok("tuplekit pipe a.zip --to lines -- printenv TUPLEKIT_FILE");
    assert_eq!(names, "a.zip/a\na.zip/b/c\na.zip/_\n");
}

#[test]
fn names_in_a_code_page_lose_no_member() {
    let dir = Sandbox::new();
    // 予定表.txt and 表 in Shift-JIS, where the last byte of 表 is a backslash.
    let mut archive = zip(&[("AAAAAA.txt", "one"), ("@@", "two")]);
    for (stand_in, name) in [(&b"AAAAAA"[..], &b"\x97\\\x92\xE8\x95\\"[..]), (b"@@", b"\x95\\")] {
        archive = bstr::ByteSlice::replace(&archive[..], stand_in, name);
    }
    dir.write("a.zip", archive);
    assert_eq!(dir.ok("tuplekit split a.zip"), "one\ntwo\n");
    let named = dir.ok("tuplekit count a.zip --encoding shift_jis --exclude 予定表.txt");
    assert_eq!(named, "file,word,count\na.zip/表,two,1\n");
}

#[test]
fn a_zip_file_may_use_bzip2() {
    let dir = Sandbox::new();
    dir.ok(
        r#"python3 -c "from zipfile import *; ZipFile('a', 'w', ZIP_BZIP2).writestr('b', 'one')""#,
    );
    assert_eq!(dir.ok("tuplekit split a"), "one\n");
}

#[test]
fn a_later_member_of_a_tar_replaces_one_of_its_name() {
    let dir = Sandbox::new();
    dir.write("a.tar", tar(&[("a", "old"), ("b", "one"), ("./a", "two")]));
    assert_eq!(dir.ok("tuplekit split a.tar"), "one\ntwo\n");
    dir.run("cat a.tar | tuplekit count").expect_code(1).expect_stderr(&["two versions", "./a"]);
}
