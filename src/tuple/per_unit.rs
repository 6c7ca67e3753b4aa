//! What a node keeps for each unit.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use super::Unit;
use crate::sys::lock;

/// A value for each unit, which clones share.
///
/// The unit itself carries it, so one that is not taken at the seal goes when the unit does, and an
/// abort needs no clearing up. For that, the value must not hold its own unit.
pub struct PerUnit<T> {
    key: u64,
    value: PhantomData<fn() -> T>,
}

impl<T> Default for PerUnit<T> {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { key: NEXT.fetch_add(1, Ordering::Relaxed), value: PhantomData }
    }
}

impl<T> Clone for PerUnit<T> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<T: Send + 'static> PerUnit<T> {
    fn find(&self, unit: &Unit, new: bool) -> Option<Arc<Mutex<Option<T>>>> {
        let mut values = lock(unit.values());
        if let Some((_, value)) = values.iter().find(|(key, _)| *key == self.key) {
            return value.clone().downcast().ok();
        }
        let value = new.then(Arc::<Mutex<Option<T>>>::default)?;
        values.push((self.key, value.clone()));
        Some(value)
    }

    /// Works on a unit's value, which `new` makes the first time. Other threads wait meanwhile.
    pub fn with<R>(
        &self,
        unit: &Unit,
        new: impl FnOnce() -> T,
        work: impl FnOnce(&mut T) -> R,
    ) -> R {
        let value = self.find(unit, true).unwrap_or_default();
        work(lock(&value).get_or_insert_with(new))
    }

    /// Keeps `value` for the unit, in place of any earlier one.
    pub fn set(&self, unit: &Unit, value: T) {
        *lock(&self.find(unit, true).unwrap_or_default()) = Some(value);
    }

    /// A copy of the unit's value, which stays. `None` if it has none yet, or it was taken.
    pub fn get(&self, unit: &Unit) -> Option<T>
    where
        T: Clone,
    {
        lock(&*self.find(unit, false)?).clone()
    }

    /// Removes the unit's value. `None` if it has none yet, or it was taken.
    pub fn take(&self, unit: &Unit) -> Option<T> {
        let value = self.find(unit, false)?;
        lock(unit.values()).retain(|(key, _)| *key != self.key);
        lock(&value).take()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tuple::Label;

    #[test]
    fn a_value_is_its_nodes_own_and_goes_with_its_unit() {
        let (one, other, value) = (PerUnit::default(), PerUnit::<Arc<()>>::default(), Arc::new(()));
        let receipt = Unit::open(Label::default(), 0, |_, _| ());
        one.set(receipt.unit(), value.clone());
        assert!(one.clone().get(receipt.unit()).is_some() && other.get(receipt.unit()).is_none());
        receipt.ack();
        assert_eq!(Arc::strong_count(&value), 1);
    }
}
