//! A table with its index, and the visits of a box that areas, splash, flicks and engagement make.

use glam::Vec3;
use wide::f32x8;

use super::splash::{self, SplashCache};
use super::target_cache::TargetCaches;
use crate::base::parallel::Workers;
use crate::index::layers::{Index, TargetCounts};
use crate::index::row::{NONE, Status};
use crate::index::sort::Sorter;
use crate::index::table::Table;
use crate::index::tree::Tree;
use crate::rules::needs::Needs;
use crate::rules::relation::{Diplomacy, Sides};
use crate::scoring::scene::{SplashCounter, SplashQuery};
use crate::space::range::outward;
use crate::space::real::Real;
use crate::space::simd::Simd;
use crate::space::simd::lanes::set_bits;
use crate::space::up::Up;

/// A chunk's searches and what the first few want, to tell which layers are worth a tree.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SearchSample {
    pub searches: usize,
    wanted: [Sides; Self::SIZE],
    len: usize,
}

impl SearchSample {
    pub const SIZE: usize = 8;

    #[inline(always)]
    pub fn add(&mut self, wanted: impl FnOnce() -> Sides) {
        if let Some(next) = self.wanted.get_mut(self.len) {
            (*next, self.len) = (wanted(), self.len + 1);
        }
    }

    /// How many of the first few want any of `sides`.
    fn wanting(&self, sides: Sides) -> usize {
        self.wanted.iter().filter(|wanted| wanted.meets(sides)).count()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Crowd {
    pub table: Table,
    pub index: Index,
    splash: SplashCache,
    pub(super) target_caches: TargetCaches,
}

impl Crowd {
    pub fn of(table: Table) -> Self {
        Self { table, ..Self::default() }
    }

    /// Call after changing the table, whose consecutive chunks have these counts.
    pub fn reset_index<'a>(
        &mut self,
        chunks: impl ExactSizeIterator<Item = &'a TargetCounts>,
        (diplomacy, up): (&Diplomacy, Up),
        needs: Needs,
        workers: Workers,
    ) {
        self.index.reset(&self.table, chunks, diplomacy, up, workers);
        self.target_caches.clear();
        self.splash.reset(if needs.covers(Needs::SPLASH) { self.table.rows.len() } else { 0 });
    }

    /// Builds the trees that these searches are worth.
    pub fn prepare_for<'a>(&self, counts: impl Iterator<Item = &'a SearchSample> + Clone, workers: Workers) {
        self.index.prepare(&self.table, workers, |sides| {
            let seen = counts.clone().map(|sample| sample.wanting(sides)).sum();
            // A few say little about the rest, and a tree can still be built later.
            let scaled = |sample: &SearchSample| sample.wanting(sides) * sample.searches / sample.len.max(1);
            if seen < SearchSample::SIZE / 2 { seen } else { counts.clone().map(scaled).sum() }
        });
    }

    /// Puts the listed searches in cell order, unless the trees fit the cache anyway. `row_of` gives a search's seeker.
    pub fn order_searches(
        &self,
        searches: &mut Sorter,
        workers: Workers,
        row_of: &(dyn Fn(u32) -> u32 + Sync),
    ) {
        const FEW_TARGETS: usize = 4096;
        const FEW_SEARCHES: usize = 256;
        let sorted = self.index.layers().filter(|layer| layer.tree().is_some());
        if sorted.map(|layer| layer.targets).sum::<usize>() > FEW_TARGETS
            && searches.order().len() > FEW_SEARCHES
        {
            searches.sort(&self.table.rows, self.index.up, workers, row_of);
        }
    }

    /// The sides whose targets are all in a tree.
    pub fn sorted_sides(&self) -> Sides {
        self.index
            .layers()
            .filter(|layer| layer.tree().is_some())
            .fold(Sides::NONE, |all, layer| all.union(layer.sides))
    }

    /// Call after changing who is whose enemy.
    pub fn forget_ratings(&mut self) {
        self.target_caches.clear();
        self.splash.reset(0);
    }

    /// Calls `visit` with at least every target of `sides` whose body touches a box.
    pub fn for_each_near(&self, corners: [Vec3; 2], sides: Sides, mut visit: impl FnMut(u32)) {
        self.any_near(corners, sides, |row| {
            visit(row);
            false
        });
    }

    /// As [`for_each_near`](Self::for_each_near), up to the first that passes `test`.
    pub fn any_near(&self, corners: [Vec3; 2], sides: Sides, mut test: impl FnMut(u32) -> bool) -> bool {
        let mask = Status::mask_of_sides(sides.folded());
        self.index.layers_of(sides).any(|layer| match self.index.tree_for_search(layer, &self.table) {
            Some(tree) => any_under(tree, tree.root(), &corners, mask, &mut test),
            None => (0..).zip(&self.table.rows).any(|(at, row)| {
                let gap = |axis: usize| gap(&corners, axis, [row.position[axis]; 2]);
                layer.holds(row) & (gap(0).at_least(gap(1)).at_least(gap(2)) <= outward(row.extent))
                    && test(at)
            }),
        })
    }
}

/// How far a span of coordinates lies outside the box, along one axis.
#[inline(always)]
fn gap<R: Real>([min, max]: &[Vec3; 2], axis: usize, [low, high]: [R; 2]) -> R {
    (low - R::of(max[axis])).at_least(R::of(min[axis]) - high)
}

#[inline(always)]
fn touches(corners: &[Vec3; 2], [x, y, z]: [[f32x8; 2]; 3], extent: f32x8) -> u8 {
    let widest = gap(corners, 0, x).at_least(gap(corners, 1, y)).at_least(gap(corners, 2, z));
    widest.simd_le(outward(extent)).bits()
}

fn any_under(
    tree: &Tree,
    number: u32,
    corners: &[Vec3; 2],
    sides: u32,
    test: &mut impl FnMut(u32) -> bool,
) -> bool {
    let node = &tree.nodes[number as usize];
    let near =
        touches(corners, node.aabb, node.extent) & node.children & !node.any_status.lacks(sides).bits();
    set_bits(near).map(|child| node.first_child + child as u32).any(|child| {
        if !tree.is_bottom(number) {
            return any_under(tree, child, corners, sides, test);
        }
        let leaf = &tree.leaves()[child as usize];
        let near = touches(corners, leaf.position.map(|axis| [axis; 2]), leaf.extent);
        set_bits(near).map(|lane| leaf.rows[lane]).any(|row| row != NONE && test(row))
    })
}

impl SplashCounter for Crowd {
    fn count(&self, diplomacy: &Diplomacy, query: SplashQuery, row: u32) -> [u64; 2] {
        self.splash.get_or_count(query, row, || {
            splash::count(&self.table, diplomacy, query, row, |corners, sides, visit| {
                self.for_each_near(corners, sides, visit);
            })
        })
    }
}
