//! Claims whose shots have left. They outlive their claimants.

use hecs::Entity;

use super::{Slot, Snapshot};
use crate::base::{Time, impl_hash};
use crate::rules::{ClaimKind, Claims, Rulebook, Side};
use crate::world::CastScale;

/// Names the claim of a shot in flight. See [`Targeting::launch_claim`](crate::Targeting::launch_claim).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ClaimId(u64);

/// Who fires.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Shooter {
    pub entity: Entity,
    pub slot: u8,
    pub side: Side,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Shot {
    id: ClaimId,
    pub shooter: Shooter,
    pub target: Entity,
    pub kind: ClaimKind,
    pub amount: f32,
    pub expires: Time,
    ended: bool,
}

impl_hash!(Shot { floats: amount; others: id, shooter, target, kind, expires, ended });

#[derive(Clone, Debug, Default, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct InFlight {
    /// By rising id. Ended ones stay until the next sweep, so that ending one moves nothing.
    shots: Vec<Shot>,
    next_id: u64,
}

impl InFlight {
    /// Moves a slot's damage or healing onto a shot at its target. `None` if its profile claims neither.
    pub fn launch(
        &mut self,
        shooter: Shooter,
        (slot, scale): (&mut Slot, CastScale),
        rulebook: &Rulebook,
        now: Time,
    ) -> Option<ClaimId> {
        let claims = rulebook.plan(slot.profile)?.claims.filter(|claims| claims.kind != ClaimKind::Slots)?;
        let (id, target) = (ClaimId(self.next_id), slot.target?);
        let amount = claimed_amount(slot, claims, || Some(scale));
        self.next_id = self.next_id.wrapping_add(1);
        let expires = claims.flight_deadline(now);
        self.shots.push(Shot { id, shooter, target, kind: claims.kind, amount, expires, ended: false });
        slot.release_claim();
        Some(id)
    }

    /// Returns whether the claim was still open.
    pub fn end(&mut self, id: ClaimId) -> bool {
        let found = self.shots.binary_search_by_key(&id, |shot| shot.id);
        found.is_ok_and(|at| !std::mem::replace(&mut self.shots[at].ended, true))
    }

    /// Open shots, the expired among them.
    pub fn shots(&self) -> impl Iterator<Item = &Shot> {
        self.shots.iter().filter(|shot| !shot.ended)
    }

    /// The shots that still count, each with its target's row.
    pub fn standing(&self, snapshot: &Snapshot, now: Time) -> impl Iterator<Item = (u32, &Shot)> {
        let unexpired = self.shots().filter(move |shot| !now.has_reached(shot.expires));
        unexpired.filter_map(|shot| Some((snapshot.row_of(shot.target)?, shot)))
    }

    pub fn sweep(&mut self, now: Time) {
        self.shots.retain(|shot| !shot.ended && !now.has_reached(shot.expires));
    }

    /// Ids go on rising, so that an old one never names a new shot.
    pub fn clear(&mut self) {
        self.shots.clear();
    }
}

/// The damage or healing that a slot claims, or the slots that its profile gives a target.
#[inline(always)]
pub(crate) fn claimed_amount(slot: &Slot, claims: Claims, scale: impl FnOnce() -> Option<CastScale>) -> f32 {
    if claims.kind == ClaimKind::Slots {
        return claims.amount;
    }
    let amount = slot.extras().claim_amount.unwrap_or(claims.amount);
    scale().map_or(amount, |scale| scale.of_amount(amount))
}
