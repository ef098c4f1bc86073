//! Players, repeating script entries and queries.

use serde_json::json;
use swarmlock::Health;
use swarmlock_sim::{Overrides, Scenario, Simulation};

use crate::battles::on_threads;
use crate::mistakes::assert_refused;
use crate::{in_crate, start};

const DUEL: &str = "profiles.p = { preset = 'soulslike', engagement.radius = 9 }
units = [{ name = 'a', team = 1, position = [0, 0], profile = 'p', player = true },
  { name = 'b', team = 2, position = [5, 0] }]
";
const PRESS: &str = "script = [{ tick = 1, unit = 'a', press_lock = true, query.best = 1 }]\n";

fn played(text: &str) -> Simulation {
    let mut simulation = start(text, &Overrides::default());
    simulation.run();
    simulation
}

#[test]
fn the_lock_on_scenario_meets_its_expectations() {
    let scenario = Scenario::load(in_crate("scenarios/lock-on.toml"), &Overrides::default()).unwrap();
    let report = on_threads(1, &scenario, true);
    assert!(report.passed() && report.expectations > 10, "{report}");
    assert_eq!(report.locks.map(|locks| [locks.taken, locks.moved, locks.ended]), Some([2, 2, 2]));
}

#[test]
fn all_players_stay_in_a_smaller_horde_and_play_alike_on_any_threads() {
    let overrides = Overrides { units: Some(9000), ticks: Some(20), ..Overrides::default() };
    let scenario = Scenario::load(in_crate("scenarios/players-in-horde.toml"), &overrides).unwrap();
    let [one, seven] = [1, 7].map(|threads| on_threads(threads, &scenario, false));
    assert_eq!((one.units, one.armies[0].units, &one.checksum), (9000, 64, &seven.checksum));
    assert!(one.locks.is_some_and(|locks| locks.taken > 32 && locks.moved > 32), "{one}");
}

#[test]
fn locks_engagement_and_finds_are_traced() {
    let trace = serde_json::to_value(played(&format!("{DUEL}{PRESS}")).trace()).unwrap();
    assert_eq!(trace["locks"], json!({ "a": "b" }));
    assert_eq!(trace["engaged"], json!({ "a": true }));
    assert_eq!(trace["found"], json!({ "a": [["b"]] }));
    let events =
        json!([{ "unit": "a", "event": "locked", "target": "b" }, { "unit": "a", "event": "engaged" }]);
    assert_eq!(trace["events"], events);
}

#[test]
fn input_and_engagement_are_in_the_checksum() {
    let checksum = |text: &str| played(text).checksum();
    assert_ne!(checksum(DUEL), checksum(&DUEL.replace("radius = 9", "radius = 4")));
    assert_ne!(checksum(DUEL), checksum(&DUEL.replace("true", "true, flick_stick = [0.2, 0]")));
}

#[test]
fn each_kind_of_expectation_can_fail() {
    let wrong = [
        ("lock = ''", "expected lock none, found `b`"),
        ("engaged = false", "expected engaged false, found true"),
        ("events = ['locked']", "expected events [locked], found [locked, engaged]"),
        ("lock_reason = 'died'", "expected lock_reason died, found none"),
        ("found = [[]]", "expected to find [[]], found [[b]]"),
        ("alive = 0", "expected 0 alive, found 1"),
    ];
    for (expectation, message) in wrong {
        let simulation = played(&format!("{DUEL}{PRESS}expect = [{{ unit = 'a', {expectation} }}]"));
        assert_eq!(simulation.failures()[0].to_string(), format!("test.toml:5: tick 1, `a`: {message}"));
    }
}

#[test]
fn a_profiles_warnings_have_their_lines() {
    let text = "[profiles.p]\npreset = 'soulslike'\nlock.break_distance = 5\nengagement = { radius = 9, exit_radius = 2 }";
    let scenario = Scenario::from_text(text, "s.toml", &Overrides::default()).unwrap();
    let [short, narrow] = scenario.warnings() else { panic!("{:?}", scenario.warnings()) };
    assert!(short.to_string().starts_with("s.toml:3: profiles.p.lock.break_distance: 5 is below"), "{short}");
    assert!(narrow.to_string().starts_with("s.toml:4: profiles.p.engagement.exit_radius: 2"), "{narrow}");
}

