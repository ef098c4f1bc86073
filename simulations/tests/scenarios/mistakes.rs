//! Each mistake gets its file, its line and a remedy, and nothing is silently ignored.

use swarmlock_sim::{Overrides, Scenario};

use crate::{map_text, scratch_file};

const RULES: &str = "profiles.near.radius = 5\nabilities.bolt = {}\n";
const ORC: &str = "units = [{ name = 'orc', position = [0, 0] }]\n";

fn refusal(text: &str, overrides: &Overrides) -> Vec<String> {
    let error = Scenario::from_text(text, "s.toml", overrides).map(drop).expect_err(text);
    error.messages.iter().map(ToString::to_string).collect()
}

/// The last line of `text` holds its one mistake.
#[track_caller]
pub fn assert_refused(text: &str, words: &str) {
    let text = format!("{RULES}{text}");
    let found = refusal(&text, &Overrides::default());
    let place = format!("s.toml:{}: ", text.lines().count());
    assert!(
        found.len() == 1 && found[0].starts_with(&place) && found[0].contains(words),
        "{text}\n{found:#?}"
    );
}

#[test]
fn mistakes_in_settings() {
    assert_refused("tick = 3", "did you mean `ticks`?");
    assert_refused("ticks = 0", "from 1 to");
    assert_refused("ticks = 4000000000", "limit of 10000000");
    assert_refused("tick_seconds = nan", "NaN is not allowed");
    assert_refused("tick_seconds = 0,05", "with a point");
    assert_refused("up = 'x'", "unknown up axis");
    assert_refused("version = 2", "version 2 is newer");
    assert_refused("diplomacy = [{ teams = [1, 64], relation = 'neutral' }]", "63");
    assert_refused("diplomacy = [{ teams = [1, 2, 3], relation = 'neutral' }]", "a list of 2");
    assert_refused("flight_seconds.blot = 1", "did you mean `bolt`?");
}

#[test]
fn mistakes_in_units() {
    let keys = [
        ("helth = 1", "did you mean `health`?"),
        ("profile = 'naer'", "did you mean `near`?"),
        ("abilities = ['blot']", "did you mean `bolt`?"),
        ("team = 64", "63"),
        ("team = -1", "63"),
        ("facing = [1,5, 2,5]", "with a point"),
        ("facing = [1,5, 2]", "with a point"),
        ("facing = [1]", "2 or 3 numbers"),
        ("radius = -1", "0 or more"),
        ("radius = 1, half_size = [1, 1]", "round or a box"),
        ("values = [1, 2, 3, 4, 5]", "1 to 4"),
        ("attributes = { health = 1 }", "outside `attributes`"),
        ("stance = 'hold_fire'", "add `profile`"),
        ("profile = 'near', order = 'ork'", "did you mean `orc`?"),
        (
            "weapons = [{ name = 'a', profile = 'near' }, { name = 'a', profile = 'near' }]",
            "duplicate weapon",
        ),
    ];
    for (key, words) in keys {
        assert_refused(
            &format!(
                "[[units]]\nname = 'orc'\nposition = [0, 0]\n[[units]]\nname = 'b'\nposition = [0, 0]\n{}",
                key.replace("radius = 1, ", "radius = 1\n").replace("'near', order", "'near'\norder")
            ),
            words,
        );
    }
    assert_refused("units = [{ name = 'a' }]", "`position` is missing");
    assert_refused("units = [{ nmae = 'a', position = [0, 0] }]", "did you mean `name`?");
    assert_refused(
        "units = [{ name = 'a', position = [0, 0] },\n{ name = 'a', position = [1, 0] }]",
        "duplicate unit `a`",
    );
}

#[test]
fn mistakes_in_scripts_and_expectations() {
    let lines = [
        ("script = [{ tick = 1, unit = 'ork', health = 1 }]", "did you mean `orc`?"),
        ("script = [{ tick = 0, unit = 'orc', health = 1 }]", "count from 1"),
        ("script = [{ tick = 2, unit = 'orc', health = 1 }]", "set `ticks = 2`"),
        ("script = [{ tick = 1, unit = 'orc' }]", "does nothing"),
        ("script = [{ tick = 1, health = 1 }]", "`unit` is missing"),
        ("script = [{ tick = 1, unit = 'orc', cast = 'bolt' }]", "`target` is missing"),
        ("script = [{ tick = 1, unit = 'orc', target = 'orc' }]", "`cast` is missing"),
        ("script = [{ tick = 1, unit = 'orc', cast = 'blot', target = 'orc' }]", "did you mean `bolt`?"),
        ("script = [{ tick = 1, unit = 'orc', range = 3 }]", "has no weapon"),
        ("script = [{ tick = 1, patch = { from = [0, 0], cell = '.' } }]", "no map"),
        ("expect = [{ tick = 2, unit = 'orc', target = '' }]", "set `ticks = 2`"),
        ("expect = [{ unit = 'orc' }]", "expects nothing"),
        ("expect = [{ unit = 'orc', target = 'ork' }]", "did you mean `orc`?"),
        ("expect = [{ unit = 'orc', weapon = 'bow', target = '' }]", "unknown weapon"),
        ("expect = [{ unit = 'orc', outcomes = ['activate'] }]", "did you mean `activated`?"),
    ];
    lines.into_iter().for_each(|(line, words)| assert_refused(&format!("{ORC}{line}"), words));
}

