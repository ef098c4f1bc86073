//! Writes each task's result to its slot, with the timers and the memory that follow from it.

use super::aiming::is_aimed;
use super::{
    Chunk, ChunkTasks, Claim, Context, Demand, Due, Judged, Kept, Loss, Memory, OrderState, Selector, Slot,
    TargetChange, Task, TaskFlags, WhyNot,
};
use crate::base::{Span, Time, Workers, prefetch, prefetch_whole, reserve_snugly};
use crate::index::NONE;
use crate::scoring::{Class, Seeker};
use crate::space::{LANES, set_bits};

pub(super) fn write_all(context: &Context<'_>, tasks: &mut [ChunkTasks], workers: Workers) {
    profiling::scope!("swarmlock::write_back");
    write_archetypes(context, &context.snapshot.chunks, tasks, workers);
}

/// The chunks of one archetype borrow its column once, and are then written in parallel. So are archetypes.
fn write_archetypes(context: &Context<'_>, chunks: &[Chunk], tasks: &mut [ChunkTasks], workers: Workers) {
    if tasks.iter().all(|chunk| chunk.tasks.is_empty() && chunk.kept.is_empty()) {
        return;
    }
    let borders = (1..chunks.len()).filter(|at| chunks[*at].starts_archetype());
    if let Some(middle) = borders.min_by_key(|at| at.abs_diff(chunks.len() / 2)) {
        let (left, right) = tasks.split_at_mut(middle);
        workers.join(
            || write_archetypes(context, &chunks[..middle], left, workers),
            || write_archetypes(context, &chunks[middle..], right, workers),
        );
    } else if let Some(mut selectors) = chunks[0].archetype(context.world).get::<&mut Selector>() {
        workers.for_parts(
            tasks,
            &mut selectors[..],
            |_| Chunk::MOST,
            |at, tasks, selectors| {
                // Or a quiet chunk would grow again and again.
                reserve_snugly(&mut tasks.changes, tasks.tasks.capacity() / LANES);
                write_kept(&tasks.kept, selectors);
                write_chunk(context, chunks[at].first_row, &mut tasks.tasks, selectors, &mut tasks.changes);
            },
        );
    }
}

/// Adding 0 turns -0 into 0, so that the bits do not depend on the way to them.
#[inline(always)]
fn set_numbers(slot: &mut Slot, score: f32, distance: f32) {
    (slot.score, slot.distance) = (score + 0.0, distance + 0.0);
}

/// What [`write_slot`] would do for a slot with no demand, claim or memory that keeps its target and its class.
#[inline(never)]
fn write_kept(kept: &[Kept], selectors: &mut [Selector]) {
    for Kept { slots, score, distance, lanes, .. } in kept {
        for lane in set_bits(*lanes).map(|lane| lane % LANES) {
            if let Some(slot) = selectors[slots[lane].selector()].slot_mut(slots[lane].slot().into()) {
                set_numbers(slot, score[lane], distance[lane]);
            }
        }
    }
}

fn write_chunk(
    context: &Context<'_>,
    first_row: usize,
    tasks: &mut [Task],
    selectors: &mut [Selector],
    changes: &mut Vec<TargetChange>,
) {
    /// How many tasks ahead selectors are fetched.
    const AHEAD: usize = 16;
    for at in 0..tasks.len() {
        if let Some(later) = tasks.get(at + AHEAD) {
            prefetch(
                &context.snapshot.entities,
                if later.pick().row == later.held { 0 } else { later.pick().row as usize },
            );
            let selector = &selectors[later.row as usize - first_row];
            if later.slot == 0 { prefetch_whole(selector) } else { selector.prefetch_others() }
        }
        if let Some(soon) = tasks.get(at + AHEAD / 2).filter(|soon| soon.flags.writes_extras())
            && let Some(slot) = selectors[soon.row as usize - first_row].slot(soon.slot.into())
        {
            slot.prefetch_extras(true);
        }
        let task = &mut tasks[at];
        let slot = selectors[task.row as usize - first_row]
            .slot_mut(task.slot.into())
            .expect("a task is made from its slot");
        let old = slot.target;
        if write_slot(context, task, slot) {
            changes.push(TargetChange { old, task: at as u16 });
        }
    }
}

/// Returns whether the target has changed. Notes any loss, and any return to an order, in the task.
#[inline(always)]
pub(super) fn write_slot(context: &Context<'_>, task: &mut Task, slot: &mut Slot) -> bool {
    if task.flags.order() == OrderState::Yielding && !task.pick().is_some() {
        return_to_order(context, task, slot);
    }
    let (pick, claim) = (task.pick(), task.claim());
    (slot.demand, slot.waited) = match task.due {
        Due::Later => (slot.demand.max(Demand::Scan), slot.waited.saturating_add(1)),
        // A selector that comes back to life scans at once.
        _ if task.plan == NONE => (Demand::Scan, 0),
        _ => (Demand::None, 0),
    };
    (slot.class, slot.aim, slot.claiming) = (pick.class, pick.aim, claim != Claim::None);
    set_numbers(slot, pick.score, pick.distance);
    if claim == Claim::Made
        && let Some(claims) = &context.plan(task.plan).claims
    {
        slot.claim_ends = claims.deadline(context.now);
    }
    let has_changed = task.loss.is_some() | (pick.row != task.held);
    if has_changed {
        change_target(context, task, slot);
    }
    if task.flags.writes_extras() {
        write_extras(context, task, slot);
    }
    if !slot.has_only_settings() {
        slot.update_flags();
    }
    has_changed
}

