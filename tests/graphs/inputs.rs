//! The units that a graph's sources are given.

use fastrand::Rng;

use crate::graph::Graph;
use crate::operation::{Operation, SourceKind};

/// How many messages a spout has.
pub const MESSAGES: usize = 8;
pub const POISON: &str = "poison";

pub type Row = Vec<String>;

/// A file, or a spout's message.
pub struct Input {
    /// The node that reads it.
    pub source: usize,
    pub kind: SourceKind,
    /// As the `file` column has it, or the message's id.
    pub name: String,
    pub rows: Vec<Row>,
    /// Whether it ends in bytes that are not text, so that its source fails it.
    pub is_damaged: bool,
    /// Whether it is dropped only after the first run.
    pub comes_later: bool,
}

impl Input {
    pub fn file_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap()
    }

    pub fn content(&self) -> Vec<u8> {
        let lines: String = self.rows.iter().map(|row| row.join(",") + "\n").collect();
        let damage: &[u8] = if self.is_damaged { b"\xFF,1,x\n" } else { b"" };
        [b"k,n,g\n", lines.as_bytes(), damage].concat()
    }
}

pub fn inputs(rng: &mut Rng, graph: &Graph) -> Vec<Input> {
    let mut inputs = Vec::new();
    for (source, node) in graph.nodes.iter().enumerate() {
        let Operation::Source(kind) = node.operation else { continue };
        // Another process could not tell PATHs of a failure.
        let may_be_bad = rng.bool() && (kind != SourceKind::Paths || graph.processes.len() == 1);
        let is_file = kind != SourceKind::Spout;
        // More files than a source has in flight, or more rows than the queues hold.
        let (count, most_rows) = match rng.u8(..30) {
            _ if !is_file => (MESSAGES, 1),
            0 => (rng.usize(70..150), 3),
            1 => (1, 9000),
            _ => (rng.usize(1..6), 30),
        };
        for index in 0..count {
            let length = match most_rows {
                1 | 9000 => most_rows,
                _ => rng.usize(..=most_rows),
            };
            let mut rows = Vec::from_iter((0..length).map(|_| row(rng, most_rows)));
            let flaw = if may_be_bad { rng.usize(..count.max(8)) } else { usize::MAX };
            match (flaw, rng.choice(&mut rows)) {
                (0, Some(row)) => row[0] = POISON.to_owned(),
                (1, Some(row)) => row[1] = "many".to_owned(),
                _ => {}
            }
            let name = match kind {
                SourceKind::Watch => format!("s{source}f{index}.csv"),
                SourceKind::Paths => format!("in{source}/s{source}f{index}.csv"),
                SourceKind::Spout => index.to_string(),
            };
            let (is_damaged, comes_later) =
                (flaw == 2 && is_file, kind == SourceKind::Watch && rng.u8(..12) == 0);
            inputs.push(Input { source, kind, name, rows, is_damaged, comes_later });
        }
    }
    inputs
}

fn row(rng: &mut Rng, most_rows: usize) -> Row {
    let key = match most_rows {
        ..100 => format!("k{}", rng.u8(..6)),
        _ => format!("somelongerkey{}", rng.u32(..1_000_000)),
    };
    vec![key, rng.u8(..40).to_string(), rng.choice(["x", "y"]).unwrap().to_owned()]
}
