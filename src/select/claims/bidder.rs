//! One slot's choices in a [contest](super::contest).

use super::entrant::{Entrant, Priority, must_aim};
use super::ledgers::Ledgers;
use crate::index::Table;
use crate::rules::{ClaimKind, Plan, Side, WhenSaturated};
use crate::scoring::{Class, Pick};
use crate::select::{Claim, Task, TaskId};

/// Its task keeps the pick that it came with until [`finish`](Self::finish).
#[derive(Clone, Copy, Debug)]
pub(super) struct Bidder {
    /// The target that it would now take.
    pub choice: Pick,
    pub task: TaskId,
    pub amount: f32,
    pub priority: Priority,
    pub side: Side,
    /// The number of the ledger that it reads.
    pub ledger: u8,
    claim: Claim,
    /// Whether its choice is the target that it claimed before any turn, to which saturation does not apply.
    owns_choice: bool,
    is_due: bool,
    seeks_when_displaced: bool,
    may_pile_on: bool,
    pub must_aim: bool,
    is_unserved: bool,
    pub has_searched: bool,
    /// Whether any search has found it a target, so that another is likely to be near.
    pub has_chosen: bool,
}

impl Bidder {
    /// `None` if nothing can change what it holds.
    #[inline(always)]
    pub fn new(
        entrant: &Entrant,
        (id, task): (TaskId, &Task),
        (side, ledger): (Side, u8),
        plan: &Plan,
        is_budgeted: bool,
    ) -> Option<Self> {
        let (choice, is_due) = (task.pick(), task.due.is_now());
        let claims = plan.claims.expect("it has entered a contest");
        let owns_choice =
            entrant.priority == Priority::Holder || choice.class.is_forced() || task.is_on_yielding_order();
        let bidder = Self {
            choice,
            task: id,
            amount: entrant.amount,
            priority: entrant.priority,
            side,
            ledger,
            claim: task.claim(),
            owns_choice,
            is_due,
            // Under a budget, only those that it has let through search.
            seeks_when_displaced: entrant.seeks_when_displaced && (!is_budgeted || plan.budget_exempt),
            may_pile_on: claims.when_saturated == WhenSaturated::PileOn,
            must_aim: must_aim(plan, claims),
            is_unserved: false,
            has_searched: false,
            has_chosen: false,
        };
        (is_due || !owns_choice).then_some(bidder)
    }

    #[inline(always)]
    pub fn needs_turn(&self) -> bool {
        self.choice.is_some() && !self.owns_choice
    }

    /// Whether others have saturated its choice.
    #[inline(always)]
    pub fn is_outbid(&self, ledgers: &Ledgers, table: &Table) -> bool {
        self.needs_turn() && ledgers.get(self.ledger).is_saturated(table, self.choice.row, self.amount)
    }

    /// Goes back to its held target if that is open, and says whether it searches for a better one.
    #[inline(always)]
    pub fn fall_back(&mut self, task: &Task, ledgers: &Ledgers, table: &Table) -> bool {
        (self.choice, self.owns_choice) =
            (task.pick(), self.priority == Priority::Holder || task.is_on_yielding_order());
        let is_displaced = self.is_outbid(ledgers, table);
        if is_displaced {
            self.choice = Pick::NONE;
        }
        let searches = self.is_due || is_displaced && self.seeks_when_displaced;
        self.has_searched |= searches;
        searches
    }

    #[inline(always)]
    pub fn choosing(self, challenger: Pick) -> Self {
        Self { choice: challenger, owns_choice: false, has_chosen: true, ..self }
    }

    /// Takes its choice, and says whether it claims that. `held` gives the target that it came with.
    #[inline(always)]
    pub fn take_turn(&mut self, kind: ClaimKind, held: impl FnOnce() -> u32) -> bool {
        if self.needs_turn() {
            self.claim = match kind.can_claim(self.choice.class.has(Class::HITTABLE)) {
                false => Claim::None,
                // Its claim goes on, so that a turret which never gets there loses it.
                true if self.priority == Priority::Turning && self.choice.row == held() => Claim::Kept,
                true => Claim::Made,
            };
        }
        self.needs_turn() && self.claim != Claim::None
    }

    /// Ends the contest for one that found every target saturated, and says whether it searches among those.
    #[inline(always)]
    pub fn pile_on(&mut self, task: &Task) -> bool {
        self.is_unserved = !self.choice.is_some() || self.choice.class == Class::YIELDING;
        if self.is_unserved && self.may_pile_on {
            self.choice = task.pick();
        }
        self.is_unserved && self.may_pile_on && self.is_due
    }

    #[inline(always)]
    pub fn finish(&self, task: &Task) {
        let is_served = self.choice.is_some() && !self.is_unserved || self.choice.class == Class::YIELDING;
        let class = self.choice.class.with(Class::UNSATURATED, is_served);
        task.set(Pick { class, ..self.choice }, self.claim);
    }
}
