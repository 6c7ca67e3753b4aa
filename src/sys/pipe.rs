//! What can be learned about a standard stream and its other end without reading or writing.

use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{FileType, FlockOperation, OFlags, flock};

fn file_type(fd: impl AsFd) -> Option<FileType> {
    rustix::fs::fstat(fd).ok().map(|stat| FileType::from_raw_mode(stat.st_mode))
}

pub fn is_pipe(fd: impl AsFd) -> bool {
    file_type(fd) == Some(FileType::Fifo)
}

pub fn is_file(fd: impl AsFd) -> bool {
    file_type(fd) == Some(FileType::RegularFile)
}

/// Whether writes land after content that the file already has, as with `>>`.
pub fn follows_content(fd: impl AsFd) -> bool {
    let appends = rustix::fs::fcntl_getfl(&fd).is_ok_and(|flags| flags.contains(OFlags::APPEND));
    let has_content = rustix::fs::fstat(&fd).is_ok_and(|stat| stat.st_size > 0);
    is_file(&fd) && has_content && appends
}

/// Lets a pipe hold several batches, so that its two ends wake each other less often.
pub fn enlarge(fd: impl AsFd) {
    let _ = rustix::pipe::fcntl_setpipe_size(fd, 1 << 20);
}

/// Takes the shared lock by which a reader says that it understands frames.
pub fn announce_reader(fd: impl AsFd) {
    let _ = rustix::io::retry_on_intr(|| flock(&fd, FlockOperation::LockShared));
}

/// Gives that lock up. Exiting is not enough, since a parent may hold the same end of the pipe.
pub fn withdraw_reader(fd: impl AsFd) {
    let _ = flock(fd, FlockOperation::Unlock);
}

/// Whether the other end holds the lock of [`announce_reader`].
pub fn reader_announced(fd: impl AsFd) -> bool {
    let attempt = flock(&fd, FlockOperation::NonBlockingLockExclusive);
    if attempt.is_ok() {
        let _ = flock(&fd, FlockOperation::Unlock);
    }
    attempt == Err(rustix::io::Errno::WOULDBLOCK)
}

/// Whether all that was written to a pipe has been read.
pub fn is_drained(fd: impl AsFd) -> bool {
    rustix::io::ioctl_fionread(fd).is_ok_and(|unread| unread == 0)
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
