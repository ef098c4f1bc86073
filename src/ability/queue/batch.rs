//! The queue, and the execution of its casts with those of automatic fire.
//!
//! A batch must equal its casts executed one by one. So only the prechecks run in parallel.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use hecs::World;

use super::auto_fire::add_auto_fire;
use super::order::CastOrder;
use crate::ability::access::{Mode, MutableColumn};
use crate::ability::cast::Cast;
use crate::ability::check::precheck::{Precheck, Prechecker};
use crate::ability::check::prefetch::PrefetchGroup;
use crate::ability::columns::MutableColumns;
use crate::ability::commit::committer::Committer;
use crate::ability::commit::runs::{Job, for_each_run};
use crate::ability::report::{CastReport, CastResult, Failure};
use crate::base::prefetch::prefetch;
use crate::select::slot::Demand;

/// How many casts ahead components are prefetched.
const LOOKAHEAD: usize = 16;

#[derive(Default)]
pub(crate) struct CastQueue {
    casts: Mutex<Vec<Cast>>,
    order: CastOrder,
    prechecks: Vec<Precheck>,
    /// Of the last batch, in the order of execution.
    pub reports: Vec<CastReport>,
}

impl CastQueue {
    #[inline]
    pub fn submit(&self, casts: &[Cast]) {
        self.lock().extend_from_slice(casts);
    }

    /// In an order that does not depend on that of submission.
    pub(crate) fn queued(&self) -> Vec<Cast> {
        let mut queued = self.lock().clone();
        queued.sort_unstable_by_key(Cast::identity);
        queued
    }

    pub(crate) fn clear(&mut self) {
        self.lock().clear();
        self.reports.clear();
    }

    #[inline]
    fn lock(&self) -> MutexGuard<'_, Vec<Cast>> {
        self.casts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn execute(&mut self, committer: &mut Committer<'_>, world: &mut World) {
        let Self { casts, order, prechecks, reports } = self;
        let context = committer.context;
        order.clear();
        // A view does not know entities that are only reserved.
        world.flush();
        let casts = casts.get_mut().unwrap_or_else(PoisonError::into_inner);
        let mut guard =
            QueueGuard { queued: casts.len(), casts, order, reports, committing: false, reported: 0 };
        add_auto_fire(&context, world, guard.casts);
        profiling::scope!("swarmlock::execute");
        Prechecker::scope(context, world, guard.casts.len(), |prechecker| {
            guard.order.sort(prechecker, guard.casts);
            prechecker.check_all(guard.casts, prechecks);
        });

        // The old reports are only overwritten, which spares a pass over them.
        guard.reports.truncate(prechecks.len());
        let unreported = &guard.casts[guard.reports.len()..];
        guard.reports.extend(unreported.iter().map(|cast| CastReport::new(*cast, Ok(None))));
        guard.committing = true;
        committer.with_rollback(world, |committer, world| {
            let mut commits = Commits { committer, prechecks, guard: &mut guard };
            for_each_run(context, world, prechecks.len(), |index| prechecks[index].needs_world, &mut commits);
        });
    }
}

/// A batch under way. If the game's code panics, the queued casts that have not yet run stay queued.
struct QueueGuard<'a> {
    /// The queue itself, with the casts of automatic fire added.
    casts: &'a mut Vec<Cast>,
    /// How many of the casts were submitted.
    queued: usize,
    order: &'a mut CastOrder,
    reports: &'a mut Vec<CastReport>,
    committing: bool,
    /// How many of the reports are of this batch.
    reported: usize,
}

impl Drop for QueueGuard<'_> {
    fn drop(&mut self) {
        self.reports.truncate(self.reported);
        // The cast that panicked is dropped, or it would stop every later batch too.
        let done = if self.committing { self.casts.len().min(self.reported + 1) } else { 0 };
        self.casts.drain(..done);
        let mut indices = done..;
        self.casts.retain(|_| indices.next().is_some_and(|index| self.order.arrival(index) < self.queued));
    }
}

/// Validates and commits a range of casts, in order.
struct Commits<'a, 'l, 'r> {
    committer: &'a mut Committer<'l>,
    prechecks: &'a [Precheck],
    guard: &'a mut QueueGuard<'r>,
}

impl Job for Commits<'_, '_, '_> {
    #[inline(never)]
    fn run<M: Mode>(&mut self, columns: &mut MutableColumns<'_, M>, indices: Range<usize>) {
        let Self { committer, prechecks, guard } = self;
        let (casts, prechecks, reports) =
            (&guard.casts[..indices.end], &prechecks[..indices.end], &mut guard.reports[..indices.end]);
        for index in indices {
            if !M::GAME_READS_WORLD
                && let Some(ahead @ [next, ..]) = casts.get(index + LOOKAHEAD..)
            {
                if index % PrefetchGroup::SIZE == 0 {
                    columns.locate(&ahead[..ahead.len().min(PrefetchGroup::SIZE)]);
                }
                columns.prefetch(next);
                prefetch(casts, index + 2 * PrefetchGroup::SIZE);
                prefetch(prechecks, index + 2 * PrefetchGroup::SIZE);
            }
            let (cast, report) = (&casts[index], &mut reports[index]);
            match committer.attempt(columns, cast, &prechecks[index]) {
                Ok(ticket) => report.result = CastResult::Activated(ticket),
                Err(failure) => {
                    if matches!(failure, Failure::Rejected(..)) && guard.order.arrival(index) >= guard.queued
                    {
                        search_again(columns, cast);
                    }
                    report.result = failure.into();
                }
            }
            report.cast = *cast;
            guard.reported = index + 1;
        }
    }
}

/// Only for automatic fire: a rejection of the game's own cast changes nothing at all.
#[inline(never)]
fn search_again(columns: &mut MutableColumns<'_, impl Mode>, cast: &Cast) {
    columns.selectors.write(cast.source, |selector| {
        if let Some(slot) = cast.slot().and_then(|slot| selector.slot_mut(slot)) {
            slot.demand(Demand::Rejected);
        }
    });
}
