//! The lines in docs/scheduling.md work as written, once their two paths are moved to a sandbox.

use crate::common::{BINARY, Sandbox, counts_csv, report_csv};

const PAGE: &str = include_str!("../../docs/scheduling.md");

fn relocated(command: &str, dir: &Sandbox) -> String {
    let binary = shlex::try_quote(BINARY).unwrap();
    command
        .replace("/usr/local/bin/tuplekit", &binary)
        .replace("/srv/drop", dir.root().to_str().unwrap())
}

#[test]
fn the_cron_lines_run_in_a_bare_environment() {
    let blocks = PAGE.split("```crontab\n").skip(1);
    let lines: Vec<_> = blocks.map(|block| block.lines().next().unwrap()).collect();
    let results = [
        ("reports/a.txt.csv", report_csv(&[("a.txt", "w")])),
        ("reports/total.csv", counts_csv("w")),
        ("counts.csv", report_csv(&[("a.txt", "w")])),
        ("finished/recent", "kept".to_owned()),
    ];
    assert_eq!(lines.len(), results.len());
    for (line, (result, expected)) in lines.into_iter().zip(results) {
        assert!(!line.contains('%'), "cron reads % as a line break");
        let dir = Sandbox::new();
        dir.write("source/a.txt", "w");
        dir.write("finished/recent", "kept");
        let command = relocated(line.splitn(6, ' ').last().unwrap(), &dir);
        let cron =
            shlex::try_join(["env", "-i", "PATH=/usr/bin:/bin", "sh", "-c", &command]).unwrap();
        assert_eq!(dir.ok(&format!("{cron} < /dev/null")), "");
        assert_eq!(dir.read(result), expected);
        // A run with no files keeps the result, though a total no longer passes for the latest.
        assert_eq!(dir.ok(&format!("{cron} < /dev/null")), "");
        assert_eq!(dir.tree(".").iter().filter(|name| dir.read(name) == expected).count(), 1);
        assert!(!dir.exists("reports/total.csv"));
    }
}

#[test]
fn the_service_reports_each_file_and_stops_cleanly() {
    let start = PAGE.lines().find_map(|line| line.strip_prefix("ExecStart=")).unwrap();
    let dir = Sandbox::new();
    dir.write("source/a.txt", "w");
    let service = dir.pipeline(&[&format!("env -i {} < /dev/null", relocated(start, &dir))]);
    service.wait_until("the move", || dir.exists("finished/a.txt"));
    service.stop().expect_code(0).expect_silence();
    assert_eq!(dir.read("reports/a.txt.csv"), report_csv(&[("a.txt", "w")]));
}

#[test]
fn the_packaged_unit_is_the_one_on_the_page() {
    assert!(
        PAGE.contains(&format!("```ini\n{}```", include_str!("../../packaging/tuplekit.service")))
    );
}
