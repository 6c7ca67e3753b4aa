//! The allocator: the system's, with huge pages behind large allocations.
//!
//! A count table is probed at random, and with small pages most probes would miss the TLB.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

const HUGE_PAGE: usize = 2 << 20;
/// Batches stay below this size, and so are reused from the heap.
const LARGE: usize = 3 << 19;

/// Keeps freed batch buffers in the heap, so that the next batch does not fault its pages in again.
/// A large allocation is still mapped on its own, and goes back to the system when freed.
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

/// What is asked of the system: for a large layout, whole huge pages.
#[inline]
fn widened(layout: Layout) -> Layout {
    let whole_pages = (layout.size() >= LARGE).then(|| layout.align_to(HUGE_PAGE).ok()).flatten();
    whole_pages.map_or(layout, |layout| layout.pad_to_align())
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

// SAFETY: every block comes from `System` with the layout `widened(layout)`, which is at least as
// large and as aligned as `layout`, and goes back to `System` with that same layout.
unsafe impl GlobalAlloc for HugePages {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let wide = widened(layout);
        // SAFETY: the caller gives a size that is not zero, and widening only adds to it.
        let block = or_exit(unsafe { System.alloc(wide) });
        if wide.align() == HUGE_PAGE {
            // SAFETY: the range is the block just allocated, and this advice never alters contents.
            // A kernel that refuses it only costs speed.
            let _ = unsafe {
                rustix::mm::madvise(block.cast(), wide.size(), rustix::mm::Advice::LinuxHugepage)
            };
        }
        block
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller gives the layout that it allocated with, which widens as it did then.
        unsafe { System.dealloc(block, widened(layout)) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises that `size` with this alignment is a valid layout, and that
        // `block` is ours and holds `layout.size()` bytes. Small layouts are not widened.
        unsafe {
            if layout.size().max(size) < LARGE {
                return or_exit(System.realloc(block, layout, size));
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            block.copy_to_nonoverlapping(moved, layout.size().min(size));
            self.dealloc(block, layout);
            moved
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
            lengths in prop::collection::vec(0..3_000_000usize, 1..5),
        ) {
            super::keep_freed_buffers();
            let plain = b"0123456".repeat(430_000);
            let mut vector = Vec::new();
            for length in lengths {
                vector.truncate(length);
                vector.extend_from_slice(&plain[vector.len()..length]);
                vector.shrink_to_fit();
                prop_assert!(vector == plain[..length]);
                let is_aligned = vector.as_ptr().addr() % super::HUGE_PAGE == 0;
                prop_assert!(length < super::LARGE || is_aligned);
            }
        }
    }
}
