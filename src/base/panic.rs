//! Turns a panic into a message, so that a bug costs one unit and not the run.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, Once};

use crate::sys::lock;

/// Where the latest panic was. It is shared, since a panic may be carried over from another thread.
static PLACE: Mutex<String> = Mutex::new(String::new());

/// Runs `work`, and describes its panic if it has one. The caller must discard whatever `work` may
/// have left half done.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            *lock(&PLACE) = panic.location().map(ToString::to_string).unwrap_or_default();
            if cfg!(test) || std::env::var_os("RUST_BACKTRACE").is_some() {
                print(panic);
            }
        }));
    });
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(payload.downcast_ref().copied()).unwrap_or_default();
        format!("this is a bug in tuplekit, which panicked at {}: {message}", lock(&PLACE))
    })
}
