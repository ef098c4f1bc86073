//! An area cast against the same query, cost and damage done by hand, on one thread.

use std::time::{Duration, Instant};

use swarmlock::hecs::{Entity, World};
use swarmlock::{
    Abilities, Ability, AbilityArea, AbilityId, Area, Attributes, Cast, Effect, Health, Pose, Profile,
    ProfileId, TargetQuery, Targetable, Targeting, Team, Up,
};

/// Zombies stand on a square lattice of this side.
const SIDE: usize = 141;
const CASTS: usize = 200;
const ROUNDS: usize = 41;
/// Health and mana that no run uses up.
const PLENTY: f32 = 1e6;
const STORM: AbilityId = AbilityId::of("storm");
const BLAST: ProfileId = ProfileId::of("blast");

struct Game {
    targeting: Targeting,
    world: World,
    mage: Entity,
    radius: f32,
}

impl Game {
    fn new(radius: f32) -> Self {
        let (mut targeting, mut world) = (Targeting::new(Up::Z), World::new());
        let storm =
            Ability::new().area(AbilityArea::sphere(radius)).cost("mana", 1.0).effect(Effect::damage(1.0));
        targeting.add_ability("storm", storm).unwrap();
        targeting.add_profile("blast", Profile::within(radius)).unwrap();
        for at in 0..SIDE * SIDE {
            let pose = Pose::at_2d([(at % SIDE) as f32, (at / SIDE) as f32]);
            world.spawn((pose, Team(2), Health::full(PLENTY), Targetable::default()));
        }
        let mage = world.spawn((Team(1), Abilities::new([STORM]), Attributes::new([("mana", PLENTY)])));
        Self { targeting, world, mage, radius }
    }

    fn cast(&mut self) {
        points().for_each(|point| self.targeting.submit(Cast::at(self.mage, STORM, point)));
        self.targeting.execute(&mut self.world);
    }

    fn cast_by_hand(&mut self) {
        let (Self { targeting, world, mage, radius }, mut found) = (self, Vec::new());
        for point in points() {
            let attributes = world.query_one_mut::<&mut Attributes>(*mage).unwrap();
            attributes.set("mana", attributes.get("mana").unwrap() - 1.0);
            let query = TargetQuery::at(BLAST, point).team(Team(1)).ignoring_fog();
            targeting.in_area(world, &query, Area::sphere(*radius), &mut found);
            let mut healths = world.view_mut::<&mut Health>();
            for victim in &found {
                let health = healths.get_mut(victim.entity).unwrap();
                health.current = (health.current - 1.0).max(0.0);
            }
        }
    }

    /// The microseconds of one cast. An untimed round comes first, in which either side pays for building the index.
    fn time(&mut self, cast: fn(&mut Self)) -> f64 {
        self.targeting.update(&mut self.world, Duration::from_millis(50));
        cast(self);
        let start = Instant::now();
        cast(self);
        start.elapsed().as_secs_f64() * 1e6 / CASTS as f64
    }
}

fn points() -> impl Iterator<Item = [f32; 3]> {
    (0..CASTS).map(|at| [(at * 37 % SIDE) as f32 + 0.3, (at * 59 % SIDE) as f32 + 0.4, 0.0])
}

fn main() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().unwrap();
    println!("| radius | cast, microseconds | by hand | ratio |\n| --- | --- | --- | --- |");
    pool.install(|| {
        for radius in [1.5, 4.0, 12.0] {
            let (mut ours, mut by_hand) = (Game::new(radius), Game::new(radius));
            let mut rounds = [(); ROUNDS].map(|()| [ours.time(Game::cast), by_hand.time(Game::cast_by_hand)]);
            let [cast, hand] = [0, 1].map(|side| {
                rounds.sort_by(|a, b| a[side].total_cmp(&b[side]));
                rounds[ROUNDS / 2][side]
            });
            let healths = |game: &Game| game.world.query::<&Health>().iter().copied().collect::<Vec<_>>();
            assert!(healths(&ours) == healths(&by_hand), "both must deal the same damage");
            println!("| {radius} | {cast:.2} | {hand:.2} | {:.2} |", cast / hand);
        }
    });
}
