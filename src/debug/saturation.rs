//! What everyone else has claimed, as one slot found it.
//!
//! An update keeps no record of its contests, so they are rebuilt from what they left. Claims only grow within an
//! update, and whatever was saturated at a slot's turn still is at the end. But a holder that switches frees its
//! old target only for the next update, and only its event tells of that.

use hecs::Entity;

use super::Inspector;
use crate::rules::Claims;
use crate::scoring::{Class, Pick, Seeker};
use crate::search::Ledger;
use crate::select::{Change, Selector, Slot, Snapshot, claimed_amount};
use crate::world::CastScale;

pub(super) struct Saturation<'a> {
    snapshot: &'a Snapshot,
    claims: Claims,
    /// The slot's target, as the update ranked it.
    target: Option<Pick>,
    /// The shots in flight, and the claims of other slots.
    standing: Ledger,
    /// Those, and what the slots that have just switched may have held.
    with_released: Ledger,
}

impl<'a> Saturation<'a> {
    /// `None` if the slot's profile makes no claims.
    pub fn of(
        inspector: &Inspector<'a>,
        own: (Entity, usize),
        slot: &Slot,
        seeker: &Seeker<'_>,
    ) -> Option<Self> {
        let claims = seeker.plan.claims?;
        let (finder, snapshot) = (inspector.finder, inspector.finder.snapshot);
        let rows = &snapshot.crowd.table.rows;
        let counted = claims.counted_sides(seeker.side, &finder.setup.diplomacy);
        let claim_of = |rival: (Entity, usize), slot: &Slot, target: Option<Entity>| {
            let theirs =
                finder.rulebook.plan(slot.profile)?.claims.filter(|theirs| theirs.kind == claims.kind)?;
            let competes = rival != own && counted.contains(rows[snapshot.row_of(rival.0)? as usize].side());
            let scale = || Some(CastScale::of(finder.world, rival.0));
            Some((target.filter(|_| competes)?, claimed_amount(slot, theirs, scale)))
        };
        let shots = inspector.in_flight.shots();
        let shots = shots.filter(|shot| counted.contains(shot.shooter.side) && shot.kind == claims.kind);
        let mut standing: Vec<_> = shots.map(|shot| (shot.target, shot.amount)).collect();
        for (entity, selector) in &mut finder.world.query::<(Entity, &Selector)>() {
            let holders = selector.slots().enumerate().filter(|(_, slot)| slot.claiming);
            standing.extend(holders.filter_map(|(index, slot)| claim_of((entity, index), slot, slot.target)));
        }
        let released = inspector.events.iter().filter_map(|event| {
            let Change::Switched { from, .. } = event.change else { return None };
            let selector = finder.world.get::<&Selector>(event.selector).ok()?;
            claim_of((event.selector, event.slot), selector.slot(event.slot)?, Some(from))
        });

        let Slot { class, aim, score, distance, .. } = *slot;
        let row = slot.target.and_then(|target| snapshot.row_of(target));
        let target = row.map(|row| Pick { row, class, aim, score, distance });
        let with_released = ledger_of(snapshot, claims, standing.iter().copied().chain(released));
        let standing = ledger_of(snapshot, claims, standing);
        Some(Self { snapshot, claims, target, standing, with_released })
    }

    /// `rank` takes the candidate for unsaturated.
    pub fn covers(&self, rank: &Pick) -> bool {
        let ledger = match self.target {
            // Those who came later may have covered the target, but they did not take it from this slot.
            Some(target) if target.row == rank.row => return !target.class.has(Class::UNSATURATED),
            Some(target) if !rank.beats(&target, &self.snapshot.crowd.table) => &self.standing,
            _ => &self.with_released,
        };
        ledger.is_saturated(&self.snapshot.crowd.table, rank.row, self.claims.amount)
    }
}

fn ledger_of(
    snapshot: &Snapshot,
    claims: Claims,
    amounts: impl IntoIterator<Item = (Entity, f32)>,
) -> Ledger {
    let (mut ledger, crowd) = (Ledger::default(), (&snapshot.crowd.index, &snapshot.crowd.table));
    ledger.open(crowd, claims.kind, claims.amount);
    for (target, amount) in amounts {
        snapshot.row_of(target).into_iter().for_each(|row| ledger.claim(crowd, row, amount));
    }
    ledger
}
