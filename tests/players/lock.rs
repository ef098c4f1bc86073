use swarmlock::LockReason::*;
use swarmlock::PlayerChange::{LockMoved, LockRefused, Locked, Unlocked};
use swarmlock::glam::Vec3;
use swarmlock::*;

use crate::game::*;

fn locking(lock: LockOn) -> Game {
    Game::new(base_profile().lock(lock))
}

#[test]
fn a_press_locks_the_soft_target_and_the_next_releases() {
    let mut game = Game::new(base_profile().switch_margin(0.5));
    assert_eq!(game.press(), [LockRefused(NoCandidate)]);
    let held = game.enemy(at(0.0, 5.0));
    game.tick();
    let nearer = game.enemy(at(0.0, 4.0));
    assert_eq!(game.press(), [Locked(held)]);
    assert_eq!(game.player().lock(), Some(held));
    assert_eq!(game.press(), [Unlocked(held, Released)]);
    assert_eq!((game.player().lock(), game.selector().target()), (None, Some(nearer)));
}

#[test]
fn on_demand_a_press_searches_afresh() {
    let mut game = Game::new(base_profile().on_demand(true));
    game.enemy(at(0.0, 5.0));
    game.pick();
    let nearer = game.enemy(at(0.0, 4.0));
    assert_eq!(game.press(), [Locked(nearer)]);
}

#[test]
fn lock_policies_are_not_bound_by_the_weapons_range() {
    let mut game = Game::new(base_profile().weapon_range(3.0).lock(LockOn::new().policy(ViewAngle::new())));
    let (_, central) = (game.enemy(at(30.0, 2.0)), game.enemy(at(0.0, 9.0)));
    assert_eq!(game.press(), [Locked(central)]);
}

#[test]
fn nothing_is_searched_while_locked() {
    let mut game = Game::new(base_profile());
    let locked = game.locked_enemy(at(0.0, 10.0));
    game.enemy(at(0.0, 1.0));
    assert_eq!(game.pick(), Some(locked));
    assert_eq!(game.targeting.counters().selectors_searched, 0);
    assert_eq!(game.targeting.pick_now(&mut game.world, game.hero, 0), Some(locked));
}

#[test]
fn calls_between_two_updates_are_obeyed_in_order() {
    let mut game = Game::new(base_profile());
    let (from, to) = (game.enemy(at(0.0, 5.0)), game.enemy(at(0.0, 50.0)));
    game.player().press_lock();
    game.player().lock_on(to);
    game.player().lock_on(to);
    game.player().release_lock();
    assert_eq!(game.tick(), [Locked(from), LockMoved { from, to }, Unlocked(to, Released)]);
    game.quiet_for(1);
}

#[test]
fn disabling_ends_a_lock_and_refuses_new_ones() {
    let mut game = Game::new(base_profile());
    let enemy = game.locked_enemy(at(0.0, 5.0));
    game.targeting.add_profile("hero", base_profile().lock(LockOn::new().enabled(false))).unwrap();
    assert_eq!(game.lock_on(enemy), [Unlocked(enemy, Disabled), LockRefused(Disabled)]);
    assert_eq!(game.press(), [LockRefused(Disabled)]);
}

#[test]
fn a_refused_lock_says_why_and_leaves_the_old_one() {
    let mut game = Game::new(base_profile().forbid(["air"]));
    let locked = game.locked_enemy(at(0.0, 5.0));
    assert_eq!(game.lock_on(game.hero), [LockRefused(Itself)]);
    let flies: Spoiler = |game, enemy| game.set(enemy, Categories::new(["air"]));
    for (spoil, reason) in SPOILERS.into_iter().chain([(flies, WrongCategory)]) {
        let other = game.enemy(at(0.0, 6.0));
        spoil(&mut game, other);
        assert_eq!(game.lock_on(other), [LockRefused(reason)]);
    }
    assert_eq!(game.target(), Some(locked));
}

#[test]
fn a_lock_ends_with_its_target_even_on_demand() {
    for (spoil, reason) in SPOILERS {
        let mut game = Game::new(base_profile().on_demand(true));
        let (locked, other) = (game.locked_enemy(at(0.0, 5.0)), game.enemy(at(0.0, 9.0)));
        spoil(&mut game, locked);
        assert_eq!(game.tick(), [Unlocked(locked, reason)]);
        assert_eq!((game.player().lock(), game.selector().target()), (None, Some(other)));
    }
}

#[test]
fn a_press_as_the_lock_breaks_takes_no_other() {
    let mut game = Game::new(base_profile());
    let (locked, _) = (game.locked_enemy(at(0.0, 5.0)), game.enemy(at(0.0, 9.0)));
    game.world.despawn(locked).unwrap();
    assert_eq!(game.press(), [Unlocked(locked, Gone)]);
}

#[test]
fn a_press_as_the_lock_is_shaken_off_takes_no_other() {
    let mut game = Game::new(base_profile());
    let locked = game.locked_enemy(at(0.0, 5.0));
    game.targeting.shake_off_locks(&mut game.world, locked);
    assert_eq!(game.press(), [Unlocked(locked, ShakenOff)]);
    assert_eq!(game.press(), [Locked(locked)]);
}

