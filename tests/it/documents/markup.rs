//! `--markup`.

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
fn markup_is_kept_with_one_note_unless_a_choice_is_made() {
    let dir = Sandbox::new();
    dir.write("in/a.md", "[a](b)");
    dir.write("in/b.html", "<c>");
    let noted = dir.run("tuplekit split in").expect_code(0).expect_stdout("a\nb\nc\n");
    let noted = noted.expect_stderr(&["in/a.md", "--markup strip", "--markup keep"]);
    assert_eq!(noted.stderr.lines().count(), 1);
    assert_eq!(dir.ok("tuplekit split in --markup keep"), "a\nb\nc\n");
    dir.write("letter.doc", r"{\rtf1 a}");
    dir.run("tuplekit split letter.doc --markup strip")
        .expect_stdout("rtf1\na\n")
        .expect_stderr(&["RTF", "--convert"]);
}
