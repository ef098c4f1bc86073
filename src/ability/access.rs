//! The ways to borrow components: for each read or write, or once for many casts.

use hecs::{Component, Entity, ViewBorrow, World};

use crate::world::adapters::{AdapterList, Editor, Held, prefetch_component};
use crate::world::components::Health;

/// From this many casts on, borrowing whole columns is quicker than borrowing for each read.
pub(super) const WORTH_HOLDING: usize = 64;

/// How commits reach the world. It is a type, so that a long run pays nothing for what cannot happen in it.
pub(super) trait Mode {
    type Column<'a, T: Component>: Column<'a, T>;
    type Health<'a>: HealthColumn<'a>;

    /// Whether the game's policies, occluder and attributes may run, which can read any component.
    const LENDS_WORLD: bool;
    /// Whether any code of the game's may run, and so panic in the middle of a commit.
    const RUNS_GAME_CODE: bool;
}

/// Borrows for each read or write.
pub(super) struct Loose;

impl Mode for Loose {
    type Column<'a, T: Component> = &'a World;
    type Health<'a> = (&'a World, &'a HealthTypes);

    const LENDS_WORLD: bool = true;
    const RUNS_GAME_CODE: bool = true;
}

/// Borrows once, in a game whose only health is [`Health`].
pub(super) struct Holding;

impl Mode for Holding {
    type Column<'a, T: Component> = ViewBorrow<'a, &'static mut T>;
    type Health<'a> = ViewBorrow<'a, &'static mut Health>;

    const LENDS_WORLD: bool = false;
    const RUNS_GAME_CODE: bool = false;
}

/// Borrows once, in a game with a health type of its own.
pub(super) struct HoldingOwnHealth;

impl Mode for HoldingOwnHealth {
    type Column<'a, T: Component> = ViewBorrow<'a, &'static mut T>;
    type Health<'a> = Editor<'a, Health, f32>;

    const LENDS_WORLD: bool = false;
    const RUNS_GAME_CODE: bool = true;
}

/// One component type, of any entity.
pub(super) trait Column<'a, T> {
    fn of(world: &'a World) -> Self;
    fn read<R>(&mut self, entity: Entity, read: impl FnOnce(&T) -> R) -> Option<R>;
    fn write<R>(&mut self, entity: Entity, write: impl FnOnce(&mut T) -> R) -> Option<R>;

    #[inline(always)]
    fn prefetch(&mut self, entity: Entity) {
        self.read(entity, prefetch_component);
    }
}

impl<'a, T: Component> Column<'a, T> for &'a World {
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

impl<'a, T: Component> Column<'a, T> for ViewBorrow<'a, &'static mut T> {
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
pub(super) trait HealthColumn<'a> {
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
        Column::prefetch(self, entity);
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
