//! Targets in cell order as SIMD columns, under blocks that carry bounds.
//!
//! Each layer of the [sort](super::sort) is cut into packs of eight targets. Eight packs make a block, eight
//! blocks a larger one, and so on up to one root a layer. A block holds, for each of its children, all that is
//! needed to bound the rank of anything inside: its box, its largest body, its ranges of health and values, its
//! teams and categories, and its lowest key.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::Zeroable;
use glam::Vec3;
use wide::f32x8;

use super::pack::{Crew, Octet, Pack, higher, lower};
use super::rank::Tiebreak;
use super::sort::{Entry, Sorter, TARGET_LAYERS};
use super::table::{NONE, Row, Table, resize_snugly, resize_snugly_with};
use crate::base::parallel::Workers;
use crate::base::prefetch::prefetch;
use crate::rules::relation::{Side, Sides};
use crate::space::real::Real;
use crate::space::up::Up;

pub(crate) const LANES: usize = 8;

/// Eight boxes, and the largest body in each.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C)]
pub(crate) struct Boxes {
    pub min: [f32x8; 3],
    pub max: [f32x8; 3],
    pub extent: f32x8,
}

/// Who is under one child of a block.
#[derive(Clone, Copy, Debug, Zeroable)]
pub(crate) struct Census {
    pub sides: Sides,
    /// The union of the categories' summaries.
    pub categories: u64,
    /// The teams that see any of them.
    pub seen_by: u64,
    /// No later than any of theirs.
    pub tiebreak: Tiebreak,
}

#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block {
    /// A pack's number in a bottom block, and otherwise a block's.
    pub first_child: u32,
    pub parent: u32,
    /// One bit for each child that exists.
    pub children: u8,
    oddities: Oddities,
    pub boxes: Boxes,
    /// The lowest and the highest.
    pub health: [f32x8; 2],
    pub values: [[f32; 4]; 2],
    pub census: [Census; LANES],
}

/// What any target has, that a short cut must know of.
#[derive(Clone, Copy, Debug, Default, Zeroable)]
pub(crate) struct Oddities {
    /// It is aimed at elsewhere than over its position.
    pub side_aims: bool,
    pub several_aims: bool,
    pub fog: bool,
}

impl Oddities {
    fn include(&mut self, other: Self) {
        self.side_aims |= other.side_aims;
        self.several_aims |= other.several_aims;
        self.fog |= other.fog;
    }
}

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

/// The bounds of one child.
#[derive(Clone, Copy)]
struct Bounds {
    /// Position and health.
    min: [f32; 4],
    max: [f32; 4],
    extent: f32,
    census: Census,
}

impl Bounds {
    const EMPTY: Self = Self {
        min: [f32::INFINITY; 4],
        max: [f32::NEG_INFINITY; 4],
        extent: 0.0,
        census: Census { sides: Sides::NONE, categories: 0, seen_by: 0, tiebreak: Tiebreak::LAST },
    };

    #[inline(always)]
    fn include(&mut self, other: &Self) {
        self.min = lower(self.min.into(), other.min.into()).to_array();
        self.max = higher(self.max.into(), other.max.into()).to_array();
        self.extent = self.extent.at_least(other.extent);
        let (ours, theirs) = (&mut self.census, &other.census);
        ours.sides = ours.sides.union(theirs.sides);
        ours.categories |= theirs.categories;
        ours.seen_by |= theirs.seen_by;
        ours.tiebreak.key = ours.tiebreak.key.min(theirs.tiebreak.key);
        ours.tiebreak.id = ours.tiebreak.id.min(theirs.tiebreak.id);
    }
}

impl Block {
    #[inline(always)]
    fn prefetch(&self) {
        prefetch(std::slice::from_ref(&self.children), 0);
        prefetch(&self.boxes.min, 1);
        prefetch(&self.boxes.max, 0);
        prefetch(&self.boxes.max, 2);
    }

