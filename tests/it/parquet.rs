//! A Parquet file gives the results of its CSV twin, wherever a table may be.

use parquet::file::reader::{FileReader, SerializedFileReader};

use crate::common::Sandbox;

const TWIN: &str = "city,note,paid\nBonn,\"a, b\",1.200\nUlm,,19.5\nBonn,007,3\n";
const SUMS: &str = "city,paid_sum\nBonn,4.2\nUlm,19.5\n";
const SUM: &str = "summarize --total --by city --sum paid";

/// With this table as `in/orders`.
fn with_table(csv: &str) -> Sandbox {
    let dir = Sandbox::new();
    dir.write("twin.csv", csv);
    dir.ok("mkdir in; tuplekit scheme --totals-row keep --to parquet < twin.csv > in/orders");
    dir
}

fn written_by_others(what: &str) -> Sandbox {
    let dir = Sandbox::new().with_deadline(5 * crate::common::DEADLINE);
    dir.copy_in("tests/scripts/parquet_files.py", "write.py");
    dir.ok(&format!("python3 write.py {what}"));
    dir
}

#[test]
fn it_is_a_table_wherever_one_may_be() {
    let dir = with_table(TWIN);
    dir.copy_in("tests/scripts/spark_stand_in.py", "stand-in/spark-submit");
    dir.write("job.toml", format!("[stages.sums]\nrun = '{SUM} in'"));
    for command in [
        format!("tuplekit {SUM} in"),
        format!("tuplekit {SUM} < in/orders"),
        format!("gzip < in/orders | tuplekit {SUM}"),
        format!("tar cf - in | tuplekit {SUM}"),
        format!("cp -r in a; tuplekit watch a --once --settle 0s then {SUM}"),
        format!("cp -r in b; tuplekit watch b --once --settle 0s | tuplekit {SUM}"),
        format!("tuplekit {SUM} --rejects rejects.csv in"),
        "tuplekit run job.toml".to_owned(),
        format!("chmod +x stand-in/*; PATH=$PWD/stand-in:$PATH tuplekit submit -- {SUM} in"),
    ] {
        assert_eq!(dir.ok(&command), SUMS, "{command}");
    }
    assert_eq!(dir.ok("tuplekit scheme < in/orders"), TWIN);
    let lookup = "printf 'paid\\n19.5\\n' | tuplekit map --on paid --lookup";
    assert_eq!(dir.ok(&format!("{lookup} in/orders")), dir.ok(&format!("{lookup} twin.csv")));
}

#[test]
fn what_only_whole_rows_or_the_first_rows_show_is_as_in_the_twin() {
    for twin in [
        "city,paid\nBonn,2\nUlm,3\nTotal,5\n",
        "city,paid\nBonn,2\nUlm,3\n,5\n",
        "city,note,paid\nBonn,x,2\nTotal,y,2\n",
        "city,paid\nBonn,1.200\nUlm,\"19,90\"\n",
        "city,paid\nBonn,1.200\nUlm,\"19,90\"\n,\n",
        "city,paid\nBonn,1.200\nUlm,2.5\n",
    ] {
        let dir = with_table(twin);
        let command = "tuplekit summarize --count --sum paid";
        assert_eq!(
            dir.ok(&format!("{command} < in/orders")),
            dir.ok(&format!("{command} < twin.csv"))
        );
    }
}

