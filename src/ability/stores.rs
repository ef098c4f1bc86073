//! Reads and writes the components that a cast can change.

use std::hint::black_box;
use std::ops::Range;

use hecs::{Component, Entity, ViewBorrow, World};
use smallvec::SmallVec;

use super::Context;
use super::attribute::{Attribute, AttributeId};
use super::cast::Block;
use super::components::{Abilities, Attributes};
use super::effect::TagId;
use super::report::Cause;
use super::rule::Role;
use crate::base::name::NameSet;
use crate::select::selector::Selector;
use crate::world::adapters::{Editor, Held};
use crate::world::components::{Health, Tags};
use crate::world::view::View;

/// From this many casts on, borrowing whole columns is quicker than borrowing for each read.
pub(super) const WORTH_HOLDING: usize = 64;

/// One component type, of any entity.
pub(super) struct Column<'a, T: Component> {
    world: &'a World,
    held: Option<ViewBorrow<'a, &'static mut T>>,
}

impl<'a, T: Component> Column<'a, T> {
    fn new(world: &'a World, hold: bool) -> Self {
        Self { world, held: hold.then(|| world.view()) }
    }

    #[inline(always)]
    pub fn read<R>(&mut self, entity: Entity, read: impl FnOnce(&T) -> R) -> Option<R> {
        match &mut self.held {
            Some(held) => held.get_mut(entity).map(|component| read(component)),
            None => self.world.get::<&T>(entity).ok().map(|component| read(&component)),
        }
    }

    #[inline(always)]
    pub fn write<R>(&mut self, entity: Entity, write: impl FnOnce(&mut T) -> R) -> Option<R> {
        match &mut self.held {
            Some(held) => held.get_mut(entity).map(write),
            None => self.world.get::<&mut T>(entity).ok().map(|mut component| write(&mut component)),
        }
    }
}

/// Where the value of an attribute is kept.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Health { max: f32 },
    Listed(AttributeId),
    Custom(u32),
}

/// One attribute of one entity, as it was read.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub holder: Entity,
    pub place: Place,
    pub value: f32,
}

pub(super) struct Stores<'a> {
    context: Context<'a>,
    pub world: &'a World,
    pub abilities: Column<'a, Abilities>,
    pub selectors: Column<'a, Selector>,
    attributes: Column<'a, Attributes>,
    tags: Column<'a, Tags>,
    health: Option<Editor<'a, Health, f32>>,
    /// For entities that had no `Tags`, to insert once the world is no longer borrowed.
    new_tags: SmallVec<[(Entity, Tags); 2]>,
}

impl<'a> Stores<'a> {
    /// Borrows for each read or write, so the game's own code may read anything in between.
    pub fn loose(context: Context<'a>, world: &'a World) -> Self {
        Self::new(context, world, false)
    }

    fn new(context: Context<'a>, world: &'a World, hold: bool) -> Self {
        Self {
            context,
            world,
            abilities: Column::new(world, hold),
            selectors: Column::new(world, hold),
            attributes: Column::new(world, hold),
            tags: Column::new(world, hold),
            health: hold.then(|| context.setup.adapters.health.editor(world)),
            new_tags: SmallVec::new(),
        }
    }

    /// Calls `work` with runs of items, in order. A long run in which none needs the world holds its columns.
    pub fn serve(
        context: Context<'_>,
        world: &mut World,
        items: usize,
        needs_world: impl Fn(usize) -> bool,
        mut work: impl FnMut(&mut Stores<'_>, Range<usize>),
    ) {
        let mut next = 0;
        while next < items {
            let run = next..(next..items).find(|item| needs_world(*item)).unwrap_or(items).max(next + 1);
            next = run.end;
            let new_tags = {
                let mut stores = Stores::new(context, world, run.len() >= WORTH_HOLDING);
                work(&mut stores, run);
                stores.new_tags
            };
            for (entity, tags) in new_tags {
                world.insert_one(entity, tags).expect("it was found to exist, and no cast despawns");
            }
        }
    }

    pub fn prefetch(&mut self, block: &Block) {
        let Some(health) = &mut self.health else { return };
        health.prefetch(block.everyone());
        for source in block.sources() {
            black_box(self.abilities.read(*source, |abilities| abilities.iter().next()));
            black_box(self.attributes.read(*source, |attributes| attributes.value(AttributeId::HEALTH)));
        }
    }

    #[inline(always)]
    fn health(&mut self, entity: Entity) -> Option<Held<Health>> {
        match &mut self.health {
            Some(health) => health.get(entity),
            None => self.loose_health(entity),
        }
    }

    #[inline(never)]
    fn loose_health(&self, entity: Entity) -> Option<Held<Health>> {
        self.context.setup.adapters.health.read_held(self.world.entity(entity).ok()?)
    }

    /// The state of an entity's health, to be asked what it is fit for.
    #[inline(always)]
    pub fn vitality(&mut self, entity: Entity) -> Vitality {
        Vitality(self.health(entity))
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

    /// `None` if the entity lacks the attribute. The game's own store wins over [`Attributes`].
    #[inline(always)]
    pub fn read(&mut self, entity: Entity, attribute: Attribute) -> Option<Reading> {
        if attribute.id == AttributeId::HEALTH {
            let Health { current, max } = self.health(entity)?.value;
            return Some(Reading { holder: entity, place: Place::Health { max }, value: current });
        }
        if let Some(reading) = attribute.custom.and_then(|index| self.read_custom(entity, index)) {
            return Some(reading);
        }
        let value = self.attributes.read(entity, |attributes| attributes.value(attribute.id))??;
        Some(Reading { holder: entity, place: Place::Listed(attribute.id), value })
    }

    #[inline(never)]
    fn read_custom(&self, entity: Entity, index: u32) -> Option<Reading> {
        let view = View::new(self.world, self.context.setup, self.context.frame);
        let (holder, value) = self.context.book.custom_attribute(index).find(entity, &view)?;
        Some(Reading { holder, place: Place::Custom(index), value })
    }

    #[inline(always)]
    pub fn write(&mut self, Reading { holder, place, value }: Reading) {
        match (place, &mut self.health) {
            (Place::Health { .. }, Some(health)) => health.set(holder, value),
            (Place::Health { .. }, None) => {
                _ = self.context.setup.adapters.health.write(self.world, holder, value)
            }
            (Place::Listed(id), _) => {
                _ = self.attributes.write(holder, |attributes| attributes.put(id, value))
            }
            (Place::Custom(index), _) => {
                self.context.book.custom_attribute(index).write(self.world, holder, value)
            }
        }
    }
}

/// An entity's health, if it has any.
#[derive(Clone, Copy)]
pub(super) struct Vitality(Option<Held<Health>>);

impl Vitality {
    /// Why the entity cannot take part at all.
    #[inline(always)]
    pub fn fault(self, may_be_dead: bool) -> Option<Cause> {
        let health = self.0?.value;
        if health.current.is_finite() && health.max.is_finite() {
            (!may_be_dead && !health.is_alive()).then_some(Cause::Dead)
        } else {
            Some(Cause::BadData)
        }
    }

    /// Why the entity cannot play this role.
    #[inline(always)]
    pub fn unfit_for(self, role: &Role) -> Option<Cause> {
        let read_only = role.health_changes && !self.0?.writable;
        self.fault(role.may_be_dead).or(read_only.then_some(Cause::ReadOnlyHealth))
    }
}
