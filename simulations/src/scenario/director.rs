//! The tables `[director]`, `[beats]` and `[targets]`.
//!
//! The targets are the scenario's last army, which starts empty and grows. So they march, fire, hide in fog and
//! are counted as any army is.

use serde::{Deserialize, Deserializer, de};
use serde_json::Value;
use swarmlock::glam::Vec3;
use swarmlock::{Director, DirectorSettings, TomlFile};

use super::army::{Formation, MAX_UNITS};
use super::check::Check;
use super::player::given;
use super::traits::shared_keys;
use super::{Army, Scenario, Traits};

#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct Beats {
    pub every_seconds: Option<f64>,
    /// Units and armies.
    #[serde(default)]
    pub players: Vec<String>,
}

/// A script's beat, with its own numbers.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub(crate) struct Cue {
    pub spawn: Option<u32>,
    pub activate: Option<u32>,
    /// It holds from this beat on.
    #[serde(default, deserialize_with = "difficulty")]
    pub difficulty: Option<f32>,
}

fn difficulty<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f32>, D::Error> {
    let value = f32::deserialize(deserializer)?;
    if !(0.0..=1.0).contains(&value) {
        return Err(de::Error::custom(format_args!("{value} is not allowed; use a number from 0 to 1")));
    }
    Ok(Some(value))
}

shared_keys!(with_traits {
    struct Targets {
        name: Option<String>,
        #[serde(default)]
        speed: f32,
        #[serde(default)]
        flies: bool,
        vision: Option<f32>,
    }
});

/// A director before its first beat.
#[derive(Clone, Debug)]
pub(crate) struct Direction {
    pub director: Director,
    pub beats: Beats,
    /// Its settings as a tree of keys, since they have no getters.
    authored: Value,
}

impl Direction {
    /// Reports the settings' mistakes. The scenario's seed is added to the director's.
    pub fn new(settings: DirectorSettings, beats: Beats, seed: u64, file: &mut TomlFile<'_>) -> Option<Self> {
        let seed = serde_json::to_value(&settings).ok()?["seed"].as_u64()?.wrapping_add(seed);
        let director = Director::new(settings.seed(seed)).map_err(|error| file.include(error)).ok()?;
        Some(Self { authored: serde_json::to_value(director.settings()).ok()?, director, beats })
    }

    /// The same, with chance in place of the learner. `None` if there is no learner.
    pub fn without_learner(&self) -> Option<Self> {
        let mut authored = self.authored.clone();
        authored["learner"].take().as_object()?;
        let director = Director::new(DirectorSettings::deserialize(&authored).ok()?).ok()?;
        Some(Self { director, authored, beats: self.beats.clone() })
    }

    /// Of the largest volume.
    pub fn corners(&self) -> [Vec3; 2] {
        let [centre, size] = ["centre", "size"].map(|key| {
            Vec3::from(<[f32; 3]>::deserialize(&self.authored["volume"][key]).unwrap_or_default())
        });
        [centre - size / 2.0, centre + size / 2.0]
    }

    /// The most targets that there can be at once.
    pub fn capacity(&self) -> usize {
        let areas = self.director.area_counts().into_iter().map(u64::from).product();
        let room = if self.frees_vacated_areas() { u32::MAX.into() } else { areas };
        self.authored["spawning"]["max"].as_u64().unwrap_or(room).min(room) as usize
    }

    fn frees_vacated_areas(&self) -> bool {
        self.authored["free_vacated_areas"] == true
    }

    pub fn avoids_blocked_ground(&self) -> bool {
        self.authored["spawning"]["avoid_blocked_ground"] == true
    }

    fn team(&self) -> Option<i64> {
        self.authored["target"]["team"].as_i64()
    }

