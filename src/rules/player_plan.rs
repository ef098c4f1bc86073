//! A profile's lock, flick, engagement and report settings, checked and with their defaults filled in.

use glam::Vec2;

use super::controls::{Engagement, Flick, LockOn};
use super::policy::{Kind, Policy, Vantage};
use super::term::{MAX_WEIGHT, compile_terms};
use super::{DEAD_ZONE, Known, Plan, Profile};
use crate::base::{Checker, Error, Span};

#[derive(Clone, Debug)]
pub(crate) struct PlayerPlan {
    pub lock: LockRule,
    pub flick: FlickRule,
    pub engagement: Option<EngagementRule>,
    /// Infinite if it is off.
    pub report_range: f32,
    /// What a press locks by, unless that is the soft target.
    pub pressing: Option<Plan>,
    /// What a flick's candidates must pass. Only the flick's own policies have weight in it.
    pub switching: Plan,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LockRule {
    pub enabled: bool,
    /// Infinite if it is off.
    pub break_distance: f32,
    pub break_sight: Option<Sight>,
    pub grace: Span,
    pub shared: bool,
    pub pass_on_death: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sight {
    pub from_camera: bool,
    pub channel: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FlickRule {
    pub enabled: bool,
    pub activation: f32,
    pub rearm: f32,
    pub cooldown: Span,
    pub cone_half_degrees: f32,
    pub max_degrees: f32,
    pub direction_weight: f32,
    pub proximity_weight: f32,
    /// 1 for each axis, or -1 if it is inverted.
    pub signs: Vec2,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct EngagementRule {
    pub radius: f32,
    pub exit_radius: f32,
    pub linger: Span,
    pub neutrals: bool,
}

impl PlayerPlan {
    /// Fails with its own mistakes and those that `checker` already holds.
    pub fn compile(profile: &Profile, known: Known<'_>, checker: &mut Checker) -> Result<Self, Error> {
        let (lock, flick) = (&profile.lock, &profile.flick);
        let locking = if lock.policies().is_empty() { profile.policies() } else { lock.policies() };
        let report_range = limit(checker, "report_range", profile.report_range.unwrap_or(30.0));
        let lock_rule = checker.inside("lock", |checker| {
            compile_terms(lock.policies(), known.custom_policies, checker);
            LockRule::compile(lock, profile, checker)
        });
        let flick_rule = checker.inside("flick", |checker| {
            compile_terms(flick.policies(), known.custom_policies, checker);
            FlickRule::compile(flick, checker)
        });
        let engagement =
            checker.inside("engagement", |checker| EngagementRule::compile(&profile.engagement, checker));

        // The derived profiles repeat parts of the authored one, and would repeat its mistakes under wrong keys.
        let mut repeats = Checker::default();
        let mut derive = |policies: Vec<Policy>, drop_zero_score| {
            let range_per_height =
                if profile.weapon_range.is_some() { 0.0 } else { profile.range_per_height };
            let unarmed = Profile {
                weapon_range: None,
                range_per_height,
                ability: None,
                claims: None,
                ..profile.clone()
            };
            Plan::compile(&Profile { policies, drop_zero_score, ..unarmed }, known, &mut repeats)
        };
        let pressing =
            (!lock.policies().is_empty()).then(|| derive(locking.to_vec(), profile.drop_zero_score));
        let inherited = locking.iter().filter(|policy| policy.vetoes() && !policy.follows_aim());
        let inherited = inherited.map(|policy| Policy { weight: Some(0.0), ..policy.clone() });
        let policies: Vec<_> = flick.policies().iter().cloned().chain(inherited).collect();
        let (count, switching) = (policies.len(), derive(policies, false));
        if switching.terms.len() < count && !flick.policies().is_empty() {
            checker.inside("flick", |checker| {
                checker.report("policies", "with the vetoes of locking they are too many; remove some");
            });
        }
        std::mem::take(checker).finish()?;
        Ok(Self { lock: lock_rule, flick: flick_rule, engagement, report_range, pressing, switching })
    }
}

impl LockRule {
    fn compile(lock: &LockOn, profile: &Profile, checker: &mut Checker) -> Self {
        let mut policies = lock.policies().iter().chain(profile.policies());
        let sight = policies.find(|policy| policy.kind == Kind::LineOfSight);
        Self {
            enabled: lock.enabled.unwrap_or(true),
            break_distance: limit(checker, "break_distance", lock.break_distance.unwrap_or(0.0)),
            break_sight: (lock.break_on_sight == Some(true)).then(|| Sight {
                from_camera: sight.is_some_and(|sight| sight.from == Some(Vantage::Camera)),
                channel: sight.and_then(|sight| sight.channel).unwrap_or(0),
            }),
            grace: checker.span("grace_seconds", lock.grace_seconds.unwrap_or(1.0)),
            shared: lock.shared == Some(true),
            pass_on_death: lock.pass_on_death == Some(true),
        }
    }
}

impl FlickRule {
    fn compile(flick: &Flick, checker: &mut Checker) -> Self {
        let cooldown = checker.span("cooldown_seconds", flick.cooldown_seconds.unwrap_or(0.25));
        let mut between = |key, given: Option<f32>, default, [low, high]: [f32; 2]| {
            let value = given.unwrap_or(default);
            checker.between(key, value, low, high);
            value
        };
        let (angles, weights) = ([0.1, 180.0], [0.0, MAX_WEIGHT]);
        let sign = |inverted| if inverted == Some(true) { -1.0 } else { 1.0 };
        let rule = Self {
            enabled: flick.enabled.unwrap_or(true),
            activation: between("activation", flick.activation, 0.6, [DEAD_ZONE, 1.0]),
            rearm: between("rearm", flick.rearm, 0.3, [0.0, 1.0]),
            cooldown,
            cone_half_degrees: between("cone_half_degrees", flick.cone_half_degrees, 60.0, angles),
            max_degrees: between("max_degrees", flick.max_degrees, 90.0, angles),
            direction_weight: between("direction_weight", flick.direction_weight, 0.35, weights),
            proximity_weight: between("proximity_weight", flick.proximity_weight, 0.65, weights),
            signs: Vec2::new(sign(flick.invert_x), sign(flick.invert_y)),
        };
        let Self { rearm, activation, .. } = rule;
        if activation >= DEAD_ZONE && (activation..=1.0).contains(&rearm) {
            checker.refuse("rearm", rearm, format_args!("less than `activation`, {activation}"));
        }
        rule
    }
}

impl EngagementRule {
    fn compile(engagement: &Engagement, checker: &mut Checker) -> Option<Self> {
        let enabled = engagement.enabled.unwrap_or(*engagement != Engagement::new());
        if enabled && engagement.radius.is_none() {
            checker.report("radius", "engagement needs it; add it");
        }
        let radius = engagement.radius.unwrap_or(0.0);
        checker.non_negative("radius", radius);
        engagement.exit_radius.inspect(|exit| checker.non_negative("exit_radius", *exit));
        let linger = checker.span("linger_seconds", engagement.linger_seconds.unwrap_or(1.5));
        enabled.then(|| Self {
            radius,
            exit_radius: engagement.exit_radius.unwrap_or(radius * 1.25).max(radius).min(f32::MAX),
            linger,
            neutrals: engagement.neutrals == Some(true),
        })
    }
}

impl Policy {
    /// Whether it depends on where the player looks or pushes, which a flick is meant to leave behind.
    fn follows_aim(&self) -> bool {
        use Kind::{AimDirection, Alignment, InputDirection, ScreenBox, StickPushed, ViewAngle};
        matches!(self.kind, ViewAngle | Alignment | InputDirection | AimDirection | StickPushed | ScreenBox)
            || self.parts().iter().any(Self::follows_aim)
    }
}

/// A distance for which 0 means no limit.
fn limit(checker: &mut Checker, key: &str, distance: f32) -> f32 {
    checker.non_negative(key, distance);
    if distance > 0.0 { distance } else { f32::INFINITY }
}
