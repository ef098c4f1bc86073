//! The names of the game's own policies, and which of them are asked once a target.

use super::value_columns::RATINGS;
use crate::base::{Name, Registry};

/// Each with the column of its ratings, if it has one.
#[derive(Clone, Debug, Default)]
pub(crate) struct CustomPolicies(Registry<Option<usize>>);

impl CustomPolicies {
    /// Adds or replaces one. Returns whether that changes the plans that name it.
    pub fn insert(&mut self, name: &str, depends_on_target_alone: bool) -> bool {
        let old = self.column_of(Name::of(name));
        let free = || { RATINGS }.find(|column| self.with_columns().all(|(_, taken)| taken != *column));
        let column = if depends_on_target_alone { old.or_else(free) } else { None };
        self.0.insert(name, column);
        column != old
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.names()
    }

    pub fn column_of(&self, name: Name) -> Option<usize> {
        *self.0.get(name)?
    }

    pub fn with_columns(&self) -> impl Iterator<Item = (Name, usize)> {
        self.0.iter().filter_map(|(name, column)| column.map(|column| (Name::of(name), column)))
    }
}
