//! Calls that are particular to Linux or to the processor. All `unsafe` code lives here, but for
//! the calls into librdkafka.

pub mod dir;
pub mod files;
pub mod generation;
pub mod limits;
pub mod locked_dir;
pub mod marks;
pub mod memory;
pub mod pipe;
pub mod signals;
pub mod vector;
pub mod writers;

use std::num::NonZeroUsize;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

/// The cores this process may use.
pub fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get));
    *CORES
}

/// Locks a mutex. A panic fails the unit whose data it guarded, so poisoning has nothing to add.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// 64 bits from the kernel's generator, fit for hash seeds and tokens.
pub fn random() -> u64 {
    use std::hash::BuildHasher;
    std::hash::RandomState::new().hash_one(0u8)
}
