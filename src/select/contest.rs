//! Shares targets out among the selectors that claim damage, healing or slots.
//!
//! The result must equal this sequence, for each team and kind of claim:
//!
//! 1. Shots in flight, valid holders and forced targets are claimed.
//! 2. Everyone else makes a first choice among the targets that this leaves unsaturated.
//! 3. Nearest to that choice first, and then by key, each takes its best target that is still unsaturated, and
//!    claims it. Those whose claim has just expired go last, and reloading weapons after them.
//! 4. Those who found none hold, or pile on the best saturated one.
//!
//! Claims only grow within an update, so a choice that is still unsaturated is still the best. Step 3 therefore
//! runs in rounds: the choices that earlier rounds have spoiled are made anew in parallel, and only those spoiled
//! within the round itself are made anew one by one.

use super::bidder::{Bid, Bidder};
use super::in_flight::InFlight;
use super::scan::Scanner;
use super::task::{Shift, Stage};
use crate::base::parallel::Workers;
use crate::base::prefetch::prefetch;
use crate::search::kernel::{Exclusions, Search};
use crate::search::ledger::Ledger;
use crate::search::rank::Choice;
use crate::search::scene::{Meter, Tally};

/// Step 3 takes this many rounds. More would spoil fewer choices, but leave each round too sparse to share walks.
const ROUNDS: usize = 16;
/// Bidders to one piece of parallel work.
const BATCH: usize = 512;
/// How many bidders ahead their data is fetched.
const AHEAD: usize = 12;

#[derive(Debug, Default)]
pub(super) struct Contests {
    /// Each bidder's contest and place, and where its shift has it.
    roll: Vec<(u64, u32, u32)>,
    bidders: Vec<Bidder>,
    /// Each bidder's precedence, and its number.
    turns: Vec<(u64, u32)>,
    /// The row and slot of each shot that has just expired.
    expired: Vec<(u32, u8)>,
    ledger: Ledger,
}

/// What one contest reads.
#[derive(Clone, Copy)]
struct Arena<'a> {
    stage: &'a Stage<'a>,
    shifts: &'a [Shift],
    workers: Workers,
}

impl Contests {
    pub fn settle(
        &mut self,
        stage: &Stage<'_>,
        shifts: &[Shift],
        in_flight: &InFlight,
        is_budgeted: bool,
        workers: Workers,
    ) -> Tally {
        if shifts.iter().all(|shift| shift.bidders.is_empty()) {
            return Tally::default();
        }
        profiling::scope!("swarmlock::claims");
        let arena = Arena { stage, shifts, workers };
        self.enrol(arena, in_flight, is_budgeted);
        self.ledger.attach(stage.scene.crowd);
        let mut tally = Tally::default();
        for bidders in self.bidders.chunk_by_mut(|a, b| a.contest == b.contest) {
            let ledger = &mut self.ledger;
            arena.claim_for_holders(bidders, in_flight, ledger);
            tally = tally + arena.search_where(bidders, Some(ledger), |bidder| bidder.falls_back(ledger));
            order_turns(bidders, &mut self.turns);
            for (turns, round) in self.turns.chunks(self.turns.len().div_ceil(ROUNDS).max(1)).zip(1..) {
                if round > 1 && stage.scene.brute_force.is_none() {
                    let is_spoiled = |bidder: &Bidder| bidder.round == round && bidder.is_spoiled(ledger);
                    let searches = |bidder: &mut Bidder| is_spoiled(bidder) && bidder.falls_back(ledger);
                    tally = tally + arena.search_where(bidders, Some(ledger), searches);
                }
                tally = tally + arena.take_turns(bidders, turns, ledger);
            }
            tally = tally + arena.search_where(bidders, None, Bidder::piles_on);
        }
        workers.for_chunks(&mut self.bidders, BATCH, |_, bidders| {
            for (at, bidder) in bidders.iter().enumerate() {
                bidders.get(at + AHEAD).inspect(|later| later.handle.prefetch(shifts));
                bidder.handle.of(shifts).1.decision.set(bidder.decision());
            }
        });
        Tally { searches: self.bidders.iter().filter(|bidder| bidder.has_searched).count() as u64, ..tally }
    }

    /// Lists the bidders by contest, neighbours together.
    fn enrol(&mut self, arena: Arena<'_>, in_flight: &InFlight, is_budgeted: bool) {
        let (stage, shifts) = (arena.stage, arena.shifts);
        self.expired.clear();
        let expired = in_flight.shots().filter(|shot| stage.moment.now.has_reached(shot.expires));
        self.expired.extend(expired.map(|shot| (stage.row_of(Some(shot.shooter.entity)), shot.shooter.slot)));
        self.expired.sort_unstable();
        self.roll.clear();
        for (shift, number) in shifts.iter().zip(0..) {
            self.roll
                .extend(shift.bidders.iter().zip(0..).map(|(bidder, at)| (bidder.roll_order(), number, at)));
        }
        self.roll.sort_unstable_by_key(|(order, ..)| *order);
        self.bidders.clear();
        self.bidders
            .extend(self.roll.iter().map(|&(_, shift, at)| shifts[shift as usize].bidders[at as usize]));
        for bidder in &mut self.bidders {
            if bidder.bid == Bid::Bidder && self.expired.binary_search(&(bidder.row, bidder.slot)).is_ok() {
                bidder.bid = Bid::Expired;
            }
            if is_budgeted {
                bidder.heed_budget(stage, bidder.handle.of(shifts).1);
            }
        }
    }
}

