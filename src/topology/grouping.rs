//! Groupings: which of a stage's tasks gets which tuple.

use std::fmt::{self, Display};
use std::ops::Range;
use std::str::FromStr;

use crate::base::Cause;
use crate::tuple::{Picker, Rows, Span};

/// How a stage's input is dealt to its tasks, under Storm's names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Grouping {
    Shuffle,
    Fields(Vec<String>),
    PartialKey(Vec<String>),
    Global,
    All,
    Direct,
    LocalOrShuffle,
    None,
}

impl Grouping {
    /// The fields that it goes by.
    pub fn fields(&self) -> &[String] {
        match self {
            Self::Fields(names) | Self::PartialKey(names) => names,
            _ => &[],
        }
    }

    fn name(&self) -> &'static str {
        match self {
            Self::Shuffle => "shuffle",
            Self::Fields(_) => "fields",
            Self::PartialKey(_) => "partial-key",
            Self::Global => "global",
            Self::All => "all",
            Self::Direct => "direct",
            Self::LocalOrShuffle => "local-or-shuffle",
            Self::None => "none",
        }
    }
}

impl FromStr for Grouping {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, fields) = text.split_once(':').unwrap_or((text, ""));
        let fields = crate::tuple::name_list(fields).map_err(|error| error.to_string())?;
        let fields = fields.iter().map(|field| field.trim()).filter(|field| !field.is_empty());
        let fields: Vec<String> = fields.map(String::from).collect();
        let candidates = if fields.is_empty() {
            vec![
                Self::Shuffle,
                Self::Global,
                Self::All,
                Self::Direct,
                Self::LocalOrShuffle,
                Self::None,
            ]
        } else {
            vec![Self::Fields(fields.clone()), Self::PartialKey(fields)]
        };
        candidates.into_iter().find(|grouping| grouping.name() == name).ok_or_else(|| {
            format!(
                "`{text}` is not a grouping: use shuffle, fields:FIELD,..., partial-key:FIELD,..., \
                 global, all, direct, local-or-shuffle or none"
            )
        })
    }
}

impl Display for Grouping {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.fields() {
            [] => f.write_str(self.name()),
            fields => write!(f, "{}:{}", self.name(), fields.join(",")),
        }
    }
}

/// Applies a grouping on one edge.
pub(super) struct Router {
    grouping: Grouping,
    key: Picker,
    /// The receiving tasks, as they are numbered across the topology.
    tasks: Range<usize>,
    /// The tuples sent to each so far.
    loads: Vec<u64>,
    turn: usize,
}

impl Router {
    pub fn new(grouping: Grouping, tasks: Range<usize>) -> Self {
        let key = Picker::new(grouping.fields().to_vec());
        Self { grouping, key, loads: vec![0; tasks.len()], tasks, turn: 0 }
    }

    /// Divides a batch among the tasks, and addresses each share.
    pub fn route(&mut self, rows: Rows) -> Result<Vec<Rows>, Cause> {
        let first = self.tasks.start;
        let address = |mut rows: Rows, task: usize| {
            rows.hop.to = Some(first + task);
            rows
        };
        match (&self.grouping, rows.hop.to) {
            (Grouping::Direct, Some(task)) if self.tasks.contains(&task) => return Ok(vec![rows]),
            (_, Some(_)) => return Ok(Vec::new()),
            (Grouping::Direct, None) => {
                return Err(Cause::bad("a tuple for a `direct` grouping was emitted with no task"));
            }
            (Grouping::All, _) => {
                return Ok((0..self.tasks.len()).map(|task| address(rows.clone(), task)).collect());
            }
            (Grouping::Global, _) => return Ok(vec![address(rows, 0)]),
            // An empty batch still tells its fields.
            _ if rows.is_empty() => return Ok(vec![address(rows, 0)]),
            _ => {}
        }
        let columns = self.key.columns(&rows.fields)?;
        let count = self.tasks.len();
        let mut routed = vec![Vec::new(); count];
        for (index, row) in rows.iter().enumerate() {
            let task = match self.grouping {
                Grouping::Fields(_) => below(hash(&rows.data, row, columns) >> 32, count),
                Grouping::PartialKey(_) => {
                    let hash = hash(&rows.data, row, columns);
                    let one = below(hash >> 32, count);
                    let other = (one + 1 + below(hash & 0xFFFF_FFFF, count - 1)) % count;
                    if self.loads[other] < self.loads[one] { other } else { one }
                }
                _ => {
                    let task = self.turn;
                    self.turn = if task + 1 == count { 0 } else { task + 1 };
                    task
                }
            };
            self.loads[task] += 1;
            routed[task].push(index);
        }
        let routed = routed.iter().enumerate().filter(|(_, picked)| !picked.is_empty());
        Ok(routed.map(|(task, picked)| address(rows.pick(picked), task)).collect())
    }
}

/// Scales 32 bits of hash to `0..count`.
fn below(hash: u64, count: usize) -> usize {
    ((hash * count as u64) >> 32) as usize
}

/// FNV-1a with a final mix. It has no seed, so a key reaches the same task in every run.
fn hash(data: &[u8], row: &[Span], columns: &[usize]) -> u64 {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
    let hash = columns.iter().fold(0xCBF2_9CE4_8422_2325, |hash, &column| {
        step(row[column].of(data).iter().copied().fold(hash, step), 0xFF)
    });
    (hash ^ (hash >> 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}
