//! Reaches position and health in whatever components the game keeps them.
//!
//! A registered type is erased to a table of functions. The bulk ones take a whole run of an archetype.

use std::any::TypeId;
use std::ops::Range;

use glam::Vec3;
use hecs::{Archetype, ArchetypeColumn, Component, Entity, EntityBuilder, EntityRef, PreparedView, World};

use super::{Health, Pose, with_view};
use crate::base::prefetch_whole;

/// A game's own transform. Register it with [`Targeting::read_pose`](crate::Targeting::read_pose).
pub trait ReadPose: Component {
    /// In world units; z is 0 in a 2D game.
    fn position(&self) -> [f32; 3];

    /// A direction of any length. Only angles and mounts need it.
    fn facing(&self) -> [f32; 3] {
        [1.0, 0.0, 0.0]
    }
}

/// A transform that the director may make and move. See [`Targeting::write_pose`](crate::Targeting::write_pose).
pub trait WritePose: ReadPose {
    /// The transform of a new entity. A type that is also its [`WriteHealth`] is made by
    /// [`from_max_health`](WriteHealth::from_max_health) instead, and then moved.
    fn from_position(position: [f32; 3]) -> Self;

    /// Moves the entity.
    fn set_position(&mut self, position: [f32; 3]);
}

/// A game's own health. Register it with [`Targeting::read_health`](crate::Targeting::read_health).
pub trait ReadHealth: Component {
    /// Dead at 0 or below.
    fn health(&self) -> f32;

    /// Full health.
    fn max_health(&self) -> f32;
}

/// Health that abilities and the director may change. See [`Targeting::write_health`](crate::Targeting::write_health).
pub trait WriteHealth: ReadHealth {
    /// The health of a new, unhurt entity. Only the director asks for one.
    fn from_max_health(max: f32) -> Self;

    /// `health` is between 0 and the maximum.
    fn set_health(&mut self, health: f32);
}

impl ReadPose for Pose {
    #[inline]
    fn position(&self) -> [f32; 3] {
        self.position.into()
    }

    #[inline]
    fn facing(&self) -> [f32; 3] {
        self.facing.into()
    }
}

impl WritePose for Pose {
    fn from_position(position: [f32; 3]) -> Self {
        Self::at(position)
    }

    fn set_position(&mut self, position: [f32; 3]) {
        self.position = position.into();
    }
}

impl ReadHealth for Health {
    #[inline]
    fn health(&self) -> f32 {
        self.current
    }

    #[inline]
    fn max_health(&self) -> f32 {
        self.max
    }
}

impl WriteHealth for Health {
    fn from_max_health(max: f32) -> Self {
        Self::full(max)
    }

    fn set_health(&mut self, health: f32) {
        self.current = health;
    }
}

/// One component type that holds a `Read`, and may be given a `Written`.
struct Adapter<Read, Written> {
    component: TypeId,
    read_run: fn(&Archetype, Range<usize>, &mut [Read]),
    read_one: fn(EntityRef<'_>) -> Option<Read>,
    link_reader: LinkReader<Read>,
    /// For a type that has no writer.
    link_editor: LinkEditor<Read, Written>,
    writer: Option<Writer<Read, Written>>,
}

struct Writer<Read, Written> {
    set: fn(EntityRef<'_>, Written),
    add: fn(&mut EntityBuilder, Written),
    link_editor: LinkEditor<Read, Written>,
}

/// Borrows one type, puts it in front of a chain of others, and passes the longer chain on.
type LinkReader<Read> = fn(&World, &dyn Reader<Read>, &mut dyn FnMut(&dyn Reader<Read>));
type LinkEditor<Read, Written> =
    fn(&World, &mut dyn Editor<Read, Written>, &mut dyn FnMut(&mut dyn Editor<Read, Written>));

/// A value, and whether the component that it came from can be written.
#[derive(Clone, Copy)]
pub(crate) struct Held<Read> {
    pub value: Read,
    pub writable: bool,
}

/// The types that hold one quantity. An entity with several is read from the last one registered.
pub(crate) struct AdapterList<Read, Written>(Vec<Adapter<Read, Written>>);

impl<Read, Written: Copy> AdapterList<Read, Written> {
    pub fn add_reader<T: Component>(&mut self)
    where
        Read: ReadFrom<T>,
    {
        let old = self.0.iter().position(|old| old.component == TypeId::of::<T>());
        let writer = old.and_then(|at| self.0.remove(at).writer);
        let adapter = Adapter {
            component: TypeId::of::<T>(),
            read_run: |archetype, rows, out| {
                if let Some(column) = archetype.get::<&T>() {
                    out.iter_mut().zip(&column[rows]).for_each(|(out, own)| *out = Read::read_from(own));
                }
            },
            read_one: |entity| entity.get::<&T>().map(|own| Read::read_from(&own)),
            link_reader: |world, rest, work| with_view::<&T, _>(world, |view| work(&Link { view, rest })),
            link_editor: |world, rest, work| {
                with_view::<&T, _>(world, |view| work(&mut Link { view, rest: &mut *rest }))
            },
            writer,
        };
        self.0.insert(0, adapter);
    }

