//! Orders that yield, outlast fog or run out; categories that need one; guards and regions.

use swarmlock::*;

use crate::game::{Game, TICK};

#[test]
fn a_category_that_needs_an_order_is_dropped_with_the_order() {
    for on_demand in [false, true] {
        let (mut game, tank) = Game::with(Profile::within(10.0).only_on_order(["wall"]).on_demand(on_demand));
        let wall = game.enemy_with([2.0, 0.0], (Categories::new(["wall"]),));
        game.slots(tank).request_pick();
        assert_eq!(game.pick(tank), None);
        game.slots(tank).set_order(Some(wall));
        assert_eq!((game.pick(tank), game.slots(tank).can_hit()), (Some(wall), true));
        game.slots(tank).set_order(None);
        game.tick();
        assert_eq!(game.changes(), [Change::Lost(wall, Loss::WrongCategory)]);
    }
}

#[test]
fn an_order_yields_only_to_what_can_be_hit_now() {
    for claims in [None, Some(Claims::damage(10.0)), Some(Claims::slots(2))] {
        let profile = Profile::within(20.0).weapon_range(10.0).orders(Orders::new().yield_out_of_reach(true));
        let (mut game, tank) = Game::with(claims.map_or(profile.clone(), |claims| profile.claims(claims)));
        let [wish, raider] = [[30.0, 0.0], [15.0, 0.0]].map(|at| game.enemy(at));
        game.slots(tank).set_order(Some(wish));
        assert_eq!((game.pick(tank), game.slots(tank).why_not()), (Some(wish), Some(WhyNot::TooFar)));
        assert_eq!((game.pick(tank), game.changes()), (Some(wish), vec![]));
        game.place(raider, [5.0, 0.0]);
        assert_eq!((game.pick(tank), game.slots(tank).can_hit()), (Some(raider), true));
        game.place(raider, [15.0, 0.0]);
        assert_eq!(game.pick(tank), Some(wish));
        game.place(raider, [5.0, 0.0]);
        game.place(wish, [9.0, 0.0]);
        assert_eq!((game.pick(tank), game.slots(tank).order()), (Some(wish), Some(wish)));
    }
}

#[test]
fn a_yielding_order_keeps_a_target_that_others_have_claimed() {
    let profile =
        Profile::within(10.0).claims(Claims::damage(100.0)).orders(Orders::new().yield_out_of_reach(true));
    let (mut game, tank) = Game::with(profile.clone());
    let rival = game.selector(profile, [25.0, 0.0]);
    let wish = game.enemy_with([30.0, 0.0], (Health::full(10.0),));
    game.slots(tank).set_order(Some(wish));
    for _ in 0..3 {
        assert_eq!((game.pick(tank), game.target(rival)), (Some(wish), Some(wish)));
    }
}

#[test]
fn a_yielding_order_returns_when_others_saturate_the_stand_in_unless_the_slot_piles_on() {
    for piles_on in [false, true] {
        let claims = if piles_on { Claims::damage(10.0).pile_on() } else { Claims::damage(10.0) };
        let profile = Profile::within(20.0).weapon_range(10.0).claims(claims);
        let (mut game, tank) = Game::with(profile.clone().orders(Orders::new().yield_out_of_reach(true)));
        let [wish, _out_of_reach] = [[30.0, 0.0], [15.0, 0.0]].map(|at| game.enemy(at));
        let raider = game.enemy_with([5.0, 0.0], (Health::full(10.0),));
        game.slots(tank).set_order(Some(wish));
        game.slots(tank).set_ready(false);
        assert_eq!(game.pick(tank), Some(raider));
        assert_eq!(game.targeting.explain(&game.world, tank, 0).waiting_order, Some(wish));
        game.selector(profile, [4.0, 0.0]);
        let expected = if piles_on { raider } else { wish };
        assert_eq!([(); 3].map(|()| game.pick(tank)), [Some(expected); 3]);
        game.slots(tank).set_stance(Stance::HoldFire);
        assert_eq!(game.pick(tank), Some(wish));
        game.slots(tank).set_stance(Stance::FireAtWill);
        assert_eq!([(); 3].map(|()| game.pick(tank)), [Some(expected); 3]);
    }
}

/// The order after each of six updates, in the second of which `vanish` is applied to its target.
fn orders_after(vanish: impl Fn(&mut Game, hecs::Entity)) -> Vec<bool> {
    let (mut game, tank) = Game::with(Profile::within(10.0).orders(Orders::new().hidden_seconds(0.3)));
    let wish = game.enemy_with([5.0, 0.0], (Health::full(10.0),));
    game.slots(tank).set_order(Some(wish));
    let has_order = |tick| {
        if tick == 1 {
            vanish(&mut game, wish);
        }
        assert_eq!(game.pick(tank).is_some(), tick == 0);
        game.targeting.pick_now(&mut game.world, tank, 0);
        game.slots(tank).order().is_some()
    };
    (0..6).map(has_order).collect()
}

