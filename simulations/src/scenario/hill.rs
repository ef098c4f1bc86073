//! The smooth hills of a `[map]`.

use std::ops::Range;

use serde::Deserialize;
use swarmlock::glam::{UVec2, Vec2};

use super::check::Check;
use crate::terrain::Terrain;

/// Four times the largest map.
const MAX_RAISED_CORNERS: u64 = 1 << 26;

/// A round hill, or with `to` a ridge. All is in world units.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(super) struct Hill {
    position: [f32; 2],
    to: Option<[f32; 2]>,
    radius: f32,
    height: f32,
}

/// Adds the hills to the ground, and reports those that cannot be.
pub(super) fn raise(hills: &[Hill], terrain: &mut Terrain, check: &mut Check<'_, '_>) {
    if hills.is_empty() {
        return;
    }
    let width = terrain.columns() + 1;
    let (mut rises, mut raised) = (vec![0.0; width * (terrain.rows() + 1)], 0);
    check.each("hills", hills, |check, hill| {
        if !hill.check(check) {
            return;
        }
        let [columns, rows] = hill.corners_under(terrain);
        raised += columns.len() as u64 * rows.len() as u64;
        if columns.is_empty() || rows.is_empty() {
            let (low, high) = (terrain.origin(), terrain.origin() + terrain.extent());
            check.refuse(format_args!(
                "this reaches no corner of a cell; widen it, or use a place from {low} up to {high}"
            ));
        } else if raised > MAX_RAISED_CORNERS {
            check.refuse(format_args!(
                "the hills cover too much; the limit is {MAX_RAISED_CORNERS} cells in all"
            ));
        } else {
            for corner in rows.flat_map(|row| columns.clone().map(move |column| UVec2::new(column, row))) {
                let point = terrain.origin() + corner.as_vec2() * terrain.cell_size();
                rises[corner.y as usize * width + corner.x as usize] += hill.height_at(point);
            }
        }
    });
    terrain.raise(&rises);
}

impl Hill {
    fn check(&self, check: &mut Check<'_, '_>) -> bool {
        let mut is_fine = check.between("radius", self.radius, 1e-6..=1e9)
            & check.between("height", self.height, -1e9..=1e9);
        for (key, point) in [("position", Some(self.position)), ("to", self.to)] {
            is_fine &= point.into_iter().flatten().all(|number| check.between(key, number, -1e9..=1e9));
        }
        is_fine
    }

    fn crest(&self) -> [Vec2; 2] {
        [self.position, self.to.unwrap_or(self.position)].map(Vec2::from)
    }

    /// The columns and rows of the corners in its bounding box.
    fn corners_under(&self, terrain: &Terrain) -> [Range<u32>; 2] {
        let [from, to] = self.crest();
        let [low, high] = [from.min(to) - self.radius, from.max(to) + self.radius]
            .map(|point| (point - terrain.origin()) / terrain.cell_size());
        let corners = UVec2::new(terrain.columns() as u32, terrain.rows() as u32) + 1;
        let (first, end) = (low.ceil().as_uvec2(), (high.floor() + 1.0).as_uvec2().min(corners));
        [first.x..end.x, first.y..end.y]
    }

    /// A bell that is level at its crest and at its foot.
    fn height_at(&self, point: Vec2) -> f32 {
        let [from, to] = self.crest();
        let length_squared = from.distance_squared(to);
        let share = if length_squared > 0.0 { (point - from).dot(to - from) / length_squared } else { 0.0 };
        let away = (point - from - (to - from) * share.clamp(0.0, 1.0)) / self.radius;
        let bell = (1.0 - away.length_squared()).max(0.0);
        self.height * bell * bell
    }
}
