//! Advice to the allocator and the kernel. None of it changes what memory holds.
#![allow(unsafe_code)]

const HUGE_PAGE: usize = 2 << 20;

/// Keeps freed batch buffers in the heap, so that the next batch does not fault its pages in again.
/// Anything from 2 MiB up is still mapped on its own, and goes back to the system when freed.
pub fn keep_freed_buffers() {
    // SAFETY: `mallopt` takes two integers and only sets thresholds inside the allocator.
    #[cfg(target_env = "gnu")]
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, HUGE_PAGE as libc::c_int);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 8 * HUGE_PAGE as libc::c_int);
    }
}

/// Asks for huge pages behind a vector's capacity, which spares a large table most TLB misses.
pub fn prefer_huge_pages<T>(vector: &mut Vec<T>) {
    let start = vector.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = (vector.capacity() * size_of::<T>()).saturating_sub(skipped);
    if length >= HUGE_PAGE {
        let advice = rustix::mm::Advice::LinuxHugepage;
        // SAFETY: the range lies inside the vector's allocation, which is borrowed exclusively,
        // and this advice never alters contents. A kernel that refuses it only costs speed.
        let _ = unsafe {
            rustix::mm::madvise(start.add(skipped).cast(), length - length % HUGE_PAGE, advice)
        };
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(8))]

        #[test]
        fn advised_memory_holds_what_plain_memory_holds(length in 0..7_000_000usize, fill: u8) {
            let plain = vec![fill; length];
            super::keep_freed_buffers();
            let mut advised = plain.clone();
            super::prefer_huge_pages(&mut advised);
            prop_assert!(advised == plain);
        }
    }
}
