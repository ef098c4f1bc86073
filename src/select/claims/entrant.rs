//! The slots of one chunk that take part in a contest, and how each stands when it opens.

use crate::base::Time;
use crate::index::NONE;
use crate::rules::{ClaimKind, Claims, Plan, Side};
use crate::scoring::Class;
use crate::select::aiming::is_aimed;
use crate::select::{Claim, Context, Due, Slot, Task, claimed_amount};
use crate::world::CastScale;

/// From the first to be served to the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Priority {
    /// It keeps its target against any score.
    Holder,
    /// It would hold, but its turret is not yet on its target.
    Turning,
    Normal,
    /// Its claim has just expired.
    Expired,
    /// It aims when all have claimed, and claims nothing.
    Reloading,
}

/// One team, one kind of claim, and whether the claims of allies count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ListId {
    pub side: Side,
    pub kind: ClaimKind,
    pub with_allies: bool,
}

impl ListId {
    #[inline(always)]
    fn number(self) -> usize {
        (self.side.index() * ClaimKind::EACH.len() + self.kind as usize) * 2 + usize::from(self.with_allies)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entrant {
    /// The damage or healing that it claims, or the slots that its profile gives a target.
    pub amount: f32,
    /// Its number in its chunk.
    pub task: u16,
    pub priority: Priority,
    /// Whether it searches, though not due, when its target turns out to be saturated.
    pub seeks_when_displaced: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Entrants {
    /// By [`ListId`].
    lists: Vec<Vec<Entrant>>,
}

impl Entrants {
    pub fn clear(&mut self) {
        self.lists.iter_mut().for_each(Vec::clear);
    }

    /// No side from this index on has any.
    pub(super) fn side_count(&self) -> usize {
        self.lists.len().div_ceil(ClaimKind::EACH.len() * 2)
    }

    pub(super) fn of(&self, list: ListId) -> &[Entrant] {
        self.lists.get(list.number()).map_or(&[], |entrants| entrants)
    }

    /// Enters the task with this `number`, unless it has no target and looks for none. Returns whether it may search.
    ///
    /// A holder keeps its target against any score, so this may call off its search.
    #[inline(always)]
    pub fn enter(
        &mut self,
        number: usize,
        task: &mut Task,
        (slot, side, plan): (&Slot, Side, &Plan),
        claims: Claims,
        context: &Context<'_>,
    ) -> bool {
        let pick = task.pick();
        if !pick.is_some() && task.due == Due::No {
            return false;
        }
        let can_claim =
            claims.kind.can_claim(pick.class.has(Class::HITTABLE)) && !task.is_on_yielding_order();
        let counted = || claims.counted_sides(side, context.scene.diplomacy);
        let is_needed = || pick.class.is_forced() || !context.doomed.has(pick.row, counted(), claims.kind);
        let mut priority = priority(slot, claims, context.now, || {
            pick.is_some() && pick.row == task.held && can_claim && is_needed()
        });
        if priority == Priority::Holder {
            if must_aim(plan, claims)
                && !pick.class.is_forced()
                && !is_aimed(&context.scene, plan, slot.overrides(), [task.row, pick.row])
            {
                priority = Priority::Turning;
            } else {
                task.set(pick, Claim::Kept);
            }
            if matches!(task.due, Due::Scan | Due::ScanForClass) {
                task.due = Due::for_higher_class(plan, pick.class);
            }
        } else if pick.class.is_forced() && can_claim && priority != Priority::Reloading {
            task.set(pick, Claim::Made);
        }
        // One that already piles on looks for a free target only when it scans.
        let is_piling = task.held != NONE && !slot.class.has(Class::UNSATURATED);
        let scale = || CastScale::of(context.world, context.snapshot.entity(task.row));
        let entrant = Entrant {
            amount: claimed_amount(slot, claims, || context.snapshot.has_scales.then(scale)),
            task: number as u16,
            priority,
            seeks_when_displaced: pick.is_some() && !is_piling && !plan.on_demand,
        };
        let list = ListId { side, kind: claims.kind, with_allies: claims.with_allies }.number();
        if list >= self.lists.len() {
            self.lists.resize_with(list + 1, Vec::new);
        }
        self.lists[list].push(entrant);
        task.due.is_now() || priority != Priority::Holder
    }
}

/// Whether a slot's turn depends on where its turret points.
#[inline(always)]
pub(super) fn must_aim(plan: &Plan, claims: Claims) -> bool {
    plan.aim_tolerance.is_some() && claims.kind != ClaimKind::Slots
}

/// `may_hold` says whether the slot has a target that it could go on claiming.
#[inline(always)]
fn priority(slot: &Slot, claims: Claims, now: Time, may_hold: impl FnOnce() -> bool) -> Priority {
    if !slot.is_ready() & (claims.kind != ClaimKind::Slots) {
        Priority::Reloading
    } else if slot.claiming && now.has_reached(slot.claim_ends) {
        Priority::Expired
    } else if slot.claiming && may_hold() {
        Priority::Holder
    } else {
        Priority::Normal
    }
}
