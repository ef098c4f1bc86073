use glam::Vec3;

use crate::base::Checker;

/// The largest length, speed or health that can be authored. Products of two such numbers stay finite.
pub(crate) const MAX_AMOUNT: f32 = 1e9;

pub(crate) fn check_point(checker: &mut Checker, key: &str, point: Vec3) {
    for axis in 0..3 {
        checker
            .inside(key, |checker| checker.between(&axis.to_string(), point[axis], -MAX_AMOUNT, MAX_AMOUNT));
    }
}
