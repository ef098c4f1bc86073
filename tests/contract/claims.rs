//! Overkill prevention, attacker caps and healers.

use std::time::Duration;

use swarmlock::hecs::Entity;
use swarmlock::*;

use crate::game::Game;

/// A row of turrets; the first is the nearest to anything on the positive x axis.
fn turrets<const N: usize>(game: &mut Game, claims: Claims) -> [Entity; N] {
    std::array::from_fn(|at| game.selector(Profile::within(30.0).claims(claims), [-(at as f32), 0.0]))
}

fn targets<const N: usize>(game: &mut Game, turrets: [Entity; N]) -> [Option<Entity>; N] {
    game.tick();
    turrets.map(|turret| game.target(turret))
}

fn committed<const N: usize>(game: &mut Game, turrets: [Entity; N]) -> [bool; N] {
    targets(game, turrets).map(|target| target.is_some())
}

fn frail(game: &mut Game, x: f32) -> Entity {
    game.enemy_with([x, 0.0], (Health::full(50.0),))
}

#[test]
fn three_turrets_pick_three_enemies_and_without_prevention_share_one() {
    let mut game = Game::new();
    let enemies = [5.0, 6.0, 7.0].map(|x| Some(frail(&mut game, x)));
    let careful = turrets::<3>(&mut game, Claims::damage(100.0));
    let careless = [0.0, 1.0, 2.0].map(|y| game.selector(Profile::within(30.0), [0.0, y]));
    assert_eq!(targets(&mut game, careful), enemies);
    assert_eq!(targets(&mut game, careless), [enemies[0]; 3]);
}

#[test]
fn four_of_five_turrets_commit_and_the_fifth_joins_when_a_claim_expires() {
    let mut game = Game::new();
    game.enemy_with([5.0, 0.0], (Health::full(100.0), Shield(250.0)));
    let brief =
        game.selector(Profile::within(30.0).claims(Claims::damage(100.0).expiry_seconds(0.3)), [1.0, 0.0]);
    let [b, c, d, fifth] = turrets(&mut game, Claims::damage(100.0));
    for _ in 0..3 {
        assert_eq!(committed(&mut game, [brief, b, c, d, fifth]), [true, true, true, true, false]);
    }
    assert_eq!(committed(&mut game, [brief, b, c, d, fifth]), [false, true, true, true, true]);
}

#[test]
fn claims_are_per_team_and_the_profile_says_whether_to_pile_on() {
    let mut game = Game::new();
    frail(&mut game, 5.0);
    let [first, holds, rival] = turrets(&mut game, Claims::damage(50.0));
    let piles = game.selector(Profile::within(30.0).claims(Claims::damage(50.0).pile_on()), [-9.0, 0.0]);
    game.set(rival, Team(2));
    assert_eq!(committed(&mut game, [first, holds, rival, piles]), [true, false, true, true]);
    assert!(!game.slots(piles).has_claim());
    let far = frail(&mut game, -38.0);
    assert_eq!(game.pick(piles), Some(far), "an unsaturated target beats the held one");
}

#[test]
fn a_claim_dies_with_its_claimant_unless_a_shot_is_in_flight() {
    for (fires, lands) in [(false, false), (true, true), (true, false)] {
        let mut game = Game::new();
        let enemy = frail(&mut game, 5.0);
        let [first, second] = turrets(&mut game, Claims::damage(100.0));
        game.tick();
        let shot = fires.then(|| game.targeting.launch_claim(&mut game.world, first, 0).unwrap());
        game.set(first, Health::new(0.0, 1.0));
        assert_eq!(game.pick(second), (!fires).then_some(enemy));
        let Some(shot) = shot else { continue };
        if lands {
            assert!(game.targeting.end_claim(shot));
        } else {
            game.targeting.update(&mut game.world, Duration::from_millis(1700));
            assert_eq!(game.pick(second), None);
        }
        assert_eq!(game.pick(second), Some(enemy));
        assert!(!game.targeting.end_claim(shot));
    }
}

#[test]
fn a_claim_until_landed_outlasts_its_expiry_and_a_restore_once_its_shot_has_left() {
    let mut game = Game::new();
    frail(&mut game, 5.0);
    let pair = turrets::<2>(&mut game, Claims::damage(100.0).expiry_seconds(0.2).until_landed());
    assert_eq!(committed(&mut game, pair), [true, false]);
    game.tick();
    assert_eq!(committed(&mut game, pair), [false, true], "an unfired claim still expires");
    let shot = game.targeting.launch_claim(&mut game.world, pair[1], 0).unwrap();
    game.targeting.update(&mut game.world, Duration::from_secs(1000));
    game.targeting.restore(game.targeting.state());
    assert_eq!(committed(&mut game, pair), [false, false]);
    assert!(game.targeting.end_claim(shot));
    assert_eq!(committed(&mut game, pair), [true, false]);

    let slots = Profile::within(9.0).claims(Claims::slots(1).until_landed());
    let error = game.targeting.add_profile("ring", slots).unwrap_err();
    assert!(error.to_string().contains("claims.until_landed"), "{error}");
}

