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

use bytemuck::Zeroable;

use super::bidder::{Bidder, Source};
use super::entrants::{Contest, Entrants};
use super::in_flight::InFlight;
use super::task::{Shift, Stage};
use super::turns::{self, Turn, Turns};
use crate::base::parallel::Workers;
use crate::base::prefetch::prefetch;
use crate::search::ledger::Ledger;
use crate::search::scene::{Meter, Tally};
use crate::search::scout::{Country, Scout};
use crate::search::settled::{Offers, Settlements};

/// Bidders to one piece of parallel work.
pub(super) const BATCH: usize = 256;
/// How many bidders ahead their data is fetched.
pub(super) const AHEAD: usize = 12;

#[derive(Debug, Default)]
pub(super) struct Contests {
    entrants: Entrants,
    turns: Turns,
    /// Copies of the bidders of one round whose choices are spoiled, and their numbers.
    spoiled: Vec<Bidder>,
    spoiled_numbers: Vec<u32>,
    ledger: Ledger,
}

/// What the contests of an update read, and where they leave the decisions of those who came from squads.
#[derive(Clone, Copy)]
pub(super) struct Arena<'a> {
    pub stage: &'a Stage<'a>,
    pub shifts: &'a [Shift],
    pub offers: &'a [Offers],
    pub settlements: &'a Settlements,
    pub in_flight: &'a InFlight,
    pub is_budgeted: bool,
    pub workers: Workers,
}

impl Contests {
    pub fn settle(&mut self, arena: Arena<'_>) -> Tally {
        let Arena { stage, shifts, offers, .. } = arena;
        if offers.is_empty() && shifts.iter().all(|shift| shift.bidders.is_empty()) {
            return Tally::default();
        }
        profiling::scope!("swarmlock::claims");
        self.entrants.enrol(stage, shifts, offers);
        self.entrants.heed_expired_shots(stage, shifts, arena.in_flight);
        self.ledger.attach(stage.scene.crowd);
        let Self { entrants, turns, spoiled, spoiled_numbers, ledger } = self;
        let mut tally = Tally::default();
        for contest in entrants.contests.iter().flatten() {
            let bidders = &mut entrants.bidders[contest.bidders.clone()];
            arena.claim_for_holders(contest, bidders, ledger);
            let listed = turns.list(bidders.len());
            tally = tally + arena.make_first_choices(bidders, listed, ledger);
            for round in turns.deal() {
                if stage.scene.brute_force.is_none() {
                    list_spoiled(bidders, round, ledger, spoiled, spoiled_numbers);
                    tally =
                        tally + arena.search_where(spoiled, Some(ledger), |bidder| bidder.falls_back(ledger));
                    for (at, bidder) in spoiled_numbers.iter().zip(&*spoiled) {
                        bidders[*at as usize] = *bidder;
                    }
                }
                tally = tally + arena.take_turns(bidders, round, ledger);
            }
        }

        let finished = arena.workers.sum_stretches(&mut entrants.bidders[..], BATCH, &|bidders| {
            let tally = arena.search_among(bidders, None, Bidder::piles_on);
            Tally { searches: arena.hand_over(bidders), ..tally }
        });
        Tally { searches: finished.searches, ..tally + finished }
    }
}

fn list_spoiled(
    bidders: &[Bidder],
    round: &[Turn],
    ledger: &Ledger,
    spoiled: &mut Vec<Bidder>,
    numbers: &mut Vec<u32>,
) {
    numbers.resize(round.len(), 0);
    let mut count = 0;
    for (step, turn) in round.iter().enumerate() {
        round.get(step + 2 * AHEAD).inspect(|later| prefetch(bidders, later.bidder()));
        numbers[count] = turn.bidder() as u32;
        count += usize::from(bidders[turn.bidder()].is_spoiled(ledger));
    }
    numbers.truncate(count);
    spoiled.clear();
    spoiled.extend(numbers.iter().map(|at| bidders[*at as usize]));
}

impl Arena<'_> {
    fn claim_for_holders(&self, contest: &Contest, bidders: &mut [Bidder], ledger: &mut Ledger) {
        let (stage, crowd) = (self.stage, self.stage.scene.crowd);
        ledger.open(crowd, contest.kind, contest.most_slots);
        let shots = self
            .in_flight
            .shots()
            .filter(|shot| (shot.shooter.side, shot.kind) == (contest.side, contest.kind));
        for shot in shots.filter(|shot| !stage.moment.now.has_reached(shot.expires)) {
            stage.snapshot.row_of(shot.target).inspect(|row| ledger.claim(crowd, *row, shot.amount));
        }
        for bidder in bidders.iter_mut().take_while(|_| !contest.is_all_fresh) {
            if self.is_budgeted
                && let Some(task) = bidder.task(self.shifts)
            {
                bidder.heed_budget(stage, task);
            }
            bidder.claim_what_it_owns(crowd, ledger);
        }
    }

    fn make_first_choices(&self, bidders: &mut [Bidder], turns: &mut [Turn], ledger: &Ledger) -> Tally {
        let columns = (0..bidders.len(), (bidders, turns));
        self.workers.sum_stretches(columns, BATCH, &|(numbers, (bidders, turns))| {
            let tally = self.search_among(bidders, Some(ledger), |bidder| bidder.makes_first_choice(ledger));
            for (number, (bidder, turn)) in numbers.zip(bidders.iter().zip(turns)) {
                *turn = Turn::of(bidder, number);
            }
            tally
        })
    }

    fn take_turns(&self, bidders: &mut [Bidder], round: &mut [Turn], ledger: &mut Ledger) -> Tally {
        let (crowd, meter, mut scout) = (self.stage.scene.crowd, Meter::default(), Scout::zeroed());
        turns::order(round, |at| {
            (crowd.table.tiebreak(crowd.index.row_at(bidders[at].place)), bidders[at].slot(self.shifts))
        });
        for (step, turn) in round.iter().enumerate() {
            round.get(step + AHEAD).inspect(|later| ledger.prefetch(bidders[later.bidder()].lot.need));
            let bidder = &mut bidders[turn.bidder()];
            let is_stale = self.stage.scene.brute_force.is_some() || bidder.is_spoiled(ledger);
            if is_stale && bidder.falls_back(ledger) {
                let country = Country { scene: &self.stage.scene, meter: &meter, ledger: Some(ledger) };
                self.search_alone(country, bidder, &mut scout);
            }
            bidder.claim_its_choice(crowd, ledger);
        }
        meter.tally()
    }

    /// Leaves each decision where writing back will find it. Returns how many of the bidders have searched.
    fn hand_over(&self, bidders: &[Bidder]) -> u64 {
        let crowd = self.stage.scene.crowd;
        for (at, bidder) in bidders.iter().enumerate() {
            match bidders.get(at + 2 * AHEAD) {
                Some(Bidder { source: Source::Task(later), .. }) => later.prefetch(self.shifts),
                Some(later) => self.settlements.prefetch(&[crowd.index.row_at(later.place)]),
                None => {}
            }
            match bidder.task(self.shifts) {
                Some(task) => task.decision.set(bidder.decision(crowd)),
                None => self.settlements.set(crowd.index.row_at(bidder.place), bidder.settlement(crowd)),
            }
        }
        bidders.iter().filter(|bidder| bidder.has_searched).count() as u64
    }
}
