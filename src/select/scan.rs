//! Runs the searches that are due and make no claims, neighbours together.

use super::chunk_tasks::ChunkTasks;
use super::chunk_tasks::TaskId;
use super::context::Context;
use super::task::Claim;
use crate::base::parallel::{Stretch, Workers};
use crate::index::sort::{Entry, MOST_PARTS, Sorter, share};
use crate::scoring::work::{Work, WorkCounter};
use crate::search::frontier::BATCH_SIZE;

/// Searches to one piece of parallel work.
const SEARCHES_PER_JOB: usize = 16 * BATCH_SIZE;

pub(super) fn scan_all(
    context: &Context<'_>,
    chunks: &[ChunkTasks],
    sorter: &mut Sorter,
    workers: Workers,
) -> Work {
    profiling::scope!("swarmlock::search");
    list_due(chunks, sorter, workers);
    context.snapshot.crowd.order_searches(sorter, workers, &|id| TaskId(id).of(chunks).row);
    let due = sorter.order();
    if due.is_empty() {
        return Work::default();
    }
    workers.sum_stretches(0..due.len(), SEARCHES_PER_JOB, &|range| search(context, chunks, &due[range]))
}

fn list_due(chunks: &[ChunkTasks], sorter: &mut Sorter, workers: Workers) {
    let parts = workers.parts_for(chunks.len()).min(MOST_PARTS);
    let of_part = |part| share(chunks.len(), part, parts);
    let sizes = (0..parts).map(|part| chunks[of_part(part)].iter().map(|chunk| chunk.scans.len()).sum());
    sorter.list(sizes, workers, |part, mut entries| {
        for number in of_part(part) {
            let ChunkTasks { scans, tasks, .. } = &chunks[number];
            for (entry, at) in entries
                .take_rows(scans.len())
                .iter_mut()
                .zip(scans)
                .map(|(entry, at)| (entry, usize::from(*at)))
            {
                *entry = Entry::new(TaskId::new(number, at).0, tasks[at].row);
            }
        }
    });
}

fn search(context: &Context<'_>, chunks: &[ChunkTasks], due: &[Entry]) -> Work {
    let counter = WorkCounter::default();
    let mut batch = context.batch(None);
    let id = |entry: &Entry| TaskId(entry.item);
    // Tasks and rows lie in storage order. Each batch fetches the tasks of the next but one, and the rows of the next.
    let batches = |skipped| due.chunks(BATCH_SIZE).skip(skipped);
    let (mut soon, mut later) = (batches(1), batches(2));
    due.iter().take(2 * BATCH_SIZE).for_each(|entry| id(entry).prefetch(chunks));
    for entries in batches(0) {
        let (soon, later) = (soon.next().unwrap_or_default(), later.next().unwrap_or_default());
        for (at, entry) in entries.iter().enumerate() {
            later.get(at).into_iter().for_each(|entry| id(entry).prefetch(chunks));
            soon.get(at).into_iter().for_each(|entry| id(entry).prefetch_seeker(context, chunks));
            let task = id(entry).of(chunks);
            id(entry).add_search((context, chunks, &counter), task.pick(), task.had_target(), &mut batch);
        }
        batch.run(&|at| {
            id(&entries[at]).search(context, chunks, &counter, id(&entries[at]).of(chunks).pick())
        });
        batch.found().for_each(|(at, pick)| id(&entries[at]).of(chunks).set(pick, Claim::None));
    }
    counter.total()
}
