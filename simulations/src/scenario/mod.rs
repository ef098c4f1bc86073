//! A scenario file, read and checked.

mod army;
mod check;
mod director;
mod expectation;
mod hill;
mod load;
mod map;
mod names;
mod player;
mod point;
mod query;
mod script;
mod timetable;
mod traits;
mod weapon;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use swarmlock::{Relation, Rules, TomlFile, Up};

pub(crate) use self::army::{Army, Formation};
pub(crate) use self::director::{Cue, Direction};
pub(crate) use self::expectation::Expectation;
pub(crate) use self::map::{Map, Patch};
pub(crate) use self::names::Names;
pub(crate) use self::player::{Accuracy, EventKind, Rig};
pub(crate) use self::point::Point;
pub(crate) use self::script::Step;
use self::timetable::Timetable;
pub(crate) use self::traits::Traits;
use self::traits::shared_keys;
pub(crate) use self::weapon::override_ranges;
use crate::input::{InputError, Message, read_text};

/// What the command line may change in a scenario.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Overrides {
    /// Runs this many ticks
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(load::MAX_TICKS)))]
    pub ticks: Option<u32>,
    /// Scales the armies to N units in all
    #[arg(long, value_name = "N")]
    pub units: Option<usize>,
    /// Fights on this Moving AI map, with the armies placed on its open ground
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,
    /// Varies the groves, and where each unit stands in its formation
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Turns the armies half round the middle of the field, and reverses the order of their keys
    #[arg(long)]
    pub swap_sides: bool,
}

shared_keys!(with_traits {
    struct Unit {
        name: String,
        key: Option<u64>,
        #[serde(default)]
        on_ground: bool,
    }
});

#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct Treaty {
    pub teams: [u8; 2],
    pub relation: Relation,
}

/// A scenario that has passed every check. Give it to [`Simulation::new`](crate::Simulation::new).
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(crate) path: PathBuf,
    pub(crate) overrides: Overrides,
    pub(crate) ticks: u32,
    pub(crate) tick_length: Duration,
    pub(crate) up: Up,
    pub(crate) seed: u64,
    pub(crate) search_budget: Option<usize>,
    pub(crate) diplomacy: Vec<Treaty>,
    pub(crate) flight_seconds: BTreeMap<String, f64>,
    pub(crate) rules: Rules,
    pub(crate) map: Option<Map>,
    pub(crate) units: Vec<Unit>,
    /// With a director, the last is its targets.
    pub(crate) armies: Vec<Army>,
    pub(crate) direction: Option<Direction>,
    pub(crate) names: Names,
    /// The profiles that have an engagement.
    engaging: BTreeSet<String>,
    /// In the order of the file.
    pub(crate) script: Vec<Step>,
    pub(crate) script_lines: Vec<Option<usize>>,
    timetable: Timetable,
    /// By tick, and within a tick in the order of the file, each with its line.
    pub(crate) expectations: Vec<(Expectation, Option<usize>)>,
    warnings: Vec<Message>,
}

impl Scenario {
    /// Reads a scenario file and the map that it names.
    pub fn load(path: impl AsRef<Path>, overrides: &Overrides) -> Result<Self, InputError> {
        Self::from_text(&read_text(path.as_ref(), TomlFile::MAX_BYTES)?, path, overrides)
    }

    /// As [`load`](Self::load). `path` names the text in messages, and a map file is looked for beside it.
    pub fn from_text(text: &str, path: impl AsRef<Path>, overrides: &Overrides) -> Result<Self, InputError> {
        load::load(text, path.as_ref(), overrides)
    }

    /// The battle that needs no file.
    pub fn built_in(overrides: &Overrides) -> Result<Self, InputError> {
        Self::from_text(include_str!("../../scenarios/battle.toml"), "battle.toml", overrides)
    }

    /// The length of a run.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// The game time of one tick.
    pub fn tick_length(&self) -> Duration {
        self.tick_length
    }

    /// Listed units and armies together.
    pub fn unit_count(&self) -> usize {
        self.names.len()
    }

    /// What is allowed, but may not be meant.
    pub fn warnings(&self) -> &[Message] {
        &self.warnings
    }

    /// Each army with the numbers of its units.
    pub(crate) fn armies(&self) -> impl Iterator<Item = (&Army, std::ops::Range<usize>)> {
        self.armies.iter().zip(self.names.army_numbers())
    }

    /// The armies of `[[armies]]`, without the director's targets.
    pub(crate) fn mustered(&self) -> &[Army] {
        &self.armies[..self.armies.len() - usize::from(self.names.has_targets())]
    }

    /// The places of the script's entries that may act in a tick, in order.
    pub(crate) fn places_at(&self, tick: u32) -> Vec<usize> {
        self.timetable.at(tick)
    }

    /// To the nearest.
    pub(crate) fn ticks_in(&self, seconds: f64) -> u32 {
        (seconds / self.tick_length.as_secs_f64()).round() as u32
    }

    /// Of units, armies and the script.
    pub(crate) fn all_traits(&self) -> impl Iterator<Item = &Traits> {
        let (units, armies) =
            (self.units.iter().map(|unit| &unit.traits), self.armies.iter().map(|army| &army.traits));
        units.chain(armies).chain(self.script.iter().map(|step| &step.traits))
    }

    /// Whether one of its profiles has an engagement.
    pub(crate) fn engages(&self, traits: &Traits) -> bool {
        traits.profiles().any(|name| self.engaging.contains(name))
    }

    fn traits_of(&self, unit: usize) -> Option<&Traits> {
        if self.names.is_target(unit) {
            return self.armies.last().map(|army| &army.traits);
        }
        let in_army = || self.armies().find(|(_, units)| units.contains(&unit)).map(|(army, _)| &army.traits);
        self.units.get(unit).map(|unit| &unit.traits).or_else(in_army)
    }
}
