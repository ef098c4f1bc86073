//! Puts the casts of a batch in the order of execution.
//!
//! No thread's timing may decide it, so the order is total: casts that it cannot tell apart are the same cast.

use hecs::Entity;

use super::cast::Cast;
use super::survey::Surveyor;
use crate::base::parallel::Workers;
use crate::rules::relation::Side;
use crate::world::components::Key;

/// The casts whose keys one thread finds at a time.
const CHUNK: usize = 4096;
/// The key of an entity that is gone or hidden.
const ABSENT: u64 = u64::MAX;

#[derive(Default)]
pub(super) struct Order {
    turns: Vec<Turn>,
    /// Whether the casts follow `turns`, or stand as they arrived.
    rearranged: bool,
    spare: Vec<Cast>,
}

#[derive(Clone, Copy, Default)]
struct Turn {
    /// The cast's, and while ties are being broken the rank of its source's id.
    order: u64,
    /// The source's, and while ties are being broken the target's.
    key: u64,
    /// The cast's place before sorting.
    arrival: u32,
}

impl Order {
    /// Starts on a new batch.
    pub fn clear(&mut self) {
        self.rearranged = false;
    }

    /// Where the cast that has this turn stood before sorting.
    #[inline]
    pub fn arrival(&self, turn: usize) -> usize {
        if self.rearranged { self.turns[turn].arrival as usize } else { turn }
    }

    pub fn sort(&mut self, surveyor: &Surveyor<'_>, casts: &mut Vec<Cast>) {
        if casts.is_sorted_by(|a, b| a.order < b.order) {
            return;
        }
        self.turns.resize(casts.len(), Turn::default());
        Workers::for_items(casts.len()).for_chunks(&mut self.turns, CHUNK, |first, turns| {
            for ((turn, cast), arrival) in turns.iter_mut().zip(&casts[first..]).zip(first as u32..) {
                *turn = Turn { order: cast.order, key: key_of(surveyor, cast.source), arrival };
            }
        });
        self.turns.sort_unstable_by_key(|turn| u128::from(turn.order) << 64 | u128::from(turn.key));
        for tied in self.turns.chunk_by_mut(|a, b| (a.order, a.key) == (b.order, b.key)) {
            if tied.len() > 1 {
                break_tie(surveyor, casts, tied);
            }
        }
        self.spare.clear();
        self.spare.extend(self.turns.iter().map(|turn| casts[turn.arrival as usize]));
        std::mem::swap(casts, &mut self.spare);
        self.rearranged = true;
    }
}

/// Sorts turns whose orders and sources' keys are equal.
fn break_tie(surveyor: &Surveyor<'_>, casts: &[Cast], tied: &mut [Turn]) {
    let may_be_gone = tied[0].key == ABSENT;
    for turn in &mut *tied {
        let cast = &casts[turn.arrival as usize];
        // Equal keys fall back to the id, but that of a despawned source may differ between peers.
        let has_id = !may_be_gone || surveyor.survey(cast).source.is_none();
        turn.order = if has_id { u64::from(cast.source.id()) + 1 } else { 0 };
        let is_seen = surveyor.facts.is_seen(cast.target, Side::of(surveyor.facts.teams.get(cast.source)));
        turn.key = if is_seen { key_of(surveyor, cast.target) } else { ABSENT };
    }
    tied.sort_unstable_by_key(|turn| {
        let cast = &casts[turn.arrival as usize];
        (turn.order, cast.slot, turn.key, cast.identity(), turn.arrival)
    });
}

#[inline]
fn key_of(surveyor: &Surveyor<'_>, entity: Entity) -> u64 {
    let key = surveyor.facts.keys.get(entity);
    if key.is_some() || surveyor.view.contains(entity) { Key::or_id(key, entity) } else { ABSENT }
}
