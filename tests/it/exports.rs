//! Tables, JSON and logs as other programs export them. Each message's advice is followed.

use crate::common::Sandbox;

const SUM: &str = "summarize --by k --sum v";
const SUMS: &str = "k,v_sum\na,4\nb,2\n";

/// Read with `options`, the text gives `expected` in one stage, chained and piped, at any block size.
#[track_caller]
fn expect(text: &str, options: &str, stage: &str, expected: &str) {
    let dir = Sandbox::new();
    dir.write("in", text);
    for size in [1, 7, 65536] {
        for script in [
            format!("tuplekit {stage} {options} -j 3 < in"),
            format!("tuplekit scheme {options} then {stage} < in"),
            format!("tuplekit scheme {options} < in | tuplekit {stage}"),
        ] {
            assert_eq!(dir.ok(&format!("export TUPLEKIT_BLOCK_SIZE={size}; {script}")), expected);
        }
    }
}

/// The text is refused with a message that has these words.
#[track_caller]
fn refuse(text: &str, stage: &str, words: &str) {
    let dir = Sandbox::new();
    dir.write("in", text);
    for size in [1, 7, 65536] {
        let outcome = dir.run(&format!("TUPLEKIT_BLOCK_SIZE={size} tuplekit {stage} -j 3 < in"));
        outcome.expect_code(1).expect_stderr(&[words]);
    }
}

/// The text is refused with a message that names `options`, and those give the sums.
#[track_caller]
fn follow(text: &str, options: &str) {
    refuse(text, SUM, options);
    expect(text, options, SUM, SUMS);
}

#[test]
fn stray_quotes_between_tabs_are_ambiguous_whether_or_not_their_column_is_used() {
    let text = "k\tv\tnote\na\t1\t\"Untitled\nb\t2\tx\na\t3\t24\"\n";
    follow(text, "--quotes none");
    refuse(text, "count --by note --bad-rows skip", "--quotes csv");
    expect(text, "--quotes csv", SUM, "k,v_sum\na,1\n");
    expect("k\tv\tnote\na\t4\t\"one\ntwo\"\nb\t2\tx\n", "", SUM, SUMS);
}

#[test]
fn backslashes_escape_quotes_and_a_skipped_row_counts_each_line() {
    let text = "k,v,item\na,1,\"pipe 3\\\"\"\nb,2,\\N\na,3,\"c\\\\\"\n";
    follow(text, "--quotes backslash");
    let items = "k,v,item\na,1,\"pipe 3\"\"\"\nb,2,\na,3,c\\\n";
    expect(text, "--quotes backslash", "filter --where 'v > 0'", items);
    let dir = Sandbox::new();
    dir.write("in", format!("{text}b,9,x\n"));
    let outcome = dir.run(&format!("tuplekit {SUM} --bad-rows skip < in"));
    outcome.expect_stdout("k,v_sum\nb,9\n").expect_stderr(&["3 bad rows"]);
}

#[test]
fn commas_and_semicolons_that_both_fit_are_ambiguous() {
    follow("k;v;Weight, kg, net, dry\na;4;1,5,6,7\nb;2;1,5,6,7\n", "--delimiter ';'");
    expect("k,v,x;y\na,4,1;2\nb,2,3\n", "", SUM, SUMS);
}

#[test]
fn a_header_that_ends_with_a_separator_may_have_an_unnamed_column() {
    expect("k,v,\na,4,x\nb,2,\n", "", "count --by column3", "column3,count\n,1\nx,1\n");
    let late = "k,v,\na,4,\nb,2,x\n";
    refuse(late, SUM, "`column3`");
    expect(late, "--delimiter , --fields k,v,column3", SUM, SUMS);
    refuse("k,v,,\na,b,c,d\n", "scheme", "`column4`");
}

