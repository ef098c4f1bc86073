//! The targets that shots in flight saturate by themselves, on which a claim no longer holds.

use crate::base::clock::Time;
use crate::rules::claims::ClaimKind;
use crate::rules::relation::Side;
use crate::search::ledger::{covers, steps};
use crate::select::in_flight::InFlight;
use crate::select::snapshot::Snapshot;

/// A target's row, and the side and kind of the claims.
type Claimed = (u32, u8, u8);

/// In order, each with the steps that are claimed.
#[derive(Debug, Default)]
pub(crate) struct Doomed(Vec<(Claimed, u64)>);

fn claimed(row: u32, side: Side, kind: ClaimKind) -> Claimed {
    (row, side.index() as u8, kind as u8)
}

impl Doomed {
    pub fn find(&mut self, in_flight: &InFlight, snapshot: &Snapshot, now: Time) {
        self.0.clear();
        self.0.extend(in_flight.shots().filter(|shot| !now.has_reached(shot.expires)).filter_map(|shot| {
            Some((claimed(snapshot.row_of(shot.target)?, shot.shooter.side, shot.kind), steps(shot.amount)))
        }));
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
        self.0.binary_search_by_key(&claimed(row, side, kind), |(claimed, _)| *claimed).is_ok()
    }
}