/// Sorts the bidders that have a choice to claim, and tells each its round.
fn order_turns(bidders: &mut [Bidder], turns: &mut Vec<(u64, u32)>) {
    turns.clear();
    turns.extend(bidders.iter().zip(0..).filter_map(|(bidder, at)| Some((bidder.precedence()?, at))));
    turns.sort_unstable_by_key(|(precedence, _)| *precedence);
    for tied in turns.chunk_by_mut(|a, b| a.0 == b.0).filter(|tied| tied.len() > 1) {
        tied.sort_unstable_by_key(|(_, at)| (bidders[*at as usize].tiebreak, bidders[*at as usize].slot));
    }
    for (turns, round) in turns.chunks(turns.len().div_ceil(ROUNDS).max(1)).zip(1..) {
        turns.iter().for_each(|(_, at)| bidders[*at as usize].round = round);
    }
}

impl Arena<'_> {
    fn claim_for_holders(&self, bidders: &mut [Bidder], in_flight: &InFlight, ledger: &mut Ledger) {
        let (stage, crowd, contest) = (self.stage, self.stage.scene.crowd, bidders[0].contest);
        ledger.open(crowd, contest.1, bidders.iter().map(|bidder| bidder.slots).fold(0.0, f32::max));
        let shots = in_flight.shots().filter(|shot| (shot.shooter.side, shot.kind) == contest);
        for shot in shots.filter(|shot| !stage.moment.now.has_reached(shot.expires)) {
            stage.snapshot.row_of(shot.target).inspect(|row| ledger.claim(crowd, *row, shot.amount));
        }
        bidders.iter_mut().for_each(|bidder| bidder.claim_what_it_owns(crowd, ledger));
    }

    /// Replaces the choice of each bidder that `searches` with a challenger that takes over from it.
    fn search_where(
        &self,
        bidders: &mut [Bidder],
        ledger: Option<&Ledger>,
        searches: impl Fn(&mut Bidder) -> bool + Sync,
    ) -> Tally {
        let crowd = self.stage.scene.crowd;
        let search = |_, bidders: &mut [Bidder]| {
            let (mut due, mut count) = ([0; BATCH], 0);
            for (at, bidder) in bidders.iter_mut().enumerate() {
                due[count] = at;
                count += usize::from(searches(bidder));
            }
            let (due, meter) = (&due[..count], Meter::default());
            if self.stage.scene.brute_force.is_some() || due.is_empty() {
                due.iter().for_each(|at| self.search_alone(&mut bidders[*at], ledger, &meter));
                return meter.tally();
            }
            let mut scanner = Scanner::new(self.stage, &meter, ledger);
            for (step, &at) in due.iter().enumerate() {
                if let Some(later) = due.get(step + AHEAD).map(|at| &bidders[*at]) {
                    later.handle.prefetch(self.shifts);
                    prefetch(&crowd.table.rows, later.row as usize);
                }
                let (Bidder { choice, place, .. }, (shift, task)) =
                    (bidders[at], bidders[at].handle.of(self.shifts));
                scanner.push(shift, task, choice.choice, place, at, &mut |at, choice| {
                    bidders[at].choose(crowd, choice)
                });
            }
            scanner.flush(&mut |at, choice| bidders[at].choose(crowd, choice));
            meter.tally()
        };
        self.workers.fold_chunks(bidders, BATCH, &search, &|a, b| a + b)
    }

    fn search_alone(&self, bidder: &mut Bidder, ledger: Option<&Ledger>, meter: &Meter) {
        let (shift, task) = bidder.handle.of(self.shifts);
        let job = task.job(self.stage, meter, shift, bidder.choice.choice);
        let exclusions = Exclusions { held: job.held, ledger, others: None };
        let challenger: Option<Choice> = match self.stage.scene.brute_force {
            Some(brute_force) => brute_force.best(&job.seeker, job.floor, exclusions),
            None => Search::new(&job.seeker, job.floor, exclusions).best(),
        }
        .map(|rank| rank.choice);
        challenger.inspect(|choice| bidder.choose(self.stage.scene.crowd, *choice));
    }

    fn take_turns(&self, bidders: &mut [Bidder], turns: &[(u64, u32)], ledger: &mut Ledger) -> Tally {
        let meter = Meter::default();
        for (step, (_, at)) in turns.iter().enumerate() {
            if let Some(later) = turns.get(step + AHEAD).map(|(_, at)| &bidders[*at as usize]) {
                later.prefetch();
            }
            let bidder = &mut bidders[*at as usize];
            let is_stale = self.stage.scene.brute_force.is_some() || bidder.is_spoiled(ledger);
            if is_stale && bidder.falls_back(ledger) {
                self.search_alone(bidder, Some(ledger), &meter);
            }
            bidder.claim_its_choice(self.stage.scene.crowd, ledger);
        }
        meter.tally()
    }
}
