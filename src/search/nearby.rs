//! Visits the targets in a volume, for areas, splash, flicks and engagement.
//!
//! A visit only rules out, by nodes and then by lanes. Its caller makes the exact test.

use bytemuck::cast;
use glam::Vec3;

use crate::index::{Index, NONE, Row, Status, Table, Tree};
use crate::rules::{Side, Sides};
use crate::space::{Kernel, Metric, Outline, Real, Simd, outward, run_widest, set_bits};

/// The targets of `sides` that `viewer` sees, and whose bodies touch both the box and the outline.
#[derive(Clone, Copy)]
pub(crate) struct Volume {
    pub corners: [Vec3; 2],
    pub outline: Option<Outline>,
    pub sides: Sides,
    pub viewer: Side,
}

impl Volume {
    /// Around the bodies that are within `reach` of a segment.
    pub fn along(metric: Metric, [from, to]: [Vec3; 2], reach: f32, sides: Sides, viewer: Side) -> Self {
        // Exact tests take offsets from the start, which are rounded by their own length.
        let reach = reach + (to - from).abs().max_element() * (4.0 * f32::EPSILON);
        let (first, last) = (metric.box_around(from, reach), metric.box_around(to, reach));
        let corners = [first[0].min(last[0]), first[1].max(last[1])];
        Self { corners, outline: Some(Outline::beam(metric, from, reach, to - from)), sides, viewer }
    }

    /// Asks `test` of at least every target in it, up to the first that passes.
    pub fn any(&self, index: &Index, table: &Table, mut test: impl FnMut(u32) -> bool) -> bool {
        let masks = [Status::mask_of_sides(self.sides.folded()), Status::mask_seen_by(self.viewer)];
        let mut test = |row| {
            count_step();
            test(row)
        };
        index.layers_of(self.sides).any(|layer| match index.tree_for_search(layer, table) {
            Some(tree) => run_widest(Visit { tree, volume: self, masks, test: &mut test }, table.rows.len()),
            None => (0..).zip(&table.rows).any(|(at, row)| {
                layer.holds(row) & self.box_touches(row) && !self.outline_misses(row) && test(at)
            }),
        })
    }

    /// How far spans of coordinates lie outside the box, along the axis where that is farthest.
    #[inline(always)]
    fn widest_gap<R: Real>(&self, aabb: [[R; 2]; 3]) -> R {
        let [min, max] = self.corners;
        let mut gaps = [R::of(0.0); 3];
        for (axis, [low, high]) in aabb.into_iter().enumerate() {
            gaps[axis] = (low - R::of(max[axis])).at_least(R::of(min[axis]) - high);
        }
        gaps[0].at_least(gaps[1]).at_least(gaps[2])
    }

    #[inline(always)]
    fn box_touches(&self, row: &Row) -> bool {
        self.widest_gap(point(row.position.to_array())) <= outward(row.extent)
    }

    #[inline(always)]
    fn outline_misses(&self, row: &Row) -> bool {
        let aabb = point(row.position.to_array());
        self.outline.as_ref().is_some_and(|outline| outline.clearance(aabb, row.extent) > 0.0)
    }

    /// The lanes that may hold a target in the volume. `status` must share a bit with each of `masks`.
    #[inline(always)]
    fn lanes<S: Simd>(&self, aabb: [[S; 2]; 3], extent: S, status: S, masks: [u32; 2]) -> u8 {
        count_step();
        let unwanted = status.lacks(masks[0]) | status.lacks(masks[1]);
        let near = self.widest_gap(aabb).simd_le(outward(extent)).bits() & !unwanted.bits();
        match &self.outline {
            Some(outline) if near != 0 => near & !outline.clearance(aabb, extent).simd_gt(S::of(0.0)).bits(),
            _ => near,
        }
    }
}

#[inline(always)]
fn point<R: Real>([x, y, z]: [R; 3]) -> [[R; 2]; 3] {
    [[x; 2], [y; 2], [z; 2]]
}

struct Visit<'a> {
    tree: &'a Tree,
    volume: &'a Volume,
    masks: [u32; 2],
    test: &'a mut dyn FnMut(u32) -> bool,
}

impl Kernel for Visit<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<S: Simd>(mut self) -> bool {
        self.any_under::<S>(self.tree.root())
    }
}

impl Visit<'_> {
    fn any_under<S: Simd>(&mut self, number: u32) -> bool {
        S::outlined(
            #[inline(always)]
            || {
                let Self { tree, volume, masks, .. } = *self;
                let node = &tree.nodes[number as usize];
                let near =
                    volume.lanes::<S>(cast(node.aabb), cast(node.extent), cast(node.any_status), masks);
                for child in set_bits(near & node.children).map(|child| node.first_child + child as u32) {
                    let has_passed = if tree.is_bottom(number) {
                        let leaf = &tree.leaves()[child as usize];
                        let near = volume.lanes::<S>(
                            point(cast(leaf.position)),
                            cast(leaf.extent),
                            cast(leaf.status),
                            masks,
                        );
                        set_bits(near).map(|lane| leaf.rows[lane]).any(|row| row != NONE && (self.test)(row))
                    } else {
                        self.any_under::<S>(child)
                    };
                    if has_passed {
                        return true;
                    }
                }
                false
            },
        )
    }
}

/// Lets tests count the nodes, leaves and rows that are visited.
#[inline(always)]
fn count_step() {
    #[cfg(test)]
    tests::STEPS.set(tests::STEPS.get() + 1);
}

#[cfg(test)]
#[path = "nearby_tests.rs"]
mod tests;
