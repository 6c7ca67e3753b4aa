//! `exec` with bolts that behave: the protocol, types, anchors and ticks.

use serde_json::{Value, json};

use crate::common::components::{
    BOLT, SPOUT, expect_no_children, figures, journals, received, sandbox, sorted, told,
};
use crate::common::{count_words, counts_csv, random_text};

#[test]
fn a_bolt_in_a_chain_or_a_pipe_changes_no_count() {
    let dir = sandbox();
    let text = random_text(&mut fastrand::Rng::with_seed(2), 2000);
    dir.write("in.txt", &text);
    for joint in ["then", "| tuplekit"] {
        let script = format!(
            "tuplekit split < in.txt {joint} exec -j 3 --fields word -- {BOLT} echo {joint} count"
        );
        assert_eq!(dir.ok(&script), counts_csv(&text));
    }
    assert_eq!(received(&dir, "exec").len() as u64, 2 * count_words(&text).values().sum::<u64>());
    expect_no_children(&dir);
}

#[test]
fn anchored_tuples_stay_in_their_file() {
    let dir = sandbox();
    dir.write("in/a.txt", "x y x");
    dir.write("in/b.txt", "");
    dir.write("in/c.txt", "y");
    let output = dir
        .ok(&format!("tuplekit split in then exec -j 2 --fields word -- {BOLT} echo then count"));
    // After an `exec`, files complete in any order.
    assert_eq!(
        sorted(output.lines()),
        ["file,word,count", "in/a.txt,x,2", "in/a.txt,y,1", "in/c.txt,y,1"]
    );
}

#[test]
fn the_handshake_describes_the_topology() {
    let dir = sandbox();
    dir.ok(&format!(
        "echo a | tuplekit split -j 1 then exec -j 2 --grouping fields:word --fields w --stream \
         odd=p,q --conf app.name=demo -- {BOLT} echo then count -j 1 --by w --grouping global"
    ));
    let journals = journals(&dir, "exec");
    let handshake = &journals[0][0];
    assert_eq!(handshake["conf"]["app.name"], "demo");
    assert!(!std::path::Path::new(handshake["pidDir"].as_str().unwrap()).exists());

    let context = &handshake["context"];
    assert_eq!(context["componentid"], "exec");
    assert_eq!(context["streams"], json!(["default", "odd"]));
    assert_eq!(context["stream->outputfields"], json!({"default": ["w"], "odd": ["p", "q"]}));
    assert_eq!(context["stream->target->grouping"]["default"]["count"]["type"], "FIELDS");
    assert_eq!(
        context["source->stream->grouping"],
        json!({"split": {"default": {"type": "FIELDS", "fields": ["word"]}}})
    );
    assert_eq!(context["source->stream->fields"], json!({"split": {"default": ["word"]}}));

    let stage_of = |task: &Value| &context["task->component"][task.to_string()];
    let other_task = &journals[1][0]["context"]["taskid"];
    assert_ne!(&context["taskid"], other_task);
    assert_eq!([stage_of(&context["taskid"]), stage_of(other_task)], ["exec", "exec"]);

    let tuple = journals.iter().flatten().find(|message| message["tuple"] == json!(["a"])).unwrap();
    assert_eq!(
        [&tuple["comp"], &tuple["stream"], stage_of(&tuple["task"])],
        ["split", "default", "split"]
    );
    assert!(tuple["id"].is_string(), "{tuple}");
}

#[test]
fn a_bolt_gets_numbers_for_declared_fields_and_strings_for_the_rest() {
    let dir = sandbox();
    dir.write("in.csv", "007,007,-1.50\n\"a\nend\n\"\"é\"\"\",,1e3\n");
    dir.ok(&format!(
        "tuplekit scheme --fields id,n:int,x:float --delimiter , then exec -- {BOLT} sink < in.csv"
    ));
    assert_eq!(
        received(&dir, "exec"),
        [json!(["007", 7, -1.5]), json!(["a\nend\n\"é\"", null, 1000.0])]
    );
}

#[test]
fn json_types_reach_the_next_bolt_intact() {
    let values = json!(["7", 7, 2.5, true, null, "", [1, "a"], {"k": {"n": [null]}}, u64::MAX]);
    for joint in ["then", "| tuplekit"] {
        let dir = sandbox();
        dir.ok(&format!(
            "echo x | tuplekit exec --fields a,b,c,d,e,f,g,h,i -- {BOLT} constant '{values}' \
             {joint} exec -- {BOLT} sink"
        ));
        let all = [received(&dir, "exec"), received(&dir, "exec-2")].concat();
        assert!(all.contains(&values), "{all:?}");
    }
}

