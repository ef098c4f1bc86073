//! Eight targets or eight nodes as boxes, and the distances and angles that a box allows.

use glam::Vec3;
use wide::f32x8;

use crate::index::{Leaf, Table, Tree};
use crate::rules::value_columns::AIM_OFFSETS;
use crate::space::{
    ANGLE_SLACK_DEGREES, DEGREES_PER_RADIAN, Metric, OVERFLOWING_LENGTH, Real, Simd, Up, dot, length, outward,
};

/// The most that a box's angle can differ from its centre's, over the sine of that: 1 for small angles, and
/// pi/2 at a right angle.
const ARC_OVER_SINE: f32 = std::f32::consts::FRAC_PI_2;

/// What a bound is taken over, one to a lane. Pairs of columns are the lowest and the highest.
#[derive(Clone, Copy)]
pub(crate) enum Group<'a> {
    /// With its tree and its number in that, which spare a look at the table.
    Targets(&'a Leaf, Option<(&'a Tree, u32)>),
    /// Those of the node with this number.
    Children(&'a Tree, u32),
}

impl<'a> Group<'a> {
    /// Around the centres.
    #[inline(always)]
    pub fn boxes<S: Simd>(self) -> Boxes<S> {
        let (min, max) = match self {
            Self::Targets(leaf, _) => (leaf.position.each_ref(), leaf.position.each_ref()),
            Self::Children(tree, number) => {
                let [x, y, z] = &tree.nodes[number as usize].aabb;
                ([&x[0], &y[0], &z[0]], [&x[1], &y[1], &z[1]])
            }
        };
        Boxes {
            min: [S::load(min[0]), S::load(min[1]), S::load(min[2])],
            max: [S::load(max[0]), S::load(max[1]), S::load(max[2])],
        }
    }

    /// Around the aim points, for a plan that [needs](crate::rules::needs::Needs::AIM_OFFSETS) them.
    #[inline(always)]
    pub fn aim_boxes<S: Simd>(self, table: &Table, up: Up) -> Boxes<S> {
        let mut boxes = self.boxes::<S>();
        if table.aims.is_empty() {
            return boxes;
        }
        let first = AIM_OFFSETS.start;
        let aside = S::load(&self.values(table, first)[1]);
        let heights =
            [S::load(&self.values(table, first + 1)[0]), S::load(&self.values(table, first + 2)[1])];
        for axis in 0..3 {
            let [low, high] = if axis == up.axis() { heights } else { [-aside, aside] };
            let (min, max, error) = (boxes.min[axis], boxes.max[axis], S::of(4.0 * f32::EPSILON));
            boxes.min[axis] = min + low - error * (min.magnitude() + low.magnitude());
            boxes.max[axis] = max + high + error * (max.magnitude() + high.magnitude());
        }
        boxes
    }

    /// The lanes that may have a body within `reach` of `origin`.
    #[inline(always)]
    pub fn within<S: Simd>(self, metric: Metric, origin: Vec3, reach: f32) -> u8 {
        let offsets = self.boxes::<S>().offset_from(origin).projected(metric);
        let distance =
            if let Self::Targets(..) = self { length(offsets.min) } else { length(offsets.gaps()) };
        rounded_down(distance).simd_le(S::of(reach) + outward(S::load(self.extent()))).bits()
    }

    /// The largest.
    #[inline(always)]
    pub fn extent(self) -> &'a f32x8 {
        match self {
            Self::Targets(leaf, _) => &leaf.extent,
            Self::Children(tree, number) => &tree.nodes[number as usize].extent,
        }
    }

    /// The name bits that any target has, and that all have.
    #[inline(always)]
    pub fn names(self) -> [f32x8; 2] {
        match self {
            Self::Targets(leaf, _) => [leaf.names; 2],
            Self::Children(tree, number) => {
                [tree.nodes[number as usize].any_names, tree.nodes[number as usize].all_names]
            }
        }
    }

    #[inline(always)]
    pub fn values(self, table: &Table, column: usize) -> [f32x8; 2] {
        match self {
            Self::Targets(_, Some((tree, number))) => [*tree.leaf_values(number, column); 2],
            Self::Targets(leaf, None) => [leaf.gather(&table.values[column]); 2],
            Self::Children(tree, number) => *tree.node_values(number, column),
        }
    }
}

/// Rounding is monotonic, so whatever the judge computes for a point inside lies within what these give.
#[derive(Clone, Copy)]
pub(crate) struct Boxes<S> {
    pub min: [S; 3],
    pub max: [S; 3],
}

impl<S: Simd> Boxes<S> {
    #[inline(always)]
    pub fn offset_from(mut self, origin: Vec3) -> Self {
        for axis in 0..3 {
            (self.min[axis], self.max[axis]) =
                (self.min[axis] - S::of(origin[axis]), self.max[axis] - S::of(origin[axis]));
        }
        self
    }

    #[inline(always)]
    pub fn projected(self, metric: Metric) -> Self {
        Self { min: metric.project(self.min), max: metric.project(self.max) }
    }

    /// The shortest distance from zero along each axis.
    #[inline(always)]
    pub fn gaps(&self) -> [S; 3] {
        let mut gaps = self.min;
        for (gap, max) in gaps.iter_mut().zip(self.max) {
            *gap = gap.at_least(-max).at_least(S::of(0.0));
        }
        gaps
    }

    /// The longest.
    #[inline(always)]
    pub fn reaches(&self) -> [S; 3] {
        let mut reaches = self.max;
        for (reach, min) in reaches.iter_mut().zip(self.min) {
            *reach = reach.at_least(-min);
        }
        reaches
    }

    #[inline(always)]
    pub fn centres_and_halves(&self) -> [[S; 3]; 2] {
        let (mut centre, mut half) = (self.min, self.max);
        for axis in 0..3 {
            half[axis] = (self.max[axis] - self.min[axis]) * S::of(0.5);
            centre[axis] = self.min[axis] + half[axis];
        }
        [centre, half]
    }

    /// Each centre, and the most degrees by which the direction from zero to any point differs from that to the centre.
    #[inline(always)]
    pub fn as_balls(&self) -> ([S; 3], S) {
        let [centre, half] = self.centres_and_halves();
        let distance_squared = dot(centre, centre);
        let sine = (dot(half, half) / distance_squared).root() * S::of(1.0001);
        // Beyond these scales the squares in an angle overflow or vanish.
        let is_sound = sine.simd_lt(S::of(0.999))
            & distance_squared.simd_gt(S::of(1e-18))
            & distance_squared.simd_lt(S::of(1e24));
        let Self { min, max } = *self;
        let is_point = ((max[0] - min[0]) + (max[1] - min[1]) + (max[2] - min[2])).simd_eq(S::of(0.0));
        (centre, is_point.select(S::of(0.0), is_sound.select(most_degrees(sine), S::of(360.0))))
    }
}

/// No less than the acute angle that has this sine, as the angle function would give it.
#[inline(always)]
fn most_degrees<S: Simd>(sine: S) -> S {
    let radians = sine * (S::of(1.0) + S::of(ARC_OVER_SINE - 1.0) * sine * sine);
    radians * S::of(DEGREES_PER_RADIAN) + S::of(ANGLE_SLACK_DEGREES)
}

/// A box's gap is rounded differently from the distance between centres, and may be finite where that overflowed.
#[inline(always)]
pub(crate) fn rounded_down<R: Real>(between_centres: R) -> R {
    between_centres.at_most(R::of(OVERFLOWING_LENGTH)) * R::of(0.9999)
}
