//! How a volume divides into areas. Areas are numbered along x first, then y, then z.

use glam::{IVec3, UVec3, Vec3};

use super::cell_box::CellBox;
use crate::director::random::Random;
use crate::director::settings::amount::blend;
use crate::director::settings::tables::{SpawnSpread, Volume};

/// How far an area reaches from its middle, in sides. Just over a half, so that rounding frees no area.
const AREA_REACH: f32 = 0.501;

/// The areas of the largest volume.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub counts: UVec3,
    centre: Vec3,
    size: Vec3,
    smallest_size: Vec3,
    /// Less than the area size along an axis on which the volume is thinner than that.
    area_sides: Vec3,
    spread: SpawnSpread,
}

impl Layout {
    pub fn new(volume: &Volume) -> Self {
        let Volume { centre, size, smallest_size, area_size, spread } = *volume;
        let area_sides = size.min(Vec3::splat(area_size));
        let smallest_size = smallest_size.unwrap_or(size);
        Self { counts: volume.area_counts().into(), centre, size, smallest_size, area_sides, spread }
    }

    pub fn all(&self) -> CellBox {
        CellBox::of_size(self.counts)
    }

    pub fn central_area(&self) -> u32 {
        self.all().index(self.counts / 2)
    }

    /// The point at which an area is tested: its middle. Off the grid, the central area uses the volume's centre.
    pub fn anchor(&self, area: u32) -> Vec3 {
        let is_centre = self.spread != SpawnSpread::Grid && area == self.central_area();
        if is_centre { self.centre } else { self.point(self.all().cell(area), Vec3::splat(0.5)) }
    }

    pub fn scatter(&self, area: u32, random: &mut Random) -> Option<Vec3> {
        (self.spread != SpawnSpread::Grid)
            .then(|| self.point(self.all().cell(area), random.in_cube() * 0.5 + 0.5))
    }

    fn point(&self, cell: UVec3, share: Vec3) -> Vec3 {
        let steps = cell.as_vec3() - self.counts.as_vec3() / 2.0;
        self.centre + (steps + share) * self.area_sides
    }

    pub fn project(&self, offset: Vec3) -> Vec3 {
        Vec3::select(self.size.cmpgt(Vec3::ZERO), offset, Vec3::ZERO)
    }

    /// Whether a point is in an area, or straight above or below one of a floor or wall.
    pub fn holds(&self, area: u32, point: Vec3) -> bool {
        let offset = self.project(point - self.point(self.all().cell(area), Vec3::splat(0.5)));
        offset.abs().cmple(self.area_sides * AREA_REACH).all()
    }

    /// How many whole areas a length spans along each axis: at least one, and at most all.
    pub fn areas_along(&self, length: f32) -> UVec3 {
        (length / self.area_sides).as_uvec3().clamp(UVec3::ONE, self.counts)
    }

    pub fn around(&self, point: Vec3, reach: f32) -> CellBox {
        self.all().around(self.point(UVec3::ZERO, Vec3::ZERO), self.area_sides, point, reach)
    }

    pub fn neighbour(&self, area: u32, direction: IVec3) -> Option<u32> {
        let cell = self.all().cell(area).wrapping_add_signed(direction.signum());
        cell.cmplt(self.counts).all().then(|| self.all().index(cell)).filter(|&next| next != area)
    }

    pub fn neighbours(&self, area: u32) -> impl Iterator<Item = u32> {
        let directions = CellBox::of_size(UVec3::splat(3)).cells().map(|cell| cell.as_ivec3() - 1);
        directions.filter_map(move |direction| self.neighbour(area, direction))
    }

    /// The volume at a difficulty, to the nearest whole area on each side. It always holds the central area.
    pub fn present(&self, difficulty: f32) -> CellBox {
        let size = std::array::from_fn(|axis| blend(self.smallest_size[axis], self.size[axis], difficulty));
        let shortfall = self.size - Vec3::from_array(size);
        let low = (shortfall / self.area_sides / 2.0 + 0.5).as_uvec3().min((self.counts - 1) / 2);
        CellBox { low, high: self.counts - low }
    }

    pub fn corners(&self, areas: CellBox) -> [Vec3; 2] {
        [areas.low, areas.high].map(|cell| self.point(cell, Vec3::ZERO))
    }

    /// The areas of `present` that targets are spread over, in boxes that do not overlap.
    pub fn spread_over(&self, present: CellBox) -> Vec<CellBox> {
        if self.spread != SpawnSpread::Edge || self.counts == UVec3::ONE {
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
