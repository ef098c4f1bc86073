use std::fmt;

use hecs::Entity;

/// A likely mistake that [`Targeting::audit`](crate::Targeting::audit) found. Its `Display` is one sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Finding {
    /// All that have the mistake, in order of id. Empty for a mistake in a profile.
    pub entities: Vec<Entity>,
    /// What is wrong, and how to mend it. The wording may change between releases.
    pub message: String,
}

impl Finding {
    pub(super) fn new(mut entities: Vec<Entity>, message: String) -> Self {
        entities.sort_unstable_by_key(|entity| entity.id());
        Self { entities, message }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.entities.as_slice() {
            [] => {}
            [only] => write!(f, "{only:?}: ")?,
            [first, second] => write!(f, "{first:?} and {second:?}: ")?,
            [first, others @ ..] => write!(f, "{first:?} and {} more: ", others.len())?,
        }
        f.write_str(&self.message)
    }
}
