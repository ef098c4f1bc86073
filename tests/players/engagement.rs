use rand_pcg::Pcg32;
use swarmlock::PlayerChange::Disengaged;
use swarmlock::glam::Vec3;
use swarmlock::hecs::{Entity, World};
use swarmlock::*;

use crate::game::*;

const ENGAGED: [PlayerChange; 1] = [PlayerChange::Engaged];

/// A selector that is no player, never searches, and scans less far than it is engaged.
fn watching(engagement: Engagement) -> Game {
    let mut game =
        Game::new(Profile::within(2.0).policy(LineOfSight::new()).on_demand(true).engagement(engagement));
    game.world.remove_one::<Player>(game.hero).unwrap();
    game
}

#[test]
fn a_hostile_engages_through_walls_and_beyond_the_scan_radius() {
    let mut game = watching(Engagement::within(10.0));
    let enemy = game.enemy(at(0.0, 10.1));
    game.set(enemy, Walled);
    game.quiet_for(1);
    game.set(enemy, Pose::at(at(0.0, 10.0)));
    assert_eq!(game.tick(), ENGAGED);
    assert!(game.world.get::<&Engaged>(game.hero).unwrap().is_engaged());
}

#[test]
fn it_has_a_wider_exit_and_lingers_afresh_after_each_contact() {
    let mut game = watching(Engagement::within(10.0));
    let enemy = game.enemy(at(0.0, 5.0));
    assert_eq!(game.tick(), ENGAGED);
    for (distance, ticks) in [(12.5, 30), (12.6, 14), (12.5, 1), (12.6, 14)] {
        game.set(enemy, Pose::at(at(0.0, distance)));
        game.quiet_for(ticks);
    }
    assert_eq!(game.tick(), [Disengaged]);
}

#[test]
fn neutrals_count_only_on_request() {
    for (neutrals, teamless) in [(false, false), (false, true), (true, false), (true, true)] {
        let mut game = watching(Engagement::within(10.0).neutrals(neutrals));
        game.targeting.set_relation(Team(1), Team(2), Relation::Neutral).unwrap();
        let other = game.enemy(at(0.0, 5.0));
        if teamless {
            game.world.remove_one::<Team>(other).unwrap();
        }
        assert_eq!(game.tick() == ENGAGED, neutrals);
    }
}

#[test]
fn only_a_hostile_that_could_be_a_target_counts() {
    for (spoil, _) in SPOILERS {
        let mut game = watching(Engagement::within(10.0).linger_seconds(0.0));
        let enemy = game.enemy(at(0.0, 5.0));
        assert_eq!(game.tick(), ENGAGED);
        spoil(&mut game, enemy);
        assert_eq!(game.tick(), [Disengaged]);
    }
}

#[test]
fn death_disengages_at_once() {
    let mut game = watching(Engagement::within(10.0));
    game.enemy(at(0.0, 5.0));
    game.tick();
    game.set(game.hero, Health::new(0.0, 1.0));
    assert_eq!(game.tick(), [Disengaged]);
}

#[test]
fn thousands_are_engaged_as_brute_force_says_in_order_of_key() {
    let (mut world, mut targeting, mut dice) = (World::new(), Targeting::new(Up::Y), Pcg32::new(3, 1));
    let profile =
        base_profile().on_demand(true).planar(true).edge_to_edge(true).engagement(Engagement::within(3.0));
    let guard = targeting.add_profile("guard", profile).unwrap();
    let mut roll = |high| between(&mut dice, 0.0, high);
    let spawn = |key: u64| {
        let (place, team, radius) =
            (Vec3::new(roll(600.0), 0.0, roll(600.0)), Team(roll(3.0) as u8), roll(2.0));
        let body = (Pose::at(place + Vec3::Y * roll(50.0)), team, Body::round(radius), Key(key));
        let unit = world.spawn(body);
        world.insert(unit, (Targetable(true), Selector::new(guard), Engaged::new())).unwrap();
        (unit, place, team, radius)
    };
    let units: Vec<_> = (0..4200).rev().map(spawn).collect();
    targeting.update(&mut world, TICK);
    let is_engaged = |a: &&(Entity, Vec3, Team, f32)| {
        units.iter().any(|b| a.2 != b.2 && a.1.distance(b.1) - a.3 - b.3 <= 3.0)
    };
    let expected: Vec<_> = units.iter().rev().filter(is_engaged).map(|unit| unit.0).collect();
    assert!((1000..3200).contains(&expected.len()));
    assert!(targeting.player_events().iter().map(|event| event.selector).eq(expected));
}
