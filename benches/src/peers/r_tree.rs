//! rstar's R-tree, bulk loaded.
//!
//! Its default nodes of 6 and `locate_within_distance` were slower.

use std::ops::ControlFlow;

use rstar::primitives::GeomWithData;
use rstar::{AABB, RStarInsertionStrategy, RTreeParams};
use swarmlock::glam::Vec2;

use super::cells::Cells;
use super::index::{Index, score_all};
use super::rule::{RADIUS_SQUARED, Rule, Unit};
use swarmlock_sim::scenes::RADIUS;

struct Nodes<const SIZE: usize>;

impl<const SIZE: usize> RTreeParams for Nodes<SIZE> {
    const MIN_SIZE: usize = SIZE / 2;
    const MAX_SIZE: usize = SIZE;
    const REINSERTION_COUNT: usize = 1;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

#[derive(Default)]
pub struct RTree<const NODE: usize>(rstar::RTree<GeomWithData<[f32; 2], u32>, Nodes<NODE>>);

impl<const NODE: usize> Index for RTree<NODE> {
    fn variant() -> String {
        format!("nodes of {NODE}")
    }

    fn build(&mut self, cells: &Cells) {
        let points = cells.positions.iter().zip(0..).map(|(at, unit)| GeomWithData::new(at.to_array(), unit));
        self.0 = rstar::RTree::bulk_load_with_params(points.collect());
    }

    #[inline(always)]
    fn within(&self, _: &Cells, point: Vec2, mut visit: impl FnMut(usize, f32)) {
        // The margin covers the rounding of the corners.
        let [low, high] = [-1.0, 1.0].map(|side| (point + side * (RADIUS + 0.01)).to_array());
        let _ = self.0.locate_in_envelope_int(AABB::from_corners(low, high), |found| {
            let distance_squared = point.distance_squared((*found.geom()).into());
            if distance_squared <= RADIUS_SQUARED {
                visit(found.data as usize, distance_squared);
            }
            ControlFlow::<()>::Continue(())
        });
    }

    #[inline(always)]
    fn best<R: Rule>(&self, cells: &Cells, seeker: &Unit) -> Option<usize> {
        if !R::IS_NEAREST {
            return score_all::<R>(self, cells, seeker);
        }
        let (found, distance_squared) = self.0.nearest_neighbor_with_distance_2(seeker.position.into())?;
        (distance_squared <= RADIUS_SQUARED).then_some(found.data as usize)
    }
}
