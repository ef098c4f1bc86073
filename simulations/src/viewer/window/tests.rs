//! What the window does, without a window.

use std::path::PathBuf;
use std::time::Duration;

use eframe::egui::{Rect, pos2};
use swarmlock::glam::Vec2;
use swarmlock::{AutoFire, Health, ProfileId, Selector, Targeting, Up};

use super::field::Field;
use super::pilot::{Pilot, pose_of};
use super::session::{Notice, Session};
use super::source::Source;
use crate::Overrides;

const SCENE: &str = r#"
units = [
  { name = "hero", team = 1, position = [0, 0], profile = "p", fire = "bolt" },
  { name = "near", team = 2, position = [4, 0], health = 100 },
  { name = "hurt", team = 2, position = [6, 3], health = 40, max_health = 100 },
]
map = { origin = [-1, -3], rows = ["@@"] }
abilities.bolt.effects = [{ on = "target", attribute = "health", add = -1 }]
[profiles.p]
radius = 10
policies = [{ kind = "distance" }, { kind = "health", weight = 0 }]
"#;

/// A scenario file that is removed with the value.
struct File(PathBuf);

impl File {
    /// With the hero selected.
    fn open(name: &str, text: &str) -> (Self, Session) {
        let file = Self(std::env::temp_dir().join(format!("swarmlock-{}-{name}.toml", std::process::id())));
        file.save(text);
        let (source, scenario) = Source::open(Some(&file.0), &Overrides::default()).unwrap();
        let mut session = Session::new(source, scenario);
        session.select(session.simulation.entity("hero"));
        (file, session)
    }

    fn save(&self, text: &str) {
        std::fs::write(&self.0, text).unwrap();
    }
}

impl Drop for File {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.0);
    }
}

fn target(session: &mut Session) -> String {
    let table = session.explanation().unwrap();
    table.strip_prefix("target: ").and_then(|rest| rest.split(',').next()).unwrap().to_owned()
}

fn pilot(session: &mut Session) -> &mut Pilot {
    session.pilot.as_mut().unwrap()
}

#[test]
fn time_passes_unless_it_is_paused() {
    let (_file, mut session) = File::open("time", SCENE);
    session.pass_time(Duration::from_millis(60));
    assert_eq!(session.simulation.tick(), 1);
    session.is_paused = false;
    [30, 30].into_iter().for_each(|time| session.pass_time(Duration::from_millis(time)));
    assert_eq!((session.simulation.tick(), session.update_times.len()), (2, 2));
}

#[test]
fn a_weight_acts_at_once_and_is_copied_out_as_toml() {
    let (_file, mut session) = File::open("weight", SCENE);
    assert_eq!(target(&mut session), "near");
    session.set_weight(1, 2.3);
    assert_eq!((target(&mut session).as_str(), session.simulation.tick()), ("hurt", 1));

    let (toml, mut other) = (session.profile_toml().unwrap(), Targeting::new(Up::Z));
    other.load_toml(&toml).unwrap();
    assert_eq!(other.profile(ProfileId::of("p")), session.profile().map(|(_, profile)| profile));
    assert!(toml.contains("weight = 2.3\n"), "{toml}");

    session.set_weight(1, -1.0);
    assert!(matches!(session.notice, Some(Notice::Refused(_))) && target(&mut session) == "hurt");
}

#[test]
fn saving_swaps_the_rules_or_restarts_and_a_broken_file_changes_nothing() {
    let (file, mut session) = File::open("reload", SCENE);
    session.step();
    let mut after_saving = |text: &str| {
        file.save(text);
        session.reload_if_saved();
        (target(&mut session), session.simulation.tick(), session.notice.take())
    };
    let (picked, tick, notice) = after_saving(&SCENE.replace("weight = 0", "weight = 5.0"));
    assert!(picked == "hurt" && tick == 2 && matches!(notice, Some(Notice::Done(_))));
    let (picked, tick, notice) = after_saving(&SCENE.replace("radius = 10", "radius = -10"));
    assert!(
        picked == "hurt"
            && tick == 2
            && matches!(notice, Some(Notice::Refused(text)) if text.contains(":10:"))
    );
    assert_eq!(after_saving(""), ("hurt".to_owned(), 2, None));
    let (picked, tick, _) = after_saving(&SCENE.replace("near", "renamed"));
    assert_eq!((picked.as_str(), tick), ("renamed", 1));
}

