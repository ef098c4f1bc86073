//! Asks an ability's policies about a source and a target.

use std::sync::Arc;

use super::inputs::CastEntity;
use crate::ability::context::Context;
use crate::ability::report::PolicyLabel;
use crate::rules::gate::{Gate, Participant, Party, Refusal};
use crate::world::between::Between;
use crate::world::view::View;

/// Those of `entries` that run the game's code, or those that do not.
#[derive(Clone, Copy)]
pub(crate) struct Gates<'a> {
    pub entries: &'a [(Arc<PolicyLabel>, Gate)],
    pub game_code: bool,
}

impl Gates<'_> {
    /// The first gate that refuses, and its index.
    #[inline(always)]
    pub fn first_refusal(
        self,
        context: &Context<'_>,
        view: &View<'_>,
        slot: Option<u8>,
        source: CastEntity<'_>,
        target: CastEntity<'_>,
    ) -> Option<(usize, Refusal)> {
        let host = Between { view, source: Some(source.entity), target: Some(target.entity) };
        match slot {
            Some(slot) => self.ask_from_slot(context, host, slot, source, target),
            None => self.ask(context, &host, &source, &target),
        }
    }

    /// As [`ask`](Self::ask), with the mount and the ranges of a slot.
    #[inline(never)]
    fn ask_from_slot(
        self,
        context: &Context<'_>,
        host: Between<'_>,
        slot: u8,
        source: CastEntity<'_>,
        target: CastEntity<'_>,
    ) -> Option<(usize, Refusal)> {
        let Context { setup, rulebook, .. } = context;
        let weapon = source.inputs.selectors.read(source.entity, |selector| {
            let slot = selector.slot(slot.into())?;
            let overrides = slot.overrides()?;
            let ranges = rulebook.plan(slot.profile).map(|plan| overrides.weapon_ranges(plan));
            Some(Party::source(&source).armed(setup.up, overrides.mount.as_ref(), ranges.unwrap_or_default()))
        });
        match weapon.flatten() {
            Some(weapon) => self.ask(context, &host, &weapon, &target),
            None => self.ask(context, &host, &source, &target),
        }
    }

    #[inline(always)]
    fn ask(
        self,
        context: &Context<'_>,
        host: &Between<'_>,
        source: &impl Participant,
        target: &CastEntity<'_>,
    ) -> Option<(usize, Refusal)> {
        for (index, (_, gate)) in self.entries.iter().enumerate() {
            if context.is_game_gate(gate) == self.game_code
                && let Err(refusal) = gate.check(source, target, &context.setup.diplomacy, host)
            {
                return Some((index, refusal));
            }
        }
        None
    }
}
