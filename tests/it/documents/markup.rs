//! Markup: who gets its prose, and what that is in each language.

use super::make::{compressed, zip};
use crate::common::Sandbox;

const PAGES: [(&str, &str); 4] = [
    (
        "a.HTML",
        "<!doctype html><title>Tab</title><style>p { x: y }</style><script>if (a<b) '</p>'</script>
        <h1>Fish &amp; chips</h1><!-- draft --><div hidden><div>no</div>no</div>
        <p>Un<b>believ</b>ably
        <a href='http://example.org/x'>good</a><img alt=picture>, 1 < 2",
    ),
    (
        "a.md",
        "---\ntitle: Tab\n---\n# Fish &amp; chips\n\n<!-- draft -->\n\nUn**believ**ably\n\
         [good][x]![picture](p.png), `1 < 2`\n\n[x]: http://example.org/x\n",
    ),
    (
        "a.srt",
        "\u{feff}1\r\n00:00:01,000 --> 00:00:02,000\r\n{\\an8}Fish & chips\r\n\r\n2\r\n\
         00:00:03,000 --> 00:00:04,000\r\nUn<i>believ</i>ably good, 1 <\r\n2\r\n",
    ),
    (
        "a.vtt",
        "WEBVTT\n\nNOTE draft\n\nintro\n00:01.000 --> 00:02.000 align:left\n<v Ann>Fish &amp; chips\n\n\
         00:03.000 --> 00:04.000\nUnbelievably <00:03.500>good, 1 &lt; 2\n",
    ),
];

#[test]
fn the_same_prose_is_left_of_every_language() {
    for (name, source) in PAGES {
        let dir = Sandbox::new();
        let [(_, gzipped), ..] = compressed(source.as_bytes());
        dir.write(name, source);
        dir.write(format!("{name}.gz"), gzipped);
        dir.write("in.zip", zip(&[(name, source)]));
        assert_eq!(
            dir.ok("tuplekit watch . --once --keep --settle 0s --markup strip --to lines"),
            "Fish & chips\nUnbelievably good, 1 < 2\n".repeat(3),
            "{name}"
        );
    }
}

#[test]
fn words_come_from_the_prose_and_programs_get_the_source_however_the_stages_are_joined() {
    const WATCH: &str = "tuplekit watch in --once --keep --settle 0s";
    let dir = Sandbox::new();
    PAGES.iter().for_each(|(name, source)| dir.write(format!("in/{name}"), source));
    let prose = "Fish\nchips\nUnbelievably\ngood\n1\n2\n".repeat(PAGES.len());
    let source = dir.ok("tuplekit split in --markup keep");
    assert!(source.contains("doctype") && source.contains("WEBVTT"), "{source}");
    for (command, expected) in [
        ("tuplekit split in".to_owned(), &prose),
        (format!("{WATCH} then split"), &prose),
        (format!("{WATCH} | tuplekit split"), &prose),
        (format!("{WATCH} --acks 0 | tuplekit split"), &prose),
        (format!("{WATCH} > saved; TUPLEKIT_BLOCK_SIZE=5 tuplekit split < saved"), &prose),
        ("tuplekit split -j 1 --grouping shuffle < saved".to_owned(), &prose),
        (format!("{WATCH} --markup keep | tuplekit split"), &source),
        ("tuplekit pipe in -- cat then split".to_owned(), &source),
        ("tuplekit pipe -- cat < saved | tuplekit split".to_owned(), &source),
        (format!("{WATCH} | tuplekit filter --where 'line != x' then split"), &source),
        (format!("{WATCH} --markup strip | tuplekit pipe -- cat then split"), &prose),
    ] {
        assert_eq!(dir.ok(&command), *expected, "{command}");
    }
}

#[test]
fn each_branch_gets_what_it_takes() {
    let dir = Sandbox::new();
    dir.write("in/a.html", "<p>one <b>two</b>\n");
    dir.write(
        "run.toml",
        "stages.files.run = 'watch in --once --keep --settle 0s'\n\
         stages.words = { run = 'split', from = 'files' }\n\
         stages.copy = { run = 'pipe -- cp /dev/stdin copy then split --out out', from = 'files' }",
    );
    assert_eq!(dir.ok("tuplekit run run.toml"), "one\ntwo\n");
    assert_eq!(dir.read("copy"), dir.read("in/a.html"));
    dir.write("in/b.eml", MAIL);
    dir.run("tuplekit run run.toml").expect_code(1).expect_stderr(&["b.eml", "--markup strip"]);
}

