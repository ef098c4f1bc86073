//! Splits a table's targets by alliance, and gives each layer a [tree](super::tree) once that is worth its cost.
//!
//! Queries share the index, so any of them may be the one to build a tree.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use smallvec::SmallVec;

use super::order::Order;
use super::{Entry, MOST_PARTS, Row, Table, TableSlice, Tree, share};
use crate::base::{Workers, resize_snugly_with};
use crate::rules::{Diplomacy, Needs, Side, Sides};
use crate::space::Up;

/// Up to four large alliances, and one layer for the rest.
pub(crate) const MOST_LAYERS: usize = 5;
/// Sorting a target costs about as much as reading this many rows.
const ROWS_PER_SORTED_TARGET: usize = 12;
/// Threads that share a build each read nearly all rows, which costs more than it saves while those fit a core's cache.
const MOST_TARGETS_FOR_ONE_THREAD: usize = 32_768;

/// Stands for a side in the [`target_sides`](Table::target_sides).
const NO_TARGET: u8 = 127;

/// How many targets each side has in some consecutive rows.
#[derive(Clone, Debug)]
pub(crate) struct TargetCounts {
    rows: usize,
    by_side: [u32; NO_TARGET as usize],
}

impl Default for TargetCounts {
    fn default() -> Self {
        Self { rows: 0, by_side: [0; _] }
    }
}

impl TargetCounts {
    /// Takes up to 65,535 targets at a time, and fills in their [`target_sides`](Table::target_sides).
    #[inline(always)]
    pub fn add(&mut self, table: &mut TableSlice<'_>) {
        self.rows += table.rows.len();
        for (side, row) in table.target_sides.iter_mut().zip(&*table.rows) {
            *side = select_unpredictable(row.is_indexed(), bytemuck::cast(row.side()), NO_TARGET);
        }
        // Counting row by row would wait for each store, and a pass for each side is vectorised.
        let (sides, mut side) = (&*table.target_sides, 0);
        while side < NO_TARGET {
            let count: u16 = sides.iter().map(|own| u16::from(*own == side)).sum();
            self.by_side[usize::from(side)] += u32::from(count);
            // On to the next side present: lower ones wrap.
            side += 1 + sides.iter().fold(NO_TARGET, |step, own| step.min(own.wrapping_sub(side + 1)));
        }
    }

    fn merge(&mut self, other: &Self) {
        self.rows += other.rows;
        self.by_side.iter_mut().zip(other.by_side).for_each(|(ours, theirs)| *ours += theirs);
    }

    fn of(&self, sides: Sides) -> usize {
        sides.iter().map(|side| self.by_side[side.index()] as usize).sum()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Layer {
    /// Its place among all layers.
    pub number: usize,
    /// Those that have a target in it.
    pub sides: Sides,
    pub targets: usize,
    tree: OnceLock<Tree>,
    /// It takes its memory when the layer is first sorted.
    pub(super) order: Mutex<Order>,
    /// How often it has been read row by row.
    row_reads: AtomicUsize,
}

impl Layer {
    #[inline(always)]
    pub fn tree(&self) -> Option<&Tree> {
        self.tree.get()
    }

    #[inline(always)]
    pub fn holds(&self, row: &Row) -> bool {
        row.is_indexed() & self.sides.contains(row.side())
    }
}

#[derive(Debug, Default)]
pub(crate) struct Index {
    pub up: Up,
    layers: [Layer; MOST_LAYERS],
    /// Consecutive shares of the rows, for threads to list.
    parts: Vec<TargetCounts>,
    /// By row, if a profile [needs](Needs::PLACES) them: `leaf * 8 + lane` in its layer's tree.
    places: Vec<AtomicU32>,
}

impl Index {
    /// Starts anew for a table whose consecutive chunks have these counts. No tree is built yet.
    pub fn reset<'a>(
        &mut self,
        table: &Table,
        chunks: impl ExactSizeIterator<Item = &'a TargetCounts>,
        (diplomacy, up): (&Diplomacy, Up),
        needs: Needs,
        workers: Workers,
    ) {
        let (count, mut chunks, mut all) = (chunks.len(), chunks, TargetCounts::default());
        let parts = workers.parts_for(table.rows.len() / 2048).min(MOST_PARTS);
        self.parts.clear();
        self.parts.reserve(MOST_PARTS);
        for number in 0..parts {
            let mut part = TargetCounts::default();
            chunks.by_ref().take(share(count, number, parts).len()).for_each(|chunk| part.merge(chunk));
            all.merge(&part);
            self.parts.push(part);
        }
        self.up = up;
        for (number, (layer, sides)) in self.layers.iter_mut().zip(alliances(&all, diplomacy)).enumerate() {
            let order = layer.order.get_mut().unwrap_or_else(PoisonError::into_inner);
            if let Some(tree) = layer.tree.take() {
                order.spare = tree;
            }
            if layer.sides != sides {
                order.grid = None;
            }
            (layer.number, layer.sides, layer.targets) = (number, sides, all.of(sides));
            *layer.row_reads.get_mut() = 0;
        }
        let places = if needs.covers(Needs::PLACES) { table.rows.len() } else { 0 };
        resize_snugly_with(&mut self.places, places, AtomicU32::default);
    }

    /// The layers that have any target.
    #[inline(always)]
    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.layers.iter().filter(|layer| layer.targets > 0)
    }

