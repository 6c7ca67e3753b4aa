//! `-h` and `--help`.

use crate::common::Sandbox;

#[test]
fn every_short_help_fits_a_screen_and_begins_with_examples() {
    let dir = Sandbox::new();
    let all = dir.ok("tuplekit -h");
    let listed = all.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    let names: Vec<_> = names.filter(|name| *name != "help").collect();
    assert!(names.contains(&"count"), "{all}");
    for name in names {
        let help = dir.ok(&format!("COLUMNS=80 tuplekit {name} -h"));
        assert!(help.lines().count() <= 40, "{help}");
        assert!(
            help.find("Examples:").is_some_and(|at| Some(at) < help.find("Options:")),
            "{help}"
        );
    }
}

#[test]
fn the_short_help_has_the_common_options_and_the_long_one_has_all() {
    let dir = Sandbox::new();
    let (short, long) = (dir.ok("tuplekit count -h"), dir.ok("tuplekit count --help"));
    assert!(["-i, --ignore-case", "--top <N>", "--out <DIR>"].iter().all(|it| short.contains(it)));
    assert!(!short.contains("--window") && long.contains("--window"));
}
