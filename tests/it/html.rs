//! `--to html`: one page that needs nothing else, on which users' text stays text.

use crate::common::Sandbox;
use html5gum::{Token, Tokenizer};

/// A page as an HTML parser sees it.
#[derive(Default)]
struct Parsed {
    /// Each element's name and attributes, as `name=value`.
    elements: Vec<(String, Vec<String>)>,
    /// Each text, with the element that opened last.
    texts: Vec<(String, String)>,
}

impl Parsed {
    fn new(html: &str) -> Self {
        let (mut page, text) =
            (Self::default(), |bytes: &[u8]| String::from_utf8(bytes.into()).unwrap());
        for token in Tokenizer::new(html).flatten() {
            match (token, page.elements.last()) {
                (Token::StartTag(tag), _) => {
                    let pairs =
                        tag.attributes.iter().map(|(name, value)| text(name) + "=" + &text(value));
                    page.elements.push((text(&tag.name), pairs.collect()));
                }
                (Token::String(bytes), Some((name, _))) if !bytes.trim_ascii().is_empty() => {
                    page.texts.push((name.clone(), text(&bytes).trim().to_owned()));
                }
                _ => {}
            }
        }
        page
    }

    fn texts(&self, element: &str) -> Vec<&str> {
        self.texts.iter().filter(|(name, _)| name == element).map(|(_, text)| &**text).collect()
    }

    /// What follows `start` in each attribute of these elements that begins with it.
    fn attributes(&self, element: &str, start: &str) -> Vec<&str> {
        let all = self.elements.iter().filter(|(name, _)| name == element).flat_map(|(_, all)| all);
        all.filter_map(|attribute| attribute.strip_prefix(start)).collect()
    }
}

#[test]
fn counts_are_a_table_with_bars_and_a_section_for_each_file() {
    let dir = Sandbox::new();
    dir.write("a.txt", "x x x x y");
    dir.write("b.txt", "z");
    let html = dir.ok("tuplekit count a.txt b.txt --to html");
    let page = Parsed::new(&html);
    assert_eq!(page.texts("h1"), ["count by word"]);
    assert_eq!(page.texts("h2"), ["a.txt", "b.txt"]);
    assert_eq!(page.texts("td"), ["x", "4", "y", "1", "z", "1"]);
    let bars = page.attributes("div", "style=width:");
    assert_eq!(
        Vec::from_iter(bars.iter().flat_map(|bar| bar.split('%').next())),
        ["100.0", "25.0", "100.0"]
    );
    assert_eq!(page.texts("dd")[..2], ["2 files, 2 lines", "6"]);
    let piped = Parsed::new(&dir.ok("tuplekit split a.txt b.txt | tuplekit count --to html"));
    assert_eq!(
        (piped.texts("td"), &piped.texts("dd")[..2]),
        (page.texts("td"), &page.texts("dd")[..2])
    );
}

#[test]
fn users_text_stays_text() {
    let hostile = "</td></title><script>alert('&amp;')</script><img src=x onerror=\"y\"><!--";
    let (dir, name) = (Sandbox::new(), "<b onclick='x'>.csv");
    let quoted = format!("\"{}\"", hostile.replace('"', "\"\""));
    dir.write(name, format!("t,{quoted}\n1,{quoted}\n61,{quoted}\n"));
    let by = shlex::try_quote(hostile).unwrap();
    for stage in ["scheme".to_owned(), format!("count --by {by} --window 1m --time t")] {
        let page = Parsed::new(&dir.ok(&format!("tuplekit {stage} ./*.csv --to html")));
        assert!(page.texts("td").contains(&hostile) && page.texts("th").contains(&hostile));
        assert!(page.texts("title")[0].contains(hostile));
        for (element, attributes) in &page.elements {
            assert!(!["script", "img", "a", "link", "iframe"].contains(&&**element), "{element}");
            assert!(!attributes.iter().any(|one| one.starts_with("on") || one.starts_with("src")));
        }
    }
}