    #[inline(always)]
    fn reset(&mut self, first_child: usize) {
        (self.first_child, self.parent, self.children) = (first_child as u32, NONE, 0);
        self.oddities = Oddities::default();
        self.values = [[f32::INFINITY; 4], [f32::NEG_INFINITY; 4]];
    }

    #[inline(always)]
    fn include_values(&mut self, [min, max]: [[f32; 4]; 2]) {
        self.values[0] = std::array::from_fn(|at| self.values[0][at].at_most(min[at]));
        self.values[1] = std::array::from_fn(|at| self.values[1][at].at_least(max[at]));
    }

    #[inline(always)]
    fn set_child(&mut self, child: usize, bounds: &Bounds) {
        for axis in 0..3 {
            self.boxes.min[axis].as_mut_array()[child] = bounds.min[axis];
            self.boxes.max[axis].as_mut_array()[child] = bounds.max[axis];
        }
        self.boxes.extent.as_mut_array()[child] = bounds.extent;
        self.health[0].as_mut_array()[child] = bounds.min[3];
        self.health[1].as_mut_array()[child] = bounds.max[3];
        self.census[child] = bounds.census;
        self.children |= 1 << child;
    }

    fn bounds(&self) -> Bounds {
        let mut all = Bounds::EMPTY;
        for child in lanes(self.children) {
            let (min, max) = self.boxes.corners(child);
            all.include(&Bounds {
                min: min.extend(self.health[0].as_array()[child]).to_array(),
                max: max.extend(self.health[1].as_array()[child]).to_array(),
                extent: self.boxes.extent.as_array()[child],
                census: self.census[child],
            });
        }
        all
    }

    /// Takes the first 64 of `entries`, and fetches the rows of the next ones.
    fn fill(
        &mut self,
        octets: &mut [Octet; LANES],
        entries: &[Entry],
        places: &[AtomicU32],
        table: &Table,
        up: Up,
    ) {
        for (child, own) in entries.chunks(LANES).take(LANES).enumerate() {
            for entry in entries.get((child + 3) * LANES..(child + 4) * LANES).unwrap_or_default() {
                prefetch(&table.rows, entry.row as usize);
            }
            let (octet, first_place) = (&mut octets[child], (self.first_child + child as u32) * LANES as u32);
            // A short pack repeats its last row, which changes no bound, and is blanked afterwards.
            let padded = || std::array::from_fn(|lane| own[lane.min(own.len() - 1)]);
            let full: [Entry; LANES] = own.try_into().unwrap_or_else(|_| padded());
            let (mut rows, mut tiebreak) = ([&Row::BLANK; LANES], Tiebreak::LAST);
            for lane in (0..LANES).rev() {
                let row = &table.rows[full[lane].row as usize];
                (rows[lane], octet.pack.rows[lane]) = (row, full[lane].row);
                tiebreak = Tiebreak { key: tiebreak.key.min(row.key), id: tiebreak.id.min(row.id) };
                places[full[lane].row as usize].store(first_place + lane as u32, Relaxed);
            }
            let ([min, max], Octet { pack, crew }) = (octet.load(rows), octet);
            let mut bounds =
                Bounds { min, max, extent: 0.0, census: Census { tiebreak, ..Bounds::EMPTY.census } };
            bounds.census.sides = if crew.sides == [crew.sides[0]; LANES] {
                Sides::only(crew.sides[0])
            } else {
                crew.sides.into_iter().map(Sides::only).fold(Sides::NONE, Sides::union)
            };
            if table.details.is_empty() {
                (self.values, bounds.census.seen_by) = ([[0.0; 4]; 2], u64::MAX);
            } else {
                self.add_details(pack, &mut bounds.census, table, up);
            }
            bounds.extent = highest(pack.extent);
            self.set_child(child, &bounds);
            (own.len()..LANES).for_each(|lane| pack.blank_lane(lane));
        }
    }