#[test]
fn a_player_locks_flicks_to_its_right_and_casts_on_either_ground() {
    for up in ["y", "z"] {
        let (_file, mut session) = File::open(up, &format!("up = \"{up}\"{SCENE}"));
        let [hero, hurt] = ["hero", "hurt"].map(|name| session.simulation.entity(name).unwrap());
        session.toggle_pilot();
        session.pilot.as_ref().unwrap().press_lock(&mut session.simulation);
        session.step();
        assert_eq!(pilot(&mut session).news, "locked near");
        pilot(&mut session).flick = 1.0;
        session.step();
        assert_eq!(pilot(&mut session).news, "flicked from near to hurt");
        session.pilot.as_mut().unwrap().cast(&mut session.simulation, 0);
        session.step();
        assert_eq!(session.simulation.world().get::<&Health>(hurt).unwrap().current, 39.0);

        session.toggle_pilot();
        session.step();
        let world = session.simulation.world();
        assert!(world.satisfies::<&AutoFire>(hero));
        assert_eq!(world.get::<&Selector>(hero).unwrap().target(), session.simulation.entity("near"));
    }
}

#[test]
fn a_player_walks_up_to_a_wall_and_aims_a_profile_that_is_on_demand() {
    let scene =
        SCENE.replace(r#"{ kind = "distance" }"#, r#"{ kind = "aim_direction" }"#) + "on_demand = true";
    let scene = scene.replace(r#"fire = "bolt""#, "stick = [-1, 0]");
    let (_file, mut session) = File::open("walk", &scene);
    session.toggle_pilot();
    for (name, place) in [("hurt", [6.0, 3.0]), ("near", [4.0, 0.0])] {
        pilot(&mut session).aim = Some(place.into());
        session.step();
        assert_eq!(target(&mut session), name);
    }
    pilot(&mut session).walk = Vec2::NEG_Y;
    (0..20).for_each(|_| session.step());
    let position = pose_of(&session.simulation, session.selected().unwrap().0).unwrap().position;
    assert!((-2.0..-1.5).contains(&position.y), "{position}");
}

#[test]
fn a_click_finds_the_unit_under_it_after_zooming() {
    let ((_file, session), mut field) = (File::open("click", SCENE), Field::new());
    field.frame(Rect::from_min_max(pos2(0.0, 20.0), pos2(800.0, 600.0)), &session, 0.0);
    let lens = field.lens.as_mut().unwrap();
    let point = lens.to_screen(Vec2::new(6.0, 3.0));
    lens.zoom(point, 3.0);
    assert_eq!(field.unit_at(&session.simulation, point), session.simulation.entity("hurt"));
    assert_eq!(field.unit_at(&session.simulation, pos2(5.0, 25.0)), None);
}

#[test]
fn high_ground_is_lighter_and_a_level_map_keeps_its_colours() {
    let picture = |hills: &str| {
        let text = format!("map = {{ size = [40, 20], hills = [{hills}] }}");
        let map = crate::Scenario::from_text(&text, "m", &Overrides::default()).unwrap().map.unwrap();
        super::shading::picture(&map.terrain, Some(&map.sight))
    };
    let (level, hilly) = (picture(""), picture("{ position = [20, 10], radius = 8, height = 3 }"));
    let plain = super::field::color32(crate::explain::picture::cell_color(crate::Cell::Ground));
    assert!(level.size == [40, 20] && level.pixels.iter().all(|color| *color == plain));
    let [foot, lit, summit, shaded] = [2, 16, 20, 24].map(|column| hilly[(4 * column, 40)]);
    assert!(foot == plain && summit.g() > foot.g() + 40 && lit.g() > shaded.g() + 20);
}
