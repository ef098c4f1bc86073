//! Profiles and abilities from TOML, as people write it.
#![cfg(feature = "toml")]

use serde::Deserialize;
use swarmlock::{AbilityId, Distance, Policy, Profile, ProfileId, Targeting, Teams, TomlFile, Up};

const CLEAN: &str = r#"version = 1

[ability_policies.reach]
kind = "range"
max = 20.0

[abilities.arrow]
policies = ["reach"]

[profiles."épée"]
radius = 20.0
teams = "hostile"
ability = "arrow"
policies = [{ kind = "distance", weight = 2.0 }]
"#;

/// Each mistake as its line and text.
fn mistakes(text: &str) -> Vec<String> {
    let error = Targeting::new(Up::Z).load_toml(text).unwrap_err();
    error.problems().iter().map(ToString::to_string).collect()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let expected =
        Profile::within(20.0).teams(Teams::Hostile).ability("arrow").policy(Distance::new().weight(2.0));
    let forms = [
        CLEAN.to_owned(),
        format!("\u{feff}{CLEAN}\n \n\n"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace(".0", ""),
        CLEAN.replace("hostile", "HOSTILE").replace("distance", "Distance").replace("range", "Range"),
    ];
    for form in forms {
        let mut targeting = Targeting::new(Up::Z);
        targeting.load_toml(&form).unwrap();
        assert_eq!(targeting.profile(ProfileId::of("épée")), Some(&expected));
        assert!(targeting.ability(AbilityId::of("arrow")).is_some());
    }
}

#[test]
fn every_mistake_is_reported_once_with_its_line() {
    let text = r#"profile = 3
[profiles.a]
raduis = 3
[profiles.b]
radius = "far"
planar = 1
policies = [
  { kind = "distanse" },
  { kind = "health", wieght = 2 },
]
[profiles.c]
radius = -1
ability = "broken"
[abilities.broken]
cooldown_seconds = true
"#;
    assert_eq!(
        mistakes(text),
        [
            "line 1: profile: unknown key `profile`; did you mean `profiles`?",
            "line 3: profiles.a.raduis: unknown key `raduis`; did you mean `radius`?",
            "line 5: profiles.b.radius: the text \"far\" is not allowed; use a number",
            "line 6: profiles.b.planar: 1 is not allowed; use true or false",
            "line 8: profiles.b.policies.0.kind: unknown policy kind `distanse`; did you mean `distance`?",
            "line 9: profiles.b.policies.1.wieght: unknown key `wieght`; did you mean `weight`?",
            "line 12: profiles.c.radius: -1 is not allowed; use a finite number of 0 or more",
            "line 15: abilities.broken.cooldown_seconds: true is not allowed; use a number",
        ]
    );
}

#[test]
fn a_name_is_suggested_only_when_it_is_close() {
    let found = mistakes("[profiles.a]\nradius = 1\nmuzzle_flash = 5");
    assert!(
        found[0].contains("unknown key `muzzle_flash`; use one of `ability`, `aim_tolerance_degrees`"),
        "{found:?}"
    );

    let remedy = |name: &str, known: &[&str]| {
        let mut file = TomlFile::parse("").unwrap();
        file.report_unknown(&["unit"], "unit", name, known.iter().copied());
        file.finish().unwrap_err().to_string().split_once("; ").unwrap().1.to_owned()
    };
    for (typed, meant) in [
        ("ork", "orc"),
        ("or", "orc"),
        ("ORC", "orc"),
        ("B", "b"),
        ("swtich_margn", "switch_margin"),
        ("memory", "memory_seconds"),
    ] {
        assert_eq!(remedy(typed, &[meant, "zombie"]), format!("did you mean `{meant}`?"));
    }
    for (typed, other) in
        [("a", "b"), ("elf", "ent"), ("pitch_degrees", "max_degrees"), ("勇者", "魔王"), ("", "b")]
    {
        assert_eq!(remedy(typed, &[other]), format!("use one of `{other}`"));
    }
    let crowd: Vec<_> = (0..100).map(|number| format!("orc{number}")).collect();
    let crowd: Vec<_> = crowd.iter().map(String::as_str).collect();
    assert_eq!(remedy("dragon", &crowd), "use one of the 100 that are defined");
    assert_eq!(remedy("ork42", &crowd), "did you mean `orc42`?");
}

#[test]
fn a_refused_file_changes_nothing() {
    for mistake in ["[profiles.bad]\nradius = -1", "[stray]", "[abilities.bad]\ncharges = 'x'"] {
        let mut targeting = Targeting::new(Up::Z);
        let old = targeting.add_profile("épée", Profile::within(1.0)).unwrap();
        targeting.load_toml(&format!("{CLEAN}{mistake}")).unwrap_err();
        assert_eq!(targeting.profile(old), Some(&Profile::within(1.0)));
        assert_eq!(targeting.ability(AbilityId::of("arrow")), None);
        assert_eq!(targeting.ability(AbilityId::of("bad")), None);
        assert!(targeting.add_profile("other", Profile::within(1.0).ability("arrow")).is_err());
    }
}

#[test]
fn rules_with_a_mistake_are_refused_even_if_the_file_is_never_finished() {
    let rules = TomlFile::parse("profiles.a = { radius = 1, planer = true }").unwrap().rules();
    let mut targeting = Targeting::new(Up::Z);
    assert!(targeting.add_rules(&rules).is_err());
    assert_eq!(targeting.profile(ProfileId::of("a")), None);
}

#[test]
fn the_usual_slips_get_advice() {
    let slips = [
        ("radius = 1,5", "with a point"),
        ("radius = \"1,5\"", "with a point"),
        ("policies = [{ kind = \"health\", weight = 0,5 }]", "with a point"),
        ("radius = \"15\"", "without quotes"),
        ("teams = “any”", "straight quotes"),
        ("épée = 1", "in quotes"),
        ("radius = 2026-01-01", "use a number"),
        ("claims = [\"damage\", 3]", "use a table"),
        ("policies = [{ kind = \"screen_box\", centre = [0, 0, 1] }]", "use a list of 2"),
    ];
    for (line, advice) in slips {
        let found = mistakes(&format!("[profiles.a]\n{line}\n"));
        assert!(
            found.iter().any(|found| found.starts_with("line 2: ") && found.contains(advice)),
            "{found:?}"
        );
    }
}

#[test]
fn a_newer_version_is_refused_by_name_before_its_keys_are() {
    let expected = "line 2: version: format version 2 is newer than version 1; upgrade swarmlock to read it";
    assert_eq!(mistakes("future = true\nversion = 2"), [expected]);
}

#[test]
fn files_beyond_the_limits_are_refused() {
    let nested = |depth| {
        format!("{}{{ kind = 'health' }}{}", "{ kind = 'not', of = [".repeat(depth), "] }".repeat(depth))
    };
    let files = [
        (" ".repeat(TomlFile::MAX_BYTES + 1), "16 MiB"),
        (format!("{} = 1", "a.".repeat(400_002)), "400000 tables"),
        (format!("a = {}", "[".repeat(10_000)), "80 deep"),
        (format!("{}a = 1", "a.".repeat(10_000)), "80 deep"),
        (format!("profiles.a = {{ radius = 1, policies = [{}] }}", nested(20)), "16 levels"),
        (format!("profiles.{}.radius = 1", "a".repeat(300)), "256 bytes"),
    ];
    for (text, limit) in files {
        let found = mistakes(&text);
        assert!(found[0].contains(limit), "{limit}: {found:?}");
    }
}

#[test]
fn the_search_for_mistakes_ends_and_says_so() {
    let found = mistakes(&format!("profiles.a = {{ radius = 1, allow = [{}] }}", "true, ".repeat(1000)));
    assert_eq!(found.len(), 51);
    assert!(found[50].contains("stopped at 50"));
}

#[test]
fn a_games_own_types_get_the_same_care() {
    #[derive(Debug, PartialEq, Deserialize)]
    enum Pace {
        Slow,
        Burst(u8),
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Wave {
        pace: Pace,
    }

    let text = "waves = [\n{ pace = 'SLOW' },\n{ pace = { Burst = 3 }, bos = 1 },\n]\nhero = 'arher'";
    let mut file = TomlFile::parse(text).unwrap();
    assert_eq!(file.read("waves"), Some(vec![Wave { pace: Pace::Slow }, Wave { pace: Pace::Burst(3) }]));
    assert_eq!((file.read::<u8>("lives"), file.contains("lives")), (None, false));
    let hero: String = file.read("hero").unwrap();
    file.report_unknown(&["hero"], "hero", &hero, ["archer", "knight"]);
    file.report(&["waves", "0", "absent"], "too easy");
    assert_eq!(
        file.finish().unwrap_err().to_string(),
        "line 2: waves.0.absent: too easy\n\
         line 3: waves.1.bos: unknown key `bos`; use one of `pace`\n\
         line 5: hero: unknown hero `arher`; did you mean `archer`?"
    );
}

#[test]
fn a_screen_box_refuses_surplus_numbers_through_plain_serde_too() {
    for key in ["centre", "half_size"] {
        let read = |list: &str| toml::from_str::<Policy>(&format!("kind = \"screen_box\"\n{key} = {list}"));
        assert!(read("[0.5, 0.25]").is_ok());
        let error = read("[0.5, 0.25, 1]").unwrap_err().to_string();
        assert!(error.contains("invalid length 3, expected a list of 2"), "{error}");
    }
}
