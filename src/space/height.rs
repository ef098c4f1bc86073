//! What a difference in height does to a weapon. Each formula serves one target, and a box of them.

use glam::Vec3;

use super::angle::{Bearing, widest_within};
use super::{Real, Up, length};
use crate::base::Checker;

/// A limit on where a target's centre may be, seen from the weapon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum HeightLimit {
    /// The lowest and the highest angle above the ground plane, in degrees.
    Pitch([f32; 2]),
    Difference(f32),
}

impl HeightLimit {
    pub fn check(self, checker: &mut Checker) {
        match self {
            Self::Pitch(ends @ [low, high]) => {
                ends.iter().for_each(|end| checker.between("pitch_degrees", *end, -90.0, 90.0));
                if low > high {
                    checker.report(
                        "pitch_degrees",
                        format_args!("{low} is above {high}; give the lowest first"),
                    );
                }
            }
            Self::Difference(most) => checker.non_negative("max_height_difference", most),
        }
    }

    pub fn admits(self, up: Up, offset: Vec3) -> bool {
        self.excess([length(up.flatten(offset).to_array()); 2], [up.height(offset); 2]) <= 0.0
    }

    /// Above 0 if it admits no offset whose length on the ground and whose rise are within these.
    #[inline(always)]
    pub fn excess<R: Real>(self, [near, far]: [R; 2], [lowest, highest]: [R; 2]) -> R {
        let zero = R::of(0.0);
        match self {
            Self::Pitch([low, high]) => {
                let too_high = pitch(lowest.if_less(zero, near, far), lowest) - R::of(widest_within(high));
                let too_low = R::of(-widest_within(-low)) - pitch(highest.if_less(zero, far, near), highest);
                too_high.at_least(too_low)
            }
            Self::Difference(most) => lowest.at_least(zero - highest) - R::of(most),
        }
    }
}

#[inline(always)]
fn pitch<R: Real>(on_ground: R, rise: R) -> R {
    let degrees = Bearing { along: on_ground, across: rise.magnitude() }.degrees();
    rise.if_less(R::of(0.0), R::of(0.0) - degrees, degrees)
}

/// What becomes of a reach against a target that is `rise` above the weapon. It is monotonic after rounding too.
#[inline(always)]
pub(crate) fn reach_at<R: Real>(reach: R, range_per_height: f32, rise: R) -> R {
    (reach - R::of(range_per_height) * rise).at_most(R::of(f32::MAX))
}

/// A radius and a weapon range against such a target. Height changes the weapon range, unless that is infinite.
#[inline(always)]
pub(crate) fn ranges_at<R: Real>([radius, weapon_range]: [R; 2], range_per_height: f32, rise: R) -> [R; 2] {
    let none = R::of(f32::INFINITY);
    [
        weapon_range.if_less(none, radius, reach_at(radius, range_per_height, rise)),
        weapon_range.if_less(none, reach_at(weapon_range, range_per_height, rise), none),
    ]
}
