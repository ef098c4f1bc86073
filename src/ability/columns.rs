//! Reads and writes the components that a cast can change.

use std::collections::BTreeMap;

use hecs::{Entity, World};

use super::{
    Abilities, Attribute, AttributeId, Attributes, Batched, Cast, Cause, Context, HealthColumn, Mode,
    MutableColumn, PerAccess, Role, TagId,
};
use crate::base::NameSet;
use crate::select::Selector;
use crate::world::{CachedQuery, Health, Held, Shield, Tags, View};

#[derive(Clone, Copy)]
enum Location {
    Health,
    Shield,
    Component(AttributeId),
    Custom(u32),
}

#[derive(Clone, Copy)]
pub(crate) struct OldValue {
    holder: Entity,
    location: Location,
    value: f32,
}

pub(crate) struct MutableColumns<'a, M: Mode> {
    context: Context<'a>,
    pub world: &'a World,
    pub abilities: M::Column<'a, Abilities>,
    pub selectors: M::Column<'a, Selector>,
    attributes: M::Column<'a, Attributes>,
    tags: M::Column<'a, Tags>,
    health: M::Health<'a>,
    new_tags: NewTags,
}

/// The `Tags` of entities that had none, to insert once the world is no longer borrowed.
#[derive(Default)]
#[must_use]
pub(crate) struct NewTags(BTreeMap<Entity, Tags>);

impl NewTags {
    pub fn insert_into(self, world: &mut World) {
        for (entity, tags) in self.0 {
            world.insert_one(entity, tags).expect("it was found to exist, and no cast despawns");
        }
    }
}

impl<'a> MutableColumns<'a, PerAccess> {
    pub fn per_access(context: Context<'a>, world: &'a World) -> Self {
        Self {
            context,
            world,
            abilities: world,
            selectors: world,
            attributes: world,
            tags: world,
            health: (world, &context.setup.adapters.health),
            new_tags: NewTags::default(),
        }
    }

    pub fn scope<R>(
        context: Context<'_>,
        world: &mut World,
        work: impl FnOnce(&mut MutableColumns<'_, PerAccess>) -> R,
    ) -> R {
        let mut columns = MutableColumns::per_access(context, world);
        let result = work(&mut columns);
        columns.new_tags.insert_into(world);
        result
    }

    pub fn restore(&mut self, OldValue { holder, location, value }: OldValue) {
        match location {
            Location::Health => self.context.setup.adapters.health.write(self.world, holder, value),
            Location::Shield => _ = self.world.get::<&mut Shield>(holder).map(|mut shield| shield.0 = value),
            Location::Component(id) => {
                _ = self
                    .attributes
                    .write(holder, |all: &mut Attributes| all.value_mut(id).map(|old| *old = value))
            }
            Location::Custom(index) => {
                self.context.registry.shared.custom_attribute(index).write(self.world, holder, value)
            }
        }
    }
}

impl<H: HealthColumn> MutableColumns<'_, Batched<H>> {
    pub fn batched(
        context: Context<'_>,
        world: &World,
        health: H,
        work: impl FnOnce(&mut MutableColumns<'_, Batched<H>>),
    ) -> NewTags {
        let mut queries =
            (CachedQuery::take(), CachedQuery::take(), CachedQuery::take(), CachedQuery::take());
        let mut abilities = queries.0.borrow(world);
        let mut selectors = queries.1.borrow(world);
        let mut attributes = queries.2.borrow(world);
        let mut tags = queries.3.borrow(world);
        let mut columns = MutableColumns::<Batched<H>> {
            context,
            world,
            abilities: abilities.view(),
            selectors: selectors.view(),
            attributes: attributes.view(),
            tags: tags.view(),
            health,
            new_tags: NewTags::default(),
        };
        work(&mut columns);
        columns.new_tags
    }
}

impl<M: Mode> MutableColumns<'_, M> {
    /// Finding it reads hecs's location record of each entity, which cannot be prefetched. So this loop is kept short
    /// enough for those misses to overlap.
    #[inline(never)]
    pub fn prefetch_health(&mut self, casts: &[Cast]) {
        for cast in casts {
            self.health.prefetch(cast.source);
            self.health.prefetch(cast.target);
        }
    }

    #[inline(always)]
    pub fn prefetch(&mut self, cast: &Cast) {
        self.abilities.prefetch(cast.source);
        self.attributes.prefetch(cast.source);
    }

    #[inline(always)]
    pub fn health_status(&mut self, entity: Entity) -> HealthStatus {
        HealthStatus::of(self.health.get(entity))
    }

