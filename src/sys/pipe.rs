//! What can be learned about a standard stream and its other end without reading or writing.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::FileExt;
use std::os::unix::net::{SocketAddr, UnixStream};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{FileType, OFlags};
use rustix::net::SocketType;

/// How the names begin that tuplekit gives to the ends of a socket pair.
pub(super) const SOCKET_PREFIX: &str = "tuplekit-";

fn file_type(fd: impl AsFd) -> Option<FileType> {
    rustix::fs::fstat(fd).ok().map(|stat| FileType::from_raw_mode(stat.st_mode))
}

pub fn is_pipe(fd: impl AsFd) -> bool {
    file_type(fd) == Some(FileType::Fifo)
}

/// Whether another program is at the other end, as after a shell's `|`. Under ksh93 that is a
/// socket pair.
pub fn is_channel(fd: impl AsFd) -> bool {
    is_pipe(&fd) || is_socket_pair(fd)
}

/// A connection to a server, such as the system's journal, has the server's name at one end.
pub(super) fn is_socket_pair(fd: impl AsFd) -> bool {
    let is_private = |end: &SocketAddr| {
        end.is_unnamed()
            || end.as_abstract_name().is_some_and(|name| name.starts_with(SOCKET_PREFIX.as_bytes()))
    };
    socket_addresses(fd).is_some_and(|(own, peer)| is_private(&own) && is_private(&peer))
}

/// The addresses of this end and the other, if `fd` is a Unix stream socket.
pub(super) fn socket_addresses(fd: impl AsFd) -> Option<(SocketAddr, SocketAddr)> {
    rustix::net::sockopt::socket_type(&fd).ok().filter(|kind| *kind == SocketType::STREAM)?;
    let socket = UnixStream::from(fd.as_fd().try_clone_to_owned().ok()?);
    socket.local_addr().ok().zip(socket.peer_addr().ok())
}

/// Whether both lead to one place, as after `2>&1`.
pub fn is_same(a: impl AsFd, b: impl AsFd) -> bool {
    let both = rustix::fs::fstat(a).ok().zip(rustix::fs::fstat(b).ok());
    both.is_some_and(|(a, b)| (a.st_dev, a.st_ino) == (b.st_dev, b.st_ino))
}

/// Whether it is a regular file, as after `<` or `>`. False if that cannot be learned.
pub fn is_file(fd: impl AsFd) -> bool {
    file_type(fd) == Some(FileType::RegularFile)
}

/// Whether writes land after content that the file already has, as with `>>`.
pub fn follows_content(fd: impl AsFd) -> bool {
    let appends = rustix::fs::fcntl_getfl(&fd).is_ok_and(|flags| flags.contains(OFlags::APPEND));
    let has_content = rustix::fs::fstat(&fd).is_ok_and(|stat| stat.st_size > 0);
    is_file(&fd) && has_content && appends
}

/// Whether a file that has content lacks its last line end. `fd` may be open only for writing.
pub fn ends_within_a_line(fd: impl AsFd) -> io::Result<bool> {
    let file = std::fs::File::open(format!("/proc/self/fd/{}", fd.as_fd().as_raw_fd()))?;
    let (Some(offset), mut last) = (file.metadata()?.len().checked_sub(1), [0]) else {
        return Ok(false);
    };
    file.read_exact_at(&mut last, offset).map(|()| last != *b"\n")
}

/// Lets a pipe hold several batches, so that its two ends wake each other less often.
pub fn enlarge(fd: impl AsFd) {
    let _ = rustix::pipe::fcntl_setpipe_size(fd, 1 << 20);
}

/// At least as many as the bytes written to a channel that have not been read, and 0 if all have.
pub fn unread(fd: impl AsFd) -> u64 {
    if is_pipe(&fd) {
        return rustix::io::ioctl_fionread(fd).unwrap_or(u64::MAX);
    }
    let mut queued: libc::c_int = 0;
    // SAFETY: the descriptor is open, and this request writes one `int` to the pointer.
    #[allow(unsafe_code)]
    let status = unsafe { libc::ioctl(fd.as_fd().as_raw_fd(), libc::TIOCOUTQ, &raw mut queued) };
    // A socket that closes throws away what it has not read, and leaves an error at this end.
    let is_lost = wait(fd.as_fd(), PollFlags::empty(), Duration::ZERO).contains(PollFlags::ERR);
    if status == 0 && !is_lost { queued.unsigned_abs().into() } else { u64::MAX }
}

/// Whether the other end of a pipe or socket closes within `timeout`.
pub fn hangs_up(fd: impl AsFd, timeout: Duration) -> bool {
    wait(fd.as_fd(), PollFlags::empty(), timeout).intersects(PollFlags::ERR | PollFlags::HUP)
}

/// Whether a read stops blocking within `timeout`.
pub fn is_readable(fd: impl AsFd, timeout: Duration) -> bool {
    !wait(fd.as_fd(), PollFlags::IN, timeout).is_empty()
}

fn wait(fd: BorrowedFd, events: PollFlags, timeout: Duration) -> PollFlags {
    let mut polled = [PollFd::new(&fd, events)];
    let timeout = Timespec::try_from(timeout).ok();
    poll(&mut polled, timeout.as_ref()).map_or(PollFlags::empty(), |_| polled[0].revents())
}
