//! Decides, for each slot, whether its target is still valid and whether it searches now.

use std::num::NonZeroU16;

use hecs::Entity;

use super::bidder::Bidder;
use super::report::{Fault, Loss};
use super::selector::Selector;
use super::slot::{Demand, Slot, Stance};
use super::task::{Claim, Decision, DecisionCell, Due, Handle, Moment, Shift, Stage, Task};
use crate::base::checksum::spread;
use crate::base::clock::Span;
use crate::rules::gate::Reason;
use crate::rules::plan::Plan;
use crate::rules::relation::Sides;
use crate::rules::term::Measure;
use crate::search::judge::{Occasion, Rejection};
use crate::search::rank::{Choice, Class, Rank};
use crate::search::scene::Meter;
use crate::search::seeker::Seeker;
use crate::search::table::{NONE, Table};
use crate::world::components::SeenBy;

impl Shift {
    /// Adds a task for each slot of the selector in `row`.
    #[inline(never)]
    pub(super) fn add_selector(&mut self, stage: &Stage<'_>, meter: &Meter, row: u32, selector: &Selector) {
        for (index, slot) in selector.slots().take(Selector::MAX_SLOTS).enumerate() {
            let handle = Handle::new(self.number, self.tasks.len());
            self.tasks.push(Task::idle(row, index, slot));
            let is_valid = selector.others().len() < Selector::MAX_SLOTS && slot.is_valid();
            let Some(plan) = stage.rulebook.profiles.index_of(slot.profile.0).filter(|_| is_valid) else {
                self.faults.push((row, if is_valid { Fault::UnknownProfile } else { Fault::Slot }));
                continue;
            };
            if !stage.scene.crowd.table.rows[row as usize].is_active() {
                continue;
            }
            let task = &mut self.tasks[handle.task()];
            task.start(stage, meter, plan, selector.last_attacker(), slot, stage.row_of(slot.target));
            if let Some(outlook) = slot.outlook() {
                self.outlooks.push(*outlook);
                task.outlook = NonZeroU16::new(self.outlooks.len() as u16);
            }
            if task.plan(stage).claims.is_some() {
                self.bidders.extend(Bidder::new(stage, handle, task, slot));
            } else if task.due.is_now() {
                self.scans.push((stage.scene.crowd.index.place_of(row), handle));
            }
        }
    }
}

impl Stage<'_> {
    #[inline(always)]
    pub fn row_of(&self, entity: Option<Entity>) -> u32 {
        entity.map_or(NONE, |entity| self.snapshot.row_or_none(entity))
    }

    /// The kind of search that the slot makes, if it makes one. `held` is the class of a target that it keeps.
    #[inline(always)]
    fn kind_of_search(&self, slot: &Slot, plan: &Plan, held: Option<Class>) -> Due {
        if slot.demand >= Demand::Rejected || slot.class.is_forced() {
            Due::Pick
        } else if held.is_none() || self.moment.now.has_reached(slot.switch_ready) {
            Due::Scan
        } else if plan.claims.is_some() {
            // Its target may yet turn out to be saturated.
            Due::ScanForClass
        } else {
            Due::for_higher_class(plan, held)
        }
    }
}

impl Moment {
    /// Whether it is the slot's turn to scan, or the game has asked for a pick.
    #[inline(always)]
    pub fn is_scheduled(self, slot: &Slot, plan: &Plan, key: impl Fn() -> u64) -> bool {
        let is_on_beat = || {
            plan.scan_interval == Span::ZERO
                || slot.demand == Demand::Scan
                || self.now.beat_since(self.before, plan.scan_interval, spread(key()))
        };
        slot.demand >= Demand::Rejected || !plan.on_demand && is_on_beat()
    }
}

impl Due {
    #[inline(always)]
    pub(super) fn for_higher_class(plan: &Plan, held: Option<Class>) -> Self {
        if held >= Some(Class::best_of(plan)) { Self::No } else { Self::ScanForClass }
    }
}

impl Task {
    /// The task of a slot that cannot pick.
    #[inline(always)]
    pub fn idle(row: u32, index: usize, slot: &Slot) -> Self {
        Self {
            slot: index as u8,
            loss: slot.target.map(|_| Loss::SelectorDown),
            waited: slot.waited,
            ..Self::blank(row)
        }
    }

