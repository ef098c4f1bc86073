//! A node of the [index](super::index).
//!
//! For each of its eight children it holds all that is needed to bound the rank of anything inside: its box, its
//! largest body, its ranges of health and values, its teams and categories, and its lowest key.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::Zeroable;
use glam::Vec3;
use wide::f32x8;

use super::lanes::{LANES, higher, highest, lanes, lower};
use super::pack::{Crew, Facings, Pack};
use super::rank::Tiebreak;
use super::sort::Entry;
use super::table::{NONE, Row, Table};
use crate::base::prefetch::prefetch;
use crate::rules::relation::{Side, Sides};
use crate::space::real::Real;
use crate::space::up::Up;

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
    pub(super) oddities: Oddities,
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
    pub(super) fn include(&mut self, other: Self) {
        self.side_aims |= other.side_aims;
        self.several_aims |= other.several_aims;
        self.fog |= other.fog;
    }
}

/// The bounds of one child.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    /// Position and health.
    pub min: [f32; 4],
    pub max: [f32; 4],
    extent: f32,
    pub census: Census,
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
        ours.tiebreak = ours.tiebreak.earliest_of(theirs.tiebreak);
    }
}

impl Block {
    #[inline(always)]
    pub(super) fn reset(&mut self, first_child: usize) {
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

    /// Those of these `children` that hold a target of any of `sides`.
    #[inline(always)]
    pub(super) fn holding(&self, sides: Sides, children: u8) -> u8 {
        lanes(children).fold(0, |all, child| all | u8::from(self.census[child].sides.meets(sides)) << child)
    }

    pub(super) fn bounds(&self) -> Bounds {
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

    /// Becomes block `number`, over `children`, the first of which is block `first_child`.
    pub(super) fn adopt(&mut self, number: usize, first_child: usize, children: &mut [Self]) {
        self.reset(first_child);
        for (lane, child) in children.iter_mut().enumerate() {
            child.parent = number as u32;
            self.set_child(lane, &child.bounds());
            self.include_values(child.values);
            self.oddities.include(child.oddities);
        }
    }

    /// Takes the first 64 of `entries`, and fetches the rows of the next ones.
    #[inline(never)]
    pub(super) fn fill(
        &mut self,
        (packs, crews, mut facings): (&mut [Pack; LANES], &mut [Crew; LANES], Option<&mut [Facings; LANES]>),
        entries: &[Entry],
        places: &[AtomicU32],
        table: &Table,
        up: Up,
    ) {
        /// How many packs ahead rows are fetched.
        const AHEAD: usize = 4;
        let (all_rows, held) = (&table.rows[..places.len()], &table.held[..places.len()]);
        for (child, own) in entries.chunks(LANES).take(LANES).enumerate() {
            if let Some(later) = entries.get((child + AHEAD) * LANES..).and_then(<[_]>::first_chunk::<LANES>)
            {
                for entry in later {
                    prefetch(all_rows, entry.row as usize);
                    prefetch(held, entry.row as usize);
                }
                if !table.sundries.is_empty() {
                    later.iter().for_each(|entry| prefetch(&table.sundries, entry.row as usize));
                }
            }
            let (pack, crew) = (&mut packs[child], &mut crews[child]);
            let first_place = (self.first_child + child as u32) * LANES as u32;
            // A short pack repeats its last row, which changes no bound, and is blanked afterwards.
            let padded;
            let full: &[Entry; LANES] = match own.try_into() {
                Ok(full) => full,
                Err(_) => {
                    padded = std::array::from_fn(|lane| own[lane.min(own.len() - 1)]);
                    &padded
                }
            };
            let mut rows = [&Row::BLANK; LANES];
            for lane in (0..LANES).rev() {
                let row = full[lane].row;
                (rows[lane], pack.rows[lane], crew.held[lane]) =
                    (&all_rows[row as usize], row, held[row as usize]);
                places[row as usize].store(first_place + lane as u32, Relaxed);
            }
            let [min, max] = pack.load(crew, facings.as_mut().map(|all| &mut all[child]), rows);
            let sides = crew.only_side().map(Sides::only).unwrap_or_else(|| {
                crew.badges.iter().map(|badge| Sides::only(badge.side)).fold(Sides::NONE, Sides::union)
            });
            let census = Census { sides, categories: 0, seen_by: u64::MAX, tiebreak: Tiebreak::FIRST };
            self.set_child(child, &Bounds { min, max, extent: 0.0, census });
            // Only stacked units and overlapping bodies tie in numbers, so only they are worth pruning by key.
            if !table.sundries.is_empty() || min[0] == max[0] {
                self.add_sundries(child, pack, table, up);
            }
            (own.len()..LANES).for_each(|lane| pack.blank_lane(crew, lane));
        }
        if table.details.is_empty() {
            self.values = [[0.0; 4]; 2];
        }
    }

    #[inline(never)]
    fn add_sundries(&mut self, child: usize, pack: &mut Pack, table: &Table, up: Up) {
        let mut census = Census { sides: self.census[child].sides, ..Bounds::EMPTY.census };
        for (&row, extent) in pack.rows.iter().zip(pack.extent.as_mut_array()) {
            let unit = table.unit(row);
            census.tiebreak = census.tiebreak.earliest_of(table.tiebreak(row));
            census.seen_by |= unit.details.seen_by;
            *extent = unit.sundries.radius;
            if !table.details.is_empty() {
                *extent = unit.body().extent();
                census.categories |= unit.details.categories.summary();
                self.oddities.side_aims |= !unit.details.aims.are_overhead(up);
                self.oddities.several_aims |= unit.details.aims.as_aims().len() > 1;
                self.oddities.fog |= unit.details.seen_by != u64::MAX;
                self.include_values([unit.details.values; 2]);
            }
        }
        (self.census[child], self.boxes.extent.as_mut_array()[child]) = (census, highest(pack.extent));
    }
}

impl Boxes {
    #[inline(always)]
    pub fn corners(&self, lane: usize) -> (Vec3, Vec3) {
        let corner = |axes: &[f32x8; 3]| Vec3::from(std::array::from_fn(|axis| axes[axis].as_array()[lane]));
        (corner(&self.min), corner(&self.max))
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
