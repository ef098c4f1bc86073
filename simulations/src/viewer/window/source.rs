//! The scenario's file, and whether it has been saved.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use swarmlock::TomlFile;

use crate::input::read_text;
use crate::{InputError, Overrides, Scenario};

const BUILT_IN_UNITS: usize = 20_000;

pub(super) struct Source {
    /// `None` for the built-in battle.
    path: Option<PathBuf>,
    overrides: Overrides,
    /// When the file was written and how long it was, the last time that it was read.
    stamp: Option<(SystemTime, u64)>,
    /// The last sound text, less its rules.
    scene: Option<String>,
}

/// A file that was saved, and is sound.
pub(super) struct Saved {
    pub scenario: Scenario,
    /// Whether nothing but profiles and abilities has changed.
    pub is_same_scene: bool,
}

impl Source {
    pub fn open(path: Option<&Path>, overrides: &Overrides) -> Result<(Self, Scenario), InputError> {
        let mut source =
            Self { path: path.map(Path::to_owned), overrides: overrides.clone(), stamp: None, scene: None };
        let scenario = match path {
            Some(path) => source.read(path)?.scenario,
            None => Scenario::built_in(&Overrides {
                units: overrides.units.or(Some(BUILT_IN_UNITS)),
                ..overrides.clone()
            })?,
        };
        Ok((source, scenario))
    }

    /// Reads the file, if it has changed since the last time.
    pub fn poll(&mut self) -> Option<Result<Saved, InputError>> {
        let path = self.path.clone()?;
        let stamp = stamp_of(&path);
        // Many editors empty the file before they fill it, and an empty scenario is a sound one.
        (stamp != self.stamp && stamp.is_none_or(|(_, length)| length > 0)).then(|| self.read(&path))
    }

    fn read(&mut self, path: &Path) -> Result<Saved, InputError> {
        self.stamp = stamp_of(path);
        let text = read_text(path, TomlFile::MAX_BYTES)?;
        let scenario = Scenario::from_text(&text, path, &self.overrides)?;
        let before = std::mem::replace(&mut self.scene, without_rules(&text));
        Ok(Saved { scenario, is_same_scene: before.is_some() && before == self.scene })
    }
}

fn stamp_of(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// As text, in which a `nan` equals itself.
fn without_rules(text: &str) -> Option<String> {
    let mut table: toml::Table = text.parse().ok()?;
    table.retain(|key, _| !["profiles", "abilities", "ability_policies"].contains(&key));
    Some(table.to_string())
}
