//! Settings that are allowed, but seldom what was meant.

use super::{Kind, Policy, Profile};
use crate::base::{Checker, Problem};

pub(super) fn warnings(name: &str, profile: &Profile) -> Vec<Problem> {
    let (mut checker, radius) = (Checker::at(&["profiles", name]), profile.radius);
    short_distances(profile.policies(), radius, &mut checker);
    checker.inside("lock", |checker| {
        let lock = &profile.lock;
        let is_short = |distance: &f32| lock.enabled != Some(false) && *distance > 0.0 && *distance < radius;
        if let Some(distance) = lock.break_distance.filter(is_short) {
            let effect = "so a lock can be taken only to break; raise it, or use 0";
            checker
                .report("break_distance", format_args!("{distance} is below the radius, {radius}, {effect}"));
        }
        short_distances(lock.policies(), radius, checker);
    });
    checker.inside("flick", |checker| short_distances(profile.flick.policies(), radius, checker));
    if let (Some(enter), Some(exit)) = (profile.engagement.radius, profile.engagement.exit_radius)
        && exit < enter
    {
        let effect = "which is used in its place; raise it";
        let message = format_args!("{exit} is below the engagement radius, {enter}, {effect}");
        checker.inside("engagement", |checker| checker.report("exit_radius", message));
    }
    checker.problems
}

fn short_distances(policies: &[Policy], radius: f32, checker: &mut Checker) {
    for (index, policy) in policies.iter().enumerate() {
        if let Some(max) = policy.max.filter(|max| policy.kind == Kind::Distance && *max < radius)
            && !policy.vetoes()
        {
            let effect = "so all beyond it rate 0 and can still be picked; raise it, or add `veto`";
            let message = format_args!("{max} is below the radius, {radius}, {effect}");
            checker.inside("policies", |checker| {
                checker.inside(index, |checker| checker.report("max", message))
            });
        }
    }
}
