//! The picture of the terrain: higher ground is lighter, and slopes are lit from the top left.

use eframe::egui::{Color32, ColorImage};
use swarmlock::SightGrid;
use swarmlock::glam::Vec2;

use crate::Terrain;
use crate::battle::ground_level;
use crate::explain::picture::cell_color;

/// A map with heights gets several texels to a cell, up to about this many a side.
const TEXELS: usize = 1024;
const MOST_TEXELS_PER_CELL: usize = 4;
/// What the highest ground adds to its colour. Units and labels must still stand out.
const SUMMIT: [f32; 3] = [62.0, 58.0, 40.0];
/// The most that a slope brightens or darkens its colour, as a share.
const RELIEF: f32 = 0.5;

pub(super) fn picture(terrain: &Terrain, sight: Option<&SightGrid>) -> ColorImage {
    let (columns, rows) = (terrain.columns(), terrain.rows());
    let centres = (0..columns * rows).map(|index| ground_level(sight, terrain.centre_of(index)));
    let (low, high) = centres.fold((f32::MAX, f32::MIN), |(low, high), at| (low.min(at), high.max(at)));
    let per_cell = if low < high { (TEXELS / columns.max(rows)).clamp(1, MOST_TEXELS_PER_CELL) } else { 1 };
    let (size @ [width, _], step) =
        ([columns * per_cell, rows * per_cell], terrain.cell_size() / per_cell as f32);
    let places = (0..size[0] * size[1]).map(|texel| [texel % width, texel / width]);
    let point = |[x, y]: [usize; 2]| terrain.origin() + (Vec2::new(x as f32, y as f32) + 0.5) * step;
    let heights: Vec<f32> = places.clone().map(|place| ground_level(sight, point(place))).collect();
    let texels = places.zip(&heights).map(|([x, y], height)| {
        let color = cell_color(terrain.cells()[y / per_cell * columns + x / per_cell]);
        let share = if low < high { ((height - low) / (high - low)).clamp(0.0, 1.0) } else { 0.0 };
        let slope = (height - heights[y.saturating_sub(1) * width + x.saturating_sub(1)]) / step;
        let light = 1.0 + RELIEF * slope / (0.5 + slope.abs());
        let [red, green, blue] =
            [0, 1, 2].map(|at| ((f32::from(color[at]) + SUMMIT[at] * share) * light) as u8);
        Color32::from_rgb(red, green, blue)
    });
    ColorImage::new(size, texels.collect())
}
