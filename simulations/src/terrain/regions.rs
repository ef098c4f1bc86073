//! Which open cells can be reached from which.

use swarmlock::glam::{IVec2, Vec2};

use super::Terrain;

const BLOCKED: u32 = u32::MAX;

/// Of a terrain as it was when they were found.
pub(crate) struct Regions {
    terrain: Terrain,
    labels: Vec<u32>,
    largest: u32,
}

impl Regions {
    /// `None` if no cell is open.
    pub fn of(terrain: &Terrain) -> Option<Self> {
        let mut labels = vec![BLOCKED; terrain.cells.len()];
        let (mut largest, mut most, mut pending) = (None, 0, Vec::new());
        for start in 0..labels.len() {
            if labels[start] != BLOCKED || !terrain.cells[start].is_walkable() {
                continue;
            }
            let (label, mut size) = (start as u32, 0);
            labels[start] = label;
            pending.push(terrain.place(start));
            while let Some(place) = pending.pop() {
                size += 1;
                for next in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| place + step) {
                    if let Some(index) =
                        terrain.walkable_index(next).filter(|index| labels[*index] == BLOCKED)
                    {
                        labels[index] = label;
                        pending.push(next);
                    }
                }
            }
            if size > most {
                (largest, most) = (Some(label), size);
            }
        }
        Some(Self { terrain: terrain.clone(), labels, largest: largest? })
    }

    pub fn region_at(&self, point: Vec2) -> Option<u32> {
        self.terrain.index_at(point).map(|index| self.labels[index]).filter(|label| *label != BLOCKED)
    }

    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// Whether a walker may start at `point`: in the largest region, or in one that `is_home`.
    pub fn admits(&self, point: Vec2, is_home: impl Fn(u32) -> bool) -> bool {
        self.region_at(point).is_some_and(|region| region == self.largest || is_home(region))
    }

    /// The centres of the largest region's cells.
    pub fn mainland(&self) -> impl Iterator<Item = Vec2> {
        self.cells_of(self.largest)
    }

    /// The point if it is in the largest region, or else the centre of a cell of that, in the least square round it.
    pub fn mainland_near(&self, point: Vec2) -> Vec2 {
        if self.region_at(point) == Some(self.largest) {
            return point;
        }
        let terrain = &self.terrain;
        let start =
            ((point - terrain.origin) / terrain.cell_size).as_ivec2().clamp(IVec2::ZERO, terrain.size - 1);
        let nearest_at = |reach: i32| {
            let ring = (-reach..=reach).flat_map(|at| [[at, -reach], [at, reach], [-reach, at], [reach, at]]);
            let cells = ring.filter_map(|step| terrain.index(start + IVec2::from(step)));
            let centres = cells
                .filter(|index| self.labels[*index] == self.largest)
                .map(|index| terrain.centre_of(index));
            centres.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
        };
        (0..).find_map(nearest_at).expect("the largest region has a cell")
    }

    /// The centres of a region's cells.
    pub fn cells_of(&self, region: u32) -> impl Iterator<Item = Vec2> {
        let cells = (0..self.labels.len()).filter(move |index| self.labels[*index] == region);
        cells.map(|index| self.terrain.centre_of(index))
    }

    /// A place for a battle: in the largest region, with much of it all round, and near the middle of the map.
    pub fn arena(&self) -> Vec2 {
        const SAMPLES: i32 = 8;
        let terrain = &self.terrain;
        let (middle, span) = (terrain.origin + terrain.extent() / 2.0, terrain.extent().max_element());
        let merit = |point: Vec2| {
            let around =
                (-SAMPLES..=SAMPLES).flat_map(|x| (-SAMPLES..=SAMPLES).map(move |y| IVec2::new(x, y)));
            let around = around.map(|step| point + step.as_vec2() * (span / 12.0 / SAMPLES as f32));
            let open = around.filter(|point| self.region_at(*point) == Some(self.largest)).count();
            open as f32 / (4 * SAMPLES * SAMPLES) as f32 - point.distance(middle) / span
        };
        let candidates = self.mainland().step_by(1 + self.mainland().count() / 2000);
        let best = candidates.map(|point| (merit(point), point)).max_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or(middle, |(_, point)| point)
    }
}