    fn add_details(&mut self, pack: &mut Pack, census: &mut Census, table: &Table, up: Up) {
        for (row, extent) in pack.rows.iter().zip(pack.extent.as_mut_array()) {
            let unit = table.unit(*row);
            *extent = unit.body().extent();
            census.seen_by |= unit.details.seen_by;
            census.categories |= unit.details.categories.summary();
            self.oddities.side_aims |= !unit.details.aims.are_overhead(up);
            self.oddities.several_aims |= unit.details.aims.as_aims().len() > 1;
            self.oddities.fog |= unit.details.seen_by != u64::MAX;
            self.include_values([unit.details.values; 2]);
        }
    }
}

impl Boxes {
    #[inline(always)]
    pub fn copy_lane(&mut self, lane: usize, from: &Self, from_lane: usize) {
        let copy = |to: &mut f32x8, from: &f32x8| to.as_mut_array()[lane] = from.as_array()[from_lane];
        (0..3).for_each(|axis| copy(&mut self.min[axis], &from.min[axis]));
        (0..3).for_each(|axis| copy(&mut self.max[axis], &from.max[axis]));
        copy(&mut self.extent, &from.extent);
    }

    #[inline(always)]
    pub fn corners(&self, lane: usize) -> (Vec3, Vec3) {
        let corner = |axes: &[f32x8; 3]| Vec3::from(std::array::from_fn(|axis| axes[axis].as_array()[lane]));
        (corner(&self.min), corner(&self.max))
    }

    /// The boxes that come within `margin` of the box from `min` to `max` along every axis.
    #[inline(always)]
    pub fn touching(&self, min: Vec3, max: Vec3, margin: f32x8) -> u8 {
        let along = |axis: usize| {
            let gap =
                (self.min[axis] - f32x8::splat(max[axis])).at_least(f32x8::splat(min[axis]) - self.max[axis]);
            gap.simd_le(margin)
        };
        bits(along(0) & along(1) & along(2))
    }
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
                    parent.reset(level.start + at * LANES);
                    for (lane, child) in children.iter_mut().enumerate() {
                        child.parent = (next_upper + at) as u32;
                        parent.set_child(lane, &child.bounds());
                        parent.include_values(child.values);
                        parent.oddities.include(child.oddities);
                    }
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

impl Census {
    /// Whether any of them may be a target for `side`, which wants these sides and category summary.
    #[inline(always)]
    pub fn may_hold(&self, side: Side, wanted: Sides, categories: Option<u64>) -> bool {
        self.sides.meets(wanted)
            & side.sees(self.seen_by)
            & categories.is_none_or(|any| any & self.categories != 0)
    }
}

/// The highest of eight numbers that are not NaN.
#[inline(always)]
pub(crate) fn highest(values: f32x8) -> f32 {
    let [low, high]: [wide::f32x4; 2] = bytemuck::cast(values);
    let [a, b, c, d] = higher(low, high).to_array();
    a.at_least(c).at_least(b.at_least(d))
}

/// One bit for each lane of a comparison.
#[inline(always)]
pub(crate) fn bits(mask: f32x8) -> u8 {
    mask.to_bitmask() as u8
}

/// The numbers of the set bits.
#[inline(always)]
pub(crate) fn lanes(mut bits: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// For each set of lanes, how many they are: plain x86-64 has no instruction for it.
pub(super) static LANE_COUNTS: [u8; 256] = {
    let (mut counts, mut set) = ([0; 256], 0);
    while set < 256 {
        counts[set] = set.count_ones() as u8;
        set += 1;
    }
    counts
};

/// For each set of lanes, their numbers, moved to the front.
pub(super) static LANE_NUMBERS: [[u32; LANES]; 256] = {
    let (mut numbers, mut at) = ([[0; LANES]; 256], 0);
    while at < 256 * LANES {
        let (set, lane) = (at / LANES, at % LANES);
        if set >> lane & 1 == 1 {
            numbers[set][(set & ((1 << lane) - 1)).count_ones() as usize] = lane as u32;
        }
        at += 1;
    }
    numbers
};
