//! A part of a grid that its clones share until one of them writes to it.

use std::ops::Deref;
use std::sync::Arc;

/// Write through `Arc::make_mut`.
#[derive(Debug)]
pub(super) struct Shared<T: ?Sized>(pub Arc<T>);

impl<T: ?Sized> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T: ?Sized> Deref for Shared<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

/// `Arc` alone reads even a shared value, in case it holds a NaN. A grid holds none.
impl<T: ?Sized + PartialEq> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}
