//! The SIMD twin of the judge's range and score: an upper bound on the rank in each of eight targets or nodes.
//!
//! A bound must never be below the score that the [judge] would give. It should equal it wherever scores tie, or units
//! stacked on one point could not be pruned by key. So it runs the judge's own [formulas](super::rating), in the same
//! order, on the most favourable input that a box allows. A policy with no SIMD form counts as 1.

use wide::f32x8;

use super::candidate::Candidate;
use super::judge::{self, Occasion};
use super::rating;
use super::seeker::Seeker;
use crate::base::name::Name;
use crate::index::leaf::Leaf;
use crate::index::row::Flag;
use crate::index::tree::Tree;
use crate::rules::plan::Plan;
use crate::rules::term::{Curve, Measure, Pointer, Veto};
use crate::space::angle::{Axis, widest_within};
use crate::space::range::less_radii;
use crate::space::real::{Real, dot, length};
use crate::space::simd::Simd;
use crate::space::simd::lanes::{LANES, set_bits};

/// The most that a box's angle can differ from its centre's, over the sine of that: 1 for small angles, and
/// pi/2 at a right angle.
const ARC_OVER_SINE: f32 = std::f32::consts::FRAC_PI_2;
/// Covers the error of the angle function at both the centre and the candidate.
const ANGLE_SLACK_DEGREES: f32 = 0.01;

pub(crate) struct ScoreBounds<S> {
    pub score: S,
    /// No more than the distance of anything in the lane.
    pub distance: S,
    /// The lanes that may hold a candidate.
    pub lanes: u8,
}

/// The least and the most of each input, in each lane.
pub(super) struct Inputs<S> {
    pub distance: [S; 2],
    pub health: [S; 2],
    /// The offset that angles are measured to, and how far they may differ from that.
    pub centre: [S; 3],
    pub spread_degrees: S,
}

/// What a score needs of one seeker, or of eight that share a plan.
pub(super) struct Scoring<'a, S> {
    pub plan: &'a Plan,
    pub radius: S,
    /// The facing, if the plan has angles.
    pub axis: Option<Axis<S>>,
    pub drops_zero_score: bool,
}

impl<'a, S: Simd> Scoring<'a, S> {
    #[inline(always)]
    fn of(seeker @ &Seeker { plan, band, drops_zero_score, .. }: &Seeker<'a>) -> Self {
        let axis = if plan.shortcuts.angles {
            Some(Axis::new(seeker.facing(), plan.metric.flat).splat())
        } else {
            None
        };
        Self { plan, radius: S::of(band.max), axis, drops_zero_score }
    }
}

/// For those of a leaf's `lanes` that are within `max_distance`.
#[inline(always)]
pub(crate) fn of_leaf<S: Simd>(
    seeker: &Seeker<'_>,
    leaf: &Leaf,
    lanes: u8,
    max_distance: f32,
) -> ScoreBounds<S> {
    let [x, y, z] = &leaf.position;
    let offset = offsets(seeker, [x, y, z]);
    let (between_centres, extent) = (length::<S>(offset), S::load(&leaf.extent));
    let inputs = Inputs {
        distance: by_range_rule(seeker, [between_centres; 2], [extent; 2], &leaf.status),
        health: [S::load(&leaf.health); 2],
        centre: offset,
        spread_degrees: S::of(0.0),
    };
    let lanes = lanes & in_range(seeker, &inputs, max_distance);
    seeker.counter.count_pairs(lanes.count_ones());
    let values = |index: usize| [leaf.gather(&seeker.scene.table.values[index]); 2];
    score(Scoring::of(seeker), &inputs, lanes, values, |name| custom_ratings(seeker, name, leaf, lanes))
}

/// For those of a node's `children` that reach within `max_distance`.
#[inline(always)]
pub(crate) fn of_node<S: Simd>(
    seeker: &Seeker<'_>,
    (tree, number): (&Tree, u32),
    children: u8,
    max_distance: f32,
) -> ScoreBounds<S> {
    let (node, zero) = (&tree.nodes[number as usize], S::of(0.0));
    let [x, y, z] = &node.aabb;
    // Rounding is monotonic, so the offset that the judge computes for anything inside lies between these.
    let (min, max) =
        (offsets::<S>(seeker, [&x[0], &y[0], &z[0]]), offsets::<S>(seeker, [&x[1], &y[1], &z[1]]));
    let (mut nearest, mut farthest) = ([zero; 3], [zero; 3]);
    for axis in 0..3 {
        nearest[axis] = min[axis].at_least(-max[axis]).at_least(zero);
        farthest[axis] = max[axis].at_least(-min[axis]);
    }
    let needs_farthest = seeker.band.min > 0.0 || seeker.plan.shortcuts.farness;
    let between_centres =
        [length(nearest), if needs_farthest { length(farthest) } else { S::of(f32::INFINITY) }];
    let mut inputs = Inputs {
        distance: by_range_rule(seeker, between_centres, [S::load(&node.extent), zero], &node.any_status),
        health: [S::load(&node.health[0]), S::load(&node.health[1])],
        centre: min,
        spread_degrees: zero,
    };
    let children = children & in_range(seeker, &inputs, max_distance);
    if seeker.plan.shortcuts.angles && children != 0 {
        (inputs.centre, inputs.spread_degrees) = seen_as_ball(min, max);
    }
    score(Scoring::of(seeker), &inputs, children, |index| *tree.node_values(number, index), |_| f32x8::ONE)
}

