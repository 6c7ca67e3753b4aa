//! Lets the last stage's tasks turn rows into bytes, so that only the write itself is serial.

use std::sync::{Arc, OnceLock};

use super::{Format, Style};
use crate::base::Fault;
use crate::topology::{Emit, Keep, Task};
use crate::tuple::{Batch, Fields, Rows, Unit};

/// The part of a sink's work that needs no order.
pub trait Encode: Send + Sync {
    fn encode(&self, unit: &Unit, rows: Rows) -> Batch;
}

/// A task that encodes once the sink has said how. Until then rows pass as they are, and the sink
/// encodes them itself: one that writes to a pipe learns its format only from the reader.
#[derive(Clone, Default)]
pub struct Encoder(Arc<OnceLock<Box<dyn Encode>>>);

impl Encoder {
    /// Sets how every clone encodes from now on. Only the first choice counts.
    pub fn choose(&self, encode: impl Encode + 'static) {
        self.0.get_or_init(|| Box::new(encode));
    }

    /// The same, unless a gate keeps the units, whose rows may then have to wait on disk.
    pub fn choose_for(&self, keep: Keep, encode: impl Encode + 'static) {
        if keep != Keep::Units {
            self.choose(encode);
        }
    }
}

impl Task for Encoder {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        Ok(emit(match (self.0.get(), batch) {
            // These may have to wait on disk for the rest of their archive.
            (_, batch) if unit.is_member() => batch,
            (Some(chosen), Batch::Rows(rows)) => chosen.encode(unit, rows),
            (_, batch) => batch,
        })?)
    }
}

/// Rows as a [`Style`] writes them.
pub(super) struct Encoded {
    pub fields: Fields,
    pub bytes: Vec<u8>,
}

impl Encode for Style {
    fn encode(&self, unit: &Unit, rows: Rows) -> Batch {
        if self.format == Format::Table || self.format.is_whole_document() {
            return Batch::Rows(rows);
        }
        let mut bytes = Vec::new();
        self.write_rows(&unit.label().name, &rows, &mut bytes);
        let size = bytes.len();
        Batch::private(Encoded { fields: rows.fields, bytes }, size)
    }
}
