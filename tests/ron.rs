//! RON reads back all that it writes. Unlike JSON, it tells tuples from lists, structs from maps, and options from values.
#![cfg(feature = "serde")]

use std::fmt::Debug;

use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::Serialize;
use serde::de::DeserializeOwned;
use swarmlock::*;

#[track_caller]
fn assert_reads_back<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    let styles = [
        PrettyConfig::new(),
        PrettyConfig::new().struct_names(true),
        PrettyConfig::new().extensions(Extensions::IMPLICIT_SOME),
        PrettyConfig::new().extensions(Extensions::UNWRAP_NEWTYPES),
    ];
    for style in styles {
        let text = ron::ser::to_string_pretty(value, style).unwrap();
        assert_eq!(ron::from_str(&text).as_ref(), Ok(value), "{text}");
    }
}

#[test]
fn profiles() {
    let every_key = (Profile::soulslike().min_range(1.0).keep_radius(25.0).weapon_range(9.0))
        .planar(true)
        .edge_to_edge(true)
        .teams(Teams::Hostile)
        .allow(["air"])
        .forbid(["wall"])
        .tier(["air"])
        .ability("bolt")
        .switch_margin(0.1)
        .switch_cooldown_seconds(0.3)
        .memory_seconds(2.0)
        .report_range(40.0)
        .claims(Claims::damage(5.0).expiry_seconds(1.0).until_landed().with_allies())
        .policy(Hurt::new().by_current(50.0))
        .policy(Random::new().seed(7))
        .flick(Flick::new().invert_y(true).policy(Hurt::new()))
        .engagement(Engagement::within(8.0));
    let stick_aim = Profile::stick_aim(9.0, StickAim::new());
    [Profile::within(5.0), Profile::freeflow(), Profile::grab(), stick_aim, every_key]
        .iter()
        .for_each(assert_reads_back);
}

#[test]
fn a_screen_box_is_a_tuple_or_a_list_of_just_two() {
    let policy = Policy::from(ScreenBox::new().centre([0.1, 0.2]).half_size([0.3, 0.4]));
    assert_reads_back(&policy);
    let read = |centre: &str| {
        ron::from_str::<Policy>(&format!(
            "(kind: \"screen_box\", centre: Some({centre}), half_size: Some((0.3, 0.4)))"
        ))
    };
    assert_eq!(read("[0.1, 0.2]"), Ok(policy));
    assert!(read("(0.1, 0.2, 0.3)").unwrap_err().to_string().contains("a list of 2 numbers"));
}

#[test]
fn abilities() {
    let ability = Ability::new().shared_policy("near").policy("reach", AbilityPolicy::range(9.0));
    assert_reads_back(&ability.charges(2).cost("mana", 5.0).effect(Effect::damage(3.0)));
}

#[test]
fn a_director_its_settings_and_its_learner_table() {
    let settings = DirectorSettings::new([1.0, 2.0, 0.0], [8.0, 8.0, 0.0], 1.0)
        .smallest_size([4.0, 4.0, 0.0])
        .radius(Amount::random(0.2, 0.4))
        .health(Amount::curve([[0.0, 10.0], [1.0, 20.0]]))
        .speed(0.1)
        .heading(Heading::Toward([1.0, 0.0, 0.0]))
        .learner(Learning::new().regions([2, 2, 1]));
    assert_reads_back(&settings);
    let mut director = Director::new(settings).unwrap();
    director.beat(&mut hecs::World::new(), &Targeting::new(Up::Z));
    assert_reads_back(&director);
    assert_reads_back(director.learner_table().unwrap());
}
