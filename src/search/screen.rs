//! Ends a search before it is listed, if nobody is near enough to win: as in an idle army, or a horde after a few players.

use super::crowd::Crowd;
use super::frontier::listed;
use super::state::Search;
use crate::index::layers::Layer;
use crate::index::row::NONE;
use crate::index::tree::Tree;
use crate::scoring::group::Group;
use crate::space::range::outward;
use crate::space::real::Real;
use crate::space::simd::Simd;
use crate::space::simd::lanes::LANES;

/// A layer with no more targets is tested target by target, and any other by the boxes of its leaves.
const HANDFUL: usize = 32;

/// Only then can a search that holds a target be ended, since that target is in the box of its leaf.
pub(crate) fn is_handful(layer: &Layer) -> bool {
    layer.targets <= HANDFUL
}

/// Whether it is sure to find nothing. It builds no tree.
#[inline(always)]
pub(crate) fn rules_out<S: Simd>(crowd: &Crowd, mut search: Search<'_>) -> bool {
    let (seeker, passes) = (search.seeker, &mut search.passes);
    // The attacker's score has no bound.
    if seeker.attacker != NONE || !seeker.origin.is_finite() {
        return false;
    }
    let mut reach = outward(passes.range_of_higher_classes() + seeker.extent());
    if search.held != NONE {
        passes.class = passes.threshold.class;
        reach = search.reach().at_least(reach);
    }
    for layer in crowd.index.layers_of(seeker.wanted) {
        let Some(tree) = layer.tree() else { return false };
        if is_handful(layer) {
            for leaf in &tree.leaves()[..layer.targets.div_ceil(LANES)] {
                let known = leaf.unused_or::<S>([seeker.row, search.held]).bits();
                if search.lanes_within::<S>(reach, Group::Targets(leaf)) & !known != 0 {
                    return false;
                }
            }
        } else if search.held != NONE || has_leaf_within::<S>(&search, reach, tree) {
            return false;
        }
    }
    true
}

#[inline(always)]
fn has_leaf_within<S: Simd>(search: &Search<'_>, reach: f32, tree: &Tree) -> bool {
    /// Each level leaves up to seven nodes waiting, and 2^32 targets make ten levels.
    const ROOM: usize = 10 * LANES;
    let (mut waiting, mut len) = ([tree.root(); ROOM], 1);
    while len > 0 {
        let (number, node) = (waiting[len - 1], &tree.nodes[waiting[len - 1] as usize]);
        let near = node.children & search.lanes_within::<S>(reach, Group::Children(tree, number));
        if tree.is_bottom(number) & (near != 0) {
            return true;
        }
        waiting[len - 1..][..LANES].copy_from_slice(&listed::<S>(node.first_child, near).words());
        len = len - 1 + near.count_ones() as usize;
    }
    false
}
