//! Lists an update's events in order of key.

use hecs::Entity;

use super::{Change, ChunkTasks, Event, Snapshot, Task, TaskId};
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
    let change = |id: u32| {
        let (number, at) = TaskId(id).split();
        let ChunkTasks { changes, tasks, .. } = &chunks[number];
        (&tasks[usize::from(changes[at].task)], changes[at].old)
    };
    let (table, count) = (&snapshot.crowd.table, chunks.iter().map(|chunk| chunk.changes.len()).sum());
    let order = sorter.sort_by_key(
        (ids, count),
        |id| table.key(change(id).0.row),
        |id| (table.tiebreak(change(id).0.row), change(id).0.slot),
    );
    events.clear();
    reserve_snugly(events, count);
    order.iter().for_each(|entry| add_events(change(entry.item), snapshot, events));
}

/// For a task that has been written back, and has changed the slot's target from the `old` one.
#[inline(always)]
pub(super) fn add_events((task, old): (&Task, Option<Entity>), snapshot: &Snapshot, events: &mut Vec<Event>) {
    let (selector, new) =
        (snapshot.entity(task.row), snapshot.entities.get(task.pick().row as usize).copied());
    let mut report = |change| events.push(Event { selector, slot: task.slot.into(), change });
    if let (Some(from), None, Some(to)) = (old, task.loss, new) {
        return report(Change::Switched { from, to });
    }
    if let (Some(old), Some(loss)) = (old, task.loss) {
        report(Change::Lost(old, loss));
    }
    if let Some(new) = new {
        report(Change::Acquired(new));
    }
}
