//! Views of a component that allocate nothing once warm.
//!
//! `World::view` allocates a table on every call. A [`PreparedQuery`] keeps its table, but is not `Send`, so
//! `Targeting` cannot own one. Each thread keeps its own instead. hecs rebuilds the table when it meets another world
//! or a new archetype, so what is kept never affects a result.

use std::any::{Any, TypeId};
use std::cell::RefCell;

use hecs::{PreparedQuery, PreparedQueryBorrow, PreparedView, Query, World};

thread_local! {
    /// The queries that are not in use, by the type of their `Q`.
    static IDLE: RefCell<Vec<(TypeId, Box<dyn Any>)>> = const { RefCell::new(Vec::new()) };
}

/// A query taken from this thread's cache, to which it returns when dropped.
pub(crate) struct CachedQuery<Q: Query + 'static>(Option<Box<PreparedQuery<Q>>>);

impl<Q: Query + 'static> CachedQuery<Q> {
    /// A new one if the cache has none, as in a nested call or while the thread exits.
    pub fn take() -> Self {
        let cached = IDLE.try_with(|idle| {
            let mut idle = idle.borrow_mut();
            let index = idle.iter().position(|(query, _)| *query == TypeId::of::<Q>())?;
            idle.swap_remove(index).1.downcast().ok()
        });
        Self(cached.ok().flatten())
    }

    pub fn borrow<'a>(&'a mut self, world: &'a World) -> PreparedQueryBorrow<'a, Q> {
        self.0.get_or_insert_default().query(world)
    }
}

impl<Q: Query + 'static> Drop for CachedQuery<Q> {
    fn drop(&mut self) {
        if let Some(query) = self.0.take() {
            _ = IDLE.try_with(|idle| idle.borrow_mut().push((TypeId::of::<Q>(), query)));
        }
    }
}

pub(crate) fn with_view<Q: Query + 'static, R>(
    world: &World,
    work: impl FnOnce(PreparedView<'_, Q>) -> R,
) -> R {
    let mut query = CachedQuery::take();
    let mut borrow = query.borrow(world);
    work(borrow.view())
}