    pub fn add_writer<T: Component>(&mut self)
    where
        Read: ReadFrom<T>,
        Written: WriteTo<T>,
    {
        self.add_reader::<T>();
        self.0[0].writer = Some(Writer {
            set: |entity, value| _ = entity.get::<&mut T>().map(|mut own| value.write_to(&mut own)),
            add: |builder, value| match builder.get_mut::<&mut T>() {
                Some(own) => value.write_to(own),
                None => _ = builder.add(value.into_new()),
            },
            link_editor: |world, rest, work| {
                with_view::<&mut T, _>(world, |view| work(&mut Link { view, rest: &mut *rest }))
            },
        });
    }

    /// Whether `T` is the only type, so that it can be borrowed without an adapter.
    pub fn has_only<T: Component>(&self) -> bool {
        self.0.iter().all(|adapter| adapter.component == TypeId::of::<T>())
    }

    /// The quantity in one archetype, to read up to `N` entities at a time.
    #[inline(always)]
    pub fn column<'a, const N: usize>(
        &self,
        archetype: &'a Archetype,
        blank: Read,
    ) -> ArchetypeReader<'a, Read, N>
    where
        Read: Component + Copy,
    {
        match self.0.iter().find(|adapter| archetype.has_dynamic(adapter.component)) {
            Some(adapter) if adapter.component != TypeId::of::<Read>() => {
                ArchetypeReader::Adapted(archetype, adapter.read_run, [blank; N])
            }
            _ => ArchetypeReader::InPlace(archetype.get::<&Read>()),
        }
    }

    /// Whether the entity has the quantity. It borrows nothing.
    pub fn is_on(&self, entity: EntityRef<'_>) -> bool {
        entity.component_types().any(|own| self.0.iter().any(|adapter| adapter.component == own))
    }

    pub fn read(&self, entity: EntityRef<'_>) -> Option<Read> {
        self.0.iter().find_map(|adapter| (adapter.read_one)(entity))
    }

    pub fn read_held(&self, entity: EntityRef<'_>) -> Option<Held<Read>> {
        self.0.iter().find_map(|adapter| {
            Some(Held { value: (adapter.read_one)(entity)?, writable: adapter.writer.is_some() })
        })
    }

    /// Writes to the component that reading uses, if that can be written.
    pub fn write(&self, world: &World, entity: Entity, value: Written) {
        let Ok(entity) = world.entity(entity) else { return };
        let adapter = self.0.iter().find(|adapter| (adapter.read_one)(entity).is_some());
        if let Some(writer) = adapter.and_then(|adapter| adapter.writer.as_ref()) {
            (writer.set)(entity, value);
        }
    }

    /// Borrows every type once, for `work` to read many entities in any order. It is called once.
    pub fn with_reader(&self, world: &World, mut work: impl FnMut(&dyn Reader<Read>)) {
        Self::chain_readers(&self.0, world, &EndOfChain, &mut work);
    }

