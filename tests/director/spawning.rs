//! Areas, and where and when targets appear.

use std::collections::BTreeSet;

use swarmlock::glam::Vec3;
use swarmlock::{
    Amount, Beat, Body, CentreRule, DirectorSettings, Eyes, Frame, Heading, Health, Key, Occluder, Pose, Ray,
    SightGrid, SpawnSpread, Tags, TargetMotion, TargetResponse, Targetable, Team, Velocity, View,
};

use crate::{Game, grid};

#[test]
fn areas_know_their_neighbours_up_to_edges_and_corners() {
    let director = Game::new(grid(4, 3)).director;
    assert_eq!(director.area_counts(), [4, 3, 1]);
    assert_eq!(director.area(0).unwrap().position, Vec3::new(-1.5, -1.0, 0.0));
    let around = |area| {
        let directions = (0..27).map(|at| [at % 3 - 1, at / 3 % 3 - 1, at / 9 - 1]);
        directions.filter_map(|direction| director.neighbour(area, direction)).collect::<Vec<_>>()
    };
    assert_eq!(around(0), [1, 4, 5]);
    assert_eq!(around(7), [2, 3, 6, 10, 11]);
    assert_eq!(around(5), [0, 1, 2, 4, 6, 8, 9, 10]);
    assert_eq!(director.neighbour(5, [7, -7, 0]), Some(2));
    assert!(around(12).is_empty() && director.area(12).is_none());
}

#[test]
fn each_spread_fills_just_its_own_areas_and_reports_the_rest() {
    for (size, spread, room) in [
        ([0.0, 5.0, 4.0], SpawnSpread::Whole, 20),
        ([5.0, 4.0, 0.0], SpawnSpread::Edge, 14),
        ([5.0, 4.0, 3.0], SpawnSpread::Edge, 54),
        ([5.0, 0.0, 0.0], SpawnSpread::Edge, 2),
        ([5.0, 4.0, 3.0], SpawnSpread::Grid, 60),
    ] {
        let mut game = Game::new(DirectorSettings::new([9.0; 3], size, 1.0).spread(spread).radius(0.0));
        let report = game.beat_with(Beat::new().spawn(u32::MAX));
        assert_eq!((report.spawned.len() as u32, report.no_room), (room, u32::MAX - room), "{size:?}");
        for target in report.spawned {
            let middle = game.director.area(game.area_of(target)).unwrap().position;
            assert_eq!(game.position(target) == middle, spread == SpawnSpread::Grid);
        }
    }
}

#[test]
fn targets_may_touch_on_a_grid_that_floats_cannot_hold() {
    let settings =
        DirectorSettings::new([30.0; 3], [0.9, 2.1, 0.0], 0.3).spread(SpawnSpread::Grid).radius(0.15);
    assert_eq!(Game::new(settings.spawn_at_start(99)).beat().spawned.len(), 21);
}

#[test]
fn every_free_area_is_as_likely_as_another() {
    let mut game = Game::new(grid(4, 4).spread(SpawnSpread::Edge).radius(0.0).spawn_each_beat(3));
    for _ in 0..800 {
        game.beat().spawned.into_iter().for_each(|target| game.hurt(target, 100.0));
    }
    for area in 0..16 {
        let expected = if [5, 6, 9, 10].contains(&area) { 0..1 } else { 150..250 };
        assert!(expected.contains(&game.director.area(area).unwrap().hits), "{area}");
    }
}

#[test]
fn a_beat_spawns_only_what_it_can_activate_unless_allowed() {
    for (allowed, spawned) in [(false, 1), (true, 10)] {
        let mut game = Game::new(grid(9, 9).max_active(4).spawn_without_activation(allowed));
        assert_eq!(game.beat_with(Beat::new().spawn(3)).activated.len(), 3);
        let report = game.beat_with(Beat::new().spawn(10));
        assert_eq!((report.spawned.len() as u32, report.over_limit), (spawned, 10 - spawned));
        assert_eq!((report.activated.len(), report.no_room), (1, 0));
    }
    assert_eq!(Game::new(grid(9, 9).spawn_each_beat(5).activate_each_beat(2)).beat().spawned.len(), 2);
}

