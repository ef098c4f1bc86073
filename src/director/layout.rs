//! How a volume divides into areas. Areas are numbered along x first, then y, then z.

use std::array::from_fn;

use glam::Vec3;

use super::amount::blend;
use super::dice::Dice;
use super::settings::{SpawnSpread, Volume};

/// A box of cells, from `low` up to but not including `high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Block {
    pub low: [u32; 3],
    pub high: [u32; 3],
}

impl Block {
    pub fn of_size(size: [u32; 3]) -> Self {
        Self { low: [0; 3], high: size }
    }

    fn size(self) -> [u32; 3] {
        from_fn(|axis| self.high[axis].saturating_sub(self.low[axis]))
    }

    pub fn count(self) -> u32 {
        self.size().into_iter().product()
    }

    /// Its cell number `index`, which must be below its count.
    pub fn cell(self, index: u32) -> [u32; 3] {
        let [width, depth, _] = self.size();
        let [x, y, z] = self.low;
        [x + index % width, y + index / width % depth, z + index / width / depth]
    }

    /// The number of a cell that it holds.
    pub fn index(self, cell: [u32; 3]) -> u32 {
        let [width, depth, _] = self.size();
        let [x, y, z] = from_fn(|axis| cell[axis] - self.low[axis]);
        x + width * (y + depth * z)
    }

    pub fn cells(self) -> impl Iterator<Item = [u32; 3]> {
        let along = move |axis: usize| self.low[axis]..self.high[axis];
        along(2).flat_map(move |z| along(1).flat_map(move |y| along(0).map(move |x| [x, y, z])))
    }

    pub fn within(self, other: Self) -> Self {
        let low = from_fn(|axis| self.low[axis].max(other.low[axis]));
        Self { low, high: from_fn(|axis| self.high[axis].min(other.high[axis])) }
    }
}

/// The areas of the largest volume.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub counts: [u32; 3],
    centre: Vec3,
    size: Vec3,
    smallest_size: Vec3,
    /// Less than the area size along an axis on which the volume is thinner than that.
    area_sides: Vec3,
    spread: SpawnSpread,
}

impl Layout {
    pub const MAX_AREAS: u32 = 1 << 24;

    pub fn new(volume: &Volume) -> Self {
        let Volume { centre, size, smallest_size, area_size, spread } = *volume;
        // The allowance lets a side of 0.9 hold three areas of 0.3, however those round.
        let fit = |side: f32| ((f64::from(side) / f64::from(area_size) * (1.0 + 2e-7)) as u32).max(1);
        let area_sides = size.min(Vec3::splat(area_size));
        let smallest_size = smallest_size.unwrap_or(size);
        Self { counts: size.to_array().map(fit), centre, size, smallest_size, area_sides, spread }
    }

    pub fn all(&self) -> Block {
        Block::of_size(self.counts)
    }

    pub fn central_area(&self) -> u32 {
        self.all().index(self.counts.map(|count| count / 2))
    }

    /// The place by which an area is judged: its middle, or for the central area the volume's, if off the grid.
    pub fn anchor(&self, area: u32) -> Vec3 {
        let is_centre = self.spread != SpawnSpread::Grid && area == self.central_area();
        if is_centre { self.centre } else { self.point(self.all().cell(area), Vec3::splat(0.5)) }
    }

    /// A random point of an area, unless targets keep to the grid.
    pub fn scatter(&self, area: u32, dice: &mut Dice) -> Option<Vec3> {
        (self.spread != SpawnSpread::Grid)
            .then(|| self.point(self.all().cell(area), dice.in_cube() * 0.5 + 0.5))
    }

    /// The point at `share` of the way through a cell.
    fn point(&self, cell: [u32; 3], share: Vec3) -> Vec3 {
        let steps = Vec3::from_array(from_fn(|axis| cell[axis] as f32 - self.counts[axis] as f32 / 2.0));
        self.centre + (steps + share) * self.area_sides
    }

    pub fn neighbour(&self, area: u32, direction: [i32; 3]) -> Option<u32> {
        let cell = self.all().cell(area);
        let step = |axis: usize| {
            cell[axis].checked_add_signed(direction[axis].signum()).filter(|&next| next < self.counts[axis])
        };
        Some(self.all().index([step(0)?, step(1)?, step(2)?])).filter(|&next| next != area)
    }

    pub fn neighbours(&self, area: u32) -> impl Iterator<Item = u32> {
        let directions = Block::of_size([3; 3]).cells().map(|cell| cell.map(|step| step as i32 - 1));
        directions.filter_map(move |direction| self.neighbour(area, direction))
    }

    /// The volume at a difficulty, to the nearest whole area on each side. It always holds the central area.
    pub fn present(&self, difficulty: f32) -> Block {
        let low: [u32; 3] = from_fn(|axis| {
            let shortfall = self.size[axis] - blend(self.smallest_size[axis], self.size[axis], difficulty);
            ((shortfall / self.area_sides[axis] / 2.0 + 0.5) as u32).min((self.counts[axis] - 1) / 2)
        });
        Block { low, high: from_fn(|axis| self.counts[axis] - low[axis]) }
    }

    /// The lowest and highest corners of a block.
    pub fn corners(&self, block: Block) -> [Vec3; 2] {
        [block.low, block.high].map(|cell| self.point(cell, Vec3::ZERO))
    }

    /// The areas of `present` that targets are spread over, in blocks that do not overlap.
    pub fn spread_over(&self, present: Block) -> Vec<Block> {
        if self.spread != SpawnSpread::Edge || self.counts == [1; 3] {
            return vec![present];
        }
        let mut faces = Vec::new();
        let mut inner = present;
        for axis in (0..3).filter(|&axis| self.counts[axis] > 1) {
            let mut near = inner;
            inner.low[axis] += 1;
            near.high[axis] = inner.low[axis];
            let mut far = inner;
            inner.high[axis] -= 1;
            far.low[axis] = far.low[axis].max(inner.high[axis]);
            faces.extend([near, far]);
        }
        faces
    }
}
