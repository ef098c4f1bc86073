use hecs::{Component, Entity, World};

use crate::director::data::DirectorData;
use crate::director::settings::limits::MAX_AMOUNT;
use crate::director::settings::motion::direction_of;
use crate::space::{Body, length};
use crate::world::{Setup, Tags, Targetable, Velocity};

/// The tag of a target that gets back the health that it is hit for.
pub(crate) const IMMUNE: &str = "immune";

pub(crate) fn apply_response(
    data: &mut DirectorData,
    world: &mut World,
    setup: &Setup,
    index: usize,
    activated: bool,
) {
    let difficulty = data.difficulty();
    let DirectorData { settings, targets, random, .. } = data;
    let response = if activated { &settings.activation.response } else { &settings.deactivation.response };
    let target = &mut targets.list[index];
    let entity = target.entity;

    change(world, entity, |own: &mut Targetable| own.0 = response.targetable.unwrap_or(activated));
    if response.immune == Some(true) {
        change(world, entity, |tags: &mut Tags| tags.insert(IMMUNE));
    } else if activated || response.immune == Some(false) {
        _ = world.query_one_mut::<&mut Tags>(entity).map(|tags| tags.remove(IMMUNE));
    }
    if response.radius.is_some() || response.scale.is_some() {
        change(world, entity, |body: &mut Body| {
            if let Some(radius) = &response.radius {
                *body = Body::round(settings.difficulty.scaled(radius.draw(difficulty, random), difficulty));
            }
            let scaled = |length: f32| (length * response.scale.unwrap_or(1.0)).min(MAX_AMOUNT);
            if body.is_valid() {
                *body = Body { radius: scaled(body.radius), half_size: body.half_size.map(scaled) };
                target.sphere.radius = body.extent();
            }
        });
    }
    if response.speed.is_some() || response.heading.is_some() {
        change(world, entity, |Velocity(velocity)| {
            target.heading = direction_of(*velocity).unwrap_or(target.heading);
            if let Some(heading) = response.heading {
                target.heading =
                    heading.direction(target.sphere.centre, target.heading, settings.volume.size, random);
            }
            let speed = response.speed.as_ref().map(|speed| speed.draw(difficulty, random));
            *velocity = target.heading * speed.unwrap_or_else(|| length(velocity.to_array()));
        });
    }
    if response.heal
        && let Some(health) = world.entity(entity).ok().and_then(|entity| setup.adapters.health.read(entity))
        && (0.0..f32::INFINITY).contains(&health.max)
    {
        target.set_health(world, setup, health.max);
    }
}

fn change<T: Component + Default>(world: &mut World, entity: Entity, edit: impl FnOnce(&mut T)) {
    if let Ok(component) = world.query_one_mut::<&mut T>(entity) {
        edit(component);
    } else {
        let mut component = T::default();
        edit(&mut component);
        _ = world.insert_one(entity, component);
    }
}
