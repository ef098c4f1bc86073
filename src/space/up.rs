use glam::{Vec2, Vec3};

use crate::base::keywords;

keywords! {
    /// The axis that points up. The other two span the ground plane.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Up as "up axis" {
        /// The ground is x and z.
        Y = "y",
        /// The ground is x and y. 2D games use this, with z at 0.
        #[default]
        Z = "z",
    }
}

impl Up {
    /// The two coordinates of `point` on the ground plane.
    #[inline]
    pub fn ground(self, point: impl Into<[f32; 3]>) -> Vec2 {
        let [x, y, z] = point.into();
        Vec2::new(x, if self == Self::Y { z } else { y })
    }

    /// The coordinate of `point` along this axis.
    #[inline]
    pub fn height(self, point: impl Into<[f32; 3]>) -> f32 {
        point.into()[self.axis()]
    }

    /// The point at `height` above a place on the ground plane.
    #[inline]
    pub fn point(self, ground: impl Into<[f32; 2]>, height: f32) -> Vec3 {
        let [u, v] = ground.into();
        if self == Self::Y { Vec3::new(u, height, v) } else { Vec3::new(u, v, height) }
    }

    #[inline]
    pub(crate) fn axis(self) -> usize {
        if self == Self::Y { 1 } else { 2 }
    }

    /// The world's axes in the order ground, ground, height.
    #[inline(always)]
    pub(crate) fn axes(self) -> [usize; 3] {
        [0, 3 - self.axis(), self.axis()]
    }

    #[inline]
    pub(crate) fn unit(self) -> Vec3 {
        self.point(Vec2::ZERO, 1.0)
    }

    #[inline]
    pub(crate) fn flatten(self, vector: Vec3) -> Vec3 {
        self.point(self.ground(vector), 0.0)
    }
}
