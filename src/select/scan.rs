//! Runs the searches that are due and make no claims, neighbours together.

use super::{ChunkTasks, Claim, Searches, TaskId};
use crate::base::{Stretch, Workers};
use crate::index::{Entry, MOST_PARTS, Sorter, share};
use crate::search::BATCH_SIZE;

/// The fewest and the most searches to one piece of parallel work.
const SEARCHES_PER_JOB: [usize; 2] = [3 * BATCH_SIZE, 16 * BATCH_SIZE];

pub(super) fn scan_all(searches: Searches<'_>, chunks: &[ChunkTasks], sorter: &mut Sorter, workers: Workers) {
    profiling::scope!("swarmlock::search");
    list_due(chunks, sorter, workers);
    searches.context.snapshot.crowd.order_searches(sorter, workers);
    let due = sorter.order();
    if !due.is_empty() {
        // Work is split by halves. A batch learns as it goes, so one thread keeps to one job.
        let [fewest, most] = SEARCHES_PER_JOB;
        let jobs = due.len().div_ceil(most).next_multiple_of(2).min(due.len() / fewest);
        let per_job = due.len().div_ceil(workers.parts_for(jobs));
        workers.for_stretches(0..due.len(), per_job, |_, range| search(searches, chunks, &due[range]));
    }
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

fn search(searches: Searches<'_>, chunks: &[ChunkTasks], due: &[Entry]) {
    let counter = searches.context.counter();
    let id = |at: usize| due.get(at).map(|entry| TaskId(entry.item));
    let task = |at: usize| TaskId(due[at].item).of(chunks);
    (0..2 * BATCH_SIZE).filter_map(id).for_each(|id| id.prefetch(chunks));
    searches.context.batch().search_each(
        (due.len(), None),
        |batch, at| {
            // Tasks and rows lie in storage order. This fetches a task two batches ahead, and a row one batch ahead.
            id(at + 2 * BATCH_SIZE).inspect(|later| later.prefetch(chunks));
            id(at + BATCH_SIZE).inspect(|soon| searches.prefetch(soon.of(chunks)));
            searches.add((task(at), &counter, task(at).pick()), task(at).had_target(), batch);
        },
        |at| searches.of(task(at), &counter, task(at).pick()),
        |at, pick| task(at).set(pick, Claim::None),
    );
}
