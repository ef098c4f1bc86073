//! Targets in cell order as SIMD columns, under [blocks](super::block) that carry bounds.
//!
//! Each layer of the [sort](super::sort) is cut into packs of eight targets. Eight packs make a block, eight
//! blocks a larger one, and so on up to one root a layer.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::Zeroable;
use glam::Vec3;
use wide::f32x8;

use super::block::{Block, Boxes, Census, Oddities};
use super::lanes::{LANES, lanes};
use super::pack::{Crew, Octet, Pack};
use super::sort::{Entry, Sorter, TARGET_LAYERS};
use super::table::{NONE, Table, resize_snugly, resize_snugly_with};
use crate::base::parallel::Workers;
use crate::base::prefetch::prefetch;
use crate::rules::relation::Sides;
use crate::space::real::Real;
use crate::space::up::Up;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Root {
    pub block: u32,
    pub sides: Sides,
    /// The first place of its layer, and the one after the last.
    places: [u32; 2],
    pub last_pack: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Index {
    sorter: Sorter,
    /// Eight for each bottom block.
    pub packs: Vec<[Octet; LANES]>,
    /// The bottom blocks come first.
    pub blocks: Vec<Block>,
    pub roots: Vec<Root>,
    pub oddities: Oddities,
    /// Whether all rows are at one height, as in a 2D game.
    pub is_level: bool,
    /// By row. Packs are filled in parallel, and each row is in one.
    places: Vec<AtomicU32>,
    /// The first place of the rows that cannot be picked.
    targets_end: u32,
    /// The lowest and the highest fraction of all.
    pub health: [f32; 2],
}

impl Index {
    pub fn rebuild(&mut self, table: &Table, up: Up, workers: Workers) {
        profiling::scope!("swarmlock::index");
        self.sorter.sort(&table.rows, up, workers);
        let layers: [_; TARGET_LAYERS + 1] =
            std::array::from_fn(|layer| &self.sorter.order[self.sorter.layer(layer)]);
        let block_count = |entries: &[Entry]| entries.len().div_ceil(LANES * LANES);
        let bottom: usize = layers.iter().map(|entries| block_count(entries)).sum();
        resize_snugly(&mut self.packs, bottom, Zeroable::zeroed());
        resize_snugly(
            &mut self.blocks,
            bottom + bottom / (LANES - 1) + 12 * layers.len().min(bottom),
            Block::zeroed(),
        );
        self.roots.clear();
        (self.oddities, self.health) = (Oddities::default(), [1.0, 0.0]);
        resize_snugly_with(&mut self.places, table.rows.len(), AtomicU32::default);
        self.targets_end = ((bottom - block_count(layers[TARGET_LAYERS])) * LANES * LANES) as u32;

        let mut heights = [f32::INFINITY, f32::NEG_INFINITY];
        let (mut next_bottom, mut next_upper) = (0, bottom);
        for (layer, entries) in layers.into_iter().enumerate().filter(|(_, entries)| !entries.is_empty()) {
            let mut level = next_bottom..next_bottom + block_count(entries);
            next_bottom = level.end;
            let last_pack = (level.start * LANES + (entries.len() - 1) / LANES) as u32;
            let places = [level.start, level.end].map(|block| (block * LANES * LANES) as u32);
            let (blocks, packs) = (&mut self.blocks[level.clone()], &mut self.packs[level.clone()]);
            workers.for_pairs(blocks, packs, 16, |at, block, packs| {
                block.reset((level.start + at) * LANES);
                block.fill(packs, &entries[at * LANES * LANES..], &self.places, table, up);
            });
            while level.len() > 1 {
                let parents = next_upper..next_upper + level.len().div_ceil(LANES);
                let (below, above) = self.blocks.split_at_mut(next_upper);
                for (at, (children, parent)) in below[level.clone()].chunks_mut(LANES).zip(above).enumerate()
                {
                    parent.adopt(next_upper + at, level.start + at * LANES, children);
                }
                next_upper = parents.end;
                level = parents;
            }
            let (root, bounds) = (&self.blocks[level.start], self.blocks[level.start].bounds());
            heights = [heights[0].at_most(bounds.min[up.axis()]), heights[1].at_least(bounds.max[up.axis()])];
            self.is_level = heights[0] == heights[1];
            if layer == TARGET_LAYERS {
                break;
            }
            self.roots.push(Root {
                block: level.start as u32,
                sides: bounds.census.sides,
                places,
                last_pack,
            });
            self.oddities.include(root.oddities);
            self.health = [self.health[0].at_most(bounds.min[3]), self.health[1].at_least(bounds.max[3])];
        }
        self.blocks.truncate(next_upper);
    }

    /// A row's `pack * 8 + lane`. Neighbours of one layer have places next to each other. [`NONE`] for no row.
    #[inline(always)]
    pub fn place_of(&self, row: u32) -> u32 {
        self.places.get(row as usize).map_or(NONE, |place| place.load(Relaxed))
    }

    #[inline(always)]
    pub fn row_at(&self, place: u32) -> u32 {
        self.pack(place / LANES as u32).rows[place as usize % LANES]
    }

    #[inline(always)]
    pub fn is_target(&self, place: u32) -> bool {
        place < self.targets_end
    }

    #[inline(always)]
    pub fn crew(&self, pack: u32) -> &Crew {
        &self.octets()[pack as usize].crew
    }

    #[inline(always)]
    pub fn octets(&self) -> &[Octet] {
        self.packs.as_flattened()
    }

    /// Fetches what the packs after this one will need, each a step further ahead than the fetch that needs it.
    #[inline(always)]
    pub fn prefetch_after(&self, number: u32) {
        let Some(next) = self.octets().get(number as usize..number as usize + 8) else { return };
        next[7].prefetch();
        for row in next[4].crew.held {
            prefetch(&self.places, row as usize);
        }
        if let Some(held) = self.octets().get(self.place_of(next[2].crew.held[7]) as usize / LANES) {
            prefetch(&held.pack.position, 0);
            prefetch(&held.pack.position, 2);
        }
    }

    #[inline(always)]
    pub fn is_bottom(&self, block: u32) -> bool {
        (block as usize) < self.packs.len()
    }

    #[inline(always)]
    pub fn pack(&self, pack: u32) -> &Pack {
        &self.octets()[pack as usize].pack
    }

    #[inline(always)]
    pub fn census(&self, pack: u32) -> &Census {
        &self.blocks[pack as usize / LANES].census[pack as usize % LANES]
    }

    /// Calls `visit` with each bottom block and those of its packs that `admit` lets through at every level,
    /// and that hold any of `sides`. Stops, and returns false, when `visit` does.
    #[inline]
    pub fn walk(
        &self,
        sides: Sides,
        admit: &impl Fn(&Boxes) -> u8,
        visit: &mut impl FnMut(&Block, u8) -> bool,
    ) -> bool {
        let mut roots = self.roots.iter().filter(|root| root.sides.meets(sides));
        // Where every side is wanted, the census need not be fetched.
        roots.all(|root| {
            self.walk_from(root.block, Some(sides).filter(|_| root.sides.union(sides) != sides), admit, visit)
        })
    }

    fn walk_from(
        &self,
        at: u32,
        sides: Option<Sides>,
        admit: &impl Fn(&Boxes) -> u8,
        visit: &mut impl FnMut(&Block, u8) -> bool,
    ) -> bool {
        let block = &self.blocks[at as usize];
        let mut admitted = admit(&block.boxes) & block.children;
        if let Some(sides) = sides {
            lanes(admitted)
                .for_each(|child| admitted ^= u8::from(!block.census[child].sides.meets(sides)) << child);
        }
        if self.is_bottom(at) {
            return admitted == 0 || visit(block, admitted);
        }
        lanes(admitted).for_each(|child| self.blocks[block.first_child as usize + child].prefetch());
        lanes(admitted).all(|child| self.walk_from(block.first_child + child as u32, sides, admit, visit))
    }

    /// The places of all targets of `sides`, if those are exactly one layer.
    #[inline(always)]
    pub fn layer_of(&self, sides: Sides) -> Option<[u32; 2]> {
        let mut roots = self.roots.iter().filter(|root| root.sides.meets(sides));
        let only = roots.next().filter(|root| root.sides.union(sides) == sides && roots.next().is_none());
        only.map(|root| root.places)
    }

    /// Calls `visit` with at least every target of `sides` whose body touches a box.
    pub fn for_each_near(&self, min: Vec3, max: Vec3, sides: Sides, mut visit: impl FnMut(u32)) {
        let admit = |boxes: &Boxes| boxes.touching(min, max, boxes.extent * f32x8::splat(1.0001));
        self.walk(sides, &admit, &mut |block, packs| {
            for pack in lanes(packs).map(|child| self.pack(block.first_child + child as u32)) {
                let points = Boxes { min: pack.position, max: pack.position, extent: pack.extent };
                lanes(admit(&points) & pack.used_lanes()).for_each(|lane| visit(pack.rows[lane]));
            }
            true
        });
    }
}
