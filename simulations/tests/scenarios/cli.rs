//! The binary's outputs and exit statuses.

use std::io::Read;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::{in_crate, scratch_file};

fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_swarmlock"));
    command.args(args).current_dir(in_crate(""));
    command
}

/// The exit status, standard output and standard error.
pub(crate) fn swarmlock(args: &[&str]) -> (i32, String, String) {
    let output = command(args).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn the_built_in_battle_needs_no_file_and_prints_one_object() {
    let (status, out, _) =
        swarmlock(&["--units", "200", "--ticks", "60", "--threads", "2", "--json", "--verify"]);
    let report: Value = serde_json::from_str(&out).unwrap();
    assert_eq!(status, 0);
    assert_eq!(
        [&report["units"], &report["ticks"], &report["threads"], &report["mismatches"]],
        [200, 60, 2, 0]
    );
    assert!(report["agents_per_ms"].as_f64().unwrap() > 0.0 && report["casualties"].as_u64().unwrap() > 0);
    assert!(report["checksum"].is_string() && report["tick_ms"]["p99"].is_f64());
}

#[test]
fn the_trace_has_one_line_a_tick() {
    let file = scratch_file(
        "trace.toml",
        r#"ticks = 2
        units = [
          { name = "hero", team = 1, position = [0, 0], profile = "p", abilities = ["bolt"], health = 100, attributes = { mana = 50 } },
          { name = "guard", team = 1, position = [90, 0], profile = "p" },
          { name = "orc", team = 2, position = [1, 0], health = 5 },
        ]
        script = [
          { tick = 1, unit = "hero", cast = "bolt", target = "orc" },
          { tick = 2, unit = "hero", cast = "bolt", target = "orc" },
          { tick = 2, unit = "orc", position = [3, 0] },
          { tick = 2, unit = "guard", despawn = true },
        ]
        profiles.p.radius = 4
        [abilities.bolt]
        policies = [{ id = "reach", kind = "range", min = 2, max = 9 }]
        cost = { mana = 10 }
        effects = [{ on = "target", attribute = "health", add = -9 }]"#,
    );
    let (status, out, err) = swarmlock(&["run", file.to_str().unwrap(), "--trace"]);
    let lines: Vec<Value> = out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let expected = [
        json!({"tick": 1, "targets": {"hero": "orc", "guard": null}, "scores": {"hero": 0.75},
            "casts": [{"unit": "hero", "ability": "bolt", "target": "orc", "outcome": "policy_rejected",
                "policy_index": 0, "policy_id": "reach", "reason": "below_minimum_range", "distance": 1.0}],
            "attributes": {"hero": {"mana": 50.0, "health": 100.0}, "orc": {"health": 5.0}}}),
        json!({"tick": 2, "targets": {"hero": "orc"}, "scores": {"hero": 0.25},
            "casts": [{"unit": "hero", "ability": "bolt", "target": "orc", "outcome": "activated"}],
            "attributes": {"hero": {"mana": 40.0, "health": 100.0}, "orc": {"health": 0.0}}}),
    ];
    assert_eq!((status, err.as_str()), (0, ""));
    assert_eq!(lines, expected);
}

#[test]
fn a_broken_position_is_a_warning() {
    let (status, out, err) = swarmlock(&["run", "tests/cases/select-broken-positions.toml", "--json"]);
    assert_eq!(status, 0);
    assert!(serde_json::from_str::<Value>(&out).is_ok());
    assert!(err.contains("warning: ") && err.contains("`not_a_number` is skipped"), "{err}");
}

#[test]
fn a_failed_expectation_exits_with_1() {
    let text = "units = [{ name = 'a', position = [0, 0] }]\nexpect = [{ unit = 'a', target = 'a' }]";
    let file = scratch_file("fails.toml", text);
    let file = file.to_str().unwrap();
    for output in ["--json", "--trace"] {
        let (status, out, err) = swarmlock(&["run", file, output]);
        assert_eq!(status, 1);
        assert!(serde_json::from_str::<Value>(&out).is_ok() && err.contains("fails.toml:2: tick 1"), "{err}");
    }
    assert_eq!(swarmlock(&["check", file]).0, 0);
}

#[test]
fn bad_input_exits_with_2_and_prints_no_result() {
    let [typo, latin, huge] = [
        scratch_file("typo.toml", "\ntiks = 1"),
        scratch_file("latin.toml", b"\n\n# caf\xe9"),
        scratch_file("huge.toml", vec![b' '; 21 << 20]),
    ];
    let [typo, latin, huge] = [&typo, &latin, &huge].map(|path| path.to_str().unwrap());
    let commands: [(&[&str], &str); 10] = [
        (&["run", typo], "typo.toml:2: "),
        (&["check", "absent.toml", typo, "scenarios/battle.toml"], "typo.toml:2: "),
        (&["check", latin], "latin.toml:3: "),
        (&["check", huge], "limit of 16 MiB"),
        (&["run", "scenarios/battle.toml", "--map", huge], "limit of 20 MiB"),
        (&["run", "absent.toml"], "absent.toml: cannot be read"),
        (&["run", "scenarios/battle.toml", "--units", "99999999999"], "limit of 1000000"),
        (&["run", "scenarios/battle.toml", "--threads", "0"], "--threads"),
        (&["run", "scenarios/battle.toml", "--ticks", "0"], "--ticks"),
        (&["compare", "tests/cases/select-ties.toml"], "nothing to compare"),
    ];
    for (args, words) in commands {
        let (status, out, err) = swarmlock(args);
        assert!(status == 2 && out.is_empty() && err.contains(words), "{args:?}: {status} {err}");
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut command = command(&["run", "tests/cases/select-ties.toml", "--trace", "--ticks", "10000000"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn preventing_overkill_wastes_less_than_half() {
    let (status, out, _) =
        swarmlock(&["compare", "scenarios/overkill.toml", "--seeds", "1", "--units", "300", "--json"]);
    let sums: Value = serde_json::from_str(&out).unwrap();
    let [careful, eager] = ["1", "2"].map(|team| sums["teams"][team]["damage_wasted"].as_f64().unwrap());
    assert_eq!((status, &sums["battles"], &sums["teams"]["1"]["wins"]), (0, &json!(2), &json!(2)));
    assert!(careful > 0.0 && careful < eager / 2.0, "{out}");
}

#[test]
fn the_veto_harness_reports_no_violation() {
    let (status, out, _) = swarmlock(&["veto-stress", "--requests", "500", "--json"]);
    let report: Value = serde_json::from_str(&out).unwrap();
    assert_eq!((status, &report["requests"], &report["violations"]), (0, &json!(500), &json!(0)));
}
