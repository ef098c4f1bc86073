//! The work for each selector stays level as crowds grow, even in the shapes that defeat a plain grid.

use swarmlock::*;

use crate::game::Game;
use crate::random::Dice;

/// Fails if four times the units score eight times the pairs; scoring all of them would take sixteen.
#[track_caller]
fn assert_about_linear(profile: Profile, place: impl Fn(&mut Dice, usize) -> ([f32; 2], u8)) {
    let [few, many] = [500, 2000].map(|units| {
        let (mut game, mut dice) = (Game::new(), Dice::new(3));
        let profile = game.profile(profile.clone());
        for number in 0..units {
            let (at, team) = place(&mut dice, number);
            game.enemy_with(at, (Team(team), Selector::new(profile), Health::new(1.0 + dice.unit(), 2.0)));
        }
        game.tick();
        game.targeting.counters().pairs_scored
    });
    assert!(many < 8 * few, "{few}, then {many}");
}

fn mixed(dice: &mut Dice, number: usize) -> ([f32; 2], u8) {
    ([dice.unit() * 10.0, dice.unit() * 10.0], (number % 2) as u8)
}

#[test]
fn stacked_units_are_not_all_scored() {
    assert_about_linear(Profile::within(20.0), |_, number| ([0.0; 2], (number % 2) as u8));
}

#[test]
fn a_map_wide_radius_does_not_score_the_whole_map() {
    assert_about_linear(Profile::within(1e9).policy(Distance::new().max(5.0)).policy(Hurt::new()), mixed);
}

#[test]
fn strays_and_distant_clusters_do_not_collapse_the_index() {
    assert_about_linear(Profile::within(20.0), |dice, number| {
        let ([x, y], team) = mixed(dice, number);
        ([if number == 0 { -1e12 } else { x + (number % 3) as f32 * 1e5 }, y], team)
    });
}

#[test]
fn a_siege_grows_with_its_attackers() {
    assert_about_linear(Profile::within(20.0).claims(Claims::slots(4)), |dice, number| {
        (mixed(dice, number).0, u8::from(number < 40))
    });
}
