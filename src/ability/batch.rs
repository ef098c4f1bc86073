//! The queue, and the running of its casts with those of automatic fire.
//!
//! A batch must equal its casts executed one by one, in an order that no thread's timing decides. So only the
//! surveys run in parallel, and the order is total: casts that it cannot tell apart are the same cast.

use std::sync::{Mutex, MutexGuard, PoisonError};

use hecs::World;

use super::cast::{Block, Cast};
use super::ledger::Ledger;
use super::report::{CastReport, Finding};
use super::stores::{Stores, WORTH_HOLDING};
use super::survey::{Survey, Surveyor};
use crate::base::parallel::Workers;
use crate::select::slot::Demand;

/// The casts that one thread surveys at a time.
const CHUNK: usize = 1024;

#[derive(Default)]
pub(crate) struct Batch {
    queue: Mutex<Vec<Cast>>,
    /// The queued casts, and then those of automatic fire.
    casts: Vec<Cast>,
    turns: Vec<Turn>,
    /// Of the last batch, in the order of execution.
    pub reports: Vec<CastReport>,
}

#[derive(Clone, Copy)]
struct Turn {
    order: u64,
    /// The source's, and while ties are being broken the target's.
    key: u64,
    /// Its place in `casts`.
    cast: u32,
    survey: Survey,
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
        self.reports.clear();
        self.casts.clear();
        // A view does not know entities that are only reserved.
        world.flush();
        std::mem::swap(&mut self.casts, self.queue.get_mut().unwrap_or_else(PoisonError::into_inner));
        let mut run = Run { queued: self.casts.len(), planned: false, batch: self };
        ledger.context.fire(world, &mut run.batch.casts);
        run.batch.plan(ledger, world);
        run.planned = true;
        run.commit(ledger, world);
    }

    /// Surveys every cast, and sorts the turns.
    fn plan(&mut self, ledger: &Ledger<'_>, world: &World) {
        let Self { casts, turns, .. } = self;
        let open = if casts.len() < WORTH_HOLDING { Surveyor::loose } else { Surveyor::held };
        let surveyor = open(ledger.context, world);
        // The old turns are only overwritten, which spares a pass over them.
        turns.resize(casts.len(), Turn { order: 0, key: 0, cast: 0, survey: Survey::SOURCE_GONE });
        Workers::for_items(casts.len()).for_chunks(turns, CHUNK, |first, turns| {
            for (turns, first) in turns.chunks_mut(Block::SIZE).zip((first..).step_by(Block::SIZE)) {
                let casts = &casts[first..first + turns.len()];
                surveyor.survey_block(casts, |index, survey, key| {
                    turns[index] =
                        Turn { order: casts[index].order, key, cast: (first + index) as u32, survey };
                });
            }
        });

        turns.sort_unstable_by_key(|turn| (turn.order, turn.key));
        for tied in
            turns.chunk_by_mut(|a, b| (a.order, a.key) == (b.order, b.key)).filter(|tied| tied.len() > 1)
        {
            let gone = tied[0].key == u64::MAX;
            for turn in &mut *tied {
                turn.key = surveyor.target_key(&casts[turn.cast as usize], &turn.survey);
            }
            tied.sort_unstable_by_key(|turn| {
                let cast = &casts[turn.cast as usize];
                // Equal keys fall back to the id, but that of a despawned source may differ between peers.
                let source = (!gone || turn.survey.source.is_none()).then(|| cast.source.id());
                (source, cast.slot, turn.key, cast.identity(), turn.cast)
            });
        }
    }
}

/// A batch under way. If the game's code panics, the queued casts that have not had their turn stay queued.
struct Run<'a> {
    batch: &'a mut Batch,
    /// How many of the casts came from the queue.
    queued: usize,
    planned: bool,
}

impl Run<'_> {
    fn commit(&mut self, ledger: &mut Ledger<'_>, world: &mut World) {
        let Batch { casts, turns, reports, .. } = self.batch;
        reports.reserve(turns.len());
        ledger.guarded(world, |ledger, world| {
            let needs_world = |index: usize| turns[index].survey.needs_world;
            Stores::serve(ledger.context, world, turns.len(), needs_world, |stores, run| {
                for turns in turns[run].chunks(Block::SIZE) {
                    if turns.len() > 1 {
                        stores.prefetch(&Block::of(turns.iter().map(|turn| &casts[turn.cast as usize])));
                    }
                    for turn in turns {
                        let cast = &casts[turn.cast as usize];
                        let finding = ledger.attempt(stores, cast, &turn.survey);
                        if turn.cast as usize >= self.queued && matches!(finding, Finding::Rejected(_)) {
                            search_again(stores, cast);
                        }
                        reports.push(CastReport { cast: *cast, finding });
                    }
                }
            });
        });
    }
}

/// Only for automatic fire: a rejection of the game's own cast changes nothing at all.
fn search_again(stores: &mut Stores<'_>, cast: &Cast) {
    stores.selectors.write(cast.source, |selector| {
        if let Some(slot) = cast.slot().and_then(|slot| selector.slot_mut(slot)) {
            slot.demand(Demand::Rejected);
        }
    });
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        let Batch { casts, turns, reports, .. } = &*self.batch;
        let queued = &casts[..self.queued];
        if self.planned {
            // The cast that panicked is dropped, or it would stop every later batch too.
            let waiting = turns.iter().skip(reports.len() + 1);
            self.batch.queue().extend(waiting.filter_map(|turn| queued.get(turn.cast as usize)));
        } else {
            self.batch.submit(queued);
        }
    }
}
