//! What an office document holds and does not show, and what it shows and does not hold as text.

use super::make::{docx, docx_with, open_document, paragraph, pptx, run, unzip, zip};
use crate::common::Sandbox;

fn words(file: Vec<u8>) -> String {
    let dir = Sandbox::new();
    dir.write("file", file);
    dir.ok("tuplekit split --words whitespace file | paste -sd ' '").trim_end().to_owned()
}

#[test]
fn hidden_runs_of_a_word_document_are_left_out() {
    let with = |properties: &str, text: &str| {
        format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>")
    };
    let styles = r#"<w:styles><w:style w:styleId="Note"><w:basedOn w:val="Secret"/></w:style>
        <w:style w:styleId="Secret"><w:basedOn w:val="Note"/><w:rPr><w:vanish/></w:rPr></w:style></w:styles>"#;
    let body = [
        "<w:p><w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr>",
        &run("o"),
        &with("<w:vanish/>", "x"),
        &with("<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>", "ne"),
        &with(r#"<w:rStyle w:val="Note"/>"#, "x"),
        r#"</w:p><w:p><w:pPr><w:pStyle w:val="Note"/></w:pPr>"#,
        &run("x"),
        &with(r#"<w:vanish w:val="0"/>"#, "two"),
        "</w:p>",
        &paragraph("three"),
    ];
    assert_eq!(words(docx_with(&body.concat(), &[("styles", styles)])), "one two three");
}

#[test]
fn symbols_drop_caps_and_equations_read_as_they_look() {
    let body = [
        r#"<w:p><w:pPr><w:framePr w:dropCap="drop"/></w:pPr>"#,
        &run("O"),
        "</w:p><w:p>",
        &run("nce "),
        r#"<w:r><w:sym w:font="Symbol" w:char="F061"/><w:sym w:font="Symbol" w:char="F0E5"/></w:r>"#,
        &run(" 3"),
        &format!("<m:f><m:num>{}</m:num><m:den>{}</m:den></m:f>", run("1"), run("2")),
        &format!("<m:sSup><m:e>{}</m:e><m:sup>{}</m:sup></m:sSup></w:p>", run("10"), run("6")),
    ];
    assert_eq!(words(docx(&body.concat())), "Once α∑ 3 1/2 10 6");
}

#[test]
fn hidden_slides_and_shapes_are_left_out() {
    let shape = |attribute: &str, text: &str| {
        format!("<p:sp><p:cNvPr {attribute}/><p:txBody>{}</p:txBody></p:sp>", paragraph(text))
    };
    let group = format!(r#"<p:grpSp><p:cNvPr hidden="1"/>{}</p:grpSp>"#, shape("", "x"));
    let first = [shape(r#"hidden="1""#, "x"), group, shape("", "one")].concat();
    let parts = unzip(&pptx(&[&first, &shape("", "unseen")]));
    let parts = parts.iter().map(|(name, xml)| {
        let xml = String::from_utf8_lossy(xml).into_owned();
        let is_hidden = xml.contains("unseen");
        (&**name, if is_hidden { xml.replace("<p:sld>", r#"<p:sld show="0">"#) } else { xml })
    });
    assert_eq!(words(zip(&Vec::from_iter(parts))), "one");
}

#[test]
fn hidden_sections_spans_and_slides_of_an_open_document_are_left_out() {
    let section = r#"<text:section text:display="none"><text:p>x</text:p></text:section>"#;
    assert_eq!(words(open_document("text", &format!("{section}<text:p>one</text:p>"))), "one");
    let content = r#"<d><style:style style:name="T1" style:parent-style-name="Secret"/>
        <style:style style:name="dp2"><style:drawing-page-properties presentation:visibility="hidden"/></style:style>
        <office:body><draw:page draw:style-name="dp2"><text:p>x</text:p></draw:page>
        <draw:page><text:p>o<text:span text:style-name="T1">x</text:span>ne</text:p></draw:page></office:body></d>"#;
    let styles = r#"<style:style style:name="Secret"><style:text-properties text:display="none"/></style:style>"#;
    let kind = "application/vnd.oasis.opendocument.presentation";
    assert_eq!(
        words(zip(&[("mimetype", kind), ("content.xml", content), ("styles.xml", styles)])),
        "one"
    );
}

#[test]
fn the_labels_of_lists_are_office_words_and_no_text() {
    let level = |level: u8, format: &str, label: &str| {
        format!(
            r#"<w:lvl w:ilvl="{level}"><w:numFmt w:val="{format}"/><w:lvlText w:val="{label}"/></w:lvl>"#
        )
    };
    let levels = [level(0, "bullet", "•"), level(1, "decimal", "Part %2"), level(2, "none", "%3")];
    let lists = format!(
        r#"<n><w:abstractNum w:abstractNumId="7">{}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num></n>"#,
        levels.concat()
    );
    let styles = r#"<w:style w:styleId="Item"><w:numPr><w:numId w:val="1"/></w:numPr></w:style>"#;
    let items = ["", r#"<w:ilvl w:val="1"/>"#, r#"<w:ilvl w:val="2"/>"#, r#"<w:numId w:val="0"/>"#]
        .map(|own| {
            format!(
                r#"<w:p><w:pPr><w:pStyle w:val="Item"/><w:numPr>{own}</w:numPr></w:pPr>{}</w:p>"#,
                run("a")
            )
        });
    let dir = Sandbox::new();
    dir.write("in/a", docx_with(&items.concat(), &[("styles", styles), ("numbering", &lists)]));
    // pandoc names the style last.
    let own = r#"<w:numPr><w:numId w:val="1"/></w:numPr><w:pStyle w:val="Compact"/>"#;
    let item = format!("<w:p><w:pPr>{own}</w:pPr>{}</w:p>", run("a"));
    dir.write("late", docx_with(&item, &[("numbering", &lists)]));
    assert_eq!(dir.ok("tuplekit measure late --no-header"), "late,1,1,1,1,2,0\n");
    dir.write("in/b", r"{\rtf1{\listtext Part {\b 1}.\tab}a\par{\pntext\bullet\tab}a\par a\par a}");
    let item = |content: &str| format!("<text:list-item>{content}</text:list-item>");
    let (a, list) =
        ("<text:p>a</text:p>", |items: String| format!("<text:list>{items}</text:list>"));
    dir.write(
        "in/c",
        open_document("text", &list(item(&a.repeat(2)) + &item(&list(item(a).repeat(2))))),
    );
    let rows = "a,4,4,4,4,7,0\nb,4,4,4,4,7,0\nc,4,4,4,4,7,0\n";
    let watch = "TUPLEKIT_BLOCK_SIZE=1 tuplekit watch in --once --keep --settle 0s";
    for joint in ["then", "| tuplekit", "--acks 0 | tuplekit"] {
        assert_eq!(dir.ok(&format!("{watch} {joint} measure --no-header")), rows, "{joint}");
    }
}

#[test]
fn pictures_of_pages_are_a_scan_and_illustrations_are_not() {
    let picture = |cy: u32| format!(r#"<pic><a:ext cx="5900000" cy="{cy}"/></pic>"#);
    let (page, photo) = (picture(8_300_000), picture(4_400_000));
    let older = r#"<v:shape style="width:450pt;height:9in"><v:imagedata/></v:shape>"#;
    let frame = r#"<draw:frame svg:width="17cm" svg:height="24cm"><draw:image/></draw:frame>"#;
    for scan in [
        docx(&(paragraph("Scanned") + &page)),
        docx(older),
        open_document("text", frame),
        pptx(&[&page, &page]),
    ] {
        let dir = Sandbox::new();
        dir.write("a", scan);
        dir.run("tuplekit measure a").expect_code(1).expect_stderr(&["a scan", "--scans skip"]);
        dir.run("tuplekit measure a --scans skip").expect_code(0).expect_stderr(&["not counted"]);
        for stages in
            ["measure a --scans skip", "count --total a --scans skip | tuplekit sort --by word"]
        {
            let page = dir.run(&format!("tuplekit {stages} --to html")).expect_code(0).stdout;
            assert_eq!(page.matches("not counted").count(), 1, "{stages}");
        }
    }
    for illustrated in [
        docx(&(paragraph("word") + &photo)),
        docx(&(paragraph(&"word ".repeat(30)) + &page)),
        pptx(&[&(page.clone() + &paragraph("word"))]),
    ] {
        assert!(words(illustrated).contains("word"));
    }
}
