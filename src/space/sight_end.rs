use glam::Vec3;

use super::Solid;

#[derive(Clone, Copy, Debug)]
pub(crate) struct SightEnd {
    /// The eye or the aim point.
    pub point: Vec3,
    pub centre: Vec3,
    pub body: Solid,
}

impl SightEnd {
    #[inline]
    pub fn at(point: Vec3) -> Self {
        Self { point, centre: point, body: Solid::POINT }
    }
}
