//! Compares what a run left with what the model gives.

use std::collections::{BTreeMap, BTreeSet};

use super::graph::{Stream, Units};
use super::inputs::Input;
use super::model::Table;
use super::operation::SourceKind;
use super::outlet::Format;
use crate::common::Sandbox;

/// The inputs that their sources have let go of in one run.
#[derive(Default)]
pub struct Answers {
    pub acked: BTreeSet<usize>,
    pub failed: BTreeSet<usize>,
}

impl Answers {
    /// Fails unless each input that was `given` is in one place, with one answer at most.
    pub fn find(
        dir: &Sandbox,
        inputs: &[Input],
        given: &BTreeSet<usize>,
        pending: &BTreeSet<usize>,
    ) -> Result<Self, String> {
        let mut answers = Self::default();
        for &index in given {
            let Input { source, kind, name, .. } = &inputs[index];
            let times = |answer: &str| match kind {
                SourceKind::Watch => usize::from(dir.exists(format!("{answer}{source}/{name}"))),
                SourceKind::Paths | SourceKind::Tail { .. } => 0,
                SourceKind::Spout => {
                    let log = std::fs::read_to_string(dir.path(format!("answers{source}")));
                    let line = format!("{answer} {name}");
                    log.unwrap_or_default().lines().filter(|other| *other == line).count()
                }
            };
            match (times("finished"), times("failed"), pending.contains(&index)) {
                (0, 0, true) | (1, 0, false) | (0, 1, false) => {}
                (1, 0, true) => drop(answers.acked.insert(index)),
                (0, 1, true) => drop(answers.failed.insert(index)),
                (acks, fails, _) => {
                    return Err(format!("{name} has {acks} acks and {fails} failures"));
                }
            }
        }
        for source in BTreeSet::from_iter(inputs.iter().map(|input| input.source)) {
            let is_stray = |name: &String| inputs.iter().all(|input| input.name != *name);
            if let Some(stray) = dir.list(format!("finished{source}")).into_iter().find(is_stray) {
                return Err(format!("{stray} is finished, and was never dropped"));
            }
        }
        Ok(answers)
    }

    /// Each answer must be the right one. A run that ended by itself owes one for all it `took`.
    pub fn check(
        &self,
        inputs: &[Input],
        rejected: &BTreeSet<usize>,
        took: Option<&BTreeSet<usize>>,
    ) -> Result<(), String> {
        let is_unanswered = |input: &&usize| {
            inputs[**input].kind.shows_answers()
                && !self.acked.contains(input)
                && !self.failed.contains(input)
        };
        let wrong = [
            (self.acked.intersection(rejected).next(), "is acked, and should have failed"),
            (self.failed.difference(rejected).next(), "has failed, and is good"),
            (took.into_iter().flatten().find(is_unanswered), "has no answer"),
        ];
        match wrong.into_iter().find_map(|(input, problem)| Some((input?, problem))) {
            Some((&input, problem)) => Err(format!("{} {problem}", inputs[input].name)),
            None => Ok(()),
        }
    }
}

/// Every report in `folder` must be right, and a table with an input that `is_owed` must have one.
/// A report with no rows counts as none.
pub fn check_reports(
    dir: &Sandbox,
    folder: &str,
    (stream, format): (&Stream, Format),
    tables: &[Table],
    is_owed: impl Fn(&usize) -> bool,
) -> Result<(), String> {
    let is_member = |table: &Table| !table.name.ends_with(&table.report);
    let normal = |mut lines: Vec<String>| {
        if !stream.is_ordered || (format == Format::Lines && tables.iter().any(is_member)) {
            lines[1..].sort();
        } else if names_files(stream, format) {
            // The members of an archive may finish in any order.
            lines[1..].sort_by(|a, b| a.split(',').next().cmp(&b.split(',').next()));
        }
        lines
    };
    let read = |name: &String| {
        format.decode(&dir.read_bytes(format!("{folder}/{name}")), &lines(stream, format, &[])[0])
    };
    let reports = dir.list(folder).into_iter().map(|name| (read(&name), name));
    let mut reports = Vec::from_iter(reports.filter(|(lines, _)| lines.len() > 1));
    let mut by_report: BTreeMap<&str, Vec<&Table>> = BTreeMap::new();
    for table in tables.iter().filter(|table| !table.has_failed && !table.rows.is_empty()) {
        by_report.entry(&table.report).or_default().push(table);
    }
    for (report, tables) in by_report {
        let stem = format!("{report}.");
        let found = Vec::from_iter(reports.extract_if(.., |(_, name)| name.starts_with(&stem)));
        if found.is_empty() && tables[0].inputs.iter().any(&is_owed) {
            return Err(format!("{folder} has no report for {report}"));
        }
        // A replay in another order is not recognised, and the first report is kept beside it.
        if found.len() > 1 && stream.is_ordered && tables.len() == 1 {
            return Err(format!("{folder} has {} reports for {report}", found.len()));
        }
        let expected = normal(lines(stream, format, &tables));
        for (lines, name) in found {
            let lines = normal(lines);
            let last = lines.len().max(expected.len());
            if let Some(at) = (0..last).find(|&at| lines.get(at) != expected.get(at)) {
                let (got, right) = (lines.get(at), expected.get(at));
                return Err(format!("{folder}/{name} has {got:?} for {right:?}, in row {at}"));
            }
        }
    }
    match reports.first() {
        Some((lines, name)) => Err(format!("{folder}/{name} is stray, and has {:?}", lines[1])),
        None => Ok(()),
    }
}

/// A sink that writes one document must have the rows of each of the `tables` exactly once. If it
/// `may_repeat`, they must be among its rows.
pub fn check_document(
    document: &[u8],
    (stream, format): (&Stream, Format),
    tables: &[&Table],
    may_repeat: bool,
) -> Result<(), String> {
    let expected = lines(stream, format, tables);
    let found = format.decode(document, &expected[0]);
    if found.len() > 1 && found[0] != expected[0] {
        return Err(format!("its header is {:?}, and not {:?}", found[0], expected[0]));
    }
    let mut surplus = BTreeMap::<&str, i64>::new();
    found.iter().skip(1).for_each(|row| *surplus.entry(row).or_default() += 1);
    expected.iter().skip(1).for_each(|row| *surplus.entry(row).or_default() -= 1);
    match surplus.into_iter().find(|&(_, times)| times < 0 || (times > 0 && !may_repeat)) {
        Some((row, times)) => Err(format!("it has the row {row:?} {times:+} times too often")),
        None => Ok(()),
    }
}

fn names_files(stream: &Stream, format: Format) -> bool {
    stream.units == Units::Files && format != Format::Lines
}

fn lines(stream: &Stream, format: Format, tables: &[&Table]) -> Vec<String> {
    let file =
        |name: &str| if names_files(stream, format) { format!("{name},") } else { "".into() };
    let rows = tables
        .iter()
        .flat_map(|table| table.rows.iter().map(|row| file(&table.name) + &row.join(",")));
    std::iter::once(file("file") + &stream.header()).chain(rows).collect()
}
