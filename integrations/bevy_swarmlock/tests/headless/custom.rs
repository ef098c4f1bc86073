//! The game's own rules, reading Bevy's components and resources.

use bevy::prelude::*;
use bevy_swarmlock::prelude::*;
use bevy_swarmlock::{Custom, CustomGate, CustomPolicy, Occluder, Outcome, Pair, SightRay, Verdict};

use crate::casts::cast;
use crate::game::{Game, at, near};

#[derive(Component)]
struct Bounty(f32);

struct Richest;

impl CustomPolicy for Richest {
    fn rate(&self, pair: &Pair, world: &World) -> f32 {
        world.get::<Bounty>(pair.target).map_or(0.0, |bounty| bounty.0)
    }
}

impl CustomGate for Richest {
    fn check(&self, _: Entity, target: Entity, world: &World) -> Verdict {
        if world.get::<Bounty>(target).is_some() { Verdict::Allow } else { Verdict::DenyBecause("no bounty") }
    }
}

/// Nothing is seen beyond this x.
#[derive(Resource)]
struct Smoke(f32);

struct InSmoke;

impl Occluder for InSmoke {
    fn blocks(&self, ray: &SightRay, world: &World) -> bool {
        ray.to.x > world.resource::<Smoke>().0
    }
}

fn hunt() -> (Game, Entity, [Entity; 2]) {
    let mut game = Game::new();
    game.targeting().add_custom_policy("bounty", Richest);
    game.targeting().add_profile("hunter", Profile::within(20.0).policy(Custom::named("bounty"))).unwrap();
    let (hunter, orcs) = (game.elf("hunter"), [5.0, 9.0].map(|x| game.orc(at(x, 0.0, 0.0))));
    game.entity(orcs[1]).insert(Bounty(0.5));
    (game, hunter, orcs)
}

#[test]
fn a_policy_reads_a_component() {
    let (mut game, hunter, [poor, rich]) = hunt();
    assert_eq!(game.pick(hunter), Some(rich));
    game.entity(poor).insert(Bounty(1.0));
    assert_eq!(game.pick(hunter), Some(poor));
}

#[test]
fn a_query_by_such_a_policy_needs_the_world() {
    let (mut game, hunter, [_, rich]) = hunt();
    game.update();
    let query = TargetQuery::by("hunter", hunter);
    assert_eq!(game.run(move |queries: TargetQueries<WithWorld>| queries.best(query)).unwrap().entity, rich);
    assert_eq!(game.run(move |queries: TargetQueries| queries.best(query)), None);
}

#[test]
fn a_gate_reads_a_component() {
    let (mut game, hunter, [poor, rich]) = hunt();
    game.targeting().add_custom_gate("wanted", Richest);
    game.targeting()
        .add_ability("arrest", Ability::new().policy("wanted", AbilityPolicy::custom("wanted")))
        .unwrap();
    game.entity(hunter).insert(Abilities::new(["arrest"]));
    let outcomes = [poor, rich].map(|orc| cast(&mut game, Cast::new(hunter, "arrest", orc)).outcome());
    assert_eq!(outcomes, [Outcome::PolicyRejected, Outcome::Activated]);
}

#[test]
fn an_occluder_reads_a_resource() {
    let mut game = Game::new();
    game.insert_resource(Smoke(0.0));
    game.targeting().set_occluder(InSmoke);
    game.targeting().add_profile("rifle", near().policy(LineOfSight::new())).unwrap();
    let (elf, [hidden, seen]) = (game.elf("rifle"), [5.0, -9.0].map(|x| game.orc(at(x, 0.0, 0.0))));
    assert_eq!(game.pick(elf), Some(seen));
    game.insert_resource(Smoke(6.0));
    assert_eq!(game.pick(elf), Some(hidden));
}
