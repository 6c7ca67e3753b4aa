//! `--state` with figures that need every value, and with stages after it.

use crate::common::Sandbox;

const ONCE: &str = "tuplekit watch source --settle 0s --once then";
const VALUES: &str = "summarize --by k --count --median v --distinct v --state totals";

#[test]
fn medians_and_distinct_values_add_up_across_runs() {
    let dir = Sandbox::new();
    let job = format!("{ONCE} {VALUES}");
    dir.write("source/1.csv", "k,v\na,1\na,1\na,9\nb,\n");
    assert_eq!(dir.ok(&job), "k,count,v_median,v_distinct\na,3,1,2\nb,1,,0\n");
    dir.write("source/2.csv", "k,v\na,9\na,1.0\na,9\nb,1e40\n");
    let both = format!("k,count,v_median,v_distinct\na,6,5,3\nb,2,1{},1\n", "0".repeat(40));
    assert_eq!(dir.ok(&job), both);
    assert_eq!(dir.ok(&job), both);
}

#[test]
fn a_version_2_state_opens_and_goes_on() {
    let dir = Sandbox::new();
    dir.copy_in("testdata/formats/state-2", "totals");
    dir.write("source/2.csv", "k,v\na,9\n");
    assert_eq!(
        dir.ok(&format!("{ONCE} {VALUES}")),
        "k,count,v_median,v_distinct\na,4,5,2\nb,1,,0\n"
    );
}

#[test]
fn a_closed_window_takes_its_values_with_it() {
    let dir = Sandbox::new();
    let job = "summarize --median v --distinct v --window 1m --time t --state totals";
    dir.write("source/1.csv", "t,v\n1,5\n2,7\n70,1\n");
    let pipeline = dir.pipeline(&[&format!("tuplekit watch source --settle 0s then {job}")]);
    pipeline.wait_for_stdout("1970-01-01T00:00:00Z,6,2\n");
    pipeline.stop().expect_code(0);
    dir.write("source/2.csv", "t,v\n71,2\n");
    assert_eq!(
        dir.ok(&format!("{ONCE} {job}")),
        "window,v_median,v_distinct\n1970-01-01T00:01:00Z,1.5,2\n"
    );
}

#[test]
fn stages_may_follow_a_state_but_not_add_up_its_totals_again() {
    let dir = Sandbox::new();
    let count = format!("{ONCE} count --state totals");
    let job = format!("{count} then filter --where 'count > 1' then sort --by word");
    dir.write("source/1.txt", "b a b c");
    assert_eq!(dir.ok(&job), "word,count\nb,2\n");
    dir.write("source/2.txt", "a");
    assert_eq!(dir.ok(&job), "word,count\na,2\nb,2\n");
    dir.run(&format!("{job} then summarize --total"))
        .expect_code(2)
        .expect_stderr(&["running totals"]);
}

#[test]
fn a_closed_window_stays_saved_until_the_stages_after_it_have_acked_it() {
    let dir = Sandbox::new();
    let job = "summarize --count --window 1m --time t --state totals";
    dir.write("source/1.csv", "t\n1\n70\n");
    let failing =
        format!("tuplekit watch source --settle 0s then {job} then filter --where 'window > 1'");
    dir.run(&failing).expect_code(1).expect_stderr(&["not a number"]);
    assert_eq!(dir.list("finished"), ["1.csv"]);
    let kept = dir.run(&format!("{ONCE} {job}")).expect_code(0).stdout;
    assert_eq!(kept, "window,count\n1970-01-01T00:00:00Z,1\n1970-01-01T00:01:00Z,1\n");
}
