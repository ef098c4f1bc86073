//! When slots search, and what an update reports.

use std::collections::BTreeSet;

use swarmlock::hecs::Entity;
use swarmlock::*;

use crate::game::Game;

/// Selectors at the origin, whose keys fall as their ids rise. Returned by rising key.
fn crowd(game: &mut Game, profile: Profile, count: u64) -> Vec<Entity> {
    let profile = game.profile(profile);
    let mut spawn =
        |key| game.world.spawn((Pose::at_2d([0.0; 2]), Team(0), Key(key * 64), Selector::new(profile)));
    let mut crowd: Vec<_> = (0..count).rev().map(&mut spawn).collect();
    crowd.reverse();
    crowd
}

#[test]
fn scans_are_spread_over_ticks_and_a_new_selector_scans_at_once() {
    let mut game = Game::new();
    let crowd = crowd(&mut game, Profile::within(9.0).scan_interval_seconds(1.0), 1000);
    game.tick();
    assert_eq!(game.targeting.counters().selectors_searched, 1000);
    let enemy = game.enemy([1.0, 0.0]);
    for _ in 0..3 {
        let mut total = 0;
        for _ in 0..10 {
            game.tick();
            let searched = game.targeting.counters().selectors_searched;
            assert!((60..140).contains(&searched), "{searched}");
            total += searched;
        }
        assert_eq!(total, 1000);
        assert!(crowd.iter().all(|unit| game.target(*unit) == Some(enemy)));
    }
}

#[test]
fn the_budget_serves_the_longest_waiting_and_exempts_players() {
    let mut game = Game::new();
    let crowd = crowd(&mut game, Profile::within(99.0), 12);
    let player = game.selector(Profile::within(99.0).budget_exempt(true), [0.0; 2]);
    game.targeting.set_search_budget(Some(4));
    for tick in 0..9 {
        // Each newcomer is better by more than the margin, so whoever searches changes target.
        let newest = game.enemy([90.0 - 10.0 * tick as f32, 0.0]);
        assert_eq!(game.pick(player), Some(newest));
        let served: Vec<_> =
            crowd.iter().copied().filter(|unit| game.target(*unit) == Some(newest)).collect();
        assert_eq!(served, crowd[tick % 3 * 4..][..4], "tick {tick}");
        let counters = game.targeting.counters();
        assert_eq!((counters.selectors_searched, counters.selectors_waiting), (5, 8));
    }
}

#[test]
fn a_waiting_selector_still_drops_a_dead_target() {
    let (mut game, archer) = Game::with(Profile::within(9.0));
    let (first, second) = (game.enemy([1.0, 0.0]), game.enemy([2.0, 0.0]));
    game.tick();
    game.targeting.set_search_budget(Some(0));
    game.set(first, Health::new(0.0, 1.0));
    assert_eq!(game.pick(archer), None);
    game.targeting.set_search_budget(None);
    assert_eq!(game.pick(archer), Some(second));
}

#[test]
fn the_budget_also_binds_and_serves_those_who_claim() {
    let mut game = Game::new();
    let crowd = crowd(&mut game, Profile::within(99.0).claims(Claims::slots(1)), 12);
    (0..12).for_each(|at| _ = game.enemy([at as f32, 1.0]));
    game.targeting.set_search_budget(Some(4));
    for _ in 0..3 {
        game.tick();
        assert_eq!(game.targeting.counters().selectors_searched, 4);
    }
    assert_eq!(crowd.iter().filter_map(|unit| game.target(*unit)).collect::<BTreeSet<_>>().len(), 12);
}

#[test]
fn under_a_budget_only_an_exempt_claimant_searches_as_soon_as_it_is_displaced() {
    for is_exempt in [false, true] {
        let profile = Profile::within(9.0).claims(Claims::slots(1)).scan_interval_seconds(1e6);
        let (mut game, archer) = Game::with(profile.clone().budget_exempt(is_exempt));
        let (first, second) = (game.enemy([1.0, 0.0]), game.enemy([2.0, 0.0]));
        assert_eq!(game.pick(archer), Some(first));
        game.targeting.set_search_budget(Some(0));
        let ordered = game.selector(profile, [0.0; 2]);
        game.slots(ordered).set_order(Some(first));
        game.slots(archer).release_claim();
        assert_eq!(game.pick(archer), is_exempt.then_some(second));
    }
}

#[test]
fn events_come_by_key_then_slot_with_the_loss_first() {
    let mut game = Game::new();
    let crowd = crowd(&mut game, Profile::within(9.0), 40);
    let two_slots =
        Selector::new(ProfileId::of("profile 1")).with_slot(Slot::new(ProfileId::of("profile 1")));
    crowd.iter().for_each(|unit| game.set(*unit, two_slots.clone()));
    crowd.iter().step_by(3).for_each(|unit| game.set(*unit, Health::full(1.0)));
    let (first, second) = (game.enemy([1.0, 0.0]), game.enemy([2.0, 0.0]));
    game.tick();
    game.world.despawn(first).unwrap();
    game.tick();
    let changes = [Change::Lost(first, Loss::Gone), Change::Acquired(second)];
    let of_unit = |unit: &Entity| [0, 1].map(|slot| changes.map(|change| (*unit, slot, change)));
    let events = game.targeting.events().iter().map(|event| (event.selector, event.slot, event.change));
    assert!(events.eq(crowd.iter().flat_map(of_unit).flatten()));
    game.tick();
    assert_eq!(game.changes(), []);
}

#[test]
fn counters_cover_one_update_and_sight_is_asked_of_the_best_first() {
    let (mut game, _) = Game::with(Profile::within(30.0).policy(LineOfSight::new()));
    game.walls([]);
    (0..200).for_each(|at| _ = game.enemy([20.0 - at as f32 * 0.09, 0.0]));
    game.enemy([f32::NAN, 0.0]);
    for _ in 0..3 {
        game.tick();
        let counters = game.targeting.counters();
        assert_eq!((counters.selectors_searched, counters.entities_skipped), (1, 1));
        assert!((1..20).contains(&counters.sight_tests), "{counters:?}");
        // A pair may be scored twice: in a batch, and again on its own.
        assert!((1..=400).contains(&counters.pairs_scored), "{counters:?}");
    }
}
