//! The settings of slots that the battle leaves out.

use bevy::ecs::entity_disabling::Disabled;
use bevy_swarmlock::prelude::*;
use bevy_swarmlock::{Claims, WhyNot};

use crate::game::{Game, TICK, at, near};

#[test]
fn an_order_that_ends_goes_back_to_none() {
    let mut game = Game::new();
    let (elf, [near, far]) = (game.elf("near"), [5.0, 90.0].map(|x| game.orc(at(x, 0.0, 0.0))));
    game.get_mut::<Selector>(elf).set_order(Some(far));
    assert_eq!(game.pick(elf), Some(far));
    game.get_mut::<Health>(far).current = 0.0;
    assert_eq!(game.pick(elf), Some(near));
    assert_eq!(game.get::<Selector>(elf).order(), None);
}

#[test]
fn a_pick_on_demand_waits_for_its_request() {
    let mut game = Game::new();
    game.targeting().add_profile("asked", near().on_demand(true)).unwrap();
    let (elf, orc) = (game.elf("asked"), game.orc(at(5.0, 0.0, 0.0)));
    assert_eq!(game.pick(elf), None);
    game.get_mut::<Selector>(elf).request_pick();
    assert_eq!(game.pick(elf), Some(orc));
}

#[test]
fn a_turret_can_hit_once_it_points_at_its_target() {
    let mut game = Game::new();
    game.targeting().add_profile("turret", near().aim_tolerance_degrees(2.0)).unwrap();
    let (tank, _) = (game.elf("turret"), game.orc(at(5.0, 0.0, 0.0)));
    let slot = move |queries: TargetQueries| queries.slot(tank, 0).unwrap();
    game.update();
    let state = game.run(slot);
    assert_eq!((state.why_not, state.distance), (Some(WhyNot::NotAimed), Some(5.0)));
    game.get_mut::<Selector>(tank).heading = state.aim_point;
    game.update();
    assert!(game.run(slot).can_hit);
}

#[test]
fn the_shot_of_a_games_own_weapon_keeps_its_claim_until_it_ends() {
    let mut game = Game::new();
    game.targeting().add_profile("sniper", near().claims(Claims::damage(100.0))).unwrap();
    let (first, orc) = (game.elf("sniper"), game.orc(at(5.0, 0.0, 0.0)));
    assert_eq!(game.pick(first), Some(orc));
    let shot = game.targeting().launch_claim(first, 0).unwrap();
    game.get_mut::<Selector>(first).ready = false;
    let second = game.elf("sniper");
    assert_eq!(game.pick(second), None);
    assert!(game.targeting().end_claim(shot));
    assert_eq!(game.pick(second), Some(orc));
}

#[test]
fn a_slot_that_is_replaced_takes_its_new_mount_and_ranges() {
    let mut game = Game::new();
    let (elf, [left, right]) = (game.elf("near"), [-5.0, 6.0].map(|x| game.orc(at(x, 0.0, 0.0))));
    game.get_mut::<Selector>(elf).radius = Some(1.0);
    assert_eq!(game.pick(elf), None);
    **game.get_mut::<Selector>(elf) = Slot::new("near");
    assert_eq!(game.pick(elf), Some(left));
    **game.get_mut::<Selector>(elf) = Slot::new("near").mounted(bevy_swarmlock::Mount::at(0.0, -4.0, 0.0));
    assert_eq!(game.pick(elf), Some(right));
}

#[test]
fn a_timed_order_does_not_outlast_a_reset_and_yields_to_a_lasting_one() {
    let mut game = Game::new();
    let (elf, [near, far]) = (game.elf("near"), [5.0, 90.0].map(|x| game.orc(at(x, 0.0, 0.0))));
    game.get_mut::<Selector>(elf).set_order_for(far, TICK * 3);
    assert_eq!(game.pick(elf), Some(far));
    game.entity(elf).insert(Disabled).remove::<Disabled>();
    assert_eq!(game.pick(elf), Some(near));

    game.get_mut::<Selector>(elf).set_order_for(far, TICK * 3);
    game.update();
    game.get_mut::<Selector>(elf).set_order(Some(far));
    game.ticks(9);
    game.entity(elf).insert(Disabled).remove::<Disabled>();
    assert_eq!(game.pick(elf), Some(far));
}
