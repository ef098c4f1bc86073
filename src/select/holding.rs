//! The rules of holding for one slot: whether its target is still valid, and whether it searches now.

use std::hint::select_unpredictable;

use hecs::Entity;

use super::context::Context;
use super::report::Loss;
use super::selector::Selector;
use super::slot::{Demand, Slot, SlotExtras, Stance};
use super::task::{Claim, Due, Marks, Task, apply_slot};
use crate::base::checksum::spread;
use crate::base::clock::{Beat, Span};
use crate::index::row::NONE;
use crate::rules::gate::Reason;
use crate::rules::plan::Plan;
use crate::rules::relation::Sides;
use crate::rules::term::Measure;
use crate::scoring::judge::{Occasion, Rejection, judge, judge_forced};
use crate::scoring::rank::{Class, Pick, PickCell};
use crate::scoring::seeker::Seeker;
use crate::world::components::SeenBy;

/// A slot, and where it is.
#[derive(Clone, Copy)]
pub(crate) struct SlotAt<'a> {
    pub row: u32,
    pub index: u8,
    pub selector: &'a Selector,
    pub slot: &'a Slot,
}

/// Whether it is the slot's turn to scan, or the game has asked for a pick.
#[inline(always)]
pub(super) fn is_scheduled(plan: &Plan, beat: Beat, slot: &Slot, key: impl FnOnce() -> u64) -> bool {
    let is_on_beat = beat.is_always() || beat.falls(spread(key()));
    (slot.demand >= Demand::Rejected) | !plan.on_demand & (is_on_beat | (slot.demand == Demand::Scan))
}

/// Applies the slot to its seeker, judges its lock, order or target, whose row is `held`, and says whether it searches.
#[inline(always)]
pub(crate) fn start<'a>(
    context: &Context<'_>,
    seeker: &mut Seeker<'a>,
    (SlotAt { row, index, selector, slot }, plan_number): (SlotAt<'a>, u32),
    held: u32,
    is_scheduled: bool,
) -> Task {
    apply_slot(context, seeker, slot, selector.last_attacker());
    let (seeker, plan) = (&*seeker, seeker.plan);
    let forced = if slot.is_forced() { forced_pick(context, seeker, slot) } else { Pick::NONE };
    let (mut kept, mut loss) = (Pick::NONE, None);
    if held == NONE {
        loss = slot.target.map(|target| why_absent(context, seeker, target));
    } else if held == forced.row {
        kept = forced;
    } else {
        match keep(seeker, slot, held, is_scheduled) {
            Ok(pick) => kept = pick,
            Err(rejection) => loss = Some(loss_of(plan, rejection)),
        }
    }
    let is_owed = !plan.on_demand & (loss.is_some() | slot.class.is_forced());
    let searches = !forced.is_some() & (slot.stance != Stance::HoldFire) & (is_scheduled | is_owed);
    let result = PickCell::new(if forced.is_some() { forced } else { kept }, Claim::None as u8);
    let due = due(context, plan, slot, &kept, searches);
    let writes_extras = has_memory(plan, slot) || slot.order().is_some() && !forced.is_some();
    Task {
        row,
        plan: plan_number,
        held: kept.row,
        slot: index,
        due,
        loss,
        marks: Marks::new(is_scheduled, writes_extras),
        result,
    }
}

/// Whether nothing but its plan decides what the slot holds, so that [`start_assuming_valid`] serves.
#[inline(always)]
pub(super) fn follows_plan(plan: &Plan, slot: &Slot) -> bool {
    let has_settings = |extras: &SlotExtras| extras.overrides.is_some() || slot.is_forced();
    !slot.extras.as_deref().is_some_and(has_settings)
        && (slot.stance == Stance::FireAtWill)
            & !slot.class.is_forced()
            & (slot.waited == 0)
            & !plan.on_demand
}

