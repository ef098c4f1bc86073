//! Writes each task's decision to its slot, with the events and timers that follow from it.

use hecs::World;

use super::report::{Change, Event, Loss};
use super::selector::Selector;
use super::slot::{Demand, Memory, Slot};
use super::snapshot::Run;
use super::task::{Claim, Decision, Due, Shift, Stage, Task};
use crate::base::clock::{Span, Time};
use crate::base::parallel::Workers;
use crate::search::rank::{Choice, Class};
use crate::search::table::NONE;

/// Runs of one archetype borrow its column once, and are then written in parallel.
pub(super) fn write_all(world: &World, stage: &Stage<'_>, shifts: &mut [Shift], workers: Workers) {
    profiling::scope!("swarmlock::write_back");
    let mut shifts = shifts;
    for runs in stage.snapshot.runs.chunk_by(Run::is_followed_by) {
        let shifts = shifts.split_off_mut(..runs.len()).expect("each run has a shift");
        let Some(mut selectors) = runs[0].archetype(world).get::<&mut Selector>() else {
            shifts.iter_mut().for_each(|shift| shift.events.clear());
            continue;
        };
        let write = |at: usize, shift: &mut Shift, selectors: &mut [Selector]| {
            shift.events.clear();
            for task in &shift.tasks {
                let slot = selectors[task.row as usize - runs[at].first_row].slot_mut(task.slot.into());
                write_slot(stage, task, slot.expect("a task is made from its slot"), |change| {
                    shift.events.push(Event {
                        selector: stage.snapshot.entity(task.row),
                        slot: task.slot.into(),
                        change,
                    });
                });
            }
        };
        workers.for_parts(shifts, &mut selectors, |shift| shift.len, write);
    }
}

#[inline(always)]
pub(super) fn write_slot(stage: &Stage<'_>, task: &Task, slot: &mut Slot, mut report: impl FnMut(Change)) {
    let Decision { choice, claim } = task.decision.get();
    (slot.demand, slot.waited) = match task.due {
        Due::Later => (slot.demand.max(Demand::Scan), slot.waited.saturating_add(1)),
        // A selector that comes back to life scans at once.
        _ if task.plan == NONE => (Demand::Scan, 0),
        _ => (Demand::None, 0),
    };
    let mut loss = task.loss;
    if task.loss.is_some() || choice.map_or(NONE, |choice| choice.row) != task.held {
        let (old, new) = (slot.target, choice.map(|choice| stage.snapshot.entity(choice.row)));
        if let (Some(from), Some(to), None) = (old, new, task.loss) {
            report(Change::Switched { from, to });
            if matches!(task.due, Due::Scan | Due::ScanForClass) {
                slot.switch_ready = stage.now.after(task.plan(stage).switch_cooldown);
            }
        } else {
            loss = old.map(|_| task.loss.unwrap_or(Loss::Saturated));
            old.zip(loss).inspect(|(old, loss)| report(Change::Lost(*old, *loss)));
            new.inspect(|new| report(Change::Acquired(*new)));
            if loss == Some(Loss::Saturated) && task.due == Due::No {
                slot.demand = Demand::Scan;
            }
        }
        slot.target = new;
    }
    let Choice { class, aim, score, distance, .. } = choice.unwrap_or(Choice::NONE);
    (slot.class, slot.aim, slot.score, slot.distance) = (class, aim, score + 0.0, distance + 0.0);
    slot.claiming = claim != Claim::None;
    if task.plan != NONE
        && (claim == Claim::Made || slot.steering.is_some() || task.plan(stage).memory > Span::ZERO)
    {
        write_rarities(stage, task, slot, loss);
    }
}

#[inline(never)]
fn write_rarities(stage: &Stage<'_>, task: &Task, slot: &mut Slot, loss: Option<Loss>) {
    let (plan, decision) = (task.plan(stage), task.decision.get());
    if let (Claim::Made, Some(claims)) = (decision.claim, plan.claims) {
        slot.claim_ends = claims.deadline(stage.now);
    }
    if slot.order().is_some() && !slot.class.has(Class::ORDERED) && !slot.class.has(Class::LOCKED) {
        slot.steering_mut().order = None;
    }
    if plan.memory > Span::ZERO || slot.steering().memory.is_some() {
        let memory = remember(stage, task, slot, loss);
        if memory != slot.steering().memory {
            slot.steering_mut().memory = memory;
        }
    }
}

/// While a target is held, the memory follows it and never fades.
fn remember(stage: &Stage<'_>, task: &Task, slot: &Slot, loss: Option<Loss>) -> Option<Memory> {
    let (plan, choice, old) = (task.plan(stage), task.decision.get().choice, slot.steering().memory);
    match (choice.zip(slot.target), loss) {
        _ if plan.memory == Span::ZERO => None,
        (Some((choice, target)), _) => {
            let row = &stage.scene.crowd.table.rows[choice.row as usize];
            let seen = Memory { target, position: row.position, fades: Time::NEVER };
            // Between scans nobody checks that it is still in sight.
            let is_sighted = !plan.shortcuts.costly_vetoes
                || task.due != Due::No
                || choice.class.is_forced() && slot.can_hit();
            Some(old.filter(|old| old.target == target && !is_sighted).unwrap_or(seen))
        }
        (
            None,
            Some(Loss::Gone | Loss::OutOfRange | Loss::SightBlocked | Loss::Vetoed | Loss::Untargetable),
        ) => old.map(|old| Memory { fades: stage.now.after(plan.memory), ..old }),
        (None, Some(_)) => None,
        (None, None) => old.filter(|old| old.fades != Time::NEVER && !stage.now.has_reached(old.fades)),
    }
}
