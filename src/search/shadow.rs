//! The ground that one wall hides from one eye, so that an army behind it costs no sight tests.

use glam::Vec3;
use wide::f32x8;

use crate::index::row::Flag;
use crate::scoring::seeker::Seeker;
use crate::space::real::Real;
use crate::space::simd::Simd;

/// The points beyond a wall whose line from the eye crosses the wall's middle. That is a convex region, so a box
/// is inside if its corners are. It is shrunk a little, so that rounding cannot hide what can be seen.
#[derive(Clone, Copy)]
pub(super) struct Shadow {
    eye: Vec3,
    /// The world axes across the wall and along it.
    across: usize,
    along: usize,
    /// 1 or -1: the side of the eye on which the wall stands.
    sign: f32,
    /// How far across the wall's back is.
    depth: f32,
    /// How far along, for each step across, the wall's two ends are.
    slopes: [f32; 2],
    /// A body this large may stand on the wall's own cells, which then do not hide it.
    largest_extent: f32,
}

impl Shadow {
    /// The shadow of a wall that stands between the seeker's eyes and a point.
    pub fn toward(seeker: &Seeker<'_>, point: Vec3) -> Option<Self> {
        let (scene, eye) = (seeker.scene, seeker.eyes());
        let grid =
            scene.grid.filter(|grid| !grid.has_footprint(scene.up, seeker.position(), &seeker.body))?;
        let wall = grid.wall_between(scene.up, eye, point)?;
        let (min, max) = (scene.up.point(wall.min, 0.0) - eye, scene.up.point(wall.max, 0.0) - eye);
        let (first, second) = (0, 3 - scene.up.axis());
        let is_along_first = max[first] - min[first] > max[second] - min[second];
        let (along, across) = if is_along_first { (first, second) } else { (second, first) };
        let sign = if min[across] > 0.0 { 1.0 } else { -1.0 };
        let (front, depth) =
            if sign > 0.0 { (min[across], max[across]) } else { (-max[across], -min[across]) };
        let slopes = [min[along], max[along]].map(|end| end / (front * 0.5 + depth * 0.5));
        let margin = (slopes[0].abs() + slopes[1].abs()) * 1e-4;
        // Seen from very far, a wall's middle cannot be told from its faces.
        let is_sound = front > 1e-9 && depth < 1e9 && depth > front * 1.0001 && margin < 1e5;
        let slopes = [slopes[0] + margin, slopes[1] - margin];
        is_sound.then_some(Self {
            eye,
            across,
            along,
            sign,
            depth,
            slopes,
            largest_extent: grid.cell_size() * 0.49,
        })
    }

    /// The boxes that lie wholly in the shadow.
    #[inline]
    pub fn hides(&self, aabb: &[[f32x8; 2]; 3], extent: f32x8, status: f32x8) -> u8 {
        let of = f32x8::splat;
        let [a, b] = aabb[self.across].map(|end| (end - of(self.eye[self.across])) * of(self.sign));
        let [left, right] = aabb[self.along].map(|end| end - of(self.eye[self.along]));
        let [low, high] = self.slopes.map(of);
        let is_beyond = a.at_most(b).simd_gt(of(self.depth)) & a.at_least(b).simd_lt(of(1e20));
        let is_between =
            left.simd_gt((low * a).at_least(low * b)) & right.simd_lt((high * a).at_most(high * b));
        (is_beyond
            & is_between
            & extent.simd_le(of(self.largest_extent))
            & status.lacks(Flag::SideAims.mask()))
        .bits()
    }
}
