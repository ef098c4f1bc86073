//! The scenario files of `benches/cliffs`, for the benchmark and for the tests of counters.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use swarmlock_sim::{Overrides, Scenario};
use toml::{Table, Value};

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

pub fn has_blocked_sight(name: &str) -> bool {
    name.starts_with("sight-")
}

pub fn load(name: &str) -> Result<Scenario, Box<dyn Error>> {
    Ok(Scenario::load(path_of(name), &Overrides::default())?)
}

/// With so many units, and a radius that spans the map.
pub fn map_wide(name: &str, units: usize) -> Result<Scenario, Box<dyn Error>> {
    let text = widened(&fs::read_to_string(path_of(name))?)?;
    Ok(Scenario::from_text(&text, path_of(name), &Overrides { units: Some(units), ..Overrides::default() })?)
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
