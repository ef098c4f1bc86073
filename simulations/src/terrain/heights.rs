//! The heights of the corners of a terrain's cells.

use std::sync::Arc;

use swarmlock::glam::IVec2;

use super::Terrain;

/// In the order of [`SightGrid::set_slope`](swarmlock::SightGrid::set_slope).
pub(crate) type Corners = [f32; 4];

/// Those of a cell, from a list that has a height for each corner of a map, row by row.
pub(super) fn corners_of(heights: &[f32], columns: usize, [column, row]: [usize; 2]) -> Corners {
    [0, 1, 2, 3].map(|corner| heights[(row + corner / 2) * (columns + 1) + column + corner % 2])
}

impl Terrain {
    /// Whether it has hills, or was read with heights.
    pub(crate) fn has_heights(&self) -> bool {
        self.heights.is_some()
    }

    pub(crate) fn corners(&self, place: IVec2) -> Option<Corners> {
        Some(self.heights.as_ref()?[self.index(place)?])
    }

    /// Does nothing on a terrain without heights.
    pub(crate) fn level(&mut self, place: IVec2, height: f32) {
        if let Some((index, heights)) = self.index(place).zip(self.heights.as_mut()) {
            Arc::make_mut(heights)[index] = [height; 4];
        }
    }

    /// Changes the size of the cells, and their heights with it.
    pub(crate) fn scale_to(&mut self, cell_size: f32) {
        let factor = cell_size / std::mem::replace(&mut self.cell_size, cell_size);
        if let Some(heights) = &mut self.heights {
            Arc::make_mut(heights).iter_mut().flatten().for_each(|height| *height *= factor);
        }
    }

    /// Adds a height to each corner of the map, row by row.
    pub(crate) fn raise(&mut self, rises: &[f32]) {
        let columns = self.columns();
        let heights = self.heights.get_or_insert_with(|| Arc::new(vec![[0.0; 4]; self.cells.len()]));
        for (index, corners) in Arc::make_mut(heights).iter_mut().enumerate() {
            let rises = corners_of(rises, columns, [index % columns, index / columns]);
            corners.iter_mut().zip(rises).for_each(|(height, rise)| *height += rise);
        }
    }
}
