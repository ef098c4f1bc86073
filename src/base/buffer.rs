//! Sizes the buffers that are kept from one update to the next.

/// Makes room for `len` items and a little growth only: doubling would waste up to half of a large buffer.
#[inline(always)]
pub(crate) fn reserve_snugly<T>(buffer: &mut Vec<T>, len: usize) {
    if len > buffer.capacity() {
        buffer.reserve_exact(len + len / 32 + 8 - buffer.len());
    }
}

pub(crate) fn resize_snugly<T: Clone>(buffer: &mut Vec<T>, len: usize, blank: T) {
    resize_snugly_with(buffer, len, || blank.clone());
}

pub(crate) fn resize_snugly_with<T>(buffer: &mut Vec<T>, len: usize, blank: impl FnMut() -> T) {
    reserve_snugly(buffer, len);
    buffer.resize_with(len, blank);
}
