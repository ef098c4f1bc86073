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

use super::in_flight::InFlight;
use super::scan::Scanner;
use super::task::{Bid, Claim, Decision, Due, Entrant, Shift, Stage, Task};
use crate::base::parallel::Workers;
use crate::rules::claims::{ClaimKind, Claims, WhenSaturated};
use crate::rules::relation::Side;
use crate::search::kernel::{Exclusions, Search};
use crate::search::ledger::Ledger;
use crate::search::rank::{Choice, Class, Tiebreak};
use crate::search::scene::{Meter, Tally};

/// Step 3 takes this many rounds. More would spoil fewer choices, but leave each round too sparse to share walks.
const ROUNDS: usize = 8;
const BATCH: usize = 256;

#[derive(Clone, Copy, Debug)]
struct Bidder {
    entrant: Entrant,
    contest: (Side, ClaimKind),
    /// Its place in the index's order.
    place: u32,
    /// The target that it came with, and the one that it would now take.
    held: Option<Choice>,
    choice: Option<Choice>,
    round: u8,
    has_searched: bool,
}

/// A bidder's place in step 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    /// Its lateness above the bits of its distance, which is never negative.
    precedence: u64,
    tiebreak: Tiebreak,
    slot: u8,
    bidder: u32,
}

#[derive(Debug, Default)]
pub(super) struct Contests {
    bidders: Vec<Bidder>,
    turns: Vec<Turn>,
    expired: Vec<(u32, u8)>,
    ledger: Ledger,
}

/// What one contest reads.
#[derive(Clone, Copy)]
struct Arena<'a> {
    stage: &'a Stage<'a>,
    shifts: &'a [Shift],
    workers: Workers,
    /// Whether a slot that is not due must wait for its search.
    is_budgeted: bool,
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
        if shifts.iter().all(|shift| shift.entrants.is_empty()) {
            return Tally::default();
        }
        profiling::scope!("swarmlock::claims");
        let arena = Arena { stage, shifts, workers, is_budgeted };
        self.enrol(arena, in_flight);
        self.ledger.attach(stage.scene.crowd);
        let mut tally = Tally::default();
        for bidders in self.bidders.chunk_by_mut(|a, b| a.contest == b.contest) {
            arena.claim_for_holders(bidders, in_flight, &mut self.ledger);
            tally = tally + arena.propose(bidders, &self.ledger, |bidder| !bidder.is_forced());
            arena.order_turns(bidders, &mut self.turns);
            for (round, turns) in self.turns.chunks(self.turns.len().div_ceil(ROUNDS).max(1)).enumerate() {
                if round > 0 && stage.scene.brute_force.is_none() {
                    let ledger = &self.ledger;
                    let is_spoiled = |bidder: &Bidder| {
                        usize::from(bidder.round) == round && arena.is_spoiled(bidder, ledger)
                    };
                    tally = tally + arena.propose(bidders, ledger, is_spoiled);
                }
                tally = tally + arena.take_turns(bidders, turns, &mut self.ledger);
            }
            tally = tally + arena.pile_on(bidders);
        }
        Tally { searches: self.bidders.iter().filter(|bidder| bidder.has_searched).count() as u64, ..tally }
    }

    /// Lists the bidders by contest, neighbours together.
    fn enrol(&mut self, arena: Arena<'_>, in_flight: &InFlight) {
        let (stage, crowd) = (arena.stage, arena.stage.scene.crowd);
        self.expired.clear();
        let expired = in_flight.shots().filter(|shot| stage.moment.now.has_reached(shot.expires));
        self.expired.extend(expired.map(|shot| (stage.row_of(Some(shot.shooter.entity)), shot.shooter.slot)));
        self.expired.sort_unstable();
        self.bidders.clear();
        for mut entrant in arena.shifts.iter().flat_map(|shift| &shift.entrants).copied() {
            let task = entrant.handle.of(arena.shifts).1;
            if entrant.bid == Bid::Bidder && self.expired.binary_search(&(task.row, task.slot)).is_ok() {
                entrant.bid = Bid::Expired;
            }
            if entrant.bid != Bid::None {
                let contest = (crowd.table.rows[task.row as usize].side, arena.claims(task).kind);
                let (place, held) = (crowd.index.place_of(task.row), task.decision.get().choice);
                self.bidders.push(Bidder {
                    entrant,
                    contest,
                    place,
                    held,
                    choice: held,
                    round: 0,
                    has_searched: false,
                });
            }
        }
        self.bidders.sort_unstable_by_key(|bidder| (bidder.contest, bidder.place));
    }
}

