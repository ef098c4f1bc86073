//! What one plan makes of each target whoever of one side asks, and the best of that below each node.
//!
//! A node's own bounds take each rule apart: it may have a hero and a visible unit, and yet no visible hero. This takes
//! together all that depends on the target alone: team, fog, names, tier, saturation, and the
//! [ratings](crate::scoring::judge::rate_target) of such policies as `splash`.
//!
//! It starts with nothing known, and a search fills in the leaves that it visits, so no target is rated that no search
//! meets. Threads may race, but every entry that is stored is a true upper bound.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::state::Search;
use crate::base::buffer::resize_snugly_with;
use crate::base::checksum::spread;
use crate::index::layers::Layer;
use crate::index::row::NONE;
use crate::index::tree::Tree;
use crate::rules::plan::Plan;
use crate::scoring::judge::rate_target;
use crate::space::simd::Simd;
use crate::space::simd::lanes::{LANES, set_bits};

/// Any further searches go without.
const MOST_CACHES: usize = 128;
const MOST_PROBES: usize = 8;

/// An entry has the tier above a code for the weighted sum, so the best is the highest.
const TIER_SHIFT: u32 = 28;
const CODE: u32 = (1 << TIER_SHIFT) - 1;
const NO_CANDIDATE: u32 = 0;
const ZERO_SUM: u32 = 1;
const UNKNOWN: u32 = u32::MAX;

type Entries = [AtomicU32; LANES];

/// The caches of one snapshot, as a hash table whose entries are set once.
#[derive(Debug, Default)]
pub(super) struct TargetCaches {
    table: OnceLock<Box<[OnceLock<TargetCache>]>>,
    spare: Mutex<Vec<Vec<Entries>>>,
}

impl TargetCaches {
    pub fn clear(&mut self) {
        let caches = self.table.get_mut().into_iter().flatten().filter_map(OnceLock::take);
        self.spare
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(caches.map(|cache| cache.entries));
    }

    /// The search's cache for a layer, if some search has opened it.
    #[inline(always)]
    pub fn get(&self, search: &Search<'_>, layer: &Layer) -> Option<&TargetCache> {
        let (table, key) = (self.table.get()?, key_of(search, layer));
        probed(table, key).map_while(OnceLock::get).find(|cache| cache.key == key)
    }

    #[inline(never)]
    pub fn open(&self, search: &Search<'_>, layer: &Layer, tree: &Tree) -> Option<&TargetCache> {
        let table = self.table.get_or_init(|| (0..MOST_CACHES).map(|_| OnceLock::new()).collect());
        let key = key_of(search, layer);
        let new = || {
            let mut entries =
                self.spare.lock().unwrap_or_else(PoisonError::into_inner).pop().unwrap_or_default();
            entries.clear();
            let unknown = || [const { AtomicU32::new(UNKNOWN) }; _];
            resize_snugly_with(&mut entries, tree.nodes.len() + tree.leaves().len(), unknown);
            TargetCache {
                key,
                entries,
                first_leaf: tree.nodes.len(),
                code_base: code_base(search.seeker.plan),
            }
        };
        probed(table, key).map(|entry| entry.get_or_init(new)).find(|cache| cache.key == key)
    }
}

/// Claims only grow within an update, so what a ledger has saturated stays so for every search that heeds one.
#[inline(always)]
fn key_of(Search { seeker, ledger, .. }: &Search<'_>, layer: &Layer) -> u64 {
    let of_search = (seeker.side.index() * 2 + usize::from(ledger.is_some())) << 8 | layer.number;
    u64::from(seeker.plan.serial) << 32 | of_search as u64
}

#[inline(always)]
fn probed<T>(table: &[T], key: u64) -> impl Iterator<Item = &T> {
    let first = (spread(key) >> 48) as usize;
    (first..first + MOST_PROBES).map(move |at| &table[at % MOST_CACHES])
}

/// A sum's code is its bits less this. No sum is above the total weight, and those far below it are rounded up.
fn code_base(plan: &Plan) -> u32 {
    plan.total_weight.to_bits().saturating_sub(CODE - 1)
}

#[derive(Debug)]
pub(super) struct TargetCache {
    key: u64,
    /// For the children of each node, and then for the targets of each leaf.
    entries: Vec<Entries>,
    first_leaf: usize,
    code_base: u32,
}

impl TargetCache {
    /// The children that may have a candidate of this tier, and the most that its weighted sum is in each.
    #[inline(always)]
    pub fn of_node<S: Simd>(&self, node: u32, tier: u8) -> (u8, S) {
        self.decode(self.load(node as usize), tier)
    }

    /// The same for the targets of a leaf, which are rated now if they have not been.
    #[inline(always)]
    pub fn of_leaf<S: Simd>(&self, search: &Search<'_>, tree: &Tree, leaf: u32) -> (u8, S) {
        self.decode(self.update_leaf(search, tree, leaf), search.passes.class.tier())
    }

    #[inline(never)]
    fn update_leaf(&self, search: &Search<'_>, tree: &Tree, leaf: u32) -> [u32; LANES] {
        let at = self.first_leaf + leaf as usize;
        let mut entries = self.load(at);
        for ((entry, stored), row) in
            entries.iter_mut().zip(&self.entries[at]).zip(tree.leaves()[leaf as usize].rows)
        {
            if *entry != NO_CANDIDATE && (row == NONE || search.is_saturated(row)) {
                *entry = NO_CANDIDATE;
            } else if *entry == UNKNOWN {
                *entry = rate_target(&search.seeker, row)
                    .map_or(NO_CANDIDATE, |(tier, sum)| self.encode(tier, sum));
            } else {
                continue;
            }
            stored.store(*entry, Relaxed);
        }
        entries
    }

    /// Passes what is now known below a node's child up to that node.
    #[inline(always)]
    pub fn update_child(&self, tree: &Tree, node: u32, child: usize) {
        let number = tree.nodes[node as usize].first_child as usize + child;
        let (below, lanes) = if tree.is_bottom(node) {
            (self.load(self.first_leaf + number), u8::MAX)
        } else {
            (self.load(number), tree.nodes[number].children)
        };
        let (best, entry) = (
            set_bits(lanes).fold(0, |best, lane| below[lane].max(best)),
            &self.entries[node as usize][child],
        );
        if best < entry.load(Relaxed) {
            entry.store(best, Relaxed);
        }
    }

    #[inline(always)]
    fn load(&self, at: usize) -> [u32; LANES] {
        self.entries[at].each_ref().map(|entry| entry.load(Relaxed))
    }

    fn encode(&self, tier: u8, sum: f32) -> u32 {
        let code = if sum == 0.0 {
            ZERO_SUM
        } else {
            sum.to_bits().saturating_sub(self.code_base).max(ZERO_SUM + 1)
        };
        u32::from(tier) << TIER_SHIFT | code
    }

    /// An entry of a higher tier says nothing of the sums in this one.
    #[inline(always)]
    fn decode<S: Simd>(&self, mut entries: [u32; LANES], tier: u8) -> (u8, S) {
        for entry in &mut entries {
            *entry = entry.saturating_sub(u32::from(tier) << TIER_SHIFT).min(CODE);
        }
        let codes = S::of_words(entries);
        let sums = codes.plus_words(S::of_word(self.code_base)) & !codes.same_words(S::of_word(ZERO_SUM));
        (!codes.same_words(S::of_word(NO_CANDIDATE)).bits(), sums)
    }
}
