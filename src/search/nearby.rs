//! Lets neighbouring seekers share one walk down the index, which lists the packs within reach of any of them.

use bytemuck::Zeroable;
use wide::f32x8;

use super::index::{Boxes, Index, LANES, bits, lanes};
use super::ledger::Ledger;
use crate::rules::relation::Sides;
use crate::space::range::{Metric, outward};
use crate::space::real::{Real, dot};

pub(super) const MOST_PACKS: usize = 256;

/// Everything within `reach` of a box.
#[derive(Clone, Copy)]
pub(super) struct Vicinity {
    min: [f32; 3],
    max: [f32; 3],
    pub reach: f32,
    /// 1 and a little if targets count by their edges, and otherwise 0.
    extent_share: f32,
}

impl Vicinity {
    #[inline(always)]
    pub fn of_point(point: glam::Vec3, reach: f32, metric: Metric) -> Self {
        let (mut min, mut max) = (point.to_array(), point.to_array());
        metric.flat.inspect(|up| (min[up.axis()], max[up.axis()]) = (f32::MIN, f32::MAX));
        Self { min, max, reach, extent_share: if metric.edge_to_edge { 1.001 } else { 0.0 } }
    }

    /// Around the points in the lanes that are `members`.
    #[inline(always)]
    pub fn of_lanes(points: &[f32x8; 3], reach: f32x8, members: f32x8, metric: Metric) -> Self {
        #[inline(always)]
        fn highest(values: f32x8, members: f32x8) -> f32 {
            let [a, b, c, d, e, f, g, h] = members.select(values, f32x8::splat(f32::MIN)).to_array();
            a.at_least(e).at_least(c.at_least(g)).at_least(b.at_least(f).at_least(d.at_least(h)))
        }
        let mut vicinity = Self::of_point(glam::Vec3::ZERO, highest(reach, members), metric);
        for axis in (0..3).filter(|axis| metric.flat.is_none_or(|up| up.axis() != *axis)) {
            (vicinity.min[axis], vicinity.max[axis]) =
                (-highest(-points[axis], members), highest(points[axis], members));
        }
        vicinity
    }

    #[inline(always)]
    pub fn union(mut self, other: Self) -> Self {
        for axis in 0..3 {
            (self.min[axis], self.max[axis]) =
                (self.min[axis].at_most(other.min[axis]), self.max[axis].at_least(other.max[axis]));
        }
        Self {
            reach: self.reach.at_least(other.reach),
            extent_share: self.extent_share.at_least(other.extent_share),
            ..self
        }
    }

    /// The boxes that may hold a body in the vicinity. It compares squares, and so only prefilters.
    #[inline(always)]
    pub fn reaches(&self, min: &[f32x8; 3], max: &[f32x8; 3], extent: f32x8) -> u8 {
        let of = f32x8::splat;
        let mut gap = [f32x8::ZERO; 3];
        for axis in 0..3 {
            gap[axis] = (min[axis] - of(self.max[axis]))
                .at_least(of(self.min[axis]) - max[axis])
                .at_least(f32x8::ZERO);
        }
        let reach = of(outward(self.reach)) + extent * of(self.extent_share);
        bits(dot(gap, gap).simd_le(reach * reach))
    }
}

#[derive(Zeroable)]
pub(super) struct Nearby {
    boxes: [Boxes; MOST_PACKS / LANES],
    packs: [u32; MOST_PACKS],
    len: usize,
}

impl Nearby {
    /// Returns false if the packs are too many for a list to pay.
    #[inline(never)]
    pub fn list(
        &mut self,
        index: &Index,
        vicinity: &Vicinity,
        sides: Sides,
        ledger: Option<&Ledger>,
    ) -> bool {
        self.len = 0;
        index.walk(
            sides,
            &|boxes| vicinity.reaches(&boxes.min, &boxes.max, boxes.extent),
            &mut |block, packs| {
                let closed =
                    ledger.map_or(0, |ledger| ledger.closed_children(block.first_child / LANES as u32));
                for child in lanes(packs & !closed) {
                    let (at, pack) = (self.len % MOST_PACKS, block.first_child + child as u32);
                    self.boxes[at / LANES].copy_lane(at % LANES, &block.boxes, child);
                    self.packs[at] = pack;
                    self.len += 1;
                    index.prefetch_pack(pack);
                }
                self.len <= MOST_PACKS
            },
        )
    }

    /// Visits each listed pack that `admit` lets through.
    #[inline(always)]
    pub fn for_each_pack(&self, admit: impl Fn(&Boxes) -> u8, mut visit: impl FnMut(u32)) {
        for first in (0..self.len).step_by(64) {
            let (count, mut hits) = ((self.len - first).min(64), 0);
            for (at, boxes) in self.boxes[first / LANES..][..count.div_ceil(LANES)].iter().enumerate() {
                hits |= u64::from(admit(boxes)) << (at * LANES);
            }
            hits &= u64::MAX >> (64 - count);
            while hits != 0 {
                visit(self.packs[(first + hits.trailing_zeros() as usize) % MOST_PACKS]);
                hits &= hits - 1;
            }
        }
    }
}
