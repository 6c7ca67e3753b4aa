//! Fan-in: several edges into one node.
//!
//! A unit that has branched may arrive by more than one of them. It is opened once, and closed
//! when it has closed on each, with their receipts joined.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::Msg;
use super::out::Inlet;
use crate::base::Result;
use crate::sys::lock;
use crate::tuple::{AckId, Receipt};

/// One edge's way into the node. Clones share the node.
#[derive(Clone)]
pub(super) struct Merge(Arc<Mutex<Junction>>);

struct Junction {
    inlet: Box<dyn Inlet>,
    /// For each origin, the number of edges that its units come by.
    paths: HashMap<usize, usize>,
    /// For each open unit, the receipts that have come.
    open: HashMap<AckId, Vec<Receipt>>,
    unended: usize,
}

impl Merge {
    pub fn new(inlet: Box<dyn Inlet>, edges: usize, paths: HashMap<usize, usize>) -> Self {
        Self(Arc::new(Mutex::new(Junction { inlet, paths, open: HashMap::new(), unended: edges })))
    }
}

impl Inlet for Merge {
    fn send(&mut self, msg: Msg) -> Result<()> {
        let junction = &mut *lock(&self.0);
        match msg {
            Msg::Open(unit) if junction.open.contains_key(&unit.id()) => Ok(()),
            Msg::Open(unit) => {
                junction.open.insert(unit.id(), Vec::new());
                junction.inlet.send(Msg::Open(unit))
            }
            Msg::Data(..) => junction.inlet.send(msg),
            Msg::Seal(mut receipt) | Msg::Abort(mut receipt) => {
                let (id, origin) = (receipt.unit().id(), receipt.unit().origin());
                let mut earlier = junction.open.remove(&id).unwrap_or_default();
                if junction.paths.get(&origin).is_some_and(|&paths| earlier.len() + 1 < paths) {
                    earlier.push(receipt);
                    junction.open.insert(id, earlier);
                    return Ok(());
                }
                earlier.into_iter().for_each(|other| receipt.join(other));
                junction.inlet.send(Msg::close(receipt))
            }
            Msg::End => {
                junction.unended -= 1;
                if junction.unended == 0 {
                    junction.inlet.send(msg)
                } else {
                    junction.inlet.flush()
                }
            }
        }
    }

    fn flush(&mut self) -> Result<()> {
        lock(&self.0).inlet.flush()
    }
}
