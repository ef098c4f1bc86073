//! Tests the rays to the eight targets of a leaf at once against the walls near an eye. It only rules out.

use bytemuck::Zeroable;

use super::eye::Eye;
use super::wedge::{Ahead, Wedge};
use crate::index::{Flag, Leaf, NONE};
use crate::scoring::Seeker;
use crate::space::{SightGrid, Simd, set_bits};

/// A ray is placed this far, in cells, inside each border of a row. That covers any rounding, unless it is straighter
/// than the least slope and starts near the border of a column.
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
    /// In cells: how far ahead of the eye the first starts, and where the eye is along them.
    start: f32,
    aside: f32,
    least_slope: f32,
    /// The first line, the eye's column and the count that were read. Neighbours often stand in one cell.
    key: (u32, i64, usize),
    /// The number of each, and a bit for each of its walls.
    walls: [(f32, u32); SIDE],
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
            (own, lanes) = (leaf.position, lanes & !leaf.unused_or::<S>([NONE; 2]).bits());
            for lane in set_bits(lanes) {
                let aim = table.unit(leaf.rows[lane]).aim_point(0);
                (0..3).for_each(|axis| own[axis].as_mut_array()[lane] = aim[axis]);
                lanes ^= u8::from(!aim.is_finite()) << lane;
            }
            aims = &own;
        }
        let [u, v] = [
            S::load(&aims[0]) - S::of(eye.point.x),
            S::load(&aims[up.axes()[1]]) - S::of(up.ground(eye.point).y),
        ];
        // The first lane decides the direction.
        let first = lanes & lanes.wrapping_neg();
        let axis = usize::from(v.magnitude().simd_gt(u.magnitude()).bits() & first != 0);
        let [depth, aside] = if axis == 0 { [u, v] } else { [v, u] };
        let is_backward = depth.simd_lt(S::of(0.0)).bits() & first != 0;
        let direction = 2 * axis + usize::from(is_backward);
        if !std::mem::replace(&mut is_read[direction], true) {
            rows[direction].read(grid, *eye, Ahead { axis, is_backward }, seeker);
        }
        let depth = if is_backward { -depth } else { depth };
        let (slope, rows) = (aside / depth, &rows[direction]);
        let is_sound = depth.simd_lt(S::of(1e20)) & slope.magnitude().simd_ge(S::of(rows.least_slope));
        rows.cross(slope, (depth / S::of(grid.cell_size())) & is_sound & S::mask(lanes))
    }
}

impl Rows {
    #[inline(never)]
    fn read(&mut self, grid: &SightGrid, eye: Eye, ahead: Ahead, seeker: &Seeker<'_>) {
        let Some(wedge) = Wedge::of(grid, seeker.scene.up, eye, ahead) else { return *self = Self::zeroed() };
        let (column, count) = (wedge.column_at(0.0), SIDE.min((seeker.band.max / grid.cell_size()) as usize));
        let first = column.saturating_sub(SIDE as i64 / 2).max(0);
        let drift = LEAST_SLOPE * (wedge.start + SIDE as f32);
        let stays_in_column = ((wedge.aside - column as f64) as f32 - 0.5).abs() + drift < 0.5 - 5.0 * INSET;
        (self.start, self.aside) = (wedge.start, (wedge.aside - first as f64) as f32);
        self.least_slope = if stays_in_column { 0.0 } else { LEAST_SLOPE };
        let key = (wedge.line(0), column, count);
        if std::mem::replace(&mut self.key, key) == key {
            return;
        }
        let (walls_in, mut len) = (grid.walls_along(1 - ahead.axis, first as u32), 0);
        // Few rays run beyond the diagonals, so this starts with the five columns around the eye, and widens.
        let mut columns = 0x1f_u32.unbounded_shl(self.aside as u32) >> 2;
        for row in 0..count {
            columns |= columns << 1 | columns >> 1;
            // The lowest bit stands for any place outside.
            let walls = walls_in(wedge.line(row)) & columns & !1;
            self.walls[len % SIDE] = (row as f32, walls);
            len += usize::from(walls != 0);
        }
        self.len = len;
    }

    /// The rays that enter or leave a row at a wall, and end beyond that row, `depth` cells ahead of the eye.
    #[inline(always)]
    fn cross<S: Simd>(&self, slope: S, depth: S) -> u8 {
        let entry = S::of(self.aside) + slope * S::of(self.start);
        let [near, far] = [entry + slope * S::of(INSET), entry + slope * S::of(1.0 - INSET)];
        let (last_row, mut is_clear) = (depth - S::of(self.start + 1.0 + INSET), S::mask_if(true));
        for (row, walls) in &self.walls[..self.len] {
            let (is_beyond, shift) = (S::of(*row).simd_lt(last_row), slope * S::of(*row));
            if (is_beyond & is_clear).bits() == 0 {
                break;
            }
            let cells = (near + shift).whole_part_as_bit() | (far + shift).whole_part_as_bit();
            is_clear = is_clear & (cells & is_beyond).lacks(*walls);
        }
        !is_clear.bits()
    }
}
