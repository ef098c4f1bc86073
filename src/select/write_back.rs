//! Writes each task's decision to its slot, with the events and timers that follow from it.

use super::report::{Change, Event, Loss};
use super::selector::Selector;
use super::slot::{Demand, Memory, Slot};
use super::snapshot::Run;
use super::task::{Claim, DecisionCell, Due, Shift, Stage, Task, Turnover};
use crate::base::clock::{Span, Time};
use crate::base::parallel::Workers;
use crate::base::prefetch::prefetch;
use crate::rules::claims::Bid;
use crate::rules::plan::Plan;
use crate::search::rank::{Choice, Class};
use crate::search::settled::{Settled, Settlements};
use crate::search::table::NONE;

/// Runs of one archetype borrow its column once, and are then written in parallel.
pub(super) fn write_all(
    stage: &Stage<'_>,
    settlements: &Settlements,
    mut shifts: &mut [Shift],
    workers: Workers,
) {
    profiling::scope!("swarmlock::write_back");
    for runs in stage.snapshot.runs.chunk_by(Run::is_followed_by) {
        let shifts = shifts.split_off_mut(..runs.len()).expect("each run has a shift");
        let Some(mut selectors) = runs[0].archetype(stage.world).get::<&mut Selector>() else { continue };
        let write = |at: usize, shift: &mut Shift, selectors: &mut [Selector]| {
            write_run(stage, settlements, runs[at].first_row, shift, selectors);
        };
        workers.for_parts(shifts, &mut selectors[..], |shift| shift.len, write);
    }
}

fn write_run(
    stage: &Stage<'_>,
    settlements: &Settlements,
    first_row: usize,
    shift: &mut Shift,
    selectors: &mut [Selector],
) {
    let settlements = settlements.of(first_row..first_row + selectors.len());
    let (mut others, mut count) = ([0; Run::MOST], 0);
    for (at, settlement) in settlements.iter().enumerate() {
        selectors.get(at + 48).inspect(|later| later.prefetch());
        let selector = &mut selectors[at];
        if let Some(numbers) = settlement.numbers() {
            ((selector.score, selector.distance), selector.demand, selector.waited) =
                (numbers, Demand::None, 0);
        }
        others[count % Run::MOST] = at as u16;
        count += usize::from(!settlement.is_kept());
    }
    let (others, entities): (&[u16], _) = (&others[..count], &stage.snapshot.entities);
    for at in others {
        prefetch(entities, (settlements[usize::from(*at)].row_hint() as usize).min(entities.len() - 1));
    }
    let (mut tasks, mut last_plan) = (shift.tasks.iter().peekable(), None);
    let mut plan_of = |slot: &Slot| match last_plan {
        Some((profile, plan)) if profile == slot.profile => plan,
        _ => last_plan.insert((slot.profile, stage.rulebook.plan(slot.profile).expect("a squad used it"))).1,
    };
    for at in others.iter().copied().map(usize::from) {
        let (row, selector) = ((first_row + at) as u32, &mut selectors[at]);
        match settlements[at].get() {
            Settled::Claimed { .. } => make_claim(stage, plan_of(selector), selector),
            Settled::Taken { row: target, .. } => {
                shift.changes.push(take_over(stage, plan_of(selector), row, selector, target))
            }
            bid @ Settled::Bid { .. } => {
                shift.changes.extend(write_slot(stage, &Task::settled(stage, row, bid), selector));
            }
            Settled::Open | Settled::Kept { .. } => {}
        }
        while let Some(task) = tasks.next_if(|task| task.row == row) {
            let slot = selector.slot_mut(task.slot.into()).expect("a task is made from its slot");
            shift.changes.extend(write_slot(stage, task, slot));
        }
    }
}

#[inline(always)]
fn make_claim(stage: &Stage<'_>, plan: &Plan, slot: &mut Slot) {
    if let Some(claims) = &plan.claims {
        (slot.claiming, slot.claim_ends) = (true, claims.deadline(stage.moment.now));
    }
}

/// Writes what a squad found.
#[inline(always)]
fn take_over(stage: &Stage<'_>, plan: &Plan, row: u32, slot: &mut Slot, target: u32) -> Turnover {
    let (old, new) = (slot.target, Some(stage.snapshot.entity(target)));
    if old.is_some() {
        slot.switch_ready = stage.moment.now.after(plan.switch_cooldown);
    }
    (slot.target, slot.class) = (new, Class::PLAIN);
    Turnover { row, slot: 0, loss: None, old, new }
}

