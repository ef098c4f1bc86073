//! The table of policies, and the weighted average.

use swarmlock::hecs::DynamicBundle;
use swarmlock::*;

use crate::game::Game;

fn score(profile: Profile, at: [f32; 2], more: impl DynamicBundle) -> Option<f32> {
    let (mut game, selector) = Game::with(profile);
    game.enemy_with(at, more);
    game.tick();
    game.slots(selector).score()
}

#[track_caller]
fn assert_rates(policy: impl Into<Policy>, at: [f32; 2], more: impl DynamicBundle, expected: Option<f32>) {
    let score = score(Profile::within(20.0).policy(policy), at, more);
    let is_close = score.zip(expected).is_some_and(|(score, expected)| (score - expected).abs() < 1e-3);
    assert!(is_close || score == expected, "{score:?}, not {expected:?}");
}

#[test]
fn each_policy_rates_and_vetoes_by_its_formula() {
    let (ahead, left, behind) = ([5.0, 0.0], [0.0, 5.0], [-5.0, 0.0]);
    assert_rates(Distance::new(), ahead, (), Some(0.75));
    assert_rates(Distance::new().prefer_far(), ahead, (), Some(0.25));
    assert_rates(Distance::new().max(4.0), ahead, (), Some(0.0));
    assert_rates(Distance::new().max(5.0).veto(), ahead, (), Some(0.0));
    assert_rates(Distance::new().max(4.99).veto(), ahead, (), None);
    assert_rates(ViewAngle::new(), [5.0, 5.0], (), Some(0.5));
    assert_rates(ViewAngle::new(), behind, (), Some(0.0));
    assert_rates(ViewAngle::new().veto(), [0.0, 0.0], (), Some(1.0));
    for (at, rating) in [(ahead, 1.0), (left, 0.5), (behind, 0.0), ([0.0; 2], 1.0)] {
        assert_rates(Alignment::new(), at, (), Some(rating));
    }
    assert_rates(Hurt::new(), ahead, (Health::new(10.0, 40.0),), Some(0.75));
    assert_rates(Hurt::new(), ahead, (Health::new(90.0, 40.0),), Some(0.0));
    assert_rates(Hurt::new(), ahead, (), Some(0.0));
    assert_rates(Hurt::new().prefer_healthy(), ahead, (Health::new(10.0, 40.0),), Some(0.25));
    assert_rates(Hurt::new().prefer_healthy(), ahead, (Health::new(90.0, 0.0),), Some(1.0));
    for (index, rating) in [(0, 0.25), (1, 1.0), (2, 0.0), (3, 0.5)] {
        assert_rates(Value::new().index(index), ahead, (Values([0.25, 7.0, -1.0, 0.5]),), Some(rating));
    }
    assert_rates(LineOfSight::new().weight(1.0), ahead, (), Some(1.0));
    assert_rates(LineOfSight::new(), ahead, (), Some(0.75));
}

#[test]
fn a_far_preference_is_clamped_beyond_its_max() {
    assert_rates(Distance::new().prefer_far().max(5.0), [10.0, 0.0], (), Some(1.0));
}

#[test]
fn a_cone_is_true_to_a_twentieth_of_a_degree_and_its_rim_passes() {
    for max in (1..=180).map(|degrees| degrees as f32) {
        for (beyond, passes) in [(-0.05, true), (0.0, true), (0.051, false)] {
            let (sin, cos) =
                libm::sincos((f64::from(max) + beyond).min(180.0) * (std::f64::consts::PI / 180.0));
            let profile = Profile::within(20.0).policy(ViewAngle::new().max_degrees(max).veto());
            let score = score(profile, [cos as f32 * 7.0, sin as f32 * 7.0], ());
            assert_eq!(score.is_some(), passes || max == 180.0, "{max} + {beyond}");
        }
    }
}

#[test]
fn a_facing_of_any_length_gives_the_same_angle() {
    for (length, expected) in [(1e-30, 0.5), (1e-3, 0.5), (1e30, 0.5), (0.0, 1.0)] {
        let (mut game, guard) = Game::with(Profile::within(20.0).policy(ViewAngle::new()));
        game.set(guard, Pose::at_2d([0.0; 2]).facing_2d([0.0, length]));
        game.enemy([3.0, 3.0]);
        game.tick();
        assert!((game.slots(guard).score().unwrap() - expected).abs() < 1e-3, "{length}");
    }
}

#[test]
fn the_score_is_the_weighted_average_or_else_nearness() {
    let (base, hurt) = (|| Profile::within(20.0), (Health::new(1.0, 4.0),));
    let weighted = base().policy(Distance::new().weight(3.0)).policy(Hurt::new());
    assert_eq!(score(weighted, [10.0, 0.0], hurt), Some((3.0 * 0.5 + 0.75) / 4.0));
    assert_eq!(score(base(), [5.0, 0.0], hurt), Some(0.75));
    assert_eq!(score(base().policy(Alignment::new().weight(0.0)), [15.0, 0.0], hurt), Some(0.25));
    assert_eq!(score(base().policy(ViewAngle::new().weight(0.0).veto()), [-5.0, 0.0], hurt), None);
    assert!(score(Profile::within(0.0), [0.0; 2], ()).is_some_and(|score| (0.0..=1.0).contains(&score)));
}

#[test]
fn a_zero_average_is_dropped_only_on_request() {
    let hurt = || Profile::within(20.0).policy(Hurt::new());
    assert_eq!(score(hurt(), [5.0, 0.0], ()), Some(0.0));
    assert_eq!(score(hurt().drop_zero_score(true), [5.0, 0.0], ()), None);
    assert_eq!(score(Profile::within(20.0).drop_zero_score(true), [20.0, 0.0], ()), Some(0.0));
}

#[test]
fn the_best_wins_from_behind_any_number_of_nearer_ones() {
    let profile = Profile::within(60.0).policy(Distance::new()).policy(Hurt::new().weight(2.0));
    let (mut game, sniper) = Game::with(profile);
    (0..2000).for_each(|at| _ = game.enemy([(at % 45) as f32 * 0.2, (at / 45) as f32 * 0.2]));
    let weak = game.enemy_with([-59.0, 0.0], (Health::new(1.0, 100.0),));
    assert_eq!(game.pick(sniper), Some(weak));
}