#[test]
fn only_a_release_or_a_new_lock_makes_the_press_after_a_break_count() {
    type Call = fn(&mut Player, hecs::Entity);
    let calls: [(Call, bool); 6] = [
        (|player, _| player.switch_lock([1.0, 0.0]), false),
        (|player, _| player.lock_on(hecs::Entity::DANGLING), false),
        (|player, _| player.receive_report(TargetReport::locked(hecs::Entity::DANGLING)), false),
        (|player, other| player.lock_on(other), false),
        (|player, _| player.release_lock(), true),
        (|player, _| player.press_lock(), true),
    ];
    for (number, (call, locks)) in calls.into_iter().enumerate() {
        let mut game = Game::new(base_profile());
        let (locked, other) = (game.locked_enemy(at(0.0, 5.0)), game.enemy(at(10.0, 9.0)));
        game.world.despawn(locked).unwrap();
        call(game.player(), other);
        game.press();
        assert_eq!(game.player().lock(), locks.then_some(other), "call {number}");
    }
}

#[test]
fn a_lock_ends_with_its_player() {
    let mut game = Game::new(base_profile());
    let locked = game.locked_enemy(at(0.0, 5.0));
    game.set(game.hero, Health::new(0.0, 1.0));
    assert_eq!(game.lock_on(locked), [Unlocked(locked, SelectorDown), LockRefused(SelectorDown)]);
}

#[test]
fn removing_the_player_frees_its_slot() {
    let mut game = Game::new(base_profile());
    let (_, near) = (game.locked_enemy(at(0.0, 9.0)), game.enemy(at(0.0, 2.0)));
    game.world.remove_one::<Player>(game.hero).unwrap();
    assert_eq!(game.target(), Some(near));
}

#[test]
fn by_default_neither_distance_nor_walls_break_a_lock() {
    let mut game = judging(LineOfSight::new());
    let locked = game.locked_enemy(at(0.0, 500.0));
    game.set(locked, Walled);
    game.quiet_for(30);
    assert_eq!(game.selector().target(), Some(locked));
}

#[test]
fn coming_back_in_range_restarts_the_grace() {
    let mut game = locking(LockOn::new().break_distance(25.0).grace_seconds(0.5));
    let locked = game.locked_enemy(at(0.0, 5.0));
    game.look(ahead().origin(at(0.0, 26.0)));
    for (distance, ticks) in [(26.0, 4), (24.0, 1), (26.0, 4)] {
        game.set(locked, Pose::at(at(0.0, distance)));
        game.quiet_for(ticks);
    }
    assert_eq!(game.tick(), [Unlocked(locked, OutOfRange)]);
}

#[test]
fn a_second_out_of_sight_breaks_a_lock_on_request() {
    let mut game = locking(LockOn::new().break_on_sight(true));
    let locked = game.locked_enemy(at(0.0, 5.0));
    for (blocked, ticks) in [(true, 9), (false, 1), (true, 9)] {
        game.block(move |_, _| blocked);
        game.quiet_for(ticks);
    }
    assert_eq!(game.tick(), [Unlocked(locked, SightBlocked)]);
}

#[test]
fn a_lock_is_watched_by_its_own_sight_policy_and_any_aim_point_will_do() {
    let sight = LineOfSight::new().at_camera().channel(3);
    let mut game = locking(LockOn::new().policy(sight).break_on_sight(true).grace_seconds(0.0));
    game.look(camera(Vec3::Z, Vec3::NEG_Z));
    game.block(|ray, _| (ray.from, ray.channel, ray.to.y) != (Vec3::Z, 3, 1.0));
    let boss = game.locked_enemy(at(0.0, 5.0));
    game.set(boss, AimPoints::offsets([Vec3::ZERO, Vec3::Y]));
    game.quiet_for(3);
    game.set(boss, AimPoints::default());
    assert_eq!(game.tick(), [Unlocked(boss, SightBlocked)]);
}

#[test]
fn a_target_shakes_off_all_locks_and_stays_targetable() {
    let mut game = Game::new(base_profile());
    let (rogue, other) = (game.locked_enemy(at(0.0, 5.0)), game.enemy(at(0.0, 9.0)));
    let (late, bystander) = (game.join(1), game.join(1));
    game.player_of(late).lock_on(rogue);
    game.player_of(bystander).lock_on(other);
    game.targeting.shake_off_locks(&mut game.world, rogue);
    assert_eq!(game.tick(), [Unlocked(rogue, ShakenOff)]);
    assert_eq!(game.changes_of(late), [Locked(rogue), Unlocked(rogue, ShakenOff)]);
    assert_eq!(game.changes_of(bystander), [Locked(other)]);
    assert_eq!(game.press(), [Locked(rogue)]);
}

#[test]
fn events_are_in_order_of_key_and_the_games_code_may_read_the_player() {
    let mut game = Game::new(Profile::soulslike());
    game.block(|ray, view| {
        let source = ray.source.unwrap();
        view.get::<Player>(source).is_none() || view.get::<Selector>(source).is_none()
    });
    game.enemy(at(0.0, 5.0));
    let players = [game.hero, game.join(1), game.join(1)];
    for (player, key) in players.into_iter().zip([5, 9, 1]) {
        game.set(player, Key(key));
        game.player_of(player).press_lock();
    }
    game.tick();
    let order: Vec<_> = game.targeting.player_events().iter().map(|event| event.selector).collect();
    assert_eq!(order, [players[2], players[0], players[1]]);
}
