//! Over files that stay where they are, `--state` gives what `--total` would.

use std::net::{TcpListener, TcpStream};

use crate::common::{Sandbox, counts_csv, wait_for};

/// Runs a job that has `TOTAL` in it both ways, and gives the output that they agree on.
#[track_caller]
fn as_a_recount(dir: &Sandbox, job: &str) -> String {
    let recount = dir.run(&job.replace("--total ", "").replace("TOTAL", "--total"));
    let mirror = dir.run(&job.replace("TOTAL", "--state st"));
    mirror.expect_code(recount.code).expect_stdout(&recount.stdout).stdout
}

#[test]
fn it_follows_edits_renames_copies_bad_files_and_removals() {
    for job in [
        "tuplekit count TOTAL d",
        "tuplekit count --by k --top 2 TOTAL d",
        "tuplekit count --with files,share TOTAL d",
        "tuplekit measure --total TOTAL d",
        "tuplekit summarize --by k --min v --stddev v --median v --distinct v TOTAL d then sort -r --by k",
        "tuplekit summarize --sum v --window 2m/1m --time v TOTAL d",
        "tuplekit scheme d | tuplekit summarize --by k --max v TOTAL",
        "tuplekit watch d --keep --once --settle 0s then summarize --by k --mean v TOTAL",
    ] {
        let dir = Sandbox::new();
        dir.write("d/a.csv", "k,v\na,1\nb,200\n");
        dir.write("d/b.csv", "k,v\na,30\nc,4\n");
        for change in [
            ":",
            "touch -r d/a.csv stamp; sed s/200/100/ d/a.csv > new; cat new > d/a.csv; touch -r stamp d/a.csv",
            "cp d/b.csv d/copy.csv; mv d/a.csv d/z.csv",
            r"printf 'k,v\n\xff,1\n' > d/b.csv",
            ":",
            "rm d/b.csv d/copy.csv",
            "echo k,v > d/z.csv",
            "rm d/z.csv",
        ] {
            dir.ok(change);
            as_a_recount(&dir, job);
        }
    }
}

#[test]
fn only_what_has_changed_is_read() {
    for source in ["count d", "watch d --keep --once --settle 0s"] {
        let dir = Sandbox::new();
        let convert = r#"--convert '*=sh -c "tee -a $LOG"'"#;
        let then = if source.starts_with("watch") { "then count" } else { "" };
        let job = format!(": > read; tuplekit {source} {convert} {then} --state st");
        let read = || dir.ok(&format!("export LOG=$PWD/read; {job} > total; sort read"));
        dir.write("d/a", "cat\n");
        dir.write("d/b", "dog\n");
        assert_eq!(read(), "cat\ndog\n");
        // A file that was written in the instant of a look is read once more.
        wait_for("a run that reads nothing", || read().is_empty());
        dir.write("d/b", "hen\n");
        assert_eq!(read(), "hen\n");
        assert_eq!(dir.read("total"), counts_csv("cat hen"));
    }
}

#[test]
fn another_job_choice_of_files_or_option_file_is_followed() {
    let dir = Sandbox::new();
    dir.write("d/a.txt", "The cat\n");
    dir.write("d/b.md", "the dog\n");
    dir.write("stop", "cat\n");
    for job in
        ["d", "-i d", "-i --include '*.txt' d", "-i d/a.txt d/a.txt", "-i d/a.txt", "--by line d"]
    {
        as_a_recount(&dir, &format!("tuplekit count TOTAL {job}"));
    }
    let job = "tuplekit count TOTAL -i --stop-words stop d";
    assert_eq!(as_a_recount(&dir, job), counts_csv("the the dog"));
    dir.write("stop", "the\n");
    assert_eq!(as_a_recount(&dir, job), counts_csv("cat dog"));
}

#[test]
fn a_state_inside_the_folder_is_not_read() {
    let dir = Sandbox::new();
    dir.write("a.txt", "w");
    for _ in 0..2 {
        assert_eq!(dir.ok("tuplekit count --state st ."), counts_csv("w"));
    }
}

