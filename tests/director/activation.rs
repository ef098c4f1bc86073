//! Which targets are activated, and what that does.

use swarmlock::{Beat, Body, CentreRule, Heading, Tags, TargetResponse, TargetTrigger, Targetable, Velocity};

use crate::{Game, grid};

#[test]
fn waiting_targets_come_before_recent_ones_and_active_ones_come_last() {
    for (seed, reactivate) in (0..10).zip([false, true].into_iter().cycle()) {
        let settings = grid(3, 1).seed(seed).spawn_at_start(3).deactivate_on([TargetTrigger::Hit]);
        let mut game = Game::new(settings.max_recent(9).reactivate(reactivate));
        let [active, recent] = [(); 2].map(|()| game.beat().activated[0]);
        game.hurt(recent, 1.0);
        let order = game.beat_with(Beat::new().activate(9)).activated;
        assert!(![active, recent].contains(&order[0]));
        assert_eq!(order[1..], [recent, active][..1 + usize::from(reactivate)]);
        assert!(game.recent_areas().is_empty());
    }
}

#[test]
fn reactivation_works_at_the_maximum_and_restarts_the_lifespan() {
    let mut game =
        Game::new(grid(3, 1).spawn_at_start(3).max_active(1).reactivate(true).lifespan_seconds(4.0));
    let target = game.beat().activated[0];
    game.update(1.0);
    assert_eq!(game.director.target(target).unwrap().progress, Some(0.25));
    assert_eq!(game.beat().activated, [target]);
    assert_eq!(game.director.target(target).unwrap().progress, Some(0.0));
}

#[test]
fn bordering_takes_a_neighbour_unless_there_is_none() {
    let mut game = Game::new(grid(7, 7).spawn_at_start(49).bordering(true));
    let order = game.beat_with(Beat::new().activate(49)).activated;
    let borders = |a, b| (game.position(a) - game.position(b)).abs().max_element() == 1.0;
    let mut jumps = 0;
    for step in 1..49 {
        let has_neighbour = order[step..].iter().any(|&later| borders(order[step - 1], later));
        assert_eq!(borders(order[step - 1], order[step]), has_neighbour);
        jumps += u32::from(!has_neighbour);
    }
    assert!(jumps > 0);
}

#[test]
fn the_centre_rule_chooses_among_waiting_targets_too() {
    let settings = grid(9, 9).spawn_at_start(81).prefer_centre(CentreRule::EveryOther);
    let mut game = Game::new(settings.deactivate_on([TargetTrigger::Hit]));
    for turn in 0..8 {
        let target = game.beat().activated[0];
        assert_eq!(game.area_of(target) == 40, turn % 2 == 0);
        game.hurt(target, 1.0);
    }
}

#[test]
fn responses_apply_on_activation_and_on_deactivation() {
    let settings = grid(3, 3).spawn_at_start(1).immune(true).heading(Heading::Along([1.0, 0.0, 0.0]));
    let rest =
        TargetResponse::new().immune(true).radius(0.25).speed(0.0).heading(Heading::Reverse).heal(true);
    let settings = settings.on_activation(TargetResponse::new().scale(2.0).speed(3.0)).on_deactivation(rest);
    let mut game = Game::new(settings.deactivate_on([TargetTrigger::Hit]));
    let target = game.beat_with(Beat::new().activate(0)).spawned[0];
    let state = |game: &Game| {
        let flags = (game.get::<Targetable>(target).0, game.get::<Tags>(target).contains("immune"));
        let recorded = game.director.target(target).unwrap().activation_radius;
        (flags, game.get::<Body>(target).radius(), recorded, game.get::<Velocity>(target).0.x)
    };
    assert_eq!(state(&game), ((false, true), 0.5, None, 0.0));
    game.beat();
    assert_eq!(state(&game), ((true, false), 1.0, Some(1.0), 3.0));
    game.hurt(target, 30.0);
    assert_eq!(game.update(0.0).damage[0].health, 70.0);
    assert_eq!(state(&game), ((false, true), 0.25, None, 0.0));
    assert_eq!(game.get::<swarmlock::Health>(target).current, 100.0);
    game.beat();
    assert_eq!(state(&game), ((true, false), 0.5, Some(0.5), -3.0));
}
