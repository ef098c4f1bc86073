//! The SIMD twin of the judge's range and score: an upper bound on the rank in each of eight targets or nodes.
//!
//! A bound must never be below the score that the [judge](super::judge) would give. It should equal it wherever scores
//! tie, or units stacked on one point could not be pruned by key. So it runs the judge's own [formulas](super::rating),
//! in the same order, on the most favourable input that a box allows.

use wide::f32x8;

use super::policy_bounds::{Inputs, PolicyBound};
use super::rating;
use super::{Group, Seeker, rounded_down};
use crate::index::Flag;
use crate::rules::Veto;
use crate::space::{Axis, Simd, length, less_radii};

pub(crate) struct ScoreBounds<S> {
    pub score: S,
    /// No more than the distance of anything in the lane.
    pub distance: S,
    /// The lanes that may hold a candidate.
    pub lanes: u8,
}

/// What a search knows of a group, beyond its columns.
#[derive(Clone, Copy)]
pub(crate) struct Hints<S> {
    pub max_distance: f32,
    /// The lanes of which the seeker's eyes see nothing.
    pub hidden: u8,
    /// Those to which friends block every line of fire.
    pub behind_friends: u8,
    /// The most that the weighted ratings of the [terms of the target](crate::rules::term::Term::is_of_target) add up to.
    pub target_sum: Option<S>,
}

/// For these `lanes` of a group. It does not hold for the seeker's attacker, which is judged apart.
#[inline(always)]
pub(crate) fn of<S: Simd>(
    seeker: &Seeker<'_>,
    group: Group<'_>,
    lanes: u8,
    hints: Hints<S>,
) -> ScoreBounds<S> {
    let (plan, zero) = (seeker.plan, S::of(0.0));
    let offsets = group.boxes::<S>().offset_from(seeker.origin).projected(plan.metric);
    let (distance, health) = match group {
        Group::Targets(leaf, _) => {
            let (between_centres, extents) = ([length(offsets.min); 2], [S::load(&leaf.extent); 2]);
            (by_range_rule(seeker, between_centres, extents, &leaf.status), [S::load(&leaf.health); 2])
        }
        Group::Children(tree, number) => {
            let (node, needs_farthest) =
                (&tree.nodes[number as usize], seeker.band.min > 0.0 || plan.shortcuts.farness);
            let between_centres = [
                length(offsets.gaps()),
                if needs_farthest { length(offsets.reaches()) } else { S::of(f32::INFINITY) },
            ];
            (
                by_range_rule(seeker, between_centres, [S::load(&node.extent), zero], &node.any_status),
                [S::load(&node.health[0]), S::load(&node.health[1])],
            )
        }
    };
    let lanes = lanes
        & (distance[0].simd_le(S::of(hints.max_distance)) & distance[1].simd_ge(S::of(seeker.band.min)))
            .bits();
    if lanes == 0 {
        return ScoreBounds { score: zero, distance: zero, lanes };
    }
    let (mut centre, mut spread_degrees, mut axis) = (offsets.min, zero, None);
    if plan.shortcuts.angles {
        axis = Some(Axis::new(seeker.main_direction(), plan.metric.flat).splat());
    }
    match group {
        Group::Targets(..) => seeker.counter.count_pairs(plan, lanes.count_ones()),
        Group::Children(..) if plan.shortcuts.angles => (centre, spread_degrees) = offsets.as_balls(),
        Group::Children(..) => {}
    }
    let inputs = Inputs {
        scene: seeker.scene,
        plan,
        seeker: Some(seeker),
        group,
        lanes,
        attackers: 0,
        hidden: hints.hidden,
        behind_friends: hints.behind_friends,
        radius: S::of(seeker.band.max),
        axis,
        distance,
        health,
        centre,
        spread_degrees,
    };
    score(&inputs, hints.target_sum, seeker.drops_zero_score)
}

/// Turns distances between centres into distances by the range rule, for bodies between these extents.
#[inline(always)]
fn by_range_rule<S: Simd>(
    seeker: &Seeker<'_>,
    [near, far]: [S; 2],
    [largest, least]: [S; 2],
    status: &f32x8,
) -> [S; 2] {
    if !seeker.plan.metric.edge_to_edge {
        return [near, far];
    }
    let own = S::of(seeker.body.extent());
    let are_round = if seeker.body.is_box() { S::of(0.0) } else { S::load(status).lacks(Flag::Boxed.mask()) };
    let near = less_radii(are_round.select(near, rounded_down(near)), own, largest);
    [near, are_round.select(less_radii(far, own, least), far)]
}

#[inline(always)]
pub(super) fn score<S: Simd>(
    inputs @ &Inputs { plan, mut lanes, distance: [distance, _], radius, .. }: &Inputs<'_, S>,
    target_sum: Option<S>,
    drops_zero_score: bool,
) -> ScoreBounds<S> {
    let (mut sum, mut pair_sum) = (S::of(0.0), S::of(0.0));
    for term in &plan.terms {
        let PolicyBound { rating, may_pass, .. } = inputs.bound_of_outermost(term);
        if term.veto != Veto::Never {
            lanes &= may_pass.bits();
        }
        let weighted = S::of(term.weight) * (rating & may_pass);
        sum = sum + weighted;
        if target_sum.is_some() && !term.is_of_target {
            pair_sum = pair_sum + weighted;
        }
    }
    if let Some(target_sum) = target_sum {
        let regrouped = (target_sum + pair_sum) * S::of(plan.shortcuts.regrouping_slack);
        sum = sum.at_most(pair_sum.simd_eq(S::of(0.0)).select(target_sum, regrouped));
    }
    let score = rating::score(sum, plan.total_weight, distance, radius);
    if drops_zero_score {
        lanes &= score.simd_gt(S::of(0.0)).bits();
    }
    ScoreBounds { score, distance, lanes }
}
