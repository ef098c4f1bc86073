//! Ground that slopes, and the units that stand on it.

use swarmlock::Pose;
use swarmlock::glam::Vec3;
use swarmlock_sim::{Overrides, Scenario, Simulation};

use crate::battles::on_threads;
use crate::{corner_map_text, scratch_file, start};

const WAR: &str = r#"
    ticks = 150
    tick_seconds = 0.1
    profiles.p = { radius = 15, policies = [{ kind = "distance" }, { kind = "line_of_sight" }] }
    abilities.hit = { cooldown_seconds = 1, effects = [{ attribute = "health", add = -30 }] }
    units = [{ name = "keep", team = 2, position = [32, 20], on_ground = true, health = 900 }]
    armies = [
      { name = "red", team = 1, count = 60, position = [12, 20], speed = 4, health = 90, profile = "p", fire = "hit" },
      { name = "blue", team = 2, count = 60, position = [48, 20], facing = [-1, 0], speed = 4, health = 90, profile = "p", fire = "hit" },
    ]
    [map]
    size = [30, 20]
    cell_size = 2
    hills = [{ position = [30, 0], to = [30, 40], radius = 12, height = 5 }, { position = [14, 10], radius = 8, height = -2 }]
"#;

fn position(simulation: &Simulation, name: &str) -> Vec3 {
    simulation.world().get::<&Pose>(simulation.entity(name).unwrap()).unwrap().position
}

fn ground(simulation: &Simulation, place: [f32; 2]) -> f32 {
    simulation.targeting().sight_grid().unwrap().ground_height(place).unwrap()
}

fn assert_all_on_the_ground(simulation: &Simulation) {
    let up = simulation.targeting().up();
    for pose in simulation.world().query::<&Pose>().iter() {
        assert_eq!(up.height(pose.position), ground(simulation, up.ground(pose.position).into()));
    }
}

/// Terraces that are joined by ramps, with water on the first columns.
fn on_terraces(name: &str) -> Overrides {
    let heights = format!("{}{}{}", "2".repeat(34), "3".repeat(10), "4".repeat(17));
    let cells = format!("{}{}", "W".repeat(20), "g".repeat(41));
    let text = corner_map_text(&[heights.as_str(); 21], &[cells.as_str(); 21]);
    Overrides { map: Some(scratch_file(name, text)), ..Overrides::default() }
}

#[test]
fn armies_stay_on_the_ground_and_fight() {
    for (up, overrides) in
        [("z", Overrides::default()), ("y", Overrides::default()), ("z", on_terraces("fight.map"))]
    {
        let mut simulation = start(&format!("up = '{up}'\n{WAR}"), &overrides);
        while !simulation.is_finished() {
            assert_all_on_the_ground(&simulation);
            simulation.step();
        }
        let report = on_threads(3, simulation.scenario(), true);
        assert!(report.passed() && report.casualties > 40, "{report}");
        assert_eq!(report.checksum, simulation.report().checksum);
    }
}

#[test]
fn hills_add_up_and_patches_keep_or_level_them() {
    let text = "[map]
        size = [20, 20]
        origin = [-10, -10]
        tree_height = 3
        hills = [{ position = [0, 0], radius = 4, height = 16 }, { position = [0, -9], to = [0, 9], radius = 2, height = 1 }]
        patches = [{ from = [12, 10], cell = 'T' }, { from = [7, 10], ground = 5 }, { from = [7, 10], obstacle = 1 }]";
    let simulation = start(text, &Overrides::default());
    let places = [[0.0, 0.0], [0.0, 7.0], [2.0, 0.0], [4.0, 0.0], [-2.9, 0.1], [-2.1, 0.9]];
    assert_eq!(places.map(|place| ground(&simulation, place)), [17.0, 1.0, 9.0, 0.0, 5.0, 5.0]);
    assert!(ground(&simulation, [2.5, 0.0]) < 7.0, "the trees stand on the slope");
    assert_eq!(simulation.targeting().sight_grid().unwrap().heights(12, 10), Some((9.0, 3.0)));
}

#[test]
fn a_map_file_has_level_cells_and_ramps_and_its_levels_grow_with_its_cells() {
    let map = scratch_file("levels.map", corner_map_text(&["1353", "1353"], &["GgGO", "OOOO"]));
    let simulation = start("map.cell_size = 2", &Overrides { map: Some(map), ..Overrides::default() });
    assert_eq!([0.0, 1.9, 2.0, 3.0, 5.9].map(|x| ground(&simulation, [x, 1.0])), [-2.0, -2.0, 2.0, 4.0, 6.0]);
}

#[test]
fn a_unit_on_the_ground_goes_with_the_armies_and_the_script_keeps_it_there() {
    let swapped = start(WAR, &Overrides { swap_sides: true, ..Overrides::default() });
    assert_eq!(position(&swapped, "keep").truncate().to_array(), [28.0, 20.0]);
    let far = start(&WAR.replace("[32, 20]", "[-500, 20]"), &on_terraces("far.map"));
    assert_eq!(position(&far, "keep").x, 41.0, "the first dry cell");

    let text = format!("script = [{{ tick = 1, unit = 'keep', position = [30, 30, 2] }}]\n{WAR}");
    let mut simulation = start(&text, &Overrides::default());
    simulation.step();
    assert_eq!(position(&simulation, "keep").to_array(), [30.0, 30.0, 7.0]);
}

#[test]
fn units_see_over_a_swell_from_the_maps_eye_height() {
    for (key, target) in [("", "b"), ("eye_height = 0.9", "")] {
        let text = format!(
            "profiles.p = {{ radius = 30, policies = [{{ kind = 'line_of_sight' }}] }}
            units = [
              {{ name = 'a', team = 1, position = [1, 5], on_ground = true, profile = 'p' }},
              {{ name = 'b', team = 2, position = [19, 5], on_ground = true }},
            ]
            expect = [{{ unit = 'a', target = '{target}' }}]
            [map]
            size = [20, 10]
            hills = [{{ position = [10, 5], radius = 5, height = 1 }}]
            {key}"
        );
        let mut simulation = start(&text, &Overrides::default());
        simulation.run();
        assert!(simulation.report().passed(), "{key}");
    }
}

#[test]
fn a_directors_marchers_start_on_the_ground() {
    let text = "beats.every_seconds = 1
        targets = { speed = 2 }
        map = { size = [20, 20], hills = [{ position = [10, 10], radius = 20, height = 6 }] }
        [director]
        volume = { centre = [10, 10, 0], size = [16, 16, 0], area_size = 1 }
        target = { motion = 'game' }
        spawning = { count = 3 }";
    let mut simulation = start(text, &Overrides::default());
    simulation.step();
    assert!(!simulation.world().is_empty());
    assert_all_on_the_ground(&simulation);
}

#[test]
fn a_bad_hill_is_refused() {
    for (hill, message) in [
        ("position = [1, 1], radius = 0, height = 1", "map.hills.0.radius: 0 is not allowed"),
        ("position = [1, 1], radius = 2, height = nan", "map.hills.0.height: NaN is not allowed"),
        ("position = [1, 1], to = [inf, 1], radius = 2, height = 1", "map.hills.0.to: inf is not allowed"),
        ("position = [-9, 1], radius = 2, height = 1", "this reaches no corner of a cell"),
        ("position = [1, 1], radius = 2, height = 1, too = [2, 2]", "did you mean `to`?"),
    ] {
        let text = format!("map = {{ size = [4, 4], hills = [{{ {hill} }}] }}");
        let error = Scenario::from_text(&text, "m", &Overrides::default()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
