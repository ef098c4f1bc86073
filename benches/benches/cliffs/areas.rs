//! Thin areas that cross a crowd on the slant, against a beam of the same length along an axis.

use swarmlock::glam::Vec3;
use swarmlock::{Area, Pose, Profile, TargetQuery};
use swarmlock_benches::timing::time;
use swarmlock_sim::scenes::{Scene, Scoring, Shape};

use crate::case::{Case, LIMIT, Trial};

const UNITS: usize = 100_000;
const QUERIES: usize = 500;
/// The crowd's square has sides of about 1,000.
const LENGTH: f32 = 400.0;

/// The area at an origin, for a direction of length 1.
type Place = fn(Vec3, Vec3) -> Area;

pub fn cases() -> Vec<Case> {
    let beam: Place = |origin, direction| Area::segment(origin + direction * LENGTH, 0.5);
    // It covers about as much ground as the beam.
    let cone: Place = |_, _| Area::cone(LENGTH, 0.3);
    let case = |(name, place)| {
        let diagonal = Vec3::new(1.0, 1.0, 0.0).normalize();
        Case::new(name, LIMIT, move || [queries(place, diagonal), queries(beam, Vec3::X)])
    };
    [("areas: a diagonal beam", beam), ("areas: a narrow cone", cone)].map(case).into()
}

fn queries(place: Place, direction: Vec3) -> Trial {
    let Scene { mut world, mut targeting, .. } = Scene::new(Shape::Melee, Scoring::Nearest, UNITS);
    let profile = targeting.add_profile("area", Profile::within(1.0)).expect("the profile is valid");
    targeting.refresh(&world);
    // From one quarter of the square, so that every area stays inside it.
    let poses = world.query_mut::<&Pose>().into_iter();
    let origins: Vec<_> = poses.take(QUERIES).map(|pose| pose.position / 2.0).collect();
    let mut found = Vec::new();
    Box::new(move || {
        time(|| {
            for &origin in &origins {
                let query = TargetQuery::at(profile, origin).facing(direction);
                targeting.in_area(&world, &query, place(origin, direction), &mut found);
            }
        })
    })
}
