//! From text to a [`Scenario`], with every mistake reported at once.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use serde::de::DeserializeOwned;
use swarmlock::{ProfileId, Targeting, TomlFile};

use super::check::{Check, MAX_WARNINGS};
use super::director::Targets;
use super::map::{MapTable, PatchBudget};
use super::{Direction, Expectation, Names, Overrides, Scenario, Timetable, army, player, script};
use crate::input::{InputError, Message};
use crate::terrain::Terrain;

pub(super) const MAX_TICKS: u32 = 10_000_000;
/// Each marching team keeps a byte for each cell of the map.
const MAX_TEAM_CELLS: usize = 1 << 28;
const NO_DIRECTOR: &str = "this is for a director; add a `[director]`";

pub(super) fn load(text: &str, path: &Path, overrides: &Overrides) -> Result<Scenario, InputError> {
    let refused = |error| InputError::from_problems(path, &error);
    let mut file = TomlFile::parse(text).map_err(refused)?;
    let mut draft = Draft::read(&mut file, path, overrides);
    let warnings = draft.compile_rules(&mut file);
    let map_file = draft.check(&mut file);
    let mistakes = [file.finish().map_err(refused), map_file];
    let messages: Vec<_> =
        mistakes.into_iter().filter_map(Result::err).flat_map(|error| error.messages).collect();
    if !messages.is_empty() {
        return Err(InputError { messages });
    }
    let mut scenario = draft.scenario;
    if text.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}').is_empty() {
        scenario.warnings.push(Message::new(path, None, "the file is empty"));
    }
    scenario.warnings.splice(..0, warnings);
    let last = scenario.ticks;
    scenario.timetable = Timetable::of(&scenario.script);
    scenario.expectations.sort_by_key(|(expectation, _)| expectation.tick.unwrap_or(last));
    Ok(scenario)
}

/// A scenario as it was read, and what only the checks need.
struct Draft {
    scenario: Scenario,
    map: Option<MapTable>,
    /// There whenever the file has a `[director]`.
    targets: Option<Targets>,
    expectations: Vec<Expectation>,
    authored_ticks: u32,
    tick_seconds: f64,
    /// The keys that are there but could not be read. What depends on them is not judged.
    unread: Vec<&'static str>,
}

impl Draft {
    fn read(file: &mut TomlFile<'_>, path: &Path, overrides: &Overrides) -> Self {
        let mut keys = Keys { file, unread: Vec::new() };
        let authored_ticks = keys.read("ticks").unwrap_or(1);
        let authored_seed = keys.read("seed").unwrap_or(0);
        let mut scenario = Scenario {
            path: path.to_owned(),
            overrides: overrides.clone(),
            ticks: overrides.ticks.unwrap_or(authored_ticks),
            tick_length: Duration::ZERO,
            up: keys.read("up").unwrap_or_default(),
            seed: overrides.seed.unwrap_or(authored_seed),
            search_budget: keys.read("search_budget"),
            diplomacy: keys.read("diplomacy").unwrap_or_default(),
            flight_seconds: keys.read("flight_seconds").unwrap_or_default(),
            rules: keys.file.rules(),
            map: None,
            units: keys.read("units").unwrap_or_default(),
            armies: keys.read("armies").unwrap_or_default(),
            direction: None,
            names: Names::default(),
            engaging: BTreeSet::new(),
            script: keys.read("script").unwrap_or_default(),
            script_lines: Vec::new(),
            timetable: Timetable::default(),
            expectations: Vec::new(),
            warnings: Vec::new(),
        };
        let (settings, beats) = (keys.read("director"), keys.read("beats").unwrap_or_default());
        scenario.direction =
            settings.and_then(|settings| Direction::new(settings, beats, scenario.seed, keys.file));
        let targets = keys.read("targets").unwrap_or_else(Targets::plain);
        Self {
            scenario,
            targets: keys.file.contains("director").then_some(targets),
            map: keys.read("map"),
            expectations: keys.read("expect").unwrap_or_default(),
            authored_ticks,
            tick_seconds: keys.read("tick_seconds").unwrap_or(0.05),
            unread: keys.unread,
        }
    }

