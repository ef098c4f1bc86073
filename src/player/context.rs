//! One player's view of the snapshot, and the questions that locks and flicks ask of it.

use hecs::Entity;

use super::event::LockReason;
use crate::query::Finder;
use crate::rules::{Plan, PlayerPlan, Sight};
use crate::scoring::{Candidate, Occasion, Pick, Seeker, WorkCounter, judge, policies};
use crate::select::{Demand, Selector, Slot};
use crate::world::{Frame, is_visible};

#[derive(Clone, Copy)]
pub(crate) struct PlayerInputs<'a> {
    pub finder: Finder<'a>,
    pub frame: Frame<'a>,
}

pub(super) struct PlayerContext<'a> {
    pub finder: Finder<'a>,
    pub rules: &'a PlayerPlan,
    /// By the slot's own profile.
    pub seeker: Seeker<'a>,
    slot: &'a Slot,
}

impl PlayerInputs<'_> {
    /// Calls `act` with the view from a slot. `None` if the entity is down or has no such slot.
    ///
    /// It holds only shared borrows of the world, which the game's own policies may be reading too.
    pub(super) fn with_player<T>(
        &self,
        entity: Entity,
        slot: usize,
        act: impl FnOnce(&PlayerContext<'_>) -> T,
    ) -> Option<T> {
        let Finder { world, rulebook, snapshot, .. } = self.finder;
        let selector = world.get::<&Selector>(entity).ok()?;
        let slot = selector.slot(slot).filter(|slot| slot.is_valid())?;
        let (entry, row) = (rulebook.profiles.get(slot.profile.0)?, snapshot.row_of(entity)?);
        if !snapshot.crowd.table.rows[row as usize].is_active() {
            return None;
        }
        let host = self.finder.host(self.frame, None);
        let (scene, counter) = (host.scene(), WorkCounter::default());
        let mut seeker = Seeker::of_row(&scene, &counter, &entry.plan, row);
        seeker.apply(slot.overrides());
        seeker.attacker = snapshot.row_or_none(selector.last_attacker());
        Some(act(&PlayerContext { finder: self.finder, rules: &entry.player, seeker, slot }))
    }
}

impl<'a> PlayerContext<'a> {
    /// The same view by a plan for locking, to which the weapon's range is nothing.
    pub fn seeker_by(&self, plan: &'a Plan) -> Seeker<'a> {
        Seeker { plan, weapon_range: f32::INFINITY, ..self.seeker }
    }

    /// `target`, if it may be locked or reported at some distance.
    pub fn recognise(&self, target: Entity) -> Result<Candidate<'a>, LockReason> {
        if !is_visible(self.finder.world, target, self.seeker.side) {
            return Err(LockReason::Gone);
        }
        let row = self.finder.snapshot.row_of(target).ok_or(LockReason::Untargetable)?;
        // A reticle moves the search, but not the character that limits are measured from.
        let candidate = Candidate::new(&Seeker { origin: self.seeker.position(), ..self.seeker }, row);
        judge::recognise(&self.seeker, &candidate, self.seeker.wanted).map_err(LockReason::of)?;
        Ok(candidate)
    }

    pub fn aim_at(&self, target: Entity) -> u8 {
        if self.slot.target == Some(target) { self.slot.aim } else { 0 }
    }

    pub fn kept_aim(&self, candidate: &Candidate<'_>) -> Option<u8> {
        let extras = self.slot.extras();
        extras.lock_aim.0.filter(|aim| {
            extras.lock == Some(self.finder.snapshot.entity(candidate.row)) && candidate.has_aim(*aim)
        })
    }

    pub fn sees(&self, candidate: Candidate<'_>, sight: Sight) -> bool {
        let mut aims = candidate.at_each_aim();
        aims.any(|candidate| policies::sees(&self.seeker, &candidate, sight.from_camera, sight.channel))
    }

    pub fn best_to_lock(&self) -> Option<Entity> {
        let best = |seeker: Seeker<'_>| {
            self.finder.best_for(seeker, &|_| false).map(|choice| self.finder.snapshot.entity(choice.row))
        };
        match &self.rules.pressing {
            Some(plan) => best(self.seeker_by(plan)),
            None => self.held_soft_target().or_else(|| best(self.seeker)),
        }
    }

    /// On demand, the last pick may be of any age, so it is not trusted.
    fn held_soft_target(&self) -> Option<Entity> {
        let target =
            self.slot.target.filter(|_| !self.seeker.plan.on_demand && self.slot.demand != Demand::Pick)?;
        let row = self.finder.snapshot.row_of(target)?;
        judge::judge(&self.seeker, row, Occasion::Holding, &Pick::NONE).is_ok().then_some(target)
    }
}