#[test]
fn mistakes_in_maps_and_armies() {
    assert_refused("map.rows = ['...', '...',\n'..']", "this row has 2 cells");
    assert_refused("map = { rows = ['.'], size = [1, 1] }", "exactly one");
    assert_refused("map = { rows = ['.'], cell_size = 0 }", "0 is not allowed");
    assert_refused("map.size = [100000, 100000]", "limit of 4096");
    assert_refused("map.file = 'absent.map'", "relative to the scenario");
    assert_refused("map.file = '.'", "not a regular file");
    assert_refused("map = { size = [2, 2], patches = [{ from = [0, 2], cell = '@' }] }", "off the map");
    let army = |keys: &str| format!("armies = [{{ name = 'red', position = [0, 0], {keys} }}]");
    assert_refused(&army("count = 4000000000"), "limit of 1000000");
    let gift = format!("script = [{{ tick = 1, unit = 'red', tags = {:?} }}]", ["tag"; 17]);
    assert_refused(&format!("{gift}\n{}", army("count = 1000000")), "limit is 16000000");
    assert_refused(&army("count = 1, inner_radius = 2"), "only a ring");
    assert_refused(&army("count = 1, vision = 2"), "add `team`");
    assert_refused(
        &format!("map = {{ size = [2, 2], origin = [5, 5] }}\n{}", army("count = 1")),
        "off the map",
    );
    assert_refused(&format!("{}\nmap.rows = ['@']", army("count = 1")), "no open ground");
    assert_refused(
        &format!("{}\nexpect = [{{ unit = 'red#3', target = '' }}]", army("count = 2")),
        "to `red#2`",
    );
    assert_refused(
        &format!("{}\nexpect = [{{ unit = 'red', target = '' }}]", army("count = 2")),
        "is an army",
    );
    assert!(
        refusal(ORC, &Overrides { units: Some(5), ..Overrides::default() })[0].contains("there are none")
    );
}

#[test]
fn mistakes_of_every_stage_come_at_once_in_the_order_of_the_file() {
    let map = scratch_file("ragged.map", map_text(&["..", "."]));
    let text = format!(
        "tiks = 1\nunits = [{{ name = 'a', position = [0, 0], profile = 'q' }}]\nprofiles.p.radius = -1\n\
         expect = 3\nmap.file = {map:?}"
    );
    let found = refusal(&text, &Overrides::default());
    let places: Vec<_> = found.iter().map(|found| found.split(": ").next().unwrap()).collect();
    assert_eq!(places, ["s.toml:1", "s.toml:2", "s.toml:3", "s.toml:4", &format!("{}:6", map.display())]);
}

#[test]
fn what_will_have_no_effect_gets_a_warning() {
    let text = format!(
        "ticks = 3\n{ORC}script = [\n{{ tick = 1, unit = 'orc', despawn = true }},\n\
         {{ tick = 2, unit = 'orc', health = 1 }},\n]\nexpect = [{{ tick = 3, unit = 'orc', target = '' }}]"
    );
    let scenario =
        Scenario::from_text(&text, "s.toml", &Overrides { ticks: Some(2), ..Overrides::default() }).unwrap();
    let mut lines: Vec<_> = scenario.warnings().iter().map(|warning| warning.line).collect();
    lines.sort();
    assert_eq!(lines, [Some(5), Some(7)]);
    let empty = Scenario::from_text("\n", "s.toml", &Overrides::default()).unwrap();
    assert_eq!(empty.warnings()[0].to_string(), "s.toml: the file is empty");
}

#[test]
fn users_text_stays_text_in_messages() {
    let found = refusal("\"\\u001b[2J\\nerror\" = 1", &Overrides::default());
    assert!(!found[0].contains(char::is_control), "{found:?}");
}