    /// Reports the mistakes of profiles and abilities to `file`, and returns the library's warnings.
    fn compile_rules(&mut self, file: &mut TomlFile<'_>) -> Vec<Message> {
        let Scenario { path, rules, up, engaging, .. } = &mut self.scenario;
        let mut targeting = Targeting::new(*up);
        if let Err(error) = targeting.add_rules(rules) {
            file.include(error);
        }
        *engaging = player::engaging_profiles(rules, &targeting);
        let problems = rules.profile_names().flat_map(|name| targeting.warnings(ProfileId::of(name)));
        let mut warnings: Vec<_> =
            problems.map(|problem| Message::new(path, file.line_of(&problem.path), problem)).collect();
        warnings.sort_by_key(|warning| warning.line);
        warnings.truncate(MAX_WARNINGS);
        warnings
    }

    /// Reports to `file`, and returns the mistakes of a map file.
    fn check(&mut self, file: &mut TomlFile<'_>) -> Result<(), InputError> {
        let (path, rules) = (self.scenario.path.clone(), self.scenario.rules.clone());
        for key in ["beats", "targets"] {
            if file.contains(key) && self.targets.is_none() {
                file.report(&[key], NO_DIRECTOR);
            }
        }
        let mut check = Check::new(file, &path, &rules);
        self.check_settings(&mut check);
        let are_names_known = self.name_units(&mut check);
        let map_file = self.build_map(&mut check);

        let scenario = &self.scenario;
        check.names = are_names_known.then_some(&scenario.names);
        check.each("units", &scenario.units, |check, unit| unit.traits.check_placed(check));
        check.each("armies", scenario.mustered(), |check, army| army.check(check));
        if let Some((direction, targets)) = scenario.direction.as_ref().zip(self.targets.as_ref()) {
            if !self.unread.iter().any(|key| ["beats", "script"].contains(key)) {
                direction.check(scenario, &mut check);
            }
            check.inside("targets", |check| targets.check(direction, check));
        }
        check.each("script", &scenario.script, |check, step| {
            self.check_tick(step.tick, check);
            step.check(scenario, check);
            if step.beat.is_some() && self.targets.is_none() {
                check.report("beat", NO_DIRECTOR);
            }
        });
        check.each("expect", &self.expectations, |check, expectation| {
            expectation.tick.into_iter().for_each(|tick| self.check_tick(tick, check));
            expectation.check(scenario, check);
        });
        army::check_bulk(scenario, &mut check);
        script::check_afterlife(&scenario.script, &mut check);
        self.check_against_map(&mut check);
        self.scenario.warnings = check.warnings;

        let file = &*file;
        let lines_of = |key: &'static str| (0..).map(move |at: usize| file.line_of(&[key, &*at.to_string()]));
        self.scenario.script_lines = lines_of("script").take(self.scenario.script.len()).collect();
        let lines = lines_of("expect");
        self.scenario.expectations = std::mem::take(&mut self.expectations).into_iter().zip(lines).collect();
        map_file
    }

    fn check_settings(&mut self, check: &mut Check<'_, '_>) {
        let scenario = &mut self.scenario;
        check.between("ticks", self.authored_ticks, 1..=MAX_TICKS);
        if check.between("tick_seconds", self.tick_seconds, 0.0..=1e6) {
            scenario.tick_length = Duration::from_secs_f64(self.tick_seconds.abs());
        }
        check.each("diplomacy", &scenario.diplomacy, |check, treaty| {
            treaty.teams.into_iter().for_each(|team| check.team("teams", i64::from(team)));
        });
        check.inside("flight_seconds", |check| {
            for (ability, seconds) in &scenario.flight_seconds {
                check.ability(ability, ability);
                check.between(ability, *seconds, 0.0..=1e6);
            }
        });
    }

    /// Returns whether all names are known.
    fn name_units(&mut self, check: &mut Check<'_, '_>) -> bool {
        let Scenario { units, armies, names, overrides, direction, .. } = &mut self.scenario;
        check.each("units", units, |check, unit| {
            check.new_name(&unit.name);
            if !names.add_listed(&unit.name) {
                check.report("name", format_args!("duplicate unit `{}`; rename or remove one", unit.name));
            }
        });
        if self.unread.contains(&"armies") || !army::muster(armies, overrides.units, check) {
            return false;
        }
        let check_name = |check: &mut Check<'_, '_>, name: &str, is_free: bool| {
            check.new_name(name);
            if !is_free {
                check.report(
                    "name",
                    format_args!("duplicate name: `{name}` or `{name}#1` and on is taken; rename one"),
                );
            }
        };
        check.each("armies", armies, |check, army| {
            check_name(check, &army.name, names.add_army(&army.name, army.count))
        });
        if let Some(army) = self.targets.as_ref().map(|targets| targets.army(direction.as_ref())) {
            check.inside("targets", |check| check_name(check, &army.name, names.add_targets(&army.name)));
            armies.push(army);
        }
        !self.unread.iter().any(|key| ["units", "targets"].contains(key))
    }

