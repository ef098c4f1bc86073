//! Synthetic crowds for tests and benchmarks.
//!
//! A scene is flat, with [`Up::Z`]. Every unit is a selector and a target, has a random health, and walks on its
//! own heading inside a pen, so the density stays steady. The same arguments always give the same scene.

mod pen;
mod scoring;
mod shape;

use std::hash::{Hash, Hasher};
use std::time::Duration;

use swarmlock::hecs::{Entity, EntityBuilder, World};
use swarmlock::{Checksum, Health, Pose, Profile, ProfileId, Selector, Targetable, Targeting, Team, Up};

use self::pen::Walk;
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
        let mut targeting = Targeting::new(Up::Z);
        scoring.register(&mut targeting);
        let add = |(number, radius)| {
            let profile = change(scoring.profile(radius));
            targeting.add_profile(&format!("profile {number}"), profile).expect("the profile is valid")
        };
        let profiles = shape.radii(units).into_iter().enumerate().map(add).collect();
        let random = Random::new(1, Stream::Scenes);
        let mut scene = Self { world: World::new(), targeting, shape, units: Vec::new(), profiles, random };
        scene.units = (0..units).map(|number| scene.spawn(number, units)).collect();
        scene
    }

    fn spawn(&mut self, number: usize, units: usize) -> Entity {
        let (team, pen) = self.shape.place(number, units);
        let position = pen.random_point(&mut self.random);
        let walk = Walk::random(pen, &mut self.random);
        // Halved, so that both teams get every profile.
        let profile = self.profiles[number / 2 % self.profiles.len()];
        let mut unit = EntityBuilder::new();
        unit.add_bundle((
            Pose::at_2d(position).facing_2d(walk.heading),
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

    /// Plays the game's part of a tick: everyone takes a step.
    pub fn advance(&mut self) {
        for (pose, walk) in self.world.query_mut::<(&mut Pose, &mut Walk)>() {
            let position = walk.step(pose.position.truncate());
            *pose = Pose::at_2d(position).facing_2d(walk.heading);
        }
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
