//! The work of a visit follows what it finds, and not the box around it.

use std::cell::Cell;
use std::time::Duration;

use hecs::World;

use crate::*;

thread_local! {
    pub static STEPS: Cell<usize> = const { Cell::new(0) };
}

const PROFILE: ProfileId = ProfileId::of("profile");
const SEEN: SeenBy = SeenBy(u64::MAX);
const HIDDEN: SeenBy = SeenBy(1 << 2);
/// Few enough units that an update stays on the thread that counts.
const SIDE: i32 = 40;

fn steps_of(work: impl FnOnce()) -> usize {
    STEPS.set(0);
    work();
    STEPS.get()
}

fn enemies(places: impl Iterator<Item = [f32; 3]>, seen_by: SeenBy, profile: Profile) -> (World, Targeting) {
    let (mut world, mut targeting) = (World::new(), Targeting::new(Up::Z));
    targeting.add_profile("profile", profile).unwrap();
    places.for_each(|at| _ = world.spawn((Pose::at(at), Team(2), Targetable(true), seen_by)));
    (world, targeting)
}

/// A square of points, one apart, from the origin.
fn lattice() -> impl Iterator<Item = [f32; 3]> {
    (0..SIDE * SIDE).map(|number| [(number % SIDE) as f32, (number / SIDE) as f32, 0.0])
}

/// The steps and the hits of an area at `from` that faces along the diagonal, once the crowd has a tree.
fn steps_and_hits(from: f32, area: Area, seen_by: SeenBy) -> (usize, usize) {
    let (world, mut targeting) = enemies(lattice(), seen_by, Profile::within(1.0));
    targeting.refresh(&world);
    let query = TargetQuery::at(PROFILE, [from, from, 0.0]).team(Team(1)).facing([1.0, 1.0, 0.0]);
    let mut found = Vec::new();
    let steps = [(); 20].map(|()| steps_of(|| targeting.in_area(&world, &query, area, &mut found)));
    (steps[19], found.len())
}

#[test]
fn a_thin_area_costs_what_a_beam_along_an_axis_does() {
    let (control, hits) = steps_and_hits(0.0, Area::segment([50.0, 0.0, 0.0], 0.2), SEEN);
    assert_eq!(hits, SIDE as usize);
    let areas = [Area::segment([50.0, 50.0, 0.0], 0.2), Area::cone(70.0, 1.0), Area::boxed([50.0, 0.2, 0.2])];
    for area in areas {
        let (steps, hits) = steps_and_hits(0.0, area, SEEN);
        assert_eq!(hits, SIDE as usize, "{area:?}");
        assert!(steps < 2 * control, "{area:?}: {steps} steps against {control}");
    }
}

#[test]
fn a_cone_skips_the_crowd_behind_it() {
    assert_eq!(steps_and_hits(60.0, Area::cone(100.0, 1.0), SEEN), (1, 0));
}

#[test]
fn an_area_skips_a_hidden_crowd() {
    assert_eq!(steps_and_hits(0.0, Area::sphere(100.0), HIDDEN), (1, 0));
}

#[test]
fn engagement_skips_hidden_hostiles_and_those_in_the_corners_of_its_box() {
    const WATCHERS: usize = 200;
    for (offset, seen_by) in [(0.0, HIDDEN), (-160.0, SEEN)] {
        let profile = Profile::within(1.0).engagement(Engagement::within(200.0));
        let (mut world, mut targeting) = enemies(lattice(), seen_by, profile);
        for _ in 0..WATCHERS {
            world.spawn((Pose::at([offset, offset, 0.0]), Team(1), Selector::new(PROFILE), Engaged::new()));
        }
        let steps = steps_of(|| targeting.update(&mut world, Duration::ZERO));
        assert_eq!(targeting.player_events(), []);
        assert_eq!(steps, WATCHERS, "one step each, at the root; offset {offset}");
    }
}
