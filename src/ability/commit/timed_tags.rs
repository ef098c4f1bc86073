use std::collections::BTreeMap;

use hecs::Entity;

use crate::ability::TagId;
use crate::base::Time;
use crate::rules::AbilityId;

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct TimedTag {
    pub entity: Entity,
    pub tag: TagId,
    pub ends: Time,
    /// Of the cast that last added it.
    pub source: Entity,
    pub ability: AbilityId,
}

/// A tag's timer, and a number that rises in the order of adding.
pub(super) type Entry = (u64, TimedTag);

#[derive(Default)]
pub(crate) struct TimedTags {
    entries: BTreeMap<(Entity, TagId), Entry>,
    added: u64,
}

impl TimedTags {
    pub fn add(&mut self, timed: TimedTag) {
        self.added += 1;
        self.put((self.added, timed));
    }

    pub(super) fn put(&mut self, entry @ (_, TimedTag { entity, tag, .. }): Entry) {
        self.entries.insert((entity, tag), entry);
    }

    pub(super) fn take(&mut self, entity: Entity, tag: TagId) -> Option<Entry> {
        self.entries.remove(&(entity, tag))
    }

    /// Those that end by `time`, in the order of adding.
    pub fn ending_by(&self, time: Time) -> Vec<TimedTag> {
        let mut ending: Vec<_> =
            self.entries.values().filter(|(_, timed)| time.has_reached(timed.ends)).collect();
        ending.sort_unstable_by_key(|(number, _)| number);
        ending.into_iter().map(|(_, timed)| *timed).collect()
    }
}
