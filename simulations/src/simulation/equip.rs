//! Turns the shared keys into components, for a new unit and for a script's change alike.

use std::collections::BTreeSet;
use std::time::Duration;

use swarmlock::hecs::{Component, Entity, EntityBuilder, EntityRef, World};
use swarmlock::{
    Abilities, AbilityId, AimPoints, AttackerCap, Attributes, AutoFire, Body, Categories, Eyes, Guard,
    Health, Player, Pose, ProfileId, Region, SeenBy, Selector, Shield, Slot, Tags, Targetable, Team, Turns,
    Up, Values, Velocity,
};

use super::player::Controls;
use super::roster::Roster;
use crate::battle::fog::SeenAsAuthored;
use crate::battle::march::Marcher;
use crate::battle::turrets::Turrets;
use crate::scenario::{Traits, override_ranges};

/// Component: the names of a listed unit's attributes, which the library keeps only as hashes.
#[derive(Clone, Debug, Default)]
pub(super) struct AttributeNames(pub BTreeSet<String>);

/// Adds a component for each key that is given. Keys that change a part of one start from `old`'s.
pub(super) fn add_components(
    traits: &Traits,
    up: Up,
    old: Option<EntityRef<'_>>,
    builder: &mut EntityBuilder,
) {
    fn add(builder: &mut EntityBuilder, component: Option<impl Component>) {
        component.map(|component| builder.add(component));
    }
    if traits.position.is_some() || traits.facing.is_some() {
        let mut pose = copy_of(old).unwrap_or(Pose::at([0.0; 3]));
        pose.position = traits.position.map_or(pose.position, |point| point.in_world(up));
        pose.facing = traits.facing.map_or(pose.facing, |point| point.in_world(up));
        builder.add(pose);
    }
    add(builder, health(traits, copy_of(old)));
    add(builder, traits.team.map(|team| Team(team as u8)));
    add(builder, traits.radius.map(Body::round));
    add(builder, traits.half_size.map(|size| Body::boxed(size.in_world(up))));
    add(builder, traits.turns.filter(|turns| *turns).map(|_| Turns));
    add(builder, traits.region.map(Region));
    add(builder, traits.targetable.map(Targetable));
    add(builder, traits.categories.as_ref().map(Categories::new));
    add(builder, traits.tags.as_ref().map(Tags::new));
    let padded = |values: &Vec<f32>| std::array::from_fn(|at| values.get(at).copied().unwrap_or(0.0));
    add(builder, traits.values.as_ref().map(padded).map(Values));
    add(builder, traits.shield.map(Shield));
    add(builder, traits.attacker_cap.map(AttackerCap));
    add(builder, traits.velocity.map(|velocity| Velocity(velocity.in_world(up))));
    add(builder, traits.eyes.map(|eyes| Eyes(eyes.in_world(up))));
    let aim_points = traits.aim_points.as_ref().map(|points| points.iter().map(|point| point.in_world(up)));
    add(builder, aim_points.map(AimPoints::offsets));
    if let Some(teams) = &traits.seen_by {
        builder.add(SeenBy::teams(teams.iter().map(|team| Team(*team as u8)))).add(SeenAsAuthored);
    }
    if let Some(given) = &traits.attributes {
        let mut attributes: Attributes = copy_of(old).unwrap_or_default();
        given.iter().for_each(|(name, amount)| attributes.set(name, *amount));
        builder.add(attributes);
        let names = copy_of(old).or_else(|| builder.get::<&AttributeNames>().cloned());
        add(
            builder,
            names.map(|AttributeNames(names)| {
                AttributeNames(names.into_iter().chain(given.keys().cloned()).collect())
            }),
        );
    }
    add(builder, abilities(traits, copy_of(old)));
    add(builder, traits.accuracy);
    if traits.camera.is_some() || traits.stick.is_some() {
        let Controls { rig, stick } = copy_of(old).unwrap_or_default();
        builder.add(Controls { rig: traits.camera.or(rig), stick: traits.stick.unwrap_or(stick) });
    }
    if traits.is_player() || traits.flick_stick.is_some() {
        let mut player: Player = copy_of(old).unwrap_or_default();
        player.set_flick_stick(traits.flick_stick.unwrap_or_default());
        builder.add(player);
    }
    if old.is_none() {
        add(builder, selector(traits));
        add(builder, Turrets::of(traits));
        let fire = |fire: AutoFire, (slot, name)| fire.with_deferred(slot, AbilityId::of(name));
        add(builder, traits.triggers().next().map(|_| traits.triggers().fold(AutoFire::default(), fire)));
    }
}

fn copy_of<T: Component + Clone>(entity: Option<EntityRef<'_>>) -> Option<T> {
    entity?.get::<&T>().map(|component| T::clone(&component))
}

