//! The lines on the ack socket: answers from the reader, and verdicts to one that asks for them.

use std::fmt::{self, Display};

use crate::base::Cause;
use crate::tuple::{AckId, Answer, Counting, Verdict};

/// The longest line. A cause is cut to fit.
pub const LONGEST: usize = 64 << 10;

pub enum Line {
    /// The token, and whether the reader asks for prose.
    Hello(String, bool),
    Answer(AckId, Answer),
    /// Asks the source to take nothing more.
    Stop,
    /// The reader's own output was closed, so it is leaving and that is no failure.
    Closed,
    /// The reader wants a verdict on each unit that it holds.
    WantsVerdicts,
    Verdict(AckId, Verdict),
    /// No ledger is at or after the reader.
    NoChecksums,
    /// How a ledger has dealt with a file, whose ack follows.
    Counted(AckId, Counting),
}

impl Line {
    pub fn parse(line: &[u8]) -> Option<Self> {
        let mut words = str::from_utf8(line).ok()?.strip_suffix('\n')?.splitn(3, ' ');
        let id = |text: &str| text.parse().ok().map(AckId);
        Some(match (words.next()?, words.next(), words.next()) {
            ("hello", Some(token), wish @ (None | Some("prose"))) => {
                Self::Hello(token.to_owned(), wish.is_some())
            }
            ("ack", Some(unit), None) => Self::Answer(id(unit)?, Answer::Ack),
            ("held", Some(unit), None) => Self::Answer(id(unit)?, Answer::Held),
            ("fail", Some(unit), Some(cause)) => Self::Answer(
                id(unit)?,
                Answer::Fail(Cause { remote: true, ..serde_json::from_str(cause).ok()? }),
            ),
            ("stop", None, None) => Self::Stop,
            ("closed", None, None) => Self::Closed,
            ("verdicts", None, None) => Self::WantsVerdicts,
            ("accepted", Some(unit), None) => Self::Verdict(id(unit)?, Verdict::Accepted),
            ("rejected", Some(unit), None) => Self::Verdict(id(unit)?, Verdict::Rejected),
            ("no-checksums", None, None) => Self::NoChecksums,
            (word, Some(unit), None) => Self::Counted(id(unit)?, Counting::named(word)?),
            _ => return None,
        })
    }
}

impl Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Hello(token, false) => writeln!(f, "hello {token}"),
            Self::Hello(token, true) => writeln!(f, "hello {token} prose"),
            Self::Answer(id, Answer::Ack) => writeln!(f, "ack {id}"),
            Self::Answer(id, Answer::Held) => writeln!(f, "held {id}"),
            Self::Answer(id, Answer::Fail(cause)) => {
                let cause = Cause {
                    message: cause.message.chars().take(LONGEST / 8).collect(),
                    ..cause.clone()
                };
                writeln!(f, "fail {id} {}", serde_json::to_string(&cause).map_err(|_| fmt::Error)?)
            }
            Self::NoChecksums => writeln!(f, "no-checksums"),
            Self::Counted(id, counting) => writeln!(f, "{} {id}", counting.word()),
            Self::Stop => writeln!(f, "stop"),
            Self::Closed => writeln!(f, "closed"),
            Self::WantsVerdicts => writeln!(f, "verdicts"),
            Self::Verdict(id, Verdict::Accepted) => writeln!(f, "accepted {id}"),
            Self::Verdict(id, Verdict::Rejected) => writeln!(f, "rejected {id}"),
        }
    }
}
