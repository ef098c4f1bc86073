//! Rings round players, vacated areas, and difficulty that the game or the clock drives.

use swarmlock::glam::Vec3;
use swarmlock::hecs::Entity;
use swarmlock::{Amount, Beat, Body, Camera, DirectorSettings, Health, Learning, Pose, TargetMotion};

use crate::{Game, grid};

fn field(side: f32) -> DirectorSettings {
    DirectorSettings::new([0.0; 3], [side, side, 0.0], 1.0).motion(TargetMotion::Game)
}

fn nearest(players: &[Vec3], point: Vec3) -> Vec3 {
    *players.iter().min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap()
}

fn add_players(game: &mut Game, places: &[Vec3]) -> Vec<Entity> {
    places.iter().map(|&place| game.world.spawn((Pose::at(place),))).collect()
}

#[test]
fn twenty_thousand_are_kept_round_four_moving_players() {
    let settings = field(2000.0).ring(30.0, 45.0).free_vacated_areas(true);
    let mut game = Game::new(settings.spawn_each_beat(1000).max_targets(20_000));
    let mut places =
        [[0.0, 0.0], [20.0, 5.0], [-600.0, 300.0], [900.0, -990.0]].map(|[x, y]| Vec3::new(x, y, 0.0));
    let players = add_players(&mut game, &places);
    for beat in 1..=30 {
        let report = game.beat_with(Beat::new().players(&players));
        assert_eq!(game.director.targets().len(), (1000 * beat).min(20_000));
        for &zombie in &report.spawned {
            let position = game.position(zombie);
            assert!((29.99..45.01).contains(&nearest(&places, position).distance(position)));
        }
        for (pose, _) in game.world.query_mut::<(&mut Pose, &Body)>() {
            pose.position = pose.position.move_towards(nearest(&places, pose.position), 5.0);
        }
        for (place, &player) in places.iter_mut().zip(&players) {
            place.x += 2.0;
            game.world.get::<&mut Pose>(player).unwrap().position = *place;
        }
        let oldest: Vec<_> = game.director.targets().take(if beat >= 20 { 700 } else { 0 }).collect();
        oldest.iter().for_each(|zombie| game.hurt(zombie.entity, 1e6));
        game.update(1.0);
    }
}

#[test]
fn a_full_ring_takes_exactly_the_areas_in_it() {
    let places = [[0.2, 0.1, 7.0], [9.3, 3.4, 0.0], [-29.0, 31.0, 0.0], [1e30, 0.0, 0.0]].map(Vec3::from);
    let flat = places.map(|place| place.with_z(0.0));
    for (min, max) in [(0.0, 0.7), (3.0, 4.0), (6.0, 17.0), (20.0, 1e9)] {
        for settings in [grid(61, 60), grid(61, 60).learner(Learning::new())] {
            let mut game = Game::new(settings.ring(min, max));
            let players = add_players(&mut game, &places);
            let spawned = game.beat_with(Beat::new().players(&players).spawn(u32::MAX)).spawned;
            let is_in_ring = |&area: &u32| {
                let point = game.director.area(area).unwrap().position;
                (min..=max).contains(&nearest(&flat, point).distance(point))
            };
            assert!(!spawned.is_empty());
            assert_eq!(game.areas_of(&spawned), (0..61 * 60).filter(is_in_ring).collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_ring_round_nobody_has_no_room() {
    let mut game = Game::new(field(100.0).ring(5.0, 9.0).spawn_each_beat(3));
    let lost = add_players(&mut game, &[Vec3::NAN]);
    assert_eq!([game.beat().no_room, game.beat_with(Beat::new().players(&lost)).no_room], [3, 3]);
}

#[test]
fn targets_spawn_just_outside_every_camera() {
    let mut game = Game::new(field(400.0).ring(0.0, 60.0).off_screen_margin(0.25));
    let places = [Vec3::ZERO, Vec3::new(15.0, 5.0, 0.0)];
    let players = add_players(&mut game, &places);
    // Each shows the ground to 20 on every side.
    let cameras = places
        .map(|place| Camera::new(place + Vec3::Z * 20.0, Vec3::NEG_Z, Vec3::Y).field_of_view(90.0, 1.0));
    let spawned = game.beat_with(Beat::new().players(&players).cameras(&cameras).spawn(200)).spawned;
    assert_eq!(spawned.len(), 200);
    for zombie in spawned {
        let [a, b] = places.map(|place| (game.position(zombie) - place).abs().max_element());
        assert!((20.5..25.01).contains(&a.min(b)), "{a} {b}");
    }
}

#[test]
fn an_area_is_freed_only_when_asked_and_vacated() {
    for frees in [false, true] {
        let mut game = Game::new(grid(1, 1).radius(0.1).free_vacated_areas(frees));
        let first = game.beat().spawned[0];
        game.world.get::<&mut Pose>(first).unwrap().position = Vec3::new(0.4, 0.0, 9.0);
        assert_eq!(game.beat().no_room, 1);
        game.world.get::<&mut Pose>(first).unwrap().position.x = 0.6;
        let second = game.beat().spawned.first().copied();
        assert_eq!(second.is_some(), frees);
        game.kill(first);
        assert_eq!(game.director.area(0).unwrap().target, second);
    }
}

#[cfg(feature = "toml")]
#[test]
fn the_manuals_horde_outgrows_the_rim_of_its_field() {
    #[derive(serde::Deserialize)]
    struct File {
        director: DirectorSettings,
    }
    let block = include_str!("../../docs/director.md").split("```toml").nth(2).unwrap();
    let mut game = Game::new(toml::from_str::<File>(block.split("```").next().unwrap()).unwrap().director);
    for _ in 0..400 {
        game.beat();
        game.update(0.1);
    }
    assert_eq!(game.director.targets().len(), 20_000);
}

#[test]
fn difficulty_follows_the_game_then_the_clock_then_the_streak() {
    let settings =
        grid(10, 10).smallest_size([2.0, 2.0, 0.0]).health(Amount::curve([[0.0, 10.0], [1.0, 50.0]]));
    let mut game = Game::new(settings.clone().difficulty_seconds(10.0, 30.0));
    let rise = [5.0, 10.0, 5.0].map(|seconds| {
        game.update(seconds);
        game.director.difficulty()
    });
    assert_eq!(rise, [0.0, 0.25, 0.5]);
    let target = game.beat().spawned[0];
    assert_eq!((game.get::<Health>(target).current, game.director.volume().1.x), (30.0, 3.0));
    game.director.set_difficulty(Some(0.0)).unwrap();
    game.update(99.0);
    assert_eq!((game.director.difficulty(), game.director.volume().1.x), (0.0, 3.0));
    game.director.set_difficulty(None).unwrap();
    assert_eq!(game.director.difficulty(), 1.0);

    let mut game = Game::new(settings);
    game.director.set_difficulty(Some(1.0)).unwrap();
    let target = game.beat().spawned[0];
    assert_eq!((game.get::<Health>(target).current, game.director.volume().1.x), (50.0, 5.0));
    game.kill(target);
    game.director.set_difficulty(None).unwrap();
    for wrong in [-0.1, 1.1, f32::NAN] {
        let error = game.director.set_difficulty(Some(wrong)).unwrap_err().to_string();
        assert!(error.contains("difficulty") && error.contains("from 0 to 1"), "{error}");
    }
    assert_eq!(game.director.difficulty(), 0.05);
}
