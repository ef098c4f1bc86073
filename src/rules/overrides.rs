//! The settings of one slot that replace its unit's and its profile's.

use glam::Vec3;

use super::gate::RangeOverride;
use super::plan::Plan;
use super::viewpoint::Viewpoint;
use crate::base::checksum::impl_hash;
use crate::space::mount::Mount;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename = "Outlook"))]
pub(crate) struct SlotOverrides {
    pub ranges: RangeOverride,
    pub weapon_range: Option<f32>,
    pub mount: Option<Mount>,
    pub leash: Option<Leash>,
    pub viewpoint: Viewpoint,
}

impl_hash!(SlotOverrides { floats: weapon_range; others: ranges, mount, leash, viewpoint });

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Leash {
    pub post: Vec3,
    pub length: f32,
}

impl_hash!(Leash { floats: post, length });

impl Default for SlotOverrides {
    fn default() -> Self {
        Self::NONE
    }
}

impl SlotOverrides {
    pub const NONE: Self = Self {
        ranges: RangeOverride { min: None, max: None },
        weapon_range: None,
        mount: None,
        leash: None,
        viewpoint: Viewpoint::NONE,
    };

    /// What replaces an ability's ranges. A radius that only says how far to look for a chase does not.
    pub fn weapon_ranges(&self, plan: &Plan) -> RangeOverride {
        let radius = self.ranges.max.filter(|_| plan.weapon_range.is_none());
        RangeOverride { min: self.ranges.min, max: self.weapon_range.or(radius) }
    }

    pub fn is_valid(&self) -> bool {
        let lengths =
            [self.ranges.min, self.ranges.max, self.weapon_range, self.leash.map(|leash| leash.length)];
        lengths.into_iter().flatten().all(|length| length.is_finite() && length >= 0.0)
            && self.leash.is_none_or(|leash| leash.post.is_finite())
            && self.mount.is_none_or(|mount| mount.is_finite())
            && self.viewpoint.is_finite()
    }
}
