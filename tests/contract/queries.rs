//! One-off searches, and the snapshot that they read.

use swarmlock::*;

use crate::game::{Game, entities};

#[test]
fn queries_from_other_threads_never_return_a_despawned_entity() {
    fn assert_shareable<T: Send + Sync + 'static>() {}
    assert_shareable::<Targeting>();
    let mut game = Game::new();
    let query = TargetQuery::at_2d(game.profile(Profile::within(99.0)), [0.0; 2]).team(Team(0));
    let line: Vec<_> = (1..=40).map(|x| game.enemy([x as f32, 0.0])).collect();
    game.tick();
    for gone in line.iter().step_by(2) {
        game.world.despawn(*gone).unwrap();
        game.enemy([0.5, 0.0]);
    }
    let left: Vec<_> = line.iter().copied().skip(1).step_by(2).collect();
    let Game { world, targeting, .. } = &game;
    let ask = || {
        let mut lists = [const { Vec::new() }; 4];
        targeting.best_n(world, &query, 99, &mut lists[0]);
        targeting.in_area(world, &query, Area::sphere(99.0), &mut lists[1]);
        targeting.in_area(world, &query, Area::segment([99.0, 0.0, 0.0], 0.1), &mut lists[2]);
        targeting.chain(world, &query, usize::MAX, 2.0, &mut lists[3]);
        lists.iter().for_each(|list| assert_eq!(entities(list), left));
        assert_eq!(targeting.best(world, &query).map(|found| found.entity), Some(left[0]));
        assert_eq!(targeting.evaluate(world, &query, line[0]), None);
    };
    std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(ask)));
}

#[test]
fn the_snapshot_lasts_until_a_refresh_and_a_reset_or_restore_empties_it() {
    let mut game = Game::new();
    let query = TargetQuery::at_2d(game.profile(Profile::within(9.0)), [0.0; 2]);
    let distance = |game: &Game| game.targeting.best(&game.world, &query).map(|found| found.distance);
    let enemy = game.enemy([3.0, 0.0]);
    assert_eq!(distance(&game), None);
    game.tick();
    game.place(enemy, [4.0, 0.0]);
    assert_eq!(distance(&game), Some(3.0));
    game.targeting.refresh(&game.world);
    assert_eq!(distance(&game), Some(4.0));
    game.targeting.restore(game.targeting.state());
    assert_eq!(distance(&game), None);
    game.tick();
    game.world.clear();
    game.targeting.reset();
    assert_eq!((game.enemy([50.0, 0.0]), distance(&game)), (enemy, None));
}

#[test]
fn a_beam_lists_its_hits_by_where_it_first_touches_them() {
    let (mut game, mut found) = (Game::new(), Vec::new());
    let query = TargetQuery::at_2d(game.profile(Profile::within(1.0)), [0.0; 2]);
    let small = game.enemy_with([8.0, 0.0], (Body::round(1.0),));
    let big = game.enemy_with([12.0, 3.0], (Body::boxed([8.0, 4.0, 1.0]),));
    game.enemy([-1.0, 0.0]);
    game.tick();
    game.targeting.in_area(&game.world, &query, Area::segment([10.0, 0.0, 0.0], 0.0), &mut found);
    assert!(found.iter().map(|hit| (hit.entity, hit.distance)).eq([(big, 4.0), (small, 7.0)]), "{found:?}");
}

#[test]
fn an_area_takes_the_place_of_the_radius() {
    let (mut game, mut found) = (Game::new(), Vec::new());
    let profile =
        game.profile(Profile::within(2.0).min_range(1.0).policy(Distance::new()).drop_zero_score(true));
    let caught = [0.5, 5.0].map(|x| game.enemy([x, 0.0]));
    game.tick();
    game.targeting.in_area(
        &game.world,
        &TargetQuery::at_2d(profile, [0.0; 2]),
        Area::sphere(9.0),
        &mut found,
    );
    assert_eq!(entities(&found), caught);
}

#[test]
fn splash_follows_diplomacy_changed_since_the_update() {
    let (mut game, mortar) = Game::with(Profile::within(20.0).policy(Splash::within(2.0)));
    game.enemy([9.0, 0.0]);
    game.enemy_with([9.0, 1.0], (Team(2),));
    game.tick();
    game.targeting.set_relation(Team(0), Team(2), Relation::Neutral).unwrap();
    let found = game.targeting.best(&game.world, &TargetQuery::by_slot(mortar, 0));
    assert_eq!(found.map(|found| found.score), Some(1.0 / 8.0));
}

#[test]
fn a_query_with_bad_numbers_finds_nothing() {
    let (mut game, mut found) = (Game::new(), Vec::new());
    let profile = game.profile(Profile::within(9.0));
    let good = TargetQuery::at_2d(profile, [0.0; 2]);
    game.enemy([1.0, 0.0]);
    game.tick();
    assert!(game.targeting.best(&game.world, &good).is_some());
    for query in [
        TargetQuery::at_2d(profile, [f32::NAN, 0.0]),
        TargetQuery::at_2d(ProfileId::of("unknown"), [0.0; 2]),
        good.radius(f32::NAN),
        good.radius(-1.0),
        good.team(Team(64)),
    ] {
        assert_eq!(game.targeting.best(&game.world, &query), None);
    }
    for bad in [f32::NAN, -2.0] {
        let end = [5.0, 0.0, 0.0];
        for area in [Area::sphere(bad), Area::cone(5.0, bad), Area::boxed([bad; 3]), Area::segment(end, bad)]
        {
            game.targeting.in_area(&game.world, &good, area, &mut found);
            assert_eq!(found, [], "{area:?}");
        }
    }
}

#[test]
fn a_unit_that_an_ability_has_killed_is_not_found_but_the_games_own_writes_wait() {
    let mut game = Game::new();
    let profile = game.profile(Profile::within(100.0).policy(Splash::within(0.5)));
    let kill = Ability::new().effect(Effect::add("health", -100.0));
    let kill = game.targeting.add_ability("kill", kill).unwrap();
    let caster = game.world.spawn((Pose::at_2d([0.0; 2]), Team(0), Abilities::new([kill])));
    let units: Vec<_> = (1..=40).map(|x| game.enemy_with([x as f32, 0.0], (Health::full(50.0),))).collect();
    game.tick();
    let best =
        |game: &Game| game.targeting.best(&game.world, &TargetQuery::by(profile, caster)).unwrap().entity;

    // The first query comes after a death, so its tree is built without that having been counted.
    game.targeting.activate(&mut game.world, Cast::new(caster, kill, units[0]));
    assert!((0..30).all(|_| best(&game) == units[1]));
    game.targeting.submit(Cast::new(caster, kill, units[1]));
    game.targeting.execute(&mut game.world);
    assert_eq!(best(&game), units[2]);
    let ticket = game
        .targeting
        .activate(&mut game.world, Cast::new(caster, kill, units[2]).deferred())
        .ticket()
        .unwrap();
    game.targeting.activate(&mut game.world, Cast::new(caster, kill, units[3]).deferred());
    assert_eq!(best(&game), units[2]);
    game.targeting.land(&mut game.world, ticket);
    assert_eq!(best(&game), units[3]);
    game.targeting.land_all(&mut game.world);
    game.set(units[4], Health::new(0.0, 50.0));
    assert_eq!(best(&game), units[4]);
    game.targeting.refresh(&game.world);
    assert_eq!(best(&game), units[5]);
}
