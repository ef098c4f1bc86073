//! The targets that shots in flight saturate by themselves, on which a claim no longer holds.

use crate::base::clock::Time;
use crate::rules::claims::ClaimKind;
use crate::rules::relation::Side;
use crate::search::ledger::{covers, steps};
use crate::select::in_flight::InFlight;
use crate::select::snapshot::Snapshot;

/// A target's row, and the side and kind of the claims.
type ClaimKey = (u32, u8, u8);

/// The saturated targets, sorted by key, each with the steps of health in flight to it.
#[derive(Debug, Default)]
pub(crate) struct Doomed(Vec<(ClaimKey, u64)>);

fn claim_key(row: u32, side: Side, kind: ClaimKind) -> ClaimKey {
    (row, side.index() as u8, kind as u8)
}

impl Doomed {
    pub fn find(&mut self, in_flight: &InFlight, snapshot: &Snapshot, now: Time) {
        self.0.clear();
        let shots = in_flight.standing(snapshot, now);
        self.0.extend(
            shots.map(|(row, shot)| (claim_key(row, shot.shooter.side, shot.kind), steps(shot.amount))),
        );
        self.0.sort_unstable();
        self.0.dedup_by(|(next, more), (first, sum)| {
            if next == first {
                *sum = sum.saturating_add(*more);
            }
            next == first
        });
        self.0.retain(|&((row, _, kind), sum)| {
            // A kind that no profile claims any longer has no column.
            let capacity = snapshot.crowd.table.capacities[usize::from(kind)].get(row as usize);
            capacity.is_some_and(|capacity| covers(sum, *capacity))
        });
    }

    #[inline(always)]
    pub fn has(&self, row: u32, side: Side, kind: ClaimKind) -> bool {
        self.0.binary_search_by_key(&claim_key(row, side, kind), |(key, _)| *key).is_ok()
    }
}
