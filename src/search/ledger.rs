//! What one team has claimed of each target, for one kind of claim.
//!
//! Amounts are whole numbers, so that their sum is the same in any order. A saturated target is closed in the
//! index, and so is a block whose children all are, so a search never wades through a saturated crowd.

use super::index::LANES;
use super::scene::Crowd;
use super::table::{NONE, Table, Unit, resize_snugly};
use crate::rules::claims::{ClaimKind, Claims};

/// Steps to one unit of health.
const FINENESS: f32 = 65_536.0;

#[derive(Debug, Default)]
pub(crate) struct Ledger {
    kind: Option<ClaimKind>,
    /// The most slots that any profile in the contest gives a target.
    most_slots: f32,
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
        resize_snugly(&mut self.claimed, crowd.table.rows.len(), 0);
    }

    /// Starts a contest with nothing claimed.
    pub fn open(&mut self, crowd: &Crowd, kind: ClaimKind, most_slots: f32) {
        self.forget_claims();
        (self.kind, self.most_slots) = (Some(kind), most_slots);
        self.closed_lanes.clear();
        self.closed_lanes.resize(crowd.index.packs.len() * LANES, 0);
        self.closed_children.clear();
        self.closed_children.resize(crowd.index.blocks.len(), 0);
    }

    fn forget_claims(&mut self) {
        self.touched.drain(..).for_each(|row| self.claimed[row as usize] = 0);
    }

    /// Claims `amount` of damage or healing, or one slot.
    pub fn claim(&mut self, crowd: &Crowd, row: u32, amount: f32) {
        let claimed = &mut self.claimed[row as usize];
        if *claimed == 0 {
            self.touched.push(row);
        }
        *claimed =
            claimed.saturating_add(steps(if self.kind == Some(ClaimKind::Slots) { 1.0 } else { amount }));
        let place = crowd.index.place_of(row);
        if self.is_covered(crowd.table.unit(row), row, self.most_slots) {
            self.close(crowd, place);
        }
    }

    fn close(&mut self, crowd: &Crowd, place: u32) {
        let mut child = place / LANES as u32;
        self.closed_lanes[child as usize] |= 1 << (place as usize % LANES);
        let mut is_full = self.closed_lanes[child as usize] == crowd.index.pack(child).used_lanes();
        let mut at = child / LANES as u32;
        while is_full && at != NONE {
            let (block, closed) = (&crowd.index.blocks[at as usize], &mut self.closed_children[at as usize]);
            *closed |= 1 << (child - block.first_child);
            (is_full, child, at) = (*closed == block.children, at, block.parent);
        }
    }

    #[inline]
    pub fn is_saturated(&self, table: &Table, row: u32, claims: Claims) -> bool {
        self.is_covered(table.unit(row), row, claims.amount)
    }

    #[inline]
    fn is_covered(&self, target: Unit<'_>, row: u32, slots: f32) -> bool {
        let need = match self.kind {
            Some(ClaimKind::Damage) => target.row.health + target.details.shield,
            Some(ClaimKind::Healing) => target.row.missing_health,
            _ => target.details.attacker_cap.map_or(slots, |cap| cap as f32),
        };
        need.is_finite() && self.claimed[row as usize] >= steps(need)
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
