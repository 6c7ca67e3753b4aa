//! The allocator: the system's, with huge pages behind large allocations.
//!
//! A count table is probed at random, and with small pages most probes would miss the TLB. The
//! kernel clears every new page, so a large block grows by being remapped, and a few that are freed
//! are kept for the next.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::{null_mut, with_exposed_provenance_mut};
use std::sync::Mutex;

use rustix::mm::{self, Advice, MapFlags, MremapFlags, ProtFlags};

use super::lock;

const HUGE_PAGE: usize = 2 << 20;
/// Batches stay below this size, and so are reused from the heap.
const LARGE: usize = 3 << 19;
const MOST_SPARE_BYTES: usize = 24 << 20;

/// The address and length of each freed mapping that is kept. A length of 0 is none.
static SPARE: Mutex<[(usize, usize); 12]> = Mutex::new([(0, 0); 12]);

/// Keeps freed batch buffers in the heap, so that the next batch does not fault its pages in again.
pub fn keep_freed_buffers() {
    // SAFETY: `mallopt` takes two integers and only sets thresholds inside the allocator.
    #[cfg(target_env = "gnu")]
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, HUGE_PAGE as libc::c_int);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 8 * HUGE_PAGE as libc::c_int);
        // Each further heap takes 64 MiB of address space, however little it holds.
        if rustix::process::getrlimit(rustix::process::Resource::As).current.is_some() {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    }
}

struct HugePages;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

/// The length of the mapping, for a layout that has one of its own.
#[inline]
fn mapped_length(layout: Layout) -> Option<usize> {
    (layout.size() >= LARGE && layout.align() <= HUGE_PAGE)
        .then(|| layout.size().next_multiple_of(HUGE_PAGE))
}

/// A range that begins at a huge page.
fn map(length: usize, access: ProtFlags) -> *mut u8 {
    // SAFETY: the kernel chooses an unused range, and only parts of that are unmapped or advised
    // on. A kernel that refuses the advice only costs speed.
    unsafe {
        let wider = mm::mmap_anonymous(null_mut(), length + HUGE_PAGE, access, MapFlags::PRIVATE);
        let wider = or_exit(wider.map_or(null_mut(), |start| start.cast()));
        let before = wider.addr().next_multiple_of(HUGE_PAGE) - wider.addr();
        let block = wider.add(before);
        let _ = mm::munmap(wider.cast(), before);
        let _ = mm::munmap(block.add(length).cast(), HUGE_PAGE - before);
        let _ = mm::madvise(block.cast(), length, Advice::LinuxHugepage);
        block
    }
}

/// Gives a mapping another length. Its pages may move, and are not copied.
///
/// # Safety
///
/// `block` must be a whole mapping of `old` bytes, to which nothing else refers.
unsafe fn remap(block: *mut u8, old: usize, new: usize) -> *mut u8 {
    // SAFETY: the caller gives the first range, and the second has just been mapped.
    unsafe {
        if new <= old {
            let _ = (new < old).then(|| mm::munmap(block.add(new).cast(), old - new));
            return block;
        }
        let place = map(new, ProtFlags::empty()).cast();
        let moved = mm::mremap_fixed(block.cast(), old, new, MremapFlags::MAYMOVE, place);
        or_exit(moved.map_or(null_mut(), |start| start.cast()))
    }
}

/// The spare mapping whose length is nearest to `length`.
fn take_spare(length: usize) -> Option<(*mut u8, usize)> {
    let mut spare = lock(&SPARE);
    let kept = spare.iter_mut().filter(|(_, kept)| *kept > 0);
    let (address, kept) = std::mem::take(kept.min_by_key(|(_, kept)| kept.abs_diff(length))?);
    Some((with_exposed_provenance_mut(address), kept))
}

/// Says whether there was room for it.
fn keep_spare(block: *mut u8, length: usize) -> bool {
    let mut spare = lock(&SPARE);
    let has_room = spare.iter().map(|(_, kept)| kept).sum::<usize>() + length <= MOST_SPARE_BYTES;
    let vacant = spare.iter_mut().find(|(_, kept)| has_room && *kept == 0);
    vacant.map(|vacant| *vacant = (block.expose_provenance(), length)).is_some()
}

/// Memory that cannot be had stops the run. Nothing can be cleared up without any, so what is left
/// is as after a kill.
#[inline]
fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        let message = b"tuplekit: out of memory. What was not acked will be replayed\n";
        let _ = rustix::io::write(rustix::stdio::stderr(), message);
        // SAFETY: `_exit` takes an integer, and runs no code of this process.
        unsafe { libc::_exit(3) }
    }
    block
}

// SAFETY: a layout alone decides whether its block is `System`'s or a mapping of its own, which is
// at least as large and as aligned. A spare mapping is handed out once.
unsafe impl GlobalAlloc for HugePages {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller gives a size that is not zero, and nothing refers to a spare mapping.
        unsafe {
            let Some(length) = mapped_length(layout) else { return or_exit(System.alloc(layout)) };
            match take_spare(length) {
                Some((block, old)) => remap(block, old, length),
                None => map(length, ProtFlags::READ | ProtFlags::WRITE),
            }
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        match mapped_length(layout) {
            // SAFETY: the caller gives a size that is not zero.
            None => or_exit(unsafe { System.alloc_zeroed(layout) }),
            // The kernel clears each page, on whichever thread first uses it.
            Some(length) => map(length, ProtFlags::READ | ProtFlags::WRITE),
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller gives the layout that it allocated with.
        unsafe {
            match mapped_length(layout) {
                None => System.dealloc(block, layout),
                Some(length) if keep_spare(block, length) => {}
                Some(length) => _ = mm::munmap(block.cast(), length),
            }
        }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises that `size` with this alignment is a valid layout, and that
        // `block` is ours and holds `layout.size()` bytes.
        unsafe {
            let new_layout = Layout::from_size_align_unchecked(size, layout.align());
            match (mapped_length(layout), mapped_length(new_layout)) {
                (None, None) => or_exit(System.realloc(block, layout, size)),
                (Some(old), Some(new)) => remap(block, old, new),
                _ => {
                    let moved = self.alloc(new_layout);
                    block.copy_to_nonoverlapping(moved, layout.size().min(size));
                    self.dealloc(block, layout);
                    moved
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(12))]

        #[test]
        fn a_vector_keeps_its_bytes_as_it_grows_and_shrinks_across_the_threshold(
            lengths in prop::collection::vec(0..7_000_000usize, 1..5),
        ) {
            super::keep_freed_buffers();
            let plain = b"0123456".repeat(1_000_000);
            let mut vector = Vec::new();
            for length in lengths {
                vector.truncate(length);
                vector.extend_from_slice(&plain[vector.len()..length]);
                vector.shrink_to_fit();
                prop_assert!(vector == plain[..length]);
                prop_assert!(std::hint::black_box(vec![0u8; length]).iter().all(|&byte| byte == 0));
                let is_aligned = vector.as_ptr().addr() % super::HUGE_PAGE == 0;
                prop_assert!(length < super::LARGE || is_aligned);
            }
        }
    }
}