#[inline(always)]
fn offsets<S: Simd>(seeker: &Seeker<'_>, [x, y, z]: [&f32x8; 3]) -> [S; 3] {
    let origin = seeker.origin;
    let offset = [S::load(x) - S::of(origin.x), S::load(y) - S::of(origin.y), S::load(z) - S::of(origin.z)];
    seeker.plan.metric.project(offset)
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

/// A box's gap is rounded differently from the distance between centres, and may be finite where that overflowed.
#[inline(always)]
pub(crate) fn rounded_down<R: Real>(between_centres: R) -> R {
    between_centres.at_most(R::of(1e19)) * R::of(0.9999)
}

#[inline(always)]
fn in_range<S: Simd>(seeker: &Seeker<'_>, inputs: &Inputs<S>, max_distance: f32) -> u8 {
    let [near, far] = inputs.distance;
    (near.simd_le(S::of(max_distance)) & far.simd_ge(S::of(seeker.band.min))).bits()
}

#[inline(always)]
pub(super) fn score<S: Simd>(
    Scoring { plan, radius, axis, drops_zero_score }: Scoring<'_, S>,
    inputs: &Inputs<S>,
    mut lanes: u8,
    values: impl Fn(usize) -> [f32x8; 2],
    custom: impl Fn(Name) -> f32x8,
) -> ScoreBounds<S> {
    let (distance, mut sum) = (inputs.distance[0], S::of(0.0));
    if lanes == 0 {
        return ScoreBounds { score: sum, distance, lanes };
    }
    for term in &plan.terms {
        let vetoes = term.veto != Veto::Never;
        let rating = match term.measure {
            Measure::Distance { max, far } => rating::ramp(
                inputs.distance[usize::from(far)],
                if let Some(max) = max { S::of(max) } else { radius },
                far,
            ),
            Measure::Angle { pointer: Pointer::Facing, curve } => {
                let bearing = axis.as_ref().expect("a plan with angles has an axis").bearing(inputs.centre);
                match curve {
                    Curve::Linear { max_degrees } => {
                        let degrees = bearing.degrees() - inputs.spread_degrees;
                        if vetoes {
                            lanes &= degrees.simd_le(S::of(widest_within(max_degrees))).bits();
                        }
                        rating::ramp(degrees, S::of(max_degrees), false)
                    }
                    // A cosine changes no faster than its angle in radians.
                    Curve::Cosine => {
                        let radians = inputs.spread_degrees * S::of(1f32.to_radians());
                        rating::alignment(bearing.cosine().at_least(S::of(-1.0)) + radians)
                    }
                }
            }
            Measure::Health { high, below } => {
                if vetoes {
                    lanes &= inputs.health[0].simd_lt(S::of(below)).bits();
                }
                rating::health(inputs.health[usize::from(high)], high)
            }
            Measure::Value { index, max, low } => {
                rating::ramp(S::load(&values(index)[usize::from(!low)]), S::of(max), !low)
            }
            Measure::Custom(name) if term.weight > 0.0 => S::load(&custom(name)),
            _ => S::of(1.0),
        };
        sum = sum + S::of(term.weight) * rating;
    }
    let score = rating::score(sum, plan.total_weight, distance, radius);
    if drops_zero_score {
        lanes &= score.simd_gt(S::of(0.0)).bits();
    }
    ScoreBounds { score, distance, lanes }
}

/// Asks the game about the lanes that are candidates, and no others.
#[inline(never)]
fn custom_ratings(seeker: &Seeker<'_>, name: Name, leaf: &Leaf, lanes: u8) -> f32x8 {
    let (mut asked, mut rows, mut distances, mut count) = ([0; LANES], [0; LANES], [0.0; LANES], 0);
    for lane in set_bits(lanes) {
        let candidate = Candidate::new(seeker, leaf.rows[lane]);
        if judge::admit(seeker, &candidate, Occasion::Acquiring).is_ok() {
            (asked[count], rows[count], distances[count]) = (lane, candidate.row, candidate.distance);
            count += 1;
        }
    }
    let (mut answers, mut ratings) = ([0.0; LANES], [0.0; LANES]);
    if count > 0 {
        let (rows, distances) = (&rows[..count], &distances[..count]);
        seeker.scene.host.custom_ratings(name, seeker.asker(), rows, distances, &mut answers[..count]);
    }
    asked[..count].iter().zip(answers).for_each(|(lane, rating)| ratings[*lane] = rating);
    f32x8::from_array(ratings).unit_clamped()
}

/// The centre of each box, and the most that the direction to any point in it differs from that to the centre.
#[inline(always)]
fn seen_as_ball<S: Simd>(min: [S; 3], max: [S; 3]) -> ([S; 3], S) {
    let size = [max[0] - min[0], max[1] - min[1], max[2] - min[2]];
    let half = [size[0] * S::of(0.5), size[1] * S::of(0.5), size[2] * S::of(0.5)];
    let centre = [min[0] + half[0], min[1] + half[1], min[2] + half[2]];
    let distance_squared = dot(centre, centre);
    let sine = (dot(half, half) / distance_squared).root() * S::of(1.0001);
    let radians = sine * (S::of(1.0) + S::of(ARC_OVER_SINE - 1.0) * sine * sine);
    let degrees = radians * S::of(1f32.to_degrees()) + S::of(ANGLE_SLACK_DEGREES);
    // Beyond these scales the squares in an angle overflow or vanish.
    let is_sound = sine.simd_lt(S::of(0.999))
        & distance_squared.simd_gt(S::of(1e-18))
        & distance_squared.simd_lt(S::of(1e24));
    let is_point = (size[0] + size[1] + size[2]).simd_eq(S::of(0.0));
    (centre, is_point.select(S::of(0.0), is_sound.select(degrees, S::of(360.0))))
}
