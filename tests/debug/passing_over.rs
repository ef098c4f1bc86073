//! Each reason for not taking the best.

use swarmlock::hecs::Entity;
use swarmlock::*;

use crate::game::Game;

/// The hero holds a target 5 away, and another has just come to `x`.
fn challenged(profile: Profile, x: f32) -> (Game, [Entity; 3]) {
    let (mut game, hero) = Game::with_hero(profile);
    let held = game.enemy(5.0, 0.0);
    game.steer(hero, |selector| selector.request_pick());
    game.update();
    let challenger = game.enemy(x, 0.0);
    (game, [hero, held, challenger])
}

fn assert_passed_over(game: &mut Game, [hero, held, best]: [Entity; 3], reason: PassedOver, words: &str) {
    let explanation = game.explain(hero);
    assert_eq!(
        (explanation.target, explanation.best, explanation.passed_over),
        (Some(held), Some(best), Some(reason))
    );
    assert!(explanation.to_string().contains(words), "{explanation}");
}

#[test]
fn by_margin() {
    let (mut game, units) = challenged(Profile::within(10.0), 4.8);
    assert_passed_over(&mut game, units, PassedOver::Margin, "margin");
}

#[test]
fn by_cooldown() {
    let (mut game, [hero, first, second]) =
        challenged(Profile::within(10.0).switch_cooldown_seconds(1.0), 3.0);
    assert_eq!(game.explain(hero).passed_over, None);
    game.place(first, 1.0, 0.0);
    assert_passed_over(&mut game, [hero, second, first], PassedOver::Cooldown, "cooldown");
}

#[test]
fn by_scan_interval_even_behind_a_wall() {
    let profile = Profile::within(10.0).scan_interval_seconds(1000.0).policy(LineOfSight::new());
    let (mut game, units) = challenged(profile, 1.0);
    assert_passed_over(&mut game, units, PassedOver::ScanInterval, "scan interval");
    game.wall(3.0, -0.5);
    assert_passed_over(&mut game, units, PassedOver::ScanInterval, "rejected by line of sight");
}

#[test]
fn by_claim() {
    let (mut game, units) = challenged(Profile::within(10.0).claims(Claims::slots(1)), 1.0);
    assert_passed_over(&mut game, units, PassedOver::Claim, "holds a claim");
}

#[test]
fn by_order() {
    let (mut game, units @ [hero, held, _]) = challenged(Profile::within(10.0), 1.0);
    game.steer(hero, |selector| selector.set_order(Some(held)));
    assert_passed_over(&mut game, units, PassedOver::Order, "order");
}

#[test]
fn by_waiting_for_a_request_or_the_budget() {
    let (mut game, units) = challenged(Profile::within(10.0).on_demand(true), 1.0);
    assert_passed_over(&mut game, units, PassedOver::OnDemand, "on demand");
    let (mut game, units) = challenged(Profile::within(10.0), 1.0);
    game.targeting.set_search_budget(Some(0));
    assert_passed_over(&mut game, units, PassedOver::Budget, "budget");
}

#[test]
fn by_a_change_since_the_update() {
    let (mut game, [hero, ..]) = challenged(Profile::within(10.0), 1.0);
    game.targeting.refresh(&game.world);
    assert_eq!(game.targeting.explain(&game.world, hero, 0).passed_over, Some(PassedOver::Pending));
}

#[test]
fn by_lock() {
    let (mut game, units @ [hero, held, _]) = challenged(Profile::within(10.0), 1.0);
    let mut player = Player::new();
    player.lock_on(held);
    game.world.insert_one(hero, player).unwrap();
    assert_passed_over(&mut game, units, PassedOver::Lock, "lock");
}
