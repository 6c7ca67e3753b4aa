//! The number that tells a file from an earlier one that had its inode.
#![allow(unsafe_code)]

use std::fs::File;
use std::os::fd::AsRawFd;

/// The inode's generation, where the file system gives one, as ext2 to ext4, XFS and Btrfs do.
pub fn generation(file: &File) -> Option<u64> {
    let mut generation: libc::c_long = 0;
    // SAFETY: the descriptor is open while `file` is borrowed, and the call writes at most a long.
    let status =
        unsafe { libc::ioctl(file.as_raw_fd(), libc::FS_IOC_GETVERSION, &raw mut generation) };
    (status == 0).then_some(generation as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_and_a_rename_leave_it_as_it_is() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new] = ["old", "new"].map(|name| folder.path().join(name));
        let before = generation(&File::create(&old).unwrap());
        std::fs::write(&old, "text").unwrap();
        std::fs::rename(&old, &new).unwrap();
        assert_eq!(generation(&File::open(&new).unwrap()), before);
        assert_eq!(generation(&File::open("/proc/self/stat").unwrap()), None);
    }
}
