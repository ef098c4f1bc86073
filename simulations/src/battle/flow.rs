//! A flow field: for each cell, the first step of a shortest walk to a foe.

use swarmlock::glam::{IVec2, Vec2};

use crate::terrain::Terrain;

/// Straight steps come first, so that a broad front marches straight.
const STEPS: [IVec2; 8] = [
    IVec2::X,
    IVec2::NEG_X,
    IVec2::Y,
    IVec2::NEG_Y,
    IVec2::ONE,
    IVec2::NEG_ONE,
    IVec2::new(1, -1),
    IVec2::new(-1, 1),
];
const GOAL: u8 = 8;
const UNREACHED: u8 = 9;
const AWAITED: u8 = 10;

/// Each cell holds the number of the step by which the search reached it, or one of the marks above.
#[derive(Default)]
pub(super) struct Flow(Vec<u8>);

impl Flow {
    /// Searches outward from the cells of `goals`, until it has reached those of all `walkers`.
    pub fn plan(
        &mut self,
        terrain: &Terrain,
        goals: impl Iterator<Item = usize>,
        walkers: impl Iterator<Item = usize>,
    ) {
        let marks = &mut self.0;
        marks.clear();
        marks.resize(terrain.cells().len(), UNREACHED);
        let goals = goals.filter(|goal| std::mem::replace(&mut marks[*goal], GOAL) != GOAL);
        let mut edge: Vec<_> = goals.map(|goal| terrain.place(goal)).collect();
        let mut awaited = 0_usize;
        for walker in walkers.filter(|walker| terrain.cells()[*walker].is_walkable()) {
            if marks[walker] == UNREACHED {
                marks[walker] = AWAITED;
                awaited += 1;
            }
        }
        let mut next_edge = Vec::new();
        while awaited > 0 && !edge.is_empty() {
            // One direction at a time, so that the order of the goals decides nothing.
            for (number, step) in STEPS.into_iter().enumerate() {
                for from in &edge {
                    let to = *from + step;
                    let Some(index) = terrain.walkable_index(to).filter(|index| marks[*index] > GOAL) else {
                        continue;
                    };
                    let corners = [to.with_x(from.x), to.with_y(from.y)];
                    if number < 4 || corners.iter().all(|corner| terrain.walkable_index(*corner).is_some()) {
                        awaited -= usize::from(marks[index] == AWAITED);
                        marks[index] = number as u8;
                        next_edge.push(to);
                    }
                }
            }
            edge.clear();
            std::mem::swap(&mut edge, &mut next_edge);
        }
    }

    /// A unit vector; `None` at a goal, and where none can be reached.
    #[inline]
    pub fn direction(&self, cell: usize) -> Option<Vec2> {
        let step = STEPS.get(usize::from(*self.0.get(cell)?))?;
        Some(-step.as_vec2().normalize())
    }
}
