//! Hits, expiry, and what becomes of a target and its area.

use std::time::Duration;

use swarmlock::{
    Beat, Body, DamageCause, Health, Pose, ReadHealth, ReadPose, TargetTrigger, Velocity, WriteHealth,
    WritePose,
};

use crate::{Game, grid};

#[test]
fn each_loss_is_reported_until_the_target_is_destroyed() {
    let mut game = Game::new(grid(3, 3));
    game.update(9.0);
    let target = game.beat().spawned[0];
    let area = game.area_of(target);
    for (loss, seconds, health, amount, ended) in [(30.0, 1, 70.0, 30.0, false), (500.0, 2, 0.0, 70.0, true)]
    {
        game.hurt(target, loss);
        let [event] = game.update(1.0).damage[..] else { panic!("one event") };
        assert_eq!((event.target, event.area, event.health, event.amount), (target, area, health, amount));
        assert_eq!(
            (event.cause, event.time_alive),
            (DamageCause::Player, Some(Duration::from_secs(seconds)))
        );
        assert_eq!((event.deactivated, event.destroyed, !game.world.contains(target)), (ended, ended, ended));
        assert_eq!(game.update(0.0).damage, []);
    }
    let area = game.director.area(area).unwrap();
    assert_eq!((area.target, area.hits, area.misses, area.recent), (None, 2, 0, false));
}

#[test]
fn a_lifespan_ends_on_its_tick_and_repeats_while_the_target_stays_active() {
    let settings = grid(1, 1).lifespan_seconds(1.0).expiry_damage(40.0).deactivate_on([]);
    let mut game = Game::new(settings);
    game.beat();
    let mut expiries = Vec::new();
    for tick in 1..=100 {
        for event in game.update(1.0 / 30.0).damage {
            assert_eq!((event.cause, event.time_alive), (DamageCause::Expiry, None));
            expiries.push((tick, event.amount, event.destroyed));
        }
    }
    assert_eq!(expiries, [(30, 40.0, false), (60, 40.0, false), (90, 20.0, true)]);
    assert_eq!(game.director.area(0).unwrap().misses, 3);
}

#[test]
fn triggers_decide_deactivation_and_destruction() {
    use TargetTrigger::{Deactivation, Expiry, Hit};
    let base = grid(1, 1).lifespan_seconds(1.0).expiry_damage(0.0).deactivate_on([]).destroy_on([]);
    // After a hit for 10, another, and expiry.
    for (settings, expected) in [
        (base.clone(), vec![(false, false); 3]),
        (base.clone().deactivate_on([Hit]), vec![(true, false), (false, false)]),
        (base.clone().deactivate_on([Expiry]), vec![(false, false), (false, false), (true, false)]),
        (base.clone().destroy_on([Hit]), vec![(true, true)]),
        (base.clone().destroy_on([Expiry]), vec![(false, false), (false, false), (true, true)]),
        (base.deactivate_on_health_lost(20.0).destroy_on([Deactivation]), vec![(false, false), (true, true)]),
    ] {
        let mut game = Game::new(settings);
        let target = game.beat().spawned[0];
        let mut outcomes = Vec::new();
        for seconds in [0.5, 0.5] {
            if game.world.contains(target) {
                game.hurt(target, 10.0);
            }
            outcomes
                .extend(game.update(seconds).damage.iter().map(|event| (event.deactivated, event.destroyed)));
        }
        assert_eq!(outcomes, expected);
    }
}

#[test]
fn an_immune_target_gets_its_health_back_even_on_the_beat_that_activates_it() {
    let mut game = Game::new(grid(1, 1).immune(true).spawn_at_start(1));
    let target = game.beat_with(Beat::new().activate(0)).spawned[0];
    game.hurt(target, 500.0);
    let report = game.beat();
    assert_eq!((report.damage, report.activated), (vec![], vec![target]));
    assert_eq!(game.get::<Health>(target).current, 100.0);
    assert!(game.kill(target).damage[0].destroyed);
}

#[test]
fn a_miss_breaks_the_streak_or_takes_its_penalty() {
    let settings = grid(3, 3).difficulty_streaks(0, 8).lifespan_seconds(1.0);
    for (settings, streaks) in [(settings.clone(), [0, 0]), (settings.miss_penalty(2), [4, 2])] {
        let mut game = Game::new(settings);
        let target = game.beat().spawned[0];
        for _ in 0..6 {
            game.hurt(target, 1.0);
            game.update(0.0);
        }
        assert_eq!(game.director.difficulty(), 0.75);
        game.director.report_miss(Some(target));
        let reported = game.director.streak();
        let area = game.update(1.0).damage[0].area;
        assert_eq!([reported, game.director.streak()], streaks);
        assert_eq!(game.director.area(area).unwrap().misses, 2);
    }
}

#[test]
fn recent_areas_are_forgotten_at_once_in_time_or_by_number() {
    for (settings, kept, kept_later) in [
        (grid(5, 1), 0, 0),
        (grid(5, 1).recent_seconds(4.0), 4, 1),
        (grid(5, 1).max_recent(2), 2, 2),
        (grid(5, 1).max_recent(2).recent_seconds(4.0), 2, 1),
    ] {
        let mut game = Game::new(settings.spawn_at_start(4));
        let mut areas = Vec::new();
        for target in game.beat().spawned {
            game.update(1.0);
            areas.push(game.kill(target).damage[0].area);
        }
        for (seconds, kept) in [(0.0, kept), (3.0, kept_later)] {
            game.update(seconds);
            let mut latest = areas[4 - kept..].to_vec();
            latest.sort_unstable();
            assert_eq!(game.recent_areas(), latest);
        }
        assert_eq!(game.beat_with(Beat::new().spawn(5)).no_room as usize, kept_later);
    }
}

