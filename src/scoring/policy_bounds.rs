//! The SIMD twin of [`policies`](super::policies): the best that each can make of anything in a [`Group`].
//!
//! The commonest policies are inlined into each kernel. The rest are compiled once, for `wide`.

use bytemuck::cast;
use glam::Vec3;
use wide::f32x8;

use super::judge::{self, Occasion};
use super::rating;
use super::{Boxes, Candidate, Group, Scene, Seeker};
use crate::base::Name;
use crate::index::Leaf;
use crate::rules::value_columns::VELOCITY;
use crate::rules::{Curve, Measure, NameMask, Plan, Term};
use crate::space::{Axis, LANES, RADIANS_PER_DEGREE, Real, Simd, dot, length, set_bits, widest_within};

/// What policies read of one seeker and a group, or of eight seekers and a target for each. Pairs are the least and
/// the most in each lane.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a, S> {
    pub scene: &'a Scene<'a>,
    pub plan: &'a Plan,
    /// `None` for eight.
    pub seeker: Option<&'a Seeker<'a>>,
    pub group: Group<'a>,
    /// Those that count, those that are their seeker's attacker, those that its eyes cannot see, and those behind
    /// its friends.
    pub lanes: u8,
    pub attackers: u8,
    pub hidden: u8,
    pub behind_friends: u8,
    pub radius: S,
    /// The main pointer, if the plan has angles.
    pub axis: Option<Axis<S>>,
    pub distance: [S; 2],
    pub health: [S; 2],
    /// The offset that angles from that are measured to, and how far they may differ from that.
    pub centre: [S; 3],
    pub spread_degrees: S,
}

#[derive(Clone, Copy)]
pub(super) struct PolicyBound<S> {
    /// The most that anything rates if it passes.
    pub rating: S,
    /// The masks of the lanes in which anything may pass, and everything does.
    pub may_pass: S,
    must_pass: S,
}

impl<S: Simd> PolicyBound<S> {
    #[inline(always)]
    fn condition(may_pass: S, must_pass: S) -> Self {
        Self { rating: S::of(1.0), may_pass, must_pass }
    }

    #[inline(always)]
    fn passing(rating: S) -> Self {
        Self { rating, may_pass: S::mask_if(true), must_pass: S::mask_if(true) }
    }

    #[inline(always)]
    fn unknown() -> Self {
        Self::condition(S::mask_if(true), S::mask_if(false))
    }
}

impl<'a, S: Simd> Inputs<'a, S> {
    #[inline(always)]
    pub fn bound_of_outermost(&self, term: &Term) -> PolicyBound<S> {
        if let Some(bound) = self.common_bound(&term.measure) {
            return PolicyBound { may_pass: bound.may_pass | S::mask_if(term.is_met_beyond_max()), ..bound };
        }
        let PolicyBound { rating, may_pass, must_pass } = self.for_wide().rare_bound(term, true);
        PolicyBound { rating: cast(rating), may_pass: cast(may_pass), must_pass: cast(must_pass) }
    }

    #[inline(always)]
    fn common_bound(&self, measure: &Measure) -> Option<PolicyBound<S>> {
        Some(match *measure {
            Measure::Distance { max: None, far } => {
                PolicyBound::passing(rating::ramp(self.distance[usize::from(far)], self.radius, far))
            }
            Measure::Distance { max: Some(max), far } => PolicyBound {
                rating: rating::ramp(self.distance[usize::from(far)], S::of(max), far),
                may_pass: self.distance[0].simd_le(S::of(max)),
                must_pass: self.distance[1].simd_le(S::of(max)),
            },
            Measure::Angle { pointer, curve } if pointer == self.plan.shortcuts.main_pointer => {
                let axis = self.axis.as_ref().expect("a plan with angles has an axis");
                angle(axis, (self.centre, self.spread_degrees), curve)
            }
            Measure::Health { high, below } => PolicyBound {
                rating: rating::health(self.health[usize::from(high)].at_most(S::of(below)), high),
                may_pass: self.health[0].simd_lt(S::of(below)),
                must_pass: self.health[1].simd_lt(S::of(below)),
            },
            Measure::Value { index, max, low } => {
                let best = self.group.values(self.scene.table, index)[usize::from(!low)];
                PolicyBound::passing(rating::ramp(S::load(&best), S::of(max), !low))
            }
            Measure::Custom { column: Some(column), .. } if self.scene.has_target_ratings => {
                let best = self.group.values(self.scene.table, column)[1];
                PolicyBound { rating: S::load(&best), ..PolicyBound::unknown() }
            }
            Measure::Sight { from_camera: false, .. } => {
                PolicyBound::condition(S::mask(!self.hidden), S::mask_if(false))
            }
            Measure::LineOfFire => PolicyBound::condition(S::mask(!self.behind_friends), S::mask_if(false)),
            Measure::LastAttacker => PolicyBound::condition(S::mask(self.attackers), S::mask(self.attackers)),
            // A target cache bounds its rating.
            Measure::Random { .. } => PolicyBound::passing(S::of(1.0)),
            Measure::Lead { speed } => {
                let (origin, Self { scene, group, .. }) = (self.seeker?.origin, *self);
                let is_outrun = S::outlined(
                    #[inline(always)]
                    || outrun::<S>(scene, group, origin, speed),
                );
                PolicyBound::condition(!is_outrun, S::mask_if(false))
            }
            _ => return None,
        })
    }

