use swarmlock::PlayerChange::{Locked, Unlocked};
use swarmlock::hecs::Entity;
use swarmlock::*;

use crate::game::*;

/// The locked enemy, and the best of the others.
fn fight(passes: bool) -> (Game, Entity, Entity) {
    let mut game =
        Game::new(base_profile().policy(Distance::new()).lock(LockOn::new().pass_on_death(passes)));
    game.enemy(at(-10.0, 12.0));
    let next = game.enemy(at(10.0, 8.0));
    let first = game.locked_enemy(at(0.0, 5.0));
    (game, first, next)
}

fn kill(game: &mut Game, enemy: Entity) {
    game.set(enemy, Health::new(0.0, 10.0));
}

#[test]
fn a_lock_passes_only_if_asked_and_its_target_is_dead_or_gone() {
    for passes in [false, true] {
        for (spoil, reason) in SPOILERS {
            let (mut game, first, next) = fight(passes);
            spoil(&mut game, first);
            let passed = (passes && matches!(reason, LockReason::Died | LockReason::Gone)).then_some(next);
            let expected: Vec<_> = [Unlocked(first, reason)].into_iter().chain(passed.map(Locked)).collect();
            assert_eq!(game.tick(), expected);
            assert_eq!((game.player().lock(), game.selector().target()), (passed, Some(next)));
            game.quiet_for(2);
        }
    }
}

#[test]
fn fog_hides_a_death_and_the_next_enemy() {
    for dies in [false, true] {
        let (mut game, first, next) = fight(true);
        let nearest = game.enemy(at(0.0, 2.0));
        [first, nearest].into_iter().for_each(|enemy| game.set(enemy, SeenBy::teams([Team(2)])));
        if dies {
            kill(&mut game, first);
        }
        assert_eq!(game.tick(), [Unlocked(first, LockReason::Gone), Locked(next)]);
    }
}

#[test]
fn with_nobody_left_the_lock_ends_for_good() {
    let mut game = Game::new(base_profile().lock(LockOn::new().pass_on_death(true)));
    let last = game.locked_enemy(at(0.0, 5.0));
    kill(&mut game, last);
    assert_eq!(game.tick(), [Unlocked(last, LockReason::Died)]);
    game.enemy(at(0.0, 5.0));
    game.quiet_for(2);
}

#[test]
fn a_press_or_a_release_takes_the_place_of_the_pass() {
    for call in [Player::press_lock, Player::release_lock] {
        let (mut game, first, _) = fight(true);
        kill(&mut game, first);
        call(game.player());
        assert_eq!(game.tick(), [Unlocked(first, LockReason::Died)]);
    }
}

#[test]
fn the_authority_passes_no_remote_lock() {
    let (mut game, first, _) = fight(true);
    game.player().receive_report(TargetReport::locked(first));
    game.tick();
    kill(&mut game, first);
    assert_eq!(game.tick(), [Unlocked(first, LockReason::Died)]);
}
