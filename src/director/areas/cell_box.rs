//! A box of grid cells, numbered along x first, then y, then z.

use std::array::from_fn;

use glam::Vec3;

/// A box of cells, from `low` up to but not including `high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CellBox {
    pub low: [u32; 3],
    pub high: [u32; 3],
}

impl CellBox {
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

    /// Its cells within `reach` of a point along each axis, or else the nearest ones. Cell 0 starts at `origin`.
    #[inline]
    pub fn around(self, origin: Vec3, sides: Vec3, point: Vec3, reach: f32) -> Self {
        let [low, last] = [point - reach, point + reach].map(|corner| {
            let steps = (corner - origin) / sides;
            from_fn(|axis| (steps[axis] as u32).min(self.high[axis] - 1))
        });
        Self { low, high: last.map(|last| last + 1) }
    }

    /// The smallest box that holds both.
    pub fn hull(self, other: Self) -> Self {
        let low = from_fn(|axis| self.low[axis].min(other.low[axis]));
        Self { low, high: from_fn(|axis| self.high[axis].max(other.high[axis])) }
    }

    pub fn intersection(self, other: Self) -> Self {
        let low = from_fn(|axis| self.low[axis].max(other.low[axis]));
        Self { low, high: from_fn(|axis| self.high[axis].min(other.high[axis])) }
    }
}
