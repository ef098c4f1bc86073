//! Scans that are ended before they are listed, and an order that is kept between updates, change no pick or count.

use std::time::Duration;

use swarmlock::glam::Vec3;
use swarmlock::*;

use crate::random::{Arena, Dice};

/// Two armies that partly overlap, of which the second has so many units.
fn two_armies(seed: u64, few: usize) -> Arena {
    let (units, has_all) = (60 + seed as usize * 7 % 200, seed.is_multiple_of(2));
    let mut arena = if seed.is_multiple_of(3) {
        Arena::new(seed, units, has_all)
    } else {
        Arena::single_slot(seed, units, has_all)
    };
    let apart = arena.scale * arena.dice.pick(&[0.0, 3.0, 10.0]);
    for (number, &entity) in arena.entities.iter().enumerate() {
        arena.world.insert_one(entity, Team(u8::from(number < few))).unwrap();
        if let Ok(pose) = arena.world.query_one_mut::<&mut Pose>(entity) {
            pose.position.x += if number < few { apart } else { 0.0 };
        }
    }
    arena
}

fn drift(arena: &mut Arena, tick: usize) {
    for pose in arena.world.query_mut::<&mut Pose>() {
        pose.position += arena.dice.vector() * Vec3::splat(arena.scale * 0.05);
    }
    if tick % 6 == 5 {
        arena.stir();
    }
}

/// A budget ranks every search, so a twin with one that is never spent screens none.
fn check(seeds: u64, few: usize) {
    let mut picks = 0;
    for seed in 0..seeds {
        let mut twins = [(); 2].map(|()| two_armies(seed, few));
        twins[0].targeting.set_verify(true);
        twins[1].targeting.set_search_budget(Some(usize::MAX));
        let claims = seed.is_multiple_of(2);
        for tick in 0..12 {
            let [ours, unscreened] = twins.each_mut().map(|arena| {
                drift(arena, tick);
                arena.targeting.update(&mut arena.world, Duration::from_millis(50));
                let selectors: Vec<_> = arena.world.query_mut::<&Selector>().into_iter().cloned().collect();
                (arena.targeting.counters(), selectors)
            });
            assert_eq!(ours.0.mismatches, 0, "seed {seed}, tick {tick}");
            picks += ours.1.iter().filter(|selector| selector.target().is_some()).count();
            // Under a budget, a claimant that is crowded out waits for its turn.
            if !claims {
                assert_eq!(
                    ours.0.selectors_searched, unscreened.0.selectors_searched,
                    "seed {seed}, tick {tick}"
                );
                assert!(format!("{:?}", ours.1) == format!("{:?}", unscreened.1), "seed {seed}, tick {tick}");
            }
        }
    }
    assert!(picks as u64 > seeds * 100, "only {picks} picks");
}

#[test]
fn a_horde_after_a_handful() {
    check(150, 5);
}

#[test]
fn armies_that_are_partly_in_contact() {
    check(100, 50);
}

#[test]
fn a_screened_claimant_counts_as_having_searched() {
    let (mut world, mut targeting) = (hecs::World::new(), Targeting::new(Up::Z));
    let profile = targeting.add_profile("profile", Profile::within(5.0).claims(Claims::slots(1))).unwrap();
    for number in 0..200 {
        let pose = Pose::at_2d([f32::from(number % 2) * 50.0, number.into()]);
        world.spawn((pose, Team(number % 2), Targetable(true), Selector::new(profile)));
    }
    for _ in 0..3 {
        targeting.update(&mut world, Duration::from_millis(50));
        assert_eq!(targeting.counters().selectors_searched, 200);
    }
}

/// A far target takes over by its tier, by coming into weapon range, or by being the attacker.
#[test]
fn a_handful_in_which_the_nearest_is_not_the_best() {
    for seed in 0..60 {
        let (mut dice, mut world, mut targeting) =
            (Dice::new(seed), hecs::World::new(), Targeting::new(Up::Z));
        let near = Profile::within(30.0).policy(Distance::new()).switch_margin(dice.pick(&[0.0, 0.3]));
        let profile = dice.pick(&[
            near.clone().tier(["heavy"]),
            near.clone().weapon_range(8.0),
            near.clone().weapon_range(12.0).tier(["heavy"]),
            near.policy(LastAttacker::new().weight(2.0)),
        ]);
        let profile = targeting.add_profile("horde", profile).unwrap();
        let handful: Vec<_> = (0..4).map(|_| world.spawn((Team(1), Targetable(true)))).collect();
        for _ in 0..100 {
            world.spawn((Pose::at(dice.vector() * 20.0), Team(0), Selector::new(profile)));
        }
        targeting.set_verify(true);
        for tick in 0..12 {
            for target in if tick == 0 { handful.clone() } else { vec![dice.pick(&handful)] } {
                let categories = Categories::new([dice.pick(&["heavy", "light"])]);
                world.insert(target, (Pose::at(dice.vector() * 20.0), categories)).unwrap();
            }
            for selector in world.query_mut::<&mut Selector>() {
                selector.set_last_attacker(dice.one_in(2).then(|| dice.pick(&handful)));
            }
            targeting.update(&mut world, Duration::from_millis(50));
            assert_eq!(targeting.counters().mismatches, 0, "seed {seed}, tick {tick}");
        }
    }
}
