//! A game's own policy, occluder and resource, which note each time that the gate turns to them.

use std::sync::{Arc, Mutex};

use swarmlock::glam::Vec3;
use swarmlock::hecs::Entity;
use swarmlock::{CustomAttribute, CustomGate, Occluder, Ray, Tags, Verdict, View};

/// A wall stands along this x. Units stand on whole numbers.
pub const WALL_X: f32 = 4.5;
pub const SLIVER: f32 = 15.0;
/// Nothing may be cast at the ground on or below this y.
pub const HOLY_Y: f32 = -4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    Policy(Entity, Entity),
    Point(Entity),
    Sight(Entity, Entity),
    Purse(Entity),
}

/// Component: gold.
#[derive(Clone, Copy)]
pub struct Purse(pub f32);

#[derive(Clone, Default)]
pub struct Probe(Arc<Mutex<Vec<Touch>>>);

impl Probe {
    fn note(&self, touch: Touch) {
        self.0.lock().expect("no holder panics").push(touch);
    }

    pub fn take(&self) -> Vec<Touch> {
        std::mem::take(&mut self.0.lock().expect("no holder panics"))
    }
}

impl CustomGate for Probe {
    fn check(&self, source: Entity, target: Entity, view: &View<'_>) -> Verdict {
        self.note(Touch::Policy(source, target));
        if view.get::<Tags>(target).is_some_and(|tags| tags.contains("warded")) {
            Verdict::DenyBecause("warded")
        } else if view.health(target).is_some_and(|health| health.current <= SLIVER) {
            Verdict::Deny
        } else {
            Verdict::Allow
        }
    }

    fn check_point(&self, source: Entity, point: Vec3, _: &View<'_>) -> Verdict {
        self.note(Touch::Point(source));
        if point.y > HOLY_Y { Verdict::Allow } else { Verdict::Deny }
    }
}

impl Occluder for Probe {
    fn blocks(&self, ray: &Ray, _: &View<'_>) -> bool {
        if let (Some(source), Some(target)) = (ray.source, ray.target) {
            self.note(Touch::Sight(source, target));
        }
        (ray.from.x < WALL_X) != (ray.to.x < WALL_X)
    }
}

impl CustomAttribute for Probe {
    type Store = Purse;

    fn get(&self, purse: &Purse) -> f32 {
        purse.0
    }

    fn set(&self, purse: &mut Purse, amount: f32) {
        purse.0 = amount;
    }

    fn holder(&self, entity: Entity, _: &View<'_>) -> Option<Entity> {
        self.note(Touch::Purse(entity));
        Some(entity)
    }
}
