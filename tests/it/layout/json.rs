//! Records within an object, and within a field.

use super::{expect, refuse};
use crate::common::Sandbox;

const EVENTS: &str = r#"[{"event": "put"}, {"event": "get]}"}, {"event": "put"}]"#;
const COUNT: &str = "count --by event";
const COUNTS: &str = "event,count\nput,2\nget]},1\n";

#[test]
fn an_object_that_wraps_one_list_is_that_list() {
    expect(&format!(r#"{{"Records": {EVENTS}}}"#), "", COUNT, COUNTS);
    expect(&format!("{{\n  \"a\": {{\"b\":\n{EVENTS}\n}}\n}}\n"), "", COUNT, COUNTS);
    expect(r#"{"Records": []}"#, "", COUNT, "event,count\n");
    let dir = Sandbox::new();
    let links = r#"[{"href": "x"}]"#;
    dir.write("in", format!(r#"{{"n": 3, "links": {links}, "data": {EVENTS}, "errors": []}}"#));
    // The head is cut at that limit, and so at each kind of place in the list.
    let limits = (62..84).map(|limit| format!("--max-record {limit}"));
    for options in limits.chain(["", "--from json --fields event"].map(String::from)) {
        let script = format!("TUPLEKIT_BLOCK_SIZE=5 tuplekit {COUNT} {options} < in");
        assert_eq!(dir.ok(&script), COUNTS);
    }
    assert_eq!(dir.ok("tuplekit summarize --sum n < in"), "n_sum\n3\n");
}

#[test]
fn a_record_that_has_a_list_is_a_record() {
    let lines = format!("{{\"data\": {EVENTS}}}\n{{\"event\": \"own\"}}\n");
    let dir = Sandbox::new();
    dir.write("lines", lines);
    assert_eq!(dir.ok(&format!("tuplekit {COUNT} < lines")), "event,count\n,1\nown,1\n");
    expect(&format!(r#"{{"id": 1, "items": {EVENTS}}}"#), "", "count --by id", "id,count\n1,1\n");
    refuse(r#"{"name": "x", "tags": []}"#, COUNT, &["no field `event`"]);
}

#[test]
fn a_field_of_both_the_object_and_its_records_asks_which() {
    let text = r#"{"status": "ok", "data": [{"status": "paid"}, {"status": "open"}]}"#;
    let (own, inner) = ("--from json --fields status", "scheme --from json --field data");
    refuse(text, "count --by status", &[own, inner, "`data.status`"]);
    expect(text, own, "count --by status", "status,count\nok,1\n");
    let dir = Sandbox::new();
    dir.write("in", text);
    let counts = dir.ok(&format!("tuplekit {inner} then count --by data.status < in"));
    assert_eq!(counts, "data.status,count\nopen,1\npaid,1\n");
    expect(&format!("{text}\n{text}\n"), "", "count --by status", "status,count\nok,2\n");
}

#[test]
fn a_damaged_envelope_fails() {
    let whole = format!(r#"{{"data": {EVENTS}, "next": null}}"#);
    for cut in [1, 15, 17, 22] {
        let dir = Sandbox::new();
        dir.write("in", &whole[..whole.len() - cut]);
        for options in ["", "--max-record 50"] {
            let outcome = dir.run(&format!("tuplekit {COUNT} {options} < in")).expect_code(1);
            assert!(!outcome.stderr.contains("--skip-lines"), "{outcome}");
        }
    }
    let two = format!(r#"{{"a": {EVENTS}, "b": [{{"event": 1}}]}}"#);
    refuse(&two, COUNT, &["no field `event`"]);
    refuse(&two, &format!("{COUNT} --max-record 50"), &["two lists"]);
}

#[test]
fn a_field_may_hold_a_record() {
    let dir = Sandbox::new();
    dir.write(
        "in",
        r#"{"log": "starting\n", "stream": "stderr", "time": 1}
{"log": "{\"level\": \"warn\", \"time\": 7}\n", "stream": "stdout", "time": 2}
"#,
    );
    let field = "scheme --field log --bad-rows skip";
    for script in [
        format!("tuplekit {field} < in"),
        format!("TUPLEKIT_BLOCK_SIZE=9 tuplekit scheme < in | tuplekit {field}"),
    ] {
        let outcome = dir.run(&script).expect_code(0).expect_stderr(&["1 bad row", "line 1"]);
        outcome.expect_stdout("level,log.time,stream,time\nwarn,7,stdout,2\n");
    }
    dir.run(&format!("tuplekit {field} < in then summarize --by stream --sum log.time,time"))
        .expect_stdout("stream,log.time_sum,time_sum\nstdout,7,2\n");
    dir.run(&format!("tuplekit {field} < in then count --by levle")).expect_code(1);
    let pairs = "printf 'host,text\\na,n=1\\n' | tuplekit scheme --field text --from logfmt";
    assert_eq!(dir.ok(pairs), "n,host\n1,a\n");
}

#[test]
fn a_lookup_takes_a_key_that_its_first_object_lacks() {
    let dir = Sandbox::new();
    dir.write("prices.json", r#"[{"item": "a"}, {"item": "b", "price": 2}]"#);
    let map = "printf 'item\\nb\\na\\n' | tuplekit map --lookup prices.json --on item --take price";
    assert_eq!(dir.ok(map), "item,price\nb,2\na,\n");
}
