//! What `check` and `explain` make of the library's audit.

use serde_json::Value;

use crate::cli::swarmlock;
use crate::{files_in, scratch_file};

const MISTAKEN: &str = r#"
units = [
  { name = "hero", key = 7, team = 1, position = [0, 0], profile = "flak", player = true },
  { name = "bat", key = 7, team = 2, position = [1, 0], categories = ["air"] },
]
armies = [{ name = "red", team = 1, count = 10, position = [0, 9], profile = "flak", weapon_range = 50 }]
profiles.flak = { radius = 40, allow = ["ari"] }"#;

/// The warnings of a file that passes.
fn check(name: &str, text: &str) -> Vec<String> {
    let (status, _, err) = swarmlock(&["check", scratch_file(name, text).to_str().unwrap()]);
    assert!(status == 0 && err.ends_with(": ok\n"), "{err}");
    err.lines().filter(|line| line.starts_with("warning: ")).map(str::to_owned).collect()
}

#[test]
fn check_warns_of_each_finding_by_name_and_still_passes() {
    let warnings = check("audit-check.toml", MISTAKEN);
    let expected = [
        "`hero`, `bat`: key 7 is shared",
        "audit-check.toml: profile `flak` names the category `ari`",
        "`hero`: profile `flak` has a `report_range` of 30",
        "`red#1`, `red#2`, `red#3` and 7 more: slot 0, by profile `flak`, has a weapon range of 50",
    ];
    assert_eq!(warnings.len(), expected.len(), "{warnings:#?}");
    warnings.iter().zip(expected).for_each(|(warning, words)| assert!(warning.contains(words), "{warning}"));
}

#[test]
fn explain_shows_the_findings_of_its_unit() {
    let file = scratch_file("audit-explain.toml", MISTAKEN);
    let (_, out, _) = swarmlock(&["explain", file.to_str().unwrap(), "hero"]);
    assert!(out.contains("warning: profile `flak` names the category `ari`"), "{out}");
    let (_, out, _) = swarmlock(&["explain", file.to_str().unwrap(), "hero", "--json"]);
    assert_eq!(serde_json::from_str::<Value>(&out).unwrap()["findings"].as_array().unwrap().len(), 3);
}

#[test]
fn names_that_come_later_and_files_of_rules_alone_get_no_warning() {
    let rules = "profiles.flak = { radius = 9, allow = ['air'], forbid = ['drone'] }\n";
    assert_eq!(check("audit-rules.toml", rules), [""; 0]);
    let later = "units = [{ name = 'bat', position = [0, 0] }]
        script = [{ tick = 1, unit = 'bat', categories = ['air'] }]
        beats.every_seconds = 1
        director.volume = { centre = [0, 0, 0], size = [9, 9, 0], area_size = 1 }
        targets.categories = ['drone']";
    assert_eq!(check("audit-later.toml", &format!("{rules}{later}")), [""; 0]);
}

#[test]
fn the_example_scenarios_have_no_finding() {
    for file in files_in("scenarios").iter().filter(|file| file.extension().is_some_and(|end| end == "toml"))
    {
        let (status, _, err) = swarmlock(&["check", file.to_str().unwrap()]);
        assert!(status == 0 && !err.contains("warning"), "{err}");
    }
}