#[test]
fn a_target_that_the_game_removes_frees_its_area_and_no_stranger_takes_its_place() {
    let mut game = Game::new(grid(1, 1).max_recent(5).lifespan_seconds(1.0));
    let target = game.beat().spawned[0];
    game.world.despawn(target).unwrap();
    let report = game.beat();
    assert_eq!((report.gone, report.spawned.len()), (vec![target], 1));

    let mut game = Game::new(grid(1, 1).lifespan_seconds(1.0));
    let target = game.beat().spawned[0];
    game.world.clear();
    assert_eq!(game.world.spawn((Health::full(5.0),)), target);
    assert_eq!(game.update(9.0).gone, [target]);
    assert_eq!(game.get::<Health>(target).current, 5.0);
}

#[test]
fn broken_or_missing_components_stop_nothing() {
    let mut game = Game::new(grid(9, 9).speed(1.0).lifespan_seconds(1.0).spawn_each_beat(3).max_recent(9));
    let targets = game.beat().spawned;
    for (target, bad) in targets.iter().zip([f32::NAN, f32::INFINITY]) {
        let broken = (Pose::at([bad; 3]), Health::full(bad), Body::round(bad), Velocity::new([bad; 3]));
        game.world.insert(*target, broken).unwrap();
    }
    game.world.remove::<(Pose, Health, Body, Velocity)>(targets[2]).unwrap();
    assert_eq!((game.update(0.5).damage, game.beat().spawned.len()), (vec![], 3));
    let expiries = game.director.update(&mut game.world, &game.targeting, Duration::MAX).damage;
    assert_eq!(expiries.len(), 6);
    assert!(
        expiries.iter().all(|event| event.destroyed && event.position.is_finite() && event.amount == 100.0)
    );
}

#[test]
fn the_games_own_transform_and_health_are_made_read_and_written() {
    #[derive(Clone)]
    struct Place([f32; 3]);
    impl ReadPose for Place {
        fn position(&self) -> [f32; 3] {
            self.0
        }
    }
    impl WritePose for Place {
        fn from_position(position: [f32; 3]) -> Self {
            Self(position)
        }
        fn set_position(&mut self, position: [f32; 3]) {
            self.0 = position;
        }
    }
    #[derive(Clone)]
    struct Hearts(u8, u8);
    impl ReadHealth for Hearts {
        fn health(&self) -> f32 {
            self.0.into()
        }
        fn max_health(&self) -> f32 {
            self.1.into()
        }
    }
    impl WriteHealth for Hearts {
        fn from_max_health(max: f32) -> Self {
            Self(max as u8, max as u8)
        }
        fn set_health(&mut self, health: f32) {
            self.0 = health as u8;
        }
    }

    let mut game = Game::new(grid(1, 1).health(5.5).speed(0.1).lifespan_seconds(2.0).expiry_damage(1.5));
    game.targeting.write_pose::<Place>();
    game.targeting.write_health::<Hearts>();
    let target = game.beat().spawned[0];
    assert!(!game.world.satisfies::<&Pose>(target) && !game.world.satisfies::<&Health>(target));
    assert_eq!(game.update(1.0).damage, [], "rounding is not a hit");
    assert_ne!(game.get::<Place>(target).0, [0.0; 3]);
    game.world.get::<&mut Hearts>(target).unwrap().0 = 4;
    let amounts: Vec<_> = game.update(1.0).damage.iter().map(|event| event.amount).collect();
    assert_eq!((amounts, game.get::<Hearts>(target).0), (vec![1.0, 2.0], 2));
    assert_eq!(game.update(1.0).damage, []);
}

#[test]
fn one_type_may_hold_both_the_transform_and_the_health() {
    #[derive(Clone, Debug, Default, PartialEq)]
    struct Unit {
        position: [f32; 3],
        health: [f32; 2],
    }
    impl ReadPose for Unit {
        fn position(&self) -> [f32; 3] {
            self.position
        }
    }
    impl WritePose for Unit {
        fn from_position(position: [f32; 3]) -> Self {
            Self { position, ..Self::default() }
        }
        fn set_position(&mut self, position: [f32; 3]) {
            self.position = position;
        }
    }
    impl ReadHealth for Unit {
        fn health(&self) -> f32 {
            self.health[0]
        }
        fn max_health(&self) -> f32 {
            self.health[1]
        }
    }
    impl WriteHealth for Unit {
        fn from_max_health(max: f32) -> Self {
            Self { health: [max; 2], ..Self::default() }
        }
        fn set_health(&mut self, health: f32) {
            self.health[0] = health;
        }
    }

    let settings = grid(4, 4).spawn_each_beat(5).activate_each_beat(5).health(7.0).speed(0.1);
    let settings = settings.lifespan_seconds(1.0).expiry_damage(2.0);
    let (mut game, mut plain) = (Game::new(settings.clone()), Game::new(settings));
    game.targeting.write_pose::<Unit>();
    game.targeting.write_health::<Unit>();
    let pairs: Vec<_> = game.beat().spawned.into_iter().zip(plain.beat().spawned).collect();
    assert_eq!(pairs.len(), 5);
    for health in [[7.0, 7.0], [5.0, 7.0]] {
        for &(own, twin) in &pairs {
            assert_eq!(game.get::<Unit>(own), Unit { position: plain.position(twin).into(), health });
        }
        assert_eq!(game.update(1.0).damage.len(), plain.update(1.0).damage.len());
    }
}
