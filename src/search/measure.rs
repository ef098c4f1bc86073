//! What each policy makes of one candidate.

use glam::Vec3;

use super::rating;
use super::seeker::Seeker;
use super::table::Unit;
use crate::base::name::Name;
use crate::rules::term::{Curve, Measure, Pointer, Term, Veto};
use crate::space::angle::{Axis, widest_within};
use crate::space::intercept::intercept;
use crate::space::range::Body;
use crate::space::real::Real;
use crate::space::sight_end::SightEnd;

/// A target as one seeker finds it.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub row: u32,
    pub unit: Unit<'a>,
    /// From the seeker's origin to its position.
    pub offset: Vec3,
    pub distance: f32,
    /// Which of its aim points is being judged.
    pub aim: u8,
}

impl Candidate<'_> {
    #[inline]
    pub fn aim_point(&self) -> Vec3 {
        self.unit.details.aims.as_aims().point(self.aim.into(), self.unit.row.position)
    }
}

#[inline(always)]
fn within_cone(degrees: f32, max_degrees: f32) -> Option<f32> {
    (degrees <= widest_within(max_degrees)).then(|| rating::ramp(degrees, max_degrees, false))
}

impl<'a> Seeker<'a> {
    #[inline(always)]
    pub fn candidate(&self, row: u32) -> Candidate<'a> {
        let unit = self.scene.crowd.table.unit(row);
        let offset = unit.row.position - self.origin;
        let metric = self.plan.metric;
        let bodies = if metric.edge_to_edge { [self.unit.body(), unit.body()] } else { [Body::POINT; 2] };
        Candidate { row, unit, offset, distance: metric.distance(offset, &bodies[0], &bodies[1]), aim: 0 }
    }

    /// A top-level term's rating, or `None` if the candidate fails it. A costly veto is left for
    /// [`fails_costly`](Self::fails_costly), so that it need only be asked of the best.
    #[inline(always)]
    pub fn rate(&self, term: &Term, candidate: &Candidate<'_>) -> Option<f32> {
        if !term.costly {
            // Beyond its `max`, a preference for the far is simply met in full.
            let is_met = || {
                matches!(term.measure, Measure::Distance { far: true, .. })
                    && term.veto == Veto::Never
                    && !term.optional
            };
            return self.measure(&term.measure, candidate).or_else(|| is_met().then_some(1.0));
        }
        match term.measure {
            _ if term.weight == 0.0 => Some(1.0),
            _ if term.veto == Veto::Never => self.measure(&term.measure, candidate),
            Measure::Sight { .. } => Some(1.0),
            Measure::Custom(name) => Some(self.custom_rating(name, candidate)),
            _ => self.measure(&term.measure, candidate).or(Some(0.0)),
        }
    }

    pub fn fails_costly(&self, term: &Term, candidate: &Candidate<'_>) -> bool {
        match term.measure {
            Measure::Custom(name) => self.custom_veto(name, candidate),
            _ => self.measure(&term.measure, candidate).is_none(),
        }
    }

    /// The rating from 0 to 1, or `None` if the candidate fails.
    #[inline(always)]
    pub fn measure(&self, measure: &Measure, candidate: &Candidate<'_>) -> Option<f32> {
        match *measure {
            Measure::Distance { max, far } => {
                // Without a `max` of its own the range rule is the only limit, and that knows the keep radius.
                let within = max.is_none_or(|max| candidate.distance <= max);
                let rating = rating::ramp(candidate.distance, max.unwrap_or(self.band.max), far);
                within.then_some(rating)
            }
            Measure::Angle { pointer: Pointer::Facing, curve } => {
                angle(Axis::new(self.facing, self.plan.metric.flat), candidate.offset, curve)
            }
            Measure::Health { high, below } => {
                let fraction = candidate.unit.row.health_fraction;
                (fraction < below).then(|| rating::health(fraction, high))
            }
            _ => self.measure_rare(measure, candidate),
        }
    }

    fn measure_rare(&self, measure: &Measure, candidate: &Candidate<'_>) -> Option<f32> {
        let details = candidate.unit.details;
        let condition = |passes: bool| passes.then_some(1.0);
        let part = |part: &Term| self.measure(&part.measure, candidate).or(part.optional.then_some(0.0));
        match measure {
            Measure::Distance { .. } | Measure::Health { .. } => self.measure(measure, candidate),
            Measure::Angle { pointer, curve } => {
                let Some((from, axis)) = self.pointer(*pointer) else { return Some(1.0) };
                angle(axis, candidate.aim_point() - from, *curve)
            }
            Measure::Value { index, max, low } => Some(rating::ramp(details.values[*index], *max, !low)),
            Measure::Sight { from_camera, channel } => {
                condition(self.sees(candidate, *from_camera, *channel))
            }
            Measure::CategoryTable { table, otherwise } => {
                let matches = table.iter().filter(|(name, _)| details.categories.contains(*name));
                let best = matches.map(|(_, rating)| *rating).reduce(f32::at_least);
                best.or((*otherwise > 0.0).then_some(*otherwise))
            }
            Measure::LastAttacker => condition(candidate.row == self.attacker),
            Measure::Splash(rule) => self.splash(rule, candidate),
            Measure::Lead { speed } => {
                condition(intercept(self.origin, *speed, candidate.aim_point(), details.velocity).is_some())
            }
            Measure::StickPushed => condition(self.stick().is_some()),
            Measure::ScreenBox { center, half_size } => {
                let off_center =
                    ((self.camera().to_screen(candidate.aim_point())? - *center) / *half_size).abs();
                (off_center.x <= 1.0 && off_center.y <= 1.0)
                    .then(|| 1.0 - off_center.x.at_least(off_center.y))
            }
            Measure::Category(names) => condition(names.meets(&details.categories)),
            Measure::AllTags(names) => {
                condition(names.as_slice().iter().all(|tag| details.tags.contains(*tag)))
            }
            Measure::AnyTag(names) => condition(names.meets(&details.tags)),
            Measure::All(parts) => {
                let add =
                    |(sum, total), term: &Term| Some((sum + term.weight * part(term)?, total + term.weight));
                let (sum, total) = parts.iter().try_fold((0.0, 0.0), add)?;
                Some(if total > 0.0 { sum / total } else { 1.0 })
            }
            Measure::Any(parts) => parts.iter().filter_map(part).reduce(f32::at_least),
            Measure::Not(inner) => condition(part(inner).is_none()),
            Measure::Custom(name) => {
                (!self.custom_veto(*name, candidate)).then(|| self.custom_rating(*name, candidate))
            }
        }
    }

    /// Where an angle is measured from and along, or `None` for a stick that rests.
    pub fn pointer(&self, pointer: Pointer) -> Option<(Vec3, Axis)> {
        let along = |from, direction| Some((from, Axis::new(direction, self.plan.metric.flat)));
        match pointer {
            Pointer::Facing => along(self.origin, self.facing),
            Pointer::Camera => along(self.camera().position, self.camera().forward),
            Pointer::CameraDirection => along(self.origin, self.camera().forward),
            Pointer::Stick => self.stick().map(|stick| (self.origin, Axis::new(stick, Some(self.scene.up)))),
            Pointer::StickOrCamera => self.pointer(Pointer::Stick).or_else(|| self.pointer(Pointer::Camera)),
        }
    }

    pub fn sees(&self, candidate: &Candidate<'_>, from_camera: bool, channel: u32) -> bool {
        let point = if from_camera { self.camera().position } else { self.eyes() };
        let from = SightEnd { point, centre: self.unit.row.position, body: self.unit.body() };
        let target = candidate.unit;
        let to = SightEnd { point: candidate.aim_point(), centre: target.row.position, body: target.body() };
        self.meter.count_sight_test();
        !self.scene.host.is_blocked(self.asker(), candidate.row, &from, &to, channel)
    }

    fn custom_rating(&self, name: Name, candidate: &Candidate<'_>) -> f32 {
        self.scene.host.custom_rating(name, self.asker(), candidate.row, candidate.distance).unit_clamped()
    }

    fn custom_veto(&self, name: Name, candidate: &Candidate<'_>) -> bool {
        self.scene.host.custom_veto(name, self.asker(), candidate.row, candidate.distance)
    }
}

#[inline(always)]
fn angle(axis: Axis, offset: Vec3, curve: Curve) -> Option<f32> {
    let bearing = axis.bearing(offset.to_array());
    match curve {
        Curve::Linear { max_degrees } => within_cone(bearing.degrees(), max_degrees),
        Curve::Cosine => Some(rating::alignment(bearing.cosine())),
    }
}