    /// As [`with_reader`](Self::with_reader), but the writable types are borrowed exclusively.
    pub fn with_editor(&self, world: &World, mut work: impl FnMut(&mut dyn Editor<Read, Written>)) {
        Self::chain_editors(&self.0, world, &mut EndOfChain, &mut work);
    }

    fn chain_readers(
        adapters: &[Adapter<Read, Written>],
        world: &World,
        rest: &dyn Reader<Read>,
        work: &mut dyn FnMut(&dyn Reader<Read>),
    ) {
        let Some((last, earlier)) = adapters.split_last() else { return work(rest) };
        (last.link_reader)(world, rest, &mut |chain| Self::chain_readers(earlier, world, chain, work));
    }

    fn chain_editors(
        adapters: &[Adapter<Read, Written>],
        world: &World,
        rest: &mut dyn Editor<Read, Written>,
        work: &mut dyn FnMut(&mut dyn Editor<Read, Written>),
    ) {
        let Some((last, earlier)) = adapters.split_last() else { return work(rest) };
        let link = last.writer.as_ref().map_or(last.link_editor, |writer| writer.link_editor);
        link(world, rest, &mut |chain| Self::chain_editors(earlier, world, chain, work));
    }

    /// Adds the last writable type that was registered to a new entity, or writes to it if it is already there.
    fn add_to(&self, builder: &mut EntityBuilder, value: Written) {
        if let Some(writer) = self.0.iter().find_map(|adapter| adapter.writer.as_ref()) {
            (writer.add)(builder, value);
        }
    }
}

/// One quantity of an archetype's entities: the ready-made component, or copies of the game's own.
pub(crate) enum ArchetypeReader<'a, Read: Component, const N: usize> {
    InPlace(Option<ArchetypeColumn<'a, Read>>),
    Adapted(&'a Archetype, fn(&Archetype, Range<usize>, &mut [Read]), [Read; N]),
}

impl<Read: Component, const N: usize> ArchetypeReader<'_, Read, N> {
    /// `None` if the archetype lacks the quantity.
    #[inline(always)]
    pub fn read(&mut self, entities: Range<usize>) -> Option<&[Read]> {
        match self {
            Self::InPlace(column) => column.as_ref().map(|all| &all[entities]),
            Self::Adapted(archetype, read_run, copies) => {
                read_run(archetype, entities.clone(), copies);
                Some(&copies[..entities.len()])
            }
        }
    }
}

/// One quantity of every entity, borrowed for a batch.
pub(crate) trait Reader<Read>: Sync {
    /// Fills the empty places of `out` with the values of `entities`.
    fn gather(&self, entities: &[Entity], out: &mut [Option<Read>]);
    fn prefetch(&self, entities: &[Entity]);
}

/// One quantity of every entity, borrowed for a batch that changes it.
pub(crate) trait Editor<Read, Written> {
    fn get(&mut self, entity: Entity) -> Option<Held<Read>>;
    /// For an entity that [`get`](Self::get) has found writable.
    fn set(&mut self, entity: Entity, value: Written);
    /// Only for the type that is tried first, which most entities have.
    fn prefetch(&mut self, entity: Entity);
}

/// The view of one type, and the types to try after it. The chain lives on the stack, so that nothing is boxed.
struct Link<View, Rest> {
    view: View,
    rest: Rest,
}

struct EndOfChain;

impl<T: Component, Read: ReadFrom<T>> Reader<Read> for Link<PreparedView<'_, &T>, &dyn Reader<Read>> {
    fn gather(&self, entities: &[Entity], out: &mut [Option<Read>]) {
        for (entity, out) in entities.iter().zip(&mut *out) {
            if out.is_none()
                && let Some(own) = self.view.get(*entity)
            {
                *out = Some(Read::read_from(own));
            }
        }
        self.rest.gather(entities, out);
    }

    fn prefetch(&self, entities: &[Entity]) {
        entities.iter().filter_map(|entity| self.view.get(*entity)).for_each(prefetch_whole);
        self.rest.prefetch(entities);
    }
}

