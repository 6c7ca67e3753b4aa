//! How many files have each key.

use crate::base::Result;
use crate::spill::{Budget, Reservation};

/// Every key so far, numbered, with how many files have it. It stays in memory.
pub struct Vocabulary {
    numbers: hashbrown::HashMap<Vec<u8>, usize, foldhash::fast::RandomState>,
    files: Vec<u64>,
    bytes: usize,
    memory: Reservation,
}

impl Vocabulary {
    /// What a key takes beside its own bytes, with the table's spare room.
    const BYTES_A_KEY: usize = 96;

    pub fn new() -> Self {
        let (numbers, files, bytes) = Default::default();
        Self { numbers, files, bytes, memory: Budget::process().reserve_resident() }
    }

    /// Counts one more file that has this key, and gives the key's number.
    pub fn enter(&mut self, key: &[u8]) -> u64 {
        let number = *self.numbers.entry_ref(key).or_insert_with(|| {
            self.bytes += key.len() + Self::BYTES_A_KEY;
            self.files.push(0);
            self.files.len() - 1
        });
        self.files[number] += 1;
        number as u64
    }

    pub fn check_memory(&mut self) -> Result<()> {
        self.memory.set(self.bytes);
        self.memory.budget().check_resident("the list of keys for `files` and `tfidf`")
    }

    /// Rarity is smoothed as scikit-learn does it: as if one more file had every key.
    pub fn frequencies(&mut self, all_files: usize) -> Frequencies {
        let files = std::mem::take(&mut self.files);
        let rarity = |&files: &u64| ((all_files + 1) as f64 / (files + 1) as f64).ln() + 1.0;
        Frequencies { rarity: files.iter().map(rarity).collect(), files }
    }
}

/// What the whole corpus says of each key, by its number.
pub struct Frequencies {
    pub files: Vec<u64>,
    /// The inverse document frequency.
    pub rarity: Vec<f64>,
}