#[track_caller]
fn reads(name: &str, source: impl AsRef<[u8]>, prose: &str) {
    let dir = Sandbox::new();
    dir.write(name, &source);
    let read = dir.ok(&format!("tuplekit pipe --markup strip {name} --to lines -- cat"));
    assert_eq!(read.trim_end().replace('\n', "|"), prose, "{}", source.as_ref().escape_ascii());
}

#[track_caller]
fn refuses(name: &str, source: impl AsRef<[u8]>, cause: &str) {
    let dir = Sandbox::new();
    dir.write(name, source);
    dir.run(&format!("tuplekit count {name}")).expect_code(1).expect_stderr(&[cause]);
}

#[test]
fn what_is_hidden_ends_where_a_browser_ends_it() {
    for (page, prose) in [
        ("<p>one <span hidden>x</p><p>two", "one|two"),
        ("<p hidden>x<p>one<p style='color: red; DISPLAY: none'>x<div>two", "one|two"),
        ("<ul><li hidden>x<ul><li>x</ul>x<li>one</ul>two", "one|two"),
        ("<table><tr hidden><td>x<tr><td hidden>x<td>one</table>two", "one|two"),
        ("<div hidden><p><div></div></p></b>x</div>one", "one"),
        ("o<div hidden>x</div>ne<input hidden> <desc>two<svg><desc>x</svg>", "one two"),
        ("<body style=display:none><h1 hidden>x</h2><ruby>one<rp>(<rt>x</ruby>", "one"),
    ] {
        reads("a.html", page, prose);
    }
    reads("a.xhtml", "<p>one <![CDATA[<two> & three]]></p>", "one <two> & three");
    reads("a.md", "Set <title> or <span hidden>\n\none\n\n<title>\n\ntwo", "Set or|one|two");
    reads("a.md", "<div hidden>\n\nx\n\n</div>\n\none <style>x</style>", "one");
}

#[test]
fn front_matter_is_left_out_and_a_rule_is_not_taken_for_it() {
    reads("a.md", "---\r\n# settings\r\ntitle: x\r\n...\r\none", "one");
    reads("a.md", "+++\ntitle = 'x'\n+++\none", "one");
    reads("a.md", "---\none\n\ntwo: three\n\n---\nfour", "one|two: three|four");
}

#[test]
fn a_declared_encoding_is_used() {
    reads("a.html", b"<!-- <meta charset=gbk> --><META charset='windows-1252'>caf\xE9", "café");
    reads(
        "a.html",
        b"<meta http-equiv=content-type content='text/html; charset=gbk'>\xD6\xD0",
        "中",
    );
    reads("a.html", "<meta charset=utf-16>café", "café");
    reads("a.xml", b"<?xml version='1.0' encoding='ISO-8859-1'?><a>caf\xE9</a>", "café");
    let header = b"msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=KOI8-R\\n\"\n";
    reads("a.po", [header, &b"msgid \"\xC4\xC1\"\n"[..]].concat(), "да");
}

pub const RTF: &str = r#"{\rtf1\ansi\ansicpg1251\deff0{\fonttbl{\f0 Arial;}{\f1\fcharset128 Mincho;}
{\f2\fcharset2{\*\panose 0}Symbol;}}{\stylesheet{\s1 x;}}{\info{\title x}}{\header x\par}
\'e4\'e0 {\f1 \'97\\\'92\'e8} {\f2 a} {\b wo}rd{\footnote\chftn  note\par}s {\v x}{\deleted x\par}
\uc2\u233\'3f?t\uc1\u-10179?\u-8704?\par{\listtext 1.\tab}{\field{\*\fldinst x}{\fldrslt link}}
{\pict\bin3 }}}0a}\emdash\{a\}\cell{\shp{\*\shpinst{\sp{\sn x}}{\shptxt box\par}}{\shprslt x}}
{\upr{x}{\*\ud{end}}}}"#;

