//! `scheme`: each way of naming fields, and what becomes of bad rows.

use crate::common::{Sandbox, csv_rows};

const SENSOR_LINE: &str = "16 91 16777216 0 17 6 7 15 41 46 535 6.158485 1.813451 0.000000 \
    -1068 8496 13572 28 276 0 1597 100 0 1496821304 436028";

fn with_sensor_definition() -> Sandbox {
    let dir = Sandbox::new();
    dir.copy_in("examples/sensor.toml", "sensor.toml");
    dir
}

#[test]
fn the_sensor_line_keeps_its_values_as_typed() {
    let dir = with_sensor_definition();
    dir.write("log", SENSOR_LINE);
    assert_eq!(
        dir.ok("tuplekit scheme --def sensor.toml --select x,y,z < log"),
        "x,y,z\n6.158485,1.813451,0.000000\n"
    );
    let rows = csv_rows(&dir.ok("tuplekit scheme --def sensor.toml < log"));
    assert_eq!(rows[1].join(" "), SENSOR_LINE);
    assert_eq!(
        [&rows[0][2], &rows[0][20], &rows[0][24]],
        ["uwb_id", "heart_rate", "server_accept_time_n"]
    );
}

#[test]
fn sensor_lines_of_24_or_26_columns_are_skipped_counted_and_kept() {
    let dir = with_sensor_definition();
    let (short, long) = (SENSOR_LINE.rsplit_once(' ').unwrap().0, &format!("{SENSOR_LINE} 7"));
    dir.write("log", [SENSOR_LINE, short, SENSOR_LINE, long, ""].join("\n"));
    let script = "tuplekit scheme --def sensor.toml --select x --rejects rejects.csv log";
    dir.run(script)
        .expect_code(0)
        .expect_stdout("file,x\nlog,6.158485\nlog,6.158485\n")
        .expect_stderr(&["2 bad rows", "line 2", "24", "25"]);

    let rejects = csv_rows(&dir.read("rejects.csv"));
    assert_eq!(rejects.len(), 3);
    assert_eq!(rejects[0][..3], ["file", "line", "cause"]);
    for (row, (line, columns, text)) in
        rejects[1..].iter().zip([("2", "24", short), ("4", "26", long)])
    {
        assert_eq!([&row[0], &row[1], &row[3]], ["log", line, text]);
        assert!(row[2].contains(columns), "{row:?}");
    }

    dir.run(script).expect_code(0);
    assert_eq!(csv_rows(&dir.read("rejects.csv")), [&rejects[..], &rejects[1..]].concat());
}

#[test]
fn an_option_on_the_command_line_overrides_the_definition() {
    let dir = with_sensor_definition();
    dir.write("log", format!("{SENSOR_LINE}\n1 2 3\n"));
    dir.run("tuplekit scheme --def sensor.toml --bad-rows fail log")
        .expect_code(1)
        .expect_stderr(&["line 2"]);
}

#[test]
fn a_definition_takes_the_long_options_as_keys() {
    let dir = Sandbox::new();
    dir.write(
        "def.toml",
        r#"fields = ["id", "price:float", "note"]
           delimiter = ";"
           skip-lines = 1
           decimal-comma = true
           select = ["price", "id"]"#,
    );
    dir.write("in", "Prices\na;1,5;x\nb;2,25;y\n");
    assert_eq!(
        dir.ok("tuplekit scheme --def def.toml < in then summarize --sum price"),
        "price_sum\n3.75\n"
    );
    assert!(dir.ok("tuplekit scheme --def def.toml < in").starts_with("price,id\n"));
}

#[test]
fn a_faulty_definition_is_a_usage_error() {
    let dir = Sandbox::new();
    for (text, words) in [
        ("feilds = [\"a\"]", &["feilds", "fields"][..]),
        ("fields = [\"a\"]\nskip-lines = ]", &["line 2"]),
        ("fields = [\"a:money\"]", &["money", "float"]),
    ] {
        dir.write("def.toml", text);
        dir.run("tuplekit scheme --def def.toml")
            .expect_code(2)
            .expect_stderr(&["def.toml"])
            .expect_stderr(words);
    }
    dir.run("tuplekit scheme --def missing.toml").expect_code(2).expect_stderr(&["missing.toml"]);
}

#[test]
fn the_header_tells_the_separator() {
    let dir = Sandbox::new();
    for text in ["a,b\n1,x y\n", "a\tb\n1\tx y\n", "a;b\n1;x y\n", "{\"a\": 1, \"b\": \"x y\"}\n"] {
        dir.write("in", text);
        assert_eq!(dir.ok("tuplekit scheme < in"), "a,b\n1,x y\n", "{text:?}");
    }
    dir.write("in", "\"last, first, middle\";age\nA, B, C;4\n");
    assert_eq!(dir.ok("tuplekit scheme --select age < in"), "age\n4\n");
}

#[test]
fn a_stated_format_overrides_the_header() {
    let dir = Sandbox::new();
    dir.write("in", "a,b,c\td\n1,2,3\t4\n");
    assert_eq!(dir.ok("tuplekit scheme --from tsv --select d < in"), "d\n4\n");
    assert_eq!(dir.ok("tuplekit scheme --from csv --select a < in"), "a\n1\n");
}

