//! kiddo's k-d tree, built anew at every tick.
//!
//! Its mutable leaves, other stem layouts, larger buckets and `nearest_n(1).within(..)` were no quicker.

use kiddo::leaf_strategies::{FlatVec, VecOfArenas};
use kiddo::{Eytzinger, KdTree, SquaredEuclidean};
use swarmlock::glam::Vec2;

use super::cells::Cells;
use super::index::{Index, score_all};
use super::rule::{RADIUS_SQUARED, Rule, Unit};

type Metric = SquaredEuclidean<f32>;

/// A macro, since the bounds that kiddo puts on a generic tree are longer than this file.
macro_rules! kd_tree {
    ($name:ident, $leaves:ident, $bucket:literal) => {
        #[derive(Default)]
        pub struct $name(Option<KdTree<f32, u32, Eytzinger, $leaves<f32, u32, 2, $bucket>, 2, $bucket>>);

        impl Index for $name {
            fn variant() -> String {
                format!("{} of {}", stringify!($leaves), $bucket)
            }

            fn build(&mut self, cells: &Cells) {
                let tree = KdTree::new_from_source(
                    &cells.positions,
                    |at: &Vec2, axis| at[axis],
                    |unit, _| unit as u32,
                );
                self.0 = Some(tree.expect("the units fit in a tree"));
            }

            #[inline(always)]
            fn within(&self, _: &Cells, point: Vec2, mut visit: impl FnMut(usize, f32)) {
                let Some(tree) = &self.0 else { return };
                tree.query(point.as_ref())
                    .within::<Metric>(RADIUS_SQUARED)
                    .unsorted()
                    .visit(|found| visit(found.item as usize, found.distance));
            }

            #[inline(always)]
            fn best<R: Rule>(&self, cells: &Cells, seeker: &Unit) -> Option<usize> {
                if !R::IS_NEAREST {
                    return score_all::<R>(self, cells, seeker);
                }
                let found =
                    self.0.as_ref()?.query(seeker.position.as_ref()).nearest_one::<Metric>().execute();
                (found.distance <= RADIUS_SQUARED).then_some(found.item as usize)
            }
        }
    };
}

kd_tree!(ArenaTree, VecOfArenas, 16);
kd_tree!(FlatTree, FlatVec, 32);