    #[inline(always)]
    fn for_wide(&self) -> Inputs<'a, f32x8> {
        let Self { scene, plan, seeker, group, lanes, attackers, hidden, behind_friends, .. } = *self;
        Inputs {
            scene,
            plan,
            seeker,
            group,
            lanes,
            attackers,
            hidden,
            behind_friends,
            radius: cast(self.radius),
            axis: self.axis.map(Axis::cast),
            distance: cast(self.distance),
            health: cast(self.health),
            centre: cast(self.centre),
            spread_degrees: cast(self.spread_degrees),
        }
    }
}

impl Inputs<'_, f32x8> {
    /// For a part of a condition. Its rating is 0 where it fails.
    fn bound_of_part(&self, part: &Term) -> PolicyBound<f32x8> {
        let PolicyBound { rating, may_pass, must_pass } =
            self.common_bound(&part.measure).unwrap_or_else(|| self.rare_bound(part, false));
        let optional = f32x8::mask_if(part.optional);
        PolicyBound {
            rating: rating & may_pass,
            may_pass: may_pass | optional,
            must_pass: must_pass | optional,
        }
    }

    #[inline(never)]
    fn rare_bound(&self, term: &Term, is_outermost: bool) -> PolicyBound<f32x8> {
        let (Scene { table, up, .. }, [any_names, all_names]) = (*self.scene, self.group.names());
        let has_any = |names: &NameMask| {
            PolicyBound::condition(!any_names.lacks(names.possible_bits), !all_names.lacks(names.bits))
        };
        let none = PolicyBound { rating: f32x8::ZERO, may_pass: f32x8::ZERO, must_pass: f32x8::ZERO };
        match (&term.measure, self.seeker) {
            (Measure::AnyName(names), _) => has_any(names),
            (Measure::AllNames(names), _) => PolicyBound::condition(
                (!any_names).lacks(names.possible_bits),
                (!all_names).lacks(names.bits) & f32x8::mask_if(!names.has_surplus()),
            ),
            (Measure::CategoryTable { table, otherwise }, _) => {
                let rated = |(names, rating): &(NameMask, f32)| {
                    let bound = has_any(names);
                    PolicyBound { rating: f32x8::of(*rating) & bound.may_pass, ..bound }
                };
                let listed = table.iter().map(rated).fold(none, either);
                let unlisted = PolicyBound::passing(f32x8::of(*otherwise) & !listed.must_pass);
                if *otherwise > 0.0 { either(listed, unlisted) } else { listed }
            }
            (Measure::All(parts), _) => {
                let (mut all, mut total) = (PolicyBound::passing(f32x8::ZERO), 0.0);
                for part in parts {
                    let bound = self.bound_of_part(part);
                    (all.rating, total) = (all.rating + bound.rating * part.weight, total + part.weight);
                    (all.may_pass, all.must_pass) =
                        (all.may_pass & bound.may_pass, all.must_pass & bound.must_pass);
                }
                PolicyBound {
                    rating: if total > 0.0 { all.rating / f32x8::of(total) } else { f32x8::ONE },
                    ..all
                }
            }
            (Measure::Any(parts), _) => parts.iter().map(|part| self.bound_of_part(part)).fold(none, either),
            (Measure::Not(part), _) => {
                let bound = self.bound_of_part(part);
                PolicyBound::condition(!bound.must_pass, !bound.may_pass)
            }
            (Measure::Angle { pointer, curve }, Some(seeker)) => match seeker.pointer(*pointer) {
                Some((from, axis)) => {
                    let boxes =
                        if pointer.is_own() { self.group.boxes() } else { self.group.aim_boxes(table, up) };
                    let offsets = boxes.offset_from(from).projected(axis.metric());
                    angle(&axis.splat(), offsets.as_balls(), *curve)
                }
                None => PolicyBound::passing(f32x8::ONE),
            },
            (Measure::StickPushed, Some(seeker)) => {
                let is_pushed = f32x8::mask_if(seeker.stick().is_some());
                PolicyBound::condition(is_pushed, is_pushed)
            }
            (Measure::Custom { name, .. }, Some(seeker)) if term.weight > 0.0 || !is_outermost => {
                let rating = match self.group {
                    Group::Targets(leaf, _) if is_outermost => {
                        custom_ratings(seeker, *name, leaf, self.lanes)
                    }
                    _ => self.scene.host.custom_bounds(*name, self.distance[0].to_array(), self.lanes).into(),
                };
                PolicyBound { rating, ..PolicyBound::unknown() }
            }
            _ => PolicyBound::unknown(),
        }
    }
}

