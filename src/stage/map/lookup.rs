//! The table of `--lookup`, held in memory and indexed by its key.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashMap;

use super::index::KeyIndex;
use super::table::{self, RowStore};
use crate::base::{Error, Result, Shown, excerpt};
use crate::spill::{Budget, Reservation, record};
use crate::sys::files::Readers;
use crate::table::TableOptions;
use crate::topology::Run;
use crate::tuple::{Field, Fields, Rows, Span, Unit, name_list};

#[derive(clap::Args)]
pub struct LookupOptions {
    /// Add the other columns of the matching row of this table
    #[arg(long, value_name = "FILE", requires = "on")]
    lookup: Option<PathBuf>,

    /// The fields that must match, each with its name in that table if it has another
    #[arg(long, value_name = "FIELD[=THEIRS],...", value_parser = name_pairs, requires = "lookup")]
    on: Vec<NamePairs>,

    /// The columns to add, each with any new name [default: all but the key]
    #[arg(long, value_name = "COLUMN[=NEW],...", value_parser = name_pairs, requires = "lookup")]
    take: Vec<NamePairs>,
}

/// `FIRST=SECOND`, or one name for both.
#[derive(Clone)]
struct NamePair(String, String);

type NamePairs = Vec<NamePair>;

fn name_pairs(text: &str) -> Result<NamePairs, String> {
    let pairs = name_list(text).map_err(|error| error.to_string())?.into_iter().map(|pair| {
        let (first, second) = pair.split_once('=').unwrap_or((&pair, &pair));
        match [first, second].map(str::trim) {
            ["", _] | [_, ""] => Err("a name is missing".to_owned()),
            [first, second] => Ok(NamePair(first.to_owned(), second.to_owned())),
        }
    });
    pairs.collect()
}

impl LookupOptions {
    pub fn path(&self) -> Option<&Path> {
        self.lookup.as_deref()
    }

    /// Reads the table, with numbers written as `reading` says.
    pub fn load(&self, reading: &TableOptions, run: &Run) -> Result<Option<Lookup>> {
        let Some(path) = &self.lookup else { return Ok(None) };
        let lookup = Lookup {
            on: self.on.iter().flatten().map(|NamePair(ours, _)| ours.clone()).collect(),
            their_keys: self
                .on
                .iter()
                .flatten()
                .map(|NamePair(_, theirs)| theirs.clone())
                .collect(),
            taken: self.take.iter().flatten().map(|NamePair(theirs, _)| theirs.clone()).collect(),
            new_names: self.take.iter().flatten().map(|NamePair(_, new)| new.clone()).collect(),
            fields: Fields::default(),
            readers: Readers::Everyone,
            index: KeyIndex::default(),
            memory: Budget::process().reserve_resident(),
        };
        let within = |error: Error| error.within(format_args!("--lookup {}", Shown::path(path)));
        let named = [&lookup.their_keys[..], &lookup.taken].concat();
        let lookup = table::read(path, reading, named, run, lookup).map_err(within)?;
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
    /// Who may read the table, and so any result that has its cells.
    pub readers: Readers,
    /// The table's names for the key and for what is taken, and the names that `--take` gives.
    their_keys: Vec<String>,
    taken: Vec<String>,
    new_names: Vec<String>,
    index: KeyIndex,
    memory: Reservation,
}

impl Lookup {
    /// A value this long is copied once for a batch, however many of its rows match.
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
        let entries = self.index.find_all(rows, keys);
        let (width, data) = (rows.width(), Arc::make_mut(&mut rows.data));
        let (mut missed, mut shared) = (Vec::new(), HashMap::new());
        for (index, (row, entry)) in rows.cells.chunks_exact_mut(width).zip(entries).enumerate() {
            let Some(entry) = entry else {
                missed.push(index);
                continue;
            };
            for (cell, value) in
                row[first..][..self.fields.len()].iter_mut().zip(record::strings(entry))
            {
                let mut copy = || Span::append(data, value);
                *cell = if value.len() < Self::SHARED_FROM {
                    copy()
                } else {
                    *shared.entry(value.as_ptr()).or_insert_with(copy)
                };
                *added += value.len();
            }
        }
        missed
    }

    /// The columns of the key and of what is taken. The first header settles what that is.
    fn columns(&mut self, header: &Fields) -> Result<[Vec<usize>; 2], String> {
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
                .map(|(name, &column)| header[column].renamed(name));
            self.fields = Fields::declared(fields.collect())
                .map_err(|problem| problem + "; choose with --take")?;
        }
        self.fields =
            self.fields.with_notations(taken.iter().map(|&column| header[column].notation));
        Ok([keys, taken])
    }
}

impl RowStore for Lookup {
    fn add(&mut self, unit: &Unit, rows: &Rows) -> Result<()> {
        let [keys, taken] = self.columns(&rows.fields).map_err(Error::Usage)?;
        self.readers = self.readers.and(unit.readers());
        for row in 0..rows.len() {
            if !self.index.insert(rows, row, &keys, &taken) {
                let key = Vec::from_iter(keys.iter().map(|&column| rows.value(row, column)));
                return Err(Error::usage(format!(
                    "the key {} is there twice, the second time at {}; remove one, or name more \
                     fields in --on",
                    excerpt(&key.join(&b',')),
                    unit.locate(rows.place(row))
                )));
            }
            if self.index.is_full() {
                return Err(Error::usage(
                    "its values pass 1 GiB; choose fewer columns with --take",
                ));
            }
        }
        self.memory.set(self.index.bytes());
        Budget::process().check_resident("the table")
    }
}
