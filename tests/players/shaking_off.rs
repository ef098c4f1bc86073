//! Shaking off is queued only where it can matter.

use rand::Rng;
use rand_pcg::Pcg32;
use swarmlock::*;

use crate::game::*;

#[test]
fn shaking_off_every_target_queues_one_call_for_each_lock() {
    let mut game = Game::new(base_profile());
    let pairs: Vec<_> = (0..200).map(|number| (game.join(1), game.enemy(at(number as f32, 5.0)))).collect();
    // Half hold their locks, and half are about to take them.
    for (number, (player, enemy)) in pairs.iter().enumerate() {
        if number == pairs.len() / 2 {
            game.tick();
        }
        game.player_of(*player).lock_on(*enemy);
    }
    let mut shake_off = |enemy| game.targeting.shake_off_locks(&mut game.world, enemy);
    // hecs allocates at the first use of a query.
    shake_off(game.hero);
    // A player has room for two calls.
    let spent = allocation_counter::measure(|| pairs.iter().for_each(|(_, enemy)| shake_off(*enemy)));
    assert_eq!(spent.count_total, 0);
    game.tick();
    assert!(pairs.iter().all(|(player, _)| game.player_of(*player).lock().is_none()));
}

#[test]
fn shaking_off_many_at_once_queues_nothing_for_a_target_that_a_player_has_not_named() {
    let mut game = Game::new(base_profile());
    let enemies: Vec<_> = (0..200).map(|number| game.enemy(at(number as f32, 5.0))).collect();
    game.player().lock_on(enemies[7]);
    game.player().receive_report(TargetReport::locked(enemies[9]));
    game.player().lock_on(enemies[9]);
    let mut expected = game.player().clone();
    game.targeting.shake_off_locks_on_all(&mut game.world, enemies[8..].iter().copied());
    std::mem::swap(&mut expected, &mut *game.player());
    game.targeting.shake_off_locks(&mut game.world, enemies[9]);
    assert_eq!(*game.player(), expected);
}

#[test]
fn shaking_off_many_at_once_ends_the_locks_that_single_calls_do() {
    let [singly, together] = [false, true].map(|is_together| {
        let mut game = Game::new(base_profile());
        let pairs: Vec<_> =
            (0..30).map(|number| (game.join(1), game.enemy(at(number as f32, 5.0)))).collect();
        pairs[..10].iter().for_each(|(player, enemy)| game.player_of(*player).lock_on(*enemy));
        game.tick();
        pairs[10..20].iter().for_each(|(player, enemy)| game.player_of(*player).lock_on(*enemy));
        pairs[20..].iter().for_each(|(player, _)| game.player_of(*player).press_lock());
        let rogues = pairs.iter().map(|(_, enemy)| *enemy).step_by(2).rev();
        if is_together {
            game.targeting.shake_off_locks_on_all(&mut game.world, rogues);
        } else {
            rogues.for_each(|rogue| game.targeting.shake_off_locks(&mut game.world, rogue));
        }
        game.tick();
        pairs.iter().map(|(player, _)| game.player_of(*player).lock()).collect::<Vec<_>>()
    });
    assert_eq!(singly, together);
    assert!((0..20).all(|number| together[number].is_some() == (number % 2 == 1)), "{together:?}");
}

#[test]
fn no_run_of_calls_leaves_a_lock_on_a_target_that_then_shakes_it_off() {
    let mut shaken = 0;
    for seed in 0..300 {
        let (mut game, mut dice) = (Game::new(Profile::soulslike()), Pcg32::new(seed, 7));
        let enemies = [-10.0, 0.0, 10.0].map(|degrees| game.enemy(at(degrees, 8.0)));
        let mut below = |count: u32| (dice.next_u32() % count) as usize;
        for _ in 0..8 {
            for _ in 0..below(4) {
                let enemy = enemies[below(3)];
                match below(6) {
                    0 => game.player().press_lock(),
                    1 => game.player().lock_on(enemy),
                    2 => game.player().release_lock(),
                    3 => game.player().switch_lock([[1.0, 0.0], [-1.0, 0.0]][below(2)]),
                    4 => game.player().receive_report(TargetReport::locked(enemy)),
                    _ => game.targeting.shake_off_locks(&mut game.world, enemy),
                }
            }
            let rogue = enemies[below(3)];
            game.targeting.shake_off_locks(&mut game.world, rogue);
            shaken +=
                usize::from(game.tick().contains(&PlayerChange::Unlocked(rogue, LockReason::ShakenOff)));
            assert_ne!(game.player().lock(), Some(rogue), "seed {seed}");
        }
    }
    assert!(shaken > 200, "{shaken}");
}