#[test]
fn spawning_at_the_start_happens_once_and_beats_still_activate() {
    let mut game = Game::new(grid(9, 9).spawn_at_start(7).max_targets(6).max_active(3).activate_each_beat(2));
    let counts = [(); 3].map(|()| game.beat()).map(|report| (report.spawned.len(), report.activated.len()));
    assert_eq!(counts, [(6, 2), (0, 1), (0, 0)]);
}

#[test]
fn sizes_are_random_or_follow_the_streak_as_the_volume_does() {
    let mut game = Game::new(grid(30, 30).radius(Amount::random(0.2, 0.4)).spawn_each_beat(50));
    let radii: Vec<_> =
        game.beat().spawned.into_iter().map(|target| game.get::<Body>(target).radius()).collect();
    assert!(radii.iter().all(|radius| (0.2..=0.4).contains(radius)) && radii[49] - radii[0] > 0.15);

    let settings = grid(9, 9).smallest_size([1.0, 1.0, 0.0]).difficulty_streaks(1, 5);
    for (settings, radii) in [
        (
            settings.clone().radius(Amount::curve([[0.25, 2.0], [0.75, 1.0]])),
            [2.0, 2.0, 2.0, 1.5, 1.0, 1.0, 1.0],
        ),
        (settings.radius(1.0).difficulty_target_scale(0.5), [1.0, 1.0, 0.875, 0.75, 0.625, 0.5, 0.5]),
    ] {
        let mut game = Game::new(settings);
        for (radius, reach) in radii.into_iter().zip([0.5, 0.5, 1.5, 2.5, 3.5, 4.5, 4.5]) {
            let target = game.beat().spawned[0];
            assert_eq!((game.get::<Body>(target).radius(), game.director.volume().1.x), (radius, reach));
            game.kill(target);
        }
    }
}

#[test]
fn room_is_judged_by_present_sizes_and_places() {
    let mut game = Game::new(grid(9, 1).prefer_centre(CentreRule::WhenFree));
    let first = game.beat().spawned[0];
    game.world.insert(first, (Pose::at([3.0, 0.0, 0.0]), Body::round(1.5))).unwrap();
    let rest = game.beat_with(Beat::new().spawn(9)).spawned;
    assert_eq!(game.areas_of(&rest), [0, 1, 2, 3, 5]);
}

#[test]
fn the_centre_takes_every_other_target_or_all_that_it_can() {
    for (rule, period) in [(CentreRule::EveryOther, 2), (CentreRule::WhenFree, 1)] {
        let settings =
            DirectorSettings::new([1.0, 2.0, 3.0], [0.0, 40.0, 40.0], 1.0).spread(SpawnSpread::Edge);
        let mut game = Game::new(settings.prefer_centre(rule));
        for turn in 0..8 {
            let target = game.beat().spawned[0];
            assert_eq!(game.position(target) == Vec3::new(1.0, 2.0, 3.0), turn % period == 0);
            game.kill(target);
        }
        assert_eq!(game.beat_with(Beat::new().spawn(3)).spawned.len(), 3, "chance takes over");
    }
}

#[test]
fn ground_players_and_the_games_test_rule_areas_out() {
    let filled = |settings: DirectorSettings, forbidden: u32| {
        let mut game = Game::new(settings);
        let mut terrain = SightGrid::new(9, 1, 1.0, [-4.5, -0.5]).unwrap();
        terrain.set_blocked(7, 0, true).unwrap();
        terrain.set_heights(4, 0, 0.0, 2.0).unwrap();
        terrain.set_heights(5, 0, -9.0, 2.0).unwrap();
        game.targeting.set_sight_grid(terrain);
        let players = [
            game.world.spawn((Pose::at([-4.0, 0.0, 0.0]), Eyes::new([0.0, 0.0, 1.0]))),
            game.world.spawn((Pose::at([f32::NAN; 3]),)),
        ];
        let beat = Beat::new().spawn(9).players(&players).area_test(|site, _| site.area != forbidden);
        let spawned = game.beat_with(beat).spawned;
        game.areas_of(&spawned)
    };
    assert_eq!(filled(grid(9, 1), 9), [0, 1, 2, 3, 5, 6, 8]);
    assert_eq!(filled(grid(9, 1).avoid_blocked_ground(false), 2), [0, 1, 3, 4, 5, 6, 7, 8]);
    assert_eq!(filled(grid(9, 1).min_player_distance(3.0), 9), [3, 5, 6, 8]);
    assert_eq!(filled(grid(9, 1).hidden_from_players(true), 9), [5, 6, 8]);
    assert!(filled(grid(9, 1).radius(0.6), 9).iter().all(|&area| area < 3), "bodies keep out of walls too");
}

