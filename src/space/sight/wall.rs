//! Whole walls, behind which a search can pass over many targets at once.

use glam::{Vec2, Vec3};

use super::SightGrid;
use super::segment::Segment;
use super::sweep::Sweep;
use crate::space::up::Up;

/// A rectangle of the ground plane, borders included, that lies wholly on cells of unlimited height.
///
/// It blocks every segment that crosses it, unless an end of that segment lies in one of its cells or has a
/// footprint ([`SightGrid::has_footprint`]). A point strictly outside the rectangle is in none of its cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wall {
    pub min: Vec2,
    pub max: Vec2,
}

impl SightGrid {
    /// The run of wall cells, along a row or a column, that casts the wider shadow from a cell that blocks
    /// the segment. It reaches up to 56 cells each way.
    pub(crate) fn wall_between(&self, up: Up, from: Vec3, to: Vec3) -> Option<Wall> {
        let segment = Segment::new(&self.lattice, up, from, to)?;
        let cell = Sweep::new(&segment)?.find(&self.walls, |cell| segment.touches(cell))?;
        let runs = [0, 1].map(|axis| self.walls.along[axis].run_through(cell[1 - axis], cell[axis]));
        let heading = up.ground(to - from).abs();
        let shadow = |axis: usize| (runs[axis][1] - runs[axis][0]) as f32 * heading[1 - axis];
        let along = usize::from(shadow(1) > shadow(0));

        let mut wall = Wall { min: Vec2::ZERO, max: Vec2::ZERO };
        for axis in 0..2 {
            let [first, last] = if axis == along { runs[axis] } else { [cell[axis]; 2] };
            let [low, high] = [first, last + 1].map(|index| self.lattice.border(axis, index));
            let (min, max) = (low.rounded() as f32, high.rounded() as f32);
            wall.min[axis] = if low.compare(min).is_gt() { min.next_up() } else { min };
            wall.max[axis] = if high.compare(max).is_lt() { max.next_down() } else { max };
        }
        wall.min.cmple(wall.max).all().then_some(wall)
    }
}
