//! One process's part in a total that is worked out on a cluster.
//!
//! ```text
//! files ─▶ Scatter ─┬─ bucket 0 ─▶ Reduce ─ sorted rows ─┬─▶ Merge ─▶ the rest of the chain
//! files ─▶ Scatter ─┴─ bucket 1 ─▶ Reduce ─ sorted rows ─┘
//! ```
//!
//! All three run the same chain, and differ only in how its total concludes. The files that they
//! pass are spools, as in spilling, so each works in bounded memory.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::aggregate::heading::Heading;
use crate::aggregate::spec::AggregateSpec;
use crate::aggregate::subtotal::Subtotal;
use crate::aggregate::tables::composite::KeyKinds;
use crate::aggregate::tables::{GroupRecord, Part};
use crate::base::{Error, Fault, OrStop, Result};
use crate::spill::{Records, Spool};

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

/// The first line of each file.
#[derive(Default, Serialize, Deserialize)]
pub struct BucketHeader {
    pub heading: Option<Heading>,
    pub has_input: bool,
    /// Of all buckets: one alone may hold only numbers where the whole does not.
    kinds: KeyKinds,
}

fn write(path: &Path, preface: &BucketHeader, records: Spool) -> Result<()> {
    let write = || {
        let mut file = File::create(path)?;
        writeln!(file, "{}", serde_json::to_string(preface)?)?;
        records.write_to(&mut file)
    };
    write().or_stop("write", path)
}

/// Opens every file in `folder`, and merges their prefaces.
pub fn open_all(folder: &Path) -> Result<(BucketHeader, Vec<Records>)> {
    let (mut all, mut files) = (BucketHeader::default(), Vec::new());
    for entry in fs::read_dir(folder).or_stop("list", folder)? {
        let open = || -> io::Result<(BucketHeader, _)> {
            let (mut file, mut line) = (BufReader::new(File::open(entry?.path())?), String::new());
            file.read_line(&mut line)?;
            Ok((serde_json::from_str(&line)?, file))
        };
        let (BucketHeader { heading, has_input, kinds }, file) = open().or_stop("read", folder)?;
        if let Some((own, other)) = all.heading.as_ref().zip(heading.as_ref()) {
            own.admit(other).map_err(|cause| {
                Error::stopped(format!("a file does not fit the total: {}", cause.message))
            })?;
        }
        all.kinds.merge(&kinds);
        Heading::join(&mut all.heading, heading.as_ref());
        all.has_input |= has_input;
        files.push(Records::from_reader(file));
    }
    Ok((all, files))
}

/// Writes one file for each bucket of keys.
pub fn scatter(
    spec: &AggregateSpec,
    total: Subtotal,
    has_input: bool,
    folder: &Path,
    buckets: usize,
) -> Result<()> {
    let mut preface =
        BucketHeader { heading: total.heading, has_input, kinds: KeyKinds::default() };
    let mut spools: Vec<_> = (0..buckets).map(|_| Spool::new(spec.groups.budget)).collect();
    let mut payload = Vec::new();
    for (_, part) in total.parts.into_values() {
        part.export(&mut |key, record| {
            if !preface.kinds.is_settled() {
                preface.kinds.observe(key);
            }
            payload.clear();
            record.encode(&mut payload);
            spools[crc32fast::hash(key) as usize % buckets].push(key, &payload)
        })?;
    }
    let mut spools = spools.into_iter().enumerate();
    spools.try_for_each(|(bucket, spool)| write(&folder.join(bucket.to_string()), &preface, spool))
}

/// Merges the files of one bucket, and writes its rows in order.
pub fn reduce(spec: &AggregateSpec, from: &Path, to: &Path) -> Result<()> {
    let ((preface, files), mut part) = (open_all(from)?, Part::new(spec.groups.clone()));
    for mut file in files {
        while file.advance()? {
            GroupRecord::decode(file.payload(), |record| part.import(file.key(), record))??;
            part.relieve(1)?;
        }
    }
    let width = preface.heading.as_ref().map_or(0, |heading| heading.keys.len());
    let rows = part.into_sorted(width, &preface.kinds).map_err(|fault| match fault {
        Fault::Unit(cause) => Error::Failed(cause.message),
        Fault::Run(error) => error,
    })?;
    write(to, &preface, rows.into_spool(spec.groups.budget)?)
}