#[test]
fn it_goes_to_disk_past_the_memory_limit_as_a_recount_does() {
    let dir = Sandbox::new();
    dir.ok("mkdir d; seq -f k%.0f 60000 > d/a; echo k7 > d/b");
    let job = "tuplekit count --memory 1M --top 1 TOTAL d";
    assert_eq!(as_a_recount(&dir, job), "word,count\nk7,2\n");
    dir.write("d/b", "k8");
    assert_eq!(as_a_recount(&dir, job), "word,count\nk8,2\n");
}

#[test]
fn a_large_total_of_values_survives_corrections() {
    let dir = Sandbox::new();
    let job = "tuplekit summarize --by k --max v --median v --distinct v TOTAL d";
    for (name, numbers) in [("a", 0..90_000), ("b", 80_000..110_000), ("b", 85_000..100_000)] {
        let rows = numbers.map(|number| format!("{},{number}.5\n", number % 7));
        dir.write(format!("d/{name}.csv"), "k,v\n".to_owned() + &String::from_iter(rows));
        assert_eq!(as_a_recount(&dir, job).lines().count(), 8);
    }
}

#[test]
fn a_live_watcher_follows_its_folder_with_or_without_a_state() {
    for (joint, state) in [("then", ""), ("then", "--state st"), ("| tuplekit", "")] {
        let dir = Sandbox::new();
        dir.write("d/a", "the cat");
        dir.write("d/b", "the dog");
        let job = format!(
            "tuplekit watch d --keep --settle 0s {joint} count --every 20ms {state} --out out"
        );
        let running = dir.pipeline(&Vec::from_iter(job.split(" | ")));
        let shows = |text: &str| {
            let is_right =
                || dir.exists("out/total.csv") && dir.read("out/total.csv") == counts_csv(text);
            running.wait_until(text, is_right);
        };
        shows("the cat the dog");
        dir.deliver("d/a", "the cow");
        shows("the cow the dog");
        dir.ok("mv d/b d/c");
        dir.deliver("d/d", "hen");
        shows("the cow the dog hen");
        dir.deliver("d/a", b"the \xff");
        shows("the dog hen");
        dir.ok("rm d/c");
        shows("hen");
        running.stop().expect_code(0);
    }
}

#[test]
fn running_totals_never_have_a_renamed_file_twice_and_print_a_lost_key_once() {
    for state in ["", "--state st"] {
        let dir = Sandbox::new();
        ["a", "b", "c"].iter().for_each(|name| dir.write(format!("d/{name}"), name));
        let job = format!("tuplekit watch d --keep --settle 0s then count --every 20ms {state}");
        let running = dir.pipeline(&[&job]);
        running.wait_for_stdout("c,1\n");
        for (change, row) in [("rm d/a", "a,0\n"), ("mv d/b d/b2; rm d/c", "c,0\n")] {
            dir.ok(change);
            running.wait_for_stdout(row);
        }
        dir.deliver("d/z", "z");
        running.wait_for_stdout("z,1\n");
        let shown = running.stop().expect_code(0).stdout;
        assert!(!shown.contains("b,2") && shown.matches("a,0").count() == 1, "{shown}");
    }
}

#[test]
fn unfinished_downloads_are_passed_over_unless_they_are_asked_for() {
    let dir = Sandbox::new();
    for name in ["x", "x.part", "x.partial", "x.crdownload", "x.TMP", "x~"] {
        dir.write(format!("d/{name}"), "w");
    }
    for job in ["d", "d --include '*'", "d --include '*.part'", "d/x.part"] {
        assert_eq!(as_a_recount(&dir, &format!("tuplekit count TOTAL {job}")), counts_csv("w"));
    }
    dir.run("tuplekit count d").expect_code(0).expect_stderr(&["5 files", "temporary"]);
}