#[test]
fn rtf_gives_what_a_word_document_would() {
    reads("letter.doc", RTF, "note|да 予定 α words ét😀|link—{a}|box|end");
    refuses("a.rtf", &RTF[..RTF.len() - 1], "cut short");
    refuses("a.rtf", r"{\rtf1 a}}\par b}", "after its last brace");
    refuses("a.rtf", r"{\rtf1\pc caf\'82}", "code page 437");
    refuses("a.rtf", r"{\rtf1".repeat(2000), "1000 deep");
}

pub const MAIL: &str = "From: ann@example.org\nSubject: =?iso-8859-1?q?caf=E9?=\n\
    Content-Type: multipart/mixed; boundary=A\n\n--A\n\
    Content-Type: multipart/alternative; boundary=B\n\n--B\nContent-Type: text/plain\n\nx\n--B\n\
    Content-Type: text/html; charset=koi8-r\nContent-Transfer-Encoding: quoted-printable\n\n\
    <p>=C4=C1 o=\nne</p>\n--B--\n--A\n\
    Content-Type: text/html; charset=koi8-r; name=\"../a.html\"\nContent-Disposition: attachment\n\
    Content-Transfer-Encoding: quoted-printable\n\n<meta charset=3Dkoi8-r>=C4=C1\n--A\n\
    Content-Type: message/rfc822\n\nSubject: two\n\nthree\n--A\n\
    Content-Type: application/pgp-signature\n\nx\n--A--\n";

#[test]
fn a_mail_is_its_subject_its_body_and_its_attachments() {
    let dir = Sandbox::new();
    dir.write("in/m.eml", MAIL);
    let rows = "file,word,count\nm.eml/message,café,1\nm.eml/message,one,1\nm.eml/message,да,1\n\
                m.eml/a.html,да,1\nm.eml/2.eml,three,1\nm.eml/2.eml,two,1\n";
    for joint in ["then", "| tuplekit"] {
        assert_eq!(
            dir.ok(&format!("tuplekit watch in --once --keep --settle 0s {joint} count")),
            rows
        );
    }
    reads(
        "a.mbox",
        "From a\nSubject: one\n\n>From me\n\nFrom b\nSubject: two\n\n",
        "one|From me|two",
    );
    refuses("a.eml", &MAIL[..MAIL.len() - 60], "cut short");
    refuses("a.eml", "Dear Ann,\n\nhello", "headers");
    refuses("a.eml", b"Subject: a\n\ncaf\xE9", "--encoding");
    refuses("a.eml", "Content-Type: application/pkcs7-mime\n\nx", "encrypted");
    refuses("a.eml", "Content-Type: message/rfc822\n\n".repeat(50_000), "2000 parts");
    refuses("a.eml", "Content-Type: message/rfc822\n\n".repeat(1999) + "Subject: a\n\nb", "nest");
}

pub const XLIFF: &str = r#"<xliff version="1.2"><file><header><note>x</note></header><body>
    <trans-unit><source>O<bpt>&lt;b></bpt>pen<ept>&lt;/b></ept> the<x/>door<ph>x<sub>tip</sub></ph>.</source>
    <seg-source>x</seg-source><target>x</target><alt-trans><source>x</source></alt-trans>
    </trans-unit></body></file></xliff>"#;
pub const PO: &str = "# x\nmsgid \"\"\nmsgstr \"x\"\n\nmsgctxt \"x\"\nmsgid \"A \\\"fi\"\n\"le\\\"\\nhere\"\n\
    msgid_plural \"Files\"\nmsgstr[0] \"x\"\n\"x\"\n\n#~ msgid \"x\"\n";
pub const ASS: &str = "[V4+ Styles]\nFormat: Name\n[Events]\nFormat: Start, End, Text\n\
    Comment: 0,1,x\nDialogue: 0,1,{\\pos(1,2)}Well, o{\\i1}pen\\Nit{\\p1}m 0 0{\\p0}!\n";

