//! Asks the CPU to fetch memory that is about to be read.
//!
//! Rows lie in storage order but are needed in cell order, so many reads miss the cache. Asked for a little
//! ahead, they overlap with the work in between.

const CACHE_LINE: usize = 64;

#[inline(always)]
#[allow(unsafe_code, reason = "docs/performance.md has the gain")]
fn prefetch_line(address: *const u8) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    // SAFETY: the build has SSE. A prefetch is only a hint: it reads nothing, and faults at no address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    let _ = address;
}

#[inline(always)]
fn prefetch_bytes(start: *const u8, len: usize) {
    (0..len.div_ceil(CACHE_LINE)).for_each(|line| prefetch_line(start.wrapping_add(line * CACHE_LINE)));
}

#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    if let Some(item) = items.get(index) {
        prefetch_line(std::ptr::from_ref(item).cast());
    }
}

/// Asks for every cache line that an item lies on.
#[inline(always)]
pub(crate) fn prefetch_whole<T>(item: &T) {
    prefetch_bytes(std::ptr::from_ref(item).cast(), size_of::<T>());
    if size_of::<T>() > align_of::<T>() {
        prefetch_line(std::ptr::from_ref(item).cast::<u8>().wrapping_add(size_of::<T>() - 1));
    }
}

/// For a walk along a column: asks for as many items as these, starting `count` after the first.
#[inline(always)]
pub(crate) fn prefetch_later<T>(items: &[T], count: usize) {
    prefetch_bytes(items.as_ptr().wrapping_add(count).cast(), size_of_val(items));
}
