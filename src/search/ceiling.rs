//! Scores eight targets, or bounds the scores in eight blocks, at once.
//!
//! A ceiling must never be below the score that the [judge](super::judge) would give. It should equal it
//! wherever scores tie, or units stacked on one point could not be pruned by key. So it runs the judge's own
//! [formulas](super::rating), in the same order, on the most favourable input that a box allows. For single
//! targets that is the score itself. A policy with no SIMD form counts as 1.

use wide::f32x8;

use super::block::Block;
use super::judge::Occasion;
use super::lanes::{LANES, bits, lanes};
use super::pack::Pack;
use super::rating;
use super::seeker::Seeker;
use crate::base::name::Name;
use crate::rules::plan::Plan;
use crate::rules::term::{Curve, Measure, Pointer, Veto};
use crate::space::angle::{Axis, widest_within};
use crate::space::range::less_radii;
use crate::space::real::{Real, dot, length};
use crate::space::simd::Simd;

pub(super) struct Ceilings<S = f32x8> {
    pub score: S,
    /// No more than the distance of anything in the lane.
    pub distance: S,
    /// The lanes that may hold a candidate that scores at least the floor.
    pub alive: u8,
}

/// The most that a box's angle can differ from its centre's, over the sine of that: 1 for small angles, and
/// pi/2 at a right angle.
const ARC_OVER_SINE: f32 = std::f32::consts::FRAC_PI_2;
/// Covers the error of the angle function at both the centre and the candidate.
const ANGLE_SLACK_DEGREES: f32 = 0.01;

/// The least and the most of each input, in each lane.
pub(super) struct Spans<S = f32x8> {
    pub distance: [S; 2],
    pub health: [S; 2],
    /// The offset that angles are measured to, and how far they may differ from that.
    pub centre: [S; 3],
    pub spread_degrees: S,
}

impl Seeker<'_> {
    #[inline(always)]
    pub(super) fn ceilings_of_pack(&self, pack: &Pack, alive: u8, max_distance: f32, floor: f32) -> Ceilings {
        let offset = self.offsets(&pack.position);
        let between_centres = length(offset);
        let spans = Spans {
            distance: self.distances([between_centres; 2], pack.extent, true),
            health: [pack.health; 2],
            centre: offset,
            spread_degrees: f32x8::ZERO,
        };
        let alive = alive & self.in_range(&spans, max_distance);
        self.meter.count_pairs(alive.count_ones() as usize);
        let values = |index: usize| {
            let mut values = [0.0; LANES];
            let table = &self.scene.crowd.table;
            lanes(alive).for_each(|lane| values[lane] = table.unit(pack.rows[lane]).details.values[index]);
            [f32x8::from_array(values); 2]
        };
        self.scorer().ceilings(&spans, alive, floor, values, |name| self.custom_ratings(name, pack, alive))
    }

    #[inline(always)]
    pub(super) fn ceilings_of_block(
        &self,
        block: &Block,
        alive: u8,
        max_distance: f32,
        floor: f32,
    ) -> Ceilings {
        // Rounding is monotonic, so the offset that the judge computes for anything inside lies between these.
        let (min, max) = (self.offsets(&block.boxes.min), self.offsets(&block.boxes.max));
        let nearest = std::array::from_fn(|axis| min[axis].at_least(-max[axis]).at_least(f32x8::ZERO));
        let needs_farthest = self.band.min > 0.0 || self.plan.shortcuts.farness;
        let farthest = if needs_farthest {
            length(std::array::from_fn(|axis| max[axis].at_least(-min[axis])))
        } else {
            f32x8::splat(f32::INFINITY)
        };
        let mut spans = Spans {
            distance: self.distances([length(nearest), farthest], block.boxes.extent, false),
            health: block.health,
            centre: min,
            spread_degrees: f32x8::ZERO,
        };
        let alive = alive & self.in_range(&spans, max_distance);
        if self.plan.shortcuts.angles && alive != 0 {
            (spans.centre, spans.spread_degrees) = seen_as_ball(min, max);
        }
        let values = |index: usize| block.values.map(|bound| f32x8::splat(bound[index]));
        self.scorer().ceilings(&spans, alive, floor, values, |_| f32x8::ONE)
    }

    #[inline(always)]
    fn offsets(&self, points: &[f32x8; 3]) -> [f32x8; 3] {
        self.plan.metric.project(std::array::from_fn(|axis| points[axis] - f32x8::splat(self.origin[axis])))
    }

    /// Turns distances between centres into distances by the range rule.
    #[inline(always)]
    fn distances(&self, [near, far]: [f32x8; 2], extent: f32x8, is_one_body: bool) -> [f32x8; 2] {
        if !self.plan.metric.edge_to_edge {
            return [near, far];
        }
        let body = self.unit.body();
        let own = f32x8::splat(body.extent());
        if body.is_box() || self.scene.crowd.table.has_boxes {
            // A box's gap is rounded differently, and may be finite where the centres' distance overflowed.
            return [less_radii(near.at_most(f32x8::splat(1e19)) * f32x8::splat(0.9999), own, extent), far];
        }
        [less_radii(near, own, extent), less_radii(far, own, if is_one_body { extent } else { f32x8::ZERO })]
    }

    #[inline(always)]
    fn in_range(&self, spans: &Spans, max_distance: f32) -> u8 {
        let [near, far] = spans.distance;
        bits(near.simd_le(f32x8::splat(max_distance)) & far.simd_ge(f32x8::splat(self.band.min)))
    }

    #[inline(always)]
    fn scorer(&self) -> Scorer<'_> {
        let axis = self.plan.shortcuts.angles.then(|| Axis::new(self.facing, self.plan.metric.flat).splat());
        Scorer { plan: self.plan, radius: f32x8::splat(self.band.max), axis }
    }

    /// Asks the game about the lanes that are candidates, and no others.
    #[inline(never)]
    fn custom_ratings(&self, name: Name, pack: &Pack, alive: u8) -> f32x8 {
        let (mut places, mut rows, mut distances, mut count) = ([0; LANES], [0; LANES], [0.0; LANES], 0);
        for lane in lanes(alive) {
            let candidate = self.candidate(pack.rows[lane]);
            if self.admit(&candidate, Occasion::Acquiring).is_ok() {
                (places[count], rows[count], distances[count]) = (lane, candidate.row, candidate.distance);
                count += 1;
            }
        }
        let (mut packed, mut ratings) = ([0.0; LANES], [0.0; LANES]);
        if count > 0 {
            let (rows, distances) = (&rows[..count], &distances[..count]);
            self.scene.host.custom_ratings(name, self.asker(), rows, distances, &mut packed[..count]);
        }
        places[..count].iter().zip(packed).for_each(|(lane, rating)| ratings[*lane] = rating);
        f32x8::from_array(ratings).unit_clamped()
    }
}

