//! Puts the casts of a batch in the order of execution.
//!
//! No thread's timing may decide it, so the order is total: casts that it cannot tell apart are the same cast.

use hecs::{Entity, World};

use crate::ability::{Cast, Prechecker};
use crate::rules::Side;
use crate::world::Key;

const CHUNK: usize = 4096;
/// The key of an entity that is gone or hidden.
const ABSENT: u64 = u64::MAX;

#[derive(Default)]
pub(super) struct Submitted {
    pub casts: Vec<Cast>,
    /// How many of the first are known to have rising orders.
    pub rising: usize,
}

impl Submitted {
    pub fn clear(&mut self) {
        self.casts.clear();
        self.rising = 0;
    }

    /// Orders are checked while the casts are in the cache, which spares a large batch a pass over memory.
    #[inline]
    pub fn extend(&mut self, casts: &[Cast]) {
        for chunk in casts.chunks(256) {
            let were_rising = self.rising == self.casts.len();
            self.casts.extend_from_slice(chunk);
            if were_rising && are_rising(&self.casts, self.rising) {
                self.rising = self.casts.len();
            }
        }
    }
}

#[inline]
fn are_rising(casts: &[Cast], known: usize) -> bool {
    casts[known.saturating_sub(1)..].is_sorted_by(|a, b| a.order < b.order)
}

#[derive(Default)]
pub(crate) struct CastOrder {
    entries: Vec<SortEntry>,
    /// Whether the casts follow `entries`, or are in order of arrival.
    rearranged: bool,
    spare: Vec<Cast>,
}

#[derive(Clone, Copy, Default)]
struct SortEntry {
    /// The cast's, and while ties are being broken the rank of its source's id.
    order: u64,
    /// The source's, and while ties are being broken the target's.
    key: u64,
    arrival: u32,
}

impl CastOrder {
    pub fn clear(&mut self) {
        self.rearranged = false;
    }

    #[inline]
    pub fn arrival(&self, index: usize) -> usize {
        if self.rearranged { self.entries[index].arrival as usize } else { index }
    }

    /// The first `rising` casts are known to have rising orders.
    pub fn sort(&mut self, prechecker: &Prechecker<'_>, casts: &mut Vec<Cast>, rising: usize) {
        if are_rising(casts, rising) {
            return;
        }
        self.entries.resize(casts.len(), SortEntry::default());
        // Finding a key is cheap, so it takes many to pay for waking a thread.
        prechecker.context.setup.threads.for_chunks(
            casts.len() / 8,
            &mut self.entries,
            CHUNK,
            |first, entries| {
                for ((entry, cast), arrival) in entries.iter_mut().zip(&casts[first..]).zip(first as u32..) {
                    *entry = SortEntry { order: cast.order, key: key_of(prechecker, cast.source), arrival };
                }
            },
        );
        self.entries.sort_unstable_by_key(|entry| u128::from(entry.order) << 64 | u128::from(entry.key));
        for tied in self.entries.chunk_by_mut(|a, b| (a.order, a.key) == (b.order, b.key)) {
            if tied.len() > 1 {
                break_tie(prechecker, casts, tied);
            }
        }
        self.spare.clear();
        self.spare.extend(self.entries.iter().map(|entry| casts[entry.arrival as usize]));
        std::mem::swap(casts, &mut self.spare);
        self.rearranged = true;
    }
}

/// Casts that differ only in their lists run in this order: by the keys in those.
pub(super) fn sort_listed(world: &World, listed: &mut [(Cast, Box<[Entity]>)]) {
    let key_of = |&entity: &Entity| if world.contains(entity) { Key::of(world, entity) } else { ABSENT };
    listed.sort_by_cached_key(|(_, list)| (list.iter().map(key_of).collect::<Vec<_>>(), list.clone()));
}

/// Sorts entries whose orders and sources' keys are equal.
fn break_tie(prechecker: &Prechecker<'_>, casts: &[Cast], tied: &mut [SortEntry]) {
    let may_be_gone = tied[0].key == ABSENT;
    for entry in &mut *tied {
        let cast = &casts[entry.arrival as usize];
        // Equal keys fall back to the id, but that of a despawned source may differ between peers.
        let has_id = !may_be_gone || prechecker.check(cast).source.is_none();
        entry.order = if has_id { u64::from(cast.source.id()) + 1 } else { 0 };
        let is_seen =
            prechecker.inputs.is_seen(cast.target, Side::of(prechecker.inputs.teams.get(cast.source)));
        entry.key = if is_seen { key_of(prechecker, cast.target) } else { ABSENT };
    }
    tied.sort_unstable_by_key(|entry| {
        let cast = &casts[entry.arrival as usize];
        (entry.order, cast.slot, entry.key, cast.identity(), entry.arrival)
    });
}

#[inline]
fn key_of(prechecker: &Prechecker<'_>, entity: Entity) -> u64 {
    let key = prechecker.inputs.keys.get(entity);
    if key.is_some() || prechecker.view.contains(entity) { Key::or_id(key, entity) } else { ABSENT }
}
