//! `--explain`: the plan, for a person or for Graphviz.

use super::{Component, Graph, StageOrigin, Subscription};
use crate::tuple::{Field, Fields, Kind, Rows, RowsBuilder, Wanted};

impl Graph {
    /// One row for each stage.
    pub fn explain(&self) -> Rows {
        let number = |name| Field::new(name, Kind::Int);
        let fields: Fields = vec![
            Field::text("stage"),
            number("threads"),
            number("tasks"),
            Field::text("from"),
            Field::text("grouping"),
            Field::text("fields"),
        ]
        .into();
        let mut rows = RowsBuilder::default();
        for (index, stage) in self.listed() {
            let each = |describe: &dyn Fn(&Subscription) -> String| {
                stage.inputs.iter().map(describe).collect::<Vec<_>>().join("; ")
            };
            let cells = [
                title(stage),
                stage.threads.to_string(),
                stage.tasks.len().to_string(),
                each(&|input| self.source_of(input)),
                each(&|input| self.grouping_of(index, input)),
                streams(stage).join("; "),
            ];
            cells.iter().for_each(|cell| rows.push(cell.as_bytes()));
        }
        rows.finish(&fields)
    }

    /// The listed stages and their edges, in Graphviz's DOT language.
    pub fn explain_as_dot(&self) -> String {
        let quoted = |lines: &[String]| {
            let escaped = lines.iter().map(|line| line.replace('\\', "\\\\").replace('"', "\\\""));
            format!("\"{}\"", escaped.collect::<Vec<_>>().join("\\n"))
        };
        let mut dot = String::from("digraph topology {\n  rankdir=LR;\n  node [shape=box];\n");
        for (index, stage) in self.listed() {
            let size = format!("threads: {}, tasks: {}", stage.threads, stage.tasks.len());
            let label = [vec![title(stage), size], streams(stage)].concat();
            dot += &format!("  n{index} [label={}];\n", quoted(&label));
            for input in &stage.inputs {
                let label = quoted(&[self.source_of(input), self.grouping_of(index, input)]);
                dot += &format!("  n{} -> n{index} [label={label}];\n", input.component);
            }
        }
        dot + "}\n"
    }

    fn listed(&self) -> impl Iterator<Item = (usize, &Component)> {
        self.topology.components.iter().enumerate().filter(|(_, stage)| stage.is_listed())
    }

    fn source_of(&self, input: &Subscription) -> String {
        let source = &self.topology.components[input.component];
        match input.stream {
            0 => source.name.clone(),
            stream => format!("{}/{}", source.name, source.streams[stream].name),
        }
    }

    fn grouping_of(&self, component: usize, input: &Subscription) -> String {
        let mut nodes =
            (0..self.nodes.len()).filter(|&node| self.nodes[node].component == component);
        match &input.grouping {
            Some(grouping) => grouping.to_string(),
            None if nodes.next().is_some_and(|first| self.fuses(first)) => "fused".to_owned(),
            None => "any free task".to_owned(),
        }
    }
}

fn title(stage: &Component) -> String {
    format!(
        "{}{}",
        stage.name,
        if stage.origin == StageOrigin::Implied { " (implied)" } else { "" }
    )
}

fn streams(stage: &Component) -> Vec<String> {
    let described = stage.streams.iter().enumerate().map(|(index, stream)| match index {
        0 => fields(stream.fields.as_ref(), &stage.emitted),
        _ => format!("{}: {}", stream.name, fields(stream.fields.as_ref(), &Wanted::All)),
    });
    described.collect()
}

fn fields(known: Option<&Fields>, emitted: &Wanted) -> String {
    match (known, emitted) {
        (Some(known), _) => match emitted.columns(known) {
            Some(kept) => Fields::from_iter(kept.iter().map(|&at| known[at].clone())).to_string(),
            None => known.to_string(),
        },
        (None, Wanted::All) => "from the data".to_owned(),
        (None, Wanted::Only { named, if_present }) => {
            let optional = if_present.iter().map(|name| format!("{name} if present"));
            Fields::from_iter(named.iter().cloned().chain(optional).map(Field::text)).to_string()
        }
    }
}
