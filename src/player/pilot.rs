//! One player's view of the snapshot, and the questions that locks and flicks ask of it.

use glam::Vec3;
use hecs::Entity;

use super::event::LockReason;
use crate::rules::plan::Plan;
use crate::rules::player_plan::{PlayerPlan, Sight};
use crate::rules::relation::Side;
use crate::search::judge::Occasion;
use crate::search::measure::Candidate;
use crate::search::rank::Rank;
use crate::search::scene::Meter;
use crate::search::seeker::Seeker;
use crate::search::table::Unit;
use crate::select::host::WorldHost;
use crate::select::query::Finder;
use crate::select::selector::Selector;
use crate::select::slot::{Demand, Slot};
use crate::space::range::Metric;
use crate::world::components::SeenBy;
use crate::world::view::{Frame, View};

/// All that players read.
#[derive(Clone, Copy)]
pub(crate) struct Arena<'a> {
    pub finder: Finder<'a>,
    pub frame: Frame<'a>,
}

pub(super) struct Pilot<'a> {
    pub finder: Finder<'a>,
    pub rules: &'a PlayerPlan,
    /// By the slot's own profile.
    pub seeker: Seeker<'a>,
    slot: &'a Slot,
}

impl Arena<'_> {
    /// Calls `act` with the view from a slot. `None` if the entity is down or has no such slot.
    ///
    /// It holds only shared borrows of the world, which the game's own policies may be reading too.
    pub(super) fn pilot<T>(
        &self,
        entity: Entity,
        slot: usize,
        act: impl FnOnce(&Pilot<'_>) -> T,
    ) -> Option<T> {
        let Finder { world, setup, rulebook, snapshot } = self.finder;
        let selector = world.get::<&Selector>(entity).ok()?;
        let slot = selector.slot(slot).filter(|slot| slot.is_valid())?;
        let (entry, row) = (rulebook.profiles.get(slot.profile.0)?, snapshot.row_of(entity)?);
        let unit = Some(snapshot.crowd.table.unit(row)).filter(|unit| unit.row.is_active())?;
        let host = WorldHost { view: View::new(world, setup, self.frame), snapshot, outsider: None };
        let (scene, meter) = (host.scene(), Meter::default());
        let mut seeker = Seeker::new(&scene, &meter, &entry.plan, slot.outlook(), unit, row);
        if let Some(attacker) = selector.last_attacker() {
            seeker.attacker = snapshot.row_or_none(attacker);
        }
        Some(act(&Pilot { finder: self.finder, rules: &entry.player, seeker, slot }))
    }
}

/// Whether the entity exists, and fog does not hide it from `side`.
fn shows(finder: Finder<'_>, entity: Entity, side: Side) -> bool {
    let entity = finder.world.entity(entity);
    entity.is_ok_and(|entity| entity.get::<&SeenBy>().is_none_or(|seen_by| side.sees(seen_by.0)))
}

/// The corners of a box that the body of everything within `reach` of `unit`, placed at `origin`, touches.
pub(super) fn box_within(metric: Metric, unit: Unit<'_>, origin: Vec3, reach: f32) -> (Vec3, Vec3) {
    metric.box_around(origin, reach + if metric.edge_to_edge { unit.body().extent() } else { 0.0 })
}

impl<'a> Pilot<'a> {
    /// The same view by a plan for locking, to which the weapon's range is nothing.
    pub fn seeker_by(&self, plan: &'a Plan) -> Seeker<'a> {
        Seeker { plan, weapon_range: f32::INFINITY, ..self.seeker }
    }

    /// `target`, if it may be locked or reported at some distance.
    pub fn recognise(&self, target: Entity) -> Result<Candidate<'a>, LockReason> {
        if !shows(self.finder, target, self.seeker.unit.row.side) {
            return Err(LockReason::Gone);
        }
        let row = self.finder.snapshot.row_of(target).ok_or(LockReason::Untargetable)?;
        // A reticle moves the search, but not the character that limits are measured from.
        let candidate = Seeker { origin: self.seeker.unit.row.position, ..self.seeker }.candidate(row);
        self.seeker.recognise(&candidate, self.seeker.wanted).map_err(LockReason::of)?;
        Ok(candidate)
    }

    /// Which aim point of `target` the slot aims at.
    pub fn aim_at(&self, target: Entity) -> u8 {
        if self.slot.target == Some(target) { self.slot.aim } else { 0 }
    }

    /// Whether any aim point can be seen.
    pub fn sees(&self, candidate: Candidate<'_>, sight: Sight) -> bool {
        let mut aims = candidate.at_each_aim();
        aims.any(|candidate| self.seeker.sees(&candidate, sight.from_camera, sight.channel))
    }

    /// Whom a press would lock.
    pub fn best_to_lock(&self) -> Option<Entity> {
        let best = |seeker: &Seeker<'_>| {
            self.finder.best_for(seeker, &|_| false).map(|choice| self.finder.snapshot.entity(choice.row))
        };
        match &self.rules.pressing {
            Some(plan) => best(&self.seeker_by(plan)),
            None => self.held_soft_target().or_else(|| best(&self.seeker)),
        }
    }

    /// On demand, the last pick may be of any age, so it is not trusted.
    fn held_soft_target(&self) -> Option<Entity> {
        let target =
            self.slot.target.filter(|_| !self.seeker.plan.on_demand && self.slot.demand != Demand::Pick)?;
        let row = self.finder.snapshot.row_of(target)?;
        self.seeker.judge(row, Occasion::Holding, &Rank::NOTHING).is_ok().then_some(target)
    }
}

impl Candidate<'_> {
    pub(super) fn at_each_aim(self) -> impl Iterator<Item = Self> {
        (0..self.unit.details.aims.as_aims().len()).map(move |aim| Self { aim: aim as u8, ..self })
    }
}
