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

/// Asks for the first byte of an item that may lie across cache lines, and the byte after its last.
#[inline(always)]
pub(crate) fn prefetch_whole<T>(item: &T) {
    let item = std::slice::from_ref(item);
    prefetch(item, 0);
    if size_of::<T>() > size_of::<u64>() {
        prefetch(item.last_chunk::<0>().map_or(&[], std::slice::from_ref), 0);
    }
}
