use glam::Vec3;
use hecs::Entity;

/// A selector and one of its candidates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pair {
    /// The selector; `None` in a query made for no entity.
    pub source: Option<Entity>,
    /// Where ranges are measured from.
    pub origin: Vec3,
    /// The candidate.
    pub target: Entity,
    /// The candidate's position.
    pub position: Vec3,
    /// By the profile's range rule.
    pub distance: f32,
}

/// A selector and some of its candidates, as slices of one length.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Batch<'a> {
    /// The selector; `None` in a query made for no entity.
    pub source: Option<Entity>,
    /// Where ranges are measured from.
    pub origin: Vec3,
    /// The candidates.
    pub targets: &'a [Entity],
    /// Their positions.
    pub positions: &'a [Vec3],
    /// Their distances, by the profile's range rule.
    pub distances: &'a [f32],
}

impl Batch<'_> {
    pub(crate) fn pair(&self, index: usize) -> Pair {
        let (target, position, distance) =
            (self.targets[index], self.positions[index], self.distances[index]);
        Pair { source: self.source, origin: self.origin, target, position, distance }
    }
}

/// A line of sight to test.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// The eyes or the camera.
    pub from: Vec3,
    /// The aim point.
    pub to: Vec3,
    /// The policy's channel, 0 by default, to choose collision layers by.
    pub channel: u32,
    /// Who looks, so that its own collider can be ignored.
    pub source: Option<Entity>,
    /// Who is looked at, likewise.
    pub target: Option<Entity>,
}
