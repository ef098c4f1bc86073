//! The band of points whose nearest player is within a ring's distances, and the areas that cover it.
//!
//! The areas are grouped in tiles whose side is a share of the outer radius. So each player has a bounded number of
//! tiles, whatever the size of the volume, and where rings overlap no area is listed twice.

use glam::{UVec3, Vec3};

use super::cell_box::CellBox;
use super::layout::Layout;
use crate::director::settings::extras::Ring;
use crate::space::length;

const TILES_PER_RADIUS: f32 = 4.0;

pub(crate) struct RingBand {
    pub ring: Ring,
    pub layout: Layout,
    pub players: Vec<Vec3>,
}

impl RingBand {
    fn length(&self, offset: Vec3) -> f32 {
        length(self.layout.project(offset).to_array())
    }

    pub fn contains(&self, point: Vec3) -> bool {
        let distances = self.players.iter().map(|&player| self.length(point - player));
        (self.ring.min..=self.ring.max).contains(&distances.fold(f32::INFINITY, f32::min))
    }

    /// Boxes that do not overlap, and hold every area of `within` that the band touches.
    pub fn cover(&self, within: &[CellBox]) -> Vec<CellBox> {
        let side = self.layout.areas_along(self.ring.max / TILES_PER_RADIUS);
        let areas_of = |tile: UVec3| CellBox { low: tile * side, high: tile * side + side };
        let mut tiles = Vec::new();
        for &player in &self.players {
            let near = self.layout.around(player, self.ring.max);
            let near = CellBox { low: near.low / side, high: (near.high + side - 1) / side };
            tiles.extend(near.cells().filter(|&tile| self.touches(player, areas_of(tile))));
        }
        tiles.sort_unstable_by_key(UVec3::to_array);
        tiles.dedup();
        let parts_of = |tile| within.iter().map(move |areas| areas.intersection(areas_of(tile)));
        tiles.into_iter().flat_map(parts_of).filter(|part| part.count() > 0).collect()
    }

    fn touches(&self, player: Vec3, areas: CellBox) -> bool {
        let [low, high] = self.layout.corners(areas).map(|corner| corner - player);
        let (nearest, farthest) = (low.max(-high).max(Vec3::ZERO), high.max(-low));
        self.length(nearest) <= self.ring.max && self.length(farthest) >= self.ring.min
    }
}
