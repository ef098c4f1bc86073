//! One result at any thread count and spawn order.

use swarmlock::hecs::Entity;
use swarmlock::*;

use crate::game::{Game, on_threads};
use crate::random::Dice;

/// A battle whose units depend on their keys alone. A rich one uses claims, fog, tiers, splash and a budget.
pub fn battle(keys: impl Iterator<Item = u64>, side: f32, rich: bool) -> Game {
    let mut game = Game::new();
    game.walls((0..40).map(|at| [at * 7 % 31, at * 3 % 29]));
    let weighted = Profile::within(6.0).policy(Distance::new().weight(2.0)).policy(ViewAngle::new());
    let mut profiles = vec![Profile::within(5.0), weighted.policy(Hurt::new()).policy(LineOfSight::new())];
    if rich {
        profiles.extend([
            Profile::within(5.0).claims(Claims::damage(40.0).expiry_seconds(0.2)).weapon_range(4.0),
            Profile::within(4.0).claims(Claims::slots(1).pile_on()).edge_to_edge(true).tier(["air"]),
            Profile::within(3.0).policy(Splash::within(1.5)).scan_interval_seconds(0.3).memory_seconds(0.2),
        ]);
        game.targeting.set_search_budget(Some((side * side * 0.7) as usize));
    }
    let profiles: Vec<_> = profiles.into_iter().map(|profile| game.profile(profile)).collect();
    for key in keys {
        let mut dice = Dice::new(key);
        // On a lattice, so that ties abound.
        let pose = Pose::at_2d([(); 2].map(|()| (dice.unit() * side).round())).facing(dice.vector());
        let (team, health) = (Team(dice.below(3) as u8), Health::new(dice.pick(&[30.0, 90.0]), 90.0));
        let selector = Selector::new(dice.pick(&profiles));
        let unit = game.world.spawn((pose, team, health, Key(key), Targetable::default(), selector));
        if rich && dice.one_in(3) {
            let body = dice.pick(&[Body::round(0.5), Body::boxed([2.0; 3])]);
            game.world.insert(unit, (Categories::new(["air"]), SeenBy(dice.below(8) as u64), body)).unwrap();
        }
    }
    game
}

/// Moves everyone round a loop of four ticks.
pub fn march(game: &mut Game, tick: u64) {
    for (pose, key) in game.world.query_mut::<(&mut Pose, &Key)>() {
        pose.position[((key.0 + tick) % 2) as usize] += if (key.0 + tick) % 4 < 2 { 2.0 } else { -2.0 };
    }
    game.tick();
}

/// Every event and final score, in terms of keys.
fn history(keys: impl Iterator<Item = u64>) -> Vec<(u64, Option<u64>, Option<u32>)> {
    let (mut game, mut history) = (battle(keys, 70.0, true), Vec::new());
    for tick in 0..4 {
        march(&mut game, tick);
        let key = |entity: Entity| game.world.get::<&Key>(entity).unwrap().0;
        history.extend(game.targeting.events().iter().map(|event| {
            let selector = game.world.get::<&Selector>(event.selector).unwrap();
            (key(event.selector), selector.target().map(key), selector.score().map(f32::to_bits))
        }));
    }
    history
}

#[test]
fn neither_thread_count_nor_spawn_order_changes_a_result() {
    const UNITS: u64 = 5000;
    let expected = on_threads(1, || history(0..UNITS));
    assert!(expected.len() > UNITS as usize);
    for threads in [2, 7] {
        assert!(on_threads(threads, || history(0..UNITS)) == expected, "{threads} threads");
    }
    assert!(on_threads(2, || history((0..UNITS).map(|at| at * 2999 % UNITS))) == expected, "spawn order");
}

#[test]
fn components_and_one_state_are_all_that_lasts_between_ticks() {
    let [mut original, mut restored] = [(); 2].map(|()| battle(0..400, 20.0, true));
    let units: Vec<_> = original.world.iter().map(|unit| unit.entity()).collect();
    for tick in 0..3 {
        march(&mut original, tick);
        let shooters = units.iter().skip(tick as usize).step_by(3);
        let shots =
            shooters.filter_map(|unit| original.targeting.launch_claim(&mut original.world, *unit, 0));
        assert!(shots.count() > 0);
    }
    for (unit, pose, selector) in original.world.query_mut::<(Entity, &Pose, &Selector)>() {
        restored.world.insert(unit, (*pose, selector.clone())).unwrap();
    }
    restored.targeting.restore(original.targeting.state());
    for tick in 3..9 {
        march(&mut original, tick);
        march(&mut restored, tick);
        assert_eq!(original.targeting.events(), restored.targeting.events());
        units.iter().for_each(|unit| assert_eq!(original.slots(*unit), restored.slots(*unit)));
    }
}

#[test]
fn threads_that_share_the_trees_of_hordes_pick_as_one_does_and_as_brute_force() {
    let picks = || {
        let (mut game, mut dice) = (Game::new(), Dice::new(1));
        let tower = game.profile(Profile::within(4.0).policy(Value::new()));
        let mut spot = || [(); 2].map(|()| dice.unit() * 300.0);
        let towers: Vec<_> = (0..300)
            .map(|_| game.world.spawn((Pose::at_2d(spot()), Team(0), Selector::new(tower))))
            .collect();
        // Two hordes, each too large for one thread to build its tree.
        for key in 0..70_000 {
            game.enemy_with(
                spot(),
                (Team(1 + key as u8 % 2), Key(key), Values([spot()[0] / 300.0, 0.0, 0.0, 0.0])),
            );
        }
        let mut picks = Vec::new();
        for tick in 0..3 {
            // So few move that the order is kept.
            for (pose, key) in game.world.query_mut::<(&mut Pose, &Key)>() {
                pose.position.x += f32::from(key.0 % 50 == tick) * 9.0;
            }
            game.targeting.set_verify(tick == 1);
            game.tick();
            assert_eq!(game.targeting.counters().mismatches, 0);
            picks.extend(towers.iter().map(|tower| game.target(*tower)));
        }
        picks
    };
    let expected = on_threads(1, picks);
    assert!(expected.iter().flatten().count() > 800);
    assert!(on_threads(3, picks) == expected);
}
