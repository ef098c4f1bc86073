use glam::Vec3;
use smallvec::SmallVec;

use super::{Real, Up};
use crate::base::impl_hash;

/// Component: where an entity is aimed at and looked for. Without one, that is its position.
///
/// With several points, such as a boss's weak spots, a pick takes the best one that passes every veto.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct AimPoints(SmallVec<[AimPoint; 1]>);

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct AimPoint {
    vector: Vec3,
    follows_position: bool,
}

impl_hash!(AimPoint { floats: vector; others: follows_position });

impl AimPoints {
    /// Up to 256 offsets from the entity's position, along the world's axes.
    pub fn offsets(offsets: impl IntoIterator<Item = impl Into<[f32; 3]>>) -> Self {
        let point = |offset: [f32; 3]| AimPoint { vector: offset.into(), follows_position: true };
        Self(offsets.into_iter().map(Into::into).map(point).collect())
    }

    /// Fixes point `index` in the world, as when it follows a bone. An index past the end adds a point.
    pub fn set_world_point(&mut self, index: usize, point: impl Into<[f32; 3]>) {
        let point = AimPoint { vector: point.into().into(), follows_position: false };
        match self.0.get_mut(index) {
            Some(old) => *old = point,
            None => self.0.push(point),
        }
    }

    #[inline]
    pub(crate) fn as_aims(&self) -> Aims<'_> {
        Aims(&self.0)
    }

    #[inline]
    pub(crate) fn is_valid(&self) -> bool {
        self.0.len() <= 256 && self.0.iter().all(|point| point.vector.is_finite())
    }

    /// Copies without giving up the buffer.
    #[inline]
    pub(crate) fn copy_from(&mut self, other: Option<&Self>) {
        match (&mut self.0[..], other.map_or(&[][..], |other| &other.0)) {
            // The usual case needs no call to `memcpy`.
            ([own], [other]) => *own = *other,
            ([], []) => {}
            (_, others) => {
                self.0.clear();
                self.0.extend_from_slice(others);
            }
        }
    }
}

/// Borrowed aim points. There is always at least one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Aims<'a>(&'a [AimPoint]);

impl Aims<'_> {
    #[inline]
    pub fn len(self) -> usize {
        self.0.len().max(1)
    }

    /// How far the points lie from `position`: the most along a ground axis, and the least and the most in height.
    #[inline]
    pub fn offsets_from(self, position: Vec3, up: Up) -> [f32; 3] {
        (0..self.len()).fold([0.0, f32::MAX, f32::MIN], |[aside, low, high], index| {
            let offset = self.point(index, position) - position;
            let ([u, v], height) = (up.ground(offset).abs().to_array(), up.height(offset));
            [u.at_least(v).at_least(aside), height.at_most(low), height.at_least(high)]
        })
    }

    /// Point `index` of an entity at `position`; the position itself if there is no such point.
    #[inline]
    pub fn point(self, index: usize, position: Vec3) -> Vec3 {
        match self.0.get(index) {
            None => position,
            Some(point) if point.follows_position => position + point.vector,
            Some(point) => point.vector,
        }
    }
}
