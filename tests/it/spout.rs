//! `spout`: acks, replays, limits and faults.

use serde_json::{Value, json};

use crate::common::components::{
    BOLT, SPOUT, expect_no_children, journals, received, sandbox, sorted, told,
};
use crate::common::{Sandbox, Signal};

fn numbers(ids: Vec<Value>) -> Vec<u64> {
    sorted(ids.iter().map(|id| id.as_u64().unwrap()))
}

/// The most messages that the spout had emitted and not had answered at one time.
fn most_pending(dir: &Sandbox) -> i32 {
    let (mut pending, mut most) = (0, 0);
    for entry in journals(dir, "spout").concat() {
        pending += i32::from(!entry["emitted"].is_null());
        pending -= i32::from(entry["command"] == "ack" || entry["command"] == "fail");
        most = most.max(pending);
    }
    most
}

#[test]
fn without_fields_a_spout_emits_lines() {
    for joint in ["then", "| tuplekit"] {
        let dir = sandbox();
        let script = format!("tuplekit spout --once -- {SPOUT} 'the cat' 'the dog' {joint} count");
        assert_eq!(dir.ok(&script), "word,count\nthe,2\ncat,1\ndog,1\n");
        assert_eq!(numbers(told(&dir, "spout", "ack")), [0, 1]);
        expect_no_children(&dir);
    }
}

#[test]
fn a_spout_is_activated_first_and_deactivated_once() {
    let dir = sandbox();
    let script =
        format!("tuplekit spout --limit 2 --fields k,v --conf a=b --to csv -- {SPOUT} x,1 y,2");
    assert_eq!(dir.ok(&script), "k,v\nx,1\ny,2\n");
    let journal = journals(&dir, "spout").concat();
    assert_eq!(journal[0]["conf"]["a"], "b");
    assert_eq!(journal[0]["context"]["stream->outputfields"], json!({"default": ["k", "v"]}));
    assert_eq!(journal[1]["command"], "activate");
    assert_eq!(told(&dir, "spout", "deactivate").len(), 1);
}

#[test]
fn answers_carry_the_spouts_own_message_ids() {
    let dir = sandbox();
    let ids = json!(["7", 7, "é \"x\"", u64::MAX]);
    dir.ok(&format!("tuplekit spout --limit 4 --to lines -- {SPOUT} --ids '{ids}' a b c d"));
    let texts = |ids: &[Value]| sorted(ids.iter().map(Value::to_string));
    assert_eq!(texts(&told(&dir, "spout", "ack")), texts(ids.as_array().unwrap()));
}

#[test]
fn messages_without_ids_are_delivered_and_never_answered() {
    let dir = sandbox();
    assert_eq!(
        dir.ok(&format!("tuplekit spout --once -- {SPOUT} --no-ids a b a then count")),
        "word,count\na,2\nb,1\n"
    );
    assert_eq!(told(&dir, "spout", "ack").len(), 0);
}

#[test]
fn a_message_that_fails_is_replayed_by_the_spout_and_counted_once() {
    for joint in ["then", "| tuplekit"] {
        let dir = sandbox();
        let exec = format!("exec --fields word -- {BOLT} fail_first");
        dir.run(&format!("tuplekit spout --once -- {SPOUT} a b c {joint} {exec} {joint} count"))
            .expect_code(0)
            .expect_stdout("word,count\na,1\nb,1\nc,1\n");
        assert_eq!(numbers(told(&dir, "spout", "fail")), [0, 1, 2]);
        assert_eq!(numbers(told(&dir, "spout", "ack")), [0, 1, 2]);
    }
}

#[test]
fn a_failed_message_that_is_not_replayed_shows_in_the_exit_code() {
    sandbox()
        .run(&format!(
            "tuplekit spout --once -- {SPOUT} --no-replay a boom then exec --fields word -- {BOLT} \
             always fail then count"
        ))
        .expect_code(1)
        .expect_stdout("word,count\na,1\n");
}

#[test]
fn limit_ends_an_endless_spout() {
    let dir = sandbox();
    let script = format!(
        "tuplekit spout --limit 100 --fields n -- {SPOUT} --endless then summarize --count --sum n"
    );
    assert_eq!(dir.ok(&script), "count,n_sum\n100,4950\n");
    assert_eq!(numbers(told(&dir, "spout", "ack")), Vec::from_iter(0..100));
}

