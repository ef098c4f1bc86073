//! One slot's part in a [contest](super::contest) over claims.
//!
//! Turns come in no order of place or storage, so a bidder carries all that its turn reads, in one cache line.

use super::slot::Slot;
use super::task::{Claim, Decision, Due, Handle, Stage, Task};
use crate::base::clock::Time;
use crate::rules::claims::{Bid, ClaimKind, Claims, WhenSaturated};
use crate::search::lanes::LANES;
use crate::search::ledger::{Ledger, Need};
use crate::search::rank::{Choice, Class};
use crate::search::scene::Crowd;
use crate::search::scout::Find;
use crate::search::settled::{Offers, Settled};
use crate::search::table::{Duty, NONE};

/// A target, or none, and what saturates it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lot {
    pub need: Need,
    pub score: f32,
    pub distance: f32,
    class: Class,
    aim: u8,
}

impl Lot {
    const NONE: Self = Self { need: Need::NONE, score: 0.0, distance: 0.0, class: Class(0), aim: 0 };

    #[inline(always)]
    pub fn of(crowd: &Crowd, Choice { row, class, aim, score, distance }: Choice, kind: ClaimKind) -> Self {
        Self { need: Need::of(crowd, row, kind), score, distance, class, aim }
    }

    #[inline(always)]
    pub fn found(crowd: &Crowd, Find { place, score, distance }: Find, kind: ClaimKind) -> Self {
        Self { need: Need::at(crowd, place, kind), score, distance, class: Class::PLAIN, aim: 0 }
    }

    #[inline(always)]
    pub fn is_some(&self) -> bool {
        self.need.place != NONE
    }

    #[inline(always)]
    pub fn choice(&self, crowd: &Crowd) -> Choice {
        let Self { need, score, distance, class, aim } = *self;
        if self.is_some() {
            Choice { row: crowd.index.row_at(need.place), class, aim, score, distance }
        } else {
            Choice::NONE
        }
    }
}

/// Who has done the holding for a bidder.
#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    Task(Handle),
    /// With whether its first choice is the only target that beats the held one.
    Squad(Duty, bool),
}

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Bidder {
    /// The target that it would now take, and the one that it came with.
    pub(super) lot: Lot,
    held: Lot,
    pub(super) source: Source,
    pub(super) place: u32,
    /// The damage or healing that it claims, or the slots that its profile gives a target.
    pub(super) amount: f32,
    pub(super) kind: ClaimKind,
    pub(super) bid: Bid,
    claim: Claim,
    is_due: bool,
    /// Whether it searches, though not due, when its target turns out to be saturated.
    seeks_when_displaced: bool,
    may_pile_on: bool,
    is_unserved: bool,
    pub(super) has_searched: bool,
}

const _: () = assert!(size_of::<Bidder>() == 64);

impl Slot {
    /// `may_hold` says whether it has a target that it could go on claiming.
    #[inline(always)]
    pub(super) fn bid(&self, claims: Claims, now: Time, may_hold: bool) -> Bid {
        if !self.ready && claims.kind != ClaimKind::Slots {
            Bid::Reloading
        } else if self.claiming && now.has_reached(self.claim_ends) {
            Bid::Expired
        } else if self.claiming && may_hold {
            Bid::Holder
        } else {
            Bid::Bidder
        }
    }
}

impl Bidder {
    pub(super) const BLANK: Self = Self {
        lot: Lot::NONE,
        held: Lot::NONE,
        source: Source::Squad(Duty::NONE, false),
        place: NONE,
        amount: 0.0,
        kind: ClaimKind::Slots,
        bid: Bid::Bidder,
        claim: Claim::None,
        is_due: false,
        seeks_when_displaced: false,
        may_pile_on: false,
        is_unserved: false,
        has_searched: false,
    };

    /// `None` if the slot has no target and looks for none. A holder keeps its target against any score, so this
    /// may call off the task's search.
    pub(super) fn new(stage: &Stage<'_>, handle: Handle, task: &mut Task, slot: &Slot) -> Option<Self> {
        let (crowd, plan, held) = (stage.scene.crowd, task.plan(stage), task.decision.raw_choice());
        let claims = plan.claims.filter(|_| held.row != NONE || task.due != Due::No)?;
        let may_hold = held.row != NONE
            && held.row == task.held
            && claims.kind.can_claim(held.class.has(Class::HITTABLE));
        let bid = slot.bid(claims, stage.moment.now, may_hold);
        if bid == Bid::Holder && matches!(task.due, Due::Scan | Due::ScanForClass) {
            task.due = Due::for_higher_class(plan, Some(held.class));
        }
        // One that already piles on looks for a free target only when it scans.
        let is_piling = task.held != NONE && !slot.class.has(Class::UNSATURATED);
        let held = Lot::of(crowd, held, claims.kind);
        let own_amount = slot.steering().claim_amount.filter(|_| claims.kind != ClaimKind::Slots);
        Some(Self {
            amount: own_amount.unwrap_or(claims.amount),
            is_due: task.due.is_now(),
            seeks_when_displaced: held.is_some() && !is_piling && !plan.on_demand,
            ..Self::holding(held, Source::Task(handle), crowd.index.place_of(task.row), claims, bid)
        })
    }

