//! Values that a game stores with a serialiser of its own, as the release wrote them.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use swarmlock::*;

/// Each line is a type's name, a value in postcard as hex, and the same value in JSON.
const FIXTURES: &str = include_str!("fixtures/alone-v1.txt");

/// Checks every fixture of the type, and returns their values.
fn round_trip<T: Serialize + DeserializeOwned + PartialEq + Debug>(name: &str) -> Vec<T> {
    let lines = FIXTURES.lines().filter_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
    let values = lines.map(|line| {
        let (hex, json) = line.split_once(' ').unwrap();
        let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
        let bytes: Vec<_> = (0..hex.len()).step_by(2).map(byte).collect();

        let (value, rest) =
            postcard::take_from_bytes::<T>(&bytes).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!(rest.is_empty(), "{name} leaves {} bytes unread", rest.len());
        let from_json: T = serde_json::from_str(json).unwrap_or_else(|error| panic!("{name}: {error}"));
        // postcard has no names, so only this shows two fields or variants that have changed places.
        assert_eq!(value, from_json, "{name} differs between the formats");
        assert_eq!(postcard::to_allocvec(&value).unwrap(), bytes, "{name} in postcard");
        assert_eq!(serde_json::to_string(&value).unwrap(), json, "{name} in JSON");
        value
    });
    let values: Vec<_> = values.collect();
    assert!(!values.is_empty(), "{name} has no fixture");
    values
}

#[test]
fn each_released_value_opens_whole_and_writes_the_same_bytes() {
    macro_rules! count_checked {
        ($($type:ident)+) => { [$(round_trip::<$type>(stringify!($type)).len()),+] };
    }
    let counts = count_checked! {
        Key Pose Health Team Targetable Selector Body Velocity Eyes AimPoints ActorPosition SeenBy Categories Tags
        Values Shield AttackerCap Abilities Attributes AutoFire Player Engaged Cast TargetReport
    };
    assert_eq!(counts.iter().sum::<usize>(), FIXTURES.lines().count(), "a fixture is of no listed type");
}

#[test]
fn a_released_selector_and_player_mean_what_they_did() {
    let (selector, player) = (&round_trip::<Selector>("Selector")[0], &round_trip::<Player>("Player")[0]);
    let [main, locked, ordered, returning, holding, searching] = selector.slots().collect::<Vec<_>>()[..]
    else {
        panic!("it was saved with six slots");
    };
    assert_eq!((selector.slot_index("main"), main.profile()), (Some(0), ProfileId::of("gun")));
    assert!(main.has_claim() && main.can_hit());
    assert!(locked.target().is_some() && locked.target() == player.lock());
    assert!(ordered.order().is_some() && ordered.order() == ordered.target());
    assert!(selector.last_attacker().is_some() && selector.last_attacker() == returning.target());
    assert_eq!([returning.stance(), holding.stance()], [Stance::ReturnFire, Stance::HoldFire]);
    assert_eq!(searching.last_seen().map(|(_, at)| at.to_array()), Some([4.0, 0.5, 0.0]));
    assert_eq!(player.shared_locks().len(), 1);
}