#[test]
fn an_order_outlasts_fog_alike_whatever_happens_in_it() {
    let hidden = orders_after(|game, wish| game.set(wish, SeenBy(0)));
    assert_eq!(hidden, [true, true, true, true, false, false]);
    assert_eq!(orders_after(|game, wish| game.world.despawn(wish).unwrap()), hidden);
    assert_eq!(
        orders_after(|game, wish| game.world.insert(wish, (SeenBy(0), Health::new(0.0, 10.0))).unwrap()),
        hidden
    );
    let seen_to_die = orders_after(|game, wish| game.set(wish, Health::new(0.0, 10.0)));
    assert_eq!(seen_to_die, [true, false, false, false, false, false]);
}

#[test]
fn each_sighting_renews_the_time_in_the_fog() {
    let (mut game, tank) = Game::with(Profile::within(10.0).orders(Orders::new().hidden_seconds(0.25)));
    let wish = game.enemy([50.0, 0.0]);
    game.slots(tank).set_order(Some(wish));
    for tick in 0..9 {
        game.set(wish, SeenBy(u64::from(tick % 3 == 2)));
        assert_eq!(game.pick(tank), (tick % 3 == 2).then_some(wish));
    }
}

#[test]
fn a_taunt_ends_by_itself_unless_it_is_made_a_plain_order() {
    let (mut game, zombie) = Game::with(Profile::within(10.0).scan_interval_seconds(100.0));
    let [near, knight] = [[2.0, 0.0], [8.0, 0.0]].map(|at| game.enemy(at));
    game.slots(zombie).set_order_for(knight, 3 * TICK);
    assert_eq!([(); 4].map(|()| game.pick(zombie).unwrap()), [knight, knight, knight, near]);
    assert_eq!(game.slots(zombie).order(), None);
    game.slots(zombie).set_order_for(knight, TICK);
    game.slots(zombie).set_order(Some(knight));
    assert_eq!([(); 3].map(|()| game.pick(zombie).unwrap()), [knight; 3]);
}

#[test]
fn a_guard_answers_each_who_attacks_its_ward_but_never_itself() {
    let (mut game, guard) = Game::with(Profile::within(10.0));
    let ward = game.world.spawn((Pose::at_2d([1.0, 0.0]), Team(0)));
    let [_bystander, bandit, sniper] = [[2.0, 0.0], [8.0, 0.0], [50.0, 0.0]].map(|at| game.enemy(at));
    game.slots(guard).set_stance(Stance::ReturnFire);
    game.set(guard, Guard(ward));
    assert_eq!(game.pick(guard), None);
    for attacker in [bandit, sniper, guard] {
        game.targeting.note_attack(&mut game.world, ward, attacker);
    }
    assert_eq!((game.pick(guard), game.slots(guard).last_attacker()), (Some(bandit), Some(sniper)));
    game.slots(guard).set_last_attacker(None);
    assert_eq!(game.pick(guard), None, "an attack counts once");
}

#[test]
fn another_region_is_ignored_unless_it_takes_no_walk() {
    let (mut game, archer) = Game::with(Profile::within(20.0).weapon_range(5.0).same_region(true));
    game.set(archer, Region(7));
    let islander = game.enemy_with([6.0, 0.0], (Region(0),));
    assert_eq!(game.pick(archer), None);
    let explanation = game.targeting.explain(&game.world, archer, 0);
    assert_eq!(explanation.candidate(islander).unwrap().rejected_by.as_ref().unwrap().check, Check::Region);
    let bird = game.enemy([12.0, 0.0]);
    assert_eq!(game.pick(archer), Some(bird));
    game.place(islander, [5.0, 0.0]);
    assert_eq!(game.pick(archer), Some(islander));
}

#[cfg(feature = "serde")]
#[test]
fn headings_timers_reasons_and_wards_are_saved() {
    let (mut game, tank) = Game::with(Profile::within(10.0).min_range(3.0));
    let (enemy, ward) = (game.enemy([1.0, 0.0]), game.enemy_with([50.0, 0.0], (Turns, Region(3))));
    game.slots(tank).set_order_for(enemy, 5 * TICK);
    game.slots(tank).set_heading([0.0, 1.0, 0.0]);
    game.set(tank, Guard(ward));
    game.tick();
    game.targeting.note_attack(&mut game.world, ward, enemy);
    for entity in [tank, ward] {
        let state = EntityState::of(game.world.entity(entity).unwrap());
        let binary: EntityState = postcard::from_bytes(&postcard::to_allocvec(&state).unwrap()).unwrap();
        assert_eq!(
            serde_json::from_str::<EntityState>(&serde_json::to_string(&state).unwrap()).unwrap(),
            state
        );
        let mut builder = hecs::EntityBuilder::new();
        binary.add_to(&mut builder);
        let components = game.world.entity(entity).unwrap().len();
        game.world.spawn_at(entity, builder.build());
        assert_eq!(game.world.entity(entity).unwrap().len(), components);
    }
    let slot = game.slots(tank);
    assert_eq!((slot.why_not(), slot.heading()), (Some(WhyNot::TooNear), Some(glam::Vec3::Y)));
    assert_eq!([(); 5].map(|()| game.pick(tank).is_some()), [true, true, true, true, false]);
    assert_eq!(game.slots(tank).last_attacker(), Some(enemy));
}
