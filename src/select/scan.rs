//! Runs the searches that are due and make no claims, neighbours together.

use super::chunk_tasks::ChunkTasks;
use super::chunk_tasks::TaskId;
use super::context::Context;
use super::task::Claim;
use crate::base::parallel::Workers;
use crate::base::prefetch::prefetch;
use crate::index::sort::{Entry, MOST_PARTS, Sorter, share};
use crate::scoring::work::{Work, WorkCounter};
use crate::search::batch::BATCH_SIZE;

/// Searches to one piece of parallel work.
const SEARCHES_PER_JOB: usize = 8 * BATCH_SIZE;

pub(super) fn scan_all(
    context: &Context<'_>,
    chunks: &[ChunkTasks],
    sorter: &mut Sorter,
    workers: Workers,
) -> Work {
    profiling::scope!("swarmlock::search");
    list_due(context, chunks, sorter, workers);
    context.snapshot.crowd.order_searches(sorter, workers, &|id| TaskId(id).of(chunks).row);
    let due = sorter.order();
    if due.is_empty() {
        return Work::default();
    }
    let work =
        workers.sum_stretches(0..due.len(), SEARCHES_PER_JOB, &|range| search(context, chunks, &due[range]));
    Work { searches: due.len() as u64, ..work }
}

fn list_due(context: &Context<'_>, chunks: &[ChunkTasks], sorter: &mut Sorter, workers: Workers) {
    let parts = chunks.len().min(MOST_PARTS);
    let of_part = |part| share(chunks.len(), part, parts);
    let sizes = (0..parts).map(|part| chunks[of_part(part)].iter().map(|chunk| chunk.scans).sum());
    sorter.list(sizes, workers, |part, entries| {
        let mut count = 0;
        for (number, chunk) in
            of_part(part).map(|number| (number, &chunks[number])).filter(|(_, chunk)| chunk.scans > 0)
        {
            let has_claims = !chunk.entrants.is_empty();
            for (at, task) in chunk.tasks.iter().enumerate() {
                // Each task is written, and kept only if it is due, since no CPU could predict a branch on that.
                let Some(entry) = entries.get_mut(count) else { break };
                *entry = Entry::new(TaskId::new(number, at).0, task.row);
                let claims = has_claims && task.due.is_now() && context.plan(task.plan).claims.is_some();
                count += usize::from(task.due.is_now() & !claims);
            }
        }
    });
}

fn search(context: &Context<'_>, chunks: &[ChunkTasks], due: &[Entry]) -> Work {
    let (counter, table) = (WorkCounter::default(), context.scene.table);
    let (mut batch, task) = (context.batch(None), |entry: &Entry| TaskId(entry.item).of(chunks));
    due.iter().take(2 * BATCH_SIZE).for_each(|entry| TaskId(entry.item).prefetch(chunks));
    for (first, entries) in (0..).step_by(BATCH_SIZE).zip(due.chunks(BATCH_SIZE)) {
        for (at, entry) in (first..).zip(entries) {
            // Tasks lie in storage order. Those two batches ahead are fetched, and then the rows of the next.
            if let Some(later) = due.get(at + 2 * BATCH_SIZE) {
                TaskId(later.item).prefetch(chunks);
            }
            if let Some(row) = due.get(at + BATCH_SIZE).map(|soon| task(soon).row as usize) {
                prefetch(&table.rows, row);
                prefetch(&table.facings, row);
            }
            let task = task(entry);
            batch.push(TaskId(entry.item).search(context, chunks, &counter, task.pick()), task.had_target());
        }
        batch.run(|at, pick| task(&entries[at]).set(pick, Claim::None));
    }
    counter.total()
}