    #[inline(always)]
    pub fn admits_tags(&mut self, entity: Entity, role: &Role) -> bool {
        role.tags.as_ref().is_none_or(|wanted| {
            self.tags
                .read(entity, |tags| wanted.admits(&tags.0))
                .unwrap_or_else(|| wanted.admits(&NameSet::default()))
        })
    }

    /// Returns whether that changed anything.
    #[inline(never)]
    pub fn set_tag(&mut self, entity: Entity, tag: TagId, present: bool) -> bool {
        let set = |tags: &mut Tags| {
            let changes = tags.0.contains(tag.0) != present;
            if present {
                tags.0.insert(tag.0)
            } else {
                tags.0.remove(tag.0)
            }
            changes
        };
        self.tags.write(entity, set).unwrap_or_else(|| {
            if present {
                self.new_tags.0.entry(entity).or_default();
            }
            self.new_tags.0.get_mut(&entity).is_some_and(set)
        })
    }

    /// Takes up to `damage` from a shield that has any left, and returns its amounts before and after.
    #[inline(never)]
    pub fn damage_shield(
        &mut self,
        entity: Entity,
        damage: f32,
        note: impl FnOnce(OldValue),
    ) -> Option<[f32; 2]> {
        let mut shield =
            self.world.get::<&mut Shield>(entity).ok().filter(|shield| shield.0 > 0.0 && damage > 0.0)?;
        let before = shield.0;
        note(OldValue { holder: entity, location: Location::Shield, value: before });
        shield.0 = (before - damage).max(0.0);
        Some([before, shield.0])
    }

    /// `None` if the entity lacks the attribute.
    #[inline(always)]
    pub fn value(&mut self, entity: Entity, attribute: Attribute) -> Option<f32> {
        if attribute.id == AttributeId::HEALTH {
            return Some(self.health.get(entity)?.value.current);
        }
        if let Some((_, _, value)) = self.find_custom(entity, attribute) {
            return Some(value);
        }
        self.attributes.read(entity, |attributes| attributes.value(attribute.id))?
    }

    /// Returns the values before and after, if the entity has the attribute. `note` gets the old value first.
    #[inline(always)]
    pub fn add(
        &mut self,
        entity: Entity,
        attribute: Attribute,
        amount: f32,
        note: impl FnOnce(OldValue),
    ) -> Option<[f32; 2]> {
        if attribute.id == AttributeId::HEALTH {
            return self.health.change(entity, |Health { current, max }| {
                note(OldValue { holder: entity, location: Location::Health, value: current });
                (current + amount).min(max).max(0.0) + 0.0
            });
        }
        if let Some((index, holder, value)) = self.find_custom(entity, attribute) {
            note(OldValue { holder, location: Location::Custom(index), value });
            self.context.registry.shared.custom_attribute(index).write(self.world, holder, value + amount);
            return Some([value, value + amount]);
        }
        self.attributes.write(entity, |attributes| {
            let value = attributes.value_mut(attribute.id)?;
            note(OldValue { holder: entity, location: Location::Component(attribute.id), value: *value });
            Some([std::mem::replace(value, *value + amount), *value])
        })?
    }

    /// The custom attribute's index, its holder and its value, if it is in a store of the game's own. That
    /// wins over [`Attributes`].
    #[inline(always)]
    fn find_custom(&self, entity: Entity, attribute: Attribute) -> Option<(u32, Entity, f32)> {
        let index = attribute.custom.filter(|_| M::GAME_READS_WORLD)?;
        let view = View::new(self.world, self.context.setup, self.context.frame);
        let (holder, value) = self.context.registry.shared.custom_attribute(index).find(entity, &view)?;
        Some((index, holder, value))
    }
}

/// What an entity's health allows. One without health is alive.
#[derive(Clone, Copy)]
pub(crate) struct HealthStatus {
    fault: Option<Cause>,
    read_only: bool,
}

impl HealthStatus {
    #[inline(always)]
    fn of(health: Option<Held<Health>>) -> Self {
        let Some(Held { value, writable }) = health else { return Self { fault: None, read_only: false } };
        let fault = if value.current.is_finite() && value.max.is_finite() {
            (!value.is_alive()).then_some(Cause::Dead)
        } else {
            Some(Cause::BadData)
        };
        Self { fault, read_only: !writable }
    }

    #[inline(always)]
    pub fn fault(self, may_be_dead: bool) -> Option<Cause> {
        self.fault.filter(|fault| !(may_be_dead && *fault == Cause::Dead))
    }

    #[inline(always)]
    pub fn unfit_for(self, role: &Role) -> Option<Cause> {
        let read_only = self.read_only && role.health_changes;
        self.fault(role.may_be_dead).or(read_only.then_some(Cause::ReadOnlyHealth))
    }
}
