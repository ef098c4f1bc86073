//! The ways to borrow components: for each read or write, or once for many casts.

use std::marker::PhantomData;

use hecs::{Component, Entity, PreparedView, World};

use crate::base::prefetch_whole;
use crate::world::{AdapterList, Editor, Health, Held};

/// From this many casts on, borrowing whole columns is quicker than borrowing for each read.
pub(super) const MIN_BATCHED: usize = 64;

/// How commits borrow components. It is a type, so that branches which a run cannot take are compiled out.
pub(crate) trait Mode {
    type Column<'a, T: Component>: MutableColumn<T>;
    type Health<'a>: HealthColumn;

    /// Whether the game's policies, occluder and attributes may run, which can read any component.
    const GAME_READS_WORLD: bool;
    /// Whether any code of the game's may run, and so panic in the middle of a commit.
    const RUNS_GAME_CODE: bool;
}

pub(crate) struct PerAccess;

impl Mode for PerAccess {
    type Column<'a, T: Component> = &'a World;
    type Health<'a> = (&'a World, &'a HealthTypes);

    const GAME_READS_WORLD: bool = true;
    const RUNS_GAME_CODE: bool = true;
}

/// Borrows once. `H` is the borrow of health.
pub(crate) struct Batched<H>(PhantomData<H>);

impl<H: HealthColumn> Mode for Batched<H> {
    type Column<'a, T: Component> = PreparedView<'a, &'static mut T>;
    type Health<'a> = H;

    const GAME_READS_WORLD: bool = false;
    const RUNS_GAME_CODE: bool = H::RUNS_GAME_CODE;
}

pub(crate) trait MutableColumn<T> {
    fn read<R>(&mut self, entity: Entity, read: impl FnOnce(&T) -> R) -> Option<R>;
    fn write<R>(&mut self, entity: Entity, write: impl FnOnce(&mut T) -> R) -> Option<R>;

    #[inline(always)]
    fn prefetch(&mut self, entity: Entity) {
        self.read(entity, prefetch_whole);
    }
}

impl<T: Component> MutableColumn<T> for &World {
    fn read<R>(&mut self, entity: Entity, read: impl FnOnce(&T) -> R) -> Option<R> {
        World::get::<&T>(self, entity).ok().map(|component| read(&component))
    }

    fn write<R>(&mut self, entity: Entity, write: impl FnOnce(&mut T) -> R) -> Option<R> {
        World::get::<&mut T>(self, entity).ok().map(|mut component| write(&mut component))
    }
}

impl<T: Component> MutableColumn<T> for PreparedView<'_, &'static mut T> {
    #[inline(always)]
    fn read<R>(&mut self, entity: Entity, read: impl FnOnce(&T) -> R) -> Option<R> {
        Some(read(self.get_mut(entity)?))
    }

    #[inline(always)]
    fn write<R>(&mut self, entity: Entity, write: impl FnOnce(&mut T) -> R) -> Option<R> {
        Some(write(self.get_mut(entity)?))
    }
}

type HealthTypes = AdapterList<Health, f32>;

pub(crate) trait HealthColumn {
    /// Whether the health may be of a type of the game's own.
    const RUNS_GAME_CODE: bool = true;

    fn get(&mut self, entity: Entity) -> Option<Held<Health>>;
    /// For an entity that [`get`](Self::get) has found writable. Returns the values before and after.
    fn change(&mut self, entity: Entity, change: impl FnOnce(Health) -> f32) -> Option<[f32; 2]>;

    fn prefetch(&mut self, _entity: Entity) {}
}

impl HealthColumn for (&World, &HealthTypes) {
    fn get(&mut self, entity: Entity) -> Option<Held<Health>> {
        let (world, types) = self;
        types.read_held(world.entity(entity).ok()?)
    }

    fn change(&mut self, entity: Entity, change: impl FnOnce(Health) -> f32) -> Option<[f32; 2]> {
        let before = self.get(entity)?.value;
        let ((world, types), after) = (self, change(before));
        types.write(world, entity, after);
        Some([before.current, after])
    }
}

impl HealthColumn for PreparedView<'_, &'static mut Health> {
    const RUNS_GAME_CODE: bool = false;

    #[inline(always)]
    fn get(&mut self, entity: Entity) -> Option<Held<Health>> {
        self.read(entity, |health| Held { value: *health, writable: true })
    }

    #[inline(always)]
    fn change(&mut self, entity: Entity, change: impl FnOnce(Health) -> f32) -> Option<[f32; 2]> {
        let health = self.get_mut(entity)?;
        let after = change(*health);
        Some([std::mem::replace(&mut health.current, after), after])
    }

    #[inline(always)]
    fn prefetch(&mut self, entity: Entity) {
        MutableColumn::prefetch(self, entity);
    }
}

impl HealthColumn for &mut (dyn Editor<Health, f32> + '_) {
    #[inline(always)]
    fn get(&mut self, entity: Entity) -> Option<Held<Health>> {
        Editor::get(*self, entity)
    }

    #[inline(always)]
    fn change(&mut self, entity: Entity, change: impl FnOnce(Health) -> f32) -> Option<[f32; 2]> {
        let before = self.get(entity)?.value;
        let after = change(before);
        self.set(entity, after);
        Some([before.current, after])
    }

    #[inline(always)]
    fn prefetch(&mut self, entity: Entity) {
        Editor::prefetch(*self, entity);
    }
}
