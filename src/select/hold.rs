//! Decides, for each slot, whether its target is still valid and whether it searches now.

use std::num::NonZeroU16;

use hecs::{Entity, World};

use super::report::{Fault, Loss};
use super::selector::Selector;
use super::slot::{Demand, Slot, Stance};
use super::snapshot::Run;
use super::task::{Bid, Claim, Decision, DecisionCell, Due, Entrant, Handle, Shift, Stage, Task};
use crate::base::checksum::spread;
use crate::rules::claims::ClaimKind;
use crate::rules::gate::Reason;
use crate::rules::plan::Plan;
use crate::rules::relation::Sides;
use crate::rules::term::Measure;
use crate::search::judge::{Occasion, Rejection};
use crate::search::rank::{Choice, Class, Rank};
use crate::search::scene::Meter;
use crate::search::seeker::Seeker;
use crate::search::table::NONE;

/// Makes the tasks of one run, and notes in `scans` each row's first task if any of them scans on its own.
pub(super) fn prepare(
    world: &World,
    stage: &Stage<'_>,
    run: &Run,
    number: usize,
    shift: &mut Shift,
    scans: &mut [Handle],
) {
    shift.tasks.clear();
    shift.outlooks.clear();
    shift.entrants.clear();
    shift.faults.clear();
    shift.tally = Default::default();
    scans.fill(Handle::NONE);
    let Some(selectors) = run.archetype(world).get::<&Selector>() else { return };
    shift.tasks.reserve_exact(run.places.len());
    let (meter, mut last_plan) = (Meter::default(), None);
    for ((row, selectors), scans) in run
        .rows()
        .step_by(BATCH)
        .zip(selectors[run.places.clone()].chunks(BATCH))
        .zip(scans.chunks_mut(BATCH))
    {
        let held_rows = look_up_held(stage, selectors);
        for (at, (selector, scan)) in selectors.iter().zip(scans).enumerate() {
            let (row, first) = ((row + at) as u32, Handle::new(number, shift.tasks.len()));
            let is_too_many = selector.others().len() >= Selector::MAX_SLOTS;
            for index in 0..Selector::MAX_SLOTS.min(1 + selector.others().len()) {
                let slot = if index == 0 { &**selector } else { &selector.others()[index - 1] };
                if last_plan.is_none_or(|(profile, _)| profile != slot.profile) {
                    last_plan = Some((slot.profile, stage.rulebook.profiles.index_of(slot.profile.0)));
                }
                let plan = match last_plan.and_then(|(_, plan)| plan) {
                    _ if is_too_many || !slot.is_valid() => Err(Fault::Slot),
                    plan => plan.ok_or(Fault::UnknownProfile),
                };
                let held = if index == 0 { held_rows[at] } else { stage.row_of(slot.target) };
                let mut task = Task::idle(row, index, slot);
                match plan {
                    Err(fault) => shift.faults.push((row, fault)),
                    Ok(plan) if stage.scene.crowd.table.rows[row as usize].is_active() => {
                        task.start(stage, &meter, plan, selector.last_attacker(), slot, held);
                        if let Some(outlook) = slot.outlook() {
                            shift.outlooks.push(*outlook);
                            task.outlook = NonZeroU16::new(shift.outlooks.len() as u16);
                        }
                        if task.plan(stage).claims.is_some() {
                            shift.entrants.push(task.enter(
                                stage,
                                Handle::new(number, shift.tasks.len()),
                                slot,
                            ));
                        } else if task.due.is_now() {
                            *scan = first;
                        }
                    }
                    Ok(_) => {}
                }
                shift.tasks.push(task);
            }
        }
    }
    shift.tally = meter.tally();
}

const BATCH: usize = 64;

/// Held targets are scattered over memory. Touching a batch of them in a tight loop overlaps the waits.
#[inline(always)]
fn look_up_held(stage: &Stage<'_>, selectors: &[Selector]) -> [u32; BATCH] {
    let mut rows = [NONE; BATCH];
    rows.iter_mut().zip(selectors).for_each(|(row, selector)| *row = stage.row_of(selector.target));
    stage.scene.crowd.table.preload(rows[..selectors.len()].iter().copied());
    rows
}

impl Stage<'_> {
    #[inline(always)]
    pub fn row_of(&self, entity: Option<Entity>) -> u32 {
        entity.map_or(NONE, |entity| self.snapshot.row_or_none(entity))
    }
}

impl Task {
    /// The task of a slot that cannot pick.
    #[inline(always)]
    pub fn idle(row: u32, index: usize, slot: &Slot) -> Self {
        Self {
            row,
            plan: NONE,
            attacker: NONE,
            held: NONE,
            outlook: None,
            slot: index as u8,
            only_attacker: false,
            due: Due::No,
            loss: slot.target.map(|_| Loss::SelectorDown),
            waited: slot.waited,
            decision: DecisionCell::new(Decision::default()),
        }
    }

