//! A node of a [tree](super::tree): for each of eight children, all that bounds the rank of anything below it.

use bytemuck::{Zeroable, cast};
use glam::Vec3;
use wide::{f32x4, f32x8};

use super::leaf::RowWords;
use super::{NONE, Table, Tiebreak};
use crate::space::{LANES, Simd, higher, lower};

#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Node {
    /// The lowest and the highest coordinate of any centre, by axis.
    pub aabb: [[f32x8; 2]; 3],
    /// The largest.
    pub extent: f32x8,
    /// A leaf's number in a bottom node, and otherwise a node's.
    pub first_child: u32,
    pub parent: u32,
    /// One bit for each child that exists.
    pub children: u8,
    /// The lowest and the highest.
    pub health: [f32x8; 2],
    /// These three hold whole numbers: the bits that any row has, and that every row has.
    pub any_status: f32x8,
    pub any_names: f32x8,
    pub all_names: f32x8,
    keys: [u64; LANES],
    ids: [u32; LANES],
}

/// One child's part of a node, in the layout of a [row](super::row::Row::words).
#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct Summary {
    /// Position and health.
    pub min: f32x4,
    pub max: f32x4,
    /// Of the rest: the largest, for the extent, and the bits that any row has and that all have.
    pub largest: f32x4,
    any: f32x4,
    all: f32x4,
    /// No later than that of any row.
    tiebreak: Tiebreak,
}

impl Summary {
    #[inline(always)]
    pub fn of_leaf([points, rest]: RowWords, rows: &[u32; LANES], table: &Table) -> Self {
        let of_row = |lane: usize| {
            let (point, rest) = (points[lane], rest[lane]);
            Self { min: point, max: point, largest: rest, any: rest, all: rest, tiebreak: Tiebreak::FIRST }
        };
        let mut leaf = Self::union(of_row);
        // Only stacked units and overlapping bodies tie in great numbers, so only their keys are worth fetching.
        if (leaf.max - leaf.min).simd_le(f32x4::splat(leaf.largest.as_array()[0])).to_bitmask() & 0b111
            == 0b111
        {
            leaf.tiebreak = earliest(rows, table);
        }
        leaf
    }

    #[inline(always)]
    pub fn union(each: impl Fn(usize) -> Self) -> Self {
        let mut all = each(0);
        for lane in 1..LANES {
            let other = each(lane);
            (all.min, all.max) = (lower(all.min, other.min), higher(all.max, other.max));
            (all.any, all.all) = (all.any | other.any, all.all & other.all);
            (all.largest, all.tiebreak) =
                (higher(all.largest, other.largest), all.tiebreak.min(other.tiebreak));
        }
        all
    }
}

#[inline(never)]
fn earliest(rows: &[u32; LANES], table: &Table) -> Tiebreak {
    rows.iter().map(|row| table.tiebreak(*row)).min().unwrap_or(Tiebreak::FIRST)
}

impl Node {
    /// The summaries beyond its `count` of children repeat the last.
    #[inline(always)]
    pub(super) fn new<S: Simd>(first_child: usize, count: usize, children: &[Summary; LANES]) -> Self {
        let (mut words, mut keys, mut ids) = ([[f32x4::ZERO; LANES]; 5], [0; LANES], [0; LANES]);
        for (lane, &Summary { min, max, largest, any, all, tiebreak }) in children.iter().enumerate() {
            (words[0][lane], words[1][lane], words[2][lane]) = (min, max, largest);
            (words[3][lane], words[4][lane], keys[lane], ids[lane]) = (any, all, tiebreak.key, tiebreak.id);
        }
        let (min, max, any) = (S::transposed(words[0]), S::transposed(words[1]), S::transposed(words[3]));
        Self {
            aabb: [[cast(min[0]), cast(max[0])], [cast(min[1]), cast(max[1])], [cast(min[2]), cast(max[2])]],
            extent: cast(S::transposed(words[2])[0]),
            first_child: first_child as u32,
            parent: NONE,
            children: u8::MAX >> (LANES - count),
            health: [cast(min[3]), cast(max[3])],
            any_status: cast(any[3]),
            any_names: cast(any[1]),
            all_names: cast(S::transposed(words[4])[1]),
            keys,
            ids,
        }
    }

    /// No later than that of any row below the child.
    #[inline(always)]
    pub fn tiebreak(&self, child: usize) -> Tiebreak {
        Tiebreak { key: self.keys[child], id: self.ids[child] }
    }

    pub fn corners(&self, child: usize) -> [Vec3; 2] {
        [0, 1].map(|end| Vec3::from(self.aabb.each_ref().map(|axis| axis[end].as_array()[child])))
    }
}
