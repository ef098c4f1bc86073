//! Crowds in which all scan on every update, and claimants that stand bunched.

use std::time::Duration;

use swarmlock::glam::Vec3;
use swarmlock::hecs::World;
use swarmlock::*;

use crate::random::Dice;

const TICK: Duration = Duration::from_millis(50);

fn profile(dice: &mut Dice) -> Profile {
    let near = Profile::within(dice.pick(&[4.0, 12.0])).policy(Distance::new().weight(2.0));
    let near =
        near.switch_margin(dice.pick(&[0.0, 0.0, 0.02])).edge_to_edge(dice.one_in(3)).planar(dice.one_in(2));
    let weighted = near.clone().policy(ViewAngle::new()).policy(Hurt::new());
    dice.pick(&[
        near.clone(),
        weighted.clone(),
        weighted.clone().min_range(1.5),
        weighted.switch_cooldown_seconds(0.12),
        near.clone().policy(Value::new()),
        near.clone().policy(Random::new()),
        near.clone().tier(["heavy"]).weapon_range(3.0).switch_cooldown_seconds(0.12),
        near.clone().policy(LastAttacker::new()),
        near.clone().memory_seconds(0.2),
        near.range_per_height(2.0),
    ])
}

fn crowd(seed: u64) -> (World, Targeting) {
    let (mut dice, mut world, mut targeting) = (Dice::new(seed), World::new(), Targeting::new(Up::Z));
    let profiles = ["first", "second"].map(|name| targeting.add_profile(name, profile(&mut dice)).unwrap());
    let (spread, apart) =
        (Vec3::new(20.0, 20.0, 1.0) * dice.pick(&[0.5, 2.0]), dice.pick(&[0.0, 15.0, 35.0, 70.0]));
    // Only a planar profile reaches an army that is so far above.
    let above = if seed < 120 { 0.0 } else { 100.0 };
    for number in 0..400 + seed % 2 {
        let (team, position) = (dice.below(2) as u8, dice.vector() * spread);
        let pose = Pose::at(position + Vec3::new(apart, 0.0, above) * f32::from(team)).facing(dice.vector());
        let mut selector = Selector::new(profiles[usize::from(number % 8 == 0)]);
        match dice.below(20) {
            0 => selector = selector.with_slot(Slot::new(profiles[1])),
            1 => selector.set_radius(Some(20.0)),
            _ => {}
        }
        let looks =
            (Categories::new([dice.pick(&["heavy", "light"])]), Body::round(dice.pick(&[0.0, 0.5, 2.0])));
        let health = Health::new(1.0 + dice.unit() * 9.0, 10.0);
        let unit = world.spawn((
            pose,
            Team(team),
            Targetable(!dice.one_in(15)),
            selector,
            health,
            Values([dice.unit(); 4]),
        ));
        world.insert(unit, looks).unwrap();
    }
    (world, targeting)
}

/// A budget ranks every search, so a twin with one that is never spent defers none.
#[test]
fn deferred_scans_change_no_pick_or_count() {
    let mut switches = 0;
    for seed in 0..140 {
        let mut twins = [(); 2].map(|()| crowd(seed));
        twins[0].1.set_verify(true);
        twins[1].1.set_search_budget(Some(usize::MAX));
        for tick in 0..6 {
            let [ours, expected] = twins.each_mut().map(|(world, targeting)| {
                let (mut dice, units) =
                    (Dice::new(tick), world.iter().map(|unit| unit.entity()).collect::<Vec<_>>());
                for (pose, selector) in world.query_mut::<(&mut Pose, &mut Selector)>() {
                    pose.position += dice.vector() * 0.3;
                    selector.set_last_attacker(dice.one_in(2).then(|| dice.pick(&units)));
                    if dice.one_in(10) {
                        selector.request_pick();
                    }
                }
                targeting.update(world, TICK);
                assert_eq!(targeting.counters().mismatches, 0, "seed {seed}, tick {tick}");
                let selectors: Vec<_> = world.query_mut::<&Selector>().into_iter().cloned().collect();
                (targeting.counters().selectors_searched, selectors, targeting.events().to_vec())
            });
            assert_eq!(ours.0, expected.0, "seed {seed}, tick {tick}");
            assert!(ours == expected, "seed {seed}, tick {tick}");
            switches += ours.2.iter().filter(|event| matches!(event.change, Change::Switched { .. })).count();
        }
    }
    assert!(switches > 5000, "only {switches} switches");
}

/// Plays three quiet updates, so that the next asks the neighbours. Then makes a `change`, verifies that update, and
/// returns how many targets it has changed.
fn verify_change(world: &mut World, targeting: &mut Targeting, change: impl FnOnce(&mut World)) -> usize {
    (0..3).for_each(|_| targeting.update(world, TICK));
    change(world);
    targeting.set_verify(true);
    targeting.update(world, TICK);
    assert_eq!(targeting.counters().mismatches, 0);
    targeting.events().len()
}

