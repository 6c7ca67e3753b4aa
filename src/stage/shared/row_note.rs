//! A note that counts rows of some kind, such as those that a lookup table has no match for.

use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use crate::base::{excerpt, plural};
use crate::sys::lock;
use crate::topology::{Run, StageBuilder};
use crate::tuple::{Flow, PerUnit, Rows, Unit};

/// Counts such rows in the units that pass. A run gets one note at its end, and one that does not
/// end gets a note at most once a minute.
pub struct RowNote {
    run: Weak<Run>,
    stage: String,
    /// What the rows did, as in "had no match".
    what: String,
    is_endless: bool,
    open: PerUnit<Misses>,
    counts: Mutex<MissCounts>,
}

#[derive(Default)]
struct MissCounts {
    unreported: Option<Misses>,
    reported: Option<Instant>,
}

struct Misses {
    rows: u64,
    /// The first row's place in its unit, and its key and place for the note.
    place: Option<u64>,
    first: String,
}

impl RowNote {
    const PAUSE: Duration = Duration::from_secs(60);

    /// `what` is what the rows did, as in "had no match".
    pub fn new(what: String, builder: &StageBuilder) -> Arc<Self> {
        let note = Arc::new(Self {
            run: Arc::downgrade(builder.run),
            stage: builder.stage_name().to_owned(),
            what,
            is_endless: builder.input.flow == Flow::Endless,
            open: PerUnit::default(),
            counts: Mutex::default(),
        });
        let at_exit = note.clone();
        builder.run.on_exit(move |_| at_exit.report(&mut lock(&at_exit.counts)));
        note
    }

    /// Counts the rows of a batch that were `missed`, and that are told by any columns `keys`.
    pub fn add(&self, unit: &Unit, rows: &Rows, keys: &[usize], missed: &[usize]) {
        let Some(&row) = missed.first() else { return };
        let key = Vec::from_iter(keys.iter().map(|&column| rows.value(row, column))).join(&b',');
        let place = rows.place(row);
        let key = if keys.is_empty() { String::new() } else { excerpt(&key) + " at " };
        let first = format!("{key}{}", unit.locate(place));
        let new = || Misses { rows: 0, place, first: first.clone() };
        self.open.with(unit, new, |misses| {
            misses.rows += missed.len() as u64;
            if place < misses.place {
                (misses.place, misses.first) = (place, first.clone());
            }
        });
    }

    /// Adds the rows of a unit that has passed to those of the note.
    pub fn seal(&self, unit: &Unit) {
        let mut counts = lock(&self.counts);
        match (self.open.take(unit), &mut counts.unreported) {
            (Some(misses), Some(earlier)) => earlier.rows += misses.rows,
            (Some(misses), none) => *none = Some(misses),
            (None, _) => {}
        }
        if self.is_endless && counts.reported.is_none_or(|time| time.elapsed() > Self::PAUSE) {
            self.report(&mut counts);
        }
    }

    fn report(&self, counts: &mut MissCounts) {
        if let (Some(Misses { rows, first, .. }), Some(run)) =
            (counts.unreported.take(), self.run.upgrade())
        {
            let (stage, rows, what) = (&self.stage, plural(rows, "row"), &self.what);
            run.note(format_args!("{stage}: {rows} {what}, such as {first}"));
            counts.reported = Some(Instant::now());
        }
    }
}
