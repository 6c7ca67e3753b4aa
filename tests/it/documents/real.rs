//! Files that real programs wrote, against what independent programs read in them.

use std::time::Duration;

use crate::common::Sandbox;

/// The figures of each `letter.*` in `folder`, without the names.
fn figures(dir: &Sandbox, command: &str) -> Vec<String> {
    let sheet = dir.ok(command);
    sheet.lines().skip(1).map(|row| row.split_once(',').unwrap().1.to_owned()).collect()
}

#[test]
fn the_same_prose_has_the_same_size_in_every_format() {
    let dir = Sandbox::new();
    dir.copy_in("testdata/documents", "in");
    let by_wc = dir.ok(r#"export LC_ALL=C.UTF-8; f=in/letter.txt
        echo "$(wc -w <$f),$(tr -d '\n' <$f | wc -m),$(tr -d ' \n' <$f | wc -m),$(wc -l <$f)""#);
    let command = "tuplekit measure --words whitespace --markup strip --exclude '*.pdf' \
                   in/letter.* in/slides.*";
    assert_eq!(figures(&dir, command), [by_wc.trim(); 10]);
}

#[test]
#[ignore = "needs pdftotext"]
fn a_night_of_mixed_files_is_one_run() {
    let dir = Sandbox::new();
    dir.copy_in("examples/agency.toml", "agency.toml");
    dir.copy_in("testdata/documents", "inbox");
    let letter = dir.read_bytes("inbox/letter.docx");
    let batch =
        super::make::zip(&[("a.docx", &letter), ("b.pdf", &dir.read_bytes("inbox/letter.pdf"))]);
    dir.write("inbox/cut.zip", &batch[..batch.len() / 2]);
    dir.write("inbox/batch.zip", batch);
    dir.write("inbox/photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    dir.run("tuplekit run agency.toml").expect_code(1);

    for (name, cause) in [
        ("cut.zip", "truncated"),
        ("locked.odt", "password"),
        ("locked.pdf", "password"),
        ("photo.png", "an image"),
        ("scan.pdf", "no text"),
    ] {
        assert!(dir.read(format!("failed/{name}.error")).contains(cause), "{name}");
    }
    assert_eq!(dir.list("failed").len(), 10);
    assert_eq!(dir.read("log.csv").lines().count(), 1 + dir.list("finished").len() + 5);
    let reports = Vec::from_iter(dir.list("finished").iter().map(|name| format!("{name}.csv")));
    assert_eq!(dir.list("reports"), reports);
    let words = |name: &str| dir.read(format!("reports/{name}.csv")).replace(name, "");
    for name in dir.list("finished").iter().filter(|name| name.starts_with("letter")) {
        assert_eq!(words(name), words("letter.txt"), "{name}");
    }
    let sheet = dir.read("sheets/measure.csv");
    assert_eq!(sheet.lines().count(), 1 + 2 + 11 + 3 * 2, "{sheet}");
    assert!(sheet.contains("\nbatch.zip/b.pdf,"), "{sheet}");
}

#[test]
#[ignore = "needs pandoc, python-docx, python-pptx, openpyxl and XlsxWriter"]
fn independent_readers_agree() {
    let dir = Sandbox::new().with_deadline(Duration::from_secs(300));
    dir.copy_in("tests/scripts/compare_documents.py", "compare.py");
    let report = dir.run("python3 compare.py").expect_code(0).stdout;
    assert!(report.lines().count() >= 8, "{report}");
}
