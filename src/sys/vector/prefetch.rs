//! Asks for memory before it is needed, so that cache misses overlap.

/// Asks the processor to start loading `value` into its cache.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    prefetch_address(std::ptr::from_ref(value).cast());
}

/// The same, for an item that need not exist, and for the byte that lies `reach` further on.
#[inline(always)]
pub fn prefetch_from<T>(items: &[T], index: usize, reach: usize) {
    let address = items.as_ptr().wrapping_add(index).cast::<u8>();
    prefetch_address(address);
    prefetch_address(address.wrapping_add(reach));
}

#[inline(always)]
fn prefetch_address(address: *const u8) {
    // SAFETY: SSE is part of x86-64. A prefetch cannot fault, and neither reads nor writes as a
    // program sees it.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    // SAFETY: as above.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

/// The same, for every cache line of `bytes`.
#[inline(always)]
pub fn prefetch_all(bytes: &[u8]) {
    bytes.iter().step_by(64).chain(bytes.last()).for_each(prefetch);
}
