use std::collections::BTreeMap;

use serde::de::{DeserializeOwned, IgnoredAny};

use super::file::{MAX_NAME_BYTES, TomlFile};
use crate::ability::{Ability, AbilityPolicy};
use crate::base::Problem;
use crate::rules::Profile;

const MAX_ENTRIES: usize = 10_000;

/// By name. `None` stands for an entry that could not be read.
type Table<T> = BTreeMap<String, Option<T>>;

/// A file's `[profiles]`, `[ability_policies]` and `[abilities]`, for [`Targeting::add_rules`](crate::Targeting::add_rules).
#[derive(Clone, Debug)]
pub struct Rules {
    pub(crate) ability_policies: Table<AbilityPolicy>,
    pub(crate) abilities: Table<Ability>,
    pub(crate) profiles: Table<Profile>,
    /// The mistakes made in reading, which keep all from being added.
    pub(crate) problems: Vec<Problem>,
}

impl Rules {
    /// The names of the profiles, sorted.
    pub fn profile_names(&self) -> impl Iterator<Item = &str> {
        self.profiles.keys().map(String::as_str)
    }

    /// The names of the abilities, sorted.
    pub fn ability_names(&self) -> impl Iterator<Item = &str> {
        self.abilities.keys().map(String::as_str)
    }
}

impl TomlFile<'_> {
    /// Reads the library's own tables. Their values are checked when they are added.
    pub fn rules(&mut self) -> Rules {
        let earlier = std::mem::take(&mut self.problems);
        let rules = Rules {
            ability_policies: self.table("ability_policies"),
            abilities: self.table("abilities"),
            profiles: self.table("profiles"),
            problems: std::mem::replace(&mut self.problems, earlier),
        };
        rules.problems.iter().for_each(|problem| self.note(problem.clone()));
        rules
    }

    fn table<T: DeserializeOwned>(&mut self, key: &str) -> Table<T> {
        let mut names = self.read::<BTreeMap<String, IgnoredAny>>(key).unwrap_or_default();
        if names.len() > MAX_ENTRIES {
            self.report(&[key], format_args!("{} are too many; the limit is {MAX_ENTRIES}", names.len()));
            names.clear();
        }
        let entries = names.into_keys().filter_map(|name| {
            if name.len() > MAX_NAME_BYTES {
                self.report(
                    &[key, &name],
                    format_args!("the name is too long; the limit is {MAX_NAME_BYTES} bytes"),
                );
                return None;
            }
            let value = self.read_at(&[key, &name]);
            Some((name, value))
        });
        entries.collect()
    }
}
