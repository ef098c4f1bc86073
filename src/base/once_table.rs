//! Buffers that any thread may be the first to need, found by key, and kept for reuse when the table is cleared.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::{reserve_snugly, resize_snugly_with, spread};

const SLOTS: usize = 128;
const MOST_PROBES: usize = 8;

pub(crate) type Key = [u32; 3];
type Slot<T> = OnceLock<(Key, Vec<T>)>;

/// A hash table that overflows into another. It allocates nothing until a buffer is opened.
#[derive(Debug, Default)]
pub(crate) struct OnceTable<T> {
    slots: OnceLock<Box<[Slot<T>; SLOTS]>>,
    overflow: OnceLock<Box<Self>>,
    spare: Mutex<Vec<Vec<T>>>,
    /// Whether any slot may be in use, which spares an unused table a pass over them all.
    is_used: AtomicBool,
}

impl<T: Default> OnceTable<T> {
    pub fn clear(&mut self) {
        if !std::mem::take(self.is_used.get_mut()) {
            return;
        }
        let taken =
            self.slots.get_mut().into_iter().flat_map(|slots| slots.iter_mut()).filter_map(OnceLock::take);
        let spare = self.spare.get_mut().unwrap_or_else(PoisonError::into_inner);
        // Which keys are needed varies, so there is one buffer more than has been needed, and each fits any key.
        if spare.is_empty() {
            spare.push(Vec::new());
        }
        spare.extend(taken.map(|(_, buffer)| buffer));
        let longest = spare.iter().map(Vec::len).max().unwrap_or(0);
        spare.iter_mut().for_each(|buffer| reserve_snugly(buffer, longest));
        self.overflow.get_mut().into_iter().for_each(|overflow| overflow.clear());
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<&[T]> {
        for slot in probed(self.slots.get()?, key) {
            let (own, buffer) = slot.get()?;
            if *own == key {
                return Some(buffer);
            }
        }
        self.overflow.get()?.get(key)
    }

    #[inline(never)]
    pub fn open(&self, key: Key, len: usize, blank: impl Fn() -> T) -> &[T] {
        let slots = self.slots.get_or_init(|| Box::new([const { OnceLock::new() }; _]));
        let new = || {
            self.is_used.store(true, Relaxed);
            let mut buffer =
                self.spare.lock().unwrap_or_else(PoisonError::into_inner).pop().unwrap_or_default();
            buffer.clear();
            resize_snugly_with(&mut buffer, len, &blank);
            (key, buffer)
        };
        match probed(slots, key).map(|slot| slot.get_or_init(new)).find(|(own, _)| *own == key) {
            Some((_, buffer)) => buffer,
            None => self.overflow.get_or_init(Box::default).open(key, len, blank),
        }
    }
}

#[inline(always)]
fn probed<S>(slots: &[S; SLOTS], [a, b, c]: Key) -> impl Iterator<Item = &S> {
    let first = (spread(u64::from(a) << 32 ^ u64::from(b) << 24 ^ u64::from(c)) >> 48) as usize;
    (first..first + MOST_PROBES).map(move |at| &slots[at % SLOTS])
}

#[cfg(test)]
#[path = "once_table_tests.rs"]
mod tests;
