//! The one door to rayon. Work is split by halves, so results never depend on who ran what.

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

    pub fn is_shared(self) -> bool {
        self.shared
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

    /// Calls `work` with each item and its index.
    pub fn for_each<T: Send>(self, items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        self.for_chunks(items, 1, |index, one| one.iter_mut().for_each(|item| work(index, item)));
    }
}
