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
        echo "$(wc -w <$f),$(tr -d '\n' <$f | wc -m),$(tr -d ' \n' <$f | wc -m),$(wc -l <$f),$(wc -w <$f),0""#);
    let command = "tuplekit measure --words whitespace --exclude '*.pdf' \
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

#[test]
#[ignore = "needs LibreOffice Writer, debian-reference in four languages, and maint-guide-ru"]
fn office_words_are_within_half_a_percent_of_libreoffice() {
    let dir = Sandbox::new().with_deadline(Duration::from_secs(300));
    dir.ok("for language in en de ja zh-cn; do
            cp /usr/share/debian-reference/pr01.$language.html $language.html
        done
        cp /usr/share/doc/maint-guide-ru/html/start.ru.html ru.html");
    // The oracle counts the very files that are measured: what it has saved as docx and as RTF.
    dir.run(
        r#"office() { soffice -env:UserInstallation="file://$PWD/profile" --convert-to "$@"; }
        office 'docx:MS Word 2007 XML' --infilter='HTML (StarWriter)' --outdir docx *.html &&
        office rtf --outdir rtf docx/* && office odt --outdir odt docx/*"#,
    )
    .expect_code(0);
    for language in ["en", "de", "ru", "ja", "zh-cn"] {
        let parts = super::make::unzip(&dir.read_bytes(format!("odt/{language}.odt")));
        let meta = &parts.iter().find(|(name, _)| name == "meta.xml").unwrap().1;
        let stated = str::from_utf8(meta).unwrap().split("word-count=\"").nth(1).unwrap();
        let expected: u64 = stated.split('"').next().unwrap().parse().unwrap();
        assert!(expected > 1000, "{language}: {expected}");
        for format in ["docx", "rtf", "odt"] {
            let sheet = dir.ok(&format!("tuplekit measure {format}/{language}.{format}"));
            let counted: u64 = sheet.rsplit(',').nth(1).unwrap().parse().unwrap();
            println!("{language}.{format}: {counted}, and {expected} by LibreOffice");
            assert!(counted.abs_diff(expected) * 200 <= expected, "{language}.{format}");
        }
    }
}

#[test]
#[ignore = "needs poppler, its data, and Debian's manuals as PDF"]
fn real_manuals_are_not_refused() {
    let dir = Sandbox::new().with_deadline(Duration::from_secs(300));
    let sheet = dir.run(
        "cd /usr/share; tuplekit measure --words whitespace R/doc/manual/R-{FAQ,data,intro}.pdf \
         debian-reference/debian-reference.{de,ja,zh-cn}.pdf doc/debian-policy/{policy,fhs/fhs-3.0}.pdf.gz \
         developers-reference/developers-reference.pdf doc/maint-guide-ru/maint-guide.ru.pdf",
    );
    let rows = crate::common::csv_rows(&sheet.expect_code(0).stdout);
    let is_long = |row: &&Vec<String>| row[1].parse().is_ok_and(|words: u64| words > 10_000);
    assert_eq!(rows.iter().filter(is_long).count(), 10, "{rows:?}");
}

#[test]
#[ignore = "needs LibreOffice Writer"]
fn the_command_in_the_message_for_an_old_word_document_reads_it() {
    let dir = Sandbox::new().with_deadline(Duration::from_secs(300));
    dir.copy_in("testdata/documents/letter.docx", "a.docx");
    dir.run(r#"soffice -env:UserInstallation="file://$PWD/profile" --convert-to doc a.docx; cp a.doc B.DOC"#);
    let refusal = dir.run("tuplekit measure a.doc").expect_code(1).stderr;
    let option = &refusal[refusal.find("--convert").unwrap()..];
    let sheet = dir.run(&format!("tuplekit measure a.doc B.DOC {option}")).expect_code(0).stdout;
    assert_eq!(sheet.matches(",28,151,127,4,28,0\n").count(), 2, "{sheet}");
}
