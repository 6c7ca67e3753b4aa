//! How much memory this process may have.

use std::fs;
use std::path::Path;

use rustix::process::{Resource, getrlimit};

/// The least of the machine's memory, the cgroup's limit and the process's own limits, in bytes.
pub fn memory() -> usize {
    let about = rustix::system::sysinfo();
    let machine = about.totalram * u64::from(about.mem_unit);
    let own = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let cgroup = cgroup_limit(&groups, Path::new("/sys/fs/cgroup"));
    own.into_iter().chain([cgroup]).flatten().fold(machine, u64::min) as usize
}

/// The least limit of the cgroups that `groups` lists, and of those above them, in either version.
fn cgroup_limit(groups: &str, mount: &Path) -> Option<u64> {
    let of_line = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(":/")?;
        let (mount, files): (_, &[_]) = match controllers {
            "" => (mount.to_owned(), &["memory.max", "memory.high"]),
            "memory" => (mount.join("memory"), &["memory.limit_in_bytes"]),
            _ => return None,
        };
        let limit = |file| fs::read_to_string(file).ok()?.trim().parse().ok();
        let folders = Path::new(path).ancestors().map(|group| mount.join(group));
        folders
            .flat_map(|folder| files.iter().map(move |file| folder.join(file)))
            .filter_map(limit)
            .min()
    };
    groups.lines().filter_map(of_line).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_on_a_parent_cgroup_counts() {
        let mount = tempfile::tempdir().unwrap();
        fs::create_dir_all(mount.path().join("a/b")).unwrap();
        fs::write(mount.path().join("a/b/memory.max"), "max\n").unwrap();
        assert_eq!(cgroup_limit("0::/a/b\n", mount.path()), None);
        fs::write(mount.path().join("a/memory.max"), "5000\n").unwrap();
        assert_eq!(cgroup_limit("1:cpu:/\n0::/a/b\n", mount.path()), Some(5000));
        fs::write(mount.path().join("a/b/memory.high"), "4000\n").unwrap();
        assert_eq!(cgroup_limit("0::/a/b\n", mount.path()), Some(4000));
    }
}
