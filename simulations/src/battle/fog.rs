//! Fog of war for armies, on a coarse grid: a team sees the cells within `vision` of its units' cells.

use swarmlock::glam::IVec2;
use swarmlock::hecs::{Without, World};
use swarmlock::{Pose, Relation, SeenBy, Team, Up};

use super::{SIDES, Soldier, side_of, sides_that_are};
use crate::scenario::Scenario;
use crate::terrain::Terrain;

/// The longest vision spans this many cells.
const CELLS_PER_VISION: f32 = 8.0;
const MOST_CELLS_A_SIDE: f32 = 512.0;

/// Component: the scenario says who sees this unit, so fog does not.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SeenAsAuthored;

pub(crate) struct Fog {
    up: Up,
    grid: Terrain,
    /// Of each army.
    visions: Vec<Option<f32>>,
    /// For each side: itself and its allies, who share what it sees.
    sharers: [u64; SIDES],
    /// The teams that have no army with `vision`, and see everything.
    unfogged: u64,
    seen: Vec<u64>,
}

impl Fog {
    /// `None` if no army has `vision`.
    pub fn new(scenario: &Scenario, field: &Terrain) -> Option<Self> {
        let visions: Vec<_> = scenario.armies.iter().map(|army| army.vision).collect();
        let longest = visions.iter().flatten().copied().reduce(f32::max)?;
        let cell_size = (longest / CELLS_PER_VISION).max(field.extent().max_element() / MOST_CELLS_A_SIDE);
        let cells = (field.extent() / cell_size).as_uvec2() + 1;
        let mut grid =
            Terrain::open(cells.x as usize, cells.y as usize).expect("the cell size keeps it small");
        (grid.cell_size, grid.origin) = (cell_size, field.origin);
        let fogged = scenario.armies.iter().filter_map(|army| army.vision.and(army.traits.team));
        let allies = sides_that_are(Relation::Friendly, &scenario.diplomacy);
        Some(Self {
            up: scenario.up,
            visions,
            sharers: std::array::from_fn(|side| (allies[side] | 1 << side) as u64),
            unfogged: !fogged.fold(0, |teams, team| teams | 1 << team),
            seen: vec![0; grid.cells().len()],
            grid,
        })
    }

    pub fn update(&mut self, world: &mut World) {
        let Self { up, grid, seen, .. } = self;
        let cell_of = |pose: &Pose| grid.index_at(up.ground(pose.position));
        let mut lookouts: Vec<_> = world
            .query_mut::<(&Soldier, &Pose, Option<&Team>)>()
            .into_iter()
            .filter(|(soldier, ..)| self.visions[soldier.0].is_some())
            .filter_map(|(soldier, pose, team)| {
                Some((cell_of(pose)? as u32, soldier.0 as u16, side_of(team) as u16))
            })
            .collect();
        lookouts.dedup();
        lookouts.sort_unstable();
        lookouts.dedup();
        seen.fill(0);
        for (cell, army, side) in lookouts {
            let reach = self.visions[usize::from(army)].unwrap_or(0.0) / grid.cell_size;
            let centre = grid.place(cell as usize);
            for y in -(reach as i32)..=reach as i32 {
                let width = (reach * reach - (y * y) as f32).sqrt() as i32;
                let row = (-width..=width).filter_map(|x| grid.index(centre + IVec2::new(x, y)));
                row.for_each(|index| seen[index] |= self.sharers[usize::from(side)]);
            }
        }
        for (pose, team, seen_by, _) in
            world.query_mut::<Without<(&Pose, Option<&Team>, &mut SeenBy, &Soldier), &SeenAsAuthored>>()
        {
            seen_by.0 =
                cell_of(pose).map_or(0, |cell| seen[cell]) | self.sharers[side_of(team)] | self.unfogged;
        }
    }
}
