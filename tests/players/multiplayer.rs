use swarmlock::PlayerChange::{Locked, ReportRefused, TeammateLocked, TeammateUnlocked, Unlocked};
use swarmlock::hecs::Entity;
use swarmlock::*;

use crate::game::*;

impl Game {
    fn reports(&mut self) -> Vec<TargetReport> {
        self.tick();
        self.targeting.target_reports().iter().map(|(_, report)| *report).collect()
    }

    fn receive(&mut self, report: TargetReport) -> Vec<PlayerChange> {
        self.player().receive_report(report);
        self.tick()
    }

    /// What the hero hears of its teammates: whether each lock was taken, whose it is, and on whom.
    fn news(&mut self) -> Vec<(bool, Entity, Entity)> {
        let news = self.tick().into_iter().map(|change| match change {
            TeammateLocked(lock) => (true, lock.teammate, lock.target),
            TeammateUnlocked(lock) => (false, lock.teammate, lock.target),
            other => panic!("{other:?}"),
        });
        news.collect()
    }
}

#[test]
fn reports_are_sent_on_change_only() {
    let mut game = Game::new(base_profile());
    assert_eq!(game.reports(), []);
    let enemy = game.enemy(at(0.0, 5.0));
    assert_eq!(game.reports(), [TargetReport::soft(Some(enemy))]);
    assert_eq!(game.reports(), []);
    game.player().press_lock();
    assert_eq!(game.reports(), [TargetReport::locked(enemy)]);
    game.set(enemy, SeenBy(0));
    assert_eq!(game.reports(), [TargetReport::soft(None)]);
}

#[test]
fn the_authority_minds_neither_cones_nor_sight_and_passes_the_report_on() {
    let mut game = Game::new(Profile::soulslike().lock(LockOn::new().break_on_sight(true)));
    let behind = game.enemy(at(180.0, 24.0));
    game.set(behind, Walled);
    assert_eq!(game.receive(TargetReport::locked(7).map(|_| behind)), [Locked(behind)]);
    game.quiet_for(20);
    assert_eq!(game.receive(TargetReport::soft(Some(behind))), [Unlocked(behind, LockReason::Released)]);
    assert_eq!(game.player().reported_target(), Some(behind));
    assert_eq!(game.targeting.target_reports(), [(game.hero, TargetReport::soft(Some(behind)))]);
    game.world.despawn(behind).unwrap();
    assert_eq!(game.reports(), [TargetReport::soft(None)]);
}

#[test]
fn the_authority_refuses_beyond_30_unless_that_is_off() {
    for (profile, distance, accepted) in [
        (base_profile(), 30.0, true),
        (base_profile(), 30.1, false),
        (base_profile().report_range(0.0), 900.0, true),
    ] {
        let mut game = Game::new(profile);
        let enemy = game.enemy(at(0.0, distance));
        let expected = if accepted { Locked(enemy) } else { ReportRefused(enemy, LockReason::OutOfRange) };
        assert_eq!(game.receive(TargetReport::locked(enemy)), [expected]);
    }
}

#[test]
fn a_refused_report_says_why_and_changes_nothing() {
    let mut game = Game::new(base_profile().lock(LockOn::new().enabled(false)));
    let held = game.enemy(at(0.0, 5.0));
    assert_eq!(game.receive(TargetReport::soft(Some(held))), []);
    assert_eq!(game.receive(TargetReport::locked(held)), [ReportRefused(held, LockReason::Disabled)]);
    let unknown = Entity::DANGLING;
    assert_eq!(game.receive(TargetReport::soft(Some(unknown))), [ReportRefused(unknown, LockReason::Gone)]);
    for (spoil, reason) in SPOILERS {
        let enemy = game.enemy(at(0.0, 5.0));
        spoil(&mut game, enemy);
        assert_eq!(game.receive(TargetReport::soft(Some(enemy))), [ReportRefused(enemy, reason)]);
    }
    assert_eq!(game.player().reported_target(), Some(held));
}