    fn build_map(&mut self, check: &mut Check<'_, '_>) -> Result<(), InputError> {
        let Scenario { path, overrides, seed, map, .. } = &mut self.scenario;
        if self.map.is_some() || overrides.map.is_some() {
            let table = self.map.get_or_insert_default();
            let folder = path.parent().unwrap_or(Path::new(""));
            *map =
                check.inside("map", |check| table.build(folder, overrides.map.as_deref(), *seed, check))?;
        }
        Ok(())
    }

    /// A tick that no run reaches is a mistake. One that `--ticks` cuts off is worth a warning.
    fn check_tick(&self, tick: u32, check: &mut Check<'_, '_>) {
        let (last, longest) = (self.scenario.ticks, self.scenario.ticks.max(self.authored_ticks));
        if tick == 0 {
            check.report("tick", "0 is not allowed; ticks count from 1");
        } else if tick > longest && !self.unread.contains(&"ticks") {
            check.report(
                "tick",
                format_args!("the run ends at tick {longest}; set `ticks = {tick}`, or use an earlier tick"),
            );
        } else if tick > last {
            check.warn(
                "tick",
                format_args!("`--ticks {last}` ends the run before tick {tick}, so this is left out"),
            );
        }
    }

    fn check_against_map(&self, check: &mut Check<'_, '_>) {
        let scenario = &self.scenario;
        let terrain = scenario.map.as_ref().map(|map| &map.terrain);
        let mut budget = PatchBudget::default();
        check.each("script", &scenario.script, |check, step| match (step.patch, terrain) {
            (Some(_), _) if scenario.overrides.map.is_some() => {
                check.warn("patch", "`--map` replaces the map, so this patch is left out");
            }
            (Some(patch), Some(terrain)) => {
                _ = check.inside("patch", |check| patch.check(terrain, &mut budget, check))
            }
            (Some(_), None) if self.map.is_none() && !self.unread.contains(&"map") => {
                check.report("patch", "there is no map to patch; add a `[map]`");
            }
            _ => {}
        });
        if let Some(terrain) = terrain.filter(|_| {
            !scenario.mustered().is_empty() || scenario.armies.iter().any(|army| army.speed > 0.0)
        }) {
            self.check_room_for_armies(terrain, check);
        }
    }

    fn check_room_for_armies(&self, terrain: &Terrain, check: &mut Check<'_, '_>) {
        let Scenario { armies, up, overrides, .. } = &self.scenario;
        if !terrain.cells().iter().any(|cell| cell.is_walkable()) {
            check.report("map", "the map has no open ground for the armies; use one with some `.`");
        }
        let teams: BTreeSet<_> =
            armies.iter().filter(|army| army.speed > 0.0).map(|army| army.traits.team).collect();
        if teams.len() * terrain.cells().len() > MAX_TEAM_CELLS {
            check.report(
                "map",
                format_args!(
                    "cells times marching teams is over the limit of {MAX_TEAM_CELLS}; use a smaller map"
                ),
            );
        }
        check.each("armies", self.scenario.mustered(), |check, army| {
            let is_off =
                army.traits.position.is_some_and(|at| terrain.cell_at(up.ground(at.in_world(*up))).is_none());
            if is_off && overrides.map.is_none() {
                let (low, high) = (terrain.origin(), terrain.origin() + terrain.extent());
                check.report(
                    "position",
                    format_args!("this is off the map; use a place from {low} up to {high}"),
                );
            }
        });
    }
}

struct Keys<'a, 't> {
    file: &'a mut TomlFile<'t>,
    unread: Vec<&'static str>,
}

impl Keys<'_, '_> {
    fn read<T: DeserializeOwned>(&mut self, key: &'static str) -> Option<T> {
        let value = self.file.read(key);
        self.unread.extend((value.is_none() && self.file.contains(key)).then_some(key));
        value
    }
}
