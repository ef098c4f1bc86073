use swarmlock::glam::{Vec2, Vec3};
use swarmlock::*;

use crate::game::*;

/// Shows 20 by 10, with -z at the top.
fn overhead(height: f32) -> Camera {
    Camera::new([0.0, height, 0.0], Vec3::NEG_Y, Vec3::NEG_Z).orthographic(10.0, 2.0)
}

fn from_above(profile: Profile, stick: [f32; 2]) -> Game {
    let mut game = Game::new(profile);
    game.look(Viewpoint::new().camera(overhead(30.0)).stick(stick));
    game
}

#[test]
fn depth_does_not_move_a_point_on_screen() {
    for height in [-5.0, 0.0, 30.0] {
        assert_eq!(overhead(height).to_screen([5.0, 0.0, -5.0]), Some(Vec2::new(0.5, 1.0)));
    }
    assert_eq!(overhead(-5.0).field_of_view(60.0, 2.0).to_screen([5.0, 0.0, -5.0]), None);
    let y_down = Camera::new(Vec3::Z, Vec3::NEG_Z, Vec3::NEG_Y).left_handed().orthographic(10.0, 2.0);
    assert_eq!(y_down.to_screen([5.0, 5.0, 0.0]), Some(Vec2::new(0.5, -1.0)));
}

#[test]
fn a_screen_box_is_a_rectangle_on_the_ground() {
    let mut game = from_above(base_profile().policy(ScreenBox::new()), [0.0; 2]);
    assert_near(game.score_at([2.5, 0.0, 0.0]), 0.5);
    assert_near(game.score_at([0.0, 9.0, 1.25]), 0.5);
    assert_eq!(game.score_at([0.0, 0.0, 2.6]), None);
}

#[test]
fn sticks_and_flicks_follow_the_screen() {
    for (stick, place) in [([0.0, 1.0], Vec3::NEG_Z), ([0.0, -1.0], Vec3::Z), ([1.0, 0.0], Vec3::X)] {
        let profile = base_profile().policy(InputDirection::new()).flick(Flick::new().max_degrees(180.0));
        let mut game = from_above(profile, stick);
        let (to, from) = (game.enemy(place * 4.0), game.enemy(place * -4.0));
        assert_eq!(game.target(), Some(to));
        game.lock_on(from);
        game.player().set_flick_stick(stick);
        assert_eq!(game.tick(), [PlayerChange::LockMoved { from, to }]);
    }
}

#[test]
fn sight_from_the_camera_runs_along_its_direction() {
    let mut game = from_above(base_profile().policy(LineOfSight::new().at_camera()), [0.0; 2]);
    game.block(|ray, _| ray.from != Vec3::new(4.0, 30.0, 3.0));
    assert!(game.score_at([4.0, 0.0, 3.0]).is_some());
    assert_eq!(game.score_at([4.0, 0.0, 2.0]), None);
}

#[test]
fn a_view_with_no_size_is_reported() {
    for (height, aspect) in [(0.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (f32::NAN, 1.0), (1.0, f32::INFINITY)] {
        let mut game = Game::new(base_profile());
        game.look(Viewpoint::new().camera(overhead(30.0).orthographic(height, aspect)));
        game.tick();
        assert_eq!(game.targeting.skipped().len(), 1);
    }
}

#[test]
fn with_no_camera_stick_forward_is_plus_z() {
    let mut game = judging(InputDirection::new());
    game.look(Viewpoint::new().stick([0.0, 1.0]));
    let [_, plus_z] = [-4.0, 4.0].map(|z| game.enemy([0.0, 0.0, z]));
    assert_eq!(game.target(), Some(plus_z));
}
