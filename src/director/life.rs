//! Damage, expiry, deactivation and destruction.

use hecs::{EntityRef, World};

use super::report::{DamageCause, DirectorReport, TargetDamage};
use super::response::IMMUNE;
use super::roster::Target;
use super::settings::TargetTrigger;
use super::state::Books;
use crate::space::range::Body;
use crate::world::components::{Key, Tags};
use crate::world::setup::Setup;

impl Target {
    /// Reads what the world says of it now.
    pub fn refresh(&mut self, entity: EntityRef<'_>, setup: &Setup) {
        if let Some(pose) = setup.adapters.pose.read(entity).filter(|pose| pose.position.is_finite()) {
            self.sphere.centre = pose.position;
        }
        if let Some(body) = entity.get::<&Body>().filter(|body| body.is_valid()) {
            self.sphere.radius = body.extent();
        }
        if let Some(health) =
            setup.adapters.health.read(entity).filter(|health| health.current < f32::INFINITY)
        {
            self.health = health.current.max(0.0) + 0.0;
        }
    }

    /// Reads it back too, so that a health type that rounds does not seem to have been hit afterwards.
    pub fn set_health(&mut self, world: &mut World, setup: &Setup, health: f32) {
        setup.adapters.health.write(world, self.entity, health);
        self.health = health;
        if let Ok(entity) = world.entity(self.entity) {
            self.refresh(entity, setup);
        }
    }
}

impl Books {
    /// Brings the books up to date with the world, and ends what has run its course.
    pub fn settle(&mut self, world: &mut World, setup: &Setup) -> DirectorReport {
        let mut report = DirectorReport::default();
        let mut ended = Vec::new();
        for index in 0..self.roster.targets.len() {
            if !self.settle_one(world, setup, index, &mut report) {
                ended.push(index);
            }
        }
        self.roster.remove(&ended);
        self.roster.forget_old(&self.settings.recent, self.clock.now());
        report
    }

    /// Returns whether the target is still there.
    fn settle_one(
        &mut self,
        world: &mut World,
        setup: &Setup,
        index: usize,
        report: &mut DirectorReport,
    ) -> bool {
        let key = self.key(self.roster.targets[index].serial);
        let (now, lifespan) = (self.clock.now(), self.lifespan());
        let target = &mut self.roster.targets[index];
        // Handles repeat after `World::clear`, and a stranger must not be taken for a target.
        let entity = world.entity(target.entity).ok();
        let Some(entity) = entity.filter(|entity| entity.get::<&Key>().is_some_and(|own| *own == key)) else {
            report.gone.push(target.entity);
            return false;
        };

        let before = target.health;
        target.refresh(entity, setup);
        if target.health < before {
            if entity.get::<&Tags>().is_some_and(|tags| tags.contains(IMMUNE)) {
                target.set_health(world, setup, before);
            } else if !self.suffer(world, setup, index, before, DamageCause::Player, report) {
                return false;
            }
        }

        let target = &mut self.roster.targets[index];
        let Some((activity, lifespan)) = target.activity.as_mut().zip(lifespan) else { return true };
        let end = activity.lifespan_start.after(lifespan);
        if !now.has_reached(end) {
            return true;
        }
        // One that stays active lives again, in step with its last life unless a whole one has been skipped.
        activity.lifespan_start = if now.has_reached(end.after(lifespan)) { now } else { end };
        let before = target.health;
        target.set_health(
            world,
            setup,
            (before - self.settings.target.expiry_damage.unwrap_or(before)).max(0.0),
        );
        self.suffer(world, setup, index, before, DamageCause::Expiry, report)
    }

    /// Deals with a loss of health that has already happened. Returns whether the target survives it.
    fn suffer(
        &mut self,
        world: &mut World,
        setup: &Setup,
        index: usize,
        health_before: f32,
        cause: DamageCause,
        report: &mut DirectorReport,
    ) -> bool {
        let is_hit = cause == DamageCause::Player;
        self.score(Some(index), is_hit);

        let Target { entity, serial, area, sphere, health, since, activity, .. } = self.roster.targets[index];
        let any_of = |triggers: &[TargetTrigger], deactivated: bool| {
            triggers.iter().any(|trigger| match trigger {
                TargetTrigger::Hit => is_hit,
                TargetTrigger::Expiry => !is_hit,
                TargetTrigger::ZeroHealth => health <= 0.0,
                TargetTrigger::Deactivation => deactivated,
            })
        };
        let rule = &self.settings.deactivation;
        let deactivated = activity.is_some_and(|activity| {
            any_of(&rule.on, false) || rule.health_lost.is_some_and(|lost| health <= activity.health - lost)
        });
        let destroyed = any_of(&self.settings.destruction.on, deactivated);
        let now = self.clock.now();
        report.damage.push(TargetDamage {
            target: entity,
            key: self.key(serial),
            area,
            position: sphere.centre,
            health,
            amount: health_before - health,
            cause,
            time_alive: is_hit.then(|| now.since(since).to_duration()),
            deactivated: deactivated || (destroyed && activity.is_some()),
            destroyed,
        });

        if deactivated || destroyed {
            self.roster.remember(index, now);
            self.roster.targets[index].activity = None;
        }
        if destroyed {
            _ = world.despawn(entity);
        } else if deactivated {
            self.respond(world, setup, index, false);
        }
        !destroyed
    }

    /// Counts a hit or a miss toward the streak and, if it was at a target, toward its area and the learner.
    pub fn score(&mut self, index: Option<usize>, is_hit: bool) {
        let penalty = self.settings.difficulty.miss_penalty.unwrap_or(u32::MAX);
        self.streak =
            if is_hit { self.streak.saturating_add(1) } else { self.streak.saturating_sub(penalty) };

        let Some(index) = index else { return };
        let target = &mut self.roster.targets[index];
        let tally = self.roster.tallies.entry(target.area).or_default();
        let count = if is_hit { &mut tally.hits } else { &mut tally.misses };
        *count = count.saturating_add(1);

        // Only the first outcome of an activation teaches, or a tough target would count as many easy ones.
        let (area, followed) =
            (target.area, target.activity.as_mut().and_then(|activity| activity.followed.take()));
        if let Some((followed, regions)) = followed.zip(self.regions())
            && let Some((table, learning)) = self.table.as_mut().zip(self.settings.learner)
        {
            table.learn(&learning, [regions.of(followed), regions.of(area)], !is_hit);
        }
    }
}