    /// Judges the slot's lock, order or held target, whose row is `held`, and says whether it searches.
    #[inline(always)]
    pub fn start(
        &mut self,
        stage: &Stage<'_>,
        meter: &Meter,
        plan: usize,
        attacker: Option<Entity>,
        slot: &Slot,
        held: u32,
    ) {
        (self.plan, self.attacker) = (plan as u32, stage.row_of(attacker));
        self.only_attacker = slot.stance != Stance::FireAtWill;
        let mut seeker = self.seeker(stage, meter, slot.outlook());
        if slot.stance == Stance::HoldFire {
            seeker.attacker = NONE;
        }
        let plan = seeker.plan;
        let is_scheduled = slot.demand >= Demand::Rejected
            || !plan.on_demand
                && (slot.demand == Demand::Scan
                    || stage.now.beat_since(stage.before, plan.scan_interval, spread(seeker.unit.row.key)));
        let occasion = if is_scheduled { Occasion::Holding } else { Occasion::Coasting };
        let forced = slot.steering.as_ref().and_then(|_| forced_choice(stage, &seeker, slot));
        let kept = match (slot.target, forced) {
            (None, _) => Ok(None),
            (Some(_), Some(forced)) if forced.row == held => Ok(Some(forced)),
            _ if held == NONE => Err(Loss::Gone),
            _ if is_scheduled || !(plan.on_demand || slot.class.is_forced()) => seeker
                .judge(held, occasion, &Rank::NOTHING)
                .map(|rank| Some(rank.choice))
                .map_err(|why| loss(plan, why)),
            _ => keep_loosely(&seeker, slot, held).map(Some).map_err(|why| loss(plan, why)),
        };
        self.loss = kept.err();
        let kept = kept.unwrap_or(None);
        self.held = kept.map_or(NONE, |choice| choice.row);
        let is_owed = !plan.on_demand && (self.loss.is_some() || slot.class.is_forced());
        self.due = if forced.is_some() || slot.stance == Stance::HoldFire || !(is_scheduled || is_owed) {
            Due::No
        } else if slot.demand >= Demand::Rejected || slot.class.is_forced() {
            Due::Pick
        } else if stage.now.has_reached(slot.switch_ready) {
            Due::Scan
        } else {
            Due::ScanForClass
        };
        self.decision = DecisionCell::new(Decision { choice: forced.or(kept), claim: Claim::None });
    }

    /// Its standing in the contest over claims.
    fn enter(&self, stage: &Stage<'_>, handle: Handle, slot: &Slot) -> Entrant {
        let claims = self.plan(stage).claims.expect("only a plan with claims enters");
        let choice = self.decision.get().choice;
        let had_claim = slot.claiming && choice.is_some_and(|choice| choice.row == self.held);
        let bid = if !slot.ready && claims.kind != ClaimKind::Slots {
            Bid::Reloading
        } else if slot.claiming && stage.now.has_reached(slot.claim_ends) {
            Bid::Expired
        } else if had_claim
            && choice.is_some_and(|choice| claims.kind.can_claim(choice.class.has(Class::HITTABLE)))
        {
            Bid::Holder
        } else if choice.is_none() && self.due == Due::No {
            Bid::None
        } else {
            Bid::Bidder
        };
        let amount = slot.steering().claim_amount.unwrap_or(claims.amount);
        Entrant { handle, bid, piling: self.held != NONE && !slot.class.has(Class::UNSATURATED), amount }
    }
}

/// The slot's lock, or else its order, if that is still there to be picked.
#[cold]
fn forced_choice(stage: &Stage<'_>, seeker: &Seeker<'_>, slot: &Slot) -> Option<Choice> {
    let force = |target: Option<Entity>, class| {
        let choice =
            seeker.judge_kept(stage.snapshot.row_of(target?)?, Sides::ALL, Occasion::Holding).ok()?;
        Some(Choice { class: choice.class.with(class, true), ..choice })
    };
    force(slot.steering().lock, Class::LOCKED).or_else(|| force(slot.steering().order, Class::ORDERED))
}

/// Outside a scan: an on-demand pick stays readable while it is a target at all, and a target that was forced
/// until now must pass every veto to stay.
#[cold]
fn keep_loosely(seeker: &Seeker<'_>, slot: &Slot, held: u32) -> Result<Choice, Rejection> {
    if seeker.plan.on_demand && slot.stance == Stance::FireAtWill {
        seeker.judge_kept(held, seeker.wanted, Occasion::Coasting)
    } else {
        seeker.judge(held, Occasion::Holding, &Rank::NOTHING).map(|rank| rank.choice)
    }
}

#[cold]
pub(crate) fn loss(plan: &Plan, rejection: Rejection) -> Loss {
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
