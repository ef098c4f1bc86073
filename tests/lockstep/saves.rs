//! A restored save carries on alike.

use std::path::Path;

use swarmlock::hecs::{EntityBuilder, World};
use swarmlock::*;

use crate::game::{Game, Save};
use crate::trace::Trace;

/// Plays one game straight through, and its twin through a save and a fresh game at every tick.
pub fn assert_carries_on_alike(budget: Option<usize>, store: impl Fn(Save) -> Save) {
    const UNITS: u64 = 200;
    let configured = |mut game: Game| {
        game.targeting.set_search_budget(budget);
        game
    };
    let [mut game, mut twin] = [(); 2].map(|()| configured(Game::new(UNITS)));
    let [mut trace, mut twin_trace] = [(); 2].map(|()| Trace::default());
    for tick in 0..40 {
        let save = store(twin.save());
        twin = configured(Game::before_enlisting(UNITS));
        twin.targeting.set_sight_grid(None);
        twin.load(save);

        trace.step(&mut game);
        twin_trace.step(&mut twin);
        assert_eq!(twin_trace.checksum(), trace.checksum(), "behaviour differs at tick {tick}");
        assert_eq!(twin.save().checksum(), game.save().checksum(), "state differs at tick {tick}");
    }
    assert!(twin.save() == game.save());
    for sign in ["Locked", "LockMoved", "claim", "smite activated", "Hit", "horde Player"] {
        assert!(trace.tally.contains_key(sign), "no `{sign}` in {:#?}", trace.tally);
    }
}

#[test]
fn a_restored_save_carries_on_alike() {
    assert_carries_on_alike(None, |save| save);
}

#[test]
fn a_restored_save_carries_on_alike_under_a_search_budget() {
    assert_carries_on_alike(Some(40), |save| save);
}

#[test]
fn a_player_removed_just_before_a_save_leaves_no_lock() {
    let mut game = Game::new(60);
    let trace = Trace::of(&mut game, 3);
    let hero = game.roll()[0].1;
    let locked = game.world.remove_one::<Player>(hero).unwrap().lock().expect("the script locks on");
    // Only a lock could hold a target this far away.
    game.world.get::<&mut Pose>(locked).unwrap().position.y = 1000.0;
    let save = game.save();

    let carry_on = |game: &mut Game| {
        trace.clone().step(game);
        assert_ne!(game.world.get::<&Selector>(hero).unwrap().target(), Some(locked));
        game.save().checksum()
    };
    let straight = carry_on(&mut game);
    for mut restored in [game, Game::before_enlisting(60)] {
        restored.load(save.clone());
        assert_eq!(carry_on(&mut restored), straight);
    }
}

/// How many types under `folder` are documented as components.
fn documented_components(folder: &Path) -> usize {
    let count = |path: &Path| match std::fs::read_to_string(path) {
        Ok(source) => source.matches("/// Component:").count(),
        Err(_) => documented_components(path),
    };
    folder.read_dir().unwrap().map(|entry| count(&entry.unwrap().path())).sum()
}

#[test]
fn an_entity_state_holds_every_component_and_none_of_the_games() {
    let (mut world, mut builder, ability) = (World::new(), EntityBuilder::new(), AbilityId::of("bolt"));
    builder
        .add_bundle((Key(1), Pose::at([1.0; 3]), Health::full(2.0), Team(3), Targetable(false), SeenBy(4)))
        .add_bundle((Body::round(5.0), Velocity::new([6.0; 3]), Eyes::new([7.0; 3]), Values([8.0; 4])))
        .add_bundle((AimPoints::offsets([[9.0; 3]]), ActorPosition::new([10.0; 3]), Shield(11.0)))
        .add_bundle((Categories::new(["air"]), Tags::new(["wet"]), AttackerCap(12)))
        .add_bundle((Selector::new(ProfileId::of("archer")), Player::on_slot(1), Engaged::new()))
        .add_bundle((
            Abilities::new([ability]),
            Attributes::new([("mana", 13.0)]),
            AutoFire::instant(ability),
        ))
        .add_bundle((
            Turns,
            Region(14),
            Guard(hecs::Entity::DANGLING),
            Guarded::default(),
            CastScale::new(15.0, 16.0),
        ))
        .add("the game's own");
    let original = world.spawn(builder.build());
    let state = EntityState::of(world.entity(original).unwrap());

    state.add_to(&mut builder);
    let copy = world.spawn(builder.build());
    let copy = world.entity(copy).unwrap();
    assert_eq!(EntityState::of(copy), state);
    assert!(!copy.has::<&str>());
    assert_eq!(
        copy.len(),
        documented_components(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../src")),
        "add a new component to the end of the list in src/entity_state.rs, and to this test"
    );
}
