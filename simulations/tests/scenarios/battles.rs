//! Armies: formations, marching, fog and shots.

use swarmlock::glam::Vec2;
use swarmlock::{Pose, Selector, Up};
use swarmlock_sim::{Overrides, Report, Scenario, Simulation};

use crate::{files_in, in_crate, map_text, scratch_file, start};

const RULES: &str = r#"
    profiles.p = { radius = 3, policies = [{ kind = "line_of_sight" }] }
    abilities.hit = { cooldown_seconds = 1, effects = [{ attribute = "health", add = -30 }] }
"#;

pub fn on_threads(threads: usize, scenario: &Scenario, verify: bool) -> Report {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
        let mut simulation = Simulation::new(scenario.clone());
        simulation.set_verify(verify);
        simulation.run();
        simulation.report()
    })
}

fn place(simulation: &Simulation, name: &str) -> Vec2 {
    let pose = simulation.world().get::<&Pose>(simulation.entity(name).unwrap()).unwrap();
    simulation.targeting().up().ground(pose.position)
}

fn places(simulation: &Simulation) -> Vec<Vec2> {
    let up: Up = simulation.targeting().up();
    simulation.world().query::<&Pose>().iter().map(|pose| up.ground(pose.position)).collect()
}

fn single_units(scenario: &str) -> usize {
    scenario.parse::<toml::Table>().unwrap().get("units").map_or(0, |units| units.as_array().unwrap().len())
}

#[test]
fn every_shipped_scenario_equals_brute_force_and_its_armies_fight() {
    for file in files_in("scenarios") {
        let text = std::fs::read_to_string(&file).unwrap();
        let (has_armies, single_units) = (text.contains("[[armies]]"), single_units(&text));
        let overrides = Overrides { units: has_armies.then_some(400), ..Overrides::default() };
        let report = on_threads(1, &Scenario::load(&file, &overrides).unwrap(), true);
        let is_fought = report.units == 400 + single_units && report.casualties > 0;
        assert!(report.passed() && (is_fought || !has_armies), "{file:?}\n{report}");
    }
}

#[test]
fn any_thread_count_gives_one_checksum_and_another_seed_another() {
    // Enough units for the library and the march to share out their work.
    let overrides = Overrides { units: Some(9000), ticks: Some(12), ..Overrides::default() };
    for name in ["battle", "combined-arms", "hill-war"] {
        let load =
            |overrides| Scenario::load(in_crate(&format!("scenarios/{name}.toml")), overrides).unwrap();
        let scenario = load(&overrides);
        let [one, two, seven] = [1, 2, 7].map(|threads| on_threads(threads, &scenario, false).checksum);
        assert!(one == two && one == seven, "{name}");
        assert_ne!(
            one,
            on_threads(2, &load(&Overrides { seed: Some(5), ..overrides.clone() }), false).checksum
        );
    }
}

#[test]
fn an_army_marches_round_walls_and_water_to_its_foe() {
    for up in ["y", "z"] {
        let text = format!(
            r#"up = "{up}"
            ticks = 400
            map.rows = ["....@.......", "....@..WWWW.", "....@..W....", "....@..W....", ".......W...."]
            units = [{{ name = "idol", team = 2, position = [9.5, 4.5], health = 90 }}]
            armies = [{{ name = "red", team = 1, count = 3, position = [1, 1], speed = 3, profile = "p", fire = "hit" }}]
            {RULES}"#
        );
        let mut simulation = start(&text, &Overrides::default());
        while !simulation.is_finished() {
            simulation.step();
            let terrain = simulation.terrain().unwrap();
            assert!(places(&simulation).iter().all(|place| terrain.cell_at(*place).unwrap().is_walkable()));
        }
        assert_eq!(simulation.trace().attributes["idol"]["health"], 0.0, "{:?}", places(&simulation));
    }
}

#[test]
fn a_wall_stops_walkers_until_it_is_breached_and_fliers_not_at_all() {
    let text = r#"ticks = 200
        map.rows = ["...@........", "...@........"]
        units = [{ name = "idol", team = 2, position = [11.5, 0.5] }]
        armies = [
          { name = "foot", team = 1, count = 1, position = [1, 1], speed = 100 },
          { name = "wing", team = 1, count = 1, position = [1, 1], speed = 3, flies = true },
          { name = "dog", team = 1, count = 1, position = [5, 1], speed = 3, profile = "p", leash = { post = [5, 1], length = 2 } },
        ]
        script = [{ tick = 100, patch = { from = [3, 1], cell = "." } }]"#;
    let mut simulation = start(&format!("{text}{RULES}"), &Overrides::default());
    (0..99).for_each(|_| simulation.step());
    assert!(place(&simulation, "foot#1").x < 3.0 && place(&simulation, "wing#1").x > 9.0);
    simulation.run();
    assert!(place(&simulation, "foot#1").x > 6.0);
    assert!((6.0..=7.0).contains(&place(&simulation, "dog#1").x));
}

