use swarmlock::glam::Vec3;
use swarmlock::*;

use crate::game::*;

#[test]
fn a_search_starts_at_the_character_a_given_point_or_the_camera() {
    let mut game = Game::new(base_profile());
    let [near, by_reticle, by_camera] =
        [at(0.0, 2.0), at(0.0, 30.0), at(180.0, 9.0)].map(|at| game.enemy(at));
    assert_eq!(game.pick(), Some(near));
    game.look(ahead().origin(at(0.0, 28.0)));
    assert_eq!(game.pick(), Some(by_reticle));
    let behind = Camera::new(at(180.0, 10.0), Vec3::NEG_Z, Vec3::Y);
    assert_eq!(Viewpoint::new().origin_at_camera().camera(behind), ahead().camera(behind).origin_at_camera());
    game.look(Viewpoint::new().origin_at_camera().camera(behind));
    assert_eq!(game.pick(), Some(by_camera));
}

#[test]
fn the_facing_can_be_overridden() {
    let mut game = judging(ViewAngle::new());
    assert_near(game.score_at(at(90.0, 5.0)), 0.0);
    game.look(ahead().facing(Vec3::X));
    assert_near(game.score_at(at(90.0, 5.0)), 1.0);
}

#[test]
fn sight_starts_at_the_eyes_which_can_be_overridden() {
    let mut game = judging(LineOfSight::new());
    game.block(|ray, _| ray.from.y < 1.0);
    assert_eq!(game.score_at(at(0.0, 5.0)), None);
    game.set(game.hero, Eyes::new([0.0, 1.7, 0.0]));
    assert!(game.score_at(at(0.0, 5.0)).is_some());
    game.look(ahead().eyes([0.0, 0.5, 0.0]));
    assert_eq!(game.score_at(at(0.0, 5.0)), None);
}

#[test]
fn a_stick_turns_with_the_camera_even_when_that_looks_straight_down() {
    let above = [0.0, 10.0, 0.0];
    for (camera, right) in [
        (Camera::new(above, [1.0, -3.0, 0.0], Vec3::Y), Vec3::Z),
        (Camera::new(above, Vec3::NEG_Y, Vec3::X), Vec3::Z),
        (Camera::new(above, Vec3::X, Vec3::Y).left_handed(), Vec3::NEG_Z),
    ] {
        let mut game = judging(InputDirection::new());
        for (stick, direction) in [([0.0, 1.0], Vec3::X), ([1.0, 0.0], right), ([0.5, 0.5], Vec3::X + right)]
        {
            game.look(Viewpoint::new().camera(camera).stick(stick));
            assert_near(game.score_at(direction * 5.0), 1.0);
        }
    }
}

#[test]
fn a_camera_without_direction_or_width_is_reported() {
    let sound = Camera::new(Vec3::ZERO, Vec3::X, Vec3::Y);
    for camera in [Camera::new(Vec3::ZERO, Vec3::NAN, Vec3::Y), sound.field_of_view(0.0, 1.0)] {
        let mut game = Game::new(base_profile());
        game.look(Viewpoint::new().camera(camera));
        assert_eq!(game.press(), [PlayerChange::LockRefused(LockReason::SelectorDown)]);
        assert_eq!(game.targeting.skipped()[0].fault, Fault::Slot);
    }
}

#[test]
fn the_aim_point_follows_an_offset_or_a_bone_between_updates() {
    let mut game = Game::new(base_profile());
    let enemy = game.enemy([0.0, 0.0, -5.0]);
    let mut points = AimPoints::offsets([[0.0, 2.0, 0.0]]);
    game.set(enemy, points.clone());
    game.tick();
    game.set(enemy, Pose::at([1.0, 0.0, -5.0]));
    assert_eq!(game.targeting.aim_point(&game.world, game.hero, 0), Some(Vec3::new(1.0, 2.0, -5.0)));
    points.set_world_point(0, Vec3::ONE);
    game.set(enemy, points);
    assert_eq!(game.targeting.aim_point(&game.world, game.hero, 0), Some(Vec3::ONE));
    assert_eq!(game.targeting.targetable_at(&game.world, enemy), Some(Vec3::ONE));
    game.set(enemy, Targetable(false));
    assert_eq!(game.targeting.targetable_at(&game.world, enemy), None);
}

#[test]
fn the_best_weak_spot_in_sight_is_aimed_at() {
    let mut game = Game::new(base_profile().policy(ViewAngle::new().at_camera()).policy(LineOfSight::new()));
    let boss = game.enemy([0.0, 0.0, -10.0]);
    game.set(boss, AimPoints::offsets([[0.0, 6.0, 0.0], [0.0, 3.0, 0.0], [0.0, 1.0, 0.0]]));
    game.tick();
    assert_eq!(game.targeting.aim_point(&game.world, game.hero, 0).unwrap().y, 1.0);
    game.block(|ray, _| ray.to.y < 2.0);
    game.tick();
    assert_eq!(game.targeting.aim_point(&game.world, game.hero, 0).unwrap().y, 3.0);
}