#[test]
fn a_shooter_whose_shot_expired_goes_last() {
    let mut game = Game::new();
    frail(&mut game, 5.0);
    let pair = turrets::<2>(&mut game, Claims::damage(100.0).expiry_seconds(0.2));
    game.tick();
    game.targeting.launch_claim(&mut game.world, pair[0], 0).unwrap();
    assert_eq!(committed(&mut game, pair), [false, false]);
    assert_eq!(committed(&mut game, pair), [false, true]);
}

#[test]
fn a_reloading_weapon_does_not_block_a_ready_one() {
    let mut game = Game::new();
    let enemy = frail(&mut game, 5.0);
    let [reloading, ready] = turrets(&mut game, Claims::damage(100.0));
    game.tick();
    game.slots(reloading).set_ready(false);
    assert_eq!(game.pick(ready), Some(enemy));
    assert!(game.slots(ready).has_claim() && !game.slots(reloading).has_claim());
}

#[test]
fn an_order_ignores_saturation() {
    let mut game = Game::new();
    let enemy = frail(&mut game, 5.0);
    let trio = turrets::<3>(&mut game, Claims::damage(100.0));
    game.tick();
    game.slots(trio[2]).set_order(Some(enemy));
    assert_eq!(committed(&mut game, trio), [true, false, true]);
}

#[test]
fn a_ring_has_the_profiles_slots_or_the_targets_own_cap() {
    for (cap, expected) in [(None, 3), (Some(5), 5), (Some(0), 0)] {
        let mut game = Game::new();
        let enemy = game.enemy([5.0, 0.0]);
        cap.into_iter().for_each(|cap| game.set(enemy, AttackerCap(cap)));
        let ring = turrets::<8>(&mut game, Claims::slots(3));
        for _ in 0..30 {
            assert_eq!(committed(&mut game, ring), std::array::from_fn(|at| at < expected));
        }
    }
}

#[test]
fn an_unsaturated_target_beats_a_higher_tier_and_a_hittable_one() {
    let mut game = Game::new();
    let profile = Profile::within(30.0).weapon_range(9.0).tier(["air"]).claims(Claims::slots(1).pile_on());
    let pair = [0.0, -1.0].map(|x| game.selector(profile.clone(), [x, 0.0]));
    let (plane, far) = (game.enemy_with([5.0, 0.0], (Categories::new(["air"]),)), game.enemy([20.0, 0.0]));
    assert_eq!(targets(&mut game, pair), [Some(plane), Some(far)]);
}

#[test]
fn a_holder_that_moves_on_leaves_no_phantom_claim() {
    let mut game = Game::new();
    let old = frail(&mut game, 20.0);
    let [holder] = turrets(&mut game, Claims::damage(100.0));
    let other = game.selector(Profile::within(30.0).claims(Claims::damage(100.0)), [45.0, 0.0]);
    assert_eq!(targets(&mut game, [holder, other]), [Some(old), None]);
    frail(&mut game, 1.0);
    assert!(targets(&mut game, [holder, other]).contains(&Some(old)), "one idles beside an unclaimed target");
}

#[test]
fn healers_share_out_the_hurt_and_leave_the_healthy() {
    let mut game = Game::new();
    let medic = Profile::within(30.0).teams(Teams::Friends).policy(Hurt::new().below(1.0));
    let medics =
        [0.0, 1.0, 2.0, 3.0].map(|y| game.selector(medic.clone().claims(Claims::healing(50.0)), [0.0, y]));
    let [_, grazed, dying] = [(1.0, 100.0), (2.0, 90.0), (9.0, 10.0)]
        .map(|(x, health)| Some(game.enemy_with([x, 0.0], (Team(0), Health::new(health, 100.0)))));
    frail(&mut game, 1.0);
    assert_eq!(targets(&mut game, medics), [dying, dying, grazed, None]);
}

#[test]
fn a_holder_leaves_a_target_that_shots_in_flight_will_kill_unless_it_is_ordered() {
    for is_ordered in [false, true] {
        let gun = Profile::within(20.0).scan_interval_seconds(60.0).claims(Claims::damage(60.0));
        let mut game = Game::new();
        let [first, second, holder] = [0.0, -1.0, -2.0].map(|x| game.selector(gun.clone(), [x, 0.0]));
        let [big, out_of_leash, other] =
            [[5.0, 0.0], [0.0, 7.0], [9.0, 0.0]].map(|at| game.enemy_with(at, (Health::full(500.0),)));
        game.slots(holder).set_leash([7.0, 0.0, 0.0], 3.0);
        game.slots(holder).set_order(is_ordered.then_some(big));
        game.tick();
        [first, second]
            .into_iter()
            .for_each(|gun| _ = game.targeting.launch_claim(&mut game.world, gun, 0).unwrap());
        game.set(big, Health::new(121.0, 500.0));
        assert_eq!(game.pick(holder), Some(big));
        game.set(big, Health::new(120.0, 500.0));
        assert_eq!(game.pick(holder), Some(if is_ordered { big } else { other }));
        assert_eq!(game.target(first), Some(out_of_leash));
    }
}
