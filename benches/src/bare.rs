//! The least that any update must do.

use std::hint::black_box;

use swarmlock::hecs::{Entity, World};
use swarmlock::{Health, Pose, Selector, Targetable, Team};

/// Copies out the components that an update reads, and writes to every selector. It picks nothing.
#[derive(Default)]
pub struct Bare(Vec<(Entity, Pose, Health, Team, Targetable, Option<Entity>)>);

impl Bare {
    pub fn read_and_write(&mut self, world: &mut World) {
        let units = world.query_mut::<(Entity, &Pose, &Health, &Team, &Targetable, &Selector)>();
        self.0.clear();
        self.0.extend(units.into_iter().map(|(entity, pose, health, team, targetable, selector)| {
            (entity, *pose, *health, *team, *targetable, selector.target())
        }));
        // Only the library can write a target, so another field of the same component stands in.
        for (selector, row) in world.query_mut::<&mut Selector>().into_iter().zip(black_box(&self.0)) {
            selector.set_ready(row.2.is_alive());
        }
    }
}
