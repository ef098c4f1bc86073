//! Decides, for each slot in the order of storage, whether its target is still valid and whether it searches now.

use hecs::Entity;

use super::chunk_tasks::ChunkTasks;
use super::context::Context;
use super::report::{Fault, Loss};
use super::selector::Selector;
use super::slot::{Demand, Slot, Stance};
use super::snapshot::Chunk;
use super::task::{Claim, Due, SlotSettings, Task, apply_slot};
use crate::base::buffer::reserve_snugly;
use crate::base::checksum::spread;
use crate::base::clock::Span;
use crate::base::prefetch::prefetch;
use crate::index::row::NONE;
use crate::rules::gate::Reason;
use crate::rules::plan::Plan;
use crate::rules::relation::Sides;
use crate::rules::term::Measure;
use crate::scoring::judge::{Occasion, Rejection, judge, judge_forced};
use crate::scoring::rank::{Class, Pick, PickCell};
use crate::scoring::seeker::Seeker;
use crate::scoring::work::WorkCounter;
use crate::world::components::SeenBy;

/// Selectors whose targets are fetched together, so that the waits overlap.
const BATCH: usize = 64;

pub(super) fn hold_chunk(out: &mut ChunkTasks, context: &Context<'_>, chunk: &Chunk) {
    out.clear();
    let Some(selectors) = chunk.archetype(context.world).get::<&Selector>() else { return };
    let (selectors, counter) = (&selectors[chunk.entities.clone()], WorkCounter::default());
    if out.tasks.capacity() < selectors.len() {
        reserve_snugly(&mut out.tasks, selectors.iter().map(|selector| 1 + selector.others().len()).sum());
    }
    for (batch, first_row) in selectors.chunks(BATCH).zip((chunk.first_row as u32..).step_by(BATCH)) {
        let mut held = [NONE; BATCH];
        for (held, selector) in held.iter_mut().zip(batch) {
            *held = context.snapshot.row_or_none(selector.target);
            // With no target this fetches row 0, which is cheaper than a branch.
            prefetch(&context.scene.table.rows, (*held as i32).max(0) as usize);
        }
        for ((selector, held), row) in batch.iter().zip(held).zip(first_row..) {
            hold_slot(out, context, &counter, SlotAt { row, index: 0, selector, slot: selector }, held);
            if !selector.others().is_empty() {
                hold_other_slots(out, context, &counter, row, selector);
            }
        }
    }
    out.work = counter.total();
}

#[inline(never)]
fn hold_other_slots(
    out: &mut ChunkTasks,
    context: &Context<'_>,
    counter: &WorkCounter,
    row: u32,
    selector: &Selector,
) {
    for (index, slot) in (1..Selector::MAX_SLOTS as u8).zip(selector.others()) {
        let held = context.snapshot.row_or_none(slot.target);
        hold_slot(out, context, counter, SlotAt { row, index, selector, slot }, held);
    }
}

#[inline(always)]
fn hold_slot(out: &mut ChunkTasks, context: &Context<'_>, counter: &WorkCounter, at: SlotAt<'_>, held: u32) {
    let SlotAt { row, selector, slot, .. } = at;
    if slot.extras.as_ref().is_some_and(|extras| extras.lock.is_some()) {
        out.locked.push(row);
    }
    let is_valid = selector.others().len() < Selector::MAX_SLOTS && slot.is_valid();
    let number = context.rulebook.profiles.index_of(slot.profile.0);
    let Some(number) = number.filter(|_| is_valid && context.scene.table.rows[row as usize].is_active())
    else {
        return add_down(out, at, is_valid, number.is_some());
    };
    let plan = context.plan(number as u32);
    let is_scheduled = is_scheduled(context, plan, slot, row);
    if !is_scheduled & slot.is_idle() {
        return;
    }
    let mut seeker = Seeker::of_row(&context.scene, counter, plan, row);
    let mut task = start(context, &mut seeker, (at, number as u32), held, is_scheduled);
    let may_search = match plan.claims {
        Some(claims) => out.entrants.enter(out.tasks.len(), &mut task, (&seeker, slot), claims, context.now),
        None => {
            out.scans += usize::from(task.due.is_now());
            task.due.is_now()
        }
    };
    out.searches.add_if(may_search, seeker.wanted);
    if let Some(settings) = SlotSettings::of(&seeker, slot, may_search) {
        out.push_settings(settings);
    }
    out.tasks.push(task);
}

/// For a slot that cannot pick.
#[cold]
fn add_down(
    out: &mut ChunkTasks,
    SlotAt { row, index, slot, .. }: SlotAt<'_>,
    is_valid: bool,
    is_known: bool,
) {
    if !(is_valid && is_known) {
        out.faults.push((row, if is_valid { Fault::UnknownProfile } else { Fault::Slot }));
    }
    let (loss, result) =
        (slot.target.map(|_| Loss::SelectorDown), PickCell::new(Pick::NONE, Claim::None as u8));
    out.tasks.push(Task {
        row,
        plan: NONE,
        held: NONE,
        slot: index,
        due: Due::No,
        loss,
        is_scheduled: false,
        result,
    });
}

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
pub(crate) fn is_scheduled(context: &Context<'_>, plan: &Plan, slot: &Slot, row: u32) -> bool {
    let is_on_beat = plan.scan_interval == Span::ZERO
        || context.now.beat_since(context.before, plan.scan_interval, spread(context.scene.table.key(row)));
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
    let due = std::hint::select_unpredictable(searches, kind_of_search(context, plan, slot, &kept), Due::No);
    let result = PickCell::new(if forced.is_some() { forced } else { kept }, Claim::None as u8);
    Task { row, plan: plan_number, held: kept.row, slot: index, due, loss, is_scheduled, result }
}

#[inline(always)]
fn keep(seeker: &Seeker<'_>, slot: &Slot, held: u32, is_scheduled: bool) -> Result<Pick, Rejection> {
    if seeker.plan.on_demand && !is_scheduled && slot.stance == Stance::FireAtWill {
        // A pick on demand stays readable for as long as it is a target at all.
        return judge_forced(seeker, held, seeker.wanted, Occasion::Coasting);
    }
    // A target that was forced until now has never had to pass the costly vetoes.
    let occasion = if is_scheduled | slot.class.is_forced() { Occasion::Holding } else { Occasion::Coasting };
    judge(seeker, held, occasion, &Pick::NONE)
}

#[inline(always)]
fn kind_of_search(context: &Context<'_>, plan: &Plan, slot: &Slot, kept: &Pick) -> Due {
    if slot.demand >= Demand::Rejected || slot.class.is_forced() {
        Due::Pick
    } else if !kept.is_some() | context.now.has_reached(slot.switch_ready) {
        Due::Scan
    } else if plan.claims.is_some() {
        // Its target may yet turn out to be saturated.
        Due::ScanForClass
    } else {
        Due::for_higher_class(plan, kept.class)
    }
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
