//! The memory that a process may spend on what grows with its input.
//!
//! Nothing is refused. Each holder reports its size, and those that can go to disk do so while the
//! budget is exceeded.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::base::{Error, Result};

/// A limit, and how much of it is taken. A process has one: [`Budget::process`].
pub struct Budget {
    limit: usize,
    /// Whether the user set the limit. The default only decides when to spill.
    is_given: bool,
    used: AtomicUsize,
    /// The part of `used` that cannot go to disk.
    resident: AtomicUsize,
}

static PROCESS: OnceLock<Budget> = OnceLock::new();

impl Budget {
    fn new(limit: usize, is_given: bool) -> Self {
        Self { limit, is_given, used: AtomicUsize::new(0), resident: AtomicUsize::new(0) }
    }

    /// Applies `--memory`. It must come before the first use of the budget.
    pub fn set_limit(limit: usize) {
        PROCESS.get_or_init(|| Self::new(limit, true));
    }

    /// The one that all stages share: `--memory`, or else half of what the process may use.
    pub fn process() -> &'static Self {
        PROCESS.get_or_init(|| Self::new(crate::sys::limits::memory() / 2, false))
    }

    #[cfg(test)]
    pub fn for_test(limit: usize) -> &'static Self {
        Box::leak(Box::new(Self::new(limit, true)))
    }

    /// In bytes, with the quarter that is kept back for spilling.
    pub fn limit(&self) -> usize {
        self.limit
    }

    /// Whether holders should spill. A quarter is kept back for the work of spilling itself.
    pub fn is_exceeded(&self) -> bool {
        !self.has_room(0)
    }

    /// Whether `more` bytes fit without touching the quarter that is kept back for spilling.
    pub fn has_room(&self, more: usize) -> bool {
        self.used.load(Relaxed) + more <= self.limit / 4 * 3
    }

    /// Whether to keep what would lose little by going to disk.
    pub fn is_ample(&self) -> bool {
        self.used.load(Relaxed) <= self.limit / 2
    }

    /// For memory that can be freed by spilling.
    pub fn reserve(&'static self) -> Reservation {
        Reservation { budget: self, bytes: 0, is_resident: false }
    }

    /// For memory that cannot. Its holder calls [`Budget::check_resident`] as it grows.
    pub fn reserve_resident(&'static self) -> Reservation {
        Reservation { budget: self, bytes: 0, is_resident: true }
    }

    /// Stops the run if what must stay in memory has outgrown a limit that the user gave.
    pub fn check_resident(&self, what: &str) -> Result<()> {
        if self.is_given && self.resident.load(Relaxed) > self.limit {
            return Err(Error::stopped(format!(
                "{what} must stay in memory, and --memory allows too little; raise it or leave it \
                 out. What was not acked will be replayed"
            )));
        }
        Ok(())
    }
}

/// One holder's part of a [`Budget`], given back when it is dropped.
pub struct Reservation {
    budget: &'static Budget,
    bytes: usize,
    is_resident: bool,
}

impl Reservation {
    /// The budget that these bytes count against.
    pub fn budget(&self) -> &'static Budget {
        self.budget
    }

    /// The memory that its holder last declared.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Says how many bytes the holder has now.
    pub fn set(&mut self, bytes: usize) {
        let change = bytes.wrapping_sub(std::mem::replace(&mut self.bytes, bytes));
        if change != 0 {
            self.budget.used.fetch_add(change, Relaxed);
            if self.is_resident {
                self.budget.resident.fetch_add(change, Relaxed);
            }
        }
    }
}

impl Clone for Reservation {
    fn clone(&self) -> Self {
        let mut copy = Self { bytes: 0, ..*self };
        copy.set(self.bytes);
        copy
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.set(0);
    }
}
