//! Turrets turn toward their targets at a rate.

use swarmlock::glam::{Vec2, Vec3};
use swarmlock::hecs::World;
use swarmlock::{Pose, Selector, Up};

use crate::scenario::Traits;

/// Component: the weapons of a unit that turn at a rate.
#[derive(Clone, Debug)]
pub(crate) struct Turrets(Vec<Turret>);

#[derive(Clone, Copy, Debug)]
struct Turret {
    slot: usize,
    degrees_per_second: f32,
    /// Ahead and left: where it sits on the hull, and where it points at first.
    mount: Vec2,
    first_heading: Vec2,
}

fn direction(degrees: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(degrees * (std::f32::consts::PI / 180.0));
    Vec2::new(cos, sin)
}

impl Turrets {
    /// A weapon's own rate wins over its unit's. `None` if it has no turret.
    pub fn of(traits: &Traits) -> Option<Self> {
        let turret = |slot: usize| {
            let weapon = traits.weapons().get(slot);
            let rate = weapon.and_then(|weapon| weapon.turret_degrees_per_second);
            Some(Turret {
                slot,
                degrees_per_second: rate.or(traits.turret_degrees_per_second)?,
                mount: weapon.map_or(Vec2::ZERO, |weapon| weapon.offset().truncate()),
                first_heading: direction(weapon.and_then(|weapon| weapon.heading_degrees).unwrap_or(0.0)),
            })
        };
        let turrets: Vec<_> = (0..traits.weapons().len().max(1)).filter_map(turret).collect();
        (!turrets.is_empty()).then_some(Self(turrets))
    }
}

/// Turns each toward the target that the last update gave it. A turret does not turn with its hull.
pub(crate) fn turn(world: &World, up: Up, seconds: f32) {
    let poses = world.view::<&Pose>();
    let level = |vector: Vec3| up.point(up.ground(vector), 0.0).try_normalize();
    let from_axes =
        |ahead: Vec3, local: Vec2| ahead * local.x + up.point([0.0; 2], 1.0).cross(ahead) * local.y;
    for (Turrets(turrets), pose, selector) in &mut world.query::<(&Turrets, &Pose, &mut Selector)>() {
        let hull = level(pose.facing).unwrap_or(Vec3::X);
        for turret in turrets {
            let Some(slot) = selector.slot_mut(turret.slot) else { continue };
            let heading = slot.heading().unwrap_or(from_axes(hull, turret.first_heading));
            let muzzle = pose.position + from_axes(hull, turret.mount);
            let wanted = slot.target().and_then(|target| level(poses.get(target)?.position - muzzle));
            let step = direction((turret.degrees_per_second * seconds).min(180.0));
            slot.set_heading(match wanted {
                None => heading,
                Some(wanted) if heading.dot(wanted) >= step.x => wanted,
                Some(wanted) => {
                    let is_left = from_axes(heading, Vec2::Y).dot(wanted) >= 0.0;
                    from_axes(heading, if is_left { step } else { step.with_y(-step.y) }).normalize()
                }
            });
        }
    }
}
