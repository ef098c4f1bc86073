//! Makes the search of a task. Searches run out of storage order, so they find their slots by entity.

use hecs::PreparedView;

use super::context::Context;
use super::selector::Selector;
use super::slot::Slot;
use super::task::{Task, apply_slot};
use crate::base::prefetch::{prefetch, prefetch_whole};
use crate::scoring::rank::Pick;
use crate::scoring::seeker::Seeker;
use crate::scoring::work::WorkCounter;
use crate::search::batch::Batch;
use crate::search::state::Search;

/// What the stages after holding read.
#[derive(Clone, Copy)]
pub(crate) struct Searches<'a> {
    pub context: &'a Context<'a>,
    pub selectors: &'a (dyn Selectors + Sync),
}

/// Hides the lifetime of a view, which cannot be shortened.
pub(crate) trait Selectors {
    fn get(&self, entity: hecs::Entity) -> Option<&Selector>;
}

impl Selectors for PreparedView<'_, &Selector> {
    fn get(&self, entity: hecs::Entity) -> Option<&Selector> {
        self.get(entity)
    }
}

impl<'a> Searches<'a> {
    #[inline(always)]
    pub fn slot(self, task: &Task) -> (&'a Selector, &'a Slot) {
        let selector = self.selectors.get(self.context.snapshot.entity(task.row));
        selector
            .and_then(|selector| Some((selector, selector.slot(task.slot.into())?)))
            .expect("it was just held")
    }

    /// Fetches what a task's search will read. The task itself should have been fetched earlier.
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
