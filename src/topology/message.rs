//! What travels along an edge.

use crate::tuple::{Batch, Receipt, Unit};

/// A unit is one `Open`, any number of `Data`, then a `Seal` or an `Abort`. Units may interleave.
pub enum Msg {
    Open(Unit),
    Data(Unit, Batch),
    Seal(Receipt),
    Abort(Receipt),
    End,
}

impl Msg {
    /// A seal, or an abort if the unit has failed.
    pub fn close(receipt: Receipt) -> Self {
        if receipt.unit().is_failed() { Self::Abort(receipt) } else { Self::Seal(receipt) }
    }
}
