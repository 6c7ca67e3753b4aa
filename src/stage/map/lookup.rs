//! The table of `--lookup`, held in memory and indexed by its key.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use foldhash::fast::RandomState;
use hashbrown::hash_table::Entry;
use hashbrown::{HashMap, HashTable};
use icu_normalizer::ComposingNormalizerBorrowed;

use super::table::{self, RowStore};
use crate::read::table::Reading;

use crate::topology::Run;
use crate::tuple::{Error, Field, Fields, Result, Rows, Shown, Span, Unit, excerpt};

#[derive(clap::Args)]
pub struct LookupOptions {
    /// Add the other columns of the matching row of this table
    #[arg(long, value_name = "FILE", requires = "on")]
    lookup: Option<PathBuf>,

    /// The fields that must match, each with its name in that table if it has another
    #[arg(long, value_name = "FIELD[=THEIRS],...", value_delimiter = ',', requires = "lookup")]
    on: Vec<NamePair>,

    /// The columns to add, each with any new name [default: all but the key]
    #[arg(long, value_name = "COLUMN[=NEW],...", value_delimiter = ',', requires = "lookup")]
    take: Vec<NamePair>,
}

/// `FIRST=SECOND`, or one name for both.
#[derive(Clone)]
struct NamePair(String, String);

impl FromStr for NamePair {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (first, second) = text.split_once('=').unwrap_or((text, text));
        let [first, second] = [first, second].map(|name| name.trim().to_owned());
        if first.is_empty() || second.is_empty() {
            return Err("a name is missing");
        }
        Ok(Self(first, second))
    }
}

impl LookupOptions {
    pub fn path(&self) -> Option<&Path> {
        self.lookup.as_deref()
    }

    /// Reads the table, with numbers written as `reading` says.
    pub fn load(&self, reading: &Reading, run: &Run) -> Result<Option<Lookup>> {
        let Some(path) = &self.lookup else { return Ok(None) };
        let lookup = Lookup {
            on: self.on.iter().map(|NamePair(ours, _)| ours.clone()).collect(),
            their_keys: self.on.iter().map(|NamePair(_, theirs)| theirs.clone()).collect(),
            taken: self.take.iter().map(|NamePair(theirs, _)| theirs.clone()).collect(),
            new_names: self.take.iter().map(|NamePair(_, new)| new.clone()).collect(),
            fields: Fields::default(),
            data: Vec::new(),
            ends: vec![0],
            index: HashTable::new(),
            hasher: RandomState::default(),
        };
        let within = |error: Error| error.within(format_args!("--lookup {}", Shown::path(path)));
        let lookup = table::read(path, reading, run, lookup).map_err(within)?;
        if lookup.fields.is_empty() {
            return Err(within(Error::usage("it has no header")));
        }
        Ok(Some(lookup))
    }
}

pub struct Lookup {
    /// The input's fields that make the key.
    pub on: Vec<String>,
    /// The fields that it adds.
    pub fields: Fields,
    /// The table's names for the key and for what is taken, and the names that `--take` gives.
    their_keys: Vec<String>,
    taken: Vec<String>,
    new_names: Vec<String>,
    /// Entry after entry: the values of its key, and then those that are taken.
    data: Vec<u8>,
    /// Where each value ends in `data`, after a zero at which the first begins.
    ends: Vec<usize>,
    /// Each entry's first value, as an index into `ends`.
    index: HashTable<usize>,
    hasher: RandomState,
}

impl Lookup {
    /// Values longer than this are copied once for a batch, however many of its rows match.
    const SHARED_FROM: usize = 256;

    /// Checks that none of its fields would hide one of `others`.
    pub fn check_beside(&self, others: &Fields) -> Result<(), String> {
        match self.fields.iter().find(|field| others.has(&field.name)) {
            Some(Field { name, .. }) => Err(format!(
                "the lookup table's column `{name}` would hide the input's; choose columns with \
                 --take, or rename it there, as in --take {name}=other_{name}"
            )),
            None => Ok(()),
        }
    }

    /// Fills the columns from `first` on, in the rows whose `keys` match, and gives the other rows.
    /// The length of the values is added to `added`.
    pub fn fill(
        &self,
        rows: &mut Rows,
        keys: &[usize],
        first: usize,
        added: &mut usize,
    ) -> Vec<usize> {
        let entries = Vec::from_iter(self.entries(rows, keys));
        let (width, data) = (rows.width(), Arc::make_mut(&mut rows.data));
        let (mut missed, mut shared) = (Vec::new(), HashMap::new());
        for (index, (row, entry)) in rows.cells.chunks_exact_mut(width).zip(entries).enumerate() {
            let Some(entry) = entry else {
                missed.push(index);
                continue;
            };
            let ends = &self.ends[entry + keys.len()..][..=self.fields.len()];
            let values = &self.data[ends[0]..ends[self.fields.len()]];
            let mut copy = || Span::append(data, values).range().start;
            let start = if values.len() < Self::SHARED_FROM {
                copy()
            } else {
                *shared.entry(entry).or_insert_with(copy)
            };
            for (cell, value) in row[first..].iter_mut().zip(ends.windows(2)) {
                *cell = Span::new(start + value[0] - ends[0], start + value[1] - ends[0]);
            }
            *added += values.len();
        }
        missed
    }

