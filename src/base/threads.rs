#[cfg(feature = "parallel")]
use std::sync::Arc;

use super::Workers;

/// Where large crowds and batches are worked on. Small ones always stay on the calling thread, and results are the same.
///
/// A thread of a rayon pool runs that pool's other jobs while it waits, so [`Shared`](Self::Shared)
/// [can deadlock](crate::topics::performance#threads) under a lock.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Threads {
    /// The rayon pool that the call is made in, or else the global one.
    #[default]
    Shared,
    /// The calling thread alone. It never starts or waits for a pool.
    Calling,
    /// A pool that runs none of the game's tasks. The calling thread sleeps meanwhile.
    #[cfg(feature = "parallel")]
    Pool(Arc<rayon::ThreadPool>),
}

impl Threads {
    /// Runs work on so many items: on a thread of the pool if it is to be shared, so that its stages hand it over
    /// without sleeping.
    pub(crate) fn run<T: Send>(&self, items: usize, work: impl FnOnce(Workers) -> T + Send) -> T {
        match self {
            _ if items < Workers::SMALL_CROWD => work(Workers::ALONE),
            #[cfg(feature = "parallel")]
            Self::Shared if rayon::current_num_threads() > 1 => rayon::scope(|_| work(Workers::SHARED)),
            #[cfg(feature = "parallel")]
            Self::Pool(pool) if pool.current_num_threads() > 1 => install(pool, || work(Workers::SHARED)),
            _ => work(Workers::ALONE),
        }
    }

    pub(crate) fn for_chunks<T: Send>(
        &self,
        items: usize,
        all: &mut [T],
        chunk: usize,
        work: impl Fn(usize, &mut [T]) + Sync,
    ) {
        self.run(items, |workers| workers.for_stretches(all, chunk, &work));
    }
}

#[cfg(feature = "parallel")]
fn install<T: Send>(pool: &rayon::ThreadPool, work: impl FnOnce() -> T + Send) -> T {
    if rayon::current_thread_index().is_none() || pool.current_thread_index().is_some() {
        return pool.install(work);
    }
    // A thread of another pool would run that pool's jobs while it waited, so a plain thread waits in its place.
    let result = std::thread::scope(|scope| scope.spawn(|| pool.install(work)).join());
    result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
