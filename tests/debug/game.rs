//! A small game on the ground plane, in which team 1 looks for team 2.

use std::time::Duration;

use swarmlock::hecs::{DynamicBundle, Entity, World};
use swarmlock::*;

pub const TICK: Duration = Duration::from_millis(50);

pub struct Game {
    pub world: World,
    pub targeting: Targeting,
}

impl Game {
    pub fn new() -> Self {
        Self { world: World::new(), targeting: Targeting::new(Up::Z) }
    }

    /// With a selector at the origin that faces +x, and whose profile is named `hero`.
    pub fn with_hero(profile: Profile) -> (Self, Entity) {
        let mut game = Self::new();
        let hero = game.hero(profile);
        (game, hero)
    }

    pub fn hero(&mut self, profile: Profile) -> Entity {
        let profile = self.targeting.add_profile("hero", profile).unwrap();
        self.world.spawn((Pose::at([0.0; 3]), Team(1), Selector::new(profile)))
    }

    pub fn enemy(&mut self, x: f32, y: f32) -> Entity {
        self.enemy_with(x, y, ())
    }

    pub fn enemy_with(&mut self, x: f32, y: f32, more: impl DynamicBundle) -> Entity {
        let enemy = self.world.spawn((Pose::at([x, y, 0.0]), Team(2), Targetable::default()));
        self.world.insert(enemy, more).unwrap();
        enemy
    }

    /// Blocks the cell of side 1 that starts here.
    pub fn wall(&mut self, x: f32, y: f32) {
        let mut grid = SightGrid::new(1, 1, 1.0, [x, y]).unwrap();
        grid.set_blocked(0, 0, true).unwrap();
        self.targeting.set_sight_grid(grid);
    }

    pub fn place(&mut self, entity: Entity, x: f32, y: f32) {
        self.world.get::<&mut Pose>(entity).unwrap().position = [x, y, 0.0].into();
    }

    pub fn steer(&mut self, entity: Entity, steer: impl FnOnce(&mut Selector)) {
        steer(&mut self.world.get::<&mut Selector>(entity).unwrap());
    }

    pub fn update(&mut self) {
        self.targeting.update(&mut self.world, TICK);
    }

    /// Updates, and explains the first slot.
    pub fn explain(&mut self, entity: Entity) -> Explanation {
        self.update();
        self.targeting.explain(&self.world, entity, 0)
    }
}
