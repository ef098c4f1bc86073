//! Lets neighbouring seekers share one walk down the index, which lists the packs within reach of any of them.

use bytemuck::{Zeroable, cast};
use glam::Vec3;
use wide::{f32x4, f32x8};

use super::block::Boxes;
use super::index::Index;
use super::lanes::{LANES, bits, higher, lanes, lower};
use super::ledger::Ledger;
use crate::base::prefetch::prefetch;
use crate::rules::relation::Sides;
use crate::space::range::{Metric, outward};
use crate::space::real::{Real, dot};
use crate::space::up::Up;

pub(super) const MOST_PACKS: usize = 256;

/// Everything within `reach` of a box.
#[derive(Clone, Copy, Zeroable)]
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
        Self::of_corners(
            (-point).extend(reach).to_array().into(),
            point.extend(0.0).to_array().into(),
            metric,
        )
    }

    #[inline(always)]
    fn of_corners(low: f32x4, high: f32x4, metric: Metric) -> Self {
        let endless = f32x4::from_array(match metric.flat {
            None => [f32::MIN; 4],
            Some(Up::Y) => [f32::MIN, f32::MAX, f32::MIN, f32::MIN],
            Some(Up::Z) => [f32::MIN, f32::MIN, f32::MAX, f32::MIN],
        });
        let extent_share =
            f32x4::from_array([f32::MIN, f32::MIN, f32::MIN, if metric.edge_to_edge { 1.001 } else { 0.0 }]);
        Self { low: higher(low, endless), high: higher(higher(high, endless), extent_share) }
    }

    /// Around the points in the lanes that are `members`.
    #[inline(always)]
    pub fn of_lanes([x, y, z]: &[f32x8; 3], reach: f32x8, members: f32x8, metric: Metric) -> Self {
        let top = |values: f32x8| {
            let [low, high]: [f32x4; 2] = cast(members.select(values, f32x8::splat(f32::MIN)));
            higher(low, high)
        };
        let across = |columns: [f32x4; 4]| {
            let [a, b, c, d] = f32x4::transpose(columns);
            higher(higher(a, b), higher(c, d))
        };
        let (low, high) = (
            across([top(-*x), top(-*y), top(-*z), top(reach)]),
            across([top(*x), top(*y), top(*z), f32x4::ZERO]),
        );
        Self::of_corners(low, high, metric)
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self { low: higher(self.low, other.low), high: higher(self.high, other.high) }
    }

    #[inline(always)]
    pub fn reach(&self) -> f32 {
        self.low.as_array()[3]
    }

    #[inline(always)]
    pub fn no_farther_than(self, reach: f32) -> Self {
        Self {
            low: lower(self.low, f32x4::from_array([f32::INFINITY, f32::INFINITY, f32::INFINITY, reach])),
            ..self
        }
    }

    #[inline(always)]
    pub fn ruler(&self, space: Space) -> Ruler {
        let (low, high, of) = (self.low.as_array(), self.high.as_array(), f32x8::splat);
        Ruler {
            space,
            min: space.pick(&[of(-low[0]), of(-low[1]), of(-low[2])]),
            max: space.pick(&[of(high[0]), of(high[1]), of(high[2])]),
            reach: of(outward(low[3])),
            extent_share: (high[3] > 0.0).then_some(of(high[3])),
        }
    }
}

/// The axes along which a prefilter measures. The hottest loops are compiled once for each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Space {
    Solid,
    /// Heights do not count, or do not differ.
    Flat(Up),
}

impl Space {
    /// The axes that count come first.
    #[inline(always)]
    pub fn pick<T: Copy>(self, [x, y, z]: &[T; 3]) -> [T; 3] {
        if self == Self::Flat(Up::Y) { [*x, *z, *y] } else { [*x, *y, *z] }
    }

    #[inline(always)]
    pub fn dot(self, a: [f32x8; 3], b: [f32x8; 3]) -> f32x8 {
        if self == Self::Solid { dot(a, b) } else { a[0] * b[0] + a[1] * b[1] }
    }
}

/// Evaluates `$body` with `$space` known to the compiler.
macro_rules! in_each_space {
    ($space:ident => $body:expr) => {
        match $space {
            Space::Solid => {
                let $space = Space::Solid;
                $body
            }
            Space::Flat(Up::Y) => {
                let $space = Space::Flat(Up::Y);
                $body
            }
            Space::Flat(Up::Z) => {
                let $space = Space::Flat(Up::Z);
                $body
            }
        }
    };
}
pub(super) use in_each_space;

/// A [`Vicinity`], ready to test eight boxes at a time. It compares squares, and so only prefilters.
pub(super) struct Ruler {
    space: Space,
    min: [f32x8; 3],
    max: [f32x8; 3],
    pub reach: f32x8,
    extent_share: Option<f32x8>,
}

impl Ruler {
    /// The boxes that may hold a body within `reach`. One at NaN is never among them.
    #[inline(always)]
    pub fn within(&self, reach: f32x8, min: &[f32x8; 3], max: &[f32x8; 3], extent: &f32x8) -> u8 {
        let (min, max, mut gap) = (self.space.pick(min), self.space.pick(max), [f32x8::ZERO; 3]);
        for axis in 0..3 {
            gap[axis] =
                f32x8::ZERO.at_least((min[axis] - self.max[axis]).at_least(self.min[axis] - max[axis]));
        }
        let reach = self.extent_share.map_or(reach, |share| reach + *extent * share);
        bits(self.space.dot(gap, gap).simd_le(reach * reach))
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
    /// Returns false if the packs are more than `most`, which is at most [`MOST_PACKS`].
    #[inline(never)]
    pub fn list(
        &mut self,
        index: &Index,
        vicinity: &Vicinity,
        sides: Sides,
        most: usize,
        ledger: Option<&Ledger>,
    ) -> bool {
        let (ruler, roots) =
            (vicinity.ruler(Space::Solid), index.roots.iter().filter(|root| root.sides.meets(sides)));
        (self.len, self.sides) = (0, roots.fold(Sides::NONE, |all, root| all.union(root.sides)));
        index.walk(sides, &|boxes| ruler.reaches(boxes), &mut |block, packs| {
            let closed = ledger.map_or(0, |ledger| ledger.closed_children(block.first_child / LANES as u32));
            for child in lanes(packs & !closed) {
                let (at, pack) = (self.len % MOST_PACKS, block.first_child + child as u32);
                self.boxes[at / LANES].copy_lane(at % LANES, &block.boxes, child);
                self.packs[at] = pack;
                prefetch(&index.pack(pack).position, 0);
                prefetch(&index.pack(pack).position, 2);
                self.len += 1;
            }
            self.len <= most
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
