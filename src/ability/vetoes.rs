//! Asks an ability's policies about a cast: the library's own in the survey, and the game's at the cast's turn.

use std::sync::Arc;

use hecs::{Entity, World};

use super::Context;
use super::access::Mode;
use super::cast::Cast;
use super::facts::Subject;
use super::report::{Denial, PolicyLabel};
use super::rule::Rule;
use super::survey::{Survey, Surveyor};
use crate::rules::gate::{Gate, Participant, Party, Refusal};
use crate::world::setup::Between;

impl Surveyor<'_> {
    /// The first of `gates` to say no, and its place.
    #[inline(always)]
    pub fn first_refusal(
        &self,
        slot: Option<u8>,
        source: Subject<'_>,
        target: Subject<'_>,
        gates: Gates<'_>,
    ) -> Option<(usize, Refusal)> {
        let Some(slot) = slot else { return self.ask(source.entity, &source, &target, gates) };
        self.ask_from_slot(slot, source, target, gates)
    }

    /// As [`ask`](Self::ask), with the mount and the ranges of a slot.
    #[inline(never)]
    fn ask_from_slot(
        &self,
        slot: u8,
        source: Subject<'_>,
        target: Subject<'_>,
        gates: Gates<'_>,
    ) -> Option<(usize, Refusal)> {
        let Context { setup, rulebook, .. } = self.context;
        let weapon = self.facts.selectors.read(source.entity, |selector| {
            let slot = selector.slot(slot.into())?;
            let outlook = slot.outlook()?;
            let ranges = rulebook.plan(slot.profile).map(|plan| outlook.weapon_ranges(plan));
            Some(Party::source(&source).armed(setup.up, outlook.mount.as_ref(), ranges.unwrap_or_default()))
        });
        match weapon.flatten() {
            Some(weapon) => self.ask(source.entity, &weapon, &target, gates),
            None => self.ask(source.entity, &source, &target, gates),
        }
    }

    #[inline(always)]
    fn ask(
        &self,
        caster: Entity,
        source: &impl Participant,
        target: &Subject<'_>,
        gates: Gates<'_>,
    ) -> Option<(usize, Refusal)> {
        let host = Between { view: &self.view, source: Some(caster), target: Some(target.entity) };
        for (index, (_, gate)) in gates.entries.iter().enumerate() {
            if self.context.is_live(gate) == gates.live
                && let Err(refusal) = gate.check(source, target, &self.context.setup.diplomacy, &host)
            {
                return Some((index, refusal));
            }
        }
        None
    }
}

/// Those of `entries` that run the game's code, or those that do not.
#[derive(Clone, Copy)]
pub(super) struct Gates<'a> {
    pub entries: &'a [(Arc<PolicyLabel>, Gate)],
    pub live: bool,
}

impl Survey {
    /// Fails with the first policy to say no. Those that run the game's code are asked now, up to the survey's refusal.
    #[inline(always)]
    pub fn check_policies<'r, M: Mode>(
        &self,
        context: &Context<'_>,
        world: &World,
        cast: &Cast,
        rule: &'r Rule,
    ) -> Result<(), Denial<'r>> {
        if M::LENDS_WORLD
            && context.has_live_gate(rule)
            && let Some((index, refusal)) = self.live_refusal(context, world, cast, rule)
        {
            return Err(Denial::Rejected(&rule.gates[index].0, refusal));
        }
        let Some((index, reason)) = self.refusal else { return Ok(()) };
        Err(Denial::Rejected(
            &rule.gates[usize::from(index)].0,
            Refusal { distance: self.distance, ..reason.into() },
        ))
    }

    #[inline(never)]
    fn live_refusal(
        &self,
        context: &Context<'_>,
        world: &World,
        cast: &Cast,
        rule: &Rule,
    ) -> Option<(usize, Refusal)> {
        let asked = self.refusal.map_or(rule.gates.len(), |(index, _)| index.into());
        let gates = Gates { entries: &rule.gates[..asked], live: true };
        let surveyor = Surveyor::loose(*context, world);
        let [from, to] = [cast.source, cast.target].map(|entity| surveyor.view.pose(entity));
        let (source, target) = (surveyor.subject(cast.source, &from)?, surveyor.subject(cast.target, &to)?);
        surveyor.first_refusal(self.slot, source, target, gates)
    }
}

impl Context<'_> {
    /// Whether a gate runs the game's code, which may read what an effect has changed.
    #[inline]
    fn is_live(&self, gate: &Gate) -> bool {
        matches!(gate, Gate::Custom(_)) || (matches!(gate, Gate::Sight { .. }) && self.has_occluder())
    }

    #[inline]
    pub(super) fn has_live_gate(&self, rule: &Rule) -> bool {
        rule.has_custom_gate || (rule.tests_sight && self.has_occluder())
    }

    #[inline]
    fn has_occluder(&self) -> bool {
        self.frame.occluder.is_some() || self.setup.occluder.is_some()
    }
}