#[test]
fn a_stored_number_has_a_decimal_point_whatever_the_texts_beside_it_have() {
    // A blank row has the file sent as text.
    for blank in ["", r#"{"weight":null,"paid":null}"#] {
        let dir = Sandbox::new();
        let (first, last) =
            (r#"{"weight":1.234,"paid":"1.200"}"#, r#"{"weight":2.001,"paid":"19,90"}"#);
        dir.write("a.jsonl", [first, blank, last].join("\n"));
        dir.ok(
            "tuplekit scheme --from jsonl --fields weight:float,paid --to parquet < a.jsonl > a",
        );
        let sums = dir.ok("tuplekit summarize --sum weight,paid < a");
        assert_eq!(sums, "weight_sum,paid_sum\n3.235,1219.9\n", "{blank:?}");
    }
}

#[test]
fn row_groups_keep_their_order_and_a_bad_row_has_the_twins_line() {
    let rows = String::from_iter((0..270_000).map(|n| format!("{n}\n")));
    let dir = with_table(&format!("n\n{rows}many\n"));
    dir.ok("tuplekit scheme < in/orders | cmp - twin.csv");
    dir.run("tuplekit summarize --sum n in").expect_code(1).expect_stderr(&["line 270002", "many"]);
}

#[test]
fn a_column_that_is_not_wanted_is_not_decoded() {
    let dir = with_table(TWIN);
    let mut bytes = dir.read_bytes("in/orders");
    let file = SerializedFileReader::new(bytes::Bytes::from(bytes.clone())).unwrap();
    let (start, length) = file.metadata().row_group(0).column(1).byte_range();
    bytes[start as usize..][..length as usize].fill(0xFF);
    dir.write("in/orders", bytes);
    assert_eq!(dir.ok(&format!("tuplekit {SUM} in")), SUMS);
    dir.run("tuplekit count --by note in").expect_code(1).expect_stderr(&["orders", "damaged"]);
}

#[test]
fn a_damaged_file_fails_alone() {
    let dir = with_table(TWIN);
    let whole = dir.read_bytes("in/orders");
    let cuts = Vec::from_iter((12..whole.len()).step_by(23));
    cuts.iter().for_each(|&cut| dir.write(format!("in/cut-{cut}"), &whole[..cut]));
    let run = dir.run(&format!("tuplekit {SUM} in")).expect_code(1).expect_stdout(SUMS);
    assert_eq!(run.stderr.matches("damaged").count(), cuts.len(), "{run}");

    // Nothing shows a changed value, but no change may stop the run.
    for at in 4..whole.len() {
        let mut changed = whole.clone();
        changed[at] ^= [0x01, 0x40, 0xFF][at % 3];
        dir.write(format!("changed/{at}"), changed);
    }
    let run = dir.run("tuplekit scheme --to jsonl changed in/orders").expect_code(1);
    assert_eq!(run.stdout.matches("in/orders").count(), 3);
    assert!(!run.stderr.contains("bug in tuplekit"), "{}", run.stderr);
}

#[test]
fn one_that_expands_without_bound_meets_the_limit() {
    let dir = Sandbox::new();
    let schema = parquet::schema::parser::parse_message_type("message m { required binary k; }");
    let (schema, settings) = (schema.unwrap().into(), Default::default());
    let mut file =
        parquet::file::writer::SerializedFileWriter::new(Vec::new(), schema, settings).unwrap();
    let mut group = file.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    // The dictionary has the value once.
    let values = vec![parquet::data_type::ByteArray::from(vec![b'x'; 20_000]); 20_000];
    column.typed::<parquet::data_type::ByteArrayType>().write_batch(&values, None, None).unwrap();
    column.close().unwrap();
    group.close().unwrap();
    dir.write("bomb", file.into_inner().unwrap());
    dir.run("tuplekit filter --where 'k = y' bomb").expect_code(1).expect_stderr(&["expands"]);
}

#[test]
fn folders_give_fields_however_the_files_are_named() {
    let dir = with_table(TWIN);
    dir.ok("mkdir -p t/year=2026/shop=a%2Fb; mv in/orders t/year=2026/shop=a%2Fb; tar cf t.tar t");
    for path in ["t", "t/year=2026", "t/*/*/orders", "t.tar"] {
        let counts = dir.ok(&format!("tuplekit count --total --by year,shop {path}"));
        assert_eq!(counts, "year,shop,count\n2026,a/b,3\n", "{path}");
    }
}

#[test]
#[ignore = "needs DuckDB, polars and pyarrow"]
fn files_of_other_writers_give_the_results_of_their_twin() {
    let dir = written_by_others("twins");
    assert_eq!(dir.list("parquet").len(), 17);
    for stage in [
        "scheme",
        "summarize --by town,day --count --sum price,units --max score",
        "count --by tags",
    ] {
        let expected = dir.ok(&format!("tuplekit {stage} < twin.csv"));
        for name in dir.list("parquet") {
            assert!(
                dir.ok(&format!("tuplekit {stage} < parquet/{name}")) == expected,
                "{stage}: {name}"
            );
        }
    }
}

#[test]
#[ignore = "needs DuckDB, polars and pyarrow"]
fn every_type_has_its_spelling() {
    let dir = written_by_others("types");
    let huge = format!("-{}.5", "9".repeat(50));
    for (column, first, second) in [
        ("truth", "true", ""),
        ("u32", "4294967295", ""),
        ("u64", "18446744073709551615", "0"),
        ("f16", "1.5", "-0.25"),
        ("f32", "0.1", "-inf"),
        ("small", "-0.050", "1.200"),
        ("huge", &huge, ""),
        ("day", "1969-12-31", "9999-12-31"),
        ("clock", "12:30:00.25", ""),
        ("utc", "2026-03-01T12:30:00.25Z", "1969-12-31T23:59:59.999Z"),
        ("local", "2026-03-01T12:30:00.25", ""),
        ("id", "ab000000-0000-0000-0000-000000000001", ""),
        ("bytes", r"\xff\x00", "plain"),
        ("lines", "a\nb", ""),
        ("at.x", "1", ""),
        ("at.tags", r#"["a\"",null]"#, ""),
        ("path", r#"[{"x":null,"tags":[]},null,{"x":2,"tags":["b"]}]"#, "[]"),
        ("grid", "[[1,2],[],null,[3]]", ""),
        ("map", r#"{"1":"one","2":null}"#, "{}"),
    ] {
        let cells = dir.ok(&format!("tuplekit scheme --select {column} --to lines types.parquet"));
        assert_eq!(cells, format!("{first}\n{second}\n"), "{column}");
    }
    assert_eq!(dir.ok("tuplekit scheme --to lines spark.parquet"), "2026-03-01T12:30:00.25Z\n\n");
    dir.run("tuplekit scheme brotli.parquet").expect_code(1).expect_stderr(&["Brotli"]);
}

#[test]
#[ignore = "needs DuckDB, polars and pyarrow"]
fn partitioned_tables_of_other_writers_have_their_fields() {
    let dir = written_by_others("folders");
    for writer in ["duckdb", "polars", "pyarrow"] {
        let sums = dir.ok(&format!("tuplekit summarize --total --by year,shop --sum n {writer}"));
        assert_eq!(sums, "year,shop,n_sum\n2025,a/b c,1\n2026,,4\n2026,x,2\n", "{writer}");
    }
}

#[test]
#[ignore = "needs pyarrow"]
fn a_page_that_does_not_match_its_checksum_fails_its_file() {
    let dir = Sandbox::new();
    dir.ok(r#"python3 -c "import pyarrow as a, pyarrow.parquet as q; q.write_table(
        a.table({'v': range(1000)}), 'a', compression='none', use_dictionary=False,
        write_page_checksum=True)""#);
    assert_eq!(dir.ok("tuplekit summarize --sum v < a"), "v_sum\n499500\n");
    let mut bytes = dir.read_bytes("a");
    bytes[500] ^= 64;
    dir.write("a", bytes);
    dir.run("tuplekit summarize --sum v a").expect_code(1).expect_stderr(&["damaged", "checksum"]);
}
