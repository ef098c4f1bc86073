//! Returning fire when there is more than one attacker.

use swarmlock::hecs::Entity;
use swarmlock::*;

use crate::game::Game;

/// A tank that cannot hit aircraft, a rifleman at 5 and one at 2, and a plane.
fn tank(profile: Profile) -> (Game, [Entity; 4]) {
    let (mut game, tank) = Game::with(profile.forbid(["air"]));
    game.slots(tank).set_stance(Stance::ReturnFire);
    game.enemy([1.0, 0.0]);
    let [far, near] = [5.0, -2.0].map(|x| game.enemy([x, 0.0]));
    let plane = game.enemy_with([0.0, 1.0], (Categories::new(["air"]),));
    assert_eq!(game.pick(tank), None);
    (game, [tank, far, near, plane])
}

fn hit(game: &mut Game, tank: Entity, attackers: &[Entity]) -> Option<Entity> {
    attackers.iter().for_each(|attacker| game.slots(tank).set_last_attacker(Some(*attacker)));
    game.pick(tank)
}

#[test]
fn of_several_hits_the_best_valid_one_is_answered_and_kept() {
    let (mut game, [tank, far, near, plane]) = tank(Profile::within(10.0));
    assert_eq!(hit(&mut game, tank, &[far, plane]), Some(far));
    assert_eq!(game.slots(tank).last_attacker(), Some(plane));
    for attackers in [&[plane][..], &[], &[tank]] {
        assert_eq!((hit(&mut game, tank, attackers), game.changes()), (Some(far), vec![]));
    }
    assert_eq!(hit(&mut game, tank, &[near, far, plane]), Some(near));
    // The one that was passed over has not hit since.
    game.world.despawn(near).unwrap();
    assert_eq!(game.pick(tank), None);
}

#[test]
fn a_new_attacker_must_beat_the_margin_and_wait_for_the_cooldown() {
    let (mut game, [tank, far, near, _]) = tank(Profile::within(10.0).switch_margin(0.4));
    assert_eq!([far, near, far, near].map(|attacker| hit(&mut game, tank, &[attacker])), [Some(far); 4]);

    let (mut game, [tank, far, near, _]) = self::tank(Profile::within(10.0).switch_cooldown_seconds(60.0));
    assert_eq!([far, near].map(|attacker| hit(&mut game, tank, &[attacker])), [Some(far), Some(near)]);
    game.place(far, [0.5, 0.0]);
    assert_eq!(hit(&mut game, tank, &[far]), Some(near));
}

#[test]
fn a_hit_during_the_cooldown_is_answered_when_that_ends() {
    let (mut game, [tank, far, near, plane]) =
        tank(Profile::within(10.0).tier(["hero"]).switch_cooldown_seconds(1.0));
    assert_eq!([far, near].map(|attacker| hit(&mut game, tank, &[attacker])), [Some(far), Some(near)]);
    game.place(far, [0.5, 0.0]);
    assert_eq!(hit(&mut game, tank, &[far, plane]), Some(near));
    (0..100).for_each(|_| game.tick());
    assert_eq!(game.target(tank), Some(far));
}

#[test]
fn a_hit_between_scans_is_answered_at_the_next() {
    let (mut game, [tank, far, _, plane]) = tank(Profile::within(10.0).on_demand(true));
    assert_eq!([far, plane].map(|attacker| hit(&mut game, tank, &[attacker])), [None; 2]);
    assert_eq!(game.targeting.pick_now(&mut game.world, tank, 0), Some(far));
}

#[test]
fn clearing_the_attacker_or_changing_the_stance_forgets_them_all() {
    let endings: [fn(&mut Selector); 2] = [
        |selector| selector.set_last_attacker(None),
        |selector| {
            [Stance::HoldFire, Stance::ReturnFire].into_iter().for_each(|stance| selector.set_stance(stance))
        },
    ];
    for end in endings {
        let (mut game, [tank, far, _, plane]) = tank(Profile::within(10.0));
        assert_eq!(hit(&mut game, tank, &[far, plane]), Some(far));
        end(game.slots(tank));
        assert_eq!(
            (hit(&mut game, tank, &[plane]), game.changes()),
            (None, vec![Change::Lost(far, Loss::Stance)])
        );
    }
}

#[test]
fn a_held_attacker_outlasts_any_number_of_other_hits() {
    let (mut game, [tank, far, ..]) = tank(Profile::within(10.0));
    assert_eq!(hit(&mut game, tank, &[far]), Some(far));
    let howitzers: Vec<_> = (0..200).map(|_| game.enemy([50.0, 0.0])).collect();
    assert_eq!(hit(&mut game, tank, &howitzers), Some(far));
}

#[test]
#[cfg(feature = "serde")]
fn hits_that_await_an_answer_are_saved() {
    let copies: [fn(&Selector) -> Selector; 2] = [
        |selector| postcard::from_bytes(&postcard::to_allocvec(selector).unwrap()).unwrap(),
        |selector| serde_json::from_str(&serde_json::to_string(selector).unwrap()).unwrap(),
    ];
    for copy in copies {
        let (mut game, [tank, far, _, plane]) = tank(Profile::within(10.0));
        [far, plane].into_iter().for_each(|attacker| game.slots(tank).set_last_attacker(Some(attacker)));
        let loaded = copy(game.slots(tank));
        assert_eq!(*game.slots(tank), loaded);
        game.set(tank, loaded);
        assert_eq!(game.pick(tank), Some(far));
    }
}
