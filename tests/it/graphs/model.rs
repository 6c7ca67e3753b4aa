//! What a graph must give: each node in turn, over whole lists, with no threads and no acks.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use super::graph::{Graph, Stream};
use super::inputs::{Input, POISON, Row};
use super::operation::{Conduct, Figure, Operation, Span};

/// One unit of one stream.
#[derive(Clone)]
pub struct Table {
    /// The node that opened it.
    origin: usize,
    /// As in the `file` column.
    pub name: String,
    /// The file, total or window whose report has its rows.
    pub report: String,
    pub rows: Vec<Row>,
    /// The inputs that have rows in it, and so may not be let go before it is written.
    pub inputs: BTreeSet<usize>,
    pub has_failed: bool,
}

pub struct Expected {
    /// The units that leave each node.
    pub streams: Vec<Vec<Table>>,
    /// The inputs that some branch fails for good.
    pub rejected: BTreeSet<usize>,
}

/// The results of a run over the inputs that are `taken`.
pub fn expect(graph: &Graph, inputs: &[Input], taken: &BTreeSet<usize>) -> Expected {
    // A total may not have an input that another branch fails, so those are found first.
    let rejected = evaluate(graph, inputs, taken, &BTreeSet::new()).rejected;
    evaluate(graph, inputs, taken, &rejected)
}

fn evaluate(
    graph: &Graph,
    inputs: &[Input],
    taken: &BTreeSet<usize>,
    left_out: &BTreeSet<usize>,
) -> Expected {
    let mut expected = Expected { streams: Vec::new(), rejected: BTreeSet::new() };
    for (index, node) in graph.nodes.iter().enumerate() {
        let Some(stream) = graph.joined(&node.from) else {
            let own = taken.iter().filter(|&&input| inputs[input].source == index);
            let tables = Vec::from_iter(own.flat_map(|&input| read(input, &inputs[input])));
            expected.reject(&tables);
            expected.streams.push(tables);
            continue;
        };
        let mut tables = join(node.from.iter().flat_map(|&from| &expected.streams[from]));
        for table in &mut tables {
            table.has_failed |= table.rows.iter().any(|row| is_bad(&node.operation, row));
        }
        let failed = BTreeSet::from_iter(
            tables.iter().filter(|table| table.has_failed).map(|table| table.report.clone()),
        );
        // A member fails its whole archive.
        tables.iter_mut().for_each(|table| table.has_failed = failed.contains(&table.report));
        expected.reject(&tables);
        let is_total = node.operation.is_total();
        if is_total {
            tables.retain(|table| !table.has_failed && table.inputs.is_disjoint(left_out));
            tables = totals(index, &node.operation, &stream, &tables);
        }
        for table in tables.iter_mut().filter(|table| !table.has_failed && !is_total) {
            table.rows = apply(&node.operation, &stream, std::mem::take(&mut table.rows));
        }
        expected.streams.push(tables);
    }
    expected
}

impl Expected {
    fn reject(&mut self, tables: &[Table]) {
        let failed = tables.iter().filter(|table| table.has_failed);
        self.rejected.extend(failed.flat_map(|table| &table.inputs));
    }
}

fn read(index: usize, input: &Input) -> Vec<Table> {
    let table = |(name, rows): (String, &[Row])| Table {
        origin: input.source,
        name,
        report: input.file_name().to_owned(),
        rows: rows.to_vec(),
        inputs: [index].into(),
        has_failed: input.is_damaged,
    };
    input.tables().into_iter().map(table).collect()
}

/// A unit that comes by two ways is one unit, with the rows of both.
fn join<'a>(tables: impl Iterator<Item = &'a Table>) -> Vec<Table> {
    let mut joined: Vec<Table> = Vec::new();
    for table in tables {
        match joined
            .iter_mut()
            .find(|other| (other.origin, &other.name) == (table.origin, &table.name))
        {
            Some(same) => {
                same.rows.extend_from_slice(&table.rows);
                same.has_failed |= table.has_failed;
            }
            None => joined.push(table.clone()),
        }
    }
    joined
}

fn number(cell: &str) -> i64 {
    cell.parse().unwrap()
}

/// Whether this row fails its unit, at every attempt.
fn is_bad(operation: &Operation, row: &Row) -> bool {
    let is_text = |column: usize| row[column].parse::<i64>().is_err();
    match *operation {
        Operation::KeepAtLeast { column, .. } | Operation::Double { column } => is_text(column),
        Operation::Aggregate { figure, span, .. } => {
            matches!(figure, Figure::Sum(column) | Figure::Max(column) if is_text(column))
                || matches!(span, Span::Window { time, .. } if is_text(time))
        }
        _ => operation.conduct() == Conduct::RefusesPoison && row.iter().any(|cell| cell == POISON),
    }
}