/// For ratings that are 0 where they fail.
fn either(a: PolicyBound<f32x8>, b: PolicyBound<f32x8>) -> PolicyBound<f32x8> {
    PolicyBound {
        rating: a.rating.at_least(b.rating),
        may_pass: a.may_pass | b.may_pass,
        must_pass: a.must_pass | b.must_pass,
    }
}

#[inline(always)]
fn angle<S: Simd>(axis: &Axis<S>, (centre, spread_degrees): ([S; 3], S), curve: Curve) -> PolicyBound<S> {
    let bearing = axis.bearing(centre);
    match curve {
        Curve::Linear { max_degrees } => {
            let (degrees, widest) = (bearing.degrees(), S::of(widest_within(max_degrees)));
            PolicyBound {
                rating: rating::ramp(degrees - spread_degrees, S::of(max_degrees), false),
                may_pass: (degrees - spread_degrees).simd_le(widest),
                must_pass: (degrees + spread_degrees).simd_le(widest),
            }
        }
        // A cosine changes no faster than its angle in radians.
        Curve::Cosine => {
            let radians = spread_degrees * S::of(RADIANS_PER_DEGREE);
            PolicyBound::passing(rating::alignment(bearing.cosine().at_least(S::of(-1.0)) + radians))
        }
    }
}

/// The mask of the lanes that no shot of this speed can [meet](crate::space::intercept).
///
/// One at offset `o` with velocity `v` is met only if `|o x v| <= speed * |o|`, and unless it is slower, `o . v <= 0`.
#[inline(always)]
fn outrun<S: Simd>(&Scene { table, up, .. }: &Scene<'_>, group: Group<'_>, origin: Vec3, speed: f32) -> S {
    let (zero, most) = (S::of(0.0), S::of(speed * 1.001));
    let mut velocities = Boxes { min: [zero; 3], max: [zero; 3] };
    for (axis, column) in VELOCITY.enumerate() {
        [velocities.min[axis], velocities.max[axis]] = cast(group.values(table, column));
    }
    let (slowest, fastest) = (velocities.gaps(), velocities.reaches());
    let is_faster = dot(slowest, slowest).simd_gt(most * most);
    if is_faster.bits() == 0 {
        return is_faster;
    }
    let offsets = group.aim_boxes::<S>(table, up).offset_from(origin);
    let ([offset, half], [velocity, spread]) =
        (offsets.centres_and_halves(), velocities.centres_and_halves());
    let (far_squared, mut least_across) = (dot(offsets.reaches(), offsets.reaches()), [zero; 3]);
    let size = [velocity[0].magnitude(), velocity[1].magnitude(), velocity[2].magnitude()];
    for (a, b) in [(1, 2), (2, 0), (0, 1)] {
        let middle = (offset[a] * velocity[b] - offset[b] * velocity[a]).magnitude();
        least_across[a] = (middle - half[a] * size[b] - half[b] * size[a]).at_least(zero);
    }
    // What the other velocities of the box, and rounding, can change in a product with the middle one, for each step.
    let fast = fastest[0] + fastest[1] + fastest[2];
    let slack = length(spread) * S::of(1.001) + fast * S::of(1e-5);
    let passes_by = dot(least_across, least_across).simd_gt(far_squared * (most + slack) * (most + slack));
    let receding = (dot(offset, velocity) - dot(half, size)).at_least(zero);
    let recedes = (receding * receding).simd_gt(far_squared * slack * slack);
    // Beyond these scales the squares overflow or vanish.
    let is_sound = far_squared.at_most(fast * fast).simd_gt(S::of(1e-12))
        & (far_squared + fast * fast).simd_lt(S::of(1e18));
    is_faster & is_sound & (passes_by | recedes)
}

/// Asks the game about the lanes that are candidates, and no others.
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