#[test]
fn fields_are_cut_at_runs_of_blanks_or_at_a_delimiter() {
    let dir = Sandbox::new();
    dir.write("blanks", "  a \t 1.50   3\nb\t-2e3\t4  \n");
    assert_eq!(
        dir.ok("tuplekit scheme --fields id,x:float,n:int < blanks"),
        "id,x,n\na,1.50,3\nb,-2e3,4\n"
    );
    dir.write("bars", "a b|\"c|\"\"d\"\"\"\n|e\n");
    assert_eq!(
        dir.ok("tuplekit scheme --fields p,q --delimiter '|' < bars"),
        "p,q\na b,\"c|\"\"d\"\"\"\n,e\n"
    );
}

#[test]
fn declared_numbers_are_json_numbers() {
    let dir = Sandbox::new();
    dir.write("in", "007,+007,.5\n008,,1.\n");
    let output = dir.ok("tuplekit scheme --fields id,n:int,x:float --delimiter , --to jsonl < in");
    let rows: Vec<serde_json::Value> =
        output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(rows[0], serde_json::json!({"id": "007", "n": 7, "x": 0.5}));
    assert!(rows[1]["n"].is_null() && rows[1]["x"].as_f64() == Some(1.0), "{output}");
}

#[test]
fn a_regex_gives_a_field_for_each_named_group() {
    let dir = Sandbox::new();
    dir.write("in", "12:00 WARN disk, full\n12:01 up\n");
    let scheme =
        r"tuplekit scheme --regex '^(\d+):(?<minute>\d+) (?:(?P<level>[A-Z]+) )?(?<text>.*)'";
    assert_eq!(
        dir.ok(&format!("{scheme} < in")),
        "minute,level,text\n00,WARN,\"disk, full\"\n01,,up\n"
    );
    dir.write("in", "12:00 up\nrubbish\n");
    dir.run(&format!("{scheme} in")).expect_code(1).expect_stderr(&["line 2", "match"]);
    dir.run("tuplekit scheme --regex '(a)' in").expect_code(2).expect_stderr(&["named"]);
    dir.run("tuplekit scheme --regex '(?<a>' in").expect_code(2);
}

#[test]
fn nested_json_keys_are_joined_by_dots() {
    let dir = Sandbox::new();
    dir.write(
        "in",
        r#"{"id": 12345678901234567890123, "user": {"name": "Zo\u00eb", "geo": {"lat": 1.50}}, "ok": true}
           {"ok": null, "user": {"name": "a\"b"}, "id": 2}"#,
    );
    assert_eq!(
        dir.ok("tuplekit scheme < in"),
        "id,user.name,user.geo.lat,ok\n12345678901234567890123,Zoë,1.50,true\n2,\"a\"\"b\",,\n"
    );
    assert_eq!(
        dir.ok("tuplekit scheme --from jsonl --fields user.geo.lat:float,ok < in"),
        "user.geo.lat,ok\n1.50,true\n,\n"
    );
}

#[test]
fn a_later_json_key_is_reported() {
    let dir = Sandbox::new();
    dir.write("in", "{\"a\": 1}\n{\"a\": 2, \"surprise\": 3}\n");
    dir.run("tuplekit scheme < in")
        .expect_code(0)
        .expect_stdout("a\n1\n2\n")
        .expect_stderr(&["surprise", "--fields"]);
}

#[test]
fn a_bad_row_fails_its_file_alone_with_the_place_the_cause_and_the_remedies() {
    let dir = Sandbox::new();
    dir.write("good", "a 1\n");
    for (row, cause) in
        [("b 1.5", "1.5"), ("b many", "many"), ("b", "1 field"), ("b 1 2", "3 fields")]
    {
        dir.write("bad", format!("b 5\n\n{row}\n"));
        dir.run("tuplekit scheme --fields k,n:int bad good then summarize --total --sum n")
            .expect_code(1)
            .expect_stdout("n_sum\n1\n")
            .expect_stderr(&["scheme", "bad", "line 3", cause, "--bad-rows skip", "--rejects"]);
    }
}

#[test]
fn a_value_of_the_wrong_type_is_bad_whether_piped_or_chained() {
    let dir = Sandbox::new();
    dir.write("in", "a 1\nb oops\n");
    for joint in ["then", "| tuplekit"] {
        dir.run(&format!(
            "tuplekit scheme --fields k,n:int --bad-rows skip - < in {joint} count --by k"
        ))
        .expect_stdout("k,count\na,1\n")
        .expect_stderr(&["oops"]);
    }
}

#[test]
fn a_file_of_only_bad_rows_fails_even_when_they_are_skipped() {
    let dir = with_sensor_definition();
    dir.write("inbox/letter.txt", "Dear all,\nthis is no log.\n");
    dir.write("inbox/log.txt", SENSOR_LINE);
    dir.write("inbox/quiet.txt", "");
    dir.run("tuplekit watch inbox --once --settle 0s then scheme --def sensor.toml --select x")
        .expect_code(1)
        .expect_stderr(&["letter.txt", "every row"]);
    assert_eq!(dir.list("finished"), ["log.txt", "quiet.txt"]);
    assert_eq!(dir.list("failed"), ["letter.txt", "letter.txt.error"]);
}