    /// The entry that matches each row.
    fn entries(&self, rows: &Rows, keys: &[usize]) -> impl Iterator<Item = Option<usize>> {
        let (is_ascii, mut key) = (rows.data.is_ascii(), Vec::new());
        (0..rows.len()).map(move |row| {
            let values = keys.iter().map(|&column| rows.value(row, column));
            key.clear();
            key.extend(
                values.map(|value| if is_ascii { Cow::Borrowed(value) } else { composed(value) }),
            );
            let key = || key.iter().map(|value| &**value);
            let is_same =
                |&entry: &usize| key().eq(values_at(&self.data, &self.ends, entry, keys.len()));
            self.index.find(hash(&self.hasher, key()), is_same).copied()
        })
    }

    /// The columns of the key and of what is taken. The first header settles what that is.
    fn columns(&mut self, header: &Fields) -> Result<Vec<usize>, String> {
        let find = |names: &[String]| {
            names.iter().map(|name| header.find(name)).collect::<Result<Vec<_>, _>>()
        };
        let keys = find(&self.their_keys)?;
        if self.taken.is_empty() {
            let others = (0..header.len()).filter(|column| !keys.contains(column));
            self.taken = others.map(|column| header[column].name.clone()).collect();
            self.new_names.clone_from(&self.taken);
        }
        if self.taken.is_empty() {
            let key = &self.their_keys[0];
            return Err(format!(
                "it has only the key; to mark the rows that match, give --take {key}=found"
            ));
        }
        let taken = find(&self.taken)?;
        if self.fields.is_empty() {
            let fields = self
                .new_names
                .iter()
                .zip(&taken)
                .map(|(name, &column)| Field::new(name, header[column].kind));
            self.fields = Fields::declared(fields.collect())
                .map_err(|problem| problem + "; choose with --take")?;
        }
        Ok([keys, taken].concat())
    }
}

impl RowStore for Lookup {
    fn add(&mut self, unit: &Unit, rows: &Rows) -> Result<()> {
        /// The values that one batch takes must fit in its buffer.
        const MOST_BYTES: usize = 1 << 30;
        let (columns, keys) = (self.columns(&rows.fields).map_err(Error::Usage)?, self.on.len());
        for row in 0..rows.len() {
            let entry = self.ends.len() - 1;
            for &column in &columns {
                self.data.extend_from_slice(rows.value(row, column));
                self.ends.push(self.data.len());
            }
            let key = |&entry: &usize| values_at(&self.data, &self.ends, entry, keys);
            let hash = |entry: &usize| hash(&self.hasher, key(entry));
            match self.index.entry(hash(&entry), |other| key(other).eq(key(&entry)), hash) {
                Entry::Vacant(place) => drop(place.insert(entry)),
                Entry::Occupied(_) => {
                    return Err(Error::usage(format!(
                        "the key {} is there twice, the second time at {}; remove one, or name \
                         more fields in --on",
                        excerpt(&Vec::from_iter(key(&entry)).join(&b',')),
                        unit.locate(rows.place(row))
                    )));
                }
            }
        }
        if self.data.len() > MOST_BYTES {
            return Err(Error::usage("its values pass 1 GiB; choose fewer columns with --take"));
        }
        Ok(())
    }
}

/// `count` values, from the one at `first`.
fn values_at<'a>(
    data: &'a [u8],
    ends: &'a [usize],
    first: usize,
    count: usize,
) -> impl Iterator<Item = &'a [u8]> {
    ends[first..=first + count].windows(2).map(|value| &data[value[0]..value[1]])
}

fn hash<'a>(hasher: &RandomState, key: impl Iterator<Item = &'a [u8]>) -> u64 {
    key.fold(0, |hash, value| hasher.hash_one((hash, value)))
}

/// A table's values are in NFC, but lines and words as typed may not be.
fn composed(value: &[u8]) -> Cow<'_, [u8]> {
    let nfc = ComposingNormalizerBorrowed::new_nfc();
    if value.is_ascii() || nfc.is_normalized_utf8(value) {
        return value.into();
    }
    nfc.normalize_utf8(value).into_owned().into_bytes().into()
}
