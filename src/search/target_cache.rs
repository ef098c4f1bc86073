//! What one plan makes of each target whoever of one side asks, and the best of that below each node.
//!
//! A node's own bounds take each rule apart: it may have a hero and a visible unit, and yet no visible hero. This takes
//! together all that depends on the target alone: team, fog, names, tier, saturation, and the
//! [ratings](crate::scoring::judge::rate_target) of such policies as `splash` and `random`.
//!
//! It starts with nothing known, and a search fills in the leaves that it visits, so no target is rated that no search
//! meets. Threads may race, but every entry that is stored is a true upper bound.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use wide::f32x8;

use super::Search;
use crate::base::{Key, OnceTable};
use crate::index::{Layer, NONE, Tree};
use crate::scoring::rate_target;
use crate::space::{LANES, Simd};

/// An entry is the bits of a weighted sum, or one of these.
const NO_CANDIDATE: f32 = -1.0;
const UNKNOWN: f32 = f32::INFINITY;

type Entries = [AtomicU32; LANES];

/// Those of one snapshot.
#[derive(Debug, Default)]
pub(super) struct TargetCaches(OnceTable<Entries>);

impl TargetCaches {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// That of the search's pass in a layer, if some search has opened it.
    #[inline(always)]
    pub fn get<'a>(&'a self, search: &Search<'_>, layer: &Layer, tree: &'a Tree) -> Option<TargetCache<'a>> {
        Some(TargetCache { entries: self.0.get(key_of(search, layer))?, tree })
    }

    pub fn open<'a>(&'a self, search: &Search<'_>, layer: &Layer, tree: &'a Tree) -> TargetCache<'a> {
        let (len, unknown) =
            (tree.nodes.len() + tree.leaves().len(), || [const { AtomicU32::new(UNKNOWN.to_bits()) }; _]);
        TargetCache { entries: self.0.open(key_of(search, layer), len, unknown), tree }
    }
}

/// Claims only grow within an update, so what a ledger has saturated stays so for every search that heeds one.
#[inline(always)]
fn key_of(Search { seeker, ledger, passes, .. }: &Search<'_>, layer: &Layer) -> Key {
    let stream = if seeker.plan.shortcuts.random { seeker.stream().number() } else { 0 };
    let asker = u32::from_le_bytes([seeker.side.index() as u8, seeker.viewer.index() as u8, stream, 0]);
    let pass = u32::from_le_bytes([passes.class.tier(), layer.number as u8, ledger.is_some().into(), 0]);
    [seeker.plan.serial, asker, pass]
}

/// For one plan, side, fog, random stream and tier, in one tree.
#[derive(Clone, Copy)]
pub(super) struct TargetCache<'a> {
    /// For the children of each node, and then for the targets of each leaf.
    entries: &'a [Entries],
    tree: &'a Tree,
}

impl TargetCache<'_> {
    /// The most that the weighted sum of a candidate is below each child. Negative if there is none.
    #[inline(always)]
    pub fn of_node<S: Simd>(self, node: u32) -> S {
        let mut words = [0; LANES];
        for (word, entry) in words.iter_mut().zip(&self.entries[node as usize]) {
            *word = entry.load(Relaxed);
        }
        S::of_words(words)
    }

    /// The same for the targets of a leaf, which are rated now if they have not been.
    #[inline(never)]
    pub fn of_leaf(self, search: &Search<'_>, leaf: u32) -> f32x8 {
        let (entries, rows) =
            (&self.entries[self.tree.nodes.len() + leaf as usize], self.tree.leaves()[leaf as usize].rows);
        f32x8::from_array(std::array::from_fn(|lane| {
            let (known, row) = (f32::from_bits(entries[lane].load(Relaxed)), rows[lane]);
            let sum = match known {
                NO_CANDIDATE => return known,
                _ if row == NONE || search.is_saturated(row) => None,
                UNKNOWN => rate_target(&search.seeker, row, search.passes.class.tier()),
                _ => return known,
            };
            entries[lane].store(sum.unwrap_or(NO_CANDIDATE).to_bits(), Relaxed);
            sum.unwrap_or(NO_CANDIDATE)
        }))
    }

    /// Records the best that a visit has found below a node's child: these `sums`, of which only some `lanes` count.
    #[inline(always)]
    pub fn update<S: Simd>(self, node: u32, child: usize, sums: S, lanes: u8) {
        let best = -S::mask(lanes).select(-sums, S::of(-NO_CANDIDATE)).lowest();
        let entry = &self.entries[node as usize][child];
        if best < f32::from_bits(entry.load(Relaxed)) {
            entry.store(best.to_bits(), Relaxed);
        }
    }
}
