use super::Targeting;
use crate::ability::{Ability, AbilityPolicy};
use crate::base::Error;
use crate::files::file::TomlFile;
use crate::files::node::MAX_PROBLEMS;
use crate::files::rules::Rules;

impl Targeting {
    /// Adds or replaces a file's `[profiles.*]`, `[ability_policies.*]` and `[abilities.*]`: all, or none.
    ///
    /// The error has every mistake with its line. For a file with keys of the game's own, use [`TomlFile`].
    /// [The manual](crate::topics::scenario_files) has an example.
    pub fn load_toml(&mut self, text: &str) -> Result<(), Error> {
        let mut file = TomlFile::parse(text)?;
        let rules = file.rules();
        self.all_or_nothing(|targeting| {
            targeting.add_each(&rules).unwrap_or_else(|error| file.include(error));
            file.finish()
        })
    }

    /// Adds or replaces all of `rules`, or none. [`TomlFile::include`] gives the mistakes their lines.
    pub fn add_rules(&mut self, rules: &Rules) -> Result<(), Error> {
        self.all_or_nothing(|targeting| targeting.add_each(rules))
    }

    fn all_or_nothing(&mut self, change: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        let before = (self.rulebook.clone(), self.abilities.registry.clone());
        change(self).inspect_err(|_| (self.rulebook, self.abilities.registry) = before)
    }

    /// A refused entry gets a blank stand-in, so that those that name it are not blamed too.
    fn add_each(&mut self, rules: &Rules) -> Result<(), Error> {
        let mut problems = rules.problems.clone();
        let mut is_added = |add: &mut dyn FnMut() -> Option<Result<(), Error>>| {
            let result = if problems.len() < MAX_PROBLEMS { add() } else { None };
            result.is_some_and(|result| result.map_err(|error| problems.extend(error.problems)).is_ok())
        };
        for (name, policy) in &rules.ability_policies {
            if !is_added(&mut || Some(self.add_ability_policy(name, policy.clone()?))) {
                _ = self.add_ability_policy(name, AbilityPolicy::line_of_sight());
            }
        }
        for (name, ability) in &rules.abilities {
            if !is_added(&mut || Some(self.add_ability(name, ability.clone()?).map(drop))) {
                _ = self.add_ability(name, Ability::new());
            }
        }
        for (name, profile) in &rules.profiles {
            is_added(&mut || Some(self.add_profile(name, profile.clone()?).map(drop)));
        }
        Error::unless_empty(problems)
    }
}
