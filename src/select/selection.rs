//! Owns the buffers and the reports of selection, and runs its stages.

use hecs::Entity;

use super::pipeline::Pipeline;
use super::{
    Claim, Context, Counters, Demand, Event, InFlight, Selector, Skipped, Slot, SlotAt, Snapshot, events,
    holding, write_back,
};
use crate::base::{Threads, Workers};
use crate::scoring::{Seeker, WorkCounter, WorkTotals};
use crate::search::descent;

#[derive(Default)]
pub(crate) struct Selection {
    pub pipeline: Pipeline,
    /// The most searches of one update.
    pub budget: Option<usize>,
    pub verifies: bool,
    pub events: Vec<Event>,
    pub skipped: Vec<Skipped>,
    pub counters: Counters,
}

impl Selection {
    /// Nothing is written to the world until the game's own code has had its last say, so a panic in that leaves
    /// every selector as it was, but for stray locks, which are freed first.
    ///
    /// `free_stray_lock` is told each selector with a locked slot, and says whether it has changed that.
    pub fn run(
        &mut self,
        context: &Context<'_>,
        in_flight: &InFlight,
        (workers, threads): (Workers, &Threads),
        free_stray_lock: impl Fn(Entity) -> bool,
    ) {
        let Self { pipeline, budget, .. } = self;
        pipeline.hold(context, *budget, workers);
        // Stray locks are too rare to be worth a pass of their own.
        let mut has_freed = false;
        for row in pipeline.chunks.iter().flat_map(|chunk| &chunk.locked) {
            has_freed |= free_stray_lock(context.snapshot.entity(*row));
        }
        if has_freed {
            pipeline.hold(context, *budget, workers);
        }
        let (searches, waiting) = pipeline.search(context, in_flight, *budget, workers);
        let mismatches =
            if self.verifies { pipeline.mismatches(context, in_flight, *budget, threads) } else { 0 };
        write_back::write_all(context, &mut pipeline.chunks, workers);
        events::list_events(context.snapshot, &pipeline.chunks, &mut pipeline.sorter, &mut self.events);
        self.list_skipped(context.snapshot);
        let work = || context.work.into_iter().flat_map(WorkTotals::by_profile);
        self.counters = Counters {
            selectors_searched: searches,
            selectors_waiting: waiting as u64,
            pairs_scored: work().map(|work| work.pairs_scored).sum(),
            sight_tests: work().map(|work| work.sight_tests).sum(),
            entities_skipped: self.skipped.len() as u64,
            mismatches,
        };
    }

    fn list_skipped(&mut self, snapshot: &Snapshot) {
        let tiebreak = |entity| snapshot.crowd.table.tiebreak(snapshot.row_or_none(entity));
        let faults = snapshot.faults().chain(self.pipeline.chunks.iter().flat_map(|chunk| &chunk.faults));
        self.skipped.clear();
        self.skipped.extend(faults.map(|&(row, fault)| Skipped { entity: snapshot.entity(row), fault }));
        self.skipped.sort_unstable_by_key(|skipped| (tiebreak(skipped.entity), skipped.fault));
        self.skipped.dedup_by_key(|skipped| skipped.entity);
    }

    /// Picks for one slot at once, as a request would at the next update, but making no claim.
    pub fn pick_now(&mut self, context: &Context<'_>, entity: Entity, index: usize) -> Option<Entity> {
        let Context { world, snapshot, .. } = *context;
        let row =
            snapshot.row_of(entity).filter(|row| context.scene.table.rows[*row as usize].is_active())?;
        let selector = world.get::<&Selector>(entity).ok()?;
        let mut slot = selector.slot(index).filter(|slot| slot.is_valid())?.clone();
        let plan = context.rulebook.profiles.index_of(slot.profile.0)? as u32;
        if let Some(extras) = &mut slot.extras {
            extras.lock.take_if(|target| *target != Slot::NOBODY && !world.contains(*target));
        }
        slot.demand(Demand::Pick);

        let (counter, is_gone) = (WorkCounter::default(), |row| !world.contains(snapshot.entity(row)));
        let mut seeker = Seeker::of_row(&context.scene, &counter, context.plan(plan), row);
        let held = snapshot.row_or_none(slot.target.filter(|target| world.contains(*target)));
        let at = SlotAt { row, index: index as u8, selector: &selector, slot: &slot };
        let mut task = holding::start(context, &mut seeker, (at, plan), held, true);
        let mut pick = task.pick();
        if task.due.is_now() {
            let mut search = task.search(seeker, pick);
            search.excluded = Some(&is_gone);
            pick = descent::best(&snapshot.crowd, &mut search, &mut Default::default()).unwrap_or(pick);
        }
        let keeps_claim = slot.claiming && pick.is_some() && pick.row == task.held;
        task.set(pick, if keeps_claim { Claim::Kept } else { Claim::None });
        drop(selector);

        let mut selector = world.get::<&mut Selector>(entity).ok()?;
        let slot = selector.slot_mut(index)?;
        let old = slot.target;
        if write_back::write_slot(context, &mut task, slot) {
            events::add_events((&task, old), snapshot, &mut self.events);
        }
        slot.target
    }
}