#[test]
fn short_rows_nulls_and_comments_have_options() {
    follow("k,v,note\na,4\nb,2,x\nb\n", "--pad");
    follow("k,v\na,4\nb,nil\nb,2\n", "--null 'nil'");
    expect("k,v\na,4\nb,-\nb,NULL\nb,2\n", "--null - --null NULL", SUM, SUMS);
    follow("# made by \"x\nk,v,n\na,4,\"\n#kept\"\n# a,\"9,\nb,2,\n", "--comment '#'");
    follow("k,v\n# note\na,4\nb,2\n", "--comment '#'");
}

#[test]
fn amounts_are_numbers_in_one_currency() {
    for options in ["", "--money"] {
        expect("k,v\na,\"$1,200.00\"\na,(1196.00)\nb,USD 32\nb,30.00-\n", options, SUM, SUMS);
    }
    expect("k;v\na;1.004,00 €\na;-€1.000\nb;EUR 2\n", "--money --decimal-comma", SUM, SUMS);
    refuse("k,v\na,$4\nb,2\nb,€2\n", &format!("{SUM} --money"), "line 4");
    expect("k,v\na,５\na,−1\nb,2\n", "", SUM, SUMS);
}

#[test]
fn a_code_that_begins_like_a_currency_stays_a_key() {
    let stages = "map --money --set 'r = p * 2' then summarize --by k --sum r";
    let table = "printf 'k,p\\nCAD100,$1\\nPEN200,USD 2\\n'";
    assert_eq!(
        Sandbox::new().ok(&format!("{table} | tuplekit {stages}")),
        "k,r_sum\nCAD100,2\nPEN200,4\n"
    );
}

#[test]
fn a_grouped_number_that_was_passed_on_unread_is_not_misread() {
    let dir = Sandbox::new();
    dir.write("a", "q;v;n\n1,125;1.200;3\n2;3.400;4\n");
    for first in ["filter --where 'q > 0'", "sort --by q"] {
        for joint in ["then", "| tuplekit"] {
            let run =
                |last| dir.run(&format!("< a tuplekit {first} --decimal-comma {joint} {last}"));
            run("summarize --sum v").expect_stdout("v_sum\n4600\n");
            run("map --set 'w = v + 1' --select w").expect_stdout("w\n1201\n3401\n");
            run("filter --if 'v > 2000' then map --select n").expect_stdout("n\n4\n");
            run("map --set 'h = n / 8 + 1' then summarize --sum q,n,h")
                .expect_stdout("q_sum,n_sum,h_sum\n3.125,7,2.875\n");
            let advised = format!(
                "< a tuplekit scheme --decimal-comma then {first} {joint} summarize --sum v"
            );
            assert_eq!(dir.ok(&advised), "v_sum\n4600\n");
        }
    }
}

#[test]
fn stray_quotes_are_noticed_among_comments_and_short_rows() {
    refuse(
        "a\tb\n1\t\"Untitled\n#c\n2\tx\n3\t24\"\n",
        "summarize --count --comment '#'",
        "--quotes",
    );
    refuse("a\tb\tc\n1\t\"Untitled\tz\n2\tx\n3\t24\"\tz\n", "summarize --count --pad", "--quotes");
}

#[test]
fn commas_are_ambiguous_beside_tabs_and_bars_too() {
    for (separator, option) in [("\t", "--delimiter tab"), ("|", "--delimiter '|'")] {
        let text = format!("a, b{separator}c, d\n1,5{separator}19,90\n");
        refuse(&text, "scheme", option);
        expect(
            &text,
            &format!("{option} --decimal-comma"),
            "summarize --sum '\"c, d\"'",
            "\"c, d_sum\"\n19.9\n",
        );
    }
}

#[test]
fn a_spreadsheets_day_number_is_not_taken_for_seconds() {
    let day =
        |time| format!("printf 't\\n46052\\n' | tuplekit map --set \"t = strftime({time}, '%F')\"");
    let (dir, advised) = (Sandbox::new(), "strptime(t, 'excel')");
    dir.run(&day("t")).expect_code(1).expect_stderr(&[advised]);
    assert_eq!(dir.ok(&day(advised)), "t\n2026-01-30\n");
}

