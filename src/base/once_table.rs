//! Buffers that any thread may be the first to need, found by key, and kept for reuse when the table is cleared.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::buffer::resize_snugly_with;
use super::checksum::spread;

const SLOTS: usize = 128;
const MOST_PROBES: usize = 8;

pub(crate) type Key = [u32; 3];
type Slot<T> = OnceLock<(Key, Vec<T>)>;

/// A hash table of a fixed size. It allocates nothing until a buffer is opened.
#[derive(Debug)]
pub(crate) struct OnceTable<T> {
    slots: OnceLock<Box<[Slot<T>; SLOTS]>>,
    spare: Mutex<Vec<Vec<T>>>,
    /// Whether any slot may be in use, which spares an unused table a pass over them all.
    is_used: AtomicBool,
}

impl<T> Default for OnceTable<T> {
    fn default() -> Self {
        Self { slots: OnceLock::new(), spare: Mutex::default(), is_used: AtomicBool::new(false) }
    }
}

impl<T> OnceTable<T> {
    pub fn clear(&mut self) {
        if !std::mem::take(self.is_used.get_mut()) {
            return;
        }
        let taken =
            self.slots.get_mut().into_iter().flat_map(|slots| slots.iter_mut()).filter_map(OnceLock::take);
        self.spare.get_mut().unwrap_or_else(PoisonError::into_inner).extend(taken.map(|(_, buffer)| buffer));
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<&[T]> {
        let found = probed(self.slots.get()?, key).map_while(OnceLock::get).find(|(own, _)| *own == key);
        Some(&found?.1)
    }

    /// The key's buffer, which is made of `len` blanks if it is new. `None` if the table has no room for it.
    #[inline(never)]
    pub fn open(&self, key: Key, len: usize, blank: impl Fn() -> T) -> Option<&[T]> {
        let slots = self.slots.get_or_init(|| Box::new([const { OnceLock::new() }; _]));
        let new = || {
            self.is_used.store(true, Relaxed);
            let mut buffer =
                self.spare.lock().unwrap_or_else(PoisonError::into_inner).pop().unwrap_or_default();
            buffer.clear();
            resize_snugly_with(&mut buffer, len, &blank);
            (key, buffer)
        };
        Some(&probed(slots, key).map(|slot| slot.get_or_init(new)).find(|(own, _)| *own == key)?.1)
    }
}

#[inline(always)]
fn probed<S>(slots: &[S; SLOTS], [a, b, c]: Key) -> impl Iterator<Item = &S> {
    let first = (spread(u64::from(a) << 32 ^ u64::from(b) << 16 ^ u64::from(c)) >> 48) as usize;
    (first..first + MOST_PROBES).map(move |at| &slots[at % SLOTS])
}