#[test]
fn a_lent_occluder_hides_areas() {
    struct Smoke;
    impl Occluder for Smoke {
        fn blocks(&self, ray: &Ray, _: &View<'_>) -> bool {
            ray.to.x > 2.5
        }
    }
    let mut game = Game::new(grid(9, 1).hidden_from_players(true));
    let players = [game.world.spawn((Pose::at([0.0; 3]),))];
    let beat = Beat::new().spawn(9).players(&players).frame(Frame::new().occluder(&Smoke));
    let spawned = game.beat_with(beat).spawned;
    assert_eq!(game.areas_of(&spawned), [7, 8]);
}

#[test]
fn a_new_target_is_whole_and_has_the_games_components() {
    let settings = grid(9, 9).first_key(70).team(Team(3)).health(40.0).immune(true).speed(2.0);
    let mut game = Game::new(settings.heading(Heading::Along([0.0, 5.0, 0.0])).spawn_at_start(3));
    let beat = Beat::new().activate(0).components(|site, target| {
        target.add(site.area).add(Tags::new(["undead"])).add(Key(0));
    });
    for (target, key) in game.beat_with(beat).spawned.into_iter().zip(70..) {
        assert_eq!((game.get::<Key>(target), game.get::<u32>(target)), (Key(key), game.area_of(target)));
        assert_eq!(game.get::<Tags>(target), Tags::new(["undead", "immune"]));
        assert_eq!((game.get(target), game.get(target)), (Health::full(40.0), Team(3)));
        assert_eq!((game.get(target), game.get(target)), (Velocity::new([0.0, 2.0, 0.0]), Targetable(false)));
    }
    assert_eq!(game.world.len(), 3);
}

#[test]
fn targets_bounce_go_free_or_are_left_to_the_game() {
    for (motion, x, speed) in
        [(TargetMotion::Bounce, 1.0, -3.0), (TargetMotion::Free, 3.0, 3.0), (TargetMotion::Game, 0.0, 3.0)]
    {
        let settings = DirectorSettings::new([0.0; 3], [4.0; 3], 1.0).prefer_centre(CentreRule::WhenFree);
        let mut game =
            Game::new(settings.speed(3.0).heading(Heading::Toward([9.0, 0.0, 0.0])).motion(motion));
        let target = game.beat().spawned[0];
        game.update(1.0);
        assert_eq!((game.position(target), game.get::<Velocity>(target).0), (Vec3::X * x, Vec3::X * speed));
    }
}

#[test]
fn random_headings_keep_to_the_floor_and_go_every_way() {
    let mut game = Game::new(grid(9, 9).spawn_each_beat(40).on_activation(TargetResponse::new().speed(2.0)));
    let mut quadrants = BTreeSet::new();
    for target in game.beat().spawned {
        let Velocity(velocity) = game.get(target);
        assert!(velocity.z == 0.0 && (velocity.length() - 2.0).abs() < 1e-5);
        quadrants.insert((velocity.x > 0.0, velocity.y > 0.0));
    }
    assert_eq!(quadrants.len(), 4);
}

#[test]
fn targets_take_the_handles_that_the_game_gives() {
    let mut game = Game::new(grid(4, 4).spawn_each_beat(2));
    let handles = [40, 7].map(|id| swarmlock::hecs::Entity::from_bits(3 << 32 | id).unwrap());
    let mut unused = handles.into_iter();
    assert_eq!(game.beat_with(Beat::new().handles(|| unused.next().unwrap())).spawned, handles);
    assert!(game.kill(handles[0]).damage[0].destroyed);
    assert_eq!(handles.map(|handle| game.world.contains(handle)), [false, true]);
}
