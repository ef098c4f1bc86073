//! Keeping, replacing and switching targets.

use std::time::Duration;

use swarmlock::hecs::Entity;
use swarmlock::*;

use crate::game::Game;

fn stubborn() -> Profile {
    Profile::within(10.0).switch_margin(5.0).switch_cooldown_seconds(1e3).scan_interval_seconds(1e5)
}

#[track_caller]
fn assert_replaced_at_once(loss: Loss, spoil: impl Fn(&mut Game, Entity)) {
    let profile = stubborn().min_range(1.0).forbid(["air"]).policy(ViewAngle::new().weight(0.0).veto());
    let (mut game, archer) = Game::with(profile);
    let (first, second) = (game.enemy([2.0, 0.0]), game.enemy([6.0, 0.0]));
    assert_eq!([game.pick(archer), game.pick(archer)], [Some(first); 2]);
    spoil(&mut game, first);
    assert_eq!(game.pick(archer), Some(second));
    assert_eq!(game.changes(), [Change::Lost(first, loss), Change::Acquired(second)]);
}

#[test]
fn an_invalid_target_is_replaced_in_the_same_update() {
    assert_replaced_at_once(Loss::Died, |game, it| game.set(it, Health::new(0.0, 1.0)));
    assert_replaced_at_once(Loss::Gone, |game, it| game.world.despawn(it).unwrap());
    assert_replaced_at_once(Loss::Gone, |game, it| game.set(it, SeenBy::teams([Team(1)])));
    assert_replaced_at_once(Loss::Gone, |game, it| {
        game.world.despawn(it).unwrap();
        assert_eq!(game.enemy([9.0, 0.0]).id(), it.id());
    });
    assert_replaced_at_once(Loss::Untargetable, |game, it| game.set(it, Targetable(false)));
    assert_replaced_at_once(Loss::Untargetable, |game, it| game.place(it, [f32::NAN, 0.0]));
    assert_replaced_at_once(Loss::WrongTeam, |game, it| game.set(it, Team(0)));
    assert_replaced_at_once(Loss::WrongCategory, |game, it| game.set(it, Categories::new(["air"])));
    assert_replaced_at_once(Loss::OutOfRange, |game, it| game.place(it, [10.01, 0.0]));
    assert_replaced_at_once(Loss::OutOfRange, |game, it| game.place(it, [0.5, 0.0]));
    assert_replaced_at_once(Loss::Vetoed, |game, it| game.place(it, [-2.0, 0.0]));
}

#[test]
fn removing_the_targetable_component_is_not_a_despawn() {
    assert_replaced_at_once(Loss::Untargetable, |game, it| _ = game.world.remove_one::<Targetable>(it));
}

#[test]
fn a_challenger_must_beat_the_present_score_plus_the_margin() {
    for (profile, too_little, enough) in [
        (Profile::within(16.0), 7.25, 7.125),
        (Profile::within(16.0).switch_margin(0.25), 4.0, 3.99),
        (Profile::within(16.0).switch_margin(0.0), 8.0, 7.99),
    ] {
        let (mut game, archer) = Game::with(profile);
        let (rival, held) = (game.enemy([0.0, 12.0]), game.enemy([1.0, 0.0]));
        game.tick();
        game.place(held, [8.0, 0.0]);
        game.place(rival, [0.0, too_little]);
        assert_eq!((game.pick(archer), game.changes()), (Some(held), vec![]));
        game.place(rival, [0.0, enough]);
        game.tick();
        assert_eq!(game.changes(), [Change::Switched { from: held, to: rival }]);
    }
}

#[test]
fn the_cooldown_runs_from_a_takeover_and_thirty_thirtieths_make_a_second() {
    let (mut game, archer) = Game::with(Profile::within(10.0).switch_cooldown_seconds(1.0));
    game.enemy([9.0, 0.0]);
    game.tick();
    let second = game.enemy([6.0, 0.0]);
    assert_eq!(game.pick(archer), Some(second), "acquiring starts no cooldown");
    let third = game.enemy([1.0, 0.0]);
    for tick in 1..=30 {
        game.targeting.update(&mut game.world, Duration::from_secs(1) / 30);
        assert_eq!(game.target(archer), Some(if tick < 30 { second } else { third }), "tick {tick}");
    }
}

#[test]
fn a_pick_on_demand_ignores_margin_cooldown_and_interval() {
    let (mut game, archer) = Game::with(stubborn());
    let first = game.enemy([5.0, 0.0]);
    game.tick();
    let second = game.enemy([4.99, 0.0]);
    assert_eq!(game.pick(archer), Some(first));
    game.slots(archer).request_pick();
    assert_eq!(game.pick(archer), Some(second));
    let third = game.enemy([4.98, 0.0]);
    game.targeting.refresh(&game.world);
    assert_eq!(game.targeting.pick_now(&mut game.world, archer, 0), Some(third));
    game.world.despawn(third).unwrap();
    assert_eq!(game.targeting.pick_now(&mut game.world, archer, 0), Some(second));
    assert_eq!(game.targeting.pick_now(&mut game.world, archer, 7), None);
}

#[test]
fn a_pick_at_once_ends_an_order_whose_target_has_despawned() {
    let (mut game, archer) = Game::with(Profile::within(10.0));
    let (near, ordered) = (game.enemy([2.0, 0.0]), game.enemy([5.0, 0.0]));
    game.slots(archer).set_order(Some(ordered));
    assert_eq!(game.pick(archer), Some(ordered));
    game.world.despawn(ordered).unwrap();
    assert_eq!(game.targeting.pick_now(&mut game.world, archer, 0), Some(near));
    assert_eq!(game.slots(archer).order(), None);
}

#[test]
fn an_on_demand_profile_searches_only_when_asked() {
    let (mut game, player) = Game::with(Profile::within(10.0).on_demand(true));
    let enemy = game.enemy([5.0, 0.0]);
    assert_eq!(game.pick(player), None);
    game.slots(player).request_pick();
    assert_eq!(game.pick(player), Some(enemy));
}

#[test]
fn a_pick_on_demand_gives_the_present_reason_for_not_hitting() {
    let (mut game, player) = Game::with(Profile::within(10.0).min_range(2.0).on_demand(true));
    let enemy = game.enemy([5.0, 0.0]);
    game.slots(player).request_pick();
    for (x, why_not) in [(5.0, None), (1.0, Some(WhyNot::TooNear)), (20.0, Some(WhyNot::TooFar))] {
        game.place(enemy, [x, 0.0]);
        assert_eq!((game.pick(player), game.slots(player).why_not()), (Some(enemy), why_not));
    }
}

#[test]
fn a_reloading_slot_differs_from_a_ready_one() {
    let ready = Slot::new(ProfileId::of("cannon"));
    let mut reloading = ready.clone();
    reloading.set_ready(false);
    assert_ne!(reloading, ready);
    reloading.set_ready(true);
    assert_eq!(reloading, ready);
}

#[test]
fn replacing_a_profile_keeps_its_id_and_applies_to_its_selectors() {
    let (mut game, archer) = Game::with(Profile::within(3.0));
    let enemy = game.enemy([5.0, 0.0]);
    assert_eq!(game.pick(archer), None);
    let id = game.targeting.add_profile("profile 1", Profile::within(6.0)).unwrap();
    assert_eq!((id, game.pick(archer)), (ProfileId::of("profile 1"), Some(enemy)));
}