#[test]
fn it_shows_the_leading_rows_and_says_how_many_it_left_out() {
    let dir = Sandbox::new();
    let page = Parsed::new(&dir.ok("seq 100000 | tuplekit split --to html"));
    assert_eq!(page.texts("td"), Vec::from_iter((1..=500).map(|n| n.to_string())));
    assert_eq!(page.texts("p"), ["The first 500 of 100,000 rows; 99,500 rows left out."]);

    (10..63).for_each(|name| dir.write(format!("d/{name}"), "a b c d e f g h i j k l"));
    let page = Parsed::new(&dir.ok("tuplekit count d --to html"));
    assert_eq!(page.texts("dd")[..2], ["53 files, 53 lines", "636"]);
    assert_eq!((page.texts("h2").len(), page.texts("td").len()), (50, 2 * 500));
    assert_eq!(
        page.texts("p")[49..],
        ["The first 10 of 12 rows; 2 rows left out.", "Left out: 3 more files, with 36 rows."]
    );
}

#[test]
fn windows_are_a_line_for_each_key_above_their_table() {
    let dir = Sandbox::new();
    dir.write("hits.csv", "t,page\n0,1\n0,1\n60,1\n120,1\n0,2\n180,2\n");
    for reading in ["", "scheme --skip-lines 1 --delimiter , --fields t,page:int then"] {
        let script =
            format!("tuplekit {reading} count --by page --window 1m --time t --to html < hits.csv");
        let html = dir.ok(&script);
        assert!(html.find("<svg").unwrap() < html.find("<table").unwrap());
        let page = Parsed::new(&html);
        assert_eq!(page.texts("bdi"), ["1", "2"]);
        // The drawing is 600 by 180, with 2 at the top. No line crosses a window that has no row.
        assert_eq!(page.attributes("path", "d="), ["M0 90h.01M600 90h.01", "M0 0 200 90 400 90"]);
    }
}

#[test]
fn a_file_that_fails_is_not_on_the_page_and_others_are_finished_once_it_is_written() {
    let dir = Sandbox::new();
    dir.write("source/bad", [&"word ".repeat(100).into_bytes()[..], b"\xff"].concat());
    dir.write("source/good", "fine");
    let script =
        "TUPLEKIT_BLOCK_SIZE=64 tuplekit watch source --once --settle 0s then split --to html";
    dir.run(&format!("{script} > /dev/full")).expect_code(3);
    assert!(dir.exists("source/good"));
    dir.ok("mv failed/bad source");
    assert_eq!(Parsed::new(&dir.run(script).expect_code(1).stdout).texts("td"), ["fine"]);
    assert_eq!(dir.list("finished"), ["good"]);
}

#[test]
fn out_writes_a_page_for_each_file_and_knows_a_replay() {
    let dir = Sandbox::new();
    for _ in 0..2 {
        dir.write("source/a.txt", "w");
        dir.write("source/empty", "");
        // The page that is replayed was made at another time.
        dir.run("sed -i '/>Made</s/20/19/' r/*.html");
        dir.ok("rm -rf finished; tuplekit watch source --once --settle 0s then count --to html --out r");
    }
    assert_eq!(dir.tree("r"), ["a.txt.html", "empty.html"]);
    assert_eq!(Parsed::new(&dir.read("r/a.txt.html")).texts("td"), ["w", "1"]);
    assert_eq!(Parsed::new(&dir.read("r/empty.html")).texts("p"), ["No rows."]);
}

#[test]
fn running_totals_give_their_last_state() {
    let page = Parsed::new(&Sandbox::new().ok("echo b a b | tuplekit count --every 1ms --to html"));
    assert_eq!(page.texts("td"), ["b", "2", "a", "1"]);
}

#[test]
fn a_page_that_would_never_be_written_is_a_usage_error() {
    let dir = Sandbox::new();
    dir.write("source/a.txt", "w");
    dir.run("tuplekit watch source then count --to html").expect_code(2).expect_stderr(&["--out"]);
    assert_eq!(dir.tree("."), ["source/a.txt"]);
}

