//! Worlds with abilities, many names, lopsided sides and claims equal brute force, on any number of threads.

use std::ops::Range;
use std::time::Duration;

use swarmlock::hecs::Entity;
use swarmlock::*;

use crate::random::Arena;

/// Enough for an update to use several threads.
const LARGE: usize = 4300;
const TICKS: usize = 4;

/// What a slot has decided. Whole slots cannot be compared, since some hold a NaN as bad data.
#[derive(PartialEq)]
struct Pick {
    selector: Entity,
    profile: ProfileId,
    target: Option<Entity>,
    score: Option<u32>,
    distance: Option<u32>,
    can_hit: bool,
    has_claim: bool,
}

impl Pick {
    fn of(selector: Entity, slot: &Slot) -> Self {
        Self {
            selector,
            profile: slot.profile(),
            target: slot.target(),
            score: slot.score().map(f32::to_bits),
            distance: slot.distance().map(f32::to_bits),
            can_hit: slot.can_hit(),
            has_claim: slot.has_claim(),
        }
    }
}

/// What one update decided.
#[derive(PartialEq)]
struct Update {
    slots: Vec<Pick>,
    events: Vec<Event>,
    selectors_searched: u64,
}

/// `prepare` runs before each update, and `inspect` after it.
struct Recipe {
    build: fn(u64) -> Arena,
    prepare: fn(&mut Arena),
    inspect: fn(&Arena),
}

impl Recipe {
    fn of(build: fn(u64) -> Arena) -> Self {
        Self { build, prepare: |_| (), inspect: |_| () }
    }

    fn play(&self, seed: u64, verifies: bool) -> Vec<Update> {
        let (mut arena, mut updates) = ((self.build)(seed), Vec::new());
        arena.targeting.set_verify(verifies);
        for tick in 0..TICKS {
            (self.prepare)(&mut arena);
            arena.targeting.update(&mut arena.world, Duration::from_millis(50));
            let counters = arena.targeting.counters();
            assert_eq!(counters.mismatches, 0, "seed {seed}, tick {tick}");
            (self.inspect)(&arena);
            let mut slots = Vec::new();
            for (entity, selector) in arena.world.query_mut::<(Entity, &Selector)>() {
                slots.extend(selector.slots().map(|slot| Pick::of(entity, slot)));
            }
            let events = arena.targeting.events().to_vec();
            updates.push(Update { slots, events, selectors_searched: counters.selectors_searched });
            arena.stir();
        }
        updates
    }

    /// Verifies on one thread, and holds the other counts to that run. Returns every slot after every update.
    fn check(&self, seeds: Range<u64>) -> Vec<Pick> {
        let [one, others @ ..] =
            [1, 2, 7].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
        let mut slots = Vec::new();
        for seed in seeds {
            let expected = one.install(|| self.play(seed, true));
            for pool in &others {
                let updates = pool.install(|| self.play(seed, false));
                for (tick, (update, expected)) in updates.iter().zip(&expected).enumerate() {
                    let place = format!("seed {seed}, tick {tick}, {} threads", pool.current_num_threads());
                    assert!(update.slots == expected.slots, "picks differ: {place}");
                    assert!(update.events == expected.events, "events differ: {place}");
                    assert_eq!(update.selectors_searched, expected.selectors_searched, "{place}");
                }
            }
            slots.extend(expected.into_iter().flat_map(|update| update.slots));
        }
        let picks = slots.iter().filter(|slot| slot.target.is_some()).count();
        assert!(picks * 12 > slots.len(), "only {picks} of {} slots had a target", slots.len());
        slots
    }
}

/// Small worlds, except for seed 0. That is checked apart, so that it must have picks of its own.
fn size(seed: u64) -> usize {
    if seed == 0 { LARGE } else { 20 + seed as usize * 7 % 200 }
}

/// A large world keeps to the cheaper rules, since brute force is quadratic.
fn sized_arena(seed: u64) -> Arena {
    Arena::new(seed, size(seed), seed % 2 == 1)
}

/// Moves every slot to one of these profiles, which are named by their numbers.
fn replace_profiles(arena: &mut Arena, profiles: Vec<Profile>) {
    let add = |(number, profile): (usize, Profile)| arena.targeting.add_profile(&number.to_string(), profile);
    arena.profiles = profiles.into_iter().enumerate().map(add).collect::<Result<_, _>>().unwrap();
    for selector in arena.world.query_mut::<&mut Selector>() {
        selector.slots_mut().for_each(|slot| slot.set_profile(arena.dice.pick(&arena.profiles)));
    }
}

