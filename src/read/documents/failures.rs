//! Why a document is not read, in words for whoever received it.

use std::fmt::Display;
use std::io;

use zip::result::ZipError;

use crate::base::{Cause, Fault};
use crate::read::read_failure;

pub fn damaged(problem: impl Display) -> Fault {
    Cause::bad(format!("the document is damaged ({problem}); ask for a new copy")).into()
}

pub fn locked() -> Fault {
    Cause::bad("it is locked with a password; ask for a copy that has none").into()
}

/// `format` reads as "a PNG image".
pub fn unsupported(format: impl Display) -> Fault {
    Cause::bad(format!(
        "it is {format}, which tuplekit does not read; name a program that makes text of it with \
         --convert, or leave it out with --exclude"
    ))
    .into()
}

pub fn too_long(limit: usize) -> Fault {
    Cause::bad(format!(
        "a paragraph, row or tag is longer than {limit} bytes; raise --max-record if that is right"
    ))
    .into()
}

pub fn too_large(limit: usize) -> Fault {
    Cause::bad(format!(
        "a page or a mail of more than {} MiB is too large to strip of its markup; split it, or use \
         --convert",
        limit >> 20
    ))
    .into()
}

pub fn zip_failure(error: ZipError) -> Fault {
    match error {
        ZipError::Io(error) => read_failure(&error).into(),
        ZipError::InvalidPassword | ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
            locked()
        }
        ZipError::CompressionMethodNotSupported(method) => {
            unsupported(format_args!("compressed by zip's method {method}"))
        }
        other => read_failure(&io::Error::other(other)).into(),
    }
}
