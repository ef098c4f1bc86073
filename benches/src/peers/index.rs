//! What sets one peer apart from another.

use swarmlock::glam::Vec2;

use super::cells::{CellSize, Cells};
use super::rule::{Rule, Unit};

/// Finds the units of one team. It names them by their place in [`Cells::units`].
pub trait Index: Default + Send + Sync + 'static {
    /// Trees sort their units too, as neighbours in memory build and search faster.
    const CELL_SIZE: CellSize = CellSize::Holding(16);

    fn variant() -> String;

    fn build(&mut self, _cells: &Cells) {}

    /// Calls `visit` with each unit in range and its squared distance.
    fn within(&self, cells: &Cells, point: Vec2, visit: impl FnMut(usize, f32));

    /// The winner among those in range.
    #[inline(always)]
    fn best<R: Rule>(&self, cells: &Cells, seeker: &Unit) -> Option<usize> {
        score_all::<R>(self, cells, seeker)
    }
}

#[inline(always)]
pub fn score_all<R: Rule>(index: &impl Index, cells: &Cells, seeker: &Unit) -> Option<usize> {
    let (mut best, mut best_merit) = (usize::MAX, f32::NEG_INFINITY);
    index.within(cells, seeker.position, |target, distance_squared| {
        let merit = R::merit(seeker, &cells.units[target], distance_squared);
        if merit > best_merit {
            (best, best_merit) = (target, merit);
        }
    });
    (best != usize::MAX).then_some(best)
}
