//! Learns from each blocked ray of a search what else is hidden, so that a crowd behind a barrier costs few sight tests.

use glam::Vec3;
use smallvec::SmallVec;
use wide::f32x8;

use super::eye::Eye;
use super::horizon::Horizon;
use super::shadow::Shadow;
use super::skyline::Skyline;
use super::wedge::Ahead;
use crate::index::Leaf;
use crate::scoring::{Boxes, Group, Seeker};
use crate::space::{Barrier, SightGrid, Simd, outward};

const MOST_SHADOWS: usize = 8;
/// One or two barriers hide a crowd behind a wall or a ridge. More blocked rays than this suggest a wood or a room.
const RAYS_BEFORE_HORIZONS: u32 = 2;

/// A skyline misses what is barely hidden. More blocked rays than this suggest a wall or trees that it has stepped over.
const RAYS_LEFT_TO_SKYLINES: u32 = 12;

/// The barriers that a thread has found, the last one used first. Neighbours are hidden by the same ones.
#[derive(Default)]
pub(crate) struct RecentBarriers(SmallVec<[Barrier; 8]>);

pub(super) struct Occlusion<'a> {
    recent: &'a mut RecentBarriers,
    /// A new one takes the place of the oldest.
    shadows: SmallVec<[Shadow; MOST_SHADOWS]>,
    shadows_found: usize,
    /// How many of all three it has found.
    pub found: usize,
    horizons: SmallVec<[Horizon; 4]>,
    skylines: SmallVec<[Skyline; 4]>,
    blocked_rays: u32,
    /// Those left to skylines, which are not among them.
    rays_over_slopes: u32,
    /// The attempts that found no shadow, and how many blocked rays to let pass before the next.
    failures: u32,
    pause: u32,
    eye: Eye,
}

impl<'a> Occlusion<'a> {
    #[inline(always)]
    pub fn new(recent: &'a mut RecentBarriers) -> Self {
        Self {
            recent,
            shadows: SmallVec::new(),
            shadows_found: 0,
            found: 0,
            horizons: SmallVec::new(),
            skylines: SmallVec::new(),
            blocked_rays: 0,
            rays_over_slopes: 0,
            failures: 0,
            pause: 0,
            eye: Eye::default(),
        }
    }

    /// The lanes of which the seeker's eyes see nothing, and those that its ability therefore refuses.
    #[inline(always)]
    pub fn hidden_and_refused<S: Simd>(&self, seeker: &Seeker<'_>, group: Group<'_>) -> [u8; 2] {
        let Some(grid) = seeker.scene.grid.filter(|_| self.found > 0) else { return [0; 2] };
        let hidden = S::outlined(
            #[inline(always)]
            || self.hidden_by::<S>((&self.shadows, &self.horizons, &self.skylines), seeker, grid, group),
        );
        [hidden, hidden * u8::from(self.eye.is_gated)]
    }

    #[inline(always)]
    fn hidden_by<S: Simd>(
        &self,
        (shadows, horizons, skylines): (&[Shadow], &[Horizon], &[Skyline]),
        seeker: &Seeker<'_>,
        grid: &SightGrid,
        group: Group<'_>,
    ) -> u8 {
        let aims = group.aim_boxes::<S>(seeker.scene.table, seeker.scene.up).offset_from(self.eye.point);
        let extent = S::load(group.extent());
        let may_have_footprint = extent.simd_ge(S::of(grid.least_footprint()));
        let mut footprints = None;
        if may_have_footprint.bits() != 0 {
            let Boxes { mut min, mut max } = group.boxes::<S>().offset_from(self.eye.point);
            for axis in 0..3 {
                (min[axis], max[axis]) = (min[axis] - outward(extent), max[axis] + outward(extent));
            }
            footprints = Some(Boxes { min, max });
        }
        let mut hidden = S::of(0.0);
        for shadow in shadows {
            hidden = hidden | shadow.hides(&aims, footprints.as_ref());
        }
        let mut hidden = hidden.bits();
        for horizon in horizons {
            hidden |= horizon.hides((grid, seeker.scene.up), &aims, footprints.as_ref());
        }
        for skyline in skylines {
            hidden |= skyline.hides((grid, seeker.scene.up), &aims, footprints.as_ref());
        }
        // The grid hides no point whose height has overflowed.
        hidden & aims.min[seeker.scene.up.axis()].simd_gt(S::of(f32::NEG_INFINITY)).bits()
    }

