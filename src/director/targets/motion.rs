//! Moves targets by their velocities.

use std::time::Duration;

use glam::Vec3;
use hecs::World;

use crate::director::data::DirectorData;
use crate::director::settings::motion::TargetMotion;
use crate::world::components::Velocity;
use crate::world::view::Setup;

pub(crate) fn move_targets(data: &mut DirectorData, world: &mut World, setup: &Setup, dt: Duration) {
    let motion = data.settings.target.motion;
    if motion == TargetMotion::Game {
        return;
    }
    let corners = data.corners();
    for target in &mut data.targets.list {
        let velocity = world.query_one_mut::<&Velocity>(target.entity).map(|velocity| velocity.0);
        let Some(mut velocity) = velocity.ok().filter(|&velocity| velocity != Vec3::ZERO) else {
            continue;
        };
        let pose = world.entity(target.entity).ok().and_then(|entity| setup.adapters.pose.read(entity));
        let Some(from) = pose.map(|pose| pose.position) else { continue };
        let mut to = from + velocity * dt.as_secs_f32();
        if motion == TargetMotion::Bounce && to.is_finite() {
            for axis in 0..3 {
                let sides = corners.map(|corner| corner[axis]);
                (to[axis], velocity[axis]) = bounce(from[axis], to[axis], velocity[axis], sides);
            }
        }
        if to.is_finite() && setup.adapters.pose.write(world, target.entity, to) {
            target.sphere.centre = to;
            _ = world.query_one_mut::<&mut Velocity>(target.entity).map(|own| own.0 = velocity);
        }
    }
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
