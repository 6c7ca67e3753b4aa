//! What an error from the system or a decompressor means for the file in hand.

use std::io;

use crate::base::{Cause, Remedy};

/// Why a unit could not be read, and whether that might pass.
pub fn read_failure(error: &io::Error) -> Cause {
    use io::ErrorKind::{IsADirectory, NotADirectory, NotFound, PermissionDenied};
    match error.kind() {
        NotFound | PermissionDenied | IsADirectory | NotADirectory => {
            Cause::bad(format!("cannot read it: {error}"))
        }
        _ if error.raw_os_error().is_some() => {
            Cause::new(Remedy::Retry, format!("cannot read it: {error}"))
        }
        io::ErrorKind::QuotaExceeded => Cause::bad(error),
        _ => Cause::bad(format!("the archive is truncated or damaged: {error}")),
    }
}
