//! One process's share of a total that is worked out on a cluster.
//!
//! ```text
//! files ─▶ Scatter ─┬─ bucket 0 ─▶ Reduce ─ sorted rows ─┬─▶ Merge ─▶ the rest of the chain
//! files ─▶ Scatter ─┴─ bucket 1 ─▶ Reduce ─ sorted rows ─┘
//! ```
//!
//! All three run the same chain, and differ only in how its total concludes. They pass files of
//! byte strings, each with its length in front. Those last for one job, so they have no version.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::tally::{Heading, Scope, Tally};
use super::{AggregateSpec, Part, Ranking, Sort, key};
use crate::topology::Emit;
use crate::tuple::number::Decimal;
use crate::tuple::{Batch, Error, Fault, OrStop, Result, RowsBuilder};

/// What one process does towards a total that many work out together.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ClusterRole {
    /// Adds up its input, and writes a file in the folder `to` for each bucket of keys.
    Scatter { to: PathBuf, buckets: usize },
    /// Merges the files of one bucket, and writes its rows in order.
    Reduce { from: PathBuf, to: PathBuf },
    /// Emits the rows of all buckets as the total.
    Merge { from: PathBuf },
}

/// The first string of each file.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Preface {
    pub heading: Option<Heading>,
    pub has_input: bool,
    /// For each key column, whether it holds only numbers, in all buckets.
    numeric: Vec<bool>,
}

type Row = Vec<Vec<u8>>;
/// Sorts as a part's own result does: by the count where that leads, then by the key's values.
type Rank = (Reverse<u64>, Vec<(Option<Decimal>, Vec<u8>)>);

fn put(file: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    file.write_all(&(bytes.len() as u64).to_le_bytes()).and_then(|()| file.write_all(bytes))
}

/// The next `count` strings, unless the file has ended.
fn take(file: &mut impl BufRead, count: usize) -> io::Result<Option<Row>> {
    if file.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let one = |_| {
        let mut length = [0; 8];
        file.read_exact(&mut length)?;
        let mut bytes = vec![0; u64::from_le_bytes(length) as usize];
        file.read_exact(&mut bytes).map(|()| bytes)
    };
    (0..count).map(one).collect::<io::Result<_>>().map(Some)
}

fn create(path: &Path, preface: &Preface) -> io::Result<BufWriter<File>> {
    let mut file = BufWriter::new(File::create(path)?);
    put(&mut file, &serde_json::to_vec(preface)?).map(|()| file)
}

/// Opens every file in `folder`, and merges their prefaces.
pub(super) fn open_all(folder: &Path) -> Result<(Preface, Vec<BufReader<File>>)> {
    let (mut all, mut files) = (Preface::default(), Vec::new());
    for entry in fs::read_dir(folder).or_stop("list", folder)? {
        let open = || {
            let mut file = BufReader::new(File::open(entry?.path())?);
            let preface: Preface =
                serde_json::from_slice(&take(&mut file, 1)?.unwrap_or_default().concat())?;
            Ok((preface, file))
        };
        let (Preface { heading, has_input, numeric }, file) = open().or_stop("read", folder)?;
        if let Some((own, other)) = all.heading.as_ref().zip(heading.as_ref()) {
            own.admit(other).map_err(|cause| {
                Error::stopped(format!("a file does not fit the total: {}", cause.message))
            })?;
        }
        all.numeric.resize(all.numeric.len().max(numeric.len()), true);
        all.numeric.iter_mut().zip(numeric).for_each(|(all, one)| *all &= one);
        (all.heading, all.has_input) = (all.heading.or(heading), all.has_input || has_input);
        files.push(file);
    }
    Ok((all, files))
}

/// Writes one file for each bucket of keys.
pub(super) fn scatter<P: Part>(
    total: &Tally<P>,
    has_input: bool,
    folder: &Path,
    buckets: usize,
) -> Result<()> {
    let width = total.heading.as_ref().map_or(0, |heading| heading.keys.len());
    let (mut numeric, mut shares) = (vec![true; width], vec![Vec::new(); buckets]);
    for (_, part) in total.parts.values() {
        part.export(None, &mut |key, figures| {
            for (numeric, value) in numeric.iter_mut().zip(key::values(key, width)) {
                *numeric = *numeric && (value.is_empty() || Decimal::parse(&value).is_some());
            }
            let share = &mut shares[crc32fast::hash(key) as usize % buckets];
            // Writing to a vector cannot fail.
            let _ = (put(share, key), put(share, figures));
        });
    }
    let preface = Preface { heading: total.heading.clone(), has_input, numeric };
    let write = |(bucket, share): (usize, &Vec<u8>)| {
        let mut file = create(&folder.join(bucket.to_string()), &preface)?;
        file.write_all(share).and_then(|()| file.flush())
    };
    shares.iter().enumerate().try_for_each(write).or_stop("write in", folder)
}

