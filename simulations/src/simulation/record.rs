//! What a run remembers for its report.

use std::hash::{Hash, Hasher};
use std::time::Duration;

use swarmlock::hecs::{Component, Entity, EntityRef};
use swarmlock::{Abilities, Attributes, Checksum, Health, Pose, SeenBy, Selector, Tags, Targeting, Team};

use super::Simulation;
use crate::input::Message;

const MAX_WARNINGS: usize = 50;

#[derive(Default)]
pub(super) struct Record {
    pub update_times: Vec<Duration>,
    pub tick_times: Vec<Duration>,
    pub searched: u64,
    pub verifies: bool,
    pub mismatches: u64,
    pub expectations_checked: usize,
    pub failures: Vec<Message>,
    pub warnings: Vec<Message>,
    warned_of: Vec<Entity>,
    /// Of every change of target so far.
    events: Checksum,
}

impl Record {
    pub fn note_update(&mut self, time: Duration, targeting: &Targeting) {
        self.update_times.push(time);
        self.searched += targeting.counters().selectors_searched;
        self.mismatches += targeting.counters().mismatches;
        targeting.events().hash(&mut self.events);
    }
}

impl Simulation {
    /// Of every change of target so far, and of the state of the world now.
    pub fn checksum(&self) -> u64 {
        fn add<T: Component + Hash>(unit: EntityRef<'_>, checksum: &mut Checksum) {
            unit.get::<&T>().as_deref().hash(checksum);
        }
        let parts = [
            add::<Pose>,
            add::<Health>,
            add::<Team>,
            add::<Selector>,
            add::<Abilities>,
            add::<Attributes>,
            add::<Tags>,
            add::<SeenBy>,
        ];
        let mut checksum = self.record.events;
        for unit in self.roster.entities().iter().filter_map(|entity| self.world.entity(*entity).ok()) {
            unit.entity().hash(&mut checksum);
            parts.iter().for_each(|add| add(unit, &mut checksum));
        }
        self.targeting.state().hash(&mut checksum);
        checksum.finish()
    }

    pub(super) fn note_skipped(&mut self) {
        let Record { warnings, warned_of, .. } = &mut self.record;
        for skipped in self.targeting.skipped() {
            if warned_of.len() < MAX_WARNINGS && !warned_of.contains(&skipped.entity) {
                warned_of.push(skipped.entity);
                let name =
                    self.roster.name(skipped.entity).unwrap_or_else(|| format!("{:?}", skipped.entity));
                let text = format_args!("tick {}: `{name}` is skipped, because {}", self.tick, skipped.fault);
                warnings.push(Message::new(&self.scenario.path, None, text));
            }
        }
    }
}