/// A held target of a lower tier rules nobody out. So these ranges take in too many targets, leaves and nodes in turn.
#[test]
fn neighbours_with_too_much_in_range_still_find_a_higher_tier() {
    for radius in [16.0, 26.0, 60.0] {
        let (mut dice, mut world, mut targeting) = (Dice::new(0), World::new(), Targeting::new(Up::Z));
        let profile = Profile::within(radius).policy(Distance::new()).tier(["heavy"]).switch_margin(0.0);
        let profile = targeting.add_profile("unit", profile).unwrap();
        let mut unit = |number: u32| {
            let pose = Pose::at_2d([dice.signed() * 40.0, dice.signed() * 40.0]);
            (
                pose,
                Team(number as u8 % 2),
                Targetable(true),
                Selector::new(profile),
                Categories::new(["light"]),
            )
        };
        let units: Vec<_> = (0..2400).map(|number| world.spawn(unit(number))).collect();
        let promote = |world: &mut World| {
            units[..4].iter().for_each(|unit| world.insert_one(*unit, Categories::new(["heavy"])).unwrap())
        };
        assert!(verify_change(&mut world, &mut targeting, promote) > 200, "radius {radius}");
    }
}

#[test]
fn a_few_neighbours_find_a_target_in_an_alliance_that_has_no_tree() {
    let (mut world, mut targeting) = (World::new(), Targeting::new(Up::Z));
    (0..2).for_each(|team| targeting.set_relation(Team(team), Team(2), Relation::Neutral).unwrap());
    let near = Profile::within(5.0).policy(Distance::new());
    let soldier = targeting.add_profile("soldier", near.clone().teams(Teams::Hostile)).unwrap();
    let hunter = targeting.add_profile("hunter", near.teams(Teams::Neutral)).unwrap();
    let unit = |at: [f32; 2], team| (Pose::at_2d(at), Team(team), Targetable(true));
    let mut deer = Vec::new();
    for number in 0..150u8 {
        let at = [f32::from(number), 50.0];
        if number < 128 {
            for team in 0..2 {
                let entity = world.spawn(unit(at, team));
                world.insert_one(entity, Selector::new(soldier)).unwrap();
            }
        }
        deer.push(world.spawn(unit(at, 2)));
    }
    for _ in 0..4 {
        let entity = world.spawn(unit([0.0; 2], 0));
        world.insert_one(entity, Selector::new(hunter)).unwrap();
    }
    let approach = |world: &mut World| world.insert_one(deer[0], Pose::at_2d([1.0, 0.0])).unwrap();
    assert_eq!(verify_change(&mut world, &mut targeting, approach), 4);
}

/// Returns the steps through the index for each of so many attackers, in their first update.
fn bunched_claims(seed: u64, profile: Profile, attackers: usize, verifies: bool) -> u64 {
    let (mut dice, mut world, mut targeting) = (Dice::new(seed), World::new(), Targeting::new(Up::Z));
    let profile = targeting.add_profile("attacker", profile.claims(Claims::slots(4))).unwrap();
    for _ in 0..attackers / 4 {
        let (pose, kind) =
            (Pose::at_2d([dice.signed() * 100.0, dice.signed() * 100.0]), dice.pick(&["heavy", "light"]));
        world.spawn((pose, Team(2), Targetable(true), Categories::new([kind])));
    }
    for _ in 0..attackers {
        world.spawn((
            Pose::at_2d([dice.signed() * 3.0, dice.signed() * 3.0]),
            Team(1),
            Selector::new(profile),
        ));
    }
    targeting.set_verify(verifies);
    targeting.update(&mut world, TICK);
    assert_eq!(targeting.counters().mismatches, 0, "seed {seed}");
    assert!(world.query_mut::<&Selector>().into_iter().all(|selector| selector.has_claim()), "seed {seed}");
    targeting.counters_by_profile().map(|(_, counters)| counters.nodes_descended).sum::<u64>()
        / attackers as u64
}

#[test]
fn bunched_claimants_pick_as_brute_force_does() {
    let near = Profile::within(300.0).policy(Distance::new());
    for (seed, profile) in (0..).zip([near.clone(), near.clone().tier(["heavy"]), near.weapon_range(40.0)]) {
        bunched_claims(seed, profile, 4000, true);
    }
}

#[test]
fn bunched_claimants_seldom_descend() {
    let steps = bunched_claims(0, Profile::within(300.0).policy(Distance::new()), 16_000, false);
    assert!(steps < 15, "{steps}");
}
