//! What one team or alliance has claimed of each target, for one kind of claim.
//!
//! Amounts are whole numbers, so that their sum is the same in any order. A saturated target is closed in its
//! tree, and so is a node whose children all are, so a search never wades through a saturated crowd.

use crate::base::{reserve_snugly, resize_snugly};
use crate::index::{Index, Layer, MOST_LAYERS, NONE, Table, Tree};
use crate::rules::ClaimKind;
use crate::space::LANES;

/// Steps to one unit of health.
const FINENESS: f32 = 65_536.0;

#[derive(Debug)]
pub(crate) struct Ledger {
    kind: ClaimKind,
    /// The most slots that any profile in the contest gives a target.
    most_slots: f32,
    /// By row: steps of health, or slots.
    claimed: Vec<u64>,
    /// By layer.
    closed: [Closed; MOST_LAYERS],
}

/// The parts of one tree that are saturated for every claimant. Empty for a tree that was not built when the ledger
/// was opened.
#[derive(Debug, Default)]
pub(crate) struct Closed {
    by_leaf: Vec<u8>,
    by_node: Vec<u8>,
}

impl Default for Ledger {
    fn default() -> Self {
        Self { kind: ClaimKind::Slots, most_slots: 0.0, claimed: Vec::new(), closed: Default::default() }
    }
}

/// Whether so many steps cover this much health.
#[inline(always)]
pub(crate) fn covers(claimed: u64, capacity: f32) -> bool {
    capacity.is_finite() & (claimed >= steps(capacity))
}

pub(crate) fn steps(amount: f32) -> u64 {
    ((amount * FINENESS + 0.5) as u64).max(u64::from(amount > 0.0))
}

impl Ledger {
    /// Starts a contest with nothing claimed.
    pub fn open(&mut self, (index, table): (&Index, &Table), kind: ClaimKind, most_slots: f32) {
        (self.kind, self.most_slots) = (kind, most_slots);
        self.claimed.clear();
        resize_snugly(&mut self.claimed, table.rows.len(), 0);
        index.layers().for_each(|layer| self.closed[layer.number].reset(layer));
    }

    /// Claims `amount` of damage or healing, or one slot.
    #[inline]
    pub fn claim(&mut self, (index, table): (&Index, &Table), row: u32, amount: f32) {
        let claimed = &mut self.claimed[row as usize];
        *claimed = claimed.saturating_add(if self.kind == ClaimKind::Slots { 1 } else { steps(amount) });
        if self.is_saturated(table, row, self.most_slots)
            && let Some((layer, tree, place)) = index.place_of(table, row)
        {
            self.closed[layer.number].close(tree, place);
        }
    }

    /// For a claimant whose profile gives a target this many `slots`, if it claims slots.
    #[inline(always)]
    pub fn is_saturated(&self, table: &Table, row: u32, slots: f32) -> bool {
        let (claimed, capacity) =
            (self.claimed[row as usize], table.capacities[self.kind as usize][row as usize]);
        match self.kind {
            ClaimKind::Slots => claimed >= if capacity < 0.0 { slots } else { capacity } as u64,
            _ => covers(claimed, capacity),
        }
    }

    #[inline(always)]
    pub(super) fn closed(&self, layer: &Layer) -> &Closed {
        &self.closed[layer.number]
    }
}

impl Closed {
    /// For a search that heeds no claims.
    pub(super) const NOTHING: &Self = &Self { by_leaf: Vec::new(), by_node: Vec::new() };

    fn reset(&mut self, layer: &Layer) {
        let leaves = layer.targets.div_ceil(LANES);
        for list in [&mut self.by_leaf, &mut self.by_node] {
            list.clear();
            reserve_snugly(list, leaves);
        }
        if let Some(tree) = layer.tree() {
            self.by_leaf.resize(leaves, 0);
            self.by_leaf[leaves - 1] = (0xff_u32 << (layer.targets - (leaves - 1) * LANES)) as u8;
            self.by_node.resize(tree.nodes.len(), 0);
        }
    }

    fn close(&mut self, tree: &Tree, place: u32) {
        let mut child = place / LANES as u32;
        let Some(lanes) = self.by_leaf.get_mut(child as usize) else { return };
        *lanes |= 1 << (place as usize % LANES);
        let (mut is_full, mut parent) = (*lanes == u8::MAX, child / LANES as u32);
        while is_full && parent != NONE {
            let (node, closed) = (&tree.nodes[parent as usize], &mut self.by_node[parent as usize]);
            *closed |= 1 << (child - node.first_child);
            (is_full, child, parent) = (*closed == node.children, parent, node.parent);
        }
    }

    #[inline(always)]
    pub(super) fn lanes_of(&self, leaf: u32) -> u8 {
        self.by_leaf.get(leaf as usize).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub(super) fn children_of(&self, node: u32) -> u8 {
        self.by_node.get(node as usize).copied().unwrap_or(0)
    }
}
