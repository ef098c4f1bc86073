//! `swarmlock explain`, and `swarmlock view` as far as it goes without a display.

use serde_json::Value;

use crate::cli::swarmlock;
use crate::scratch_file;

const TABLE: &str = "tests/cases/select-weighted-table.toml";

fn json(args: &[&str]) -> Value {
    let (status, out, err) = swarmlock(&[&["explain", "--json"], args].concat());
    assert_eq!(status, 0, "{err}");
    serde_json::from_str(&out).unwrap()
}

#[test]
fn the_table_and_the_json_show_each_score_or_rejection() {
    let (status, out, _) = swarmlock(&["explain", TABLE, "hero"]);
    let lines: Vec<_> = out.lines().collect();
    assert_eq!((status, lines[0]), (0, "hero at tick 1"));
    let expected =
        [("* A", "0.73"), ("  B", "0.71"), ("  C", "0.49"), ("  D", "rejected by line of sight (veto)")];
    for (start, end) in expected {
        assert!(lines.iter().any(|line| line.starts_with(start) && line.contains(end)), "{out}");
    }

    let report = json(&[TABLE, "hero"]);
    let verdict = |line: &Value| match (line.get("score"), line.get("rejected_by")) {
        (Some(score), None) => format!("{} {:.2}", line["name"], score.as_f64().unwrap()),
        (None, Some(rule)) => format!("{} {rule}", line["name"]),
        _ => panic!("{line}"),
    };
    let verdicts: Vec<_> = report["candidates"].as_array().unwrap().iter().map(verdict).collect();
    assert_eq!(verdicts, [r#""A" 0.73"#, r#""B" 0.71"#, r#""C" 0.49"#, r#""D" "line_of_sight""#]);
    assert_eq!(report["target"], "A");
}

#[test]
fn a_tick_is_explained_as_its_update_left_it() {
    let targets = ["2", "3", "4"].map(|tick| json(&[TABLE, "hero", "--tick", tick])["target"].clone());
    assert_eq!(targets, ["B".into(), "C".into(), Value::Null]);

    let file = scratch_file(
        "explain-kill.toml",
        r#"units = [
          { name = "hero", team = 1, position = [0, 0], weapons = [{ name = "knife", profile = "short" }, { name = "bow", profile = "long", fire = "kill" }] },
          { name = "orc", team = 2, position = [3, 0], health = 5 },
        ]
        profiles = { short = { radius = 1 }, long = { radius = 9 } }
        abilities.kill.effects = [{ on = "target", attribute = "health", add = -9 }]"#,
    );
    let file = file.to_str().unwrap();
    assert_eq!(json(&[file, "hero"])["candidates"][0]["rejected_by"], "range");
    let bow = json(&[file, "hero", "--weapon", "bow"]);
    assert_eq!([&bow["target"], &bow["abilities"][0]["outcome"]], ["orc", "activated"]);
}

#[test]
fn names_stay_text_in_the_svg() {
    let file = scratch_file(
        "explain-names.toml",
        r#"units = [
          { name = "a&b", team = 1, position = [0, 0], profile = "p" },
          { name = "</text><script>\uffff", team = 2, position = [3, 0] },
          { name = "far", team = 2, position = [3e38, 0] },
          { name = "lost", team = 2, position = [nan, 0] },
        ]
        profiles.p.radius = 5"#,
    );
    let out = file.with_extension("svg");
    json(&[file.to_str().unwrap(), "a&b", "--svg", out.to_str().unwrap()]);
    let svg = std::fs::read_to_string(out).unwrap();
    assert!(
        svg.contains(">&lt;/text&gt;&lt;script&gt;\u{fffd}</text>") && svg.contains(">a&amp;b</text>"),
        "{svg}"
    );
    assert!(svg.contains(r#"class="targets""#) && svg.contains(r#"class="ranges""#));
    assert!(!["<script", "NaN", "inf", "\u{ffff}"].iter().any(|wrong| svg.contains(wrong)));
}

#[test]
fn bad_requests_are_refused_with_a_remedy() {
    let copy = scratch_file("explain-copy.toml", std::fs::read(crate::in_crate(TABLE)).unwrap());
    let copy = copy.to_str().unwrap();
    let cases: [(&[&str], &str); 8] = [
        (&[TABLE, "heor"], "use one of `hero`"),
        (&["scenarios/battle.toml", "red", "--units", "10"], "`red#1` to `red#5`"),
        (&[TABLE, "A"], "give it a `profile`"),
        (&[TABLE, "A", "--tick", "2"], "gone by tick 2"),
        (&[TABLE, "hero", "--tick", "5"], "--ticks 5"),
        (&[TABLE, "hero", "--weapon", "1"], "no weapon `1`"),
        (&[TABLE, "hero", "--svg", "no/such/folder.svg"], "cannot be written"),
        (&[copy, "hero", "--svg", copy], "the scenario itself"),
    ];
    for (args, remedy) in cases {
        let (status, out, err) = swarmlock(&[&["explain"], args].concat());
        assert!(status == 2 && out.is_empty() && err.contains(remedy), "{args:?}: {err}");
    }
}

#[test]
fn view_says_why_it_opens_no_window() {
    let (status, _, err) = swarmlock(&["view", "missing.toml"]);
    let reason = if cfg!(feature = "viewer") { "cannot be read" } else { "--features viewer" };
    assert!(status == 2 && err.contains(reason), "{err}");
}