/// What an operation makes of one unit's rows.
fn apply(operation: &Operation, input: &Stream, mut rows: Vec<Row>) -> Vec<Row> {
    match *operation {
        Operation::Split => {
            let header = input.columns.iter().map(|column| column.name.clone());
            return header.chain(rows.concat()).map(|word| vec![word]).collect();
        }
        Operation::KeepAtLeast { column, least } => {
            rows.retain(|row| number(&row[column]) >= least)
        }
        Operation::Aggregate { key, figure, .. } => return aggregate(key, figure, input, &rows),
        Operation::Double { column } => {
            rows.iter_mut().for_each(|row| row[column] = (2 * number(&row[column])).to_string());
        }
        Operation::CountByClock { key } => return aggregate(key, Figure::Count, input, &rows),
        Operation::Sort { first, reverse, top, .. } => {
            rows.sort_by(|a, b| {
                (first..first + a.len())
                    .map(|at| order(&a[at % a.len()], &b[at % a.len()], reverse))
                    .fold(Ordering::Equal, Ordering::then)
            });
            rows.truncate(top.unwrap_or(usize::MAX));
        }
        Operation::Measure { .. } => {
            return vec![vec!["all".into(), rows.concat().len().to_string()]];
        }
        Operation::Source(_)
        | Operation::Scheme
        | Operation::Bolt { .. }
        | Operation::Pipe { .. } => {}
    }
    rows
}

/// Numbers come before text, even in reverse.
fn order(a: &str, b: &str, reverse: bool) -> Ordering {
    let (first, second) = (a.parse::<i64>().ok(), b.parse::<i64>().ok());
    let within = first.cmp(&second).then(a.cmp(b));
    first.is_none().cmp(&second.is_none()).then(if reverse { within.reverse() } else { within })
}

fn aggregate(key: usize, figure: Figure, input: &Stream, rows: &[Row]) -> Vec<Row> {
    let mut groups: BTreeMap<&str, Vec<&Row>> = BTreeMap::new();
    rows.iter().for_each(|row| groups.entry(&row[key]).or_default().push(row));
    let count = input.columns.iter().position(|column| column.name == "count");
    let of = |rows: &[&Row]| {
        let numbers = |column: usize| rows.iter().map(move |row| number(&row[column]));
        match (figure, count) {
            (Figure::Sum(column), _) | (Figure::MergedCounts, Some(column)) => {
                numbers(column).sum()
            }
            (Figure::Count | Figure::MergedCounts, _) => rows.len() as i64,
            (Figure::Max(column), _) => numbers(column).max().unwrap(),
            (Figure::Distinct(column), _) => {
                BTreeSet::from_iter(rows.iter().map(|row| &row[column])).len() as i64
            }
        }
    };
    let mut results = Vec::from_iter(groups.into_iter().map(|(key, rows)| (key, of(&rows))));
    if matches!(figure, Figure::Count | Figure::MergedCounts) {
        results.sort_by_key(|(_, count)| -count);
    }
    results.into_iter().map(|(key, figure)| vec![key.to_owned(), figure.to_string()]).collect()
}

/// The one total of `tables`, or their windows.
fn totals(origin: usize, operation: &Operation, input: &Stream, tables: &[Table]) -> Vec<Table> {
    // By the start of each window. A total has none.
    let mut results: BTreeMap<Option<i64>, (Vec<Row>, BTreeSet<usize>)> = BTreeMap::new();
    for table in tables {
        let header = matches!(operation, Operation::Measure { .. })
            .then(|| input.columns.iter().map(|column| column.name.clone()).collect());
        for row in header.iter().chain(&table.rows) {
            let starts = match *operation {
                Operation::Aggregate { span: Span::Window { time, size, slide }, .. } => {
                    let last = number(&row[time]).div_euclid(slide) * slide;
                    (0..size / slide).map(|back| Some(last - back * slide)).collect()
                }
                _ => vec![None],
            };
            for start in starts {
                let (rows, inputs) = results.entry(start).or_default();
                rows.push(row.clone());
                inputs.extend(&table.inputs);
            }
        }
    }
    let result = |(start, (rows, inputs)): (Option<i64>, _)| {
        let window = start.map(|start| jiff::Timestamp::from_second(start).unwrap().to_string());
        let rows = apply(operation, input, rows).into_iter();
        let rows = rows.map(|row| window.iter().cloned().chain(row).collect()).collect();
        let name = window.unwrap_or("total".into());
        Table {
            origin,
            report: name.replace([':', '-'], ""),
            name,
            rows,
            inputs,
            has_failed: false,
        }
    };
    results.into_iter().map(result).collect()
}
