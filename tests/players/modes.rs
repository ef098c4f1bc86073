use swarmlock::*;

use crate::game::*;

#[test]
fn on_demand_searches_once_when_asked_and_keeps_the_last_pick_readable() {
    let mut game = Game::new(base_profile().on_demand(true));
    let first = game.enemy(at(0.0, 5.0));
    assert_eq!(game.target(), None);
    game.selector().request_pick();
    assert_eq!(game.pick(), Some(first));
    assert_eq!(game.targeting.counters().selectors_searched, 1);
    game.enemy(at(0.0, 1.0));
    game.set(first, Pose::at(at(0.0, 50.0)));
    assert_eq!(game.target(), Some(first));
    assert_eq!(game.targeting.counters().selectors_searched, 0);
    game.world.despawn(first).unwrap();
    assert_eq!(game.target(), None);
}

#[test]
fn a_game_can_refresh_evaluate_and_pick_between_updates() {
    let mut game = Game::new(base_profile().on_demand(true));
    game.tick();
    let newcomer = game.enemy(at(0.0, 5.0));
    let query = TargetQuery::by_slot(game.hero, 0);
    assert_eq!(game.targeting.best(&game.world, &query), None);
    game.targeting.refresh(&game.world);
    assert_eq!(game.targeting.best(&game.world, &query).unwrap().entity, newcomer);
    assert_eq!(game.selector().target(), None);
    assert_eq!(game.targeting.pick_now(&mut game.world, game.hero, 0), Some(newcomer));
    assert_eq!(game.selector().target(), Some(newcomer));
}

#[test]
fn named_searches_run_apart_and_only_the_players_slot_is_locked() {
    let mut game = Game::new(base_profile());
    let grab = game.targeting.add_profile("grab", Profile::grab()).unwrap();
    game.set(
        game.hero,
        Selector::from(Slot::new(grab).named("grab")).with_slot(Slot::new(HERO).named("shoot")),
    );
    let [grab, shoot] = ["grab", "shoot"].map(|name| game.selector().slot_index(name).unwrap());
    game.set(game.hero, Player::on_slot(shoot));
    let [behind, before, far] = [at(180.0, 1.0), at(0.0, 3.0), at(0.0, 9.0)].map(|at| game.enemy(at));
    let targets = |game: &mut Game| {
        game.pick();
        [grab, shoot].map(|slot| game.selector().slot(slot).unwrap().target())
    };
    assert_eq!(targets(&mut game), [Some(before), Some(behind)]);
    game.player().lock_on(far);
    assert_eq!(targets(&mut game), [Some(before), Some(far)]);
}

#[test]
fn an_exempt_player_never_waits_for_the_budget() {
    for exempt in [false, true] {
        let mut game = Game::new(base_profile().budget_exempt(exempt));
        game.targeting.set_search_budget(Some(1));
        game.enemy(at(0.0, 5.0));
        (0..3).for_each(|_| _ = game.join(1));
        game.tick();
        assert_eq!(game.targeting.counters().selectors_waiting, if exempt { 0 } else { 3 });
    }
}