/// What [`start`] gives if the slot has no target, or that is still valid and of the same class, less its numbers.
#[inline(always)]
pub(super) fn start_assuming_valid(
    context: &Context<'_>,
    plan: &Plan,
    (SlotAt { row, index, slot, .. }, plan_number): (SlotAt<'_>, u32),
    held: u32,
    is_scheduled: bool,
) -> Task {
    let kept = Pick { row: held, class: slot.class.with(Class::UNSATURATED, held != NONE), ..Pick::NONE };
    let (due, result) =
        (due(context, plan, slot, &kept, is_scheduled), PickCell::new(kept, Claim::None as u8));
    Task {
        row,
        plan: plan_number,
        held,
        slot: index,
        due,
        loss: None,
        marks: Marks::new(is_scheduled, has_memory(plan, slot)),
        result,
    }
}

#[inline(always)]
fn has_memory(plan: &Plan, slot: &Slot) -> bool {
    plan.memory > Span::ZERO || slot.extras.as_ref().is_some_and(|extras| extras.memory.is_some())
}

/// A target that was forced until now has never had to pass the costly vetoes.
#[inline(always)]
pub(super) fn occasion(is_scheduled: bool, was_forced: bool) -> Occasion {
    if is_scheduled | was_forced { Occasion::Holding } else { Occasion::Coasting }
}

#[inline(always)]
fn keep(seeker: &Seeker<'_>, slot: &Slot, held: u32, is_scheduled: bool) -> Result<Pick, Rejection> {
    if seeker.plan.on_demand && !is_scheduled && slot.stance == Stance::FireAtWill {
        // A pick on demand stays readable for as long as it is a target at all.
        return judge_forced(seeker, held, seeker.wanted, Occasion::Coasting);
    }
    judge(seeker, held, occasion(is_scheduled, slot.class.is_forced()), &Pick::NONE)
}

/// The kind of search that the slot makes, if it `searches`.
#[inline(always)]
fn due(context: &Context<'_>, plan: &Plan, slot: &Slot, kept: &Pick, searches: bool) -> Due {
    let kind = if slot.demand >= Demand::Rejected || slot.class.is_forced() {
        Due::Pick
    } else if context.now.has_reached(slot.switch_ready) || !kept.is_some() {
        Due::Scan
    } else if plan.claims.is_some() {
        // Its target may yet turn out to be saturated.
        Due::ScanForClass
    } else {
        Due::for_higher_class(plan, kept.class)
    };
    select_unpredictable(searches, kind, Due::No)
}

/// The slot's lock, or else its order, if that is still there to be picked.
#[inline(never)]
fn forced_pick(context: &Context<'_>, seeker: &Seeker<'_>, slot: &Slot) -> Pick {
    let force = |target: Option<Entity>, class| {
        let pick =
            judge_forced(seeker, context.snapshot.row_of(target?)?, Sides::ALL, Occasion::Holding).ok()?;
        Some(Pick { class: pick.class.with(class, true), ..pick })
    };
    force(slot.extras().lock, Class::LOCKED)
        .or_else(|| force(slot.extras().order, Class::ORDERED))
        .unwrap_or(Pick::NONE)
}

/// Why a target has no row: it is gone, or it has lost its `Targetable`.
#[cold]
fn why_absent(context: &Context<'_>, seeker: &Seeker<'_>, target: Entity) -> Loss {
    let is_seen = |seen_by: &SeenBy| seeker.side.sees(seen_by.0);
    match context.world.entity(target) {
        Ok(entity) if entity.get::<&SeenBy>().as_deref().is_none_or(is_seen) => Loss::Untargetable,
        _ => Loss::Gone,
    }
}

#[cold]
fn loss_of(plan: &Plan, rejection: Rejection) -> Loss {
    match rejection {
        Rejection::Fog | Rejection::Itself => Loss::Gone,
        Rejection::Dead => Loss::Died,
        Rejection::Untargetable | Rejection::Broken => Loss::Untargetable,
        Rejection::Team | Rejection::Gate(_, Reason::WrongRelation) => Loss::WrongTeam,
        Rejection::Category => Loss::WrongCategory,
        Rejection::Stance => Loss::Stance,
        Rejection::Range(_) | Rejection::Leash | Rejection::Arc => Loss::OutOfRange,
        Rejection::Gate(_, Reason::BelowMinimumRange | Reason::BeyondMaximumRange) => Loss::OutOfRange,
        Rejection::Gate(_, Reason::SightBlocked) => Loss::SightBlocked,
        Rejection::Veto(at) if matches!(plan.terms[usize::from(at)].measure, Measure::Sight { .. }) => {
            Loss::SightBlocked
        }
        _ => Loss::Vetoed,
    }
}
