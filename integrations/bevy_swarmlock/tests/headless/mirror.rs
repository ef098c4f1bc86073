//! What is followed, and what is written back.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_swarmlock::prelude::*;
use bevy_swarmlock::{Cause, Fault, Loss, Mirrored};

use crate::casts::cast;
use crate::game::{Game, TICK, at};

/// An elf, a near orc that it has picked, and a far one.
fn duel() -> (Game, Entity, [Entity; 2]) {
    let mut game = Game::new();
    let (elf, orcs) = (game.elf("near"), [5.0, 9.0].map(|x| game.orc(at(x, 0.0, 0.0))));
    assert_eq!(game.pick(elf), Some(orcs[0]));
    game.messages::<TargetChanged>();
    (game, elf, orcs)
}

#[test]
fn a_target_is_changed_only_when_it_changes() {
    let (mut game, elf, [near, far]) = duel();
    game.get_mut::<Transform>(near).translation.x = 6.0;
    assert!(!game.tick_changes::<Target>(elf));
    game.entity(elf).insert(Selector::new("near"));
    assert!(!game.tick_changes::<Target>(elf));
    game.get_mut::<Transform>(near).translation.x = 16.0;
    assert!(game.tick_changes::<Target>(elf));
    assert_eq!(game.target(elf), Some(far));
}

#[test]
fn an_idle_tick_changes_no_component() {
    let (mut game, elf, [near, _]) = duel();
    assert!(!game.tick_changes::<Selector>(elf));
    assert!(!game.tick_changes::<Transform>(elf));
    assert!(!game.tick_changes::<Health>(near));
}

#[test]
fn only_what_changed_is_copied_in() {
    let (mut game, elf, [near, far]) = duel();
    game.get_mut::<Transform>(near).bypass_change_detection().translation.x = 100.0;
    assert_eq!(game.pick(elf), Some(near));
    game.get_mut::<Transform>(near).set_changed();
    assert_eq!(game.pick(elf), Some(far));
}

#[test]
fn a_despawn_is_followed_though_many_frames_pass_between_ticks() {
    let (mut game, elf, [near, far]) = duel();
    game.insert_resource(TimeUpdateStrategy::ManualDuration(TICK / 10));
    game.entity(near).despawn();
    game.ticks(9);
    assert_eq!(game.target(elf), Some(near));
    assert_eq!(game.pick(elf), Some(far));
    let changes: Vec<_> = game.messages::<TargetChanged>().iter().map(|it| it.change).collect();
    assert_eq!(changes, [TargetChange::Lost(near, Loss::Gone), TargetChange::Acquired(far)]);
}

#[test]
fn an_entity_that_reuses_an_index_is_a_new_one() {
    let (mut game, elf, _) = duel();
    let mut indices = std::collections::HashSet::new();
    for _ in 0..300 {
        let orc = game.orc(at(1.0, 0.0, 0.0));
        indices.insert(orc.index());
        assert_eq!(game.pick(elf), Some(orc));
        game.entity(orc).despawn();
    }
    assert!(indices.len() < 300, "no index was reused");
}

#[test]
fn a_disabled_or_unmirrored_entity_is_hidden_until_it_returns() {
    let (mut game, elf, [near, far]) = duel();
    game.entity(near).insert(Disabled);
    assert_eq!(game.pick(elf), Some(far));
    game.entity(near).remove::<Disabled>();
    assert_eq!(game.pick(elf), Some(near));
    game.entity(near).remove::<Mirrored>();
    assert_eq!(game.pick(elf), Some(far));
    game.entity(near).insert(Mirrored);
    assert_eq!(game.pick(elf), Some(near));
}

#[test]
fn a_selector_that_is_hidden_or_removed_has_no_target() {
    let (mut game, elf, [near, _]) = duel();
    game.entity(elf).remove::<Mirrored>();
    assert_eq!(game.pick(elf), None);
    game.entity(elf).insert(Mirrored);
    assert_eq!(game.pick(elf), Some(near));
    game.entity(elf).remove::<Selector>();
    assert_eq!(game.pick(elf), None);
}

#[test]
fn a_child_is_where_its_parents_put_it_in_this_tick() {
    let (mut game, elf, [near, far]) = duel();
    let ship = game.spawn(at(9.0, 0.0, 0.0));
    game.entity(elf).insert(ChildOf(ship));
    assert_eq!(game.pick(elf), Some(far));
    game.get_mut::<Transform>(ship).translation.x = 100.0;
    assert_eq!(game.pick(elf), None);
    game.entity(elf).remove::<ChildOf>();
    assert_eq!(game.pick(elf), Some(near));
}

#[test]
fn bad_data_is_skipped_and_the_rest_are_served() {
    let (mut game, elf, [near, far]) = duel();
    game.get_mut::<Transform>(near).translation.x = f32::NAN;
    let (typo, placeless) = (game.elf("naer"), game.elf("near"));
    game.entity(placeless).remove::<Transform>();
    assert_eq!(game.pick(elf), Some(far));
    let skipped: Vec<_> = game.targeting().skipped().collect();
    assert_eq!(skipped, [(near, Fault::Pose), (typo, Fault::UnknownProfile), (placeless, Fault::NoPose)]);
}

#[test]
fn components_can_be_reflected() {
    let (mut game, elf, [_, far]) = duel();
    *game.get_mut::<Selector>(elf).slot_mut(0).unwrap().path_mut("min_range").unwrap() = Some(7.0_f32);
    assert_eq!(game.pick(elf), Some(far));
    let registry = game.world().resource::<AppTypeRegistry>().read();
    for name in ["Selector", "Target", "Team", "Health", "Tags", "Abilities", "Player"] {
        assert!(
            registry.get_with_short_type_path(name).unwrap().data::<ReflectComponent>().is_some(),
            "{name}"
        );
    }
}

#[test]
fn a_timed_tag_ends_while_its_entity_is_disabled_and_no_cast_acts_on_it() {
    let (mut game, elf, [near, _]) = duel();
    game.targeting()
        .add_ability("stun", Ability::new().effect(Effect::add_tag("stunned").for_seconds(0.2)))
        .unwrap();
    game.targeting().add_ability("mark", Ability::new().effect(Effect::add_tag("marked"))).unwrap();
    game.entity(elf).insert(Abilities::new(["stun", "mark"]));
    assert!(cast(&mut game, Cast::new(elf, "stun", near)).is_activated());
    game.entity(near).insert(Disabled);
    assert_eq!(cast(&mut game, Cast::new(elf, "stun", near)).cause(), Some(Cause::Gone));
    game.get_mut::<Tags>(near).insert("garrisoned");
    assert!(cast(&mut game, Cast::new(elf, "mark", elf).with_victims([near])).is_activated());
    game.ticks(5);
    game.entity(near).remove::<Disabled>();
    assert_eq!(game.pick(elf), Some(near));
    assert_eq!(game.get::<Tags>(near), &Tags::new(["garrisoned"]));
}

#[test]
fn a_child_is_served_whatever_its_parents_scale_or_state() {
    let (mut game, elf, [_, far]) = duel();
    let ship = game.spawn((at(9.0, 0.0, 0.0).with_scale(Vec3::new(2.0, -1.0, 0.0)), Disabled));
    game.entity(elf).insert(ChildOf(ship));
    assert_eq!(game.pick(elf), Some(far));
}