fn health(traits: &Traits, old: Option<Health>) -> Option<Health> {
    let given = traits.health.or(traits.max_health)?;
    let old = old.unwrap_or(Health::full(given));
    Some(Health::new(traits.health.unwrap_or(old.current), traits.max_health.unwrap_or(old.max)))
}

/// Abilities that stay keep their cooldowns.
fn abilities(traits: &Traits, old: Option<Abilities>) -> Option<Abilities> {
    let listed = traits.abilities.iter().flatten().map(String::as_str);
    let wanted = Abilities::new(listed.chain(traits.triggers().map(|(_, name)| name)).map(AbilityId::of));
    let Some(mut kept) = old else { return (wanted != Abilities::default()).then_some(wanted) };
    traits.abilities.as_ref()?;
    kept.clone().iter().filter(|id| !wanted.contains(*id)).for_each(|id| kept.revoke(id));
    wanted.iter().for_each(|id| kept.grant(id));
    Some(kept)
}

/// A weapon's own ranges win over its unit's.
fn selector(traits: &Traits) -> Option<Selector> {
    let mut slots = traits.weapons().iter().map(|weapon| weapon.slot());
    let first = traits.profile.as_deref().map(ProfileId::of).map(Selector::new);
    let first = first.or_else(|| slots.next().map(Selector::from))?;
    let mut selector = slots.fold(first, Selector::with_slot);
    for (at, slot) in selector.slots_mut().enumerate() {
        override_ranges(slot, traits.ranges());
        traits.weapons().get(at).into_iter().for_each(|weapon| override_ranges(slot, weapon.ranges()));
    }
    Some(selector)
}

/// Keys to apply to units that have been spawned.
#[derive(Clone, Copy)]
pub(super) struct Change<'a> {
    pub traits: &'a Traits,
    /// The one weapon to steer, in place of all.
    pub weapon: Option<&'a str>,
    pub roster: &'a Roster,
    pub up: Up,
}

impl Change<'_> {
    /// Applies every key, if the unit still exists.
    pub fn apply(self, world: &mut World, entity: Entity) {
        let Ok(old) = world.entity(entity) else { return };
        let mut builder = EntityBuilder::new();
        add_components(self.traits, self.up, Some(old), &mut builder);
        _ = world.insert(entity, builder.build());
        if self.traits.turns == Some(false) {
            _ = world.remove_one::<Turns>(entity);
        }
        if let Ok(selector) = world.query_one_mut::<&mut Selector>(entity) {
            for slot in self.slots(selector) {
                self.traits.profile.iter().for_each(|name| slot.set_profile(ProfileId::of(name)));
                override_ranges(slot, self.traits.ranges());
            }
        }
        self.command(world, entity);
    }

    /// Gives order, ward, stance and leash, which need every unit to stand in its place.
    pub fn command(self, world: &mut World, entity: Entity) {
        let Self { traits, roster, up, .. } = self;
        match traits.ward.as_ref().map(|name| roster.entity(name)) {
            Some(Some(ward)) => _ = world.insert_one(entity, Guard(ward)),
            Some(None) => _ = world.remove_one::<Guard>(entity),
            None => {}
        }
        let parts = world.query_one_mut::<(&mut Selector, &Pose, Option<&mut Marcher>)>(entity);
        let Ok((selector, pose, marcher)) = parts else { return };
        let leash = traits.leash.map(|leash| {
            let post = leash.post.map_or(pose.position, |post| post.in_world(up));
            leash.length.is_finite().then_some((post, leash.length))
        });
        for slot in self.slots(selector) {
            match (traits.order.as_ref().map(|name| roster.entity(name)), traits.order_seconds) {
                (Some(Some(target)), Some(seconds)) => {
                    slot.set_order_for(target, Duration::from_secs_f64(seconds))
                }
                (Some(target), _) => slot.set_order(target),
                (None, _) => {}
            }
            traits.stance.into_iter().for_each(|stance| slot.set_stance(stance));
            match leash {
                Some(Some((post, length))) => slot.set_leash(post, length),
                Some(None) => slot.clear_leash(),
                None => {}
            }
        }
        if let Some((marcher, leash)) = marcher.zip(leash) {
            marcher.tether = leash.map(|(post, length)| (up.ground(post), length));
        }
    }

    pub fn request_pick(self, world: &mut World, entity: Entity) {
        if let Ok(selector) = world.query_one_mut::<&mut Selector>(entity) {
            self.slots(selector).for_each(Slot::request_pick);
        }
    }

    fn slots(self, selector: &mut Selector) -> impl Iterator<Item = &mut Slot> + use<'_> {
        let chosen = self.weapon.and_then(|name| selector.slot_index(name));
        selector.slots_mut().skip(chosen.unwrap_or(0)).take(chosen.map_or(usize::MAX, |_| 1))
    }
}
