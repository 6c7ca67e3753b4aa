//! The two signs that the ends of a pipe or socket pair can give each other beside its bytes.
//!
//! | Sign | Lasts | On a pipe | On a socket pair |
//! |---|---|---|---|
//! | A reader's announcement | While it reads | A shared lock | A name, and a socket called after it |
//! | A writer's mark | Beyond the writer's life | A mode bit | A name |

use std::io;
use std::os::fd::AsFd;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::sync::Mutex;

use rustix::fs::{FlockOperation, Mode, flock};
use rustix::net::SocketAddrUnix;

use super::pipe::{self, SOCKET_PREFIX};
use super::{lock, random};

const READER: &str = "reader-";
const WRITER: &str = "writer-";
const MARK: Mode = Mode::XUSR;

/// A socket keeps its name for good, so it is this second socket that says "still reading".
static PRESENCE: Mutex<Option<UnixDatagram>> = Mutex::new(None);

/// Says that the reader of `fd` understands frames.
pub fn announce_reader(fd: impl AsFd) {
    if pipe::is_pipe(&fd) {
        let _ = rustix::io::retry_on_intr(|| flock(&fd, FlockOperation::LockShared));
    } else if let Some(name) = take_name(fd, READER) {
        *lock(&PRESENCE) = presence(&name).and_then(|at| UnixDatagram::bind_addr(&at)).ok();
    }
}

/// Takes that back. Exiting is not enough, since a parent may hold the same end of the pipe.
pub fn clear_reader_mark(fd: impl AsFd) {
    let _ = flock(fd, FlockOperation::Unlock);
    lock(&PRESENCE).take();
}

/// Whether the other end has called [`announce_reader`], and not cleared the mark.
pub fn reader_announced(fd: impl AsFd) -> bool {
    if let Some(name) = peer_name(&fd, READER) {
        let reach = || UnixDatagram::unbound()?.connect_addr(&presence(&name)?);
        return reach().is_ok();
    }
    let attempt = flock(&fd, FlockOperation::NonBlockingLockExclusive);
    if attempt.is_ok() {
        let _ = flock(&fd, FlockOperation::Unlock);
    }
    attempt == Err(rustix::io::Errno::WOULDBLOCK)
}

/// Leaves a mark for the reader of `fd`, and says whether it could. It cannot on another user's
/// pipe, and does not on a named one, whose mode is its owner's business.
pub fn mark(fd: impl AsFd) -> bool {
    match anonymous_pipe_mode(&fd) {
        Some(mode) => rustix::fs::fchmod(fd, mode | MARK).is_ok(),
        None => pipe::is_socket_pair(&fd) && take_name(fd, WRITER).is_some(),
    }
}

/// Removes the mark from a pipe. That of a socket pair stays.
pub fn unmark(fd: impl AsFd) {
    if let Some(mode) = anonymous_pipe_mode(&fd).filter(|mode| mode.contains(MARK)) {
        let _ = rustix::fs::fchmod(fd, mode - MARK);
    }
}

/// Whether a writer at the other end has left a [`mark`].
pub fn is_marked(fd: impl AsFd) -> bool {
    match anonymous_pipe_mode(&fd) {
        Some(mode) => mode.contains(MARK),
        None => peer_name(fd, WRITER).is_some(),
    }
}

fn anonymous_pipe_mode(fd: impl AsFd) -> Option<Mode> {
    const PIPEFS_MAGIC: rustix::fs::FsWord = 0x5049_5045;
    let is_anonymous = rustix::fs::fstatfs(&fd).ok()?.f_type == PIPEFS_MAGIC;
    Some(Mode::from_raw_mode(rustix::fs::fstat(fd).ok()?.st_mode)).filter(|_| is_anonymous)
}

/// Names a socket for its `role`, unless an earlier process has, and gives the name.
fn take_name(fd: impl AsFd, role: &str) -> Option<Vec<u8>> {
    let fresh = format!("{SOCKET_PREFIX}{role}{:016x}", random());
    let _ = rustix::net::bind(&fd, &SocketAddrUnix::new_abstract_name(fresh.as_bytes()).ok()?);
    name_in(&pipe::socket_addresses(fd)?.0, role)
}

fn peer_name(fd: impl AsFd, role: &str) -> Option<Vec<u8>> {
    name_in(&pipe::socket_addresses(fd)?.1, role)
}

fn name_in(address: &SocketAddr, role: &str) -> Option<Vec<u8>> {
    let name = address.as_abstract_name()?;
    name.strip_prefix(SOCKET_PREFIX.as_bytes())?.starts_with(role.as_bytes()).then(|| name.to_vec())
}

fn presence(reader: &[u8]) -> io::Result<SocketAddr> {
    SocketAddr::from_abstract_name([reader, b"-present"].concat())
}
