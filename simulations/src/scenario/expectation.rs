//! What should come of a tick.

use std::collections::BTreeMap;

use serde::Deserialize;
use swarmlock::{LockReason, Outcome, WhyNot};

use super::check::Check;
use super::player::EventKind;
use super::script::check_weapon;
use super::{Scenario, Traits};

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Expectation {
    pub tick: Option<u32>,
    pub unit: String,
    pub weapon: Option<String>,
    pub target: Option<String>,
    pub score: Option<f32>,
    pub can_hit: Option<bool>,
    pub why_not: Option<WhyNot>,
    pub outcomes: Option<Vec<Outcome>>,
    pub attributes: Option<BTreeMap<String, f32>>,
    pub lock: Option<String>,
    pub lock_reason: Option<LockReason>,
    pub engaged: Option<bool>,
    pub events: Option<Vec<EventKind>>,
    pub found: Option<Vec<Vec<String>>>,
    pub alive: Option<usize>,
}

impl Expectation {
    fn is_of_pick(&self) -> bool {
        self.target.is_some() || self.score.is_some() || self.can_hit.is_some() || self.why_not.is_some()
    }

    /// Whether it asks what only a single unit has.
    pub fn is_of_one_unit(&self) -> bool {
        let of_player = self.lock.is_some() || self.lock_reason.is_some() || self.events.is_some();
        let of_deeds = self.outcomes.is_some() || self.attributes.is_some() || self.found.is_some();
        self.is_of_pick() || of_player || of_deeds || self.engaged.is_some()
    }

    pub fn check(&self, scenario: &Scenario, check: &mut Check<'_, '_>) {
        let unit = check.first_unit("unit", &self.unit, self.is_of_one_unit());
        if let Some(traits) = unit.and_then(|unit| scenario.traits_of(unit)) {
            check_weapon(self.weapon.as_deref(), traits, check);
            self.check_player(traits, scenario, check);
        }
        for (key, name) in [("target", &self.target), ("lock", &self.lock)] {
            name.iter().filter(|name| !name.is_empty()).for_each(|name| _ = check.unit(key, name));
        }
        self.found.iter().flatten().flatten().for_each(|name| _ = check.unit("found", name));
        check.finite("score", self.score);
        check.finite("attributes", self.attributes.iter().flat_map(BTreeMap::values).copied());
        if !self.is_of_one_unit() && self.alive.is_none() {
            check.refuse(
                "this expects nothing; add a key such as `target`, `outcomes`, `attributes` or `lock`",
            );
        } else if !self.is_of_pick() && self.weapon.is_some() {
            check.report("weapon", "nothing here is about a weapon; add `target`, `score` or `can_hit`");
        }
    }

    fn check_player(&self, traits: &Traits, scenario: &Scenario, check: &mut Check<'_, '_>) {
        traits.require_player(
            [("lock", self.lock.is_some()), ("lock_reason", self.lock_reason.is_some())],
            check,
        );
        let engages =
            || scenario.engages(traits) || scenario.script.iter().any(|step| scenario.engages(&step.traits));
        if self.engaged.is_some() && !engages() {
            check.report("engaged", "the unit is never engaged; give its profile an `engagement`");
        }
        if self.events.is_some() && !traits.is_player() && !engages() {
            check.report(
                "events",
                "the unit has none; give it `player = true`, or its profile an `engagement`",
            );
        }
    }
}
