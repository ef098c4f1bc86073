//! Lets neighbouring seekers share one walk down the index, which lists the packs within reach of any of them.

use bytemuck::Zeroable;
use glam::Vec3;
use wide::{f32x4, f32x8};

use super::index::{Boxes, Index, LANES, bits, lanes};
use super::ledger::Ledger;
use crate::rules::relation::Sides;
use crate::space::range::{Metric, outward};
use crate::space::real::{Real, dot};
use crate::space::up::Up;

pub(super) const MOST_PACKS: usize = 256;

/// Everything within `reach` of a box.
#[derive(Clone, Copy)]
pub(super) struct Vicinity {
    /// The box's lowest corner negated, and the reach: the highest of each makes a union.
    low: f32x4,
    /// Its highest corner, and 1 and a little if targets count by their edges.
    high: f32x4,
}

impl Vicinity {
    pub const NOWHERE: Self =
        Self { low: f32x4::from_array([f32::MIN; 4]), high: f32x4::from_array([f32::MIN; 4]) };

    #[inline(always)]
    pub fn of_point(point: Vec3, reach: f32, metric: Metric) -> Self {
        Self::of_corners([-point.x, -point.y, -point.z, reach], point.to_array(), metric)
    }

    #[inline(always)]
    fn of_corners(
        [left, front, bottom, reach]: [f32; 4],
        [right, back, top]: [f32; 3],
        metric: Metric,
    ) -> Self {
        let unless_flat = |up, value| if metric.flat == Some(up) { f32::MAX } else { value };
        let extent_share = if metric.edge_to_edge { 1.001 } else { 0.0 };
        Self {
            low: f32x4::from_array([left, unless_flat(Up::Y, front), unless_flat(Up::Z, bottom), reach]),
            high: f32x4::from_array([right, unless_flat(Up::Y, back), unless_flat(Up::Z, top), extent_share]),
        }
    }

    /// Around the points in the lanes that are `members`.
    #[inline(always)]
    pub fn of_lanes([x, y, z]: &[f32x8; 3], reach: f32x8, members: f32x8, metric: Metric) -> Self {
        let low =
            [highest(-*x, members), highest(-*y, members), highest(-*z, members), highest(reach, members)];
        Self::of_corners(low, [highest(*x, members), highest(*y, members), highest(*z, members)], metric)
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.max(other.high) }
    }

    #[inline(always)]
    pub fn reach(&self) -> f32 {
        self.low.as_array()[3]
    }

    #[inline(always)]
    pub fn no_farther_than(self, reach: f32) -> Self {
        Self {
            low: self.low.min(f32x4::from_array([f32::INFINITY, f32::INFINITY, f32::INFINITY, reach])),
            ..self
        }
    }

    #[inline(always)]
    pub fn ruler(&self) -> Ruler {
        let (low, high, of) = (self.low.as_array(), self.high.as_array(), f32x8::splat);
        Ruler {
            min: [of(-low[0]), of(-low[1]), of(-low[2])],
            max: [of(high[0]), of(high[1]), of(high[2])],
            reach: of(outward(low[3])),
            extent_share: (high[3] > 0.0).then_some(of(high[3])),
        }
    }
}

/// The highest of the lanes that are `members`.
#[inline(always)]
pub(super) fn highest(values: f32x8, members: f32x8) -> f32 {
    let [a, b, c, d, e, f, g, h] = members.select(values, f32x8::splat(f32::MIN)).to_array();
    a.at_least(e).at_least(c.at_least(g)).at_least(b.at_least(f).at_least(d.at_least(h)))
}

/// A [`Vicinity`], ready to test eight boxes at a time. It compares squares, and so only prefilters.
pub(super) struct Ruler {
    min: [f32x8; 3],
    max: [f32x8; 3],
    pub reach: f32x8,
    extent_share: Option<f32x8>,
}

impl Ruler {
    /// The boxes that may hold a body within `reach`.
    #[inline(always)]
    pub fn within(&self, reach: f32x8, min: &[f32x8; 3], max: &[f32x8; 3], extent: &f32x8) -> u8 {
        let mut gap = [f32x8::ZERO; 3];
        for axis in 0..3 {
            gap[axis] =
                (min[axis] - self.max[axis]).at_least(self.min[axis] - max[axis]).at_least(f32x8::ZERO);
        }
        let reach = self.extent_share.map_or(reach, |share| reach + *extent * share);
        bits(dot(gap, gap).simd_le(reach * reach))
    }

    #[inline(always)]
    fn reaches(&self, boxes: &Boxes) -> u8 {
        self.within(self.reach, &boxes.min, &boxes.max, &boxes.extent)
    }
}

#[derive(Zeroable)]
pub(super) struct Nearby {
    boxes: [Boxes; MOST_PACKS / LANES],
    packs: [u32; MOST_PACKS],
    len: usize,
    /// No listed target is of another side.
    pub sides: Sides,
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
        let (ruler, roots) = (vicinity.ruler(), index.roots.iter().filter(|root| root.sides.meets(sides)));
        (self.len, self.sides) = (0, roots.fold(Sides::NONE, |all, root| all.union(root.sides)));
        index.walk(sides, &|boxes| ruler.reaches(boxes), &mut |block, packs| {
            let closed = ledger.map_or(0, |ledger| ledger.closed_children(block.first_child / LANES as u32));
            for child in lanes(packs & !closed) {
                let (at, pack) = (self.len % MOST_PACKS, block.first_child + child as u32);
                self.boxes[at / LANES].copy_lane(at % LANES, &block.boxes, child);
                self.packs[at] = pack;
                self.len += 1;
            }
            self.len <= MOST_PACKS
        })
    }

    /// Visits each listed pack that is within the ruler's reach.
    #[inline(always)]
    pub fn for_each_pack(&self, ruler: &Ruler, mut visit: impl FnMut(u32)) {
        let mut first = 0;
        while first < self.len {
            let (count, mut hits) = ((self.len - first).min(64), 0);
            for (at, boxes) in self.boxes[first / LANES..][..count.div_ceil(LANES)].iter().enumerate() {
                hits |= u64::from(ruler.reaches(boxes)) << (at * LANES);
            }
            hits &= u64::MAX >> (64 - count);
            while hits != 0 {
                visit(self.packs[(first + hits.trailing_zeros() as usize) % MOST_PACKS]);
                hits &= hits - 1;
            }
            first += 64;
        }
    }
}