impl<Read> Reader<Read> for EndOfChain {
    fn gather(&self, _: &[Entity], _: &mut [Option<Read>]) {}
    fn prefetch(&self, _: &[Entity]) {}
}

impl<T: Component, Read: ReadFrom<T>, Written> Editor<Read, Written>
    for Link<PreparedView<'_, &T>, &mut (dyn Editor<Read, Written> + '_)>
{
    fn get(&mut self, entity: Entity) -> Option<Held<Read>> {
        match self.view.get(entity) {
            Some(own) => Some(Held { value: Read::read_from(own), writable: false }),
            None => self.rest.get(entity),
        }
    }

    fn set(&mut self, entity: Entity, value: Written) {
        self.rest.set(entity, value);
    }

    fn prefetch(&mut self, entity: Entity) {
        if let Some(own) = self.view.get(entity) {
            prefetch_whole(own);
        }
    }
}

impl<T: Component, Read: ReadFrom<T>, Written: WriteTo<T>> Editor<Read, Written>
    for Link<PreparedView<'_, &mut T>, &mut (dyn Editor<Read, Written> + '_)>
{
    fn get(&mut self, entity: Entity) -> Option<Held<Read>> {
        match self.view.get_mut(entity) {
            Some(own) => Some(Held { value: Read::read_from(own), writable: true }),
            None => self.rest.get(entity),
        }
    }

    fn set(&mut self, entity: Entity, value: Written) {
        match self.view.get_mut(entity) {
            Some(own) => value.write_to(own),
            None => self.rest.set(entity, value),
        }
    }

    fn prefetch(&mut self, entity: Entity) {
        if let Some(own) = self.view.get_mut(entity) {
            prefetch_whole::<T>(own);
        }
    }
}

impl<Read, Written> Editor<Read, Written> for EndOfChain {
    fn get(&mut self, _: Entity) -> Option<Held<Read>> {
        None
    }

    fn set(&mut self, _: Entity, _: Written) {}
    fn prefetch(&mut self, _: Entity) {}
}

pub(crate) struct Adapters {
    /// Written as a position.
    pub pose: AdapterList<Pose, Vec3>,
    /// Written as the current health, or for a new entity the maximum.
    pub health: AdapterList<Health, f32>,
}

impl Default for Adapters {
    fn default() -> Self {
        let mut adapters = Self { pose: AdapterList(Vec::new()), health: AdapterList(Vec::new()) };
        adapters.pose.add_writer::<Pose>();
        adapters.health.add_writer::<Health>();
        adapters
    }
}

impl Adapters {
    pub fn add_to(&self, builder: &mut EntityBuilder, position: Vec3, max_health: f32) {
        // Health goes first, since one type may hold both, and only its constructor sets a maximum.
        self.health.add_to(builder, max_health);
        self.pose.add_to(builder, position);
    }
}

pub(crate) trait ReadFrom<T> {
    fn read_from(component: &T) -> Self;
}

impl<T: ReadPose> ReadFrom<T> for Pose {
    #[inline]
    fn read_from(component: &T) -> Self {
        Self::at(component.position()).facing(component.facing())
    }
}

impl<T: ReadHealth> ReadFrom<T> for Health {
    #[inline]
    fn read_from(component: &T) -> Self {
        Self::new(component.health(), component.max_health())
    }
}

pub(crate) trait WriteTo<T> {
    fn write_to(self, component: &mut T);
    fn into_new(self) -> T;
}

impl<T: WritePose> WriteTo<T> for Vec3 {
    fn write_to(self, component: &mut T) {
        component.set_position(self.into());
    }

    fn into_new(self) -> T {
        T::from_position(self.into())
    }
}

impl<T: WriteHealth> WriteTo<T> for f32 {
    #[inline]
    fn write_to(self, component: &mut T) {
        component.set_health(self);
    }

    fn into_new(self) -> T {
        T::from_max_health(self)
    }
}
