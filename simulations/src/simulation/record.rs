//! What a run remembers for its report.

use std::hash::{Hash, Hasher};
use std::time::Duration;

use swarmlock::hecs::{Component, Entity, EntityRef};
use swarmlock::{
    Abilities, Attributes, Checksum, Engaged, Health, Player, Pose, SeenBy, Selector, Shield, Tags,
    Targeting, Team,
};

use super::Simulation;
use super::player::LockReport;
use crate::input::Message;

pub(super) const MAX_WARNINGS: usize = 50;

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
    /// The places of script entries that came before a target that they name.
    early_steps: Vec<usize>,
    pub locks: LockReport,
    /// Of every change of target, lock and engagement so far, and of what queries found.
    events: Checksum,
}

impl Record {
    pub fn note_update(&mut self, time: Duration, targeting: &Targeting) {
        self.update_times.push(time);
        self.searched += targeting.counters().selectors_searched;
        self.mismatches += targeting.counters().mismatches;
        targeting.events().hash(&mut self.events);
        for event in targeting.player_events() {
            event.hash(&mut self.events);
            self.locks.count(event);
        }
    }

    pub fn note_found(&mut self, found: &[Entity]) {
        found.hash(&mut self.events);
    }
}

impl Simulation {
    /// Of every change of target, lock and engagement so far, and of the state of the world now.
    pub fn checksum(&self) -> u64 {
        fn add<T: Component + Hash>(unit: EntityRef<'_>, checksum: &mut Checksum) {
            unit.get::<&T>().as_deref().hash(checksum);
        }
        /// Leaves no mark on the checksum of a scenario that has none.
        fn add_rare<T: Component + Hash>(unit: EntityRef<'_>, checksum: &mut Checksum) {
            unit.get::<&T>().iter().for_each(|component| component.hash(checksum));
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
            add_rare::<Shield>,
            add_rare::<Player>,
            add_rare::<Engaged>,
        ];
        let mut checksum = self.record.events;
        for unit in self.roster.entities().iter().filter_map(|entity| self.world.entity(*entity).ok()) {
            unit.entity().hash(&mut checksum);
            parts.iter().for_each(|add| add(unit, &mut checksum));
        }
        self.targeting.state().hash(&mut checksum);
        self.directing.iter().for_each(|directing| directing.director.hash(&mut checksum));
        checksum.finish()
    }

    /// Warns, once, if the script's entry at this place names a target that does not exist yet.
    pub(super) fn note_names_to_come(&mut self, at: usize) {
        let Record { warnings, early_steps, .. } = &mut self.record;
        if let Some(name) = self.scenario.script[at].names().find(|name| self.roster.is_to_come(name))
            && warnings.len() < MAX_WARNINGS
            && !early_steps.contains(&at)
        {
            early_steps.push(at);
            let text =
                format_args!("tick {}: the director has yet to spawn `{name}`; use a later tick", self.tick);
            warnings.push(Message::new(&self.scenario.path, self.scenario.script_lines[at], text));
        }
    }

    pub(super) fn note_skipped(&mut self) {
        let Record { warnings, warned_of, .. } = &mut self.record;
        for skipped in self.targeting.skipped() {
            if warnings.len() < MAX_WARNINGS && !warned_of.contains(&skipped.entity) {
                warned_of.push(skipped.entity);
                let name =
                    self.roster.name(skipped.entity).unwrap_or_else(|| format!("{:?}", skipped.entity));
                let text = format_args!("tick {}: `{name}` is skipped, because {}", self.tick, skipped.fault);
                warnings.push(Message::new(&self.scenario.path, None, text));
            }
        }
    }
}