/// Depends on both entities, so that it is no property of the target alone.
struct ByIds;

impl CustomGate for ByIds {
    fn check(&self, source: Entity, target: Entity, _: &View<'_>) -> Verdict {
        if (source.id() + target.id()).is_multiple_of(3) { Verdict::Deny } else { Verdict::Allow }
    }
}

fn random_ability(arena: &mut Arena) -> Ability {
    let mut ability = Ability::new();
    for number in 0..1 + arena.dice.below(3) {
        let (max, dice, id) = (arena.length() * 2.0, &mut arena.dice, number.to_string());
        ability = match dice.below(8) {
            0 | 1 => {
                let positions =
                    dice.pick(&[Positions::Transform, Positions::Actor, Positions::TransformOrActor]);
                let range =
                    AbilityPolicy::range(max).min(max * dice.pick(&[0.0, 0.0, 0.3])).positions(positions);
                ability.policy(id, range.planar(dice.one_in(3)).edge_to_edge(dice.one_in(2)))
            }
            2 => ability.policy(
                id,
                AbilityPolicy::relation(dice.pick(&[Teams::Enemies, Teams::Hostile, Teams::Friends])),
            ),
            3 => ability.policy(
                id,
                AbilityPolicy::facing_cone(dice.pick(&[30.0, 90.0, 150.0])).planar(dice.one_in(2)),
            ),
            4 => ability.policy(id, AbilityPolicy::line_of_sight()),
            5 => ability.policy(id, AbilityPolicy::custom("by_ids")),
            6 => ability.target_required_tag("marked"),
            _ => ability.target_blocked_by_tag("immune"),
        };
    }
    ability
}

/// Even profiles scan at every update, so that what they can hit has just passed every gate.
fn with_abilities(seed: u64) -> Arena {
    let mut arena = sized_arena(seed);
    arena.targeting.add_custom_gate("by_ids", ByIds);
    let mut profiles = Vec::new();
    for number in 0..6 {
        let (name, ability) = (number.to_string(), random_ability(&mut arena));
        arena.targeting.add_ability(&name, ability).unwrap();
        let profile = arena.profile().ability(&name);
        profiles.push(if number % 2 == 0 {
            profile.scan_interval_seconds(0.0).on_demand(false)
        } else {
            profile
        });
    }
    replace_profiles(&mut arena, profiles);
    for entity in arena.entities.clone() {
        let tags = Tags::new(["marked", "immune", "burning"].into_iter().filter(|_| arena.dice.one_in(2)));
        arena.world.insert_one(entity, tags).unwrap();
        if arena.dice.one_in(2) {
            // Some actors are far from their transforms, where a bound on the transform would lose them.
            let near = arena.world.get::<&Pose>(entity).unwrap().position + arena.dice.vector() * arena.scale;
            let actor = if arena.dice.one_in(4) { arena.position() } else { near };
            arena.world.insert_one(entity, ActorPosition(actor)).unwrap();
        }
    }
    arena
}

/// Casts read the world and not the snapshot, so this also catches what brute force would get wrong alike.
fn assert_hittable_targets_pass_their_ability(arena: &Arena) {
    for (entity, selector) in &mut arena.world.query::<(Entity, &Selector)>() {
        for (index, slot) in selector.slots().enumerate().filter(|(_, slot)| slot.can_hit()) {
            let number = arena.profiles.iter().position(|profile| *profile == slot.profile()).unwrap();
            if number % 2 == 0 {
                let cast = Cast::new(entity, AbilityId::of(&number.to_string()), slot.target().unwrap());
                let report = arena.targeting.check_policies(&arena.world, cast.with_slot(index));
                assert!(report.is_activated(), "{report}");
            }
        }
    }
}

#[test]
fn profiles_that_name_abilities() {
    let recipe = Recipe { inspect: assert_hittable_targets_pass_their_ability, ..Recipe::of(with_abilities) };
    recipe.check(0..1);
    recipe.check(1..120);
}

