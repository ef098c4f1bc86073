//! Targets in cell order as SIMD columns, under [blocks](super::block) that carry bounds.
//!
//! Each layer of the [sort](super::sort) is cut into packs of eight targets. Eight packs make a block, eight
//! blocks a larger one, and so on up to one root a layer.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::Zeroable;

use super::block::{Block, Census, Oddities};
use super::lanes::LANES;
use super::pack::{Badge, Crew, Facings, Pack};
use super::sort::{Entry, Sorter, TARGET_LAYERS};
use super::table::{NONE, Table, resize_snugly, resize_snugly_with};
use crate::base::parallel::Workers;
use crate::base::prefetch::{prefetch, warm};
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
    packs: Vec<[Pack; LANES]>,
    crews: Vec<[Crew; LANES]>,
    /// Empty unless a plan needs them.
    facings: Vec<[Facings; LANES]>,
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
    pub fn rebuild(&mut self, table: &Table, up: Up, with_facings: bool, workers: Workers) {
        profiling::scope!("swarmlock::index");
        self.sorter.sort(&table.rows, up, workers);
        let layers: [_; TARGET_LAYERS + 1] =
            std::array::from_fn(|layer| &self.sorter.order[self.sorter.layer(layer)]);
        let block_count = |entries: &[Entry]| entries.len().div_ceil(LANES * LANES);
        let bottom: usize = layers.iter().map(|entries| block_count(entries)).sum();
        resize_snugly(&mut self.packs, bottom, Zeroable::zeroed());
        resize_snugly(&mut self.crews, bottom, Zeroable::zeroed());
        resize_snugly(&mut self.facings, if with_facings { bottom } else { 0 }, Zeroable::zeroed());
        resize_snugly(
            &mut self.blocks,
            bottom + bottom / (LANES - 1) + 12 * layers.len().min(bottom),
            Block::zeroed(),
        );
        self.roots.clear();
        (self.oddities, self.health) = (Oddities::default(), [1.0, 0.0]);
        resize_snugly_with(&mut self.places, table.rows.len(), AtomicU32::default);
        warm(&self.places);
        warm(&table.held);
        self.targets_end = ((bottom - block_count(layers[TARGET_LAYERS])) * LANES * LANES) as u32;

        let mut heights = [f32::INFINITY, f32::NEG_INFINITY];
        let (mut next_bottom, mut next_upper) = (0, bottom);
        for (layer, entries) in layers.into_iter().enumerate().filter(|(_, entries)| !entries.is_empty()) {
            let mut level = next_bottom..next_bottom + block_count(entries);
            next_bottom = level.end;
            let last_pack = (level.start * LANES + (entries.len() - 1) / LANES) as u32;
            let places = [level.start, level.end].map(|block| (block * LANES * LANES) as u32);
            let facings = self.facings.get_mut(level.clone()).unwrap_or_default();
            let columns = (
                (&mut self.blocks[level.clone()], &mut self.packs[level.clone()]),
                (&mut self.crews[level.clone()], facings),
            );
            workers.for_stretches(columns, 16, |first, ((blocks, packs), (crews, facings))| {
                for (at, block) in blocks.iter_mut().enumerate() {
                    let own = (&mut packs[at], &mut crews[at], facings.get_mut(at));
                    block.reset((level.start + first + at) * LANES);
                    let entries = &entries[(first + at) * LANES * LANES..];
                    block.fill(own, entries, &self.places, table, up);
                }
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

    /// [`place_of`](Self::place_of) for eight rows.
    #[inline(always)]
    pub fn find_places(&self, rows: &[u32; LANES], places: &mut [u32; LANES]) {
        let all = &self.places[..];
        for (place, row) in places.iter_mut().zip(rows) {
            *place = all.get(*row as usize).map_or(NONE, |place| place.load(Relaxed));
        }
    }

    #[inline(always)]
    pub fn is_target(&self, place: u32) -> bool {
        place < self.targets_end
    }

    #[inline(always)]
    pub fn crew(&self, pack: u32) -> &Crew {
        &self.crews()[pack as usize]
    }

    #[inline(always)]
    pub fn packs(&self) -> &[Pack] {
        self.packs.as_flattened()
    }

    #[inline(always)]
    pub fn crews(&self) -> &[Crew] {
        self.crews.as_flattened()
    }

    #[inline(always)]
    pub fn facings(&self) -> &[Facings] {
        self.facings.as_flattened()
    }

    /// Only while a plain plan has angles.
    #[inline(always)]
    pub fn facings_of(&self, pack: u32) -> &Facings {
        &self.facings()[pack as usize]
    }

    #[inline(always)]
    pub fn badge_at(&self, place: u32) -> Badge {
        self.crew(place / LANES as u32).badges[place as usize % LANES]
    }

    #[inline(always)]
    pub fn bottom_blocks(&self) -> usize {
        self.packs.len()
    }

    /// Fetches what the seekers of a pack are to search by.
    #[inline(always)]
    pub fn prefetch_seekers(&self, pack: u32) {
        let number = pack as usize;
        if let Some(pack) = self.packs().get(number) {
            pack.prefetch();
            prefetch(&pack.rows, 0);
        }
        prefetch(self.crews(), number);
        if let Some(facings) = self.facings().get(number) {
            prefetch(facings, 0);
            prefetch(facings, 2);
        }
    }

    #[inline(always)]
    pub fn is_bottom(&self, block: u32) -> bool {
        (block as usize) < self.packs.len()
    }

    #[inline(always)]
    pub fn pack(&self, pack: u32) -> &Pack {
        &self.packs()[pack as usize]
    }

    #[inline(always)]
    pub fn census(&self, pack: u32) -> &Census {
        &self.blocks[pack as usize / LANES].census[pack as usize % LANES]
    }

    /// The places of all targets of `sides`, if those are exactly one layer.
    #[inline(always)]
    pub fn layer_of(&self, sides: Sides) -> Option<[u32; 2]> {
        let mut roots = self.roots.iter().filter(|root| root.sides.meets(sides));
        let only = roots.next().filter(|root| root.sides.union(sides) == sides && roots.next().is_none());
        only.map(|root| root.places)
    }
}
