//! The scenario files of `benches/cliffs`.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use swarmlock_sim::{Overrides, Scenario, Simulation};
use toml::{Table, Value};

use crate::case::{Case, GROWTH_LIMIT, LIMIT, Trial};

const CONTROL: &str = "control";
const SIGHT_LIMIT: f64 = 40.0;
/// Longer than the diagonal of any file's map.
const MAP_WIDE: f64 = 2000.0;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("cliffs")
}

fn path_of(name: &str) -> PathBuf {
    folder().join(format!("{name}.toml"))
}

/// The files' names, sorted, without `.toml`.
pub fn list() -> Result<Vec<String>, Box<dyn Error>> {
    let mut names = Vec::new();
    for entry in
        fs::read_dir(folder()).map_err(|error| format!("cannot list {}: {error}", folder().display()))?
    {
        names.extend(entry?.file_name().to_string_lossy().strip_suffix(".toml").map(str::to_owned));
    }
    names.sort_unstable();
    Ok(names)
}

pub fn against_control(names: &[String]) -> Result<Vec<Case>, Box<dyn Error>> {
    let load = |name: &str| Scenario::load(path_of(name), &Overrides::default());
    let control = load(CONTROL)?;
    let case = |name: &String| {
        let scenarios = [load(name)?, control.clone()];
        let limit = if name.starts_with("sight-") { SIGHT_LIMIT } else { LIMIT };
        Ok(Case::new(name, limit, || scenarios.map(updates)))
    };
    names.iter().filter(|name| *name != CONTROL).map(case).collect()
}

pub fn map_wide(names: &[String]) -> Result<Vec<Case>, Box<dyn Error>> {
    let case = |name: &String| {
        let text = widened(&fs::read_to_string(path_of(name))?)?;
        let load = |units| {
            Scenario::from_text(
                &text,
                path_of(name),
                &Overrides { units: Some(units), ..Overrides::default() },
            )
        };
        let scenarios = [load(16_000)?, load(4_000)?];
        Ok(Case::new(format!("{name}, map-wide"), GROWTH_LIMIT, || scenarios.map(updates)))
    };
    names.iter().map(case).collect()
}

/// A scenario whose profiles all search, and engage, across the map.
fn widened(text: &str) -> Result<String, toml::de::Error> {
    let mut file: Table = text.parse()?;
    let profiles = file.get_mut("profiles").and_then(Value::as_table_mut).into_iter().flatten();
    for profile in profiles.filter_map(|(_, profile)| profile.as_table_mut()) {
        widen(profile, "keep_radius");
        if let Some(engagement) = profile.get_mut("engagement").and_then(Value::as_table_mut) {
            widen(engagement, "exit_radius");
        }
    }
    Ok(file.to_string())
}

/// `outer` names a radius that may not be the smaller, and so goes back to its default.
fn widen(settings: &mut Table, outer: &str) {
    settings.insert("radius".to_owned(), MAP_WIDE.into());
    settings.remove(outer);
}

fn updates(scenario: Scenario) -> Trial {
    let mut simulation = Simulation::new(scenario);
    Box::new(move || {
        simulation.step();
        simulation.last_update_time().as_secs_f64() * 1e3
    })
}
