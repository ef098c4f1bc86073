//! Claims that allies count together.

use swarmlock::hecs::Entity;
use swarmlock::*;

use crate::game::Game;

const ENEMY_TEAM: Team = Team(1);

fn alone() -> Claims {
    Claims::damage(100.0)
}

fn allied() -> Claims {
    alone().with_allies()
}

/// One enemy that one claim saturates, and a gun for each team, the nearest first.
fn stage<const N: usize>(friends: &[[u8; 2]], guns: [(u8, Claims); N]) -> (Game, Entity, [Entity; N]) {
    let mut game = Game::new();
    for &[a, b] in friends {
        game.targeting.set_relation(Team(a), Team(b), Relation::Friendly).unwrap();
    }
    game.targeting.set_verify(true);
    let enemy = game.enemy_with([5.0, 0.0], (ENEMY_TEAM, Health::full(50.0)));
    let guns = std::array::from_fn(|at| {
        let gun = game.selector(Profile::within(30.0).claims(guns[at].1), [-(at as f32), 0.0]);
        game.set(gun, Team(guns[at].0));
        gun
    });
    (game, enemy, guns)
}

fn committed<const N: usize>(game: &mut Game, guns: [Entity; N]) -> [bool; N] {
    game.tick();
    assert_eq!(game.targeting.counters().mismatches, 0);
    guns.map(|gun| game.target(gun).is_some())
}

fn first_tick<const N: usize>(friends: &[[u8; 2]], guns: [(u8, Claims); N]) -> [bool; N] {
    let (mut game, _, guns) = stage(friends, guns);
    committed(&mut game, guns)
}

#[test]
fn teams_that_are_all_friendly_count_together_and_a_chain_counts_alone() {
    let guns = [63, 2, 3].map(|team| (team, allied()));
    assert_eq!(first_tick(&[[2, 3], [3, 63], [2, 63]], guns), [true, false, false]);
    assert_eq!(first_tick(&[[2, 3], [3, 63]], guns), [true, true, true]);
    assert_eq!(first_tick(&[[2, 3]], guns), [true, true, false]);
    assert_eq!(first_tick(&[], guns), [true, true, true]);
}

#[test]
fn a_friend_of_everyone_neither_joins_two_alliances_nor_splits_them() {
    let friends = [[2, 3], [4, 5], [2, 9], [3, 9], [4, 9], [5, 9]];
    let guns = [2, 3, 4, 5, 9].map(|team| (team, allied()));
    assert_eq!(first_tick(&friends, guns), [true, false, true, false, true]);
}

#[test]
fn a_profile_says_whose_claims_it_counts_and_not_who_counts_its_own() {
    let friends = [[2, 3]];
    assert_eq!(first_tick(&friends, [(2, alone()), (3, allied())]), [true, false]);
    assert_eq!(first_tick(&friends, [(2, allied()), (3, alone())]), [true, true]);
    assert_eq!(first_tick(&friends, [(2, allied()), (2, alone())]), [true, false]);
    let mixed = [(2, allied()), (3, allied()), (3, alone()), (3, alone())];
    assert_eq!(first_tick(&friends, mixed), [true, false, true, false]);
}

#[test]
fn allies_share_slots_but_not_other_kinds_of_claim() {
    let slots = Claims::slots(2).with_allies();
    let guns = [(2, slots), (3, allied()), (3, slots), (2, slots)];
    assert_eq!(first_tick(&[[2, 3]], guns), [true, true, true, false]);
}

#[test]
fn the_shot_of_an_ally_counts_after_its_team_is_gone_and_until_the_alliance_ends() {
    let (mut game, _, [first, second]) = stage(&[[2, 3]], [(2, alone()), (3, allied())]);
    game.tick();
    game.targeting.launch_claim(&mut game.world, first, 0).unwrap();
    game.world.despawn(first).unwrap();
    assert_eq!(committed(&mut game, [second]), [false]);
    game.targeting.set_relation(Team(2), Team(3), Relation::Neutral).unwrap();
    assert_eq!(committed(&mut game, [second]), [true]);
}

#[test]
fn a_holder_leaves_a_target_that_the_shots_of_its_allies_will_kill_together() {
    let half = Claims::damage(25.0);
    for (claims, stays) in [(allied(), false), (alone(), true)] {
        let (mut game, _, guns @ [holder, a, b]) =
            stage(&[[2, 3], [3, 4], [2, 4]], [(2, claims), (3, half), (4, half)]);
        assert_eq!(committed(&mut game, guns), [true; 3]);
        game.targeting.launch_claim(&mut game.world, a, 0).unwrap();
        assert_eq!(committed(&mut game, [holder]), [true]);
        game.targeting.launch_claim(&mut game.world, b, 0).unwrap();
        assert_eq!(committed(&mut game, [holder]), [stays]);
    }
}

#[test]
fn an_explanation_shows_the_claims_and_shots_of_allies() {
    let (mut game, enemy, [first, second, apart]) =
        stage(&[[2, 3]], [(2, alone()), (3, allied()), (3, alone())]);
    game.slots(apart).set_ready(false);
    for _ in 0..2 {
        game.tick();
        let [second, apart] = [second, apart].map(|gun| game.targeting.explain(&game.world, gun, 0));
        let why = second.candidate(enemy).unwrap().rejected_by.as_ref().unwrap();
        assert_eq!(why.to_string(), "saturation: others of its alliance have claimed all of it");
        assert!(!apart.candidate(enemy).unwrap().saturated);
        game.targeting.launch_claim(&mut game.world, first, 0);
    }
}
