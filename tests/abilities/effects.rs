//! Effects, and the events that tell of them.

use super::*;

fn changes(game: &Game) -> Vec<(Entity, String)> {
    let words = |change| match change {
        EffectChange::Attribute { add, before, after, .. } => format!("{before} + {add} = {after}"),
        EffectChange::TagAdded(tag) if tag == TagId::of("burning") => "lit".to_owned(),
        EffectChange::TagRemoved(tag) if tag == TagId::of("wet") => "dried".to_owned(),
        other => format!("{other:?}"),
    };
    game.targeting.effect_events().iter().map(|event| (event.entity, words(event.change))).collect()
}

#[test]
fn effects_apply_in_order_and_are_told_until_the_next_update() {
    let effects = [
        Effect::add("health", 500.0),
        Effect::add_tag("burning"),
        Effect::damage(130.0),
        Effect::add("mana", -150.0),
        Effect::add("luck", 1.0),
        Effect::remove_tag("wet"),
        Effect::remove_tag("wet").on_source(),
        Effect::add("mana", 3.0).on_source(),
    ];
    let mut game = Game::new(effects.into_iter().fold(Ability::new().cost("mana", 10.0), Ability::effect));
    let (mage, orc) = game.pair();
    game.add(mage, (Tags::new(["wet"]),));
    game.get::<Health>(orc).current = 60.0;
    assert!(game.cast(mage, orc).is_activated());
    let expected = [
        (orc, "60 + 500 = 100"),
        (orc, "lit"),
        (orc, "100 + -130 = 0"),
        (orc, "100 + -150 = -50"),
        (mage, "dried"),
        (mage, "90 + 3 = 93"),
    ];
    assert_eq!(changes(&game), expected.map(|(entity, words)| (entity, words.to_owned())));
    assert!(game.targeting.effect_events().iter().all(|event| (event.source, event.ability) == (mage, BOLT)));
    assert_eq!(*game.get::<Tags>(orc), Tags::new(["burning"]));
    assert_eq!(game.get::<Attributes>(orc).get("luck"), None);
    game.wait(0.1);
    assert_eq!(game.targeting.effect_events(), []);
}

#[test]
fn damage_from_another_records_the_attacker() {
    let mut game =
        Game::new(Ability::new().effect(Effect::add("health", 5.0)).effect(Effect::add("mana", -5.0)));
    let profile = game.targeting.add_profile("guard", Profile::within(9.0)).unwrap();
    let (mage, orc) = game.pair();
    game.add(orc, (Selector::new(profile),));
    assert!(game.cast(mage, orc).is_activated());
    game.define(bolt());
    assert!(game.cast(orc, orc).is_activated());
    assert_eq!(game.get::<Selector>(orc).last_attacker(), None);
    assert!(game.cast(mage, orc).is_activated());
    assert_eq!(game.get::<Selector>(orc).last_attacker(), Some(mage));
}
