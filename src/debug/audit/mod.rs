//! Finds the mistakes that no update refuses or reports.

pub(crate) mod finding;
mod keys;
mod names;
mod ranges;
mod timers;

use std::collections::BTreeMap;

use hecs::{Entity, EntityRef, World};

use self::finding::Finding;
use super::explanation::Explanation;
use crate::ability::AbilityRegistry;
use crate::base::Time;
use crate::rules::Rulebook;
use crate::select::Snapshot;

pub(crate) struct Auditor<'a> {
    pub world: &'a World,
    pub rulebook: &'a Rulebook,
    pub abilities: &'a AbilityRegistry,
    pub now: Time,
    /// Without one it reads the live world.
    pub pick: Option<AuditedPick<'a>>,
}

/// What the audit of one pick reads in place of components, since a game may hold `&mut` of those while it explains.
#[derive(Clone, Copy)]
pub(crate) struct AuditedPick<'a> {
    pub snapshot: &'a Snapshot,
    /// Whether the explanation borrows the selector's `Abilities` anyway.
    pub reads_abilities: bool,
}

impl Auditor<'_> {
    pub fn audit_world(&self) -> Vec<Finding> {
        let mut findings = self.duplicate_keys();
        findings.extend(self.unused_names(|_| true));
        findings.extend(self.audit_entities(self.world.iter()));
        findings
    }

    pub fn audit_pick(&self, explanation: &Explanation, selector: Option<Entity>) -> Vec<Finding> {
        let involved = [selector, explanation.target, explanation.best];
        let mut findings = self.duplicate_keys();
        findings.retain(|finding| involved.iter().flatten().any(|entity| finding.entities.contains(entity)));
        findings.extend(self.unused_names(|profile| explanation.profile.as_deref() == Some(profile)));
        findings.extend(self.audit_entities(selector.and_then(|entity| self.world.entity(entity).ok())));
        findings
    }

    /// Entities with the same mistake share a finding, so that an army gives one line.
    fn audit_entities<'w>(&self, entities: impl IntoIterator<Item = EntityRef<'w>>) -> Vec<Finding> {
        let (mut by_message, spans) = (BTreeMap::<_, Vec<_>>::new(), self.longest_spans());
        for entity in entities {
            for message in self.wrong_ranges(entity).into_iter().chain(self.foreign_timers(entity, &spans)) {
                by_message.entry(message).or_default().push(entity.entity());
            }
        }
        by_message.into_iter().map(|(message, entities)| Finding::new(entities, message)).collect()
    }
}
