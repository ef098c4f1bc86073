//! A node of a [tree](super::tree): for each of eight children, all that bounds the rank of anything below it.

use bytemuck::{Zeroable, cast, cast_mut, cast_ref};
use glam::Vec3;
use wide::{f32x4, f32x8};

use super::leaf::{Leaf, RowWords};
use super::row::NONE;
use super::table::{Table, Tiebreak};
use crate::space::real::Real;
use crate::space::simd::lanes::{LANES, higher, lower, set_bits};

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

/// One child's part of a node.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    /// Position and health.
    min: f32x4,
    max: f32x4,
    extent: f32,
    any_status: u32,
    any_names: u32,
    all_names: u32,
    /// No later than that of any row.
    tiebreak: Tiebreak,
}

impl Summary {
    #[inline(always)]
    pub fn of_leaf(leaf: &Leaf, [points, rest]: RowWords, table: &Table) -> Self {
        let (mut min, mut max, mut any, mut all) = (points[0], points[0], rest[0], rest[0]);
        for lane in 1..LANES {
            (min, max) = (lower(min, points[lane]), higher(max, points[lane]));
            (any, all) = (any | rest[lane], all & rest[lane]);
        }
        let ([_, any_names, _, any_status], [_, all_names, ..]): ([u32; 4], [u32; 4]) =
            (cast(any), cast(all));
        let extent = span(leaf.extent)[1];
        // Only stacked units and overlapping bodies tie in great numbers, so only their keys are worth fetching.
        let is_stacked = (max - min).simd_le(f32x4::splat(extent)).to_bitmask() & 0b111 == 0b111;
        let tiebreak = if is_stacked { earliest(leaf, table) } else { Tiebreak::FIRST };
        Self { min, max, extent, any_status, any_names, all_names, tiebreak }
    }

    fn union(self, other: Self) -> Self {
        Self {
            min: lower(self.min, other.min),
            max: higher(self.max, other.max),
            extent: self.extent.at_least(other.extent),
            any_status: self.any_status | other.any_status,
            any_names: self.any_names | other.any_names,
            all_names: self.all_names & other.all_names,
            tiebreak: self.tiebreak.min(other.tiebreak),
        }
    }
}

#[inline(never)]
fn earliest(leaf: &Leaf, table: &Table) -> Tiebreak {
    leaf.rows
        .iter()
        .filter(|row| **row != NONE)
        .map(|row| table.tiebreak(*row))
        .min()
        .unwrap_or(Tiebreak::FIRST)
}

/// The lowest and the highest lane.
#[inline(always)]
pub(super) fn span(column: f32x8) -> [f32; 2] {
    let [low, high]: [f32x4; 2] = cast(column);
    let ([a, b, c, d], [e, f, g, h]) = (lower(low, high).to_array(), higher(low, high).to_array());
    [a.at_most(c).at_most(b.at_most(d)), e.at_least(g).at_least(f.at_least(h))]
}

impl Node {
    #[inline(always)]
    pub(super) fn reset(&mut self, first_child: usize) {
        (self.first_child, self.parent, self.children) = (first_child as u32, NONE, 0);
    }

    #[inline(always)]
    pub(super) fn set_child(&mut self, child: usize, summary: &Summary) {
        let set = |column: &mut f32x8, word: u32| cast_mut::<_, [u32; LANES]>(column)[child] = word;
        for (end, corner) in [summary.min, summary.max].into_iter().enumerate() {
            let [x, y, z, health] = cast(corner);
            set(&mut self.aabb[0][end], x);
            set(&mut self.aabb[1][end], y);
            set(&mut self.aabb[2][end], z);
            set(&mut self.health[end], health);
        }
        set(&mut self.extent, summary.extent.to_bits());
        set(&mut self.any_status, summary.any_status);
        set(&mut self.any_names, summary.any_names);
        set(&mut self.all_names, summary.all_names);
        (self.keys[child], self.ids[child]) = (summary.tiebreak.key, summary.tiebreak.id);
        self.children |= 1 << child;
    }

    /// Of all its children together.
    pub(super) fn summary(&self) -> Summary {
        let of_child = |child: usize| {
            let word = |column: &f32x8| cast_ref::<_, [u32; LANES]>(column)[child];
            let corner = |end: usize| {
                let [x, y, z] = &self.aabb;
                cast([word(&x[end]), word(&y[end]), word(&z[end]), word(&self.health[end])])
            };
            Summary {
                min: corner(0),
                max: corner(1),
                extent: self.extent.as_array()[child],
                any_status: word(&self.any_status),
                any_names: word(&self.any_names),
                all_names: word(&self.all_names),
                tiebreak: self.tiebreak(child),
            }
        };
        set_bits(self.children).map(of_child).reduce(Summary::union).expect("a node has a child")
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
