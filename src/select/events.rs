//! Lists an update's events in order of key.

use super::chunk_tasks::{ChunkTasks, TaskId};
use super::report::Event;
use super::snapshot::Snapshot;
use crate::base::buffer::reserve_snugly;
use crate::index::table::Tiebreak;

/// Key, id, and where a chunk has the change. Those of one selector are then sorted by slot.
#[derive(Debug, Default)]
pub(super) struct EventOrder(Vec<(u64, u32, TaskId)>);

impl EventOrder {
    pub fn list_events(&mut self, snapshot: &Snapshot, chunks: &[ChunkTasks], events: &mut Vec<Event>) {
        profiling::scope!("swarmlock::events");
        let order = &mut self.0;
        order.clear();
        reserve_snugly(order, chunks.iter().map(|chunk| chunk.changes.len()).sum());
        for (number, chunk) in chunks.iter().enumerate() {
            order.extend(chunk.changes.iter().enumerate().map(|(at, change)| {
                let Tiebreak { key, id } = snapshot.crowd.table.tiebreak(change.row);
                (key, id, TaskId::new(number, at))
            }));
        }
        order.sort_unstable();
        let change = |id: TaskId| &chunks[id.split().0].changes[id.split().1];
        for of_one in order.chunk_by_mut(|a, b| a.1 == b.1).filter(|of_one| of_one.len() > 1) {
            of_one.sort_unstable_by_key(|(.., id)| change(*id).slot);
        }
        events.clear();
        reserve_snugly(events, order.len());
        order.iter().for_each(|(.., id)| change(*id).add_events(snapshot, events));
    }
}