    /// The layers that have a target of any of `sides`.
    #[inline(always)]
    pub fn layers_of(&self, sides: Sides) -> impl Iterator<Item = &Layer> {
        self.layers.iter().filter(move |layer| layer.sides.meets(sides))
    }

    /// Builds the trees that are worth it for the `searches` that a layer is to have.
    pub fn prepare(&self, table: &Table, workers: Workers, searches: impl Fn(&Layer) -> usize) {
        let is_due =
            |layer: &&Layer| layer.tree().is_none() && is_worth_sorting(layer, searches(layer), table);
        let mut due: SmallVec<[_; MOST_LAYERS]> = self.layers().filter(is_due).collect();
        profiling::scope!("swarmlock::index");
        workers.for_each(&mut due, |_, layer| {
            self.build_with(layer, table, workers.only_if(layer.targets > MOST_TARGETS_FOR_ONE_THREAD));
        });
    }

    /// Builds the layer's tree if that is worth it for so many more `searches`, and returns whether it has.
    pub fn builds_for(&self, layer: &Layer, searches: usize, table: &Table) -> bool {
        let is_worth_it = is_worth_sorting(layer, layer.row_reads.load(Relaxed) + searches, table);
        if is_worth_it {
            self.build(layer, table);
        }
        is_worth_it
    }

    /// The layer's tree, or `None` if this search is to read its rows instead.
    #[inline(always)]
    pub fn tree_for_search<'a>(&self, layer: &'a Layer, table: &Table) -> Option<&'a Tree> {
        if layer.tree().is_none() && !self.builds_for(layer, 1, table) {
            layer.row_reads.fetch_add(1, Relaxed);
        }
        layer.tree()
    }

    pub fn build<'a>(&self, layer: &'a Layer, table: &Table) -> &'a Tree {
        profiling::scope!("swarmlock::index");
        self.build_with(layer, table, Workers::ALONE)
    }

    /// Only one thread may be asking for this layer's tree if `workers` are several.
    #[inline(never)]
    fn build_with<'a>(&self, layer: &'a Layer, table: &Table, workers: Workers) -> &'a Tree {
        layer.tree.get_or_init(|| {
            let mut order = layer.order.lock().unwrap_or_else(PoisonError::into_inner);
            let (crowd, mut members) = ((table, self.up), [false; 256]);
            layer.sides.iter().for_each(|side| members[side.index()] = true);
            if !order.update((layer.targets, &members), crowd, workers) {
                order.sorter.list(
                    self.parts.iter().map(|part| part.of(layer.sides)),
                    workers,
                    |number, entries| {
                        let first = self.parts[..number].iter().map(|part| part.rows).sum();
                        list_targets(
                            &members,
                            first,
                            &table.target_sides[first..][..self.parts[number].rows],
                            entries,
                        );
                    },
                );
                order.sort(crowd, workers);
            }
            let mut tree = std::mem::take(&mut order.spare);
            tree.build(order.sorter.order(), table, &self.places, workers);
            tree
        })
    }

    /// A target's layer and tree, and its `leaf * 8 + lane` in that, once it is built, if a profile needs places.
    #[inline(always)]
    pub fn place_of(&self, table: &Table, row: u32) -> Option<(&Layer, &Tree, u32)> {
        let layer = self.layers().find(|layer| layer.holds(&table.rows[row as usize]))?;
        Some((layer, layer.tree()?, self.places.get(row as usize)?.load(Relaxed)))
    }
}

fn is_worth_sorting(layer: &Layer, searches: usize, table: &Table) -> bool {
    searches.saturating_mul(table.rows.len()) > ROWS_PER_SORTED_TARGET * layer.targets
}

#[inline(never)]
fn list_targets(members: &[bool; 256], first_row: usize, sides: &[u8], entries: &mut [Entry]) {
    let mut count = 0;
    for (row, side) in (first_row as u32..).zip(sides) {
        // Each row is written, and kept only if it belongs, since no CPU could predict a branch on that.
        let Some(entry) = entries.get_mut(count) else { break };
        *entry = Entry::new(row, row);
        count += usize::from(members[usize::from(*side)]);
    }
}

/// The sides of each layer. Small alliances share layer 0.
fn alliances(counts: &TargetCounts, diplomacy: &Diplomacy) -> [Sides; MOST_LAYERS] {
    let present = || Side::all().filter(|side| counts.by_side[side.index()] > 0);
    let (mut layers, mut large, mut placed) = ([Sides::NONE; MOST_LAYERS], 0, Sides::NONE);
    for side in present() {
        if placed.contains(side) {
            continue;
        }
        let allies = diplomacy.alliance(side).iter().filter(|ally| counts.by_side[ally.index()] > 0);
        let alliance = allies.map(Sides::only).fold(Sides::NONE, Sides::union);
        let is_large = counts.of(alliance) * MOST_LAYERS > counts.of(Sides::ALL);
        large += usize::from(is_large);
        let layer = &mut layers[if is_large { large } else { 0 }];
        (*layer, placed) = (layer.union(alliance), placed.union(alliance));
    }
    layers
}