#[test]
fn armies_of_any_size_stand_on_the_connected_ground_of_another_map() {
    let rows = ["..@@@@@@@@", "..@.......", "@@@..TT...", "WW.......W"];
    let map = scratch_file("pocket.map", map_text(&rows));
    for units in [2, 7, 3000] {
        let overrides = Overrides { map: Some(map.clone()), units: Some(units), ..Overrides::default() };
        let simulation = Simulation::new(Scenario::built_in(&overrides).unwrap());
        let (terrain, places) = (simulation.terrain().unwrap(), places(&simulation));
        assert_eq!(places.len(), units);
        for place in places {
            assert!(terrain.cell_at(place).unwrap().is_walkable() && place.x >= 2.0 * terrain.cell_size());
        }
    }
}

#[test]
fn an_army_in_a_corridor_spreads_along_it_and_no_two_share_a_point() {
    let deployed = |count: usize| {
        let text = format!(
            "map.rows = ['{}']\narmies = [{{ name = 'file', count = {count}, position = [3.5, 0.5] }}]",
            ".".repeat(400)
        );
        places(&start(&text, &Overrides::default()))
    };
    let most_within = |places: &[Vec2], reach: f32| {
        places.iter().map(|a| places.iter().filter(|b| a.distance(**b) <= reach).count()).max().unwrap()
    };
    assert!(most_within(&deployed(200), 0.5) <= 3);
    assert_eq!(most_within(&deployed(1000), 0.0), 1);
}

#[test]
fn mirrored_duellists_both_fire_and_overkill_is_counted() {
    let army = |name, x| {
        format!(
            "{{ name = '{name}', count = 1, position = [{x}, 0], spacing = 0.1, health = 20, profile = 'p', fire = 'hit' }}"
        )
    };
    let text = format!("ticks = 2\narmies = [{}, {}]{RULES}", army("a", 0), army("b", 2));
    let mut simulation = start(&text, &Overrides::default());
    simulation.run();
    let report = simulation.report();
    assert_eq!((report.casualties, simulation.world().len()), (2, 0));
    for army in report.armies {
        assert_eq!((army.shots, army.damage_dealt, army.damage_wasted), (1, 20.0, 10.0));
    }
    assert_eq!(simulation.name(simulation.entity("b#1").unwrap()).as_deref(), Some("b#1"));
}

#[test]
fn swapping_sides_turns_the_armies_round() {
    let text = "armies = [{ name = 'a', count = 1, position = [0, 0] }, { name = 'b', count = 1, position = [20, 10] }]";
    let simulation = start(text, &Overrides { swap_sides: true, ..Overrides::default() });
    assert!(place(&simulation, "a#1").distance(Vec2::new(20.0, 10.0)) < 1.0);
    assert!(place(&simulation, "b#1").length() < 1.0);
    let key = |name| simulation.world().get::<&swarmlock::Key>(simulation.entity(name).unwrap()).unwrap().0;
    assert_eq!([key("a#1"), key("b#1")], [1, 0]);
}

#[test]
fn a_gun_fires_beyond_its_vision_only_with_an_allied_spotter() {
    let text = r#"ticks = 2
        profiles.far.radius = 100
        diplomacy = [{ teams = [1, 3], relation = "friendly" }]
        armies = [
          { name = "gun", team = 1, count = 1, position = [0, 0], vision = 10, profile = "far" },
          { name = "spotter", team = 3, count = 1, position = [0, 5], vision = 10 },
          { name = "foe", team = 2, count = 1, position = [50, 0], profile = "far" },
        ]
        script = [{ tick = 2, unit = "spotter", position = [45, 0] }]"#;
    let mut simulation = start(text, &Overrides::default());
    let target = |simulation: &Simulation, name| {
        let target = simulation.world().get::<&Selector>(simulation.entity(name).unwrap()).unwrap().target();
        target.and_then(|target| simulation.name(target))
    };
    simulation.step();
    assert_eq!(target(&simulation, "gun#1"), None);
    assert!(target(&simulation, "foe#1").is_some(), "a team with no `vision` sees everything");
    simulation.step();
    assert_eq!(target(&simulation, "gun#1").as_deref(), Some("foe#1"));
}
