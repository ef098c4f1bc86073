//! What each policy makes of one candidate.

use glam::Vec3;

use super::rating;
use super::{Candidate, Seeker, SplashQuery};
use crate::base::Name;
use crate::rules::{Curve, Measure, Pointer, SplashRule, Teams, Term, Veto};
use crate::space::intercept::intercept;
use crate::space::{Axis, Real, SightEnd, widest_within};

/// A top-level term's rating, or `None` if the candidate fails it. A costly veto is left for [`fails_costly`], so that
/// it need only be asked of the best.
#[inline(always)]
pub(crate) fn rate(seeker: &Seeker<'_>, term: &Term, candidate: &Candidate<'_>) -> Option<f32> {
    if !term.costly {
        return measure(seeker, &term.measure, candidate).or_else(|| term.is_met_beyond_max().then_some(1.0));
    }
    match term.measure {
        _ if term.weight == 0.0 => Some(1.0),
        _ if term.veto == Veto::Never => measure_rare(seeker, &term.measure, candidate),
        Measure::Sight { .. } | Measure::LineOfFire => Some(1.0),
        Measure::Custom { name, column } => Some(custom_rating(seeker, name, column, candidate)),
        _ => measure_rare(seeker, &term.measure, candidate).or(Some(0.0)),
    }
}

#[inline(always)]
pub(super) fn fails_costly(seeker: &Seeker<'_>, term: &Term, candidate: &Candidate<'_>) -> bool {
    match term.measure {
        Measure::Sight { from_camera, channel } => !sees(seeker, candidate, from_camera, channel),
        Measure::Custom { name, .. } => custom_veto(seeker, name, candidate),
        _ => measure_rare(seeker, &term.measure, candidate).is_none(),
    }
}

/// The rating from 0 to 1, or `None` if the candidate fails.
#[inline(always)]
pub(crate) fn measure(seeker: &Seeker<'_>, measure: &Measure, candidate: &Candidate<'_>) -> Option<f32> {
    match *measure {
        Measure::Distance { max, far } => {
            // Without a `max` of its own the range rule is the only limit, and that knows the keep radius.
            let within = max.is_none_or(|max| candidate.distance <= max);
            within.then_some(rating::ramp(candidate.distance, max.unwrap_or(seeker.band.max), far))
        }
        Measure::Angle { pointer, curve } if pointer.is_own() => {
            angle(Axis::new(seeker.direction(pointer), seeker.plan.metric.flat), candidate.offset, curve)
        }
        Measure::Health { high, below } => {
            let fraction = candidate.unit.row.health;
            (fraction < below).then_some(rating::health(fraction, high))
        }
        _ => measure_rare(seeker, measure, candidate),
    }
}

