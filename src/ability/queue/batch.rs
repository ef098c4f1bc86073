//! The queue, and the execution of its casts with those of automatic fire.
//!
//! A batch must equal its casts executed one by one. So only the prechecks run in parallel.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use hecs::{Entity, World};

use super::auto_fire::add_auto_fire;
use super::order::{CastOrder, Submitted, sort_listed};
use crate::ability::check::prefetch::PrefetchGroup;
use crate::ability::commit::runs::{Job, for_each_run};
use crate::ability::{
    Cast, CastReport, Committer, Failure, Mode, MutableColumn, MutableColumns, Precheck, Prechecker, Stage,
    Success,
};
use crate::base::{Span, prefetch, prefetch_whole};
use crate::select::Demand;

const LOOKAHEAD: usize = 16;

pub(crate) type ListedCast = (Cast, Box<[Entity]>);

#[derive(Default)]
pub(crate) struct CastQueue {
    casts: Mutex<Submitted>,
    listed: Mutex<Vec<ListedCast>>,
    /// Of the wind-ups that have ended, until a batch has run to its end.
    ended: Vec<CastReport>,
    order: CastOrder,
    prechecks: Vec<Precheck>,
    /// Of the last batch, in the order of execution.
    pub reports: Vec<CastReport>,
}

impl CastQueue {
    #[inline]
    pub fn submit(&self, casts: &[Cast]) {
        self.lock().extend(casts);
    }

    pub fn submit_listed(&self, listed: ListedCast) {
        self.listed.lock().unwrap_or_else(PoisonError::into_inner).push(listed);
    }

    /// As [`queued`](Self::queued).
    pub fn queued_listed(&self) -> Vec<ListedCast> {
        let mut listed = self.listed.lock().unwrap_or_else(PoisonError::into_inner).clone();
        listed.sort_by_cached_key(|(cast, list)| (cast.identity(), list.clone()));
        listed
    }

    /// In an order that does not depend on that of submission.
    pub fn queued(&self) -> Vec<Cast> {
        let mut queued = self.lock().casts.clone();
        queued.sort_unstable_by_key(Cast::identity);
        queued
    }

    pub fn clear(&mut self) {
        self.lock().clear();
        self.listed = Mutex::default();
        self.ended.clear();
        self.reports.clear();
    }

    #[inline]
    fn lock(&self) -> MutexGuard<'_, Submitted> {
        self.casts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn execute(&mut self, committer: &mut Committer<'_>, world: &mut World) {
        // A view does not know entities that are only reserved.
        world.flush();
        committer.end_wind_ups(world, &mut self.ended);
        self.run_batch(committer, world);
        if !self.ended.is_empty() {
            self.reports.splice(..0, self.ended.drain(..));
        }
    }

    fn run_batch(&mut self, committer: &mut Committer<'_>, world: &mut World) {
        let Self { casts, listed, order, prechecks, reports, .. } = self;
        let context = committer.context;
        order.clear();
        let Submitted { casts, rising } = casts.get_mut().unwrap_or_else(PoisonError::into_inner);
        let rising = std::mem::take(rising);
        let listed = listed.get_mut().unwrap_or_else(PoisonError::into_inner);
        sort_listed(world, listed);
        let queued = casts.len();
        casts.extend(listed.iter().map(|(cast, _)| cast));
        let mut guard = QueueGuard { queued, casts, listed, order, reports, committing: false, reported: 0 };
        add_auto_fire(&context, world, guard.casts);
        let wind_ups = &committer.state.wind_ups;
        if !wind_ups.is_empty() {
            let winds_up =
                |cast: &Cast| context.registry.get(cast.ability).is_some_and(|it| it.wind_up > Span::ZERO);
            let is_busy = |cast: &mut Cast| wind_ups.of(cast.source).is_some() && winds_up(cast);
            guard.casts.extract_if(guard.submitted().., is_busy).for_each(drop);
        }
        profiling::scope!("swarmlock::execute");
        Prechecker::scope(context, world, guard.casts.len(), |prechecker| {
            guard.order.sort(prechecker, guard.casts, rising);
            prechecker.check_all(guard.casts, prechecks);
        });
        if !guard.listed.is_empty() {
            // A listed victim may need a `Tags` component.
            (0..prechecks.len())
                .for_each(|index| prechecks[index].needs_world |= guard.list_at(index).is_some());
        }

        // The old reports are only overwritten, which spares a pass over them.
        guard.reports.truncate(prechecks.len());
        let unreported = &guard.casts[guard.reports.len()..];
        guard
            .reports
            .extend(unreported.iter().map(|cast| CastReport::new(*cast, Ok(Success::Activated(None)))));
        guard.committing = true;
        committer.with_rollback(world, |committer, world| {
            let mut commits = Commits { committer, prechecks, guard: &mut guard };
            for_each_run(context, world, prechecks.len(), |index| prechecks[index].needs_world, &mut commits);
        });
    }
}

