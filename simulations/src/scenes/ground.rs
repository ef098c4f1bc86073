//! Scenes with walls, trees and hills.

use swarmlock::glam::{Vec2, Vec3};
use swarmlock::{LineOfSight, Profile, SightGrid};

use super::pen::Pen;
use super::shape::{BAND_DEPTH, BAND_GAP, band_length};
use super::{Scene, Scoring, Shape};
use crate::{Overrides, Scenario, Terrain};

/// What units stand on and look across. By default it is flat, open and endless.
#[derive(Default)]
pub(super) struct Ground {
    /// With one, units roam all its open cells instead of their pens.
    terrain: Option<Terrain>,
    sight: Option<SightGrid>,
}

impl Scene {
    /// A melee with line of sight, on the open ground of a map, or without one among generated groves.
    ///
    /// The map is scaled to give the density of a melee. `None` if it has no open ground.
    pub fn on_terrain(map: Option<&Terrain>, scoring: Scoring, units: usize) -> Option<Self> {
        let ground = match map {
            Some(map) => Ground::fitting(map.clone(), Shape::Melee, units)?,
            None => Ground::groves(Shape::Melee, units),
        };
        Some(Self::on_ground(Shape::Melee, scoring, units, ground, with_sight))
    }

    /// A front with line of sight, and a wall along its whole length: every enemy in range is hidden.
    pub fn long_wall(scoring: Scoring, units: usize) -> Self {
        const CELL: f32 = 2.0;
        let [columns, rows] =
            [band_length(units), 2.0 * BAND_DEPTH + BAND_GAP].map(|side| (side / CELL) as u32 + 2);
        // Shifted by half a cell, which puts a row in the middle of the gap.
        let mut sight = SightGrid::new(columns, rows, CELL, [-CELL / 2.0; 2]).expect("the front fits a grid");
        let row = ((BAND_DEPTH + BAND_GAP / 2.0) / CELL) as u32;
        (0..columns).for_each(|column| sight.set_blocked(column, row, true).expect("it is inside"));
        Self::on_ground(
            Shape::Front,
            scoring,
            units,
            Ground { terrain: None, sight: Some(sight) },
            with_sight,
        )
    }
}

pub(super) fn with_sight(profile: Profile) -> Profile {
    profile.policy(LineOfSight::new())
}

impl Ground {
    /// Groves that cover about a seventh of the ground, in cells of about 2.
    pub fn groves(shape: Shape, units: usize) -> Self {
        let side = ((area_of(shape, units).sqrt() / 2.0) as usize).clamp(32, Terrain::MAX_SIDE);
        let text = format!("map = {{ size = [{side}, {side}], groves = {{ cover = 0.15, radius = 2 }} }}");
        let scenario =
            Scenario::from_text(&text, "groves", &Overrides::default()).expect("the text is valid");
        scenario
            .map
            .and_then(|map| Self::fitting(map.terrain, shape, units))
            .expect("groves leave open ground")
    }

    /// Scales a map, so that its open ground is as large as the shape's pen.
    fn fitting(mut terrain: Terrain, shape: Shape, units: usize) -> Option<Self> {
        let open = terrain.cells().iter().filter(|cell| cell.is_walkable()).count();
        terrain.cell_size = (area_of(shape, units) / open as f32).sqrt();
        let (columns, rows) = (terrain.columns() as u32, terrain.rows() as u32);
        let mut sight = SightGrid::new(columns, rows, terrain.cell_size, terrain.origin).ok()?;
        for (cell, index) in terrain.cells().iter().zip(0..) {
            sight.set_blocked(index % columns, index / columns, cell.blocks_sight()).ok()?;
        }
        Some(Self { terrain: Some(terrain), sight: Some(sight) })
    }

    /// Adds rolling hills, 6 high and 32 cells apart.
    pub fn with_hills(mut self) -> Self {
        let wave = |step: u32| {
            let rise = (step % 32).abs_diff(16) as f32 / 16.0;
            3.0 * rise * rise * (3.0 - 2.0 * rise)
        };
        if let Some(sight) = &mut self.sight {
            for row in 0..sight.rows() {
                for column in 0..sight.columns() {
                    sight.set_heights(column, row, wave(column) + wave(row), 0.0).expect("it is inside");
                }
            }
        }
        self
    }

    pub fn sight(&self) -> Option<&SightGrid> {
        self.sight.as_ref()
    }

    pub fn bounds(&self) -> Option<Pen> {
        self.terrain.as_ref().map(|terrain| Pen::new(terrain.origin, terrain.extent()))
    }

    /// The position of a unit that stands here, if it can. On a hill, that is its chest.
    pub fn stand_at(&self, point: Vec2) -> Option<Vec3> {
        const CHEST: f32 = 1.2;
        let (Some(terrain), Some(sight)) = (&self.terrain, &self.sight) else {
            return Some(point.extend(0.0));
        };
        terrain.cell_at(point).filter(|cell| cell.is_walkable())?;
        let (column, row) = sight.cell_at(point)?;
        Some(point.extend(sight.heights(column, row).map_or(0.0, |(ground, _)| ground + CHEST)))
    }
}

fn area_of(shape: Shape, units: usize) -> f32 {
    shape.place(0, units).1.area()
}
