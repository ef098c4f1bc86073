//! The one door to rayon. Work is split by halves, so results never depend on who ran what.

use std::ops::Range;

/// Whether a stage may use other threads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Workers {
    shared: bool,
}

impl Workers {
    /// Below this many items, waking another thread costs more than it saves.
    const SMALL_CROWD: usize = 4096;

    pub const ALONE: Self = Self { shared: false };

    pub fn for_items(items: usize) -> Self {
        #[cfg(feature = "parallel")]
        let threads = || rayon::current_num_threads();
        #[cfg(not(feature = "parallel"))]
        let threads = || 1;
        Self { shared: items >= Self::SMALL_CROWD && threads() > 1 }
    }

    pub fn join<A: Send, B: Send>(
        self,
        a: impl FnOnce() -> A + Send,
        b: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        #[cfg(feature = "parallel")]
        if self.shared {
            return rayon::join(a, b);
        }
        (a(), b())
    }

    /// Runs `work` on a thread of the pool, so that the stages inside it hand over work without sleeping.
    pub fn enter<T: Send>(self, work: impl FnOnce() -> T + Send) -> T {
        #[cfg(feature = "parallel")]
        if self.shared {
            return rayon::scope(|_| work());
        }
        work()
    }

    /// Calls `work` with each chunk and the index of its first item, and merges the results in order.
    pub fn fold_chunks<T: Send, R: Send>(
        self,
        items: &mut [T],
        chunk: usize,
        work: &(impl Fn(usize, &mut [T]) -> R + Sync),
        merge: &(impl Fn(R, R) -> R + Sync),
    ) -> R {
        self.fold_from(0, items, chunk, work, merge)
    }

    fn fold_from<T: Send, R: Send>(
        self,
        first: usize,
        items: &mut [T],
        chunk: usize,
        work: &(impl Fn(usize, &mut [T]) -> R + Sync),
        merge: &(impl Fn(R, R) -> R + Sync),
    ) -> R {
        if items.len() <= chunk {
            return work(first, items);
        }
        let middle = items.len().div_ceil(chunk) / 2 * chunk;
        let (left, right) = items.split_at_mut(middle);
        let (left, right) = self.join(
            || self.fold_from(first, left, chunk, work, merge),
            || self.fold_from(first + middle, right, chunk, work, merge),
        );
        merge(left, right)
    }

    /// Calls `work` with each chunk and the index of its first item.
    pub fn for_chunks<T: Send>(self, items: &mut [T], chunk: usize, work: impl Fn(usize, &mut [T]) + Sync) {
        self.fold_chunks(items, chunk, &work, &|(), ()| ());
    }

    /// Deals `items` out to `parts` in order, `len` to each, and calls `work` with each part's index and share.
    pub fn for_parts<P: Send, T: Send>(
        self,
        parts: &mut [P],
        items: &mut [T],
        len: impl Fn(&P) -> usize + Sync,
        work: impl Fn(usize, &mut P, &mut [T]) + Sync,
    ) {
        self.parts_from(0, parts, items, &len, &work);
    }

    fn parts_from<P: Send, T: Send>(
        self,
        first: usize,
        parts: &mut [P],
        mut items: &mut [T],
        len: &(impl Fn(&P) -> usize + Sync),
        work: &(impl Fn(usize, &mut P, &mut [T]) + Sync),
    ) {
        if !self.shared || parts.len() <= 1 || items.len() <= Self::SMALL_CROWD / 4 {
            for (index, part) in (first..).zip(parts) {
                let share = items.split_off_mut(..len(part)).expect("the parts add up to the items");
                work(index, part, share);
            }
            return;
        }
        let middle = parts.len() / 2;
        let (left, right) = parts.split_at_mut(middle);
        let (left_items, right_items) = items.split_at_mut(left.iter().map(len).sum());
        self.join(
            || self.parts_from(first, left, left_items, len, work),
            || self.parts_from(first + middle, right, right_items, len, work),
        );
    }

    /// Calls `work` with each index and the items at it, in tasks of `chunk`.
    pub fn for_pairs<A: Send, B: Send>(
        self,
        a: &mut [A],
        b: &mut [B],
        chunk: usize,
        work: impl Fn(usize, &mut A, &mut B) + Sync,
    ) {
        self.pairs_from(0, a, b, chunk, &work);
    }

    fn pairs_from<A: Send, B: Send>(
        self,
        first: usize,
        a: &mut [A],
        b: &mut [B],
        chunk: usize,
        work: &(impl Fn(usize, &mut A, &mut B) + Sync),
    ) {
        if !self.shared || a.len() <= chunk {
            return (first..).zip(a.iter_mut().zip(b)).for_each(|(index, (a, b))| work(index, a, b));
        }
        let middle = a.len() / 2;
        let ((a_left, a_right), (b_left, b_right)) = (a.split_at_mut(middle), b.split_at_mut(middle));
        self.join(
            || self.pairs_from(first, a_left, b_left, chunk, work),
            || self.pairs_from(first + middle, a_right, b_right, chunk, work),
        );
    }

    /// Calls `work` with each chunk of a range of numbers, and sums the results.
    pub fn sum_ranges<R: Send + std::ops::Add<Output = R>>(
        self,
        range: Range<usize>,
        chunk: usize,
        work: &(impl Fn(Range<usize>) -> R + Sync),
    ) -> R {
        if range.len() <= chunk {
            return work(range);
        }
        let middle = range.start + range.len().div_ceil(chunk) / 2 * chunk;
        let (left, right) = self.join(
            || self.sum_ranges(range.start..middle, chunk, work),
            || self.sum_ranges(middle..range.end, chunk, work),
        );
        left + right
    }

    /// Calls `work` with each item and its index.
    pub fn for_each<T: Send>(self, items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        self.for_chunks(items, 1, |index, one| one.iter_mut().for_each(|item| work(index, item)));
    }
}
