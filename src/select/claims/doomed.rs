//! The targets that shots in flight saturate by themselves, on which a claim no longer holds.

use crate::base::Time;
use crate::rules::{ClaimKind, Diplomacy, Rulebook, Sides};
use crate::search::{covers, steps};
use crate::select::{InFlight, Snapshot};

/// A target's row, the first side that claims, whether its allies count too, and the kind of the claims.
type ClaimKey = (u32, u8, bool, u8);

/// The saturated targets, sorted by key, each with the steps of health in flight to it.
#[derive(Debug, Default)]
pub(crate) struct Doomed(Vec<(ClaimKey, u64)>);

fn claim_key(row: u32, sides: Sides, kind: ClaimKind) -> ClaimKey {
    (row, sides.first().index() as u8, sides.has_several(), kind as u8)
}

impl Doomed {
    pub fn find(
        &mut self,
        in_flight: &InFlight,
        snapshot: &Snapshot,
        rulebook: &Rulebook,
        diplomacy: &Diplomacy,
        now: Time,
    ) {
        self.0.clear();
        for (row, shot) in in_flight.standing(snapshot, now) {
            let entry = |sides| (claim_key(row, sides, shot.kind), steps(shot.amount));
            self.0.push(entry(Sides::only(shot.shooter.side)));
            if rulebook.has_allied_claims
                && let alliance = diplomacy.alliance(shot.shooter.side)
                && alliance.has_several()
            {
                self.0.push(entry(alliance));
            }
        }
        self.0.sort_unstable();
        self.0.dedup_by(|(next, more), (first, sum)| {
            if next == first {
                *sum = sum.saturating_add(*more);
            }
            next == first
        });
        self.0.retain(|&((row, .., kind), sum)| {
            // A kind that no profile claims any longer has no column.
            let capacity = snapshot.crowd.table.capacities[usize::from(kind)].get(row as usize);
            capacity.is_some_and(|capacity| covers(sum, *capacity))
        });
    }

    /// By the shots of `sides`, which are one side or an alliance.
    #[inline(always)]
    pub fn has(&self, row: u32, sides: Sides, kind: ClaimKind) -> bool {
        self.0.binary_search_by_key(&claim_key(row, sides, kind), |(key, _)| *key).is_ok()
    }
}
