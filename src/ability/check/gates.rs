use std::sync::Arc;

use glam::Vec3;

use super::inputs::CastEntity;
use crate::ability::{Context, PolicyLabel};
use crate::base::Name;
use crate::rules::{Gate, GateHost, Participant, Party, Refusal, Side, Verdict};
use crate::scoring::{BlockerFinder, LineOfFire};
use crate::select::Snapshot;
use crate::space::{SightEnd, Up};
use crate::world::{Between, View, is_blocked};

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
        (slot, point): (Option<u8>, Option<Vec3>),
        source: CastEntity<'_>,
        target: CastEntity<'_>,
    ) -> Option<(usize, Refusal)> {
        let between = Between { view, source: Some(source.entity), target: Some(target.entity) };
        let host = CastHost { between, snapshot: context.snapshot, side: source.side(), point: None };
        match (slot, point) {
            (None, None) => self.ask(context, &host, &source, &target),
            (_, None) => self.ask_armed(context, host, slot, source, &target),
            (_, Some(at)) => {
                let host = CastHost { between: Between { target: None, ..between }, point, ..host };
                self.ask_armed(context, host, slot, source, &Party::at(at))
            }
        }
    }

    #[inline(never)]
    fn ask_armed(
        self,
        context: &Context<'_>,
        host: CastHost<'_>,
        slot: Option<u8>,
        source: CastEntity<'_>,
        target: &impl Participant,
    ) -> Option<(usize, Refusal)> {
        let Context { setup, rulebook, .. } = context;
        let weapon = source.inputs.selectors.read(source.entity, |selector| {
            let slot = selector.slot(slot?.into())?;
            Some(slot.overrides()?.arm(Party::source(&source), setup.up, rulebook.plan(slot.profile)))
        });
        match weapon.flatten() {
            Some(weapon) => self.ask(context, &host, &weapon, target),
            None => self.ask(context, &host, &source, target),
        }
    }

    #[inline(always)]
    fn ask(
        self,
        context: &Context<'_>,
        host: &CastHost<'_>,
        source: &impl Participant,
        target: &impl Participant,
    ) -> Option<(usize, Refusal)> {
        for (index, (_, gate)) in self.entries.iter().enumerate() {
            // A point has no team.
            if context.is_game_gate(gate) == self.game_code
                && !(host.point.is_some() && matches!(gate, Gate::Relation(_)))
                && let Err(refusal) = gate.check(source, target, &context.setup.diplomacy, host)
            {
                return Some((index, refusal));
            }
        }
        None
    }
}

/// Answers from the live world, but for where friends stand.
#[derive(Clone, Copy)]
struct CastHost<'a> {
    between: Between<'a>,
    snapshot: &'a Snapshot,
    /// The source's.
    side: Side,
    point: Option<Vec3>,
}

impl GateHost for CastHost<'_> {
    #[inline]
    fn is_blocked(&self, from: &SightEnd, to: &SightEnd, channel: u32) -> bool {
        is_blocked(self.between.view, [from, to], channel, || self.between)
    }

    fn has_friend_across(&self, shot: [Vec3; 2], flat: Option<Up>) -> bool {
        let Between { view, source, target } = self.between;
        let ends = [source, target].map(|entity| self.snapshot.row_or_none(entity));
        self.snapshot
            .crowd
            .blocker_of(&LineOfFire::new(shot, flat, self.side, &view.setup.diplomacy, ends))
            .is_some()
    }

    fn custom(&self, name: Name) -> Verdict {
        let Between { view, source, .. } = self.between;
        match (self.point, source, view.setup.custom_gates.get(name)) {
            (Some(point), Some(source), Some(gate)) => gate.check_point(source, point, view),
            _ => self.between.custom(name),
        }
    }
}