/// A batch under way. If the game's code panics, the queued casts that have not yet run stay queued.
struct QueueGuard<'a> {
    /// The queue itself, with the listed casts and then those of automatic fire added.
    casts: &'a mut Vec<Cast>,
    /// How many of the casts were submitted without a list.
    queued: usize,
    listed: &'a mut Vec<ListedCast>,
    order: &'a mut CastOrder,
    reports: &'a mut Vec<CastReport>,
    committing: bool,
    /// How many of the reports are of this batch.
    reported: usize,
}

impl QueueGuard<'_> {
    #[inline(always)]
    fn submitted(&self) -> usize {
        self.queued + self.listed.len()
    }

    #[inline(always)]
    fn listed_at(&self, index: usize) -> Option<usize> {
        if self.listed.is_empty() {
            return None;
        }
        self.order.arrival(index).checked_sub(self.queued).filter(|number| *number < self.listed.len())
    }

    #[inline(always)]
    fn list_at(&self, index: usize) -> Option<&[Entity]> {
        self.listed_at(index).map(|number| &*self.listed[number].1)
    }
}

impl Drop for QueueGuard<'_> {
    fn drop(&mut self) {
        self.reports.truncate(self.reported);
        // The cast that panicked is dropped, or it would stop every later batch too.
        let done = if self.committing { self.casts.len().min(self.reported + 1) } else { 0 };
        let waiting = (done..self.casts.len()).filter_map(|index| self.listed_at(index));
        *self.listed = waiting.map(|number| self.listed[number].clone()).collect();
        self.casts.drain(..done);
        let mut indices = done..;
        self.casts.retain(|_| indices.next().is_some_and(|index| self.order.arrival(index) < self.queued));
    }
}

struct Commits<'a, 'l, 'r> {
    committer: &'a mut Committer<'l>,
    prechecks: &'a [Precheck],
    guard: &'a mut QueueGuard<'r>,
}

impl Job for Commits<'_, '_, '_> {
    #[inline(never)]
    fn run<M: Mode>(&mut self, columns: &mut MutableColumns<'_, M>, indices: Range<usize>) {
        let Self { committer, prechecks, guard } = self;
        let (casts, prechecks) = (&guard.casts[..indices.end], &prechecks[..indices.end]);
        for index in indices {
            if !M::GAME_READS_WORLD
                && let Some(ahead @ [next, ..]) = casts.get(index + LOOKAHEAD..)
            {
                if index % PrefetchGroup::SIZE == 0 {
                    columns.prefetch_health(&ahead[..ahead.len().min(PrefetchGroup::SIZE)]);
                }
                columns.prefetch(next);
                prefetch(casts, index + 2 * PrefetchGroup::SIZE);
                prefetch(prechecks, index + 2 * PrefetchGroup::SIZE);
                guard.reports.get(index + LOOKAHEAD).into_iter().for_each(prefetch_whole);
            }
            let cast = &casts[index];
            match committer.attempt(columns, (cast, guard.list_at(index)), &prechecks[index], Stage::Start) {
                Ok(Success::Activated(ticket)) => guard.reports[index].result.set_activated(ticket),
                Ok(success) => guard.reports[index].result = success.into(),
                Err(failure) => {
                    if matches!(failure, Failure::Rejected(..))
                        && guard.order.arrival(index) >= guard.submitted()
                    {
                        search_again(columns, cast);
                    }
                    guard.reports[index].result = failure.into();
                }
            }
            guard.reports[index].cast = *cast;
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
