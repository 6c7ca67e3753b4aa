//! The three sizes of trouble: a bad row, a failed unit, and a run that cannot go on.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use super::Shown;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a run ends early.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The command cannot work as written. Nothing was touched.
    Usage(String),
    /// A result that cannot be made again has failed.
    Failed(String),
    /// Trouble that is no unit's fault. What was not acked will be replayed.
    Stopped(String),
    /// Whoever reads the output has gone, as `head` does.
    Closed,
}

impl Error {
    /// The command cannot work as written: exit 2. Only for use before anything is touched.
    pub fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }

    /// Trouble that is no unit's fault: exit 3, and what was not acked is replayed.
    pub fn stopped(message: impl Display) -> Self {
        Self::Stopped(message.to_string())
    }

    /// Puts `context`, such as a stage's name, in front of the message.
    pub fn within(self, context: impl Display) -> Self {
        match self {
            Self::Usage(message) => Self::Usage(format!("{context}: {message}")),
            Self::Stopped(message) => Self::Stopped(format!("{context}: {message}")),
            other => other,
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Usage(message) | Self::Failed(message) | Self::Stopped(message) => {
                f.write_str(message)
            }
            Self::Closed => f.write_str("the output was closed"),
        }
    }
}

/// Turns a failed system call into the error that stops the run.
pub trait OrStop<T> {
    /// The message reads "cannot `action` `path`: cause".
    fn or_stop(self, action: &str, path: &Path) -> Result<T>;
}

impl<T> OrStop<T> for io::Result<T> {
    fn or_stop(self, action: &str, path: &Path) -> Result<T> {
        self.map_err(|error| {
            Error::Stopped(format!("cannot {action} {}: {error}", Shown::path(path)))
        })
    }
}

/// What a source can do about a failed unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Remedy {
    /// Nothing: the input is bad.
    None,
    /// Try again, a limited number of times.
    Retry,
    /// Send it again. The unit was not at fault, so this is no attempt.
    Resend,
    /// Send this range of offsets again as two, the second starting here.
    Cut(u64),
}

/// Why a unit failed.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Cause {
    #[serde(default)]
    pub stage: String,
    /// The member of an archive that it was found in, as messages show it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub member: Option<Box<str>>,
    /// The line, or the offset of a Kafka message.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<u64>,
    pub message: String,
    pub remedy: Remedy,
    /// Whether it arose in another process, which has reported it.
    #[serde(skip)]
    pub remote: bool,
}

impl Cause {
    /// A cause that has yet to be given its stage, member and place.
    pub fn new(remedy: Remedy, message: impl Display) -> Self {
        let message = message.to_string();
        Self { stage: String::new(), member: None, place: None, message, remedy, remote: false }
    }

    /// Bad input, which would fail again.
    pub fn bad(message: impl Display) -> Self {
        Self::new(Remedy::None, message)
    }

    /// Places it at a line, or at the offset of a Kafka message.
    pub fn at(self, place: impl Into<Option<u64>>) -> Self {
        Self { place: place.into(), ..self }
    }

    /// Names the stage, unless one is named already.
    pub fn by(mut self, stage: &str) -> Self {
        if self.stage.is_empty() {
            self.stage = stage.to_owned();
        }
        self
    }
}

/// How a task's work on a unit can go wrong.
#[derive(Debug)]
pub enum Fault {
    Unit(Cause),
    Run(Error),
}

impl From<Cause> for Fault {
    fn from(cause: Cause) -> Self {
        Self::Unit(cause)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Run(error)
    }
}

/// A row that a stage cannot use.
#[derive(Clone, Debug)]
pub struct BadRow {
    pub place: Option<u64>,
    pub cause: String,
    pub text: Vec<u8>,
}
