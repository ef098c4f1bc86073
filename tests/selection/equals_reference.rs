//! The fast path gives brute force's pick, bit for bit.

use std::time::Duration;

use swarmlock::{Relation, Selector, Team};

use crate::random::Arena;

/// Runs the seeds, and checks that they were worth running. `SWARMLOCK_SEED_FACTOR` multiplies them.
pub fn check(seeds: u64, arena: impl Fn(u64) -> Arena) {
    let (mut slots, mut picks) = (0, 0);
    let factor = std::env::var("SWARMLOCK_SEED_FACTOR").map_or(1, |factor| factor.parse().unwrap());
    for seed in 0..seeds * factor {
        let mut arena = arena(seed);
        arena.targeting.set_verify(true);
        for tick in 0..5 {
            arena.targeting.update(&mut arena.world, Duration::from_millis(50));
            assert_eq!(arena.targeting.counters().mismatches, 0, "seed {seed}, tick {tick}");
            for selector in arena.world.query_mut::<&Selector>() {
                slots += 1;
                picks += usize::from(selector.target().is_some());
            }
            arena.stir();
        }
    }
    assert!(picks * 8 > slots, "only {picks} of {slots} slots had a target");
}

#[test]
fn simd_equals_scalar_with_every_count_of_lanes() {
    check(1200, |seed| Arena::new(seed, 2 + seed as usize % 17, false));
}

#[test]
fn simd_equals_scalar_in_crowds() {
    check(200, |seed| Arena::new(seed, 60 + seed as usize % 300, false));
}

#[test]
fn simd_equals_scalar_in_single_slot_armies() {
    check(400, |seed| Arena::single_slot(seed, 9 + seed as usize % 400, false));
}

#[test]
fn simd_equals_scalar_in_single_slot_armies_that_claim() {
    check(400, |seed| Arena::single_slot(seed, 9 + seed as usize % 400, true));
}

#[test]
fn simd_equals_scalar_in_allied_armies_that_claim() {
    check(150, |seed| {
        let mut arena = Arena::single_slot(seed, 30 + seed as usize * 7 % 500, true);
        for &entity in &arena.entities {
            arena.world.insert_one(entity, Team(arena.dice.below(5) as u8)).unwrap();
        }
        for [a, b] in [[0, 1], [0, 2], [1, 2], [3, 4]] {
            arena.targeting.set_relation(Team(a), Team(b), Relation::Friendly).unwrap();
        }
        arena
    });
}

#[test]
fn simd_equals_scalar_in_single_slot_armies_of_many_nodes() {
    check(8, |seed| Arena::single_slot(seed, 1500 + seed as usize, seed % 4 < 2));
}

#[test]
fn simd_equals_scalar_with_every_feature() {
    check(400, |seed| {
        let units = 5 + seed as usize % 250;
        let mut arena = Arena::new(seed, units, true);
        arena.targeting.set_search_budget((seed % 5 == 0).then_some(units / 3));
        arena
    });
}

#[test]
fn simd_equals_scalar_in_crowds_large_enough_for_threads() {
    check(1, |seed| Arena::new(seed, 4200, false));
}
