use swarmlock::*;

use crate::game::*;

fn paths(problems: &[Problem]) -> Vec<String> {
    problems.iter().map(|problem| problem.path[2..].join(".")).collect()
}

#[test]
fn doubtful_settings_are_warned_of() {
    let short = || Distance::new().max(19.0);
    let warned = |profile| paths(Game::new(profile).targeting.warnings(HERO));
    let doubtful = base_profile()
        .policy(short().veto())
        .policy(short())
        .lock(LockOn::new().break_distance(19.0).policy(short()))
        .engagement(Engagement::within(10.0).exit_radius(9.0));
    assert_eq!(
        warned(doubtful),
        ["policies.1.max", "lock.break_distance", "lock.policies.0.max", "engagement.exit_radius"]
    );
    for distance in [0.0, 20.0] {
        let sound =
            base_profile().policy(Distance::new().max(20.0)).lock(LockOn::new().break_distance(distance));
        assert!(warned(sound.engagement(Engagement::within(10.0).exit_radius(10.0))).is_empty());
    }
}

#[test]
fn each_mistake_is_reported_once_under_its_own_key() {
    let wrong = || Distance::new().weight(-1.0).veto();
    let profile = Profile::within(-1.0)
        .policy(wrong())
        .report_range(f32::NAN)
        .lock(LockOn::new().policy(wrong()).break_distance(-1.0).grace_seconds(-1.0))
        .flick(Flick::new().policy(wrong()).cone_half_degrees(200.0).rearm(0.6))
        .engagement(Engagement::new().neutrals(true));
    let error = Targeting::new(Up::Y).add_profile("hero", profile).unwrap_err();
    let expected = [
        "radius",
        "policies.0.weight",
        "report_range",
        "lock.policies.0.weight",
        "lock.break_distance",
        "lock.grace_seconds",
        "flick.policies.0.weight",
        "flick.cone_half_degrees",
        "flick.rearm",
        "engagement.radius",
    ];
    assert_eq!(paths(error.problems()), expected);
}

#[test]
fn flick_policies_that_overflow_the_limit_with_the_inherited_ones_are_refused() {
    let full = (0..64).fold(base_profile(), |profile, _| profile.policy(LineOfSight::new()));
    let error = Targeting::new(Up::Y).add_profile("hero", full.flick(Flick::new().policy(Hurt::new())));
    assert_eq!(paths(error.unwrap_err().problems()), ["flick.policies"]);
}
