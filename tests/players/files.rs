use swarmlock::*;

fn read(text: &str) -> Result<Profile, String> {
    toml::from_str(text).map_err(|error| error.to_string())
}

#[test]
fn every_preset_has_a_name_and_survives_being_written() {
    for (name, preset) in [
        ("freeflow", Profile::freeflow()),
        ("over_the_shoulder", Profile::over_the_shoulder()),
        ("Soulslike", Profile::soulslike()),
        ("grab", Profile::grab()),
        ("stick_aim", Profile::stick_aim(20.0, StickAim::new())),
    ] {
        assert_eq!(read(&format!("preset = '{name}'")).as_ref(), Ok(&preset));
        assert_eq!(read(&toml::to_string(&preset).unwrap()), Ok(preset));
    }
}

#[test]
fn keys_override_a_preset_one_by_one() {
    let text = "
        radius = 15
        preset = 'soulslike'
        on_demand = false
        report_range = 0
        lock = { break_on_sight = true, shared = true, pass_on_death = true }
        flick = { invert_y = true, policies = [{ kind = 'health' }] }
        engagement = { radius = 8, neutrals = true }";
    let expected = Profile::soulslike()
        .with_radius(15.0)
        .on_demand(false)
        .report_range(0.0)
        .lock(LockOn::new().break_on_sight(true).shared(true).pass_on_death(true).break_distance(25.0))
        .flick(Flick::new().invert_y(true).policy(Hurt::new()))
        .engagement(Engagement::within(8.0).neutrals(true));
    assert_eq!(read(text), Ok(expected));
    assert_eq!(read("preset = 'grab'\npolicies = []").unwrap().policies(), []);
}

#[test]
fn stick_aiming_is_tuned_in_its_own_units() {
    let text = "preset = 'stick_aim'\nradius = 8\nstick_aim = { cone_degrees = 40, margin = 0.2 }";
    assert_eq!(read(text), Ok(Profile::stick_aim(8.0, StickAim::new().cone_degrees(40.0).margin(0.2))));
}

#[test]
fn mistakes_name_their_cause() {
    for (text, cause) in [
        ("planar = true", "missing field `radius`"),
        ("preset = 'soulslik'", "did you mean `soulslike`"),
        ("radius = 1\nlock = { brake_distance = 1 }", "`brake_distance`"),
        ("radius = 1\nstick_aim = {}", "add `preset = \"stick_aim\"`"),
        ("preset = 'stick_aim'\nswitch_margin = 0.1", "use `stick_aim.margin`"),
        ("preset = 'stick_aim'\npolicies = []", "replace stick aiming"),
        ("preset = 'stick_aim'\nstick_aim = { angle_weight = -1 }", "stick_aim.angle_weight: -1"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_loaded_file_has_every_mistake_on_its_own_line() {
    let text = "version = 1
        [profiles.a]
        planar = 'yes'
        [profiles.b]
        preset = 'soulslike'
        lock.break_distance = -1
        [[profiles.b.flick.policies]]
        kind = 'distance'
        max = 0";
    let error = Targeting::new(Up::Y).load_toml(text).unwrap_err();
    let mut lines: Vec<_> = error.problems().iter().filter_map(|problem| problem.line).collect();
    lines.sort_unstable();
    assert_eq!(lines, [2, 3, 6, 9], "{error}");
}