#[test]
fn a_file_is_not_finished_unless_its_rejects_are_kept() {
    let dir = Sandbox::new();
    dir.write("inbox/log", "1\nx\n");
    dir.run(
        "tuplekit watch inbox --once --settle 0s then scheme --fields n:int --rejects /dev/full",
    )
    .expect_code(3)
    .expect_stderr(&["space"]);
    assert_eq!(dir.list("inbox"), ["log"]);
}

#[test]
fn an_unknown_field_is_answered_with_the_nearest() {
    let dir = with_sensor_definition();
    dir.run("tuplekit scheme --def sensor.toml --select heartrate")
        .expect_code(2)
        .expect_stderr(&["heartrate", "heart_rate", "uwb_id"]);
    dir.write("in.csv", "name,city\nann,Oslo\n");
    dir.run("tuplekit count --by ctiy in.csv")
        .expect_code(1)
        .expect_stderr(&["ctiy", "city", "name"]);
}

#[test]
fn any_stage_that_names_a_field_reads_a_table() {
    let dir = Sandbox::new();
    dir.write("in", "Staff\nname;city\nann;Oslo\nbroken\nbob;Oslo\n");
    dir.run("tuplekit count --by city --skip-lines 1 --bad-rows skip < in")
        .expect_code(0)
        .expect_stdout("city,count\nOslo,2\n")
        .expect_stderr(&["line 4"]);
}

/// A table with quotes, separators and line breaks in its cells, and the rows that it holds.
fn awkward_table(seed: u64) -> (Vec<u8>, Vec<Vec<String>>) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut cell = || {
        let pieces = ["\"", ",", "\n", "\n\n", "\"\n", "é", "word", " "];
        let inside: String =
            (0..rng.usize(..6)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        format!("<{inside}>")
    };
    let mut rows = vec![["id", "a", "b"].map(String::from).to_vec()];
    rows.extend((0..150).map(|id| vec![id.to_string(), cell(), cell()]));
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter().for_each(|row| writer.write_record(row).unwrap());
    (writer.into_inner().unwrap(), rows)
}

#[test]
fn a_quoted_cell_survives_being_cut_between_tasks_and_frames() {
    let dir = Sandbox::new();
    for (seed, size) in (0..).zip([1, 2, 3, 7, 16, 61, 1000]) {
        let (table, rows) = awkward_table(seed);
        dir.write("in/lf.csv", &table);
        dir.write("crlf.csv", String::from_utf8(table).unwrap().replace('\n', "\r\n"));
        let run =
            |script| csv_rows(&dir.ok(&format!("export TUPLEKIT_BLOCK_SIZE={size}; {script}")));
        assert_eq!(run("tuplekit scheme -j 4 < in/lf.csv"), rows, "blocks of {size}");
        assert_eq!(run("tuplekit scheme -j 3 < crlf.csv"), rows, "blocks of {size}");
        let framed = run("tuplekit watch in --once --keep --settle 0s | tuplekit scheme -j 4");
        assert_eq!(
            framed.iter().map(|row| &row[1..]).collect::<Vec<_>>(),
            rows,
            "blocks of {size}"
        );
    }
}

#[test]
fn lines_are_numbered_as_in_the_file_wherever_it_is_cut() {
    let dir = Sandbox::new();
    dir.write(
        "in",
        format!("a,b\r\n{}short\r\n1,2\r\nshort\r\n", "1,\"x\r\ny\"\r\n\r\n".repeat(100)),
    );
    for size in [1, 5, 64, 100_000] {
        let scheme = format!("TUPLEKIT_BLOCK_SIZE={size} tuplekit scheme -j 4 in");
        dir.run(&scheme).expect_code(1).expect_stderr(&["line 302"]);
        dir.run(&format!("{scheme} --bad-rows skip"))
            .expect_code(0)
            .expect_stderr(&["2 bad rows", "line 302"]);
    }
}

#[test]
fn a_quote_left_open_names_its_line() {
    let dir = Sandbox::new();
    dir.write("in", "a,b\n1,2\n3,\"never closed\n4,5\n6,7\n");
    dir.run("tuplekit count --by a in")
        .expect_code(1)
        .expect_stdout("file,a,count\n")
        .expect_stderr(&["line 3", "quote"]);
    // Skipping it would drop all the rows after it as one.
    dir.run("tuplekit count --by a --bad-rows skip in")
        .expect_code(1)
        .expect_stderr(&["line 3", "quote"]);
}

#[test]
fn a_quote_left_open_in_endless_input_stops_at_the_record_limit() {
    let dir = Sandbox::new();
    let input = r#"{ printf 'a,b\n1,2\n3,"never closed\n'; yes 4,five-and-a-good-deal-more; }"#;
    dir.run(&format!("{input} | tuplekit count --by a")).expect_code(1).expect_stderr(&[
        "line 3",
        "quote",
        "--max-record",
    ]);
}
