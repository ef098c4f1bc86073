//! Walls, ridges and rows of trees, behind which a search can pass over many targets at once.

use glam::{DVec2, Vec2, Vec3};

use super::SightGrid;
use super::relief::Relief;
use super::slope::CornerHeights;
use crate::space::{Real, SightEnd, Up};

/// The most cells that are followed each way, and that are looked at along a ray.
const MOST_STEPS: i32 = 512;
/// Beyond so many cells from the origin, rounding would matter.
const FARTHEST: f64 = 1e6;

/// A nearly straight chain of cells, one for each step along an axis, each touching the next.
///
/// The *spine* joins their centres, and goes on to the outer borders of the first and the last, so it lies wholly on
/// those cells. A ray that crosses it below `top` is blocked, unless an end of the ray is in that cell or has a
/// footprint there. Points are in cells from the grid's origin, `x` along the axis and `y` across it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Barrier {
    /// The axis of the ground plane that it runs along.
    pub axis: usize,
    pub spine_ends: [DVec2; 2],
    /// From -1 to 1.
    pub slope: f32,
    /// The least and the most of `y - slope * x` on the spine.
    pub offsets: [f64; 2],
    /// The lowest that the tops of its cells are along the spine. A wall's is infinite.
    pub top: f32,
}

impl SightGrid {
    /// A point's place on the ground plane, in cells from the origin, if it is not too far for barriers.
    #[inline]
    pub(crate) fn in_cells(&self, up: Up, point: Vec3) -> Option<DVec2> {
        let cells = DVec2::from([0, 1].map(|axis| self.lattice.in_cells(axis, up.ground(point)[axis])));
        cells.abs().cmplt(DVec2::splat(FARTHEST)).all().then_some(cells)
    }

    /// The height below which all of a cell blocks.
    #[inline]
    pub(crate) fn top_of(&self, cell: [u32; 2]) -> f32 {
        self.top_by(cell, CornerHeights::lowest)
    }

    /// The height below which the centre of a cell blocks. No cell of a barrier has it below the barrier's top.
    #[inline]
    pub(crate) fn top_at_centre(&self, cell: [u32; 2]) -> f32 {
        self.top_by(cell, |top| top.height_toward([0, 0]))
    }

    /// The height below which a cell blocks all along its low border across `axis`, or else its high one.
    #[inline]
    pub(crate) fn top_on_border(&self, cell: [u32; 2], axis: usize, is_high: bool) -> f32 {
        let (first, step) = (usize::from(is_high) << axis, 2 >> axis);
        self.top_by(cell, |top| top.0[first % 4].at_most(top.0[(first + step) % 4]))
    }

    pub(crate) fn slopes_at(&self, ground: Vec2) -> bool {
        let slope = |relief: &Relief| relief.slope(self.lattice.cell_at(ground)?);
        self.relief.as_ref().and_then(slope).is_some()
    }

    /// `measure` takes the height of a top that slopes.
    #[inline(always)]
    fn top_by(&self, cell @ [column, row]: [u32; 2], measure: impl Fn(CornerHeights) -> f32) -> f32 {
        if self.is_blocked(column, row) {
            return f32::INFINITY;
        }
        let Some(relief) = self.relief.as_ref().filter(|_| self.lattice.has(cell)) else {
            return f32::NEG_INFINITY;
        };
        let Some([ground, obstacle]) = relief.get(cell) else { return f32::NEG_INFINITY };
        match relief.slope(cell) {
            Some(slope) => measure(slope.raised_by(obstacle)),
            None => ground + obstacle,
        }
    }

    /// A barrier through the cell that rises most steeply above a ray, reaching up to `reach` each way.
    ///
    /// Which one it finds affects speed alone.
    pub(crate) fn barrier_across(&self, up: Up, eye: Vec3, aim: Vec3, reach: f32) -> Option<Barrier> {
        let (from, to) = (self.in_cells(up, eye)?, self.in_cells(up, aim)?);
        let (eye_height, rise) = (up.height(eye), up.height(aim) - up.height(eye));
        let (cell, share) = self.steepest_cell([from, to], eye_height, rise).or_else(|| {
            // The samples may step over a corner, or over a thin wall on a long ray.
            let [near, far] = [eye, aim].map(SightEnd::at);
            let cell = self.blocking_cell(up, &near, &far)?;
            Some((
                cell,
                ((DVec2::from(cell.map(f64::from)) + 0.5 - from).length() / (to - from).length()) as f32,
            ))
        })?;
        // Halfway up from the ray, it is both long and high enough to hide more than this one target.
        let least_top = self.top_at_centre(cell).min(f32::MAX) * 0.5 + (eye_height + rise * share) * 0.5;
        let steps = ((reach / self.cell_size()) as i32).clamp(1, MOST_STEPS);
        let chains = [0, 1].map(|axis| Chain::through(self, axis, cell, from, least_top).follow(steps));
        let width = |barrier: &Barrier| {
            let (along, ray) = (barrier.spine_ends[1] - barrier.spine_ends[0], to - from);
            along.perp_dot(DVec2::new(ray[barrier.axis], ray[1 - barrier.axis])).abs()
        };
        Some(chains[usize::from(width(&chains[1]) > width(&chains[0]))])
    }