#[test]
fn a_sort_cannot_follow_and_is_refused() {
    let dir = Sandbox::new();
    let job = "mkdir d; tuplekit watch d --keep then sort --total --by k";
    dir.run(job).expect_code(2).expect_stderr(&["--once"]);
}

#[test]
fn a_windows_report_that_was_deleted_is_written_again() {
    let dir = Sandbox::new();
    let job = "tuplekit summarize --count --window 1m --time t --state st d --out out";
    let times = || dir.ok(&format!("{job}; stat -c %y out/*"));
    dir.write("d/a.csv", "t\n1\n70\n");
    wait_for("a run that writes nothing", || times() == times());
    dir.ok(&format!("rm out/19700101T000000Z.csv; {job}"));
    assert_eq!(dir.read("out/19700101T000000Z.csv"), "window,count\n1970-01-01T00:00:00Z,1\n");
}

#[test]
#[ignore = "needs rclone 1.65 or later"]
fn the_recipe_mirrors_sftp_and_s3() {
    let page = include_str!("../../../docs/recipes.md");
    let recipe = page.split("```sh\n").find(|block| block.starts_with("rclone sync")).unwrap();
    let recipe = recipe.split("```").next().unwrap();
    for protocol in ["sftp", "s3"] {
        let dir = Sandbox::new();
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let (login, remote) = match protocol {
            "sftp" => {
                let pass = dir.ok("rclone obscure secret");
                (
                    "--user ann --pass secret",
                    format!("host = 127.0.0.1\nport = {port}\nuser = ann\npass = {pass}"),
                )
            }
            _ => (
                "--auth-key ann,secret",
                format!(
                    "provider = Other\nendpoint = http://127.0.0.1:{port}\n\
                     access_key_id = ann\nsecret_access_key = secret\n"
                ),
            ),
        };
        dir.write("rclone.conf", format!("[partner]\ntype = {protocol}\n{remote}"));
        dir.write("served/exports/march.csv", "city,amount\nOslo,30\n");
        dir.write("served/exports/april.csv", "city,amount\nBern,5\n");
        let setup = "RCLONE_CONFIG=$PWD/rclone.conf XDG_CACHE_HOME=$PWD/cache";
        let server = dir.pipeline(&[&format!(
            "env {setup} rclone serve {protocol} served --addr 127.0.0.1:{port} --dir-cache-time 0 {login}"
        )]);
        server.wait_until("the server", || TcpStream::connect(("127.0.0.1", port)).is_ok());
        let night = || dir.run(&format!("export {setup}; {recipe}")).expect_code(0).stdout;
        for _ in 0..2 {
            assert_eq!(night(), "city,amount_sum\nBern,5\nOslo,30\n");
        }
        dir.write("served/exports/march.csv", "city,amount\nOslo,31.5\n");
        dir.ok("rm served/exports/april.csv");
        assert_eq!(night(), "city,amount_sum\nOslo,31.5\n");
    }
}

#[test]
fn a_run_with_no_files_leaves_no_report_to_be_sent_again() {
    for (job, report) in [
        ("count --total in", "total"),
        ("count --state st in", "total"),
        ("measure in", "measure"),
        ("measure --state st in", "measure"),
        ("watch in --once --keep --settle 0s | tuplekit count --total", "total"),
        (
            "watch in --once --settle 0s | tuplekit measure --state $(mktemp -u st.XXXXXX)",
            "measure",
        ),
    ] {
        let (dir, run) = (Sandbox::new(), format!("tuplekit {job} --out r"));
        dir.write("in/a", "cat\n");
        dir.ok(&run);
        let first = dir.read(format!("r/{report}.csv"));
        dir.ok(&format!("rm -f in/a; {run}"));
        let [kept] = &dir.list("r")[..] else { panic!("{job}: {:?}", dir.list("r")) };
        assert!(kept.starts_with(&format!("{report}.2")), "{job}: {kept}");
        assert_eq!(dir.read(format!("r/{kept}")), first);
    }
}
