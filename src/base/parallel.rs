//! Shares work out within a rayon pool. It is split by halves, so results never depend on who ran what.

use std::ops::Range;

/// Columns that threads can each take a stretch of. All but the first may be left empty.
pub(crate) trait Stretch: Send + Sized {
    fn rows(&self) -> usize;
    /// Takes the first `rows` away.
    fn take_rows(&mut self, rows: usize) -> Self;
}

impl<T: Send> Stretch for &mut [T] {
    fn rows(&self) -> usize {
        self.len()
    }

    fn take_rows(&mut self, rows: usize) -> Self {
        self.split_off_mut(..rows.min(self.len())).unwrap_or_default()
    }
}

impl Stretch for Range<usize> {
    fn rows(&self) -> usize {
        self.len()
    }

    fn take_rows(&mut self, rows: usize) -> Self {
        self.start += rows;
        self.start - rows..self.start
    }
}

impl<A: Stretch, B: Stretch> Stretch for (A, B) {
    fn rows(&self) -> usize {
        self.0.rows()
    }

    fn take_rows(&mut self, rows: usize) -> Self {
        (self.0.take_rows(rows), self.1.take_rows(rows))
    }
}

impl<T: Stretch, const N: usize> Stretch for [T; N] {
    fn rows(&self) -> usize {
        self[0].rows()
    }

    fn take_rows(&mut self, rows: usize) -> Self {
        self.each_mut().map(|column| column.take_rows(rows))
    }
}

/// Keeps the locals of `work` out of a recursive caller, which would otherwise reserve stack for them at every level.
#[inline(never)]
fn in_own_frame(work: impl FnOnce()) {
    work()
}

/// Whether a stage may use other threads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Workers {
    shared: bool,
}

impl Workers {
    /// Below this many items, waking another thread costs more than it saves.
    pub(super) const SMALL_CROWD: usize = 4096;

    pub const ALONE: Self = Self { shared: false };
    /// Only [`Threads::run`](super::threads::Threads::run) hands this out, on a thread of the right pool.
    #[cfg(feature = "parallel")]
    pub(super) const SHARED: Self = Self { shared: true };

    pub fn only_if(self, pays: bool) -> Self {
        Self { shared: self.shared && pays }
    }

    /// How many parts to cut work into, up to `most`: one, unless there are threads to share it.
    pub fn parts_for(self, most: usize) -> usize {
        if self.shared { most.max(1) } else { 1 }
    }

    pub fn join(self, a: impl FnOnce() + Send, b: impl FnOnce() + Send) {
        #[cfg(feature = "parallel")]
        if self.shared {
            return rayon::join(a, b).0;
        }
        a();
        b();
    }

    /// Calls `work` with each chunk of some columns, and the index of its first item.
    pub fn for_stretches<C: Stretch>(self, columns: C, chunk: usize, work: impl Fn(usize, C) + Sync) {
        self.stretches_from(0, columns, chunk, &work);
    }

    fn stretches_from<C: Stretch>(
        self,
        first: usize,
        mut right: C,
        chunk: usize,
        work: &(impl Fn(usize, C) + Sync),
    ) {
        if right.rows() <= chunk {
            return in_own_frame(|| work(first, right));
        }
        let middle = right.rows().div_ceil(chunk) / 2 * chunk;
        let left = right.take_rows(middle);
        self.join(
            || self.stretches_from(first, left, chunk, work),
            || self.stretches_from(first + middle, right, chunk, work),
        );
    }

    /// Deals `items` out to `parts` in order, `len` to each, and calls `work` with each part's index and share.
    pub fn for_parts<P: Send, C: Stretch>(
        self,
        parts: &mut [P],
        items: C,
        len: impl Fn(&P) -> usize + Sync,
        work: impl Fn(usize, &mut P, C) + Sync,
    ) {
        self.parts_from(0, parts, items, &len, &work);
    }

    fn parts_from<P: Send, C: Stretch>(
        self,
        first: usize,
        parts: &mut [P],
        mut items: C,
        len: &(impl Fn(&P) -> usize + Sync),
        work: &(impl Fn(usize, &mut P, C) + Sync),
    ) {
        if !self.shared || parts.len() <= 1 || items.rows() <= Self::SMALL_CROWD / 4 {
            return in_own_frame(|| {
                for (index, part) in (first..).zip(parts) {
                    let share = items.take_rows(len(part));
                    work(index, part, share);
                }
            });
        }
        let middle = parts.len() / 2;
        let (left, right) = parts.split_at_mut(middle);
        let left_items = items.take_rows(left.iter().map(len).sum());
        self.join(
            || self.parts_from(first, left, left_items, len, work),
            || self.parts_from(first + middle, right, items, len, work),
        );
    }

    /// Calls `work` with each item and its index.
    pub fn for_each<T: Send>(self, items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        self.for_stretches(items, 1, |index, one| one.iter_mut().for_each(|item| work(index, item)));
    }
}
