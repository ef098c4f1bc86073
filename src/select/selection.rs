//! Owns the buffers of selection, and runs its stages.

use hecs::{Entity, World};

use super::budget::Budget;
use super::contest::Contests;
use super::in_flight::InFlight;
use super::report::{Counters, Event, Skipped};
use super::selector::Selector;
use super::slot::Demand;
use super::snapshot::Snapshot;
use super::task::{Claim, Decision, Handle, Shift, Stage, Task};
use super::{hold, scan, verify, write_back};
use crate::base::parallel::Workers;
use crate::search::kernel::{Exclusions, Search};
use crate::search::rank::Rank;
use crate::search::scene::Meter;
use crate::search::table::resize_snugly;

#[derive(Debug, Default)]
pub(crate) struct Selection {
    shifts: Vec<Shift>,
    /// By row: its first task, if any of them scans on its own.
    scans: Vec<Handle>,
    budget: Budget,
    contests: Contests,
    pub verifies: bool,
    pub events: Vec<Event>,
    pub skipped: Vec<Skipped>,
    pub counters: Counters,
}

impl Selection {
    pub fn set_budget(&mut self, searches: Option<usize>) {
        self.budget.searches = searches;
    }

    /// Nothing is written to the world until the game's own code has had its last say, so a panic in that leaves
    /// every selector as it was.
    pub fn run(&mut self, world: &World, stage: &Stage<'_>, in_flight: &InFlight, workers: Workers) {
        let runs = &stage.snapshot.runs;
        self.shifts.resize_with(runs.len(), Shift::default);
        self.shifts.iter_mut().zip(runs).for_each(|(shift, run)| shift.len = run.places.len());
        resize_snugly(&mut self.scans, stage.snapshot.entities.len(), Handle::NONE);
        {
            profiling::scope!("swarmlock::hold");
            let prepare = |at, shift: &mut Shift, scans: &mut [Handle]| {
                hold::prepare(world, stage, &runs[at], at, shift, scans)
            };
            workers.for_parts(&mut self.shifts, &mut self.scans, |shift| shift.len, prepare);
        }
        let (waiting, is_budgeted) =
            (self.budget.apply(stage, &mut self.shifts), self.budget.searches.is_some());
        let expected =
            self.verifies.then(|| verify::expected(stage, &mut self.shifts, in_flight, is_budgeted));
        let searches = scan::scan_all(stage, &self.shifts, &self.scans, workers)
            + self.contests.settle(stage, &self.shifts, in_flight, is_budgeted, workers);
        let tally = self.shifts.iter().fold(searches, |sum, shift| sum + shift.tally);
        write_back::write_all(world, stage, &mut self.shifts, workers);
        self.collect_reports(stage.snapshot);
        self.counters = Counters {
            selectors_searched: tally.searches,
            selectors_waiting: waiting as u64,
            pairs_scored: tally.pairs_scored,
            sight_tests: tally.sight_tests,
            entities_skipped: self.skipped.len() as u64,
            mismatches: expected.map_or(0, |expected| verify::mismatches(&self.shifts, &expected)),
        };
    }

    fn collect_reports(&mut self, snapshot: &Snapshot) {
        profiling::scope!("swarmlock::events");
        let tiebreak = |entity| snapshot.crowd.table.rows[snapshot.row_or_none(entity) as usize].tiebreak();
        self.events.clear();
        self.events.reserve_exact(self.shifts.iter().map(|shift| shift.events.len()).sum());
        self.shifts.iter().for_each(|shift| self.events.extend_from_slice(&shift.events));
        self.events
            .sort_unstable_by_key(|event| (tiebreak(event.selector), event.slot, !event.change.is_loss()));

        let of_rows = snapshot.runs.iter().flat_map(|run| &run.faults);
        let faults = of_rows.chain(self.shifts.iter().flat_map(|shift| &shift.faults));
        self.skipped.clear();
        self.skipped.extend(faults.map(|&(row, fault)| Skipped { entity: snapshot.entity(row), fault }));
        self.skipped.sort_unstable_by_key(|skipped| (tiebreak(skipped.entity), skipped.fault));
        self.skipped.dedup_by_key(|skipped| skipped.entity);
    }

    /// Picks for one slot at once, as a request would at the next update, but making no claim.
    pub fn pick_now(
        &mut self,
        world: &World,
        stage: &Stage<'_>,
        entity: Entity,
        index: usize,
    ) -> Option<Entity> {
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
            let floor = decision.choice.map_or(Rank::NOTHING, |held| task.floor(stage, held));
            let exclusions = Exclusions { held: task.held, ledger: None, others: Some(&is_gone) };
            decision.choice =
                Search::new(&seeker, floor, exclusions).best().map(|rank| rank.choice).or(decision.choice);
        }
        if slot.claiming && decision.choice.is_some_and(|choice| choice.row == task.held) {
            decision = Decision { claim: Claim::Kept, ..decision };
        }
        task.decision.set(decision);
        drop(selector);

        let mut selector = world.get::<&mut Selector>(entity).ok()?;
        let slot = selector.slot_mut(index)?;
        write_back::write_slot(stage, &task, slot, |change| {
            self.events.push(Event { selector: entity, slot: index, change })
        });
        slot.target
    }
}
