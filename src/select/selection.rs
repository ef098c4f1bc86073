//! Owns the buffers of selection, and runs its stages.

use bytemuck::Zeroable;
use hecs::Entity;

use super::budget::Budget;
use super::contest::{Arena, Contests};
use super::in_flight::InFlight;
use super::report::{Counters, Event, Skipped};
use super::selector::Selector;
use super::slot::Demand;
use super::snapshot::Snapshot;
use super::task::{Claim, Decision, Handle, Shift, Stage, Task};
use super::{prepare, scan, verify, write_back};
use crate::base::parallel::Workers;
use crate::search::group::Job;
use crate::search::lanes::LANES;
use crate::search::rank::Tiebreak;
use crate::search::scene::Meter;
use crate::search::settled::{Offers, Settlements};
use crate::search::squad::Squads;
use crate::search::table::resize_snugly;

#[derive(Debug, Default)]
pub(crate) struct Selection {
    shifts: Vec<Shift>,
    settlements: Settlements,
    /// For each bottom block, if any plain plan has claims.
    offers: Vec<[Offers; LANES]>,
    scans: Vec<scan::Scan>,
    budget: Budget,
    contests: Contests,
    /// Key, id, and the place of a change in its shift.
    event_order: Vec<(u64, u32, Handle)>,
    pub verifies: bool,
    pub events: Vec<Event>,
    pub skipped: Vec<Skipped>,
    pub counters: Counters,
}

impl Selection {
    pub fn set_budget(&mut self, searches: Option<usize>) {
        self.budget.searches = searches;
    }

    pub fn is_budgeted(&self) -> bool {
        self.budget.searches.is_some()
    }

    /// Nothing is written to the world until the game's own code has had its last say, so a panic in that leaves
    /// every selector as it was.
    pub fn run(&mut self, stage: &Stage<'_>, in_flight: &InFlight, workers: Workers) {
        self.settlements.reset(stage.snapshot.entities.len());
        let has_offers = stage.rulebook.plans().any(|plan| plan.shortcuts.plain && plan.claims.is_some());
        let blocks = if has_offers { stage.scene.crowd.index.bottom_blocks() } else { 0 };
        resize_snugly(&mut self.offers, blocks, Zeroable::zeroed());
        let (settlements, plans) =
            (&self.settlements, &|number: usize| &stage.rulebook.profiles[number].plan);
        let squads = Squads { scene: &stage.scene, plans, picks_afresh: false, settlements }
            .settle_all(&mut self.offers, workers);
        prepare::prepare_all(stage, settlements, &mut self.shifts, workers);
        let (waiting, budget) = (self.budget.apply(stage, &mut self.shifts), self.budget.searches);
        let (shifts, offers) = (&self.shifts[..], self.offers.as_flattened());
        let arena =
            Arena { stage, shifts, offers, settlements, in_flight, is_budgeted: budget.is_some(), workers };
        let searches = scan::scan_all(stage, shifts, &mut self.scans, workers) + self.contests.settle(arena);
        let tally = self.shifts.iter().fold(squads + searches, |sum, shift| sum + shift.tally);
        let verify = || verify::mismatches(arena, budget);
        let mismatches = if self.verifies { verify() } else { 0 };
        write_back::write_all(stage, settlements, &mut self.shifts, workers);
        self.collect_events(stage);
        self.collect_skipped(stage.snapshot);
        self.counters = Counters {
            selectors_searched: tally.searches,
            selectors_waiting: waiting as u64,
            pairs_scored: tally.pairs_scored,
            sight_tests: tally.sight_tests,
            entities_skipped: self.skipped.len() as u64,
            mismatches,
        };
    }

    fn collect_events(&mut self, stage: &Stage<'_>) {
        profiling::scope!("swarmlock::events");
        self.event_order.clear();
        self.event_order.reserve_exact(self.shifts.iter().map(|shift| shift.changes.len()).sum());
        for shift in &self.shifts {
            self.event_order.extend(shift.changes.iter().enumerate().map(|(at, change)| {
                let Tiebreak { key, id } = stage.scene.crowd.table.tiebreak(change.row);
                (key, id, Handle::new(shift.number, at))
            }));
        }
        self.event_order.sort_unstable();
        self.events.clear();
        self.events.reserve_exact(self.event_order.len());
        for (.., place) in &self.event_order {
            self.shifts[place.shift()].changes[place.task()].add_events(stage, &mut self.events);
        }
    }

    fn collect_skipped(&mut self, snapshot: &Snapshot) {
        let tiebreak = |entity| snapshot.crowd.table.tiebreak(snapshot.row_or_none(entity));
        let of_rows = snapshot.runs.iter().flat_map(|run| &run.faults);
        let faults = of_rows.chain(self.shifts.iter().flat_map(|shift| &shift.faults));
        self.skipped.clear();
        self.skipped.extend(faults.map(|&(row, fault)| Skipped { entity: snapshot.entity(row), fault }));
        self.skipped.sort_unstable_by_key(|skipped| (tiebreak(skipped.entity), skipped.fault));
        self.skipped.dedup_by_key(|skipped| skipped.entity);
    }

    /// Picks for one slot at once, as a request would at the next update, but making no claim.
    pub fn pick_now(&mut self, stage: &Stage<'_>, entity: Entity, index: usize) -> Option<Entity> {
        let world = stage.world;
        let row = stage
            .snapshot
            .row_of(entity)
            .filter(|row| stage.scene.crowd.table.rows[*row as usize].is_active())?;
        let selector = world.get::<&Selector>(entity).ok()?;
        let mut slot = selector.slot(index).filter(|slot| slot.is_valid())?.clone();
        let plan = stage.rulebook.profiles.index_of(slot.profile.0)?;
        let is_gone = |row| !world.contains(stage.snapshot.entity(row));
        if let Some(steering) = &mut slot.steering {
            steering.order.take_if(|target| !world.contains(*target));
            steering.lock.take_if(|target| !world.contains(*target));
        }
        slot.demand(Demand::Pick);

        let (meter, mut task) = (Meter::default(), Task::idle(row, index, &slot));
        let held = stage.row_of(slot.target.filter(|target| world.contains(*target)));
        task.start(stage, &meter, plan, selector.last_attacker(), &slot, held);
        let mut decision = task.decision.get();
        if task.due.is_now() {
            let seeker = task.seeker(stage, &meter, slot.outlook());
            let floor = task.floor(stage, task.decision.raw_choice());
            decision.choice =
                Job { seeker, floor, held: task.held }.challenger(None, Some(&is_gone)).or(decision.choice);
        }
        if slot.claiming && decision.choice.is_some_and(|choice| choice.row == task.held) {
            decision = Decision { claim: Claim::Kept, ..decision };
        }
        task.decision.set(decision);
        drop(selector);

        let mut selector = world.get::<&mut Selector>(entity).ok()?;
        let slot = selector.slot_mut(index)?;
        write_back::write_slot(stage, &task, slot)
            .inspect(|turnover| turnover.add_events(stage, &mut self.events));
        slot.target
    }
}
