//! Ends a search before it is listed, if nobody is near enough to win: as in an idle army, or a horde after a few players.

use super::frontier::listed;
use super::{Crowd, Search};
use crate::index::{Layer, NONE, Tree};
use crate::scoring::{Group, Seeker};
use crate::space::{LANES, Real, Simd, outward};

/// A layer with no more targets is tested target by target, and any other by the boxes of its leaves.
const HANDFUL: usize = 32;

/// Only then can a search that holds a target be ended, since that target is in the box of its leaf.
pub(crate) fn is_handful(layer: &Layer) -> bool {
    layer.targets <= HANDFUL
}

/// For a seeker that holds no target.
#[inline(always)]
pub(crate) fn finds_nobody<S: Simd>(crowd: &Crowd, seeker: &Seeker<'_>) -> bool {
    let [range, _] = seeker.farthest_ranges(seeker.band.max);
    is_alone::<S>(crowd, seeker, outward(range + seeker.extent()), NONE)
}

#[inline(always)]
pub(crate) fn finds_no_better<S: Simd>(crowd: &Crowd, mut search: Search<'_>) -> bool {
    search.passes.class = search.passes.threshold.class;
    let (seeker, higher) = (&search.seeker, search.passes.range_of_higher_classes());
    let reach = search.reach().at_least(outward(higher + seeker.extent()));
    // The attacker's score has no bound.
    seeker.attacker == NONE && is_alone::<S>(crowd, seeker, reach, search.held)
}

/// Whether surely no target that it wants but `held` is within `reach`. It builds no tree.
#[inline(always)]
fn is_alone<S: Simd>(crowd: &Crowd, seeker: &Seeker<'_>, reach: f32, held: u32) -> bool {
    for layer in crowd.index.layers_of(seeker.wanted) {
        let Some(tree) = layer.tree() else { return false };
        if is_handful(layer) {
            for leaf in &tree.leaves()[..layer.targets.div_ceil(LANES)] {
                let known = leaf.unused_or::<S>([seeker.row, held]).bits();
                if Group::Targets(leaf, None).within::<S>(seeker.plan.metric, seeker.origin, reach) & !known
                    != 0
                {
                    return false;
                }
            }
        } else if held != NONE || has_leaf_within::<S>(tree, seeker, reach) {
            return false;
        }
    }
    // A mount may overflow the origin, which no box bounds.
    seeker.overrides.is_none() || seeker.origin.is_finite()
}

#[inline(always)]
fn has_leaf_within<S: Simd>(tree: &Tree, seeker: &Seeker<'_>, reach: f32) -> bool {
    /// With more nodes waiting, the search had better go on.
    const MOST_WAITING: usize = 8;
    let (mut waiting, mut len) = ([tree.root(); MOST_WAITING + LANES], 1);
    while (1..=MOST_WAITING).contains(&len) {
        let (number, node) = (waiting[len - 1], &tree.nodes[waiting[len - 1] as usize]);
        let near = node.children
            & Group::Children(tree, number).within::<S>(seeker.plan.metric, seeker.origin, reach);
        if tree.is_bottom(number) & (near != 0) {
            return true;
        }
        waiting[len - 1..][..LANES].copy_from_slice(&listed::<S>(node.first_child, near).words());
        len = len - 1 + near.count_ones() as usize;
    }
    len > 0
}