/// For a slot whose order had yielded to a target that others have now saturated.
#[cold]
fn return_to_order(context: &Context<'_>, task: &mut Task, slot: &Slot) {
    let counter = context.counter();
    let mut seeker = Seeker::of_row(&context.scene, &counter, context.plan(task.plan), task.row);
    seeker.apply(slot.overrides());
    let Judged { pick, why_not, order } = Judged::forced(context, &seeker, slot);
    (task.flags, task.loss) =
        (TaskFlags::new(task.flags.is_scheduled(), true).with(order, why_not), Some(Loss::Saturated));
    task.set(pick, Claim::None);
}

#[inline(never)]
fn change_target(context: &Context<'_>, task: &mut Task, slot: &mut Slot) {
    let new = task.pick().row;
    task.loss = task.loss.or((task.held != NONE && new == NONE).then_some(Loss::Saturated));
    match (task.loss, task.due) {
        (None, Due::Scan | Due::ScanForClass) if task.held != NONE => {
            slot.switch_ready = context.now.after(context.plan(task.plan).switch_cooldown);
        }
        (Some(Loss::Saturated), Due::No) => slot.demand = Demand::Scan,
        _ => {}
    }
    slot.target = context.snapshot.entities.get(new as usize).copied();
}

#[inline(never)]
fn write_extras(context: &Context<'_>, task: &Task, slot: &mut Slot) {
    let can_pick = task.plan != NONE;
    if can_pick && slot.order().is_some() {
        write_order(context, task, slot);
    }
    if matches!(task.due, Due::Scan | Due::Pick) {
        slot.forget_attackers_but(slot.target);
    }
    let memory = if can_pick { remember(context, task, slot) } else { None };
    if memory != slot.extras().memory {
        slot.extras_mut().memory = memory;
    }
    write_why_not(context, task, slot);
}

fn write_order(context: &Context<'_>, task: &Task, slot: &mut Slot) {
    let (state, timers) = (task.flags.order(), slot.order_timers());
    let is_followed = slot.class.is_forced() || matches!(state, OrderState::Yielding | OrderState::Hidden);
    let extras = slot.extras_mut();
    if is_followed && !timers.has_run_out(context.now) {
        let grace = (state == OrderState::Hidden).then_some(context.plan(task.plan).hidden_order);
        extras.order_timers.0 = timers.updated(context.now, grace);
    } else {
        (extras.order, extras.order_timers.0) = (None, None);
    }
}

/// A target that the turret is not yet on ranks as one that can be hit, so only now is it marked otherwise.
fn write_why_not(context: &Context<'_>, task: &Task, slot: &mut Slot) {
    let mut why_not = task.flags.why_not().filter(|_| slot.target.is_some() && !slot.can_hit());
    let rows = [task.row, task.pick().row];
    if slot.can_hit() && !is_aimed(&context.scene, context.plan(task.plan), slot.overrides(), rows) {
        (slot.class, why_not) = (slot.class.with(Class::HITTABLE, false), Some(WhyNot::NotAimed));
    }
    if why_not != slot.extras().why_not.0 {
        slot.extras_mut().why_not.0 = why_not;
    }
}

/// While a target is held, the memory follows it and never fades.
#[inline(always)]
fn remember(context: &Context<'_>, task: &Task, slot: &Slot) -> Option<Memory> {
    let (plan, pick, old) = (context.plan(task.plan), task.pick(), slot.extras().memory);
    match (slot.target, task.loss) {
        _ if plan.memory == Span::ZERO => None,
        (Some(target), _) => {
            let seen = Memory {
                target,
                position: context.scene.table.rows[pick.row as usize].position,
                fades: Time::NEVER,
            };
            // Between scans nobody checks that it is still in sight.
            let is_sighted = !plan.shortcuts.costly_vetoes
                || task.flags.is_scheduled()
                || pick.row != task.held
                || pick.class.is_forced() && slot.can_hit();
            Some(old.filter(|old| old.target == target && !is_sighted).unwrap_or(seen))
        }
        (
            None,
            Some(Loss::Gone | Loss::OutOfRange | Loss::SightBlocked | Loss::Vetoed | Loss::Untargetable),
        ) => old.map(|old| Memory { fades: context.now.after(plan.memory), ..old }),
        (None, Some(_)) => None,
        (None, None) => old.filter(|old| old.fades != Time::NEVER && !context.now.has_reached(old.fades)),
    }
}
