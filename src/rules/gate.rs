//! The targeting policies of an ability, compiled. Validation and selection both judge by these.

use glam::Vec3;

use super::{Diplomacy, Side, Teams};
use crate::base::{Name, NameSet, impl_hash, keywords, named_id};
use crate::space::{
    Aims, Axis, Band, HeightLimit, Metric, Miss, SightEnd, Solid, Up, reach_at, widest_within,
};

named_id! {
    /// Names an ability.
    AbilityId
}

keywords! {
    /// Which of an entity's two positions a range is measured from.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Positions as "position source" {
        /// Its transform.
        Transform = "transform",
        /// Its [`ActorPosition`](crate::ActorPosition).
        Actor = "actor",
        /// Its transform, or its actor if that is missing or not finite.
        #[default]
        TransformOrActor = "transform_or_actor",
    }
}

keywords! {
    /// Why an ability's policy rejected a target.
    #[non_exhaustive]
    pub enum Reason as "reason" {
        /// The target is too near.
        BelowMinimumRange = "below_minimum_range",
        /// The target is too far.
        BeyondMaximumRange = "beyond_maximum_range",
        /// The source has no finite position.
        MissingSourcePosition = "missing_source_position",
        /// The target has no finite position.
        MissingTargetPosition = "missing_target_position",
        /// The target's team is not wanted.
        WrongRelation = "wrong_relation",
        /// The target cannot be seen.
        SightBlocked = "sight_blocked",
        /// The target is too far to the side.
        OutsideCone = "outside_cone",
        /// One of the game's own policies said no.
        Custom = "custom",
        /// The target is too steeply above or below.
        OutsidePitch = "outside_pitch",
        /// The target is too far above or below.
        HeightDifference = "height_difference",
        /// A friend is in the way.
        FriendInTheWay = "friend_in_the_way",
        /// The turret does not point at the target.
        NotAimed = "not_aimed",
    }
}

impl Reason {
    pub(crate) fn outside(limit: HeightLimit) -> Self {
        match limit {
            HeightLimit::Pitch(_) => Self::OutsidePitch,
            HeightLimit::Difference(_) => Self::HeightDifference,
        }
    }
}

/// The answer of one of the game's own ability policies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Go on to the next policy.
    Allow,
    /// Reject the target.
    Deny,
    /// Reject the target, with a reason of the game's own.
    DenyBecause(&'static str),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct RangeOverride {
    pub min: Option<f32>,
    pub max: Option<f32>,
}

impl_hash!(RangeOverride { floats: min, max });

impl RangeOverride {
    #[inline]
    pub fn apply(self, band: Band) -> Band {
        Band { min: self.min.unwrap_or(band.min), max: self.max.unwrap_or(band.max) }
    }
}

/// What a gate may ask of a source or a target. Most gates ask little, so the answers can be found on demand.
pub(crate) trait Participant {
    fn position(&self) -> Option<Vec3>;
    fn actor(&self) -> Option<Vec3>;
    fn facing(&self) -> Vec3;
    fn eye_offset(&self) -> Vec3;
    fn test_aims(&self, test: impl FnMut(Aims<'_>) -> bool) -> bool;
    fn body(&self) -> Solid;
    fn side(&self) -> Side;
    fn ranges(&self) -> RangeOverride;

    fn heading(&self) -> Vec3 {
        self.facing()
    }

    #[inline(always)]
    fn place(&self, positions: Positions) -> Option<Vec3> {
        let transform = self.position().filter(|at| positions != Positions::Actor && is_finite(*at));
        if transform.is_some() || positions == Positions::Transform {
            return transform;
        }
        self.actor().filter(|at| is_finite(*at))
    }
}

/// As [`Vec3::is_finite`], in a third of the instructions: zero times anything else is NaN.
#[inline(always)]
fn is_finite(point: Vec3) -> bool {
    (point * 0.0).element_sum() == 0.0
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Party<'a> {
    pub position: Option<Vec3>,
    pub actor: Option<Vec3>,
    pub facing: Vec3,
    pub heading: Option<Vec3>,
    pub eye_offset: Vec3,
    pub aims: Aims<'a>,
    pub body: Solid,
    pub side: Side,
    pub ranges: RangeOverride,
}

impl Party<'_> {
    pub fn at(position: Vec3) -> Self {
        Self {
            position: Some(position),
            actor: None,
            facing: Vec3::X,
            heading: None,
            eye_offset: Vec3::ZERO,
            aims: Aims::default(),
            body: Solid::POINT,
            side: Side::TEAMLESS,
            ranges: RangeOverride::default(),
        }
    }

    /// Its centre, if gates look from this `eye`.
    #[inline]
    pub fn centre_with_eye(&self, eye: Vec3) -> Option<Vec3> {
        self.place(Positions::TransformOrActor).filter(|centre| *centre + self.eye_offset == eye)
    }

    /// Without the aim points, which no gate asks of a source.
    pub fn source(participant: &impl Participant) -> Self {
        Self {
            position: participant.position(),
            actor: participant.actor(),
            facing: participant.facing(),
            heading: None,
            eye_offset: participant.eye_offset(),
            aims: Aims::default(),
            body: participant.body(),
            side: participant.side(),
            ranges: participant.ranges(),
        }
    }
}

impl Participant for Party<'_> {
    #[inline]
    fn position(&self) -> Option<Vec3> {
        self.position
    }

