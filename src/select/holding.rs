//! The rules of holding for one slot: whether its target is still valid, and whether it searches now.

use hecs::Entity;

use super::task::apply_slot;
use super::{
    Claim, Context, Demand, Due, Judged, Loss, OrderState, Selector, Slot, Stance, Task, TaskFlags, WhyNot,
};
use crate::base::Span;
use crate::index::NONE;
use crate::rules::{Measure, Plan, Reason};
use crate::scoring::judge::judge;
use crate::scoring::{Occasion, Pick, PickCell, Rejection, Seeker, check_needs_no_order};
use crate::world::is_visible;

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
pub(super) fn is_scheduled(plan: &Plan, slot: &Slot, is_on_beat: bool) -> bool {
    slot.demand >= Demand::Rejected || !plan.on_demand && (is_on_beat || slot.demand == Demand::Scan)
}

/// Whether the slot fires at will at its first aim point, and has not been forced or asked to search.
#[inline(always)]
pub(super) fn can_use_packet(slot: &Slot) -> bool {
    (slot.demand == Demand::None)
        & (slot.stance == Stance::FireAtWill)
        & (slot.aim == 0)
        & !slot.class.is_forced()
}

/// A memory that is to fade or be forgotten needs the judge.
#[inline(always)]
pub(super) fn extras_allow_packet(slot: &Slot, plan: &Plan) -> bool {
    let keeps_memory = || slot.extras().memory.is_none() || slot.target.is_some() && plan.memory > Span::ZERO;
    slot.has_only_settings() || slot.is_valid() && !slot.is_forced() && keeps_memory()
}

#[inline(always)]
pub(super) fn always_writes_extras(plan: &Plan) -> bool {
    plan.memory > Span::ZERO || plan.aim_tolerance.is_some()
}

/// Applies the slot to its seeker, judges its lock, order or target, whose row is `held`, and says whether it searches.
#[inline(always)]
pub(crate) fn start<'a>(
    context: &Context<'_>,
    seeker: &mut Seeker<'a>,
    (at @ SlotAt { selector, slot, .. }, plan_number): (SlotAt<'a>, u32),
    held: u32,
    is_scheduled: bool,
) -> Task {
    apply_slot(context, seeker, (slot, at.index), selector.last_attacker());
    let (seeker, plan) = (&*seeker, seeker.plan);
    let forced = if slot.is_forced() { Judged::forced(context, seeker, slot) } else { Judged::NONE };
    // A target that was yielding has not had to pass the costly vetoes.
    let is_scheduled = is_scheduled || forced.order == OrderState::RunOut && !plan.on_demand;
    let (mut kept, mut loss) = (Judged::NONE, None);
    if held == NONE {
        loss = slot.target.map(|target| why_absent(context, seeker, target));
    } else if held == forced.pick.row {
        kept = forced;
    } else {
        match keep(seeker, slot, held, is_scheduled) {
            Ok(pick) => kept = pick,
            Err(rejection) => loss = Some(loss_of(plan, rejection)),
        }
    }
    task(context, plan, (at, plan_number), [forced, kept], loss, is_scheduled)
}

