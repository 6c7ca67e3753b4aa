//! The units that a graph's sources are given.

use fastrand::Rng;

use super::graph::Graph;
use super::operation::{Operation, SourceKind};

/// How many messages a spout has.
pub const MESSAGES: usize = 8;
pub const POISON: &str = "poison";

pub type Row = Vec<String>;

/// A file, a log, or a spout's message.
pub struct Input {
    /// The node that reads it.
    pub source: usize,
    pub kind: SourceKind,
    /// As the `file` column has it, or the message's id.
    pub name: String,
    pub rows: Vec<Row>,
    /// For an archive, how many members the rows are divided among.
    pub members: Option<usize>,
    /// Whether it ends in bytes that are not text, so that its source fails it.
    pub is_damaged: bool,
    /// Whether it is dropped only after the first run.
    pub comes_later: bool,
}

impl Input {
    pub fn file_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap()
    }

    /// The name and the rows of each member, or else of the input itself.
    pub fn tables(&self) -> Vec<(String, &[Row])> {
        let Some(count) = self.members else { return vec![(self.name.clone(), &self.rows)] };
        let start = |member: usize| self.rows.len() * member / count;
        let member =
            |at| (format!("{}/m{at}.csv", self.name), &self.rows[start(at)..start(at + 1)]);
        (0..count).map(member).collect()
    }

    pub fn content(&self) -> Vec<u8> {
        let header = if matches!(self.kind, SourceKind::Tail { .. }) { "" } else { "k,n,g\n" };
        let text = |(_, rows): (_, &[Row])| {
            rows.iter()
                .fold(header.to_owned(), |text, row| text + &row.join(",") + "\n")
                .into_bytes()
        };
        let mut texts = Vec::from_iter(self.tables().into_iter().map(text));
        if self.is_damaged {
            texts.last_mut().unwrap().extend(b"\xFF,1,x\n");
        }
        if self.members.is_none() {
            return texts.concat();
        }
        let mut archive = tar::Builder::new(Vec::new());
        for (index, text) in texts.iter().enumerate() {
            let mut header = tar::Header::new_gnu();
            header.set_size(text.len() as u64);
            archive.append_data(&mut header, format!("m{index}.csv"), &text[..]).unwrap();
        }
        archive.into_inner().unwrap()
    }
}

pub fn inputs(rng: &mut Rng, graph: &Graph) -> Vec<Input> {
    // A bad number would pass through such a sort, and fail its total in every run.
    let sorts_all = graph
        .nodes
        .iter()
        .any(|node| matches!(node.operation, Operation::Sort { is_total: true, .. }));
    let mut inputs = Vec::new();
    for (source, node) in graph.nodes.iter().enumerate() {
        let Operation::Source(kind) = node.operation else { continue };
        let may_be_bad = rng.bool()
            && match kind {
                SourceKind::Watch => true,
                // Another process could not tell PATHs of a failure.
                SourceKind::Paths => graph.processes.len() == 1,
                // Messages that go to one command fail together.
                SourceKind::Spout => {
                    !graph.nodes.iter().any(|node| matches!(node.operation, Operation::Pipe { .. }))
                }
                SourceKind::Tail { .. } => false,
            };
        let is_file = kind.sends_files();
        // More files than a source has in flight, or more rows than the queues hold.
        let (count, most_rows) = match rng.u8(..30) {
            _ if kind == SourceKind::Spout => (MESSAGES, 1),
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
                (1, Some(row)) if !sorts_all => row[1] = "many".to_owned(),
                _ => {}
            }
            let name = match kind {
                SourceKind::Watch | SourceKind::Tail { .. } => format!("s{source}f{index}.csv"),
                SourceKind::Paths => format!("in{source}/s{source}f{index}.csv"),
                SourceKind::Spout => index.to_string(),
            };
            let (is_damaged, comes_later) =
                (flaw == 2 && is_file, kind != SourceKind::Spout && rng.u8(..16) == 0);
            let members = (is_file && rng.u8(..8) == 0).then(|| rng.usize(1..4));
            inputs.push(Input { source, kind, name, rows, members, is_damaged, comes_later });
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
