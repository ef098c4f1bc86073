//! What one tick did to the listed units.

use std::collections::BTreeMap;

use serde::Serialize;
use swarmlock::hecs::Entity;
use swarmlock::{Attributes, CastReport, Health, Outcome, Reason, Selector, Shield};

use super::Simulation;
use super::director::DirectionLine;
use super::equip::AttributeNames;
use super::player::EventLine;

/// One line of `--trace`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Trace {
    /// Counted from 1.
    pub tick: u32,
    /// Of each listed unit that has a profile and still exists. With several weapons, the first one's.
    pub targets: BTreeMap<String, Option<String>>,
    /// Of those that have a target.
    pub scores: BTreeMap<String, f32>,
    /// The casts of the script and of listed units, in the order of the batch.
    pub casts: Vec<CastLine>,
    /// Of each listed unit that has health or attributes, as the tick ended.
    pub attributes: BTreeMap<String, BTreeMap<String, f32>>,
    /// Of each listed unit that has `weapons`, by weapon.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub weapons: BTreeMap<String, BTreeMap<String, Pick>>,
    /// Of each listed player.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub locks: BTreeMap<String, Option<String>>,
    /// Of each listed unit whose profile has an engagement.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub engaged: BTreeMap<String, bool>,
    /// The changes to both, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<EventLine>,
    /// Of each unit that asked queries: whom each of them found, in order.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub found: BTreeMap<String, Vec<Vec<String>>>,
    /// If there is a director.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub director: Option<DirectionLine>,
}

/// What one weapon has picked.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Pick {
    /// The target's name.
    pub target: Option<String>,
    /// Its score.
    pub score: Option<f32>,
    /// Whether it can be hit now.
    pub can_hit: bool,
}

/// A cast and what became of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CastLine {
    /// Who cast.
    pub unit: String,
    /// What.
    pub ability: String,
    /// On whom.
    pub target: String,
    /// How far it got.
    pub outcome: Outcome,
    /// The place of the policy that rejected it, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub policy_index: Option<usize>,
    /// That policy's id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub policy_id: Option<String>,
    /// That policy's reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// What a range policy measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance: Option<f32>,
}

impl Simulation {
    /// The last tick.
    pub fn trace(&self) -> Trace {
        let listed = &self.scenario.units;
        let is_listed = |entity| self.roster.number(entity).is_some_and(|number| number < listed.len());
        let casts = self.cast_reports();
        let casts = casts.filter(|report| report.cast().order() > 0 || is_listed(report.cast().source()));
        let casts = casts.map(|report| self.cast_line(report)).collect();
        let (events, director) = (self.event_lines(is_listed), self.direction_line());
        let mut trace = Trace { tick: self.tick, casts, events, director, ..Trace::default() };
        for answer in &self.answers {
            trace
                .found
                .entry(self.name(answer.unit).unwrap_or_default())
                .or_default()
                .push(self.names(&answer.found));
        }
        for (unit, &entity) in listed.iter().zip(self.roster.entities()) {
            trace.locks.extend(self.lock(entity).map(|lock| (unit.name.clone(), lock)));
            trace.engaged.extend(self.is_engaged(entity).map(|engaged| (unit.name.clone(), engaged)));
            if let Some(Pick { target, score, .. }) = self.pick(entity, 0) {
                trace.targets.insert(unit.name.clone(), target);
                trace.scores.extend(score.map(|score| (unit.name.clone(), score)));
            }
            let weapons = unit.traits.weapons().iter().enumerate();
            for (name, pick) in
                weapons.filter_map(|(slot, weapon)| Some((&weapon.name, self.pick(entity, slot)?)))
            {
                trace.weapons.entry(unit.name.clone()).or_default().insert(name.clone(), pick);
            }
            let Ok(names) = self.world.get::<&AttributeNames>(entity) else { continue };
            for name in names.0.iter().map(String::as_str).chain(["health", "shield"]) {
                if let Some(amount) = self.attribute(entity, name) {
                    trace.attributes.entry(unit.name.clone()).or_default().insert(name.to_owned(), amount);
                }
            }
        }
        trace
    }

    pub(super) fn names(&self, entities: &[Entity]) -> Vec<String> {
        entities.iter().filter_map(|entity| self.name(*entity)).collect()
    }

    pub(super) fn slot_index(&self, entity: Entity, weapon: &str) -> Option<usize> {
        self.world.get::<&Selector>(entity).ok()?.slot_index(weapon)
    }

    pub(super) fn pick(&self, entity: Entity, slot: usize) -> Option<Pick> {
        let selector = self.world.get::<&Selector>(entity).ok()?;
        let slot = selector.slot(slot)?;
        let target = slot.target().and_then(|target| self.name(target));
        Some(Pick { target, score: slot.score(), can_hit: slot.can_hit() })
    }

    pub(super) fn attribute(&self, entity: Entity, name: &str) -> Option<f32> {
        let authored = || self.world.get::<&Attributes>(entity).ok()?.get(name);
        match name {
            "health" => Some(self.world.get::<&Health>(entity).ok()?.current),
            "shield" => authored().or_else(|| Some(self.world.get::<&Shield>(entity).ok()?.0)),
            _ => authored(),
        }
    }

    fn cast_line(&self, report: &CastReport) -> CastLine {
        let (cast, rejection) = (report.cast(), report.rejection());
        CastLine {
            unit: self.name(cast.source()).unwrap_or_default(),
            ability: self.targeting.ability_name(cast.ability()).unwrap_or_default().to_owned(),
            target: self.name(cast.target()).unwrap_or_default(),
            outcome: report.outcome(),
            policy_index: rejection.map(|rejection| rejection.policy_index()),
            policy_id: rejection.map(|rejection| rejection.policy_id().to_owned()),
            reason: rejection.map(|rejection| rejection.reason()),
            distance: rejection.and_then(|rejection| rejection.distance()),
        }
    }
}
