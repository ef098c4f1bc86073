//! One slot's part in a [contest](super::contest) over claims.
//!
//! Turns come in no order of place or storage, so a bidder carries a copy of all that its turn reads.

use super::slot::Slot;
use super::task::{Claim, Decision, Due, Handle, Stage, Task};
use crate::base::prefetch::prefetch;
use crate::rules::claims::{ClaimKind, WhenSaturated};
use crate::rules::relation::Side;
use crate::search::ledger::{Ledger, Need};
use crate::search::rank::{Choice, Class, Tiebreak};
use crate::search::scene::Crowd;
use crate::search::table::NONE;

/// Where a slot stands when the contest opens, from the first to be served to the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Bid {
    /// It holds a valid claim, and keeps it.
    Holder,
    Bidder,
    /// Its claim has just expired.
    Expired,
    /// It aims when all have claimed, and claims nothing.
    Reloading,
}

/// A target, which may be [`Choice::NONE`], and what saturates it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lot {
    pub choice: Choice,
    need: Need,
}

impl Lot {
    const NONE: Self = Self { choice: Choice::NONE, need: Need::NONE };

    fn is_some(&self) -> bool {
        self.choice.row != NONE
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bidder {
    /// The target that it would now take, and the one that it came with.
    pub(super) choice: Lot,
    held: Lot,
    pub(super) tiebreak: Tiebreak,
    pub(super) handle: Handle,
    pub(super) row: u32,
    pub(super) place: u32,
    amount: f32,
    /// How many slots its profile gives a target.
    pub(super) slots: f32,
    pub(super) contest: (Side, ClaimKind),
    pub(super) slot: u8,
    pub(super) bid: Bid,
    /// From 1, once it has a turn.
    pub(super) round: u8,
    claim: Claim,
    is_due: bool,
    /// Whether it searches, though not due, when its target turns out to be saturated.
    seeks_when_displaced: bool,
    may_pile_on: bool,
    is_unserved: bool,
    pub(super) has_searched: bool,
}

impl Bidder {
    /// `None` if the slot has no target and looks for none. A holder keeps its target against any score, so this
    /// may call off the task's search.
    pub(super) fn new(stage: &Stage<'_>, handle: Handle, task: &mut Task, slot: &Slot) -> Option<Self> {
        let (crowd, plan, held) = (stage.scene.crowd, task.plan(stage), task.decision.raw_choice());
        let claims = plan.claims.filter(|_| held.row != NONE || task.due != Due::No)?;
        let bid = if !slot.ready && claims.kind != ClaimKind::Slots {
            Bid::Reloading
        } else if slot.claiming && stage.moment.now.has_reached(slot.claim_ends) {
            Bid::Expired
        } else if slot.claiming
            && held.row != NONE
            && held.row == task.held
            && claims.kind.can_claim(held.class.has(Class::HITTABLE))
        {
            Bid::Holder
        } else {
            Bid::Bidder
        };
        if bid == Bid::Holder && matches!(task.due, Due::Scan | Due::ScanForClass) {
            task.due = Due::for_higher_class(plan, Some(held.class));
        }
        // One that already piles on looks for a free target only when it scans.
        let is_piling = task.held != NONE && !slot.class.has(Class::UNSATURATED);
        let own = &crowd.table.rows[task.row as usize];
        let held = if held.row == NONE {
            Lot::NONE
        } else {
            Lot { choice: held, need: Need::of(crowd, held.row, claims.kind) }
        };
        Some(Self {
            choice: held,
            held,
            tiebreak: crowd.table.tiebreak(task.row),
            handle,
            row: task.row,
            place: crowd.index.place_of(task.row),
            amount: slot.steering().claim_amount.unwrap_or(claims.amount),
            slots: claims.amount,
            contest: (own.side, claims.kind),
            slot: task.slot,
            bid,
            round: 0,
            claim: Claim::None,
            is_due: task.due.is_now(),
            seeks_when_displaced: held.is_some() && !is_piling && !plan.on_demand,
            may_pile_on: claims.when_saturated == WhenSaturated::PileOn,
            is_unserved: false,
            has_searched: false,
        })
    }

    /// Under a budget, only those that it has let through search.
    pub(super) fn heed_budget(&mut self, stage: &Stage<'_>, task: &Task) {
        self.is_due = task.due.is_now();
        self.seeks_when_displaced &= task.plan(stage).budget_exempt;
    }

    /// By contest, and then by place.
    pub(super) fn roll_order(&self) -> u64 {
        (self.contest.0.index() as u64) << 40 | (self.contest.1 as u64) << 32 | u64::from(self.place)
    }

    /// Its lateness above the bits of its distance, which is never negative. `None` if it needs no turn.
    pub(super) fn precedence(&self) -> Option<u64> {
        let lateness = self.bid.max(Bid::Bidder) as u64;
        self.needs_turn().then(|| lateness << 32 | u64::from(self.choice.choice.distance.to_bits()))
    }

    #[inline(always)]
    pub(super) fn prefetch(&self) {
        prefetch(std::slice::from_ref(&self.choice), 0);
        prefetch(std::slice::from_ref(&self.held), 0);
        prefetch(std::slice::from_ref(&self.bid), 0);
    }

    /// Whether its claim on `lot` is made before any turn, so that saturation does not apply to it.
    fn owns(&self, lot: &Lot) -> bool {
        (self.bid == Bid::Holder || self.held.choice.class.is_forced())
            && lot.choice.row == self.held.choice.row
    }

    fn needs_turn(&self) -> bool {
        self.choice.is_some() && !self.owns(&self.choice)
    }

    pub(super) fn is_spoiled(&self, ledger: &Ledger) -> bool {
        self.needs_turn() && ledger.covers(self.choice.need, self.slots)
    }

    pub(super) fn choose(&mut self, crowd: &Crowd, choice: Choice) {
        self.choice = Lot { choice, need: Need::of(crowd, choice.row, self.contest.1) };
    }

    /// Goes back to its held target if that is open, and says whether it searches for a better one.
    pub(super) fn falls_back(&mut self, ledger: &Ledger) -> bool {
        self.choice = self.held;
        let is_displaced = self.is_spoiled(ledger);
        if is_displaced {
            self.choice = Lot::NONE;
        }
        let searches = self.is_due || is_displaced && self.seeks_when_displaced;
        self.has_searched |= searches;
        searches
    }

    /// Ends the contest for one that found every target saturated, and says whether it searches among those.
    pub(super) fn piles_on(&mut self) -> bool {
        self.is_unserved = !self.choice.is_some();
        if self.is_unserved && self.may_pile_on {
            self.choice = self.held;
        }
        self.is_unserved && self.may_pile_on && self.is_due
    }

    pub(super) fn claim_what_it_owns(&mut self, crowd: &Crowd, ledger: &mut Ledger) {
        if self.held.is_some() && self.owns(&self.held) && self.claims(crowd, ledger) {
            self.claim = if self.bid == Bid::Holder { Claim::Kept } else { Claim::Made };
        }
    }

    pub(super) fn claim_its_choice(&mut self, crowd: &Crowd, ledger: &mut Ledger) {
        if self.needs_turn() {
            self.claim = if self.claims(crowd, ledger) { Claim::Made } else { Claim::None };
        }
    }

    fn claims(&self, crowd: &Crowd, ledger: &mut Ledger) -> bool {
        let can_claim = self.bid != Bid::Reloading
            && self.contest.1.can_claim(self.choice.choice.class.has(Class::HITTABLE));
        if can_claim {
            ledger.add(crowd, self.choice.need, self.amount);
        }
        can_claim
    }

    pub(super) fn decision(&self) -> Decision {
        let choice = self.choice.choice;
        let class = choice.class.with(Class::UNSATURATED, !self.is_unserved);
        Decision { choice: self.choice.is_some().then_some(Choice { class, ..choice }), claim: self.claim }
    }
}