pub(super) struct Scorer<'a, S = f32x8> {
    pub plan: &'a Plan,
    pub radius: S,
    /// The facing, if the plan has angles.
    pub axis: Option<Axis<S>>,
}

impl<S: Simd> Scorer<'_, S> {
    #[inline(always)]
    pub fn ceilings(
        &self,
        spans: &Spans<S>,
        mut alive: u8,
        floor: f32,
        values: impl Fn(usize) -> [S; 2],
        custom: impl Fn(Name) -> S,
    ) -> Ceilings<S> {
        let distance = spans.distance[0];
        if alive == 0 {
            return Ceilings { score: S::of(0.0), distance, alive };
        }
        let mut sum = S::of(0.0);
        for term in &self.plan.terms {
            let vetoes = term.veto != Veto::Never;
            let rating = match term.measure {
                Measure::Distance { max, far } => rating::ramp(
                    spans.distance[usize::from(far)],
                    if let Some(max) = max { S::of(max) } else { self.radius },
                    far,
                ),
                Measure::Angle { pointer: Pointer::Facing, curve } => {
                    let bearing =
                        self.axis.as_ref().expect("a plan with angles has an axis").bearing(spans.centre);
                    match curve {
                        Curve::Linear { max_degrees } => {
                            let degrees = bearing.degrees() - spans.spread_degrees;
                            if vetoes {
                                alive &= S::bits(degrees.simd_le(S::of(widest_within(max_degrees))));
                            }
                            rating::ramp(degrees, S::of(max_degrees), false)
                        }
                        // A cosine changes no faster than its angle in radians.
                        Curve::Cosine => {
                            let radians = spans.spread_degrees * S::of(1f32.to_radians());
                            rating::alignment(bearing.cosine().at_least(S::of(-1.0)) + radians)
                        }
                    }
                }
                Measure::Health { high, below } => {
                    if vetoes {
                        alive &= S::bits(spans.health[0].simd_lt(S::of(below)));
                    }
                    rating::health(spans.health[usize::from(high)], high)
                }
                Measure::Value { index, max, low } => {
                    rating::ramp(values(index)[usize::from(!low)], S::of(max), !low)
                }
                Measure::Custom(name) if term.weight > 0.0 => custom(name),
                _ => S::of(1.0),
            };
            sum = sum + S::of(term.weight) * rating;
        }
        let score = rating::score(sum, self.plan.total_weight, distance, self.radius);
        if self.plan.drop_zero_score && self.plan.total_weight > 0.0 {
            alive &= S::bits(score.simd_gt(S::of(0.0)));
        }
        Ceilings { score, distance, alive: alive & S::bits(score.simd_ge(S::of(floor))) }
    }
}

/// The centre of each box, and the most that the direction to any point in it differs from that to the centre.
#[inline(always)]
fn seen_as_ball(min: [f32x8; 3], max: [f32x8; 3]) -> ([f32x8; 3], f32x8) {
    let size: [f32x8; 3] = std::array::from_fn(|axis| max[axis] - min[axis]);
    let half = size.map(|size| size * f32x8::splat(0.5));
    let centre = std::array::from_fn(|axis| min[axis] + half[axis]);
    let distance_squared = dot(centre, centre);
    let sine = (dot(half, half) / distance_squared).root() * f32x8::splat(1.0001);
    let radians = sine * (f32x8::ONE + f32x8::splat(ARC_OVER_SINE - 1.0) * sine * sine);
    let degrees = radians * f32x8::splat(1f32.to_degrees()) + f32x8::splat(ANGLE_SLACK_DEGREES);
    // Beyond these scales the squares in an angle overflow or vanish.
    let is_sound = sine.simd_lt(f32x8::splat(0.999))
        & distance_squared.simd_gt(f32x8::splat(1e-18))
        & distance_squared.simd_lt(f32x8::splat(1e24));
    let is_point = (size[0] + size[1] + size[2]).simd_eq(f32x8::ZERO);
    (centre, is_point.select(f32x8::ZERO, is_sound.select(degrees, f32x8::splat(360.0))))
}