#[test]
fn repeating_entries_take_turns_in_the_order_of_the_file() {
    let text = "ticks = 8
        armies = [{ name = 'red', count = 4, position = [0, 0], health = 9 }]
        script = [
          { tick = 1, every = 1, unit = 'red', health = 1 },
          { tick = 2, every = 3, until = 6, stagger = true, unit = 'red', health = 2 },
          { tick = 5, unit = 'red#1', health = 3 },
          { tick = 1, every = 7, unit = 'red#2', health = 4 },
        ]";
    let mut simulation = start(text, &Overrides::default());
    let healths = [(); 8].map(|()| {
        simulation.step();
        let unit = |place| simulation.entity(&format!("red#{place}")).unwrap();
        (1..=4)
            .map(|place| simulation.world().get::<&Health>(unit(place)).unwrap().current.to_string())
            .collect::<String>()
    });
    assert_eq!(healths, ["1411", "2112", "1211", "1121", "3112", "1211", "1111", "1411"]);
}

#[test]
fn mistakes_in_the_script() {
    let entries = [
        ("unit = 'a', stick = [0, 1], pres_lock = true", "did you mean `press_lock`?"),
        ("unit = 'b', press_lock = true", "`player = true`"),
        ("unit = 'b', flick_stick = [1, 0]", "`player = true`"),
        ("unit = 'b', stick = [1, 0]", "give the unit `profile`"),
        ("unit = 'b', request_pick = true", "has no weapon"),
        ("unit = 'a', press_lock = false", "does nothing"),
        ("unit = 'a', player = false", "from the start or never"),
        ("unit = 'a', lock_on = 'c'", "unknown unit `c`"),
        ("unit = 'a', stick = [0, 2]", "from -1 to"),
        ("unit = 'a', switch_lock = [nan, 0]", "NaN is not allowed"),
        ("unit = 'a', camera = { forward = [0, 0] }", "no direction"),
        ("unit = 'a', camera = { position = [0, 0], offset = [1, 0] }", "remove this or `position`"),
        ("unit = 'a', camera = { fov = 50 }", "unknown key `fov`"),
        ("unit = 'a', accuracy = { left = 1, right = 1 }", "give it `fire`"),
        ("unit = 'a', health = 1, every = 0", "from 1 to"),
        ("unit = 'a', health = 1, until = 1", "add `every`"),
        ("unit = 'a', health = 1, every = 2, stagger = true", "of an army"),
        ("unit = 'a', query = {}", "exactly one of"),
        ("unit = 'a', query = { best = 1, sphere = 2 }", "exactly one of"),
        ("unit = 'a', query = { best = 1, from = [0, 0] }", "add `profile`"),
        ("unit = 'a', query = { best = 1, profile = 'naer' }", "did you mean `near`?"),
        ("unit = 'a', query.chain = { links = 0, jump_range = 1 }", "from 1 to"),
        ("unit = 'b', query.sphere = 1", "has no weapon"),
    ];
    for (entry, words) in entries {
        assert_refused(&format!("{DUEL}script = [{{ tick = 1, {entry} }}]"), words);
    }
}

#[test]
fn mistakes_in_expectations() {
    let entries = [
        ("unit = 'b', lock = ''", "`player = true`"),
        ("unit = 'b', engaged = true", "an `engagement`"),
        ("unit = 'a', events = ['lockd']", "did you mean `locked`?"),
        ("unit = 'a', lock_reason = 'gon'", "did you mean `gone`?"),
        ("unit = 'a', found = [['c']]", "unknown unit `c`"),
    ];
    for (entry, words) in entries {
        assert_refused(&format!("{DUEL}expect = [{{ {entry} }}]"), words);
    }
}
