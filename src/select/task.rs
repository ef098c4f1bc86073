//! One slot's work in one update, between reading its component and writing it back. An idle slot has none.

use hecs::Entity;

use super::{Context, Loss, Slot, Stance, WhyNot};
use crate::base::Keyword;
use crate::index::NONE;
use crate::rules::Plan;
use crate::scoring::{Class, Pick, PickCell, Seeker};
use crate::search::Search;

/// Whether a slot searches in this update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Due {
    No,
    /// It would, but the budget is spent.
    Later,
    /// A challenger must beat the margin.
    Scan,
    /// The cooldown runs or a claim holds, so only a higher class takes over.
    ScanForClass,
    /// The best wins outright.
    Pick,
}

impl Due {
    #[inline(always)]
    pub fn is_now(self) -> bool {
        matches!(self, Self::Scan | Self::ScanForClass | Self::Pick)
    }

    #[inline(always)]
    pub(super) fn for_higher_class(plan: &Plan, held: Class) -> Self {
        if held >= Class::best_of(plan) { Self::No } else { Self::ScanForClass }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    None,
    Kept,
    Made,
}

#[derive(Debug)]
#[repr(align(32))]
pub(crate) struct Task {
    pub row: u32,
    /// [`NONE`] if the slot cannot pick.
    pub plan: u32,
    /// The target that it came with and may keep, or [`NONE`].
    pub held: u32,
    pub slot: u8,
    pub due: Due,
    /// Why the target that it came with is gone.
    pub loss: Option<Loss>,
    pub flags: TaskFlags,
    /// What it holds, until a search finds better.
    pub result: PickCell,
}

/// What has become of a slot's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OrderState {
    /// There is none, or it lasts if the slot's target is forced.
    Ordinary,
    /// Its target cannot be hit, and gives way to any that can.
    Yielding,
    /// Its target is hidden, and it lasts all the same.
    Hidden,
    /// The time that it was given for is over.
    RunOut,
}

/// Small facts about a task, in one byte.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TaskFlags(u8);

impl TaskFlags {
    #[inline(always)]
    pub fn new(is_scheduled: bool, writes_extras: bool) -> Self {
        Self(u8::from(is_scheduled) | u8::from(writes_extras) << 1)
    }

    #[inline(always)]
    pub fn with(self, order: OrderState, why_not: Option<WhyNot>) -> Self {
        const { assert!(WhyNot::EACH.len() < 8) };
        Self(self.0 | (order as u8) << 2 | why_not.map_or(0, |why| why as u8 + 1) << 4)
    }

    #[inline(always)]
    pub fn order(self) -> OrderState {
        use OrderState::{Hidden, Ordinary, RunOut, Yielding};
        [Ordinary, Yielding, Hidden, RunOut][usize::from(self.0 >> 2) % 4]
    }

    /// What rejects the forced target that the slot came to its search with.
    pub fn why_not(self) -> Option<WhyNot> {
        WhyNot::EACH.get(usize::from(self.0 >> 4 & 7).wrapping_sub(1)).copied()
    }

    /// Whether it was the slot's turn to scan, so that its held target has had to pass the costly vetoes.
    #[inline(always)]
    pub fn is_scheduled(self) -> bool {
        self.0 & 1 != 0
    }

    #[inline(always)]
    pub fn reading_slot(self) -> Self {
        Self(self.0 | 1 << 7)
    }

    /// Whether its search needs the slot itself, since that [changes the seeker](changes_seeker).
    #[inline(always)]
    pub fn reads_slot(self) -> bool {
        self.0 >> 7 != 0
    }

    /// Whether the slot's order, memory, earlier attackers or reason for not hitting may change.
    #[inline(always)]
    pub fn writes_extras(self) -> bool {
        self.0 & 2 != 0
    }
}

/// Whether [`apply_slot`] may do anything.
#[inline(always)]
pub(crate) fn changes_seeker(plan: &Plan, slot: &Slot, attacker: Option<Entity>) -> bool {
    slot.overrides().is_some()
        | (slot.stance != Stance::FireAtWill)
        | (plan.shortcuts.last_attacker & attacker.is_some())
}

/// Gives a seeker the slot's overrides, its stance, and its selector's attacker.
#[inline(always)]
pub(crate) fn apply_slot<'a>(
    context: &Context<'_>,
    seeker: &mut Seeker<'a>,
    (slot, index): (&'a Slot, u8),
    attacker: Option<Entity>,
) {
    seeker.apply(slot.overrides());
    seeker.only_attackers = slot.stance != Stance::FireAtWill;
    seeker.answering_slot = (!slot.earlier_attackers().is_empty()).then_some(index);
    let attacker_counts = slot.stance == Stance::ReturnFire
        || slot.stance == Stance::FireAtWill && seeker.plan.shortcuts.last_attacker;
    seeker.attacker = if attacker_counts { context.snapshot.row_or_none(attacker) } else { NONE };
}

impl Task {
    /// The scheduled scan of a first slot that has no extras and is free to switch from `held`, which may be none.
    #[inline(always)]
    pub fn scan(row: u32, plan: u32, held: Pick) -> Self {
        let (flags, result) = (TaskFlags::new(true, false), PickCell::new(held, Claim::None as u8));
        Self { row, plan, held: held.row, slot: 0, due: Due::Scan, loss: None, flags, result }
    }

    #[inline(always)]
    pub fn pick(&self) -> Pick {
        self.result.get().0
    }

    #[inline(always)]
    pub fn claim(&self) -> Claim {
        [Claim::None, Claim::Kept, Claim::Made, Claim::None][usize::from(self.result.get().1 % 4)]
    }

    #[inline(always)]
    pub fn set(&self, pick: Pick, claim: Claim) {
        self.result.set(pick, claim as u8);
    }

    /// Whether its pick is an ordered target that yields, which no claim takes from it.
    #[inline(always)]
    pub fn is_on_yielding_order(&self) -> bool {
        self.flags.order() == OrderState::Yielding && !self.pick().class.has(Class::HITTABLE)
    }

    /// Whether it had a target, so that another is likely to be near.
    #[inline(always)]
    pub(super) fn had_target(&self) -> bool {
        self.loss.is_some() | (self.held != NONE)
    }

    /// The search for whatever may take over from `held`, which may be [`Pick::NONE`]. A yielding order gives way
    /// only to what can be hit.
    #[inline(always)]
    pub fn search<'a>(&self, seeker: Seeker<'a>, held: Pick) -> Search<'a> {
        let threshold = if !held.is_some() && self.flags.order() == OrderState::Yielding {
            Pick::threshold(Class::YIELDING, 2.0)
        } else {
            threshold(self.due, seeker.plan, held)
        };
        Search::new(seeker, threshold, held.row)
    }
}

/// The rank that a challenger must beat.
#[inline(always)]
pub(crate) fn threshold(due: Due, plan: &Plan, held: Pick) -> Pick {
    match due {
        _ if !held.is_some() => Pick::NONE,
        Due::Pick => held,
        Due::ScanForClass => Pick::threshold(held.class, 2.0),
        _ => Pick::threshold(held.class, held.score + plan.switch_margin),
    }
}
