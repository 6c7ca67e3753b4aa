//! How many logs can be kept open. An open log is read to its end, whatever becomes of its name.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// What is left for all else that the process opens, unless that is more than half.
const RESERVE: u64 = 1024;

/// Raises the soft limit until `wanted` logs fit, as far as the hard one allows, and gives how many
/// do. It goes no higher than it must, since children inherit it.
pub fn room_for(wanted: usize) -> usize {
    let Rlimit { current: Some(mut limit), maximum } = getrlimit(Resource::Nofile) else {
        return usize::MAX;
    };
    let needed = (wanted as u64 + RESERVE.min(wanted as u64)).min(maximum.unwrap_or(u64::MAX));
    if needed > limit
        && setrlimit(Resource::Nofile, Rlimit { current: Some(needed), maximum }).is_ok()
    {
        limit = needed;
    }
    (limit - RESERVE.min(limit / 2)) as usize
}
