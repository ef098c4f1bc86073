use glam::Vec3;
use hecs::{Entity, EntityBuilder, World};

use super::response::IMMUNE;
use super::sites::find_sites;
use super::table::Target;
use crate::director::areas::overlap::Sphere;
use crate::director::beat::{Beat, SpawnSite};
use crate::director::data::DirectorData;
use crate::space::Body;
use crate::world::{Setup, Tags, Targetable, Velocity, View};

pub(crate) fn spawn(
    data: &mut DirectorData,
    world: &mut World,
    setup: &Setup,
    count: u32,
    beat: &mut Beat<'_>,
) -> Vec<Entity> {
    let sites = find_sites(data, &View::new(world, setup, beat.frame), count, beat);
    let first = data.targets.list.len();
    data.targets.list.reserve(sites.len());
    let mut builder = EntityBuilder::new();
    let spawned = sites.iter().map(|site| build(data, world, setup, site, beat, &mut builder)).collect();
    data.targets.index_from(first);
    spawned
}

fn build(
    data: &mut DirectorData,
    world: &mut World,
    setup: &Setup,
    site: &SpawnSite,
    beat: &mut Beat<'_>,
    builder: &mut EntityBuilder,
) -> Entity {
    let SpawnSite { area, position, radius } = *site;
    let (difficulty, serial) = (data.difficulty(), data.targets.spawned);
    let (blueprint, random) = (&data.settings.target, &mut data.random);
    let health = blueprint.health.draw(difficulty, random);
    let heading = blueprint.heading.direction(position, Vec3::ZERO, data.settings.volume.size, random);
    let velocity = Velocity(heading * blueprint.speed.draw(difficulty, random));

    setup.adapters.add_to(builder, position, health);
    builder.add(Body::round(radius)).add(velocity).add(Targetable(blueprint.targetable));
    if let Some(team) = blueprint.team {
        builder.add(team);
    }
    if let Some(add_components) = &mut beat.add_components {
        add_components(site, builder);
    }
    if blueprint.immune {
        let mut tags = builder.get::<&Tags>().cloned().unwrap_or_default();
        tags.insert(IMMUNE);
        builder.add(tags);
    }
    let components = builder.add(data.settings.key(serial)).build();
    let entity = match beat.next_handle.as_mut().map(|next| next()) {
        Some(handle) => {
            world.spawn_at(handle, components);
            handle
        }
        None => world.spawn(components),
    };

    let (sphere, since) = (Sphere { centre: position, radius }, data.clock.now());
    let mut target = Target { entity, serial, area, sphere, health, heading, since, activity: None };
    if let Ok(entity) = world.entity(entity) {
        target.refresh(entity, setup);
    }
    data.targets.list.push(target);
    data.targets.spawned += 1;
    entity
}