#[test]
fn max_pending_bounds_the_messages_in_flight() {
    let dir = sandbox();
    let pipeline = dir.spawn(&format!(
        "tuplekit spout --max-pending 3 --limit 20 -- {SPOUT} --endless then exec -- {BOLT} gate"
    ));
    pipeline.wait_until("three tuples", || received(&dir, "exec").len() >= 3);
    dir.write("open", "");
    pipeline.finish().expect_code(0);
    assert_eq!((most_pending(&dir), received(&dir, "exec").len()), (3, 20));
}

#[test]
fn held_messages_do_not_count_as_pending() {
    for joint in ["then", "| tuplekit"] {
        let dir = sandbox();
        let spout =
            format!("tuplekit spout --max-pending 2 --limit 30 --fields n -- {SPOUT} --endless");
        assert_eq!(dir.ok(&format!("{spout} {joint} summarize --count")), "count\n30\n");
        assert_eq!(most_pending(&dir), 30);
    }
}

#[test]
fn an_emit_is_answered_with_the_tasks_that_got_it() {
    let dir = sandbox();
    dir.ok(&format!(
        "tuplekit spout --limit 2 -- {SPOUT} --ask-task-ids a b then exec -j 2 --grouping global \
         -- {BOLT} sink"
    ));
    let lowest = &journals(&dir, "exec")[0][0]["context"]["taskid"];
    let answers: Vec<_> =
        journals(&dir, "spout").concat().into_iter().filter(Value::is_array).collect();
    assert_eq!(answers, [json!([lowest]), json!([lowest])]);
}

#[test]
fn each_task_is_a_child_that_gets_its_own_answers() {
    let dir = sandbox();
    assert_eq!(
        dir.ok(&format!("tuplekit spout -j 2 --once -- {SPOUT} a b then count")),
        "word,count\na,2\nb,2\n"
    );
    let acks =
        |journal: &Vec<Value>| journal.iter().filter(|message| message["command"] == "ack").count();
    assert_eq!(journals(&dir, "spout").iter().map(acks).collect::<Vec<_>>(), [2, 2]);
}

#[test]
fn a_spout_that_exits_or_hangs_is_restarted() {
    for trouble in ["exit", "hang"] {
        let dir = sandbox();
        dir.run(&format!(
            "tuplekit spout --once --timeout 4s -- {SPOUT} --trouble {trouble} a b then count"
        ))
        .expect_code(0)
        .expect_stdout("word,count\na,1\nb,1\n")
        .expect_stderr(&["spout"]);
        expect_no_children(&dir);
    }
}

#[test]
fn a_spout_that_cannot_start_is_not_taken_for_empty_input() {
    let spout = "tuplekit spout --once -- python3 -S -c 'import no_such_module'";
    sandbox()
        .pipeline(&[spout, "tuplekit count"])
        .finish()
        .expect_codes(&[3, 3])
        .expect_stderr(&["spout", "no_such_module"]);
}

#[test]
fn a_stop_request_writes_the_total_and_acks_all_that_it_holds() {
    let dir = sandbox();
    let pipeline = dir.pipeline(&[&format!("tuplekit spout -- {SPOUT} a b a then count")]);
    let emitted_all = || {
        journals(&dir, "spout").concat().iter().skip_while(|entry| entry["emitted"] != 2).count()
            > 1
    };
    pipeline.wait_until("three messages", emitted_all);
    assert_eq!(told(&dir, "spout", "ack").len(), 0);
    pipeline.stop().expect_code(0).expect_stdout("word,count\na,2\nb,1\n");
    assert_eq!(numbers(told(&dir, "spout", "ack")), [0, 1, 2]);
}

#[test]
fn a_spout_ends_with_a_closed_pipe_or_a_killed_tuplekit() {
    let dir = sandbox();
    assert_eq!(
        dir.ok(&format!("tuplekit spout --to lines -- {SPOUT} --endless | head -2")),
        "0\n1\n"
    );
    expect_no_children(&dir);

    let mut pipeline =
        dir.pipeline(&[&format!("tuplekit spout --to lines -- {SPOUT} --trouble hang")]);
    pipeline.wait_until("the spout to hang", || dir.exists("trouble.happened"));
    pipeline.signal(0, Signal::KILL);
    expect_no_children(&dir);
}