    #[inline(never)]
    pub fn note_blocked(&mut self, seeker: &Seeker<'_>, row: u32) {
        self.look_for_cover(seeker, row);
        self.found = self.shadows_found + self.horizons.len() + self.skylines.len();
    }

    /// Looks for a shadow over a target to which a ray was blocked. That costs several rays, so failures make it rarer.
    fn look_for_cover(&mut self, seeker: &Seeker<'_>, row: u32) {
        let Some(grid) = seeker.scene.grid.filter(|_| seeker.plan.shortcuts.sight_from_eyes) else { return };
        let aim = seeker.scene.table.unit(row).aim_point(0);
        // The first ray looks for a barrier, since one hides all behind a long ridge.
        if self.blocked_rays == 0 {
            self.eye = Eye::of(seeker, grid);
        } else if self.try_skylines(seeker, grid, aim) {
            return;
        }
        self.blocked_rays += 1;
        if self.blocked_rays > RAYS_BEFORE_HORIZONS && self.add_horizon(seeker, grid, aim) {
            return;
        }
        if let Some(pause) = self.pause.checked_sub(1) {
            self.pause = pause;
            return;
        }
        let Some(shadow) = self.find_shadow(seeker, grid, row, aim) else {
            (self.pause, self.failures) = (1 << self.failures, (self.failures + 1).min(4));
            return;
        };
        match self.shadows.get_mut(self.shadows_found % MOST_SHADOWS) {
            Some(oldest) => *oldest = shadow,
            None => self.shadows.push(shadow),
        }
        self.shadows_found += 1;
    }

    /// For a ray over smooth ground, adds a skyline once for each side. Returns whether to look for nothing else.
    fn try_skylines(&mut self, seeker: &Seeker<'_>, grid: &SightGrid, aim: Vec3) -> bool {
        let (eye, up) = (self.eye.point, seeker.scene.up);
        if ![eye, eye.midpoint(aim), aim].iter().any(|point| grid.slopes_at(up.ground(*point))) {
            return false;
        }
        let ahead = Ahead::nearest_to(aim - eye, up);
        if self.skylines.iter().all(|skyline| skyline.wedge.ahead != ahead) {
            let reach = up.ground(aim - eye)[ahead.axis].abs();
            self.skylines.extend(Skyline::of(grid, up, self.eye, ahead, reach));
        }
        self.rays_over_slopes += 1;
        self.rays_over_slopes <= RAYS_LEFT_TO_SKYLINES
    }

    /// Returns whether it has added one, which it does once for each side.
    fn add_horizon(&mut self, seeker: &Seeker<'_>, grid: &SightGrid, aim: Vec3) -> bool {
        let up = seeker.scene.up;
        let (ahead, before) = (Ahead::nearest_to(aim - self.eye.point, up), self.horizons.len());
        if self.horizons.iter().all(|horizon| horizon.wedge.ahead != ahead) {
            self.horizons.extend(Horizon::of(grid, up, self.eye, ahead, up.height(aim), seeker.band.max));
        }
        self.horizons.len() > before
    }

    fn find_shadow(&mut self, seeker: &Seeker<'_>, grid: &SightGrid, row: u32, aim: Vec3) -> Option<Shadow> {
        let (target, up) = (Leaf::of(seeker.scene.table, &[row]), seeker.scene.up);
        let shadow_over_target = |barrier: &Barrier| {
            Shadow::of(barrier, self.eye, grid, up).filter(|shadow| {
                self.hidden_by::<f32x8>((&[*shadow], &[], &[]), seeker, grid, Group::Targets(&target, None))
                    != 0
            })
        };
        let mut recent = self.recent.0.iter().enumerate();
        if let Some((at, shadow)) = recent.find_map(|(at, barrier)| Some((at, shadow_over_target(barrier)?)))
        {
            self.recent.0[..=at].rotate_right(1);
            return Some(shadow);
        }
        // Twice the range, so that it serves the seeker's neighbours too.
        let barrier = grid.barrier_across(up, self.eye.point, aim, 2.0 * seeker.band.max)?;
        self.recent.0.truncate(self.recent.0.inline_size() - 1);
        self.recent.0.insert(0, barrier);
        Shadow::of(&barrier, self.eye, grid, up)
    }
}
