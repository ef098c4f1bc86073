use hecs::Entity;

use crate::base::FormatVersion;

/// A player's target, and whether it is locked. [`map`](Self::map) it to the game's network ids to send it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TargetReport<Id = Entity> {
    version: FormatVersion,
    target: Option<Id>,
    locked: bool,
}

impl<Id> TargetReport<Id> {
    /// A report of a soft target or none, with no lock.
    pub fn soft(target: Option<Id>) -> Self {
        Self { version: FormatVersion, target, locked: false }
    }

    /// A report of a lock.
    pub fn locked(target: Id) -> Self {
        Self { locked: true, ..Self::soft(Some(target)) }
    }

    /// The target, locked or not.
    pub fn target(&self) -> Option<&Id> {
        self.target.as_ref()
    }

    /// Whether there is a target, and it is locked.
    pub fn is_locked(&self) -> bool {
        self.locked && self.target.is_some()
    }

    /// Turns entities into ids, or back. Map an unknown id to `Entity::DANGLING`, which is refused as gone.
    pub fn map<Other>(self, map: impl FnOnce(Id) -> Other) -> TargetReport<Other> {
        TargetReport { version: FormatVersion, target: self.target.map(map), locked: self.locked }
    }
}

impl<Id> Default for TargetReport<Id> {
    fn default() -> Self {
        Self::soft(None)
    }
}
