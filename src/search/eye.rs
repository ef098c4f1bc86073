//! Where a seeker's sight starts.

use glam::Vec3;

use crate::scoring::Seeker;
use crate::space::{SightGrid, outward};

#[derive(Clone, Copy, Default)]
pub(super) struct Eye {
    pub point: Vec3,
    /// How far from that the seeker's footprint may reach, if it has one.
    pub footprint: Option<f32>,
    /// Whether the plan's ability refuses whatever it cannot see.
    pub is_gated: bool,
}

impl Eye {
    #[inline]
    pub fn of(seeker: &Seeker<'_>, grid: &SightGrid) -> Self {
        let point = seeker.eyes();
        let gate_centre =
            seeker.plan.shortcuts.sight_gate.then(|| seeker.armed_party().centre_with_eye(point)).flatten();
        let footprint = std::iter::once(seeker.position())
            .chain(gate_centre)
            .filter(|centre| grid.has_footprint(seeker.scene.up, *centre, &seeker.body))
            .map(|centre| outward((centre - point).abs().max_element() + seeker.body.extent()))
            .reduce(f32::max);
        Self { point, footprint, is_gated: gate_centre.is_some() }
    }
}
