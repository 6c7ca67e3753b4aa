//! Why a child is given up, and what the user can do about the commonest mistakes.

use std::fmt::{self, Display};
use std::time::Duration;

use crate::base::excerpt;
use crate::topology::Context;

/// Displays as what the child did, as in "the child exited".
pub enum Death {
    Exited,
    /// With the start of what it printed.
    NotProtocol(String),
    /// With the limit in bytes.
    LongMessage(usize),
    NoHandshake(Duration),
    Silent(Duration),
    /// It answers heartbeats, but not all of its tuples.
    Stalled(Duration),
}

impl Death {
    pub fn not_protocol(text: &[u8]) -> Self {
        Self::NotProtocol(excerpt(text.trim_ascii()))
    }
}

impl Display for Death {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exited => write!(f, "exited"),
            Self::NotProtocol(text) => {
                write!(f, "printed {text}, which is not the multilang protocol")
            }
            Self::LongMessage(limit) => write!(
                f,
                "sent a message of more than {limit} bytes; raise --max-record if that is right"
            ),
            Self::NoHandshake(time) => {
                write!(f, "did not answer the handshake in {time:?} (--timeout)")
            }
            Self::Silent(time) => write!(f, "missed its heartbeats for {time:?} (--timeout)"),
            Self::Stalled(time) => {
                write!(f, "has neither acked nor failed some tuples for {time:?} (--timeout)")
            }
        }
    }
}

/// For a program that has shown no sign of knowing the protocol.
pub fn ordinary_program_advice(cx: &Context) -> &'static str {
    if cx.component().inputs.is_empty() {
        ". `spout` is for programs that speak Storm's multilang protocol; pipe the output of any \
         other into tuplekit"
    } else {
        ". `exec` is for programs that speak Storm's multilang protocol; run any other, such as \
         awk, with `pipe -- COMMAND`"
    }
}

/// For a bolt that dies at its start, if it has an input field that pystorm cannot take. That makes
/// a `namedtuple` of each input's fields.
pub fn field_name_advice(cx: &Context) -> Option<String> {
    cx.component().inputs.iter().find_map(|input| {
        let fields =
            cx.topology.components[input.component].streams[input.stream].fields.as_ref()?;
        let name = &fields.iter().find(|field| !is_python_name(&field.name))?.name;
        Some(format!(
            ". pystorm dies on the field `{name}`, since it takes only Python identifiers that are \
             no keywords; rename it first, with `map --set 'NEW = \"{name}\"' --select NEW,...`"
        ))
    })
}

fn is_python_name(name: &str) -> bool {
    const KEYWORDS: &str = "False None True and as assert async await break class continue def del \
        elif else except finally for from global if import in is lambda nonlocal not or pass raise \
        return try while with yield";
    name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        && KEYWORDS.split(' ').all(|keyword| keyword != name)
}
