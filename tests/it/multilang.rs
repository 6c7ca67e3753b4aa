//! The corners of the multilang protocol, where a child relies on what Storm does.

use crate::common::components::{BOLT, SPOUT, sandbox, told};
use crate::common::{Sandbox, Signal};

const WATCH: &str = "tuplekit watch source --once --settle 0s";

#[test]
fn a_bolt_gets_a_last_tick_when_the_input_ends() {
    let exec = format!("tuplekit exec --tick 1h --fields n -- {BOLT} tally");
    assert_eq!(sandbox().ok(&format!("seq 3 | {exec}")), "n\n3\n");
    assert_eq!(sandbox().ok(&format!("seq 3 | {exec} then summarize --sum n")), "n_sum\n3\n");
    sandbox()
        .run(&format!("echo boom | {exec}"))
        .expect_code(1)
        .expect_stderr(&["last tick", "last words"]);
}

#[test]
fn a_direct_emit_needs_the_direct_grouping() {
    for next in [format!("exec -- {BOLT} sink"), "count --by n".to_owned()] {
        let stage = if next.starts_with("exec") { "exec-2" } else { "count" };
        sandbox()
            .run(&format!("echo 0 | tuplekit exec --fields n -- {BOLT} direct {stage} then {next}"))
            .expect_code(3)
            .expect_stderr(&["emitted directly", "--grouping direct"]);
    }
    sandbox()
        .run(&format!("echo 0 | tuplekit exec --fields n -- {BOLT} direct exec"))
        .expect_code(3)
        .expect_stderr(&["emitted directly"]);
}

#[test]
fn task_zero_and_a_lone_anchor_make_ordinary_emits() {
    for behaviour in ["to_task_zero", "lone_anchor"] {
        let dir = sandbox();
        dir.write("a.txt", "x\n");
        let output = dir.ok(&format!("tuplekit exec --fields n a.txt -- {BOLT} {behaviour}"));
        assert_eq!(output, "file,n\na.txt,x\n");
    }
}

#[test]
fn a_spout_gets_one_command_at_a_time() {
    let dir = sandbox();
    let spout =
        format!("spout --limit 300 --fields n -- {SPOUT} --endless --ask-task-ids --strict");
    assert_eq!(dir.ok(&format!("tuplekit {spout} then exec -- {BOLT} sink")), "");
    assert_eq!(told(&dir, "spout", "ack").len(), 300);
}

#[test]
fn unanswered_tuples_do_not_block_an_endless_spout_and_count_once() {
    for joint in ["then", "| tuplekit"] {
        let dir = sandbox();
        let chain = format!(
            "tuplekit spout --max-pending 1 -- {SPOUT} a {joint} exec --timeout 4s --fields line \
             -- {BOLT} late"
        );
        let commands: Vec<_> = chain.split(" | ").collect();
        let pipeline = dir.pipeline(&commands);
        pipeline.wait_until("the ack", || !told(&dir, "spout", "ack").is_empty());
        pipeline.stop().expect_code(0).expect_stdout("a\n");
        assert_eq!((told(&dir, "spout", "fail").len(), dir.list("pids").len()), (1, 2));
    }
}

#[test]
fn a_bolt_that_dies_at_its_start_is_told_of_a_field_that_python_cannot_name() {
    let dies = r#"sh -c 'read _; echo "{\"pid\": 1}"; echo end; exit 1'"#;
    for name in ["user.plan", "class"] {
        let scheme = format!("echo 1 2 | tuplekit scheme --fields id,{name} then exec");
        let outcome = sandbox().run(&format!("{scheme} -- {dies}"));
        assert_ne!(outcome.expect_stderr(&[name, "pystorm", "map --set"]).code, 0);
        assert_eq!(sandbox().ok(&format!("{scheme} --fields a,b -- {BOLT} echo")), "a,b\n1,2\n");
    }
    let outcome = sandbox().run(&format!("echo 1 | tuplekit exec -- {dies}"));
    assert!(!outcome.stderr.contains("pystorm"), "{outcome}");
}

#[test]
fn an_ordinary_program_is_sent_to_pipe_and_fails_no_file() {
    for (options, program) in [("--timeout 200ms", "sort"), ("", "cat"), ("", "true")] {
        let dir = Sandbox::new();
        dir.write("source/a.txt", "x\n");
        let exec = format!("exec {options} -- sh -c 'echo >> starts; exec {program}'");
        dir.run(&format!("{WATCH} --retries 0 then {exec}"))
            .expect_code(3)
            .expect_stderr(&["`pipe -- COMMAND`"]);
        assert_eq!(dir.list("source"), ["a.txt"]);
        assert!(program == "true" || !dir.exists("starts") || dir.read("starts") == "\n");
    }
}

#[test]
fn a_program_that_never_answers_the_handshake_does_not_outlast_a_stop_request() {
    let dir = Sandbox::new();
    dir.write("source/a.txt", "x\n");
    let exec = "exec --timeout 1h -- sh -c 'touch started; exec sort'";
    let mut pipeline = dir.pipeline(&[&format!("tuplekit watch source --settle 0s then {exec}")]);
    pipeline.wait_until("the child", || dir.exists("started"));
    pipeline.signal(0, Signal::TERM);
    pipeline.finish().expect_code(3).expect_stderr(&["`pipe -- COMMAND`"]);
    assert_eq!(dir.list("source"), ["a.txt"]);
}

#[test]
fn a_failed_tuple_is_named_with_its_line_and_the_last_error() {
    let dir = sandbox();
    dir.write("source/a.txt", "1\n2\nboom\n4\n");
    dir.run(&format!("{WATCH} --retries 0 then exec --fields n -- {BOLT} always complain"))
        .expect_code(1);
    let cause = dir.read("failed/a.txt.error");
    assert!(cause.contains("line 3") && cause.contains("boom is no number"), "{cause}");
}

#[test]
fn a_second_answer_to_one_tuple_stops_the_run_at_once() {
    sandbox()
        .run(&format!("seq 2 | tuplekit exec --timeout 1h -- {BOLT} ack_twice"))
        .expect_code(3)
        .expect_stderr(&["acked", "already answered"]);
}

#[test]
#[ignore = "needs pystorm"]
fn pystorm_does_die_on_such_a_field() {
    let bolt = "python3 -c 'import pystorm; pystorm.Bolt().run()'";
    Sandbox::new()
        .run(&format!("echo 1 | tuplekit scheme --fields user.plan then exec -- {bolt}"))
        .expect_stderr(&["valid identifiers", "pystorm dies on the field `user.plan`"]);
}