    #[inline(always)]
    fn blank(row: u32) -> Self {
        Self {
            row,
            plan: NONE,
            attacker: NONE,
            held: NONE,
            outlook: None,
            slot: 0,
            only_attacker: false,
            is_scheduled: false,
            due: Due::No,
            loss: None,
            waited: 0,
            decision: DecisionCell::of_choice(Choice::NONE, Claim::None),
        }
    }

    /// The task that a squad has begun for a row.
    #[inline(always)]
    pub fn plain(table: &Table, row: u32) -> Self {
        let duty = table.rows[row as usize].duty;
        Self {
            plan: duty.plan() as u32,
            held: table.held[row as usize],
            is_scheduled: duty.searches(),
            due: if duty.searches() { Due::Scan } else { Due::No },
            ..Self::blank(row)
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
        self.plan = plan as u32;
        let plan = self.plan(stage);
        self.only_attacker = slot.stance != Stance::FireAtWill;
        if slot.stance == Stance::ReturnFire || slot.stance == Stance::FireAtWill && plan.shortcuts.aims {
            self.attacker = stage.row_of(attacker);
        }
        let seeker = self.seeker(stage, meter, slot.outlook());
        self.is_scheduled =
            stage.moment.is_scheduled(slot, plan, || stage.scene.crowd.table.tiebreak(self.row).key);
        let forced = slot.steering.as_ref().and_then(|_| forced_choice(stage, &seeker, slot));
        let mut choice = forced;
        self.loss = None;
        if let Some(target) = slot.target {
            let kept = match forced {
                Some(forced) if forced.row == held => Ok(forced),
                _ if held == NONE => Err(why_absent(stage, &seeker, target)),
                _ => self.keep(&seeker, slot, held).map_err(|why| loss(plan, why)),
            };
            match kept {
                Ok(kept) => (self.held, choice) = (held, forced.or(Some(kept))),
                Err(loss) => self.loss = Some(loss),
            }
        }
        let is_owed = !plan.on_demand && (self.loss.is_some() || slot.class.is_forced());
        if forced.is_none() && slot.stance != Stance::HoldFire && (self.is_scheduled || is_owed) {
            self.due = stage.kind_of_search(slot, plan, choice.map(|choice| choice.class));
        }
        self.decision.set(Decision { choice, claim: Claim::None });
    }

    #[inline(always)]
    fn keep(&self, seeker: &Seeker<'_>, slot: &Slot, held: u32) -> Result<Choice, Rejection> {
        if seeker.plan.on_demand && !self.is_scheduled && slot.stance == Stance::FireAtWill {
            // A pick on demand stays readable for as long as it is a target at all.
            return seeker.judge_kept(held, seeker.wanted, Occasion::Coasting);
        }
        // A target that was forced until now has never had to pass the costly vetoes.
        let occasion =
            if self.is_scheduled || slot.class.is_forced() { Occasion::Holding } else { Occasion::Coasting };
        seeker.judge(held, occasion, &Rank::NOTHING).map(|rank| rank.choice)
    }
}

/// The slot's lock, or else its order, if that is still there to be picked.
#[inline(never)]
fn forced_choice(stage: &Stage<'_>, seeker: &Seeker<'_>, slot: &Slot) -> Option<Choice> {
    let force = |target: Option<Entity>, class| {
        let choice =
            seeker.judge_kept(stage.snapshot.row_of(target?)?, Sides::ALL, Occasion::Holding).ok()?;
        Some(Choice { class: choice.class.with(class, true), ..choice })
    };
    force(slot.steering().lock, Class::LOCKED).or_else(|| force(slot.steering().order, Class::ORDERED))
}

/// Why a target has no row: it is gone, or it has lost its `Targetable`.
#[cold]
fn why_absent(stage: &Stage<'_>, seeker: &Seeker<'_>, target: Entity) -> Loss {
    let is_seen = |seen_by: &SeenBy| seeker.unit.row.side.sees(seen_by.0);
    match stage.world.entity(target) {
        Ok(entity) if entity.get::<&SeenBy>().as_deref().is_none_or(is_seen) => Loss::Untargetable,
        _ => Loss::Gone,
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
