//! The queue, and the running of its casts with those of automatic fire.
//!
//! A batch must equal its casts executed one by one. So only the surveys run in parallel.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use hecs::World;

use super::access::{Column, Mode};
use super::block::Block;
use super::cast::Cast;
use super::ledger::Ledger;
use super::order::Order;
use super::report::{CastReport, Denial, Finding};
use super::runs::{Job, serve};
use super::stores::Stores;
use super::survey::{Survey, Surveyor};
use crate::base::prefetch::prefetch;
use crate::select::slot::Demand;

/// How many turns ahead a cast's components are asked for.
const LOOKAHEAD: usize = 16;

#[derive(Default)]
pub(crate) struct Batch {
    queue: Mutex<Vec<Cast>>,
    order: Order,
    surveys: Vec<Survey>,
    /// Of the last batch, in the order of execution.
    pub reports: Vec<CastReport>,
}

impl Batch {
    #[inline]
    pub fn submit(&self, casts: &[Cast]) {
        self.queue().extend_from_slice(casts);
    }

    /// In an order that does not depend on that of submission.
    pub(super) fn queued(&self) -> Vec<Cast> {
        let mut queued = self.queue().clone();
        queued.sort_unstable_by_key(Cast::identity);
        queued
    }

    pub(super) fn clear(&mut self) {
        self.queue().clear();
        self.reports.clear();
    }

    #[inline]
    fn queue(&self) -> MutexGuard<'_, Vec<Cast>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn execute(&mut self, ledger: &mut Ledger<'_>, world: &mut World) {
        let Self { queue, order, surveys, reports } = self;
        let context = ledger.context;
        order.clear();
        // A view does not know entities that are only reserved.
        world.flush();
        let casts = queue.get_mut().unwrap_or_else(PoisonError::into_inner);
        let mut run = Run { queued: casts.len(), casts, order, reports, committing: false, reported: 0 };
        context.fire(world, run.casts);
        let surveyor = Surveyor::new(context, world, run.casts.len());
        run.order.sort(&surveyor, run.casts);
        surveyor.survey_all(run.casts, surveys);
        drop(surveyor);

        // The old reports are only overwritten, which spares a pass over them.
        run.reports.truncate(surveys.len());
        run.reports
            .extend(run.casts[run.reports.len()..].iter().map(|cast| CastReport::new(*cast, Ok(None))));
        run.committing = true;
        ledger.guarded(world, |ledger, world| {
            let mut commits = Commits { ledger, surveys, run: &mut run };
            serve(context, world, surveys.len(), |turn| surveys[turn].needs_world, &mut commits);
        });
    }
}

/// A batch under way. If the game's code panics, the queued casts that have not had their turn stay queued.
struct Run<'a> {
    /// The queue itself, with the casts of automatic fire added.
    casts: &'a mut Vec<Cast>,
    /// How many of the casts were submitted.
    queued: usize,
    order: &'a mut Order,
    reports: &'a mut Vec<CastReport>,
    committing: bool,
    /// How many of the reports are of this batch.
    reported: usize,
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        self.reports.truncate(self.reported);
        // The cast that panicked is dropped, or it would stop every later batch too.
        let done = if self.committing { self.casts.len().min(self.reported + 1) } else { 0 };
        self.casts.drain(..done);
        let mut turns = done..;
        self.casts.retain(|_| turns.next().is_some_and(|turn| self.order.arrival(turn) < self.queued));
    }
}

/// Gives a range of casts their turns.
struct Commits<'a, 'l, 'r> {
    ledger: &'a mut Ledger<'l>,
    surveys: &'a [Survey],
    run: &'a mut Run<'r>,
}

impl Job for Commits<'_, '_, '_> {
    #[inline(never)]
    fn run<M: Mode>(&mut self, stores: &mut Stores<'_, M>, turns: Range<usize>) {
        let Self { ledger, surveys, run } = self;
        let (casts, surveys, reports) =
            (&run.casts[..turns.end], &surveys[..turns.end], &mut run.reports[..turns.end]);
        for turn in turns {
            if !M::LENDS_WORLD
                && let Some(ahead @ [next, ..]) = casts.get(turn + LOOKAHEAD..)
            {
                if turn % Block::SIZE == 0 {
                    stores.locate(&ahead[..ahead.len().min(Block::SIZE)]);
                }
                stores.prefetch(next);
                prefetch(casts, turn + 2 * Block::SIZE);
                prefetch(surveys, turn + 2 * Block::SIZE);
            }
            let (cast, report) = (&casts[turn], &mut reports[turn]);
            match ledger.attempt(stores, cast, &surveys[turn]) {
                Ok(ticket) => report.finding = Finding::Activated(ticket),
                Err(denial) => {
                    if matches!(denial, Denial::Rejected(..)) && run.order.arrival(turn) >= run.queued {
                        search_again(stores, cast);
                    }
                    report.finding = denial.into();
                }
            }
            report.cast = *cast;
            run.reported = turn + 1;
        }
    }
}

/// Only for automatic fire: a rejection of the game's own cast changes nothing at all.
#[inline(never)]
fn search_again(stores: &mut Stores<'_, impl Mode>, cast: &Cast) {
    stores.selectors.write(cast.source, |selector| {
        if let Some(slot) = cast.slot().and_then(|slot| selector.slot_mut(slot)) {
            slot.demand(Demand::Rejected);
        }
    });
}
