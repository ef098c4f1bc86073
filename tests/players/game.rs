//! A hero at the origin who looks along -z, with +x to the right of the screen.

use std::time::Duration;

use rand::Rng;
use rand_pcg::Pcg32;
use swarmlock::glam::Vec3;
use swarmlock::hecs::{Component, Entity, World};
use swarmlock::*;

pub const TICK: Duration = Duration::from_millis(100);
pub const HERO: ProfileId = ProfileId::of("hero");

/// The point on the ground that lies `degrees` to the right of straight ahead.
pub fn at(degrees: f32, distance: f32) -> Vec3 {
    let (sin, cos) = libm::sincosf(degrees * (std::f32::consts::PI / 180.0));
    Vec3::new(sin, 0.0, -cos) * distance
}

/// The stick that points `degrees` to the right of straight ahead.
pub fn stick(degrees: f32) -> [f32; 2] {
    libm::sincosf(degrees * (std::f32::consts::PI / 180.0)).into()
}

pub fn camera(position: impl Into<[f32; 3]>, forward: impl Into<[f32; 3]>) -> Viewpoint {
    Viewpoint::new().camera(Camera::new(position, forward, Vec3::Y))
}

pub fn ahead() -> Viewpoint {
    camera(Vec3::ZERO, Vec3::NEG_Z)
}

pub fn between(dice: &mut Pcg32, low: f32, high: f32) -> f32 {
    low + (high - low) * (dice.next_u32() >> 8) as f32 / (1 << 24) as f32
}

#[track_caller]
pub fn assert_near(found: Option<f32>, expected: f32) {
    assert!(found.is_some_and(|found| (found - expected).abs() < 1e-3), "{found:?} is not {expected}");
}

/// Component: every ray to this entity is blocked.
pub struct Walled;

pub struct Blocks<F>(pub F);

impl<F: Fn(&Ray, &View<'_>) -> bool + Sync> Occluder for Blocks<F> {
    fn blocks(&self, ray: &Ray, view: &View<'_>) -> bool {
        self.0(ray, view)
    }
}

pub struct Game {
    pub world: World,
    pub targeting: Targeting,
    pub hero: Entity,
}

impl Game {
    pub fn new(profile: Profile) -> Self {
        let mut game = Self { world: World::new(), targeting: Targeting::new(Up::Y), hero: Entity::DANGLING };
        game.targeting.add_profile("hero", profile).unwrap();
        game.targeting.set_verify(true);
        game.block(|ray, view| view.get::<Walled>(ray.target.unwrap()).is_some());
        game.hero = game.join(1);
        game
    }

    /// Adds a player at the origin.
    pub fn join(&mut self, team: u8) -> Entity {
        let mut selector = Selector::new(HERO);
        selector.set_viewpoint(ahead());
        let pose = Pose::at(Vec3::ZERO).facing(Vec3::NEG_Z);
        self.world.spawn((pose, Team(team), Targetable(true), selector, Player::new(), Engaged::new()))
    }

    pub fn enemy(&mut self, position: impl Into<[f32; 3]>) -> Entity {
        self.world.spawn((Pose::at(position), Team(2), Targetable(true), Health::full(10.0)))
    }

    pub fn block(&mut self, blocks: impl Fn(&Ray, &View<'_>) -> bool + Send + Sync + 'static) {
        self.targeting.set_occluder(Blocks(blocks));
    }

    pub fn set(&mut self, entity: Entity, component: impl Component) {
        self.world.insert_one(entity, component).unwrap();
    }

    pub fn player_of(&mut self, entity: Entity) -> &mut Player {
        self.world.query_one_mut::<&mut Player>(entity).unwrap()
    }

    pub fn player(&mut self) -> &mut Player {
        self.player_of(self.hero)
    }

    pub fn selector(&mut self) -> &mut Selector {
        self.world.query_one_mut::<&mut Selector>(self.hero).unwrap()
    }

    pub fn look(&mut self, viewpoint: Viewpoint) {
        self.selector().set_viewpoint(viewpoint);
    }

    /// Updates, and returns what happened to the hero.
    pub fn tick(&mut self) -> Vec<PlayerChange> {
        self.targeting.update(&mut self.world, TICK);
        assert_eq!(self.targeting.counters().mismatches, 0);
        self.changes_of(self.hero)
    }

    pub fn changes_of(&self, entity: Entity) -> Vec<PlayerChange> {
        let events = self.targeting.player_events().iter();
        events.filter(|event| event.selector == entity).map(|event| event.change).collect()
    }

    #[track_caller]
    pub fn quiet_for(&mut self, ticks: usize) {
        for tick in 0..ticks {
            assert_eq!(self.tick(), [], "at tick {tick}");
        }
    }

    pub fn target(&mut self) -> Option<Entity> {
        self.tick();
        self.selector().target()
    }

    pub fn pick(&mut self) -> Option<Entity> {
        self.selector().request_pick();
        self.target()
    }

    pub fn press(&mut self) -> Vec<PlayerChange> {
        self.player().press_lock();
        self.tick()
    }

    pub fn lock_on(&mut self, target: Entity) -> Vec<PlayerChange> {
        self.player().lock_on(target);
        self.tick()
    }

    /// Spawns an enemy, and locks it.
    pub fn locked_enemy(&mut self, position: impl Into<[f32; 3]>) -> Entity {
        let enemy = self.enemy(position);
        assert_eq!(self.lock_on(enemy), [PlayerChange::Locked(enemy)]);
        enemy
    }

    /// The hero's score for `target`, or `None` if that is no candidate.
    pub fn score(&mut self, target: Entity) -> Option<f32> {
        self.targeting.refresh(&self.world);
        let found = self.targeting.evaluate(&self.world, &TargetQuery::by_slot(self.hero, 0), target);
        found.map(|found| found.score)
    }

    pub fn score_at(&mut self, position: impl Into<[f32; 3]>) -> Option<f32> {
        let enemy = self.enemy(position);
        let score = self.score(enemy);
        self.world.despawn(enemy).unwrap();
        score
    }
}

pub fn base_profile() -> Profile {
    Profile::within(20.0)
}

pub fn judging(policy: impl Into<Policy>) -> Game {
    Game::new(base_profile().policy(policy))
}

/// Spoils a target in one way.
pub type Spoiler = fn(&mut Game, Entity);

/// Each way in which an enemy stops being a target, and the reason that is given for it.
pub const SPOILERS: [(Spoiler, LockReason); 8] = [
    (|game, enemy| game.set(enemy, Health::new(0.0, 10.0)), LockReason::Died),
    (|game, enemy| game.world.despawn(enemy).unwrap(), LockReason::Gone),
    (|game, enemy| game.set(enemy, SeenBy::teams([Team(2)])), LockReason::Gone),
    (|game, enemy| game.set(enemy, Targetable(false)), LockReason::Untargetable),
    (|game, enemy| _ = game.world.remove_one::<Targetable>(enemy), LockReason::Untargetable),
    (
        |game, enemy| game.world.exchange_one::<Targetable, _>(enemy, SeenBy(0)).map(drop).unwrap(),
        LockReason::Gone,
    ),
    (|game, enemy| game.set(enemy, Pose::at(Vec3::NAN)), LockReason::Untargetable),
    (|game, enemy| game.set(enemy, Team(1)), LockReason::WrongTeam),
];
