//! Tests the rays to the eight targets of a leaf at once against the walls near an eye. It only rules out.

use bytemuck::Zeroable;
use glam::Vec3;

use super::eye::Eye;
use super::wedge::{Ahead, Wedge};
use crate::index::{Flag, Leaf};
use crate::scoring::Seeker;
use crate::space::{LANES, SightGrid, Simd, set_bits};

/// A ray is placed this far, in cells, inside each border of a row. That covers any rounding, unless it is straighter
/// than the least slope.
const INSET: f32 = 1.0 / 512.0;
const LEAST_SLOPE: f32 = 1.0 / 256.0;
/// The side of the square of cells that is read in each direction.
const SIDE: usize = u32::BITS as usize;

/// For a seeker that picks only what it sees.
pub(super) struct Walls<'a> {
    grid: &'a SightGrid,
    eye: Eye,
    /// Those of a direction are read once a ray goes that way.
    rows: &'a mut WallRows,
    is_read: [bool; 4],
}

pub(super) type WallRows = [Rows; 4];

/// The first rows of a [`Wedge`] that have any walls.
#[derive(Zeroable)]
pub(super) struct Rows {
    /// In cells: where the eye is along them.
    aside: f32,
    /// How far ahead of the eye each starts, and a bit for each of its walls.
    starts: [f32; SIDE],
    walls: [u32; SIDE],
    len: usize,
}

impl<'a> Walls<'a> {
    #[inline(always)]
    pub fn around(seeker @ Seeker { scene, plan, .. }: &Seeker<'a>, rows: &'a mut WallRows) -> Option<Self> {
        let grid = scene.grid.filter(|grid| plan.shortcuts.sight_from_eyes && grid.has_walls())?;
        let eye = Eye::of(seeker, grid);
        let applies = (plan.shortcuts.sight_veto || eye.is_gated) && eye.point.is_finite();
        applies.then_some(Self { grid, eye, rows, is_read: [false; _] })
    }

    /// Of these `lanes`. It passes over targets that have several aim points, or may have a footprint.
    #[inline(always)]
    pub fn hide<S: Simd>(&mut self, seeker: &Seeker<'_>, leaf: &Leaf, mut lanes: u8) -> u8 {
        let (Self { grid, eye, rows, is_read }, table, up) = (self, seeker.scene.table, seeker.scene.up);
        let is_small = S::load(&leaf.extent).simd_lt(S::of(grid.least_footprint()));
        lanes &= (is_small & S::load(&leaf.status).lacks(Flag::SeveralAims.mask())).bits();
        let mut aims = &leaf.position;
        let mut own;
        if !table.aims.is_empty() {
            own = leaf.position;
            for lane in set_bits(lanes) {
                let aim = table.unit(leaf.rows[lane]).aim_point(0);
                (0..3).for_each(|axis| own[axis].as_mut_array()[lane] = aim[axis]);
                lanes ^= u8::from(!aim.is_finite()) << lane;
            }
            aims = &own;
        }
        let first = aims.each_ref().map(|axis| axis.as_array()[lanes.trailing_zeros() as usize % LANES]);
        let ahead = Ahead::nearest_to(Vec3::from(first) - eye.point, up);
        let direction = 2 * (ahead.axis % 2) + usize::from(ahead.is_backward);
        if !std::mem::replace(&mut is_read[direction], true) {
            rows[direction].read(grid, *eye, ahead, seeker);
        }
        let along = up.axes()[1];
        let offsets =
            [S::load(&aims[0]) - S::of(eye.point.x), S::load(&aims[along]) - S::of(up.ground(eye.point).y)];
        let depth = offsets[ahead.axis % 2] * S::of(if ahead.is_backward { -1.0 } else { 1.0 });
        let slope = offsets[1 - ahead.axis % 2] / depth;
        let is_sound = depth.simd_lt(S::of(1e20)) & slope.magnitude().simd_gt(S::of(LEAST_SLOPE));
        rows[direction].cross(slope, (depth / S::of(grid.cell_size())) & is_sound & S::mask(lanes))
    }
}

impl Rows {
    #[inline(never)]
    fn read(&mut self, grid: &SightGrid, eye: Eye, ahead: Ahead, seeker: &Seeker<'_>) {
        let Some(wedge) = Wedge::of(grid, seeker.scene.up, eye, ahead) else { return self.len = 0 };
        let (first, mut len) = (wedge.column_at(SIDE as f32 / -2.0).max(0), 0);
        let walls_in = grid.walls_along(1 - ahead.axis, first as u32);
        for row in 0..SIDE.min((seeker.band.max / grid.cell_size()) as usize) {
            // The lowest bit stands for any place outside.
            let walls = walls_in(wedge.line(row)) & !1;
            (self.starts[len % SIDE], self.walls[len % SIDE]) = (wedge.start + row as f32, walls);
            len += usize::from(walls != 0);
        }
        (self.aside, self.len) = ((wedge.aside - first as f64) as f32, len);
    }

    /// The rays that enter or leave a row at a wall, and end beyond that row, `depth` cells ahead of the eye.
    #[inline(always)]
    fn cross<S: Simd>(&self, slope: S, depth: S) -> u8 {
        let [near, far] =
            [S::of(self.aside) + slope * S::of(INSET), S::of(self.aside) + slope * S::of(1.0 - INSET)];
        let (last_start, mut is_clear) = (depth - S::of(1.0 + INSET), S::mask_if(true));
        for (start, walls) in self.starts.iter().zip(&self.walls).take(self.len) {
            let (is_beyond, shift) = (S::of(*start).simd_lt(last_start), slope * S::of(*start));
            if (is_beyond & is_clear).bits() == 0 {
                break;
            }
            let cells = (near + shift).whole_part_as_bit() | (far + shift).whole_part_as_bit();
            is_clear = is_clear & (cells & is_beyond).lacks(*walls);
        }
        !is_clear.bits()
    }
}