impl Task {
    /// The decided task that a settlement stands for.
    #[inline(always)]
    pub(super) fn settled(stage: &Stage<'_>, row: u32, settled: Settled) -> Self {
        let (table, task) = (&stage.scene.crowd.table, Self::plain(&stage.scene.crowd.table, row));
        let choice = |row, score, distance, class| {
            (row != NONE).then_some(Choice { row, class, aim: 0, score, distance })
        };
        let (choice, claim) = match settled {
            Settled::Open => (None, Claim::None),
            Settled::Kept { score, distance } => {
                let claims =
                    task.plan(stage).claims.is_some() && table.rows[row as usize].duty.bid() == Bid::Holder;
                (
                    choice(task.held, score, distance, Class::PLAIN),
                    if claims { Claim::Kept } else { Claim::None },
                )
            }
            Settled::Claimed { score, distance } => {
                (choice(task.held, score, distance, Class::PLAIN), Claim::Made)
            }
            Settled::Taken { row, score, distance } => {
                (choice(row, score, distance, Class::PLAIN), Claim::None)
            }
            Settled::Bid { row, score, distance, claims, piles_on } => {
                let class = Class::PLAIN.with(Class::UNSATURATED, !piles_on);
                (choice(row, score, distance, class), if claims { Claim::Made } else { Claim::None })
            }
        };
        Self { decision: DecisionCell::of_choice(choice.unwrap_or(Choice::NONE), claim), ..task }
    }

    /// Why the target that it came with was lost, unless that was kept or simply outranked.
    #[inline(always)]
    fn final_loss(&self, choice: Choice) -> Option<Loss> {
        self.loss.or((self.held != NONE && choice.row == NONE).then_some(Loss::Saturated))
    }
}

#[inline(always)]
pub(super) fn write_slot(stage: &Stage<'_>, task: &Task, slot: &mut Slot) -> Option<Turnover> {
    let old = slot.target;
    let (choice, claim) = (task.decision.raw_choice(), task.decision.claim());
    (slot.demand, slot.waited) = match task.due {
        Due::Later => (slot.demand.max(Demand::Scan), slot.waited.saturating_add(1)),
        // A selector that comes back to life scans at once.
        _ if task.plan == NONE => (Demand::Scan, 0),
        _ => (Demand::None, 0),
    };
    let is_changed = task.loss.is_some() | (choice.row != task.held);
    if is_changed {
        slot.target = stage.snapshot.entities.get(choice.row as usize).copied();
        match (task.final_loss(choice), task.due) {
            (None, Due::Scan | Due::ScanForClass) if task.held != NONE => {
                slot.switch_ready = stage.moment.now.after(task.plan(stage).switch_cooldown);
            }
            (Some(Loss::Saturated), Due::No) => slot.demand = Demand::Scan,
            _ => {}
        }
    }
    (slot.class, slot.aim) = (choice.class, choice.aim);
    (slot.score, slot.distance, slot.claiming) =
        (choice.score + 0.0, choice.distance + 0.0, claim != Claim::None);
    if claim == Claim::Made {
        make_claim(stage, task.plan(stage), slot);
    }
    if task.plan == NONE {
        slot.steering.iter_mut().for_each(|steering| steering.memory = None);
    } else if slot.steering.is_some() || task.plan(stage).memory > Span::ZERO {
        write_rarities(stage, task, slot, task.final_loss(choice));
    }
    is_changed.then(|| Turnover {
        row: task.row,
        slot: task.slot,
        loss: task.final_loss(choice),
        old,
        new: slot.target,
    })
}

impl Turnover {
    #[inline(always)]
    pub(super) fn add_events(&self, stage: &Stage<'_>, events: &mut Vec<Event>) {
        let selector = stage.snapshot.entity(self.row);
        let mut report = |change| events.push(Event { selector, slot: self.slot.into(), change });
        if let (Some(from), None, Some(to)) = (self.old, self.loss, self.new) {
            return report(Change::Switched { from, to });
        }
        self.old.zip(self.loss).into_iter().for_each(|(old, loss)| report(Change::Lost(old, loss)));
        self.new.into_iter().for_each(|new| report(Change::Acquired(new)));
    }
}

#[inline(never)]
fn write_rarities(stage: &Stage<'_>, task: &Task, slot: &mut Slot, loss: Option<Loss>) {
    let plan = task.plan(stage);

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
                || task.is_scheduled
                || choice.row != task.held
                || choice.class.is_forced() && slot.can_hit();
            Some(old.filter(|old| old.target == target && !is_sighted).unwrap_or(seen))
        }
        (
            None,
            Some(Loss::Gone | Loss::OutOfRange | Loss::SightBlocked | Loss::Vetoed | Loss::Untargetable),
        ) => old.map(|old| Memory { fades: stage.moment.now.after(plan.memory), ..old }),
        (None, Some(_)) => None,
        (None, None) => {
            old.filter(|old| old.fades != Time::NEVER && !stage.moment.now.has_reached(old.fades))
        }
    }
}
