//! Completions that go on after `then`.
//!
//! clap's scripts know one subcommand on a line. Each is given a few lines that show it only the
//! words after the last `then`.

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Command, ValueHint};
use clap_complete::Shell;

/// Comes last, and so replaces the script's own `complete`.
const BASH: &str = r#"
_tuplekit_chain() {
    local at=$COMP_CWORD
    until ((--at < 1)) || [[ ${COMP_WORDS[at]} == "then" ]]; do :; done
    local COMP_WORDS=("$1" "${COMP_WORDS[@]:at+1}") COMP_CWORD=$((COMP_CWORD - at))
    _tuplekit "$@"
}

complete -F _tuplekit_chain -o bashdefault -o default tuplekit
"#;

/// Replaces the first line of the script's function, whose body so becomes `_tuplekit_stage`.
const ZSH: &str = r#"
_tuplekit() {
    local at=${${words[1,CURRENT-1]}[(Ie)then]}
    if (( at )); then
        words=("$words[1]" "${(@)words[at+1,-1]}")
        (( CURRENT -= at - 1 ))
    fi
    _tuplekit_stage "$@"
}

_tuplekit_stage() {
"#;

/// Stands in for the script's look at the command line.
const FISH: &str = r#"function __fish_tuplekit_last_stage
    set -l words (commandline -opc)
    while set -l at (contains --index -- then $words)
        set -e words[2..$at]
    end
    printf '%s\n' $words
end

"#;

pub fn script(shell: Shell, root: Command) -> String {
    let (name, mut script) = (root.get_name().to_owned(), Vec::new());
    clap_complete::generate(shell, &mut with_plain_values(with_hints(root)), name, &mut script);
    let script = String::from_utf8_lossy(&script).into_owned();
    match shell {
        Shell::Zsh => script.replacen("\n_tuplekit() {\n", ZSH, 1),
        Shell::Fish => {
            FISH.to_owned() + &script.replace("(commandline -opc)", "(__fish_tuplekit_last_stage)")
        }
        _ => script + BASH,
    }
}

/// Keeps shells from offering files for values that are no paths.
fn with_hints(command: Command) -> Command {
    command.mut_subcommands(with_hints).mut_args(|arg| {
        let names = arg.get_value_names().unwrap_or_default();
        match names.first().map(|name| name.as_str()) {
            Some("DIR") => arg.value_hint(ValueHint::DirPath),
            Some(_) if arg.is_positional() || arg.get_value_hint() != ValueHint::Unknown => arg,
            Some(_) if arg.get_action().takes_values() => arg.value_hint(ValueHint::Other),
            _ => arg,
        }
    })
}

/// clap puts the help of an option's values between double quotes without escaping it.
fn with_plain_values(command: Command) -> Command {
    let is_special = |c: char| matches!(c, '"' | '$');
    let help =
        |value: &PossibleValue| value.get_help().map(ToString::to_string).unwrap_or_default();
    command.mut_subcommands(with_plain_values).mut_args(|arg| {
        let values = arg.get_possible_values();
        if !values.iter().any(|value| help(value).contains(is_special)) {
            return arg;
        }
        let plain =
            values.iter().map(|value| value.clone().help(help(value).replace(is_special, "")));
        arg.value_parser(PossibleValuesParser::new(plain))
    })
}
