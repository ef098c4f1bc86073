//! Groups areas into the regions that the learner tells apart.

use std::array::from_fn;

use super::cell_box::CellBox;
use super::layout::Layout;

const DEFAULT_REGIONS: u32 = 5;

/// The coarse division of the largest volume. Regions are numbered as areas are.
#[derive(Clone, Copy)]
pub(crate) struct Regions {
    pub counts: [u32; 3],
    areas: [u32; 3],
}

impl Regions {
    pub fn new(counts: Option<[u32; 3]>, layout: &Layout) -> Self {
        let areas = layout.counts;
        let shortest = (0..3).rev().min_by_key(|&axis| areas[axis]);
        let default = |axis| if Some(axis) == shortest { 1 } else { areas[axis].min(DEFAULT_REGIONS) };
        Self { counts: counts.unwrap_or_else(|| from_fn(default)), areas }
    }

    pub fn count(self) -> u32 {
        CellBox::of_size(self.counts).count()
    }

    pub fn of(self, area: u32) -> u32 {
        let cell = CellBox::of_size(self.areas).cell(area);
        let along =
            |axis: usize| u64::from(cell[axis]) * u64::from(self.counts[axis]) / u64::from(self.areas[axis]);
        CellBox::of_size(self.counts).index(from_fn(|axis| along(axis) as u32))
    }

    pub fn areas_in(self, region: u32) -> CellBox {
        let cell = CellBox::of_size(self.counts).cell(region);
        let start = |axis: usize, index: u32| {
            (u64::from(index) * u64::from(self.areas[axis])).div_ceil(self.counts[axis].into()) as u32
        };
        CellBox {
            low: from_fn(|axis| start(axis, cell[axis])),
            high: from_fn(|axis| start(axis, cell[axis] + 1)),
        }
    }
}
