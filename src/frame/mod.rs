//! Units between processes: frames one way through a pipe, and answers back through a socket.
//!
//! `docs/protocol.md` is the specification.

mod answers;
mod handshake;
mod link;
mod payload;
mod reader;
mod readers;
mod wire;
mod writer;

pub use handshake::{Offer, Reply, Sniffed, cancel_output, cut_short, promise_output, sniff};
pub use reader::Reader;
pub use wire::{escape, unescape};
pub use writer::Writer;
