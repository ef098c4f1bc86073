//! A small 2D game to stage examples in. Selectors are of team 0, and enemies of team 1.

use std::time::Duration;

use swarmlock::hecs::{Component, DynamicBundle, Entity, World};
use swarmlock::*;

pub const TICK: Duration = Duration::from_millis(100);

pub struct Game {
    pub world: World,
    pub targeting: Targeting,
    profiles: usize,
}

impl Game {
    pub fn new() -> Self {
        Self { world: World::new(), targeting: Targeting::new(Up::Z), profiles: 0 }
    }

    /// A game with one selector at the origin, facing +x.
    pub fn with(profile: Profile) -> (Self, Entity) {
        let mut game = Self::new();
        let selector = game.selector(profile, [0.0, 0.0]);
        (game, selector)
    }

    pub fn profile(&mut self, profile: Profile) -> ProfileId {
        self.profiles += 1;
        self.targeting.add_profile(&format!("profile {}", self.profiles), profile).unwrap()
    }

    pub fn selector(&mut self, profile: Profile, at: [f32; 2]) -> Entity {
        let profile = self.profile(profile);
        self.world.spawn((Pose::at_2d(at), Team(0), Selector::new(profile)))
    }

    pub fn enemy(&mut self, at: [f32; 2]) -> Entity {
        self.enemy_with(at, ())
    }

    pub fn enemy_with(&mut self, at: [f32; 2], more: impl DynamicBundle) -> Entity {
        let enemy = self.world.spawn((Pose::at_2d(at), Team(1), Targetable::default()));
        self.world.insert(enemy, more).unwrap();
        enemy
    }

    pub fn set(&mut self, entity: Entity, component: impl Component) {
        self.world.insert_one(entity, component).unwrap();
    }

    pub fn place(&mut self, entity: Entity, at: [f32; 2]) {
        self.set(entity, Pose::at_2d(at));
    }

    pub fn slots(&mut self, selector: Entity) -> &mut Selector {
        self.world.query_one_mut::<&mut Selector>(selector).unwrap()
    }

    pub fn target(&self, selector: Entity) -> Option<Entity> {
        self.world.get::<&Selector>(selector).unwrap().target()
    }

    pub fn tick(&mut self) {
        self.targeting.update(&mut self.world, TICK);
    }

    /// The selector's target after one more tick.
    pub fn pick(&mut self, selector: Entity) -> Option<Entity> {
        self.tick();
        self.target(selector)
    }

    pub fn changes(&self) -> Vec<Change> {
        self.targeting.events().iter().map(|event| event.change).collect()
    }

    /// Lays a grid of unit cells from -32 to 32, with walls whose low corners are given.
    pub fn walls(&mut self, corners: impl IntoIterator<Item = [i32; 2]>) {
        let mut grid = SightGrid::new(64, 64, 1.0, [-32.0, -32.0]).unwrap();
        for [x, y] in corners {
            grid.set_blocked((x + 32) as u32, (y + 32) as u32, true).unwrap();
        }
        self.targeting.set_sight_grid(grid);
    }
}

pub fn entities(found: &[Found]) -> Vec<Entity> {
    found.iter().map(|found| found.entity).collect()
}

pub fn on_threads<T: Send>(threads: usize, run: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(run)
}
