//! `generate`: the pages render, and the shells complete every stage of a chain.

use crate::common::Sandbox;

/// A line up to the cursor, and the one word that completes it.
const COMPLETIONS: [(&str, &str); 5] = [
    ("tuplekit summ", "summarize"),
    ("tuplekit count --min-c", "--min-count"),
    ("tuplekit watch in --once then summ", "summarize"),
    ("tuplekit watch in then split -i then summarize --perc", "--percentile"),
    ("tuplekit split then count --to ht", "html"),
];

#[test]
fn man_gives_the_overview_or_every_page() {
    let dir = Sandbox::new();
    dir.ok("tuplekit generate man --out pages");
    assert_eq!(dir.ok("tuplekit generate man"), dir.read("pages/tuplekit.1"));
    assert!(dir.read("pages/tuplekit-count.1").contains(r"\-\-min\-count"));
    dir.run("tuplekit generate man --out pages/tuplekit.1").expect_code(3);
}

#[test]
#[ignore = "needs man"]
fn every_page_renders_without_a_warning() {
    let script = "tuplekit generate man --out .; for page in *.1; do man --warnings -l $page; done";
    assert!(Sandbox::new().ok(&format!("export LC_ALL=C.UTF-8; {script}")).contains("EXIT CODES"));
}

#[test]
fn bash_completes_each_stage() {
    let dir = Sandbox::new();
    for (line, word) in COMPLETIONS {
        let script = format!(
            r#"source <(tuplekit generate bash); compopt() {{ :; }}
            COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            [[ $(complete -p tuplekit) =~ -F\ ([a-z_]+) ]]
            ${{BASH_REMATCH[1]}} tuplekit "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo "${{COMPREPLY[@]}}""#
        );
        assert_eq!(dir.ok(&script).trim_end(), word, "{line}");
    }
}

#[test]
#[ignore = "needs fish"]
fn fish_completes_each_stage() {
    let dir = Sandbox::new();
    dir.ok("tuplekit generate fish --out .");
    for (line, word) in COMPLETIONS {
        let script = format!(
            "HOME=$PWD fish --no-config -c 'source tuplekit.fish; complete -C \"{line}\"' | cut -f1"
        );
        assert_eq!(dir.ok(&script).trim_end(), word, "{line}");
    }
}

#[test]
#[ignore = "needs zsh"]
fn zsh_completes_each_stage() {
    let dir = Sandbox::new();
    dir.ok("tuplekit generate zsh --out functions");
    dir.write(
        ".zshrc",
        "fpath=($PWD/functions $fpath); autoload compinit; compinit -uD; PS1='ready> '
         tuplekit() { print -r -- $@[-1] >> completed }",
    );
    let mut zsh = dir.spawn_on_terminal("HOME=$PWD ZDOTDIR=$PWD zsh -d -i");
    zsh.wait_for_stdout("ready>");
    COMPLETIONS.iter().for_each(|(line, _)| zsh.feed(format!("{line}\t\n")));
    zsh.feed("exit\n");
    zsh.wait();
    let completed = dir.read("completed").replace('=', "");
    assert_eq!(Vec::from_iter(completed.lines()), COMPLETIONS.map(|(_, word)| word));
}