/// Merges the files of one bucket, and writes its rows in order.
pub(super) fn reduce<P: Part>(
    spec: &AggregateSpec,
    seed: &P,
    from: &Path,
    to: &Path,
) -> Result<(), Fault> {
    let ((preface, files), mut part) = (open_all(from)?, seed.empty());
    for mut file in files {
        while let Some(record) = take(&mut file, 2).or_stop("read", from)? {
            part.import(&record[0], &record[1])
                .ok_or_else(|| Error::stopped("a shuffled record is damaged"))?;
        }
    }
    let (mut rows, order) = (Vec::new(), Order::new(seed, &preface));
    let tally = Tally {
        heading: preface.heading.clone(),
        parts: [(Scope::Whole, (0, part))].into(),
        ..Tally::default()
    };
    tally.write(spec, seed, None, &mut |batch| {
        let batch = batch.into_rows()?;
        rows.extend(
            batch.iter().map(|row| {
                order.rank(row.iter().map(|cell| cell.of(&batch.data).to_vec()).collect())
            }),
        );
        Ok(())
    })?;
    // A bucket alone may hold only numbers where the whole does not.
    rows.sort();
    let write = || {
        let mut file = create(to, &preface)?;
        rows.into_iter().flat_map(Order::row).try_for_each(|value| put(&mut file, &value))?;
        file.flush()
    };
    Ok(write().or_stop("write", to)?)
}

/// Emits the rows of all buckets in order, holding only one of each at a time.
pub(super) fn merge<P: Part>(
    spec: &AggregateSpec,
    seed: &P,
    preface: &Preface,
    mut files: Vec<impl BufRead>,
    emit: &mut Emit,
) -> Result<()> {
    let Some(heading) = &preface.heading else { return Ok(()) };
    let (fields, order) =
        (crate::tuple::Fields::from(spec.output_fields(heading, seed)), Order::new(seed, preface));
    let count = files.len();
    let mut next = |index: usize| {
        let row = take(&mut files[index], fields.len()).map_err(|error| {
            Error::stopped(format!("cannot read the cluster's result: {error}"))
        })?;
        Ok::<_, Error>(row.map(|row| Reverse((order.rank(row), index))))
    };
    let mut heads = BinaryHeap::new();
    (0..count).try_for_each(|index| next(index).map(|head| heads.extend(head)))?;
    let Ranking { top, sort, .. } = seed.ranking().unwrap_or_default();
    let (mut rows, mut leaders) = (RowsBuilder::default(), Vec::new());
    for _ in 0..top.unwrap_or(usize::MAX) {
        let Some(Reverse((ranked, index))) = heads.pop() else { break };
        heads.extend(next(index)?);
        if top.is_some() && sort == Sort::Key {
            leaders.push(Order::row(ranked).collect::<Row>());
            continue;
        }
        Order::row(ranked).for_each(|value| rows.push(&value));
        if rows.is_full() {
            emit(Batch::Rows(rows.finish(&fields)))?;
        }
    }
    leaders.sort();
    leaders.iter().flatten().for_each(|value| rows.push(value));
    emit(Batch::Rows(rows.finish(&fields)))
}

struct Order {
    by_count: bool,
    by_value: Vec<bool>,
}

impl Order {
    fn new(seed: &impl Part, preface: &Preface) -> Self {
        let by_count = seed
            .ranking()
            .is_some_and(|ranking| ranking.sort == Sort::Count || ranking.top.is_some());
        Self {
            by_count,
            by_value: preface
                .numeric
                .iter()
                .map(|&numeric| numeric && seed.ranking().is_none())
                .collect(),
        }
    }

    /// Divides a row into its rank, which holds its key, and its figures.
    fn rank(&self, mut row: Row) -> (Rank, Row) {
        let figures = row.split_off(self.by_value.len());
        let count = figures
            .first()
            .filter(|_| self.by_count)
            .and_then(|count| str::from_utf8(count).ok()?.parse().ok());
        let key = row
            .into_iter()
            .zip(&self.by_value)
            .map(|(value, by_value)| (by_value.then(|| Decimal::parse(&value)).flatten(), value));
        ((Reverse(count.unwrap_or(0)), key.collect()), figures)
    }

    fn row(((_, key), figures): (Rank, Row)) -> impl Iterator<Item = Vec<u8>> {
        key.into_iter().map(|(_, value)| value).chain(figures)
    }
}