impl Bidder {
    fn is_forced(&self) -> bool {
        self.held.is_some_and(|held| held.class.is_forced())
    }

    /// Whether its claim on `choice` is already in the ledger, or saturation does not apply to it.
    fn owns(&self, choice: Choice) -> bool {
        (self.entrant.bid == Bid::Holder || self.is_forced())
            && self.held.is_some_and(|held| held.row == choice.row)
    }

    fn can_claim(&self, choice: Choice) -> bool {
        self.entrant.bid != Bid::Reloading && self.contest.1.can_claim(choice.class.has(Class::HITTABLE))
    }
}

impl<'a> Arena<'a> {
    fn task(&self, bidder: &Bidder) -> &'a Task {
        bidder.entrant.handle.of(self.shifts).1
    }

    fn claims(&self, task: &Task) -> Claims {
        task.plan(self.stage).claims.expect("only a plan with claims enters")
    }

    fn is_open(&self, bidder: &Bidder, choice: Choice, ledger: &Ledger) -> bool {
        let (table, claims) = (&self.stage.scene.crowd.table, self.claims(self.task(bidder)));
        bidder.owns(choice) || !ledger.is_saturated(table, choice.row, claims)
    }

    fn is_spoiled(&self, bidder: &Bidder, ledger: &Ledger) -> bool {
        bidder.choice.is_some_and(|choice| !self.is_open(bidder, choice, ledger))
    }

    fn claim_for_holders(&self, bidders: &[Bidder], in_flight: &InFlight, ledger: &mut Ledger) {
        let (stage, crowd, contest) = (self.stage, self.stage.scene.crowd, bidders[0].contest);
        let most_slots =
            bidders.iter().map(|bidder| self.claims(self.task(bidder)).amount).fold(0.0, f32::max);
        ledger.open(crowd, contest.1, most_slots);
        for shot in in_flight.shots().filter(|shot| (shot.shooter.side, shot.kind) == contest) {
            if let Some(row) =
                stage.snapshot.row_of(shot.target).filter(|_| !stage.moment.now.has_reached(shot.expires))
            {
                ledger.claim(crowd, row, shot.amount);
            }
        }
        for bidder in bidders {
            if let Some(held) = bidder.held.filter(|held| bidder.owns(*held) && bidder.can_claim(*held)) {
                ledger.claim(crowd, held.row, bidder.entrant.amount);
                let claim = if bidder.entrant.bid == Bid::Holder { Claim::Kept } else { Claim::Made };
                self.task(bidder).decision.set(Decision { choice: Some(held), claim });
            }
        }
    }

    /// Falls back to the held target if that is open, and says whether to search for a better one.
    fn fall_back(&self, bidder: &mut Bidder, ledger: &Ledger) -> bool {
        let task = self.task(bidder);
        bidder.choice = bidder.held.filter(|held| self.is_open(bidder, *held, ledger));
        let is_displaced = bidder.held.is_some() && bidder.choice.is_none() && !bidder.entrant.piling;
        let plan = task.plan(self.stage);
        let may_search = task.due == Due::No && !plan.on_demand && (!self.is_budgeted || plan.budget_exempt);
        let searches = task.due.is_now() || is_displaced && may_search;
        bidder.has_searched |= searches;
        searches
    }

    /// Gives each bidder that is `concerned` its best open target.
    fn propose(
        &self,
        bidders: &mut [Bidder],
        ledger: &Ledger,
        concerned: impl Fn(&Bidder) -> bool + Sync,
    ) -> Tally {
        self.search_where(bidders, Some(ledger), |bidder| concerned(bidder) && self.fall_back(bidder, ledger))
    }

    /// Replaces the choice of each bidder that `searches` with a challenger that takes over from it.
    fn search_where(
        &self,
        bidders: &mut [Bidder],
        ledger: Option<&Ledger>,
        searches: impl Fn(&mut Bidder) -> bool + Sync,
    ) -> Tally {
        let search = |_, bidders: &mut [Bidder]| {
            let meter = Meter::default();
            let mut scanner = Scanner::new(self.stage, &meter, ledger);
            for at in 0..bidders.len() {
                if !searches(&mut bidders[at]) {
                    continue;
                }
                if self.stage.scene.brute_force.is_some() {
                    self.search_alone(&mut bidders[at], ledger, &meter);
                } else {
                    let (shift, task) = bidders[at].entrant.handle.of(self.shifts);
                    scanner.push(
                        shift,
                        task,
                        bidders[at].choice.unwrap_or(Choice::NONE),
                        bidders[at].place,
                        at,
                        &mut |at, choice| bidders[at].choice = Some(choice),
                    );
                }
            }
            scanner.flush(&mut |at, choice| bidders[at].choice = Some(choice));
            meter.tally()
        };
        self.workers.fold_chunks(bidders, 4 * BATCH, &search, &|a, b| a + b)
    }

    fn search_alone(&self, bidder: &mut Bidder, ledger: Option<&Ledger>, meter: &Meter) {
        let (shift, task) = bidder.entrant.handle.of(self.shifts);
        let job = task.job(self.stage, meter, shift, bidder.choice.unwrap_or(Choice::NONE));
        let exclusions = Exclusions { held: job.held, ledger, others: None };
        let challenger = if let Some(brute_force) = self.stage.scene.brute_force {
            brute_force.best(&job.seeker, job.floor, exclusions)
        } else {
            Search::new(&job.seeker, job.floor, exclusions).best()
        };
        bidder.choice = challenger.map(|rank| rank.choice).or(bidder.choice);
    }

    fn order_turns(&self, bidders: &mut [Bidder], turns: &mut Vec<Turn>) {
        turns.clear();
        for (bidder, at) in bidders.iter_mut().zip(0..) {
            bidder.round = 0;
            if let Some(choice) = bidder.choice.filter(|choice| !bidder.owns(*choice)) {
                let task = self.task(bidder);
                let lateness = bidder.entrant.bid.max(Bid::Bidder) as u64;
                let tiebreak = self.stage.scene.crowd.table.rows[task.row as usize].tiebreak();
                let precedence = lateness << 32 | u64::from(choice.distance.to_bits());
                turns.push(Turn { precedence, tiebreak, slot: task.slot, bidder: at });
            }
        }
        turns.sort_unstable();
        for (turns, round) in turns.chunks(turns.len().div_ceil(ROUNDS).max(1)).zip(0..) {
            turns.iter().for_each(|turn| bidders[turn.bidder as usize].round = round);
        }
    }

    fn take_turns(&self, bidders: &mut [Bidder], turns: &[Turn], ledger: &mut Ledger) -> Tally {
        let meter = Meter::default();
        for turn in turns {
            let bidder = &mut bidders[turn.bidder as usize];
            let is_stale = self.stage.scene.brute_force.is_some() || self.is_spoiled(bidder, ledger);
            if is_stale && self.fall_back(bidder, ledger) {
                self.search_alone(bidder, Some(ledger), &meter);
            }
            if let Some(choice) = bidder.choice.filter(|choice| !bidder.owns(*choice)) {
                let claim = if bidder.can_claim(choice) { Claim::Made } else { Claim::None };
                if claim == Claim::Made {
                    ledger.claim(self.stage.scene.crowd, choice.row, bidder.entrant.amount);
                }
                self.task(bidder).decision.set(Decision { choice: Some(choice), claim });
            }
        }
        meter.tally()
    }

    /// Serves those who found every target saturated.
    fn pile_on(&self, bidders: &mut [Bidder]) -> Tally {
        let tally = self.search_where(bidders, None, |bidder| {
            // From here on `round` marks the unserved.
            bidder.round = u8::from(bidder.choice.is_none());
            let task = self.task(bidder);
            let piles_on =
                bidder.choice.is_none() && self.claims(task).when_saturated == WhenSaturated::PileOn;
            if piles_on {
                bidder.choice = bidder.held;
            }
            piles_on && task.due.is_now()
        });
        for bidder in bidders.iter().filter(|bidder| bidder.round == 1) {
            let choice = bidder
                .choice
                .map(|choice| Choice { class: choice.class.with(Class::UNSATURATED, false), ..choice });
            self.task(bidder).decision.set(Decision { choice, claim: Claim::None });
        }
        tally
    }
}
