//! Lists an update's events in order of key.

use super::{Change, ChunkTasks, Event, Snapshot, TargetChange, TaskId};
use crate::base::reserve_snugly;
use crate::index::Sorter;

/// `sorter` only lends its memory.
pub(super) fn list_events(
    snapshot: &Snapshot,
    chunks: &[ChunkTasks],
    sorter: &mut Sorter,
    events: &mut Vec<Event>,
) {
    profiling::scope!("swarmlock::events");
    let ids = chunks
        .iter()
        .enumerate()
        .flat_map(|(number, chunk)| (0..chunk.changes.len()).map(move |at| TaskId::new(number, at).0));
    let change = |id: u32| &chunks[TaskId(id).split().0].changes[TaskId(id).split().1];
    let (table, count) = (&snapshot.crowd.table, chunks.iter().map(|chunk| chunk.changes.len()).sum());
    let order = sorter.sort_by_key(
        (ids, count),
        |id| table.key(change(id).row),
        |id| (table.tiebreak(change(id).row), change(id).slot),
    );
    events.clear();
    reserve_snugly(events, count);
    order.iter().for_each(|entry| change(entry.item).add_events(snapshot, events));
}

impl TargetChange {
    #[inline(always)]
    pub fn add_events(&self, snapshot: &Snapshot, events: &mut Vec<Event>) {
        let (selector, new) = (snapshot.entity(self.row), snapshot.entities.get(self.new as usize).copied());
        let mut report = |change| events.push(Event { selector, slot: self.slot.into(), change });
        if let (Some(from), None, Some(to)) = (self.old, self.loss, new) {
            return report(Change::Switched { from, to });
        }
        if let (Some(old), Some(loss)) = (self.old, self.loss) {
            report(Change::Lost(old, loss));
        }
        if let Some(new) = new {
            report(Change::Acquired(new));
        }
    }
}