#[test]
fn measures_are_one_table_and_counts_have_bars_beside_later_columns() {
    let dir = Sandbox::new();
    (0..60).for_each(|number| dir.write(format!("in/{number}"), "a a b"));
    let html = dir.ok("tuplekit measure in --to html");
    assert_eq!((html.matches("<table>").count(), html.matches("<tr><td").count()), (1, 60));
    let html = dir.ok("tuplekit count in/0 --with share --to html");
    assert!(html.contains("width:100.0%") && html.contains("width:50.0%"), "{html}");
}

#[test]
fn it_says_what_went_in_and_what_failed_wherever_the_stages_run() {
    let dir = Sandbox::new();
    dir.copy_in("tests/scripts/spark_stand_in.py", "stand-in/spark-submit");
    dir.ok("chmod +x stand-in/*");
    let summarize = "summarize --total --by city --count --sum paid";
    for command in [
        format!("{summarize} in"),
        format!("watch in --once --settle 0s then {summarize}"),
        format!("watch in --once --settle 0s | tuplekit {summarize}"),
        format!("{summarize} in | tuplekit sort --by city"),
        format!("filter --where 'paid > 0' in | tuplekit {summarize}"),
        format!("scheme in | tuplekit {summarize}"),
        format!("submit -- {summarize} in"),
        "submit -- summarize --by city --count --sum paid in".to_owned(),
    ] {
        dir.ok("rm -rf finished failed");
        dir.write("in/a.csv", "city,paid\nBonn,1200.5\nUlm,0.25\n");
        dir.write("in/b.csv", "city,paid\nBonn,1\n");
        dir.write("in/c.csv", "city,paid\nBonn,7\nUlm,<i>\n");
        let run = dir.run(&format!(
            "PATH=$PWD/stand-in:$PATH; tuplekit {command} --to html --title '<March>'"
        ));
        let page = Parsed::new(&run.expect_code(1).stdout);
        assert_eq!(page.texts("h1"), ["<March>"]);
        assert_eq!(page.texts("dd")[..3], ["2 files, 3 rows", "3", "1,201.75"], "{command}");
        assert!(page.texts("dd")[3].ends_with(" UTC"));
        assert!(page.texts("code")[0].ends_with("--to html --title '<March>'"));
        assert_eq!(page.texts("strong"), ["1 file failed, and is not counted here"], "{command}");
        let [failure] = page.texts("li")[..] else { panic!("{command}: {:?}", page.texts("li")) };
        assert!(failure.contains("c.csv: line 3") && failure.contains("`<i>`"), "{failure}");
    }
}

#[test]
fn a_report_of_a_piped_total_has_the_account_of_the_first_process() {
    let dir = Sandbox::new();
    dir.write("in/a.txt", "x y\nx\n");
    dir.write("in/b.txt", b"\xff");
    dir.run("tuplekit count --total in | tuplekit sort --by word --to html --out r");
    let page = Parsed::new(&dir.read("r/total.html"));
    assert_eq!(page.texts("dd")[..2], ["1 file, 2 lines", "3"]);
    assert!(matches!(page.texts("li")[..], [failure] if failure.contains("b.txt")));
}

#[test]
fn it_says_so_when_no_file_could_be_read() {
    let dir = Sandbox::new();
    dir.write("bad.txt", b"\xff");
    let page = Parsed::new(&dir.run("tuplekit measure bad.txt --to html").expect_code(1).stdout);
    assert_eq!(page.texts("dd")[0], "0 files");
    assert_eq!(page.texts("strong"), ["1 file failed, and is not counted here"]);
}

#[test]
fn figures_are_rounded_and_keys_are_not() {
    let dir = Sandbox::new();
    dir.write("a.csv", "year,x\n2026.125,1234567.005\n2027,0.00012345\n2028,-9.999\n2029,3\n");
    let command = "scheme --from csv --fields year:float,x then summarize --by year --sum x";
    let page = Parsed::new(&dir.ok(&format!("tuplekit {command} --to html < a.csv")));
    assert_eq!(page.texts("td"), ["2026.125", "2027", "2028", "2029", "3.00"]);
    assert_eq!(page.texts("span")[1..4], ["1,234,567.01", "0.000123", "-10.00"]);
    assert_eq!(page.attributes("span", "title=")[..2], ["1234560.00612345", "1234567.005"]);
}

