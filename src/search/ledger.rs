//! What one team has claimed of each target, for one kind of claim.
//!
//! Amounts are whole numbers, so that their sum is the same in any order. A saturated target is closed in the
//! index, and so is a block whose children all are, so a search never wades through a saturated crowd.

use super::lanes::LANES;
use super::scene::Crowd;
use super::table::{NONE, resize_snugly};
use crate::base::prefetch::prefetch;
use crate::rules::claims::{ClaimKind, Claims};

/// Steps to one unit of health.
const FINENESS: f32 = 65_536.0;

/// A target's place in the index, and how much saturates it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Need {
    pub place: u32,
    /// Negative for slots that the claimant's profile counts. Infinite if nothing saturates it.
    amount: f32,
}

impl Need {
    pub const NONE: Self = Self { place: NONE, amount: f32::INFINITY };

    #[inline]
    pub fn of(crowd: &Crowd, row: u32, kind: ClaimKind) -> Self {
        Self::with_row(crowd, crowd.index.place_of(row), || row, kind)
    }

    #[inline(always)]
    pub fn at(crowd: &Crowd, place: u32, kind: ClaimKind) -> Self {
        Self::with_row(crowd, place, || crowd.index.row_at(place), kind)
    }

    #[inline(always)]
    fn with_row(crowd: &Crowd, place: u32, row: impl Fn() -> u32, kind: ClaimKind) -> Self {
        let target = || crowd.table.unit(row());
        let amount = match kind {
            _ if place == NONE => return Self::NONE,
            ClaimKind::Damage => (target().sundries.health + target().details.shield).max(0.0),
            ClaimKind::Healing => target().sundries.missing_health.max(0.0),
            ClaimKind::Slots if crowd.table.details.is_empty() => -1.0,
            ClaimKind::Slots => target().details.attacker_cap.map_or(-1.0, |cap| cap as f32),
        };
        Self { place, amount }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Ledger {
    kind: Option<ClaimKind>,
    /// The most slots that any profile in the contest gives a target.
    most_slots: f32,
    /// By place: steps of health, or slots.
    claimed: Vec<u64>,
    touched: Vec<u32>,
    closed_lanes: Vec<u8>,
    closed_children: Vec<u8>,
}

fn steps(amount: f32) -> u64 {
    ((amount * FINENESS + 0.5) as u64).max(u64::from(amount > 0.0))
}

impl Ledger {
    /// Call once for each new index.
    pub fn attach(&mut self, crowd: &Crowd) {
        self.forget_claims();
        resize_snugly(&mut self.claimed, crowd.index.packs().len() * LANES, 0);
    }

    /// Starts a contest with nothing claimed.
    pub fn open(&mut self, crowd: &Crowd, kind: ClaimKind, most_slots: f32) {
        self.forget_claims();
        (self.kind, self.most_slots) = (Some(kind), if kind == ClaimKind::Slots { most_slots } else { 0.0 });
        self.closed_lanes.clear();
        self.closed_lanes.resize(crowd.index.packs().len(), 0);
        for pack in crowd.index.roots.iter().map(|root| root.last_pack) {
            self.closed_lanes[pack as usize] = !crowd.index.pack(pack).used_lanes();
        }
        self.closed_children.clear();
        self.closed_children.resize(crowd.index.blocks.len(), 0);
    }

    fn forget_claims(&mut self) {
        self.touched.drain(..).for_each(|place| self.claimed[place as usize] = 0);
    }

    /// Claims `amount` of damage or healing, or one slot.
    pub fn claim(&mut self, crowd: &Crowd, row: u32, amount: f32) {
        self.kind.inspect(|kind| self.add(crowd, Need::of(crowd, row, *kind), amount));
    }

    /// As [`claim`](Self::claim), where the need is already known.
    #[inline(always)]
    pub fn add(&mut self, crowd: &Crowd, need: Need, amount: f32) {
        let claimed = &mut self.claimed[need.place as usize];
        if *claimed == 0 {
            self.touched.push(need.place);
        }
        let is_covered = if self.kind == Some(ClaimKind::Slots) {
            *claimed += 1;
            f64::from(*claimed as u32)
                >= f64::from(if need.amount < 0.0 { self.most_slots } else { need.amount })
        } else {
            *claimed = claimed.saturating_add(steps(amount));
            need.amount.is_finite() && *claimed >= steps(need.amount)
        };
        if is_covered {
            self.close(crowd, need.place);
        }
    }

    #[inline(always)]
    fn close(&mut self, crowd: &Crowd, place: u32) {
        let mut child = place / LANES as u32;
        self.closed_lanes[child as usize] |= 1 << (place as usize % LANES);
        let (mut is_full, mut at) = (self.closed_lanes[child as usize] == u8::MAX, child / LANES as u32);
        while is_full && at != NONE {
            let (block, closed) = (&crowd.index.blocks[at as usize], &mut self.closed_children[at as usize]);
            *closed |= 1 << (child - block.first_child);
            (is_full, child, at) = (*closed == block.children, at, block.parent);
        }
    }

    #[inline]
    pub fn is_saturated(&self, crowd: &Crowd, row: u32, claims: Claims) -> bool {
        self.covers(Need::of(crowd, row, claims.kind), claims.amount)
    }

    #[inline(always)]
    pub fn is_saturated_at(&self, crowd: &Crowd, place: u32, claims: Claims) -> bool {
        self.covers(Need::at(crowd, place, claims.kind), claims.amount)
    }

    /// Whether the need is met, for a claimant whose profile gives a target this many `slots`.
    #[inline(always)]
    pub fn covers(&self, need: Need, slots: f32) -> bool {
        let place = need.place as usize;
        if slots < self.most_slots && need.amount < 0.0 {
            return self.claimed[place] >= slots as u64;
        }
        self.closed_lanes
            .get(place / LANES)
            .is_some_and(|closed| (closed >> (place % LANES) & 1 == 1) | (need.amount == 0.0))
    }

    #[inline(always)]
    pub fn prefetch(&self, need: Need) {
        prefetch(&self.claimed, need.place as usize);
    }

    /// By pack.
    #[inline(always)]
    pub(super) fn all_closed_lanes(&self) -> &[u8] {
        &self.closed_lanes
    }

    /// By block.
    #[inline(always)]
    pub(super) fn all_closed_children(&self) -> &[u8] {
        &self.closed_children
    }

    #[inline(always)]
    pub(super) fn closed_lanes(&self, pack: u32) -> u8 {
        self.closed_lanes[pack as usize]
    }

    #[inline(always)]
    pub(super) fn closed_children(&self, block: u32) -> u8 {
        self.closed_children[block as usize]
    }
}