    pub(super) fn check(&self, scenario: &Scenario, check: &mut Check<'_, '_>) {
        check.inside("beats", |check| self.check_beats(scenario, check));
        if self.beats.every_seconds.is_none() && scenario.script.iter().all(|step| step.beat.is_none()) {
            check.warn(
                "director",
                "nothing gives the director a beat; add `beats.every_seconds`, or `beat` to the script",
            );
        }
        if scenario.overrides.map.is_some() {
            check.warn("director", "`--map` moves the armies, but not the director's volume");
        }
        check.inside("director", |check| {
            if !self.authored["ring"].is_null() && self.beats.players.is_empty() {
                check.report("ring", "there is nobody to spawn round; add `beats.players`");
            }
            if !self.authored["off_screen_margin"].is_null() {
                check.report("off_screen_margin", "a scenario has no cameras; use `ring.min` instead");
            }
            let is_unbounded = self.frees_vacated_areas() && self.authored["spawning"]["max"].is_null();
            if is_unbounded {
                check.report("free_vacated_areas", "nothing would limit the targets; set `spawning.max`");
            }
            check.inside("spawning", |check| {
                let spawning = &self.authored["spawning"];
                let wary = [
                    ("min_player_distance", spawning["min_player_distance"] != 0.0),
                    ("hidden_from_players", spawning["hidden_from_players"] == true),
                ];
                for key in given(wary).filter(|_| self.beats.players.is_empty()) {
                    check.report(key, "there is nobody to keep away from; add `beats.players`");
                }
                if self.capacity() > MAX_UNITS && !is_unbounded {
                    let problem = format!("there is room for {} targets at once", self.capacity());
                    check.refuse(format_args!("{problem}; set `max` within the limit of {MAX_UNITS}"));
                }
            });
        });
    }

    fn check_beats(&self, scenario: &Scenario, check: &mut Check<'_, '_>) {
        let tick = scenario.tick_length.as_secs_f64();
        check.between("every_seconds", self.beats.every_seconds, tick..=1e6);
        self.beats.players.iter().for_each(|name| _ = check.units("players", name));
    }
}

impl Targets {
    pub(super) fn plain() -> Self {
        Self { name: None, speed: 0.0, flies: false, vision: None, traits: Traits::default() }
    }

    pub(super) fn army(&self, direction: Option<&Direction>) -> Army {
        let team = self.traits.team.or(direction.and_then(Direction::team));
        Army {
            name: self.name.clone().unwrap_or_else(|| "targets".to_owned()),
            count: 0,
            keeps_count: false,
            formation: Formation::default(),
            spacing: None,
            aspect: None,
            inner_radius: None,
            speed: self.speed,
            flies: self.flies,
            vision: self.vision,
            traits: Traits { team, ..self.traits.clone() },
        }
    }

    pub(super) fn check(&self, direction: &Direction, check: &mut Check<'_, '_>) {
        let traits = &self.traits;
        traits.check_new(check);
        self.army(Some(direction)).check_movement(check);
        let directed = [
            ("position", traits.position.is_some(), "volume"),
            ("radius", traits.radius.is_some(), "target.radius"),
            ("half_size", traits.half_size.is_some(), "target.radius"),
            ("health", traits.health.is_some(), "target.health"),
            ("max_health", traits.max_health.is_some(), "target.health"),
            ("targetable", traits.targetable.is_some(), "target.targetable"),
            ("velocity", traits.velocity.is_some(), "target.speed"),
            ("team", traits.team.is_some() && direction.team().is_some(), "target.team"),
        ];
        for (key, _, setting) in directed.into_iter().filter(|(_, is_given, _)| *is_given) {
            check.report(key, format_args!("the director decides this; use `director.{setting}` alone"));
        }
        let target = &direction.authored["target"];
        if self.speed > 0.0 && (target["motion"] != "game" || target["speed"] != 0.0) {
            let remedy = "give `director.target` `motion = \"game\"` and no `speed`";
            check.report(
                "speed",
                format_args!("targets that march cannot be moved by the director too; {remedy}"),
            );
        }
    }
}
