//! Tests the rays to the eight targets of a leaf at once against the walls near an eye. It only rules out.

use glam::Vec3;

use super::eye::Eye;
use super::wedge::{Ahead, Wedge};
use crate::index::leaf::Leaf;
use crate::index::row::Flag;
use crate::scoring::seeker::Seeker;
use crate::space::sight::SightGrid;
use crate::space::simd::Simd;
use crate::space::simd::lanes::{LANES, set_bits};

/// In cells. Within the rows that are read, rounding moves a ray by less than a tenth of this.
const SLACK: f32 = 1e-3;
/// The side of the square of cells that is read in each direction.
const SIDE: usize = u32::BITS as usize;

/// For a seeker that picks only what it sees.
pub(super) struct Walls<'a> {
    grid: &'a SightGrid,
    eye: Eye,
    /// For each direction, once a ray has gone that way.
    rows: [Option<Rows>; 4],
}

/// The first rows of a [`Wedge`].
struct Rows {
    /// In cells: how far ahead of the eye the first starts, and where the eye is along them.
    start: f32,
    aside: f32,
    /// A bit for each wall, and a bit for each row that has any.
    walls: [u32; SIDE],
    with_walls: u32,
}

impl<'a> Walls<'a> {
    #[inline(always)]
    pub fn around(seeker @ Seeker { scene, plan, .. }: &Seeker<'a>) -> Option<Self> {
        let grid = scene.grid.filter(|grid| plan.shortcuts.sight_from_eyes && grid.has_walls())?;
        let eye = Eye::of(seeker, grid);
        let applies = (plan.shortcuts.sight_veto || eye.is_gated) && eye.point.is_finite();
        applies.then_some(Self { grid, eye, rows: [const { None }; _] })
    }

    /// Of these `lanes`. It passes over targets that have several aim points, or may have a footprint.
    #[inline(always)]
    pub fn hide<S: Simd>(&mut self, seeker: &Seeker<'_>, leaf: &Leaf, mut lanes: u8) -> u8 {
        let (Self { grid, eye, rows }, table, up) = (self, seeker.scene.table, seeker.scene.up);
        let is_small = S::load(&leaf.extent).simd_lt(S::of(grid.least_footprint()));
        lanes &= (is_small & S::load(&leaf.status).lacks(Flag::SeveralAims.mask())).bits();
        let mut aims = leaf.position;
        for lane in set_bits(if table.aims.is_empty() { 0 } else { lanes }) {
            let aim = table.unit(leaf.rows[lane]).aim_point(0);
            (0..3).for_each(|axis| aims[axis].as_mut_array()[lane] = aim[axis]);
            lanes ^= u8::from(!aim.is_finite()) << lane;
        }
        let first = aims.each_ref().map(|axis| axis.as_array()[lanes.trailing_zeros() as usize % LANES]);
        let ahead = Ahead::nearest_to(Vec3::from(first) - eye.point, up);
        let rows = rows[2 * ahead.axis + usize::from(ahead.is_backward)]
            .get_or_insert_with(|| Rows::read(grid, *eye, ahead, seeker));
        let [forward, sideways] = [ahead.axis, 1 - ahead.axis].map(|axis| up.axes()[axis]);
        let depth = (S::load(&aims[forward]) - S::of(eye.point[forward]))
            * S::of(if ahead.is_backward { -1.0 } else { 1.0 });
        let slope = (S::load(&aims[sideways]) - S::of(eye.point[sideways])) / depth;
        rows.cross(slope, (depth / S::of(grid.cell_size())) & depth.simd_lt(S::of(1e20)) & S::mask(lanes))
    }
}

impl Rows {
    #[inline(never)]
    fn read(grid: &SightGrid, eye: Eye, ahead: Ahead, seeker: &Seeker<'_>) -> Self {
        let mut rows = Self { start: 0.0, aside: 0.0, walls: [0; _], with_walls: 0 };
        let Some(wedge) = Wedge::of(grid, seeker.scene.up, eye, ahead) else { return rows };
        let first = wedge.column_at(SIDE as f32 / -2.0).max(0);
        (rows.start, rows.aside) = (wedge.start, (wedge.aside - first as f64) as f32);
        for (row, walls) in
            rows.walls.iter_mut().enumerate().take((seeker.band.max / grid.cell_size()) as usize)
        {
            // The lowest bit stands for any place outside.
            *walls = grid.walls_along(1 - ahead.axis, wedge.cell(row, first)) & !1;
            rows.with_walls |= u32::from(*walls != 0) << row;
        }
        rows
    }

    /// The rays that enter or leave a row at a wall, and end beyond that row, `depth` cells ahead of the eye.
    #[inline(always)]
    fn cross<S: Simd>(&self, slope: S, depth: S) -> u8 {
        let (none, depth) = (S::of_word(0), depth - S::of(SLACK));
        let (mut is_clear, mut rows) = (!none, self.with_walls);
        while rows != 0 {
            let row = rows.trailing_zeros() as usize % SIDE;
            let (near, far) = (S::of(self.start + row as f32), S::of(self.start + row as f32 + 1.0));
            let is_beyond = depth.simd_gt(far);
            if (is_beyond & is_clear).bits() == 0 {
                break;
            }
            let cells = (self.cell_at(slope * near) | self.cell_at(slope * far)) & is_beyond;
            (is_clear, rows) = (is_clear & cells.lacks(self.walls[row]), rows & (rows - 1));
        }
        !is_clear.bits()
    }

    /// As a bit; none where rounding leaves it in doubt.
    #[inline(always)]
    fn cell_at<S: Simd>(&self, cells_aside: S) -> S {
        (cells_aside + S::of(self.aside - SLACK)).whole_part_as_bit()
            & (cells_aside + S::of(self.aside + SLACK)).whole_part_as_bit()
    }
}
