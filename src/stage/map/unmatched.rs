//! The note that counts the rows which the lookup table has no match for.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use crate::base::{Shown, excerpt, plural};
use crate::sys::lock;
use crate::topology::{Run, StageBuilder};
use crate::tuple::{AckId, Flow, Rows, Unit};

/// Counts such rows in the units that pass. A run gets one note at its end, and one that does not
/// end gets a note at most once a minute.
pub struct Unmatched {
    run: Weak<Run>,
    stage: String,
    table: String,
    is_endless: bool,
    counts: Mutex<MissCounts>,
}

#[derive(Default)]
struct MissCounts {
    open: HashMap<AckId, Misses>,
    unreported: Option<Misses>,
    reported: Option<Instant>,
}

struct Misses {
    rows: u64,
    /// The first row's place in its unit, and its key and place for the note.
    place: Option<u64>,
    first: String,
}

impl Unmatched {
    const PAUSE: Duration = Duration::from_secs(60);

    pub fn new(table: &Path, builder: &StageBuilder) -> Arc<Self> {
        let unmatched = Arc::new(Self {
            run: Arc::downgrade(builder.run),
            stage: builder.stage_name().to_owned(),
            table: Shown::path(table).to_string(),
            is_endless: builder.input.flow == Flow::Endless,
            counts: Mutex::default(),
        });
        let at_exit = unmatched.clone();
        builder.run.on_exit(move |_| at_exit.report(&mut lock(&at_exit.counts)));
        unmatched
    }

    /// Counts the rows of a batch that were `missed`, and whose key is in the columns `keys`.
    pub fn add(&self, unit: &Unit, rows: &Rows, keys: &[usize], missed: &[usize]) {
        let Some(&row) = missed.first() else { return };
        let key = Vec::from_iter(keys.iter().map(|&column| rows.value(row, column))).join(&b',');
        let place = rows.place(row);
        let first = format!("{} at {}", excerpt(&key), unit.locate(place));
        let mut counts = lock(&self.counts);
        let misses = counts.open.entry(unit.id()).or_insert_with(|| Misses {
            rows: 0,
            place,
            first: first.clone(),
        });
        misses.rows += missed.len() as u64;
        if place < misses.place {
            (misses.place, misses.first) = (place, first);
        }
    }

    pub fn seal(&self, unit: &Unit) {
        let mut counts = lock(&self.counts);
        match (counts.open.remove(&unit.id()), &mut counts.unreported) {
            (Some(misses), Some(earlier)) => earlier.rows += misses.rows,
            (Some(misses), none) => *none = Some(misses),
            (None, _) => {}
        }
        if self.is_endless && counts.reported.is_none_or(|time| time.elapsed() > Self::PAUSE) {
            self.report(&mut counts);
        }
    }

    pub fn abort(&self, unit: &Unit) {
        lock(&self.counts).open.remove(&unit.id());
    }

    fn report(&self, counts: &mut MissCounts) {
        if let (Some(Misses { rows, first, .. }), Some(run)) =
            (counts.unreported.take(), self.run.upgrade())
        {
            let (stage, rows, table) = (&self.stage, plural(rows, "row"), &self.table);
            run.note(format_args!("{stage}: {rows} had no match in {table}, such as {first}"));
            counts.reported = Some(Instant::now());
        }
    }
}
