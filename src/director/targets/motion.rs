use std::time::Duration;

use glam::Vec3;
use hecs::World;

use crate::director::data::DirectorData;
use crate::director::settings::motion::TargetMotion;
use crate::world::{Setup, Velocity, with_view};

pub(crate) fn move_targets(data: &mut DirectorData, world: &mut World, setup: &Setup, dt: Duration) {
    let motion = data.settings.target.motion;
    if motion == TargetMotion::Game {
        return;
    }
    let walls = if motion == TargetMotion::Bounce { Some(data.corners()) } else { None };
    setup.adapters.pose.with_editor(world, |poses| {
        with_view::<&mut Velocity, _>(world, |mut velocities| {
            for target in &mut data.targets.list {
                if let Some(Velocity(velocity)) = velocities.get_mut(target.entity)
                    && *velocity != Vec3::ZERO
                    && let Some(pose) = poses.get(target.entity).filter(|pose| pose.writable)
                    && let Some(next) = step(pose.value.position, *velocity, dt, walls)
                {
                    (target.sphere.centre, *velocity) = next;
                    poses.set(target.entity, target.sphere.centre);
                }
            }
        });
    });
}

/// The position and velocity after `dt`, unless that position is not finite.
fn step(from: Vec3, mut velocity: Vec3, dt: Duration, walls: Option<[Vec3; 2]>) -> Option<(Vec3, Vec3)> {
    let mut to = from + velocity * dt.as_secs_f32();
    if let Some(corners) = walls.filter(|_| to.is_finite()) {
        for axis in 0..3 {
            let sides = corners.map(|corner| corner[axis]);
            (to[axis], velocity[axis]) = bounce(from[axis], to[axis], velocity[axis], sides);
        }
    }
    to.is_finite().then_some((to, velocity))
}

/// The position and speed along one axis after a step. A target that a shrinking volume has left outside
/// turns back toward it, and does not jump.
fn bounce(from: f32, to: f32, speed: f32, [low, high]: [f32; 2]) -> (f32, f32) {
    let (low, high) = (low.min(from), high.max(from));
    if (low..=high).contains(&to) {
        return (to, speed);
    }
    let width = high - low;
    if width == 0.0 {
        return (from, speed);
    }
    let round_trip = (to - low).rem_euclid(2.0 * width);
    let (offset, speed) =
        if round_trip <= width { (round_trip, speed) } else { (2.0 * width - round_trip, -speed) };
    ((low + offset).clamp(low, high), speed)
}
