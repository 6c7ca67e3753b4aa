//! The figures behind `--stats`.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::{Meter, Topology};
use crate::tuple::{Field, Fields, Kind, Rows, RowsBuilder};

/// A view of every task's figures, which stays current while the graph runs.
#[derive(Clone)]
pub struct Stats {
    topology: Arc<Topology>,
    started: Instant,
}

impl Stats {
    pub(super) fn new(topology: Arc<Topology>) -> Self {
        Self { topology, started: Instant::now() }
    }

    /// The units that the first source has had acked.
    pub fn units_acked(&self) -> u64 {
        let meters = self.topology.components.iter().take(1).flat_map(|source| &source.meters);
        meters.map(|meter| meter.acked.load(Relaxed)).sum()
    }

    /// The units that all sources have had acked, and the tuples that they have emitted.
    pub fn acked_and_emitted(&self) -> (u64, u64) {
        let sources = self.topology.components.iter().filter(|stage| stage.inputs.is_empty());
        sources.flat_map(|source| &source.meters).fold((0, 0), |(acked, emitted), meter| {
            (acked + meter.acked.load(Relaxed), emitted + meter.emitted.load(Relaxed))
        })
    }

    /// The wall-clock time since this view was made.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// One row for each task.
    pub fn rows(&self) -> Rows {
        let counts = ["task", "received", "emitted", "transferred", "acked", "failed"];
        let fields: Fields = std::iter::once(Field::text("stage"))
            .chain(counts.map(|name| Field::new(name, Kind::Int)))
            .chain([Field::new("busy", Kind::Float)])
            .collect();
        let elapsed = self.elapsed().as_nanos().max(1) as f64;
        let mut rows = RowsBuilder::default();
        for component in self.topology.components.iter().filter(|component| component.is_listed()) {
            for (task, meter) in component.meters.iter().enumerate() {
                rows.push(component.name.as_bytes());
                rows.push(task.to_string().as_bytes());
                let Meter { received, emitted, transferred, acked, failed, busy_nanos } = &**meter;
                for figure in [received, emitted, transferred, acked, failed] {
                    rows.push(figure.load(Relaxed).to_string().as_bytes());
                }
                let busy = (busy_nanos.load(Relaxed) as f64 / elapsed).min(1.0);
                rows.push(format!("{busy:.3}").as_bytes());
            }
        }
        rows.finish(&fields)
    }
}
