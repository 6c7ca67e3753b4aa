//! The units that are passing through a bolt. A unit's seal goes on only when every one of its
//! tuples is answered, and an archive's only after its members'.

use std::collections::BTreeMap;

use crate::base::Result;
use crate::topology::{Context, Msg, Out};
use crate::tuple::{AckId, Answer, Label, Receipt, Unit};

/// A unit that has tuples with the children, or may yet have.
pub struct PendingUnit {
    pub unit: Unit,
    pub unanswered: usize,
    pub acked: usize,
    open_members: usize,
    /// There once its end has come.
    pub receipt: Option<Receipt>,
    /// Of the units that are anchors of emits in this one, and so must wait for it.
    joined: Vec<Receipt>,
    /// Whether a child has died with its tuples, so that the rest of them serve nothing.
    pub is_lost: bool,
}

#[derive(Default)]
pub struct PendingUnits {
    units: BTreeMap<AckId, PendingUnit>,
    /// The unit of the emits that have no anchor.
    unanchored: Option<Receipt>,
}

impl PendingUnits {
    pub fn open(&mut self, unit: Unit) {
        if let Some(archive) = self.units.get_mut(&unit.whole().id()) {
            archive.open_members += 1;
        }
        let joined = Vec::new();
        let pending = PendingUnit {
            unit,
            unanswered: 0,
            acked: 0,
            open_members: 0,
            receipt: None,
            joined,
            is_lost: false,
        };
        self.units.insert(pending.unit.id(), pending);
    }

    pub fn get(&mut self, id: AckId) -> Option<&mut PendingUnit> {
        self.units.get_mut(&id)
    }

    pub fn is_closed(&self, id: AckId) -> bool {
        self.units.get(&id).is_some_and(|pending| pending.receipt.is_some())
    }

    /// Removes a unit if its end has come and nothing is owed for it. It gives the receipt, and the
    /// number of its tuples that were acked.
    pub fn take_if_done(&mut self, id: AckId) -> Option<(Receipt, usize)> {
        self.units.get(&id).filter(|pending| {
            pending.receipt.is_some() && pending.unanswered + pending.open_members == 0
        })?;
        let PendingUnit { receipt, joined, acked, .. } = self.units.remove(&id)?;
        let mut receipt = receipt?;
        if let Some(archive) = self.units.get_mut(&receipt.unit().whole().id()) {
            archive.open_members -= 1;
        }
        joined.into_iter().for_each(|other| receipt.join(other));
        Some((receipt, acked))
    }

    /// The unit that an emit joins: the first of its anchors' that is still here. The others then
    /// wait for that one.
    pub fn join_anchors(&mut self, anchors: impl Iterator<Item = AckId>) -> Option<Unit> {
        let mut anchors = anchors.filter_map(|id| self.units.get(&id));
        let first = anchors.next()?.unit.id();
        let others = anchors.filter(|other| other.unit.id() != first);
        let others = Vec::from_iter(others.map(|other| other.unit.clone()));
        let first = self.units.get_mut(&first)?;
        for other in others {
            if first.joined.iter().all(|known| known.unit().id() != other.id()) {
                first.joined.push(other.receipt());
            }
        }
        Some(first.unit.clone())
    }

    /// The unit for emits with no anchor, which is opened when the first one comes.
    pub fn unanchored(&mut self, cx: &Context, out: &mut Out) -> Result<Unit> {
        if let Some(receipt) = &self.unanchored {
            return Ok(receipt.unit().clone());
        }
        let run = cx.run.clone();
        let receipt = Unit::open(Label::named(cx.stage_name()), cx.origin, move |unit, answer| {
            if let Answer::Fail(cause) = answer {
                run.warn(format_args!(
                    "{}; its tuples had no anchor, so they are not replayed",
                    unit.describe(&cause)
                ));
                run.add_failures(1);
            }
        });
        let unit = self.unanchored.insert(receipt).unit().clone();
        out.send(Msg::Open(unit.clone())).map(|()| unit)
    }

    pub fn close_unanchored(&mut self, out: &mut Out) -> Result<()> {
        self.unanchored.take().map_or(Ok(()), |receipt| out.send(Msg::close(receipt)))
    }
}
