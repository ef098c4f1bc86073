use swarmlock::glam::Vec3;
use swarmlock::hecs::Entity;
use swarmlock::*;

use crate::game::*;

/// Point 1 is straight ahead, and so the best. Point 2 is high up.
fn facing_a_boss() -> (Game, Entity) {
    let mut game = Game::new(base_profile().policy(ViewAngle::new().at_camera()).policy(LineOfSight::new()));
    let boss = game.enemy([0.0, 0.0, -10.0]);
    game.set(boss, AimPoints::offsets([[-2.0, 0.0, 0.0], [0.0; 3], [1.0, 4.0, 0.0]]));
    (game, boss)
}

fn aim(game: &mut Game) -> Option<usize> {
    game.selector().slot(0).unwrap().aim_index()
}

fn lock_point(game: &mut Game, target: Entity, index: usize) -> Vec<PlayerChange> {
    game.player().lock_on_point(target, index);
    game.tick()
}

#[test]
fn a_slot_says_which_point_it_picked() {
    let (mut game, boss) = facing_a_boss();
    assert_eq!(aim(&mut game), None);
    assert_eq!((game.target(), aim(&mut game)), (Some(boss), Some(1)));
}

#[test]
fn a_lock_stays_on_its_point_until_it_is_given_another_or_none() {
    let (mut game, boss) = facing_a_boss();
    assert_eq!(lock_point(&mut game, boss, 2), [PlayerChange::Locked(boss)]);
    game.quiet_for(5);
    assert_eq!(game.targeting.aim_point(&game.world, game.hero, 0), Some(Vec3::new(1.0, 4.0, -10.0)));
    assert_eq!((lock_point(&mut game, boss, 0), aim(&mut game)), (vec![], Some(0)));
    assert_eq!((game.lock_on(boss), aim(&mut game)), (vec![], Some(1)));
}

#[test]
fn a_covered_point_is_kept_but_cannot_be_hit() {
    let (mut game, boss) = facing_a_boss();
    lock_point(&mut game, boss, 2);
    assert!(game.selector().slot(0).unwrap().can_hit());
    game.block(|ray, _| ray.to.y > 1.0);
    game.quiet_for(5);
    assert_eq!((aim(&mut game), game.selector().slot(0).unwrap().can_hit()), (Some(2), false));
}

#[test]
fn a_point_that_the_target_lacks_is_refused() {
    let (mut game, boss) = facing_a_boss();
    lock_point(&mut game, boss, 2);
    for index in [3, 256, usize::MAX] {
        assert_eq!(lock_point(&mut game, boss, index), [PlayerChange::LockRefused(LockReason::NoAimPoint)]);
        assert_eq!(aim(&mut game), Some(2));
    }
    game.set(boss, SeenBy::teams([Team(2)]));
    game.tick();
    assert_eq!(lock_point(&mut game, boss, 3), [PlayerChange::LockRefused(LockReason::Gone)]);
}

#[test]
fn the_point_is_forgotten_when_it_is_removed_or_the_lock_moves_or_ends() {
    let changes: [fn(&mut Game, Entity); 3] = [
        |game, boss| {
            let points = game.world.remove_one::<AimPoints>(boss).unwrap();
            game.quiet_for(1);
            game.set(boss, points);
        },
        |game, _| {
            game.enemy([5.0, 4.0, -10.0]);
            game.player().switch_lock([1.0, 0.0]);
            assert!(matches!(game.tick()[..], [PlayerChange::LockMoved { .. }]));
            game.player().switch_lock([-1.0, 0.0]);
        },
        |game, _| game.player().release_lock(),
    ];
    for change in changes {
        let (mut game, boss) = facing_a_boss();
        lock_point(&mut game, boss, 2);
        change(&mut game, boss);
        assert_eq!((game.target(), aim(&mut game)), (Some(boss), Some(1)));
    }
}

#[test]
fn a_repeated_report_keeps_the_point() {
    let (mut game, boss) = facing_a_boss();
    lock_point(&mut game, boss, 2);
    game.player().receive_report(TargetReport::locked(boss));
    assert_eq!((game.tick(), aim(&mut game)), (vec![], Some(2)));
}

#[test]
fn a_remote_players_point_must_be_within_the_range_of_reports() {
    let (mut game, boss) = facing_a_boss();
    let far = game.enemy([0.0, 0.0, -100.0]);
    game.player().receive_report(TargetReport::locked(boss));
    game.tick();
    assert_eq!(lock_point(&mut game, far, 0), [PlayerChange::LockRefused(LockReason::OutOfRange)]);
    assert_eq!((lock_point(&mut game, boss, 2), aim(&mut game)), (vec![], Some(2)));
}
