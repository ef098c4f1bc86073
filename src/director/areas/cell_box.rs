//! A box of grid cells, numbered along x first, then y, then z.

use glam::{UVec3, Vec3};

/// A box of cells, from `low` up to but not including `high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CellBox {
    pub low: UVec3,
    pub high: UVec3,
}

impl CellBox {
    pub fn of_size(size: UVec3) -> Self {
        Self { low: UVec3::ZERO, high: size }
    }

    fn size(self) -> UVec3 {
        self.high.saturating_sub(self.low)
    }

    pub fn count(self) -> u32 {
        self.size().element_product()
    }

    /// Its cell number `index`, which must be below its count.
    pub fn cell(self, index: u32) -> UVec3 {
        let size = self.size();
        self.low + UVec3::new(index % size.x, index / size.x % size.y, index / size.x / size.y)
    }

    pub fn index(self, cell: UVec3) -> u32 {
        let (size, offset) = (self.size(), cell - self.low);
        offset.x + size.x * (offset.y + size.y * offset.z)
    }

    pub fn cells(self) -> impl Iterator<Item = UVec3> {
        let along = move |axis: usize| self.low[axis]..self.high[axis];
        along(2).flat_map(move |z| along(1).flat_map(move |y| along(0).map(move |x| UVec3::new(x, y, z))))
    }

    /// Its cells within `reach` of a point along each axis, or else the nearest ones. Cell 0 starts at `origin`.
    #[inline]
    pub fn around(self, origin: Vec3, sides: Vec3, point: Vec3, reach: f32) -> Self {
        let [low, last] = [point - reach, point + reach]
            .map(|corner| ((corner - origin) / sides).as_uvec3().min(self.high - 1));
        Self { low, high: last + 1 }
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }
}
