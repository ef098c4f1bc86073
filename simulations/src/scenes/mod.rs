//! Synthetic crowds for tests and benchmarks.
//!
//! Scenes use [`Up::Z`]. Every unit is a selector and a target, has a random health, and walks on its
//! own heading inside a pen, so the density stays steady. The same arguments always give the same scene.

mod games;
mod ground;
mod pen;
mod players;
mod scoring;
mod shape;
#[cfg(test)]
mod tests;

use std::hash::{Hash, Hasher};
use std::time::Duration;

use swarmlock::hecs::{Entity, EntityBuilder, World};
use swarmlock::{Checksum, Health, Pose, Profile, ProfileId, Selector, Targetable, Targeting, Team, Up};

use self::ground::Ground;
use self::pen::{Pen, Walk};
pub use self::scoring::{Scoring, Threat};
pub use self::shape::Shape;
use crate::random::{Random, Stream};

/// How far units look, unless their shape says otherwise.
pub const RADIUS: f32 = 20.0;

/// Twenty ticks a second.
pub const TICK: Duration = Duration::from_millis(50);

/// A crowd, ready to update.
pub struct Scene {
    /// The units.
    pub world: World,
    /// It holds their profiles.
    pub targeting: Targeting,
    shape: Shape,
    ground: Ground,
    /// In the order of spawning, which says nothing about where they stand.
    units: Vec<Entity>,
    profiles: Vec<ProfileId>,
    random: Random,
}

impl Scene {
    /// A crowd that picks anew at every tick, with no margin.
    pub fn new(shape: Shape, scoring: Scoring, units: usize) -> Self {
        Self::with_profile(shape, scoring, units, |profile| profile)
    }

    /// As [`new`](Self::new), with a change to every profile.
    ///
    /// # Panics
    /// The changed profile is not valid.
    pub fn with_profile(
        shape: Shape,
        scoring: Scoring,
        units: usize,
        change: impl Fn(Profile) -> Profile,
    ) -> Self {
        Self::on_ground(shape, scoring, units, Ground::default(), change)
    }

    fn on_ground(
        shape: Shape,
        scoring: Scoring,
        units: usize,
        ground: Ground,
        change: impl Fn(Profile) -> Profile,
    ) -> Self {
        let mut targeting = Targeting::new(Up::Z);
        targeting.set_sight_grid(ground.sight().cloned());
        scoring.register(&mut targeting);
        let add = |(number, radius)| {
            let profile = change(scoring.profile(radius));
            targeting.add_profile(&format!("profile {number}"), profile).expect("the profile is valid")
        };
        let profiles = shape.radii(units).into_iter().enumerate().map(add).collect();
        let random = Random::new(1, Stream::Scenes);
        let mut scene =
            Self { world: World::new(), targeting, shape, ground, units: Vec::new(), profiles, random };
        scene.units = (0..units).map(|number| scene.spawn(number, units)).collect();
        scene
    }

    fn spawn(&mut self, number: usize, units: usize) -> Entity {
        let (team, pen) = self.shape.place(number, units);
        // Halved, so that both teams get every profile.
        let profile = self.profiles[number / 2 % self.profiles.len()];
        self.spawn_in(pen, team, profile)
    }

    fn spawn_in(&mut self, pen: Pen, team: Option<u8>, profile: ProfileId) -> Entity {
        let pen = self.ground.bounds().unwrap_or(pen);
        let position = loop {
            if let Some(position) = self.ground.stand_at(pen.random_point(&mut self.random)) {
                break position;
            }
        };
        let walk = Walk::random(pen, &mut self.random);
        let mut unit = EntityBuilder::new();
        unit.add_bundle((
            Pose::at(position).facing_2d(walk.heading),
            Health::new(1.0 + 99.0 * self.random.fraction(), 100.0),
            Threat(self.random.fraction()),
            Targetable::default(),
            Selector::new(profile),
            walk,
        ));
        if let Some(team) = team {
            unit.add(Team(team));
        }
        if self.shape == Shape::Churn {
            add_markers(&mut unit, (self.random.fraction() * 30.0) as usize);
        }
        self.world.spawn(unit.build())
    }

    /// The units, in an order that is the same in every run.
    pub fn units(&self) -> &[Entity] {
        &self.units
    }

    /// Plays the game's part of a tick: everyone takes a step, the dead rise, fog shifts and players steer.
    pub fn advance(&mut self) {
        for (pose, walk) in self.world.query_mut::<(&mut Pose, &mut Walk)>() {
            match self.ground.stand_at(walk.step(pose.position.truncate())) {
                Some(position) => pose.position = position,
                None => walk.heading = -walk.heading,
            }
            pose.facing = walk.heading.extend(0.0);
        }
        self.raise_the_dead();
        self.shift_fog();
        self.steer_players();
        if self.shape == Shape::Churn {
            self.replace_one_in_a_hundred();
        }
    }

    fn replace_one_in_a_hundred(&mut self) {
        let units = self.units.len();
        for number in ((self.random.fraction() * 100.0) as usize..units).step_by(100) {
            self.world.despawn(self.units[number]).expect("only the scene despawns its units");
            self.units[number] = self.spawn(number, units);
        }
    }

    /// Plays the library's part of a tick.
    pub fn update(&mut self) {
        self.targeting.update(&mut self.world, TICK);
    }

    /// Ends every claim, so that all compete for a new one.
    pub fn release_claims(&mut self) {
        self.world.query_mut::<&mut Selector>().into_iter().for_each(|selector| selector.release_claim());
    }

    /// Makes every selector as new: it has no target and no claim.
    pub fn forget_targets(&mut self) {
        for selector in self.world.query_mut::<&mut Selector>() {
            *selector = Selector::new(selector.profile());
        }
    }

    /// Of every unit's target.
    pub fn checksum(&self) -> u64 {
        let selectors = self.world.view::<&Selector>();
        let mut checksum = Checksum::new();
        for unit in &self.units {
            selectors.get(*unit).and_then(|selector| selector.target()).map(Entity::id).hash(&mut checksum);
        }
        checksum.finish()
    }
}

/// Puts a unit in one of 32 archetypes.
fn add_markers(unit: &mut EntityBuilder, archetype: usize) {
    struct Marker<const BIT: usize>;
    fn add<const BIT: usize>(unit: &mut EntityBuilder, archetype: usize) {
        if archetype >> BIT & 1 == 1 {
            unit.add(Marker::<BIT>);
        }
    }
    [add::<0>, add::<1>, add::<2>, add::<3>, add::<4>].iter().for_each(|add| add(unit, archetype));
}
