//! A director's beats and targets.

use serde_json::{Value, json};
use swarmlock::Pose;
use swarmlock::glam::Vec3;
use swarmlock_sim::{Overrides, Scenario};

use crate::battles::on_threads;
use crate::cli::swarmlock;
use crate::mistakes::assert_refused;
use crate::{in_crate, start};

const FLOOR: &str = "director.volume = { centre = [0, 0, 0], size = [9, 9, 0], area_size = 1 }\n";
const TIMER: &str = "beats.every_seconds = 1\n";

#[test]
fn the_learner_sends_more_targets_to_the_weak_side_than_chance_does() {
    let (status, out, err) = swarmlock(&[
        "compare",
        "scenarios/aim-trainer.toml",
        "--learner",
        "--seeds",
        "3",
        "--threads",
        "1",
        "--json",
    ]);
    assert_eq!(status, 0, "{err}");
    let lessons: Value = serde_json::from_str(&out).unwrap();
    let shares = |key: &str| serde_json::from_value::<[f64; 3]>(lessons[key].clone()).unwrap();
    assert!(shares("chance").iter().all(|share| (0.42..0.58).contains(share)), "{out}");
    assert!(shares("learner").iter().all(|share| *share > 0.65), "{out}");
    assert_ne!(shares("chance")[0], shares("chance")[1]);

    let (status, _, err) = swarmlock(&["compare", "scenarios/waves.toml", "--learner"]);
    assert!(status == 2 && err.contains("with a `learner`"), "{err}");
}

#[test]
fn waves_march_on_the_defenders_alike_on_any_threads() {
    let overrides = Overrides { ticks: Some(200), ..Overrides::default() };
    let scenario = Scenario::load(in_crate("scenarios/waves.toml"), &overrides).unwrap();
    let [one, seven] = [1, 7].map(|threads| on_threads(threads, &scenario, false));
    assert_eq!(one.checksum, seven.checksum);
    let (director, zombies) = (one.director.unwrap(), one.armies.last().unwrap());
    assert_eq!((director.beats, director.spawned), (22, 400));
    assert!(zombies.units == 400 && zombies.survivors < 300 && director.hits > 100, "{one}");
}

#[test]
fn the_trace_names_the_directors_targets() {
    let text = format!("{FLOOR}{TIMER}script = [{{ tick = 1, unit = 'targets#1', health = 0 }}]");
    let mut simulation = start(&text, &Overrides::default());
    simulation.step();
    let first = ["targets#1"];
    let line = json!({ "spawned": first, "activated": first, "destroyed": first, "streak": 1 });
    assert_eq!(serde_json::to_value(simulation.trace()).unwrap()["director"], line);
}

#[test]
fn walkers_spawn_only_on_ground_that_leads_to_somebody() {
    // Four cells of mainland, two of water, a wall, a room of two, and one area off the map.
    let spawned = |extra: &str| {
        let text = format!(
            "ticks = 2
            map.rows = ['....WW@..']
            beats.every_seconds = 0.05
            director.volume = {{ centre = [5, 0.5, 0], size = [10, 1, 0], area_size = 1, spread = 'grid' }}
            director.target = {{ radius = 0.3, motion = 'game' }}
            director.spawning.count = 10
            director.spawning.without_activation = true
            {extra}"
        );
        let mut simulation = start(&text, &Overrides::default());
        simulation.run();
        simulation.report().director.unwrap().spawned
    };
    const WALKS: &str = "targets.speed = 0.001";
    assert_eq!(spawned(WALKS), 4);
    assert_eq!(spawned(""), 5);
    assert_eq!(spawned(&format!("{WALKS}\nunits = [{{ name = 'hermit', position = [8.5, 0.5] }}]")), 6);
    let bridge = "script = [{ tick = 1, patch = { from = [4, 0], to = [6, 0], cell = '.' } }]";
    assert_eq!(spawned(&format!("{WALKS}\n{bridge}")), 9);
    assert_eq!(spawned(&format!("{WALKS}\ntargets.flies = true")), 9);
    assert_eq!(spawned(&format!("{WALKS}\ndirector.spawning.avoid_blocked_ground = false")), 10);
}

