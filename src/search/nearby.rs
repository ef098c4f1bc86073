//! Visits the targets in a volume, for areas, splash, flicks and engagement.
//!
//! A visit only rules out, by nodes and then by lanes. Its caller makes the exact test.

use glam::Vec3;
use wide::f32x8;

use crate::index::{Index, NONE, Row, Status, Table, Tree};
use crate::rules::{Side, Sides};
use crate::space::{Metric, Outline, Real, Simd, outward, set_bits};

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
            Some(tree) => any_under(tree, tree.root(), self, masks, &mut test),
            None => (0..).zip(&table.rows).any(|(at, row)| {
                layer.holds(row) & self.box_touches(row) && !self.outline_misses(row) && test(at)
            }),
        })
    }

    /// How far spans of coordinates lie outside the box, along the axis where that is farthest.
    #[inline(always)]
    fn widest_gap<R: Real>(&self, aabb: [[R; 2]; 3]) -> R {
        let [min, max] = self.corners;
        let gap = |axis: usize| (aabb[axis][0] - R::of(max[axis])).at_least(R::of(min[axis]) - aabb[axis][1]);
        gap(0).at_least(gap(1)).at_least(gap(2))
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
    fn lanes(&self, aabb: [[f32x8; 2]; 3], extent: f32x8, status: f32x8, masks: [u32; 2]) -> u8 {
        count_step();
        let unwanted = status.lacks(masks[0]) | status.lacks(masks[1]);
        let near = self.widest_gap(aabb).simd_le(outward(extent)).bits() & !unwanted.bits();
        match &self.outline {
            Some(outline) if near != 0 => near & !outline.clearance(aabb, extent).simd_gt(f32x8::ZERO).bits(),
            _ => near,
        }
    }
}

#[inline(always)]
fn point<R: Real>(position: [R; 3]) -> [[R; 2]; 3] {
    position.map(|axis| [axis; 2])
}

fn any_under(
    tree: &Tree,
    number: u32,
    volume: &Volume,
    masks: [u32; 2],
    test: &mut impl FnMut(u32) -> bool,
) -> bool {
    let node = &tree.nodes[number as usize];
    let near = volume.lanes(node.aabb, node.extent, node.any_status, masks) & node.children;
    set_bits(near).map(|child| node.first_child + child as u32).any(|child| {
        if !tree.is_bottom(number) {
            return any_under(tree, child, volume, masks, test);
        }
        let leaf = &tree.leaves()[child as usize];
        let near = volume.lanes(point(leaf.position), leaf.extent, leaf.status, masks);
        set_bits(near).map(|lane| leaf.rows[lane]).any(|row| row != NONE && test(row))
    })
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
