//! The ways to borrow components: for each read or write, or once for many casts.

use hecs::{Component, Entity, ViewBorrow, World};

use crate::world::adapters::{AdapterList, Editor, Held, prefetch_component};
use crate::world::components::Health;

/// From this many casts on, borrowing whole columns is quicker than borrowing for each read.
pub(super) const MIN_BATCHED: usize = 64;

/// How commits borrow components. It is a type, so that branches which a run cannot take are compiled out.
pub(crate) trait Mode {
    type Column<'a, T: Component>: MutableColumn<'a, T>;
    type Health<'a>: HealthColumn<'a>;

    /// Whether the game's policies, occluder and attributes may run, which can read any component.
    const GAME_READS_WORLD: bool;
    /// Whether any code of the game's may run, and so panic in the middle of a commit.
    const RUNS_GAME_CODE: bool;
}

/// Borrows for each read or write.
pub(crate) struct PerAccess;

impl Mode for PerAccess {
    type Column<'a, T: Component> = &'a World;
    type Health<'a> = (&'a World, &'a HealthTypes);

    const GAME_READS_WORLD: bool = true;
    const RUNS_GAME_CODE: bool = true;
}

/// Borrows once, in a game whose only health is [`Health`].
pub(crate) struct Batched;

impl Mode for Batched {
    type Column<'a, T: Component> = ViewBorrow<'a, &'static mut T>;
    type Health<'a> = ViewBorrow<'a, &'static mut Health>;

    const GAME_READS_WORLD: bool = false;
    const RUNS_GAME_CODE: bool = false;
}

/// Borrows once, in a game with a health type of its own.
pub(crate) struct BatchedOwnHealth;

impl Mode for BatchedOwnHealth {
    type Column<'a, T: Component> = ViewBorrow<'a, &'static mut T>;
    type Health<'a> = Editor<'a, Health, f32>;

    const GAME_READS_WORLD: bool = false;
    const RUNS_GAME_CODE: bool = true;
}

/// Reads and writes one component type of any entity.
pub(crate) trait MutableColumn<'a, T> {
    fn of(world: &'a World) -> Self;
    fn read<R>(&mut self, entity: Entity, read: impl FnOnce(&T) -> R) -> Option<R>;
    fn write<R>(&mut self, entity: Entity, write: impl FnOnce(&mut T) -> R) -> Option<R>;

    #[inline(always)]
    fn prefetch(&mut self, entity: Entity) {
        self.read(entity, prefetch_component);
    }
}

impl<'a, T: Component> MutableColumn<'a, T> for &'a World {
    fn of(world: &'a World) -> Self {
        world
    }

    fn read<R>(&mut self, entity: Entity, read: impl FnOnce(&T) -> R) -> Option<R> {
        World::get::<&T>(self, entity).ok().map(|component| read(&component))
    }

    fn write<R>(&mut self, entity: Entity, write: impl FnOnce(&mut T) -> R) -> Option<R> {
        World::get::<&mut T>(self, entity).ok().map(|mut component| write(&mut component))
    }
}

impl<'a, T: Component> MutableColumn<'a, T> for ViewBorrow<'a, &'static mut T> {
    fn of(world: &'a World) -> Self {
        world.view()
    }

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

/// The health of any entity, in whichever type it has.
pub(crate) trait HealthColumn<'a> {
    fn of(world: &'a World, types: &'a HealthTypes) -> Self;
    fn get(&mut self, entity: Entity) -> Option<Held<Health>>;
    /// For an entity that [`get`](Self::get) has found writable. Returns the values before and after.
    fn change(&mut self, entity: Entity, change: impl FnOnce(Health) -> f32) -> Option<[f32; 2]>;

    fn prefetch(&mut self, _entity: Entity) {}
}

impl<'a> HealthColumn<'a> for (&'a World, &'a HealthTypes) {
    fn of(world: &'a World, types: &'a HealthTypes) -> Self {
        (world, types)
    }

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

impl<'a> HealthColumn<'a> for ViewBorrow<'a, &'static mut Health> {
    fn of(world: &'a World, _: &'a HealthTypes) -> Self {
        world.view()
    }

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

impl<'a> HealthColumn<'a> for Editor<'a, Health, f32> {
    fn of(world: &'a World, types: &'a HealthTypes) -> Self {
        types.editor(world)
    }

    #[inline(always)]
    fn get(&mut self, entity: Entity) -> Option<Held<Health>> {
        Editor::get(self, entity)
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
        Editor::prefetch(self, entity);
    }
}
