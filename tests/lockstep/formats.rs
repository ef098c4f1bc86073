//! Saves as text and as bytes, old and new.

use serde_json::{Value, json};
use swarmlock::*;

use crate::game::{Game, Save, rules};
use crate::saves::assert_carries_on_alike;
use crate::trace::Trace;

const FIXTURE_UNITS: u64 = 16;
const FIXTURE_JSON: &str = include_str!("fixtures/save-v1.json");
const FIXTURE_POSTCARD: &[u8] = include_bytes!("fixtures/save-v1.postcard");

#[test]
fn a_save_carries_on_alike_through_json() {
    assert_carries_on_alike(None, |save| {
        serde_json::from_str(&serde_json::to_string(&save).unwrap()).unwrap()
    });
}

#[test]
fn a_save_carries_on_alike_through_postcard() {
    assert_carries_on_alike(None, |save| {
        postcard::from_bytes(&postcard::to_allocvec(&save).unwrap()).unwrap()
    });
}

#[test]
fn a_save_carries_on_alike_through_ron() {
    assert_carries_on_alike(None, |save| ron::from_str(&ron::to_string(&save).unwrap()).unwrap());
}

#[test]
fn a_version_1_save_still_loads_and_plays() {
    let save: Save = serde_json::from_str(FIXTURE_JSON).unwrap();
    assert!(postcard::from_bytes::<Save>(FIXTURE_POSTCARD).unwrap() == save);
    let mut game = Game::before_enlisting(FIXTURE_UNITS);
    game.load(save);

    assert_eq!(game.tick, 5);
    assert!(game.world.query_mut::<&Player>().into_iter().any(|player| player.lock().is_some()));
    assert!(game.world.query_mut::<&Selector>().into_iter().any(|selector| selector.has_claim()));
    assert!(game.director.targets().len() > 0);
    let grid = game.targeting.sight_grid().unwrap();
    assert!(!grid.is_blocked(rules::WALL_COLUMN, 2) && grid.is_blocked(rules::WALL_COLUMN, 3));

    let cooling =
        |game: &Game, hero| game.targeting.ability_status(&game.world, hero, AbilityId::of("smite"));
    assert_eq!(cooling(&game, game.roll()[0].1).unwrap().charges, Some(1));
    let tally = Trace::of(&mut game, 1).tally;
    assert!(tally.contains_key("smite activated"), "the queued cast was lost: {tally:?}");
}

#[test]
fn a_newer_version_is_refused_by_name() {
    for (part, newest) in [("/targeting", 2), ("/director", 2), ("/entities/0/1", 1)] {
        let newer = newest + 1;
        let refusal = format!("format version {newer} is newer than version {newest}; upgrade swarmlock");
        let mut save: Value = serde_json::from_str(FIXTURE_JSON).unwrap();
        *save.pointer_mut(&format!("{part}/version")).unwrap() = json!(newer);
        let error = serde_json::from_str::<Save>(&save.to_string()).unwrap_err().to_string();
        assert!(error.contains(&refusal), "{part}: {error}");
    }

    // postcard drops the text of every error.
    let mut bytes = FIXTURE_POSTCARD.to_vec();
    assert_eq!(std::mem::replace(&mut bytes[0], 3), 1);
    assert_eq!(postcard::from_bytes::<Save>(&bytes).unwrap_err(), postcard::Error::SerdeDeCustom);
}

/// Writes the present format under `target/tmp`. A released fixture never changes; a new version gets new ones.
#[test]
#[ignore = "run it to make the fixtures of a new format version"]
fn write_fixtures() {
    let mut game = Game::new(FIXTURE_UNITS);
    Trace::of(&mut game, 5);
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(folder.join("save.json"), serde_json::to_string(&game.save()).unwrap() + "\n").unwrap();
    std::fs::write(folder.join("save.postcard"), postcard::to_allocvec(&game.save()).unwrap()).unwrap();
}
