use swarmlock::PlayerChange::{LockRefused, Locked, Unlocked};
use swarmlock::glam::Vec3;
use swarmlock::*;

use crate::game::*;

fn presets() -> [Profile; 4] {
    [Profile::freeflow(), Profile::over_the_shoulder(), Profile::soulslike(), Profile::grab()]
}

#[test]
fn all_scan_20_on_demand_need_sight_and_raise_no_warning() {
    for preset in presets() {
        assert_eq!(preset.radius(), 20.0);
        assert_eq!(preset.clone().scan_interval_seconds(0.15).drop_zero_score(true), preset);
        let mut game = Game::new(preset);
        assert_eq!(game.targeting.warnings(HERO), []);
        let enemy = game.enemy(at(0.0, 3.0));
        assert_eq!(game.target(), None);
        assert_eq!(game.pick(), Some(enemy));
        game.set(enemy, Walled);
        assert_eq!(game.pick(), None);
    }
}

#[test]
fn freeflow_follows_the_stick_within_8_5_and_is_engaged_from_10_to_13() {
    let mut game = Game::new(Profile::freeflow());
    game.look(ahead().stick(stick(0.0)));
    assert_near(game.score_at(at(45.0, 1.7)), (0.8 + 2.0 * 0.5) / 3.0);
    assert_eq!(game.score_at(at(0.0, 8.6)), None);
    let enemy = game.enemy(at(0.0, 10.1));
    assert_eq!(game.press(), [LockRefused(LockReason::Disabled)]);
    game.set(enemy, Pose::at(at(0.0, 10.0)));
    assert_eq!(game.tick(), [PlayerChange::Engaged]);
    game.set(enemy, Pose::at(at(0.0, 13.0)));
    game.quiet_for(20);
    game.set(enemy, Pose::at(at(0.0, 13.1)));
    game.quiet_for(14);
    assert_eq!(game.tick(), [PlayerChange::Disengaged]);
}

#[test]
fn over_the_shoulder_reaches_4_within_45_degrees_along_the_camera() {
    let mut game = Game::new(Profile::over_the_shoulder());
    game.look(camera([-3.0, 2.0, 1.0], Vec3::X));
    assert_near(game.score_at(at(81.0, 2.0)), (0.5 + 0.8) / 2.0);
    assert_eq!(game.score_at(at(90.0, 4.1)), None);
    assert_eq!(game.score_at(at(44.0, 2.0)), None);
}

#[test]
fn soulslike_and_grab_weigh_distance_most() {
    let mut game = Game::new(Profile::soulslike());
    game.set(game.hero, Pose::at(Vec3::ZERO).facing(Vec3::X));
    assert_near(game.score_at(at(45.0, 5.0)), (2.0 * 0.75 + 0.5) / 3.0);
    let mut game = Game::new(Profile::grab());
    assert_near(game.score_at(at(0.0, 10.0)), (1.0 + 3.0 * 0.5) / 4.0);
    assert_eq!(game.score_at(at(40.0, 2.0)), None);
}

#[test]
fn the_soft_target_is_the_near_one_at_40_degrees_and_a_press_locks_the_far_one_at_10() {
    for preset in [Profile::soulslike(), Profile::over_the_shoulder()] {
        let mut game = Game::new(preset);
        let (near, far) = (game.enemy(at(40.0, 3.0)), game.enemy(at(10.0, 15.0)));
        assert_eq!(game.pick(), Some(near));
        assert_eq!(game.press(), [Locked(far)]);
        assert_eq!(game.selector().target(), Some(far));
    }
}

#[test]
fn those_two_lock_within_20_degrees_in_the_cameras_sight_and_break_at_25() {
    for preset in [Profile::soulslike(), Profile::over_the_shoulder()] {
        let mut game = Game::new(preset);
        let enemy = game.enemy(at(20.5, 3.0));
        assert_eq!(game.press(), [LockRefused(LockReason::NoCandidate)]);
        game.set(enemy, Pose::at(at(20.0, 3.0)));
        game.block(|ray, _| ray.from == Vec3::ZERO);
        game.set(game.hero, Eyes::new(Vec3::Y));
        assert_eq!(game.press(), [LockRefused(LockReason::NoCandidate)]);
        game.block(|ray, _| ray.from != Vec3::ZERO);
        assert_eq!(game.press(), [Locked(enemy)]);
        game.set(enemy, Pose::at(at(0.0, 25.0)));
        game.quiet_for(20);
        game.set(enemy, Pose::at(at(0.0, 25.1)));
        game.quiet_for(9);
        assert_eq!(game.tick(), [Unlocked(enemy, LockReason::OutOfRange)]);
    }
}