#[test]
fn built_in_stages_read_what_a_bolt_emits() {
    let dir = sandbox();
    let exec = |to| {
        format!(r#"seq 2 | tuplekit exec {to} --fields k,v,m -- {BOLT} constant '["é", 0.1, [1]]'"#)
    };
    assert_eq!(dir.ok(&(exec("") + " then summarize --by k --sum v")), "k,v_sum\né,0.2\n");
    assert_eq!(dir.ok(&exec("")), "k,v,m\né,0.1,[1]\né,0.1,[1]\n");
    assert_eq!(dir.ok(&exec("--to jsonl")), "{\"k\":\"é\",\"v\":0.1,\"m\":[1]}\n".repeat(2));
}

#[test]
fn an_emit_is_answered_with_the_tasks_that_got_it() {
    let dir = sandbox();
    dir.ok(&format!(
        "seq 3 | tuplekit exec --fields n -- {BOLT} ask_task_ids then exec -j 2 --grouping all -- \
         {BOLT} sink"
    ));
    let tasks: Vec<_> = journals(&dir, "exec-2")
        .iter()
        .map(|journal| journal[0]["context"]["taskid"].clone())
        .collect();
    let answers: Vec<_> =
        journals(&dir, "exec").concat().into_iter().filter(Value::is_array).collect();
    assert_eq!(answers, vec![json!(tasks); 3]);
}

#[test]
fn logs_metrics_and_unasked_syncs_do_not_disturb_the_data() {
    let dir = sandbox();
    let exec = |options| format!("seq 2 | tuplekit exec {options} --fields n -- {BOLT} chatty");
    assert_eq!(dir.ok(&exec("")), "n\n1\n2\n");
    dir.run(&exec("-v")).expect_code(0).expect_stdout("n\n1\n2\n").expect_stderr(&["a remark"]);
    assert!(!journals(&dir, "exec").concat().iter().any(Value::is_array));
}

#[test]
fn an_idle_bolt_gets_heartbeats_and_results_come_at_once() {
    let dir = sandbox();
    let mut pipeline = dir.pipeline(&[&format!("tuplekit exec --fields n -- {BOLT} echo")]);
    pipeline.feed("first\n");
    pipeline.wait_for_stdout("first");
    let is_heartbeat =
        |message: &&Value| message["stream"] == "__heartbeat" && message["task"] == -1;
    pipeline.wait_until("heartbeats", || {
        journals(&dir, "exec")[0].iter().filter(is_heartbeat).count() >= 2
    });
    pipeline.finish().expect_code(0).expect_silence();
}

#[test]
fn ticks_go_on_until_a_batching_bolt_has_answered() {
    let dir = sandbox();
    assert_eq!(
        dir.ok(&format!("seq 3 | tuplekit exec --tick 100ms --fields n -- {BOLT} on_tick")),
        "n\n1\n2\n3\n"
    );
    let journal = journals(&dir, "exec").concat();
    let tick = journal.iter().find(|message| message["stream"] == "__tick").unwrap();
    assert_eq!((&tick["comp"], &tick["task"]), (&json!("__system"), &json!(-1)));
}

#[test]
fn a_fail_below_a_tuple_with_two_anchors_fails_both() {
    let dir = sandbox();
    dir.run(&format!(
        "tuplekit spout --once -- {SPOUT} a b --no-replay then exec --fields pair -- {BOLT} pairs \
         then exec --fields pair -- {BOLT} fail_first"
    ));
    assert_eq!(received(&dir, "exec-2"), [json!(["a+b"])]);
    assert_eq!(sorted(told(&dir, "spout", "fail").iter().map(Value::as_u64)), [Some(0), Some(1)]);
    assert_eq!(told(&dir, "spout", "ack").len(), 0);
}

#[test]
fn unanchored_tuples_are_delivered_but_not_replayed() {
    let dir = sandbox();
    let start = format!(
        "tuplekit spout --once -- {SPOUT} a boom a then exec --fields word -- {BOLT} unanchored"
    );
    assert_eq!(dir.ok(&format!("{start} then count")), "word,count\na,2\nboom,1\n");

    let dir = sandbox();
    dir.run(&format!("{start} then exec --fields word -- {BOLT} always fail"));
    assert_eq!(received(&dir, "exec-2").iter().filter(|values| values[0] == "boom").count(), 1);
    assert_eq!((told(&dir, "spout", "ack").len(), told(&dir, "spout", "fail").len()), (3, 0));
}

#[test]
fn stats_show_what_each_bolt_acked_and_failed() {
    let dir = sandbox();
    dir.run(&format!(
        "tuplekit spout --once --stats-file stats.csv -- {SPOUT} a boom b then exec --fields w -- \
         {BOLT} once fail"
    ))
    .expect_code(0);
    let row = |stage| ["emitted", "acked", "failed"].map(|column| figures(&dir, stage, column)[0]);
    assert_eq!((row("spout"), row("exec")), ([4, 3, 1], [4, 3, 1]));
    assert_eq!(figures(&dir, "exec", "received"), [4]);
}