/// As [`start`], for a slot with no lock or order whose target is known to rank as `kept`, or that has none.
#[inline(always)]
pub(super) fn start_with(
    context: &Context<'_>,
    plan: &Plan,
    at: (SlotAt<'_>, u32),
    kept: Pick,
    is_scheduled: bool,
) -> Task {
    task(context, plan, at, [Judged::NONE, Judged::free(kept)], None, is_scheduled)
}

#[inline(always)]
fn task(
    context: &Context<'_>,
    plan: &Plan,
    (SlotAt { row, index, slot, .. }, plan_number): (SlotAt<'_>, u32),
    [forced, kept]: [Judged; 2],
    loss: Option<Loss>,
    is_scheduled: bool,
) -> Task {
    let is_overruled = forced.pick.is_some() && forced.pick.class >= kept.pick.class;
    let Judged { pick, why_not, .. } = if is_overruled { forced } else { kept };
    let is_owed = !plan.on_demand && (loss.is_some() || slot.class.is_forced() || pick.row != kept.pick.row);
    let may_pick = slot.stance != Stance::HoldFire && !slot.is_locked_on_nobody();
    let due = match !pick.class.is_forced() && may_pick && (is_scheduled || is_owed) {
        false => Due::No,
        true if is_overruled => Due::ScanForClass,
        true => kind_of_search(context, plan, slot, &pick),
    };
    let result = PickCell::new(pick, Claim::None as u8);
    // Too far is the reason that goes without being stored.
    let why_not = why_not.filter(|why| *why != WhyNot::TooFar);
    let extras = slot.extras();
    let writes_extras = always_writes_extras(plan)
        || why_not.is_some()
        || slot.stance == Stance::ReturnFire
        || !slot.has_only_settings()
            && (extras.memory.is_some()
                || extras.why_not.0.is_some()
                || extras.order.is_some() && (!pick.class.is_forced() || extras.order_timers.0.is_some()));
    Task {
        row,
        plan: plan_number,
        held: kept.pick.row,
        slot: index,
        due,
        loss,
        flags: TaskFlags::new(is_scheduled, writes_extras).with(forced.order, why_not),
        result,
    }
}

/// The task of a slot that cannot pick.
pub(super) fn disabled(SlotAt { row, index, slot, .. }: SlotAt<'_>) -> Task {
    let (loss, result) =
        (slot.target.map(|_| Loss::SelectorDown), PickCell::new(Pick::NONE, Claim::None as u8));
    let flags = TaskFlags::new(false, slot.extras.is_some());
    Task { row, plan: NONE, held: NONE, slot: index, due: Due::No, loss, flags, result }
}

/// A target that was forced until now has never had to pass the costly vetoes.
#[inline(always)]
pub(super) fn occasion(is_scheduled: bool, was_forced: bool) -> Occasion {
    if is_scheduled | was_forced { Occasion::Holding } else { Occasion::Coasting }
}

#[inline(always)]
fn keep(seeker: &Seeker<'_>, slot: &Slot, held: u32, is_scheduled: bool) -> Result<Judged, Rejection> {
    if slot.is_locked_on_nobody() {
        // A death or the like is the better reason.
        return Judged::judge(seeker, held, None, seeker.wanted, Occasion::Coasting)
            .and(Err(Rejection::Stance));
    }
    if seeker.plan.on_demand && !is_scheduled && slot.stance == Stance::FireAtWill {
        // A pick on demand stays readable for as long as it is a target at all.
        let kept = Judged::judge(seeker, held, None, seeker.wanted, Occasion::Coasting)?;
        return check_needs_no_order(seeker, seeker.scene.table.unit(held)).and(Ok(kept));
    }
    judge(seeker, held, occasion(is_scheduled, slot.class.is_forced()), &Pick::NONE).map(Judged::free)
}

#[inline(always)]
fn kind_of_search(context: &Context<'_>, plan: &Plan, slot: &Slot, kept: &Pick) -> Due {
    if slot.demand >= Demand::Rejected || slot.class.is_forced() {
        Due::Pick
    } else if context.now.has_reached(slot.switch_ready) || !kept.is_some() {
        Due::Scan
    } else if plan.claims.is_some() {
        // Its target may yet turn out to be saturated.
        Due::ScanForClass
    } else {
        Due::for_higher_class(plan, kept.class)
    }
}

/// Why a target has no row: it is gone, or it has lost its `Targetable`.
#[cold]
fn why_absent(context: &Context<'_>, seeker: &Seeker<'_>, target: Entity) -> Loss {
    if is_visible(context.world, target, seeker.side) { Loss::Untargetable } else { Loss::Gone }
}

#[cold]
fn loss_of(plan: &Plan, rejection: Rejection) -> Loss {
    match rejection {
        Rejection::Fog | Rejection::Itself => Loss::Gone,
        Rejection::Dead => Loss::Died,
        Rejection::Untargetable | Rejection::Broken => Loss::Untargetable,
        Rejection::Team | Rejection::Gate(_, Reason::WrongRelation) => Loss::WrongTeam,
        Rejection::Category | Rejection::OnlyOnOrder => Loss::WrongCategory,
        Rejection::Stance => Loss::Stance,
        Rejection::Range(_) | Rejection::Leash | Rejection::Arc => Loss::OutOfRange,
        Rejection::Height(_) | Rejection::Region => Loss::OutOfRange,
        Rejection::Gate(_, Reason::OutsidePitch | Reason::HeightDifference) => Loss::OutOfRange,
        Rejection::Gate(_, Reason::BelowMinimumRange | Reason::BeyondMaximumRange) => Loss::OutOfRange,
        Rejection::Gate(_, Reason::SightBlocked) => Loss::SightBlocked,
        Rejection::Veto(at) if matches!(plan.terms[usize::from(at)].measure, Measure::Sight { .. }) => {
            Loss::SightBlocked
        }
        _ => Loss::Vetoed,
    }
}
