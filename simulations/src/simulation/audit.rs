//! The library's audit, of a scenario's world before its first tick.

use swarmlock::hecs::{Entity, EntityBuilder};
use swarmlock::{Categories, Finding, Tags};

use super::record::MAX_WARNINGS;
use super::{Simulation, spawn};
use crate::input::Message;
use crate::scenario::Scenario;

const MOST_NAMED: usize = 3;

/// The findings as warnings. A file of rules alone has no world to hold them against, and gets none.
pub(crate) fn audit(scenario: Scenario) -> Vec<Message> {
    if scenario.units.is_empty() && scenario.armies.is_empty() {
        return Vec::new();
    }
    let mut simulation = Simulation::new(scenario);
    simulation.spawn_stand_ins();
    let findings = simulation.targeting.audit(&simulation.world);
    findings.iter().take(MAX_WARNINGS).map(|finding| simulation.warning(finding)).collect()
}

impl Simulation {
    /// For what comes later: the director's first target, and the names that the script gives.
    fn spawn_stand_ins(&mut self) {
        let Self { scenario, world, roster, .. } = self;
        if scenario.names.has_targets() {
            let mut builder = EntityBuilder::new();
            spawn::enlist(scenario, scenario.armies.len() - 1, 0.0, None, &mut builder);
            roster.add_target(world.spawn(builder.build()));
        }
        for traits in scenario.script.iter().map(|step| &step.traits) {
            world.spawn((
                Categories::new(traits.categories.iter().flatten()),
                Tags::new(traits.tags.iter().flatten()),
            ));
        }
    }

    fn warning(&self, Finding { entities, message, .. }: &Finding) -> Message {
        let quoted = |entity: &Entity| Some(format!("`{}`", self.name(*entity)?));
        let mut subject = entities.iter().take(MOST_NAMED).filter_map(quoted).collect::<Vec<_>>().join(", ");
        if entities.len() > MOST_NAMED {
            subject += &format!(" and {} more", entities.len() - MOST_NAMED);
        }
        let colon = if subject.is_empty() { "" } else { ": " };
        Message::new(&self.scenario.path, None, format_args!("{subject}{colon}{message}"))
    }
}
