//! The work for each selector stays level as crowds grow, even in the shapes that defeat a flat grid, and follows
//! what is due.

use swarmlock::hecs::Entity;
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

#[test]
fn an_idle_army_scores_no_pairs() {
    let (mut game, mut dice) = (Game::new(), Dice::new(4));
    let weighted = Profile::within(20.0).edge_to_edge(true).policy(Distance::new()).policy(Hurt::new());
    let cannon = game.profile(weighted.clone().allow(["ground"]).tier(["heavy"]).weapon_range(15.0));
    let flak = game.profile(weighted.allow(["air"]).scan_interval_seconds(0.2).claims(Claims::damage(10.0)));
    for number in 0..600 {
        // Each army is 30 wide, and 30 from the other.
        let team = (number % 2) as u8;
        let at = [dice.unit() * 30.0 + f32::from(team) * 60.0, dice.unit() * 100.0];
        let side_gun = Slot::new(flak).mounted(Mount::at(0.0, 1.0, 0.5).arc(90.0, 200.0));
        let selector =
            Selector::from(Slot::new(cannon).mounted(Mount::at(1.0, 0.0, 1.0))).with_slot(side_gun);
        let categories = Categories::new(dice.pick(&[&["air"][..], &["ground"], &["ground", "heavy"]]));
        let (seen_by, health) = (SeenBy(dice.pick(&[3, 3, 1 << team])), Health::new(50.0, 100.0));
        game.enemy_with(at, (Team(team), selector, categories, Body::round(0.5), seen_by, health));
    }
    for tick in 0..4 {
        game.tick();
        let counters = game.targeting.counters();
        assert!(counters.selectors_searched >= 600, "tick {tick}");
        assert_eq!(counters.pairs_scored, 0, "tick {tick}");
    }
    // The same army does score once it has someone to shoot at.
    game.enemy_with([15.0, 50.0], (Categories::new(["ground"]),));
    game.tick();
    assert!(game.targeting.counters().pairs_scored > 0);
}

#[test]
fn a_gun_with_many_nearer_targets_outside_its_arc_takes_no_descent() {
    let mut game = Game::new();
    let profile = game.profile(Profile::within(20.0).policy(Distance::new()));
    let gun = Slot::new(profile).mounted(Mount::at(0.0, 0.0, 0.0).arc(0.0, 90.0));
    let guns: Vec<_> = (0..32)
        .map(|_| game.world.spawn((Pose::at_2d([0.0; 2]), Team(0), Selector::from(gun.clone()))))
        .collect();
    (0..40).for_each(|number| _ = game.enemy([-2.0, number as f32 * 0.1 - 2.0]));
    game.enemy([4.0, 4.1]);
    let on_the_edge = game.enemy([5.0, 5.0]);
    game.tick();
    assert!(guns.iter().all(|gun| game.target(*gun) == Some(on_the_edge)));
    assert_eq!(game.targeting.counters_by_profile().next().unwrap().1.nodes_descended, 0);
}

/// The pairs scored in each of four ticks, after `end` has been given the army and a distant decoy.
fn pairs_after_an_order(
    profile: &Profile,
    is_ordered: bool,
    end: fn(&mut Game, &[Entity], Entity),
) -> [u64; 4] {
    let (mut game, mut dice) = (Game::new(), Dice::new(5));
    let profile = game.profile(profile.clone());
    let mut army = Vec::new();
    for number in 0..400 {
        let (at, team) = mixed(&mut dice, number);
        army.push(
            game.enemy_with(at, (Team(team), Selector::new(profile), Health::new(1.0 + dice.unit(), 2.0))),
        );
    }
    let decoy = game.enemy([500.0, 0.0]);
    army.iter().for_each(|unit| game.slots(*unit).set_order(is_ordered.then_some(decoy)));
    game.tick();
    assert!(army.iter().all(|unit| (game.target(*unit) == Some(decoy)) == is_ordered));
    end(&mut game, &army, decoy);
    // The tick in which an order ends owes a search.
    game.tick();
    assert!(army.iter().all(|unit| game.slots(*unit).order().is_none()));
    [(); 4].map(|()| {
        game.tick();
        game.targeting.counters().pairs_scored
    })
}

#[test]
fn a_unit_whose_order_has_ended_costs_what_one_with_no_order_does() {
    let endings: [fn(&mut Game, &[Entity], Entity); 2] = [
        |game, army, _| army.iter().for_each(|unit| game.slots(*unit).set_order(None)),
        |game, _, decoy| game.world.despawn(decoy).unwrap(),
    ];
    let weighted = Profile::within(5.0).policy(Distance::new()).policy(Hurt::new());
    for profile in [Profile::within(5.0), weighted.clone(), weighted.scan_interval_seconds(0.3)] {
        for end in endings {
            let [never, ended] =
                [false, true].map(|is_ordered| pairs_after_an_order(&profile, is_ordered, end));
            assert!(never.iter().all(|pairs| *pairs > 0));
            assert_eq!(ended, never, "{profile:?}");
        }
    }
}
