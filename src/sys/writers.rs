//! Finds out whether another process is still busy with a file.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;

/// What the kernel says about those who have a file open for writing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writers {
    None,
    Some,
    /// They cannot be seen, for this reason.
    Unseen(&'static str),
}

/// Whether anyone holds a `flock` or an `fcntl` lock. On a local disk neither kind sees the other.
pub fn is_locked(file: &File) -> bool {
    let flocked = match fs4::FileExt::try_lock(file) {
        Ok(()) => fs4::FileExt::unlock(file).is_err(),
        Err(error) => matches!(error, fs4::TryLockError::WouldBlock),
    };
    flocked || has_record_lock(file)
}

fn has_record_lock(file: &File) -> bool {
    let mut query = libc::flock {
        l_type: libc::F_WRLCK as libc::c_short,
        l_whence: libc::SEEK_SET as libc::c_short,
        l_start: 0,
        l_len: 0,
        l_pid: 0,
    };
    // SAFETY: the descriptor is open while `file` is borrowed, and the call writes only to `query`.
    let status = unsafe { libc::fcntl(file.as_raw_fd(), libc::F_OFD_GETLK, &raw mut query) };
    status == 0 && query.l_type != libc::F_UNLCK as libc::c_short
}

/// Probes with a read lease, which the kernel refuses while the file is open for writing.
pub fn writers(file: &File) -> Writers {
    const F_SETSIG: libc::c_int = 10;
    if is_on_network(file) {
        return Writers::Unseen("it is on a network mount");
    }
    // A writer that comes while the lease is held raises a signal here. SIGURG is ignored by
    // default, where the usual SIGIO would kill.
    let leased = control(file, F_SETSIG, libc::SIGURG)
        .and_then(|()| control(file, libc::F_SETLEASE, libc::F_RDLCK))
        .and_then(|()| control(file, libc::F_SETLEASE, libc::F_UNLCK));
    match leased.map_err(|error| error.kind()) {
        Ok(()) => Writers::None,
        Err(io::ErrorKind::WouldBlock) => Writers::Some,
        Err(io::ErrorKind::PermissionDenied) => Writers::Unseen("it belongs to another user"),
        Err(_) => Writers::Unseen("its file system has no leases"),
    }
}

fn control(file: &File, command: libc::c_int, argument: libc::c_int) -> io::Result<()> {
    // SAFETY: the descriptor is open while `file` is borrowed, and every command that this module
    // passes takes an integer, never a pointer.
    match unsafe { libc::fcntl(file.as_raw_fd(), command, argument) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

fn is_on_network(file: &File) -> bool {
    const NFS: u32 = 0x6969;
    const SMB: u32 = 0x517B;
    const SMB2: u32 = 0xFE53_4D42;
    const CIFS: u32 = 0xFF53_4D42;
    const CEPH: u32 = 0x00C3_6400;
    const FUSE: u32 = 0x6573_5546;
    const PLAN9: u32 = 0x0102_1997;
    rustix::fs::fstatfs(file)
        .is_ok_and(|info| [NFS, SMB, SMB2, CIFS, CEPH, FUSE, PLAN9].contains(&(info.f_type as u32)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use rustix::fs::{FlockOperation, fcntl_lock, flock};

    proptest! {
        #![proptest_config(crate::seeded(32))]

        #[test]
        fn the_probes_report_what_the_test_holds(
            writing: bool,
            flocked: bool,
            record_locked: bool,
        ) {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("file");
            std::fs::write(&path, "text").unwrap();
            let other = File::options().read(true).write(writing).open(&path).unwrap();
            if flocked {
                flock(&other, FlockOperation::LockShared).unwrap();
            }
            if record_locked {
                fcntl_lock(&other, FlockOperation::LockShared).unwrap();
            }
            let probe = File::open(&path).unwrap();
            prop_assert_eq!(is_locked(&probe), flocked || record_locked);
            prop_assert_eq!(writers(&probe), if writing { Writers::Some } else { Writers::None });
        }
    }
}
