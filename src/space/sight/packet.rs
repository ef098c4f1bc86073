//! Finds which of eight rays from one eye surely cross a wall.

use glam::DVec2;

use super::SightGrid;
use crate::space::simd::Simd;

/// In cells. Rounding moves a ray by less than a tenth of this.
const SLACK: f32 = 1e-3;
/// The most steps aside for each step ahead.
const STEEPEST: f32 = 4.0;
/// The side of the square of cells that is read.
const SIDE: u32 = u32::BITS;

impl SightGrid {
    pub(crate) fn has_walls(&self) -> bool {
        self.walls.len > 0
    }

    /// For an `eye` [in cells](Self::in_cells), and `offsets` on the ground. It knows nothing of footprints.
    ///
    /// It follows the rays through the lines of cells that lie wholly between their ends, across the way that the ray
    /// in the lane `leader` goes. A ray touches the cells in which it enters and leaves each line.
    #[inline(always)]
    pub(crate) fn walls_cross<S: Simd>(&self, eye: DVec2, offsets: [S; 2], leader: usize) -> u8 {
        let leading = [offsets[0].numbers()[leader], offsets[1].numbers()[leader]];
        let ahead = usize::from(leading[1].abs() > leading[0].abs());
        let (aside, is_backward, cell_size) = (1 - ahead, leading[ahead] < 0.0, self.cell_size());
        let (depth, start) =
            if is_backward { (-offsets[ahead], -eye[ahead]) } else { (offsets[ahead], eye[ahead]) };
        let slope = offsets[aside] / depth;
        let is_sound = slope.magnitude().simd_le(S::of(STEEPEST)) & depth.simd_lt(S::of(1e20));
        let depth = (depth / S::of(cell_size) - S::of(SLACK)) & is_sound;

        let (half, length) = ((SIDE / 2) as f32, self.lattice.size[aside]);
        let middle = eye[aside] + f64::from((leading[aside] / cell_size * 0.5).clamp(-half, half));
        let first_cell = ((middle - f64::from(half)) as u32).min(length - 1);
        let cells = !u32::MAX.unbounded_shl(length - first_cell) & !1;
        let from = S::of((eye[aside] - f64::from(first_cell)) as f32);

        let first_line = super::floor_to_i64(start + f64::from(SLACK)) + 1;
        let mut border = (first_line as f64 - start) as f32;
        let lines = ((-(-depth).lowest() - border) as u32).min(SIDE);
        let (mut entered, mut crossed) = (cell_bit(from + slope * S::of(border)), S::of(0.0));
        for line in first_line..first_line + i64::from(lines) {
            // A negative number wraps to a line outside the grid, which is open.
            let walls =
                self.walls.along[aside].window(if is_backward { !line } else { line } as u32, first_cell);
            border += 1.0;
            let left = cell_bit(from + slope * S::of(border));
            crossed =
                crossed | (entered | left) & S::of_word(walls as u32 & cells) & depth.simd_gt(S::of(border));
            entered = left;
        }
        !crossed.same_words(S::of_word(0)).bits()
    }
}

/// None where rounding leaves the cell in doubt.
#[inline(always)]
fn cell_bit<S: Simd>(place: S) -> S {
    (place - S::of(SLACK)).whole_part_as_bit() & (place + S::of(SLACK)).whole_part_as_bit()
}