#[test]
fn a_name_with_a_comma_is_quoted() {
    let text = "\"x, y\",v\na,4\n";
    expect(text, "", "summarize --by '\"x, y\"' --sum v", "\"x, y\",v_sum\na,4\n");
    expect(text, "", "count --by '\"x, y\",v'", "\"x, y\",v,count\na,4,1\n");
}

#[test]
fn json_may_be_a_list_or_spread_over_lines() {
    let list = r#"[{"k":"a","v":4,"x":"}]"},{"v":2,"k":"b"}]"#;
    expect(list, "", SUM, SUMS);
    expect("{\n  \"k\": \"a\",\n  \"v\": 4\n}\n{\n  \"k\": \"b\",\n  \"v\": 2\n}\n", "", SUM, SUMS);
    follow("{\"k\":\"a\",\"v\":4}\n{\n\"k\":\"b\",\"v\":2}\n", "--from json");
    refuse(list.trim_end_matches(']'), SUM, "cut short");
    refuse(list, "scheme --fields k,v", "--from json");
    refuse("{\"k\": \"a\"}\n", "scheme --fields k,v", "--from json");
    expect(list, "--from json --fields k,v", SUM, SUMS);
}

#[test]
fn a_named_key_is_found_in_any_record_and_its_exact_spelling_wins() {
    let dir = Sandbox::new();
    dir.write("in", "{\"x\":1}\n{\"ID\":2,\"id\":1}\n{\"Id\":1}\n");
    for size in [1, 65536] {
        let script = format!("TUPLEKIT_BLOCK_SIZE={size} tuplekit count --by id -j 3 < in");
        assert_eq!(dir.ok(&script), "id,count\n1,2\n,1\n");
    }
    refuse("{\"x\":1}\n{\"y\":1}\n", "count --by id", "no later record");
}

#[test]
fn logfmt_is_read_when_it_is_named() {
    follow("k=a v=4 msg=\"x \\\"y\\\"\"\nv=2 k=b msg=\n", "--from logfmt");
}

#[test]
fn access_logs_have_three_forms() {
    let entry = "- - [07/Jun/2017:15:41:46 +0200] \"GET /a?b=1 HTTP/1.1\" 200";
    let log = format!("::1 {entry} -\nw.example:80 192.0.2.7 {entry} 5 \"-\" \"curl 8\" 0.1\n");
    let parts = "2017-06-07T15:41:46+02:00,GET,/a,b=1,HTTP/1.1,200";
    let expected = format!(
        "host,address,user,time,method,path,query,protocol,status,bytes,referrer,agent,rest\n\
         ,::1,,{parts},,,,\nw.example:80,192.0.2.7,,{parts},5,,curl 8,0.1\n"
    );
    refuse(&log, "count --by status", "--from access-log");
    expect(&log, "--from access-log", "filter --where 'status = 200'", &expected);
    let example =
        concat!("scheme --def '", env!("CARGO_MANIFEST_DIR"), "/examples/combined-log.toml'");
    refuse(&log, example, "every row is bad");
}

#[test]
fn a_hole_before_the_first_line_is_passed_over() {
    expect(&format!("{}k,v\na,4\nb,2\n", "\0".repeat(600)), "", SUM, SUMS);
    refuse(&"\0".repeat(600), SUM, "NUL");
}

#[test]
fn a_row_is_checked_in_the_columns_that_are_not_used() {
    let count = "count --by k";
    refuse("k,v\na,1\nb,\"x\"y\n", count, "closing quote");
    refuse("k,v\na,1,2\nb\n", count, "line 2");
    refuse("a 1 2\nb 1 2-3\n", "count --by k --fields k,u:int,v:int", "2-3");
    refuse("{\"k\":1,\"v\":1}\n{\"k\":1,\"v\":01}\n", count, "line 2");
}
