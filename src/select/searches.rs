//! Makes the search of a task. Searches run out of storage order, so the slots that they read stay borrowed.

use smallvec::SmallVec;

use super::task::apply_slot;
use super::{ChunkTasks, Context, Selector, Slot, Task};
use crate::base::{prefetch, prefetch_whole};
use crate::scoring::{Pick, Seeker, WorkCounter};
use crate::search::{Batch, Search};

#[derive(Clone, Copy)]
pub(crate) struct Searches<'a> {
    pub context: &'a Context<'a>,
    /// Each with the row of its first.
    columns: &'a [(u32, &'a [Selector])],
}

/// Borrows the selectors of the chunks that are `wanted`, for `work`.
pub(super) fn with_searches<T>(
    context: &Context<'_>,
    chunks: &mut [ChunkTasks],
    wanted: impl Fn(&ChunkTasks) -> bool,
    work: impl FnOnce(Searches<'_>, &mut [ChunkTasks]) -> T,
) -> T {
    /// More are borrowed at the cost of an allocation.
    const ARCHETYPES: usize = 64;
    let mut borrowed = SmallVec::<[_; ARCHETYPES]>::new();
    for (_, chunk) in chunks.iter().zip(&context.snapshot.chunks).filter(|(tasks, _)| wanted(tasks)) {
        let first_row = (chunk.first_row - chunk.entities.start) as u32;
        if borrowed.last().is_none_or(|(last, _)| *last != first_row) {
            borrowed
                .extend(chunk.archetype(context.world).get::<&Selector>().map(|column| (first_row, column)));
        }
    }
    let columns: SmallVec<[_; ARCHETYPES]> =
        borrowed.iter().map(|(row, column)| (*row, &column[..])).collect();
    work(Searches { context, columns: &columns }, chunks)
}

impl<'a> Searches<'a> {
    /// For a task of a chunk that was wanted.
    #[inline(always)]
    pub fn slot(self, task: &Task) -> (&'a Selector, &'a Slot) {
        let (first_row, column) = self.columns[self.columns.partition_point(|(row, _)| *row <= task.row) - 1];
        let selector = &column[(task.row - first_row) as usize];
        (selector, selector.slot(task.slot.into()).expect("it was just held"))
    }

    /// Fetches what a task's search will read. It waits for the task and its slot, so it is best called for many at once.
    #[inline(always)]
    pub fn prefetch(self, task: &Task) {
        let (table, plan, row) = (self.context.scene.table, self.context.plan(task.plan), task.row as usize);
        prefetch(&table.rows, row);
        prefetch(&table.eyes, row);
        if task.flags.reads_slot() {
            self.slot(task).1.overrides().into_iter().for_each(prefetch_whole);
        }
        if task.flags.reads_slot() || plan.linear_bound.bounds_angle {
            prefetch(&table.facings, row);
        }
    }

    /// The task's search for whatever may take over from `held`, which may be [`Pick::NONE`].
    #[inline(never)]
    pub fn of(self, task: &Task, counter: &'a WorkCounter<'a>, held: Pick) -> Search<'a> {
        let mut seeker = Seeker::of_row(&self.context.scene, counter, self.context.plan(task.plan), task.row);
        if task.flags.reads_slot() {
            let (selector, slot) = self.slot(task);
            apply_slot(self.context, &mut seeker, (slot, task.slot), selector.last_attacker());
        }
        task.search(seeker, held)
    }

    /// Adds [that search](Self::of) to a batch. Unless it reads its slot, it is never put together in memory.
    #[inline(always)]
    pub fn add(
        self,
        (task, counter, held): (&Task, &'a WorkCounter<'a>, Pick),
        expects_target: bool,
        batch: &mut Batch<'a>,
    ) {
        if task.flags.reads_slot() {
            batch.push(&self.of(task, counter, held), expects_target);
        } else {
            let seeker = Seeker::of_row(&self.context.scene, counter, self.context.plan(task.plan), task.row);
            batch.push(&task.search(seeker, held), expects_target);
        }
    }
}
