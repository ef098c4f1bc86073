//! The files in `tests/cases`, each of which states its own expectations.

use swarmlock_sim::{Overrides, Scenario, Simulation, Trace};

use crate::{files_in, in_crate, scratch_file, start};

#[test]
fn every_case_meets_its_expectations_and_equals_brute_force() {
    let mut failures = Vec::new();
    for file in files_in("tests/cases") {
        let scenario = Scenario::load(&file, &Overrides::default()).unwrap_or_else(|error| panic!("{error}"));
        let mut simulation = Simulation::new(scenario);
        simulation.set_verify(true);
        simulation.run();
        let report = simulation.report();
        assert!(report.expectations > 0 && report.mismatches == Some(0), "{file:?}: {report}");
        failures.extend(simulation.failures().iter().map(ToString::to_string));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn each_kind_of_expectation_can_fail() {
    let wrong = [
        ("target = ''", "expected target none, found `b`"),
        ("target = 'a'", "expected target `a`, found `b`"),
        ("score = 0.51", "expected score 0.51, found 0.5"),
        ("can_hit = false", "expected can_hit false, found true"),
        ("outcomes = ['Activated']", "expected outcomes [activated], found []"),
        ("attributes = { health = 9.99 }", "expected health 9.99, found 10"),
        ("attributes = { mana = 0 }", "expected mana 0, found none"),
    ];
    for (expectation, message) in wrong {
        let text = format!(
            "profiles.p.radius = 10\n\
             units = [{{ name = 'a', position = [0, 0], profile = 'p', health = 10 }}, {{ name = 'b', position = [5, 0] }}]\n\
             expect = [{{ unit = 'a', {expectation} }}]"
        );
        let mut simulation = start(&text, &Overrides::default());
        simulation.run();
        assert!(!simulation.report().passed());
        assert_eq!(simulation.failures()[0].to_string(), format!("test.toml:3: tick 1, `a`: {message}"));
    }
}

#[test]
fn a_scenario_reads_the_same_however_it_was_saved() {
    let clean = std::fs::read_to_string(in_crate("tests/cases/select-weighted-table.toml")).unwrap();
    let clean = clean.replace("hero", "héros 勇者");
    let traces = |bytes: Vec<u8>| -> Vec<Trace> {
        let scenario = Scenario::load(scratch_file("saved.toml", bytes), &Overrides::default()).unwrap();
        let mut simulation = Simulation::new(scenario);
        let step = |_| {
            simulation.step();
            simulation.trace()
        };
        (0..4).map(step).collect()
    };
    let expected = traces(clean.clone().into());
    assert_eq!(expected[0].targets["héros 勇者"].as_deref(), Some("A"));
    let marked = format!("\u{feff}{}\r\n\r\n", clean.replace('\n', "\r\n"));
    let forms = [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
        format!("up = 'Z'\n{}", clean.replace("view_angle", "View_Angle").replace("= 20", "= 20.0")).into(),
    ];
    forms.into_iter().for_each(|form| assert_eq!(traces(form), expected));
}