#[inline(never)]
fn measure_rare(seeker: &Seeker<'_>, rule: &Measure, candidate: &Candidate<'_>) -> Option<f32> {
    let unit = candidate.unit;
    let condition = |passes: bool| passes.then_some(1.0);
    let part = |part: &Term| measure_rare(seeker, &part.measure, candidate).or(part.optional.then_some(0.0));
    match rule {
        Measure::Distance { .. }
        | Measure::Health { .. }
        | Measure::Angle { pointer: Pointer::Facing | Pointer::Turret, .. } => {
            measure(seeker, rule, candidate)
        }
        Measure::Angle { pointer, curve } => {
            let Some((from, axis)) = seeker.pointer(*pointer) else { return Some(1.0) };
            angle(axis, candidate.aim_point() - from, *curve)
        }
        Measure::Value { index, max, low } => Some(rating::ramp(unit.value(*index), *max, !low)),
        Measure::Random { seed } => Some(seeker.stream().rating(*seed, unit.key())),
        Measure::Sight { from_camera, channel } => condition(sees(seeker, candidate, *from_camera, *channel)),
        Measure::LineOfFire => {
            let shot = [seeker.eyes(), candidate.aim_point()];
            condition(!seeker.has_friend_across(candidate.row, shot, seeker.plan.metric.flat))
        }
        Measure::CategoryTable { table, otherwise } => {
            let matches = table.iter().filter(|(name, _)| unit.has_any(name));
            let best = matches.map(|(_, rating)| *rating).reduce(f32::at_least);
            best.or((*otherwise > 0.0).then_some(*otherwise))
        }
        Measure::LastAttacker => condition(candidate.row == seeker.attacker),
        Measure::Splash(rule) => splash(seeker, rule, candidate),
        Measure::Lead { speed } => {
            condition(intercept(seeker.origin, *speed, candidate.aim_point(), unit.velocity()).is_some())
        }
        Measure::StickPushed => condition(seeker.stick().is_some()),
        Measure::ScreenBox { center, half_size } => {
            let off_center =
                ((seeker.camera().to_screen(candidate.aim_point())? - *center) / *half_size).abs();
            (off_center.x <= 1.0 && off_center.y <= 1.0).then(|| 1.0 - off_center.x.at_least(off_center.y))
        }
        Measure::AnyName(names) => condition(unit.has_any(names)),
        Measure::AllNames(names) => condition(unit.has_all(names)),
        Measure::All(parts) => {
            let add =
                |(sum, total), term: &Term| Some((sum + term.weight * part(term)?, total + term.weight));
            let (sum, total) = parts.iter().try_fold((0.0, 0.0), add)?;
            Some(if total > 0.0 { sum / total } else { 1.0 })
        }
        Measure::Any(parts) => parts.iter().filter_map(part).reduce(f32::at_least),
        Measure::Not(inner) => condition(part(inner).is_none()),
        Measure::Custom { name, column } => {
            (!custom_veto(seeker, *name, candidate)).then(|| custom_rating(seeker, *name, *column, candidate))
        }
    }
}

#[inline(never)]
pub(crate) fn sees(seeker: &Seeker<'_>, candidate: &Candidate<'_>, from_camera: bool, channel: u32) -> bool {
    let point = if from_camera { seeker.camera().ray_origin(candidate.aim_point()) } else { seeker.eyes() };
    let from = SightEnd { point, centre: seeker.position(), body: seeker.body };
    let target = candidate.unit;
    let to = SightEnd { point: candidate.aim_point(), centre: target.row.position, body: target.body() };
    !seeker.is_blocked(candidate.row, &from, &to, channel)
}

#[inline(always)]
fn angle(axis: Axis, offset: Vec3, curve: Curve) -> Option<f32> {
    let bearing = axis.bearing(offset.to_array());
    match curve {
        Curve::Linear { max_degrees } => {
            let degrees = bearing.degrees();
            (degrees <= widest_within(max_degrees)).then_some(rating::ramp(degrees, max_degrees, false))
        }
        Curve::Cosine => Some(rating::alignment(bearing.cosine())),
    }
}

fn splash(seeker: &Seeker<'_>, rule: &SplashRule, candidate: &Candidate<'_>) -> Option<f32> {
    let Seeker { scene, plan, side, viewer, .. } = *seeker;
    let [enemies, friends] = [plan.teams, Teams::Friends].map(|teams| scene.diplomacy.wanted(side, teams));
    let query = SplashQuery { plan, side, viewer, enemies, friends, radius: rule.radius };
    let [enemies, friends] = scene.splash.count(&query, candidate.row);
    let net = enemies as f32 - rule.friend_penalty * friends as f32;
    (net > 0.0).then(|| rating::ramp(net, rule.max, true))
}

fn custom_rating(seeker: &Seeker<'_>, name: Name, column: Option<usize>, candidate: &Candidate<'_>) -> f32 {
    if let Some(column) = column.filter(|_| seeker.scene.has_target_ratings) {
        return candidate.unit.value(column);
    }
    seeker.scene.host.custom_rating(name, seeker.asker(), candidate.row, candidate.distance).unit_clamped()
}

fn custom_veto(seeker: &Seeker<'_>, name: Name, candidate: &Candidate<'_>) -> bool {
    seeker.scene.host.custom_veto(name, seeker.asker(), candidate.row, candidate.distance)
}