#[test]
fn naming_a_target_too_early_is_told() {
    let text = format!(
        "{FLOOR}{TIMER}script = [{{ tick = 1, unit = 'targets#2', health = 0 }}]
        expect = [{{ unit = 'targets#2', target = '' }}]"
    );
    let mut simulation = start(&text, &Overrides::default());
    simulation.run();
    assert!(
        simulation.warnings()[0]
            .to_string()
            .starts_with("test.toml:3: tick 1: the director has yet to spawn")
    );
    assert!(simulation.failures()[0].to_string().ends_with("the director has yet to spawn it"));
}

#[test]
fn a_director_without_beats_gets_a_warning() {
    let scenario = Scenario::from_text(FLOOR, "s.toml", &Overrides::default()).unwrap();
    assert!(scenario.warnings()[0].to_string().starts_with("s.toml:1: nothing gives the director a beat"));
}

#[test]
fn mistakes_in_the_directors_tables() {
    let lines = [
        ("director.spawning.cuont = 2", "did you mean `count`?"),
        ("director.target.radius = -1", "-1 is not allowed"),
        ("director.spawning.min_player_distance = 5", "add `beats.players`"),
        ("beats.every_seconds = 0.01", "from 0.05"),
        ("beats.players = ['nobody']", "unknown unit `nobody`"),
        ("targets.health = 5", "`director.target.health`"),
        ("director.target.team = 1\ntargets.team = 2", "`director.target.team`"),
        ("targets.speed = 5", "`motion = \"game\"`"),
        ("targets.profile = 'naer'", "did you mean `near`?"),
        ("targets.count = 5", "unknown key `count`"),
        ("units = [{ name = 'imp', position = [0, 0] }]\ntargets.name = 'imp'", "duplicate name"),
        (
            "units = [{ name = 'a', position = [0, 0], profile = 'near', order = 'targets#1' }]",
            "in the script",
        ),
        ("script = [{ tick = 1, unit = 'targets#0', health = 1 }]", "`targets#1` and on"),
    ];
    lines.into_iter().for_each(|(line, words)| assert_refused(&format!("{FLOOR}{line}"), words));
    assert_refused(&FLOOR.replace("9, 9", "2000, 2000"), "limit of 1000000");
    for line in [TIMER, "targets.team = 1", "script = [{ tick = 1, beat = {} }]"] {
        assert_refused(line, "add a `[director]`");
    }
}

#[test]
fn a_ring_horde_follows_a_marching_army() {
    let text = "
        ticks = 100
        tick_seconds = 0.1
        beats = { every_seconds = 0.1, players = ['heroes'] }
        targets = { team = 1 }
        script = [{ tick = 100, beat = { difficulty = 0.75 } }]
        units = [{ name = 'goal', team = 2, position = [200, 0] }]
        armies = [{ name = 'heroes', team = 1, count = 1, position = [0, 0], speed = 10 }]
        [director]
        volume = { centre = [0, 0, 0], size = [500, 500, 0], area_size = 1 }
        ring = { min = 5, max = 8 }
        free_vacated_areas = true
        difficulty_seconds = { full = 300 }
        spawning = { count = 5, max = 900 }
    ";
    let mut simulation = start(text, &Overrides::default());
    let mut hero = Vec3::ZERO;
    for tick in 1..=100 {
        simulation.step();
        let place =
            |name: &str| simulation.world().get::<&Pose>(simulation.entity(name).unwrap()).unwrap().position;
        hero = place("heroes#1");
        let distance = place(&format!("targets#{}", 5 * tick)).distance(hero);
        assert!((4.99..8.01).contains(&distance), "tick {tick}: {distance}");
    }
    assert!(hero.x > 80.0);
    assert_eq!(simulation.director().unwrap().difficulty(), 0.75);
}

#[test]
fn horde_keys_that_cannot_work_are_refused() {
    let ring = "director.ring = { max = 4 }\n";
    assert_refused(&format!("{FLOOR}{TIMER}{ring}"), "nobody to spawn round");
    let hero = "units = [{ name = 'hero', position = [0, 0] }]\nbeats.players = ['hero']\n";
    assert_refused(&format!("{FLOOR}{TIMER}{hero}{ring}director.off_screen_margin = 1"), "no cameras");
    assert_refused(&format!("{FLOOR}{TIMER}director.free_vacated_areas = true"), "set `spawning.max`");
    assert_refused(&format!("{FLOOR}script = [{{ tick = 1, beat.difficulty = 2 }}]"), "from 0 to 1");
}
