//! Reads and writes the components that a cast can change.

use std::hint::black_box;

use hecs::{Entity, World};
use smallvec::SmallVec;

use super::Context;
use super::access::{Column, HealthColumn, Loose, Mode};
use super::attribute::{Attribute, AttributeId};
use super::cast::Cast;
use super::components::{Abilities, Attributes};
use super::effect::TagId;
use super::report::Cause;
use super::rule::Role;
use crate::base::name::NameSet;
use crate::select::selector::Selector;
use crate::world::adapters::Held;
use crate::world::components::{Health, Tags};
use crate::world::view::View;

/// Where the value of an attribute is kept.
#[derive(Clone, Copy)]
enum Place {
    Health,
    Listed(AttributeId),
    Custom(u32),
}

/// One attribute of one entity, as it was read.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    holder: Entity,
    place: Place,
    value: f32,
}

pub(super) struct Stores<'a, M: Mode> {
    context: Context<'a>,
    pub world: &'a World,
    pub abilities: M::Column<'a, Abilities>,
    pub selectors: M::Column<'a, Selector>,
    attributes: M::Column<'a, Attributes>,
    tags: M::Column<'a, Tags>,
    health: M::Health<'a>,
    /// For entities that had no `Tags`, to insert once the world is no longer borrowed.
    new_tags: SmallVec<[(Entity, Tags); 2]>,
}

impl<'a> Stores<'a, Loose> {
    pub fn loose(context: Context<'a>, world: &'a World) -> Self {
        Self::new(context, world)
    }

    /// Puts an attribute back as it was.
    pub fn restore(&mut self, Reading { holder, place, value }: Reading) {
        match place {
            Place::Health => _ = self.context.setup.adapters.health.write(self.world, holder, value),
            Place::Listed(id) => {
                _ = self
                    .attributes
                    .write(holder, |all: &mut Attributes| all.value_mut(id).map(|old| *old = value))
            }
            Place::Custom(index) => {
                self.context.book.custom_attribute(index).write(self.world, holder, value)
            }
        }
    }
}

impl<'a, M: Mode> Stores<'a, M> {
    fn new(context: Context<'a>, world: &'a World) -> Self {
        Self {
            context,
            world,
            abilities: Column::of(world),
            selectors: Column::of(world),
            attributes: Column::of(world),
            tags: Column::of(world),
            health: HealthColumn::of(world, &context.setup.adapters.health),
            new_tags: SmallVec::new(),
        }
    }

    /// Lends the stores to `work`, and then adds the components that it has made.
    pub fn scope<R>(
        context: Context<'_>,
        world: &mut World,
        work: impl FnOnce(&mut Stores<'_, M>) -> R,
    ) -> R {
        let (result, new_tags) = {
            let mut stores = Stores::new(context, world);
            (work(&mut stores), stores.new_tags)
        };
        for (entity, tags) in new_tags {
            world.insert_one(entity, tags).expect("it was found to exist, and no cast despawns");
        }
        result
    }

    /// Draws in the world's record of where each entity is, which can only be read, not prefetched. The loop is
    /// so short that its misses overlap.
    #[inline(never)]
    pub fn locate(&mut self, casts: &[Cast]) {
        for cast in casts {
            black_box([cast.source, cast.target].map(|entity| self.tags.read(entity, |_| ())));
        }
    }

    /// Asks for what most casts read.
    #[inline(always)]
    pub fn prefetch(&mut self, cast: &Cast) {
        self.health.prefetch(cast.source);
        self.health.prefetch(cast.target);
        self.abilities.prefetch(cast.source);
        self.attributes.prefetch(cast.source);
    }

    /// The state of an entity's health, to be asked what it is fit for.
    #[inline(always)]
    pub fn vitality(&mut self, entity: Entity) -> Vitality {
        Vitality::of(self.health.get(entity))
    }

    #[inline(always)]
    pub fn admits_tags(&mut self, entity: Entity, role: &Role) -> bool {
        role.tags.as_ref().is_none_or(|rule| {
            self.tags
                .read(entity, |tags| rule.admits(&tags.0))
                .unwrap_or_else(|| rule.admits(&NameSet::default()))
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
            if present && self.new_tags.iter().all(|new| new.0 != entity) {
                self.new_tags.push((entity, Tags::default()));
            }
            self.new_tags.iter_mut().find(|new| new.0 == entity).is_some_and(|new| set(&mut new.1))
        })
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

    /// Returns the values before and after, if the entity has the attribute. `note` is told before any change.
    #[inline(always)]
    pub fn add(
        &mut self,
        entity: Entity,
        attribute: Attribute,
        amount: f32,
        note: impl FnOnce(Reading),
    ) -> Option<[f32; 2]> {
        if attribute.id == AttributeId::HEALTH {
            return self.health.change(entity, |Health { current, max }| {
                note(Reading { holder: entity, place: Place::Health, value: current });
                (current + amount).min(max).max(0.0) + 0.0
            });
        }
        if let Some((index, holder, value)) = self.find_custom(entity, attribute) {
            note(Reading { holder, place: Place::Custom(index), value });
            self.context.book.custom_attribute(index).write(self.world, holder, value + amount);
            return Some([value, value + amount]);
        }
        self.attributes.write(entity, |attributes| {
            let value = attributes.value_mut(attribute.id)?;
            note(Reading { holder: entity, place: Place::Listed(attribute.id), value: *value });
            Some([std::mem::replace(value, *value + amount), *value])
        })?
    }

    /// The attribute's place in the book, its holder and its value, if it is in a store of the game's own. That
    /// wins over [`Attributes`].
    #[inline(always)]
    fn find_custom(&self, entity: Entity, attribute: Attribute) -> Option<(u32, Entity, f32)> {
        let index = attribute.custom.filter(|_| M::LENDS_WORLD)?;
        let view = View::new(self.world, self.context.setup, self.context.frame);
        let (holder, value) = self.context.book.custom_attribute(index).find(entity, &view)?;
        Some((index, holder, value))
    }
}

/// What an entity's health allows. One without health is alive.
#[derive(Clone, Copy)]
pub(super) struct Vitality {
    flaw: Option<Cause>,
    read_only: bool,
}

impl Vitality {
    #[inline(always)]
    fn of(health: Option<Held<Health>>) -> Self {
        let Some(Held { value, writable }) = health else { return Self { flaw: None, read_only: false } };
        let flaw = if value.current.is_finite() && value.max.is_finite() {
            (!value.is_alive()).then_some(Cause::Dead)
        } else {
            Some(Cause::BadData)
        };
        Self { flaw, read_only: !writable }
    }

    /// Why the entity cannot take part at all.
    #[inline(always)]
    pub fn fault(self, may_be_dead: bool) -> Option<Cause> {
        self.flaw.filter(|flaw| !(may_be_dead && *flaw == Cause::Dead))
    }

    /// Why the entity cannot play this role.
    #[inline(always)]
    pub fn unfit_for(self, role: &Role) -> Option<Cause> {
        let read_only = self.read_only && role.health_changes;
        self.fault(role.may_be_dead).or(read_only.then_some(Cause::ReadOnlyHealth))
    }
}
