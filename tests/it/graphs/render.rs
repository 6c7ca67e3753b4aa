//! A graph as the user would write it: a command line or a run file for each process.

use std::sync::LazyLock;

use super::graph::{Form, Graph, Node, Units};
use super::operation::{Figure, Operation, SourceKind, Span};
use super::outlet::Outlet;
use crate::common::Sandbox;

/// The interpreter itself is named, since a version manager's `python3` is slow to start.
static CHILD: LazyLock<String> = LazyLock::new(|| {
    let python = Sandbox::new().ok("python3 -c 'import sys; print(sys.executable)'");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts/graph_child.py");
    shlex::try_join([python.trim(), "-S", "-E", script]).unwrap()
});

const COMMAND: &str =
    concat!("bash '", env!("CARGO_MANIFEST_DIR"), "/tests/scripts/graph_command.sh'");

/// A process's arguments, and the run file that they name, if they do.
pub struct Invocation {
    pub arguments: String,
    pub run_file: Option<(String, String)>,
}

pub fn invocation(graph: &Graph, process: usize) -> Invocation {
    let nodes = graph.nodes_of(process);
    let options = graph.processes[process].options;
    if nodes.windows(2).all(|pair| graph.nodes[pair[1]].from == [pair[0]]) {
        let mut stages = Vec::from_iter(nodes.iter().map(|&node| stage(graph, node)));
        stages[0] = stages[0].replacen(' ', &format!(" {options} "), 1);
        return Invocation { arguments: stages.join(" then "), run_file: None };
    }
    let line = |&node: &usize| {
        let local = graph.nodes[node].from.iter().filter(|from| nodes.contains(from));
        let from = Vec::from_iter(local.map(|from| format!("n{from}")));
        format!("stages.n{node} = {{ run = {:?}, from = {from:?} }}\n", stage(graph, node))
    };
    let name = format!("p{process}.toml");
    let arguments = format!("run {name} {options}");
    Invocation { arguments, run_file: Some((name, nodes.iter().map(line).collect())) }
}

/// The options that say where a node's output goes.
fn output(graph: &Graph, node: usize) -> String {
    match graph.processes.iter().filter(|process| process.reads == Some(node)).count() {
        0 if graph.has_results(node) => match &graph.nodes[node].output {
            (Outlet::Topic, _) => String::new(),
            (Outlet::StandardOutput, format) => format!(" --to {}", format.name()),
            (_, format) => format!(" --to {} --out reports{node}", format.name()),
        },
        0 | 1 => String::new(),
        readers => format!(" --to frames --acks {readers}"),
    }
}

fn stage(graph: &Graph, index: usize) -> String {
    match graph.nodes[index].output {
        (Outlet::Topic, _) => format!("{} then {} --as jsonl", work(graph, index), graph.produce),
        _ => work(graph, index),
    }
}

fn work(graph: &Graph, index: usize) -> String {
    let Node { operation, from, plumbing, stream, .. } = &graph.nodes[index];
    let name = |column: usize| &graph.nodes[from[0]].stream.columns[column].name;
    let (output, header) = (output(graph, index), stream.header());
    let child = &*CHILD;
    let common = format!("{plumbing}{output}");
    match *operation {
        Operation::Source(SourceKind::Watch) => format!(
            "watch in{index} --once --settle 0s --retries 2 --finished finished{index} \
             --failed failed{index}{output}"
        ),
        Operation::Source(SourceKind::Paths) => format!("scheme in{index}{output}"),
        Operation::Source(SourceKind::Spout) => {
            let limit = super::inputs::MESSAGES;
            format!("spout --limit {limit} --fields {header}{output} -- {child} spout {index}")
        }
        Operation::Source(SourceKind::Tail { remembers }) => {
            let offsets =
                if remembers { format!(" --offsets offsets{index}") } else { String::new() };
            format!(
                "tail 'in{index}/*' --once{offsets} then scheme --from csv --fields {header}{output}"
            )
        }
        Operation::Pipe { conduct } if stream.units == Units::Messages => format!(
            "pipe --as jsonl{plumbing} -- {COMMAND} {index} {conduct:?} 1 \
             then scheme --from jsonl --fields {header}{output}"
        ),
        Operation::Pipe { conduct } => {
            let has_file =
                stream.units == Units::Files && graph.nodes[from[0]].stream.form == Form::Rows;
            format!(
                "pipe{common} -- {COMMAND} {index} {conduct:?} {}",
                if has_file { 2 } else { 1 }
            )
        }
        Operation::Sort { first, reverse, top, is_total } => {
            let width = stream.columns.len();
            let by = Vec::from_iter((first..first + width).map(|at| name(at % width).as_str()));
            let top = top.map(|top| format!(" --top {top}")).unwrap_or_default();
            let sort = format!(
                "sort --by {}{}{top}{plumbing}",
                by.join(","),
                if reverse { " -r" } else { "" }
            );
            if is_total {
                format!("{sort} --total then map --select {header}{output}")
            } else {
                sort + &output
            }
        }
        Operation::Measure { adds_up } => format!(
            "measure --delimiters ,{}{plumbing} then map --set \"k = 'all'\" \
             then summarize --total --by k --sum words{output}",
            if adds_up { " --total" } else { "" }
        ),
        Operation::Scheme => format!("scheme --select {header}{common}"),
        Operation::Split => format!("split --delimiters ,{common}"),
        Operation::KeepAtLeast { column, least } => {
            format!("filter --where '{} >= {least}'{common}", name(column))
        }
        Operation::Double { column } => {
            format!("map --set '{0} = {0} * 2'{common}", name(column))
        }
        Operation::CountByClock { key } => format!(
            "count --by {key} --window 10ms{plumbing} then summarize --total --by {key}{output}",
            key = name(key)
        ),
        Operation::Bolt { conduct, emits } => {
            let (fields, role) = if emits {
                (format!(" --fields {header}"), "echo")
            } else {
                (String::new(), "sink")
            };
            format!("exec{fields}{common} -- {child} {role} {index} {conduct:?}")
        }
        Operation::Aggregate { key, figure, span, is_saved } => {
            let stage = match figure {
                Figure::Count => "count".to_owned(),
                Figure::MergedCounts => "summarize".to_owned(),
                Figure::Sum(column) => format!("summarize --sum {}", name(column)),
                Figure::Max(column) => format!("summarize --max {}", name(column)),
                Figure::Distinct(column) => format!("summarize --distinct {}", name(column)),
            };
            let span = match span {
                Span::File => String::new(),
                Span::Total => " --total".to_owned(),
                Span::Running => " --every 5ms".to_owned(),
                Span::Window { time, size, slide } => {
                    format!(" --window {size}s/{slide}s --time {}", name(time))
                }
            };
            let state = if is_saved { format!(" --state state{index}") } else { String::new() };
            format!("{stage} --by {}{span}{state}{common}", name(key))
        }
    }
}
