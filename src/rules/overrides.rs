//! The settings of one slot that replace its unit's and its profile's.

use glam::Vec3;

use super::{Party, Plan, RangeOverride, Viewpoint};
use crate::base::{Added, impl_hash};
use crate::space::{Mount, Up};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename = "Outlook"))]
pub(crate) struct SlotOverrides {
    pub ranges: RangeOverride,
    pub weapon_range: Option<f32>,
    pub mount: Option<Mount>,
    pub leash: Option<Leash>,
    pub viewpoint: Viewpoint,
    /// It is stored with the slot's demand.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub heading: Added<TurretHeading>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TurretHeading(pub Vec3);

impl_hash!(TurretHeading);

impl_hash!(SlotOverrides { floats: weapon_range; others: ranges, mount, leash, viewpoint, heading });

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Leash {
    pub post: Vec3,
    pub length: f32,
}

impl_hash!(Leash { floats: post, length });

impl SlotOverrides {
    pub const NONE: Self = Self {
        ranges: RangeOverride { min: None, max: None },
        weapon_range: None,
        mount: None,
        leash: None,
        viewpoint: Viewpoint::NONE,
        heading: Added(None),
    };

    /// What replaces an ability's ranges. A radius that only says how far to look for a chase does not.
    pub fn weapon_ranges(&self, plan: &Plan) -> RangeOverride {
        let radius = self.ranges.max.filter(|_| plan.weapon_range.is_none());
        RangeOverride { min: self.ranges.min, max: self.weapon_range.or(radius) }
    }

    #[inline]
    pub fn heading(&self) -> Option<Vec3> {
        self.heading.0.map(|heading| heading.0)
    }

    /// A unit as this weapon of it sees the world. `plan` is the slot's, if that is known.
    #[inline(always)]
    pub fn arm<'a>(&self, mut unit: Party<'a>, up: Up, plan: Option<&Plan>) -> Party<'a> {
        if let Some(mount) = &self.mount {
            let (offset, facing) = mount.place(up, unit.facing);
            unit.position = unit.position.map(|position| position + offset);
            unit.actor = unit.actor.map(|actor| actor + offset);
            unit.facing = facing;
        }
        Party {
            ranges: plan.map(|plan| self.weapon_ranges(plan)).unwrap_or_default(),
            heading: self.heading(),
            ..unit
        }
    }

    pub fn is_valid(&self) -> bool {
        let lengths =
            [self.ranges.min, self.ranges.max, self.weapon_range, self.leash.map(|leash| leash.length)];
        lengths.into_iter().flatten().all(|length| length.is_finite() && length >= 0.0)
            && self.leash.is_none_or(|leash| leash.post.is_finite())
            && self.mount.is_none_or(|mount| mount.is_finite())
            && self.viewpoint.is_finite()
            && self.heading().is_none_or(Vec3::is_finite)
    }
}