#[test]
fn files_for_translators_give_their_source_text() {
    reads("a.xlf", XLIFF, "tip|Open the door.");
    let second = "<xliff><unit><segment><source><pc>one</pc><ph/>two</source><target>x</target>\
                  </segment><ignorable><source>x</source></ignorable></unit></xliff>";
    reads("a.xml", second, "one two");
    reads(
        "a.xml",
        "<a n='x'><b>one</b> <b>t&#119;o <i>and</i> <i>a</i>, b<br/>c</b></a>",
        "one|two and a, b c",
    );
    reads("a.po", PO, "A \"file\"|here|Files");
    reads("a.ass", ASS, "Well, open it!");
    refuses("a.xlf", &XLIFF[..XLIFF.len() - 8], "cut short");
    refuses("a.po", "msgid \"a\"\nmsgstr \"b", "line 2");
    refuses("a.ass", "[Events]\nDialogue: 0,1", "line 2");
}

#[test]
fn a_translator_is_not_paid_for_codes_or_for_what_is_locked() {
    let file = |units: &str| format!("<xliff><file>{units}</file></xliff>");
    let locked = "<group translate='no'><unit><source>x</source></unit><unit translate='yes'>\
                  <source>one<mrk translate='no'>x</mrk>two</source></unit></group>";
    reads("a.xlf", file(locked), "one two");
    let tags = "<source>&lt;a href='<x/>'>o&lt;/a>ne<![CDATA[<br/>caf&eacute; <Enter>]]></source>";
    reads("a.xlf", file(tags), "one café <Enter>");
    reads("a.po", "msgid \"%s<b>o</b>ne%(na\"\n\"me)d{x}two%1$.2f 5%off\"", "one two 5%off");
    reads("a.po", "msgid \"{n, plural, one {file}}\"", "{n, plural, one {file}}");
    reads("a.xml", "<p>un<i>believ</i>able<note>one</note></p>", "unbelievable one");
    reads("a.ttml", "<tt><head><title>x</title></head><p begin='1s'>a<br/>b</p></tt>", "a b");
    reads("a.sbv", "0:00:01.000,0:00:02.000\none\n\n0:00:03.000,0:00:04.000\ntwo\n", "one|two");
}

#[test]
fn styles_hide_what_they_surely_hide() {
    reads("a.html", "<dialog>x</dialog><dialog open>one</dialog>", "one");
    reads("a.html", "<p style=visibility:hidden>x<b style=visibility:visible>one</b>x", "one");
    let page = "<style>/* { */ .a, #b, .tab, .c i {display: none} .tab.on {display: block}
        @media print {.c {display: none}}</style><style media=print>.c {display: none}</style>
        <p class='z a'>x<p id=b>x<p class=c>one<p class='tab on'>two
        <p class=a style=display:block>three";
    reads("a.html", page, "one|two|three");
}

#[test]
fn xml_is_known_by_its_declaration_under_any_name_but_that_of_text() {
    let xml = "<?xml version=\"1.0\"?><root><data name=\"x\"><value>Open it</value></data></root>";
    reads("a.resx", xml, "Open it");
    reads("a", xml, "Open it");
    reads("a.txt", xml, xml);
    reads("a.txlf", "<xliff><source>Open it</source><target>x</target></xliff>", "Open it");
    refuses("a.fodt", "<?xml version=\"1.0\"?><office:document>x</office:document>", "flat XML");
}

#[test]
fn a_saved_page_gives_its_body_alone() {
    let page = "Subject: Exported\nMIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n\
                --b\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n\
                <p class=3Dx>Open i=\nt</p>\n--b\nContent-Type: text/css\n\np { x: y }\n--b--\n";
    reads("a.mht", page, "Open it");
    reads("a.doc", page, "Open it");
}

#[test]
fn captions_that_roll_up_give_each_line_once() {
    let cues = |cues: &[&str]| {
        String::from_iter(cues.iter().map(|cue| format!("00:01.000 --> 00:02.000\n{cue}\n\n")))
    };
    let rolling =
        [" \none<00:01.500><c> two</c>", "one two\n ", "one two\nthree<00:01.500><c> four</c>"];
    reads("a.vtt", cues(&rolling), "one two|three four");
    reads("a.vtt", cues(&["No", "No"]), "No|No");
}
