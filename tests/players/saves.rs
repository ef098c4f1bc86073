use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use serde::Serialize;
use serde::de::DeserializeOwned;
use swarmlock::*;

use crate::game::*;

fn reloaded<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) -> T {
    let from_json: T = serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap();
    let copy = postcard::from_bytes(&postcard::to_allocvec(&from_json).unwrap()).unwrap();
    assert_eq!(&copy, value);
    copy
}

#[test]
fn a_report_travels_with_the_games_ids() {
    let mut game = Game::new(base_profile());
    game.locked_enemy(at(0.0, 5.0));
    let received = reloaded(&game.targeting.target_reports()[0].1.map(|_| "orc".to_owned()));
    assert_eq!((received.target().unwrap().as_str(), received.is_locked()), ("orc", true));
}

#[test]
fn input_and_timers_survive_a_save_before_any_update() {
    let play = |saves: bool| {
        let profile = Profile::soulslike().engagement(Engagement::within(12.0));
        let mut game = Game::new(profile.lock(LockOn::new().break_on_sight(true)));
        let enemies = [0.0, 10.0, 20.0].map(|degrees| game.enemy(at(degrees, 10.0)));
        let step = |tick| {
            match tick {
                0 | 3 => game.player().press_lock(),
                2 => game.targeting.shake_off_locks(&mut game.world, enemies[0]),
                4 | 6 => game.player().set_flick_stick([1.0, 0.0]),
                5 => game.player().set_flick_stick([f32::NAN, 0.0]),
                9 => game.set(enemies[2], Walled),
                12 => game.set(game.hero, Pose::at([0.0, 0.0, 10.0])),
                _ => {}
            }
            if saves {
                let parts = game.world.remove::<(Player, Selector, Engaged)>(game.hero).unwrap();
                game.world.insert(game.hero, reloaded(&parts)).unwrap();
                game.targeting.restore(reloaded(&game.targeting.state()));
            }
            game.tick()
        };
        (0..30).map(step).collect::<Vec<_>>()
    };
    assert_eq!(play(true), play(false));
    assert_eq!(play(true).concat().len(), 8);
}

#[test]
fn a_copy_of_a_locked_selector_is_free_whether_or_not_the_game_was_restored() {
    let play = |restores: bool, player_leaves: bool| {
        let mut game = Game::new(base_profile().policy(Distance::new()));
        let near = game.enemy(at(0.0, 2.0));
        game.locked_enemy(at(0.0, 9.0));
        let copy = game.selector().clone();
        if player_leaves {
            game.world.despawn(game.hero).unwrap();
            game.quiet_for(2);
        }
        let decoy = game.world.spawn((Pose::at([0.0; 3]), Team(1), copy));
        if restores {
            game.targeting.restore(game.targeting.state());
        }
        game.tick();
        let selector = Selector::clone(&game.world.get::<&Selector>(decoy).unwrap());
        assert_eq!(selector.target(), Some(near), "restores: {restores}, player leaves: {player_leaves}");
        selector
    };
    for player_leaves in [false, true] {
        assert_eq!(play(true, player_leaves), play(false, player_leaves));
    }
}

#[test]
fn a_lock_on_one_point_survives_a_save_while_queued_and_while_held() {
    let mut game = Game::new(base_profile());
    let boss = game.enemy(at(0.0, 5.0));
    game.set(boss, AimPoints::offsets([[0.0; 3], [0.0, 2.0, 0.0]]));
    game.player().lock_on_point(boss, 1);
    for _ in 0..3 {
        let parts = game.world.remove::<(Player, Selector)>(game.hero).unwrap();
        game.world.insert(game.hero, reloaded(&parts)).unwrap();
        game.tick();
        assert_eq!(game.selector().slot(0).unwrap().aim_index(), Some(1));
    }
}

#[test]
fn a_camera_keeps_its_projection_in_a_save_and_in_a_checksum() {
    let checksum = |camera: Camera| {
        let mut checksum = Checksum::new();
        camera.hash(&mut checksum);
        checksum.finish()
    };
    let perspective =
        Camera::new([1.0, 9.0, 3.0], [0.3, -1.0, -0.7], [0.0, 1.0, 0.0]).field_of_view(90.0, 1.0);
    let orthographic = perspective.orthographic(2.0, 1.0);
    assert_ne!(checksum(reloaded(&perspective)), checksum(reloaded(&orthographic)));
    let mut selector = Selector::new(HERO);
    selector.set_viewpoint(Viewpoint::new().camera(orthographic.left_handed()));
    assert_eq!(reloaded(&selector), selector);
}