    /// For a lane that its squad has served as if nothing were claimed.
    #[inline(always)]
    pub(super) fn of_offer(crowd: &Crowd, place: u32, duty: Duty, claims: Claims, offers: &Offers) -> Self {
        let lane = place as usize % LANES;
        let (held, chosen) = (offers.held.get(lane), offers.chosen.get(lane));
        let held = Lot::found(crowd, held, claims.kind);
        Self {
            lot: Lot::found(crowd, chosen, claims.kind),
            is_due: duty.searches(),
            ..Self::holding(
                held,
                Source::Squad(duty, offers.unrivalled >> lane & 1 == 1),
                place,
                claims,
                duty.bid(),
            )
        }
    }

    #[inline(always)]
    fn holding(held: Lot, source: Source, place: u32, claims: Claims, bid: Bid) -> Self {
        Self {
            lot: held,
            held,
            source,
            place,
            amount: claims.amount,
            kind: claims.kind,
            bid,
            seeks_when_displaced: held.is_some(),
            may_pile_on: claims.when_saturated == WhenSaturated::PileOn,
            ..Self::BLANK
        }
    }

    /// Under a budget, only those that it has let through search.
    pub(super) fn heed_budget(&mut self, stage: &Stage<'_>, task: &Task) {
        self.is_due = task.due.is_now();
        self.seeks_when_displaced &= task.plan(stage).budget_exempt;
    }

    /// Its lateness above the bits of its distance, which is never negative. `None` if it needs no turn.
    #[inline(always)]
    pub(super) fn precedence(&self) -> Option<u64> {
        let lateness = self.bid.max(Bid::Bidder) as u64 - Bid::Bidder as u64;
        self.needs_turn().then(|| lateness << 31 | u64::from((self.lot.distance + 0.0).to_bits()))
    }

    /// Whether its claim on `lot` is made before any turn, so that saturation does not apply to it.
    #[inline(always)]
    fn owns(&self, lot: &Lot) -> bool {
        (self.bid == Bid::Holder || self.held.class.is_forced()) && lot.need.place == self.held.need.place
    }

    #[inline(always)]
    fn needs_turn(&self) -> bool {
        self.lot.is_some() && !self.owns(&self.lot)
    }

    #[inline(always)]
    pub(super) fn is_spoiled(&self, ledger: &Ledger) -> bool {
        !self.owns(&self.lot) && ledger.covers(self.lot.need, self.amount)
    }

    /// Says whether it searches for its first choice. A squad's is good unless holders have spoiled it.
    #[inline(always)]
    pub(super) fn makes_first_choice(&mut self, ledger: &Ledger) -> bool {
        (matches!(self.source, Source::Task(_)) || self.is_spoiled(ledger)) && self.falls_back(ledger)
    }

    /// Goes back to its held target if that is open, and says whether it searches for a better one.
    #[inline(always)]
    pub(super) fn falls_back(&mut self, ledger: &Ledger) -> bool {
        self.lot = self.held;
        let is_displaced = self.is_spoiled(ledger);
        if is_displaced {
            self.lot = Lot::NONE;
        }
        let may_be_beaten = is_displaced || !matches!(self.source, Source::Squad(_, true));
        let searches = self.is_due && may_be_beaten || is_displaced && self.seeks_when_displaced;
        // A squad has counted the searches that were due.
        self.has_searched |= searches && !(self.is_due && matches!(self.source, Source::Squad(..)));
        searches
    }

    /// Ends the contest for one that found every target saturated, and says whether it searches among those.
    #[inline(always)]
    pub(super) fn piles_on(&mut self) -> bool {
        self.is_unserved = !self.lot.is_some();
        if self.is_unserved && self.may_pile_on {
            self.lot = self.held;
        }
        self.is_unserved && self.may_pile_on && self.is_due
    }

    #[inline(always)]
    pub(super) fn claim_what_it_owns(&mut self, crowd: &Crowd, ledger: &mut Ledger) {
        if self.owns(&self.held) && self.held.is_some() && self.claims(crowd, ledger) {
            self.claim = if self.bid == Bid::Holder { Claim::Kept } else { Claim::Made };
        }
    }

    #[inline(always)]
    pub(super) fn claim_its_choice(&mut self, crowd: &Crowd, ledger: &mut Ledger) {
        if self.needs_turn() {
            self.claim = if self.claims(crowd, ledger) { Claim::Made } else { Claim::None };
        }
    }

    #[inline(always)]
    fn claims(&self, crowd: &Crowd, ledger: &mut Ledger) -> bool {
        let can_claim =
            self.bid != Bid::Reloading && self.kind.can_claim(self.lot.class.has(Class::HITTABLE));
        if can_claim {
            ledger.add(crowd, self.lot.need, self.amount);
        }
        can_claim
    }

    pub(super) fn decision(&self, crowd: &Crowd) -> Decision {
        let class = self.lot.class.with(Class::UNSATURATED, !self.is_unserved);
        Decision {
            choice: self.lot.is_some().then(|| Choice { class, ..self.lot.choice(crowd) }),
            claim: self.claim,
        }
    }

    /// The decision of one that came from a squad.
    #[inline(always)]
    pub(super) fn settlement(&self, crowd: &Crowd) -> Settled {
        let (score, distance, claims) =
            (self.lot.score + 0.0, self.lot.distance + 0.0, self.claim == Claim::Made);
        let is_same = self.lot.need.place == self.held.need.place;
        if is_same && claims {
            Settled::Claimed { score, distance }
        } else if is_same && (self.claim == Claim::Kept || !self.lot.is_some()) {
            Settled::Kept { score, distance }
        } else {
            Settled::Bid {
                row: self.lot.choice(crowd).row,
                score,
                distance,
                claims,
                piles_on: self.is_unserved,
            }
        }
    }
}
