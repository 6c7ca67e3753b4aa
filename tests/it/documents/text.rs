//! What is a document's text, and what is no text at all.

use super::make::{self, docx, docx_with, open_document, paragraph, run};
use crate::common::Sandbox;

#[track_caller]
pub fn text_of(file: impl AsRef<[u8]>) -> String {
    let dir = Sandbox::new();
    dir.write("file", file);
    dir.ok("tuplekit watch . --once --keep --settle 0s --to lines")
}

#[track_caller]
pub fn fails_with(file: impl AsRef<[u8]>, words: &[&str]) {
    let dir = Sandbox::new();
    dir.write("file", file);
    let outcome = dir.run("tuplekit measure --lossy file").expect_code(1).expect_stderr(words);
    outcome.expect_stdout("file,words,characters,nonspace,lines,office_words,asian\n");
}

#[test]
fn a_word_document_gives_what_is_printed_and_each_thing_once() {
    let text_box = format!("<w:txbxContent>{}</w:txbxContent>", paragraph("boxed"));
    let mark = |kind| format!(r#"<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>"#);
    let [begin, separate, end] = ["begin", "separate", "end"].map(mark);
    let body = [
        "<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>",
        &run("un"),
        "<w:del><w:r><w:delText>de</w:delText><w:br/></w:r></w:del><w:r><mc:AlternateContent>",
        &format!("<mc:Choice>{text_box}</mc:Choice><mc:Fallback>{text_box}</mc:Fallback>"),
        "</mc:AlternateContent></w:r><w:ins>",
        &run("bro\u{ad}ken &amp; &#233;"),
        "</w:ins><w:r><w:tab/><w:t>x</w:t><w:br/><w:t>y</w:t></w:r></w:p><w:p/><w:p>",
        &format!("{begin}<w:instrText>IF</w:instrText>{begin}{separate}{}{end}", run("code")),
        &format!("{separate}{}{end}</w:p>", run("result")),
        &format!("<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{}</w:p>", run("joi")),
        &format!("<w:p>{}<w:moveFrom>{}</w:moveFrom></w:p>", run("ned"), run("moved")),
        &format!("<w:tbl><w:tc>{}</w:tc><w:tc>{}</w:tc></w:tbl>", paragraph("a"), paragraph("b")),
    ];
    let notes = format!(
        r#"<n><w:footnote w:type="separator">{}</w:footnote><w:footnote>{}</w:footnote></n>"#,
        paragraph("continued"),
        paragraph(" foot")
    );
    let (unread, last) = (paragraph("unread"), paragraph("end"));
    let parts =
        [("endnotes", &*last), ("header", &unread), ("comments", &unread), ("footnotes", &notes)];
    assert_eq!(
        text_of(docx_with(&body.concat(), &parts)),
        "boxed\nunbroken & é\tx\ny\nresult\njoined\na\nb\nfoot\nend\n"
    );
}

#[test]
fn an_open_document_gives_what_is_printed_and_each_thing_once() {
    let body = r#"<text:tracked-changes><text:p>deleted</text:p></text:tracked-changes>
        <text:h>A   ti<text:span>tle</text:span><text:s text:c="2"/>here</text:h>
        <text:p>un<text:note>
            <text:note-citation>1</text:note-citation>
            <text:note-body><text:p>foot</text:p></text:note-body>
        </text:note>broken<office:annotation><text:p>comment</text:p></office:annotation></text:p>
        <draw:frame><svg:title>picture</svg:title><text:p>boxed</text:p></draw:frame>
        <draw:frame presentation:class="footer"><text:p>footer</text:p></draw:frame>
        <presentation:notes><text:p>spoken</text:p></presentation:notes>"#;
    for kind in ["text", "presentation", "text-template"] {
        assert_eq!(text_of(open_document(kind, body)), "A title  here\nfoot\nunbroken\nboxed\n");
    }
}

#[test]
fn slides_come_in_their_order_without_their_footers() {
    let shape = |placeholder: &str, text: &str| {
        format!(
            r#"<p:sp><p:ph type="{placeholder}"/><p:txBody>{}</p:txBody></p:sp>"#,
            paragraph(text)
        )
    };
    let first = shape("ftr", "footer") + &shape("title", "one") + &shape("sldNum", "1");
    assert_eq!(text_of(make::pptx(&[&first, &shape("body", "two")])), "one\ntwo\n");
}

#[test]
fn a_book_is_its_spine_in_order() {
    let list = r#"<package><item id="a" href="a%20b.xhtml"/><item id="b" href="../c.xhtml"/>
        <item id="nav" href="nav.xhtml"/><itemref idref="b"/><itemref idref="a"/></package>"#;
    let mut parts = vec![
        ("mimetype", "application/epub+zip"),
        ("META-INF/container.xml", r#"<c><rootfile full-path="book/list.opf"/></c>"#),
        ("book/list.opf", list),
        ("book/a b.xhtml", "<title/><script/><p>two&nbsp;words</p>"),
        ("book/nav.xhtml", "<p>contents</p>"),
        ("c.xhtml", "<title>name</title><p>one</p>"),
    ];
    assert_eq!(text_of(make::zip(&parts)), "one\ntwo\u{a0}words\n");
    parts.push(("META-INF/encryption.xml", r#"<e><CipherReference URI="c.xhtml"/></e>"#));
    fails_with(make::zip(&parts), &["locked"]);
}

#[test]
fn a_format_is_known_by_its_content_and_text_stays_text() {
    let dir = Sandbox::new();
    dir.write("letter.txt", docx(&paragraph("dear sir")));
    assert_eq!(dir.ok("tuplekit split letter.txt"), "dear\nsir\n");
    assert_eq!(dir.ok("cat letter.txt | tuplekit split"), "dear\nsir\n");
    for text in ["BMI,age\n", "BZh91AY&SY\n", "MZ\n", "GIF89a\n", "PAR1\n", "see %PDF-1.4\n"] {
        assert_eq!(text_of(text), text);
    }
    dir.write("latin.docx", b"BMI \xe2ge");
    assert_eq!(dir.ok("tuplekit split --encoding latin1 latin.docx"), "BMI\nâge\n");
}

#[test]
fn what_cannot_be_read_is_named() {
    fails_with(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", &["an image (PNG)", "--convert"]);
    let advice = if cfg!(feature = "parquet") { "damaged" } else { "--convert" };
    fails_with(b"PAR1\x15\0\x15", &["Parquet", advice]);
    fails_with(open_document("graphics", ""), &["opendocument.graphics", "--convert"]);
    fails_with(docx("<w:altChunk/>"), &["save it again"]);
    fails_with(docx("<w:p>"), &["damaged"]);
    for list in ["_rels/.rels", "META-INF/manifest.xml", "META-INF/container.xml"] {
        fails_with(make::zip(&[(list, "<a/>")]), &["names its format is missing"]);
    }
    fails_with("%PDF-1.4\n1 0 obj\n", &["PDF is cut short"]);
    fails_with(include_bytes!("../../../testdata/documents/locked.odt"), &["password"]);
    for (stream, words) in [("WordDocument", "Word document"), ("EncryptedPackage", "password")] {
        let mut compound = cfb::CompoundFile::create(std::io::Cursor::new(Vec::new())).unwrap();
        compound.create_stream(stream).unwrap();
        fails_with(compound.into_inner().into_inner(), &[words]);
    }
}

#[test]
fn a_pdf_says_what_to_install() {
    let dir = Sandbox::new();
    dir.copy_in("testdata/documents/letter.pdf", "a.pdf");
    dir.run(r#"PATH=/nowhere "$(command -v tuplekit)" count a.pdf"#)
        .expect_code(1)
        .expect_stderr(&["a.pdf", "poppler-utils"]);
}

#[test]
fn many_files_of_mixed_kinds_keep_their_order() {
    let dir = Sandbox::new();
    let mut expected = String::new();
    for number in 0..150 {
        let word = format!("w{number}");
        let text = format!("{word} ").repeat(if number % 50 == 1 { 3000 } else { 1 });
        let file = match number % 3 {
            0 => text.clone().into_bytes(),
            1 => zstd::encode_all(text.as_bytes(), 1).unwrap(),
            _ => docx(&paragraph(&text)),
        };
        dir.write(format!("in/{number:03}"), file);
        expected += &text.replace(' ', "\n");
    }
    assert_eq!(dir.ok("TUPLEKIT_BLOCK_SIZE=64 tuplekit split in"), expected);
    let last = "tuplekit split in/149 <(echo pipe) in/002 --to lines";
    assert_eq!(dir.ok(last), "w149\npipe\nw2\n");
    let watch = "tuplekit watch in --once --settle 0s then split";
    assert_eq!(dir.ok(watch), expected);
    assert_eq!(dir.list("finished").len(), 150);
}
