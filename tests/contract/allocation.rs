//! A warmed-up scene allocates nothing on one thread.

use swarmlock::{Area, Body, Key, LineOfFire, Mount, Pose, Profile, Selector, Slot, TargetQuery, Team, hecs};

use crate::determinism::{battle, march};
use crate::game::{Game, on_threads};

fn assert_replay_is_free(units: u64, side: f32, rich: bool) {
    on_threads(1, || {
        let mut game = battle(0..units, side, rich);
        (0..12).for_each(|tick| march(&mut game, tick));
        let counted = allocation_counter::measure(|| (0..4).for_each(|tick| march(&mut game, tick)));
        assert!(!game.targeting.events().is_empty());
        assert_eq!(counted.count_total, 0, "{units} units");
    });
}

#[test]
fn a_basic_scene_allocates_nothing() {
    assert_replay_is_free(300, 17.0, false);
    assert_replay_is_free(4200, 65.0, false);
}

#[test]
fn a_rich_scene_allocates_nothing() {
    assert_replay_is_free(1200, 35.0, true);
}

#[test]
fn lines_of_fire_through_a_packed_crowd_allocate_nothing() {
    let mut game = Game::new();
    let rifle = game.profile(Profile::within(40.0).policy(LineOfFire::new()));
    // Far more friends stand near each rifle than a search gathers.
    for (x, y) in (0..900).map(|number| ((number % 30) as f32 * 0.4, (number / 30) as f32 * 0.4)) {
        game.enemy_with([x, y], (Team(0), Body::round(0.5), Selector::new(rifle)));
        game.enemy([x + 15.0, y]);
    }
    (0..4).for_each(|_| game.tick());
    assert_eq!(allocation_counter::measure(|| game.tick()).count_total, 0);
    assert!(game.targeting.counters().selectors_searched > 500);
}

#[test]
fn short_queries_into_a_reused_list_allocate_nothing() {
    let (mut game, mut found) = (battle(0..300, 17.0, true), Vec::with_capacity(64));
    game.tick();
    let (asker, _) = game.world.query_mut::<(hecs::Entity, &Key)>().into_iter().next().unwrap();
    let query = TargetQuery::by_slot(asker, 0);
    let counted = allocation_counter::measure(|| {
        game.targeting.best_n(&game.world, &query, 8, &mut found);
        game.targeting.in_area(&game.world, &query, Area::sphere(2.0), &mut found);
        game.targeting.chain(&game.world, &query, 4, 3.0, &mut found);
    });
    assert_eq!((counted.count_total, found.is_empty()), (0, false));
}

#[test]
fn two_worlds_with_turrets_that_take_turns_on_one_thread_allocate_nothing() {
    let mut games = [(); 2].map(|()| {
        let mut game = Game::new();
        let turret = Slot::new(game.profile(Profile::within(20.0))).mounted(Mount::at(1.0, 0.0, 0.0));
        for number in 0..100 {
            game.enemy_with([number.into(), 0.0], (Team(number % 2), Selector::from(turret.clone())));
        }
        game
    });
    let mut play = || (0..20).for_each(|_| games.iter_mut().for_each(Game::tick));
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0);
}

#[test]
fn a_horde_that_nobody_searches_takes_no_memory_for_a_tree() {
    const HORDE: u16 = 2000;
    let bytes_with = |towers: u16| {
        let mut game = Game::new();
        let tower = game.profile(Profile::within(5.0));
        (0..HORDE).for_each(|at| _ = game.enemy([at % 50, at / 50].map(f32::from)));
        game.world.spawn_batch(
            (0..towers).map(|at| (Pose::at_2d([at.into(), 0.0]), Team(0), Selector::new(tower))),
        );
        allocation_counter::measure(|| game.tick()).bytes_current
    };
    // A leaf has 32 bytes for each of its targets.
    assert!(bytes_with(50) - bytes_with(1) > 32 * i64::from(HORDE));
}