    /// The cell, and how much of the ray comes before it. Of equals it takes the nearest.
    fn steepest_cell(&self, [from, to]: [DVec2; 2], eye_height: f32, rise: f32) -> Option<([u32; 2], f32)> {
        let steps = (((to - from).abs().element_sum()) as i32 + 1).min(MOST_STEPS);
        let (mut steepest, mut found) = (rise, None);
        for share in (1..steps).map(|step| step as f32 / steps as f32) {
            let point = from + (to - from) * f64::from(share);
            let cell = [point.x as u32, point.y as u32];
            let steepness = (self.top_at_centre(cell) - eye_height) / share;
            if steepness > steepest && cell != [from.x as u32, from.y as u32] {
                (steepest, found) = (steepness, Some((cell, share)));
                if steepest == f32::INFINITY {
                    break;
                }
            }
        }
        found
    }
}

/// A barrier while it grows from one cell.
struct Chain<'a> {
    grid: &'a SightGrid,
    axis: usize,
    /// Along and across.
    start: [i32; 2],
    /// 1 or -1: the step across that leads to the eye. Keeping to that side follows the edge of a thick ridge.
    toward_eye: i32,
    least_top: f32,
    /// How far across a cell may be from a straight line through the first, and the slopes that this still allows.
    tolerance: f32,
    slopes: [f32; 2],
    top: f32,
}

impl<'a> Chain<'a> {
    fn through(grid: &'a SightGrid, axis: usize, cell: [u32; 2], eye: DVec2, least_top: f32) -> Self {
        let start = [cell[axis] as i32, cell[1 - axis] as i32];
        let gap = (eye[1 - axis] - 0.5) as f32 - start[1] as f32;
        let (toward_eye, tolerance) = (if gap > 0.0 { 1 } else { -1 }, (gap.abs() / 4.0).clamp(1.0, 3.0));
        Self {
            grid,
            axis,
            start,
            toward_eye,
            least_top,
            tolerance,
            slopes: [-1.0, 1.0],
            top: grid.top_by(cell, |top| lowest_on_spine(top, axis, [[-1, 0], [1, 0]])),
        }
    }

    fn follow(mut self, most_steps: i32) -> Barrier {
        // By steps along from the first cell: the steps across.
        let mut across = [0i16; 2 * MOST_STEPS as usize + 1];
        let at = |along: i32| (along + MOST_STEPS) as usize;
        let (mut ends, mut is_open) = ([0; 2], [true; 2]);
        while is_open != [false; 2] {
            for (end, step) in [-1, 1].into_iter().enumerate() {
                let (along, last) = (ends[end] + step, across[at(ends[end])]);
                let may_grow = is_open[end] && along.abs() <= most_steps;
                match if may_grow { self.extend(along, last.into()) } else { None } {
                    Some(next) => (ends[end], across[at(along)]) = (along, next as i16),
                    None => is_open[end] = false,
                }
            }
        }
        let slope = (self.slopes[0] + self.slopes[1]) / 2.0;
        let centre = |along: i32| {
            DVec2::new((self.start[0] + along).into(), (self.start[1] + i32::from(across[at(along)])).into())
                + 0.5
        };
        let spine_ends = [centre(ends[0]) - DVec2::X / 2.0, centre(ends[1]) + DVec2::X / 2.0];
        let offsets = (ends[0]..=ends[1])
            .map(centre)
            .chain(spine_ends)
            .map(|point| point.y - f64::from(slope) * point.x)
            .fold([f64::MAX, f64::MIN], |[least, most], offset| [offset.min(least), offset.max(most)]);
        Barrier { axis: self.axis, spine_ends, slope, offsets, top: self.top }
    }

    /// Takes a cell at this step along that touches the last, and returns its steps across.
    #[inline]
    fn extend(&mut self, along: i32, last: i32) -> Option<i32> {
        let per_step = 1.0 / along as f32;
        [last + self.toward_eye, last, last - self.toward_eye].into_iter().find(|across| {
            let (middle, half) = (*across as f32 * per_step, self.tolerance * per_step.abs());
            let slopes = [self.slopes[0].max(middle - half), self.slopes[1].min(middle + half)];
            let (ahead, aside) = (along.signum(), across - last);
            // The spine enters from the last cell, and goes on straight if it ends here.
            let top = if slopes[0] <= slopes[1] {
                self.top_along([along, *across], [[-ahead, -aside], [ahead, 0]])
            } else {
                f32::NEG_INFINITY
            };
            if top > self.least_top {
                (self.slopes, self.top) = (slopes, self.top.min(top));
                if aside != 0 {
                    self.top = self.top.min(self.top_along([along - ahead, last], [[ahead, aside]]));
                }
            }
            top > self.least_top
        })
    }

    /// [`lowest_on_spine`], for the cell at these steps along and across from the first.
    #[inline(always)]
    fn top_along<const N: usize>(&self, [along, across]: [i32; 2], exits: [[i32; 2]; N]) -> f32 {
        let mut cell = [0; 2];
        // A negative number wraps to one outside the grid, which is open.
        (cell[self.axis], cell[1 - self.axis]) =
            ((self.start[0] + along) as u32, (self.start[1] + across) as u32);
        self.grid.top_by(cell, |top| lowest_on_spine(top, self.axis, exits))
    }
}

/// The lowest that a cell's top is from its centre to its border, in directions given along and across `axis`.
///
/// Each such line lies on one triangle, so it is lowest at an end.
#[inline(always)]
fn lowest_on_spine<const N: usize>(top: CornerHeights, axis: usize, exits: [[i32; 2]; N]) -> f32 {
    let mut lowest = top.height_toward([0, 0]);
    for exit in exits {
        lowest = lowest.at_most(top.height_toward([exit[axis], exit[1 - axis]]));
    }
    lowest
}
