//! Where a seeker's sight starts, and which targets of a leaf walls hide from there.

use glam::{DVec2, Vec3};

use crate::index::leaf::Leaf;
use crate::index::row::Flag;
use crate::scoring::seeker::Seeker;
use crate::space::range::outward;
use crate::space::sight::SightGrid;
use crate::space::simd::Simd;
use crate::space::simd::lanes::{LANES, set_bits};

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

/// The walls around a seeker that picks only what it sees.
pub(super) struct Walls<'a> {
    grid: &'a SightGrid,
    eye: Vec3,
    eye_in_cells: DVec2,
}

impl<'a> Walls<'a> {
    #[inline(always)]
    pub fn around(seeker @ Seeker { scene, plan, .. }: &Seeker<'a>) -> Option<Self> {
        let grid = scene.grid.filter(|grid| plan.shortcuts.sight_from_eyes && grid.has_walls())?;
        let eye = Eye::of(seeker, grid);
        let applies =
            (plan.shortcuts.sight_veto || eye.is_gated) && eye.footprint.is_none() && eye.point.is_finite();
        Some(Self {
            grid,
            eye: eye.point,
            eye_in_cells: grid.in_cells(scene.up, eye.point).filter(|_| applies)?,
        })
    }

    /// Of these `lanes`. It passes over targets that have several aim points, or may have a footprint.
    #[inline(always)]
    pub fn hide<S: Simd>(&self, seeker: &Seeker<'_>, leaf: &Leaf, mut lanes: u8) -> u8 {
        let (table, [across, along, _]) = (seeker.scene.table, seeker.scene.up.axes());
        lanes &= (S::load(&leaf.extent).simd_lt(S::of(self.grid.least_footprint()))
            & S::load(&leaf.status).lacks(Flag::SeveralAims.mask()))
        .bits();
        let mut aims = [leaf.position[across], leaf.position[along]];
        for lane in set_bits(if table.aims.is_empty() { 0 } else { lanes }) {
            let aim = table.unit(leaf.rows[lane]).aim_point(0);
            [aims[0].as_mut_array()[lane], aims[1].as_mut_array()[lane]] = [aim[across], aim[along]];
            lanes ^= u8::from(!aim.is_finite()) << lane;
        }
        let offsets =
            [S::load(&aims[0]) - S::of(self.eye[across]), S::load(&aims[1]) - S::of(self.eye[along])];
        lanes & self.grid.walls_cross(self.eye_in_cells, offsets, lanes.trailing_zeros() as usize % LANES)
    }
}
