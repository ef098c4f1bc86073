use glam::Vec3;

/// Where a projectile fired now from `from` at `speed` first meets a target that keeps its velocity.
///
/// `None` if the target outruns it.
pub fn intercept(
    from: impl Into<[f32; 3]>,
    speed: f32,
    target: impl Into<[f32; 3]>,
    velocity: impl Into<[f32; 3]>,
) -> Option<Vec3> {
    let [from, target, velocity] =
        [from.into(), target.into(), velocity.into()].map(|v| Vec3::from(v).as_dvec3());
    let offset = target - from;
    // |offset + velocity t| = speed t, solved in the form that stays exact when the speeds are equal.
    let gain = f64::from(speed) * f64::from(speed) - velocity.length_squared();
    let (receding, gap_squared) = (offset.dot(velocity), offset.length_squared());
    let closing = (receding * receding + gain * gap_squared).sqrt() - receding;
    let time = if gap_squared == 0.0 { 0.0 } else { gap_squared / closing };
    let point = (target + velocity * time).as_vec3();
    (speed >= 0.0 && time >= 0.0 && point.is_finite()).then_some(point)
}

#[cfg(test)]
#[path = "intercept_tests.rs"]
mod tests;