#[test]
fn the_authority_shoots_the_reported_target_and_no_pick_of_its_own() {
    for profile in [base_profile(), base_profile().on_demand(true)] {
        let mut game = Game::new(profile);
        let shot = game.targeting.add_ability("shot", Ability::new().effect(Effect::damage(1.0))).unwrap();
        game.set(game.hero, Abilities::new([shot]));
        game.set(game.hero, AutoFire::instant(shot));
        let (near, far) = (game.enemy(at(0.0, 2.0)), game.enemy(at(0.0, 9.0)));
        assert_eq!(game.pick(), Some(near));
        let shot_at = |game: &mut Game| {
            game.targeting.execute(&mut game.world).first().map(|report| report.cast().target())
        };
        for target in [Some(far), None, Some(near), Some(far)] {
            game.receive(TargetReport::soft(target));
            assert_eq!(game.targeting.target_reports(), [(game.hero, TargetReport::soft(target))]);
            assert_eq!((game.selector().target(), shot_at(&mut game)), (target, target));
            assert_eq!((game.pick(), game.player().lock()), (target, None));
            assert_eq!(game.targeting.pick_now(&mut game.world, game.hero, 0), target);
        }
        game.set(far, Health::new(0.0, 10.0));
        assert_eq!(game.reports(), [TargetReport::soft(None)]);
        assert_eq!((game.pick(), shot_at(&mut game)), (None, None));
        game.selector().set_order(Some(near));
        assert_eq!(game.reports(), [TargetReport::soft(Some(near))]);
        game.selector().set_order(None);
        assert_eq!(game.reports(), [TargetReport::soft(None)]);
        game.set(game.hero, Player::new());
        assert_eq!(game.target(), Some(near));
    }
}

#[test]
fn each_accepted_report_restarts_the_grace_time() {
    for (grace, ticks_between) in [(1.0, 0), (1.0, 9), (0.0, 0)] {
        let mut game =
            Game::new(base_profile().lock(LockOn::new().break_distance(25.0).grace_seconds(grace)));
        let enemy = game.enemy(at(0.0, 28.0));
        assert_eq!(game.receive(TargetReport::locked(enemy)), [Locked(enemy)]);
        for _ in 0..25 {
            game.quiet_for(ticks_between);
            assert_eq!(game.receive(TargetReport::locked(enemy)), []);
        }
        game.set(enemy, Pose::at(at(0.0, 31.0)));
        let refused: Vec<_> = (0..10).flat_map(|_| game.receive(TargetReport::locked(enemy))).collect();
        assert!(refused.contains(&Unlocked(enemy, LockReason::OutOfRange)), "{refused:?}");
    }
}

/// A teammate of the hero's, who is about to lock an enemy.
fn sharing(shared: bool) -> (Game, Entity, Entity) {
    let mut game = Game::new(base_profile().lock(LockOn::new().shared(shared)));
    let (mate, enemy) = (game.join(1), game.enemy(at(0.0, 5.0)));
    game.player_of(mate).lock_on(enemy);
    (game, mate, enemy)
}

#[test]
fn only_teammates_read_a_shared_lock_and_hear_of_it() {
    let (mut game, mate, enemy) = sharing(true);
    let ally = game.join(3);
    game.targeting.set_relation(Team(1), Team(3), Relation::Friendly).unwrap();
    assert_eq!(game.news(), [(true, mate, enemy)]);
    assert_eq!(game.player().shared_locks()[0].target, enemy);
    assert_eq!((game.changes_of(ally), game.changes_of(mate)), (vec![], vec![Locked(enemy)]));
    assert_eq!(game.player_of(ally).shared_locks(), []);
    let next = game.enemy(at(0.0, 9.0));
    game.player_of(mate).lock_on(next);
    assert_eq!(game.news(), [(true, mate, next)]);
    assert_eq!(game.news(), []);
}

#[test]
fn a_lock_is_private_unless_it_is_shared() {
    let (mut game, ..) = sharing(false);
    assert_eq!(game.news(), []);
    assert_eq!(game.player().shared_locks(), []);
}

#[test]
fn a_shared_lock_ends_with_its_target_its_holder_or_the_team() {
    let endings: [fn(&mut Game, Entity, Entity); 6] = [
        |game, mate, _| game.player_of(mate).release_lock(),
        |game, _, enemy| game.set(enemy, SeenBy(0)),
        |game, mate, _| game.set(mate, SeenBy(0)),
        |game, mate, _| game.world.despawn(mate).unwrap(),
        |game, mate, _| game.set(mate, Team(3)),
        |game, _, _| game.set(game.hero, Team(3)),
    ];
    for end in endings {
        let (mut game, mate, enemy) = sharing(true);
        game.tick();
        end(&mut game, mate, enemy);
        assert_eq!(game.news(), [(false, mate, enemy)]);
        assert_eq!(game.player().shared_locks(), []);
    }
}