#[test]
fn bars_are_on_the_column_that_the_rows_are_ordered_by() {
    let dir = Sandbox::new();
    dir.write("a.csv", "k,x\na,4\na,4\nb,1\n");
    let command = "summarize --by k --count --mean x a.csv | tuplekit sort -r --by x_mean";
    let html = dir.ok(&format!("tuplekit {command} --to html"));
    assert!(html.contains("width:25.0%") && !html.contains("width:50.0%"), "{html}");
}

#[test]
fn windows_that_overlap_have_no_total() {
    let dir = Sandbox::new();
    dir.write("a.csv", "t,k\n0,a\n60,a\n");
    for (window, has_total) in [("1m", true), ("2m/1m", false)] {
        let html =
            dir.ok(&format!("tuplekit count --by k --window {window} --time t a.csv --to html"));
        assert_eq!(html.contains("Total"), has_total, "{html}");
    }
}

#[test]
fn amounts_in_several_currencies_have_no_total() {
    let dir = Sandbox::new();
    dir.write("dollars.csv", "k,price\na,$5\n");
    dir.write("euros.csv", "k,price\nb,7 €\n");
    dir.write("more.csv", "k,price\nc,EUR 2\n");
    for (command, has_total) in [
        ("summarize --sum price euros.csv more.csv", true),
        ("summarize --sum price dollars.csv euros.csv", false),
        (
            "summarize --by k --sum price dollars.csv euros.csv | tuplekit sort --total --by k",
            false,
        ),
        ("summarize --total --by k --sum price --any-currency *.csv", false),
        ("scheme --any-currency *.csv | tuplekit summarize --total --by k --sum price", false),
    ] {
        let html = dir.ok(&format!("tuplekit {command} --to html"));
        assert_eq!(html.contains("Total"), has_total, "{command}: {html}");
    }
}

#[test]
fn the_keys_that_a_removal_changed_have_no_total() {
    let dir = Sandbox::new();
    dir.write("in/a.csv", "k\na\nb\n");
    dir.write("in/b.csv", "k\na\nb\nc\n");
    dir.ok("tuplekit watch in --once --settle 0 then count --by k --state s");
    assert!(dir.ok("tuplekit ledger s --totals --to html").contains("Total count"));
    assert!(!dir.ok("tuplekit ledger s --remove a.csv --to html").contains("Total"));
}

#[test]
fn it_gives_no_secret_away() {
    let dir = Sandbox::new();
    dir.write("in/a.txt", "w");
    let html = dir.ok("tuplekit pipe in -- env KEY=hunter2 cat then count --to html");
    assert_eq!(
        Parsed::new(&html).texts("code"),
        ["tuplekit pipe in -- env … then count --to html"]
    );
    assert!(!dir.ok("tuplekit filter --where line!=password=x2 in --to html").contains("x2 "));

    dir.write("in/b.txt", b"\xff");
    dir.run("chmod 600 in/b.txt; tuplekit count --total in --to html --out r").expect_code(1);
    assert_eq!(dir.ok("stat -c %a r/total.html"), "600\n");
}

#[test]
fn it_says_when_a_total_is_of_the_leaders_and_what_earlier_processes_did() {
    let dir = Sandbox::new();
    dir.write("a.txt", "x x y");
    for stages in ["--top 1", "--min-count 2", "then sort -r --by count --top 1"] {
        let page = Parsed::new(&dir.ok(&format!("tuplekit count a.txt {stages} --to html")));
        assert!(page.texts("dt").contains(&"Total count of the leading rows only"), "{stages}");
    }
    let first = "tuplekit pipe a.txt -- env KEY=hush cat then filter --where 'line != y'";
    let page = Parsed::new(&dir.ok(&format!("{first} | tuplekit count --to html")));
    assert!(page.texts("dt").contains(&"Total count"));
    assert_eq!(
        page.texts("code")[1],
        "tuplekit pipe -- env … | tuplekit filter --where 'line != y'"
    );
}
