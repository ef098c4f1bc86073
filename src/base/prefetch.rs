//! Asks the CPU to fetch memory that is about to be read.
//!
//! Rows lie in storage order but are needed in cell order, so many reads miss the cache. Asked for a little
//! ahead, they overlap with the work in between.

#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    items.get(index).inspect(|item| safe_arch::prefetch_t0(*item));
    #[cfg(not(all(target_arch = "x86_64", target_feature = "sse")))]
    let _ = (items, index);
}
