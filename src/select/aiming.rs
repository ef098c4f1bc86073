//! Whether a slot's turret is on its target. That has no part in ranking; it delays firing, and orders claims.

use crate::rules::{Party, Plan, SlotOverrides, gate};
use crate::scoring::Scene;

/// For a shooter and a target in these rows. With no tolerance it always is.
#[inline(always)]
pub(super) fn is_aimed(
    scene: &Scene<'_>,
    plan: &Plan,
    overrides: Option<&SlotOverrides>,
    rows: [u32; 2],
) -> bool {
    plan.aim_tolerance.is_none_or(|tolerance| is_within(scene, tolerance, overrides, rows))
}

#[inline(never)]
fn is_within(scene: &Scene<'_>, tolerance: f32, overrides: Option<&SlotOverrides>, rows: [u32; 2]) -> bool {
    let (shooter, target) = (scene.table.unit(rows[0]).party(), scene.table.unit(rows[1]).party());
    let weapon = overrides.map_or(shooter, |overrides| {
        let facing = overrides.viewpoint.facing.unwrap_or(shooter.facing);
        overrides.arm(Party { facing, ..shooter }, scene.up, None)
    });
    gate::is_aimed(&weapon, &target, tolerance, scene.up) == Ok(true)
}