/// Eight profiles name 72 categories and 48 tags, of which each unit has about one in eight.
fn with_many_names(seed: u64) -> Arena {
    let mut arena = sized_arena(seed);
    let categories: Vec<_> = (0..72).map(|number| format!("category {number}")).collect();
    let tags: Vec<_> = (0..48).map(|number| format!("tag {number}")).collect();
    let mut profiles = Vec::new();
    for (own, tags) in categories.chunks(9).zip(tags.chunks(6)) {
        arena.targeting.add_ability(&tags[0], Ability::new().target_blocked_by_tag(&tags[0])).unwrap();
        let table = CategoryTable::new([(own[7].as_str(), 1.0), (own[8].as_str(), 0.2)]).otherwise(0.5);
        let profile = arena.profile().allow(&own[..4]).forbid([&own[4]]).tier([&own[5]]).tier([&own[6]]);
        let profile = profile.ability(&tags[0]).policy(table).policy(Condition::any_tag(&tags[1..5]));
        profiles.push(profile.policy(Condition::all_tags([&tags[5]]).optional()));
    }
    replace_profiles(&mut arena, profiles);
    for entity in arena.entities.clone() {
        let categories = Categories::new(categories.iter().filter(|_| arena.dice.one_in(8)));
        let tags = Tags::new(tags.iter().filter(|_| arena.dice.one_in(8)));
        arena.world.insert(entity, (categories, tags)).unwrap();
    }
    arena
}

#[test]
fn profiles_that_name_many_categories_and_tags() {
    let recipe = Recipe::of(with_many_names);
    recipe.check(0..1);
    recipe.check(1..40);
}

/// Half the profiles reach across the map, or most selectors would be out of range of the few targets.
fn lopsided(seed: u64) -> Arena {
    let mut arena = Arena::new(seed, LARGE, seed % 2 == 1);
    let far = Profile::within(arena.scale * 200.0).teams(Teams::Any);
    let weighted = far.clone().edge_to_edge(true).policy(Distance::new()).policy(Hurt::new());
    let profiles = vec![far, weighted.scan_interval_seconds(0.1), arena.profile(), arena.profile()];
    replace_profiles(&mut arena, profiles);
    arena
}

/// Takes a component from all but 1 to 20 of the units that have it. The number differs between ticks.
fn keep_few<T: hecs::Component>(arena: &mut Arena) {
    let owners: Vec<_> = arena.world.query_mut::<Entity>().with::<&T>().into_iter().collect();
    for entity in owners.into_iter().skip(1 + arena.dice.below(20)) {
        arena.world.remove_one::<T>(entity).unwrap();
    }
}

#[test]
fn a_few_selectors_against_thousands_of_targets() {
    Recipe { prepare: keep_few::<Selector>, ..Recipe::of(lopsided) }.check(0..8);
}

#[test]
fn thousands_of_selectors_against_a_few_targets() {
    Recipe { prepare: keep_few::<Targetable>, ..Recipe::of(lopsided) }.check(0..8);
}

const CLAIMING_PROFILES: usize = 6;

/// Five teams and the teamless, each with every kind of claim.
fn with_claims(seed: u64) -> Arena {
    let mut arena = Arena::new(seed, LARGE, true);
    let (scale, base) = (arena.scale, Profile::within(arena.scale * 6.0));
    let profiles: [Profile; CLAIMING_PROFILES] = [
        base.clone().claims(Claims::damage(40.0)),
        base.clone().weapon_range(scale * 3.0).tier(["air"]).claims(Claims::damage(25.0).expiry_seconds(0.1)),
        base.clone().policy(Hurt::new()).scan_interval_seconds(0.1).claims(Claims::damage(70.0).pile_on()),
        base.clone().teams(Teams::Friends).policy(Hurt::new().below(1.0)).claims(Claims::healing(30.0)),
        base.clone().edge_to_edge(true).claims(Claims::slots(1)),
        base.policy(LineOfSight::new()).claims(Claims::slots(3).pile_on()),
    ];
    replace_profiles(&mut arena, profiles.into());
    for entity in arena.entities.clone() {
        match arena.dice.below(6) {
            5 => _ = arena.world.remove_one::<Team>(entity),
            team => arena.world.insert_one(entity, Team(team as u8)).unwrap(),
        }
    }
    arena
}

fn reload_a_third(arena: &mut Arena) {
    for selector in arena.world.query_mut::<&mut Selector>() {
        selector.slots_mut().for_each(|slot| slot.set_ready(!arena.dice.one_in(3)));
    }
}

#[test]
fn large_worlds_with_claims_of_several_teams_and_kinds() {
    let slots = Recipe { prepare: reload_a_third, ..Recipe::of(with_claims) }.check(0..2);
    for number in 0..CLAIMING_PROFILES {
        let profile = ProfileId::of(&number.to_string());
        let claims = slots.iter().filter(|slot| slot.profile == profile && slot.has_claim).count();
        assert!(claims > 100, "profile {number} made only {claims} claims");
    }
}
