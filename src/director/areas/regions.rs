//! Groups areas into the regions that the learner tells apart.

use glam::UVec3;

use super::cell_box::CellBox;
use super::layout::Layout;

const DEFAULT_REGIONS: u32 = 5;

/// The coarse division of the largest volume. Regions are numbered as areas are.
#[derive(Clone, Copy)]
pub(crate) struct Regions {
    pub counts: UVec3,
    areas: UVec3,
}

impl Regions {
    pub fn new(counts: Option<[u32; 3]>, layout: &Layout) -> Self {
        let areas = layout.counts;
        let shortest = (0..3).rev().min_by_key(|&axis| areas[axis]);
        let default = |axis| if Some(axis) == shortest { 1 } else { areas[axis].min(DEFAULT_REGIONS) };
        Self { counts: counts.unwrap_or_else(|| std::array::from_fn(default)).into(), areas }
    }

    pub fn count(self) -> u32 {
        CellBox::of_size(self.counts).count()
    }

    pub fn of(self, area: u32) -> u32 {
        let cell = CellBox::of_size(self.areas).cell(area).as_u64vec3();
        CellBox::of_size(self.counts)
            .index((cell * self.counts.as_u64vec3() / self.areas.as_u64vec3()).as_uvec3())
    }

    pub fn areas_in(self, region: u32) -> CellBox {
        let cell = CellBox::of_size(self.counts).cell(region);
        let [counts, areas] = [self.counts, self.areas].map(|size| size.as_u64vec3());
        let start = |cell: UVec3| ((cell.as_u64vec3() * areas + counts - 1) / counts).as_uvec3();
        CellBox { low: start(cell), high: start(cell + 1) }
    }
}