    #[inline]
    fn actor(&self) -> Option<Vec3> {
        self.actor
    }

    #[inline]
    fn facing(&self) -> Vec3 {
        self.facing
    }

    #[inline]
    fn heading(&self) -> Vec3 {
        self.heading.unwrap_or(self.facing)
    }

    #[inline]
    fn eye_offset(&self) -> Vec3 {
        self.eye_offset
    }

    #[inline]
    fn test_aims(&self, mut test: impl FnMut(Aims<'_>) -> bool) -> bool {
        test(self.aims)
    }

    #[inline]
    fn body(&self) -> Solid {
        self.body
    }

    #[inline]
    fn side(&self) -> Side {
        self.side
    }

    #[inline]
    fn ranges(&self) -> RangeOverride {
        self.ranges
    }
}

pub(crate) trait GateHost {
    fn is_blocked(&self, from: &SightEnd, to: &SightEnd, channel: u32) -> bool;
    fn has_friend_across(&self, shot: [Vec3; 2], flat: Option<Up>) -> bool;
    fn custom(&self, name: Name) -> Verdict;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Gate {
    Range { band: Band, metric: Metric, positions: Positions, range_per_height: f32, up: Up },
    Relation(Teams),
    Sight { channel: u32 },
    Cone { max_degrees: f32, flat: Option<Up> },
    Height(HeightLimit, Up),
    LineOfFire { flat: Option<Up> },
    Aim { tolerance: f32, up: Up },
    Custom(Name),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Refusal {
    pub reason: Reason,
    pub game_reason: Option<&'static str>,
    pub distance: Option<f32>,
}

impl From<Reason> for Refusal {
    fn from(reason: Reason) -> Self {
        Self { reason, game_reason: None, distance: None }
    }
}

impl Gate {
    /// Selection asks these of its best candidates only, and not between scans.
    pub fn is_costly(&self) -> bool {
        matches!(self, Self::Sight { .. } | Self::LineOfFire { .. } | Self::Custom(_))
    }

    /// Such a gate keeps a slot from firing, but not from picking, or its turret would never turn.
    pub fn aim_tolerance(&self) -> Option<f32> {
        if let Self::Aim { tolerance, .. } = *self { Some(tolerance) } else { None }
    }

    #[inline(always)]
    pub fn check(
        &self,
        source: &impl Participant,
        target: &impl Participant,
        diplomacy: &Diplomacy,
        host: &impl GateHost,
    ) -> Result<(), Refusal> {
        let require = |passes: bool, reason: Reason| if passes { Ok(()) } else { Err(reason.into()) };
        match *self {
            Self::Range { band, metric, positions, range_per_height, up } => {
                let (from, to) = places(source, target, positions)?;
                let distance = if metric.edge_to_edge {
                    metric.distance(to - from, &source.body(), &target.body())
                } else {
                    metric.distance(to - from, &Solid::POINT, &Solid::POINT)
                };
                let mut band = source.ranges().apply(band);
                if range_per_height > 0.0 {
                    band.max = reach_at(band.max, range_per_height, up.height(to - from));
                }
                band.check(distance).map_err(|miss| Refusal {
                    distance: Some(distance),
                    ..Refusal::from(match miss {
                        Miss::TooNear => Reason::BelowMinimumRange,
                        Miss::TooFar => Reason::BeyondMaximumRange,
                    })
                })
            }
            Self::Relation(teams) => {
                require(diplomacy.wanted(source.side(), teams).contains(target.side()), Reason::WrongRelation)
            }
            Self::Sight { channel } => require(
                has_clear_ray(source, target, |eye, aim| host.is_blocked(eye, aim, channel))?,
                Reason::SightBlocked,
            ),
            Self::LineOfFire { flat } => {
                let is_blocked =
                    |eye: &SightEnd, aim: &SightEnd| host.has_friend_across([eye.point, aim.point], flat);
                require(has_clear_ray(source, target, is_blocked)?, Reason::FriendInTheWay)
            }
            Self::Height(limit, up) => {
                let (from, to) = places(source, target, Positions::TransformOrActor)?;
                require(limit.admits(up, to - from), Reason::outside(limit))
            }
            Self::Aim { tolerance, up } => {
                require(is_aimed(source, target, tolerance, up)?, Reason::NotAimed)
            }
            Self::Cone { max_degrees, flat } => {
                let (from, to) = places(source, target, Positions::TransformOrActor)?;
                let facing = source.facing();
                let degrees = Axis::new(facing, flat).degrees_to(to - from);
                require(facing.is_finite() && degrees <= widest_within(max_degrees), Reason::OutsideCone)
            }
            Self::Custom(name) => match host.custom(name) {
                Verdict::Allow => Ok(()),
                Verdict::Deny => Err(Reason::Custom.into()),
                Verdict::DenyBecause(why) => Err(Refusal { game_reason: Some(why), ..Reason::Custom.into() }),
            },
        }
    }
}

#[inline(always)]
fn places(
    source: &impl Participant,
    target: &impl Participant,
    positions: Positions,
) -> Result<(Vec3, Vec3), Reason> {
    let from = source.place(positions).ok_or(Reason::MissingSourcePosition)?;
    Ok((from, target.place(positions).ok_or(Reason::MissingTargetPosition)?))
}

/// From the source's eyes to any of the target's aim points.
#[inline(always)]
fn has_clear_ray(
    source: &impl Participant,
    target: &impl Participant,
    is_blocked: impl Fn(&SightEnd, &SightEnd) -> bool,
) -> Result<bool, Reason> {
    let (from, to) = places(source, target, Positions::TransformOrActor)?;
    let eye = SightEnd { point: from + source.eye_offset(), centre: from, body: source.body() };
    let body = target.body();
    Ok(target.test_aims(|aims| {
        let aim = |index| SightEnd { point: aims.point(index, to), centre: to, body };
        (0..aims.len()).any(|index| !is_blocked(&eye, &aim(index)))
    }))
}

/// Whether the source's turret points, on the ground plane, at the target's centre or at any of its aim points.
#[inline(always)]
pub(crate) fn is_aimed(
    source: &impl Participant,
    target: &impl Participant,
    tolerance: f32,
    up: Up,
) -> Result<bool, Reason> {
    let ((from, to), heading) = (places(source, target, Positions::TransformOrActor)?, source.heading());
    let points_at =
        |point: Vec3| Axis::new(heading, Some(up)).degrees_to(point - from) <= widest_within(tolerance);
    let points_at_any = |aims: Aims<'_>| {
        (0..aims.len()).map(|index| aims.point(index, to)).any(|point| point != to && points_at(point))
    };
    Ok(heading.is_finite() && (points_at(to) || target.test_aims(points_at_any)))
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TagRule {
    pub required: NameSet,
    pub forbidden: NameSet,
}

impl TagRule {
    #[inline]
    pub fn admits(&self, tags: &NameSet) -> bool {
        self.required.as_slice().iter().all(|tag| tags.contains(*tag)) && !self.forbidden.meets(tags)
    }
}

/// All that an ability asks of its target, for the profiles that name it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TargetRules {
    /// Each with its authored id, in authored order.
    pub gates: Vec<(String, Gate)>,
    pub tags: TagRule,
}
